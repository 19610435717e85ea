"""Motion blur. An even sweep of length l keeps a thing's light and middle, and adds l^2 / 12 to its variance."""

import numpy as np
import pyopenvdb as vdb
import pytest
from fogs import PLAIN, block, moments, shown, volume

NOW = 2 / 24
WIDE = {"size": [80, 40]}
BOX = {"type": "box", "size": [0.6, 0.6, 0.6]}


def passing(metres, y=0.0):
    """Goes so far along x in a frame, and is at x = 0 in frame 2."""
    return {"over_time": {0: [-2 * metres, y, 0], 2 * NOW: [2 * metres, y, 0]}}


def following(metres):
    return {"position": passing(metres, -9), "look_at": passing(metres), "height": 4}


def cube(*more, **keys):
    return volume("a.vdb", block("density", 3.0, 6), block("temperature", 2000.0, 6), *more, **keys)


def both(wick, frame=2, render=None, shutter=1, **scene):
    return [shown(wick, frame, WIDE | (render or {}) | {"shutter": share}, **scene) for share in (0, shutter)]


def assert_swept(sharp, blurred, length, channels=(0, 3)):
    for channel in channels:
        before, after = moments(sharp[..., channel]), moments(blurred[..., channel])
        assert after[0] == pytest.approx(before[0], rel=0.02)
        assert after[1] == pytest.approx(before[1], abs=0.02)
        assert after[2] - before[2] == pytest.approx(length**2 / 12, rel=0.05, abs=0.002)


def unevenness(row):
    return np.ptp(row) / row.mean()


@pytest.mark.parametrize("metres", [0.8, 5.0])
@pytest.mark.parametrize("cause", ["position", "carrier", "vel", "camera", "company"])
def test_a_volume_is_blurred_as_far_as_it_moves(wick, cause, metres):
    scene = {"volumes": {"a": cube(position=passing(metres))}}
    if cause == "carrier":
        hidden = {"shape": BOX, "position": {"over_time": {0: [-2 * metres, 0, 50], 2 * NOW: [2 * metres, 0, 50]}}}
        scene = {"volumes": {"a": cube(attach_to="it", position=[0, 0, -50])}, "solids": {"it": hidden}}
    elif cause == "vel":
        scene = {"volumes": {"a": cube(block("vel", (24 * metres, 0.0, 0.0), 6))}}
    elif cause == "camera":
        scene = {"volumes": {"a": cube()}, "camera": following(metres)}
    elif cause == "company":
        scene["volumes"]["b"] = volume("b.vdb", block("density", 1.0, voxel=1.0), position=[0, 0, 50])
    sharp, blurred = both(wick, **scene)
    assert_swept(sharp, blurred, metres)
    assert metres < 1 or unevenness(blurred[20, 25:55, 3]) < 0.06


def test_what_moves_with_the_camera_is_sharp(wick):
    solids = {"it": {"shape": {"type": "sphere", "radius": 0.2}, "position": passing(2, -1)}}
    scene = {"volumes": {"a": cube(position=passing(2))}, "solids": solids, "camera": following(2)}
    sharp, blurred = both(wick, **scene)
    assert blurred == pytest.approx(sharp, abs=1e-3)
    sharp, blurred = both(wick, volumes={"a": cube(block("vel", (48.0, 0.0, 0.0), 6))}, camera=following(2))
    assert blurred == pytest.approx(sharp, abs=1e-3)


@pytest.mark.parametrize("mover", ["solid", "camera"])
def test_a_solid_is_blurred_as_far_as_it_moves(wick, mover):
    moving = {"solids": {"it": {"shape": BOX, "position": passing(3)}}}
    watched = {"solids": {"it": {"shape": BOX}}, "camera": following(3)}
    sharp, blurred = both(wick, render={"ambient": 1}, **(moving if mover == "solid" else watched))
    assert_swept(sharp, blurred, 3)
    assert unevenness(blurred[20, 30:50, 3]) < 0.03


def test_the_shutter_is_open_as_long_for_particles_volumes_and_solids_in_slow_motion(wick):
    dot = {"count": 1, "position": [-8, 0, 0], "speed": 96, "direction": [1, 0, 0], "size": 0.6}
    things = {"particles": {"it": dot}, "volumes": {"it": cube(position=passing(4))}}
    things["solids"] = {"it": {"shape": BOX, "position": passing(4)}}
    for kind, thing in things.items():
        sharp, blurred = both(wick, 4, {"ambient": 1}, 0.75, time_scale=0.5, **{kind: thing})
        assert_swept(sharp, blurred, 1.5, channels=[0])


def test_a_turning_volume_is_blurred_along_its_arc(wick):
    vdb.write("a.vdb", [block("density", 1.0, 4, low=(13, -2, -2))])
    turning = {"file": "a.vdb", "look": PLAIN, "rotation": {"over_time": {0: [0, -240, 0], 2 * NOW: [0, 240, 0]}}}
    sharp, blurred = both(wick, volumes={"a": turning})
    total, mean, _ = moments(blurred[..., 3])
    assert total == pytest.approx(sharp[..., 3].sum(), rel=0.03)
    assert mean == pytest.approx(1.5 * np.sin(np.pi / 3) / (np.pi / 3), abs=0.02)


def test_a_camera_that_turns_blurs_the_gas(wick):
    camera = {"position": [0, -20, 0], "look_at": passing(2), "fov": float(np.degrees(2 * np.arctan(0.1)))}
    assert_swept(*both(wick, volumes={"a": cube()}, camera=camera), 2)


def test_the_parts_of_one_volume_are_blurred_each_by_its_own_velocity(wick):
    density, velocity = block("density", 3.0, 6, low=(-3, -3, 10)), block("vel", (120.0, 0.0, 0.0), 6, low=(-3, -3, 10))
    for low, speed in ((-3, 0.0), (-16, -48.0)):
        density.fill((-3, -3, low), (2, 2, low + 5), 3.0)
        velocity.fill((-3, -3, low), (2, 2, low + 5), (speed, 0.0, 0.0))
    sharp, blurred = both(wick, volumes={"a": volume("a.vdb", density, velocity)})
    for rows, length in ((np.s_[:13], 5), (np.s_[13:27], 0), (np.s_[27:], 2)):
        band = np.zeros((40, 1, 1))
        band[rows] = 1
        assert_swept(sharp * band, blurred * band, length, channels=[3])


@pytest.mark.parametrize("flow", ["swirl", "blast"])
def test_blur_keeps_the_light_of_gas_that_swirls_or_expands(wick, flow):
    x, y, z = (np.mgrid[-16:16, -16:16, -16:16] + 0.5) / 20
    density, velocity = block("density", 0.0, voxel=0.05), block("vel", (0.0, 0.0, 0.0), voxel=0.05)
    density.copyFromArray((0.05 * (x * x + y * y + z * z < 0.6)).astype("f4"), (-16, -16, -16))
    speeds = np.stack([z, 0 * y, -x] if flow == "swirl" else [x / 2, y / 2, z / 2], -1) * 48
    velocity.copyFromArray(speeds.astype("f4"), (-16, -16, -16))
    sharp, blurred = (moments(each[..., 3]) for each in both(wick, volumes={"a": volume("a.vdb", density, velocity)}))
    assert blurred[0] == pytest.approx(sharp[0], rel=0.03)
    assert blurred[2] / sharp[2] == pytest.approx(1 + (4 if flow == "swirl" else 1) / 12, rel=0.06)


def test_a_fire_in_a_gale_is_blurred_beyond_its_tiles(wick):
    puff = {"shape": {"type": "sphere", "radius": 0.3}, "position": [-4, 0, 0], "fuel": {}, "soot": 2, "noise": 0}
    calm = {"buoyancy": 0, "turbulence": 0, "vorticity": 0, "floor": False, "look": PLAIN}
    fire = calm | {"voxel_size": 0.1, "wind": [96, 0, 0], "sources": {"it": puff | {"temperature": 0, "stop": 0.001}}}
    assert_swept(*both(wick, 1, fire=fire), 4, channels=[3])


@pytest.mark.parametrize("company", [False, True])
def test_the_motion_layer_has_a_volumes_own_velocity_and_its_bodys(wick, company):
    volumes = {"a": cube(block("vel", (0.0, 0.0, 12.0), 6), position=passing(0.8))}
    if company:
        volumes["b"] = volume("b.vdb", block("density", 1.0), position=[1.4, 0, 0])
    picture = shown(wick, 2, {"layers": ["motion"]}, volumes=volumes)
    assert sorted(picture[20, 20, 4:])[-2:] == pytest.approx([5, 8], rel=0.01)
