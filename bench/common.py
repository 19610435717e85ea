"""What the parts of the benchmark share."""

from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WICK = ROOT / "build" / "wick"


def table(*rows: Sequence[object]) -> None:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    print("\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]), end="\n\n", flush=True)
