import json
import os
import pty
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml
from conftest import WICK
from readers import BONFIRE, ROOT, SCENES, SMALL, files, film, image

PRESETS = sorted((ROOT / "presets").glob("*.yaml"))


@pytest.mark.long
@pytest.mark.parametrize("path", PRESETS, ids=lambda path: path.stem)
def test_every_preset_is_listed_copies_out_and_shows_something(wick, path):
    assert f"{path.stem} " in wick("new").stdout
    wick("new", path.stem, "-o", "mine.yaml")
    assert Path("mine.yaml").read_text() == path.read_text()
    scene = yaml.safe_load(path.read_text())
    quick = ["render.size=[96, 54]"]
    quick += (
        ["warm_up=0", "loop=false", f"fire.voxel_size={3 * scene['fire']['voxel_size']}"] if "fire" in scene else []
    )
    wick("run", path.stem, "--frames", "8", "-o", "lit.png", set=quick)
    wick("run", path.stem, "--frames", "8", "-o", "unlit.png", set=[*quick, "fire=", "particles="])
    assert abs(image("lit.png") - image("unlit.png")).max() > 0.1


def test_with_no_output_a_run_writes_a_film_named_for_the_scene(wick):
    assert wick("run", BONFIRE, set=SMALL).stdout == "bonfire.mp4\n"
    assert files() == ["bonfire.mp4"] and film("bonfire.mp4")["codec_name"] == "h264"


def test_the_schema_takes_good_scenes_and_refuses_bad_ones(wick):
    schema = json.loads(wick("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for path in [*PRESETS, *SCENES.glob("*.yaml")]:
        validator.validate(json.loads(json.dumps(yaml.safe_load(path.read_text()))))
    for bad in [
        {"fire": {"vortcity": 1}},
        {"fps": -1},
        {"fire": {"wind": [1, 2]}},
        {"fire": {"cooling": {"over_time": {"0": "hot"}}}},
        {"solids": {"a": {"shape": {"type": "box", "radius": 1}}}},
    ]:
        assert not validator.is_valid(bad)


def test_the_reference_page_is_the_parameter_tables(wick):
    assert (ROOT / "docs" / "reference.md").read_text() == wick("schema", "--markdown").stdout


def test_the_manuals_scenes_are_valid(wick):
    pages = "".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    scenes = [part.split("```")[0] for part in pages.split("```yaml\n")[1:]]
    assert scenes
    for scene in scenes:
        Path("s.yaml").write_text(scene)
        wick("check", "s.yaml")


def test_the_progress_bar_is_drawn_only_on_a_terminal(wick):
    assert wick("run", BONFIRE, "--stats", "s.json", set=SMALL).stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run([WICK, "run", BONFIRE, "--set", SMALL[0], "--frames=3", "--stats=s.json"], stderr=theirs, check=True)
    assert b"/3 " in os.read(ours, 4096)


CLEAN = """duration: 0.25
fire:
  voxel_size: 0.05
  diffusion: 0.001
  sources:
    a:
      shape:
        type: disc
    b:
      shape:
        type: disc
      position: [0.5, 0, 0]
render:
  size: [32, 32]
"""
ANCHORED = """---
duration: .25
fire: {voxel_size: 5E-2, diffusion: 1e-3, floor: Yes, sources: {a: &a {shape: {type: "disc"}},
  b: {<<: *a, position: [+0.5, 0., 0,]}}}  # two pools
render: {size: [32, 32]}
...
"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", " \r\n").rstrip().encode(),
        ANCHORED.encode(),
        json.dumps(yaml.safe_load(CLEAN), indent="\t").encode(),
    ],
    ids=["bom", "utf-16", "crlf", "anchors and flow", "json"],
)
def test_a_scene_reads_the_same_however_it_was_saved(wick, saved):
    Path("clean.yaml").write_text(CLEAN)
    Path("saved.yaml").write_bytes(saved)
    wick("run", "clean.yaml", "-o", "clean.png")
    wick("run", "saved.yaml", "-o", "saved.png")
    assert image("clean.png").max() > 0.3 and Path("saved.png").read_bytes() == Path("clean.png").read_bytes()
