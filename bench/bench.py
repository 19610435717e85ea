"""Times Wick beside its peers, and against itself. Prints Markdown tables."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any

import add_on
import films
import light
import numpy as np
import particles
import pyopenvdb
import scaling
import viewer
from common import ROOT, WICK, blender, table

BONFIRE = ROOT / "tests" / "scenes" / "bonfire.yaml"
VOXEL_SIZES = {64: 0.03125, 100: 0.02, 150: 0.0133333}
MIB = 2**20


@dataclass
class Case:
    name: str
    settings: Sequence[str] = ()
    options: Sequence[str] = ()
    isa: str = ""


@dataclass
class Result:
    seconds: float  # the whole process
    peak_bytes: int  # resident
    stats: dict[str, Any]

    @property
    def voxels(self) -> list[int]:
        return [frame["voxels"] for frame in self.stats["frames"]]


def run_once(case: Case, folder: Path) -> Result:
    stats, usage = folder / "stats.json", folder / "usage"
    command = [str(WICK), "run", str(BONFIRE), "--quiet", "--stats", str(stats), *case.options]
    command += [word for setting in case.settings for word in ("--set", setting)]
    start = time.perf_counter()
    # Through GNU time, since a child of this process would start with this one's peak as its own.
    subprocess.run(["time", "-f", "%M", "-o", usage, *command], env={**os.environ, "WICK_ISA": case.isa}, check=True)
    seconds = time.perf_counter() - start
    return Result(seconds, int(usage.read_text()) * 1024, json.loads(stats.read_text()))


def run_in_turn(cases: Sequence[Case], folder: Path, repeats: int) -> list[Result]:
    """Each case's median run. The cases take turns, so that a machine's drift falls on all alike."""
    rounds = [[run_once(case, folder) for case in cases] for _ in range(repeats)]
    return [sorted(runs, key=attrgetter("seconds"))[repeats // 2] for runs in zip(*rounds, strict=True)]


def dense_voxels(folder: Path) -> float:
    """The mean over a sequence of the voxels above 1% of each frame's peak density."""
    counts = []
    for path in folder.glob("*.vdb"):
        grid = pyopenvdb.read(str(path), "density")
        if grid.activeVoxelCount() == 0:
            counts.append(0)
            continue
        values = np.zeros(grid.evalActiveVoxelDim(), np.float32)
        grid.copyToArray(values, ijk=grid.evalActiveVoxelBoundingBox()[0])
        counts.append(int((values > 0.01 * values.max()).sum()))
    return statistics.mean(counts)


def bake(resolution: int, adaptive: bool, folder: Path) -> dict[str, Any]:
    options = ["--resolution", str(resolution), "--out", str(folder / f"mantaflow-{resolution}-{adaptive}")]
    return blender("blender_fire.py", *options, *([] if adaptive else ["--no-adaptive"]))


def beside_mantaflow(args: argparse.Namespace, folder: Path) -> None:
    for resolution in args.resolution or [100, 150]:
        bakes = [bake(resolution, adaptive, folder) for adaptive in (True, False)]
        peer = min(bakes, key=itemgetter("bake_seconds"))
        files = folder / f"wick-{resolution}"
        case = Case("Wick", [f"fire.voxel_size={VOXEL_SIZES[resolution]}"], ["-o", str(files / "fire.####.vdb")])
        [wick] = run_in_turn([case], folder, args.repeats)
        ours, theirs = dense_voxels(files), dense_voxels(Path(peer["files"]))
        scaled = wick.seconds * max(1, theirs / ours)
        names = {True: "Mantaflow, adaptive", False: "Mantaflow, whole box"}
        table(
            [f"{resolution}³", "Seconds", "Peak MiB", "Voxels above 1%"],
            *(
                [names[b["adaptive"]], b["bake_seconds"], b["peak_mib"], round(dense_voxels(Path(b["files"])))]
                for b in bakes
            ),
            ["Wick", f"{wick.seconds:.2f}", wick.peak_bytes // MIB, round(ours)],
        )
        print(
            f"Wick is {peer['bake_seconds'] / scaled:.1f} times faster, its time scaled by {scaled / wick.seconds:.2f} "
            f"for its voxels, in {wick.peak_bytes / MIB / peer['peak_mib']:.2f} of the memory. "
            f"Its largest divergence is {max(frame['divergence'] for frame in wick.stats['frames']):.4f}.\n"
        )


def beside_mantaflow_noise(args: argparse.Namespace, folder: Path) -> None:
    peer = blender("blender_fire.py", "--noise", "2", "--out", str(folder / "mantaflow-noise"))
    files = ["-o", str(folder / "refined" / "fire.####.vdb")]
    refined = ["fire.voxel_size=0.01", "fire.velocity_voxel_scale=2"]
    [wick] = run_in_turn([Case("Wick", refined, files)], folder, args.repeats)
    [alone] = run_in_turn([Case("Wick", refined)], folder, 1)
    table(
        ["100³ under 200³", "Seconds", "Peak MiB"],
        ["Mantaflow, adaptive, noise 2", peer["bake_seconds"], peer["peak_mib"]],
        ["Wick", f"{wick.seconds:.2f}", wick.peak_bytes // MIB],
    )
    print(
        f"Wick is {peer['bake_seconds'] / wick.seconds:.1f} times faster. With no files it has "
        f"{alone.stats['peak_bytes'] / max(alone.voxels):.1f} bytes for each voxel that it holds.\n"
    )


def gains(title: str, cases: Sequence[Case], args: argparse.Namespace, folder: Path) -> None:
    results = run_in_turn(cases, folder, args.repeats)
    rows = [
        [c.name, f"{r.seconds:.2f}", f"{results[0].seconds / r.seconds:.2f}"]
        for c, r in zip(cases, results, strict=True)
    ]
    table([title, "Seconds", "Gain"], *rows)


def threads(args: argparse.Namespace, folder: Path) -> None:
    counts = sorted({1, 2, len(os.sched_getaffinity(0))})
    files = ["-o", str(folder / "threads" / "fire.####.vdb")]
    gains("Threads", [Case(str(count), options=["--threads", str(count), *files]) for count in counts], args, folder)


def instruction_sets(args: argparse.Namespace, folder: Path) -> None:
    cases = []
    for isa in ("baseline", "avx2", "avx512"):
        if isa in subprocess.check_output([WICK, "devices"], env={**os.environ, "WICK_ISA": isa}, text=True):
            cases.append(Case(isa, isa=isa))
        else:
            print(f"This machine cannot run {isa}.\n")
    gains("Instruction set", cases, args, folder)


def bounds(args: argparse.Namespace, folder: Path) -> None:
    cases = [
        Case("2 m"),
        Case("1 km", ["fire.bounds={min: [-500, -500, 0], max: [500, 500, 1000]}"]),
        Case("none", ["fire.bounds="]),
        Case("2 m at 150³", [f"fire.voxel_size={VOXEL_SIZES[150]}"]),
    ]
    results = run_in_turn(cases, folder, args.repeats)
    nanoseconds = [1e9 * r.stats["seconds"]["simulate"] / sum(r.voxels) for r in results]
    table(
        ["Bounds", "Most voxels", "ns per voxel and frame", "Ratio", "Bytes per voxel", "With the program's own"],
        *(
            [
                c.name,
                max(r.voxels),
                f"{ns:.0f}",
                f"{ns / nanoseconds[0]:.2f}",
                *(f"{peak / max(r.voxels):.1f}" for peak in (r.stats["peak_bytes"], r.peak_bytes)),
            ]
            for c, r, ns in zip(cases, results, nanoseconds, strict=True)
        ),
    )


def cache(args: argparse.Namespace, folder: Path) -> None:
    rounds = []
    for repeat in range(args.repeats):
        stored = ["--cache", str(folder / f"cache-{repeat}")]
        cases = [Case("no cache"), Case("writing it", options=stored), Case("reading it", options=stored)]
        rounds.append([run_once(case, folder).seconds for case in cases])
    seconds = [statistics.median(times) for times in zip(*rounds, strict=True)]
    rows = [[case.name, f"{s:.2f}", f"{s / seconds[0]:.2f}"] for case, s in zip(cases, seconds, strict=True)]
    table(["With no other files", "Seconds", "Ratio"], *rows)


def one_minute(_: argparse.Namespace, folder: Path) -> None:
    voxels = run_once(Case("", ["fire.bounds=", "duration=60", "fire.voxel_size=0.04"]), folder).voxels
    starts = range(0, len(voxels), 240)
    table(
        ["Seconds with no bounds", *(f"{start // 24} to {start // 24 + 10}" for start in starts)],
        ["Most voxels", *(max(voxels[start : start + 240]) for start in starts)],
    )


def kernels(_: argparse.Namespace, __: Path) -> None:
    for scene in (BONFIRE, particles.FOUNTAIN):
        subprocess.run([WICK.with_name("bench-kernels"), scene, str(particles.CORES)], check=True)


PARTS: dict[str, Callable[[argparse.Namespace, Path], None]] = {
    "kernels": kernels,
    "mantaflow": beside_mantaflow,
    "noise": beside_mantaflow_noise,
    "campfire": films.beside_release,
    "add-on": add_on.beside_quick_smoke,
    "preview": films.previews,
    "threads": threads,
    "isa": instruction_sets,
    "bounds": bounds,
    "tenfold": scaling.tenfold,
    "minute": one_minute,
    "cycles": light.beside_cycles,
    "seeds": light.seeds,
    "agreement": light.agreement,
    "stencil": light.stencil,
    "cache": cache,
    "particles": particles.beside_osg,
    "millions": particles.millions,
    "effects": particles.many_effects,
    "live": particles.live_fire,
    "viewer": viewer.viewer,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="a part to run; repeatable (default: all)")
    parser.add_argument("--resolution", action="append", type=int, choices=VOXEL_SIZES, help="default: 100 and 150")
    parser.add_argument("--preset", action="append", help="for the previews; repeatable (default: all)")
    parser.add_argument("--repeats", type=int, default=3, help="runs of Wick, of which the median counts")
    args = parser.parse_args()
    print(subprocess.check_output([WICK, "devices"], text=True), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for part in args.only or PARTS:
            PARTS[part](args, Path(folder))


if __name__ == "__main__":
    main()
