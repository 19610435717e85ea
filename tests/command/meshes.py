"""Small meshes, and ways to see where Wick puts them."""

import csv
import json
import math
from pathlib import Path

import meshio
import numpy as np
import OpenImageIO
import pytest

# A pyramid that is different along every axis: 0.8 by 0.4 at its base, with its tip 1 high.
POINTS = np.array([[-0.4, -0.2, 0], [0.4, -0.2, 0], [0.4, 0.2, 0], [-0.4, 0.2, 0], [0, 0, 1]], np.float32)
FACES = np.array([[0, 2, 1], [0, 3, 2], [0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]], np.int32)
Y_UP = POINTS[:, [0, 2, 1]] * np.float32([1, 1, -1])
SPECK = np.array([[0, 0, 0], [1e-4, 0, 0], [0, 1e-4, 0]])  # a triangle that is small enough to stand for a point
FRONT = "camera: {position: [0, -5, 0.5], look_at: [0, 0, 0.5], height: 4}"


def seen(wick, shape, frame=1, camera=FRONT):
    """The area, and the x and z of the middle, of what a mesh covers in a picture 4 m wide."""
    Path("s.yaml").write_text(
        f"fps: 10\nsolids: {{it: {{shape: {{type: mesh, {shape}}}}}}}\n{camera}\n"
        "render: {size: [200, 200], background: transparent, lighting: none}\n"
    )
    wick("run", "s.yaml", "--frames", frame, "-o", "out.exr")
    alpha = OpenImageIO.ImageInput.open("out.exr").read_image("float")[..., 3]
    across = (np.arange(200) + 0.5) / 50 - 2
    return [alpha.sum() / 2500, alpha.sum(0) @ across / alpha.sum(), 0.5 - alpha.sum(1) @ across / alpha.sum()]


def born(wick, systems):
    """The places and velocities of each system's particles, which stay where they are born unless given a speed."""
    particles = {
        f"s{index}": {"count": 1, "life": 99, "from": "surface", **keys, "shape": {"type": "mesh", **keys["shape"]}}
        for index, keys in enumerate(systems)
    }
    duration = math.floor(max(keys.get("start", 0) for keys in systems)) + 1
    Path("s.json").write_text(json.dumps({"fps": 2, "duration": duration, "particles": particles}))
    wick("run", "s.json", "--threads", 1, "-o", "out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    columns = ["x", "y", "z", "vx", "vy", "vz"]
    return [
        np.array([[float(row[key]) for key in columns] for row in rows if row["system"] == name]) for name in particles
    ]


def places(wick, file, times=(0,), **keys):
    """Where a speck is at those times."""
    return np.array(
        [rows[0, :3] for rows in born(wick, [{"shape": {"file": file, **keys}, "start": t} for t in times])]
    )


def refusal(wick, name):
    Path("s.yaml").write_text(f"solids: {{it: {{shape: {{type: mesh, file: {name}}}}}}}\n")
    message = wick("run", "s.yaml", "-o", "out.png", "--frames", 1, status=2).stderr
    assert name in message and not Path("out.png").exists()
    return message


def close_to(values, tolerance=1e-3):
    return pytest.approx(np.array(values, float), abs=tolerance)


def write(name, points=None, **options):
    """The pyramid, upright by the format's own axes unless its points are given."""
    points = points if points is not None else Y_UP if name.lower().endswith(".obj") else POINTS
    meshio.write_points_cells(name, points, [("triangle", FACES)], **options)
