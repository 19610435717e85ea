"""libwick and libwick-io through cffi. The build makes `_ffi` from the public headers."""

import functools
import math
import operator
import os
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wick import _ffi  # type: ignore[attr-defined]

CData = Any  # a pointer, struct or function of C's
StrPath = str | os.PathLike[str]

FOLDER = Path(__file__).parent
INT_MAX = 2**31 - 1
NO_FORMATS = (
    "this installation has no file formats, tools or command; install their libraries, "
    "and then wick again with WICK_IO=ON in pip's environment"
)
if sys.platform == "win32":
    _SUFFIX, _FLAGS = ".dll", 0x8  # LOAD_WITH_ALTERED_SEARCH_PATH, by which one finds the other beside it
else:
    # cffi would unload a library at exit, under any threads that still run in it.
    _SUFFIX, _FLAGS = ".so.0", os.RTLD_NOW | os.RTLD_NODELETE

ffi: Any = _ffi.ffi
library: Any = ffi.dlopen(str(FOLDER / f"libwick{_SUFFIX}"), _FLAGS)
_pending = threading.local()


class Error(Exception):
    """A call failed. The message is the library's."""


class BadInput(Error, ValueError):
    """A scene, a key or an argument is wrong."""


class OutOfMemory(Error, MemoryError):
    """The effect needs more than its limit, or than the machine has."""


@functools.cache
def formats() -> Any:
    """libwick-io needs many other libraries, so it is opened at its first use."""
    try:
        return ffi.dlopen(str(FOLDER / f"libwick-io{_SUFFIX}"), _FLAGS)
    except OSError as reason:
        raise BadInput(f"{NO_FORMATS} ({reason})") from None


def version() -> str:
    return string(library.wick_version())


def call(function: CData, *arguments: object) -> None:
    """For a function that ends with a wick_error. It also raises what one of its callbacks raised."""
    error = ffi.new("wick_error *")
    status = function(*arguments, error)
    if raised := vars(_pending).pop("exception", None):
        raise raised
    if status != library.WICK_OK:
        kind = {library.WICK_BAD_INPUT: BadInput, library.WICK_OUT_OF_MEMORY: OutOfMemory}.get(status, Error)
        raise kind(string(error.message))


def call_for(kind: str, function: CData, *arguments: object) -> CData:
    """For a function whose last argument before the error receives a pointer to a `kind`."""
    result = ffi.new(f"{kind} **")
    call(function, *arguments, result)
    return result[0]


def call_for_text(function: CData, *arguments: object) -> tuple[bytes, ...]:
    """For a function whose last arguments before the error are a wick_text_sink and its context."""
    pieces = []
    sink = callback(ffi.typeof("void (*)(void *, const char *)"), lambda _, text: pieces.append(ffi.string(text)))
    call(function, *arguments, sink, ffi.NULL)
    return tuple(pieces)


def callback(kind: CData, function: Callable[..., object], on_error: object = None) -> CData:
    """An exception cannot pass through C, so it waits for `call`."""

    def keep(_kind: object, exception: BaseException, _traceback: object) -> None:
        vars(_pending).setdefault("exception", exception)

    return ffi.callback(kind, function, on_error, keep)


def type_of(struct: str, field: str) -> CData:
    return dict(ffi.typeof(struct).fields)[field].type


def callback_has_raised() -> bool:
    return hasattr(_pending, "exception")


def sized(kind: str, **fields: object) -> CData:
    """A struct that starts with its size. The caller keeps alive what its fields point to."""
    return ffi.new(f"{kind} *", {"size": ffi.sizeof(kind), **fields})


def whole(name: str, value: int, most: int = INT_MAX, least: int = 0) -> int:
    if not least <= operator.index(value) <= most:
        raise BadInput(f"{name}: expected a whole number from {least} to {most}, found {value}")
    return operator.index(value)


def c_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {text!r}")
    if "\0" in text:
        raise BadInput(f"{text!r} holds a NUL character")
    return text.encode(errors="surrogateescape")


def c_path(path: StrPath) -> bytes:
    return c_text(os.fspath(path))


def extension_of(path: StrPath, allowed: Collection[str], advice: str = "") -> str:
    extension = os.path.splitext(path)[1].lower()
    if extension not in allowed:
        raise BadInput(f"{os.fspath(path)}: expected a name that ends in {' or '.join(allowed)}{advice}")
    return extension


def string(pointer: CData) -> str:
    return str(ffi.string(pointer).decode(errors="replace"))


def elements(first: CData, count: int, stride: int) -> Iterator[CData]:
    return (ffi.cast(ffi.typeof(first), ffi.cast("char *", first) + index * stride) for index in range(count))


def view(pointer: CData, kind: DTypeLike, shape: Sequence[int]) -> NDArray[Any]:
    """The library's own memory, which its next call may change."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    return np.frombuffer(ffi.buffer(pointer, size) if size else b"", kind).reshape(shape)


def dtype_of(struct: str, stride: int) -> np.dtype[np.void]:
    """For an array of a struct of numbers."""
    numbers = {"float": "f4", "uint64_t": "u8"}
    names, fields = zip(*ffi.typeof(struct).fields, strict=True)
    types = [field.type for field in fields]
    kinds = [(numbers[c.item.cname], c.length) if c.kind == "array" else numbers[c.cname] for c in types]
    layout: Any = {"names": names, "formats": kinds, "offsets": [field.offset for field in fields], "itemsize": stride}
    return np.dtype(layout, align=True)
