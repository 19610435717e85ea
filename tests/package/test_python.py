"""The Python package, against closed forms and against what the command writes."""

import gc
import json
import multiprocessing
import os
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import OpenImageIO
import pyopenvdb
import pytest
import wick
from conftest import FLAME, PACKAGE, ROOT, command
from pytest import approx

SCENES = ROOT / "tests" / "scenes"
THROWN = {"particles": {"a": {"count": 3, "life": 9, "velocity": [1, 0, 0], "gravity": [0, 0, -10], "size": 0.25}}}


def test_grids_and_pictures_are_those_that_the_command_writes(tmp_path):
    export = {"grids": ["density", "temperature", "vel"], "half": False}
    outputs = ["-o", tmp_path / "a.vdb", "-o", tmp_path / "a.png"]
    command("run", SCENES / "everything.yaml", "--frames", "3", "--set", f"export={export}", *outputs)
    effect = wick.Effect(wick.Scene(SCENES / "everything.yaml", {"export": export}))
    effect.advance(3)
    volume, picture = effect.volume(), effect.picture()
    for name in export["grids"]:
        stored = np.zeros_like(volume.grids[name])
        corner = [round(metres / volume.voxel_size) for metres in volume.corner]
        pyopenvdb.read(str(tmp_path / "a.vdb"), name).copyToArray(stored, ijk=corner)
        assert stored.any() and np.array_equal(stored, volume.grids[name])
    written = OpenImageIO.ImageBuf(str(tmp_path / "a.png")).get_pixels(OpenImageIO.UINT8)
    assert np.array_equal(written[..., :3], picture.display[..., :3])
    assert picture.linear.shape == (53, 75, 4) and picture.layers["depth"].shape == (53, 75, 1)
    assert effect.stats.frame == 3 and effect.stats.peak_bytes > effect.stats.voxels > 0


def test_particles_follow_their_closed_form_and_what_is_set():
    effect = wick.Effect(wick.Scene(THROWN, {"particles.a.position": np.array([0, 2, 0])}))
    effect.move([0, 0, 10])
    effect.step(1)
    effect.set("particles.a.gravity", [0, 0, 0])
    effect.step(1)
    found = effect.particles()["a"]
    assert found["id"].tolist() == [0, 1, 2]
    assert found["position"][2] == approx([2, 2, 10 - 5 - 10], abs=1e-4)
    assert (found["size"][2], found["age"][2], found["life"][2]) == approx((0.25, 2, 9))
    assert not effect.finished
    effect.step(8)
    assert effect.finished and len(effect.particles()["a"]) == 0
    assert all(grid.size == 0 for grid in effect.volume().grids.values())


def test_arrays_outlive_their_frame_their_effect_and_their_scene():
    effect = wick.Effect(wick.Scene(SCENES / "every-particle.yaml", {"render.lighting": "none"}))
    gc.collect()
    effect.advance(2)

    def arrays():
        return [effect.picture().linear, effect.volume().grids["density"], effect.particles()["rain"]["position"]]

    kept = arrays()
    copies = [array.copy() for array in kept]
    effect.advance(2)
    assert not any(map(np.array_equal, kept, arrays()))
    effect.close()
    assert all(map(np.array_equal, kept, copies))
    with pytest.raises(wick.BadInput, match="closed"):
        effect.advance()


def test_threads_may_share_an_effect():
    effect = wick.Effect(wick.Scene(THROWN))
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: effect.advance(25), range(4)))
    assert effect.stats.frame == 100


def test_files_are_found_beside_the_scene(tmp_path):
    (tmp_path / "é.obj").write_text("v 0 0 5\nv 1 0 5\nv 0 1 5\nf 1 2 3\n")
    (tmp_path / "a.yaml").write_text("particles: {a: {count: 50, shape: {type: mesh, file: gone.obj, up_axis: z}}}")
    with pytest.raises(wick.BadInput, match="gone.obj"):
        wick.Scene(tmp_path / "a.yaml")
    effect = wick.Effect(wick.Scene(tmp_path / "a.yaml", {"particles.a.shape.file": Path("é.obj")}))
    effect.advance()
    assert effect.particles()["a"]["position"][:, 2] == approx(5)


def test_each_frame_has_its_own_plate(tmp_path):
    for number in (7, 8):
        assert OpenImageIO.ImageBuf(np.full((2, 2, 3), number, np.float32)).write(str(tmp_path / f"{number}.exr"))
    effect = wick.Effect(wick.Scene({"render": {"size": [4, 4], "background": tmp_path / "#.exr"}}))
    for number in (7, 8, 8):
        effect.advance()
        assert effect.picture().linear[..., :3] == approx(number)


@pytest.mark.parametrize(
    "attempt, kind, message",
    [
        (lambda _: wick.Scene("torch", {"fire.vortcity": 1}), wick.BadInput, 'did you mean "vorticity"'),
        (lambda _: wick.Scene("torch", {"fps": "1\nduration: 2"}), ValueError, "fps"),
        (lambda _: wick.Scene("torch", {"fps\0": 1}), ValueError, "NUL"),
        (lambda _: wick.Scene("torch", {"fps": object()}), TypeError, "cannot hold"),
        (lambda _: wick.Scene("/dev/zero"), ValueError, "limit"),
        (lambda _: wick.Scene("gone.yaml"), FileNotFoundError, "gone.yaml"),
        (lambda _: wick.Effect("torch"), TypeError, "wick.Scene"),
        (lambda effect: wick.Effect(effect.scene, threads=0), ValueError, "from 1 to 1024"),
        (lambda effect: wick.Effect(effect.scene, threads=2**32 + 1), ValueError, "threads"),
        (lambda _: wick.Effect(wick.Scene("torch"), max_memory=10**6).advance(), MemoryError, "outgrew"),
        (lambda effect: effect.step(float("nan")), ValueError, "seconds"),
        (lambda effect: effect.step("1"), TypeError, "real number"),
        (lambda effect: effect.set("particles.a.gravity", [1, 2]), ValueError, "3"),
        (lambda effect: effect.set("particles.a.gravity", []), ValueError, "3"),
        (lambda effect: effect.set("particles.a.size", float("nan")), ValueError, "size"),
        (lambda effect: effect.move([1, 2]), ValueError, "3 numbers"),
        (lambda effect: wick.Effect(effect.scene, seed=-1), ValueError, "seed"),
        (lambda effect: wick.Effect(effect.scene, variation=2**32), ValueError, "variation"),
        (lambda effect: effect.volume([1, 2, 3]), ValueError, "low corner"),
        (lambda effect: effect.volume([[0, 0, 0], [1, 0, 1]]), ValueError, "low corner"),
        (lambda effect: effect.volume([[0, 0, 0], [1e6, 1e6, 1e6]]), ValueError, "at most"),
        (lambda effect: effect.write("a.jpg"), ValueError, ".png or .exr"),
        (lambda effect: effect.record("a.jpg"), ValueError, ".png or .exr"),
        (lambda effect: effect.record("#.mp4"), ValueError, "one file"),
        (lambda effect: effect.record("/dev/null/a.png"), wick.Error, "/dev/null"),
        (lambda effect: effect.record("a.png", frames=0), ValueError, "frames"),
    ],
)
def test_a_wrong_argument_raises_and_leaves_the_effect_whole(attempt, kind, message):
    effect = wick.Effect(wick.Scene(THROWN))
    with pytest.raises(kind, match=message):
        attempt(effect)
    effect.advance()
    assert effect.stats.particles == 3


def test_a_box_gives_the_same_voxels_in_one_shape():
    effect = wick.Effect(wick.Scene(FLAME, {"export.grids": ["temperature", "vel"]}))
    box = [[-0.15, -0.62, 0.05], [0.1, 0.6, 0.3]]
    assert effect.volume(box).grids["vel"].shape == (5, 25, 5, 3)
    effect.advance(2)
    whole, boxed = effect.volume(), effect.volume(box)
    assert boxed.corner == approx([-0.15, -0.65, 0.05])
    x, y, z = np.rint((boxed.corner - whole.corner) / 0.05).astype(int) + 16
    for name, grid in whole.grids.items():
        padded = np.pad(grid, [(16, 16)] * 3 + [(0, 0)] * (grid.ndim - 3))
        assert boxed.grids[name].any() and np.array_equal(boxed.grids[name], padded[x : x + 5, y : y + 25, z : z + 5])
    assert not effect.volume([[9, 9, 9], [10, 10, 10]]).grids["vel"].any()


def test_the_seed_is_that_of_the_command(tmp_path):
    spray = {"count": 5, "speed": 1, "spread": 90, "gravity": {"mean": [0, 0, -1], "vary": [1, 1, 1]}}
    (tmp_path / "a.json").write_text(json.dumps({"seed": 3, "particles": {"a": spray}}))

    def played(**options):
        wick.Effect(wick.Scene(tmp_path / "a.json"), **options).record(tmp_path / "a.csv", frames=1)
        return (tmp_path / "a.csv").read_text()

    for seed in (0, 7):
        command("run", tmp_path / "a.json", "--frames", "1", "--set", f"seed={seed}", "-o", tmp_path / "b.csv")
        assert played(seed=seed) == (tmp_path / "b.csv").read_text() != played()
    assert played(seed=3) == played() != played(variation=3)


def position_of(scene):
    effect = wick.Effect(scene, threads=1)
    effect.advance()
    return effect.particles()["a"]["position"]


def test_a_pickled_scene_plays_in_another_process_and_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.obj").write_text("v 0 0 5\nv 1 0 5\nv 0 1 5\nf 1 2 3\n")
    Path("a.yaml").write_text("particles: {a: {count: 5, shape: {type: mesh, file: a.obj}}}")
    wind = {"type": "flow", "velocity": [0, 0, 1], "file": wick.Field(np.ones((2, 2, 2, 3)), 20, -20)}
    scene = wick.Scene("a.yaml", {"particles.a.forces": [wind]})
    Path("a.yaml").unlink()
    monkeypatch.chdir("/")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as workers:
        assert np.array_equal(workers.submit(position_of, scene).result(), position_of(scene))


def test_a_scene_gives_its_text_and_other_scenes():
    torch = wick.Scene("torch", {"fps": 10})
    longer = torch.with_settings({"duration": 70})
    assert (longer.fps, longer.frames) == (10, 700) and torch.frames < 700
    assert longer.text.startswith("#") and "duration: 70" in longer.text


def test_the_command_starts_from_the_package():
    launch = [sys.executable, "-P", ROOT / "python" / "launcher"]
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}
    assert subprocess.check_output([*launch, "new", "torch"], env=environment, text=True) == wick.presets()["torch"]
    assert subprocess.run([*launch, "check", "gone.yaml"], env=environment, capture_output=True).returncode == 2


def test_without_the_formats_arrays_work_and_files_say_what_is_missing(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "wick", ignore=shutil.ignore_patterns("wick", "*wick-io*"))
    script = """if True:
        import numpy, wick
        effect = wick.Effect(wick.Scene({"render": {"size": [2, 2], "background": numpy.ones((1, 1))}}))
        print(effect.picture().display.min(), effect.picture()._repr_png_())
        wick.Scene({"render": {"background": "a.png"}})"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "255 None\n" and "WICK_IO=ON" in done.stderr
    done = subprocess.run([sys.executable, "-m", "wick"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "WICK_IO=ON" in done.stderr


def test_a_script_for_the_release_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "tests" / "promises" / "script.py"))
    assert capsys.readouterr().out == "kept\n"


def test_the_example_runs_and_the_versions_agree(capsys):
    runpy.run_path(str(ROOT / "examples" / "play.py"))
    assert "frame 12: 1" in capsys.readouterr().out
    assert f'version = "{wick.__version__}"' in (ROOT / "pyproject.toml").read_text()
