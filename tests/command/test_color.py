"""Working spaces and views, against OpenColorIO's own tools."""

import os
import subprocess
from pathlib import Path

import meshio
import numpy as np
import PyOpenColorIO as ocio
import pytest
from fogs import block, shown, staged, volume
from pytest import approx
from readers import header, image, write_exr, write_image

ACESCG = (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767)
CONFIG = """\
ocio_profile_version: 2
roles: {default: ACES2065-1, aces_interchange: ACES2065-1, scene_linear: AP1}
displays:
  Monitor:
    - !<View> {name: Plain, colorspace: sRGB}
    - !<View> {name: Film, colorspace: Film}
colorspaces:
  - !<ColorSpace> {name: ACES2065-1}
  - !<ColorSpace> {name: AP1, to_scene_reference: !<BuiltinTransform> {style: ACEScg_to_ACES2065-1}}
  - !<ColorSpace> {name: Log, to_scene_reference: !<BuiltinTransform> {style: ACEScct_to_ACES2065-1}}
  - !<ColorSpace>
    name: Odd
    to_scene_reference: !<MatrixTransform> {matrix: [0.6, 0.3, 0.1, 0, 0.1, 0.8, 0.1, 0, 0, 0.1, 0.9, 0, 0, 0, 0, 1]}
  - !<ColorSpace>
    name: sRGB
    from_scene_reference: !<GroupTransform>
      children:
        - !<BuiltinTransform> {style: UTILITY - ACES-AP0_to_CIE-XYZ-D65_BFD}
        - !<BuiltinTransform> {style: DISPLAY - CIE-XYZ-D65_to_sRGB}
  - !<ColorSpace>
    name: Film
    from_scene_reference: !<GroupTransform>
      children:
        - !<BuiltinTransform> {style: ACES-OUTPUT - ACES2065-1_to_CIE-XYZ-D65 - SDR-VIDEO_1.0}
        - !<BuiltinTransform> {style: DISPLAY - CIE-XYZ-D65_to_sRGB}
"""


@pytest.fixture(autouse=True)
def config(in_an_empty_folder):
    Path("c.ocio").write_text(CONFIG)


def converted(color, source, target):
    return ocio.Config.CreateFromFile("c.ocio").getProcessor(source, target).getDefaultCPUProcessor().applyRGB(color)


def flame(wick, kelvin, **render):
    fog = volume("a.vdb", block("density", 9.0), block("temperature", kelvin), temperature_unit=1)
    return shown(wick, volumes={"a": fog}, render=render)[20, 20, :3].astype(float)


@pytest.mark.parametrize("space, in_config", [("ACEScg", "AP1"), ("scene_linear", "AP1"), ("Odd", "Odd")])
def test_hex_colours_and_plates_are_converted_as_opencolorio_does(wick, space, in_config):
    expected = converted([1, 0x80 / 255, 0x20 / 255], "sRGB", in_config)
    write_image("plate.png", np.full((2, 2, 3), [1, 0x80 / 255, 0x20 / 255]))
    write_exr("tagged.exr", np.full((2, 2, 3), converted(expected, in_config, "AP1")), chromaticities=ACESCG)
    write_exr("untagged.exr", np.full((2, 2, 3), expected))
    for background in ("#ff8020", "plate.png", "tagged.exr", "untagged.exr", expected):
        scene = staged({"color_space": space, "ocio": "c.ocio", "background": background})
        wick("run", scene, "--frames", 1, "-o", "a.exr", "-o", "a.png")
        assert image("a.exr")[0, 0, :3] == approx(expected, abs=1e-3)
        assert image("a.png")[0, 0] * 255 == approx([0xFF, 0x80, 0x20], abs=0.6)
    assert (header("a.exr")["chromaticities"] == approx(ACESCG)) == (in_config == "AP1")


def test_a_flame_keeps_the_colour_that_rec_709_clips(wick):
    """The Planckian locus is at x = 0.5611, y = 0.4043 for 1700 K."""
    to_xyz = ocio.BuiltinTransform("UTILITY - ACES-AP1_to_CIE-XYZ-D65_BFD")
    to_xyz = ocio.Config.CreateRaw().getProcessor(to_xyz).getDefaultCPUProcessor()
    xyz = np.array(to_xyz.applyRGB(list(flame(wick, 1700.0, color_space="ACEScg"))))
    assert xyz[:2] / xyz.sum() == approx([0.5611, 0.4043], abs=1e-3)
    plain = flame(wick, 1700.0)
    assert plain[2] == 0 and xyz[1] == approx(plain @ [0.2126, 0.7152, 0.0722], rel=0.01)


@pytest.mark.parametrize("space", ["Rec.709", "ACEScg", "Odd"])
def test_a_view_from_the_environments_config_agrees_with_ocioconvert(wick, space):
    write_exr("plate.exr", np.random.default_rng(1).random((40, 40, 3)) ** 3 * 4)
    scene = staged({"color_space": space, "view": "Film", "background": "plate.exr"})
    studio = {**os.environ, "OCIO": str(Path("c.ocio").resolve())}
    wick("run", scene, "--frames", 1, "-o", "a.exr", "-o", "a.png", env=studio)
    if space == "Rec.709":
        wick(
            "run",
            scene,
            "--frames",
            1,
            "-o",
            "b.exr",
            set=["render.color_space=AP1", "render.background=a.exr"],
            env=studio,
        )
    source = ["b.exr", "AP1"] if space == "Rec.709" else ["a.exr", {"ACEScg": "AP1"}.get(space, space)]
    subprocess.run(["ocioconvert", "--view", *source, "theirs.exr", "Monitor", "Film"], env=studio, check=True)
    apart = np.abs(image("a.png") - np.clip(image("theirs.exr")[..., :3], 0, 1)) * 255
    assert apart.mean() < 0.4 and np.quantile(apart, 0.99) < 1.5


def test_points_have_srgb_bytes_in_any_space(wick):
    scene = staged({"color_space": "ACEScg"}, particles={"a": {"count": 1, "life": 9, "color": "#7f4020"}})
    wick("run", scene, "-o", "a.ply")
    assert [meshio.read("a.ply").point_data[name][0] for name in ("red", "green", "blue")] == [0x7F, 0x40, 0x20]


@pytest.mark.parametrize(
    "keys, named",
    [
        ({"color_space": "ACEScc"}, ['"ACEScc"', "ACEScg", "$OCIO"]),
        ({"view": "Film"}, ["render.view", "$OCIO"]),
        ({"ocio": "lost.ocio"}, ["lost.ocio"]),
        ({"ocio": "s.yaml", "view": "Film"}, ["the config s.yaml"]),
        ({"ocio": "c.ocio", "color_space": "Lost"}, ['"Lost"', "Odd"]),
        ({"ocio": "c.ocio", "color_space": "Log"}, ['"Log" is not linear']),
        ({"ocio": "c.ocio", "display": "Wall"}, ['"Wall"', "Monitor"]),
        ({"ocio": "c.ocio", "view": "Flim"}, ['"Flim"', "Plain, Film"]),
    ],
)
def test_what_is_missing_is_named(wick, keys, named):
    said = wick("check", staged(keys), status=2, env={**os.environ, "OCIO": ""}).stderr
    assert all(words in said for words in named), said


def test_a_scene_that_asks_nothing_of_a_config_ignores_a_broken_one(wick):
    assert "good" in wick("check", staged({"color_space": "ACEScg"}), env={**os.environ, "OCIO": "lost"}).stdout
