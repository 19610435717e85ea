"""What ten times the work costs in time and memory, between sizes that both exceed the cache."""

import argparse
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import ROOT, WICK, table

BONFIRE = ROOT / "tests" / "scenes" / "bonfire.yaml"
MIB = 2**20


def run(folder: Path, *words: str) -> dict[str, Any]:
    subprocess.run([WICK, "run", BONFIRE, "--quiet", "--stats", folder / "stats.json", *words], check=True)
    stats: dict[str, Any] = json.loads((folder / "stats.json").read_text())
    return stats


def voxels(folder: Path, size: float) -> tuple[float, float, float]:
    """The whole box is held, so that the count is known."""
    stats = run(folder, "--set", f"fire.voxel_size={size}", "--set", "fire.sparse=false", "--frames", "8")
    return stats["frames"][-1]["voxels"], stats["seconds"]["simulate"] / 16, stats["peak_bytes"]


def picture(folder: Path, count: int, stage: str, setting: str) -> tuple[float, float, float]:
    cached = ["--cache", str(folder / "scaling"), "--frames", "48"]
    stats = run(folder, *cached, "--set", setting, "-o", str(folder / "picture.png"))
    return count, stats["seconds"][stage], stats["peak_bytes"]


def tenfold(args: argparse.Namespace, folder: Path) -> None:
    cases: dict[str, Callable[[int], tuple[float, float, float]]] = {
        "Voxels, a step": lambda k: voxels(folder, 0.02 / k ** (1 / 3)),
        "Photons": lambda k: picture(folder, k * 10**6, "light", f"render.photons.count={k * 10**6}"),
        "Pixels": lambda k: picture(folder, k * 1500**2, "render", f"render.size={[round(1500 * k**0.5)] * 2}"),
    }
    rows = []
    for name, case in cases.items():
        rounds = [(case(1), case(10)) for _ in range(args.repeats)]
        small, large = (min(runs) for runs in zip(*rounds, strict=True))
        rows.append([name, f"{small[0]:,}", f"{small[1]:.3f}", small[2] // MIB])
        rows[-1] += [f"{more / less:.1f}" for more, less in zip(large, small, strict=True)]
    table(["", "From", "Seconds", "MiB", "Times the count", "Times the time", "Times the memory"], *rows)
