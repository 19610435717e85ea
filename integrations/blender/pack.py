"""Packs the add-on with the program and its libraries: pack.py PROGRAM ZIP."""

import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

HERE = Path(__file__).parent
# Every system has these, and a GPU's driver may need them newer.
SYSTEM = re.compile(r"lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s)\.so")


def pack(program: Path, path: Path) -> None:
    libraries = re.findall(r"(\S+) => (/\S+)", subprocess.check_output(["ldd", program], text=True))
    path.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as extension:
        for source in sorted((HERE / "wick_fire").glob("*.*")):
            extension.write(source, source.name)
        extension.write(HERE.parents[1] / "LICENSE", "LICENSE")
        extension.writestr("schema.json", subprocess.check_output([program, "schema"]))
        extension.write(program, "bin/wick")
        for name, library in libraries:
            if not SYSTEM.match(name):
                extension.write(library, f"lib/{name}")


if __name__ == "__main__":
    pack(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
