"""Films, which the `ffmpeg` program encodes."""

import base64
import threading
import weakref
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from wick import _library as c
from wick.picture import Picture, as_c_picture
from wick.scene import Scene, checked


@dataclass(frozen=True)
class Film:
    """A notebook plays it."""

    mp4: bytes = field(repr=False)

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.mp4).decode()
        return f'<video controls autoplay loop muted src="data:video/mp4;base64,{data}"></video>'


class FilmWriter:
    """Writes a .mp4, .webm, .mov or .gif of the scene's size, by default at its rate.

    The file appears at `close`, or at the end of a `with` block that raised nothing.
    """

    def __init__(self, path: c.StrPath, scene: Scene, fps: float | None = None) -> None:
        rate = checked(scene).fps if fps is None else fps
        self._lock = threading.Lock()
        self._handle = c.call_for("wick_video", c.formats().wick_video_open, c.c_path(path), scene._facts, rate)
        self._abandon = weakref.finalize(self, c.formats().wick_video_abandon, self._handle)

    def add(self, picture: Picture | NDArray[np.uint8]) -> None:
        """Takes a Picture, or an array like its `display`."""
        frame, _pixels = as_c_picture(picture.display if isinstance(picture, Picture) else np.asarray(picture))
        self._add(frame)

    def _add(self, frame: c.CData) -> None:
        with self._lock:
            if not self._abandon.alive:
                raise c.BadInput("the film is closed")
            c.call(c.formats().wick_video_add, self._handle, frame)

    def close(self) -> None:
        with self._lock:
            if self._abandon.detach():
                c.call(c.formats().wick_video_finish, self._handle)

    def __enter__(self) -> "FilmWriter":
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        if raised:
            with self._lock:
                self._abandon()
        self.close()
