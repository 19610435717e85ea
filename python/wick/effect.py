"""A scene as it plays, and what it gives of each frame."""

import functools
import os
import tempfile
import threading
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wick import _library as c
from wick._library import ffi, library
from wick._machine import Machine
from wick.film import Film, FilmWriter
from wick.picture import Picture, copy_picture
from wick.scene import Scene, checked
from wick.volume import Volume, copy_volume

# For each extension, what of a frame it holds, and its writer in libwick-io.
WRITERS = {
    ".png": ("wick_picture", "wick_write_png"),
    ".exr": ("wick_picture", "wick_write_exr_with"),
    ".vdb": ("wick_volume", "wick_write_vdb_with"),
    ".nvdb": ("wick_volume", "wick_write_nvdb"),
    ".ply": ("wick_particles", "wick_write_ply_with"),
    ".csv": ("wick_particles", "wick_write_csv"),
}
GETTERS = {
    "wick_picture": library.wick_effect_render,
    "wick_deep_picture": lambda effect, deep, error: library.wick_effect_render_deep(
        effect, ffi.new("wick_picture **"), deep, error
    ),
    "wick_volume": library.wick_effect_export,
    "wick_particles": library.wick_effect_particles,
}


@dataclass(frozen=True)
class Stats:
    frame: int
    particles: int
    voxels: int
    substeps: int
    divergence: float
    solid_fuel: float
    peak_bytes: int
    heat_release: float


def _destroy(handle: c.CData, machine: Machine, _scene: Scene) -> None:
    library.wick_effect_destroy(handle[0])
    machine.close()


def _writer_of(path: c.StrPath) -> tuple[str, c.CData]:
    if os.fsdecode(path).lower().endswith(".deep.exr"):
        return "wick_deep_picture", c.formats().wick_write_deep_exr
    kind, name = WRITERS[c.extension_of(path, WRITERS, "; `record` also takes .mp4, .webm, .mov and .gif")]
    return kind, getattr(c.formats(), name)


class Effect:
    """Plays a scene, either frame by frame with `advance` or by any clock with `step`.

    `seed` replaces the scene's, as `--set seed=` does, and so reads the scene again. `variation` makes effects differ
    that share one scene. The defaults are every core, 80% of the machine's memory, and the CPU; `device` is the index
    of an OpenCL device.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        seed: int | None = None,
        variation: int = 0,
        threads: int | None = None,
        max_memory: int | None = None,
        device: int | None = None,
    ) -> None:
        self.scene = checked(scene)
        if seed is not None:
            self.scene = scene.with_settings({"seed": c.whole("seed", seed, 2**32 - 1) % 2**31})
        machine = Machine(threads, max_memory, device)
        self._lock = threading.RLock()
        self._opened = ffi.new("wick_effect **")
        self._finalizer = weakref.finalize(self, _destroy, self._opened, machine, self.scene)
        self._finalizer.atexit = False
        options = c.sized(
            "wick_effect_options",
            pool=machine.pool,
            device=machine.device,
            max_memory=machine.max_memory,
            seed=c.whole("variation", variation, 2**32 - 1),
            loader=self.scene._loader.pointer,
        )
        c.call(library.wick_effect_create, self.scene._handle, options, self._opened)

    @property
    def _handle(self) -> c.CData:
        if not self._finalizer.alive:
            raise c.BadInput("the effect is closed")
        return self._opened[0]

    def _call(self, function: c.CData, *arguments: object) -> None:
        with self._lock:
            c.call(function, self._handle, *arguments)

    def _get(self, kind: str) -> c.CData:
        """It is valid while the lock is held."""
        return c.call_for(kind, GETTERS[kind], self._handle)

    def _stride(self, array: int) -> int:
        return int(library.wick_effect_stride(self._handle, array))

    def close(self) -> None:
        """Frees the effect now, rather than when it is collected."""
        with self._lock:
            self._finalizer()

    def __enter__(self) -> "Effect":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def advance(self, frames: int = 1) -> None:
        for _ in range(c.whole("frames", frames)):
            self._call(library.wick_effect_advance)

    def step(self, seconds: float) -> None:
        self._call(library.wick_effect_step, seconds)

    def set(self, key: str, value: ArrayLike) -> None:
        """Makes a key constant from now on. It takes those that the reference marks ~."""
        numbers = np.asarray(value, np.float64).ravel().tolist()
        self._call(library.wick_effect_set, c.c_text(key), ffi.new("double[]", numbers), len(numbers))

    def move(self, position: ArrayLike, rotation: ArrayLike = (0, 0, 0, 1)) -> None:
        """Carries the sources and emitters there during the next step. The rotation is a quaternion: x, y, z, w."""
        place, turn = np.asarray(position, np.float64), np.asarray(rotation, np.float64)
        if place.shape != (3,) or turn.shape != (4,):
            raise c.BadInput("expected a position of 3 numbers and a rotation of 4")
        self._call(library.wick_effect_move, ffi.new("wick_pose *", [place.tolist(), turn.tolist()]))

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
            counts = library.wick_effect_stats(self._handle)
            return Stats(*(getattr(counts, field.name) for field in fields(Stats)))

    def picture(self) -> Picture:
        with self._lock:
            return copy_picture(self._get("wick_picture"), self._stride(library.WICK_LAYER_ARRAY))

    def volume(self, box: ArrayLike | None = None) -> Volume:
        """Over the voxels that `box` touches, given as (low, high), or else over those around the gas."""
        with self._lock:
            volume = self._get("wick_volume")
            metadata = library.wick_effect_export_metadata(self._handle)
            return copy_volume(volume, metadata, self._stride(library.WICK_GRID_ARRAY), box)

    def particles(self) -> dict[str, NDArray[np.void]]:
        """For each system, records of id, position, velocity, color, brightness, size, angle, age and life."""
        with self._lock:
            made = self._get("wick_particles")
            record = c.dtype_of("wick_particle", self._stride(library.WICK_PARTICLE_ARRAY))
            systems = c.elements(made.systems, made.system_count, self._stride(library.WICK_SYSTEM_ARRAY))
            return {c.string(each.name): c.view(each.particles, record, (each.count,)).copy() for each in systems}

    def write(self, *paths: c.StrPath) -> None:
        """Writes this frame as .png, .exr, .deep.exr, .vdb, .nvdb, .ply or .csv. #### is the frame's number."""
        self.scene._protect_inputs(*(self._numbered(path, self.stats.frame) for path in paths))
        self._write(paths, [])

    def _numbered(self, path: c.StrPath, frame: int) -> bytes:
        pattern = c.c_path(path)
        if not c.formats().wick_is_numbered(pattern):
            return pattern
        numbered = ffi.new("char[]", len(pattern) + 256)
        c.formats().wick_number_path(pattern, frame - 1 + self.scene._facts.first_frame, numbered, len(numbered))
        return bytes(ffi.string(numbered))

    def _metadata(self, path: c.StrPath, kind: str) -> list[c.CData]:
        """What a writer takes after the frame's contents."""
        name = os.fsdecode(path).lower()
        if name.endswith(".exr"):
            shot = ffi.new("wick_shot *", {"size": ffi.sizeof("wick_shot")})
            c.call(library.wick_effect_shot, self._handle, 0, shot)
            return [shot]
        if kind == "wick_volume":
            return [library.wick_effect_export_metadata(self._handle)]
        return [self.scene._facts.chromaticities] if name.endswith(".ply") else []

    def _write(self, paths: Sequence[c.StrPath], films: Sequence[FilmWriter]) -> None:
        writers = [_writer_of(path) for path in paths]
        get = functools.cache(self._get)
        with self._lock:
            for path, (kind, writer) in zip(paths, writers, strict=True):
                c.call(writer, self._numbered(path, self.stats.frame), get(kind), *self._metadata(path, kind))
            for film in films:
                film._add(get("wick_picture"))

    def record(self, *paths: c.StrPath, frames: int | None = None) -> None:
        """Advances by `frames`, or to the scene's end, and writes outputs as `wick run -o` would, but for USD.

        A film or a name with #### gets each frame, and any other name the last.
        """
        formats = c.formats()
        with self._lock, ExitStack() as open_films:
            now = self.stats.frame
            if frames is None and now >= self.scene.frames:
                raise c.BadInput(
                    f"the effect has played the scene's {self.scene.frames} frames; give `frames` for more"
                )
            last = self.scene.frames if frames is None else now + c.whole("frames", frames, least=1)
            self.scene._protect_inputs(*{self._numbered(path, at + 1) for path in paths for at in range(now, last)})
            stills: list[c.StrPath] = []
            sequences: list[c.StrPath] = []
            films = []
            for path in paths:
                numbered = formats.wick_is_numbered(c.c_path(path))
                if not formats.wick_is_video(c.c_path(path)):
                    _writer_of(path)
                    c.call(formats.wick_check_writable, self._numbered(path, now + 1))
                    (sequences if numbered else stills).append(path)
                elif numbered:
                    raise c.BadInput(f"{os.fspath(path)}: a film is one file; take out the frame's number")
                else:
                    films.append(open_films.enter_context(FilmWriter(path, self.scene)))
            for frame in range(now + 1, last + 1):
                self.advance()
                self._write(sequences + stills if frame == last else sequences, films)

    def film(self, frames: int | None = None) -> Film:
        """Advances by `frames`, or to the scene's end, and gives them as a film for a notebook."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "film.mp4")
            self.record(path, frames=frames)
            return Film(path.read_bytes())
