"""What the parts of the benchmark share."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
WICK = ROOT / "build" / "wick"


def table(*rows: Sequence[object]) -> None:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    print("\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]), end="\n\n", flush=True)


def blender(script: str, *arguments: str) -> dict[str, Any]:
    """Runs one of this folder's scripts, and returns the JSON on its last line."""
    command = ["blender", "-b", "--factory-startup", "-P", str(ROOT / "bench" / script), "--", *arguments]
    debians_python_first = {**os.environ, "PATH": "/usr/bin:" + os.environ["PATH"]}
    # Mantaflow leaves a large tile of noise in the working folder.
    output = subprocess.check_output(command, env=debians_python_first, text=True, cwd=ROOT / "build")
    report: dict[str, Any] = json.loads(output.splitlines()[-1])
    return report
