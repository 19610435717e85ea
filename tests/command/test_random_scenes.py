"""Seeded scenes from the parameter table. WICK_RANDOM_SCENES=A-B plays other seeds."""

import json
import os
import re
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pyopenvdb
import pytest
from conftest import WICK
from readers import image
from schema import Dice, alternatives

FIRST, LAST = map(int, os.environ.get("WICK_RANDOM_SCENES", "1-40").split("-"))
QUICK = ["fps=24", "duration=0.125", "warm_up=0", "time_scale=1", "render.size=[24, 16]", "render.quality=draft"]
QUICK += ["render.photons.count=500", "fire.voxel_size=0.08", "fire.substeps=2", "volumes=", "export.half="]


@cache
def keys():
    return alternatives(json.loads(subprocess.check_output([WICK, "schema"])))[0]["properties"]


def draw_scene(seed, run):
    """Keys that each lie in range may still contradict each other. Those that the reader names are dropped."""
    dice = Dice(seed)
    scene = {name: dice.key(keys()[name]) for name in ("fire", "particles", "solids", "lights", "render", "export")}
    scene["fire"].setdefault("sources", {"a": {"shape": {"type": "sphere", "radius": 0.2}}})
    for system in scene["particles"].values():
        system.setdefault("rate", 300)
    while True:
        Path("a.json").write_text(json.dumps(scene))
        done = run()
        named = re.match(r"a\.json:\d+:\d+: ([\w.]+):", done.stderr)
        if done.returncode != 2 or not named:
            return done
        holder, path = scene, [int(name) if name.isdigit() else name for name in named[1].split(".")]
        while len(path) > 1 and isinstance(holder[path[0]], dict) and path[1] in holder[path[0]]:
            holder = holder[path.pop(0)]
        del holder[path[0]]


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_random_scene_gives_finite_results_or_says_what_is_too_large(seed):
    command = [WICK, "run", "a.json", "--max-memory", "48M", "-o", "a.exr", "-o", "a.vdb", "-o", "a.csv"]
    command += [word for setting in QUICK for word in ("--set", setting)]
    done = draw_scene(seed, lambda: subprocess.run(command, capture_output=True, text=True, timeout=300))
    if done.returncode != 0:
        assert done.returncode in (1, 2) and re.search("memory|outgrew|without bound|limit", done.stderr), done.stderr
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        return
    assert np.isfinite(image("a.exr")).all()
    assert not re.search("nan|inf", Path("a.csv").read_text())
    for grid in pyopenvdb.readAll("a.vdb")[0]:
        values = np.zeros((*np.maximum(grid.evalActiveVoxelDim(), 1), *np.shape(grid.background)), np.float32)
        if grid.activeVoxelCount() > 0:
            grid.copyToArray(values, ijk=grid.evalActiveVoxelBoundingBox()[0])
        assert np.isfinite(values).all()
