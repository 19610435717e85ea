"""The add-on, and what Wick and Blender make of each other's files, in PyPI's Blender."""

import runpy
from pathlib import Path

import numpy as np
import pyopenvdb
import pytest
import yaml
from conftest import WICK
from fogs import block, moments, staged, volume
from pytest import approx
from readers import ROOT, grids, image, write_exr
from studio import WITH_IT, in_studio
from test_lens import spot_of

pytestmark = pytest.mark.long

PRELUDE = f"""
import os, sys, time, bpy
from pathlib import Path
sys.dont_write_bytecode = True
sys.path.append({str(ROOT / "docs")!r})
from walking_figure import *
"""
ALONE = """
def alone(thing, name):
    for each in bpy.data.objects:
        each.hide_render = each != thing
    bpy.context.scene.render.film_transparent = True
    bpy.context.scene.cycles.filter_width = 1
    render(name, 8)
"""
NAME = 'Zoë "火".001'


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    path = tmp_path_factory.mktemp("extension") / "wick-blender.zip"
    runpy.run_path(ROOT / "integrations" / "blender" / "pack.py")["pack"](Path(WICK), path)
    return path


def outline(path):
    """The centre of its alpha, and its first and last column and row."""
    alpha = image(path)[..., 3]
    rows, columns = np.nonzero(alpha > 0.5)
    return [*spot_of(np.stack([alpha] * 2, -1))[1], columns.min(), columns.max(), rows.min(), rows.max()]


def test_a_walking_figure_burns_and_lines_up_through_every_format(wick, extension):
    script = """
main(sys.argv[1], "10", "480", "4", "0.03")
scene = bpy.context.scene
geometry = scene.wick.points.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
result = len(geometry.pointcloud.attributes["velocity"].data)
del geometry
alone(scene.wick.volume, "flames")
alone(bpy.data.objects[NAME], "figure")
for thing in (scene.wick.volume, scene.wick.points):
    bpy.data.objects.remove(thing)
for thing in bpy.data.objects:
    thing.hide_render = False
bpy.ops.wm.usd_export(filepath=os.path.abspath("shot.usdc"), export_animation=True)
bpy.ops.wm.alembic_export(filepath=os.path.abspath("shot.abc"), start=1, end=10, as_background_job=False)
one_take = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False}
bpy.ops.export_scene.fbx(filepath="shot.fbx", bake_anim_simplify_factor=0, **one_take)
"""
    sparks = in_studio(PRELUDE + ALONE + script, extension)
    [scene] = Path("figure_wick").glob("*/scene.yaml")
    keys = yaml.safe_load(scene.read_text())
    assert sparks > 5 and list(keys["fire"]["sources"]) == [NAME] and list(keys["solids"]) == ["Plane", NAME]

    bare = ["particles=", "render={size: [480, 270], background: transparent, lighting: none, layers: [emission]}"]
    wick("run", scene, "--frames", 10, "-o", "fire.exr", "-o", "fire.vdb", set=bare)
    baked = grids(scene.parent / "frames" / "fire.0010.vdb")["temperature"]
    assert baked.activeVoxelCount() == grids("fire.vdb")["temperature"].activeVoxelCount() > 1000
    wick(
        "run",
        "fire.vdb",
        "--frames",
        10,
        "-o",
        "flames_wick.exr",
        set=[*bare, f"camera={yaml.safe_dump(keys['camera'], default_flow_style=True)}", "duration=1", "lights={}"],
    )
    gain = 2 ** pyopenvdb.readMetadata("fire.vdb")["wick_exposure"]
    ours, theirs = spot_of(image("flames_wick.exr")[..., 4:]), spot_of(image("flames.exr"))
    assert theirs[0] == approx(gain * ours[0], rel=0.1) and theirs[1] == approx(ours[1], abs=1)

    expected = outline("figure.exr")
    wick("run", scene, "--frames", 10, "-o", "own.exr", set=[*bare, "fire=", "solids.Plane="])
    assert outline("own.exr") == approx(expected, abs=1)
    for file, name in (("shot.usdc", NAME), ("shot.abc", "Rig"), ("shot.fbx", NAME)):
        solids = {"a": {"shape": {"type": "mesh", "file": file, "object": name}}}
        wick(
            "run",
            staged({"size": [480, 270]}, camera={"file": file}, solids=solids),
            "--frames",
            10,
            "-o",
            "a.exr",
            **WITH_IT,
        )
        assert outline("a.exr") == approx(expected, abs=1), file


def test_a_bake_runs_in_the_background_and_resumes_after_a_cancel(extension):
    script = """
build(sys.argv[1], 30, 64)
from bl_ext.user_default.wick_fire import bake
scene = bpy.context.scene
scene.wick.fire.voxel_size = 0.04
bpy.ops.wick.fire()
folder = bake.running.folder
while bake.poll() and bake.running.done < 4:
    time.sleep(0.005)
bpy.ops.wick.cancel()
stamps = lambda: [path.stat().st_mtime_ns for path in sorted(folder.glob("frames/*.vdb"))]
result = {"cancelled": stamps(), "shown": scene.wick.volume is not None}
bpy.ops.wick.bake(wait=True)
result["resumed"] = stamps()
(folder / "frames/sparks.0030.ply").rename("resumed.ply")
scene.wick.timing.seed = 1
bpy.ops.wick.bake(wait=True)
result["again"] = stamps()
result["same"] = (folder / "frames/sparks.0030.ply").read_bytes() == Path("resumed.ply").read_bytes()
result["objects"] = sorted(thing.name for thing in scene.objects if thing.name.startswith("Wick"))
bpy.data.objects[NAME].wick.source.mass = bpy.data.objects[NAME].wick.source.power = 1
try:
    bpy.ops.wick.bake(wait=True)
except RuntimeError as failure:
    result["failure"] = str(failure)
"""
    found = in_studio(PRELUDE + script, extension)
    kept = len(found["cancelled"])
    assert 4 <= kept < 30 and found["shown"] and found["resumed"][: kept - 1] == found["cancelled"][:-1]
    assert len(found["resumed"]) == 30 and min(found["again"]) > max(found["resumed"]) and found["same"]
    assert found["objects"] == ["Wick Fire", "Wick Sparks"] and "mass" in found["failure"]


def test_units_fields_keyframes_and_every_panels_keys_reach_the_scene_file(wick, extension):
    script = """
figure = build(sys.argv[1], 3, 64)
scene = bpy.context.scene
scene.frame_start, scene.frame_end, scene.render.fps, scene.unit_settings.scale_length = 101, 104, 25, 0.5
figure.wick.role, figure.wick.vertex_group = "BURNING", "head"
for frame, power in ((101, 10), (104, 40)):
    figure.wick.source.power = power
    figure.keyframe_insert("wick.source.power", frame=frame)
for kind in ("WIND", "FORCE", "VORTEX", "TURBULENCE", "DRAG", "MAGNET"):
    bpy.ops.object.effector_add(type=kind, location=(2, 0, 0))
    bpy.context.object.field.use_max_distance, bpy.context.object.field.distance_max = kind == "WIND", 3
scene.wick.domain = add("Domain", None)
for group in (scene.wick.timing, scene.wick.fire, scene.wick.look):
    for key in set(type(group).order) - {"voxel_size", "velocity_voxel_scale", "substeps"}:
        setattr(group, key, getattr(group, key))
bpy.ops.wick.export()
class Layout:
    def __getattr__(self, name):
        return lambda *_, **__: (self, self) if name == "panel" else self
    def prop(self, owner, key):
        result.append(owner.bl_rna.properties[key].name)
result = []
bpy.context.view_layer.objects.active = figure
for name in ("wick", "object", "fire", "look", "sparks"):
    getattr(bpy.types, "WICK_PT_" + name).draw(type("Panel", (), {"layout": Layout()}), bpy.context)
"""
    drawn = in_studio(PRELUDE + script, extension)
    assert {"Role", "Fuel", "Power", "Soot Decay", "Wrinkles", "Rate", "Warm Up"} <= set(drawn)
    [scene] = Path("figure_wick").glob("*/scene.yaml")
    keys = yaml.safe_load(scene.read_text())
    fire = keys["fire"]
    assert (keys["fps"], keys["duration"], keys["export"]["scale"]) == (25, 0.16, 2) and fire["bounds"]["max"] == [
        0.5
    ] * 3
    assert sorted(force["type"] for force in fire["forces"]) == ["attract", "drag", "flow", "random", "vortex"]
    assert [force["position"] for force in fire["forces"] if force["type"] == "vortex"] == [[1, 0, 0]]
    assert [fire["sources"][NAME]["power"]["over_time"][time] for time in ("0.04", "0.16")] == [10, 40]
    assert fire["sources"][NAME]["shape"]["file"] != keys["solids"][NAME]["shape"]["file"]
    assert "4 frames" in wick("check", scene).stdout


IMPORTED = """
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
bpy.ops.object.volume_import(filepath=os.path.abspath("cloud.vdb"))
material = bpy.data.materials.new("cloud")
tree = material.node_tree
tree.nodes.remove(tree.nodes["Principled BSDF"])
shader = tree.nodes.new("ShaderNodeVolumePrincipled")
tree.links.new(shader.outputs[0], tree.nodes["Material Output"].inputs["Volume"])
bpy.context.object.data.materials.append(material)
scene.camera = add("Camera", bpy.data.cameras.new("Camera"))
scene.camera.location, scene.camera.rotation_euler = (0, -9, 0), (math.pi / 2, 0, 0)
scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 4
scene.render.resolution_x = scene.render.resolution_y = 40
scene.render.film_transparent, scene.cycles.filter_width = True, 1
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 256, False
def finish():
    scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", os.path.abspath("cycles.exr")
    bpy.ops.render.render(write_still=True)
"""


def test_cycles_blurs_an_imported_volume_as_far_as_it_moves(wick):
    fog = volume("a.vdb", block("density", 0.1, 16, 0.05), block("vel", (12.0, 0.0, 0.0), 48, 0.05))
    wick("run", staged(volumes={"a": fog}), "--frames", 1, "-o", "cloud.vdb", "-o", "sharp.exr")
    script = """
density = tree.nodes.new("ShaderNodeAttribute")
density.attribute_name, shader.inputs["Density"].default_value = "density", 0
tree.links.new(density.outputs["Fac"], shader.inputs["Emission Strength"])
scene.render.use_motion_blur, scene.render.motion_blur_shutter, scene.cycles.volume_biased = True, 1, True
finish()
"""
    in_studio(PRELUDE + IMPORTED + script)
    sharp, blurred = moments(image("sharp.exr")[..., 3]), moments(image("cycles.exr")[..., 0])
    assert np.sqrt(12 * (blurred[2] - sharp[2])) == approx(12 / 24, rel=0.1)


@pytest.mark.parametrize("anisotropy", [0, 0.5])
def test_a_cloud_under_an_environment_is_within_5_per_cent_of_cycles(wick, anisotropy):
    rows, columns = np.indices((64, 128))
    sky = (
        np.where(rows[..., None] < 32, [0.3, 0.5, 1], [0.3, 0.2, 0.1])
        * (1 + 0.8 * np.cos(columns / 128 * 2 * np.pi))[..., None]
    )
    sky[18:20, 80:82] += [500, 450, 350]
    write_exr("sky.exr", sky)
    cloud = block("density", 0.0, 2, 0.06)
    x, y, z = (np.indices((48, 48, 48)) - 23.5) * 0.06
    lumps = [(0, 0, 0, 0.9), (0.6, -0.3, 0.4, 0.6), (-0.7, -0.2, -0.2, 0.6)]
    inside = np.max([r - np.sqrt((x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2) for a, b, c, r in lumps], axis=0)
    cloud.copyFromArray(np.float32(4 * np.clip(inside / 0.2, 0, 1)), (-24, -24, -24))
    fog = volume("cloud.vdb", cloud, look={"smoke_color": 0.9, "anisotropy": anisotropy})
    scene = staged(
        {"lighting": "photons"}, volumes={"a": fog}, lights={"a": {"type": "environment", "file": "sky.exr"}}
    )
    wick("run", scene, "--frames", 1, "-o", "wick.exr")
    script = f"""
shader.inputs["Color"].default_value, shader.inputs["Anisotropy"].default_value = (0.9, 0.9, 0.9, 1), {anisotropy}
scene.cycles.volume_bounces = scene.cycles.max_bounces = 128
scene.cycles.sample_clamp_indirect = 0
scene.world = bpy.data.worlds.new("sky")
picture = scene.world.node_tree.nodes.new("ShaderNodeTexEnvironment")
picture.image = bpy.data.images.load(os.path.abspath("sky.exr"))
scene.world.node_tree.links.new(picture.outputs[0], scene.world.node_tree.nodes["Background"].inputs[0])
finish()
"""
    in_studio(PRELUDE + IMPORTED + script)
    ours, theirs = (image(name)[..., :3].reshape(10, 4, 10, 4, 3).mean((1, 3)) for name in ("wick.exr", "cycles.exr"))
    print(ours.sum((0, 1)) / theirs.sum((0, 1)), np.abs(ours - theirs).sum() / theirs.sum())
    assert (
        ours.sum((0, 1)) == approx(theirs.sum((0, 1)), rel=0.05) and np.abs(ours - theirs).sum() < 0.05 * theirs.sum()
    )
