"""The operators, and the panels in the 3D view's sidebar."""

import textwrap
from collections.abc import Callable
from typing import Any

import bpy

from . import bake, export, meshes

WAIT = bpy.props.BoolProperty(name="Wait", description="Returns only when it is done", options={"HIDDEN", "SKIP_SAVE"})


def run_bake(operator: Any, scene: Any) -> set[str]:
    try:
        for warning in bake.start(scene):
            operator.report({"WARNING"}, warning)
    except (OSError, ValueError) as failure:
        operator.report({"ERROR"}, str(failure))
        return {"CANCELLED"}
    if operator.wait:
        bake.wait()
        if bake.message:
            operator.report({"ERROR"}, bake.message)
    return {"FINISHED"}


class WICK_OT_fire(bpy.types.Operator):
    """Set the selected objects on fire, and bake"""

    bl_idname, bl_label, bl_options = "wick.fire", "Wick Fire", {"UNDO"}
    __annotations__ = {"wait": WAIT}

    def execute(self, context: Any) -> set[str]:
        results = (context.scene.wick.volume, context.scene.wick.points)
        chosen = [each for each in context.selected_objects if each.type in meshes.KINDS and each not in results]
        if not chosen:
            self.report({"ERROR"}, "Select a mesh, a curve or a text to set on fire")
            return {"CANCELLED"}
        for thing in chosen:
            thing.wick.role = "BURNING"
        return run_bake(self, context.scene)


class WICK_OT_bake(bpy.types.Operator):
    """Bake the scene's frames. If nothing has changed, go on from the last whole one"""

    bl_idname, bl_label, bl_options = "wick.bake", "Bake", {"UNDO"}
    __annotations__ = {"wait": WAIT}

    def execute(self, context: Any) -> set[str]:
        return run_bake(self, context.scene)


class WICK_OT_cancel(bpy.types.Operator):
    """Stop baking, and keep the frames so far"""

    bl_idname, bl_label = "wick.cancel", "Cancel"

    def execute(self, _: Any) -> set[str]:
        bake.cancel()
        return {"FINISHED"}


class WICK_OT_export(bpy.types.Operator):
    """Write only the scene file and its meshes, for wick run or wick farm"""

    bl_idname, bl_label = "wick.export", "Write Scene File"

    def execute(self, context: Any) -> set[str]:
        folder = bake.folder_of(context.scene)
        try:
            for warning in export.write_scene(context.scene, folder).warnings:
                self.report({"WARNING"}, warning)
        except (OSError, ValueError) as failure:
            self.report({"ERROR"}, str(failure))
            return {"CANCELLED"}
        self.report({"INFO"}, f"Wrote {folder / export.SCENE_FILE}")
        return {"FINISHED"}


class WICK_OT_reset(bpy.types.Operator):
    """Leave this to Wick again"""

    bl_idname, bl_label, bl_options = "wick.reset", "Reset", {"UNDO", "INTERNAL"}
    __annotations__ = {"key": bpy.props.StringProperty()}

    def execute(self, context: Any) -> set[str]:
        context.wick_group.property_unset(self.key)
        return {"FINISHED"}


def draw_keys(layout: Any, group: Any, keys: list[str]) -> None:
    """One that is left to Wick is dimmed."""
    layout.use_property_split = True
    layout.context_pointer_set("wick_group", group)
    for key in keys:
        row = layout.row(align=True)
        row.active = group.is_property_set(key)
        row.prop(group, key)
        row.operator("wick.reset", text="", icon="LOOP_BACK", emboss=False).key = key


def draw_group(layout: Any, group: Any) -> None:
    kind = type(group)
    draw_keys(layout, group, kind.first)
    header, body = layout.panel(kind.__name__, default_closed=True)
    header.label(text="More")
    if body:
        draw_keys(body, group, [key for key in kind.order if key not in kind.first])


def draw_main(layout: Any, context: Any) -> None:
    if running := bake.running:
        frames = running.exported.frames
        layout.progress(factor=running.done / frames, text=f"Frame {running.done} of {frames}")
        layout.operator("wick.cancel", icon="CANCEL")
    else:
        layout.operator("wick.fire", icon="OUTLINER_OB_VOLUME")
        row = layout.row(align=True)
        row.operator("wick.bake")
        row.operator("wick.export")
    for line in textwrap.wrap(bake.message, 40):
        layout.label(text=line)
    if not bpy.data.filepath and not context.scene.wick.folder:
        layout.label(text="Save the file to keep a bake", icon="ERROR")
    for key in ("folder", "domain", "use_gpu"):
        layout.prop(context.scene.wick, key)
    draw_group(layout, context.scene.wick.timing)


def draw_object(layout: Any, context: Any) -> None:
    if thing := context.object:
        layout.prop(thing.wick, "role")
        if thing.wick.role in ("BURNING", "SOURCE"):
            layout.prop_search(thing.wick, "vertex_group", thing, "vertex_groups")
            draw_group(layout, thing.wick.source)


def draw_sparks(layout: Any, context: Any) -> None:
    layout.prop(context.scene.wick, "use_sparks")
    if context.scene.wick.use_sparks:
        draw_group(layout, context.scene.wick.sparks)


def panel(label: str, draw: Callable[[Any, Any], None]) -> Any:
    place = {"bl_space_type": "VIEW_3D", "bl_region_type": "UI", "bl_category": "Wick", "bl_label": label}
    members = place | {"draw": lambda self, context: draw(self.layout, context)}
    return type(f"WICK_PT_{label.lower()}", (bpy.types.Panel,), members)


CLASSES = [
    WICK_OT_fire,
    WICK_OT_bake,
    WICK_OT_cancel,
    WICK_OT_export,
    WICK_OT_reset,
    panel("Wick", draw_main),
    panel("Object", draw_object),
    panel("Fire", lambda layout, context: draw_group(layout, context.scene.wick.fire)),
    panel("Look", lambda layout, context: draw_group(layout, context.scene.wick.look)),
    panel("Sparks", draw_sparks),
]
