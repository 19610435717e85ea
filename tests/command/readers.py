"""Other people's readers, and the scenes that the tests share."""

import json
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pyopenvdb

ROOT = Path(__file__).parents[2]
SCENES = ROOT / "tests" / "scenes"
CALM = SCENES / "calm.yaml"
BONFIRE = SCENES / "bonfire.yaml"
SMALL = ["fire.voxel_size=0.06", "duration=0.5", "render.size=[48, 48]"]
PUFF = "fire.sources.puff."


def image(path):
    """The pixels as they are stored, from 0 to 1 for a PNG."""
    as_stored = oiio.ImageSpec()
    as_stored.attribute("oiio:UnassociatedAlpha", 1)
    file = oiio.ImageInput.open(str(path), as_stored)
    assert file, oiio.geterror()
    pixels = file.read_image("float")
    assert pixels is not None, file.geterror()
    return pixels


def encoded(light):
    light = np.clip(light, 0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def decoded(srgb):
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def write_exr(path, pixels, **attributes):
    picture = oiio.ImageBuf(np.ascontiguousarray(pixels, np.float32))
    for name, value in attributes.items():
        picture.specmod().attribute(name, f"float[{len(value)}]", value)
    assert picture.write(str(path))


def header(path):
    return oiio.ImageInput.open(str(path)).spec()


def write_image(path, pixels):
    assert oiio.ImageBuf(np.ascontiguousarray(pixels, np.float32)).write(str(path), "uint8")


def grids(path):
    return {grid.name: grid for grid in pyopenvdb.readAll(str(path))[0]}


def value_at(grid, point):
    return grid.getConstAccessor().getValue(grid.transform.worldToIndexCellCentered(point))


def film(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", f"file:{path}"]
    return json.loads(subprocess.check_output(command))["streams"][0]


def last_frame(path, width, height):
    command = ["ffmpeg", "-v", "error", "-i", f"file:{path}", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    return np.frombuffer(subprocess.check_output(command), np.uint8).reshape(-1, height, width, 3)[-1] / 255


def files():
    return sorted(str(path) for path in Path().rglob("*") if path.is_file())
