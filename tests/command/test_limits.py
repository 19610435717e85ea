"""Each limit that the manual states is refused from the text alone, under a cap on processor time."""

import json
import resource
from pathlib import Path

import pytest

BALL = {"shape": {"type": "sphere"}}
FIRE = {"sources": {"a": BALL}}


def many(count, item):
    return {f"a{index}": item for index in range(count)}


def fire(**keys):
    return {"fire": FIRE | keys}


def source(**keys):
    return {"fire": {"voxel_size": 0.01, "sources": {"a": BALL | keys}}}


CHAIN = {"a0": {"count": 1}} | {f"a{n}": {"count": 1, "parent": {"system": f"a{n - 1}"}} for n in range(1, 11)}
CASES = {
    "bytes": ("#" * (2**24 + 1), "16777216"),
    "nesting": ("a: " + "[" * 100000, "32"),
    "anchors": ("a: [" + ",".join(f"&a{n} 1" for n in range(1025)) + "]", "1024"),
    "aliases": ("a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(29)), "2000000"),
    "keys": (many(16385, 1), "16384"),
    "fuels": (fire(fuels=many(17, {})), "16"),
    "sources": (fire(sources=many(10001, BALL)), "10000"),
    "solids": ({"solids": many(10001, BALL)}, "10000"),
    "lights": ({"lights": many(10001, {"type": "sun"})}, "10000"),
    "points": (source(shape={"type": "polygon", "points": [[n, n * n] for n in range(257)]}), "256"),
    "frames": ({"fps": 1000, "duration": 1001}, "frames"),
    "side": ({"render": {"size": [16385, 1]}}, "16384"),
    "pixels": ({"render": {"size": [16384, 16384]}}, "limit"),
    "voxels": (source(shape={"type": "sphere", "radius": 100}), "voxels"),
    "distance": (fire(voxel_size=0.01, sources={"a": BALL, "b": BALL | {"position": [50000, 0, 0]}}), "first source"),
    "origin": (fire(voxel_size=1e-4, sources={"a": {"shape": {"type": "point"}, "position": [2e5, 0, 0]}}), "origin"),
    "diffusion": (fire(voxel_size=0.01, diffusion=10), "diffusion"),
    "systems": ({"particles": many(10001, {"count": 1})}, "10000"),
    "riders": ({"solids": many(1, BALL) | {f"a{n + 1}": BALL | {"attach_to": f"a{n}"} for n in range(256)}}, "256"),
    "sweep": (source(position={"over_time": {0: [0, 0, 1], 0.04: [5000, 0, 1]}}), "sweeps"),
    "burning": (
        {"fire": {"voxel_size": 0.01}, "particles": {"a": {"count": 1, "speed": 1e5, "feeds_fire": {"soot": 1}}}},
        "sweeps",
    ),
    "generations": ({"particles": CHAIN}, "8"),
    "forces": (fire(forces=[{"type": "vortex"}] * 33), "32"),
    "alive": ({"particles": {"a": {"rate": 1e9, "life": 4}}}, "alive"),
    "life": ({"particles": {"a": {"count": 1, "life": 1e-5}}}, "0.0001"),
    "photons": ({"render": {"photons": {"count": 10**7 + 1}}}, "10000000"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_scene_past_a_limit_is_refused(wick, name):
    scene, message = CASES[name]
    Path("a.yaml").write_text(scene if isinstance(scene, str) else json.dumps(scene))
    done = wick(
        "run", "a.yaml", "-o", "a.png", status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    )
    assert message in done.stderr and not Path("a.png").exists()
