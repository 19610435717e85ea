"""Scenes that are placed in one another."""

import json
from pathlib import Path

import numpy as np
import pytest
from meshes import write
from readers import ROOT
from test_timing import rows_of

THROW = """
duration: 1
particles:
  ball: {count: 1, life: 9, position: [0, 0, 1], speed: 3, direction: [1, 0, 0], gravity: [0, 0, -9.81]}
  trail: {parent: {system: ball, at: trail}, rate: 10, life: 9}
"""
POOL = "fire: {voxel_size: 0.03, sources: {a: {shape: {type: disc, radius: 0.15}, fuel: propane, power: 20}}}"


def place_of(name):
    return [float(row[axis]) for row in rows_of("a.csv") if row["system"] == name for axis in "xyz"]


def test_each_inclusion_has_its_own_place_size_start_and_keys(wick):
    Path("throw.yaml").write_text(THROW)
    Path("s.yaml").write_text("""
duration: 1
include:
  moved: {scene: throw.yaml, position: [0, 5, 0]}
  late: {scene: throw.yaml, start: 0.5}
  large: {scene: throw.yaml, size: 4}
  slow: {scene: throw.yaml, set: {particles.ball.speed: 1}}
  light: {scene: throw.yaml}
particles: {light-ball: {gravity: [0, 0, 0]}}
""")
    wick("run", "s.yaml", "-o", "a.csv")
    expected = {"moved": [3, 5, -3.905], "late": [1.5, 0, -0.22625], "large": [6, 0, -0.905], "slow": [1, 0, -3.905]}
    for name, place in {**expected, "light": [3, 0, 1]}.items():
        assert place_of(name + "-ball") == pytest.approx(place, abs=1e-3)
    assert set(place_of("moved-trail")[1::3]) == {5}


def test_a_larger_fire_has_the_power_of_a_real_one(wick):
    Path("pool.yaml").write_text(POOL)
    Path("s.yaml").write_text("duration: 4\nwarm_up: 2\ninclude: {a: {scene: pool.yaml, size: 4}}")
    fire = json.loads(wick("measure", "s.yaml", "--json").stdout)["fire"]
    assert fire["heat_release"] == pytest.approx(20 * 4**2.5, rel=0.05)


def test_an_included_scenes_files_lie_beside_it_and_its_own_inclusions_follow_it(wick):
    Path("parts/deep").mkdir(parents=True)
    write("parts/deep/tip.ply")
    Path("parts/deep/one.yaml").write_text("particles: {p: {count: 50, life: 9, shape: {type: mesh, file: tip.ply}}}")
    Path("parts/two.yaml").write_text("include: {b: {scene: deep/one.yaml, position: [1, 0, 0]}}")
    Path("s.yaml").write_text("include: {a: {scene: parts/two.yaml, size: 2, position: [0, 3, 0]}}")
    wick("run", "s.yaml", "--frames", 1, "-o", "a.csv")
    assert np.reshape(place_of("a-b-p"), (50, 3)).mean(0) == pytest.approx([2, 3, 0.5], abs=0.15)


def test_every_preset_can_be_included_twice(wick):
    for path in (ROOT / "presets").glob("*.yaml"):
        places = f"a: {{scene: {path.stem}}}, b: {{scene: {path.stem}, position: [3, 0, 0], size: 1.5, start: 0.5}}"
        Path("s.yaml").write_text(f"include: {{{places}}}")
        wick("check", "s.yaml")


@pytest.mark.parametrize(
    "inclusion, cause",
    [
        ("{scene: s.yaml}", "does a scene include itself?"),
        ("{scene: nowhere.yaml}", "nowhere.yaml"),
        ("{scene: broken.yaml}", "broken.yaml:2"),
        ("{scene: campfire, set: {fire.buoyancyy: 1}}", "buoyancyy"),
        ("{scene: campfire, size: 0}", "size"),
        ("{position: [0, 0, 0]}", "scene"),
    ],
)
def test_a_bad_inclusion_is_named(wick, inclusion, cause):
    Path("broken.yaml").write_text("duration: 1\nparticles: {p: {rate: fast}}")
    Path("s.yaml").write_text(f"include: {{a: {inclusion}}}")
    assert cause in wick("check", "s.yaml", status=2).stderr
