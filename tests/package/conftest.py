"""Lays the Python package out as its wheel does, around the libraries that were built beside the command."""

import os
import shutil
import sys
from pathlib import Path

BUILD = Path(os.environ["WICK"]).parent
PACKAGE = BUILD / "python" / "wick"

shutil.rmtree(PACKAGE, ignore_errors=True)
shutil.copytree(Path(__file__).parents[2] / "python" / "wick", PACKAGE)
for name in ("libwick.so.0", "libwick-io.so.0"):
    shutil.copy(BUILD / name, PACKAGE)
for folder in BUILD.glob("wick-io-*/"):
    shutil.copytree(folder, PACKAGE / folder.name)
sys.path.insert(0, str(PACKAGE.parent))
