"""A user's script, which is never changed. It makes every call in the Python manual of version 0.1."""

from pathlib import Path

import numpy as np
import wick

scene = wick.Scene("campfire", {"fire.voxel_size": 0.06, "render.size": [32, 18], "render.layers": ["depth"]})
effect = wick.Effect(scene)
effect.advance(1)
effect.set("fire.wind", [1, 0, 0])
effect.advance(1)

picture, volume, stats = effect.picture(), effect.volume(), effect.stats
assert picture.display.shape == picture.linear.shape == (18, 32, 4) and picture.layers["depth"].shape == (18, 32, 1)
assert picture.display.dtype == np.uint8 and volume.grids["density"].dtype == np.float32
assert volume.grids["density"].ndim == 3 and volume.corner.shape == (3,) and volume.voxel_size == 0.06
assert volume.grids["temperature"].max() * volume.temperature_unit > 500
assert stats.frame == 2 and stats.peak_bytes > stats.voxels > 0 and stats.substeps > 0
assert min(stats.particles, stats.divergence, stats.solid_fuel) >= 0
effect.close()
assert picture.display.any() and scene.fps == 24 and scene.frames > 2

Path("torch.yaml").write_text(wick.presets()["torch"])
assert wick.Scene("torch.yaml", {"fps": 10, "render": None}).fps == 10

sheet = {"type": "mesh", "vertices": np.array([[0, 0, 1], [1, 0, 1], [0, 1, 1]]), "triangles": np.array([[0, 1, 2]])}
thrown = wick.Scene({"particles": {"a": {"rate": 10, "life": 2, "velocity": [1, 0, 0], "shape": sheet}}})
for seed in (0, 5, 2**32 - 1):
    with wick.Effect(thrown, seed=seed, threads=1, max_memory=10**8, device=None) as effect:
        effect.move([0, 0, 2], [0, 0, 0, 1])
        effect.step(1)
        found = effect.particles()["a"]
        assert set(found.dtype.names) == set("id position velocity color brightness size angle age life".split())
        assert np.allclose(found["position"][:, 2], 3) and found["life"][0] == 2 and not effect.finished
        effect.stop()
        effect.step(3)
        assert effect.finished

for kinds, attempt in [
    ((wick.BadInput, ValueError), lambda: wick.Scene("torch", {"fire.vortcity": 1})),
    ((wick.OutOfMemory, MemoryError), lambda: wick.Effect(wick.Scene("torch"), max_memory=10**6).advance(1)),
]:
    try:
        attempt()
    except wick.Error as error:
        assert all(isinstance(error, kind) for kind in kinds) and str(error)
    else:
        raise AssertionError(kinds)
print("kept")
