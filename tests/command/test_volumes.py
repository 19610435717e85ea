"""Volumes that come from files."""

from pathlib import Path

import numpy as np
import pyopenvdb as vdb
import pytest
import yaml
from readers import SCENES, image

FRONT = ["camera={position: [0, -9, 0], look_at: [0, 0, 0], height: 4}", "render.size=[40, 40]"]
FRONT += ["render.background=transparent", "render.lighting=none", "lights={}", "render.ambient=0"]


def cube(name, value=2.0, transform=None, half=False):
    """Ten voxels a side, from the origin on."""
    grid = vdb.FloatGrid()
    grid.fill((0, 0, 0), (9, 9, 9), value)
    grid.name, grid.saveFloatAsHalf = name, half
    grid.transform = transform or vdb.createLinearTransform(0.1)
    return grid


def seen(wick, scene="a.vdb", *settings, frame=1):
    wick("run", scene, "-o", "out.exr", "--frames", frame, set=[*FRONT, *settings])
    return image("out.exr")


def middle_of(picture):
    across = (np.arange(40) + 0.5) / 10 - 2
    alpha = picture[..., 3]
    return [alpha.sum(0) @ across / alpha.sum(), -(alpha.sum(1) @ across) / alpha.sum()]


@pytest.mark.parametrize("export", ["{}", "{up_axis: y, scale: 100, temperature_unit: 1, half: false}"])
@pytest.mark.parametrize("name", ["bonfire.yaml", "smoke-and-wall.yaml"])
def test_a_frame_rendered_from_its_vdb_is_the_direct_render(wick, name, export):
    quick = ["fire.voxel_size=0.04", "render.size=[64, 64]", "render.photons.count=40000", f"export={export}"]
    wick("run", SCENES / name, "--frames", 20, "-o", "direct.exr", "-o", "f.vdb", set=quick)
    scene = yaml.safe_load((SCENES / name).read_text())
    scene["volumes"] = {"fire": {"file": "f.vdb"}}
    del scene["fire"]
    Path("s.yaml").write_text(yaml.safe_dump(scene))
    wick("run", "s.yaml", "--frames", 1, "-o", "again.exr", set=quick[1:])
    direct = image("direct.exr")[..., :3]
    assert np.linalg.norm(image("again.exr")[..., :3] - direct) < 0.02 * np.linalg.norm(direct)


@pytest.mark.parametrize("half", [False, True])
def test_density_is_extinction_under_any_transform(wick, half):
    turned = vdb.createLinearTransform([[0, 0.05, 0, 0], [-0.1, 0, 0, 0], [0, 0, 0.08, 0], [0.2, 0, -1, 1]])
    vdb.write("a.vdb", [cube("smoke", transform=turned, half=half)])
    picture = seen(wick, "a.vdb", "volumes.volume.look.smoke_density=1")
    assert middle_of(picture) == pytest.approx([-0.25, -0.64], abs=0.02)
    assert picture[26, 17, 3] == pytest.approx(1 - np.exp(-2 * 0.5), abs=0.01)


def test_houdinis_files_are_y_up_and_a_scene_can_place_them(wick):
    vdb.write("a.vdb", [cube("density")], metadata={"creator": "Houdini/SOP_OpenVDB_Write"})
    assert middle_of(seen(wick)) == pytest.approx([0.45, 0.45], abs=0.02)
    placed = ["volumes.volume.position=[-1, 0, 0.5]", "volumes.volume.rotation=[90, 0, 0]", "volumes.volume.scale=2"]
    assert middle_of(seen(wick, "a.vdb", *placed)) == pytest.approx([-0.1, -0.4], abs=0.04)


@pytest.mark.parametrize("name, value", [("temperature", 1900), ("temperature", 2.5), ("flames", 1), ("heat", 0.3)])
def test_the_usual_names_and_units_give_the_same_flame(wick, name, value):
    centred = vdb.createLinearTransform(0.1)
    centred.translate((0.05, 0.05, 0.05))
    vdb.write("a.vdb", [cube("density", 20, centred), cube(name, value, centred)])
    picture = seen(wick, "a.vdb", "volumes.volume.look={smoke_density: 1, brightness: 1, contrast: 1, smoke_color: 0}")
    assert picture[15, 24, 0] == pytest.approx(1900 / 2000, rel=0.08)


def test_a_sequence_sets_the_length_and_a_gap_in_it_is_named(wick):
    for number in (7, 8, 9):
        vdb.write(f"a b.{number:03}.vdb", [cube("density", number - 6.0)])
    assert "3 frames" in wick("check", "a b.###.vdb").stdout
    picture = seen(wick, "a b.###.vdb", "volumes.volume.look.smoke_density=1", frame=2)
    assert picture[15, 24, 3] == pytest.approx(1 - np.exp(-2), abs=0.01)
    Path("a b.008.vdb").unlink()
    assert "a b.008.vdb is missing" in wick("check", "a b.###.vdb", status=2).stderr


def test_a_second_volume_adds_its_smoke_and_its_own_glow(wick):
    vdb.write("a.vdb", [cube("density", 1), cube("temperature", 2000)])
    look = "look: {smoke_density: 1, contrast: 0, gas_glow: 0, smoke_color: 0, brightness: "
    Path("s.yaml").write_text(
        f"volumes: {{a: {{file: a.vdb, {look}1}}}}, b: {{file: a.vdb, position: [0, -2, 0], {look}3}}}}}}"
    )
    red, _, _, alpha = seen(wick, "s.yaml")[15, 24]
    assert alpha == pytest.approx(1 - np.exp(-2), abs=0.01)
    assert red == pytest.approx((1 - np.exp(-1)) * (3 + np.exp(-1)), rel=0.08)


def test_a_level_set_or_a_fog_is_a_solid_and_a_source(wick):
    ball = vdb.createLevelSetSphere(0.5, center=(0.5, 0, 0), voxelSize=0.05)
    ball.name = "ball"
    vdb.write("a.vdb", [ball, cube("density")])
    Path("s.yaml").write_text("solids: {it: {shape: {type: mesh, file: a.vdb, object: ball}}}")
    assert seen(wick, "s.yaml")[..., 3].sum() / 100 == pytest.approx(np.pi / 4, rel=0.02)
    Path("s.yaml").write_text(
        "fire: {voxel_size: 0.05, floor: false, soot_decay: 0, look: {smoke_density: 1}, sources: {it: {fuel: {}, "
        "soot: 1, noise: 0, temperature: 0, shape: {type: mesh, file: a.vdb, object: density}}}}"
    )
    assert seen(wick, "s.yaml")[15, 24, 3] == pytest.approx(1 - np.exp(-1.08), abs=0.02)


def test_a_file_without_the_fog_that_is_wanted_is_listed(wick):
    ball = vdb.createLevelSetSphere(0.5, voxelSize=0.1)
    ball.name = "density"
    vdb.write("a.vdb", [ball])
    assert "holds density (level set)" in wick("check", "a.vdb", status=2).stderr
    vdb.write("a.vdb", [cube("rho"), cube("k")])
    assert "rho (float), k (float)" in wick("check", "a.vdb", status=2).stderr
    assert "named dens;" in wick("check", "a.vdb", set=["volumes.volume.density=dens"], status=2).stderr
    wick("check", "a.vdb", set=["volumes.volume.density=rho"])
    Path("a.vdb").write_bytes(Path("a.vdb").read_bytes()[:-900])
    assert "cut off" in wick("check", "a.vdb", status=2).stderr
