"""Fire, smoke, explosions and particles from one small scene file, as NumPy arrays.

Every array is a copy of its own, and stays valid whatever happens to its effect.
"""

from wick._library import BadInput, Error, OutOfMemory, version
from wick.assets import Field, Mesh
from wick.effect import Effect, Stats
from wick.film import Film, FilmWriter
from wick.picture import Picture
from wick.scene import Scene, presets
from wick.tools import Fit, Flipbook, Measurement, fit, flipbook, measure
from wick.volume import Volume

__version__ = version()
__all__ = [
    "BadInput",
    "Effect",
    "Error",
    "Field",
    "Film",
    "FilmWriter",
    "Fit",
    "Flipbook",
    "Measurement",
    "Mesh",
    "OutOfMemory",
    "Picture",
    "Scene",
    "Stats",
    "Volume",
    "fit",
    "flipbook",
    "measure",
    "presets",
]
