"""Scenes, and the files that they name."""

import json
import os
import weakref
from collections.abc import Mapping
from ctypes import CDLL, byref, c_char_p, c_void_p, pointer
from itertools import count, takewhile
from typing import Any

from wick import _library as c
from wick._library import library

MOST_SCENE_BYTES = 1 << 24


def presets() -> dict[str, str]:
    """The text of each built-in scene, by its name."""
    found = takewhile(bool, map(library.wick_preset_at, count()))
    return {preset.contents.name.decode(): preset.contents.text.decode() for preset in found}


def _file_loader(path: bytes) -> Any:
    """libwick-io needs many other libraries, so it is opened only when a scene names a file."""

    def open_formats() -> Any:
        formats = CDLL(str(c.FOLDER / "libwick-io.so.0"))
        formats.wick_file_loader.restype = c.Loader
        return formats.wick_file_loader(path)

    def load(_: int, asset: int, failure: Any) -> int:
        try:
            loader = open_formats()
        except OSError as reason:
            message = f"to read files, install wick with WICK_IO=ON in pip's environment ({reason})"
            failure.contents.status, failure.contents.message = c.BAD_INPUT, os.fsencode(message)[:900]
            return c.BAD_INPUT
        return int(loader.load(loader.context, asset, failure))

    def unload(_: int, asset: int) -> None:
        loader = open_formats()
        loader.unload(loader.context, asset)

    return c.Loader(c.Load(load), c.Unload(unload))


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a scene cannot hold {value!r}")


def _as_yaml(value: Any) -> str:
    return "" if value is None else json.dumps(value, ensure_ascii=False, default=_plain)


class Scene:
    """A scene never changes, and any number of effects may play it.

    `source` is a preset's name, the path of a YAML or JSON file, or the keys as a dictionary. `settings` maps dotted
    paths to values, as in {"fire.voxel_size": 0.02}; None removes a key.
    """

    def __init__(self, source: str | os.PathLike[str] | Mapping[str, Any], settings: Mapping[str, Any] | None = None):
        if isinstance(source, Mapping):
            name, text = "scene", c.c_text(_as_yaml(dict(source)))
        elif (name := os.fspath(source)) in presets() and not os.path.isfile(name):
            text = presets()[name].encode()
        else:
            with open(name, "rb") as file:
                text = file.read(MOST_SCENE_BYTES + 1)
        lines = [c.c_text(key) + b"=" + c.c_text(_as_yaml(value)) for key, value in dict(settings or {}).items()]
        self._loader = _file_loader(os.fsencode(os.path.abspath(name)))
        self._handle = c_void_p()
        given = c.sized(c.SceneText, name=os.fsencode(name), text=text, length=len(text), loader=pointer(self._loader))
        given.settings, given.setting_count = (c_char_p * len(lines))(*lines), len(lines)
        c.call(library.wick_scene_read, byref(given), byref(self._handle))
        weakref.finalize(self, library.wick_scene_destroy, self._handle).atexit = False
        facts = library.wick_scene_describe(self._handle).contents
        self.fps: float = facts.fps
        self.frames: int = facts.frames
