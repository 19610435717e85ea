"""Volumes that come from files."""

from pathlib import Path

import numpy as np
import pyopenvdb as vdb
import pytest
import yaml
from fogs import PLAIN, block, shown, staged, volume
from readers import SCENES, grids, image, value_at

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
        "fire: {voxel_size: 0.05, floor: false, soot_decay: 0, look: {smoke_density: 1, wrinkles: 0}, sources: {it: "
        "{fuel: {}, soot: 1, noise: 0, temperature: 0, shape: {type: mesh, file: a.vdb, object: density}}}}"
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


def test_the_look_and_the_camera_are_fitted_to_every_frame_of_a_sequence(wick):
    for number in range(1, 13):
        flash = number == 2
        held = [block("density", 4.0 if flash else 1.0), block("temperature", 1.0 if flash else 0.1)]
        vdb.write(f"a.{number:02}.vdb", held if number != 3 else [block("density", 1.0, low=(60, 0, 0))])
    wick("run", "a.##.vdb", "--frames", 2, "-o", "hot.vdb")
    assert value_at(grids("hot.vdb")["temperature"], (0, 0, 0)) == pytest.approx(1.9, rel=1e-3)
    wick("run", "a.##.vdb", "--frames", 3, "-o", "far.exr", set=FRONT[1:])
    assert image("far.exr")[..., 3].max() > 0.9


@pytest.mark.parametrize("name", ["Density", "DENSITY", "Smoke"])
def test_a_grid_is_found_in_any_letter_case(wick, name):
    held = volume("a.vdb", block(name, 1.0), block("Temperature", 2000.0), block("Other", 2.0))
    assert shown(wick, volumes={"a": held})[20, 20, [0, 3]] == pytest.approx(1 - np.exp(-1), rel=0.02)
    assert shown(wick, volumes={"a": held | {"density": "other"}})[20, 20, 3] == pytest.approx(1 - np.exp(-2), rel=0.01)
    solid = {"shape": {"type": "mesh", "file": "a.vdb", "object": name.swapcase()}}
    assert shown(wick, solids={"it": solid})[20, 20, 3] == 1


def test_the_very_name_comes_before_another_case_of_it(wick):
    held = volume("a.vdb", block("Density", 5.0), block("density", 1.0))
    assert shown(wick, volumes={"a": held})[20, 20, 3] == pytest.approx(1 - np.exp(-1), rel=0.01)


def shear(pattern, staggered):
    """The velocity (x, 2 y + 1, 3) as three grids; staggered, each on its own faces."""
    parts = []
    for axis, letter in enumerate("xyz"):
        part = block(pattern % letter, 0.0)
        places = (np.mgrid[-8:8, -8:8, -8:8][axis] + (0 if staggered else 0.5)) / 10
        part.copyFromArray([places, 2 * places + 1, 0 * places + 3][axis].astype("f4") + 1e-9, (-8, -8, -8))
        if staggered == "class":
            part.gridClass = vdb.GridClass.STAGGERED
        elif staggered:
            part.transform.translate(tuple(-0.05 * np.eye(3)[axis]))
        parts.append(part)
    return parts


@pytest.mark.parametrize(
    "pattern, staggered", [("vel.%s", None), ("Velocity_%s", "class"), ("vel_%s", "transform"), ("v%s", None)]
)
def test_a_velocity_may_be_three_grids(wick, pattern, staggered):
    vdb.write("a.vdb", [block("density", 1.0), *shear(pattern, staggered)])
    wick("run", "a.vdb", "-o", "out.vdb")
    assert value_at(grids("out.vdb")["vel"], (0.25, 0.15, 0.05)) == pytest.approx((0.25, 1.3, 3), rel=2e-3)
    dot = {"count": 1, "speed": 0, "position": [0.25, 0.15, 0], "forces": [{"type": "flow", "file": "a.vdb"}]}
    wick("run", staged(fps=1000, particles={"dot": dot}), "--frames", 1, "-o", "out.csv")
    row = np.genfromtxt("out.csv", delimiter=",", names=True)
    assert [row["x"] - 0.25, row["y"] - 0.15, row["z"]] == pytest.approx([0.25e-3, 1.3e-3, 3e-3], rel=0.02)


@pytest.mark.parametrize("empty", [1, 2, 3])
def test_any_file_of_a_sequence_may_have_no_grids(wick, empty):
    for number in (1, 2, 3):
        vdb.write(f"a.{number}.vdb", [] if number == empty else [cube("rho"), cube("k")])
    wick("run", "a.#.vdb", "-o", "out.#.exr", set=[*FRONT, "volumes.volume.density=rho"])
    assert [image(f"out.{number}.exr")[..., 3].any() for number in (1, 2, 3)] == [n != empty for n in (1, 2, 3)]
    assert "named dens;" in wick("check", "a.#.vdb", set=["volumes.volume.density=dens"], status=2).stderr


def test_a_sequence_in_regular_steps_holds_each_file_until_the_next(wick):
    for number in (1, 3, 5, 7):
        vdb.write(f"a.{number:04}.vdb", [cube("density", number / 10)])
    wick("run", "a.%04d.vdb", "-o", "out.#.exr", set=[*FRONT, "volumes.volume.look.smoke_density=1"])
    depths = [-np.log(1 - image(path)[15, 24, 3]) for path in sorted(Path().glob("*.exr"))]
    assert depths == pytest.approx([0.1, 0.1, 0.3, 0.3, 0.5, 0.5, 0.7, 0.7], abs=0.01)
    Path("a.0005.vdb").unlink()
    assert "a.0005.vdb is missing" in wick("check", "a.####.vdb", status=2).stderr


def test_a_file_whose_name_looks_numbered_opens(wick):
    vdb.write("smoke #1.vdb", [cube("density")])
    assert seen(wick, "smoke #1.vdb")[15, 24, 3] > 0.9


def test_a_grid_that_shares_anothers_voxels_is_read(wick):
    first = block("other", 1.0)
    second = first.copy()
    second.name = "density"
    assert shown(wick, volumes={"a": volume("a.vdb", first, second)})[20, 20, 3] == pytest.approx(0.632, rel=0.01)


def test_a_sequence_is_written_voxel_for_voxel(wick):
    for number in (1, 2):
        vdb.write(f"in.{number}.vdb", [cube("density", 3.0), cube("fuel", 0.5)] if number == 2 else [])
    wick("run", "in.#.vdb", "-o", "out.#.vdb", set=["export.grids=[density, temperature, vel, fuel]"])
    empty, full = grids("out.1.vdb"), grids("out.2.vdb")
    assert {name: grid.activeVoxelCount() for name, grid in empty.items()} == dict.fromkeys(full, 0)
    assert [full[name].activeVoxelCount() for name in ("density", "temperature", "vel", "fuel")] == [1000, 0, 0, 1000]
    assert full["density"].evalActiveVoxelBoundingBox() == ((0, 0, 0), (9, 9, 9))
    assert full["density"].evalMinMax() == (3, 3) and full["fuel"].evalMinMax() == (0.5, 0.5)
    for grid in [*empty.values(), *full.values()]:
        assert grid.transform.indexToWorld((9, 0, 0)) == pytest.approx((0.9, 0, 0), abs=1e-9)


@pytest.mark.parametrize("export", [{}, {"up_axis": "y", "scale": 100, "temperature_unit": 1, "half": False}])
@pytest.mark.parametrize("kind", ["fitted", "turned", "several", "fire"])
def test_exported_volumes_render_as_they_did(wick, kind, export):
    hot = volume("a.vdb", block("density", 1.0, 16), block("temperature", 2000.0, 16), position=[0.33, 0, 0.21])
    fog = volume("b.vdb", block("density", 2.0, 20, 0.05), position=[0, 0, -0.2])
    source = {"shape": {"type": "sphere", "radius": 0.4}, "fuel": {}, "soot": 1, "temperature": 0, "noise": 0}
    scene = {
        "fitted": {"volumes": {"a": hot | {"look": {}}}},
        "turned": {"volumes": {"a": hot | {"rotation": [10, 30, 0], "scale": 1.2}}},
        "several": {"volumes": {"a": hot, "b": fog}},
        "fire": {
            "volumes": {"a": hot | {"position": [0.3, 0, 0.2]}},  # off the fire's lattice, its hard edges would blur
            "fire": {"voxel_size": 0.1, "floor": False, "look": PLAIN | {"edge": 0}, "sources": {"it": source}},
        },
    }[kind]
    wick("run", staged(export=export, **scene), "--frames", 1, "-o", "direct.exr", "-o", "out.vdb")
    direct, again = image("direct.exr"), shown(wick, volumes={"a": {"file": "out.vdb"}})
    assert np.linalg.norm(again - direct) < (0.002 if kind == "fitted" else 0.04) * np.linalg.norm(direct)


def test_an_export_keeps_the_smoke_of_a_fine_volume_beside_a_vast_one(wick):
    fine = volume("a.vdb", block("density", 1000.0, voxel=0.01))
    corners = block("density", 1.0, 2, 0.5)
    corners.fill((400, 400, 400), (401, 401, 401), 1.0)
    vast = volume("b.vdb", corners, position=[0, 0, 100])
    wick("run", staged(volumes={"a": fine, "b": vast}), "--frames", 1, "-o", "out.vdb")
    density = grids("out.vdb")["density"]
    total = sum(each.value * each.count for each in density.citerOnValues()) * density.transform.voxelSize()[0] ** 3
    assert total == pytest.approx(1 + 2, rel=0.002)
