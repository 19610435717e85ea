"""A small scene that names every kind of file, and two different contents for each."""

import json
from pathlib import Path

import numpy as np
import pyopenvdb
from readers import write_image

DOT = "duration: 0.25\nparticles: {a: {count: 3, speed: 1, size: 0.3}}\nrender: {size: [16, 16]}\n"

SCENE = """\
fps: 10
duration: 0.2
particles:
  a:
    count: 4
    size: 0.5
    life: 9
    position: [1, -1, 1]
    draw: {texture: puff.png}
    forces: [{type: flow, file: flow.vdb}]
solids:
  log: {shape: {type: mesh, file: log.ply, up_axis: z}, position: [-1.5, 0, 0]}
  sail: {shape: {type: mesh, file: sail.gltf}, position: [0, 0, -1.5]}
volumes: {v: {file: "fog.##.vdb", look: {smoke_density: 5}}}
camera: {file: eye.gltf}
render: {size: [24, 24], background: "plate.##.png", ambient: 1, lighting: none}
"""


def picture(path, take):
    write_image(path, np.full((4, 4, 3), [0.9, 0.2, 0.1] if take == 0 else [0.1, 0.2, 0.9]))


def volume(path, take):
    grid = pyopenvdb.FloatGrid()
    grid.name, grid.transform = "density", pyopenvdb.createLinearTransform(0.1)
    grid.fill((0, 0, 0), (7, 7, 7), 1.0 / (1 + 4 * take))
    pyopenvdb.write(str(path), [grid])


def field(path, take):
    grid = pyopenvdb.Vec3SGrid()
    grid.name, grid.transform = "vel", pyopenvdb.createLinearTransform(1.0)
    grid.fill((-4, -4, -4), (3, 3, 3), (-1.0 - 5 * take, 0.0, 0.0))
    pyopenvdb.write(str(path), [grid])


def mesh(path, take):
    heading = "ply\nformat ascii 1.0\nelement vertex 3\n" + "".join(f"property float {axis}\n" for axis in "xyz")
    heading += "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    path.write_text(f"{heading}0 0 0\n1 0 0\n0 0 {1 + take}\n3 0 1 2\n")


def gltf(path, node, **parts):
    scene = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [node]}
    path.write_text(json.dumps({**scene, **parts}))


def model(path, take):
    corners = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0] * 3, "max": [2, 1, 0]}
    gltf(
        path,
        {"mesh": 0, "translation": [-take, 0, 0]},
        meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}],
        accessors=[corners],
        bufferViews=[{"buffer": 0, "byteLength": 36}],
        buffers=[{"uri": "sail.bin", "byteLength": 36}],
    )


def buffer(path, take):
    path.write_bytes(np.float32([[0, 0, 0], [1 + take, 0, 0], [0, 1, 0]]).tobytes())


def camera(path, take):
    lens = {"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}
    gltf(path, {"camera": 0, "name": "eye", "translation": [0, 0, 6 + take]}, cameras=[lens])


WRITERS = {
    "puff.png": picture,
    "plate.01.png": picture,
    "plate.02.png": picture,
    "fog.01.vdb": volume,
    "fog.02.vdb": volume,
    "flow.vdb": field,
    "log.ply": mesh,
    "sail.gltf": model,
    "sail.bin": buffer,
    "eye.gltf": camera,
}


def write_shot():
    """Gives the scene's path. It is in a folder, to which its names are relative."""
    Path("shot").mkdir()
    for name, write in WRITERS.items():
        write(Path("shot", name), 0)
    Path("shot/s.yaml").write_text(SCENE)
    return "shot/s.yaml"
