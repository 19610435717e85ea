"""Whole films of the presets: beside the release, and beside their previews."""

import argparse
import json
import subprocess
import time
from pathlib import Path

from common import ROOT, WICK, table

RELEASE = "aa1ad01"
PHASES = ("simulate", "light", "render")


def film(program: Path, preset: str, folder: Path, *options: str) -> tuple[float, dict[str, float]]:
    """The seconds of the whole process, with its encoder, and of each phase."""
    stats = folder / "stats.json"
    start = time.perf_counter()
    command = [str(program), "run", preset, "-o", str(folder / "film.mp4"), "--stats", str(stats), "--quiet", *options]
    subprocess.run(command, check=True)
    return time.perf_counter() - start, json.loads(stats.read_text())["seconds"]


def build_release() -> Path:
    folder = ROOT / "build" / RELEASE
    if not (folder / "build" / "wick").exists():
        folder.mkdir(exist_ok=True)
        archive = subprocess.check_output(["git", "-C", str(ROOT), "archive", RELEASE])
        subprocess.run(["tar", "-x", "-C", str(folder)], input=archive, check=True)
        subprocess.run([str(folder / "dev"), "build"], check=True)
    return folder / "build" / "wick"


def beside_release(_: argparse.Namespace, folder: Path) -> None:
    runs = {"The release": film(build_release(), "campfire", folder), "This build": film(WICK, "campfire", folder)}
    slowest = runs["The release"][0]
    table(
        ["`wick run campfire`", "Seconds", *(phase.title() for phase in PHASES), "Gain"],
        *(
            [name, f"{seconds:.1f}", *(f"{phases[phase]:.1f}" for phase in PHASES), f"{slowest / seconds:.2f}"]
            for name, (seconds, phases) in runs.items()
        ),
    )


def previews(args: argparse.Namespace, folder: Path) -> None:
    rows = []
    for preset in args.preset or sorted(path.stem for path in (ROOT / "presets").glob("*.yaml")):
        full, quick = (film(WICK, preset, folder, *options)[0] for options in ((), ("--preview",)))
        rows.append([preset, f"{full:.1f}", f"{quick:.1f}", f"{quick / full:.3f}"])
    table(["Preset", "Seconds", "With `--preview`", "Ratio"], *rows)
