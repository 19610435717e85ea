"""Has Blender build a walking, skinned figure, set it on fire with the add-on, and draw it with Cycles.

    python walking_figure.py ZIP FRAMES WIDTH SAMPLES [VOXEL_SIZE]

It leaves figure.blend, the bake in figure_wick, and the last frame as cycles.png and cycles.exr.
"""

import math
import os
import sys
from typing import Any

import bpy
from mathutils import Matrix, Vector

NAME = 'Zoë "火".001'
# Each bone's head, tail, parent and radius, and how far it swings about Y, in degrees.
MIDDLE = {"body": ((0, 0, 0.95), (0, 0, 1.4), None, 0.15, 0), "head": ((0, 0, 1.62), (0, 0, 1.69), "body", 0.1, 0)}
SIDE = {
    "thigh": ((0, 0.09, 0.92), (0, 0.1, 0.5), "body", 0.08, 24),
    "shin": ((0, 0.1, 0.5), (0, 0.1, 0.07), "thigh", 0.058, 22),
    "arm": ((0, 0.2, 1.44), (0, 0.24, 1.15), "body", 0.05, -22),
    "forearm": ((0, 0.24, 1.15), (0.08, 0.25, 0.88), "arm", 0.04, -10),
}
STRIDE = 26  # frames


def add(name: str, data: Any) -> Any:
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def paint(thing: Any, grey: float) -> None:
    thing.data.materials.clear()
    thing.data.materials.append(bpy.data.materials.new("matte"))
    inputs = thing.data.materials[0].node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (grey, grey, grey, 1)
    inputs["Roughness"].default_value = 1


def add_limb(name: str, head: Vector, tail: Vector, radius: float) -> Any:
    bpy.ops.mesh.primitive_uv_sphere_add(segments=12, ring_count=9, radius=radius)
    limb = bpy.context.object
    for vertex in limb.data.vertices:
        vertex.co.z += math.copysign((tail - head).length / 2, vertex.co.z)
    limb.data.transform(Matrix.LocRotScale((head + tail) / 2, (tail - head).to_track_quat("Z", "Y"), None))
    limb.data.shade_smooth()
    limb.vertex_groups.new(name=name).add(range(len(limb.data.vertices)), 1, "REPLACE")
    return limb


def add_figure(frames: int) -> Any:
    bones: dict[str, Any] = dict(MIDDLE)
    for sign, side in ((1, ".L"), (-1, ".R")):
        for name, (head, tail, parent, radius, swing) in SIDE.items():
            ends = [(x, y * sign, z) for x, y, z in (head, tail)]
            bones[name + side] = (*ends, parent + side if parent in SIDE else parent, radius, swing * sign)
    rig = bpy.context.view_layer.objects.active = add("Rig", bpy.data.armatures.new("Rig"))
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (head, tail, parent, _, _) in bones.items():
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = head, tail, rig.data.edit_bones.get(parent or "")
        bone.align_roll((1, 0, 0))
    bpy.ops.object.mode_set(mode="OBJECT")
    for frame in range(1, frames + 1):
        for name, (*_, swing) in bones.items():
            phase = 2 * math.pi * frame / STRIDE
            bent = -abs(swing) - swing * math.cos(phase) if "shin" in name else swing * math.sin(phase)
            rig.pose.bones[name].rotation_mode = "XYZ"
            rig.pose.bones[name].rotation_euler.x = math.radians(bent)
            rig.pose.bones[name].keyframe_insert("rotation_euler", frame=frame)
        rig.location.x = (frame - frames) * 0.05
        rig.keyframe_insert("location", frame=frame)
    limbs = [add_limb(name, Vector(head), Vector(tail), radius) for name, (head, tail, _, radius, _) in bones.items()]
    for limb in limbs:
        limb.select_set(True)
    bpy.ops.object.join()
    figure = bpy.context.object
    figure.name, figure.parent = NAME, rig
    figure.modifiers.new("Skin", "ARMATURE").object = rig
    paint(figure, 0.03)
    return figure


def add_camera(frames: int) -> None:
    camera = bpy.context.scene.camera = add("Camera", bpy.data.cameras.new("Camera"))
    camera.data.shift_x, camera.data.shift_y = -0.04, 0.07
    for frame, place, lens in ((1, (2, -6.5, 1.4), 30), (frames + 6, (3.2, -5, 1), 38)):
        camera.location, camera.data.lens = place, lens
        camera.rotation_euler = (Vector((0, 0, 1.1)) - camera.location).to_track_quat("-Z", "Y").to_euler()
        camera.keyframe_insert("location", frame=frame)
        camera.keyframe_insert("rotation_euler", frame=frame)
        camera.data.keyframe_insert("lens", frame=frame)


def build(extension: str, frames: int, width: int) -> Any:
    """The figure is left selected."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.extensions.package_install_files(filepath=extension, repo="user_default", enable_on_install=True)
    scene = bpy.context.scene
    scene.frame_end = frames
    scene.render.resolution_x, scene.render.resolution_y = width, width * 9 // 16
    add_camera(frames)
    bpy.ops.mesh.primitive_plane_add(size=60)
    paint(bpy.context.object, 0.2)
    bpy.context.object.modifiers.new("Collision", "COLLISION")
    figure = add_figure(frames)
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("figure.blend"))
    return figure


def render(name: str, samples: int) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = samples, samples > 8
    scene.view_settings.view_transform = "Standard"
    bpy.ops.render.render()
    for kind, extension in (("PNG", "png"), ("OPEN_EXR", "exr")):
        scene.render.image_settings.file_format = kind
        bpy.data.images["Render Result"].save_render(os.path.abspath(f"{name}.{extension}"))


def main(extension: str, frames: str, width: str, samples: str, voxel_size: str = "") -> None:
    build(extension, int(frames), int(width))
    if voxel_size:
        bpy.context.scene.wick.fire.voxel_size = float(voxel_size)
    bpy.ops.wick.fire(wait=True)
    bpy.context.scene.frame_set(int(frames))
    bpy.ops.wm.save_mainfile()
    render("cycles", int(samples))


if __name__ == "__main__":
    main(*sys.argv[1:])
