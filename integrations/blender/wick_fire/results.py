"""The baked frames as Blender's objects. Those of an earlier bake are kept, with the artist's changes to them."""

from pathlib import Path
from typing import Any

import bpy

from .export import Exported

VOLUMES = "frames/fire.####.vdb"
POINTS = "frames/sparks.####.ply"
SPARK_STRENGTH = 4


def path_of(folder: Path, pattern: str, frame: int) -> Path:
    return folder / pattern.replace("####", f"{frame:04}")


def remembered(path: Path) -> str:
    return str(bpy.path.relpath(str(path)) if bpy.data.filepath else path)


def add_node(tree: Any, kind: str, name: str = "", inputs: dict[Any, Any] | None = None, **properties: Any) -> Any:
    """An input is given a value, or the output that is to feed it."""
    node = tree.nodes.new(kind)
    node.name = node.label = name
    node.location = (220 * len(tree.nodes), -60 * (len(tree.nodes) % 3))
    for key, value in properties.items():
        setattr(node, key, value)
    for key, value in (inputs or {}).items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[key])
        else:
            node.inputs[key].default_value = value
    return node


def new_material(name: str) -> Any:
    material = bpy.data.materials.new(name)
    material.node_tree.nodes.clear()
    return material


def fire_material() -> Any:
    """`flame_color` is all of the flame's light, so the shader's own black body is off."""
    material = new_material("Wick Fire")
    tree = material.node_tree
    flame = add_node(tree, "ShaderNodeAttribute", "Flame", attribute_name="flame_color")
    exposure = add_node(tree, "ShaderNodeValue", "Wick Exposure")
    strength = add_node(tree, "ShaderNodeMath", "Brightness", {0: exposure.outputs[0], 1: 1}, operation="MULTIPLY")
    inputs = {
        "Emission Color": flame.outputs["Color"],
        "Emission Strength": strength.outputs[0],
        "Blackbody Intensity": 0,
    }
    shader = add_node(tree, "ShaderNodeVolumePrincipled", "Wick Volume", inputs)
    add_node(tree, "ShaderNodeOutputMaterial", "Output", {"Volume": shader.outputs[0]})
    return material


def take_look(material: Any, path: Path) -> None:
    bpy.utils.expose_bundled_modules()
    import openvdb

    look = openvdb.readMetadata(str(path))
    dyed = any(grid.name == "smoke_color" for grid in openvdb.readAllGridMetadata(str(path)))
    if exposure := material.node_tree.nodes.get("Wick Exposure"):
        exposure.outputs[0].default_value = 2 ** look.get("wick_exposure", 0)
    if shader := material.node_tree.nodes.get("Wick Volume"):
        color = [1 if dyed else look[f"wick_smoke_color_{channel}"] for channel in "rgb"]
        shader.inputs["Color"].default_value = (*color, 1)
        shader.inputs["Color Attribute"].default_value = "smoke_color" if dyed else ""
        shader.inputs["Anisotropy"].default_value = look["wick_anisotropy"]


def spark_nodes() -> Any:
    material = new_material("Wick Sparks")
    color = add_node(material.node_tree, "ShaderNodeAttribute", "Color", attribute_name="Col")
    fading = {0: color.outputs["Alpha"], 1: SPARK_STRENGTH}
    strength = add_node(material.node_tree, "ShaderNodeMath", "Brightness", fading, operation="MULTIPLY")
    glow = add_node(
        material.node_tree, "ShaderNodeEmission", "Glow", {0: color.outputs["Color"], 1: strength.outputs[0]}
    )
    add_node(material.node_tree, "ShaderNodeOutputMaterial", "Output", {"Surface": glow.outputs[0]})

    tree = bpy.data.node_groups.new("Wick Sparks", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")

    def attribute(name: str) -> Any:
        return add_node(tree, "GeometryNodeInputNamedAttribute", name, {"Name": name}).outputs["Attribute"]

    time = add_node(tree, "GeometryNodeInputSceneTime", "Time")
    frame = add_node(tree, "ShaderNodeMath", "Wick Frame", {0: time.outputs["Frame"]}, operation="ADD")
    path = add_node(tree, "FunctionNodeFormatString", "Wick Files")
    path.format_items.new("INT", "frame")
    tree.links.new(frame.outputs[0], path.inputs["frame"])
    mesh = add_node(tree, "GeometryNodeImportPLY", "Import", {"Path": path.outputs[0]})
    points = add_node(
        tree, "GeometryNodeMeshToPoints", "Points", {"Mesh": mesh.outputs[0], "Radius": attribute("radius")}
    )
    velocity = add_node(
        tree, "ShaderNodeCombineXYZ", "Velocity", {axis: attribute(f"v{axis.lower()}") for axis in "XYZ"}
    )
    inputs = {"Geometry": points.outputs[0], "Name": "velocity", "Value": velocity.outputs[0]}
    moving = add_node(tree, "GeometryNodeStoreNamedAttribute", "Store", inputs, data_type="FLOAT_VECTOR")
    shaded = add_node(
        tree, "GeometryNodeSetMaterial", "Material", {"Geometry": moving.outputs[0], "Material": material}
    )
    add_node(tree, "NodeGroupOutput", "Output", {0: shaded.outputs[0]})
    return tree


def object_of(scene: Any, slot: str, name: str, kind: Any) -> Any:
    """Blender's delete leaves an object that the settings point to, outside the scene."""
    thing = getattr(scene.wick, slot)
    if thing is None or scene.objects.get(thing.name) != thing:
        thing = bpy.data.objects.new(name, kind.new(name))
        scene.collection.objects.link(thing)
        setattr(scene.wick, slot, thing)
    return thing


def show(scene: Any, folder: Path, exported: Exported) -> None:
    first = path_of(folder, VOLUMES, 1)
    volume = object_of(scene, "volume", "Wick Fire", bpy.data.volumes).data
    volume.grids.unload()
    volume.filepath = remembered(first)
    volume.is_sequence = True
    volume.frame_start, volume.frame_duration = scene.frame_start, exported.frames
    if not volume.materials:
        volume.materials.append(fire_material())
    if volume.materials[0]:
        take_look(volume.materials[0], first)
    if exported.has_sparks:
        sparks = object_of(scene, "points", "Wick Sparks", bpy.data.meshes)
        if not sparks.modifiers.get("Wick"):
            sparks.modifiers.new("Wick", "NODES").node_group = spark_nodes()
        nodes = sparks.modifiers["Wick"].node_group.nodes
        root = remembered(folder).replace("{", "{{").replace("}", "}}")
        nodes["Wick Files"].inputs["Format"].default_value = f"{root}/{POINTS.replace('####', '{frame:04}')}"
        nodes["Wick Frame"].inputs[1].default_value = 1 - scene.frame_start
