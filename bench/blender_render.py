"""Renders a VDB file with Cycles on the CPU, among a Wick scene's planes, boxes and suns, and times the render.

    blender -b --factory-startup -P blender_render.py -- JOB.json

The job has `scene`, `volume`, `out`, `samples` and `exact`. An exact one works out the emission of docs/model.md
and follows light through many bounces. The other uses Blender's black body and two bounces in the smoke, as an artist
would. The last line of output is JSON.
"""

import json
import math
import os
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

HOTTEST = 3000  # kelvin


def placed(name: str, data: Any, position: Any) -> Any:
    thing = bpy.data.objects.new(name, data)
    thing.location = position
    bpy.context.scene.collection.objects.link(thing)
    return thing


def coat(data: Any, kind: str, output: str) -> Any:
    data.materials.append(bpy.data.materials.new(kind))
    data.materials[0].use_nodes = True
    tree = data.materials[0].node_tree
    tree.nodes.remove(tree.nodes["Principled BSDF"])
    node = tree.nodes.new(kind)
    tree.links.new(node.outputs[0], tree.nodes["Material Output"].inputs[output])
    return node


def graph_color(kelvin: float, graph: list[float]) -> float:
    *knees, p = graph
    d = float(np.interp(kelvin, knees, [1, 0.5, 0]))
    if d <= 0.5:
        return 1 - 9 * d**4 / (p + (4.5 - 4 * p) * d**2)
    return (1 - d**2) ** 2 / (0.75 - p + (1.5 + 4 * p) * d**2)


def add_glow(shader: Any, look: dict[str, Any]) -> None:
    """For a colour graph and grey smoke."""
    tree = shader.id_data

    def work_out(operation: str, *operands: Any) -> Any:
        node = tree.nodes.new("ShaderNodeMath")
        node.operation = operation
        for socket, operand in zip(node.inputs, operands, strict=False):
            if isinstance(operand, int | float):
                socket.default_value = operand
            else:
                tree.links.new(operand, socket)
        return node.outputs[0]

    grids = tree.nodes.new("ShaderNodeVolumeInfo").outputs
    weighted = tree.nodes.new("ShaderNodeAttribute")
    weighted.attribute_name = "weighted_heat"
    heat = work_out("DIVIDE", weighted.outputs["Fac"], work_out("ADD", grids["Density"], look["gas_glow"]))
    temperature = work_out("ADD", heat, 0.293)
    ramp = tree.nodes.new("ShaderNodeValToRGB")
    tree.links.new(work_out("DIVIDE", temperature, HOTTEST / 1000), ramp.inputs[0])
    for kelvin in np.geomspace(look["colors"]["red"][0], HOTTEST - 1, 30):
        color = [graph_color(kelvin, look["colors"][name]) for name in ("red", "green", "blue")]
        ramp.color_ramp.elements.new(kelvin / HOTTEST).color = [*color, 1]
    emissivity = work_out("MULTIPLY_ADD", grids["Density"], 1 - look["smoke_color"][0], look["gas_glow"])
    glow = work_out("POWER", work_out("DIVIDE", temperature, 2), look["contrast"])
    strength = work_out("MULTIPLY", work_out("MULTIPLY", glow, look["brightness"]), emissivity)
    tree.links.new(ramp.outputs[0], shader.inputs["Emission Color"])
    tree.links.new(strength, shader.inputs["Emission Strength"])


def add_fire(job: dict[str, Any]) -> None:
    fire = job["scene"]["fire"]
    volume = bpy.data.volumes.new("fire")
    volume.filepath = job["volume"]
    volume.render.clipping = 0
    # Cycles 3.4 draws a volume half a voxel too far along each axis.
    placed("fire", volume, [-fire["voxel_size"] / 2] * 3)
    node = coat(volume, "ShaderNodeVolumePrincipled", "Volume")
    node.inputs["Color"].default_value = [*fire["look"]["smoke_color"], 1]
    if job["exact"]:
        volume.render.precision = "FULL"
        add_glow(node, fire["look"])
    else:
        node.inputs["Temperature"].default_value = 1000
        node.inputs["Blackbody Intensity"].default_value = 1


def add_stage(scene: dict[str, Any]) -> None:
    for solid in scene["solids"].values():
        if solid["shape"]["type"] == "plane":
            bpy.ops.mesh.primitive_plane_add(size=200)
        else:
            bpy.ops.mesh.primitive_cube_add(size=1, location=solid["position"], scale=solid["shape"]["size"])
        node = coat(bpy.context.object.data, "ShaderNodeBsdfDiffuse", "Surface")
        node.inputs["Color"].default_value = [*solid["color"], 1]
    for name, light in scene["lights"].items():
        sun = placed(name, bpy.data.lights.new(name, "SUN"), [0, 0, 0])
        sun.data.energy = light["intensity"]
        sun.rotation_euler = Vector(light["direction"]).to_track_quat("-Z", "Y").to_euler()
    view = scene["camera"]
    camera = bpy.context.scene.camera = placed("camera", bpy.data.cameras.new("camera"), view["position"])
    camera.rotation_euler = (Vector(view["look_at"]) - camera.location).to_track_quat("-Z", "Y").to_euler()
    camera.data.sensor_fit = "VERTICAL"
    camera.data.angle_y = math.radians(view["fov"])


def main() -> None:
    job = json.loads(Path(sys.argv[-1]).read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_fire(job)
    add_stage(job["scene"])
    film = bpy.context.scene
    film.render.engine = "CYCLES"
    film.render.resolution_x, film.render.resolution_y = job["scene"]["render"]["size"]
    film.render.image_settings.file_format = "OPEN_EXR"
    film.cycles.samples = job["samples"]
    film.cycles.use_denoising = False
    film.cycles.volume_bounces = 2
    if job["exact"]:
        film.cycles.use_adaptive_sampling = False
        film.cycles.sample_clamp_indirect = 0
        film.cycles.max_bounces = film.cycles.volume_bounces = film.cycles.diffuse_bounces = 64
    start = time.perf_counter()
    bpy.ops.render.render()
    seconds = time.perf_counter() - start
    bpy.data.images["Render Result"].save_render(job["out"])
    print(json.dumps({"seconds": seconds}), flush=True)
    os._exit(0)  # before Blender prints its farewell


main()
