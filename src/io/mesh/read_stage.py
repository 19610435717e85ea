"""Reads a USD or an Alembic file for libwick-io, which runs it as

    python3 read_stage.py mesh|camera|files PATH MICROFRAMES_PER_SECOND [OBJECT]

It writes records: a double for the time in seconds, a 64-bit length, and that many bytes. For `files`, each is a path.
Otherwise the first is two doubles, for whether Y is up and for the unit in metres. Each of the rest is a PLY file of
all that is shown at that time, or a wick_camera_pose and a wick_lens. With the status 2, the last is a message.
"""

import array
import importlib.util
import math
import os
import struct
import sys
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import alembic_lenses

Record = tuple[float, bytes]

MOST_POSED_VERTICES = 50_000_000
MOST_TIMES = 1_000_000
WIDEST_SENSOR = 500  # millimetres; a file with more gives its lens in millimetres, and not in tenths of its unit


class Refusal(Exception):
    pass


def animate_lens(scene: Any, camera: Any, lenses: list[alembic_lenses.Lens], fps: float) -> None:
    for lens in lenses:
        camera.lens, camera.sensor_width = lens.focal_length, 10 * lens.width
        camera.shift_x, camera.shift_y = (offset / lens.width for offset in lens.offsets)
        for key in ("lens", "sensor_width", "shift_x", "shift_y"):
            camera.keyframe_insert(key, frame=lens.time * fps)
    scene.frame_start = min(scene.frame_start, math.floor(lenses[0].time * fps))
    scene.frame_end = max(scene.frame_end, math.ceil(lenses[-1].time * fps))


def convert_alembic(path: str, fps: float, folder: str) -> str:
    """Blender is the one build of the Alembic library that pip can install."""
    try:
        import bpy
    except ImportError:
        raise Refusal(
            f"Alembic needs Blender's module in {sys.executable} (pip install bpy), or a USD with its Alembic plug-in; "
            "$WICK_PYTHON names another Python. Or export it as USD, glTF or FBX"
        ) from None
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = max(round(fps), 1)
    scene.render.fps_base = scene.render.fps / fps
    scene.frame_start = scene.frame_end = 1
    try:
        bpy.ops.wm.alembic_import(filepath=path, as_background_job=False)
    except RuntimeError:
        raise Refusal("it is not a whole Alembic file") from None
    for camera in bpy.data.cameras:
        camera.sensor_fit = "HORIZONTAL"
    for name, lenses in alembic_lenses.read_zooms(path):
        animate_lens(scene, bpy.data.cameras[name], lenses, fps)
    converted = os.path.join(folder, "converted.usdc")
    # Blender has turned Alembic's Y up into its own Z up, which is undone so that a scene's `up_axis` can overrule it.
    bpy.ops.wm.usd_export(
        filepath=converted,
        export_animation=True,
        export_materials=False,
        export_uvmaps=False,
        export_normals=False,
        convert_orientation=True,
        export_global_up_selection="Y",
        export_global_forward_selection="NEGATIVE_Z",
    )
    return converted


def import_usd() -> Any:
    try:
        import pxr.Usd
    except ImportError:
        raise Refusal(
            f"USD needs its module in {sys.executable} (pip install usd-core); $WICK_PYTHON names another Python"
        ) from None
    return pxr


def open_stage(path: str, fps: float, folder: str) -> Any:
    """Blender brings a USD of its own, so it has to be imported before any other."""
    if path.lower().endswith(".abc"):
        if importlib.util.find_spec("bpy") or not importlib.util.find_spec("pxr"):
            path = convert_alembic(path, fps, folder)
        elif not import_usd().Sdf.FileFormat.FindByExtension("abc"):
            path = convert_alembic(path, fps, folder)
    pxr = import_usd()
    try:
        stage = pxr.Usd.Stage.Open(path)
    except pxr.Tf.ErrorException as failure:
        raise Refusal(f"it is not a whole USD file ({failure.args[0].commentary.strip()})") from None
    if lacks := stage.GetCompositionErrors():
        raise Refusal(str(lacks[0]))
    return stage


def names_of(prim: Any) -> set[str]:
    """Blender keeps an object's own name beside the identifier that it makes of it."""
    in_blender = prim.GetAttribute("userProperties:blender:object_name")
    return {prim.GetName(), str(prim.GetPath()), prim.GetDisplayName(), in_blender.Get() if in_blender else ""}


def find_prims(stage: Any, name: str | None, schema: Any) -> list[Any]:
    from pxr import Usd, UsdGeom

    def below(root: Any) -> list[Any]:
        return list(Usd.PrimRange(root, Usd.TraverseInstanceProxies()))

    prims = below(stage.GetPseudoRoot())
    if name is not None:
        named = [prim for prim in prims if name in names_of(prim)]
        if not named:
            held = ", ".join(prim.GetName() for prim in prims[1:20])
            raise Refusal(f'no object is named "{name}"; it holds {held}')
        prims = below(named[0])
    shown = [prim for prim in prims if prim.IsA(UsdGeom.Imageable)]
    shown = [prim for prim in shown if UsdGeom.Imageable(prim).ComputePurpose() in ("default", "render")]
    for prim in shown if schema is UsdGeom.Mesh else []:
        if prim.IsA(UsdGeom.PointInstancer):
            raise Refusal(f"{prim.GetPath()} is a point instancer; make its instances real, or give `object`")
    return [schema(prim) for prim in shown if prim.IsA(schema)]


def time_codes(stage: Any, things: list[Any], fps: float) -> list[float]:
    """Those of the file's samples, and of the scene's frames between them, since a turn is no straight line."""
    samples: set[float] = set()
    for thing in things:
        prim = thing.GetPrim()
        while prim:
            samples.update(code for attribute in prim.GetAuthoredAttributes() for code in attribute.GetTimeSamples())
            prim = prim.GetParent()
    if len(samples) < 2:
        return [min(samples, default=0.0)]
    step = stage.GetTimeCodesPerSecond() / fps
    first, last = math.ceil(min(samples) / step), math.floor(max(samples) / step)
    if last - first > MOST_TIMES:
        raise Refusal(f"its animation is over the limit of {MOST_TIMES} frames")
    codes = sorted(samples | {frame * step for frame in range(first, last + 1)})
    return [code for code, before in zip(codes, [-math.inf, *codes], strict=False) if code - before > 0.01 * step]


def ply_at(meshes: list[Any], code: float) -> tuple[bytes, int]:
    """And its count of vertices."""
    vertices, faces, face_count = array.array("f"), array.array("i"), 0
    for mesh in meshes:
        points, counts = mesh.GetPointsAttr().Get(code), mesh.GetFaceVertexCountsAttr().Get(code)
        corners = list(mesh.GetFaceVertexIndicesAttr().Get(code) or [])
        if not points or not counts or mesh.ComputeVisibility(code) == "invisible":
            continue
        if sum(counts) != len(corners) or min(counts) < 0 or not 0 <= min(corners) <= max(corners) < len(points):
            raise Refusal(f"the faces of {mesh.GetPath()} do not fit its points")
        matrix = mesh.ComputeLocalToWorldTransform(code)
        turned = (mesh.GetOrientationAttr().Get() == "leftHanded") != (matrix.GetDeterminant() < 0)
        first, start = len(vertices) // 3, 0
        for point in points:
            vertices.extend(matrix.Transform(point))
        for count in counts:
            face = [first + corner for corner in corners[start : start + count]]
            start += count
            if count >= 3:
                faces.extend([count, *(reversed(face) if turned else face)])
                face_count += 1
    header = (
        f"ply\nformat binary_{sys.byteorder}_endian 1.0\nelement vertex {len(vertices) // 3}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {face_count}\nproperty list int int vertex_indices\nend_header\n"
    )
    return header.encode() + vertices.tobytes() + faces.tobytes() if face_count else b"", len(vertices) // 3


def mesh_records(stage: Any, name: str | None, fps: float) -> Iterator[Record]:
    from pxr import UsdGeom, UsdSkel

    stage.SetEditTarget(stage.GetSessionLayer())
    UsdSkel.BakeSkinning(stage.Traverse())
    meshes = find_prims(stage, name, UsdGeom.Mesh)
    total = 0
    for code in time_codes(stage, meshes, fps):
        ply, count = ply_at(meshes, code)
        total += count
        if total > MOST_POSED_VERTICES:
            raise Refusal(f"its frames are over the limit of {MOST_POSED_VERTICES} vertices in all; shorten it")
        yield code, ply


def camera_records(stage: Any, name: str | None, fps: float) -> Iterator[Record]:
    from pxr import Gf, UsdGeom

    cameras = find_prims(stage, name, UsdGeom.Camera)
    if len(cameras) != 1:
        raise Refusal(f"it holds {len(cameras)} cameras; expected one, or `object` to name it")
    for code in time_codes(stage, cameras, fps):
        camera = cameras[0].GetCamera(code)
        matrix, width = camera.transform, camera.horizontalAperture
        if not width > 0:
            raise Refusal(f"{cameras[0].GetPath()} has an aperture of {width}")
        millimetres = 100 * UsdGeom.GetStageMetersPerUnit(stage)
        millimetres = millimetres if 0.1 < width * millimetres < WIDEST_SENSOR else 1
        flat = camera.projection == Gf.Camera.Orthographic
        view = (
            [camera.verticalAperture / 10, 0, 0] if flat else [0, camera.focalLength * millimetres, width * millimetres]
        )
        numbers = [
            *matrix.ExtractTranslation(),
            *matrix.TransformDir(Gf.Vec3d(0, 0, -1)).GetNormalized(),
            *matrix.TransformDir(Gf.Vec3d(0, 1, 0)).GetNormalized(),
            0,
            *view,
            camera.horizontalApertureOffset / width,
            camera.verticalApertureOffset / width,
            camera.fStop,
            camera.focusDistance,
        ]
        yield code, struct.pack("17f", *numbers)


def records(what: str, path: str, fps: float, name: str | None, folder: str) -> Iterator[Record]:
    stage = open_stage(path, fps, folder)
    from pxr import UsdGeom

    if what == "files":
        yield from ((0, os.fsencode(layer.realPath)) for layer in stage.GetUsedLayers() if layer.realPath)
        return
    yield 0, struct.pack("2d", UsdGeom.GetStageUpAxis(stage) == "Y", UsdGeom.GetStageMetersPerUnit(stage))
    reader: Callable[..., Iterator[Record]] = mesh_records if what == "mesh" else camera_records
    for code, content in reader(stage, name, fps):
        yield code / stage.GetTimeCodesPerSecond(), content


def main() -> None:
    what, path, rate, *name = sys.argv[1:]
    status = 0
    with os.fdopen(os.dup(1), "wb") as out, tempfile.TemporaryDirectory() as folder:
        os.dup2(2, 1)

        def write(time: float, content: bytes) -> None:
            out.write(struct.pack("dq", time, len(content)) + content)

        try:
            for record in records(what, os.path.abspath(path), int(rate) / 1e6, next(iter(name), None), folder):
                write(*record)
        except Exception as failure:
            write(0, (str(failure).strip() or repr(failure)).encode(errors="replace"))
            status = 2
    os._exit(status)  # Blender's module may hang or crash while it is torn down.


main()
