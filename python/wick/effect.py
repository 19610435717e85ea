"""A scene as it plays, and what it gives of each frame."""

import operator
import os
import threading
import weakref
from ctypes import POINTER, byref, c_double, c_int, c_void_p, pointer
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wick import _library as c
from wick._library import library
from wick.scene import Scene

MEMORY_SHARE = 0.8


@dataclass(frozen=True)
class Picture:
    """Each is indexed [row, column, channel], with rows from the top."""

    display: NDArray[np.uint8]  # RGBA, sRGB, straight alpha
    linear: NDArray[np.float32]  # RGBA, premultiplied, before exposure and the tone curve
    layers: dict[str, NDArray[np.float32]]  # those of `render.layers`


@dataclass(frozen=True)
class Volume:
    """The grids of `export.grids` over the box around the gas, in the axes and units of `export`."""

    grids: dict[str, NDArray[np.float32]]  # indexed [x, y, z], and then by component for a vector
    corner: NDArray[np.float64]  # voxel [i, j, k] has its centre at corner + ([i, j, k] + 0.5) * voxel_size
    voxel_size: float
    temperature_unit: float  # kelvin


@dataclass(frozen=True)
class Stats:
    frame: int
    particles: int
    voxels: int
    substeps: int
    divergence: float
    solid_fuel: float
    peak_bytes: int


def _whole(name: str, value: int, most: int) -> int:
    """ctypes would wrap a number that does not fit."""
    if not 0 <= operator.index(value) <= most:
        raise c.BadInput(f"{name}: expected a whole number from 0 to {most}, found {value}")
    return operator.index(value)


def _destroy(handle: c_void_p, pool: c_void_p, device: c_void_p, _scene: Scene) -> None:
    library.wick_effect_destroy(handle)
    library.wick_device_close(device)
    library.wick_pool_destroy(pool)


class Effect:
    """Plays a scene, either frame by frame with `advance` or by any clock with `step`.

    The defaults are every core, 80% of the machine's memory, and the CPU; `device` is the index of an OpenCL device.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        seed: int = 0,
        threads: int | None = None,
        max_memory: int | None = None,
        device: int | None = None,
    ):
        if not isinstance(scene, Scene):
            raise TypeError(f"expected a wick.Scene, not {scene!r}")
        if threads is None:
            threads = len(os.sched_getaffinity(0))
        if max_memory is None:
            max_memory = int(MEMORY_SHARE * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"))
        self.scene = scene
        self._lock = threading.RLock()
        self._opened, pool, remote = c_void_p(), c_void_p(), c_void_p()
        self._finalizer = weakref.finalize(self, _destroy, self._opened, pool, remote, scene)
        self._finalizer.atexit = False
        c.call(library.wick_pool_create, _whole("threads", threads, 2**31 - 1), byref(pool))
        if device is not None:
            wanted = c.sized(c.DeviceOptions, index=_whole("device", device, 2**31 - 1))
            c.call(library.wick_device_open, byref(wanted), byref(remote))
        options = c.sized(c.Options, pool=pool, device=remote, loader=pointer(scene._loader))
        options.seed = _whole("seed", seed, 2**32 - 1)
        options.max_memory = _whole("max_memory", max_memory, 2**63 - 1)
        c.call(library.wick_effect_create, scene._handle, byref(options), byref(self._opened))

    @property
    def _handle(self) -> c_void_p:
        if not self._finalizer.alive:
            raise c.BadInput("the effect is closed")
        return self._opened

    def _call(self, function: Any, *arguments: Any) -> None:
        with self._lock:
            c.call(function, self._handle, *arguments)

    def _fetch(self, function: Any, kind: Any) -> Any:
        found = POINTER(kind)()
        self._call(function, byref(found))
        return found.contents

    def close(self) -> None:
        """Frees the effect now, rather than when it is collected."""
        with self._lock:
            self._finalizer()

    def __enter__(self) -> "Effect":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def advance(self, frames: int = 1) -> None:
        for _ in range(_whole("frames", frames, 2**31 - 1)):
            self._call(library.wick_effect_advance)

    def step(self, seconds: float) -> None:
        self._call(library.wick_effect_step, c_double(seconds))

    def set(self, key: str, value: ArrayLike) -> None:
        """Makes a key constant from now on. It takes those that the reference marks ~."""
        numbers = np.asarray(value, np.float64).ravel()
        self._call(library.wick_effect_set, c.c_text(key), (c_double * len(numbers))(*numbers), c_int(len(numbers)))

    def move(self, position: ArrayLike, rotation: ArrayLike = (0, 0, 0, 1)) -> None:
        """Carries the sources and emitters there during the next step. The rotation is a quaternion: x, y, z, w."""
        place, turn = np.asarray(position, np.float64), np.asarray(rotation, np.float64)
        if place.shape != (3,) or turn.shape != (4,):
            raise c.BadInput("expected a position of 3 numbers and a rotation of 4")
        self._call(library.wick_effect_move, byref(c.Pose(tuple(place), tuple(turn))))

    def stop(self) -> None:
        """Ends the sources and emitters. What is alive lives on."""
        with self._lock:
            library.wick_effect_stop(self._handle)

    @property
    def finished(self) -> bool:
        with self._lock:
            return bool(library.wick_effect_finished(self._handle))

    @property
    def stats(self) -> Stats:
        with self._lock:
            counts = library.wick_effect_stats(self._handle).contents
            return Stats(*(getattr(counts, field.name) for field in fields(Stats)))

    def picture(self) -> Picture:
        with self._lock:
            made = self._fetch(library.wick_effect_render, c.Pixels)

            def copy(address: int, kind: Any, channels: int) -> Any:
                return c.view(address, kind, (made.height, made.width, channels)).copy()

            layers = made.layers[: made.layer_count]
            return Picture(
                copy(made.display, np.uint8, 4),
                copy(made.linear, np.float32, 4),
                {layer.name.decode(): copy(layer.values, np.float32, layer.channels) for layer in layers},
            )

    def volume(self) -> Volume:
        with self._lock:
            made = self._fetch(library.wick_effect_export, c.Blocks)
            places = c.view(made.corners, np.int32, (made.block_count, 3)) // c.BLOCK_SIDE
            low = places.min(0) if made.block_count else np.zeros(3, np.int32)
            high = places.max(0) + 1 if made.block_count else low
            x, y, z = (places - low).T
            grids = {}
            for grid in made.grids[: made.grid_count]:
                parts = (grid.components,) if grid.components > 1 else ()
                dense = np.zeros((*(high - low) * c.BLOCK_SIDE, *parts), np.float32)
                blocks = dense.reshape(*(side for count in high - low for side in (count, c.BLOCK_SIDE)), *parts)
                blocks[x, :, y, :, z] = c.view(grid.values, np.float32, (made.block_count, *[c.BLOCK_SIDE] * 3, *parts))
                grids[grid.name.decode()] = dense
            origin = np.array(library.wick_effect_export_metadata(self._handle).contents.origin)
            return Volume(grids, origin + low * c.BLOCK_SIDE * made.voxel_size, made.voxel_size, made.temperature_unit)

    def particles(self) -> dict[str, NDArray[np.void]]:
        """For each system, records of id, position, velocity, color, brightness, size, angle, age and life."""
        with self._lock:
            made = self._fetch(library.wick_effect_particles, c.Systems)
            systems = made.systems[: made.system_count]
            return {each.name.decode(): c.view(each.particles, c.PARTICLE, (each.count,)).copy() for each in systems}
