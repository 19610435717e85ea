"""The editor's frame rate, and how soon an edit shows, in a window under Xvfb."""

import argparse
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from common import WICK, table

WIDTH, HEIGHT = 1280, 720
SKY = (slice(128, 140), slice(210, 300))  # rows and columns
SETTLING_SECONDS = 6
SAMPLES = 10


def seconds_until(condition: Callable[[], bool]) -> float:
    began = time.perf_counter()
    while not condition() and time.perf_counter() < began + 10:
        time.sleep(0.002)
    return time.perf_counter() - began


def viewer(_: argparse.Namespace, folder: Path) -> None:
    scene = folder / "campfire.yaml"
    text = subprocess.check_output([WICK, "new", "campfire"], text=True)
    scene.write_text(text)
    screen = ["Xvfb", "-displayfd", "1", "-fbdir", str(folder), "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        environment = {**os.environ, "DISPLAY": ":" + server.stdout.readline().strip()}
        pixels = np.memmap(folder / "Xvfb_screen0", np.uint8, "r")[-4 * WIDTH * HEIGHT :].reshape(HEIGHT, WIDTH, 4)

        def xdotool(words: str) -> str:
            return subprocess.check_output(["xdotool", *words.split()], env=environment, text=True)

        def title() -> str:
            return xdotool("search --name Wick getwindowname")

        def shows_sky(blue: bool) -> Callable[[], bool]:
            return lambda: bool(pixels[SKY][..., 0].mean() > 128) == blue

        rates, looks, glimpses, arrivals = [], [], [], []
        with subprocess.Popen([WICK, "view", scene], env=environment) as window:
            time.sleep(SETTLING_SECONDS)
            for _sample in range(SAMPLES):
                time.sleep(1)
                rates += [int(rate) for rate in re.findall(r"(\d+) fps", title())]
            xdotool("mousemove 554 612 click 1")
            # The pauses differ, so that the edits meet each stage of the refinement.
            for sample in range(2 * SAMPLES):
                time.sleep(0.3 + 0.1 * (sample % SAMPLES))
                blue = sample % 2 == 0
                edited = text.replace("render: {", "render: {background: [0, 0, 1], ") if blue else text
                if sample < SAMPLES:
                    scene.write_text(edited)
                    looks.append(seconds_until(shows_sky(blue)))
                else:
                    scene.write_text(edited.replace("power: 15", f"power: {15 + sample / 10}"))
                    glimpses.append(seconds_until(shows_sky(blue)))
                    arrivals.append(glimpses[-1] + seconds_until(lambda: "frame 36," in title()))
            window.terminate()
        server.terminate()
    delays = [
        ("Seconds until a change of look shows on the paused frame", looks),
        ("Seconds until a change to the simulation first shows", glimpses),
        ("Seconds until that reaches the paused frame, the 36th", arrivals),
    ]
    table(
        ["`wick view campfire`", "Median", "Worst"],
        ["Frames a second", statistics.median(rates), min(rates)],
        *([label, f"{statistics.median(each):.3f}", f"{max(each):.3f}"] for label, each in delays),
    )
