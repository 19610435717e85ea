"""examples/courtyard draws Wick's batches with OpenGL under Xvfb, and they must look as Wick's own picture does."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml
from conftest import WICK
from PIL import Image
from readers import ROOT
from screens import capture, wait_for, xdotool

GAME = Path(WICK).parent / "tests" / "example-courtyard"
SOURCES = ROOT / "examples" / "courtyard"
QUIET = {"ASAN_OPTIONS": "detect_leaks=0"}  # Mesa keeps what it has compiled
RISING = "rate: 30, speed: 1.5, spread: 10, position: [0, 0, 0.4]"
POOL = "{shape: {type: disc, radius: 0.2}, position: [0, 0, 0.5]"
SUN = "lights: {sun: {type: sun, direction: [1, 0.5, -1], intensity: 3}}"


def level():
    """The game's boxes, in the scene's axes."""
    table = re.search(r"level\[\]\[6\] = (.*?);", (SOURCES / "game.c").read_text(), re.S)[1]
    boxes = np.array(re.findall(r"-?[\d.]+", table), float).reshape(-1, 6).tolist()
    return {
        f"box{index}": {"shape": {"type": "box", "size": [a, c, b]}, "position": [x, -z, y], "color": 0.3, "embers": 0}
        for index, (x, y, z, a, b, c) in enumerate(boxes)
    }


def pictures(wick, display, text, **render):
    scene = {"lights": {}, "duration": 1, "fps": 32, "solids": level(), **yaml.safe_load(text)}
    scene["camera"] = {"position": [0, -4, 1], "look_at": [0, 0, 1], "fov": 40}
    scene["render"] = {"size": [800, 500], "ambient": [0.02, 0.025, 0.04], "background": 0, "bloom": 0, "exposure": 0}
    scene["render"] |= {"shimmer": 0, "lighting": "none", **render}
    Path("a.yaml").write_text(yaml.safe_dump(scene, sort_keys=False))
    subprocess.run([GAME, "a.yaml", "1", "game.bmp"], env={**os.environ, **QUIET, "DISPLAY": display}, check=True)
    wick("run", "a.yaml", "--frames", 32, "-o", "wick.png")
    return [np.asarray(Image.open(name).convert("RGB"), float) for name in ("game.bmp", "wick.png")]


def blocks(picture):
    return picture.reshape(50, 10, 80, 10, 3).mean(axis=(1, 3))


def difference(found, expected):
    """In blocks of ten pixels, over what the effect adds to the dark level."""
    found, expected = blocks(found), blocks(expected)
    shown = np.maximum(found, expected).max(axis=2) > 40
    assert shown.sum() > 10
    return np.abs(found - expected)[shown].sum() / expected[shown].sum()


def test_each_style_of_particle_looks_as_in_wicks_picture(wick, display):
    styles = [
        "size: 0.2, color: [1, 0.5, 0.2, 0.5]",
        "size: 0.3, color: [0.5, 0.5, 0.5, 0.7], angle: {mean: 0, vary: 180}, draw: {sprite: puff}",
        "size: 0.3, color: {over_life: {0: [4, 3, 2], 0.5: [1.5, 0.8, 0.3], 1: 0.1}}, draw: {sprite: flame}",
        "size: 0.03, color: [2, 1, 0.3], draw: {style: streak, length: 0.1, taper: 1}",
        "size: 0.1, color: [0.2, 0.5, 2], draw: {style: ribbon, falloff: gaussian}",
        "size: 0.15, color: [0.2, 1, 0.2], spin: 60, draw: {style: polygon, sides: 5}",
        "size: 0.15, color: [1, 1, 0.2], draw: {style: sphere, lit: false}",
        "size: 0.15, color: [1, 0.2, 1], spin: 90, draw: {style: ellipse}",
    ]
    systems = {f"p{index}": yaml.safe_load(f"{{{RISING}, {style}}}") for index, style in enumerate(styles)}
    systems["p4"]["spread"] = 0
    for index, system in enumerate(systems.values()):
        system["position"] = [0.5 * index - 1.75, 0, 0.3]
    systems["p0"]["position"] = [-2, 1.6, 0.3]  # partly behind a pillar
    found, expected = pictures(wick, display, yaml.safe_dump({"particles": systems}))
    for left in range(130, 660, 67):
        strip = np.zeros((1, 800, 1))
        strip[:, left : left + 67] = 1
        assert difference(found * strip, expected * strip) < 0.07, left


def test_lit_debris_and_smoke_are_as_bright_as_in_wicks_picture(wick, display):
    debris = f"a: {{{RISING}, size: 0.2, spin: 100, color: 0.7, draw: {{style: mesh}}}}"
    smoke = (
        "b: {rate: 20, speed: 1.5, position: [-0.8, 0, 0.4], size: 0.5, color: 0.7, draw: {sprite: puff, lit: true}}"
    )
    scene = f"{{{SUN}, solids: {{}}, particles: {{{debris}, {smoke}}}}}"
    assert difference(*pictures(wick, display, scene, shadows=False)) < 0.12


@pytest.mark.parametrize(
    "fire",
    [
        f"look: {{wrinkles: 0}}, sources: {{a: {POOL}, fuel: wood, power: 100}}}}",
        f"fuels: {{gas: {{tint: [0, 1, 0.3]}}}}, sources: {{a: {POOL}, fuel: {{gas: 1}}}}}}",
    ],
)
def test_the_fires_volume_looks_as_in_wicks_picture(wick, display, fire):
    assert difference(*pictures(wick, display, f"fire: {{voxel_size: 0.025, substeps: 2, {fire}}}")) < 0.15


def test_the_fires_lamp_lights_the_level_as_its_photons_do(wick, display):
    fire = f"fire: {{voxel_size: 0.03, substeps: 2, sources: {{a: {POOL}, fuel: wood, power: 100}}}}}}"
    photons = {"strength": 300, "bounces": 0, "count": 20000}
    found, expected = pictures(wick, display, fire, lighting="photons", photons=photons)
    wall = np.s_[120:300, 260:330, 0]
    assert expected[wall].mean() > 40 and found[wall].mean() == pytest.approx(expected[wall].mean(), rel=0.2)


def test_it_plays_in_a_window_and_throws_flares(display):
    game = subprocess.Popen([GAME], env={**os.environ, **QUIET, "DISPLAY": display})
    try:
        wait_for(lambda: (capture(display)[100:330, 340:460, 0] > 200).sum() > 200)
        beside = lambda: (capture(display)[100:500, 480:800, 0] > 220).sum()  # noqa: E731
        assert beside() == 0
        xdotool(display, "mousemove", 400, 250, "key", "space")
        wait_for(lambda: beside() > 20)
        xdotool(display, "key", "Escape")
        assert game.wait(60) == 0
    finally:
        game.kill()


def test_the_glue_is_under_60_lines():
    glue = [line for line in (SOURCES / "effects.c").read_text().splitlines() if line.strip()]
    calls = [line for line in (SOURCES / "game.c").read_text().splitlines() if re.search(r"\bwick_\w+\(", line)]
    assert len(glue + calls) < 60 and "wick" not in (SOURCES / "engine.c").read_text().lower()


@pytest.mark.parametrize("version", ["330", "300 es"])
def test_glslang_compiles_the_shaders(version):
    for shader in (ROOT / "integrations" / "shaders").iterdir():
        Path(shader.name).write_text(f"#version {version}\n{shader.read_text()}")
        subprocess.run(["glslangValidator", shader.name], check=True)
