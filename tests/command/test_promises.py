"""What programs, scripts and stored files rely on. The lists in tests/promises may gain lines, and lose none."""

import json
import re
import shutil
from pathlib import Path

import abi
import pytest
from conftest import WICK
from pytest import approx
from readers import ROOT, grids, image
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


def test_abidiff_finds_no_break_since_the_release():
    functions = abi.exported_functions(Path(WICK).parent)
    assert abi.breaks(PROMISES / "release.abi", abi.describe(ROOT / "include", functions)) == ""


@pytest.mark.parametrize(
    "header, old, new, named",
    [
        ("effect.h", "double heat_release;", "int more; double heat_release;", "more"),  # in its padding
        ("effect.h", "} wick_particle;", "double more; } wick_particle;", "more"),  # an array's element
        ("assets.h", "} wick_volume;", "double more; } wick_volume;", "wick_asset"),  # within another struct
        ("assets.h", "int components; /* that", "float components; /* that", "components"),  # in one that has grown
        ("effect.h", "WICK_LISTING_EVENTS = 16", "WICK_LISTING_EVENTS = 17", "WICK_LISTING_EVENTS"),
        ("game.h", "double seconds", "float seconds", "wick_effect_step"),
        ("game.h", "wick_effect_stop", "wick_effect_halt", "wick_effect_stop"),
    ],
)
def test_abidiff_would_find_a_break(header, old, new, named):
    shutil.copytree(ROOT / "include", "include")
    path = Path("include", "wick", header)
    path.write_text(path.read_text().replace(old, new))
    functions = [name.replace(old, new) for name in abi.exported_functions(Path(WICK).parent)]
    assert named in abi.breaks(PROMISES / "release.abi", abi.describe(Path("include"), functions))


@pytest.mark.parametrize("scene", sorted(PROMISES.glob("*.yaml")), ids=lambda path: path.stem)
def test_stored_scenes_open(wick, scene):
    assert "good" in wick("check", scene).stdout


def density_in(path):
    return sum(voxel["value"] * voxel["count"] for voxel in grids(path)["density"].citerOnValues())


def test_a_stored_cache_opens_whole_and_plays_on(wick):
    shutil.copytree(PROMISES / "cache", "cache")
    [folder] = Path("cache").iterdir()
    stored = {path: path.read_bytes() for path in folder.iterdir()}
    wick("run", PROMISES / "cached.yaml", "--cache", "cache", "--frames", "2-3", "-o", "#.vdb", "-o", "#.csv")
    assert list(Path("cache").iterdir()) == [folder] and (folder / "000003.frame").exists()
    assert all(path.read_bytes() == content for path, content in stored.items())
    assert Path("2.csv").read_text() == (PROMISES / "cached.csv").read_text()
    assert density_in("2.vdb") == approx(128.55859375, rel=1e-7) and density_in("3.vdb") > 0


def test_a_stored_cache_of_the_built_in_fuel_opens_whole_and_burns_on_as_it_did(wick):
    shutil.copytree(PROMISES / "cache-of-no-fuel", "cache")
    [folder] = Path("cache").iterdir()
    scene = PROMISES / "cached-no-fuel.yaml"
    said = wick("run", scene, "--cache", "cache", "--frames", "3-4", "-o", "#.vdb", "-o", "#.png").stderr
    assert "fire.combustion: paper" in said
    assert list(Path("cache").iterdir()) == [folder] and (folder / "000004.frame").exists()
    assert density_in("3.vdb") == approx(32.74613571166992, rel=1e-7)
    assert density_in("4.vdb") == approx(41.39610290527344, rel=0.1)
    assert image("3.png").max() > 0.1
