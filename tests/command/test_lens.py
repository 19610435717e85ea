"""Focal length, shift and depth of field, and what an EXR says of them."""

import numpy as np
import pytest
from fogs import block, shown, staged, volume
from meshes import FACES
from pytest import approx
from readers import header, image
from test_gltf import Gltf

WIDE = {"size": [160, 120], "ambient": 1}
LENS = {"position": [0, -4, 0], "look_at": [0, 0, 0], "focal_length": 60, "sensor": 30}
PLACE = [0.3, 0, -0.2]


def marker(kind, position=PLACE):
    """A small white thing."""
    if kind == "solid":
        return {"solids": {"a": {"shape": {"type": "sphere", "radius": 0.05}, "position": position, "color": 1}}}
    if kind == "gas":
        glow = volume("a.vdb", block("flame_color", (9.0, 9.0, 9.0), 4, 0.02), position=position)
        return {"volumes": {"a": glow}}
    return {"particles": {"a": {"count": 1, "life": 9, "size": 0.1, "position": position, "draw": {"style": kind}}}}


def spot_of(pixels):
    """Its sum, its centre, and its variance along one axis."""
    light = pixels[..., 1].astype(float)
    y, x = np.indices(light.shape) + 0.5
    centre = np.array([(x * light).sum(), (y * light).sum()]) / light.sum()
    return light.sum(), centre, (((x - centre[0]) ** 2 + (y - centre[1]) ** 2) * light).sum() / light.sum() / 2


@pytest.mark.parametrize("kind", ["solid", "gas", "sprite", "point"])
@pytest.mark.parametrize("flat", [False, True])
def test_a_thing_lies_where_the_lens_and_the_exrs_matrix_put_it(wick, kind, flat):
    camera = {"position": [0, -4, 0], "look_at": [0, 0, 0], "height": 1.5} if flat else LENS
    found = shown(wick, render=WIDE, camera=camera | {"shift": [0.1, -0.05]}, fps=23.976, **marker(kind))
    expected = [80 + 0.3 * 80 - 16, 60 + 0.2 * 80 - 8]
    assert spot_of(found)[1] == approx(expected, abs=0.1)
    told = header("out.exr")
    ndc = np.array([*PLACE, 1]) @ np.reshape(told["worldtoNDC"], (4, 4))
    assert ndc[:2] / ndc[3] * [160, 120] == approx(expected, abs=1e-3)
    assert np.array([*PLACE, 1]) @ np.reshape(told["worldtocamera"], (4, 4)) == approx([0.3, -0.2, 4, 1])
    assert told["FramesPerSecond"] == (24000, 1001)


@pytest.mark.parametrize("kind", ["solid", "gas", "ellipse", "point"])
def test_defocus_spreads_a_things_light_over_its_circle_of_confusion(wick, kind):
    sharp = spot_of(shown(wick, render=WIDE, camera=LENS, **marker(kind)))
    focused = spot_of(shown(wick, render=WIDE, camera=LENS | {"f_stop": 0.5}, **marker(kind)))
    blurred = spot_of(shown(wick, render=WIDE, camera=LENS | {"f_stop": 0.5, "focus": 1.5}, **marker(kind)))
    radius = 0.06 * (1 / 1.5 - 1 / 4) * 320
    assert focused[2] == approx(sharp[2], abs=0.2)
    assert blurred[0] == approx(sharp[0], rel=0.04) and blurred[1] == approx(sharp[1], abs=0.15)
    assert blurred[2] - sharp[2] == approx(radius**2 / 4, rel=0.1)


@pytest.mark.parametrize("offset", [0, -0.5, 0.25])
def test_a_gltf_camera_zooms_and_takes_a_time_offset(wick, offset):
    file = Gltf(
        nodes=[{"camera": 0, "translation": [0, 0, 4]}],
        cameras=[{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
    )
    pointer = {"KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}}
    sampler = {"input": file.array([0, 1], "SCALAR"), "output": file.array([0.6, 0.2], "SCALAR")}
    file.file["animations"] = [
        {"samplers": [sampler], "channels": [{"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}]}
    ]
    file.save()
    camera = {"file": "it.gltf", "time_offset": offset}
    found = shown(wick, frame=12, render=WIDE, camera=camera, **marker("solid"))
    assert spot_of(found)[1][0] - 80 == approx(0.3 / 4 * 60 / np.tan(0.3 - 0.2 * (0.5 - offset)), abs=0.15)


def write_pyramid(path, x, doubled=False):
    corners = np.array([[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1], [0, 0, 1]]) * 0.1 + [x, 0, 0]
    faces = [*FACES, *(FACES[:1] if doubled else [])]
    with open(path, "w") as file:
        file.writelines(f"v {x} {y} {z}\n" for x, y, z in corners)
        file.writelines(f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in faces)


@pytest.mark.parametrize(
    "remeshed, offset, x", [(False, 0, 0.2), (False, 0.05, 0.1), (True, 0.02, 0.2), (True, 0.07, 0)]
)
def test_a_sequence_of_meshes_is_interpolated_or_else_held(wick, remeshed, offset, x):
    for number, place in enumerate([0, 0.2, 0.6], 7):
        write_pyramid(f"m.{number:02}.obj", place, remeshed and number == 9)
    shape = {"type": "mesh", "file": "m.##.obj", "up_axis": "z", "time_offset": offset}
    found = shown(wick, frame=2, fps=10, render=WIDE, camera=LENS, solids={"a": {"shape": shape, "color": 1}})
    assert spot_of(found)[1][0] == approx(80 + 80 * x, abs=0.5)


def test_a_focal_length_cannot_stand_beside_an_angle(wick):
    assert "camera.focal_length" in wick("check", staged(camera=LENS | {"fov": 30}), status=2).stderr


def test_depth_is_written_in_32_bits(wick):
    shown(
        wick,
        render={"layers": ["depth"]},
        camera=LENS | {"position": [0, -1234.5, 0], "focal_length": 9e4},
        **marker("solid", [0, 0, 0]),
    )
    assert image("out.exr")[20, 20, 4] == approx(1234.45, abs=0.02)
