"""The benchmark fountain: beside osgParticle, at larger counts, and as many small effects. And a game's live fire."""

import argparse
import json
import os
import subprocess
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path

from common import ROOT, table

FOUNTAIN = ROOT / "tests" / "scenes" / "fountain.yaml"
LIFE = 2
CORES = len(os.sched_getaffinity(0))


def wick(mode: str, alive: int, threads: int = CORES, effects: int = 1) -> list[str]:
    program = ROOT / "build" / "bench-particles"
    return [str(program), str(FOUNTAIN), mode, str(threads), str(effects), f"particles.drops.rate={alive / LIFE}"]


def run_in_turn(commands: Sequence[list[str]], repeats: int) -> list[dict[str, float]]:
    """Each command's median report."""
    # Through GNU time, since a child of this process would start with this one's peak memory as its own.
    fresh = ["time", "-o", os.devnull]
    rounds = [[json.loads(subprocess.check_output(fresh + command)) for command in commands] for _ in range(repeats)]
    return [sorted(runs, key=itemgetter("ms_per_frame"))[repeats // 2] for runs in zip(*rounds, strict=True)]


def beside_osg(args: argparse.Namespace, folder: Path) -> None:
    peer = str(folder / "osg_particles")
    libraries = ["-losgParticle", "-losg", "-lOpenThreads"]
    source = ROOT / "bench" / "osg_particles.cpp"
    subprocess.run(["c++", "-O3", "-march=native", source, "-o", peer, *libraries], check=True)
    cases = {
        "osgParticle's update, 1 thread": [peer],
        "Wick's update, 1 thread": wick("step", 10**6, threads=1),
        f"Wick's update, {CORES} threads": wick("step", 10**6),
        f"Wick's 1080p picture, {CORES} threads": wick("draw", 10**6),
    }
    results = run_in_turn(list(cases.values()), args.repeats)
    theirs = results[0]["ms_per_frame"]
    table(
        ["A million particles", "ms a frame", "Times faster", "Peak bytes a particle", "Mean height", "Under ground"],
        *(
            [name, f"{r['ms_per_frame']:.1f}", f"{theirs / r['ms_per_frame']:.1f}"]
            + [f"{r['peak_bytes_per_particle']:.0f}", r["mean_height"], r["below_ground"]]
            for name, r in zip(cases, results, strict=True)
        ),
    )


def ratios(title: str, cases: dict[str, list[str]], repeats: int) -> None:
    times = [result["ms_per_frame"] for result in run_in_turn(list(cases.values()), repeats)]
    rows = [[name, f"{time:.2f}", f"{time / times[0]:.2f}"] for name, time in zip(cases, times, strict=True)]
    table([title, "ms a frame", "Ratio"], *rows)


def millions(args: argparse.Namespace, _: Path) -> None:
    ratios("Particles", {f"{count} million": wick("step", count * 10**6) for count in (5, 50)}, args.repeats)


def many_effects(args: argparse.Namespace, _: Path) -> None:
    cases = {
        "One of 100,000": wick("step", 10**5),
        "1,000 of 100, in one call": wick("step", 100, effects=1000),
        "The same, each with a key set": wick("step-set", 100, effects=1000),
        "1,000 of 100, one by one": wick("step-each", 100, effects=1000),
    }
    ratios("Effects", cases, args.repeats)


def live_fire(_: argparse.Namespace, __: Path) -> None:
    subprocess.run([ROOT / "build" / "bench-live_fire"], check=True)
    print(flush=True)
