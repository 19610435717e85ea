import json
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from readers import BONFIRE, CALM, PUFF, SCENES, SMALL, files, film, grids, image, last_frame, value_at, write_image


def test_an_exr_holds_the_slabs_linear_light_before_exposure(wick):
    wick("run", SCENES / "slab.yaml", "-o", "slab.exr", set=["render.exposure=3", "render.bloom=0.5"])
    assert image("slab.exr")[32, 32] == pytest.approx([0.8352, 0.4323, 0, 0.8647], rel=0.01)
    assert oiio.ImageInput.open("slab.exr").spec().format == oiio.HALF


def test_exr_layers_add_up_to_the_picture(wick):
    settings = ["fire.look.smoke_density=60"]
    wick("run", SCENES / "everything.yaml", "-o", "a.exr", set=settings)
    names = oiio.ImageInput.open("a.exr").spec().channelnames
    channel = dict(zip(names, np.moveaxis(image("a.exr"), 2, 0), strict=True))
    assert channel["smoke.G"].max() > 0.001 and channel["depth.Z"].max() > 1
    assert channel["G"] == pytest.approx(
        channel["emission.G"] + channel["smoke.G"] + channel["solids.G"], rel=0.01, abs=1e-4
    )


@pytest.mark.parametrize("size", [(1, 1), (3, 17), (40, 33)])
def test_an_exr_that_does_not_compress_opens_whole(wick, size):
    noise = np.random.default_rng(1).integers(0, 256, (size[1], size[0], 3)) / 255
    write_image("noise.png", noise)
    Path("s.yaml").write_text(f"duration: 0.04\nrender: {{background: noise.png, size: {list(size)}}}")
    wick("run", "s.yaml", "-o", "a.exr")
    linear = np.where(noise <= 0.04045, noise / 12.92, ((noise + 0.055) / 1.055) ** 2.4)
    assert image("a.exr")[..., :3] == pytest.approx(linear, rel=1e-3)


def test_a_png_with_no_tone_curve_is_the_srgb_of_the_exposed_exr(wick):
    settings = ["render.background=0", "render.tone=none", "render.exposure=-1"]
    wick("run", SCENES / "slab.yaml", "-o", "a.png", "-o", "a.exr", set=settings)
    light = image("a.exr")[..., :3] / 2
    expected = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    assert image("a.png") == pytest.approx(expected, abs=0.6 / 255)


def test_white_smoke_laid_over_white_has_no_dark_fringe(wick):
    wick("run", CALM, "-o", "a.png", set=["fire.look.smoke_color=1", "render.ambient=1"])
    colour, alpha = np.split(image("a.png"), [3], axis=2)
    assert ((alpha > 0.1) & (alpha < 0.9)).sum() > 50
    assert (colour * alpha + 1 - alpha).min() >= 253 / 255


def test_a_clean_flame_survives_a_transparent_background(wick):
    flame = [PUFF + "soot=0", PUFF + "temperature=1800", "fire.look.gas_glow=0.2", "render.tone=filmic"]
    wick("run", CALM, "-o", "clear.png", "-o", "clear.exr", set=flame)
    wick("run", CALM, "-o", "black.png", set=[*flame, "render.background=0"])
    assert image("clear.exr")[32, 32, 0] > 0.5 and image("clear.exr")[..., 3].max() == 0
    colour, alpha = np.split(image("clear.png"), [3], axis=2)
    assert colour * alpha == pytest.approx(image("black.png"), abs=1.5 / 255)


@pytest.mark.parametrize("name", ["wall.png", "wall.JPG"])
def test_a_background_beside_the_scene_is_cropped_to_fill_and_left_untoned(wick, name):
    wall = np.full((32, 96, 3), 0.2)
    wall[:16, 32:64] = [0.2, 0.4, 0.8]
    Path("shot").mkdir()
    write_image(f"shot/{name}", wall)
    Path("shot/s.yaml").write_text(f"duration: 0.04\nrender: {{background: {name}, size: [16, 16], exposure: 2}}")
    wick("run", "shot/s.yaml", "-o", "a.png")
    assert image("a.png")[3, 2] == pytest.approx([0.2, 0.4, 0.8], abs=0.02)
    assert image("a.png")[12, 8] == pytest.approx([0.2, 0.2, 0.2], abs=0.02)


def test_a_vdb_holds_fog_volumes_in_world_space(wick):
    source = [PUFF + "position=[1, 2, 3]", PUFF + "temperature=1500", "fire.wind=[0.1, 0.2, 0.3]", "export={}"]
    wick("run", CALM, "-o", "a.vdb", set=source)
    found = grids("a.vdb")
    assert sorted(found) == ["density", "flame", "temperature", "vel", "velocity"]
    assert all(grid.gridClass == "fog volume" and grid.saveFloatAsHalf for grid in found.values())
    assert found["density"].background == 0 and found["temperature"]["temperature_unit"] == 1000
    assert found["density"].transform.indexToWorld((0, 0, 0)) == pytest.approx([0.0125] * 3)
    wick("run", CALM, "-o", "still.vdb", set=[*source, "fire.wind=[0, 0, 0]"])  # which the mass fixer leaves alone
    assert value_at(grids("still.vdb")["density"], (1, 2, 3)) == 5
    assert value_at(grids("still.vdb")["temperature"], (1, 2, 3)) == 1.5
    assert value_at(found["temperature"], (1.3, 2, 3)) == 0
    assert value_at(found["vel"], (1, 2, 3)) == pytest.approx([0.1, 0.2, 0.3], rel=1e-3)


def test_y_up_and_scale_turn_every_voxel_and_its_velocity(wick):
    wick("run", BONFIRE, "-o", "z.vdb", set=[*SMALL, "export.half=false"])
    wick("run", BONFIRE, "-o", "y.vdb", set=[*SMALL, "export={half: false, up_axis: y, scale: 100}"])
    z_up, y_up = grids("z.vdb"), grids("y.vdb")
    assert y_up["density"].activeVoxelCount() == z_up["density"].activeVoxelCount() > 100
    for voxel in z_up["density"].citerOnValues():
        x, y, z = z_up["density"].transform.indexToWorld(voxel.min)
        u, v, w = value_at(z_up["vel"], (x, y, z))
        turned = (100 * x, 100 * z, -100 * y)
        assert value_at(y_up["density"], turned) == pytest.approx(voxel.value / 100)
        assert value_at(y_up["vel"], turned) == pytest.approx([100 * u, 100 * w, -100 * v])


def test_empty_frames_have_the_same_grids_and_transform(wick):
    brief = [PUFF + "start=0.18", PUFF + "stop=0.7", "fire.soot_decay=100", "duration=1.6", "export={}"]
    wick("run", CALM, "-o", "f.##.vdb", set=[*brief, "fire.fuels.gas.tint=[0, 0, 1]"])
    frames = [grids(name) for name in files()]
    assert len(frames) == 40
    assert [frames[n - 1]["density"].activeVoxelCount() > 0 for n in (4, 5, 18, 40)] == [False, True, True, False]
    for frame in frames:
        assert sorted(frame) == ["density", "flame", "flame_color", "temperature", "vel", "velocity"]
        assert frame.pop("velocity").transform.voxelSize()[0] == 2 * frames[9]["density"].transform.voxelSize()[0]
        assert all(grid.transform == frames[9]["density"].transform for grid in frame.values())


@pytest.mark.parametrize("background", ["0", "transparent"])
@pytest.mark.parametrize("extension", ["mp4", "webm", "mov", "gif"])
def test_a_film_of_odd_size_has_every_frame_and_the_pictures_colours(wick, extension, background):
    settings = [*SMALL, "render.size=[95, 63]", "camera.fov=15", "camera.look_at.2=0.6"]
    wick("run", BONFIRE, "-o", f"a.{extension}", set=[*settings, f"render.background={background}"])
    wick("run", BONFIRE, "-o", "a.png", set=settings)
    stream = film(f"a.{extension}")
    assert int(stream["nb_read_frames"]) == 12
    if (extension, background) == ("mov", "transparent"):
        assert stream["pix_fmt"].startswith("yuva")
    elif (extension, background) == ("webm", "transparent"):
        assert "1" in (stream["tags"].get("alpha_mode"), stream["tags"].get("ALPHA_MODE"))
    else:
        shown = last_frame(f"a.{extension}", stream["width"], stream["height"])[:63, :95]
        assert image("a.png").mean() > 0.02 and np.abs(shown - image("a.png")).mean() < 0.01
        assert extension == "gif" or (stream["pix_fmt"], stream["r_frame_rate"]) == ("yuv420p", "24/1")


def test_picked_frames_are_those_of_a_full_run(wick):
    settings = [*SMALL, "camera={}", "export.first_frame=101"]
    wick("run", BONFIRE, "-o", "all/f#.png", set=settings)
    wick("run", BONFIRE, "-o", "some/f####.png", "-o", "last.png", "--frames", "3-10:3", set=settings)
    assert files()[12:] == ["last.png", "some/f0103.png", "some/f0106.png", "some/f0109.png"]
    assert Path("some/f0106.png").read_bytes() == Path("all/f106.png").read_bytes()
    assert Path("last.png").read_bytes() == Path("all/f109.png").read_bytes()


def test_stats_alone_render_nothing(wick):
    wick("run", BONFIRE, "--stats", "s.json", "--threads", "3", set=SMALL)
    stats = json.loads(Path("s.json").read_text())
    assert files() == ["s.json"]
    assert (stats["device"], stats["threads"], stats["seconds"]["render"]) == ("cpu", 3, 0)
    assert {"simulate", "light", "write"} < set(stats["seconds"]) and stats["isa"] in wick("devices").stdout
    assert [frame["frame"] for frame in stats["frames"]] == list(range(1, 13))
    assert all(f["substeps"] == 2 and f["voxels"] > 0 and 0 < f["divergence"] <= 0.01 for f in stats["frames"])


def test_an_exr_is_right_where_zip_saves_nothing(wick):
    """Rows of noise, at the widths around that at which the compressed size is the raw one."""
    Path("a.yaml").write_text("{render: {background: plate.png}, particles: {a: {count: 1, start: 9}}}")
    for width in range(6, 12):
        write_image("plate.png", np.random.default_rng(0).random((1, width, 3)))
        wick("run", "a.yaml", "--frames", "1", "-o", "a.exr", set=[f"render.size=[{width}, 1]"])
        plate = image("plate.png")
        assert image("a.exr")[..., :3] == pytest.approx(((plate + 0.055) / 1.055) ** 2.4, abs=2e-3)
