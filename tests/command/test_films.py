"""How long films play, and their colours, with whichever ffmpeg is on the PATH."""

import json
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from readers import film, image

SCENE = 'particles: {a: {count: 1, life: 1e4, size: 0.2}}\nrender: {size: [16, 16], background: "#c82814"}\n'


def probe(path, entries):
    command = ["ffprobe", "-v", "error", "-show_entries", entries, "-of", "json", path]
    return json.loads(subprocess.check_output(command))


def gif_delays(path):
    """In centiseconds, as they are stored."""
    command = ["ffprobe", "-v", "error", "-min_delay", "0", "-show_entries", "packet=duration", "-of", "csv=p=0", path]
    return [int(line) for line in subprocess.check_output(command).split()]


@pytest.mark.parametrize(
    ("fps", "frames", "step", "rate"),
    [
        (23.976, 7, 1, "24000/1001"),
        (29.97, 12, 3, "10000/1001"),
        (0.5, 2, 1, "1/2"),
        (24, 1, 1, "24"),
        (25, 9, 3, "25/3"),
        (60, 20, 1, "60"),
        (120, 30, 1, "120"),
        (240, 41, 1, "240"),
    ],
)
def test_every_kind_of_film_plays_for_the_right_time(wick, fps, frames, step, rate):
    Path("s.yaml").write_text(f"{SCENE}fps: {fps}\nduration: {frames / fps}\n")
    names = ["a.mp4", "a.mov", "a.webm"]
    wick("run", "s.yaml", "--frames", f"1-{frames}:{step}", *(f"--output={name}" for name in [*names, "a.gif"]))
    seconds = frames / fps
    for name in names:
        assert int(film(name)["nb_read_frames"]) == frames // step
        assert float(probe(name, "format=duration")["format"]["duration"]) == pytest.approx(seconds, abs=0.0011)
    assert Fraction(film("a.mp4")["avg_frame_rate"]) == Fraction(rate)
    delays = gif_delays("a.gif")
    assert min(delays) >= 2 and sum(delays) == round(100 * seconds)
    assert len(delays) == min(frames // step, int(50 * seconds))


@pytest.mark.parametrize(("fps", "frames", "delays"), [(1000, "1", [2]), (0.01, "1-1:7", [35000, 35000])])
def test_a_gifs_delays_stay_within_what_it_can_hold(wick, fps, frames, delays):
    Path("s.yaml").write_text(f"{SCENE}fps: {fps}\nduration: {1 / fps}\n")
    wick("run", "s.yaml", "--frames", frames, "-o", "a.gif")
    assert gif_delays("a.gif") == delays


@pytest.mark.parametrize("transparent", [False, True])
def test_films_are_tagged_and_coded_as_rec_709_in_video_range(wick, transparent):
    wall = '{a: {shape: {type: sphere, radius: 2}, color: "#c82814"}}'
    camera = "{position: [0, -5, 0], look_at: [0, 0, 0], height: 0.1}"
    render = f"{{size: [16, 16], ambient: 1, background: {'transparent' if transparent else 0}}}"
    Path("s.yaml").write_text(f"duration: 0.04\nlights: {{}}\nsolids: {wall}\ncamera: {camera}\nrender: {render}\n")
    wick("run", "s.yaml", "-o", "a.mp4", "-o", "a.mov", "-o", "a.webm", "-o", "a.png")
    red, green, blue = image("a.png")[8, 8, :3]
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    expected = [16 + 219 * luma, 128 + 224 * (blue - luma) / 1.8556, 128 + 224 * (red - luma) / 1.5748]
    assert red > green + 0.3
    for name in ("a.mp4", "a.mov", "a.webm"):
        stream = film(name)
        tags = [stream.get(f"color_{key}") for key in ("space", "primaries", "transfer")]
        assert tags == ["bt709", "bt709", "iec61966-2-1"]
        assert stream["codec_name"] == "prores" or stream["color_range"] == "tv"  # ProRes has no other
        command = ["ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", "yuv444p", "-"]
        planes = np.frombuffer(subprocess.check_output(command), np.uint8).reshape(3, 16, 16)
        assert planes[:, 8, 8] == pytest.approx(expected, abs=2)
