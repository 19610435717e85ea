"""The ways of numbering frames, and names that only look like them."""

from pathlib import Path

import pytest
from named_files import DOT, volume
from readers import files, film

NUMBERED = {
    "a.%04d.png": "a.0002.png",
    "b%d.png": "b2.png",
    "c.%3d.csv": "c.002.csv",
    "d.$F4.png": "d.0002.png",
    "e.$F.png": "e.2.png",
    "f${F2}0.png": "f020.png",
    "g #1.###.png": "g #1.002.png",
    "h #1 50%.%02d.png": "h #1 50%.02.png",
    "i%02d/$F2_x.png": "i%02d/02_x.png",
}
PLAIN = ["j%20dog.png", "k50%dense.png", "l$FPS.png", "m%.png"]


@pytest.mark.parametrize("command", [["run"], ["farm", "--local", "--cache", "c"]])
def test_printfs_and_houdinis_fields_number_frames(wick, command):
    Path("s.yaml").write_text(DOT)
    wick(*command, "s.yaml", "--frames", 2, *(f"--output={name}" for name in [*NUMBERED, *PLAIN]))
    assert [name for name in files() if not name.startswith("c/")] == [*NUMBERED.values(), *PLAIN, "s.yaml"]


def test_a_variants_label_goes_before_the_field(wick):
    Path("s.yaml").write_text(DOT)
    wick("farm", "s.yaml", "--local", "--cache", "c", "--frames", 2, "--vary", "seed=1,2", "-o", "f$F2.png")
    assert sorted(map(str, Path().glob("*.png"))) == ["f-sheet.png", "f-v1_02.png", "f-v2_02.png"]


@pytest.mark.parametrize("pattern", ["fog.####.vdb", "fog.%04d.vdb", "fog.$F4.vdb"])
def test_a_sequence_is_read_in_any_notation_and_names_its_film(wick, pattern):
    for number in (1, 2, 3):
        volume(f"fog.{number:04}.vdb", 0)
    assert wick("run", pattern, set=["render.size=[16, 16]"]).stdout == "fog.mp4\n"
    assert int(film("fog.mp4")["nb_read_frames"]) == 3


@pytest.mark.parametrize("name", ["smoke #1", "smoke#", "smoke%04d", "smoke$F"])
def test_a_file_that_exists_is_no_pattern(wick, name):
    volume(f"{name}.vdb", 0)
    assert wick("run", f"{name}.vdb", set=["render.size=[16, 16]"]).stdout == f"{name}.mp4\n"
    assert int(film(f"{name}.mp4")["nb_read_frames"]) == 1


@pytest.mark.parametrize("command", [["run"], ["farm", "--local", "--cache", "c"]])
def test_a_shorter_run_keeps_and_names_the_frames_of_a_longer_one(wick, command):
    Path("s.yaml").write_text(DOT + "export: {first_frame: 101}\n")
    words = [*command, "s.yaml", "-o", "f/%04d.csv"]
    assert "earlier run" not in wick(*words).stderr
    said = wick(*words, set=["duration=0.125"]).stderr
    assert "3 files, from f/0104.csv to f/0106.csv, are left from an earlier run" in said
    assert "f/0101.csv is left" in wick(*words, "--frames", "2-6").stderr
    assert len(list(Path("f").iterdir())) == 6
