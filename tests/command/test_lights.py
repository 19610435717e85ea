"""Spots, area lights and environments, against closed forms."""

import numpy as np
import pytest
from fogs import SIDE, block, shown, staged, volume
from pytest import approx
from readers import image, write_exr

FLOOR = {"floor": {"shape": {"type": "plane"}, "color": 1}}
FROM_ABOVE = {"position": [0, 0, 9], "look_at": [0, 0, 0], "height": 4}
ACROSS = (np.arange(SIDE) + 0.5 - SIDE / 2) * 4 / SIDE
X, Y = np.meshgrid(ACROSS, -ACROSS)
SKY = {"sky": {"type": "environment"}}


def irradiance(wick, light, **keys):
    return np.pi * shown(wick, solids=FLOOR, camera=FROM_ABOVE, lights={"a": light}, **keys)[..., 1]


def test_a_spot_is_a_point_within_its_cone(wick):
    found = irradiance(wick, {"type": "spot", "position": [0, 0, 2], "angle": 60, "blend": 0.2, "intensity": 5})
    cosine, rim = 2 / np.sqrt(X**2 + Y**2 + 4), np.cos(np.radians(30))
    share = np.clip((cosine - rim) / (0.2 * (1 - rim)), 0, 1)
    assert found == approx(5 * cosine**3 / 4 * share**2 * (3 - 2 * share), abs=0.01)


def test_a_spot_draws_a_shaft_through_smoke_with_the_light_of_a_point(wick):
    fog = {"a": volume("a.vdb", block("density", 0.05, 30), look={"smoke_color": 1})}
    lamp = {"position": [0, 0, 2], "intensity": 50}
    point = shown(wick, volumes=fog, lights={"a": {"type": "point", **lamp}})[30, :, 0]
    shaft = shown(wick, volumes=fog, lights={"a": {"type": "spot", "angle": 30, "blend": 0, **lamp}})[30, :, 0]
    depth = 2 - Y[30, 0]
    seen = np.arctan(depth * np.tan(np.radians(15)) / depth) / np.arctan(1.5 / depth)
    assert shaft[20] / point[20] == approx(seen, rel=0.08)
    assert not shaft[np.abs(ACROSS) > 1].any() and point[np.abs(ACROSS) < 1.4].all()


@pytest.mark.parametrize("size", [(2, 1), (3, 0.2)])
def test_an_area_light_gives_a_rectangles_form_factor(wick, size):
    def corner(a, b):
        return sum(p / np.hypot(p, 1) * np.arctan(q / np.hypot(p, 1)) for p, q in ((a, b), (b, a))) / 2

    light = {"type": "area", "position": [0, 0, 1], "size": list(size), "intensity": 2}
    found = irradiance(wick, light, render={"size": [5 * SIDE] * 2})[2::5, 2::5]
    exact = sum(i * j * corner(i * size[0] / 2 - X, j * size[1] / 2 - Y) for i in (-1, 1) for j in (-1, 1))
    exact *= 2 / np.prod(size)
    assert found == approx(exact, abs=0.04 * exact.max())
    assert not irradiance(wick, {"type": "area", "position": [0, 0, 1], "direction": [0, 0, 1]}).any()


@pytest.mark.parametrize("light", [{"type": "spot", "angle": 100, "blend": 0.5}, {"type": "area"}])
def test_their_photons_carry_their_power(wick, light):
    """A ceiling sees only the floor, which gives it the same from a lamp's photons as from its direct light."""
    solids = FLOOR | {"tile": {"shape": {"type": "box", "size": [0.3, 0.3, 0.01]}, "position": [0, 0, 1.2], "color": 1}}
    lights = {"a": light | {"position": [0, 0, 1]}}
    direct = shown(wick, solids=FLOOR, camera=FROM_ABOVE | {"height": 12}, lights=lights, render={"size": [120, 120]})
    x, y = np.meshgrid(*[(np.arange(120) - 59.5) / 10] * 2)
    expected = (direct[..., 0] * 1.2**2 / (x**2 + y**2 + 1.2**2) ** 2).sum() * 0.01 / np.pi
    camera = {"position": [0, 0, 1.1], "look_at": [0, 0, 2], "height": 0.1}
    found = shown(wick, solids=solids, camera=camera, lights=lights, render={"lighting": "photons"})
    assert found[..., 0].mean() == approx(expected, rel=0.06)


@pytest.mark.parametrize("lighting", ["photons", "none"])
@pytest.mark.parametrize("anisotropy", [0, 0.7])
def test_a_white_furnace_stays_white(wick, lighting, anisotropy):
    fog = volume("a.vdb", block("density", 3.0, 15), look={"smoke_color": 1, "anisotropy": anisotropy})
    render = {"lighting": lighting, "background": "environment"}
    found = shown(wick, volumes={"a": fog}, lights=SKY, render=render)[..., :3]
    assert found[13:27, 13:27].mean() == approx(1, abs=0.03) and found == approx(1, abs=0.125)
    ball = {"a": {"shape": {"type": "sphere", "radius": 1}, "color": 1}}
    assert shown(wick, solids=ball, lights=SKY, render=render)[..., :3] == approx(1, abs=0.02)


def sky_with_sun():
    """The sun stands 45 degrees above +Y. Gives its irradiance."""
    sky = np.zeros((64, 128, 3))
    sky[:32] = [0.1, 0.2, 0.4]
    sky[15:17, 31:33] += 500
    write_exr("sky.exr", sky)
    return 500 * 4 * (np.pi / 64) ** 2 * np.sqrt(0.5)


@pytest.mark.parametrize("rotation, shadow", [(0, (0, -1)), (90, (1, 0))])
def test_an_environments_sun_casts_a_sharp_shadow(wick, rotation, shadow):
    sun = sky_with_sun()
    light = {"type": "environment", "file": "sky.exr", "rotation": rotation}
    solids = FLOOR | {"ball": {"shape": {"type": "sphere", "radius": 0.3}, "position": [0, 0, 1]}}
    found = np.pi * shown(wick, solids=solids, camera=FROM_ABOVE, lights={"a": light})[..., 1]
    assert found[0, 0] == approx(0.2 * np.pi + sun * np.sqrt(0.5), rel=0.02)
    dark = (found < 0.25 * np.pi) & (np.hypot(X, Y) > 0.4)
    assert (X[dark].mean(), Y[dark].mean()) == approx(shadow, abs=0.05)
    assert dark.sum() * 0.01 == approx(np.pi * 0.09 * np.sqrt(2), rel=0.25)


def test_the_background_shows_the_environment_with_the_exposure(wick):
    sky_with_sun()
    scene = staged(
        {"background": "environment", "size": [41, 41], "tone": "none", "exposure": 1},
        lights={"a": {"type": "environment", "file": "sky.exr", "color": [1, 0.5, 1]}},
        camera={"position": [0, 0, 0], "look_at": [0, 1, 1], "fov": 120},
    )
    wick("run", scene, "--frames", 1, "-o", "a.exr", "-o", "a.png")
    found = image("a.exr")
    assert found[20, 20, 0] > 400 and found[5, 5] == approx([0.1, 0.1, 0.4, 1], rel=1e-3) and not found[-1, 20, 0]
    assert image("a.png")[5, 5, 2] == approx(1.055 * 0.8 ** (1 / 2.4) - 0.055, abs=0.004)


@pytest.mark.parametrize(
    "setting, named",
    [
        ("lights={a: {type: environment, file: lost.hdr}}", "lost.hdr"),
        ("render.background=environment", "needs a light of that type"),
        ("lights={a: {type: spot, direction: [0, 0, 0]}}", "lights.a.direction"),
    ],
)
def test_a_light_that_cannot_work_is_named(wick, setting, named):
    assert named in wick("check", staged(), set=[setting], status=2).stderr
