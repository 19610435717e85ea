import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import WICK
from test_gpu import SPARKS, THIN, TINY, assert_alike


@pytest.mark.long
def test_oclgrind_finds_no_race_and_no_stray_access():
    env = {
        "OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_CHECK_API": "1",
        "OCLGRIND_LOG": "log",
        # Its interpreter lacks an intrinsic that inlining leaves behind.
        "OCLGRIND_BUILD_OPTIONS": "-Dalways_inline=unused -fno-inline",
        "WICK_GUARD_BUFFERS": "1",
    }
    Path("sparks.yaml").write_text(SPARKS + "\nrender: {size: [8, 8]}")
    subprocess.run([WICK, "run", TINY, "--frames", "1", "--cache", "cache", "--stats", "stats.json"], check=True)
    passes = set()
    bare = [TINY, "--set", "particles=", "--set", "render={size: [2, 2], lighting: none}", "--set"]
    others = [[*bare, "fire.combustion=paper"], [*bare, "fire.velocity_voxel_scale=2"], ["sparks.yaml"]]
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
    others.append(thin)
    for scene in ([TINY, "--cache", "cache"], *others):
        command = [WICK, "run", *scene, "--device", "gpu", "--frames", "2", "-o", "a.exr", "--stats", "stats.json"]
        # The first also has work-groups of half the usual size.
        sizes = {} if passes else {"OCLGRIND_MAX_WGSIZE": "64"}
        done = subprocess.run(command, env={**os.environ, **env, **sizes}, capture_output=True, text=True)
        assert done.returncode == 0 and "Oclgrind" not in done.stderr, done.stderr
        if sizes:
            subprocess.run([WICK, "run", TINY, "--frames", "2", "-o", "cpu.exr"], check=True)
            assert_alike("cpu.exr", "a.exr", 0.01)
        passes |= set(json.loads(Path("stats.json").read_text())["gpu"]["passes"])
        # The compiler reaches one member of a primitive's union through the arrays of the other.
        findings = re.findall(r"(?m)^(\S.*)\n\tKernel: (\w+)", Path("log").read_text().replace("\n\t\n", "\n"))
        lines = [line for line in Path("log").read_text().splitlines() if line[:1].strip()]
        harmless = [
            text
            for text, name in findings
            if "static array" in text and name in ("composite_bins", "set_up_primitives")
        ]
        assert lines == harmless
    assert len(passes) > 90 and {"burn_gas", "burn_mixed", "match_flow", "trace_sparse_rays", "warp_picture"} <= passes
