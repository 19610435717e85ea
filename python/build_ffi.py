"""build_ffi.py COMPILER INCLUDE OUTPUT: writes cffi's module of all that the public headers declare."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from cffi import FFI


def declarations(compiler: str, include: Path) -> str:
    """The headers after the C preprocessor, with their whole-number macros and without the system's headers."""
    source = "".join(f"#include <wick/{header.name}>\n" for header in sorted(include.glob("wick/*.h")))
    command = [compiler, "-E", "-dD", "-D__attribute__(x)=", "-I", ".", "-"]
    lines, ours = [], False
    for line in subprocess.check_output(command, input=source, cwd=include, text=True).splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            ours = marker[1].startswith("./wick/")
        elif ours and (not line.startswith("#") or re.fullmatch(r"#define \w+ \d+", line)):
            lines.append(line)
    return "\n".join(lines)


def build(compiler: str, include: Path, output: Path) -> None:
    ffi: Any = FFI()
    ffi.cdef(declarations(compiler, include))
    ffi.set_source("wick._ffi", None)
    ffi.emit_python_code(str(output))


if __name__ == "__main__":
    build(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
