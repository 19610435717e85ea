"""What `wick flipbook`, `wick measure` and `wick fit` do.

Each takes `frames`, such as range(1, 49) for the frames 1 to 48, the `threads`, `max_memory` and `device` of an Effect,
and `progress`, which is called with each frame's number and that of the last.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from wick import _library as c
from wick._library import ffi, library
from wick._machine import Machine
from wick.picture import notebook_png
from wick.scene import Scene, checked

Progress = Callable[[int, int], object]


@contextmanager
def _playback(
    frames: range | None, threads: int | None, max_memory: int | None, device: int | None, progress: Progress | None
) -> Iterator[c.CData]:
    playback = c.sized("wick_playback")
    if frames is not None:
        if not isinstance(frames, range) or not frames or frames.start < 1 or frames.step < 1:
            raise c.BadInput(f"frames: expected a rising range of frames from 1 on, found {frames!r}")
        playback.first, playback.last, playback.step = (
            c.whole("frames", n) for n in (frames[0], frames[-1], frames.step)
        )

    def report(_context: c.CData, frame: int, last: int) -> None:
        if progress is not None:
            progress(frame, last)

    # Python hears Ctrl+C only while it runs, as it does in these.
    keep_going = c.callback(c.type_of("wick_playback", "keep_going"), lambda _: not c.callback_has_raised(), False)
    reporter = c.callback(c.type_of("wick_playback", "progress"), report)
    playback.keep_going, playback.progress = keep_going, reporter
    with closing(Machine(threads, max_memory, device)) as machine:
        playback.pool, playback.device, playback.max_memory = machine.pool, machine.device, machine.max_memory
        yield playback


@contextmanager
def _made(kind: str, make: c.CData, *arguments: object) -> Iterator[c.CData]:
    result = ffi.new(f"{kind} **")
    try:
        c.call(make, *arguments, result)
        yield result[0]
    finally:
        getattr(c.formats(), f"{kind}_destroy")(result[0])


def _choice(name: str, value: Any, choices: Mapping[Any, int]) -> int:
    if value not in choices:
        raise c.BadInput(f"{name}: expected one of {', '.join(map(repr, choices))}; found {value!r}")
    return choices[value]


def _pair(name: str, value: int | tuple[int, int] | None) -> tuple[int, int]:
    if value is None:
        return 0, 0
    first, second = value if isinstance(value, Iterable) else (value, value)
    return c.whole(name, first, least=1), c.whole(name, second, least=1)


@dataclass(frozen=True)
class Flipbook:
    """Its sheets, and what the command writes as JSON. A notebook shows the colour, unless it is linear."""

    sheets: dict[str, NDArray[Any]] = field(repr=False)  # "color" and the maps, as RGBA [row, column, channel]
    grid: tuple[int, int]  # columns and rows
    cell: tuple[int, int]  # width and height
    frames: int
    fps: float
    loop: bool
    alpha: Literal["straight", "premultiplied"]
    size: tuple[float, float]  # a cell's, in metres
    origin: tuple[float, float] | None  # with the automatic camera
    motion_scale: float | None  # with that map
    motion_v: Literal["up", "down"]  # where green points
    depth_range: tuple[float, float] | None  # with that map
    normal_green: Literal["up", "down"]
    encoding: str  # "toned", "scaled" or "display"; or "linear" for floats
    scale: float
    cross_faded: int

    def _repr_png_(self) -> bytes | None:
        return notebook_png(self.sheets["color"]) if self.sheets["color"].dtype == np.uint8 else None


def _copy_flipbook(made: c.CData) -> Flipbook:
    sheets = {}
    for index, name in enumerate(takewhile(bool, map(c.formats().wick_sheet_name, count()))):
        if sheet := c.formats().wick_flipbook_sheet(made, index):
            pixels, kind = (sheet.linear, "f4") if sheet.linear else (sheet.display, "u1")
            sheets[c.string(name)] = c.view(pixels, kind, (sheet.height, sheet.width, 4)).copy()
    return Flipbook(
        sheets,
        (made.columns, made.rows),
        (made.cell_width, made.cell_height),
        made.frames,
        made.fps,
        made.loop,
        "premultiplied" if made.premultiplied else "straight",
        (made.cell_size[0], made.cell_size[1]),
        (made.origin[0], made.origin[1]) if made.auto_framed else None,
        made.motion_scale if "motion" in sheets else None,
        "down" if made.v_down else "up",
        (made.depth_range[0], made.depth_range[1]) if "depth" in sheets else None,
        "down" if made.green_down else "up",
        list(ENCODINGS)[made.encoding] or "linear",
        made.scale,
        made.cross_faded,
    )


MAPS = {
    "motion": library.WICK_SHEET_MOTION,
    "six-way": library.WICK_SHEET_SIX_WAY_POSITIVE,
    "emission": library.WICK_SHEET_EMISSION,
    "normal": library.WICK_SHEET_NORMAL,
    "depth": library.WICK_SHEET_DEPTH,
}
ALPHAS = {
    None: library.WICK_ALPHA_DEFAULT,
    "straight": library.WICK_ALPHA_STRAIGHT,
    "premultiplied": library.WICK_ALPHA_PREMULTIPLIED,
}
CAMERAS = {None: library.WICK_FRAMING_DEFAULT, "scene": library.WICK_FRAMING_SCENE, "auto": library.WICK_FRAMING_AUTO}
ENCODINGS = {
    None: library.WICK_ENCODING_DEFAULT,
    "toned": library.WICK_ENCODING_TONED,
    "scaled": library.WICK_ENCODING_SCALED,
    "display": library.WICK_ENCODING_DISPLAY,
}
ENGINES = {
    None: library.WICK_NO_ENGINE,
    "unity": library.WICK_UNITY,
    "unreal": library.WICK_UNREAL,
    "godot": library.WICK_GODOT,
    "godot3": library.WICK_GODOT_3,
}


def _files_of_flipbook(path: c.StrPath, options: c.CData) -> list[bytes]:
    files: list[bytes] = []
    visit = c.callback("wick_output_visitor *", lambda _context, file, _failure: files.append(ffi.string(file)))
    c.formats().wick_list_flipbook_files(c.c_path(path), options.maps, options.engine, visit, ffi.NULL)
    return files


def flipbook(
    scene: Scene,
    path: c.StrPath | None = None,
    *,
    grid: int | tuple[int, int] | None = None,
    cell: int | tuple[int, int] | None = None,
    maps: Iterable[str] = (),
    loop: bool = False,
    fit: bool = False,
    v_down: bool = False,
    green_down: bool = False,
    engine: Literal["unity", "unreal", "godot", "godot3"] | None = None,
    encoding: Literal["toned", "scaled", "display"] | None = None,
    linear: bool = False,
    alpha: Literal["straight", "premultiplied"] | None = None,
    camera: Literal["scene", "auto"] | None = None,
    frames: range | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    device: int | None = None,
    progress: Progress | None = None,
) -> Flipbook:
    """Sheets of bytes, or of floats if `linear` or for an .exr. A `path` gets the colour, with the rest beside it."""
    formats = c.formats()
    options = c.sized("wick_flipbook_options", loop=bool(loop), v_down=bool(v_down), linear=bool(linear))
    options.fit, options.green_down = bool(fit), bool(green_down)
    options.engine, options.encoding = _choice("engine", engine, ENGINES), _choice("encoding", encoding, ENCODINGS)
    options.columns, options.rows = _pair("grid", grid)
    options.cell_width, options.cell_height = _pair("cell", cell)
    options.alpha, options.framing = _choice("alpha", alpha, ALPHAS), _choice("camera", camera, CAMERAS)
    for name in maps.split(",") if isinstance(maps, str) else maps:
        options.maps |= 1 << _choice("maps", name, MAPS)
    if path is not None:
        options.linear = c.extension_of(path, [".exr"] if linear else [".png", ".exr"]) == ".exr"
        checked(scene)._protect_inputs(*_files_of_flipbook(path, options))
        c.call(formats.wick_check_writable, c.c_path(path))
    with (
        _playback(frames, threads, max_memory, device, progress) as playback,
        _made("wick_flipbook", formats.wick_make_flipbook, checked(scene)._text, playback, options) as made,
    ):
        if path is not None:
            c.call(formats.wick_write_flipbook, c.c_path(path), made, ffi.NULL, ffi.NULL)
        return _copy_flipbook(made)


@dataclass(frozen=True)
class Measurement:
    """Each dictionary is by a measure's name, such as "fire.height". What cannot be measured is NaN."""

    values: dict[str, float]
    units: dict[str, str]
    series: dict[str, NDArray[np.float64]] = field(repr=False)  # of those that have a value at each frame
    times: NDArray[np.float64] = field(repr=False)  # of those frames, in simulated seconds
    centerline: NDArray[np.float64] = field(repr=False)  # rows of z, and the mean temperature and upward speed there


def measure(
    scene: Scene,
    *paths: c.StrPath,
    frames: range | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    device: int | None = None,
    progress: Progress | None = None,
) -> Measurement:
    """Plays the scene without drawing it. The `paths` get the series as .csv, or their plot as .svg."""
    formats = c.formats()
    for path in paths:
        c.extension_of(path, [".csv", ".svg"])
        checked(scene)._protect_inputs(c.c_path(path))
        c.call(formats.wick_check_writable, c.c_path(path))
    with (
        _playback(frames, threads, max_memory, device, progress) as playback,
        _made("wick_measurement", formats.wick_measure, checked(scene)._text, playback) as made,
    ):
        for path in paths:
            c.call(formats.wick_write_measurement, c.c_path(path), made)
        quantities = (formats.wick_quantity_at(made, index) for index in range(made.quantity_count))
        named = {c.string(quantity.path): quantity for quantity in quantities}
        points = (made.centerline[index] for index in range(made.centerline_count))
        return Measurement(
            {name: each.value for name, each in named.items()},
            {name: c.string(each.unit) for name, each in named.items()},
            {
                name: c.view(each.series, "f8", (made.frame_count,)).copy()
                for name, each in named.items()
                if each.series
            },
            (made.first_frame + made.frame_step * np.arange(made.frame_count)) * made.frame_seconds,
            np.array([[at.z, at.temperature, at.speed] for at in points]).reshape(-1, 3),
        )


@dataclass(frozen=True)
class Fit:
    """The nearest result that was found."""

    scene: Scene  # with the tuned values
    values: dict[str, float]  # by key
    measured: dict[str, float]  # by measure
    met: bool  # whether each is as near as was wanted


def fit(
    scene: Scene,
    tune: Iterable[str] | Mapping[str, tuple[float, float] | None],
    want: Mapping[str, float],
    *,
    frames: range | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
    device: int | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Tunes the keys of `tune`, each within its (low, high) if it has them, until the measures of `want` are met."""
    ranges = tune if isinstance(tune, Mapping) else dict.fromkeys([tune] if isinstance(tune, str) else tune)
    names = {name: ffi.new("char[]", c.c_text(name)) for name in (*ranges, *want)}
    keys = ffi.new("wick_fit_key[]", [{"path": names[name]} for name in ranges])
    for key, span in zip(keys, ranges.values(), strict=True):
        key.low, key.high = (0, 0) if span is None else span
    targets = ffi.new("wick_fit_target[]", [{"path": names[name], "wanted": value} for name, value in want.items()])
    options = c.sized(
        "wick_fit_options",
        keys=keys,
        key_count=len(keys),
        key_stride=ffi.sizeof("wick_fit_key"),
        targets=targets,
        target_count=len(targets),
        target_stride=ffi.sizeof("wick_fit_target"),
    )
    with _playback(frames, threads, max_memory, device, progress) as playback:
        settings = c.call_for_text(c.formats().wick_fit, checked(scene)._text, playback, options)
    return Fit(
        scene._with_lines(settings),
        {name: key.value for name, key in zip(ranges, keys, strict=True)},
        {name: target.measured for name, target in zip(want, targets, strict=True)},
        all(target.met for target in targets),
    )
