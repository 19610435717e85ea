"""Fire, smoke, explosions and particles from one small scene file, as NumPy arrays.

Every array is a copy of its own, and stays valid whatever happens to its effect.
"""

from wick._library import BadInput, Error, OutOfMemory, version
from wick.effect import Effect, Picture, Stats, Volume
from wick.scene import Scene, presets

__version__ = version()
__all__ = ["BadInput", "Effect", "Error", "OutOfMemory", "Picture", "Scene", "Stats", "Volume", "presets"]
