"""OBJ, PLY and STL files as other programs write them, and as people save them."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from meshes import POINTS, Y_UP, born, refusal, seen, write

# One triangle, in many spellings.
PLAIN = "v 0.5 -0.5 1\nv 1 0.001 2\nv -0.25 3 1\nf 1 2 3\n"
OBJ = "o it\nv .5 -.5 +1\nv 1. 1e-3 2E+0\nv -.25 3 1.e0\nf 1 2 3\n"
PLY = (
    "ply\ncomment first\nformat ascii 1.0\nelement vertex 3\nproperty float x\ncomment between\nproperty float y\n"
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
    ".5 -.5 +1\n1. 1e-3 2E+0\n-.25 3 1.e0\n3 0 1 2\n"
)
STL = (
    "solid it\nfacet normal 0 0 0\nouter loop\nvertex .5 -.5 +1\nvertex 1. 1e-3 2E+0\nvertex -.25 3 1.e0\n"
    "endloop\nendfacet\nendsolid it\n"
)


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


@pytest.mark.parametrize("name, points, axis", [("a.obj", POINTS, "z"), ("a.ply", Y_UP, "y")])
def test_a_file_with_other_axes_stands_upright_when_told(wick, name, points, axis):
    write(name, points)
    assert seen(wick, f"file: {name}, up_axis: {axis}") == pytest.approx([0.4, 0, 1 / 3], abs=0.005)


def assert_all_are_the_triangle(wick, files):
    Path("plain.obj").write_text(PLAIN)
    for name, content in files.items():
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    found = born(wick, [{"shape": {"file": name, "up_axis": "z"}, "count": 300} for name in ["plain.obj", *files]])
    corners = np.array([[0.5, -0.5, 1], [1, 0.001, 2], [-0.25, 3, 1]])
    for rows in found:
        shares = rows[:, :3] @ np.linalg.inv(corners)
        assert shares.sum(1) == pytest.approx(1, abs=1e-5) and shares.min() > -1e-5
        assert shares.mean(0) == pytest.approx(1 / 3, abs=0.06)


@pytest.mark.parametrize("kind, text", [("obj", OBJ), ("ply", PLY), ("stl", STL)], ids=["obj", "ply", "stl"])
def test_how_a_text_is_saved_changes_nothing(wick, kind, text):
    forms = [text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.replace(" ", "\t"), text.rstrip()]
    forms += ["\n " + text.replace("\n", " \n\n\t "), text.encode("utf-8-sig"), text.encode("utf-16")]
    forms += [text.replace(".5", "0,5")]
    assert_all_are_the_triangle(wick, {f"{index}.{kind.upper()}": form for index, form in enumerate(forms)})


def test_each_way_to_write_an_obj_face_and_vertex_is_read(wick):
    vertices = PLAIN[: PLAIN.index("f")]
    forms = [
        vertices + "f -3 -2 -1 # the last three\nv 9 9 9\n",
        "mtllib missing.mtl\n" + vertices + "vt .5 .5\nvn 0 .6 .8\nusemtl none\ns off\nf 1/1/1 2/1/1 3/1/1\nl 1 2\n",
        vertices + "vn nan nan nan\nf 1//1 \\\n 02//1 +3//1\n",
        vertices.replace("\n", " 1 .5 0 1\n") + "f 1/1 2/1 3/1\n",
        vertices.replace("\n", " 2\n") + "f 1 2 3\n",
    ]
    assert_all_are_the_triangle(wick, {f"{index}.obj": form for index, form in enumerate(forms)})


def test_binary_files_are_read_whatever_bytes_they_start_with(wick):
    numbers = struct.pack("<9f", 0.5, -0.5, 1, 1, 0.001, 2, -0.25, 3, 1)
    header = PLY[: PLY.index(".5")].replace("ascii", "binary_little_endian").encode()
    stl = b"solid".ljust(80) + struct.pack("<I3f", 1, 0, 0, 0) + numbers + bytes(2)
    files = {"feed.ply": header + b"\n" + numbers[1:] + struct.pack("<B3i", 3, 0, 1, 2)}
    assert_all_are_the_triangle(wick, files | {"a.stl": stl, "padded.stl": stl + b"\r\n", "upper.stl": STL.upper()})


def test_a_concave_face_keeps_its_notch(wick):
    corners = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n"
    for first in range(6):
        Path(f"{first}.obj").write_text(corners + "f " + " ".join(str((first + n) % 6 + 1) for n in range(6)) + "\n")
    for rows in born(wick, [{"shape": {"file": f"{first}.obj"}, "count": 2000} for first in range(6)]):
        assert np.minimum(rows[:, 0], rows[:, 2]).max() <= 1
        assert rows[:, [0, 2]].mean(0) == pytest.approx(5 / 6, abs=0.05)


def test_an_obj_object_is_all_the_faces_under_its_name(wick):
    parts = [("Old log", 0), ("Stone", 5), ("Old log", 9)]
    text = "".join(f"o {name}\nv {x} 0 0\nv {x}.1 0 0\nv {x} .1 0\nf -3 -2 -1\n" for name, x in parts)
    Path("a.obj").write_text(text)
    assert set(born(wick, [{"shape": {"file": "a.obj", "object": "Old log"}, "count": 50}])[0][:, 0].round()) == {0, 9}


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
        ("a.ply", lambda name: write(name, POINTS * np.float32([1, np.nan, 1])), "NaN"),
        ("a.obj", lambda name: Path(name).write_text("v 0 0 0\nv 1 nan 0\nv 0 1 0\nf 1 2 3\n"), "NaN"),
        ("a.obj", lambda name: Path(name).write_text("v 0 0 0\nv 1 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n"), "line 2"),
        ("a.obj", lambda name: Path(name).write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 0 1 2\n"), "line 4"),
        ("a.obj", lambda name: Path(name).write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n"), "out of range"),
        ("a.ply", lambda name: Path(name).write_text(PLY.replace("3 0 1 2", "3 0.0 1.0 2.0")), "whole numbers"),
        ("a.stl", lambda name: subprocess.run(["truncate", "-s", "2G", name], check=True), "limit of 1 GiB"),
    ],
)
def test_a_bad_mesh_gets_an_error_with_the_file_and_the_cause(wick, name, make, cause):
    make(name)
    assert cause in refusal(wick, name)
