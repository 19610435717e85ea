"""`wick view` on an X server of its own, with real key and mouse events."""

import json
import os
import re
from pathlib import Path

import numpy as np
import OpenImageIO
import pytest
from conftest import WICK
from editing import FIELD, FORMS, LOOK, MIDDLE, PIXELS_HIGH, RESET, SCENE, Editor, heading, on_timeline, row
from PIL import Image
from screens import PATIENCE, wait_for

BALL = """\
# A ball that climbs
duration: 2
particles:
  ball:
    count: 1
    life: 9  # long enough
    size: 0.3
    color: [1, 0, 0]
    velocity: [0, 0, 0.5]
    position: [0.5, 0, 0]
    draw: {style: sprite, blend: alpha}
camera: {position: [0, -4, 0.5], look_at: [0, 0, 0.5]}
render: {size: [160, 90]}
"""
BOX = """\
solids:
  box: {shape: {type: box, size: 0.4}, position: [-0.5, 0, 0.5]}  # kept
camera: {position: [0, -4, 0.5], look_at: [0, 0, 0.5]}
render: {size: [160, 90]}
"""
FIRE = """\
duration: 0.5
fire: {voxel_size: 0.03, sources: {pool: {shape: {type: disc, radius: 0.2}}}}
camera: {position: [0, -4, 0.5], look_at: [0, 0, 0.5]}
render: {size: [320, 180], lighting: none}
"""
METRE = PIXELS_HIGH / (8 * np.tan(np.radians(15)))  # pixels, where the camera looks
THE_BALL = (60, heading(2) + 23)
LIFE, SIZE, COLOR = row(1), row(4), row(5)
EXPORT = (528, 324)


@pytest.fixture
def view(display):
    editors = []

    def start(text, *arguments):
        if text is not None:
            Path("a.yaml").write_text(text)
        editors.append(Editor([WICK, "view", *(["a.yaml"] if text else []), *arguments], display))
        wait_for(lambda: not (text or arguments) or editors[-1].frame() > 0)
        return editors[-1]

    yield start
    for editor in editors:
        editor.process.kill()
        editor.process.wait()


def ball_of(scene):
    return scene["particles"]["ball"]


def test_time_and_the_camera_follow_the_keys_and_the_mouse(view):
    editor = view(BALL)

    def shows_it_at(right, down):
        wait_for(lambda: np.allclose(editor.place_of(0), [right * METRE, down * METRE], atol=6))

    editor.pause_at(48, 48)
    shows_it_at(0.5, -0.5)
    editor.press("--repeat", 24, "Left")
    shows_it_at(0.5, 0)
    editor.drag((250, 200), (250 + 524, 200))  # half a turn
    shows_it_at(-0.5, 0)
    editor.do("click", "--repeat", 5, "--delay", 20, 5)
    shows_it_at(-0.5 * 0.88**5, 0)
    editor.press("c")
    shows_it_at(0.5, 0)
    editor.drag((250, 200), (250 + 524, 200))
    shows_it_at(-0.5, 0)
    editor.press("shift+c")
    editor.saved(lambda scene: np.allclose(scene["camera"]["position"], [0, 4, 0.5], atol=0.02))
    editor.press("space")
    wait_for(lambda: editor.frame() != 24)
    editor.quit()


@pytest.mark.on_device
@pytest.mark.long
def test_a_device_plays_the_scene(view, wick):
    Path("a.yaml").write_text(BALL)
    wick("run", "a.yaml", "--device", "gpu", "--frames", 1, "-o", "compiled.png")
    editor = view(BALL, "--device", "gpu")
    editor.pause_at(48, 48)
    wait_for(lambda: np.allclose(editor.place_of(0), [METRE / 2, -METRE / 2], atol=6))
    editor.quit()
    assert "not a GPU" in editor.log.read_text()


def test_a_saved_file_is_shown_and_a_bad_one_is_not(view):
    editor = view(BALL)
    Path("a.yaml").write_text(BALL.replace("size: 0.3", "sise: 0.3"))
    wait_for(lambda: 'did you mean "size"' in editor.log.read_text())
    frame = editor.frame()
    wait_for(lambda: editor.frame() != frame and editor.place_of(0)[0] > 0)
    Path("a.yaml").write_text(BALL.replace("[1, 0, 0]", "[0, 1, 0]"))
    wait_for(lambda: editor.place_of(1)[0] > 0)
    editor.quit()


def test_edits_are_saved_with_the_comments_and_with_what_a_text_editor_saved(view):
    editor = view(BALL, "--set", "seed=2")
    editor.click(*THE_BALL)
    editor.enter(FIELD, LIFE, "7")
    editor.drag((FIELD - 50, SIZE), (FIELD + 50, SIZE))
    editor.saved(lambda scene: ball_of(scene)["size"] == 0.6)
    saved = BALL.replace("life: 9", "life: 7").replace("size: 0.3", "size: 0.6") + "seed: 2\n"
    assert Path("a.yaml").read_text() == saved

    editor.enter(FIELD, LIFE, "5")
    editor.enter(FIELD, SIZE, "0.1")
    editor.click(FORMS, LIFE)
    editor.enter(1150, LIFE + 145, "long")
    wait_for(lambda: "ball.life" in editor.log.read_text())
    theirs = saved.replace("size: 0.6", "size: 0.7") + "fps: 30  # mine\n"
    Path("a.yaml").write_text(theirs)
    editor.saved(lambda scene: ball_of(scene)["life"] == 5)
    assert Path("a.yaml").read_text() == theirs.replace("life: 7", "life: 5")

    editor.click(RESET, SIZE)
    editor.saved(lambda scene: "size" not in ball_of(scene))
    editor.press("ctrl+z", "ctrl+z", "ctrl+y")
    editor.saved(lambda scene: ball_of(scene)["size"] == 0.7 and ball_of(scene)["life"] == 5)
    editor.press("ctrl+f")
    editor.do("type", "ball drag\r")
    editor.click(FIELD, row(0))
    editor.do("type", "3")  # saving takes it as it stands
    editor.saved(lambda scene: ball_of(scene)["drag"] == 3)
    editor.click(FIELD, row(0))
    editor.press("8", "Escape", "ctrl+f")
    editor.do("type", "ball start\r")
    editor.enter(FIELD, row(0), "0")
    editor.saved(lambda scene: ball_of(scene)["start"] == 0 and ball_of(scene)["drag"] == 3)
    editor.quit()


def test_a_thing_is_picked_moved_turned_scaled_copied_renamed_and_deleted(view):
    editor = view(BOX)

    def box_gets(key, value, tolerance):
        editor.saved(lambda scene: np.allclose(scene["solids"]["box"][key], value, atol=tolerance))

    editor.click(*MIDDLE + [-0.5 * METRE + 20, 20])
    editor.drag(MIDDLE + [-0.5 * METRE + 50, 0], MIDDLE + [50, 30])
    box_gets("position", [0, 0, 0.5], 0.01)
    editor.press("r")
    editor.drag(MIDDLE + [0, -60], MIDDLE + [0, -120])
    box_gets("scale", [1, 1, 2], 0.03)
    editor.press("e")
    editor.drag(MIDDLE + [50, -50], MIDDLE + [70, 0])
    box_gets("rotation", [0, 45, 0], 1)
    editor.press("ctrl+d")
    editor.saved(lambda scene: scene["solids"]["box2"] == scene["solids"]["box"])
    editor.press("F2")
    editor.do("type", "a ##%s: b\r")
    editor.saved(lambda scene: list(scene["solids"]) == ["box", "a ##%s: b"])
    assert "# kept" in Path("a.yaml").read_text()
    editor.press("Delete")
    editor.saved(lambda scene: list(scene["solids"]) == ["box"])
    editor.press("--repeat", 6, "ctrl+z")
    editor.saved(lambda _: Path("a.yaml").read_text() == BOX)
    editor.quit()


def test_keyframes_curves_and_ramps_are_edited_as_such(view):
    editor = view(BALL)

    def ball_gets(key, form, condition):
        editor.saved(lambda scene: condition(ball_of(scene)[key][form]))

    editor.click(*THE_BALL)
    editor.click(FORMS, COLOR)
    editor.click(1100, COLOR + 37)  # a ramp over a life
    ball_gets("color", "over_life", lambda stops: list(stops) == [0, 1])
    editor.click(1100, COLOR + 28)
    ball_gets("color", "over_life", lambda stops: np.allclose(list(stops), [0, 0.5, 1], atol=0.02))
    editor.click(1200, COLOR + 67)
    editor.click(1120, COLOR + 110)  # in the picker
    editor.press("Escape")
    ball_gets("color", "over_life", lambda stops: list(stops.values())[1][1] > 0.02 and stops[1] == [1, 0, 0])

    editor.pause_at(12, 48)
    editor.click(FORMS, SIZE)
    editor.click(1100, SIZE + 17)  # a keyframe here
    ball_gets("size", "over_time", lambda keys: keys == {0.5: 0.3})
    editor.pause_at(36, 48)
    editor.enter(FIELD, SIZE, "0.6")
    ball_gets("size", "over_time", lambda keys: keys == {0.5: 0.3, 1.5: 0.6})
    editor.drag((on_timeline(36, 48), 641), (on_timeline(48, 48), 641))
    ball_gets("size", "over_time", lambda keys: keys == {0.5: 0.3, 2: 0.6})
    editor.click(1100, SIZE + 28)  # at the curve's top
    ball_gets("size", "over_time", lambda keys: len(keys) == 3 and list(keys.values())[1] > 0.65)
    editor.click(on_timeline(12, 48), 641, button=3)
    ball_gets("size", "over_time", lambda keys: len(keys) == 2 and 0.5 not in keys)
    editor.quit()


def test_dropped_files_are_added_and_keep_working_when_the_scene_is_saved_elsewhere(view, wick):
    Path("a.yaml").write_text(FIRE)
    wick("run", "a.yaml", "--frames", 6, "-o", "puff.vdb")
    Path("größe, 1.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    sky = OpenImageIO.ImageBuf(OpenImageIO.ImageSpec(8, 4, 3, "float"))
    sky.write("sky.hdr")
    Path("notes.txt").touch()
    editor = view(BOX)
    for name in ["puff.vdb", "größe, 1.obj", "sky.hdr", "notes.txt"]:
        editor.drop(name)
    wait_for(lambda: "notes.txt: expected" in editor.log.read_text())
    scene = editor.saved(lambda scene: scene["lights"] == {"sky": {"type": "environment", "file": "sky.hdr"}})
    assert scene["volumes"] == {"puff": {"file": "puff.vdb"}} and "größe, 1" in scene["solids"]
    editor.press("ctrl+shift+s")
    editor.do("type", "elsewhere/b\r")
    wait_for(Path("elsewhere/b.yaml").exists)
    wick("check", "elsewhere/b.yaml")
    editor.quit()


def test_a_broken_file_is_not_saved_over_and_closing_asks(view):
    editor = view(BALL)
    editor.click(*THE_BALL)
    editor.enter(FIELD, LIFE, "7")
    wait_for(lambda: "*" in editor.title())
    Path("a.yaml").write_text(BALL + "half: [typed\n")
    for key in ["ctrl+s", "q"]:
        editor.press(key)
        wait_for(editor.shows_a_dialog)
        editor.press("Escape")
        wait_for(lambda: not editor.shows_a_dialog())
    editor.press("q")
    wait_for(editor.shows_a_dialog)
    editor.click(636, 388)  # discard
    assert editor.process.wait(PATIENCE) == 0
    assert Path("a.yaml").read_text() == BALL + "half: [typed\n" and not list(Path("data").rglob("*.recovery"))


def test_what_a_crash_left_unsaved_is_recovered(view):
    editor = view(BALL)
    editor.click(*THE_BALL)
    editor.enter(FIELD, LIFE, "7")
    wait_for(lambda: list(Path("data").rglob("*.recovery")))
    editor.process.kill()
    editor.process.wait()
    editor = view(None, "a.yaml")
    wait_for(editor.shows_a_dialog)
    editor.press("Return")
    editor.saved(lambda _: Path("a.yaml").read_text() == BALL.replace("life: 9", "life: 7"))
    editor.quit()
    assert not list(Path("data").rglob("*.recovery"))


def test_a_fire_takes_a_new_look_at_its_frame_and_shows_its_fields(view):
    editor = view(FIRE)
    editor.pause_at(12, 12)
    editor.press("g")
    wait_for(lambda: editor.picture().max() > 100)
    Path("a.yaml").write_text(FIRE.replace("lighting: none", "lighting: none, background: [0, 0, 1]"))
    wait_for(lambda: editor.picture()[0, 0, 2] == 255)
    assert editor.frame() == 12
    for key, channel in [("2", 0), ("3", 1), ("4", 2), ("5", 1), ("6", 0)]:
        before = editor.picture()
        editor.press(key)
        wait_for(lambda before=before: np.abs(editor.picture() - before).max() > 50)
        wait_for(lambda channel=channel: stands_out_over_the_source(editor.picture(), channel))
    editor.press("1")
    editor.click(*LOOK)
    editor.click(FIELD, row(0))
    editor.saved(lambda scene: len(scene["fire"]["look"]["colors"]["ramp"]) == 3)
    editor.quit()


def stands_out_over_the_source(picture, channel):
    near = picture[200:300, 320:395]
    return picture[0, 0].max() < 70 and (near.argmax(axis=2)[near.max(axis=2) > 60] == channel).any()


def test_an_export_gives_the_commands_files_and_can_be_cancelled(view, wick):
    editor = view(FIRE, "--set", "seed=5")
    editor.press("ctrl+e")
    button = (EXPORT[0], EXPORT[1] - 104)

    def offers_to_export():
        return editor.screen()[button[1], button[0] - 40, 0] > 240

    for tab, last_file in [(628, "a/a.0012.vdb"), (572, "a.mp4")]:
        editor.click(tab, 103)
        editor.click(*button)
        wait_for(lambda last_file=last_file: Path(last_file).exists() and offers_to_export())
    wick("run", "a.yaml", "-o", "b.mp4", set=["seed=5"])
    assert Path("a.mp4").read_bytes() == Path("b.mp4").read_bytes()

    editor.click(*SCENE)
    editor.enter(FIELD, row(0), "9999")
    editor.click(*button)
    wait_for(editor.shows_a_dialog)
    editor.press("Return")  # replace it
    wait_for(lambda: list(Path().glob(".wick-*")) and not editor.shows_a_dialog())
    editor.click(*button)
    wait_for(lambda: not list(Path().glob(".wick-*")) and offers_to_export())
    assert Path("a.mp4").read_bytes() == Path("b.mp4").read_bytes()
    editor.saved(lambda scene: scene["duration"] == 9999)
    editor.quit()


@pytest.mark.long
def test_the_tutorial_goes_from_an_empty_scene_to_a_flipbook(view):
    editor = view(None)
    editor.click(100, 100)
    wait_for(lambda: editor.frame() > 0)
    editor.enter(FIELD, row(1), "1")
    editor.add(heading(0))
    editor.enter(FIELD, row(1), "12")
    editor.enter(FIELD, row(3), "0.06")
    editor.drag((560, 400), (560, 340))
    editor.click(60, 61)
    editor.enter(FIELD, row(0), "0.008")
    editor.enter(FIELD, row(5), "10")
    editor.add(heading(2, 1))
    editor.press("ctrl+s")
    editor.do("type", "torch\r")
    editor.saved(
        lambda scene: scene["particles"] and scene["fire"]["sources"]["flame"]["position"][2] > 0.2, "torch.yaml"
    )
    editor.press("ctrl+e")
    editor.click(584, 239)  # the motion map
    editor.click(564, 265)  # loop
    editor.click(*EXPORT)
    wait_for(Path("torch.json").exists)
    assert json.loads(Path("torch.json").read_text())["loop"] and Path("torch_motion.png").exists()
    assert (np.asarray(Image.open("torch.png"))[..., 0] > 200).mean() > 0.03

    def played():
        return editor.screen()[350:640, 480:780]

    wait_for(lambda: played().max() > 240)
    first = played()
    wait_for(lambda: np.abs(played() - first).max() > 100)
    Image.fromarray(np.uint8(editor.screen())).save("editor.png")
    editor.quit()


def test_a_preset_is_picked_by_its_picture_or_its_name_and_saved_as_a_new_file(view, wick):
    editor = view(None)
    editor.click(630, 380)
    wait_for(lambda: editor.title().startswith("sparks.yaml - frame"))
    editor.quit()
    editor = view(None, "vega-burn")
    editor.press("2", "ctrl+s")
    wait_for(Path("vega-burn.yaml").exists)
    assert Path("vega-burn.yaml").read_text() == wick("new", "vega-burn").stdout
    editor.quit()


def test_bad_input_or_no_display_ends_it_with_a_message(wick):
    bare = {name: value for name, value in os.environ.items() if not re.search("DISPLAY|XDG_RUNTIME|SDL_", name)}
    message = wick("view", "campfire", status=1, env=bare).stderr
    assert "no display" in message and "`wick run`" in message
    assert "fps" in wick("view", "campfire", set=["fps=fast"], status=2, env=bare).stderr
    assert "campfyre" in wick("view", "campfyre", status=2, env=bare).stderr
