"""An X server of a test's own, with real key and mouse events."""

import os
import subprocess
import time

import numpy as np
from PIL import ImageGrab

WIDTH, HEIGHT, PATIENCE = 1280, 720, 90


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def xdotool(display, *words):
    command = ["xdotool", *map(str, words)]
    return subprocess.run(command, env={**os.environ, "DISPLAY": display}, capture_output=True, text=True).stdout


def capture(display):
    return np.asarray(ImageGrab.grab(xdisplay=display), int)
