"""Starts the `wick` command, which lies in the package."""

import os
import signal
import subprocess
import sys

from wick._library import FOLDER, NO_FORMATS


def main() -> None:
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, lambda *_: None)  # The command hears it too, and ends in its own time.
        sys.exit(subprocess.call([FOLDER / "wick.exe", *sys.argv[1:]]))
    if not (FOLDER / "wick").exists():
        sys.exit(f"wick: {NO_FORMATS}")
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(FOLDER / "wick", [str(FOLDER / "wick"), *sys.argv[1:]])


if __name__ == "__main__":
    main()
