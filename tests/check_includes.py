"""Fails if a file includes one from a folder that comes after its own."""

import re
import sys
from pathlib import Path

ORDER = [
    "base",
    "compute",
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


def wrong_includes():
    for path in sorted(path for folder in ("src", "cli") for path in (ROOT / folder).rglob("*") if path.is_file()):
        top, folder = path.relative_to(ROOT).parts[:2]
        allowed = ORDER[: ORDER.index(folder) + 1] if top == "src" else []
        for name in re.findall(r'(?m)^#include "(.+)"', path.read_text()):
            if ".." in name or ((ROOT / "src" / name).exists() and name.split("/")[0] not in allowed):
                yield f"{path.relative_to(ROOT)}: includes {name}, against the order of the folders"


if __name__ == "__main__":
    sys.exit("\n".join(wrong_includes()) or None)
