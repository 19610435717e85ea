"""Lays the package out in BUILD/python as its wheel does, around the command and libraries built there."""

import runpy
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).parent


def lay_out(build: Path) -> None:
    package = build / "python" / "wick"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(HERE / "wick", package)
    runpy.run_path(str(HERE / "build_ffi.py"))["build"]("cc", HERE.parent / "include", package / "_ffi.py")
    for name in ("wick", "libwick.so.0", "libwick-io.so.0"):
        shutil.copy(build / name, package)
    for folder in build.glob("wick-io-*/"):
        shutil.copytree(folder, package / folder.name)


if __name__ == "__main__":
    lay_out(Path(sys.argv[1]))
