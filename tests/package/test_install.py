"""The .deb, unpacked under another prefix, as CMake, pkg-config, man and the shells find it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, ROOT


def run(*words, **environment):
    done = subprocess.run(list(map(str, words)), env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    [deb] = folder.glob("*.deb")
    assert {"ffmpeg", "libyaml-0-2", "libopenimageio2.4"} <= set(
        re.split(r"[,\s]", run("dpkg-deb", "--field", deb, "Depends"))
    )
    run("dpkg-deb", "--extract", deb, folder / "root")
    return folder / "root" / "usr"


def test_the_command_has_its_presets_built_in(prefix, tmp_path):
    quick = ["--set", "fire.voxel_size=0.03", "--set", "render.size=[32, 32]", "--frames", "1"]
    run(prefix / "bin" / "wick", "run", "campfire", *quick, "-o", tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_reads_pictures_through_its_own_module(prefix, tmp_path):
    (tmp_path / "a.tga").write_bytes(bytes([0, 0, 2, *[0] * 9, 1, 0, 1, 0, 24, 0, 10, 20, 30]))
    (tmp_path / "a.yaml").write_text("render: {background: a.tga}")
    run(prefix / "bin" / "wick", "check", tmp_path / "a.yaml", LD_DEBUG="files", LD_DEBUG_OUTPUT=tmp_path / "linked")
    [log] = tmp_path.glob("linked.*")
    assert Path(re.search(r"file=(\S+images\.so)", log.read_text())[1]).resolve().is_relative_to(prefix)


def test_cmake_finds_the_libraries(prefix, tmp_path):
    run("cmake", "-S", ROOT / "tests" / "package" / "host", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert "frame 12" in run(tmp_path / "play")


def test_pkg_config_finds_the_libraries(prefix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = run("pkg-config", "--cflags", "--libs", "wick-io", PKG_CONFIG_PATH=prefix / "lib" / "pkgconfig").split()
    run("cc", ROOT / "tests" / "promises" / "program.c", *flags, "-lm", "-o", "program")
    assert run("./program", LD_LIBRARY_PATH=prefix / "lib") == "kept\n"


def test_the_man_page_has_every_command_and_each_option_of_run(prefix):
    page = run("man", "--warnings", "wick", MANPATH=prefix / "share" / "man", LC_ALL="C")
    for line in (ROOT / "tests" / "promises" / "options.txt").read_text().splitlines():
        if (" " not in line or line.startswith("run ")) and line not in ("run --usage",):
            assert line.split()[-1] in page


@pytest.mark.parametrize(
    "typed, offered", [("f", "flipbook farm fit"), ("run --fr", "--frames"), ("view camp", "campfire")]
)
def test_bash_completes_commands_options_and_presets(prefix, typed, offered):
    script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _wick; echo "${COMPREPLY[*]}"'
    completion = prefix / "share" / "bash-completion" / "completions" / "wick"
    assert run("bash", "-c", script, completion, prefix / "bin" / "wick", *typed.split()) == offered + "\n"


@pytest.mark.parametrize("found", [True, False])
def test_pip_builds_the_command_if_it_finds_the_libraries(tmp_path, found):
    shutil.copy(run("pkg-config", "--path", "yaml-0.1").strip(), tmp_path)
    hidden = {} if found else {"PKG_CONFIG_LIBDIR": tmp_path}
    as_pip_does = ["-DSKBUILD=2", "-DSKBUILD_SCRIPTS_DIR=scripts", "-DWICK_IO=AUTO"]
    run("cmake", "-S", ROOT, "-B", tmp_path / "build", "-G", "Ninja", *as_pip_does, **hidden)
    installed = (tmp_path / "build" / "cmake_install.cmake").read_text()
    assert "_ffi.py" in installed and ("launcher" in installed) == ("libwick-io" in installed) == found
