"""Imports the Wick flipbook beside this file into /Game/Wick, and makes a material that plays it.

Run it in the Unreal Editor, with Tools > Execute Python Script.
"""

import json
import re
from pathlib import Path
from typing import Any

import unreal

FOLDER = "/Game/Wick"
HERE = Path(__file__).parent
STEM = Path(__file__).name.removesuffix("_import.py")
TOOLS = unreal.AssetToolsHelpers.get_asset_tools()
GRAPH = unreal.MaterialEditingLibrary


def asset_name(prefix: str, stem: str) -> str:
    return prefix + re.sub(r"\W", "_", stem)


def import_sheet(kind: str, file: Path) -> Any:
    name = asset_name("T_", file.stem)
    task = unreal.AssetImportTask()
    task.set_editor_properties(
        {
            "filename": str(file),
            "destination_path": FOLDER,
            "destination_name": name,
            "replace_existing": True,
            "automated": True,
        }
    )
    TOOLS.import_asset_tasks([task])
    formats = unreal.TextureCompressionSettings
    of_data = {
        "normal": formats.TC_NORMALMAP,
        "motion": formats.TC_VECTOR_DISPLACEMENTMAP,
        "depth": formats.TC_GRAYSCALE,
    }
    is_png = file.suffix.lower() == ".png"
    texture = unreal.load_asset(f"{FOLDER}/{name}")
    texture.set_editor_properties(
        {
            "compression_settings": of_data.get(kind, formats.TC_BC7) if is_png else formats.TC_HDR,
            "srgb": is_png and kind in ("color", "emission"),
            "mip_gen_settings": unreal.TextureMipGenSettings.TMGS_SIMPLE_AVERAGE,
        }
    )
    return texture


def make_material(sheets: dict[str, Any]) -> None:
    name = asset_name("M_", STEM)
    material = unreal.load_asset(f"{FOLDER}/{name}") or TOOLS.create_asset(
        name, FOLDER, unreal.Material, unreal.MaterialFactoryNew()
    )
    GRAPH.delete_all_material_expressions(material)
    material.set_editor_properties(
        {
            "blend_mode": unreal.BlendMode.BLEND_ALPHA_COMPOSITE,
            "shading_model": unreal.MaterialShadingModel.MSM_UNLIT,
            "two_sided": True,
        }
    )

    def add(kind: Any, **properties: Any) -> Any:
        node = GRAPH.create_material_expression(material, kind)
        node.set_editor_properties(properties)
        return node

    inputs = {"UV": add(unreal.MaterialExpressionTextureCoordinate), "Seconds": add(unreal.MaterialExpressionTime)}
    for pin, kind in (("Sheet", "color"), ("Motion", "motion")):
        if kind in sheets:
            types = unreal.MaterialSamplerType
            sampler = (
                types.SAMPLERTYPE_COLOR if sheets[kind].get_editor_property("srgb") else types.SAMPLERTYPE_LINEAR_COLOR
            )
            inputs[pin] = add(unreal.MaterialExpressionTextureObject, texture=sheets[kind], sampler_type=sampler)
    pins = [unreal.CustomInput() for _ in inputs]
    for custom, pin in zip(pins, inputs, strict=True):
        custom.set_editor_property("input_name", pin)
    code = (HERE / f"{STEM}.hlsl").read_text()
    player = add(
        unreal.MaterialExpressionCustom, code=code, inputs=pins, output_type=unreal.CustomMaterialOutputType.CMOT_FLOAT4
    )
    for pin, node in inputs.items():
        GRAPH.connect_material_expressions(node, "", player, pin)
    for is_light, output in (
        (True, unreal.MaterialProperty.MP_EMISSIVE_COLOR),
        (False, unreal.MaterialProperty.MP_OPACITY),
    ):
        mask = add(unreal.MaterialExpressionComponentMask, r=is_light, g=is_light, b=is_light, a=not is_light)
        GRAPH.connect_material_expressions(player, "", mask, "")
        GRAPH.connect_material_property(mask, "", output)
    GRAPH.layout_material_expressions(material)
    GRAPH.recompile_material(material)


files = json.loads((HERE / f"{STEM}.json").read_text(encoding="utf-8"))["files"]
make_material({kind: import_sheet(kind, HERE / name) for kind, name in files.items()})
unreal.EditorAssetLibrary.save_directory(FOLDER)
