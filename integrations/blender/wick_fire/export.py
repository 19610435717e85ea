"""Writes Blender's scene as one of Wick's."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

from . import meshes, settings

Keys = dict[str, Any]

SCENE_FILE = "scene.yaml"
KILOWATTS_PER_AREA = 400  # of a burning surface, unless its power is set
VOXELS_ACROSS = 48  # a fire's characteristic diameter
SHELL_VOXELS = 7  # enough to reach past a solid, which the flow thickens


@dataclass
class Exported:
    frames: int
    digest: str  # of all that the frames depend on
    has_sparks: bool
    warnings: list[str]


def role_of(thing: Any) -> str:
    collides = any(
        each.type == "COLLISION" or (each.type == "FLUID" and each.fluid_type == "EFFECTOR") for each in thing.modifiers
    )
    return "COLLIDER" if thing.wick.role == "NONE" and collides else str(thing.wick.role)


def camera_keys(scene: Any, camera: Any, unit: float) -> Keys:
    """Its frame's corners hold the sensor's fit and the shift."""
    matrix, lens = camera.matrix_world, camera.data
    corners = lens.view_frame(scene=scene)
    width, height = (max(each[axis] for each in corners) - min(each[axis] for each in corners) for axis in (0, 1))
    middle = sum(corners, Vector()) / 4
    position, forward = matrix.translation * unit, -matrix.col[2].xyz.normalized()
    keys: Keys = {
        "position": list(position),
        "look_at": list(position + forward * max(position.length, 1)),
        "up": list(matrix.col[1].xyz.normalized()),
        "shift": [middle.x / width, middle.y / width],
    }
    if lens.type == "ORTHO":
        return keys | {"height": height * unit}
    keys |= {"focal_length": lens.lens, "sensor": lens.lens * width / -middle.z}
    if lens.dof.use_dof:
        target = lens.dof.focus_object
        focus = (
            (target.matrix_world.translation - matrix.translation).dot(forward) if target else lens.dof.focus_distance
        )
        keys |= {"f_stop": lens.dof.aperture_fstop, "focus": max(abs(focus) * unit, 1e-3)}
    return keys


def force_keys(thing: Any, unit: float) -> Keys | None:
    field = thing.field
    position, axis = list(thing.matrix_world.translation * unit), thing.matrix_world.col[2].xyz.normalized()
    strength = field.strength * unit
    about = {"position": position} | ({"axis": list(axis)} if field.shape == "LINE" else {})
    kinds: dict[str, Keys] = {
        "WIND": {"type": "flow", "velocity": list(axis * strength), "coupling": 1},
        "FORCE": {"type": "attract", "strength": -strength, "falloff": min(field.falloff_power, 4), **about},
        "VORTEX": {"type": "vortex", "position": position, "axis": list(axis), "magnitude": strength, "coupling": 1},
        "TURBULENCE": {"type": "random", "strength": strength, "size": (field.size or 1) * unit},
        "DRAG": {"type": "drag", "coupling": max(field.linear_drag, 0)},
    }
    keys = kinds.get(field.type)
    if keys and field.use_max_distance:
        keys["mask"] = {
            "shape": {"type": "sphere", "radius": max(field.distance_max * unit, 1e-6)},
            "position": position,
        }
    return keys


def rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [rounded(part) for part in value]
    return float(f"{value:.7g}") if isinstance(value, float) else value


def keyed(frames: list[Keys], fps: float) -> Keys:
    """Joins each frame's keys. Those that change get a keyframe at each end of a change."""
    joined: Keys = {}
    for key, first in frames[0].items():
        values = [frame.get(key, first) for frame in frames]
        if isinstance(first, dict):
            joined[key] = keyed(values, fps)
        elif all(value == first for value in values):
            joined[key] = rounded(first)
        else:
            ends = [
                at for at, value in enumerate(values) if any(near != value for near in values[max(at - 1, 0) : at + 2])
            ]
            joined[key] = {"over_time": {f"{(at + 1) / fps:.9g}": rounded(values[at]) for at in ends}}
    return joined


def keyed_group(group: Any, frames: list[Keys], fps: float) -> Keys:
    """A key that cannot change keeps its first value."""
    fixed = {key: value for key, value in frames[0].items() if key not in type(group).animated}
    return keyed([frame | fixed for frame in frames], fps)


def as_yaml(keys: Keys, indent: str = "") -> str:
    """Every name and text is quoted as JSON has it, which YAML reads too."""
    lines = []
    for key, value in keys.items():
        name = key if key.isascii() and key.isidentifier() else json.dumps(key, ensure_ascii=False)
        if isinstance(value, dict) and value and "over_time" not in value and key != "shape":
            lines.append(f"{indent}{name}:\n{as_yaml(value, indent + '  ')}")
        else:
            lines.append(f"{indent}{name}: {json.dumps(value, ensure_ascii=False)}\n")
    return "".join(lines)


class Shot:
    """All that is sampled at each frame."""

    def __init__(self, scene: Any, folder: Path) -> None:
        self.scene = scene
        self.fps = scene.render.fps / scene.render.fps_base
        self.unit = scene.unit_settings.scale_length if scene.unit_settings.system != "NONE" else 1
        self.sources: dict[Any, meshes.Recording] = {}
        self.solids: dict[Any, meshes.Recording] = {}
        for thing in sorted(scene.objects, key=attrgetter("name_full")):
            whole, group = meshes.Recording(thing, folder), thing.wick.vertex_group
            if role_of(thing) in ("BURNING", "SOURCE"):
                self.sources[thing] = meshes.Recording(thing, folder, group) if group else whole
            if role_of(thing) in ("BURNING", "COLLIDER"):
                self.solids[thing] = whole
        if not self.sources:
            raise ValueError("Nothing burns: select an object and press Wick Fire")
        self.fields = [each for each in scene.objects if each.field and each.field.type != "NONE"]
        self.samples: dict[Any, list[Any]] = defaultdict(list)

    def sample(self, depsgraph: Any) -> None:
        for recording in {*self.sources.values(), *self.solids.values()}:
            recording.add(depsgraph, self.unit)
        for name in ("timing", "fire", "look", "sparks"):
            self.samples[name].append(dict(settings.given(getattr(self.scene.wick, name))))
        for thing in self.sources:
            self.samples["source", thing].append(dict(settings.given(thing.wick.source)))
        for thing in self.fields:
            self.samples["field", thing].append(force_keys(thing.evaluated_get(depsgraph), self.unit))
        if self.scene.camera and self.scene.camera.type == "CAMERA":
            self.samples["camera"].append(
                camera_keys(self.scene, self.scene.camera.evaluated_get(depsgraph), self.unit)
            )

    def group(self, name: str) -> Keys:
        return keyed_group(getattr(self.scene.wick, name), self.samples[name], self.fps)

    def fire(self) -> Keys:
        sources, strongest = {}, 1e-3
        for thing, recording in self.sources.items():
            frames = self.samples["source", thing]
            usual = KILOWATTS_PER_AREA * recording.area
            keys = keyed_group(thing.wick.source, frames, self.fps)
            sources[thing] = {
                "shape": recording.shape(),
                **({} if "mass" in keys else {"power": rounded(usual)}),
                **keys,
            }
            strongest = max(strongest, max(frame.get("power", usual) for frame in frames) or usual)
        voxel = (strongest / 1116) ** 0.4 / VOXELS_ACROSS
        fire: Keys = {"voxel_size": float(f"{voxel:.2g}"), "floor": False, **self.group("fire")}
        for thing, keys in sources.items():
            if thing in self.solids:
                keys["shape"]["shell"] = rounded(SHELL_VOXELS * fire["voxel_size"])
        if domain := self.scene.wick.domain:
            size = domain.empty_display_size
            corners = (
                domain.bound_box
                if domain.type != "EMPTY"
                else [(x, y, z) for x in (-size, size) for y in (-size, size) for z in (-size, size)]
            )
            axes = list(zip(*(domain.matrix_world @ Vector(corner) * self.unit for corner in corners), strict=True))
            fire["bounds"] = {
                "min": rounded([min(axis) for axis in axes]),
                "max": rounded([max(axis) for axis in axes]),
            }
        fields = [self.samples["field", thing] for thing in self.fields]
        return fire | {
            "sources": {thing.name_full: keys for thing, keys in sources.items()},
            "forces": [keyed(frames, self.fps) for frames in fields if frames[0]],
            "look": self.group("look"),
        }

    def sparks(self, voxel_size: float) -> Keys:
        return {
            "parent": {"fire": "flame"},
            "rate": 100,
            "life": {"mean": 0.9, "vary": 0.6},
            "inherit": 0.5,
            "follow_fire": 4,
            "forces": [{"type": "random", "strength": 9, "size": rounded(12 * voxel_size)}],
            "size": rounded(voxel_size / 4),
            "color": {"over_life": {"0": "#ff9030", "1": "#ff300000"}},
            "draw": {"style": "streak", "length": 0.01},
            **self.group("sparks"),
        }

    def keys(self, frames: int) -> Keys:
        render, fire = self.scene.render, self.fire()
        size = [
            max(side * render.resolution_percentage // 100, 1) for side in (render.resolution_x, render.resolution_y)
        ]
        return {
            "fps": self.fps,
            "duration": frames / self.fps,
            **self.group("timing"),
            "fire": fire,
            "solids": {thing.name_full: {"shape": recording.shape()} for thing, recording in self.solids.items()},
            "particles": {"sparks": self.sparks(fire["voxel_size"])} if self.scene.wick.use_sparks else {},
            "camera": keyed(self.samples["camera"], self.fps) if self.samples["camera"] else {},
            "render": {"size": size},
            "export": {"scale": rounded(1 / self.unit)},
        }


def write_scene(scene: Any, folder: Path) -> Exported:
    """Wick's frame 1 is the first of Blender's range."""
    shot = Shot(scene, folder / "meshes")
    (folder / "meshes").mkdir(parents=True, exist_ok=True)
    for stale in (folder / "meshes").glob("*-????????.*.ply"):
        stale.unlink()
    frames, now = range(scene.frame_start, scene.frame_end + 1), scene.frame_current
    manager = bpy.context.window_manager
    manager.progress_begin(frames[0], frames[-1])
    try:
        for frame in frames:
            scene.frame_set(frame)
            shot.sample(bpy.context.evaluated_depsgraph_get())
            manager.progress_update(frame)
    finally:
        scene.frame_set(now)
        manager.progress_end()
    keys = shot.keys(len(frames))
    (folder / SCENE_FILE).write_text(as_yaml(keys), encoding="utf-8")
    digest = hashlib.sha1(as_yaml(keys | {"camera": {}, "render": {}}).encode())
    for recording in (*shot.sources.values(), *shot.solids.values()):
        digest.update(recording.digest.digest())
    unknown = [thing for thing in shot.fields if not shot.samples["field", thing][0]]
    warnings = [f'"{thing.name}" is left out: Wick has no {thing.field.type.lower()} field' for thing in unknown]
    return Exported(len(frames), digest.hexdigest(), scene.wick.use_sparks, warnings)
