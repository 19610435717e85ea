"""Sets Blender's objects on fire, and bakes that with the `wick` program that the extension holds."""

import bpy

from . import bake, interface, settings

CLASSES = [*settings.CLASSES, *interface.CLASSES]


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.wick = bpy.props.PointerProperty(type=settings.SceneSettings)
    bpy.types.Object.wick = bpy.props.PointerProperty(type=settings.ObjectSettings)
    bpy.app.handlers.load_pre.append(bake.cancel)


def unregister() -> None:
    bake.cancel()
    bpy.app.handlers.load_pre.remove(bake.cancel)
    del bpy.types.Object.wick, bpy.types.Scene.wick
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
