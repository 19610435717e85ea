"""Mesh files that other programs write, and glTF animation."""

import base64
import json
import math
import subprocess
from pathlib import Path

import meshio
import numpy as np
import OpenImageIO
import pytest

# A pyramid that is different along every axis: 0.8 by 0.4 at its base, with its tip 1 high.
POINTS = np.array([[-0.4, -0.2, 0], [0.4, -0.2, 0], [0.4, 0.2, 0], [-0.4, 0.2, 0], [0, 0, 1]], np.float32)
FACES = np.array([[0, 2, 1], [0, 3, 2], [0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]], np.int32)
Y_UP = POINTS[:, [0, 2, 1]] * np.float32([1, 1, -1])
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


def write(name, points=POINTS, **options):
    meshio.write_points_cells(name, points, [("triangle", FACES)], **options)


class Gltf:
    def __init__(self, **parts):
        self.file = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], **parts}
        self.data = b""

    def array(self, values, kind, dtype=np.float32):
        values = np.array(values, dtype)
        rows = values.reshape(len(values), -1)
        self.file["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes})
        self.file["accessors"].append(
            {
                "bufferView": len(self.file["accessors"]),
                "componentType": 5126 if dtype == np.float32 else 5123,
                "count": len(values),
                "type": kind,
                "min": rows.min(0).tolist(),
                "max": rows.max(0).tolist(),
            }
        )
        self.data += values.tobytes()
        return len(self.file["accessors"]) - 1

    def pyramid(self, **attributes):
        attributes["POSITION"] = self.array(Y_UP, "VEC3")
        primitive = {"attributes": attributes, "indices": self.array(FACES.ravel(), "SCALAR", np.uint16)}
        self.file["meshes"] = [{"primitives": [primitive]}]
        return primitive

    def animate(self, node, path, values, kind):
        sampler = {"input": self.array([0, 1], "SCALAR"), "output": self.array(values, kind)}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.file["animations"] = [{"samplers": [sampler], "channels": [channel]}]

    def save(self, beside=False):
        Path("it.bin").write_bytes(self.data)
        uri = "it.bin" if beside else "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        self.file["buffers"] = [{"uri": uri, "byteLength": len(self.data)}]
        self.file["scenes"], self.file["scene"] = [{"nodes": list(range(len(self.file["nodes"])))}], 0
        Path("it.gltf").write_text(json.dumps(self.file))


@pytest.mark.parametrize(
    "name, options",
    [("a.obj", {}), ("a.ply", {}), ("a.ply", {"binary": False}), ("a.stl", {}), ("A b.STL", {"binary": True})],
)
def test_each_plain_format_gives_the_same_solid(wick, name, options):
    write(name, **options)
    assert seen(wick, f"file: {name}") == pytest.approx([0.4, 0, 1 / 3], abs=0.005)


@pytest.mark.parametrize("name, kind", [("a.glb", "glb2"), ("a.fbx", "fbxa")])
def test_glb_and_fbx_take_an_axis_and_a_unit(wick, name, kind):
    write("a.ply", POINTS * 100)
    subprocess.run(["assimp", "export", "a.ply", name, f"-f{kind}"], check=True, capture_output=True)
    assert seen(wick, f"file: {name}, up_axis: z, unit: 0.01") == pytest.approx([0.4, 0, 1 / 3], abs=0.005)


def test_a_y_up_file_stands_upright_when_told(wick):
    write("a.obj", Y_UP)
    assert seen(wick, "file: a.obj, up_axis: y") == pytest.approx([0.4, 0, 1 / 3], abs=0.005)


def test_a_node_moves_and_loops(wick):
    gltf = Gltf(nodes=[{"mesh": 0}])
    gltf.pyramid()
    gltf.animate(0, "translation", [[0, 0, 0], [1, 0.5, 0]], "VEC3")
    gltf.save(beside=True)
    assert seen(wick, "file: it.gltf", 4) == pytest.approx([0.4, 0.4, 1 / 3 + 0.2], abs=0.005)
    assert seen(wick, "file: it.gltf", 14)[1] == pytest.approx(1, abs=0.005)
    assert seen(wick, "file: it.gltf, loop: true", 14)[1] == pytest.approx(0.4, abs=0.005)


def test_a_morph_target_moves_the_tip(wick):
    gltf = Gltf(nodes=[{"mesh": 0}])
    gltf.pyramid()["targets"] = [{"POSITION": gltf.array([[0, 0, 0]] * 4 + [[0, 1, 0]], "VEC3")}]
    gltf.animate(0, "weights", [0, 1], "SCALAR")
    gltf.save()
    assert seen(wick, "file: it.gltf", 5) == pytest.approx([0.6, 0, 0.5], abs=0.005)


def test_a_bone_moves_the_tip(wick):
    gltf = Gltf(nodes=[{"mesh": 0, "skin": 0}, {"name": "base"}, {"name": "tip"}])
    gltf.pyramid(
        JOINTS_0=gltf.array([[0, 0, 0, 0]] * 4 + [[1, 0, 0, 0]], "VEC4", np.uint16),
        WEIGHTS_0=gltf.array([[1, 0, 0, 0]] * 5, "VEC4"),
    )
    gltf.file["skins"] = [{"joints": [1, 2], "inverseBindMatrices": gltf.array([np.eye(4).ravel()] * 2, "MAT4")}]
    gltf.animate(2, "translation", [[0, 0, 0], [1.2, 0, 0]], "VEC3")
    gltf.save()
    assert seen(wick, "file: it.gltf", 5) == pytest.approx([0.4, 0.2, 1 / 3], abs=0.005)


@pytest.mark.parametrize(
    "lens",
    [
        {"type": "perspective", "perspective": {"yfov": 2 * math.atan(2 / 500), "aspectRatio": 1.5, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 0.1, "zfar": 900}},
    ],
)
def test_a_camera_moves(wick, lens):
    write("a.obj")
    gltf = Gltf(nodes=[{"camera": 0, "name": "eye"}], cameras=[lens])
    gltf.animate(0, "translation", [[0, 0.5, 500], [1, 0.5, 500]], "VEC3")
    gltf.save()
    found = seen(wick, "file: a.obj", 5, "camera: {file: it.gltf}")
    assert found == pytest.approx([0.4, -0.5, 1 / 3], abs=0.005)


def spoil(name, change):
    write(name)
    Path(name).write_bytes(change(Path(name).read_bytes()))


@pytest.mark.parametrize(
    "name, make, cause",
    [
        ("a.obj", lambda name: None, "No such file"),
        ("a.glb", lambda name: Path(name).touch(), "empty"),
        ("a.ply", lambda name: spoil(name, lambda data: data[:-9]), "cut off"),
        ("a.stl", lambda name: spoil(name, lambda data: data[:300]), "cut off"),
        ("a.obj", lambda name: spoil(name, lambda data: data[:-3]), "cut off"),
        ("a.gltf", lambda name: Path(name).write_text('{"asset": {"vers'), "cut off"),
        ("a.obj", lambda name: spoil(name, lambda data: b"\xef\xbb\xbf" + data), "byte order mark"),
        ("a.obj", lambda name: spoil(name, lambda data: data.replace(b"\nv", b"\n  v", 1)), "indented"),
        ("a.ply", lambda name: write(name, POINTS * np.float32([1, np.nan, 1])), "NaN"),
        ("a.obj", lambda name: Path(name).write_text("v 0 0 0\nv 1 nan 0\nv 0 1 0\nf 1 2 3\n"), "NaN"),
        ("a.stl", lambda name: subprocess.run(["truncate", "-s", "2G", name], check=True), "limit of 1 GiB"),
    ],
)
def test_a_bad_mesh_gets_an_error_with_the_file_and_the_cause(wick, name, make, cause):
    make(name)
    Path("s.yaml").write_text(f"solids: {{it: {{shape: {{type: mesh, file: {name}}}}}}}\n")
    message = wick("run", "s.yaml", "-o", "out.png", "--frames", 1, status=2).stderr
    assert name in message and cause in message
    assert not Path("out.png").exists()


def test_windows_line_ends_change_nothing(wick):
    spoil("a.obj", lambda data: data.replace(b"\n", b"\r\n"))
    assert seen(wick, "file: a.obj") == pytest.approx([0.4, 0, 1 / 3], abs=0.005)
