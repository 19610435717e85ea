"""No output may replace an input or another output."""

import os
from pathlib import Path

import pytest
from named_files import DOT, WRITERS, volume, write_shot

FARM = ["farm", "--local", "--cache", "c"]
FLIPBOOK = ["flipbook", "--cell", 16, "--grid", "2x2"]
FIT = ["fit", "--tune", "particles.a.speed", "--want", "particles.a.rise=0.5"]


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def refused(wick):
    def run(*words, naming):
        before = everything()
        message = wick(*words, status=2).stderr
        assert all(name in message for name in naming) and "choose another name" in message, message
        assert everything() == before

    return run


def test_no_file_that_a_scene_names_is_replaced(refused):
    scene = write_shot()
    for name in [*WRITERS, "s.yaml"]:
        refused("run", scene, "-o", "new/a.png", "--stats", f"shot/{name}", naming=[f"shot/{name}"])


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["run", "-o", "shot/log.ply"], "shot/log.ply"),
        ([*FLIPBOOK, "-o", "shot/puff.png"], "shot/puff.png"),
        ([*FARM, "-o", "shot/plate.%02d.png"], "shot/plate.01.png"),
        ([*FIT, "-o", "shot/sail.bin"], "shot/sail.bin"),
        (["run", "-o", "shot/fog.03.vdb"], "shot/fog.##.vdb"),
        (["run", "-o", "./shot/plate.$F.png", "--set", "export.first_frame=50"], "shot/plate.##.png"),
        (["run", "--stats", "shot/fog.##.vdb"], "shot/fog.##.vdb"),
    ],
)
def test_every_command_keeps_the_inputs_and_adds_nothing_to_their_sequences(refused, words, name):
    refused(*words, write_shot(), naming=[name])


def test_an_input_is_known_under_any_spelling_or_link(refused):
    scene = write_shot()
    os.symlink("shot", "linked")
    os.symlink("shot/puff.png", "soft.png")
    os.link("shot/puff.png", "hard.png")
    Path("shot/deep").mkdir()
    os.symlink("shot/deep", "deep")
    spellings = ["./shot//puff.png", "unmade/../shot/puff.png", "linked/puff.png", "deep/../puff.png"]
    for name in [*spellings, "soft.png", "hard.png", os.path.abspath("shot/puff.png")]:
        refused("run", scene, "-o", name, naming=[name, "shot/puff.png"])


@pytest.mark.parametrize(
    "names",
    [
        ["a.png", "./a.png"],
        ["a.mp4", "unmade/../a.mp4"],
        ["a.#.png", "a.3.png"],
        ["a.000#.png", "a.%04d.png"],
        ["a.png", "dangling.png"],
        ["unmade/a.#.png", "folder/a.$F.png"],
        ["a.png", "a.png/b.png"],
    ],
)
@pytest.mark.parametrize("command", [["run"], FARM], ids=["run", "farm"])
def test_two_outputs_may_not_share_a_file(refused, command, names):
    Path("s.yaml").write_text(DOT)
    os.symlink("a.png", "dangling.png")
    os.symlink("unmade", "folder")
    refused(*command, "s.yaml", "-o", names[0], "-o", names[1], naming=names)


def test_patterns_clash_only_where_their_names_do(wick, refused):
    Path("s.yaml").write_text(DOT)
    words = ["run", "s.yaml", "-o", "a.#.csv", "-o", "a.##.csv"]
    wick(*words)
    refused(*words, "--set", "export.first_frame=5", naming=["a.10.csv"])


@pytest.mark.parametrize(
    ("words", "scene"),
    [
        ([*FLIPBOOK, "-o", "spark.png"], "spark.json"),
        ([*FLIPBOOK, "-o", "a.png", "--maps", "six-way"], "a_six-way_negative.png"),
        (["run"], "spark.mp4"),
        (["run", "-o", "a.png", "--cache", "spark.yaml"], "spark.yaml"),
        (["measure", "-o", "spark.svg"], "spark.svg"),
        ([*FARM, "-o", "a.gif", "--vary", "seed=1,2"], "a-sheet.png"),
        ([*FARM, "-o", "a.gif", "--vary", "seed=1,2"], "a-v2.gif"),
    ],
)
def test_the_files_that_the_user_never_named_keep_the_scene_too(refused, words, scene):
    Path(scene).write_text(DOT)
    refused(*words, scene, naming=[scene])


def test_one_variant_may_not_replace_what_another_reads(refused):
    volume("a-v1.vdb", 0)
    volume("b.vdb", 0)
    refused(*FARM, "b.vdb", "-o", "a.vdb", "--vary", "volumes.volume.file=b.vdb,a-v1.vdb", naming=["a-v1.vdb"])


def test_no_output_goes_among_a_caches_frames(wick, refused):
    Path("s.yaml").write_text(DOT)
    wick("run", "s.yaml", "--cache", ".", "-o", "a.csv")
    frame = str(next(Path().glob("*/000001.frame")))
    refused("run", "s.yaml", "--cache", ".", "--stats", frame, naming=[frame])


def test_a_scene_that_is_tuned_in_place_keeps_its_link_and_permissions(wick):
    Path("real.yaml").write_text("particles: {a: {count: 1, life: 1, speed: 2}}  # mine\n")
    Path("real.yaml").chmod(0o600)
    os.symlink("real.yaml", "s.yaml")
    wick(*FIT, "s.yaml", "-o", "s.yaml")
    assert Path("s.yaml").is_symlink() and Path("real.yaml").stat().st_mode & 0o777 == 0o600
    assert Path("real.yaml").read_text() == "particles: {a: {count: 1, life: 1, speed: 0.5}}  # mine\n"


def test_new_keeps_a_dangling_link(wick):
    os.symlink("unmounted/mine.yaml", "mine.yaml")
    wick("new", "campfire", "-o", "mine.yaml", status=2)
    assert Path("mine.yaml").is_symlink()
