"""Speed ramps and loops."""

import csv
import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from readers import CALM, PUFF, grids, image
from test_gpu import dense

FIRE = """
fps: 20
fire: {voxel_size: 0.04, sources: {a: {shape: {type: disc, radius: 0.15}, fuel: heptane, power: 40}}}
particles: {embers: {parent: {fire: flame}, rate: 100, life: 0.4, follow_fire: 5, draw: {style: point}}}
camera: {position: [0, -3, 0.6], look_at: [0, 0, 0.6]}
render: {size: [40, 40], exposure: 0, shutter: 0, photons: {count: 2000}}
export: {half: false}
"""
# Frames 2, 4, 14, 16 and 18 show the plain run's 2, 4, 10, 11 and 12.
RAMP = ["time_scale={over_time: {0: 1, 0.2: 1, 0.4: 0.5}}", "duration=0.9"]


def fields(pattern, name):
    found = [grids(path)[name] for path in sorted(Path().glob(pattern))]
    boxes = np.array([grid.evalActiveVoxelBoundingBox() for grid in found])
    return [dense(grid, boxes[:, 0].min(0), boxes[:, 1].max(0)) for grid in found]


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


@pytest.fixture(autouse=True)
def scene(in_an_empty_folder):
    Path("fire.yaml").write_text(FIRE)


def test_a_ramps_frames_are_a_plain_runs_at_the_same_simulated_times(wick):
    wick("run", "fire.yaml", "-o", "plain.##.vdb", "-o", "plain.##.csv", set=["duration=0.6"])
    wick("run", "fire.yaml", "-o", "ramp.##.vdb", "-o", "ramp.##.csv", set=RAMP)
    for shown, plain in [(2, 2), (4, 4), (8, 7), (14, 10), (18, 12)]:
        first, second = fields(f"ramp.{shown:02}.vdb", "temperature"), fields(f"plain.{plain:02}.vdb", "temperature")
        assert first[0].max() > 0.5 and np.array_equal(first[0], second[0])
        places = [
            [(row["x"], row["z"]) for row in rows_of(name)]
            for name in (f"ramp.{shown:02}.csv", f"plain.{plain:02}.csv")
        ]
        assert places[0] == places[1] != []


def test_a_moment_between_frames_is_advected_and_not_faded(wick):
    slow = ["time_scale={over_time: {0: 0.25, 9: 0.25}}", "duration=0.32", "fire.wind=[10, 0, 0]", "fire.margin=8"]
    wick("run", CALM, "-o", "f.#.vdb", set=[*slow, PUFF + "shape.radius=0.1"])
    soot = fields("f.*.vdb", "soot")
    across = np.arange(len(soot[0]))
    middles = [field.sum((1, 2)) @ across / field.sum() * 0.025 for field in soot]
    assert np.diff(middles) == pytest.approx(0.1, abs=0.01)
    assert min(field.max() for field in soot) > 0.8


def test_a_cached_run_is_retimed_without_simulating_again(wick):
    wick("run", "fire.yaml", "--cache", "cache", set=["duration=0.65"])
    before = {path: path.stat().st_mtime_ns for path in Path("cache").rglob("*.*")}
    wick("run", "fire.yaml", "--cache", "cache", "--frames", "13-18", "-o", "cached.##.exr", set=RAMP)
    assert before == {path: path.stat().st_mtime_ns for path in Path("cache").rglob("*.*")} != {}
    wick("run", "fire.yaml", "-o", "fresh.##.exr", set=RAMP)
    for frame in range(13, 19):
        assert np.array_equal(image(f"cached.{frame}.exr"), image(f"fresh.{frame}.exr"))
    assert not np.array_equal(image("cached.13.exr"), image("cached.14.exr"))


def test_the_step_from_a_loops_last_frame_to_its_first_is_like_any_other(wick):
    outputs = ["-o", "f.##.vdb", "-o", "f.##.exr", "-o", "f.##.csv"]
    wick("run", "fire.yaml", *outputs, set=["loop=true", "duration=2"])
    heat = fields("f.*.vdb", "temperature")
    for frames in (heat, [image(path) for path in sorted(Path().glob("f.*.exr"))]):
        steps = [np.linalg.norm(after - before) for before, after in pairwise([*frames, frames[0]])]
        assert len(steps) == 40 and 0 < steps[-1] <= max(steps[:-1]) < 2 * np.median(steps)
    # A cross-fade would halve the peaks, and spread the flame.
    peaks = [np.sort(frame.ravel())[-50:].mean() for frame in heat]
    assert min(peaks[20:]) > 0.9 * min(peaks[:20])
    last, first = ({row["id"]: float(row["age"]) for row in rows_of(name)} for name in ("f.40.csv", "f.01.csv"))
    going_on = [key for key, age in last.items() if age < 0.34]
    assert len(going_on) > 25 and all(first[key] == pytest.approx(last[key] + 0.05, abs=1e-4) for key in going_on)


def test_a_loop_resumed_from_a_cache_closes_as_an_unbroken_one_does(wick):
    settings = ["loop=true", "duration=1.5"]
    wick("run", "fire.yaml", "--frames", 30, "-o", "whole.exr", set=settings)
    wick("run", "fire.yaml", "--frames", "1-22", "--cache", "cache", set=settings)
    wick("run", "fire.yaml", "--frames", 30, "--cache", "cache", "-o", "resumed.exr", set=settings)
    assert np.array_equal(image("whole.exr"), image("resumed.exr"))


def test_a_loops_flipbook_holds_it_whole_and_fades_nothing(wick):
    settings = ["loop=true", "duration=1.2"]
    sheet = ["flipbook", "fire.yaml", "--grid", "5x2", "--cell", 32]
    wick(*sheet, "--loop", "-o", "a.png", set=settings)
    facts = json.loads(Path("a.json").read_text())
    assert facts["loop"] and facts["frames"] == 8 and facts["fps"] == pytest.approx(20 / 3)
    wick(*sheet, "--frames", "1-24:3", "-o", "b.png", set=settings)
    assert np.array_equal(image("a.png"), image("b.png"))
    assert "no even step" in wick(*sheet, "-o", "c.png", set=["loop=true", "duration=1.15"], status=2).stderr


@pytest.mark.parametrize(
    "settings, cause",
    [
        (["loop=true", *RAMP], "needs a time_scale that is not keyed"),
        (["loop=true", "duration=0.3"], "longer than the loop's 0.3 s"),
        (["time_scale={over_time: {0: 1, 1: 0}}"], "time_scale"),
    ],
)
def test_a_timing_that_cannot_be_is_refused(wick, settings, cause):
    assert cause in wick("check", "fire.yaml", set=settings, status=2).stderr
