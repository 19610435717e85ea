"""From the button to a baked result: the Blender add-on beside Blender's own Quick Smoke."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopenvdb
from common import ROOT, WICK, table

RESOLUTION = 96
FIRST_VOXEL_SIZE = 0.02
# Mantaflow fails in PyPI's Blender, and Debian's is too old for the add-on.
DEBIANS: list[object] = ["blender", "--background", "--factory-startup", "--python"]
PYPIS: list[object] = [ROOT / "build/studio/bin/python"]


def bake(blender: list[object], folder: Path, *arguments: object) -> dict[str, Any]:
    command = [*blender, ROOT / "bench/quick_smoke.py", "--", folder, *arguments]
    environment = {
        **os.environ,
        "BLENDER_USER_RESOURCES": str(folder / "blender"),
        "PATH": "/usr/bin:" + os.environ["PATH"],
    }
    output = subprocess.check_output(list(map(str, command)), env=environment, text=True, cwd=folder)
    report: dict[str, Any] = json.loads(output.splitlines()[-1])
    return report | {"voxels": voxels_of_fire(Path(report["files"]))}


def voxels_of_fire(folder: Path) -> float:
    """The mean over a sequence of the voxels whose `flame` is above 1% of that frame's peak."""
    counts = []
    for path in folder.glob("*.vdb"):
        grid = pyopenvdb.read(str(path), "flame")
        values = np.zeros(np.maximum(grid.evalActiveVoxelDim(), 1), np.float32)
        if grid.activeVoxelCount():
            grid.copyToArray(values, ijk=grid.evalActiveVoxelBoundingBox()[0])
        counts.append(int((values > 0.01 * values.max()).sum()))
    return statistics.mean(counts)


def beside_quick_smoke(_: argparse.Namespace, folder: Path) -> None:
    """A first bake finds the voxel size that gives as many voxels of fire."""
    extension = folder / "wick-blender.zip"
    subprocess.run([sys.executable, ROOT / "integrations/blender/pack.py", WICK, extension], check=True)
    peer = bake(DEBIANS, folder, "quick", RESOLUTION)
    trial = bake(PYPIS, folder, "wick", FIRST_VOXEL_SIZE, extension)
    size = round(FIRST_VOXEL_SIZE * (trial["voxels"] / peer["voxels"]) ** (1 / 3), 4)
    shutil.rmtree(folder / "wick")
    wick = bake(PYPIS, folder, "wick", size, extension)
    table(
        ["", "Seconds", "Voxels of fire"],
        [f"Quick Smoke in {peer['version']}, resolution {RESOLUTION}", f"{peer['seconds']:.1f}", round(peer["voxels"])],
        [f"Wick Fire in {wick['version']}, voxels of {size} m", f"{wick['seconds']:.1f}", round(wick["voxels"])],
    )
    scaled = wick["seconds"] * max(1, peer["voxels"] / wick["voxels"])
    print(f"Wick is {peer['seconds'] / scaled:.1f} times faster, its time scaled by {scaled / wick['seconds']:.2f}.\n")
