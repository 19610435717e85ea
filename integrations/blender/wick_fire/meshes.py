"""An object's evaluated surface, frame by frame, as PLY files in the world's metres."""

import hashlib
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

HEADER = """ply
format binary_little_endian 1.0
element vertex {}
property float x
property float y
property float z
element face {}
property list int int vertex_indices
end_header
"""
KINDS = {"MESH", "CURVE", "SURFACE", "META", "FONT"}


def file_name_of(name: str) -> str:
    """Any two names get different ones, which are safe in a path and hold no frame number."""
    return f"{re.sub('[^A-Za-z0-9]+', '-', name).strip('-')[:32] or 'a'}-{hashlib.sha1(name.encode()).hexdigest()[:8]}"


def surface_of(thing: Any, matrix: Any, group: str) -> tuple[NDArray[Any], NDArray[Any]]:
    mesh = thing.to_mesh()
    if mesh is None:
        return np.empty((0, 3)), np.empty((0, 3), np.int32)
    vertices = np.empty((len(mesh.vertices), 3), np.float32)
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.vertices.foreach_get("co", vertices.ravel())
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    if group:
        index = thing.vertex_groups.find(group)
        weights = np.array([sum(part.weight for part in each.groups if part.group == index) for each in mesh.vertices])
        triangles = triangles[weights[triangles].mean(axis=1) >= 0.5]
    thing.to_mesh_clear()
    rows = np.array(matrix)
    return vertices @ rows[:3, :3].T + rows[:3, 3], triangles[:, ::-1] if matrix.is_negative else triangles


class Recording:
    """One file for an object that never changes, and else a sequence."""

    def __init__(self, thing: Any, folder: Path, group: str = "") -> None:
        self.thing, self.group = thing, group
        self.folder = folder
        self.stem = file_name_of(f"{thing.name_full}\0{group}")
        self.first = b""
        self.frames = self.written = 0
        self.area = 0.0
        self.digest = hashlib.sha1()

    def add(self, depsgraph: Any, unit: float) -> None:
        """With all that it instances."""
        own = self.thing.evaluated_get(depsgraph)
        parts = [surface_of(own, own.matrix_world, self.group)] if own.type in KINDS else []
        for each in depsgraph.object_instances if own.is_instancer or own.modifiers else []:
            if each.is_instance and each.parent.original == self.thing and each.object.type == "MESH":
                parts.append(surface_of(each.object, each.matrix_world, self.group))
        if not sum(len(triangles) for _, triangles in parts):
            lacking = f' in the vertex group "{self.group}"' if self.group else ""
            raise ValueError(f'"{self.thing.name}" has no faces{lacking} at frame {depsgraph.scene.frame_current}')
        firsts = np.cumsum([0, *(len(vertices) for vertices, _ in parts)])
        vertices = np.concatenate([vertices for vertices, _ in parts]) * unit
        triangles = np.concatenate([triangles + first for (_, triangles), first in zip(parts, firsts, strict=False)])
        faces = np.column_stack([np.full(len(triangles), 3), triangles]).astype("<i4")
        content = HEADER.format(len(vertices), len(faces)).encode() + vertices.astype("<f4").tobytes() + faces.tobytes()
        self.digest.update(content)
        self.frames += 1
        if self.frames == 1:
            self.first = content
            a, b, c = vertices[triangles].transpose(1, 0, 2)
            self.area = float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)
        while self.written < self.frames and (self.frames == 1 or self.written > 1 or content != self.first):
            self.written += 1
            path = self.folder / f"{self.stem}.{self.written:04}.ply"
            path.write_bytes(content if self.written == self.frames else self.first)

    def shape(self) -> dict[str, Any]:
        return {"type": "mesh", "file": f"{self.folder.name}/{self.stem}.{'####' if self.written > 1 else '0001'}.ply"}
