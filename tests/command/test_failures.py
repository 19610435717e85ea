import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import WICK
from named_files import DOT
from readers import BONFIRE, SMALL, files, film, grids, image


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", BONFIRE, "--set", "fire.vortcity=1"], 'fire.vortcity: unknown key; did you mean "vorticity"?'),
        (["run", BONFIRE, "--set", "fps"], "expected KEY=VALUE"),
        (["run", BONFIRE, "--set", "camera.position.3=1"], "no index in a list of 3"),
        (["run", BONFIRE, "--set", "render.background=gone.png"], "render.background: cannot read"),
        (["run", BONFIRE, "--frames", "40-49"], "1 to 48"),
        (["run", BONFIRE, "--threads", "0"], "--threads 0"),
        (["run", BONFIRE, "--max-memory", "lots"], "such as 500M"),
        (["run", BONFIRE, "--device", "tpu"], "expected cpu, gpu or gpu:N"),
        (["run", BONFIRE, "-o", "new/a.mp4", "-o", "a.tiff"], "-o a.tiff: expected"),
        (["run", BONFIRE, "-o", "a#.mp4"], "a film is one file"),
        (["run", BONFIRE, "--fast"], "unknown option"),
        (["run", "/dev/zero"], "limit of 16777216 bytes"),
        (["run", "gone.yaml"], "No such file"),
        (["run", "campfier"], "neither a file nor a preset"),
        (["run"], "needs a scene"),
        (["burn"], "unknown command"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_written(wick, arguments, message):
    done = wick(*arguments, status=2)
    assert message in done.stderr and done.stdout == "" and os.listdir() == []


def test_a_bad_scene_is_named_by_file_line_and_key(wick):
    Path("s.yaml").write_text("fire:\n  cooling: -1\n")
    assert wick("check", "s.yaml", status=2).stderr.startswith("s.yaml:2:3: fire.cooling: expected a number from 0")


def test_an_unknown_instruction_set_is_refused(wick):
    assert "baseline, avx2 or avx512" in wick("devices", status=2, env={**os.environ, "WICK_ISA": "sse9"}).stderr


def test_new_overwrites_nothing(wick):
    Path("mine.yaml").write_text("precious")
    wick("new", "campfire", "-o", "mine.yaml", status=2)
    assert Path("mine.yaml").read_text() == "precious"


def test_the_memory_limit_stops_a_growing_fire_and_keeps_its_frames(wick):
    done = wick("run", BONFIRE, "--max-memory", "16M", "-o", "f##.vdb", status=1)
    assert "voxel_size" in done.stderr and f"up to frame {len(files())} are whole" in done.stderr
    assert all(grids(name)["density"].activeVoxelCount() > 0 for name in files())


def test_a_source_too_large_for_the_memory_is_refused_without_filling_it(wick):
    done = wick("run", BONFIRE, "--max-memory", "8G", "--stats", "s.json", set=["fire.voxel_size=0.0005"], status=1)
    assert "voxel_size" in done.stderr and resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 2 * 2**20


@pytest.mark.parametrize("name", ["a.png", "a.exr", "a.vdb", "a.mp4", "a.gif", "a.ply", "a.csv"])
def test_a_failed_write_leaves_the_old_file_and_no_part(wick, name):
    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

    Path(name).write_text("precious")
    settings = [*SMALL, "camera={}", "particles.dust.rate=100"]
    done = wick("run", BONFIRE, "-o", name, set=settings, status=1, preexec_fn=allow_only_small_files)
    assert f"cannot write {name}" in done.stderr and "too large" in done.stderr
    assert files() == [name] and Path(name).read_text() == "precious"


OUTPUTS = ["a.gif", "a.mp4", "a.png", "a.exr", "a.vdb", "a.ply", "a.csv", "a.json"]


@pytest.mark.parametrize("blocked", ["a.gif", "a.png", "a.csv", "a.json"])
def test_an_output_that_cannot_be_written_loses_no_other(wick, blocked):
    Path("s.yaml").write_text(DOT)
    Path(blocked).mkdir()
    words = [word for name in OUTPUTS for word in ("--stats" if name.endswith("json") else "-o", name)]
    assert f"cannot write {blocked}" in wick("run", "s.yaml", *words, status=1).stderr
    assert set(files()) == {*OUTPUTS, "s.yaml"} - {blocked} and int(film("a.mp4")["nb_read_frames"]) == 6


@pytest.mark.parametrize("command", [["run"], ["farm", "--local", "--cache", "c"]])
def test_a_frame_and_an_encoder_that_fail_midway_lose_nothing_else(wick, command):
    Path("s.yaml").write_text(DOT)
    Path("3.csv").mkdir()
    Path("ffmpeg").write_text(
        f'#!/bin/sh\ncase "$*" in *gif*) echo no palette >&2; exit 1;; esac\nexec {shutil.which("ffmpeg")} "$@"\n'
    )
    Path("ffmpeg").chmod(0o755)
    environment = {**os.environ, "PATH": f"{Path.cwd()}:{os.environ['PATH']}"}
    words = [*command, "s.yaml", "-o", "#.csv", "-o", "a.gif", "-o", "#.png", "-o", "a.mp4"]
    message = wick(*words, status=1, env=environment).stderr
    assert "cannot write 3.csv" in message and "no palette" in message and "a.gif was not written" in message
    frames = {f"{frame}.{extension}" for frame in range(1, 7) for extension in ("csv", "png")} - {"3.csv"}
    assert {name for name in files() if "/" not in name} == {*frames, "a.mp4", "ffmpeg", "s.yaml"}
    assert int(film("a.mp4")["nb_read_frames"]) == 6


def test_a_picture_that_cannot_be_made_loses_no_points(wick):
    Path("s.yaml").write_text(DOT)
    words = ["-o", "#.png", "-o", "#.csv", "--max-memory", "64M"]
    assert "--max-memory" in wick("run", "s.yaml", *words, set=["render.size=[8000, 8000]"], status=1).stderr
    assert files() == [*(f"{frame}.csv" for frame in range(1, 7)), "s.yaml"]


def test_a_cache_that_fills_its_disk_loses_no_output(wick):
    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    Path("s.yaml").write_text(DOT.replace("count: 3", "count: 5000"))
    done = wick("run", "s.yaml", "--cache", "c", "-o", "#.png", status=1, preexec_fn=allow_only_small_files)
    assert "too large" in done.stderr and len(list(Path().glob("*.png"))) == 6


@pytest.mark.parametrize("blocked", ["a.png", "a_motion.png"])
def test_a_sheet_that_cannot_be_written_loses_no_other(wick, blocked):
    Path("s.yaml").write_text(DOT)
    Path(blocked).mkdir()
    wick("flipbook", "s.yaml", "-o", "a.png", "--cell", 16, "--grid", "2x2", "--maps", "motion,depth", status=1)
    assert set(files()) == {"a.png", "a_motion.png", "a_depth.png", "a.json", "s.yaml"} - {blocked}


def test_a_missing_ffmpeg_is_named_at_once(wick):
    done = wick("run", BONFIRE, "-o", "f#.png", "-o", "a.mp4", status=1, env={**os.environ, "PATH": str(Path.cwd())})
    assert "ffmpeg" in done.stderr and "install it" in done.stderr and files() == []


def test_ctrl_c_leaves_whole_frames_and_no_parts():
    settings = [word for setting in [*SMALL, "duration=600"] for word in ("--set", setting)]
    command = [WICK, "run", BONFIRE, *settings, "-o", "f#####.png", "-o", "a.mp4"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        while not Path("f00005.png").exists() and run.poll() is None:
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGINT)
        message = run.communicate()[1]
    assert run.returncode == 1 and "interrupted" in message and "a.mp4 was not written" in message
    assert files() == [f"f{frame:05}.png" for frame in range(1, len(files()) + 1)]
    assert all(image(name).shape == (48, 48, 3) for name in files())


@pytest.mark.parametrize("name", ["a b", 'it\'s "hot"', "100%d %s", "-y", "$(touch x);", "pipe:1", "C#/feuer ü"])
def test_odd_names_stay_names(wick, name):
    Path(name).parent.mkdir(exist_ok=True)
    shutil.copy(BONFIRE, f"./{name}.yaml")
    made = [f"{name}.{extension}" for extension in ("exr", "json", "mp4", "png", "vdb")]
    outputs = [word for path in made for word in ("--stats" if path.endswith("json") else "-o", path)]
    wick("run", *outputs, "--", f"{name}.yaml", set=SMALL)
    assert files() == [*made, f"{name}.yaml"] and int(film(f"{name}.mp4")["nb_read_frames"]) == 12
