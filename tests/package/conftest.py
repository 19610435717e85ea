"""Puts the Python package, with the command and the libraries that were built, on the path."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ["WICK"]).parent
PACKAGE = BUILD / "python" / "wick"
FLAME = {
    "duration": 0.125,
    "fire": {
        "voxel_size": 0.05,
        "sources": {"a": {"shape": {"type": "sphere", "radius": 0.1}, "position": [0, 0, 0.1]}},
    },
    "particles": {"a": {"rate": 100, "speed": 1, "spread": 30}},
    "camera": {"position": [0, -2, 0.2], "look_at": [0, 0, 0.2]},
    "render": {"size": [32, 24], "lighting": "none"},
}

runpy.run_path(ROOT / "python" / "lay_out.py")["lay_out"](BUILD)
sys.path[:0] = [str(PACKAGE.parent), str(ROOT / "validation")]


def command(*words):
    return subprocess.check_output([BUILD / "wick", *words], text=True)
