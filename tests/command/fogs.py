"""VDB grids for the tests of volumes, and a plain view of them."""

from pathlib import Path

import numpy as np
import pyopenvdb as vdb
import yaml
from readers import image

PLAIN = {"smoke_density": 1, "smoke_color": 0, "gas_glow": 0, "brightness": 1, "contrast": 0}
SIDE = 40  # pixels, over 4 m


def block(name, value, voxels=10, voxel=0.1, low=None):
    """A cube of one value. Left to itself, it is centred on the origin."""
    grid = vdb.Vec3SGrid() if isinstance(value, tuple) else vdb.FloatGrid()
    low = low or (-(voxels // 2),) * 3
    grid.fill(low, tuple(first + voxels - 1 for first in low), value)
    grid.name = name
    grid.transform = vdb.createLinearTransform(voxel)
    grid.transform.translate((voxel / 2,) * 3)
    return grid


def volume(file, *held, look=None, **keys):
    """Writes the grids, and gives the scene's keys for them."""
    vdb.write(file, list(held))
    return {"file": file, "look": PLAIN | (look or {}), **keys}


def staged(render=None, **keys):
    """Writes s.yaml, seen from the front and with no light unless the keys say otherwise."""
    usual = {"size": [SIDE, SIDE], "background": "transparent", "lighting": "none", "ambient": 0, "bloom": 0}
    camera = {"position": [0, -9, 0], "look_at": [0, 0, 0], "height": 4}
    scene = {"duration": 1, "lights": {}, "camera": camera, "render": usual | (render or {})} | keys
    Path("s.yaml").write_text(yaml.safe_dump(scene, sort_keys=False))
    return "s.yaml"


def shown(wick, frame=1, render=None, **keys):
    wick("run", staged(render, **keys), "--frames", frame, "-o", "out.exr")
    return image("out.exr")


def moments(values):
    """The sum, and the mean and variance of x in metres."""
    across = (np.arange(values.shape[1]) + 0.5 - values.shape[1] / 2) * 4 / values.shape[0]
    columns = values.sum(0, dtype=float)
    mean = columns @ across / columns.sum()
    return columns.sum(), mean, columns @ (across - mean) ** 2 / columns.sum()
