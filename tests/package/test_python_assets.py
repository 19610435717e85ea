"""Meshes, pictures and fields from NumPy arrays."""

import numpy as np
import OpenImageIO
import pytest
import wick
from pytest import approx

TRIANGLE = np.array([[0, 0, 5], [1, 0, 5], [0, 1, 5]]), np.array([[0, 1, 2]])


def played(scene, seconds=0.5):
    effect = wick.Effect(scene)
    effect.step(seconds)
    return effect


def born_on(shape, settings=None):
    return wick.Scene({"particles": {"a": {"count": 20, "life": 9, "shape": {"type": "mesh", **shape}}}}, settings)


def test_a_mesh_is_a_copy_and_gives_the_bits_of_its_text():
    vertices, triangles = TRIANGLE[0].astype(np.float32), TRIANGLE[1]
    written = played(born_on({"vertices": vertices, "triangles": triangles})).particles()["a"]
    scene = born_on({"file": wick.Mesh(vertices, triangles)})
    vertices[:] = 0
    assert np.array_equal(played(scene.with_settings({})).particles()["a"], written)


def test_a_mesh_may_be_larger_than_any_text():
    vertices, triangles = np.zeros((600_000, 3)), np.array([[599_997, 599_998, 599_999]])
    vertices[-3:] = TRIANGLE[0] * 2
    small = {"vertices": TRIANGLE[0], "triangles": TRIANGLE[1]}
    settings = {"particles.a.shape.vertices": vertices, "particles.a.shape.triangles": triangles}
    for scene in born_on({"vertices": vertices, "triangles": triangles}), born_on(small, settings):
        assert played(scene).particles()["a"]["position"][:, 2] == approx(10)


def test_a_mesh_moves_through_its_poses():
    rising = wick.Mesh([TRIANGLE[0], TRIANGLE[0] + [0, 0, 4]], TRIANGLE[1], fps=0.5)
    found = played(born_on({"file": rising}, {"particles.a.count": None, "particles.a.rate": 10}), 1).particles()["a"]
    assert len(found) > 5 and found["position"][:, 2] == approx(5 + 2 * (1 - found["age"]), abs=1e-4)


def test_a_field_has_the_axes_and_the_centres_of_a_volume():
    corner, sizes = np.array([-1, -2, -3]), np.array([1, 2, 0.5])
    centres = corner + (np.moveaxis(np.indices((4, 5, 12)), 0, -1) + 0.5) * sizes
    flow = {"type": "flow", "file": wick.Field(centres, sizes, corner, outside=[0, 0, 7])}
    at = {"a": [1.25, 0.5, 2], "b": [50, 0, 0]}
    scene = wick.Scene({"particles": {name: {"count": 1, "position": at[name], "forces": [flow]} for name in at}})
    found = played(scene, 1e-3).particles()
    assert found["a"]["velocity"][0] == approx(at["a"], rel=0.01) and found["b"]["velocity"][0] == approx([0, 0, 7])


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("kind, name", [(np.uint8, "a.png"), (np.float32, "a.exr")])
def test_an_array_draws_as_its_file_does(tmp_path, channels, kind, name):
    pixels = (np.random.default_rng(1).integers(0, 256, (6, 9, channels)) / (1 if kind is np.uint8 else 256)).astype(
        kind
    )
    image = OpenImageIO.ImageBuf(pixels)
    image.specmod().attribute("oiio:UnassociatedAlpha", int(kind is np.uint8))
    assert image.write(str(tmp_path / name))

    def drawn(picture):
        sprite = {"count": 1, "size": 0.5, "draw": {"style": "sprite", "texture": picture}}
        keys = {"particles": {"a": sprite}, "camera": {"position": [0, -2, 0], "look_at": [0, 0, 0]}}
        return played(wick.Scene(keys, {"render.size": [16, 16], "render.background": picture})).picture().linear

    assert np.array_equal(drawn(np.asfortranarray(pixels.squeeze())), drawn(tmp_path / name))


def flow_of(field):
    return wick.Scene({"particles": {"a": {"count": 1, "forces": [{"type": "flow", "file": field}]}}})


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: wick.Mesh([[0, 0]], [[0, 0, 0]]), "vertices"),
        (lambda: wick.Mesh(TRIANGLE[0], [0, 1, 2]), "triangles"),
        (lambda: wick.Mesh(TRIANGLE[0], [[0, 1, 2**32 + 2]]), "from 0 to 2"),
        (lambda: wick.Mesh(TRIANGLE[0], [[0, 1, 1.5]]), "whole numbers"),
        (lambda: wick.Mesh(*TRIANGLE, normals=[[0, 0, 1]]), "normals"),
        (lambda: born_on({"file": wick.Mesh(TRIANGLE[0] * np.nan, TRIANGLE[1])}), "NaN"),
        (lambda: born_on({"file": wick.Mesh(*TRIANGLE)}).text, "pickle"),
        (lambda: wick.Field(np.ones((2, 2, 2, 2)), 1), "values"),
        (lambda: wick.Field(np.ones((2, 2, 2)), 0), "voxel_size"),
        (lambda: wick.Field(np.ones((2, 2, 2)), 1, [np.nan, 0, 0]), "corner"),
        (lambda: flow_of(wick.Field(np.ones((2, 2, 2)), 1)), r"file: .*\(x, y, z, 3\)"),
        (lambda: flow_of(wick.Field(np.ones((0, 2, 2, 3)), 1)), "0 voxels"),
        (lambda: flow_of(wick.Mesh(*TRIANGLE)), "cannot take a Mesh"),
        (lambda: wick.Scene({"render": {"background": np.ones((2, 2), int)}}), "uint8 or floats"),
        (lambda: wick.Scene({"render": {"background": np.ones((0, 2))}}), "2 by 0 pixels"),
    ],
)
def test_a_wrong_array_is_refused(attempt, message):
    with pytest.raises(wick.BadInput, match=message):
        attempt()
