import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from readers import SCENES, decoded, encoded, image

FLAME = "{duration: 2, warm_up: 0.75, fire: {voxel_size: 0.025, sources: {pool: {shape: {type: disc, radius: 0.3}}}}}"
BALL = """
fps: 10
particles:
  ball: {count: 1, life: 9, size: 0.5, speed: 0, velocity: [1, 0, 0.5], color: [1, 0.2, 0], draw: {style: sphere}}
"""
PUFF = """
fire:
  voxel_size: 0.025
  floor: false
  soot_decay: 0
  sources: {puff: {shape: {type: sphere, radius: 0.3}, fuel: {}, soot: 1, temperature: 0, noise: 0}}
  look: {smoke_density: 40}
"""
FEW = ["render.photons.count=5000"]


def make(wick, scene, *options, name="a.png"):
    Path("s.yaml").write_text(scene)
    wick("flipbook", "s.yaml", "-o", name, *options, set=FEW)
    return json.loads(Path("a.json").read_text())


def cells(name):
    facts = json.loads(Path("a.json").read_text())
    (columns, rows), (width, height) = facts["grid"], facts["cell"]
    sheet = image(name).reshape(rows, height, columns, width, -1)
    return sheet.swapaxes(1, 2).reshape(rows * columns, height, width, -1)


def over_black(straight):
    return straight[..., :3] * straight[..., 3:]


def light_of(name, alpha):
    """Over black, as an engine blends it."""
    sheet = cells(name)
    color = decoded(sheet[..., :3]) if name.endswith(".png") else sheet[..., :3]
    return color * sheet[..., 3:] if alpha == "straight" else color


def test_cell_k_is_frame_k(wick):
    own = [*FEW, "fire.voxel_size=0.08", "solids={}", "render.size=[24, 32]", "render.background=transparent"]
    wick("run", SCENES / "bonfire.yaml", "-o", "f##.png", set=own)
    layout = ["--frames", "1-48", "--cell", "24x32", "--encoding", "display"]
    wick("flipbook", SCENES / "bonfire.yaml", "-o", "a.png", *layout, set=own)
    assert json.loads(Path("a.json").read_text())["grid"] == [8, 6]
    for index, cell in enumerate(cells("a.png")):
        frame = image(f"f{index + 1:02}.png")
        assert (cell[..., 3] == frame[..., 3]).all() and (over_black(cell) == over_black(frame)).all()


@pytest.mark.parametrize(
    "preset, quick",
    [("campfire", "fire.voxel_size=0.03"), ("fireball", "fire.voxel_size=0.3"), ("sparks", "warm_up=0.2")],
)
def test_a_preset_is_framed_tightly_inside_a_clear_border(wick, preset, quick):
    wick("flipbook", preset, "-o", "a.png", "--frames", "2-16:2", "--cell", 64, set=[*FEW, quick])
    alpha = cells("a.png")[..., 3].max(0)
    assert alpha[:2].max() == alpha[-2:].max() == alpha[:, :2].max() == alpha[:, -2:].max() == 0
    assert max(np.ptp(where) for where in np.nonzero(alpha > 0.01)) > 45


@pytest.mark.parametrize("alpha", ["straight", "premultiplied"])
def test_blended_in_linear_light_a_cell_is_wicks_own_picture(wick, alpha):
    own = [*FEW, "fire.voxel_size=0.08", "solids={}", "render.size=[24, 32]", "render.background=0"]
    wick("run", SCENES / "bonfire.yaml", "-o", "f##.png", "--frames", 20, set=own)
    wick(
        "flipbook", SCENES / "bonfire.yaml", "-o", "a.png", "--frames", 20, "--cell", "24x32", "--alpha", alpha, set=own
    )
    expected = decoded(image("f20.png")[..., :3])
    assert abs(light_of("a.png", alpha)[0] - expected).sum() < 0.02 * expected.sum()


@pytest.mark.parametrize("size", [[1, 1, 4], [3, 1, 1]])
def test_a_fitted_cell_takes_the_effects_shape_and_keeps_its_area(wick, size):
    scene = json.dumps(
        {"particles": {"a": {"count": 3000, "speed": 0, "size": 0.1, "shape": {"type": "box", "size": size}}}}
    )
    width, height = make(
        wick,
        scene,
        "--frames",
        "2",
    )["cell"]
    assert 0.8 * 256**2 < width * height <= 256**2
    rows, columns = np.nonzero(cells("a.png")[0, ..., 3] > 0.05)
    assert np.ptp(columns) + 1 > 0.8 * width and np.ptp(rows) + 1 > 0.8 * height
    assert np.prod(make(wick, scene, "--frames", "2", "--cell", 64, "--fit")["cell"]) < 64**2


def test_an_effect_that_ends_fades_to_nothing_unless_its_frames_are_picked(wick):
    make(wick, BALL + "duration: 1.6", "--grid", "4x4", "--cell", 24)
    alpha = cells("a.png")[..., 3].max((1, 2))
    assert (alpha[:12] == 1).all() and (np.diff(alpha[12:]) < 0).all() and alpha[-1] == 0
    make(wick, BALL + "duration: 1.6", "--frames", "1-16", "--cell", 24)
    assert cells("a.png")[-1, ..., 3].max() == 1


def test_scaled_bytes_hold_the_light_of_an_exr(wick):
    options = ["--frames", "1-2", "--cell", 48, "--alpha", "premultiplied", "--set", "render.exposure=3"]
    exposure = make(wick, FLAME, *options, name="a.exr")["scale"]
    scale = make(wick, FLAME, *options, "--encoding", "scaled")["scale"]
    expected = exposure * cells("a.exr")[..., :3]
    assert exposure == 8 and scale > 2
    assert abs(scale * light_of("a.png", "premultiplied") - expected).sum() < 0.02 * expected.sum()


def test_only_sheets_of_light_are_tagged_as_srgb(wick):
    files = make(wick, PUFF, "--frames", "1", "--cell", 16, "--maps", "motion,six-way,emission,normal,depth")["files"]
    tagged = {kind for kind, name in files.items() if {"srgb", "gamma", "chromaticity"} & set(Image.open(name).info)}
    assert len(files) == 7 and tagged == {"color", "emission"}


def test_the_clear_pixels_of_a_flame_take_its_colour(wick):
    make(wick, FLAME, "--frames", "1", "--cell", 48)
    [cell] = cells("a.png")
    red, _, blue, _ = cell[cell[..., 3] == 0].mean(0)
    assert red > 1.5 * blue


def test_colour_spreads_into_clear_pixels_of_its_own_cell_only(wick):
    make(wick, BALL.replace("[1, 0.2, 0]", "{over_time: {0.1: [1, 0, 0], 0.2: [0, 0, 1]}}"), "--frames", "1-2")
    red, blue = cells("a.png")
    assert red[..., 0].min() > 0.1 and red[..., 2].max() < 0.1
    assert blue[..., 2].min() > 0.1 and blue[..., 0].max() < 0.1


@pytest.mark.parametrize("name", ["a.png", "a.exr"])
def test_both_alpha_conventions_hold_the_same_picture(wick, name):
    make(wick, FLAME, "--frames", "1-2", "--cell", 48, "--alpha", "straight", name=name)
    straight, raised = light_of(name, "straight"), cells(name)[..., 3]
    make(wick, FLAME, "--frames", "1-2", "--cell", 48, "--alpha", "premultiplied", name=name)
    assert straight[..., 0].max() > 0.5 and (raised - cells(name)[..., 3]).max() > 0.1
    stored = encoded(straight) if name.endswith(".png") else straight
    assert stored == pytest.approx(cells(name)[..., :3], abs=0.006, rel=0.003)


@pytest.mark.long
def test_a_loop_has_no_seam_and_its_motion_carries_each_cell_to_the_next(wick):
    facts = make(wick, FLAME, "--grid", "6x4", "--cell", 96, "--loop", "--maps", "motion")
    shown = over_black(cells("a.png"))
    changes = abs(shown - np.roll(shown, -1, 0)).mean((1, 2, 3))
    assert changes[-1] < 1.5 * changes[:-1].mean() and facts["cross_faded"] == 0
    motion = (2 * cells("a_motion.png")[..., :2] - 1) * facts["motion_scale"] * 96
    index, y, x = np.indices(shown.shape[:3])
    source = [np.clip(np.rint(at), 0, 95).astype(int) for at in (y + motion[..., 1], x - motion[..., 0])]
    assert abs(shown[index, source[0], source[1]] - np.roll(shown, -1, 0)).mean() < 0.7 * changes.mean()


@pytest.mark.parametrize("flags, up", [([], 1), (["--v-down"], -1)])
def test_motion_is_in_the_cells_own_space_and_reaches_past_the_silhouette(wick, flags, up):
    facts = make(wick, BALL, "--frames", "2-8:2", "--cell", 64, "--maps", "motion", *flags)
    assert facts["fps"] == 5 and facts["size"][0] == pytest.approx(1.1 * 64 / 58, rel=0.05)
    assert facts["origin"][0] == pytest.approx(0.5 - 0.5 / facts["size"][0], abs=0.02)
    metres = (2 * cells("a_motion.png")[..., :2] - 1) * facts["motion_scale"] * facts["size"][0]
    assert np.median(metres, (1, 2)) == pytest.approx(np.tile([0.2, up * 0.1], (4, 1)), abs=0.02)


def test_the_maps_of_a_ball_of_smoke(wick):
    facts = make(wick, PUFF, "--frames", "1", "--cell", 64, "--maps", "six-way,normal,depth,emission")
    [positive], [negative] = cells("a_six-way_positive.png"), cells("a_six-way_negative.png")
    right, left, top, bottom, middle = (32, 54), (32, 9), (9, 32), (54, 32), (32, 32)
    assert positive[right][0] > 2 * positive[left][0] and negative[left][0] > 2 * negative[right][0]
    assert positive[top][1] > 2 * positive[bottom][1] and negative[bottom][1] > 2 * negative[top][1]
    assert negative[middle][2] > 5 * positive[middle][2] and positive[middle][3] == 1
    assert negative[..., 3].max() == cells("a_emission.png").max() == 0
    normal = 2 * cells("a_normal.png")[0] - 1
    assert normal[right][0] > 0.5 and normal[top][1] > 0.5 and normal[middle][2] > 0.95
    near, far = facts["depth_range"]
    assert near + cells("a_depth.png")[0][middle][0] * (far - near) == pytest.approx(-0.29, abs=0.03)


def test_six_way_follows_the_alpha_and_each_direction_has_its_own_option(wick):
    options = ["--frames", "1", "--cell", 32, "--maps", "six-way,normal"]
    make(wick, PUFF, *options, "--v-down")
    straight, normal = cells("a_six-way_positive.png"), cells("a_normal.png")
    front = cells("a_six-way_negative.png")[..., 2][straight[..., 3] > 0.9]
    assert normal[0, 5, 16, 1] > 0.75 and front.min() < 0.85 * front.max()
    make(wick, PUFF, *options, "--green-down", "--alpha", "premultiplied")
    assert cells("a_normal.png")[..., 1] == pytest.approx(1 - normal[..., 1], abs=0.005)
    assert cells("a_six-way_positive.png")[..., :3] == pytest.approx(over_black(straight), abs=0.01)


def test_a_loop_of_an_effect_that_ends_is_cross_faded(wick):
    assert make(wick, BALL, "--grid", "3x3", "--cell", 16, "--loop")["cross_faded"] == 3


def test_emission_is_the_flames_without_the_lit_smoke(wick):
    make(wick, FLAME, "--frames", "1", "--cell", 48, "--maps", "emission,six-way", name="a.exr")
    emission = cells("a_emission.exr")[..., :3]
    assert emission.max() > 0.5 and (emission <= 1.002 * cells("a.exr")[..., :3] + 1e-4).all()
    assert cells("a_six-way_negative.exr")[..., 3] == pytest.approx(emission.mean(-1), rel=0.003, abs=1e-4)


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--grid", "8by8"], "--grid"),
        (["--cell", "4096"], "limit"),
        (["--grid", "2x2", "--frames", "1-9"], "4 cells"),
        (["--maps", "motion,normals"], "normals"),
        (["--alpha", "none"], "straight or premultiplied"),
        (["--for", "source"], "unity, unreal, godot or godot3"),
        (["--for", "godot", "--alpha", "straight"], "straight alpha"),
        (["--for", "unity", "--v-down"], "V down"),
    ],
)
def test_bad_options_are_named(wick, options, cause):
    assert cause in wick("flipbook", "campfire", "-o", "a.png", *options, status=2).stderr
