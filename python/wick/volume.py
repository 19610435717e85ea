"""A frame's sparse grids as dense arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wick import _library as c
from wick._library import library

SIDE: int = library.WICK_BLOCK_SIDE
SLACK = 1e-6  # of a voxel, so that rounding adds no layer to a box that lies on the lattice


@dataclass(frozen=True)
class Volume:
    """The grids of `export.grids` over a box, in the axes and units of `export`."""

    grids: dict[str, NDArray[np.float32]]  # indexed [x, y, z], and then by component for a vector
    corner: NDArray[np.float64]  # voxel [i, j, k] has its centre at corner + ([i, j, k] + 0.5) * voxel_size
    voxel_size: float
    temperature_unit: float  # kelvin


def _voxels_over(box: ArrayLike, origin: NDArray[np.float64], voxel_size: float) -> NDArray[np.int64]:
    """The first voxel that the box touches, and the one past the last."""
    corners = np.asarray(box, np.float64)
    if corners.shape != (2, 3) or not np.all(np.abs(corners) <= 1e9) or not np.all(corners[0] < corners[1]):
        raise c.BadInput(f"box: expected a low corner and a high one, of 3 numbers each; found {box!r}")
    low, high = (corners - origin) / voxel_size
    span = np.array([np.floor(low + SLACK), np.ceil(high - SLACK)])
    count, most = np.prod(span[1] - span[0]), library.WICK_MOST_VOLUME_VOXELS
    if count > most:
        raise c.BadInput(f"box: holds {count:.3g} voxels of {voxel_size:g}; expected at most {most}")
    return span.astype(np.int64)


def copy_volume(volume: c.CData, metadata: c.CData, grid_stride: int, box: ArrayLike | None) -> Volume:
    origin = np.array(list(metadata.origin))
    corners = c.view(volume.corners, np.int32, (volume.block_count, 3)).astype(np.int64)
    if box is not None:
        low, high = _voxels_over(box, origin, volume.voxel_size)
    elif len(corners):
        low, high = corners.min(0), corners.max(0) + SIDE
    else:
        low = high = np.zeros(3, np.int64)
    first, counts = low // SIDE, -(-high // SIDE) - low // SIDE  # of the blocks that cover those voxels
    places = corners // SIDE - first
    inside = np.all((places >= 0) & (places < counts), axis=1)
    x, y, z = places[inside].T
    crop = tuple(map(slice, low - first * SIDE, high - first * SIDE))
    grids = {}
    for grid in c.elements(volume.grids, volume.grid_count, grid_stride):
        parts = (grid.components,) if grid.components > 1 else ()
        values = c.view(grid.values, np.float32, (volume.block_count, SIDE, SIDE, SIDE, *parts))
        dense = np.zeros((*counts * SIDE, *parts), np.float32)
        blocks = dense.reshape(counts[0], SIDE, counts[1], SIDE, counts[2], SIDE, *parts)
        blocks[x, :, y, :, z] = values if box is None else values[inside]
        grids[c.string(grid.name)] = np.ascontiguousarray(dense[crop])
    return Volume(grids, origin + low * volume.voxel_size, volume.voxel_size, volume.temperature_unit)
