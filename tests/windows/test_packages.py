"""The packages for Windows, under Wine, beside this machine's own command."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import OpenImageIO
import pytest

TESTS = Path(__file__).parents[1]
BUILD = TESTS.parent / "build"
sys.path.insert(0, str(TESTS / "command"))
from editing import FIELD, Editor, row  # noqa: E402
from screens import HEIGHT, PATIENCE, WIDTH, wait_for  # noqa: E402

FOLDER = "größe и 火 two"
SMALL = ["--set", "preview=true", "--set", "render.size=[96, 54]", "--set", "duration=0.5"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("WINEPREFIX", str(BUILD / "wine"))
    monkeypatch.setenv("WINEDEBUG", "-all")


def unpacked(pattern, factory):
    folder = factory.mktemp("packages") / FOLDER
    zipfile.ZipFile(next((BUILD / "packages").glob(pattern))).extractall(folder)
    return folder


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    return next(unpacked("wick-*-windows-x64.zip", tmp_path_factory).iterdir())


@pytest.fixture(scope="session")
def conda():
    """Python for Windows, with the wheel's needs and an ffmpeg."""
    folder = BUILD / "windows-python"
    if not (folder / "ffmpeg.exe").exists():
        shutil.rmtree(folder, ignore_errors=True)
        run("micromamba", "create", "-y", "-p", folder, "--platform", "win-64", "-c", "conda-forge", "python=3.11")
        wheels = ["--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:"]
        wheels += ["--target", folder / "Lib/site-packages", "cffi", "numpy==1.26.4", "imageio-ffmpeg==0.4.9"]
        run(BUILD / "tools/bin/pip", "install", *wheels)
        next(folder.rglob("ffmpeg*.exe")).rename(folder / "ffmpeg.exe")
    return folder


def run(*command, status=0, **environment):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == status, done.stderr
    return done


def windows_path(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def contents(path):
    """But for the random UUID in a VDB file's header."""
    data = path.read_bytes()
    return data[:21] + data[57:] if path.suffix == ".vdb" else data


def files_in(folder):
    return {str(path.relative_to(folder)): contents(path) for path in Path(folder).rglob("*") if path.is_file()}


def assert_same_files(theirs, ours, count):
    theirs, ours = files_in(theirs), files_in(ours)
    assert sorted(theirs) == sorted(ours) and len(ours) == count
    assert [name for name in ours if theirs[name] != ours[name]] == []


@pytest.mark.parametrize("preset", ["campfire", "ground-explosion"])
def test_a_preset_gives_the_same_files(programs, preset):
    endings = ["png", "exr", "deep.exr", "vdb", "nvdb", "ply", "csv"]

    def outputs(folder):
        return [word for ending in endings for word in ("-o", f"{folder}a.####.{ending}")]

    run("wine", programs / "wick.exe", "run", preset, *SMALL, "--frames", "11-12", *outputs(f"{FOLDER}\\deep er\\"))
    run(BUILD / "wick", "run", preset, *SMALL, "--frames", "11-12", *outputs("linux/"))
    assert_same_files(f"{FOLDER}/deep er", "linux", 2 * len(endings))


def test_a_flipbook_is_the_same(programs):
    options = ["flipbook", "torch", *SMALL, "--grid", "3x2", "--cell", "48", "--fit", "--loop", "--for", "godot"]
    options += ["--maps", "motion,six-way,emission,normal,depth"]
    run("wine", programs / "wick.exe", *options, "-o", windows_path(f"{FOLDER}/火.png"))
    run(BUILD / "wick", *options, "-o", "linux/火.png")
    assert_same_files(FOLDER, "linux", 17)


def test_a_cache_is_resumed_by_either_system(programs):
    scene = ["run", "torch", *SMALL, "--cache"]
    run(BUILD / "wick", *scene, FOLDER, "--frames", 3, "-o", "first.png")
    kept = {path: path.stat().st_mtime_ns for path in Path(FOLDER).rglob("*.frame")}
    for frame in (6, 9):
        run("wine", programs / "wick.exe", *scene, f".\\{FOLDER}\\", "--frames", frame, "-o", "windows.exr")
    run(BUILD / "wick", *scene, "linux", "--frames", 9, "-o", "linux.exr")
    assert len(kept) == 3 and all(path.stat().st_mtime_ns == time for path, time in kept.items())
    assert_same_files(FOLDER, "linux", 10)
    assert Path("windows.exr").read_bytes() == Path("linux.exr").read_bytes()


@pytest.mark.parametrize("ending", ["png", "exr", "hdr", "tga"])
def test_a_scene_reads_its_files_by_any_path(programs, ending):
    folder = Path(FOLDER, "d" * 120, "e" * 120)
    (folder / "मेश").mkdir(parents=True)
    (folder / "मेश/a.obj").write_text("v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n", encoding="utf-16")
    run(BUILD / "wick", "run", "torch", *SMALL, "--frames", "1-2", "-o", folder / "烟.##.vdb")
    OpenImageIO.ImageBuf(np.random.default_rng(1).random((6, 8, 3), np.float32)).write(str(folder / f"天.{ending}"))
    text = "solids: {a: {shape: {type: mesh, file: 'मेश%sa.obj'}}}\nvolumes: {a: {file: '烟.##.vdb'}}\n"
    text += "render: {size: [64, 48], background: '%s'}"
    (folder / "w.yaml").write_text(text % ("\\", windows_path(folder / f"天.{ending}")))
    (folder / "l.yaml").write_text(text % ("/", f"天.{ending}"))
    run("wine", programs / "wick.exe", "run", windows_path(folder / "w.yaml"), "--frames", 2, "-o", "w.png")
    run(BUILD / "wick", "run", folder / "l.yaml", "--frames", 2, "-o", "l.png")
    windows, linux = (OpenImageIO.ImageBuf(name).get_pixels() for name in ("w.png", "l.png"))
    assert np.array_equal(windows, linux)


def test_no_output_replaces_an_input_and_what_is_missing_is_named(programs):
    wick = ["wine", programs / "wick.exe"]
    run(*wick, "run", "sparks", *SMALL, "--frames", 2, "-o", "back.png")
    Path("a.yaml").write_text("render: {background: back.png}")
    refusal = run(*wick, "run", "a.yaml", "--frames", 1, "-o", windows_path("new/../BACK.PNG"), status=2)
    assert "back.png" in refusal.stderr
    assert "Linux" in run(*wick, "farm", "torch", status=1).stderr
    assert "ffmpeg" in run(*wick, "run", "sparks", status=1).stderr
    OpenImageIO.ImageBuf("back.png").write("back.tif")
    assert "on Windows" in run(*wick, "check", "a.yaml", "--set", "render.background=back.tif", status=2).stderr
    Path("a.ocio").touch()
    settings = ["--set", "render.ocio=a.ocio", "--set", "render.view=default"]
    assert "OpenColorIO" in run(*wick, "check", "a.yaml", *settings, status=2).stderr


def test_a_film_is_written_through_ffmpeg(programs, conda):
    run(
        "wine", programs / "wick.exe", "run", "sparks", *SMALL, "-o", f"{FOLDER}\\a b.mp4", WINEPATH=windows_path(conda)
    )
    frames = run("ffmpeg", "-v", "error", "-i", f"{FOLDER}/a b.mp4", "-f", "framecrc", "-").stdout
    assert sum(line.startswith("0,") for line in frames.splitlines()) == 12


def test_the_wheel_gives_the_commands_picture(conda, tmp_path_factory):
    script = f"""import wick
effect = wick.Effect(wick.Scene("torch", {{"preview": True, "render.size": [96, 54], "duration": 0.5}}))
effect.advance(3)
effect.write(r"{FOLDER}\\a.exr", r"{FOLDER}\\a.vdb")"""
    Path("a.py").write_text(script)
    environment = {"PYTHONPATH": windows_path(unpacked("*win_amd64.whl", tmp_path_factory))}
    environment["WINEPATH"] = windows_path(conda / "Library/bin")
    run("wine", conda / "python.exe", "a.py", **environment)
    run(BUILD / "wick", "run", "torch", *SMALL, "--frames", 3, "-o", "linux/a.exr", "-o", "linux/a.vdb")
    assert_same_files(FOLDER, "linux", 2)
    assert "good" in run("wine", conda / "python.exe", "-m", "wick", "check", "torch", **environment).stdout


def test_the_add_on_holds_a_command_that_runs(tmp_path_factory):
    folder = unpacked("wick-blender-windows.zip", tmp_path_factory)
    assert '["windows-x64"]' in (folder / "blender_manifest.toml").read_text()
    assert run("wine", folder / "bin" / "wick.exe", "schema").stdout == (folder / "schema.json").read_text()


def test_the_editor_opens_edits_and_saves(programs):
    Path(FOLDER).mkdir()
    scene = shutil.copy(TESTS.parent / "presets" / "torch.yaml", f"{FOLDER}/火.yaml")
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
    run("wineserver", "--wait")
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        try:
            display = ":" + server.stdout.readline().strip()
            editor = Editor(["wine", programs / "wick-editor.exe", windows_path(scene)], display)
            wait_for(lambda: editor.picture()[..., 0].max() > 200 and editor.frame() > 10)
            editor.enter(FIELD, row(0), "2")
            editor.saved(lambda keys: keys["duration"] == 2, scene)
            editor.press("q")
            assert editor.process.wait(PATIENCE) == 0
        finally:
            subprocess.run(["wineserver", "--kill"])
            server.terminate()
