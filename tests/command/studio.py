"""The Python that `./dev test` gives USD and Blender."""

import json
import os
import subprocess
from pathlib import Path

from readers import ROOT

PYTHON = ROOT / "build" / "studio" / "bin" / "python"
WITH_IT = {"env": {**os.environ, "WICK_PYTHON": str(PYTHON)}}


def in_studio(code, *arguments):
    """Runs a script's text or file, and gives what it has put in `result`."""
    text = code.read_text() if isinstance(code, Path) else code
    ending = (
        "import json, os; json.dump(globals().get('result'), out := open('result.json', 'w')); out.close(); os._exit(0)"
    )
    Path("script.py").write_text(f"{text}\n{ending}\n")
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(Path("blender").resolve())}
    done = subprocess.run([PYTHON, "script.py", *map(str, arguments)], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return json.loads(Path("result.json").read_text())
