"""libwick's records and calls, as include/wick declares them. A record that is only read may end early."""

from collections.abc import Sequence
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    byref,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_int64,
    c_size_t,
    c_uint32,
    c_void_p,
    sizeof,
)
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = Path(__file__).parent
BAD_INPUT, OUT_OF_MEMORY = 1, 2
BLOCK_SIDE = 8


class Error(Exception):
    """A call failed. The message is the library's."""


class BadInput(Error, ValueError):
    """A scene, a key or an argument is wrong."""


class OutOfMemory(Error, MemoryError):
    """The effect needs more than its limit, or than the machine has."""


def record(**fields: Any) -> Any:
    return type("Record", (Structure,), {"_fields_": list(fields.items())})


def sized(kind: Any, **values: Any) -> Any:
    return kind(size=sizeof(kind), **values)


Failure = record(status=c_int, message=c_char * 1024)
Load = CFUNCTYPE(c_int, c_void_p, c_void_p, POINTER(Failure))
Unload = CFUNCTYPE(None, c_void_p, c_void_p)
Loader = record(load=Load, unload=Unload, context=c_void_p)
Preset = record(name=c_char_p, text=c_char_p)
SceneText = record(
    size=c_size_t,
    name=c_char_p,
    text=c_char_p,
    length=c_size_t,
    settings=POINTER(c_char_p),
    setting_count=c_int,
    loader=POINTER(Loader),
    allocator=c_void_p,
)
Facts = record(size=c_size_t, fps=c_double, frames=c_int)
DeviceOptions = record(size=c_size_t, index=c_int, cache_folder=c_char_p, timed=c_bool)
Options = record(
    size=c_size_t,
    pool=c_void_p,
    allocator=c_void_p,
    max_memory=c_size_t,
    max_particles=c_int64,
    seed=c_uint32,
    events=c_bool,
    keep_going=c_void_p,
    collide=c_void_p,
    context=c_void_p,
    loader=POINTER(Loader),
    device=c_void_p,
    display_only=c_bool,
)
Pose = record(position=c_float * 3, rotation=c_float * 4)
Counts = record(
    size=c_size_t,
    frame=c_int,
    particles=c_int64,
    dropped=c_int64,
    substeps=c_int,
    pressure_iterations=c_int,
    voxels=c_int64,
    divergence=c_double,
    solid_fuel=c_double,
    peak_bytes=c_size_t,
)
Layer = record(name=c_char_p, channels=c_int, values=c_void_p)
Pixels = record(
    size=c_size_t,
    width=c_int,
    height=c_int,
    transparent=c_bool,
    linear=c_void_p,
    display=c_void_p,
    layer_count=c_int,
    layers=POINTER(Layer),
)
Grid = record(name=c_char_p, components=c_int, is_velocity=c_bool, values=c_void_p)
Blocks = record(
    size=c_size_t,
    voxel_size=c_double,
    temperature_unit=c_double,
    half=c_bool,
    block_count=c_int,
    corners=c_void_p,
    grid_count=c_int,
    grids=POINTER(Grid),
)
Metadata = record(size=c_size_t, origin=c_double * 3)
System = record(name=c_char_p, count=c_int64, particles=c_void_p)
Systems = record(size=c_size_t, system_count=c_int, systems=POINTER(System))
PARTICLE = np.dtype(
    [("id", "u8"), ("position", "f4", 3), ("velocity", "f4", 3), ("color", "f4", 4)]
    + [(name, "f4") for name in ("brightness", "size", "angle", "age", "life")],
    align=True,
)

library = CDLL(str(FOLDER / "libwick.so.0"))
library.wick_version.restype = c_char_p
library.wick_preset_at.restype = POINTER(Preset)
library.wick_scene_describe.restype = POINTER(Facts)
library.wick_effect_stats.restype = POINTER(Counts)
library.wick_effect_export_metadata.restype = POINTER(Metadata)
library.wick_effect_finished.restype = c_bool


def version() -> str:
    return str(library.wick_version().decode())


def call(function: Any, *arguments: Any) -> None:
    """For a function that ends with a wick_error."""
    failure = Failure()
    status = function(*arguments, byref(failure))
    if status != 0:
        kind = {BAD_INPUT: BadInput, OUT_OF_MEMORY: OutOfMemory}.get(status, Error)
        raise kind(failure.message.decode(errors="replace"))


def c_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {text!r}")
    if "\0" in text:
        raise BadInput(f"{text!r} holds a NUL character")
    return text.encode(errors="surrogateescape")


def view(address: int | None, kind: Any, shape: Sequence[int]) -> Any:
    """The library's own memory, which its next call may change."""
    size = int(np.prod(shape)) * np.dtype(kind).itemsize
    memory: Any = (c_char * size).from_address(address or 0) if size else b""
    return np.frombuffer(memory, kind).reshape(shape)
