"""`wick view` on an X server of its own, with real key and mouse events."""

import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import WICK

WIDTH, HEIGHT, PATIENCE = 1280, 640, 90
BALL = """\
# A ball that climbs
duration: 2
particles:
  ball:
    count: 1
    life: 9  # long enough
    size: 0.3
    color: [1, 0, 0]
    velocity: [0, 0, 0.5]
    position: [0.5, 0, 0]
    draw: {style: sprite, blend: alpha}
camera: {position: [0, -4, 0.5], look_at: [0, 0, 0.5]}
render: {size: [160, 90]}
"""
FIRE = """\
duration: 0.5
fire: {voxel_size: 0.03, sources: {pool: {shape: {type: disc, radius: 0.2}}}}
camera: {position: [0, -4, 0.5], look_at: [0, 0, 0.5]}
render: {size: [320, 180], lighting: none}
"""
LIFE, SIZE = (1150, 110), (1150, 130)  # their fields in the panel


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Window:
    def __init__(self, display, scene, options):
        self.environment = {**os.environ, "DISPLAY": display}
        self.log = Path("view.log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen([WICK, "view", scene, *options], env=self.environment, stderr=log)

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def title(self):
        assert self.process.poll() is None, self.log.read_text()
        return self.do("search", "--name", "Wick", "getwindowname")

    def frame(self):
        found = re.search(r"frame (\d+)", self.title())
        return int(found[1]) if found else 0

    def drag(self, x, y, right):
        self.do("mousemove", x, y, "mousedown", 1, "mousemove", x + right, y, "mouseup", 1)

    def go_to_the_end(self, frame):
        self.drag(700, 585, 150)
        wait_for(lambda: f"frame {frame}, paused" in self.title())

    def enter(self, field, text):
        self.do("mousemove", *field, "click", 1, "type", text + "\r")
        wait_for(lambda: "*" in self.title())

    def picture(self):
        """What is left of the panel, between the bars, below any error."""
        grab = ["ffmpeg", "-v", "error", "-f", "x11grab", "-draw_mouse", "0", "-i", self.environment["DISPLAY"]]
        raw = subprocess.check_output([*grab, "-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
        return np.frombuffer(raw, np.uint8).reshape(HEIGHT, WIDTH, 3)[80:570, :900].astype(int)

    def place_of(self, channel):
        """Of the pixels in which one channel stands out, across and down; far off if there are none."""
        picture = self.picture()
        rows, columns = np.nonzero(2 * picture[..., channel] - picture.sum(axis=2) > 60)
        return np.array([columns.mean(), rows.mean()]) if len(rows) else np.full(2, np.nan)

    def quit(self):
        self.do("key", "q")
        assert self.process.wait(PATIENCE) == 0, self.log.read_text()


@pytest.fixture
def view():
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(screen, stdout=subprocess.PIPE, text=True)
    display = ":" + server.stdout.readline().strip()
    windows = []

    def start(text, scene="a.yaml", options=()):
        if text is not None:
            Path(scene).write_text(text)
        windows.append(Window(display, scene, options))
        wait_for(lambda: windows[-1].frame() > 0)
        windows[-1].do("mousemove", 400, 300)
        return windows[-1]

    yield start
    for window in windows:
        window.process.kill()
        window.process.wait()
    server.terminate()
    server.communicate()


def test_time_and_the_camera_follow_the_keys_and_the_mouse(view):
    window = view(BALL)
    window.go_to_the_end(48)
    # The picture is 506 pixels for 2 * 4 tan(15 degrees) metres, and its middle is at (450, 220).
    wait_for(lambda: np.allclose(window.place_of(0), [450 + 118, 220 - 118], atol=8))
    window.do("key", "--repeat", 24, "Left")
    wait_for(lambda: window.frame() == 24 and np.allclose(window.place_of(0), [450 + 118, 220], atol=8))
    window.drag(100, 300, 524)  # half a turn
    wait_for(lambda: np.allclose(window.place_of(0), [450 - 118, 220], atol=8))
    window.do("click", "--repeat", 5, "--delay", 20, 5)
    wait_for(lambda: np.allclose(window.place_of(0), [450 - 118 * 0.88**5, 220], atol=8))
    window.do("key", "c", "space")
    wait_for(lambda: window.frame() != 24 and window.place_of(0)[0] > 550)
    window.quit()


@pytest.mark.on_device
@pytest.mark.long
def test_a_device_plays_the_scene(view, wick):
    Path("a.yaml").write_text(BALL)
    wick("run", "a.yaml", "--device", "gpu", "--frames", 1, "-o", "compiled.png")
    window = view(None, options=["--device", "gpu"])
    window.go_to_the_end(48)
    wait_for(lambda: np.allclose(window.place_of(0), [450 + 118, 220 - 118], atol=8))
    window.quit()
    assert "not a GPU" in window.log.read_text()


def test_a_saved_file_is_shown_and_a_bad_one_is_not(view):
    window = view(BALL)
    Path("a.yaml").write_text(BALL.replace("size: 0.3", "sise: 0.3"))
    wait_for(lambda: 'did you mean "size"' in window.log.read_text())
    frame = window.frame()
    wait_for(lambda: window.frame() != frame and window.place_of(0)[0] > 0)
    Path("a.yaml").write_text(BALL.replace("[1, 0, 0]", "[0, 1, 0]"))
    wait_for(lambda: window.place_of(1)[0] > 0)
    window.quit()


def test_edits_are_saved_with_the_comments_and_with_what_an_editor_saved(view):
    window = view(BALL)
    window.enter(LIFE, "7")
    window.drag(*SIZE, 100)
    window.do("key", "ctrl+s")
    wait_for(lambda: "*" not in window.title())
    saved = BALL.replace("life: 9", "life: 7").replace("size: 0.3", "size: 0.6")
    assert Path("a.yaml").read_text() == saved

    window.enter(LIFE, "5")
    window.enter(SIZE, "0.1")
    window.enter(LIFE, "long")
    wait_for(lambda: "ball.life" in window.log.read_text())
    theirs = saved.replace("size: 0.6", "size: 0.7") + "seed: 3  # mine\n"
    Path("a.yaml").write_text(theirs)
    window.do("key", "ctrl+s")
    wait_for(lambda: "*" not in window.title())
    assert Path("a.yaml").read_text() == theirs.replace("life: 7", "life: 5")
    window.quit()


def test_a_broken_file_is_not_saved_over_and_quitting_warns(view):
    window = view(BALL)
    window.enter(LIFE, "7")
    Path("a.yaml").write_text(BALL + "half: [typed\n")
    window.do("key", "ctrl+s", "q")
    wait_for(lambda: "unsaved" in window.log.read_text())
    window.quit()
    assert Path("a.yaml").read_text() == BALL + "half: [typed\n"
    assert "not saved: particles.ball.life=7" in window.log.read_text()


def test_a_fire_takes_a_new_look_at_its_frame_and_shows_its_fields(view):
    window = view(FIRE)
    window.go_to_the_end(12)
    wait_for(lambda: window.picture().max() > 100)
    Path("a.yaml").write_text(FIRE.replace("lighting: none", "lighting: none, background: [0, 0, 1]"))
    wait_for(lambda: window.picture()[0, 0, 2] == 255)
    assert window.frame() == 12
    for key, channel in [("2", 0), ("3", 1), ("4", 2)]:
        before = window.picture()
        window.do("key", key)
        wait_for(lambda before=before: np.abs(window.picture() - before).max() > 50)
        picture = window.picture()
        assert (picture.argmax(axis=2)[picture.max(axis=2) > 60] == channel).any() and picture[0, 0].max() == 0
    window.quit()


def test_a_preset_is_saved_as_a_new_file(view, wick):
    window = view(None, "vega-burn")
    window.do("key", "2", "ctrl+s")
    wait_for(Path("vega-burn.yaml").exists)
    assert Path("vega-burn.yaml").read_text() == wick("new", "vega-burn").stdout
    window.quit()


def test_without_a_display_it_suggests_run(wick):
    bare = {name: value for name, value in os.environ.items() if not re.search("DISPLAY|XDG_RUNTIME|SDL_", name)}
    message = wick("view", "campfire", status=1, env=bare).stderr
    assert "no display" in message and "`wick run`" in message
