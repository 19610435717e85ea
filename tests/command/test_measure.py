"""`wick measure`, against closed forms and against what other readers find in the files."""

import csv
import json
import math
import xml.etree.ElementTree as xml
from pathlib import Path

import numpy as np
import pyopenvdb
import pytest
from pytest import approx

SCENES = Path(__file__).parents[1] / "scenes"
POOL = """
duration: 1
warm_up: 0.5
fire:
  voxel_size: 0.04
  bounds: {min: [-0.5, -0.5, 0], max: [0.5, 0.5, 2]}
  sources: {pool: {shape: {type: disc, radius: 0.2}}}
"""


@pytest.fixture
def measure(wick):
    return lambda *arguments, **options: json.loads(wick("measure", *arguments, "--json", **options).stdout)


@pytest.mark.parametrize(
    "name, count, rise, drift, spread, duration",
    [("burn", 100, 0.0625, 0.0125, 0.125, 2), ("explosion", 15, 1.6, 1.0, 0.45, 4)],
)
def test_vegas_effects_measure_what_their_table_implies(measure, name, count, rise, drift, spread, duration):
    found = measure(SCENES / f"vega-{name}.yaml")["particles"][name]
    expected = dict(count=count, rise=rise, drift=drift, drift_y=0, spread=spread, duration=duration)
    assert found == approx(expected, rel=0.015, abs=drift / 50)


def test_particles_are_measured_from_their_own_birth_in_simulated_time(measure):
    Path("a.yaml").write_text(
        "{time_scale: 2, particles: {a: {position: [5, 6, 7], rate: 10, start: 1, stop: 2, life: 0.5,"
        " velocity: [1, -2, 3]}, lasting: {count: 1, life: 99, speed: 1}, never: {count: 1, start: 99}}}"
    )
    found = measure("a.yaml")
    assert "fire" not in found
    assert found["particles"]["a"] == approx(
        dict(count=5, rise=1.5, drift=0.5, drift_y=-1, spread=0, duration=1.45), rel=0.05, abs=1e-4
    )
    assert found["particles"]["lasting"]["rise"] == approx(4)
    assert found["particles"]["never"] == dict(count=0, rise=None, drift=None, drift_y=None, spread=None, duration=0)


def test_a_still_burn_follows_its_closed_form(measure):
    found = measure(SCENES / "still-burn.yaml")["fire"]
    assert [found["base"], found["height"], found["width"]] == approx([-0.5, 0.5, 1], abs=0.11)
    assert found["fuel_burnt"] == approx(0.2 * (1 - math.exp(-2)), rel=0.06)
    assert found["peak_temperature"] == approx(1000 + 2000 * 0.2 * (1 - math.exp(-2)), rel=0.02)
    assert found["burn_time"] == approx(1)
    assert found["puffing"] is None


def test_puffing_is_the_frequency_at_which_the_fuel_pulses(measure):
    pulses = ", ".join(f"{beat / 5}: {0.1 + 0.1 * (beat % 2)}" for beat in range(16))
    settings = ["duration=3", "fire.sources.cloud.stop=", "fire.fuels.gas.burn_rate=30", "fire.fuels.gas.heat=1"]
    settings += ["fire.fuels.gas.oxygen=0", f"fire.sources.cloud.fuel.gas={{over_time: {{{pulses}}}}}"]
    assert measure(SCENES / "still-burn.yaml", set=settings)["fire"]["puffing"] == approx(2.5, rel=0.03)


def test_flame_height_is_what_the_vdb_files_give(wick, measure):
    Path("pool.yaml").write_text(POOL)
    wick("run", "pool.yaml", "-o", "f##.vdb")
    flames = np.zeros((24, 32, 32, 56), np.float32)
    for frame in range(24):
        pyopenvdb.read(f"f{frame + 1:02}.vdb", "flame").copyToArray(flames[frame], ijk=(-16, -16, 0))
    share = (flames.max(axis=(1, 2)) > 0.01 * flames.max()).mean(axis=0)
    top = np.nonzero(share >= 0.5)[0].max()
    assert (top + 0.5) * 0.04 <= measure("pool.yaml")["fire"]["height"] <= (top + 1.5) * 0.04


def test_series_go_to_csv_and_svg_with_names_as_text(wick):
    name = '=a,"b"<&>'
    Path("a.json").write_text(json.dumps({"particles": {name: {"count": 3, "life": 9, "gravity": [0, 0, 2]}}}))
    table = wick("measure", "a.json", "--frames", "12-48:12", "-o", "a.csv", "-o", "a.svg").stdout
    assert table.splitlines()[1].split() == [f"particles.{name}.rise", "4", "m"]
    rows = list(csv.DictReader(open("a.csv")))
    assert [float(row["time"]) for row in rows] == [0.5, 1, 1.5, 2]
    assert [float(row[f"particles.{name}.rise"]) for row in rows] == approx([0.25, 1, 2.25, 4], rel=1e-4)
    assert f"particles.{name}.rise, m" in xml.parse("a.svg").getroot().itertext()
    assert name in json.loads(wick("measure", "a.json", "--json").stdout)["particles"]


def test_what_cannot_be_measured_or_written_is_refused(wick):
    Path("a.yaml").write_text("solids: {ground: {shape: {type: plane}}}")
    assert "nothing to measure" in wick("measure", "a.yaml", status=2).stderr
    assert ".csv or .svg" in wick("measure", "vega-burn", "-o", "a.png", status=2).stderr


def test_the_defaults_give_a_steady_flame_to_a_wick_and_a_puffing_one_to_a_pool(wick):
    def unsteadiness(radius, seconds):
        Path("a.yaml").write_text(f"fire: {{sources: {{a: {{shape: {{type: disc, radius: {radius}}}}}}}}}")
        wick(
            "measure",
            "a.yaml",
            "-o",
            "a.csv",
            set=[f"warm_up={seconds}", f"duration={seconds}", f"fire.voxel_size={radius / 4}"],
        )
        rates = [float(row["fire.burn_rate"]) for row in csv.DictReader(Path("a.csv").read_text().splitlines())]
        return np.std(rates) / np.mean(rates)

    assert unsteadiness(0.004, 0.5) < 0.06 < unsteadiness(0.5, 1.5)
