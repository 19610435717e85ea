"""Describes the libraries' ABI with libabigail. At a release:

python3 tests/command/abi.py include build > tests/promises/release.abi
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

LEFT_OUT = ["architecture", "corpus-path", "comp-dir-path", "elf-needed", "show-locs", "write-default-sizes"]
ABIDW = ["abidw", *(f"--no-{part}" for part in LEFT_OUT)]


def exported_functions(build: Path) -> list[str]:
    libraries = [build / "libwick.so.0", build / "libwick-io.so.0"]
    listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", *libraries], text=True)
    return sorted(re.findall(r" T ((?:wick|wk)_\w+)", listing))


def describe(include: Path, functions: list[str]) -> str:
    """libabigail reads debug information, which makes the libraries slow to build. So it is given a small one, with a
    pointer to each exported function and each public type, as the headers declare them."""
    headers = sorted(include.glob("wick/*.h"))
    types = re.findall(r"} (wick_\w+);", "".join(header.read_text() for header in headers))
    lines = [f"#include <wick/{header.name}>" for header in headers]
    lines += [f"__typeof__({name}) *to_{name};" for name in functions + sorted(types)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "abi.c").write_text("\n".join(lines) + "\n")
        compile = ["cc", "-g", "-shared", "-fPIC", "-I", include.resolve(), "abi.c", "-o", "abi.so"]
        subprocess.run(compile, cwd=folder, check=True)
        return subprocess.check_output([*ABIDW, "abi.so"], cwd=folder, text=True)


def without_growth(description: str, release: str) -> str:
    """Cuts each struct that starts with its size back to that of the release. A suppression would also hide other
    changes to such a struct, and a field in its old padding, which no size tells of."""
    sizes = {each.get("name"): each.get("size-in-bits") for each in ElementTree.XML(release).iter("class-decl")}
    corpus = ElementTree.XML(description)
    for struct in corpus.iter("class-decl"):
        bits, members = sizes.get(struct.get("name")), struct.findall("data-member")
        if bits and members and members[0][0].get("name") == "size" and int(struct.get("size-in-bits")) > int(bits):
            struct.set("size-in-bits", bits)
            for member in members:
                if int(member.get("layout-offset-in-bits")) >= int(bits):
                    struct.remove(member)
    # abidiff passes over any change to a struct if an enum in it has also gained a value.
    known = {each.get("name") for each in ElementTree.XML(release).iter("enumerator")}
    for enum in corpus.iter("enum-decl"):
        enum[:] = [each for each in enum if each.tag != "enumerator" or each.get("name") in known]
    return ElementTree.tostring(corpus, "unicode")


def breaks(release: Path, description: str) -> str:
    """What abidiff finds that a program built against the release could notice."""
    with tempfile.NamedTemporaryFile("w") as file:
        print(without_growth(description, release.read_text()), file=file, flush=True)
        done = subprocess.run(["abidiff", "--no-added-syms", release, file.name], capture_output=True, text=True)
    return f"status {done.returncode}\n{done.stdout}{done.stderr}" if done.returncode else ""


if __name__ == "__main__":
    sys.stdout.write(describe(Path(sys.argv[1]), exported_functions(Path(sys.argv[2]))))
