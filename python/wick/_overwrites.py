"""No output may replace a file that its scene reads."""

import os
from collections.abc import Iterable

from wick import _library as c
from wick._library import ffi


def files_of(scene_path: str, assets: Iterable[tuple[int, bytes]]) -> list[bytes]:
    """The scene's own file, and all that are read for the assets of these kinds and names."""
    named: list[tuple[bytes, bool]] = []

    def note(_context: c.CData, path: c.CData, is_sequence: bool) -> None:
        named.append((ffi.string(path), is_sequence))

    visit = c.callback("wick_file_visitor *", note)
    for kind, name in assets:
        file = ffi.new("char[]", name)
        asset = c.sized("wick_asset", file=file)
        asset.kind = kind
        c.call(c.formats().wick_list_files, c.c_path(scene_path), asset, visit, ffi.NULL)
    files = [c.c_path(scene_path)]
    for path, is_sequence in named:
        files += _frames_of(path) if is_sequence else [path]
    return files


def _frames_of(pattern: bytes) -> list[bytes]:
    folder = os.path.dirname(pattern) or b"."
    paths = (os.path.join(folder, name) for name in os.listdir(folder))
    return [path for path in paths if c.formats().wick_match_number(pattern, path, ffi.new("int *"))]


def identity_of(path: bytes) -> tuple[int, int] | None:
    """The same under any spelling or link; None if there is no such file."""
    try:
        facts = os.stat(path)
    except OSError:
        return None
    return facts.st_dev, facts.st_ino
