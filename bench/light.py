"""The photons beside Cycles, and the sliding stencil beside a search of every voxel."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO
import pyopenvdb
import yaml
from common import ROOT, WICK, blender, table
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
SCENES = ROOT / "tests" / "scenes"
REGIONS = 4  # along each side of the picture
SUN = {"sun": {"type": "sun", "direction": [0.5, 0.6, -0.6], "intensity": 3}}


def layer(path: Path, name: str = "") -> Floats:
    image = OpenImageIO.ImageBuf(str(path))
    channels = [image.spec().channelindex(f"{name}.{color}".lstrip(".")) for color in "RGB"]
    return np.asarray(image.get_pixels(OpenImageIO.FLOAT)[..., channels])


def later_picture(scene: Path, folder: Path) -> float:
    """The mean seconds of the light and picture of frames 41 to 48, which find their memory and their solids ready."""
    seconds = []
    for frames in ("40", "40-48"):
        command = [WICK, "run", scene, "--quiet", "--frames", frames, "--stats", folder / "stats.json"]
        command += ["-o", folder / frames / "wick.##.exr", "--set", "render.layers=[smoke, solids]"]
        subprocess.run(list(map(str, command)), check=True)
        phases = json.loads((folder / "stats.json").read_text())["seconds"]
        seconds.append(float(phases["light"] + phases["render"]))
    return (seconds[1] - seconds[0]) / 8


def render(scene: Path, folder: Path, *settings: str, volume: bool = False, frame: int = 48) -> float:
    """Leaves the frame in wick.exr, and returns the seconds that its light and picture took."""
    command = [WICK, "run", scene, "--quiet", "--frames", frame, "--stats", folder / "stats.json"]
    command += ["-o", folder / "wick.exr", *(["-o", folder / "fire.vdb"] if volume else [])]
    command += [word for setting in ("render.layers=[smoke, solids]", *settings) for word in ("--set", setting)]
    subprocess.run(list(map(str, command)), check=True)
    seconds = json.loads((folder / "stats.json").read_text())["seconds"]
    return float(seconds["light"] + seconds["render"])


def cycles(scene: dict[str, Any], folder: Path, samples: int, exact: bool) -> float:
    job = {"scene": scene, "volume": str(folder / "fire.vdb"), "out": str(folder / "cycles.exr")}
    (folder / "job.json").write_text(json.dumps({**job, "samples": samples, "exact": exact}))
    return float(blender("blender_render.py", str(folder / "job.json"))["seconds"])


def flicker(scene: Path, folder: Path, *settings: str, frame: int = 48) -> list[str]:
    """The RMS of the change from the frame before that is noise, over the layer's RMS, on the solids and in the smoke.

    Two seeds share the change that the fire makes, and each has its own noise."""
    folder = folder / f"{scene.stem}-{frame}"
    changes = []
    for seed in (1, 2):
        command = [WICK, "run", scene, "--quiet", "--frames", f"{frame - 1}-{frame}", "-o", folder / "wick.###.exr"]
        for setting in ("render.layers=[smoke, solids]", f"render.photons.seed={seed}", *settings):
            command += ["--set", setting]
        subprocess.run(list(map(str, command)), check=True)
        before, after = (
            np.array([layer(folder / f"wick.{number:03}.exr", name) for name in ("solids", "smoke")])
            for number in (frame - 1, frame)
        )
        changes.append(after - before)
    noises = (changes[0] - changes[1]) / np.sqrt(2)
    return [f"{np.linalg.norm(noise) / np.linalg.norm(light):.2%}" for noise, light in zip(noises, after, strict=True)]


def beside_cycles(args: argparse.Namespace, folder: Path) -> None:
    scene = SCENES / "bonfire.yaml"
    ours = statistics.median(render(scene, folder, volume=True) for _ in range(args.repeats))
    later = statistics.median(later_picture(scene, folder) for _ in range(args.repeats))
    theirs = cycles(yaml.safe_load(scene.read_text()), folder, 64, exact=False)
    table(
        ["Frame 48 at 512²", "Seconds", "Gain"],
        ["Cycles, 64 samples", f"{theirs:.1f}", ""],
        ["Wick, as its first picture", f"{ours:.3f}", f"{theirs / ours:.0f}"],
        ["Wick, within a sequence", f"{later:.3f}", f"{theirs / later:.0f}"],
    )


def seeds(_: argparse.Namespace, folder: Path) -> None:
    rows = [[name, *flicker(SCENES / name, folder)] for name in ("bonfire.yaml", "smoke-and-wall.yaml")]
    by_firelight = ("lights={}", "render.ambient=0", "render.size=[960, 540]")
    for name, frame in (("campfire", 24), ("fireball", 12), ("fireball", 24), ("fireball", 40), ("oil-pool", 12)):
        scene = ROOT / "presets" / f"{name}.yaml"
        rows.append([f"{name}, frame {frame}", *flicker(scene, folder, *by_firelight, frame=frame)])
    table(["Noise from frame to frame", "On solids", "In smoke"], *rows)


def add_weighted_heat(path: Path, gas_glow: float) -> None:
    """Between voxels, the model's temperature is a mean over the matter that can glow. This lets Cycles take it too."""
    density, heat = (pyopenvdb.read(str(path), name) for name in ("density", "temperature"))
    corner = heat.evalActiveVoxelBoundingBox()[0]
    values = np.zeros((2, *heat.evalActiveVoxelDim()), np.float32)
    density.copyToArray(values[0], ijk=corner)
    heat.copyToArray(values[1], ijk=corner)
    heat.copyFromArray(np.maximum(values[1] - 0.293, 0) * (values[0] + gas_glow), ijk=corner)
    heat.name = "weighted_heat"
    pyopenvdb.write(str(path), [density, heat])


def region_means(picture: Floats) -> Floats:
    return np.asarray(picture.reshape(REGIONS, len(picture) // REGIONS, REGIONS, -1).mean(axis=(1, 3)))


def agreement(_: argparse.Namespace, folder: Path) -> None:
    path = SCENES / "smoke-and-wall.yaml"
    scene = yaml.safe_load(path.read_text())
    scene["render"]["size"] = [128, 128]
    for title, lights in (("By firelight", {}), ("With a sun", SUN)):
        render(path, folder, f"lights={json.dumps(lights)}", volume=True)
        add_weighted_heat(folder / "fire.vdb", scene["fire"]["look"]["gas_glow"])
        cycles({**scene, "lights": lights}, folder, 768, exact=True)
        ratios = region_means(layer(folder / "wick.exr")) / region_means(layer(folder / "cycles.exr"))
        table(
            [f"{title}: Wick over Cycles", *(f"column {column + 1}" for column in range(REGIONS))],
            *([f"row {index + 1}", *(f"{ratio:.3f}" for ratio in row)] for index, row in enumerate(ratios)),
        )


def stencil(_: argparse.Namespace, __: Path) -> None:
    subprocess.run([WICK.with_name("bench-stencil")], check=True)
    print(flush=True)
