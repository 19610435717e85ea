import fcntl
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import slurm
from conftest import WICK
from named_files import DOT, WRITERS, write_shot
from readers import SCENES, film, image

QUICK = ["render.photons.count=2000", "render.size=[40, 30]", "fire.voxel_size=0.06"]
ODD = 'it\'s "$(touch ran)" `touch ran` $HOME %j'


@pytest.fixture(scope="module")
def real_slurm():
    with slurm.running() as found:
        yield found


@pytest.fixture(params=["local", pytest.param("slurm", marks=pytest.mark.long)])
def environment(request):
    if request.param == "local":
        return {**os.environ, "SLURM_CONF": "/dev/null"}
    return request.getfixturevalue("real_slurm")


def times(pattern):
    return {path.name: path.stat().st_mtime_ns for path in Path().glob(pattern)}


def test_a_farm_gives_the_frames_of_a_run_and_then_only_what_is_missing(wick, environment):
    scene = shutil.copy(SCENES / "everything.yaml", f"{ODD}.yaml")
    settings = [*QUICK, f"lights.{ODD}={{type: sun}}"]
    wick("run", scene, "-o", "run/##.exr", set=settings)
    farm = ["farm", scene, "-o", f"{ODD}/##.exr", "-o", "film.mp4", "--cache", f"cache {ODD}", "--jobs", 3]
    done = wick(*farm, set=settings, env=environment)
    assert ("Slurm" in done.stderr) == (environment["SLURM_CONF"] != "/dev/null")
    assert int(film("film.mp4")["nb_read_frames"]) == 10 and not list(Path().rglob("ran"))
    before = times("it*/*.exr")
    Path(ODD, "04.exr").unlink()
    wick(*farm, set=settings, env=environment)
    assert dict(times("it*/*.exr").items() - before.items()).keys() == {"04.exr"}
    for path in Path("run").iterdir():
        assert Path(ODD, path.name).read_bytes() == path.read_bytes()
    before = times("**/*.*")
    wick(*farm, set=settings, env=environment)
    assert times("**/*.*") == before


def test_when_the_simulation_fails_the_rest_is_cancelled_and_the_cause_shown(wick, environment):
    wick("run", SCENES / "everything.yaml", "--frames", 1, "--stats", "s.json", "--cache", "c", set=QUICK)
    with next(Path("c").glob("*/lock")).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        farm = ["farm", SCENES / "everything.yaml", "-o", "##.png", "--cache", "c"]
        message = wick(*farm, set=QUICK, env=environment, status=1).stderr
    assert "not made: 1-10" in message and "another run is writing" in message and not times("*.png")
    if environment["SLURM_CONF"] != "/dev/null":
        assert subprocess.check_output(["squeue", "--noheader"], env=environment) == b""


def test_a_frame_that_fails_is_named_and_the_others_are_made(wick):
    Path("03.png").mkdir()
    farm = ["farm", SCENES / "everything.yaml", "-o", "##.png", "--cache", "c", "--local", "--jobs", 2]
    assert "not made: 3\n" in wick(*farm, set=QUICK, status=1).stderr
    assert sum(path.is_file() for path in Path().glob("*.png")) == 9


def test_variants_get_their_own_files_and_a_contact_sheet_and_share_simulations(wick):
    farm = ["farm", SCENES / "everything.yaml", "-o", "f.#.png", "--frames", "5-8", "--cache", "c", "--local"]
    listed = wick(*farm, "--vary", "fire.wind=[0, 0, 0],[1,0,0]", "--vary", "render.exposure=0,2", set=QUICK).stdout
    assert "f-v3.#.png\tfire.wind=[1,0,0]\trender.exposure=0\n" in listed
    assert len(list(Path("c").glob("*/lock"))) == 2
    wick("run", *farm[1:2], "-o", "run.png", "--frames", 8, set=[*QUICK, "fire.wind=[1,0,0]", "render.exposure=2"])
    assert (image("f-v4.8.png") == image("run.png")).all()
    assert (image("f-sheet.png")[90:, 120:] == image("run.png")).all()


def test_a_changed_scene_renders_its_frames_again(wick):
    farm = ["farm", SCENES / "everything.yaml", "-o", "a.png", "--frames", 2, "--cache", "c", "--local"]
    pictures = []
    for exposure in (0, 2, 0):
        wick(*farm, set=[*QUICK, f"render.exposure={exposure}"])
        pictures.append(Path("a.png").read_bytes())
    assert pictures[0] == pictures[2] != pictures[1]


@pytest.mark.long
def test_new_contents_in_any_file_that_a_scene_names_are_noticed(wick):
    def pictures(folder):
        return [path.read_bytes() for path in sorted(Path(folder).iterdir())]

    scene = write_shot()
    farm = ["farm", scene, "-o", "farmed/#.png", "--cache", "c", "--local"]
    wick(*farm)
    for name, write in WRITERS.items():
        old, path = pictures("farmed"), Path("shot", name)
        before = path.stat()
        write(path, 1)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        wick(*farm)
        wick("run", scene, "-o", "fresh/#.png")
        assert pictures("farmed") == pictures("fresh") != old, name


def test_a_new_film_of_a_variant_is_not_made_from_old_pictures(wick):
    scene = write_shot()
    farm = ["farm", scene, "--cache", "c", "--local", "--vary", "render.background=0,transparent"]
    wick(*farm, "-o", "old.mov")
    WRITERS["fog.02.vdb"](Path("shot/fog.02.vdb"), 1)
    wick(*farm, "-o", "new.mov")
    wick("run", scene, "-o", "fresh.mov", set=["render.background=transparent"])
    assert Path("new-v2.mov").read_bytes() == Path("fresh.mov").read_bytes() != Path("old-v2.mov").read_bytes()


def test_an_input_that_is_only_touched_makes_nothing_again_and_another_program_all(wick):
    farm = ["farm", write_shot(), "-o", "#.png", "--cache", "c", "--local"]
    wick(*farm)
    before = times("*.png")
    Path("shot/fog.01.vdb").touch()
    wick(*farm)
    assert times("*.png") == before
    with open(shutil.copy(WICK, "rebuilt"), "ab") as program:
        program.write(b"\0")
    subprocess.run(["./rebuilt", *farm], check=True)
    assert not times("*.png").items() & before.items()


def test_a_variant_that_cannot_be_simulated_loses_no_other(wick, environment):
    Path("s.yaml").write_text(DOT)
    wick("run", "s.yaml", "--frames", 1, "--stats", "s.json", "--cache", "c", set=["seed=1"])
    with next(Path("c").glob("*/lock")).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        farm = ["farm", "s.yaml", "-o", "a.mp4", "--cache", "c", "--vary", "seed=1,2", "--jobs", 1]
        message = wick(*farm, env=environment, status=1).stderr
    assert "a-v1.mp4 was not written" in message and "another run is writing" in message
    assert times("*.mp4").keys() == {"a-v2.mp4"} and int(film("a-v2.mp4")["nb_read_frames"]) == 6


@pytest.mark.long
@pytest.mark.parametrize("folder", ["100%j", "back\\slash%a"])
def test_what_slurm_itself_prints_is_kept(wick, real_slurm, folder):
    """A preloaded library that is missing makes the job's shell complain, before any of its script runs."""
    Path(folder).mkdir()
    Path(folder, "s.yaml").write_text(DOT)
    farm = ["farm", "s.yaml", "-o", "a.csv", "--cache", "c", "--sbatch=--export=ALL,LD_PRELOAD=gone.so", "--jobs", 1]
    wick(*farm, env=real_slurm, cwd=folder)
    logs = [path for path in Path(folder).glob("c/farm/logs-*/*.slurm*") if "gone.so" in path.read_text()]
    assert sorted(path.name.split(".")[0] for path in logs) == ["finish", "render", "simulate"]
