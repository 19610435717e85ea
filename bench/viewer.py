"""The viewer's frame rate, and how soon a saved edit shows, in a window under Xvfb."""

import argparse
import os
import re
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from common import WICK, table

WIDTH, HEIGHT = 1280, 720
SKY = (slice(110, 140), slice(100, 200))  # rows and columns
SETTLING_SECONDS = 4
SAMPLES = 10


def viewer(_: argparse.Namespace, folder: Path) -> None:
    scene = folder / "campfire.yaml"
    text = subprocess.check_output([WICK, "new", "campfire"], text=True)
    scene.write_text(text)
    screen = ["Xvfb", "-displayfd", "1", "-fbdir", str(folder), "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        environment = {**os.environ, "DISPLAY": ":" + server.stdout.readline().strip()}
        pixels = np.memmap(folder / "Xvfb_screen0", np.uint8, "r")[-4 * WIDTH * HEIGHT :].reshape(HEIGHT, WIDTH, 4)
        with subprocess.Popen([WICK, "view", scene], env=environment) as window:
            time.sleep(SETTLING_SECONDS)
            rates, delays = [], []
            for _sample in range(SAMPLES):
                time.sleep(1)
                title = subprocess.check_output("xdotool search --name Wick getwindowname".split(), env=environment)
                rates += [int(rate) for rate in re.findall(rb"(\d+) fps", title)]
            for sample in range(SAMPLES):
                blue, began = sample % 2 == 0, time.perf_counter()
                scene.write_text(text.replace("render: {", "render: {background: [0, 0, 1], ") if blue else text)
                while (pixels[SKY][..., 0].mean() > 128) != blue and time.perf_counter() < began + 5:
                    time.sleep(0.005)
                delays.append(time.perf_counter() - began)
                time.sleep(0.7)
            window.terminate()
        server.terminate()
    table(
        ["`wick view campfire`", "Median", "Worst"],
        ["Frames a second", statistics.median(rates), min(rates)],
        ["Seconds until an edit shows", f"{statistics.median(delays):.2f}", f"{max(delays):.2f}"],
    )
