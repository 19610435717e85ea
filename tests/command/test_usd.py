"""USD in and out, through Pixar's own library; and NanoVDB through its tools."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from fogs import shown, staged
from pytest import approx
from readers import SCENES, files, grids, image, value_at
from studio import WITH_IT, in_studio
from test_lens import WIDE, marker, spot_of

NAME = 'Zoë "火".001'
STAGE = """#usda 1.0
(metersPerUnit = 0.01; upAxis = "Y"; timeCodesPerSecond = 30; subLayers = [@lens.usda@])
def Xform "Rig" {
    double3 xformOp:translate.timeSamples = {0: (0, 0, 0), 30: (60, 0, 0)}
    uniform token[] xformOpOrder = ["xformOp:translate"]
    def Mesh "Sign" (displayName = 'Zoë "火".001') {
        int[] faceVertexCounts = [4]
        int[] faceVertexIndices = [0, 1, 2, 3]
        point3f[] points.timeSamples = {
            0: [(-10, -10, 0), (10, -10, 0), (10, 10, 0), (-10, 10, 0)],
            30: [(-10, 30, 0), (10, 30, 0), (10, 50, 0), (-10, 50, 0)]}
    }
    def Mesh "Hidden" {
        token visibility = "invisible"
        int[] faceVertexCounts = [3]
        int[] faceVertexIndices = [0, 1, 2]
        point3f[] points = [(0, 0, 0), (90, 0, 0), (0, 90, 0)]
    }
}
"""
LENS = """#usda 1.0
(timeCodesPerSecond = 30)
def Camera "Eye" {
    float focalLength.timeSamples = {0: 40, 30: 80}
    float horizontalAperture = 30
    float horizontalApertureOffset = 3
    double3 xformOp:translate = (0, 0, 400)
    uniform token[] xformOpOrder = ["xformOp:translate"]
}
"""


def write_stage(**shape):
    Path("a.usda").write_text(STAGE)
    Path("lens.usda").write_text(LENS)
    solids = {"a": {"shape": {"type": "mesh", "file": "a.usda", **shape}, "color": 1}}
    return staged(WIDE, camera={"file": "a.usda"}, solids=solids)


@pytest.mark.parametrize("shape", [{}, {"object": NAME}, {"object": "/Rig/Sign"}])
def test_a_stage_gives_a_deforming_mesh_and_a_zooming_camera(wick, shape):
    wick("run", write_stage(**shape), "--frames", 12, "-o", "a.exr", **WITH_IT)
    light, centre, _ = spot_of(image("a.exr"))
    assert centre == approx([80 + 0.3 * 80 - 16, 60 - 0.2 * 80], abs=0.1) and light == approx(16**2, rel=0.02)


def test_a_stages_layers_are_not_overwritten(wick):
    assert "is also the input" in wick("run", write_stage(), "-o", "lens.usda", status=2, **WITH_IT).stderr


def test_what_stands_in_the_way_of_a_stage_is_named(wick):
    def refusal(**options):
        return wick("check", "s.yaml", status=2, **(options or WITH_IT)).stderr

    write_stage(object="Lost")
    assert 'no object is named "Lost"; it holds' in refusal()
    assert "pip install usd-core" in refusal(env={**os.environ, "WICK_PYTHON": "/usr/bin/python3"})
    assert "no-python does not start" in refusal(env={**os.environ, "WICK_PYTHON": "no-python"})
    write_stage()
    Path("lens.usda").unlink()
    assert "lens.usda" in refusal()
    Path("a.usda").write_text(STAGE[:300])
    assert "a.usda: it is not a whole USD file" in refusal()
    Path("a.usda").unlink()
    assert "a.usda: No such file" in refusal()


READ_BACK = """
import sys
from pxr import Usd, UsdGeom, UsdVol
stage = Usd.Stage.Open(sys.argv[1])
[points] = [UsdGeom.Points(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Points)]
fields = UsdVol.Volume.Get(stage, "/Wick/Volume").GetFieldPaths()
density = UsdVol.OpenVDBAsset.Get(stage, fields["density"])
result = {
    "range": [stage.GetStartTimeCode(), stage.GetEndTimeCode(), stage.GetTimeCodesPerSecond()],
    "fields": sorted(fields),
    "file": density.GetFilePathAttr().Get(1002).resolvedPath,
    "name": points.GetPrim().GetDisplayName(),
    "points": [list(point) for point in points.GetPointsAttr().Get(1002)],
    "ids": list(points.GetIdsAttr().Get(1002)),
}
"""


@pytest.mark.parametrize("export", [{}, {"up_axis": "y", "scale": 100}])
def test_a_written_stage_holds_the_volumes_the_points_and_the_camera(wick, export):
    camera = {"position": {"over_time": {0: [1, -4, 1], 1: [3, -3, 2]}}, "look_at": [0, 0, 0], "shift": [0.1, 0.05]}
    camera |= {"focal_length": {"over_time": {0: 40, 1: 90}}, "f_stop": 2}
    fire = {"voxel_size": 0.1, "sources": {"a": {"shape": {"type": "sphere"}, "position": [0, 0, 1]}}}
    keys = {"fire": fire, "particles": {NAME: {"rate": 50, "speed": 1, "spread": 90}}}
    scene = staged(WIDE, duration=0.125, camera=camera, export=export | {"first_frame": 1001}, **keys)
    stage = 'out/a @"b".usda'
    wick("run", scene, "-o", stage, "-o", "#.csv")
    found = in_studio(READ_BACK, stage)
    assert found["range"] == [1001, 1003, 24] and found["name"] == NAME
    assert found["fields"] == ["density", "flame", "flame_color", "temperature", "vel"]
    assert found["file"].endswith("_usd/volume.1002.vdb") and grids(found["file"])["temperature"].activeVoxelCount()
    table = np.loadtxt("1002.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3, 4))
    assert np.column_stack([found["ids"], found["points"]]) == approx(table) and len(table) > 2
    expected = spot_of(shown(wick, frame=2, render=WIDE, camera=camera, **marker("solid")))
    again = staged(WIDE, camera={"file": stage, "time_offset": -1000 / 24}, **marker("solid"))
    wick("run", again, "--frames", 2, "-o", "again.exr", **WITH_IT)
    assert np.hstack(spot_of(image("again.exr"))) == approx(np.hstack(expected), rel=2e-3)


def test_a_farm_writes_the_same_stage(wick):
    scene = SCENES / "tiny.yaml"
    wick("run", scene, "-o", "run/a.usda")
    wick("farm", scene, "--local", "--cache", "cache", "--jobs", 2, "-o", "farm/a.usda")
    made = [name[4:] for name in files() if name.startswith("run/")]
    assert made == [name[5:] for name in files() if name.startswith("farm/")] and len(made) > 2
    assert all(Path("run", name).read_text() == Path("farm", name).read_text() for name in made if ".usda" in name)


def test_nanovdbs_tools_find_the_same_voxels(wick):
    wick("run", SCENES / "calm.yaml", "-o", "a.nvdb", "-o", "a.vdb", set=["export.half=false"])
    subprocess.run(["nanovdb_validate", "a.nvdb"], check=True)
    subprocess.run(["nanovdb_convert", "a.nvdb", "back.vdb"], check=True)
    expected, found = grids("a.vdb"), grids("back.vdb")
    assert found.keys() == expected.keys() and expected["soot"].activeVoxelCount()
    for name, grid in found.items():
        assert grid.activeVoxelCount() == expected[name].activeVoxelCount()
        for voxel in list(expected[name].citerOnValues())[::97]:
            assert value_at(grid, expected[name].transform.indexToWorld(voxel.min)) == voxel.value


def test_velocity_is_vel_in_one_frame(wick):
    wind = ["fire.wind=[1, 2, 3]", "fps=50", "time_scale=0.5", "export="]
    wick("run", SCENES / "calm.yaml", "--frames", 1, "-o", "a.vdb", set=wind)
    found = grids("a.vdb")
    for voxel in list(found["vel"].citerOnValues())[::197]:
        point = found["vel"].transform.indexToWorld(voxel.min)
        assert value_at(found["velocity"], point) == approx(np.array(voxel.value) / 100, abs=2e-3)
    assert found["vel"].activeVoxelCount()
    flow = {"a": {"count": 1, "life": 9, "forces": [{"type": "flow", "file": "a.vdb"}]}}
    assert "good" in wick("check", staged(particles=flow)).stdout
