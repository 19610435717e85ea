"""Makes the manual's pictures: `pictures.py sheet`, `pictures.py blender` or `pictures.py gallery [NAME...]`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

DOCS = Path(__file__).resolve().parent
WICK = DOCS.parent / "build" / "wick"
GALLERY_FOLDERS = [DOCS.parent / "presets", DOCS / "gallery"]
PAPER_SCENES = ["paper-fixed", "paper-rotating-torus", "paper-pulsing-torus"]
FLOOR = "solids.floor={shape: {type: plane}, color: 0.4}"
HIDDEN_FLOOR = "render.role=holdout"
LIT = "render.photons.strength=3"
USUAL_FRAME = 6
FRAMES = {"fireball": 28, "ground-explosion": 17, "air-explosion": 24, "fireworks": 72, "log-pile": 60, "campfire": 22}
FRAMES |= {"vega-explosion": 80, "flow-study": 48, "vega-burn": 30, "aircraft": 47}
FRAMES |= {"flamethrower": 40, "hero-explosion": 52, "burning-figure": 20, "doused-fire": 28, "gas-burner": 17}


def picture(folder: Path, scene: str, size: tuple[int, int], *settings: str) -> Any:
    command = [WICK, "run", scene, "--frames", FRAMES.get(Path(scene).stem, USUAL_FRAME), "-o", folder / "picture.png"]
    command += ["--quiet", *(["--cache", folder] if settings else [])]
    command += [word for setting in (f"render.size={list(size)}", *settings) for word in ("--set", setting)]
    subprocess.run([str(word) for word in command], check=True)
    return Image.open(folder / "picture.png").convert("RGB")


def save_grid(name: str, columns: int, cells: list[tuple[str, Any]]) -> None:
    width, height = cells[0][1].size
    sheet = Image.new("RGB", (columns * width, -(-len(cells) // columns) * height))
    for index, (label, cell) in enumerate(cells):
        ImageDraw.Draw(cell).text((6, 4), label, fill=(220, 220, 220))
        sheet.paste(cell, (index % columns * width, index // columns * height))
    sheet.save(DOCS / name, quality=88)


def paper_sheet(folder: Path) -> None:
    picture(folder, "snow", (640, 480)).save(folder / "plate.png")
    renderings = {
        "1 its own glow": ["render.lighting=none"],
        "2 over a picture": ["render.lighting=none", HIDDEN_FLOOR, f"render.background={folder / 'plate.png'}"],
        "3 a dark room": [LIT],
        "4 lighting the air": [LIT, "render.haze=0.08"],
        "5 with ambient light": [LIT, "render.ambient=[0.08, 0.1, 0.14]", "render.background=[0.015, 0.02, 0.03]"],
        "1 by the cylinder": ["render.lighting=none", "render.gather=cylinder", "render.photons.count=1000000"],
    }
    cells = [
        (label, picture(folder, scene, (320, 360), FLOOR, *settings))
        for scene in PAPER_SCENES
        for label, settings in renderings.items()
    ]
    save_grid("sheet.jpg", len(renderings), cells)


def blender_picture(folder: Path) -> None:
    extension = folder / "wick-blender.zip"
    subprocess.run([sys.executable, DOCS.parent / "integrations/blender/pack.py", WICK, extension], check=True)
    command: list[Any] = [WICK.parent / "studio/bin/python", DOCS / "walking_figure.py", extension, "36", "960", "32"]
    subprocess.run(command, check=True, cwd=folder, env={**os.environ, "BLENDER_USER_RESOURCES": str(folder)})
    Image.open(folder / "cycles.png").convert("RGB").save(DOCS / "blender.jpg", quality=90)


def gallery(names: list[str]) -> None:
    """Draws the named entries, or all. Their full-size pictures stay in build/gallery."""
    scenes = {path.stem: path for folder in GALLERY_FOLDERS for path in sorted(folder.glob("*.yaml"))}
    for name in names or scenes:
        full = picture(WICK.parent / "gallery" / name, str(scenes[name]), (1920, 1080))
        full.resize((640, 360), Image.LANCZOS).save(DOCS / "gallery" / f"{name}.jpg", quality=86)
        if name == "campfire":
            full.resize((1280, 720), Image.LANCZOS).save(DOCS / "campfire.jpg", quality=90)


if __name__ == "__main__":
    if sys.argv[1] == "gallery":
        gallery(sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            (blender_picture if sys.argv[1] == "blender" else paper_sheet)(Path(scratch))
