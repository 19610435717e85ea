"""FBX and DAE files: their axes, units, timelines and cameras."""

import itertools
import math
import struct
from pathlib import Path

import numpy as np
import pytest
from meshes import SPECK, born, close_to, places, seen, write

TICKS = 46186158000  # in a second
BLENDER = "Blender (stable FBX IO) - 3.4.1 - 4.37.1"
MAYA = "FBX SDK/FBX Plugins version 2020.0"


class Id(int):
    """A 64-bit number."""


def text_of(name, values, children=()):
    if values and isinstance(values[0], np.ndarray):
        return f"{name}: *{values[0].size} {{\na: {','.join(map(str, values[0].ravel().tolist()))}\n}}\n"
    words = ",".join(f' "{value}"' if isinstance(value, str) else str(value) for value in values)
    return f"{name}: {words}" + (" {\n" + "".join(text_of(*child) for child in children) + "}\n" if children else "\n")


def packed(value):
    if isinstance(value, np.ndarray):
        code = {"float64": b"d", "float32": b"f", "int32": b"i", "int64": b"l"}[value.dtype.name]
        return code + struct.pack("<III", value.size, 0, value.nbytes) + value.tobytes()
    if isinstance(value, str):
        text = "\0\1".join(reversed(value.split("::"))).encode()
        return b"S" + struct.pack("<I", len(text)) + text
    code, form = {Id: (b"L", "<q"), int: (b"I", "<i"), float: (b"D", "<d")}[type(value)]
    return code + struct.pack(form, value)


def append_record(data, name, values, children=()):
    start, body = len(data), b"".join(map(packed, values))
    data += struct.pack("<IIIB", 0, len(values), len(body), len(name)) + name.encode() + body
    for child in children:
        append_record(data, *child)
    data += bytes(13 if children else 0)
    struct.pack_into("<I", data, start, len(data))


def properties(**given):
    kinds = {Id: "KTime", int: "int", float: "double", tuple: "Vector3D"}
    rows = []
    for name, value in given.items():
        kind = "enum" if name in ("TimeMode", "CameraProjectionType") else kinds[type(value)]
        numbers = map(float, value) if isinstance(value, tuple) else [value]
        rows.append(("P", [name.replace("_", " "), kind, "", "", *numbers]))
    return ("Properties70", [], rows)


class Fbx:
    def __init__(self, creator=MAYA, fps=24, **settings):
        self.creator, self.objects, self.links = creator, [], []
        z_up = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1, "UnitScaleFactor": 100.0}
        self.settings = z_up | {"TimeMode": 14, "CustomFrameRate": float(fps)} | settings

    def add(self, record, name, kind, children, parent=None, *slot):
        own = Id(len(self.objects) + 100)
        self.objects.append((record, [own, name, kind], [("Version", [100]), *children]))
        if parent is not None:
            self.link(own, parent, *slot)
        return own

    def link(self, child, parent, *slot):
        self.links.append(("C", ["OP" if slot else "OO", child, parent, *slot]))

    def model(self, name, kind, **given):
        return self.add("Model", f"Model::{name}", kind, [properties(InheritType=1, **given)], Id(0))

    def speck(self, name="Speck", at=(0, 0, 0), **given):
        model = self.model(name, "Mesh", **given)
        arrays = [("Vertices", [SPECK + at]), ("PolygonVertexIndex", [np.int32([0, 1, -3])])]
        return model, self.add("Geometry", f"Geometry::{name}", "Mesh", arrays, model)

    def shape(self, geometry, offsets, percents):
        deformer = self.add("Deformer", "Deformer::shapes", "BlendShape", [], geometry)
        channels = []
        for index, (offset, percent) in enumerate(zip(offsets, percents, strict=True)):
            weight = [("DeformPercent", [float(percent)]), ("FullWeights", [np.float64([100])])]
            channels.append(self.add("Deformer", f"SubDeformer::Key {index}", "BlendShapeChannel", weight, deformer))
            arrays = [("Indexes", [np.int32([0, 1, 2])]), ("Vertices", [np.float64([offset] * 3)])]
            self.add("Geometry", f"Geometry::Key {index}", "Shape", [*arrays, ("Normals", [np.zeros(9)])], channels[-1])
        return channels

    def take(self, name, start, stop):
        span = properties(LocalStart=Id(start * TICKS), LocalStop=Id(stop * TICKS))
        stack = self.add("AnimationStack", f"AnimStack::{name}", "", [span])
        return self.add("AnimationLayer", f"AnimLayer::{name}", "", [], stack)

    def animate(self, layer, target, keys, slot="Lcl Translation", part="d|X"):
        node = self.add("AnimationCurveNode", "AnimCurveNode::T", "", [properties(d=0.0)], layer)
        self.link(node, target, slot)
        times = np.int64([round(time * TICKS) for time in keys])
        arrays = [("KeyTime", [times]), ("KeyValueFloat", [np.float32(list(keys.values()))])]
        self.add("AnimationCurve", "AnimCurve::", "", arrays, node, part)

    def save(self, name, binary):
        records = [
            ("FBXHeaderExtension", [], [("FBXVersion", [7400]), ("Creator", [self.creator])]),
            ("GlobalSettings", [], [properties(**self.settings)]),
            ("Objects", [], self.objects),
            ("Connections", [], self.links),
        ]
        data = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400))
        for record in records:
            append_record(data, *record)
        text = "; FBX 7.4.0 project file\n" + "".join(text_of(*record) for record in records)
        Path(name).write_bytes(data + bytes(13) if binary else text.encode())


both_forms = pytest.mark.parametrize("binary", [False, True], ids=["text", "binary"])


@both_forms
def test_an_fbx_mesh_arrives_in_place_and_faces_outward_with_any_axes(wick, binary):
    """The 24 turns, and their mirror images. The triangle faces up, 1 m right, 2 m back and 3 m up."""
    names = []
    for order, signs in itertools.product(itertools.permutations(range(3)), itertools.product([1, -1], repeat=3)):
        keys = ["CoordAxis", "FrontAxis", "UpAxis"]
        settings = dict(zip(keys, order, strict=True)) | dict(zip([key + "Sign" for key in keys], signs, strict=True))
        to_file = np.eye(3)[list(order)] * np.c_[list(signs)] * np.c_[[1, -1, 1]]
        corners = (SPECK * 10 + [1, 2, 3]) @ to_file / 0.0254
        fbx = Fbx(UnitScaleFactor=2.54, **settings)
        fbx.speck(at=corners[:: round(np.linalg.det(to_file))] - SPECK)
        names.append(f"{len(names)}.fbx")
        fbx.save(names[-1], binary)
    found = born(wick, [{"shape": {"file": name}, "direction": "outward", "speed": 1} for name in names])
    assert np.concatenate(found) == close_to([[1, 2, 4, 0, 0, 1]] * 48, 2e-3)


def test_a_scene_overrules_the_axes_of_an_fbx(wick):
    fbx = Fbx(CoordAxis=1, FrontAxis=0, FrontAxisSign=1)
    fbx.speck(at=(1, 2, 3))
    fbx.save("a.fbx", True)
    assert places(wick, "a.fbx", up_axis="z", unit=2) == close_to([[2, 4, 6]])


@both_forms
@pytest.mark.parametrize(
    "creator, take, fps, first, keyed_from",
    [
        (BLENDER, "Speck|SpeckAction", 24, 1, 0),
        (BLENDER, "Speck|SpeckAction", 30000 / 1001, 1, 0),
        (BLENDER, "Scene", 24, 7, 7),
        (BLENDER, "Scene", 25, 0, 0),
        (MAYA, "Take 001", 24, 1, 1),
        (MAYA, "Take 001", 60, 0, 0),
    ],
)
def test_fbx_keys_fall_on_the_frames_that_their_program_showed(wick, binary, creator, take, fps, first, keyed_from):
    """The speck's x is the number of the frame, for twenty frames from the first."""
    fbx = Fbx(creator, fps)
    start, stop = keyed_from / fps, (keyed_from + 20) / fps
    fbx.animate(fbx.take(take, start, stop), fbx.speck()[0], {start: first, stop: first + 20})
    fbx.save("a.fbx", binary)
    frames = np.array([0, 7, 12.5, 20, 40])
    assert places(wick, "a.fbx", frames / fps)[:, 0] == close_to(frames.clip(first, first + 20))
    assert places(wick, "a.fbx", [32.5 / fps], loop=True)[:, 0] == close_to([12.5])


def test_each_object_plays_its_own_action_of_those_that_blender_tried_on_it(wick):
    fbx = Fbx(BLENDER)
    actions = {"LogAction": {0: 0, 1: 1}, "RockAction": {0: 0, 1: 2}, "CubeAction": {0: 5, 1: 3}}
    objects = {"Log": 0, "Rock": 0, "Renamed": 5}
    for name, x in objects.items():
        model, _ = fbx.speck(name, Lcl_Translation=(x, 0, 0))
        for action, keys in actions.items():
            fbx.animate(fbx.take(f"{name}|{action}", 0, 1), model, keys)
    fbx.save("a.fbx", True)
    found = born(wick, [{"shape": {"file": "a.fbx", "object": name}, "start": 1.5} for name in objects])
    assert np.concatenate(found)[:, 0] == close_to([1, 2, 3])


@both_forms
def test_fbx_objects_of_one_name_move_apart(wick, binary):
    fbx = Fbx()
    layer = fbx.take("Take 001", 0, 1)
    fbx.animate(layer, fbx.model("Head", "Null"), {0: 0, 1: 9})
    for x in (2, 4):
        fbx.animate(layer, fbx.speck("Head")[0], {0: 0, 1: x})
    fbx.save("a.fbx", binary)
    found = born(
        wick, [{"shape": {"file": "a.fbx", **keys}, "start": 1, "count": 40} for keys in ({}, {"object": "Head"})]
    )
    assert [set(rows[:, 0].round()) for rows in found] == [{2, 4}, {2}]


@both_forms
def test_fbx_shapes_have_their_own_weights_and_keys(wick, monkeypatch, binary):
    # Assimp 5.2 leaks its table of a shape's keys, and has no symbols by which to excuse only that.
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")
    fbx = Fbx()
    channels = fbx.shape(fbx.speck()[1], [[1, 0, 0], [0, 1, 0], [0, 0, 1], [9, 9, 9]], [0, 0, 37.5, 0])
    layer = fbx.take("Take 001", 0, 1)
    fbx.animate(layer, channels[0], {0: 0, 1: 100}, "DeformPercent", "d|DeformPercent")
    fbx.animate(layer, channels[1], {0: 0, 0.5: 100}, "DeformPercent", "d|DeformPercent")
    fbx.save("a.fbx", binary)
    assert places(wick, "a.fbx", [0.25, 0.75]) == close_to([[0.25, 0.5, 0.375], [0.75, 1, 0.375]])


WIDE_VIEW = math.degrees(2 * math.atan(1.5 * 2 / 500))  # of a picture 6 by 4 m, from 500 m


@both_forms
def test_an_fbx_camera_moves(wick, binary):
    write("a.obj")
    for name, projection in (("a.fbx", 0), ("flat.fbx", 1)):
        fbx = Fbx()
        model = fbx.model("Eye", "Camera", Lcl_Translation=(0, -500, 0.5), Lcl_Rotation=(90, 0, 90))
        lens = properties(FieldOfView=WIDE_VIEW, AspectWidth=300.0, AspectHeight=200.0, CameraProjectionType=projection)
        fbx.add("NodeAttribute", "NodeAttribute::Eye", "Camera", [lens], model)
        fbx.animate(fbx.take("Take 001", 0, 1), model, {0: 0, 1: 1})
        fbx.save(name, binary)
    assert seen(wick, "file: a.obj", 5, "camera: {file: a.fbx}") == pytest.approx([0.4, -0.5, 1 / 3], abs=0.005)
    assert "orthographic" in wick("run", "s.yaml", "-o", "a.png", set=["camera.file=flat.fbx"], status=2).stderr


def source(name, values, *parts):
    parameters = "".join(f'<param name="{part}" type="float"/>' for part in parts)
    return f"""<source id="{name}"><float_array id="{name}s" count="{len(values)}">
        {" ".join(map(str, values))}</float_array><technique_common>
        <accessor source="#{name}s" count="{len(values) // len(parts)}" stride="{len(parts)}">{parameters}</accessor>
        </technique_common></source>"""


def write_dae(name, up, metres, place, content='<instance_geometry url="#speck"/>', turn="1 0 0 0"):
    """Its node's x gains 1 from 0.25 to 0.75 s."""
    Path(name).write_text(f"""<?xml version="1.0" encoding="utf-8"?>
    <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
    <asset><unit meter="{metres}"/><up_axis>
        {up}_UP
    </up_axis></asset>
    <library_cameras><camera id="eye" name="Eye"><optics><technique_common><perspective>
        <xfov>{WIDE_VIEW}</xfov><aspect_ratio>1.5</aspect_ratio></perspective></technique_common></optics></camera>
    </library_cameras>
    <library_geometries><geometry id="speck"><mesh>{source("point", SPECK.ravel(), "X", "Y", "Z")}
        <vertices id="corners"><input semantic="POSITION" source="#point"/></vertices>
        <triangles count="1"><input semantic="VERTEX" source="#corners" offset="0"/><p> 0 1 2 </p></triangles>
    </mesh></geometry></library_geometries>
    <library_animations><animation>{source("time", [".25", ".75"], "TIME")}{source("x", [place[0], place[0] + 1], "X")}
        <sampler id="keys"><input semantic="INPUT" source="#time"/><input semantic="OUTPUT" source="#x"/></sampler>
        <channel source="#keys" target="It/place.X"/>
    </animation></library_animations>
    <library_visual_scenes><visual_scene id="all"><node id="It">
        <translate sid="place"> {" ".join(map(str, place))} </translate><rotate>{turn}</rotate>{content}
    </node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#all"/></scene></COLLADA>""")


@pytest.mark.parametrize(
    "up, place, onward", [("Z", [2, 4, 6], [1, 0, 0]), ("Y", [2, 6, -4], [1, 0, 0]), ("X", [6, -2, -4], [0, 0, 1])]
)
def test_a_dae_has_its_axes_unit_and_keys(wick, up, place, onward):
    write_dae("a.dae", up, 0.5, place)
    assert places(wick, "a.dae", [0, 0.5, 0.9]) == close_to([1, 2, 3] + np.outer([0, 0.25, 0.5], onward))
    assert places(wick, "a.dae", up_axis="z", unit=1) == close_to([place])


def test_a_dae_camera_moves(wick):
    write("a.obj")
    write_dae("a.dae", "Z", 1, [0, -500, 0.5], '<instance_camera url="#eye"/>', "1 0 0 90")
    assert seen(wick, "file: a.obj", 5, "camera: {file: a.dae}") == pytest.approx([0.4, -0.5, 1 / 3], abs=0.005)
    Path("a.dae").write_text(Path("a.dae").read_text().replace(' name="Eye"', ""))
    assert "needs a name" in wick("run", "s.yaml", "-o", "a.png", status=2).stderr
