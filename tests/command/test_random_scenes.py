"""Seeded scenes from the parameter table. WICK_RANDOM_SCENES=A-B plays other seeds."""

import json
import os
import re
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from conftest import WICK
from readers import grids, image
from schema import Dice, alternatives

FIRST, LAST = map(int, os.environ.get("WICK_RANDOM_SCENES", "1-40").split("-"))
QUICK = ["fps=24", "duration=0.125", "warm_up=0", "time_scale=1", "render.size=[24, 16]", "render.quality=draft"]
QUICK += ["render.photons.count=500", "fire.voxel_size=0.08", "fire.substeps=2", "volumes="]
QUICK += ["export.half=false", "export.grids=[soot, temperature, vel, fuel]", "export.temperature_unit=1"]
QUICK += ["export.scale=1"]
LONGER = ["duration=0.5", "fire.substeps=auto", "fire.look.contrast=4"]
BOXED = ["fire.bounds={min: [-0.6, -0.6, -0.6], max: [0.6, 0.6, 0.6]}"]


@cache
def keys():
    return alternatives(json.loads(subprocess.check_output([WICK, "schema"])))[0]["properties"]


def play(settings):
    command = [WICK, "run", "a.json", "--max-memory", "48M", "--stats", "stats.json"]
    command += ["-o", "a.exr", "-o", "a.vdb", "-o", "a.csv"]
    command += [word for setting in QUICK + settings for word in ("--set", setting)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
    return done


def draw_and_play(dice, settings):
    scene = {name: dice.key(keys()[name]) for name in ("fire", "particles", "solids", "lights", "render", "export")}
    scene["fire"].setdefault("sources", {"a": {"shape": {"type": "sphere", "radius": 0.2}}})
    for system in scene["particles"].values():
        system.setdefault("rate", 300)
    return play_what_reads(scene, settings)


def play_what_reads(scene, settings):
    """Keys that each lie in range may still contradict each other. Those that the reader names are dropped."""
    while True:
        Path("a.json").write_text(json.dumps(scene))
        done = play(settings)
        named = re.match(r"a\.json:\d+:\d+: ([\w.]+):", done.stderr)
        if done.returncode != 2 or not named:
            return done
        holder, path = scene, [int(name) if name.isdigit() else name for name in named[1].split(".")]
        while len(path) > 1 and isinstance(holder[path[0]], dict) and path[1] in holder[path[0]]:
            holder = holder[path.pop(0)]
        del holder[path[0]]


def values_of(grid):
    values = np.zeros((*np.maximum(grid.evalActiveVoxelDim(), 1), *np.shape(grid.background)), np.float32)
    if grid.activeVoxelCount() > 0:
        grid.copyToArray(values, ijk=grid.evalActiveVoxelBoundingBox()[0])
    return values


def peaks():
    """The largest size of each thing that was written. All must be finite."""
    found = {name: values_of(grid) for name, grid in grids("a.vdb").items()}
    found["pixels"] = image("a.exr")[..., :3]
    found["voxels"] = [frame["voxels"] for frame in json.loads(Path("stats.json").read_text())["frames"]]
    assert np.isfinite(image("a.exr")).all() and not re.search("nan|inf", Path("a.csv").read_text())
    assert [name for name, values in found.items() if not np.isfinite(values).all()] == []
    assert [name for name in ("soot", "temperature", "fuel") if found[name].min() < 0] == []
    return {name: float(np.abs(values).max()) for name, values in found.items()}


def most_fuel():
    """The paper's is a share of a voxel. A real one is in kg/m^3, and as particles' drops it is at most a liquid."""
    fire = json.loads(Path("a.json").read_text()).get("fire", {})
    of_paper = any("like" not in fuel for fuel in fire.get("fuels", {}).values())
    return 1.001 if of_paper or fire.get("combustion") == "paper" else 1000


def check_peaks(**limits):
    found = peaks()
    assert {name: found[name] for name, limit in limits.items() if found[name] > limit} == {}


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1, 2))
def test_a_scene_near_the_defaults_burns_like_a_fire_of_its_size(seed):
    """No value is over three times its default, so the sources are a metre or so across and the run must end well."""
    dice = Dice(seed)
    dice.spread, dice.ends = 3, 0
    done = draw_and_play(dice, LONGER)
    assert done.returncode == 0, done.stderr
    check_peaks(vel=50, temperature=6000, fuel=most_fuel(), soot=30, pixels=5000, voxels=400000)


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_scene_with_extreme_values_does_not_blow_up(seed):
    done = draw_and_play(Dice(seed), [])
    # A fire that blows up runs out of memory too, so what is too large is made to fit and then judged.
    smaller = []
    for cause, settings in 2 * [
        ("the fire outgrew", BOXED),
        ("the box around", BOXED),
        ("particles", ["particles={a: {count: 1}}"]),
    ]:
        if done.returncode in (1, 2) and cause in done.stderr and re.search("memory|limit", done.stderr):
            smaller += settings
            done = play_what_reads(json.loads(Path("a.json").read_text()), smaller)
    assert done.returncode == 0, done.stderr
    numbers = []
    json.loads(Path("a.json").read_text(), parse_float=numbers.append, parse_int=numbers.append)
    check_peaks(vel=100 * max(100, *(abs(float(number)) for number in numbers)), temperature=1e5, fuel=most_fuel())


@pytest.mark.parametrize(("vorticity", "substeps"), [(48, 1), (100, 4), (10000, 4)])
def test_vorticity_too_strong_for_its_steps_does_not_blow_up(vorticity, substeps):
    fire = {"vorticity": vorticity, "sources": {"a": {"shape": {"type": "sphere", "radius": 0.2}}}}
    Path("a.json").write_text(json.dumps({"fire": fire, "particles": {"a": {"count": 0}}}))
    done = play([*BOXED, "duration=3", f"fire.substeps={substeps}"])
    assert done.returncode == 0, done.stderr
    check_peaks(vel=50)
