"""pack_all.py BUILD: makes the zip, the wheel and the Blender add-on for Windows, in BUILD/packages."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import tomllib
from wheel.wheelfile import WheelFile

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
NAME = f"wick-{PROJECT['version']}"
TAG = "py3-none-win_amd64"
LITTER = shutil.ignore_patterns("__pycache__")


def add_programs(build: Path, folder: Path) -> None:
    built = build / "windows-command"
    shutil.copytree(build / "windows-libraries" / "licenses", folder / "licenses")
    shutil.copy(ROOT / "LICENSE", folder / "licenses" / "wick.txt")
    shutil.copytree(built / f"wick-io-{PROJECT['version']}", folder / f"wick-io-{PROJECT['version']}")
    for name in ("wick.exe", "wick-editor.exe", "libwick.dll", "libwick-io.dll"):
        subprocess.run(["x86_64-w64-mingw32-strip", "-o", folder / name, built / name], check=True)


def pack_zip(build: Path, stage: Path) -> str:
    folder = stage / NAME
    add_programs(build, folder)
    shutil.copytree(ROOT / "docs", folder / "docs", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    shutil.copytree(ROOT / "include", folder / "include")
    (folder / "lib").mkdir()
    for library in (build / "windows-command").glob("*.dll.a"):
        shutil.copy(library, folder / "lib")
    for name in ("README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / name, folder)
    return shutil.make_archive(str(build / "packages" / f"{NAME}-windows-x64"), "zip", stage)


def pack_wheel(build: Path, stage: Path) -> str:
    package, information = stage / "wick", stage / f"{NAME}.dist-info"
    shutil.copytree(ROOT / "python" / "wick", package, ignore=LITTER)
    runpy.run_path(str(ROOT / "python" / "build_ffi.py"))["build"]("cc", ROOT / "include", package / "_ffi.py")
    add_programs(build, package)
    information.mkdir()
    fields = [
        ("Metadata-Version", "2.1"),
        ("Name", PROJECT["name"]),
        ("Version", PROJECT["version"]),
        ("Summary", PROJECT["description"]),
        ("Requires-Python", PROJECT["requires-python"]),
        *(("Requires-Dist", needed) for needed in PROJECT["dependencies"]),
    ]
    (information / "METADATA").write_text("".join(f"{name}: {value}\n" for name, value in fields))
    (information / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: wick\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    (information / "entry_points.txt").write_text("[console_scripts]\nwick = wick.__main__:main\n")
    path = str(build / "packages" / f"{NAME}-{TAG}.whl")
    with WheelFile(path, "w") as wheel:
        wheel.write_files(stage)
    return path


def pack_add_on(build: Path, stage: Path) -> str:
    shutil.copytree(ROOT / "integrations" / "blender" / "wick_fire", stage, ignore=LITTER)
    manifest = stage / "blender_manifest.toml"
    manifest.write_text(manifest.read_text().replace("linux-x64", "windows-x64"))
    (stage / "schema.json").write_bytes(subprocess.check_output([build / "wick", "schema"]))
    shutil.copy(ROOT / "LICENSE", stage)
    add_programs(build, stage / "bin")
    return shutil.make_archive(str(build / "packages" / "wick-blender-windows"), "zip", stage)


def main(build: Path) -> None:
    (build / "packages").mkdir(exist_ok=True)
    stage = build / "windows-command" / "stage"
    for pack in (pack_zip, pack_wheel, pack_add_on):
        shutil.rmtree(stage, ignore_errors=True)
        print(pack(build, stage))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
