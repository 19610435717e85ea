"""Plays a small torch in a rising wind, and prints what NumPy finds in it."""

import wick

scene = wick.Scene("torch", {"fire.voxel_size": 0.02, "render.size": [128, 72], "export.grids": ["temperature"]})
with wick.Effect(scene) as effect:
    for frame in range(1, 13):
        effect.set("fire.wind", [0.1 * frame, 0, 0])
        effect.advance()
        volume = effect.volume()
        hottest = volume.grids["temperature"].max() * volume.temperature_unit
        bright = (effect.picture().display[..., 0] > 128).sum()
        print(f"frame {frame}: {hottest:.0f} K at the hottest, {bright} pixels of flame")
