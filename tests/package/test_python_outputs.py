"""Files, notebooks and the tools, against what the command gives."""

import base64
import io
import json
import os
import pickle
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pyopenvdb
import pytest
import wick
from conftest import FLAME, command
from PIL import Image
from pytest import approx

FALLING = {"duration": 1.25, "particles": {"a": {"count": 4, "life": 1, "gravity": [0, 0, -1]}}}


@pytest.fixture(autouse=True)
def beside_the_scenes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("flame.json").write_text(json.dumps(FLAME | {"export": {"first_frame": 1001}}))
    Path("falling.json").write_text(json.dumps(FALLING))


def files_in(folder):
    """A VDB file has a random id, so its voxels stand for it."""

    def content(path):
        if path.suffix != ".vdb":
            return path.read_bytes()
        return [(each["min"], each["value"]) for each in pyopenvdb.read(str(path), "temperature").citerOnValues()]

    return {path.name: content(path) for path in Path(folder).iterdir()}


def frames_in(path):
    probe = "ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0".split()
    return int(subprocess.check_output([*probe, path]))


def test_every_output_is_the_command_s():
    names = ["a.####.png", "a.exr", "a.%04d.ply", "a.CSV", "a.vdb", "a.mp4", "a.gif"]
    command("run", "flame.json", *(word for name in names for word in ("-o", f"command/{name}")))
    effect = wick.Effect(wick.Scene("flame.json"))
    effect.record(*(Path("python", name) for name in names))
    assert len(files_in("python")) == 11 and files_in("python") == files_in("command")
    effect.write("last/a.####.png", "last/a.exr")
    assert files_in("last") == {name: files_in("command")[name] for name in ("a.1003.png", "a.exr")}
    with pytest.raises(wick.BadInput, match="give `frames`"):
        effect.record("a.png")


def test_a_film_appears_only_when_it_is_whole():
    effect = wick.Effect(wick.Scene(FLAME))
    with wick.FilmWriter("films/a.webm", effect.scene) as film:
        film.add(effect.picture())
        film.add(effect.picture().display[::-1])
    with pytest.raises(wick.BadInput, match="size"), wick.FilmWriter("films/b.mp4", effect.scene) as film:
        film.add(np.zeros((2, 2, 4), np.uint8))
    with pytest.raises(wick.BadInput, match="closed"):
        film.add(effect.picture())
    assert os.listdir("films") == ["a.webm"] and frames_in("films/a.webm") == 2


def test_a_notebook_gets_a_picture_and_a_film():
    effect = wick.Effect(wick.Scene(FLAME))
    html = effect.film(2)._repr_html_()
    Path("a.mp4").write_bytes(base64.b64decode(re.search(r'<video .*base64,(.*)"', html)[1]))
    picture = effect.picture()
    assert frames_in("a.mp4") == 2 and np.array_equal(Image.open(io.BytesIO(picture._repr_png_())), picture.display)


@pytest.mark.parametrize("name", ["a.png", "a.exr"])
def test_a_flipbook_is_the_command_s(name):
    options = ["--grid=2x1", "--cell=16x24", "--maps=motion,six-way,depth", "--v-down", "--camera=auto", "--frames=2-3"]
    command("flipbook", "flame.json", "-o", f"command/{name}", *options)
    wishes = {"grid": (2, 1), "cell": (16, 24), "maps": ["motion", "six-way", "depth"], "v_down": True}
    book = wick.flipbook(wick.Scene("flame.json"), f"python/{name}", **wishes, camera="auto", frames=range(2, 4))
    assert len(files_in("python")) == 6 and files_in("python") == files_in("command")
    for key, value in json.loads(Path("command/a.json").read_text()).items():
        if key != "files":
            assert getattr(book, key) == approx(value, rel=1e-5)
    assert len(book.sheets) == 5 and book.sheets["color"].shape == (24, 32, 4)
    if name == "a.png":
        assert np.array_equal(Image.open("command/a.png"), book.sheets["color"])
        assert np.array_equal(Image.open(io.BytesIO(book._repr_png_())), book.sheets["color"])
    else:
        assert book.sheets["color"].dtype == np.float32


def test_measures_are_the_command_s_and_follow_the_closed_form():
    command("measure", "falling.json", "-o", "command/a.csv", "-o", "command/a.svg")
    heard = []
    found = wick.measure(
        wick.Scene("falling.json"), "python/a.csv", "python/a.svg", progress=lambda *at: heard.append(at)
    )
    assert files_in("python") == files_in("command") and heard[-1] == (30, 30)
    assert found.values["particles.a.rise"] == approx(-0.5, rel=1e-3) and found.units["particles.a.rise"] == "m"
    assert found.series["particles.a.rise"][:20] == approx(-0.5 * found.times[:20] ** 2, rel=1e-3)
    assert wick.measure(wick.Scene(FALLING), frames=range(2, 8, 2)).times == approx(np.array([2, 4, 6]) / 24)


def test_a_fit_gives_the_tuned_scene():
    found = pickle.loads(
        pickle.dumps(wick.fit(wick.Scene(FALLING), ["particles.a.gravity.2"], {"particles.a.rise": -2}))
    )
    assert found.met and found.values == approx({"particles.a.gravity.2": -4}, rel=0.02)
    Path("tuned.yaml").write_text(found.scene.text)
    assert wick.measure(wick.Scene("tuned.yaml")).values["particles.a.rise"] == found.measured["particles.a.rise"]
    short = wick.fit(wick.Scene(FALLING), {"particles.a.gravity.2": (-2, 0)}, {"particles.a.rise": -2})
    assert not short.met and short.values == approx({"particles.a.gravity.2": -2})


def test_ctrl_c_ends_a_tool():
    heard = []

    def interrupt(frame, _last):
        heard.append(frame)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        wick.measure(wick.Scene(FALLING), progress=interrupt)
    assert heard == [1] and wick.measure(wick.Scene(FALLING)).values["particles.a.count"] == 4


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda scene: wick.flipbook(scene, "a.jpg"), ".png or .exr"),
        (lambda scene: wick.flipbook(scene, maps=["moton"]), "motion"),
        (lambda scene: wick.flipbook(scene, grid=0), "grid"),
        (lambda scene: wick.flipbook(scene, cell=10**6), "cell|pixels"),
        (lambda scene: wick.measure(scene, "a.txt"), ".csv or .svg"),
        (lambda scene: wick.measure(scene, frames=range(5)), "from 1 on"),
        (lambda scene: wick.fit(scene, ["particles.a.gravty.2"], {"particles.a.rise": 1}), "did you mean"),
        (lambda scene: wick.fit(scene, [], {}), "key"),
    ],
)
def test_a_tool_refuses_a_wrong_argument(attempt, message):
    with pytest.raises(wick.BadInput, match=message):
        attempt(wick.Scene(FALLING))
