"""`wick fit`."""

import json
import signal
import subprocess
from pathlib import Path

import pytest
import yaml
from conftest import WICK
from pytest import approx
from test_measure import POOL, SCENES

THROW = "# A throw\nparticles:\n  a:\n    count: 1  # one will do\n    life: 1\n    speed: 2  # m/s\n"


def words(tune, want):
    return [word for key in tune for word in ("--tune", key)] + [word for goal in want for word in ("--want", goal)]


@pytest.mark.parametrize(
    "name, up, lift, wind, rise, drift",
    [("burn", "gravity", 0.5, 0.1, 0.0625, 0.0125), ("explosion", "velocity", 0.4, 0.125, 1.6, 1)],
)
def test_vegas_table_is_recovered_from_wrong_values(wick, name, up, lift, wind, rise, drift):
    at = f"particles.{name}"
    wishes = words([f"{at}.{up}.2", f"{at}.wind.0"], [f"{at}.rise={rise}", f"{at}.drift={drift}"])
    wick("fit", SCENES / f"vega-{name}.yaml", *wishes, "-o", "t.yaml", set=[f"{at}.{up}.2=-3", f"{at}.wind.0=2"])
    tuned = yaml.safe_load(open("t.yaml"))["particles"][name]
    assert [tuned[up][2], tuned["wind"][0]] == approx([lift, wind], rel=0.02)


def test_a_key_with_no_closed_form_is_searched_for_and_comments_stay(wick):
    Path("a.yaml").write_text(THROW)
    done = wick("fit", "a.yaml", *words(["particles.a.life"], ["particles.a.rise=3"]), "-o", "a.yaml")
    life = yaml.safe_load(open("a.yaml"))["particles"]["a"]["life"]
    assert life == approx(1.5, rel=0.004)
    assert Path("a.yaml").read_text() == THROW.replace("life: 1", f"life: {life}")
    assert done.stderr.index("coarse") < done.stderr.index("full")


def test_two_numbers_of_a_list_that_the_scene_leaves_out(wick):
    Path("a.yaml").write_text(THROW)
    wishes = words(["particles.a.wind.0", "particles.a.wind.1"], ["particles.a.drift=1", "particles.a.drift_y=-2"])
    wick("fit", "a.yaml", *wishes, "-o", "t.yaml")
    assert Path("t.yaml").read_text() == THROW + "    wind: [2, -4, 0]\n"


@pytest.mark.long
def test_a_flame_height_is_met_within_25_runs(wick):
    Path("pool.yaml").write_text(POOL)
    wishes = words(["fire.sources.pool.shape.radius=0.05..0.4"], ["fire.height=0.6"])
    done = wick("fit", "pool.yaml", *wishes, "-o", "t.yaml")
    assert len(done.stderr.splitlines()) <= 25
    assert json.loads(wick("measure", "t.yaml", "--json").stdout)["fire"]["height"] == approx(0.6, rel=0.05)


def test_a_target_out_of_reach_gives_the_nearest_and_names_the_key(wick):
    Path("a.yaml").write_text(THROW)
    done = wick("fit", "a.yaml", *words(["particles.a.speed=1..4"], ["particles.a.rise=9"]), "-o", "t.yaml", status=1)
    assert "particles.a.speed is at its upper limit, 4" in done.stderr
    assert "particles.a.rise: 4 m" in done.stdout
    assert Path("t.yaml").read_text() == THROW.replace("speed: 2", "speed: 4")


@pytest.mark.parametrize(
    "tune, want, message",
    [
        ("particles.burn.graviti.2", "particles.burn.rise=1", '"particles.burn.gravity"'),
        ("particles.burn.life", "particles.burn.rize=1", '"particles.burn.rise"'),
        ("particles.burn.gravity", "particles.burn.rise=1", "particles.burn.gravity.2"),
        ("particles.burn.gravity.3", "particles.burn.rise=1", "has 3 numbers"),
        ("particles.burn.life=2..1", "particles.burn.rise=1", "LOW below HIGH"),
        ("particles.burn.life=-1..1", "particles.burn.rise=1", "from 0.0001"),
        ("particles.burn.life", "particles.burn.rise=1,5", "MEASURE=NUMBER"),
        ("particles.burn.draw.blend", "particles.burn.rise=1", "only numbers"),
        ("render.exposure", "particles.burn.rise=1", "only the look"),
    ],
)
def test_bad_wishes_are_refused_with_the_cause(wick, tune, want, message):
    assert message in wick("fit", "vega-burn", *words([tune], [want]), "-o", "t.yaml", status=2).stderr
    assert not Path("t.yaml").exists()


@pytest.mark.parametrize("output, status", [("a.yaml", 0), ("t.yaml", 1)])
def test_what_is_saved_during_the_search_is_not_lost(output, status):
    Path("a.yaml").write_text(THROW)
    wishes = words(["particles.a.speed"], ["particles.a.rise=3"])
    with subprocess.Popen([WICK, "fit", "a.yaml", *wishes, "-o", output], stderr=subprocess.PIPE) as fit:
        fit.stderr.readline()
        fit.send_signal(signal.SIGSTOP)
        Path(output).write_text(THROW + "seed: 5  # meanwhile\n")
        fit.send_signal(signal.SIGCONT)
        assert b"changed during the search" in fit.stderr.read()
    assert fit.returncode == status
    tuned = THROW.replace("speed: 2", "speed: 3") if status == 0 else THROW
    assert Path(output).read_text() == tuned + "seed: 5  # meanwhile\n"
