"""glTF as its specification defines it. Its point (x, y, z) is Wick's (x, -z, y)."""

import base64
import json
import math
import struct
from pathlib import Path

import numpy as np
import pytest
from meshes import FACES, SPECK, Y_UP, born, close_to, places, refusal, seen, write

COMPONENTS = {np.int8: 5120, np.uint8: 5121, np.int16: 5122, np.uint16: 5123, np.uint32: 5125, np.float32: 5126}


def about_y(degrees):
    return [0, math.sin(math.radians(degrees / 2)), 0, math.cos(math.radians(degrees / 2))]


class Gltf:
    def __init__(self, **parts):
        self.file = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], **parts}
        self.data = b""

    def array(self, values, kind, dtype=np.float32, **more):
        values = np.array(values, dtype)
        rows = values.reshape(len(values), -1)
        self.file["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes})
        self.file["accessors"].append(
            {
                "bufferView": len(self.file["bufferViews"]) - 1,
                "componentType": COMPONENTS[dtype],
                "count": len(values),
                "type": kind,
                "min": rows.min(0).tolist(),
                "max": rows.max(0).tolist(),
                **more,
            }
        )
        self.data += values.tobytes() + bytes(-values.nbytes % 4)
        return len(self.file["accessors"]) - 1

    def pyramid(self, **attributes):
        attributes["POSITION"] = self.array(Y_UP, "VEC3")
        primitive = {"attributes": attributes, "indices": self.array(FACES.ravel(), "SCALAR", np.uint16)}
        self.file["meshes"] = [{"primitives": [primitive]}]
        return primitive

    def speck(self, at=(0, 0, 0), **attributes):
        primitive = {"attributes": {"POSITION": self.array(SPECK + at, "VEC3"), **attributes}}
        self.file.setdefault("meshes", []).append({"primitives": [primitive]})
        return primitive

    def animate(self, node, path, values, kind, times=(0, 1), interpolation="LINEAR", **options):
        output = self.array(values, kind, **options)
        sampler = {"input": self.array(times, "SCALAR"), "output": output, "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.file.setdefault("animations", []).append({"samplers": [sampler], "channels": [channel]})

    def save(self, beside=False, uri=None, name="it.gltf"):
        Path("it.bin").write_bytes(self.data)
        within = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        self.file["buffers"] = [{"uri": uri or ("it.bin" if beside else within), "byteLength": len(self.data)}]
        children = [child for node in self.file["nodes"] for child in node.get("children", [])]
        self.file.setdefault("scenes", [{"nodes": [n for n in range(len(self.file["nodes"])) if n not in children]}])
        Path(name).write_text(json.dumps(self.file))


def test_a_node_moves_and_loops(wick):
    gltf = Gltf(nodes=[{"mesh": 0}])
    gltf.pyramid()
    gltf.animate(0, "translation", [[0, 0, 0], [1, 0.5, 0]], "VEC3")
    gltf.save(beside=True)
    assert seen(wick, "file: it.gltf", 4) == pytest.approx([0.4, 0.4, 1 / 3 + 0.2], abs=0.005)
    assert seen(wick, "file: it.gltf", 14)[1] == pytest.approx(1, abs=0.005)
    assert seen(wick, "file: it.gltf, loop: true", 14)[1] == pytest.approx(0.4, abs=0.005)


def test_a_morph_target_moves_the_tip(wick):
    gltf = Gltf(nodes=[{"mesh": 0}])
    gltf.pyramid()["targets"] = [{"POSITION": gltf.array([[0, 0, 0]] * 4 + [[0, 1, 0]], "VEC3")}]
    gltf.animate(0, "weights", [0, 1], "SCALAR")
    gltf.save()
    assert seen(wick, "file: it.gltf", 5) == pytest.approx([0.6, 0, 0.5], abs=0.005)


def test_a_bone_moves_the_tip(wick):
    gltf = Gltf(nodes=[{"mesh": 0, "skin": 0}, {"name": "base"}, {"name": "tip"}])
    gltf.pyramid(
        JOINTS_0=gltf.array([[0, 0, 0, 0]] * 4 + [[1, 0, 0, 0]], "VEC4", np.uint16),
        WEIGHTS_0=gltf.array([[1, 0, 0, 0]] * 5, "VEC4"),
    )
    gltf.file["skins"] = [{"joints": [1, 2], "inverseBindMatrices": gltf.array([np.eye(4).ravel()] * 2, "MAT4")}]
    gltf.animate(2, "translation", [[0, 0, 0], [1.2, 0, 0]], "VEC3")
    gltf.save()
    assert seen(wick, "file: it.gltf", 5) == pytest.approx([0.4, 0.2, 1 / 3], abs=0.005)


@pytest.mark.parametrize(
    "lens",
    [
        {"type": "perspective", "perspective": {"yfov": 2 * math.atan(2 / 500), "aspectRatio": 1.5, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 0.1, "zfar": 900}},
    ],
)
def test_a_camera_moves(wick, lens):
    write("a.obj")
    gltf = Gltf(nodes=[{"camera": 0, "name": "eye"}], cameras=[lens])
    gltf.animate(0, "translation", [[0, 0.5, 500], [1, 0.5, 500]], "VEC3")
    gltf.save()
    found = seen(wick, "file: a.obj", 5, "camera: {file: it.gltf}")
    assert found == pytest.approx([0.4, -0.5, 1 / 3], abs=0.005)


def test_a_camera_cuts_on_the_frame_of_its_step(wick):
    write("a.obj")
    gltf = Gltf(nodes=[{"camera": 0}], cameras=[{"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2}}])
    gltf.animate(0, "translation", [[0, 0.5, 5], [1, 0.5, 5]], "VEC3", [0, 0.3], "STEP")
    gltf.save()
    found = [seen(wick, "file: a.obj", frame, "camera: {file: it.gltf}")[1] for frame in (2, 3)]
    assert found == pytest.approx([0, -1], abs=0.005)


def test_a_buffer_is_found_by_its_uri_beside_the_file(wick):
    uris = {"my%20log.bin": "my log.bin", "a+b.bin": "a+b.bin", "%C3%a9%2520.bin": "é%20.bin", "../up.bin": "../up.bin"}
    uris |= {"as typed 5%.bin": "as typed 5%.bin", Path("models/far.bin").absolute().as_uri(): "far.bin"}
    Path("models").mkdir()
    for index, (uri, name) in enumerate(uris.items()):
        gltf = Gltf(nodes=[{"mesh": 0}])
        gltf.speck([index, 2, 3])
        gltf.save(uri=uri, name=f"models/{index}.gltf")
        Path("models", name).write_bytes(gltf.data + b"padding")
    found = born(wick, [{"shape": {"file": f"models/{index}.gltf"}} for index in range(len(uris))])
    assert np.concatenate(found)[:, :3] == close_to([[index, -3, 2] for index in range(len(uris))])


def test_a_glb_holds_its_own_buffer(wick):
    gltf = Gltf(nodes=[{"mesh": 0}], images=[{"uri": "missing.png"}], extensionsRequired=["KHR_texture_basisu"])
    gltf.speck([1, 2, 3])
    gltf.save()
    del gltf.file["buffers"][0]["uri"]
    text = json.dumps(gltf.file).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(gltf.data), b"BIN") + gltf.data
    Path("it.GLB").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    assert places(wick, "it.GLB") == close_to([[1, -3, 2]])
    Path("cut.glb").write_bytes(Path("it.GLB").read_bytes()[:-4])
    assert "cut off" in refusal(wick, "cut.glb")


def test_nodes_compose_and_only_the_default_scene_shows(wick):
    matrix = [0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 10, 0, 0, 1]  # twice the size, and a quarter turn about y
    nodes = [
        {"mesh": 0, "translation": [99, 0, 0]},
        {"mesh": 0, "translation": [0, 1, 0], "rotation": about_y(90), "scale": [3, 1, 1]},
        {"matrix": matrix, "children": [1]},
    ]
    gltf = Gltf(nodes=nodes, scenes=[{"nodes": [0]}, {"nodes": [2]}], scene=1)
    gltf.speck([1, 0, 0])
    gltf.save()
    assert born(wick, [{"shape": {"file": "it.gltf"}, "count": 20}])[0][:, :3] == close_to([[4, 0, 2]] * 20)


def test_a_mesh_shows_at_each_of_its_nodes_and_instances(wick):
    gltf = Gltf()
    gltf.speck()
    instances = {"attributes": {"TRANSLATION": gltf.array([[1, 0, 0], [2, 0, 0]], "VEC3")}}
    many = {"mesh": 0, "translation": [10, 0, 0], "extensions": {"EXT_mesh_gpu_instancing": instances}}
    gltf.file["nodes"] = [{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}, many]
    gltf.save()
    assert set(born(wick, [{"shape": {"file": "it.gltf"}, "count": 200}])[0][:, 0].round()) == {0, 5, 11, 12}


def test_strips_fans_and_mirrored_nodes_face_outward(wick):
    """Each is a unit square that faces glTF's +z."""
    corners = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
    cases = [(4, [0, 1, 2, 0, 2, 3], 1), (5, [0, 1, 3, 2], 1), (6, [0, 1, 2, 3], 1), (4, [0, 2, 1, 0, 3, 2], -1)]
    gltf = Gltf(nodes=[], meshes=[])
    for index, (mode, order, sign) in enumerate(cases):
        attributes = {"POSITION": gltf.array(corners * [sign, 1, 1], "VEC3")}
        square = {"attributes": attributes, "indices": gltf.array(order, "SCALAR", np.uint8), "mode": mode}
        gltf.file["meshes"].append({"primitives": [square, {"attributes": attributes, "mode": 1}]})
        gltf.file["nodes"].append({"mesh": index, "name": f"n{index}", "scale": [sign, 1, 1]})
    gltf.save()
    thrown = {"count": 1000, "direction": "outward", "speed": 1}
    for rows in born(wick, [{"shape": {"file": "it.gltf", "object": f"n{n}"}, **thrown} for n in range(len(cases))]):
        assert rows[:, 3:] == close_to([[0, -1, 0]] * 1000)
        assert rows[:, [0, 2]].mean(0) == close_to([0.5, 0.5], 0.04)


def test_accessors_may_be_interleaved_normalised_or_sparse(wick):
    gltf = Gltf(nodes=[{"mesh": 0}], extensionsRequired=["KHR_mesh_quantization"])
    rows = [[7, 7, -32768, 0, 0, 7], [7, 7, -32764, 0, 0, 7], [7, 7, -32767, 3, 0, 7]]
    positions = gltf.array(rows, "VEC3", np.int16, normalized=True, byteOffset=4)
    gltf.file["bufferViews"][0]["byteStride"] = 12
    gltf.array([0, 1, 2], "SCALAR", np.uint32)
    gltf.array([[0, 4, 0]] * 3, "VEC3")
    sparse = {"count": 3, "indices": {"bufferView": 1, "componentType": 5125}, "values": {"bufferView": 2}}
    gltf.file["accessors"].append({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse})
    primitive = {"attributes": {"POSITION": positions}, "targets": [{"POSITION": 3}]}
    gltf.file["meshes"] = [{"primitives": [primitive], "weights": [1]}]
    gltf.file["nodes"][0]["weights"] = [0.5]
    gltf.animate(0, "rotation", [[0, 0, 0, 127], [0, 90, 0, 90]], "VEC4", dtype=np.int8, normalized=True)
    gltf.save()
    assert places(wick, "it.gltf", [0, 1]) == close_to([[-1, 0, 2], [0, -1, 2]])


def test_a_draco_mesh_is_decoded(wick):
    # What `draco_encoder` makes of the triangle (-0.4, 0, 0.2), (0.4, 0, 0.2), (0, 1, -0.2).
    packed = "RFJBQ08CAgEBAAAAAwEAAQAAAQf/AREB/wAAAQAJAwAAAgEBAQAMKwFA"
    packed += "AQAzA4CZyxyAMpdZAGYGAAAAAP8HAADNzMy+AAAAAM3MTL4AAIA/Cw=="
    gltf = Gltf(nodes=[{"mesh": 0}], extensionsRequired=["KHR_draco_mesh_compression"])
    gltf.array(list(base64.b64decode(packed)), "SCALAR", np.uint8)
    gltf.file["accessors"] = [
        {"componentType": 5126, "count": 3, "type": "VEC3"},
        {"componentType": 5123, "count": 3, "type": "SCALAR"},
    ]
    compression = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}
    gltf.file["meshes"] = [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "extensions": compression}]}]
    gltf.save()
    assert seen(wick, "file: it.gltf") == pytest.approx([0.4, 0, 1 / 3], abs=0.005)


KEY_TIMES = np.float32([0.3, 0.7, 1.9]).tolist()
KEY_VALUES = [0.1, 0.9, 0.4]
TANGENTS = [(5, 1.5), (-0.5, 0.25), (-1, 5)]  # in and out
MOMENTS = [0, 0.3, 0.4321, 0.6995, 0.7, 0.7005, 1.2345, 1.8995, 1.9, 2.5]


def keyed(interpolation, time):
    if interpolation == "STEP":
        return KEY_VALUES[(time >= 0.7) + (time >= 1.9)]
    if interpolation == "LINEAR" or not KEY_TIMES[0] < time < KEY_TIMES[2]:
        return np.interp(time, KEY_TIMES, KEY_VALUES)
    key = int(time > KEY_TIMES[1])
    span = KEY_TIMES[key + 1] - KEY_TIMES[key]
    t = (time - KEY_TIMES[key]) / span
    terms = [KEY_VALUES[key], span * TANGENTS[key][1], KEY_VALUES[key + 1], span * TANGENTS[key + 1][0]]
    return np.dot([2 * t**3 - 3 * t**2 + 1, t**3 - 2 * t**2 + t, 3 * t**2 - 2 * t**3, t**3 - t**2], terms)


@pytest.mark.parametrize("path", ["translation", "rotation", "scale", "weights"])
@pytest.mark.parametrize("interpolation", ["STEP", "LINEAR", "CUBICSPLINE"])
def test_every_kind_of_key_is_right_at_any_moment(wick, interpolation, path):
    """One number is keyed: a distance, a factor, a weight, or the y of a quaternion before it is normalised."""

    def value(x, w):
        if path == "rotation":
            return np.array([0, x, 0, w]) / (1 if interpolation == "CUBICSPLINE" else math.hypot(x, w))
        return {"translation": [x, 0, 0], "scale": [x, w, w], "weights": [x, w]}[path]

    def expected(time):
        x = keyed(interpolation, time)
        if path != "rotation":
            return [x if path == "scale" else 1 + x, 0, 2 if path == "weights" else 0]
        half = np.interp(time, KEY_TIMES, np.arctan(KEY_VALUES)) if interpolation == "LINEAR" else math.atan(x)
        return [math.cos(2 * half), math.sin(2 * half), 0]

    values = [value(x, 1) for x in KEY_VALUES]
    if interpolation == "CUBICSPLINE":
        values = [v for own, (a, b) in zip(values, TANGENTS, strict=True) for v in (value(a, 0), own, value(b, 0))]
    gltf = Gltf(nodes=[{"mesh": 0}])
    gltf.speck([1, 0, 0])["targets"] = [{"POSITION": gltf.array([to] * 3, "VEC3")} for to in ([1, 0, 0], [0, 2, 0])]
    kind = {"rotation": "VEC4", "weights": "SCALAR"}.get(path, "VEC3")
    gltf.animate(0, path, np.ravel(values) if path == "weights" else values, kind, KEY_TIMES, interpolation)
    gltf.save()
    assert places(wick, "it.gltf", MOMENTS) == close_to([expected(time) for time in MOMENTS], 3e-4)


def test_a_rotation_takes_the_shorter_arc(wick):
    gltf = Gltf(nodes=[{"mesh": 0}])
    gltf.speck([1, 0, 0])
    gltf.animate(0, "rotation", [about_y(0), about_y(240)], "VEC4")
    gltf.save()
    assert places(wick, "it.gltf", [0.75]) == close_to([[0, -1, 0]])


def test_all_animations_play_and_the_first_for_a_property_wins(wick):
    gltf = Gltf(nodes=[{"children": [1]}, {"mesh": 0}])
    gltf.speck([0, 0, 1])
    gltf.animate(0, "translation", [[0, 0, 0], [4, 0, 0]], "VEC3")
    gltf.animate(1, "translation", [[0, 0, 0], [0, 6, 0]], "VEC3", [0, 0.5], "STEP")
    gltf.animate(1, "scale", [[1, 1, 1], [1, 1, 5]], "VEC3")
    gltf.animate(0, "translation", [[0, 0, 0], [-9, 0, 0]], "VEC3")
    gltf.save()
    assert places(wick, "it.gltf", [0.25, 0.5]) == close_to([[1, -2, 0], [2, -3, 6]])
    assert places(wick, "it.gltf", [1.25, 2.5], loop=True) == close_to([[1, -2, 0], [2, -3, 6]])


def test_a_skin_sums_every_set_of_joints_and_ignores_its_own_node(wick):
    nodes = [{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [4, 0, 0]}, {"translation": [0, 8, 0]}]
    gltf = Gltf(nodes=nodes, skins=[{"joints": [1, 2]}])
    sets = {}
    for index, weight in enumerate([51, 204]):
        sets[f"JOINTS_{index}"] = gltf.array([[index, 0, 0, 0]] * 3, "VEC4", np.uint8)
        sets[f"WEIGHTS_{index}"] = gltf.array([[weight, 0, 0, 0]] * 3, "VEC4", np.uint8, normalized=True)
    gltf.speck(**sets)
    gltf.save()
    assert places(wick, "it.gltf") == close_to([[0.8, 0, 6.4]])


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda file: file.update(extensionsRequired=["EXT_meshopt_compression"]), "EXT_meshopt_compression"),
        (lambda file: file["asset"].update(version="1.0"), "export it as glTF 2.0"),
        (lambda file: file["buffers"][0].update(uri="gone%20away.bin"), "gone away.bin: No such file"),
        (lambda file: file["buffers"][0].update(byteLength=9999), "cut off"),
        (lambda file: file["bufferViews"][0].update(byteOffset=9999), "past the end"),
        (lambda file: file["accessors"][0].update(count=4), "past its end"),
        (lambda file: file["accessors"][0].update(type="VEC2"), "wrong type"),
        (lambda file: file["nodes"][0].update(mesh=3), "meshes[3]"),
        (lambda file: file["nodes"][0].update(children=[0]), "its own ancestor"),
        (lambda file: file["animations"][0]["samplers"][0].update(interpolation="CUBICSPLINE"), "expected 6"),
    ],
)
def test_a_bad_file_gets_an_error_with_the_cause(wick, spoil, cause):
    gltf = Gltf(nodes=[{"mesh": 0}])
    gltf.speck()
    gltf.animate(0, "translation", [[0, 0, 0], [1, 0, 0]], "VEC3")
    gltf.save()
    spoil(gltf.file)
    Path("it.gltf").write_text(json.dumps(gltf.file))
    assert cause in refusal(wick, "it.gltf")
