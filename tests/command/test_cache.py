import fcntl
import json
import random
import struct
import subprocess
import time
from pathlib import Path

import pytest
from conftest import WICK
from readers import SCENES

SCENE = SCENES / "every-particle.yaml"
QUICK = ["render.photons.count=2000", "render.size=[40, 30]"]


def frames():
    return {path: path.stat().st_mtime_ns for path in sorted(Path("c").glob("*/*.frame"))}


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


@pytest.mark.long
def test_a_run_that_is_killed_twenty_times_gives_the_same_bits(wick):
    long = ["render={size: [16, 12], lighting: none}", "duration=2.5", "fire.voxel_size=0.06"]
    wick("run", SCENES / "everything.yaml", "-o", "whole/##.exr", "--cache", "unbroken", set=long)
    command = [WICK, "run", SCENES / "everything.yaml", "--cache", "c", "--stats", "s.json"]
    command += [word for setting in long for word in ("--set", setting)]
    chance = random.Random(5)
    for kill in range(20):
        run = subprocess.Popen(command)
        while len(frames()) < 2 * kill + 1 and run.poll() is None:
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.01))
        run.kill()
        run.wait()
    before = frames()
    wick("run", SCENES / "everything.yaml", "-o", "resumed/##.exr", "--cache", "c", set=long)
    assert contents("resumed") == contents("whole") and len(contents("whole")) == 60
    assert contents(*Path("c").iterdir()) == contents(*Path("unbroken").iterdir())
    assert before.items() <= frames().items()


def test_a_new_look_renders_without_simulating_and_a_new_simulation_keeps_the_old(wick):
    scene = SCENES / "everything.yaml"
    wick("run", scene, "--cache", "c", "-o", "a.png", set=QUICK)
    before = frames()
    look = [*QUICK, "fire.look.brightness=9", "camera={position: [0, -3, 1], look_at: [0, 0, 0.4]}", "lights={}"]
    look += ["solids.ground.color=0.9", "export.half=false"]
    wick("run", scene, "--cache", "c", "-o", "cached.exr", "--stats", "s.json", set=look)
    wick("run", scene, "-o", "plain.exr", set=look)
    assert frames() == before and json.loads(Path("s.json").read_text())["seconds"]["simulate"] == 0
    assert Path("cached.exr").read_bytes() == Path("plain.exr").read_bytes()
    changes = ["seed=2", "fire.wind.0=0.4", "solids.stone.scale=1", "fire.sources.bark.shape.vertices.1.0=0.2"]
    for count, change in enumerate(changes, 2):
        done = wick("run", scene, "--cache", "c", "--frames", 1, "--stats", "s.json", set=[*QUICK, change])
        assert "differs" in done.stderr and len(list(Path("c").iterdir())) == count
    assert before.items() <= frames().items()


def test_a_changed_mesh_file_is_noticed(wick):
    Path("s.yaml").write_text("particles: {a: {count: 9, from: surface, shape: {type: mesh, file: a.obj}}}")
    for count in (1, 2):
        Path("a.obj").write_text(f"v 0 0 0\nv {count} 0 0\nv 0 1 0\nf 1 2 3\n")
        wick("run", "s.yaml", "--cache", "c", "--frames", 1, "-o", "a.csv")
        assert len(frames()) == count


@pytest.mark.parametrize("spoil", [lambda b: b[:-1], lambda b: b"", lambda b: b[:999] + bytes([b[999] ^ 1]) + b[1000:]])
def test_a_damaged_frame_is_made_again(wick, spoil):
    wick("run", SCENE, "--cache", "c", "--frames", "1-4", "-o", "first/#.ply")
    victim = list(frames())[2]
    whole = victim.read_bytes()
    assert struct.unpack_from("<8sIiQQ", whole) == (b"WICKFRM\0", 3, 3, int(victim.parent.name, 16), len(whole) - 40)
    victim.write_bytes(spoil(whole))
    assert "frame 3" in wick("run", SCENE, "--cache", "c", "--frames", "1-4", "-o", "second/#.ply").stderr
    assert victim.read_bytes() == whole and contents("first") == contents("second")


def test_one_run_may_write_a_cache_while_others_only_read(wick):
    wick("run", SCENE, "--cache", "c", "--frames", 2, "-o", "a.csv")
    with next(Path("c").glob("*/lock")).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        wick("run", SCENE, "--cache", "c", "--frames", 2, "-o", "a.csv")
        assert "another run" in wick("run", SCENE, "--cache", "c", "--frames", 3, "-o", "a.csv", status=1).stderr
    assert len(frames()) == 2
