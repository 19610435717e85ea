"""The picture of a real flame: its sheet, its exposure, its hot air, and what it chars."""

import json
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from pytest import approx
from readers import BONFIRE, grids, image, last_frame, write_image

SIDE = 160  # pixels
HEIGHT = 0.8  # metres
BURNER = f"""
duration: 0.5
fire:
  voxel_size: 0.012
  bounds: {{min: [-0.2, -0.2, 0], max: [0.2, 0.2, 0.6]}}
  sources:
    a: {{shape: {{type: disc, radius: 0.07}}, fuel: propane, power: 15}}
lights: {{}}
camera: {{position: [0, -2, 0.3], look_at: [0, 0, 0.3], height: {HEIGHT}}}
render: {{size: [{SIDE}, {SIDE}], ambient: 0, lighting: none}}
export: {{half: false}}
"""
METHANOL = "fire.sources.a.fuel=methanol"
FLOOR = "solids.floor={shape: {type: plane}, color: 0.3}"
ABOVE = ["camera={position: [0.3, -1.2, 0.8], look_at: [0, 0, 0.2]}", "render.lighting=photons"]


@pytest.fixture
def shot(wick):
    """The burner's last frame, without its alpha."""
    Path("burner.yaml").write_text(BURNER)

    def take(*settings, name="a.exr", options=()):
        wick("run", "burner.yaml", "--cache", "cache", "-o", name, *options, set=settings)
        return image(name)[..., :3]

    return take


def intensity(picture):
    return picture.sum(axis=(0, 1)) * (HEIGHT / SIDE) ** 2


def exported_light(path):
    """Each voxel's intensity, and its centre."""
    grid = grids(path)["flame_color"]
    corner = grid.evalActiveVoxelBoundingBox()[0]
    values = np.zeros((*grid.evalActiveVoxelDim(), 3), np.float32)
    grid.copyToArray(values, ijk=corner)
    side = grid.transform.voxelSize()[0]
    return values * side**3, (np.moveaxis(np.indices(values.shape[:3]), 0, -1) + corner + 0.5) * side


def test_a_clear_flame_gives_the_same_light_from_every_side_at_any_step_and_in_its_file(shot):
    front = intensity(shot(METHANOL, options=["-o", "a.vdb"]))
    assert front[2] > 3 * front[1] > 3 * front[0] > 0
    for setting in ("camera.position=[1.5, 0.7, 1.5]", "camera.position=[0.01, 0, 3]", "render.quality=4"):
        assert intensity(shot(METHANOL, setting)) == approx(front, rel=0.05)
    assert exported_light("a.vdb")[0].sum(axis=(0, 1, 2)) == approx(front, rel=0.1)


def test_the_sheet_lights_a_ceiling_by_the_inverse_square_law(shot):
    shot(METHANOL, options=["-o", "a.vdb"])
    light, places = exported_light("a.vdb")
    away = np.array([1, 0, 2]) - places
    irradiance = (light[..., 2] * away[..., 2] / np.linalg.norm(away, axis=-1) ** 3).sum()
    ceiling = "solids.ceiling={shape: {type: plane}, position: [0, 0, 2], rotation: [180, 0, 0], color: 0.5}"
    camera = "camera={position: [1, 0, 1], look_at: [1, 0, 2], up: [0, 1, 0], height: 0.01}"
    assert shot(METHANOL, ceiling, camera, "render.lighting=photons")[..., 2].mean() == approx(
        0.5 * irradiance / np.pi, rel=0.05
    )


def test_a_sooty_flames_file_has_its_light_and_its_exposure(wick, shot):
    linear = shot("render.tone=none", options=["-o", "a.vdb", "-o", "a.png"])
    view = [
        line.replace(": ", "=", 1) for line in BURNER.splitlines() if line.startswith(("lights", "camera", "render"))
    ]
    wick("run", "a.vdb", "-o", "b.exr", "-o", "b.png", set=[*view, "render.tone=none"])
    assert intensity(image("b.exr"))[0] == approx(intensity(linear)[0], rel=0.12)
    assert gain_of(image("b.exr"), image("b.png")) == approx(gain_of(linear, image("a.png")), rel=0.03)


def gain_of(linear, display):
    """With no tone curve."""
    unclipped = (display[..., 0] > 0.2) & (display[..., 0] < 0.95)
    return np.median(((display[..., 0][unclipped] + 0.055) / 1.055) ** 2.4 / linear[..., 0][unclipped])


def test_a_flame_is_blue_at_its_root_and_orange_above_and_hollow(shot):
    picture = shot("fire.voxel_size=0.006", "fire.look.wrinkles=0", "fire.sources.a.fuel=methane", "duration=0.33")
    rows = np.nonzero(picture.max(axis=(1, 2)) > 0.002 * picture.max())[0]
    root, body = picture[rows[-1]].sum(axis=0), picture[: rows[-1] - 10].sum(axis=(0, 1))
    assert root[2] / root[0] > 5 * body[2] / body[0] and body[0] > 2 * body[1] > 2 * body[2]
    neck = picture[rows[-1] - 12, :, 0]
    lit = np.nonzero(neck > 0.2 * neck.max())[0]
    assert neck[(lit[0] + lit[-1]) // 2] < 0.7 * neck.max()


@pytest.mark.parametrize("fuel", ["methanol", "methane", "propane", "diesel", "wood"])
def test_every_fuel_is_exposed_to_show(shot, fuel):
    brightest = shot(f"fire.sources.a.fuel={fuel}", name="a.png").max(axis=2)
    assert 0.45 < np.percentile(brightest[brightest > 0.1], 75) < 0.98


def test_the_exposure_is_steady_and_yields_to_the_scene(shot):
    def gain(*settings):
        return gain_of(shot("render.tone=none", *settings, options=["-o", "a.png"]), image("a.png"))

    found = gain()
    assert gain("duration=0.25") == approx(found, rel=0.02) == gain("render.exposure=auto")
    assert gain("fire.look.brightness=92") == approx(found, rel=0.02)
    assert gain("render.exposure=1") == approx(2, rel=0.02)
    assert gain("lights={sun: {type: sun, intensity: 16}}") == approx(0.26, rel=0.05)


def test_sparse_rays_through_thin_smoke_give_the_picture_of_full_ones(shot):
    settings = [
        FLOOR,
        *ABOVE,
        "lights={sun: {type: sun, intensity: 1}}",
        "fire.look.smoke_color=0.8",
        "render.size=[480, 480]",
        "render.shimmer=0",
    ]
    sparse = shot(*settings, "fire.look.smoke_density=8.7")
    full = shot(*settings, "render.quality=2")
    blocks = (sparse - full).reshape(120, 4, 120, 4, 3).mean(axis=(1, 3))
    assert np.abs(blocks).mean() < 0.03 * full.mean()
    assert sparse.mean() == approx(full.mean(), rel=0.02)


def test_a_ball_of_hot_air_bends_rays_outward_as_snells_law_says(wick):
    radius, kelvin, gain = 0.2, 586, 20
    ramp = np.broadcast_to(np.linspace(0, 1, SIDE)[None, :, None], (SIDE, SIDE, 3))
    assert oiio.ImageBuf(np.ascontiguousarray(ramp, np.float32)).write("ramp.exr")
    Path("lens.yaml").write_text(f"""
duration: 0.042
fire:
  {{voxel_size: 0.01, floor: false, buoyancy: 0, lightness: 1, combustion: paper, cooling: 0, dissipation: 0,
   turbulence: 0,
   sources: {{a: {{shape: {{type: sphere, radius: {radius}}}, fuel: {{}}, temperature: {kelvin}, noise: 0}}}}}}
camera: {{position: [0, -3, 0], look_at: [0, 0, 0], fov: 10}}
render: {{size: [{SIDE}, {SIDE}], background: ramp.exr, shimmer: {gain}}}
""")
    wick("run", "lens.yaml", "-o", "bent.exr")
    shift = (image("bent.exr") - ramp[..., :1])[SIDE // 2, :, 0] * (SIDE - 1)
    pixel = 2 * np.tan(np.radians(5)) / SIDE
    impact = (np.arange(SIDE) + 0.5 - SIDE / 2) * pixel * 3
    within = (np.abs(impact) > 0.3 * radius) & (np.abs(impact) < 0.8 * radius)
    thinner = gain * 2.8e-4 * 288 * (1 / 293 - 1 / kelvin)
    expected = 2 * thinner * impact[within] / np.sqrt(radius**2 - impact[within] ** 2) / pixel
    assert (shift[within] / expected).mean() == approx(1, abs=0.12)
    assert np.abs(shift[np.abs(impact) > 1.2 * radius]).max() < 0.2


def test_shimmer_is_on_for_real_fuels_and_keeps_the_sum_of_the_layers(shot):
    write_image("stripes.png", np.broadcast_to((np.arange(SIDE) % 4 < 2)[None, :, None], (SIDE, SIDE, 3)))
    near = ["camera={position: [0, -1, 0.4], look_at: [0, 0, 0.4], fov: 6}", "render.background=stripes.png"]
    assert np.abs(shot(*near) - shot(*near, "render.shimmer=0")).max() > 0.1
    whole = shot(FLOOR, *ABOVE, "render.shimmer=20", "render.film=true", "render.layers=[emission, smoke, solids]")
    assert whole == approx(
        sum(layer("a.exr", name) for name in ("emission", "smoke", "solids")), abs=2e-3 * whole.max()
    )


def test_a_films_flames_are_blurred_as_rays_at_many_instants_would_blur_them(wick, shot):
    sharp, smeared = shot(), shot("render.film=true")
    long, exact = shot("render.shutter=1"), shot("render.shutter=1", "render.quality=1.5")
    assert intensity(smeared) == approx(intensity(sharp), rel=0.05)
    assert np.abs(long - exact).mean() < 0.6 * np.abs(sharp - exact).mean()
    assert np.array_equal(shot("render.film=true", "render.shutter=0"), sharp)
    assert np.array_equal(shot(options=["-o", "a.mp4"]), sharp)
    wick("run", "burner.yaml", "--cache", "cache", "-o", "a.mp4")
    errors = [
        np.abs(last_frame("a.mp4", SIDE, SIDE) - shot(f"render.film={film}", name="a.png")).mean()
        for film in (True, False)
    ]
    assert errors[0] < 0.8 * errors[1]


@pytest.mark.parametrize(
    "change",
    [
        "solids.post.color=0.4",
        "solids.post.position={over_time: {0.2: [0.25, 0, 0.1], 0.4: [0.3, 0.1, 0.1]}}",
        "solids.post.shape.radius={over_time: {0: 0.03, 0.5: 0.06}}",
        "lights.lamp.position={over_time: {0: [1, 0, 1], 0.5: [0, 1, 1]}}",
        "camera.fov={over_time: {0: 40, 0.45: 30}}",
    ],
)
def test_a_picture_is_the_same_whichever_frames_came_before(wick, shot, change):
    post = "solids.post={shape: {type: cylinder, radius: 0.04, height: 0.2}, position: [0.25, 0, 0.1], mottle: 0.5}"
    settings = [
        FLOOR,
        post,
        *ABOVE,
        "render.size=[64, 64]",
        "render.photons.count=5000",
        "lights={lamp: {type: point}}",
        change,
    ]
    alone = shot(*settings)
    wick("run", "burner.yaml", "--cache", "cache", "--frames", "3-12:3", "-o", "b.##.exr", set=settings)
    assert np.array_equal(image("b.12.exr")[..., :3], alone)
    assert not np.array_equal(image("b.03.exr"), image("b.12.exr"))


def layer(path, name):
    file = oiio.ImageInput.open(path)
    return file.read_image(oiio.FLOAT)[..., [file.spec().channelindex(f"{name}.{color}") for color in "RGB"]]


def test_a_log_chars_and_glows_only_where_its_fuel_has_caught(shot):
    log = "{shape: {type: cylinder, radius: 0.04, height: 0.7}, position: [0.25, 0, 0.15], rotation: [0, 90, 0]"
    settings = [f"solids.log={log}, color: 0.5}}", f"fire.sources.log={log}, solid_fuel: 0.0004}}", "duration=1"]
    settings += ["render.ambient=0.02", "render.layers=[solids]", "render.shimmer=0", "fire.look.smoke_density=0"]
    shot(*settings)
    rows = slice(106, 115)
    burnt, spared = layer("a.exr", "solids")[rows, 72:88], layer("a.exr", "solids")[rows, 145:]
    assert burnt[..., 2].mean() < 0.003 and burnt[..., 0].max() > 0.03
    assert spared == approx(0.01, rel=0.01)
    shot(*settings, "solids.log.embers=0")
    assert layer("a.exr", "solids")[rows, 72:88] == approx(0.01, rel=0.01)


def test_a_fire_of_wood_has_coals_and_one_of_gas_has_none(shot):
    for fuel, glows in (("wood", True), ("propane", False)):
        shot(FLOOR, ABOVE[0], "render.layers=[solids]", f"fire.sources.a.fuel={fuel}", "render.shimmer=0")
        assert (layer("a.exr", "solids").max() > 0.02) == glows


def test_a_preview_is_the_same_fire_in_fewer_voxels_and_pixels(wick):
    def run(*options):
        wick(
            "run",
            BONFIRE,
            *options,
            "--frames",
            "24",
            "-o",
            "a.exr",
            "--stats",
            "a.json",
            set=["render.size=[720, 720]", "fire.voxel_size=0.025"],
        )
        return image("a.exr"), json.loads(Path("a.json").read_text())["frames"][-1]["voxels"]

    (full, voxels), (quick, fewer) = run(), run("--preview")
    assert quick.shape[:2] == (180, 180) and fewer < voxels / 5
    coarse = [
        picture[..., 0].reshape(12, len(picture) // 12, 12, -1).mean(axis=(1, 3)).ravel() for picture in (full, quick)
    ]
    assert np.corrcoef(*coarse)[0, 1] > 0.8


def test_the_papers_fuels_burn_alike_on_two_resolutions(wick):
    def measures(scale):
        settings = ["fire.voxel_size=0.025", f"fire.velocity_voxel_scale={scale}", "export.grids=[soot, flame]"]
        wick("run", BONFIRE, "--frames", "30", "-o", "a.vdb", set=settings)
        totals = []
        for grid in grids("a.vdb").values():
            values = np.zeros((80, 80, 80), np.float32)
            grid.copyToArray(values, ijk=(-40, -40, 0))
            totals += [values.sum(), (values.sum(axis=(0, 1)) * np.arange(80)).sum() / values.sum()]
        return totals

    assert measures(2) == approx(measures(1), rel=0.2)


def test_gas_that_leaves_the_bounds_does_not_pile_up_against_them(wick):
    Path("pool.yaml").write_text("""
fire:
  voxel_size: 0.032
  bounds: {min: [-0.8, -0.8, 0], max: [0.8, 0.8, 2]}
  velocity_voxel_scale: 2
  sources: {a: {shape: {type: disc, radius: 0.3}, fuel: heptane, power: 100}}
""")
    wick("run", "pool.yaml", "--frames", "36-60:2", "-o", "##.vdb", set=["duration=2.5"])
    hottest = np.zeros(64)
    for path in Path().glob("*.vdb"):
        values = np.zeros((50, 50, 64), np.float32)
        grids(path)["temperature"].copyToArray(values, ijk=(-25, -25, 0))
        hottest = np.maximum(hottest, values.max(axis=(0, 1)))
    assert 0.35 < hottest[56:].max() <= hottest[40:56].max()


def candle_light(wick, power, voxel_size):
    """In each of some frames, once it has settled."""
    Path("candle.yaml").write_text(f"""
fire:
  voxel_size: {voxel_size}
  floor: false
  bounds: {{min: [-0.02, -0.02, -0.006], max: [0.02, 0.02, 0.08]}}
  sources: {{a: {{shape: {{type: disc, radius: 0.004}}, fuel: wax, power: {power}, noise: 0}}}}
camera: {{position: [0, -0.3, 0.035], look_at: [0, 0, 0.035], height: 0.1}}
render: {{size: [32, 64], lighting: none, ambient: 0}}
lights: {{}}
""")
    wick("run", "candle.yaml", "--frames", "14-19", "-o", "##.exr")
    return np.array([image(f"{frame}.exr")[..., 0].mean() for frame in range(14, 20)])


@pytest.mark.long
def test_one_candle_burns_steadily_on_any_voxels_and_three_puff(wick):
    fine, coarse, three = (candle_light(wick, *candle) for candle in ((0.077, 0.0011), (0.077, 0.0016), (0.23, 0.0016)))
    assert fine.std() < 0.1 * fine.mean() and coarse.std() < 0.1 * coarse.mean()
    assert coarse.mean() == approx(fine.mean(), rel=0.4)
    assert three.std() > 0.25 * three.mean()


def test_billows_roughen_thick_smoke_keep_its_outline_and_move_with_it(wick):
    Path("ball.yaml").write_text("""
duration: 0.125
fire:
  voxel_size: 0.04
  floor: false
  wind: [0.96, 0, 0]
  sources:
    a: {shape: {type: sphere, radius: 0.6}, fuel: {}, soot: 5, temperature: 293, noise: 0, velocity: [0.96, 0, 0],
        stop: 0.02}
  look: {smoke_color: 0.8}
lights: {sun: {type: sun, direction: [1, 1, -1]}}
camera: {position: [0, -3, 0], look_at: [0, 0, 0], height: 2}
render: {size: [100, 100], background: transparent, lighting: none}
""")
    for wrinkles in (0, 1):
        wick("run", "ball.yaml", "--frames", "2-3", "-o", f"{wrinkles}.#.exr", set=[f"fire.look.wrinkles={wrinkles}"])
    smooth, rough = (image(f"{wrinkles}.2.exr") for wrinkles in (0, 1))
    assert rough.mean(axis=(0, 1)) == approx(smooth.mean(axis=(0, 1)), rel=0.15)
    before, after = ((image(f"1.{frame}.exr") - image(f"0.{frame}.exr"))[35:65, :, 0] for frame in (2, 3))
    assert before[:, 40:65].std() > 0.05 * smooth[35:65, 40:65, 0].mean()
    likeness = [np.corrcoef(before[:, 40:65].ravel(), after[:, 40 + x : 65 + x].ravel())[0, 1] for x in range(5)]
    assert np.argmax(likeness) == 2 and max(likeness) > 0.9


def test_a_sky_pales_to_its_horizon_and_fog_fades_the_ground_into_that(shot):
    sky = ["fire.look.brightness=0", "fire.look.smoke_density=0", "render.shimmer=0", "render.background=0.2"]
    sky += ["render.horizon=0.8", "camera={position: [0, 5, 1], look_at: [0, 6, 1], fov: 60}"]
    slope = np.tan(np.radians(30)) * (1 - (2 * np.arange(SIDE) + 1) / SIDE)
    rise = slope / np.hypot(1, slope)
    assert shot(*sky)[:, SIDE // 2, 0] == approx(0.2 + 0.6 * np.exp(-np.maximum(rise, 0) / 0.22), rel=0.01)
    below = slice(SIDE // 2 + 8, None)
    fogged = shot(*sky, FLOOR, "render.fog=0.2")[below, SIDE // 2, 0]
    assert fogged == approx(0.8 * (1 - np.exp(0.2 / rise[below])), rel=0.02)


def test_a_preview_has_fewer_and_larger_particles(wick):
    Path("dust.yaml").write_text("""
duration: 0.042
particles: {a: {shape: {type: box, size: 1}, count: 60000, life: 1, size: 0.003, draw: {style: sprite, blend: add}}}
camera: {position: [0, -3, 0], look_at: [0, 0, 0], height: 1.2}
render: {size: [180, 180]}
""")
    counts = []
    for name, options in (("full", []), ("quick", ["--preview"])):
        wick("run", "dust.yaml", *options, "-o", f"{name}.exr", "--stats", "a.json")
        counts.append(json.loads(Path("a.json").read_text())["frames"][-1]["particles"])
    assert counts == approx([60000, 6000], rel=0.05)
    assert 0.5 < image("quick.exr")[..., 0].mean() / image("full.exr")[..., 0].mean() < 1.1


@pytest.mark.parametrize(("scale", "half"), [(1, 0.45), (2, 0.9)])
def test_bounds_that_a_flame_does_not_reach_take_none_of_its_fuel(wick, scale, half):
    Path("pool.yaml").write_text(f"""
warm_up: 1
duration: 2
fire:
  voxel_size: 0.032
  bounds: {{min: [-{half}, -{half}, 0], max: [{half}, {half}, 2.5]}}
  velocity_voxel_scale: {scale}
  sources: {{a: {{shape: {{type: disc, radius: 0.3}}, fuel: propane, power: 150}}}}
""")
    found = json.loads(wick("measure", "pool.yaml", "--json").stdout)
    assert found["fire"]["heat_release"] == approx(150, rel=0.04)


FINE = ["fire.voxel_size=0.007", "duration=0.7", "render.size=[480, 480]", "render.bloom=0"]


def test_folds_move_a_flames_light_and_keep_it(shot):
    def moved(*settings):
        """From where the voxels have it, in squares of two of them."""
        view = ["camera={position: [0, -2, 0.336], look_at: [0, 0, 0.336], height: 0.672}", "render.shimmer=0"]
        picture = shot(*FINE, *view, "fire.look.smoke_density=1", *settings, options=["-o", "a.vdb"])[::-1, :, 0]
        seen = picture.reshape(48, 10, 48, 10).sum(axis=(1, 3)) * (0.672 / 480) ** 2
        light, places = exported_light("a.vdb")
        across = [places[..., axis].ravel() for axis in (2, 0)]
        held = np.histogram2d(*across, 48, [(0, 0.672), (-0.336, 0.336)], weights=light[..., 0].ravel())[0]
        assert seen.sum() == approx(held.sum(), rel=0.1)
        return np.abs(seen - held).sum() / held.sum()

    assert moved() > 2 * moved("fire.look.wrinkles=0")


def test_folds_are_the_same_through_sparse_rays_full_ones_and_beside_a_volume(wick, shot):
    full = shot(*FINE, METHANOL, "render.quality=4")
    wick("run", BONFIRE, "-o", "far.vdb", set=["duration=0.1", "fire.voxel_size=0.08"])
    for settings in ([], ["volumes.far={file: far.vdb, position: [30, 0, 0]}"]):
        assert np.abs(shot(*FINE, METHANOL, *settings) - full).sum() < 0.06 * full.sum()


def test_no_fold_passes_a_wall(shot):
    wall = "solids.wall={shape: {type: box, size: [1, 0.016, 2]}, position: [0, -0.035, 0.5], color: 0}"
    lean = ["fire.wind=[0, -0.3, 0]", "fire.sources.a.position=[0, 0.045, 0]", "fire.look.wrinkles=1.5"]
    behind = shot(*FINE, wall, *lean, "camera.position=[0, 2, 0.3]")
    assert shot(*FINE, wall, *lean).sum() < 1e-4 * behind.sum()


def test_culling_shafts_leaves_the_shadows_as_they_are(shot):
    """Past 248 solids there are no shafts."""
    shapes = ["sphere, radius: 0.04", "cylinder, radius: 0.02, height: 0.3", "box, size: 0.06", "torus, radius: 0.05"]
    ring = [
        f"solids.s{n}={{shape: {{type: {shapes[n % 4]}}}, position: [{r * np.cos(n):.3f}, {r * np.sin(n):.3f}, 0.04]}}"
        for n, r in enumerate(np.linspace(0.25, 0.6, 40))
    ]
    buried = [f"solids.t{n}={{shape: {{type: sphere, radius: 0.01}}, position: [{n}, 0, -9]}}" for n in range(220)]
    settings = [FLOOR, *ring, *ABOVE, "camera.fov=60", "render.size=[320, 320]", "render.photons.count=10000"]
    culled, plain = shot(*settings), shot(*settings, *buried)
    assert np.abs(culled - plain).sum() < 0.002 * plain.sum()
