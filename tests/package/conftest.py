"""Lays the Python package out as its wheel does, around the command and the libraries that were built beside it."""

import os
import runpy
import shutil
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

shutil.rmtree(PACKAGE, ignore_errors=True)
shutil.copytree(ROOT / "python" / "wick", PACKAGE)
runpy.run_path(ROOT / "python" / "build_ffi.py")["build"]("cc", ROOT / "include", PACKAGE / "_ffi.py")
for name in ("wick", "libwick.so.0", "libwick-io.so.0"):
    shutil.copy(BUILD / name, PACKAGE)
for folder in BUILD.glob("wick-io-*/"):
    shutil.copytree(folder, PACKAGE / folder.name)
sys.path.insert(0, str(PACKAGE.parent))


def command(*words):
    return subprocess.check_output([BUILD / "wick", *words], text=True)
