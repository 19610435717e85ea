import csv
import json
from pathlib import Path

import meshio
import numpy as np
import OpenImageIO as oiio
import pyopenvdb
import pytest
from readers import SCENES, image, write_image

FLAT = {"camera": {"position": [0, -5, 0], "look_at": [0, 0, 0], "height": 2}, "lights": {}}


def scene(particles, **keys):
    Path("s.yaml").write_text(json.dumps({"fps": 10, "duration": 1, "particles": particles, **keys}))
    return "s.yaml"


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def columns(path, *names):
    return np.array([[float(row[name]) for name in names] for row in rows(path)])


def write_grids(path, voxel_size, corner, **arrays):
    made = []
    for name, values in arrays.items():
        grid = pyopenvdb.Vec3SGrid() if values.ndim == 4 else pyopenvdb.FloatGrid()
        grid.copyFromArray(values.astype(np.float32), ijk=corner)
        grid.name, grid.transform = name, pyopenvdb.createLinearTransform(voxel_size)
        made.append(grid)
    pyopenvdb.write(path, made)


THROWN = {
    "still": {"count": 2, "life": 9},
    "thrown": {"count": 3, "life": 2, "position": [1, 2, 3], "velocity": [4, 5, 6], "size": 0.5, "color": "#ff800040"},
}


def test_a_csv_has_a_row_for_each_live_particle(wick):
    wick("run", scene(THROWN), "-o", "a.csv")
    assert Path("a.csv").read_text().startswith("system,id,x,y,z,vx,vy,vz,age,life,size,r,g,b,a\n")
    found = rows("a.csv")
    assert [row["system"] + row["id"] for row in found] == ["still0", "still1", "thrown0", "thrown1", "thrown2"]
    expected = [5, 7, 9, 4, 5, 6, 1, 2, 0.5, 1, 0.215861, 0, 64 / 255]
    assert [float(value) for value in list(found[4].values())[2:]] == pytest.approx(expected, rel=1e-5)


def test_a_ply_has_the_same_particles_in_the_exports_axes(wick):
    wick("run", scene(THROWN, export={"up_axis": "y", "scale": 100}), "-o", "a.ply")
    points = meshio.read("a.ply")
    assert len(points.points) == 5 and points.points[4] == pytest.approx([500, 900, -700])
    assert " ".join(points.point_data) == "vx vy vz radius red green blue alpha age life id system"
    last = [values[4] % 256 if values.itemsize == 1 else values[4] for values in points.point_data.values()]
    assert last == pytest.approx([400, 600, -500, 25, 255, 128, 0, 64, 1, 2, 2, 1])


def test_a_frame_with_no_particles_still_has_its_files(wick):
    wick("run", scene({"late": {"start": 5}}), "-o", "a.ply", "-o", "a.csv")
    assert rows("a.csv") == [] and Path("a.ply").read_text().endswith("end_header\n")
    assert "element vertex 0\n" in Path("a.ply").read_text()


@pytest.mark.parametrize(
    ("name", "stored"),
    [("a,b", None), ('say "hi"', None), ("x\nend_header", None), ("Glut ü", None), ("=1+1", "'=1+1"), ("@A1", "'@A1")],
)
def test_a_systems_name_stays_text(wick, name, stored):
    wick("run", scene({name: {"count": 1, "life": 9}}), "-o", "a.csv", "-o", "a.ply")
    assert [(row["system"], row["a"]) for row in rows("a.csv")] == [(stored or name, "1")]
    assert len(meshio.read("a.ply").points) == 1


def test_a_flow_from_a_vdb_carries_particles_round_its_circles(wick):
    x, y, z = np.mgrid[-15:16, -15:16, -3:4] * 0.1
    write_grids("flow.vdb", 0.1, (-15, -15, -3), density=1 + z, vel=np.stack([-y, x, 0 * z + 0.125], axis=3))
    tracer = {"count": 1, "life": 9, "position": [1, 0, 0], "forces": [{"type": "flow", "file": "flow.vdb"}]}
    wick("run", scene({"tracer": tracer}), "-o", "a.csv")
    assert columns("a.csv", "x", "y", "z")[0] == pytest.approx([np.cos(1), np.sin(1), 0.125], abs=1e-3)


def test_eddies_from_a_vdb_drift_up_the_gradient_of_their_diffusivity(wick):
    x = np.mgrid[-12:13, -12:13, -12:13][0] * 0.5
    write_grids("k.vdb", 0.5, (-12, -12, -12), k=0.5 + 0.08 * x, other=x * x + 1)
    dye = {"count": 40000, "life": 9, "forces": [{"type": "eddy", "file": "k.vdb", "grid": "k"}]}
    wick("run", scene({"dye": dye}), "-o", "a.csv")
    places = columns("a.csv", "x", "y", "z")
    assert places.mean(axis=0) == pytest.approx([0.08, 0, 0], abs=0.015)
    assert places.var(axis=0) == pytest.approx([1 + 0.08**2] * 3, rel=0.03)


@pytest.mark.parametrize(
    ("force", "message"),
    [
        ({"type": "flow", "file": "gone.vdb"}, "No such file"),
        ({"type": "flow", "file": "k.vdb"}, "expected one vec3s grid"),
        ({"type": "eddy", "file": "k.vdb"}, "the file holds k (float), nan (float)"),
        ({"type": "eddy", "file": "k.vdb", "grid": "nan"}, "holds the value"),
        ({"type": "eddy", "file": "s.yaml"}, "not a VDB file"),
        *(({"type": "eddy", "file": f"cut{tenths}.vdb", "grid": "k"}, "cut off") for tenths in (0, 1, 3, 6, 9)),
    ],
)
def test_a_field_that_cannot_serve_is_named_with_the_cause(wick, force, message):
    noise = np.random.default_rng(1).random((9, 9, 9))
    write_grids("k.vdb", 1, (0, 0, 0), k=noise, nan=noise * np.inf)
    whole = Path("k.vdb").read_bytes()
    for tenths in range(10):
        Path(f"cut{tenths}.vdb").write_bytes(whole[: len(whole) * tenths // 10])
    error = wick("check", scene({"dye": {"forces": [force]}}), status=2).stderr
    assert "particles.dye.forces.0.file" in error and message in error


def test_a_texture_stands_upright_and_a_flipbook_plays_from_the_top_left(wick):
    sheet = np.zeros((64, 64, 4))
    colours = [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 1, 1]]
    for cell, colour in enumerate(colours):
        sheet[32 * (cell // 2) :, 32 * (cell % 2) :][:16, :32] = colour
    write_image("sheet.png", sheet)
    card = {"count": 1, "life": 0.41, "size": 1, "draw": {"texture": "sheet.png", "cells": [2, 2]}}
    render = {"size": [32, 32], "background": "transparent"}
    wick("run", scene({"card": card}, duration=0.4, render=render, **FLAT), "-o", "f#.exr")
    for cell, colour in enumerate(colours):
        picture = image(f"f{cell + 1}.exr")
        assert picture[12, 16] == pytest.approx(colour, abs=0.01) and picture[20, 16, 3] == 0
        assert picture[..., 3].sum() == pytest.approx(16 * 8, rel=0.1)


@pytest.mark.parametrize(
    ("saved", "message"), [(None, "No such file"), (b"", "gone.png"), (b"\x89PNG\r\n", "gone.png")]
)
def test_a_missing_or_broken_texture_is_named_by_its_key(wick, saved, message):
    if saved is not None:
        Path("gone.png").write_bytes(saved)
    error = wick("check", scene({"card": {"draw": {"texture": "gone.png"}}}), status=2).stderr
    assert "particles.card.draw.texture" in error and message in error


def test_the_particles_layer_is_what_the_particles_add(wick):
    glow = {"count": 50, "life": 9, "shape": {"type": "sphere"}, "draw": {"blend": "add"}, "size": 0.2}
    render = {"size": [32, 32], "background": 0.25, "layers": ["particles"]}
    wick("run", scene({"glow": glow}, render=render, **FLAT), "-o", "a.exr")
    names = oiio.ImageInput.open("a.exr").spec().channelnames
    channel = dict(zip(names, np.moveaxis(image("a.exr"), 2, 0), strict=True))
    assert channel["G"].max() > 1 and channel["G"] == pytest.approx(channel["particles.G"] + 0.25, rel=0.002)


def test_stats_count_the_particles(wick):
    wick("run", SCENES / "fountain.yaml", "--stats", "s.json", set=["particles.drops.rate=600", "duration=0.05"])
    assert [frame["particles"] for frame in json.loads(Path("s.json").read_text())["frames"]] == [10, 20, 30]
