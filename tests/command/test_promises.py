"""What programs, scripts and stored files rely on. The lists in tests/promises may gain lines, and lose none."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import WICK
from pytest import approx
from readers import ROOT, grids
from schema import alternatives, key_paths

PROMISES = ROOT / "tests" / "promises"


def check_list(name, found):
    promised = set((PROMISES / name).read_text().splitlines())
    assert not promised - set(found), "these were promised, and are gone"
    assert not set(found) - promised, f"add these to {name}"


def options(wick):
    for command in re.findall(r"^  wick (\w+)", wick("--help").stdout, re.M):
        yield command
        for line in re.findall(r"^ {1,6}((?:-\w, )?--[\w-]+)", wick(command, "--help").stdout, re.M):
            yield from (f"{command} {option}" for option in line.split(", "))


def test_no_key_or_word_disappears(wick):
    check_list("keys.txt", list(key_paths(alternatives(json.loads(wick("schema").stdout)))))


def test_no_command_option_or_preset_disappears(wick):
    check_list("options.txt", list(options(wick)))
    check_list("presets.txt", [line.split()[0] for line in wick("new").stdout.splitlines()])


def test_no_symbol_disappears():
    libraries = [Path(WICK).with_name(name) for name in ("libwick.so.0", "libwick-io.so.0")]
    listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", *libraries], text=True)
    check_list("symbols.txt", re.findall(r" T ((?:wick|wk)_\w+)", listing))


@pytest.mark.parametrize("scene", sorted(PROMISES.glob("*.yaml")), ids=lambda path: path.stem)
def test_stored_scenes_open(wick, scene):
    assert "good" in wick("check", scene).stdout


def test_a_stored_cache_opens_whole_and_plays_on(wick):
    shutil.copytree(PROMISES / "cache", "cache")
    [folder] = Path("cache").iterdir()
    stored = {path: path.read_bytes() for path in folder.iterdir()}
    wick("run", PROMISES / "cached.yaml", "--cache", "cache", "--frames", "2-3", "-o", "#.vdb", "-o", "#.csv")
    assert list(Path("cache").iterdir()) == [folder] and (folder / "000003.frame").exists()
    assert all(path.read_bytes() == content for path, content in stored.items())
    assert Path("2.csv").read_text() == (PROMISES / "cached.csv").read_text()
    totals = [
        sum(voxel["value"] * voxel["count"] for voxel in grids(f"{frame}.vdb")["density"].citerOnValues())
        for frame in (2, 3)
    ]
    assert totals[0] == approx(128.55859375, rel=1e-7) and totals[1] > 0
