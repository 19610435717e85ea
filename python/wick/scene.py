"""Scenes, from presets, files or dictionaries."""

import functools
import json
import os
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count, takewhile
from typing import Any

import numpy as np

from wick import _library as c
from wick._library import ffi, library
from wick._overwrites import files_of, identity_of
from wick.assets import Asset, Image, Loader, Mesh

MOST_NUMBERS_AS_TEXT = 400_000  # of one mesh's `vertices` and `triangles`; a scene's text has room for these


def presets() -> dict[str, str]:
    """The text of each built-in scene, by its name."""
    found = takewhile(bool, map(library.wick_preset_at, count()))
    return {c.string(preset.name): c.string(preset.text) for preset in found}


class _Encoder:
    """Turns Python's values into a scene's text. Assets are set aside, and the text has a file's name for each."""

    def __init__(self, assets: Mapping[str, Asset]) -> None:
        self.assets = dict(assets)

    def text(self, value: object) -> bytes:
        return b"" if value is None else c.c_text(json.dumps(value, ensure_ascii=False, default=self._plain))

    def settings(self, settings: Mapping[str, Any]) -> tuple[bytes, ...]:
        return tuple(c.c_text(key) + b"=" + self.text(value) for key, value in _with_assets(settings).items())

    def _plain(self, value: Any) -> Any:
        if isinstance(value, Asset):
            names = (name for name, asset in self.assets.items() if asset is value)
            name = next(names, f"<wick.{type(value).__name__} {len(self.assets) + 1}>")
            self.assets[name] = value
            return name
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if hasattr(value, "tolist"):
            return value.tolist()
        raise TypeError(f"a scene cannot hold {value!r}")


def _with_assets(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Makes assets of the arrays that are pictures or large meshes. Keys may be dotted paths."""
    result = {key: _with_assets(value) if isinstance(value, Mapping) else value for key, value in keys.items()}
    arrays = {str(key): value for key, value in keys.items() if isinstance(value, np.ndarray) and value.ndim > 1}
    for key, array in arrays.items():
        section, dot, name = key.rpartition(".")
        triangles, file = f"{section}{dot}triangles", f"{section}{dot}file"
        if name in ("texture", "background"):
            result[key] = Image(array)
        elif name == "vertices" and triangles in arrays and array.size + arrays[triangles].size > MOST_NUMBERS_AS_TEXT:
            result[file] = Mesh(array, arrays[triangles])
            del result[key], result[triangles]
            if section:  # the scene may have its own
                result[key] = result[triangles] = None
    return result


@dataclass(frozen=True)
class _Source:
    """All that is needed to read a scene again."""

    name: str
    path: str  # absolute, since files are found beside it
    text: bytes
    settings: tuple[bytes, ...]
    assets: Mapping[str, Asset]


class Scene:
    """A scene never changes, and any number of effects may play it.

    `source` is a preset's name, the path of a YAML or JSON file, or the keys as a dictionary. `settings` maps dotted
    paths to values, as in {"fire.voxel_size": 0.02}; None removes a key. In both, a Mesh or a Field may stand for a
    `file`, and an array for a `texture` or a `background`.
    """

    fps: float
    frames: int

    def __init__(self, source: c.StrPath | Mapping[str, Any], settings: Mapping[str, Any] | None = None) -> None:
        encoder = _Encoder({})
        if isinstance(source, Mapping):
            name, text = "scene", encoder.text(_with_assets(source))
        elif (name := os.fspath(source)) in presets() and not os.path.isfile(name):
            text = presets()[name].encode()
        else:
            with open(name, "rb") as file:
                text = file.read(library.WICK_MOST_SCENE_BYTES + 1)
        lines = encoder.settings(dict(settings or {}))
        self._read(_Source(os.fsdecode(name), os.fsdecode(os.path.abspath(name)), text, lines, encoder.assets))

    def _read(self, source: _Source) -> None:
        self._source = source
        self._loader = Loader(source.path, source.assets)
        name, text, *lines = (
            ffi.new("char[]", each) for each in (c.c_path(source.name), source.text, *source.settings)
        )
        settings = ffi.new("char *[]", lines)
        self._kept_alive = name, text, lines, settings
        self._text: c.CData = c.sized(
            "wick_scene_text",
            name=name,
            text=text,
            length=len(source.text),
            settings=settings,
            setting_count=len(lines),
            loader=self._loader.pointer,
        )
        self._handle = c.call_for("wick_scene", library.wick_scene_read, self._text)
        weakref.finalize(self, library.wick_scene_destroy, self._handle).atexit = False
        self._facts = library.wick_scene_describe(self._handle)
        self.fps, self.frames = self._facts.fps, self._facts.frames

    @functools.cached_property
    def _inputs(self) -> list[bytes]:
        return files_of(self._source.path, tuple(self._loader.files_read))

    def _protect_inputs(self, *outputs: bytes) -> None:
        existing = {identity: path for path in outputs if (identity := identity_of(path)) is not None}
        for path in self._inputs if existing else ():
            if (identity := identity_of(path)) is not None and identity in existing:
                output, source = os.fsdecode(existing[identity]), os.fsdecode(path)
                raise c.BadInput(f"{output} would replace {source}, which the scene reads; choose another name")

    def __reduce__(self) -> tuple[Any, ...]:
        return _scene_of, (self._source,)

    def __repr__(self) -> str:
        return f"<wick.Scene {self._source.name!r}: {self.frames} frames at {self.fps:g} fps>"

    def with_settings(self, settings: Mapping[str, Any]) -> "Scene":
        """Another scene, with these settings after this one's."""
        encoder = _Encoder(self._source.assets)
        lines = encoder.settings(settings)
        return _scene_of(replace(self._source, settings=self._source.settings + lines, assets=encoder.assets))

    def _with_lines(self, lines: tuple[bytes, ...]) -> "Scene":
        return _scene_of(replace(self._source, settings=self._source.settings + lines))

    @property
    def text(self) -> str:
        """With its settings written in, and its comments kept."""
        if self._source.assets:
            raise c.BadInput("the scene holds arrays that its text cannot; pickle it instead")
        return b"".join(c.call_for_text(library.wick_edit_text, self._text)).decode()


def _scene_of(source: _Source) -> Scene:
    scene = Scene.__new__(Scene)
    scene._read(source)
    return scene


def checked(scene: object) -> Scene:
    if not isinstance(scene, Scene):
        raise TypeError(f"expected a wick.Scene, not {scene!r}")
    return scene
