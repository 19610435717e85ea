"""Blender's properties, made from Wick's parameter table. Only a key that the artist has set goes into the scene."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
from bpy import props

Schema = dict[str, Any]

# What Blender's own scene gives.
PLACING = {"position", "rotation", "scale", "attach_to"}


def section_at(*path: str) -> Schema:
    """The keys of a section, or of each item of a named list."""
    section: Schema = SCHEMA["allOf"][0]
    for name in path:
        section = section["properties"][name]["anyOf"][0]
        section = section if "properties" in section else section["additionalProperties"]["anyOf"][0]
    keys: Schema = section["properties"]
    return keys


def default_of(description: str) -> Any:
    found = re.findall(r"(?:Default|With real fuels): (\[.*?\]|[^ ,]+?)[.,](?: |$)", description)
    try:
        return json.loads(found[-1]) if found else None
    except json.JSONDecodeError:
        return found[-1]


def choice(words: list[str], default: Any, **shared: Any) -> Any:
    items = [(word, word.capitalize(), "") for word in words]
    return props.EnumProperty(items=items, default=default if default in words else words[0], **shared)


def property_of(key: str, row: Schema) -> Any:
    """None for a key that no one widget can hold."""
    shared = {"name": key.replace("_", " ").title(), "description": row["description"].replace("`", "").rstrip(".")}
    default = default_of(row["description"])
    form = row["anyOf"][0]
    if key == "fuel":
        return choice(section_at("fire", "fuels")["like"]["anyOf"][0]["enum"], "heptane", **shared)
    if "enum" in form:
        return choice(form["enum"], default, **shared)
    if form.get("type") == "boolean":
        return props.BoolProperty(default=default is True, **shared)
    is_color = form.get("pattern", "").startswith("^#")
    form = row["anyOf"][1] if is_color else form
    number = form.get("items", form)
    if number.get("type") not in ("number", "integer"):
        return None
    low, high = number["minimum"], number["maximum"]
    if not isinstance(default, int | float | list):
        default = min(max(0, low), high)
    if "items" in form:
        size = form["minItems"]
        parts = default[:size] if isinstance(default, list) else [default] * size
        kind = "COLOR" if is_color else "NONE"
        return props.FloatVectorProperty(size=size, default=parts, min=low, max=high, subtype=kind, **shared)
    if number["type"] == "integer":
        return props.IntProperty(default=int(default), min=int(low), max=int(high), **shared)
    return props.FloatProperty(default=default, min=low, max=high, precision=3, **shared)


def group_of(name: str, keys: Schema, first: list[str], left_out: set[str]) -> Any:
    """The keys in `first` head its panel."""
    order = [*first, *(key for key in keys if key not in first and key not in left_out | PLACING)]
    made = {key: property_of(key, keys[key]) for key in order}
    properties = {key: each for key, each in made.items() if each is not None}
    animated = {key for key in properties if any("allOf" in form for form in keys[key]["anyOf"])}
    members = {"__annotations__": properties, "first": first, "order": list(properties), "animated": animated}
    return type(name, (bpy.types.PropertyGroup,), members)


def given(group: Any) -> Iterator[tuple[str, Any]]:
    for key in type(group).order:
        if group.is_property_set(key):
            value = getattr(group, key)
            yield key, value if isinstance(value, str | int | float) else list(value)


SCHEMA: Schema = json.loads(Path(__file__).with_name("schema.json").read_bytes())
Timing = group_of("WickTiming", section_at(), ["warm_up", "seed"], {"fps", "duration", "time_scale", "loop"})
Fire = group_of("WickFire", section_at("fire"), ["voxel_size", "upres", "wind", "turbulence"], {"combustion", "sparse"})
Look = group_of("WickLook", section_at("fire", "look"), ["brightness", "smoke_density", "smoke_color"], {"bands"})
Source = group_of("WickSource", section_at("fire", "sources"), ["fuel", "power", "start", "stop"], set())
Sparks = group_of("WickSparks", section_at("particles"), ["rate", "life", "size", "color"], set())


class ObjectSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "role": props.EnumProperty(
            name="Role",
            items=[
                ("NONE", "None", "Takes no part, unless it has Blender's Collision or is a fluid's effector"),
                ("BURNING", "Burning", "Its surface burns, and it blocks the gas"),
                ("SOURCE", "Source", "It gives off fuel or smoke, and blocks nothing"),
                ("COLLIDER", "Collider", "It blocks the gas"),
            ],
        ),
        "vertex_group": props.StringProperty(name="Vertex Group", description="Only this part gives off fuel"),
        "source": props.PointerProperty(type=Source),
    }


class SceneSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "folder": props.StringProperty(
            name="Folder",
            description="Holds the scene file, its meshes and the frames, in a folder for each of the file's scenes",
            subtype="DIR_PATH",
            options={"PATH_SUPPORTS_BLEND_RELATIVE"},
        ),
        "domain": props.PointerProperty(
            type=bpy.types.Object, name="Domain", description="Gas that leaves the box around this object is gone"
        ),
        "use_sparks": props.BoolProperty(name="Sparks", description="The flames throw sparks", default=True),
        "use_gpu": props.BoolProperty(name="GPU", description="Bakes on the first OpenCL GPU"),
        "timing": props.PointerProperty(type=Timing),
        "fire": props.PointerProperty(type=Fire),
        "look": props.PointerProperty(type=Look),
        "sparks": props.PointerProperty(type=Sparks),
        "volume": props.PointerProperty(type=bpy.types.Object),
        "points": props.PointerProperty(type=bpy.types.Object),
    }


CLASSES = [Timing, Fire, Look, Source, Sparks, ObjectSettings, SceneSettings]
