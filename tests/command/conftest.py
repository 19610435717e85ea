import os
import subprocess
from pathlib import Path

import pytest
from screens import HEIGHT, WIDTH

WICK = os.environ.get("WICK", str(Path(__file__).parents[2] / "build" / "wick"))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def wick():
    """Runs the command, and checks its exit status. `set` is a list of KEY=VALUE."""

    def run(*arguments, set=(), status=0, **options):
        settings = [word for setting in set for word in ("--set", setting)]
        words = [str(argument) for argument in arguments]
        done = subprocess.run([WICK, *words[:1], *settings, *words[1:]], capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def display():
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(screen, stdout=subprocess.PIPE, text=True)
    yield ":" + server.stdout.readline().strip()
    server.terminate()
    server.communicate()
