"""A frame's picture."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wick import _library as c
from wick._library import ffi


@dataclass(frozen=True)
class Picture:
    """Each is indexed [row, column, channel], with rows from the top. A notebook shows `display`."""

    display: NDArray[np.uint8]  # RGBA, sRGB, straight alpha
    linear: NDArray[np.float32]  # RGBA, premultiplied, before exposure and the tone curve
    layers: dict[str, NDArray[np.float32]]  # those of `render.layers`

    def _repr_png_(self) -> bytes | None:
        return notebook_png(self.display)


def copy_picture(picture: c.CData, layer_stride: int) -> Picture:
    shape = picture.height, picture.width
    layers = c.elements(picture.layers, picture.layer_count, layer_stride)
    return Picture(
        c.view(picture.display, np.uint8, (*shape, 4)).copy(),
        c.view(picture.linear, np.float32, (*shape, 4)).copy(),
        {c.string(layer.name): c.view(layer.values, np.float32, (*shape, layer.channels)).copy() for layer in layers},
    )


def as_c_picture(display: NDArray[np.uint8]) -> tuple[c.CData, c.CData]:
    """A wick_picture, and its pixels, which the caller keeps alive."""
    if display.dtype != np.uint8 or display.shape[2:] != (4,):
        raise c.BadInput(f"expected uint8 of the shape (rows, columns, 4), found {display.dtype} of {display.shape}")
    pixels = ffi.from_buffer("uint8_t[]", np.ascontiguousarray(display))
    height, width, _ = display.shape
    return c.sized("wick_picture", width=width, height=height, transparent=True, display=pixels), pixels


def notebook_png(display: NDArray[np.uint8]) -> bytes | None:
    """None, for which a notebook prints the arrays, in an installation with no file formats."""
    try:
        write_png = c.formats().wick_write_png
    except c.BadInput:
        return None
    picture, _pixels = as_c_picture(display)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.png")
        c.call(write_png, c.c_path(path), picture)
        return path.read_bytes()
