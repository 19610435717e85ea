"""Fails if a file includes one from a folder that comes after its own, or a kernel reaches one of scene/."""

import re
import sys
from pathlib import Path

ORDER = [
    "base",
    "compute",
    "data",
    "scene",
    "geometry",
    "grid",
    "fluid",
    "particles",
    "light",
    "render",
    "effect",
    "tools",
    "io",
]
ROOT = Path(__file__).parent.parent


def includes_of(path):
    return re.findall(r'(?m)^#include "(.+)"', path.read_text())


def reached_from(paths):
    seen = set()
    while paths:
        seen.update(paths)
        paths = {ROOT / "src" / name for path in paths for name in includes_of(path)}
        paths = {path for path in paths - seen if path.exists()}
    return seen


def wrong_includes():
    for path in sorted(
        path for folder in ("src", "cli", "editor") for path in (ROOT / folder).rglob("*") if path.is_file()
    ):
        top, folder = path.relative_to(ROOT).parts[:2]
        allowed = ORDER[: ORDER.index(folder) + 1] if top == "src" else []
        for name in includes_of(path):
            if ".." in name or ((ROOT / "src" / name).exists() and name.split("/")[0] not in allowed):
                yield f"{path.relative_to(ROOT)}: includes {name}, against the order of the folders"
    for path in sorted(reached_from({*ROOT.glob("src/**/*_kernel.c"), *ROOT.glob("src/**/*.cl")})):
        if path.parent.name != "scene" and any(name.startswith("scene/") for name in includes_of(path)):
            yield f"{path.relative_to(ROOT)}: is a kernel's, and includes from scene/"


if __name__ == "__main__":
    sys.exit("\n".join(wrong_includes()) or None)
