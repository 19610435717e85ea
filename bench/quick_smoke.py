"""Bakes one burning ball in Blender, with its Quick Smoke or with the add-on, and prints JSON.

blender --background --python quick_smoke.py -- FOLDER quick RESOLUTION
python quick_smoke.py -- FOLDER wick VOXEL_SIZE ZIP
"""

import json
import os
import sys
import time
from pathlib import Path

import bpy

FRAMES = 48


def with_quick_smoke(folder: Path, resolution: str) -> str:
    bpy.ops.object.quick_smoke(style="BOTH")
    domain = bpy.context.object.modifiers["Fluid"].domain_settings
    domain.resolution_max, domain.cache_frame_end = int(resolution), FRAMES
    domain.cache_type, domain.cache_directory = "ALL", str(folder / "quick")
    bpy.ops.fluid.bake_all()
    return "quick/data"


def with_wick(folder: Path, voxel_size: str) -> str:
    bpy.context.scene.wick.folder = str(folder / "wick")
    bpy.context.scene.wick.fire.voxel_size = float(voxel_size)
    bpy.ops.wick.fire(wait=True)
    return str(next(folder.glob("wick/*/frames")))


def main(place: str, tool: str, fineness: str, extension: str = "") -> None:
    folder = Path(place).resolve()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if extension:
        bpy.ops.extensions.package_install_files(filepath=extension, repo="user_default", enable_on_install=True)
    bpy.context.scene.frame_end = FRAMES
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.3)
    start = time.perf_counter()
    files = (with_wick if tool == "wick" else with_quick_smoke)(folder, fineness)
    report = {"seconds": time.perf_counter() - start, "files": str(folder / files), "version": bpy.app.version_string}
    print(json.dumps(report), flush=True)
    os._exit(0)  # Blender would print its farewell after the JSON.


main(*sys.argv[sys.argv.index("--") + 1 :])
