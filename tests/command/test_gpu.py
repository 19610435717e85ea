import csv
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from readers import SCENES, grids, image

pytestmark = pytest.mark.on_device

THIN = SCENES / "thin-flame.yaml"
TINY = SCENES / "tiny.yaml"
POCL = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}
SPARKS = (
    "particles: {sparks: {rate: 2000, speed: 1, spread: 180, draw: {style: point}}}\ncamera: {position: [0, -3, 0]}"
)
PRESETS = sorted(path.stem for path in (SCENES.parents[1] / "presets").glob("*.yaml"))
USUAL_HOST_WORK = {"finding the camera", "stocking solid fuel", "wetting sources", "placing debris", "retiming"}


def with_env(**more):
    return {"env": {**os.environ, **more}}


def stats_of(wick, *arguments, **options):
    wick("run", *arguments, "--device", "gpu", "--stats", "stats.json", **options)
    return json.loads(Path("stats.json").read_text())


def assert_alike(first, second, tolerance):
    expected, found = image(first).astype(float), image(second).astype(float)
    assert expected[..., :3].max() > 0
    assert np.sqrt(((found - expected) ** 2).mean()) <= tolerance * np.sqrt((expected[..., :3] ** 2).mean())


def dense(grid, low, high):
    values = np.zeros([*(np.subtract(high, low) + 1), *np.shape(grid.background)], np.float32)
    grid.copyToArray(values, tuple(map(int, low)))
    return values.astype(float)


def assert_same_fields(first, second, tolerance):
    """Where both have gas: at its rim, a voxel that is all but empty has the air's temperature and speed, or none."""
    expected, found = grids(first), grids(second)
    assert expected.keys() == found.keys()
    if expected["temperature"].empty():
        assert found["temperature"].empty()
        return
    box = expected["temperature"].evalActiveVoxelBoundingBox()
    has_gas = [dense(side["temperature"], *box) > 0 for side in (expected, found)]
    assert (has_gas[0] != has_gas[1]).sum() <= tolerance * has_gas[0].sum()
    for name in expected.keys() - {"velocity"}:
        ours, theirs = (dense(side[name], *box)[has_gas[0] & has_gas[1]] for side in (expected, found))
        assert np.linalg.norm(theirs - ours) <= tolerance * np.linalg.norm(ours), name


def assert_same_particles(first, second, tolerance):
    expected, found = (list(csv.reader(Path(path).read_text().splitlines())) for path in (first, second))
    assert len(found) == len(expected)
    for name, ours, theirs in zip(
        expected[0], zip(*expected[1:], strict=True), zip(*found[1:], strict=True), strict=True
    ):
        if name in ("system", "id"):
            assert ours == theirs
        else:
            apart = np.abs(np.array(theirs, float) - np.array(ours, float))
            assert np.median(apart) <= tolerance * np.abs(np.array(ours, float)).max(), name


def coarse(wick, preset):
    size = re.search(r"voxel_size: ([\d.]+)", wick("new", preset).stdout)
    return ["render.size=[48, 27]", "render.photons.count=3000", "warm_up=0", "loop=false"] + (
        [f"fire.voxel_size={3 * float(size[1])}"] if size else []
    )


@pytest.mark.long
@pytest.mark.parametrize("preset", PRESETS)
def test_a_short_run_of_every_preset_has_the_cpus_fields_particles_and_picture(wick, preset):
    settings = [*coarse(wick, preset), "duration=0.2", "export.half=false"]
    settings += ["particles.water.start=0"] * (preset == "doused-fire")
    text = wick("new", preset).stdout
    kinds = ["exr", *["vdb"] * ("\nfire:" in text), *["csv"] * ("\nparticles:" in text)]
    wick("run", preset, *(f"--output=cpu.{kind}" for kind in kinds), set=settings)
    stats = stats_of(wick, preset, *(f"--output=gpu.{kind}" for kind in kinds), set=settings)
    assert stats["device"] == "gpu" and stats["gpu"]["passes"]["tone_map"]["launches"] == 1
    assert set(stats["gpu"]["on_host"]) <= USUAL_HOST_WORK
    assert_alike("cpu.exr", "gpu.exr", 0.05)
    if "vdb" in kinds:
        assert_same_fields("cpu.vdb", "gpu.vdb", 0.01)
    if "csv" in kinds:
        assert_same_particles("cpu.csv", "gpu.csv", 1e-4)


@pytest.mark.long
def test_a_long_run_of_a_real_flame_has_the_cpus_heat_release_height_and_light(wick):
    settings = [*coarse(wick, "gas-burner"), "warm_up=0.5", "duration=3", "fps=12", "render.exposure=0"]
    found = {}
    for device in ("cpu", "gpu"):
        fire = json.loads(wick("measure", "gas-burner", "--json", "--device", device, set=settings).stdout)["fire"]
        wick("run", "gas-burner", "--device", device, "-o", f"{device}.##.exr", set=settings)
        light = np.mean([image(path)[..., :3].mean() for path in Path().glob(f"{device}.*.exr")])
        found[device] = fire["heat_release"], fire["flame_height"], light
    assert min(found["cpu"]) > 0
    for on_cpu, on_device, tolerance in zip(found["cpu"], found["gpu"], (0.02, 0.1, 0.1), strict=True):
        assert on_device == pytest.approx(on_cpu, rel=tolerance)


def test_a_device_draws_thin_smoke_hot_air_and_embers_as_the_cpu_does(wick):
    wick("run", THIN, "--cache", "cache", "-o", "cpu.exr")
    passes = stats_of(wick, THIN, "--cache", "cache", "-o", "gpu.exr")["gpu"]["passes"]
    assert {"shape_sheet", "trace_sparse_rays", "warp_picture", "antialias_edges"} <= set(passes)
    assert_alike("cpu.exr", "gpu.exr", 0.01)


def test_devices_are_listed_and_picked(wick):
    lines = wick("devices", **with_env(**POCL)).stdout.splitlines()
    assert len(lines) == 2 and re.match(r"gpu:0 .*Portable Computing Language.*not a GPU", lines[1])
    Path("sparks.yaml").write_text(SPARKS)
    said = wick("run", "sparks.yaml", "--frames", 1, "-o", "a.csv", "--device", "gpu:0", **with_env(**POCL)).stderr
    assert "not a GPU" in said
    assert "the last is 0" in wick("run", TINY, "--device", "gpu:1", status=2, **with_env(**POCL)).stderr
    for name in ("gpu:", "gpu:x", "gpu1", "cuda", ""):
        assert "expected cpu, gpu or gpu:N" in wick("run", TINY, "--device", name, status=2).stderr


def test_what_the_host_does_is_named_in_the_stats(wick):
    wick("run", TINY, "-o", "smoke.vdb")
    settings = ["volumes.smoke={file: " + str(Path("smoke.vdb").resolve()) + ", position: [0, 0, 0.2]}", "camera="]
    settings += ["render.gather=cylinder", "render.size=[32, 24]", "render.photons.count=3000"]
    wick("run", TINY, "-o", "cpu.exr", set=settings)
    on_host = stats_of(wick, TINY, "-o", "gpu.exr", set=settings)["gpu"]["on_host"]
    assert on_host == ["finding the camera", "stocking solid fuel", "loading volumes", "cylinder gather"]
    assert_alike("cpu.exr", "gpu.exr", 0.01)


def test_frames_from_a_device_serve_the_cpu_through_a_cache_and_make_a_flipbook(wick):
    size = ["render.size=[32, 24]", "duration=0.17"]
    wick("run", TINY, "--device", "gpu", "--cache", "cache", "-o", "gpu.exr", "-o", "gpu.csv", set=size)
    wick("run", TINY, "--cache", "cache", "-o", "cpu.exr", "-o", "cpu.csv", set=size)
    assert Path("cpu.csv").read_text() == Path("gpu.csv").read_text()
    assert_alike("cpu.exr", "gpu.exr", 0.01)
    for device in ("cpu", "gpu"):
        wick("flipbook", TINY, "--device", device, "--grid", "2x2", "--cell", 32, "-o", f"{device}.png", set=size)
    assert_alike("cpu.png", "gpu.png", 0.05)


def test_programs_are_kept_on_disk_and_damaged_ones_are_made_again(wick, tmp_path):
    Path("empty.yaml").write_text("render: {size: [8, 8], bloom: 0}\ncamera: {position: [0, -3, 0]}\nduration: 0.05")

    def compile_and_count():
        programs = stats_of(wick, "empty.yaml", "-o", "a.png", **with_env(XDG_CACHE_HOME=str(tmp_path)))["gpu"][
            "programs"
        ]
        return programs["compiled"], programs["cached"]

    count, cached = compile_and_count()
    files = sorted((tmp_path / "wick").iterdir())
    assert count == len(files) > 0 and cached == 0
    assert compile_and_count() == (0, count)
    files[0].write_bytes(files[0].read_bytes()[:-9])
    assert compile_and_count() == (1, count - 1)


def test_without_a_device_the_cpu_still_works_and_is_never_used_in_silence(wick, tmp_path):
    Path("libOpenCL.so.1").write_text("not a library")
    for env, cause in [
        ({"OCL_ICD_VENDORS": str(tmp_path)}, "finds no device"),
        ({"LD_LIBRARY_PATH": str(tmp_path)}, "not installed"),
    ]:
        listed = wick("devices", **with_env(**env))
        assert listed.stdout.startswith("cpu") and "gpu" not in listed.stdout and cause in listed.stderr
        assert cause in wick("run", TINY, "-o", "a.png", "--device", "gpu", status=1, **with_env(**env)).stderr
        assert not Path("a.png").exists()
        wick("run", TINY, "-o", "b.png", **with_env(**env))


def test_a_failed_compile_shows_its_log(wick):
    env = with_env(**POCL, XDG_CACHE_HOME=os.devnull, POCL_EXTRA_BUILD_FLAGS="-Dsquare_to3=7")
    said = wick("run", TINY, "-o", "a.png", "--device", "gpu", status=1, **env).stderr
    assert "could not compile" in said and "compute/maths.h:" in said


def test_too_little_device_memory_leaves_the_earlier_frames(wick):
    Path("sparks.yaml").write_text(SPARKS)
    settings = ["particles.flood={start: 0.1, count: 4e7}", "render.size=[16, 16]"]
    env = with_env(**POCL, POCL_MEMORY_LIMIT="1")
    said = wick("run", "sparks.yaml", "-o", "f.#.png", "--device", "gpu", set=settings, status=1, **env).stderr
    assert "has too little memory" in said and "up to frame 2 are whole" in said
    assert [image(path).shape[:2] for path in sorted(Path().glob("f*"))] == [(16, 16)] * 2


MORE_KERNELS = ["count_tiles", "spawn_plain", "copy_living", "list_bricks", "tone_map"]


@pytest.mark.parametrize(
    "name", ["sum_partials", "build_radix_tree", *(pytest.param(n, marks=pytest.mark.long) for n in MORE_KERNELS)]
)
def test_a_lost_device_ends_the_run_and_leaves_whole_frames(wick, name):
    whole = ["run", TINY, "--device", "gpu", "--set", "duration=0.25"]
    launches = stats_of(wick, TINY, *whole[-2:], "-o", "whole.#.png", "-o", "whole.#.vdb")["gpu"]["passes"][name][
        "launches"
    ]
    env = with_env(OPENCL_LAYERS=os.environ["LOSING_LAYER"], LOST_AT_KERNEL=name, LOST_AFTER=str(launches // 2))
    said = wick(*whole, "-o", "lost.#.png", "-o", "lost.#.vdb", "--cache", "cache", status=1, **env).stderr
    frames = int(re.search(r"up to frame (\d) are whole", said)[1])
    assert "was lost" in said and len(list(Path().glob("*lost*"))) == 2 * frames
    wick(*whole, "-o", "resumed.png", "--cache", "cache")
    for found, frame in [(f"lost.{frames}.png", frames), ("resumed.png", 6)]:
        assert_alike(f"whole.{frame}.png", found, 0.01)
