"""Painted regions and shells of meshes."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from meshes import born
from readers import CALM, PUFF, grids, value_at, write_image
from test_gltf import Gltf
from test_gpu import dense

# A unit square that lies flat in Wick's axes. Each kind of paint rises from 0 to 1 with its x.
CORNERS = np.array([[0, 0, 0], [1, 0, 0], [1, 0, -1], [0, 0, -1]], float)
X = CORNERS[:, 0]


@pytest.fixture(autouse=True)
def square(in_an_empty_folder):
    gltf = Gltf(nodes=[{"mesh": 0, "skin": 0}, {"name": "left"}, {"name": "right"}])
    attributes = {
        "POSITION": gltf.array(CORNERS, "VEC3"),
        "TEXCOORD_0": gltf.array([[x, 1 + z] for x, _, z in CORNERS], "VEC2"),
        "COLOR_0": gltf.array([[x, 1 - x, 0] for x in X], "VEC3"),
        "_FIRE": gltf.array(X, "SCALAR"),
        "JOINTS_0": gltf.array([[0, 1, 0, 0]] * 4, "VEC4", np.uint16),
        "WEIGHTS_0": gltf.array([[1 - x, x, 0, 0] for x in X], "VEC4"),
    }
    halves = [gltf.array(corners, "SCALAR", np.uint16) for corners in ([0, 1, 2], [0, 2, 3])]
    primitives = [{"attributes": attributes, "indices": half, "material": at} for at, half in enumerate(halves)]
    gltf.file |= {"meshes": [{"primitives": primitives}], "materials": [{"name": "oil"}, {"name": "stone"}]}
    gltf.file["skins"] = [{"joints": [1, 2], "inverseBindMatrices": gltf.array([np.eye(4).ravel()] * 2, "MAT4")}]
    gltf.animate(2, "translation", [[0, 0, 0], [0, 0, 0], [0, 2, 0]], "VEC3", times=(0, 1, 2))
    gltf.save()
    corner = np.zeros((64, 64, 3))
    corner[:16, 32:] = 1
    write_image("corner.png", corner)


PAINTS = [
    ({"material": "oil"}, [2 / 3, 1 / 3]),
    ({"texture": "corner.png"}, [0.75, 0.875]),
    ({"vertex_color": True, "channel": "green", "threshold": 0.6}, [0.2, 0.5]),
    ({"weight": "right"}, [0.75, 0.5]),
    ({"weight": "_FIRE", "threshold": 0.3, "invert": True}, [0.15, 0.5]),
    ({"weight": "right", "material": "stone"}, [2 / 3, 5 / 6]),
]


def assert_painted(wick, file, paints, **keys):
    systems = [{"count": 4000, "shape": {"file": file, "paint": paint, **keys}} for paint, _ in paints]
    for rows, (paint, middle) in zip(born(wick, systems), paints, strict=True):
        assert rows[:, :2].mean(0) == pytest.approx(middle, abs=0.025), paint


def test_each_kind_of_paint_picks_its_region(wick):
    assert_painted(wick, "it.gltf", PAINTS)


def test_other_formats_hold_paint_too(wick):
    Path("it.mtl").write_text("newmtl oil\nnewmtl stone\n")
    points = "".join(f"v {x} {y} {z}\nvt {x} {-z}\n" for x, y, z in CORNERS)
    Path("it.obj").write_text(f"mtllib it.mtl\n{points}usemtl oil\nf 1/1 2/2 3/3\nusemtl stone\nf 1/1 3/3 4/4\n")
    assert_painted(wick, "it.obj", PAINTS[:2])
    Path("it.mtl").unlink()
    assert_painted(wick, "it.obj", PAINTS[:2])
    columns = "".join(f"property float {name}\n" for name in "xyz")
    columns += "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
    rows = "".join(f"{x} {-z} 0 {255 * x:.0f} {255 - 255 * x:.0f} 0\n" for x, _, z in CORNERS)
    faces = "element face 1\nproperty list uchar int vertex_indices\n"
    Path("it.ply").write_text(f"ply\nformat ascii 1.0\nelement vertex 4\n{columns}{faces}end_header\n{rows}4 0 1 2 3\n")
    assert_painted(wick, "it.ply", PAINTS[2:3])
    subprocess.run(["assimp", "export", "it.gltf", "it.fbx", "-ffbxa"], check=True, capture_output=True)
    assert_painted(wick, "it.fbx", PAINTS[:3], up_axis="y", unit=1)


def test_a_shell_is_as_thick_as_it_says(wick):
    shape = "shape={type: mesh, file: " + str(Path("it.gltf").resolve()) + ", paint: {weight: right}, shell: 0.2}"
    wick("run", CALM, "-o", "a.vdb", set=[PUFF + shape])
    soot = grids("a.vdb")["soot"]
    volume = dense(soot, *soot.evalActiveVoxelBoundingBox()).sum() * 0.025**3
    assert volume == pytest.approx(0.5 * 0.2 + 3 * np.pi * 0.01 / 2 + 4 / 3 * np.pi * 0.001, rel=0.03)


def test_a_bending_mesh_gives_the_gas_its_surfaces_speed(wick):
    shape = "shape={type: mesh, file: " + str(Path("it.gltf").resolve()) + ", shell: 0.3}"
    settings = [PUFF + shape, PUFF + "inherit=1", PUFF + "start=1", PUFF + "stop=2", "duration=1.12"]
    wick("run", CALM, "-o", "a.vdb", set=[*settings, "fire.voxel_size=0.05"])
    speeds = [value_at(grids("a.vdb")["vel"], (x, 0.5, 0.24 * x))[2] for x in (0.25, 0.75)]
    assert 0.3 < speeds[0] < 0.7 and 0.9 < speeds[1] < 1.6


@pytest.mark.parametrize(
    "paint, cause",
    [
        ("{material: wax}", 'no material is named "wax"; it holds "oil" "stone"'),
        ("{weight: middle}", 'its bones are "left" "right"'),
        ("{texture: nowhere.png}", "nowhere.png"),
        ("{vertex_color: true, channel: blue}", "paint"),
    ],
)
def test_paint_that_is_not_there_is_named(wick, paint, cause):
    Path("s.yaml").write_text(f"particles: {{p: {{rate: 9, shape: {{type: mesh, file: it.gltf, paint: {paint}}}}}}}")
    assert cause in wick("check", "s.yaml", status=2).stderr
