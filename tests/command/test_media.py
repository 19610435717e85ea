"""Volumes and fire that share a scene are one medium."""

import numpy as np
import pytest
from fogs import PLAIN, block, shown, volume

MIDDLE = np.s_[18:22, 18:22]
FAR_FIRE = {"voxel_size": 0.2, "sources": {"far": {"shape": {"type": "disc"}, "position": [60, 0, 0]}}}
SUN = {"sun": {"type": "sun", "intensity": 3, "direction": [0.3, 0.2, -1]}}
PHOTONS = {"lighting": "photons", "photons": {"count": 8000}}


def hot(voxels=10, voxel=0.1, **keys):
    held = block("density", 1.0, voxels, voxel), block("temperature", 2000.0, voxels, voxel)
    return volume("hot.vdb", *held, **keys)


def fog(file="fog.vdb", density=1.0, voxels=10, voxel=0.1, **keys):
    return volume(file, block("density", density, voxels, voxel), **keys)


@pytest.mark.parametrize("voxels", [10, 32])
def test_extinctions_and_emissions_add_in_any_order(wick, voxels):
    a, b = hot(), fog(voxels=voxels, voxel=1 / voxels)
    picture = shown(wick, volumes={"a": a, "b": b})
    assert picture[MIDDLE][..., 0].mean() == pytest.approx((1 - np.exp(-2)) / 2, rel=0.02)
    assert picture[MIDDLE][..., 3].mean() == pytest.approx(1 - np.exp(-2), rel=0.005)
    assert np.array_equal(shown(wick, volumes={"b": b, "a": a}), picture)
    assert shown(wick, volumes={"a": b, "b": a}) == pytest.approx(picture, abs=1e-3)


def test_a_volume_and_a_fire_in_one_place_add(wick):
    source = {"shape": {"type": "box", "size": [1, 1, 1]}, "fuel": {}, "soot": 1, "temperature": 0, "noise": 0}
    fire = {"voxel_size": 0.125, "floor": False, "soot_decay": 0, "look": PLAIN, "sources": {"it": source}}
    depth = -np.log(1 - shown(wick, fire=fire)[MIDDLE][..., 3].mean())
    both = shown(wick, fire=fire, volumes={"a": hot(20, 0.05)})[MIDDLE].mean((0, 1))
    assert both[3] == pytest.approx(1 - np.exp(-1 - depth), rel=0.005)
    assert both[0] == pytest.approx(both[3] / (1 + depth), rel=0.04)


@pytest.mark.parametrize("render", [{"ambient": 0.3}, PHOTONS], ids=["formula", "photons"])
def test_a_distant_coarse_fire_leaves_a_fine_volume_as_it_was(wick, render):
    scene = {
        "volumes": {"a": hot(look={"smoke_color": [0.8, 0.5, 0.2], "smoke_density": 3, "edge": 0.3})},
        "lights": SUN,
    }
    alone = shown(wick, render=render, **scene)
    beside = shown(wick, render=render, fire=FAR_FIRE, **scene)
    assert beside[..., 3] == pytest.approx(alone[..., 3], abs=2e-3)
    assert np.linalg.norm(beside - alone) < 0.01 * np.linalg.norm(alone[..., :3])


def test_a_vast_coarse_volume_is_not_made_as_fine_as_the_fire(wick):
    fire = {
        "voxel_size": 0.01,
        "sources": {"it": {"shape": {"type": "sphere", "radius": 0.03}, "position": [1.5, 0, 1]}},
    }
    picture = shown(wick, fire=fire, volumes={"a": fog(density=0.001, voxel=50.0, position=[0, 400, 0])})
    assert picture[MIDDLE][..., 3].mean() == pytest.approx(1 - np.exp(-0.5), rel=0.01)


@pytest.mark.parametrize("render", [{}, {"ambient": 1}, PHOTONS], ids=["sun", "sky", "photons"])
def test_two_colours_of_smoke_scatter_as_their_mean(wick, render):
    red = fog("a.vdb", 3.0, look={"smoke_color": [0.9, 0.1, 0.1]})
    blue = fog("b.vdb", 1.0, look={"smoke_color": [0.1, 0.1, 0.9]})
    mean = fog("c.vdb", 4.0, look={"smoke_color": [0.7, 0.1, 0.3]})
    mixed = shown(wick, render=render, lights=SUN, volumes={"a": red, "b": blue}).sum((0, 1))
    assert mixed == pytest.approx(shown(wick, render=render, lights=SUN, volumes={"c": mean}).sum((0, 1)), rel=0.03)


def test_each_volume_scatters_by_its_own_anisotropy(wick):
    behind = {"sun": {"type": "sun", "intensity": 3, "direction": [0, -1, 0]}}
    a, b = (fog(density=0.005, look={"smoke_color": 1, "anisotropy": g}) for g in (0.5, -0.5))
    light = shown(wick, lights=behind, volumes={"a": a, "b": b})[MIDDLE][..., 0].mean()
    assert light == pytest.approx(3 * 0.005 * (0.75 / 0.125 + 0.75 / 3.375) / (4 * np.pi), rel=0.02)


@pytest.mark.parametrize("render", [{}, PHOTONS], ids=["formula", "photons"])
def test_one_volume_shadows_another(wick, render):
    down = {"sun": {"type": "sun", "intensity": 3, "direction": [0, 0, -1]}}
    white = {"a": fog("a.vdb", look={"smoke_color": 0.9})}
    roof = {"b": fog("b.vdb", 0.5, 40, position=[0, 0, 6])}
    lit, shaded = (
        shown(wick, render=render, lights=down, volumes=each)[..., 0].sum() for each in (white, white | roof)
    )
    assert shaded / lit == pytest.approx(np.exp(-2), rel=0.05)


def test_a_glowing_volume_lights_another_and_the_solids_behind_its_shadow(wick):
    """A small source of intensity I at the distance r gives the irradiance I / r^2."""
    lamp = volume("a.vdb", block("flame_color", (100.0, 100.0, 100.0), voxel=0.05), position=[0, -3, 3])
    irradiance = 100 * 0.5**3 / 18
    mist = fog("b.vdb", 0.05, look={"smoke_color": 1, "anisotropy": 0})
    render = {"lighting": "photons", "photons": {"count": 60000}}
    seen = shown(wick, render=render, volumes={"a": lamp, "b": mist})[..., 0].sum() / 100
    assert seen == pytest.approx(0.05 * irradiance / (4 * np.pi), rel=0.15)
    wall = {"it": {"shape": {"type": "plane"}, "rotation": [90, 0, 0], "color": 1}}
    blind = fog("b.vdb", 1.0, position=[0, -1.5, 1.5], scale=[2, 0.5, 2])
    seen = shown(wick, render=PHOTONS, solids=wall, volumes={"a": lamp, "b": blind})[MIDDLE][..., 0].mean()
    assert seen == pytest.approx(irradiance * np.sqrt(0.5) / np.pi * np.exp(-np.sqrt(0.5)), rel=0.1)


def test_a_particle_lies_between_two_volumes(wick):
    dot = {"count": 1, "speed": 0, "size": 1, "color": [0, 1, 0], "draw": {"style": "sphere", "lit": False}}
    volumes = {"a": fog("a.vdb", position=[0, -2, 0]), "b": fog("b.vdb", voxel=0.2, position=[0, 2, 0])}
    clear = shown(wick, particles={"dot": dot})[20, 20, 1]
    assert shown(wick, particles={"dot": dot}, volumes=volumes)[20, 20, 1] == pytest.approx(clear / np.e, rel=0.02)


def test_a_volume_keeps_its_voxels_as_it_shrinks(wick):
    small = fog(density=20.0, scale={"over_time": {0: [0.05] * 3, 0.5: [0.05] * 3, 1: [10] * 3}})
    camera = {"position": [0, -9, 0], "look_at": [0, 0, 0], "height": 0.2}
    picture = shown(wick, camera=camera, volumes={"a": small})
    assert picture[MIDDLE][..., 3].mean() == pytest.approx(1 - np.exp(-1), rel=0.01)


@pytest.mark.parametrize("others", [False, True])
def test_a_clear_flame_has_a_depth(wick, others):
    flame = volume("a.vdb", block("temperature", 2000.0), look={"gas_glow": 1})
    volumes = {"a": flame} | ({"b": fog(position=[1.4, 0, 0])} if others else {})
    picture = shown(wick, render={"layers": ["depth"]}, volumes=volumes)
    assert picture[20, 20, 3] == 0 and picture[2, 2, 4] == 0
    assert picture[20, 20, 4] == pytest.approx(9, abs=0.05)
    wall = {"it": {"shape": {"type": "plane"}, "rotation": [90, 0, 0], "position": [0, 3, 0]}}
    picture = shown(wick, render={"layers": ["depth"], "ambient": 0.1}, volumes=volumes, solids=wall)
    assert (picture[20, 20, 4], picture[2, 2, 4]) == pytest.approx((9, 12), abs=0.05)


def test_a_flame_of_particles_has_a_depth(wick):
    dot = {"count": 1, "speed": 0, "size": 1, "position": [0, 1, 0], "draw": {"style": "sprite", "blend": "add"}}
    picture = shown(wick, render={"layers": ["depth"]}, particles={"dot": dot})
    assert (picture[20, 20, 4], picture[2, 2, 4]) == pytest.approx((10, 0), abs=0.01)
