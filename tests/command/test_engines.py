"""What `--for` writes, drawn by Godot 3 and compiled by glslang."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml
from readers import decoded, encoded, image

SMOKY = """
duration: 1
warm_up: 0.7
fire:
  voxel_size: 0.02
  sources:
    pool: {shape: {type: disc, radius: 0.2}, fuel: heptane}
    smoke: {shape: {type: sphere, radius: 0.12}, position: [0.4, 0, 0.15], fuel: {}, soot: 3, temperature: 400}
  look: {smoke_color: 0.6}
render: {exposure: 2, shimmer: 0, photons: {count: 5000}}
"""
GREYS = {"black": 0, "grey": 0.18, "white": 1}
BORDER = 32  # pixels around the cell


def export(wick, engine, *options, stem="a", extension="png"):
    Path("s.yaml").write_text(SMOKY)
    done = wick("flipbook", "s.yaml", "-o", f"game/{stem}.{extension}", "--for", engine, *options)
    return json.loads(Path(f"game/{stem}.json").read_text()), done.stdout


def godot(*arguments):
    command = ["xvfb-run", "-a", "godot3", "--path", "game", "--audio-driver", "Dummy", *arguments]
    home = {f"XDG_{kind}_HOME": str(Path("home").resolve()) for kind in ("CONFIG", "DATA")}
    done = subprocess.run(command, env=os.environ | home, capture_output=True, text=True, timeout=200)
    return done.stdout + done.stderr


def take_shots(facts, scene, shots):
    Path("game/project.godot").write_text("config_version=4\n")
    Path("game/export_presets.cfg").write_text("")
    godot("--export-pack", "none", "none.pck")  # fails, once the editor has imported the sheets
    shutil.copy(Path(__file__).parent / "screenshots.gd", "game")
    Path("game/shots.json").write_text(json.dumps({"scene": f"res://{scene}", "shots": shots} | view_of(facts)))
    log = godot("-s", "screenshots.gd")
    assert "SHADER ERROR" not in log and Path("game", shots[-1]["file"]).exists(), log


def view_of(facts):
    centre = (0.5 - np.array(facts["origin"])) * facts["size"]
    return {"centre": list(centre), "height": facts["size"][1] * (1 + 2 * BORDER / facts["cell"][1])}


def shrunk(picture, times):
    rows, columns = picture.shape[:2]
    return picture.reshape(rows // times, times, columns // times, times, -1).mean((1, 3))


@pytest.mark.long
@pytest.mark.parametrize("stem, extension", [("é 'a' {{b}}", "png"), ("a", "exr")])
def test_godot_draws_wicks_own_composite_with_no_edge_at_any_mipmap(wick, stem, extension):
    facts, _ = export(wick, "godot3", "--frames", "1-9", "--maps", "motion", stem=stem, extension=extension)
    size, view = np.array(facts["cell"]) + 2 * BORDER, view_of(facts)
    shots = [
        {"file": f"{name}{level}{kind}.png", "grey": float(encoded(grey)), "seconds": 4.0001 / facts["fps"]}
        | {"size": (size // 2**level if kind == "far" else size).tolist(), "mip_bias": 0 if kind == "far" else level}
        for name, grey in GREYS.items()
        for level in range(5)
        for kind in ("far", "forced")
    ]
    take_shots(facts, f"{stem}.tscn", shots)
    x, z = view["centre"]
    camera = f"camera={{position: [{x}, -9, {z}], look_at: [{x}, 0, {z}], height: {view['height']}}}"
    wick(
        "run",
        "s.yaml",
        "--frames",
        5,
        "-o",
        "own#.exr",
        set=[camera, f"render.size={size.tolist()}", "render.background=transparent"],
    )
    own = image("own5.exr")
    assert facts["scale"] > 2
    for name, grey in GREYS.items():
        for level in range(5):
            expected = shrunk(4 * own[..., :3] + grey * (1 - own[..., 3:4]), 2**level).clip(0, 1)
            drawn = decoded(image(f"game/{name}{level}far.png")[..., :3])
            covered = shrunk(own[..., :4], 2**level).max(-1) > 0.01
            forced = image(f"game/{name}{level}forced.png")[..., :3]
            inner = abs(forced - forced[0, 0])[BORDER:-BORDER, BORDER:-BORDER]
            error = abs(drawn - expected)[covered].sum() / expected[covered].sum()
            # Godot 3 makes a PNG's mipmaps from its bytes and not from their light, which darkens the coarsest.
            assert error < 0.03 or (extension == "png" and level > 2 and error < 0.08), (name, level)
            assert 255 * max(inner[[0, -1]].max(), inner[:, [0, -1]].max()) <= (8.5 if grey == 0 else 1.5), (
                name,
                level,
            )


def compile_hlsl(text, stage, entry):
    Path("a.hlsl").write_text(text)
    command = ["glslangValidator", "-D", "-V", "--auto-map-bindings", "-S", stage, "-e", entry, "a.hlsl"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


QUICK = ["--frames", "1-2", "--cell", 16, "--set", "fire.voxel_size=0.08"]


@pytest.mark.parametrize("maps", ["motion,normal", "normal"])
def test_unitys_shader_compiles_and_its_sheets_keep_their_identity(wick, maps):
    facts, _ = export(wick, "unity", "--maps", maps, *QUICK, stem='a"b')
    assert (facts.get("motion_v", "up"), facts["normal_green"], facts["alpha"]) == ("up", "up", "premultiplied")
    shader = Path('game/a"b.shader').read_text()
    assert 'Shader "Wick/a_b"' in shader
    built_in = "float4x4 unity_ObjectToWorld, UNITY_MATRIX_V, UNITY_MATRIX_VP; float4 _Time;"
    program = built_in + re.sub("#(include|pragma).*", "", re.search("(?s)CGPROGRAM(.*)ENDCG", shader)[1])
    compile_hlsl(program, "vert", "turn")
    compile_hlsl(program, "frag", "shade")
    meta = Path('game/a"b_normal.png.meta')
    assert yaml.safe_load(meta.read_text())["TextureImporter"]["mipmaps"]["sRGBTexture"] == 0
    meta.write_text(f"fileFormatVersion: 2\r\nguid: {'c' * 32}\r\n")
    export(wick, "unity", "--maps", maps, *QUICK, stem='a"b')
    assert yaml.safe_load(meta.read_text())["guid"] == "c" * 32


def test_unreals_custom_node_compiles(wick):
    facts, listed = export(wick, "unreal", "--maps", "motion,normal", *QUICK)
    assert (facts["motion_v"], facts["normal_green"]) == ("down", "down")
    assert sorted(listed.split()) == sorted(map(str, Path("game").iterdir())) and "a_import.py" in listed
    inputs = "Texture2D Sheet, Motion; SamplerState SheetSampler, MotionSampler; float Seconds;"
    body = Path("game/a.hlsl").read_text()
    compile_hlsl(f"{inputs} float4 node(float2 UV : TEXCOORD0) : SV_Target {{ {body} }}", "frag", "node")


def test_godot_4s_scene_names_files_that_exist_and_keeps_their_identity(wick):
    Path("game").mkdir()
    Path("game/a.png.import").write_text('[remap]\nuid="uid://abc"\n')
    facts, _ = export(wick, "godot", "--maps", "motion,normal", *QUICK)
    assert (facts["motion_v"], facts["normal_green"]) == ("down", "up")
    named = re.findall('path="(.*?)"', Path("game/a.tscn").read_text())
    assert len(named) == 3 and all(Path("game", name).exists() for name in named)
    assert 'uid="uid://abc"' in Path("game/a.png.import").read_text()


def test_an_engines_file_may_not_replace_the_scene(wick):
    Path("a.hlsl").write_text(SMOKY)
    assert "a.hlsl" in wick("flipbook", "a.hlsl", "-o", "a.png", "--for", "unreal", status=2).stderr
    assert Path("a.hlsl").read_text() == SMOKY
