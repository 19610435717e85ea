"""Deep pictures, through OpenImageIO and OpenEXR's own checker."""

import subprocess

import numpy as np
import OpenImageIO as oiio
import pytest
from fogs import block, staged, volume
from pytest import approx
from readers import SCENES, header, image

FRONT = {"position": [0, -9, 0], "look_at": [0, 0, 0], "fov": 20}


def opened(path):
    deep = oiio.ImageBuf(path)
    assert deep.read(), deep.geterror()
    return deep


def samples_at(deep, x, y):
    """Rows of R, G, B, A, Z and ZBack."""
    order = [deep.spec().channelindex(name) for name in ("R", "G", "B", "A", "Z", "ZBack")]
    return np.array([[deep.deep_value(x, y, 0, c, s) for c in order] for s in range(deep.deep_samples(x, y))])


def flattened(path):
    flat = oiio.ImageBufAlgo.flatten(oiio.ImageBuf(path))
    return oiio.ImageBufAlgo.channels(flat, ("R", "G", "B", "A")).get_pixels(oiio.FLOAT)


@pytest.mark.parametrize("scene", ["everything", "every-real", "every-particle", "every-direction"])
@pytest.mark.parametrize("more", [["render.background=transparent"], ["render.shutter=0.5", "camera.f_stop=0.5"]])
def test_flattened_it_is_the_flat_picture(wick, scene, more):
    settings = ["render.size=[70, 45]", "render.photons.count=2000", *more]
    wick("run", SCENES / f"{scene}.yaml", "-o", "a.deep.exr", "-o", "a.exr", set=settings)
    flat = image("a.exr")[..., :4]
    assert flat[..., :3].max() > 0.01
    deep = opened("a.deep.exr")
    assert flattened("a.deep.exr") == approx(flat, rel=5e-3, abs=2e-3)
    subprocess.run(["exrheader", "a.deep.exr"], check=True, capture_output=True)
    assert header("a.deep.exr")["worldtocamera"] == header("a.exr")["worldtocamera"]
    steps = [np.diff(samples_at(deep, 3 * x, 3 * y).reshape(-1, 6)[:, 4:].ravel()) for x, y in np.ndindex(23, 15)]
    assert np.concatenate(steps).min() == 0


@pytest.mark.parametrize("depth", [-2, -0.3, 0.6, 2])
def test_an_actor_put_inside_the_smoke_looks_as_a_holdout_there_does(wick, depth):
    fog = volume("a.vdb", block("density", 0.8, 20), look={"smoke_color": 0.5})
    spark = {"count": 1, "life": 9, "size": 0.5, "position": [0.5, 0.2, 0], "draw": {"style": "ellipse"}}
    ball = {"shape": {"type": "sphere", "radius": 0.3}, "position": [-0.6, 0.25, 0], "color": 0.9}
    keys = {"volumes": {"a": fog}, "particles": {"a": spark}, "camera": FRONT, "solids": {"ball": ball}}
    wick("run", staged({"ambient": 1}, **keys), "--frames", 1, "-o", "a.deep.exr")
    keys["solids"]["actor"] = {
        "shape": {"type": "plane"},
        "position": [0, depth, 0],
        "rotation": [90, 0, 0],
        "role": "holdout",
    }
    wick("run", staged({"ambient": 1}, **keys), "--frames", 1, "-o", "held.exr")
    cut, deep = np.zeros((40, 40, 4)), opened("a.deep.exr")
    for y, x in np.ndindex(40, 40):
        for *rgba, front, back in samples_at(deep, x, y):
            share = np.clip((9 + depth - front) / (back - front), 0, 1) if back > front else float(front < 9 + depth)
            kept = (1 - (1 - rgba[3]) ** share) / rgba[3] if 1e-4 < rgba[3] < 1 else share
            cut[y, x] += (1 - cut[y, x, 3]) * kept * np.array(rgba)
    apart = np.abs(cut - image("held.exr"))
    assert apart.mean() < 0.004 and np.quantile(apart, 0.98) < 0.03
