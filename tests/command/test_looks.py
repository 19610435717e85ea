"""Coloured smoke, colour ramps, cartoons, debris and scorch marks."""

from pathlib import Path

import numpy as np
import pytest
from readers import CALM, PUFF, SCENES, grids, image, value_at, write_image
from test_gpu import assert_alike, assert_same_fields, assert_same_particles, stats_of

GROUND = """
duration: 0.25
solids: {ground: {shape: {type: plane}, color: 0.5}}
lights: {sun: {type: sun, direction: [1, 0, -1]}}
camera: {position: [0, -0.001, 9], look_at: [0, 0, 0], height: 4}
render: {size: [200, 200], ambient: 0, bloom: 0, shutter: 0}
"""
BOX = "count: 1, life: 9, size: 0.5, color: [1, 0, 0], draw: {style: mesh, mottle: 0, shape: {type: sphere}}"
RAMP = '{ramp: {800: "#0000ff", 1200: "#ff0000", 1600: "#00ff00"}}'


def middle_of(wick, *settings):
    wick("run", CALM, "-o", "a.exr", set=["render.bloom=0", *settings])
    return image("a.exr")[32, 32, :3]


def hue(color):
    return color / color.sum()


def test_smoke_takes_its_sources_colour_and_leaves_the_flames_alone(wick):
    hot = [PUFF + "temperature=1500", "render.lighting=none"]
    plain = hue(middle_of(wick, *hot))
    for red in ("fire.look.smoke_color=[0.8, 0.1, 0.1]", PUFF + "smoke_color=[0.8, 0.1, 0.1]"):
        assert hue(middle_of(wick, *hot, red)) == pytest.approx(plain, abs=1e-3)
    lit = ["lights.sun={type: sun, direction: [0, 1, 0]}"]
    by_look = middle_of(wick, *lit, "fire.look.smoke_color=[0.8, 0.3, 0.1]")
    assert by_look[0] > 2 * by_look[1] > 4 * by_look[2] > 0
    assert middle_of(wick, *lit, PUFF + "smoke_color=[0.8, 0.3, 0.1]") == pytest.approx(by_look, rel=0.02)


def test_smokes_colour_is_exported(wick):
    wick("run", CALM, "-o", "a.vdb", set=[PUFF + "smoke_color=[0.8, 0.3, 0.1]", "export="])
    assert value_at(grids("a.vdb")["smoke_color"], (0, 0, 0)) == pytest.approx([0.8, 0.3, 0.1], abs=2e-3)


@pytest.mark.parametrize("kelvin, expected", [(1000, [0.5, 0, 0.5]), (1200, [1, 0, 0]), (1900, [0, 1, 0])])
def test_a_ramp_or_a_picture_gives_each_temperature_its_hue(wick, kelvin, expected):
    write_image("ramp.png", np.array([[[0, 0, 1], [1, 0, 0], [0, 1, 0]]]))
    for colors in (RAMP, f"{{picture: {Path('ramp.png').resolve()}, range: [800, 1600]}}"):
        found = middle_of(wick, f"{PUFF}temperature={kelvin}", f"fire.look.colors={colors}", "fire.voxel_size=0.01")
        assert hue(found) == pytest.approx(expected, abs=0.06)


def test_a_cartoon_has_few_colours(wick):
    settings = ["fire.voxel_size=0.04", "duration=1", "render={size: [120, 120], bloom: 0, background: transparent}"]
    shares = []
    for bands in (0, 3):
        wick("run", SCENES / "bonfire.yaml", "-o", "a.png", set=[*settings, f"fire.look.bands={bands}"])
        pixels = image("a.png")
        counts = np.unique(np.round(pixels[pixels[..., 0] * pixels[..., 3] > 0.6] * 100), axis=0, return_counts=True)[1]
        shares.append(np.sort(counts)[-3:].sum() / counts.sum())
    assert shares[0] < 0.2 and shares[1] > 0.6


def test_debris_is_a_solid_with_a_shadow(wick):
    Path("s.yaml").write_text(GROUND + f"particles: {{p: {{{BOX}, position: [0, 0, 1]}}}}")
    wick("run", "s.yaml", "-o", "a.exr")
    green = image("a.exr")[..., 1]
    hidden = 1 - green / green[0, 0]
    assert hidden[:, :120].sum() / 2500 == pytest.approx(np.pi / 16, rel=0.05)
    assert hidden[100, 150] > 0.95
    ball = "solids.ball={shape: {type: sphere, radius: 0.25}, position: [0, 0, 1], color: [1, 0, 0]}"
    wick("run", "s.yaml", "-o", "b.exr", set=["particles=", ball])
    assert_alike("b.exr", "a.exr", 0.02)


def test_debris_tumbles_by_its_spin(wick):
    plank = BOX.replace("type: sphere", "type: box, size: [1, 0.5, 0.1]")
    Path("s.yaml").write_text(GROUND + f"particles: {{p: {{{plank}, position: [0, 0, 1], spin: 1440}}}}")
    wick("run", "s.yaml", "-o", "a.#.exr", set=["duration=0.3"])
    frames = [image(f"a.{frame}.exr") for frame in (1, 2, 7)]
    assert np.abs(frames[0] - frames[2]).sum() < 0.02 * np.abs(frames[0] - frames[1]).sum()


def test_a_scorch_darkens_the_ground_within_its_size_alone(wick):
    Path("s.yaml").write_text(
        GROUND + "particles: {p: {count: 1, size: 2, color: [0, 0, 0, 0.5], draw: {style: scorch}}}"
    )
    wick("run", "s.yaml", "-o", "a.exr")
    green = image("a.exr")[..., 1]
    assert green[95:105, 95:105].mean() / green[0, 0] == pytest.approx(np.exp(-2), abs=0.04)
    assert green[:, :48] == pytest.approx(green[0, 0], rel=1e-3)


@pytest.mark.on_device
@pytest.mark.long
@pytest.mark.parametrize("more", [[], ["fire.look.bands=3", "fire.upres=2"], ["loop=true", "time_scale=1"]])
def test_a_device_follows_every_direction_as_the_cpu_does(wick, more):
    scene = SCENES / "every-direction.yaml"
    wick("run", scene, "-o", "cpu.exr", "-o", "cpu.vdb", "-o", "cpu.csv", set=more)
    on_host = stats_of(wick, scene, "-o", "gpu.exr", "-o", "gpu.vdb", "-o", "gpu.csv", set=more)["gpu"]["on_host"]
    assert on_host == ["wetting sources", "placing debris", "closing a loop" if "loop=true" in more else "retiming"]
    assert_alike("cpu.exr", "gpu.exr", 0.05)
    assert_same_fields("cpu.vdb", "gpu.vdb", 0.01)
    assert_same_particles("cpu.csv", "gpu.csv", 1e-4)
