"""Rusticl on llvmpipe, from Mesa: an OpenCL unrelated to PoCL, with no doubles, whose threads run under masks."""

from pathlib import Path

import pytest
from test_gpu import SPARKS, THIN, assert_alike, assert_same_fields, assert_same_particles, stats_of, with_env

pytestmark = pytest.mark.on_device

# LLVM's optimiser takes far longer over these kernels than they run, and so does llvmpipe with wider vectors.
RUSTICL = with_env(
    OCL_ICD_VENDORS="/etc/OpenCL/vendors/rusticl.icd",
    LP_CL="1",
    RUSTICL_ENABLE="llvmpipe",
    GALLIVM_PERF="nopt",
    LP_NATIVE_VECTOR_WIDTH="128",
)


def run_both(wick, kind, *settings, scene=THIN):
    wick("run", scene, "-o", f"cpu.{kind}", set=settings)
    device = stats_of(wick, scene, "-o", f"gpu.{kind}", set=settings, **RUSTICL)["gpu"]
    assert "llvmpipe" in device["name"]
    return set(device["passes"])


@pytest.mark.long
def test_a_real_flame_at_two_resolutions_has_the_cpus_fields(wick):
    assert {"advect_fine", "burn_mixed", "release_fuel", "relax"} <= run_both(wick, "vdb", "export.half=false")
    assert_same_fields("cpu.vdb", "gpu.vdb", 1e-3)


@pytest.mark.by_hand
def test_its_sheet_photons_and_picture_are_the_cpus(wick):
    assert {"shape_sheet", "trace_photons", "join_leaves", "trace_bucket"} <= run_both(wick, "exr", "duration=0.09")
    assert_alike("cpu.exr", "gpu.exr", 1e-3)


@pytest.mark.by_hand
def test_particles_in_free_flight_are_the_cpus(wick):
    Path("sparks.yaml").write_text(SPARKS)
    passes = run_both(wick, "csv", "duration=0.2", "particles.sparks.drag=1", scene="sparks.yaml")
    assert {"spawn_plain", "integrate_free_particles", "stream_particles"} <= passes
    assert_same_particles("cpu.csv", "gpu.csv", 1e-5)
