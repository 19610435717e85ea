"""The editor in a window of 1280 by 720, and where its controls are."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import yaml
from screens import PATIENCE, capture, wait_for, xdotool
from Xlib import X
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage, SelectionNotify

PICTURE = (slice(126, 526), slice(203, 917))  # rows and columns
MIDDLE = np.array([560, 326])
PIXELS_HIGH = 404
SELECTED = (0x6B, 0x42, 0x20)
FIELD, FORMS, RESET = 1140, 1241, 1261  # the inspector's columns
SCENE, FIRE, LOOK = (60, 41), (60, 61), (60, 81)


def row(index):
    """The height of one of the inspector's."""
    return 91 + 26 * index


def heading(group, things_above=0):
    """The height of one of the outliner's, from Sources. Its things follow 23 lower, and then every 20."""
    return 170 + 26 * group + 20 * things_above


def on_timeline(frame, frames):
    return round(210 + 688 * frame / frames)


class Editor:
    def __init__(self, command, display, **environment):
        self.display = display
        self.log = Path("editor.log")
        # Mesa leaks, and draws more slowly here.
        plain = {"SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        environment = {
            **os.environ,
            **plain,
            "DISPLAY": display,
            "XDG_DATA_HOME": str(Path("data").absolute()),
            **environment,
        }
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, env=environment, stderr=log)
        wait_for(self.title)
        self.do("mousemove", 560, 580)

    def do(self, *words):
        return xdotool(self.display, *words)

    def title(self):
        assert self.process.poll() is None, self.log.read_text()
        return self.do("search", "--name", "Wick$", "getwindowname")

    def frame(self):
        found = re.search(r"frame (\d+)", self.title())
        return int(found[1]) if found else 0

    def click(self, x, y, button=1):
        self.do("mousemove", round(x), round(y), "click", button)

    def drag(self, start, end):
        self.do("mousemove", *np.int_(start), "mousedown", 1, "mousemove", *np.int_(end), "mouseup", 1)

    def press(self, *keys):
        self.do("key", *keys)

    def enter(self, x, y, text):
        self.click(x, y)
        self.do("type", text + "\r")

    def add(self, height):
        """The first of a group that is empty."""
        self.click(178, height)
        self.click(230, height + 5)
        wait_for(lambda: tuple(self.screen()[height + 23, 150]) == SELECTED)

    def pause_at(self, frame, frames):
        self.click(on_timeline(frame, frames), 612)
        wait_for(lambda: f"frame {frame}, paused" in self.title())

    def saved(self, condition, path="a.yaml"):
        """Saves until the file's keys meet the condition, and gives them."""

        def holds():
            self.press("ctrl+s")
            try:
                return "*" not in self.title() and condition(yaml.safe_load(Path(path).read_text()))
            except (LookupError, TypeError, ValueError, FileNotFoundError):
                return False

        wait_for(holds)
        return yaml.safe_load(Path(path).read_text())

    def screen(self):
        return capture(self.display)

    def picture(self):
        return self.screen()[PICTURE]

    def shows_a_dialog(self):
        """It dims the menus' bar."""
        return self.screen()[10, 900].max() < 28

    def place_of(self, channel):
        """Of the pixels in which one channel stands out, from the picture's middle; NaN if there are none."""
        picture = self.picture()
        rows, columns = np.nonzero(2 * picture[..., channel] - picture.sum(axis=2) > 100)
        corner = [PICTURE[1].start, PICTURE[0].start]
        return np.array([columns.mean(), rows.mean()]) + corner - MIDDLE if len(rows) else np.full(2, np.nan)

    def drop(self, path):
        """As a file manager does, by the XDND protocol."""
        server = Display(self.display)
        atom = server.intern_atom
        target = server.create_resource_object("window", int(self.do("search", "--name", "Wick$")))
        source = server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        for name, data in [
            ("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]),
            ("XdndPosition", [0, 560 << 16 | 300, X.CurrentTime, atom("XdndActionCopy")]),
            ("XdndDrop", [0, X.CurrentTime, 0, 0]),
        ]:
            target.send_event(ClientMessage(window=target, client_type=atom(name), data=(32, [source.id, *data])))
        while True:
            wait_for(server.pending_events)
            event = server.next_event()
            if event.type == X.SelectionRequest:
                event.requestor.change_property(
                    event.property, event.target, 8, Path(path).absolute().as_uri().encode() + b"\r\n"
                )
                fields = {
                    name: getattr(event, name) for name in ("time", "requestor", "selection", "target", "property")
                }
                event.requestor.send_event(SelectionNotify(**fields))
            elif event.type == X.ClientMessage and event.client_type == atom("XdndFinished"):
                return server.close()

    def quit(self):
        self.press("q")
        assert self.process.wait(PATIENCE) == 0, self.log.read_text()
