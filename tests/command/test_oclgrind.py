import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import WICK
from test_gpu import SPARKS, THIN, TINY, assert_alike

OCLGRIND = {
    "OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
    "OCLGRIND_DATA_RACES": "1",
    "OCLGRIND_CHECK_API": "1",
    "OCLGRIND_LOG": "log",
    # Its interpreter lacks an intrinsic that inlining leaves behind.
    "OCLGRIND_BUILD_OPTIONS": "-Dalways_inline=unused -fno-inline",
    "WICK_GUARD_BUFFERS": "1",
}
BARE = [TINY, "--set", "particles=", "--set", "render={size: [2, 2], lighting: none}", "--set"]


def passes_with_no_finding(*scene, **environment):
    command = [WICK, "run", *scene, "--device", "gpu", "--frames", "2", "-o", "a.exr", "--stats", "stats.json"]
    done = subprocess.run(command, env={**os.environ, **OCLGRIND, **environment}, capture_output=True, text=True)
    assert done.returncode == 0 and "Oclgrind" not in done.stderr, done.stderr
    # The compiler reaches one member of a primitive's union through the arrays of the other.
    findings = re.findall(r"(?m)^(\S.*)\n\tKernel: (\w+)", Path("log").read_text().replace("\n\t\n", "\n"))
    lines = [line for line in Path("log").read_text().splitlines() if line[:1].strip()]
    harmless = [
        text for text, name in findings if "static array" in text and name in ("composite_bins", "set_up_primitives")
    ]
    assert lines == harmless
    return set(json.loads(Path("stats.json").read_text())["gpu"]["passes"])


def passes_of_sparks_and_a_thin_flame():
    Path("sparks.yaml").write_text(SPARKS + "\nrender: {size: [8, 8]}")
    thin = [
        THIN,
        "--set",
        "render={size: [8, 6], film: true, lighting: none}",
        "--set",
        "camera.fov=2",
        "--cache",
        "thin",
    ]
    subprocess.run([WICK, "run", *thin, "--frames", "2", "--stats", "stats.json"], check=True)
    return passes_with_no_finding("sparks.yaml") | passes_with_no_finding(*thin)


@pytest.mark.long
def test_oclgrind_finds_no_race_and_no_stray_access_in_sparks_and_a_thin_flames_picture():
    assert {
        "stream_particles",
        "scatter_points",
        "trace_sparse_rays",
        "warp_picture",
    } <= passes_of_sparks_and_a_thin_flame()


@pytest.mark.oclgrind
def test_oclgrind_finds_none_in_a_whole_scene_or_any_kind_of_fire():
    subprocess.run([WICK, "run", TINY, "--frames", "1", "--cache", "cache", "--stats", "stats.json"], check=True)
    passes = passes_with_no_finding(TINY, "--cache", "cache", OCLGRIND_MAX_WGSIZE="64")
    subprocess.run([WICK, "run", TINY, "--frames", "2", "-o", "cpu.exr"], check=True)
    assert_alike("cpu.exr", "a.exr", 0.01)
    for setting in ("fire.combustion=paper", "fire.velocity_voxel_scale=2"):
        passes |= passes_with_no_finding(*BARE, setting)
    passes |= passes_of_sparks_and_a_thin_flame()
    assert len(passes) > 90 and {"burn_gas", "burn_mixed", "match_flow"} <= passes
