import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import WICK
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
        (["run", "/dev/zero"], "limit of 1048576 bytes"),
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
