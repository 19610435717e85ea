"""Arrays in place of the files that a scene names. Each keeps a copy, laid out as a wick_loader gives it."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wick import _library as c
from wick._library import ffi, library


class Asset:
    _kind: ClassVar[int]

    def _fill(self, asset: c.CData) -> None:
        raise NotImplementedError


class Mesh(Asset):
    """For a shape's `file`, in metres with z up.

    `vertices` are [vertex, xyz], or [pose, vertex, xyz] with `fps` poses a second. `triangles` are [triangle, 3]
    indices, anticlockwise when seen from outside. `normals` are shaped like the vertices.
    """

    _kind = library.WICK_MESH

    def __init__(
        self, vertices: ArrayLike, triangles: ArrayLike, normals: ArrayLike | None = None, *, fps: float = 24
    ) -> None:
        self._vertices = np.array(vertices, np.float32, order="C")
        self._normals = None if normals is None else np.array(normals, np.float32, order="C")
        self._fps = float(fps)
        shape, indices = self._vertices.shape, np.asarray(triangles)
        if len(shape) not in (2, 3) or shape[-1] != 3 or 0 in shape:
            raise c.BadInput(f"vertices: expected the shape (n, 3) or (poses, n, 3), found {shape}")
        if self._normals is not None and self._normals.shape != shape:
            raise c.BadInput(f"normals: expected the vertices' shape {shape}, found {self._normals.shape}")
        if indices.ndim != 2 or indices.shape[1] != 3:
            raise c.BadInput(f"triangles: expected the shape (n, 3), found {indices.shape}")
        if not np.all((indices >= 0) & (indices < shape[-2]) & (indices % 1 == 0)):
            raise c.BadInput(f"triangles: expected whole numbers from 0 to {shape[-2] - 1}")
        self._triangles = np.array(indices, np.int32, order="C")

    def _fill(self, asset: c.CData) -> None:
        asset.mesh = {
            "vertex_count": self._vertices.shape[-2],
            "triangle_count": len(self._triangles),
            "vertices": ffi.from_buffer("float[]", self._vertices),
            "triangles": ffi.from_buffer("int32_t[]", self._triangles),
            "normals": ffi.NULL if self._normals is None else ffi.from_buffer("float[]", self._normals),
            "pose_count": len(self._vertices) if self._vertices.ndim == 3 else 1,
            "poses_per_second": self._fps,
        }


class Field(Asset):
    """For a force's `file`: velocities [x, y, z, 3] for a `flow`, or diffusivities [x, y, z] for an `eddy`.

    As in a Volume, sample [i, j, k] lies at corner + ([i, j, k] + 0.5) * voxel_size, which may differ by axis.
    `outside` is the value beyond the box.
    """

    _kind = library.WICK_FIELD

    def __init__(self, values: ArrayLike, voxel_size: ArrayLike, corner: ArrayLike = 0, outside: ArrayLike = 0) -> None:
        samples = np.asarray(values)
        if samples.ndim < 3 or samples.shape[3:] not in ((), (3,)):
            raise c.BadInput(f"values: expected the shape (x, y, z) or (x, y, z, 3), found {samples.shape}")
        sizes, low = _triple("voxel_size", voxel_size), _triple("corner", corner)
        if sizes.min() < 1e-9:
            raise c.BadInput(f"voxel_size: expected at least 1e-9, found {voxel_size!r}")
        self._values = np.array(samples.swapaxes(0, 2), np.float32, order="C")
        self._to_index = np.column_stack([np.diag(1 / sizes), -low / sizes - 0.5])
        self._outside = _triple("outside", outside)

    def _fill(self, asset: c.CData) -> None:
        if asset.components != (3 if self._values.ndim == 4 else 1):
            raise c.BadInput(f"expected a field of the shape (x, y, z{', 3' if asset.components == 3 else ''})")
        asset.field = {
            "counts": self._values.shape[2::-1],
            "values": ffi.from_buffer("float[]", self._values),
            "outside": self._outside.tolist(),
            "to_index": self._to_index.tolist(),
        }


class Image(Asset):
    """[row, column] of grey, RGB or RGBA. As in a Picture, bytes are sRGB, and floats are linear and premultiplied."""

    _kind = library.WICK_IMAGE

    def __init__(self, pixels: NDArray[Any]) -> None:
        linear = pixels.dtype.kind == "f"
        if not (linear or pixels.dtype == np.uint8) or pixels.shape[2:] not in ((), (1,), (3,), (4,)):
            raise c.BadInput(
                "a picture is uint8 or floats, of the shape (rows, columns) with 1, 3 or 4 channels; "
                f"found {pixels.dtype} of the shape {pixels.shape}"
            )
        channels = np.atleast_3d(pixels)
        self._rgba = np.full((*pixels.shape[:2], 4), 1 if linear else 255, np.float32 if linear else np.uint8)
        self._rgba[..., : max(channels.shape[2], 3)] = channels
        self._bytes = np.zeros(self._rgba.shape, np.uint8) if linear else self._rgba

    def _fill(self, asset: c.CData) -> None:
        height, width, _ = self._rgba.shape
        asset.image = {"width": width, "height": height, "rgba": ffi.from_buffer("uint8_t[]", self._bytes)}
        if self._rgba.dtype == np.float32:
            asset.linear_rgba = ffi.from_buffer("float[]", self._rgba)


def _triple(name: str, value: ArrayLike) -> NDArray[np.float64]:
    numbers = np.asarray(value, np.float64)
    if numbers.shape not in ((), (3,)) or not np.all(np.abs(numbers) <= 1e9):
        raise c.BadInput(f"{name}: expected one number or three, up to 1e9; found {value!r}")
    return np.broadcast_to(numbers, 3).copy()


class Loader:
    """A wick_loader of these assets by their names, and of the files beside the scene's path."""

    def __init__(self, scene_path: str, assets: Mapping[str, Asset]) -> None:
        path = ffi.new("char[]", c.c_path(scene_path))
        self.files_read = files_read = set[tuple[int, bytes]]()  # by kind and name

        def load(_context: c.CData, asset: c.CData, error: c.CData) -> int:
            try:
                own = assets.get(c.string(asset.file))
                if own is None:
                    files_read.add((asset.kind, ffi.string(asset.file)))
                    files = c.formats().wick_file_loader(path)
                    return int(files.load(files.context, asset, error))
                if own._kind != asset.kind:
                    raise c.BadInput(f"cannot take a {type(own).__name__}")
                own._fill(asset)
                return int(library.WICK_OK)
            except c.BadInput as reason:
                error.status, error.message = library.WICK_BAD_INPUT, c.c_text(str(reason))[:900]
                return int(library.WICK_BAD_INPUT)

        def unload(_context: c.CData, asset: c.CData) -> None:
            if c.string(asset.file) not in assets:
                files = c.formats().wick_file_loader(path)
                files.unload(files.context, asset)

        self._callbacks = [
            c.callback(c.type_of("wick_loader", "load"), load, library.WICK_FAILED),
            c.callback(c.type_of("wick_loader", "unload"), unload),
        ]
        self.pointer = ffi.new("wick_loader *", self._callbacks)
