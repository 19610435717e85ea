"""Pictures as backdrops and textures. Files of many kinds go in one sequence, so that one run reads them all."""

import io
import json
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from conftest import WICK
from PIL import Image
from readers import files, image

WIDTH, HEIGHT = 32, 16
Y, X = np.mgrid[:HEIGHT, :WIDTH]
RAMP = np.dstack([6 * X + 20, 10 * Y + 40, 0 * X + 90]).astype(np.uint8)
NOISE = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8)
ALPHA = (8 * X + 7).astype(np.uint8)
LIGHT = np.dstack([X * X / 8, Y / 1024, 0 * X + 0.25]).astype(np.float32)


def linear(encoded):
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def saved(pixels, kind, mode=None, **options):
    file = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels)).convert(mode).save(file, kind, **options)
    return file.getvalue()


def written(pixels, extension, depth, names=None, attributes=(), **fields):
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], depth)
    for name, value in (fields | ({"channelnames": names, "alpha_channel": -1} if names else {})).items():
        setattr(spec, name, value)
    for name, value in dict(attributes).items():
        spec.attribute(name, value)
    path = Path(f"scratch.{extension}")
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), spec) and file.write_image(np.ascontiguousarray(pixels)) and file.close()
    return path.read_bytes()


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(samples, depth, kind, extra=b"", interlaced=False):
    """Of any depth and colour type, which Pillow cannot write."""
    adam7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    data = b""
    for left, top, across, down in adam7 if interlaced else [(0, 0, 1, 1)]:
        for row in samples[top::down, left::across].astype(int):
            data += b"\0" + np.packbits(row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1).tobytes()
    header = chunk(b"IHDR", struct.pack(">IIBBxxB", WIDTH, HEIGHT, depth, kind, interlaced))
    return b"\x89PNG\r\n\x1a\n" + header + extra + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")


def exif(orientation, order="<"):
    head = b"II*\0" if order == "<" else b"MM\0*"
    return b"Exif\0\0" + head + struct.pack(order + "IHHHIHHI", 8, 1, 274, 3, 1, orientation, 0, 0)


def scene(background, frames=1, **keys):
    render = {"size": [WIDTH, HEIGHT], "background": background}
    Path("s.json").write_text(json.dumps({"fps": 10, "duration": frames / 10, "render": render} | keys))
    return "s.json"


def check_backdrops(wick, cases, extension, **tolerance):
    """`cases` maps names to a file's bytes and its pixels. The files have no extension."""
    for number, (data, _) in enumerate(cases.values()):
        Path(f"plate{number}").write_bytes(data)
    assert wick("run", scene("plate#", len(cases)), "-q", "-o", f"out#.{extension}").stderr == ""
    for number, (name, (_, expected)) in enumerate(cases.items()):
        expected = np.broadcast_to(np.atleast_3d(expected), (HEIGHT, WIDTH, 3))
        np.testing.assert_allclose(image(f"out{number + 1}.{extension}")[..., :3], expected, err_msg=name, **tolerance)


def test_eight_bit_backdrops_come_out_exactly(wick):
    grey, palette = NOISE[..., 0], NOISE[0, :16]
    cases = {kind: (saved(NOISE, kind, lossless=True), NOISE) for kind in ("PNG", "TIFF", "TGA", "WEBP")}
    cases |= {f"grey {kind}": (saved(grey, kind), grey) for kind in ("PNG", "TIFF", "TGA")}
    cases["run-length TGA"] = saved(NOISE, "TGA", compression="tga_rle", orientation=1), NOISE
    cases["CMYK TIFF"] = saved(NOISE, "TIFF", "CMYK", compression="tiff_lzw"), NOISE
    cases["tiled TIFF"] = written(NOISE, "tif", "uint8", tile_width=16, tile_height=16), NOISE
    cases["interlaced"] = png(NOISE, 8, 2, interlaced=True), NOISE
    cases["sRGB's gamma"] = png(NOISE, 8, 2, chunk(b"gAMA", struct.pack(">I", 45455))), NOISE
    cases["offset"] = png(NOISE, 8, 2, chunk(b"oFFs", struct.pack(">iiB", 5, 3, 0))), NOISE
    unused_alpha = np.dstack([NOISE[..., ::-1], 0 * grey]).tobytes()
    cases["TGA with no alpha bits"] = struct.pack("<2xB9xHHBB", 2, WIDTH, HEIGHT, 32, 32) + unused_alpha, NOISE
    for depth in (1, 2, 4):
        few = grey >> (8 - depth)
        cases[f"{depth}-bit grey"] = png(few, depth, 0, interlaced=depth == 2), few * (255 // (2**depth - 1))
        cases[f"{depth}-bit palette"] = png(few, depth, 3, chunk(b"PLTE", palette[: 2**depth].tobytes())), palette[few]
    check_backdrops(wick, {name: (data, seen / 255) for name, (data, seen) in cases.items()}, "png", atol=1e-6)


def test_jpegs_of_every_kind_open(wick):
    plain, progressive = saved(RAMP, "JPEG", quality=98), saved(RAMP, "JPEG", quality=98, progressive=True)
    kinds = {
        "progressive": progressive,
        "CMYK": saved(RAMP, "JPEG", "CMYK", quality=98),
        "padded at the end": plain[:-2] + bytes(16) + plain[-2:],
        "progressive and padded": progressive[:-2] + bytes(16) + progressive[-2:],
        "padded between segments": plain[:20] + bytes(5) + plain[20:],
        "with a trailer": plain + plain[:300],
        "with broken EXIF": plain[:2] + b"\xff\xe1\0\x10Exif\0\0II*\0\xff\xff\0\0" + plain[2:],
        "of a later JFIF": plain[:11] + b"\3" + plain[12:],
    }
    cases = {name: (data, RAMP / 255) for name, data in kinds.items()}
    cases["grey"] = saved(RAMP[..., 0], "JPEG", quality=98), RAMP[..., 0] / 255
    ycck = saved(RAMP // 2, "JPEG", "CMYK", quality=98).replace(b"Adobe\0d\0\0\0\0\0", b"Adobe\0d\0\0\0\0\2")
    cases["YCCK"] = ycck, np.array(Image.open(io.BytesIO(ycck)).convert("RGB")) / 255
    check_backdrops(wick, cases, "png", atol=6 / 255)


def test_pictures_stand_as_their_orientation_says(wick):
    across = RAMP.swapaxes(0, 1)
    stored = [RAMP, RAMP[:, ::-1], RAMP[::-1, ::-1], RAMP[::-1], across, across[::-1], across[::-1, ::-1]]
    options = {"JPEG": {"quality": 98, "subsampling": 0}, "PNG": {}, "TIFF": {}, "WEBP": {"lossless": True}}
    kinds = {
        f"{kind} {tag}": saved(pixels, kind, exif=exif(tag, "<>"[tag % 2]), **options[kind])
        for tag, pixels in enumerate([*stored, across[:, ::-1]], 1)
        for kind in options
    }
    late = saved(stored[5], "PNG")
    kinds["after a PNG's pixels"] = late[:-12] + chunk(b"eXIf", exif(6)[6:]) + late[-12:]
    xmp = b'http://ns.adobe.com/xap/1.0/\0<rdf:Description tiff:Orientation="1" a="b"></rdf:Description>'
    tables = b"\xff\xe1" + struct.pack(">H", len(xmp) + 2) + xmp + b"\xff\xdb"
    kinds["against stale XMP"] = kinds["JPEG 6"].replace(b"\xff\xdb", tables, 1)
    kinds["out of range"] = saved(RAMP, "JPEG", exif=exif(9), **options["JPEG"])
    check_backdrops(wick, {name: (data, RAMP / 255) for name, data in kinds.items()}, "png", atol=6 / 255)


def test_deep_and_linear_backdrops_keep_their_values(wick):
    deep = (RAMP.astype(np.uint16) // 8 << 8) + NOISE
    cases = {f"{depth} EXR": (written(LIGHT - 1, "exr", depth), LIGHT - 1) for depth in ("half", "float")}
    cases["tiled EXR"] = written(LIGHT, "exr", "float", tile_width=16, tile_height=16), LIGHT
    cases["float TIFF"] = written(LIGHT, "tif", "float"), LIGHT
    cases["16-bit PNG"] = png(deep, 16, 2), linear(deep / 65535)
    cases["16-bit grey PNG"] = png(deep[..., 0], 16, 0, interlaced=True), linear(deep[..., 0] / 65535)
    cases["16-bit TIFF"] = written(deep, "tif", "uint16"), linear(deep / 65535)
    cases["linear PNG"] = png(deep, 16, 2, chunk(b"gAMA", struct.pack(">I", 100000))), deep / 65535
    cases["gamma 1.8"] = png(RAMP, 8, 2, chunk(b"gAMA", struct.pack(">I", 55556))), (RAMP / 255) ** 1.8
    rgbe = np.dstack([RAMP, 0 * ALPHA + 133])
    for way, rows in (("-Y", rgbe), ("+Y", rgbe[::-1])):
        head = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{way} {HEIGHT} +X {WIDTH}\n"
        cases[f"HDR {way}"] = head.encode() + rows.tobytes(), RAMP / 8
    odd = np.broadcast_to(np.float32([np.nan, np.inf, -np.inf]), LIGHT.shape)
    cases["not finite"] = written(odd, "exr", "float"), np.broadcast_to([0, 65504, -65504], LIGHT.shape)
    check_backdrops(wick, cases, "exr", rtol=1e-3, atol=1e-7)


def test_an_exr_shows_its_display_window_and_its_main_layer(wick):
    def exr(pixels, names=None, **fields):
        return written(pixels, "exr", "float", names, full_width=WIDTH, full_height=HEIGHT, **fields)

    inset = ((X >= 4) & (X < 20) & (Y >= 2) & (Y < 10))[..., None]
    layers = tuple(f"View.{layer}.{channel}" for layer in ("Albedo", "Combined") for channel in "RGB")
    cases = {
        "cropped": (exr(LIGHT[2:10, 4:20], x=4, y=2), LIGHT * inset),
        "overscan": (exr(np.pad(LIGHT, ((3, 3), (5, 5), (0, 0)), constant_values=9), x=-5, y=-3), LIGHT),
        "moved": (exr(LIGHT, x=100, y=-7, full_x=100, full_y=-7), LIGHT),
        "with depth": (exr(np.dstack([LIGHT, LIGHT[..., :1] + 5]), ("R", "G", "B", "Z")), LIGHT),
        "Blender's": (exr(np.dstack([LIGHT + 1, LIGHT]), layers), LIGHT),
        "Nuke's": (exr(LIGHT, ("rgba.red", "rgba.green", "rgba.blue")), LIGHT),
        "luminance": (exr(LIGHT[..., ::2], ("Y", "A")), LIGHT[..., 0]),
    }
    check_backdrops(wick, cases, "exr", rtol=1e-3, atol=1e-7)


def test_alpha_multiplies_a_backdrop_once(wick):
    cover = ALPHA[..., None] / 255
    rgba, over_black = np.dstack([RAMP, ALPHA]), linear(RAMP / 255) * cover
    cases = {kind: (saved(rgba, kind, lossless=True), over_black) for kind in ("PNG", "TIFF", "TGA", "WEBP")}
    cases |= {f"grey {kind}": (saved(rgba[..., ::3], kind), over_black[..., 0]) for kind in ("PNG", "TIFF", "TGA")}
    cases["16-bit"] = png(rgba.astype(int) * 257, 16, 6), over_black
    palette = chunk(b"PLTE", RAMP[0].tobytes()) + chunk(b"tRNS", ALPHA[0].tobytes())
    cases["palette"] = png(X, 8, 3, palette), over_black[:1]
    cases["keyed"] = png(RAMP[..., 0], 8, 0, chunk(b"tRNS", b"\0\x32")), linear(RAMP[..., 0] / 255) * (X != 5)
    cases["associated TIFF"] = written(np.dstack([RAMP / 255 * cover, cover]), "tif", "uint16"), over_black
    cases["EXR"] = written(np.dstack([over_black, cover]), "exr", "float"), over_black
    cases["glow with no alpha"] = written(np.dstack([over_black, 0 * cover]), "exr", "float"), over_black
    check_backdrops(wick, cases, "exr", atol=0.005)


@pytest.mark.parametrize("name", ["a.PNG", "a.jpg", "take #1.tif", "0001.exr", "#.webp"])
def test_a_picture_opens_whatever_its_name(wick, name):
    Path(name).write_bytes(saved(NOISE, "TGA"))
    wick("run", scene(name), "-o", "out.png")
    assert image("out.png") == pytest.approx(NOISE / 255, abs=1e-6)


@pytest.mark.parametrize("device", ["cpu", pytest.param("gpu", marks=pytest.mark.on_device)])
def test_textures_and_moving_plates_keep_their_range(wick, device):
    quarters = np.float32([[[40, 2, 0.001, 1], [0.5, 0, 0, 0.5]], [[np.nan, -1, 3, 1], [0, 7, 0, 0]]])
    Path("card.exr").write_bytes(written(quarters.repeat(32, 0).repeat(32, 1), "exr", "float"))
    for number in (1, 2):
        Path(f"plate{number}.exr").write_bytes(written(np.full((2, 2, 3), 4.0 * number), "exr", "half"))
    draw = {"texture": "card.exr", "blend": "alpha", "lit": False}
    card = {"count": 1, "life": 9, "size": 1, "color": 1, "speed": 0, "gravity": [0, 0, 0], "draw": draw}
    camera = {"position": [0, -5, 0], "look_at": [0, 0, 0], "height": 1}
    wick("run", scene("plate#.exr", 2, particles={"card": card}, camera=camera), "-o", "#.exr", "--device", device)
    for number in (1, 2):
        expected = np.nan_to_num(quarters[..., :3]).clip(0) + (1 - quarters[..., 3:]) * 4 * number
        assert image(f"{number}.exr")[4::8, 12:21:8, :3] == pytest.approx(expected, rel=2e-3, abs=1e-6)


def broken_pictures():
    def cut(data):
        return data[: len(data) * 3 // 4]

    jpeg, progressive = saved(NOISE, "JPEG", quality=98), saved(NOISE, "JPEG", progressive=True)
    size = progressive.index(b"\xff\xc2") + 5
    wide = chunk(b"IHDR", struct.pack(">IIBBxxx", 900000, 900000, 8, 2))
    kinds = ("JPEG", "PNG", "TIFF", "TGA", "WEBP")
    return {f"cut {kind}": (cut(saved(NOISE, kind)), "cut short|not a whole") for kind in kinds} | {
        "cut and padded": (cut(jpeg[:20] + bytes(5) + jpeg[20:]), "cut short"),
        "cut and closed": (cut(jpeg) + jpeg[-2:], "cut short"),
        "huge JPEG": (progressive[:size] + b"\xfd\0\xfd\0" + progressive[size + 4 :], "limit of 16384"),
        "huge PNG": (saved(NOISE, "PNG")[:8] + wide + saved(NOISE, "PNG")[33:], "limit of 16384"),
        "text": (b"These words are no picture.\n" * 9, "not a whole PNG, JPEG"),
    }


@pytest.mark.parametrize("name", broken_pictures())
def test_a_broken_picture_is_refused_in_one_line(wick, name):
    data, causes = broken_pictures()[name]
    Path("a.png").write_bytes(data)
    [line] = wick("check", scene("a.png"), status=2).stderr.splitlines()
    assert "render.background: cannot read a.png" in line and any(cause in line for cause in causes.split("|"))


def test_a_cut_exr_is_refused(wick):
    Path("a.exr").write_bytes(written(LIGHT, "exr", "float")[:-40])
    assert "cut short" in wick("check", scene("a.exr"), status=2).stderr


@pytest.mark.parametrize("word", ["blue", "#ff88", "-1"])
def test_a_mistaken_colour_is_told_how_colours_are_written(wick, word):
    assert '"#ff8800" in quotes' in wick("check", scene(word), status=2).stderr


def write_plates(numbers):
    for number in numbers:
        Path(f"plate.{number:04}.png").write_bytes(saved(0 * NOISE + number % 250, "PNG"))


@pytest.mark.parametrize(
    ("pattern", "export", "shown"),
    [
        ("plate.####.png", {}, {1: 999, 2: 1000, 4: 1002, 5: 1002}),
        ("plate.%04d.png", {"first_frame": 1001}, {1001: 1001, 1002: 1002, 1005: 1002}),
        ("plate.$F4.png", {"first_frame": 50}, {50: 999, 51: 1000}),
    ],
)
def test_plates_start_from_the_lowest_or_share_the_outputs_numbers_and_the_last_is_held(wick, pattern, export, shown):
    write_plates(range(999, 1003))
    wick("run", scene(pattern, 5, export=export), "-o", "out.#.png")
    for frame, plate in shown.items():
        assert image(f"out.{frame}.png") == pytest.approx(plate % 250 / 255, abs=1e-6)


def test_a_missing_plate_is_named_before_anything_is_written(wick):
    write_plates([1, 2, 3, 5])
    assert "plate.0004.png is missing" in wick("run", scene("plate.####.png", 5), "-o", "out.#.png", status=2).stderr
    assert not any(name.startswith("out") for name in files())


def test_a_sequence_is_no_texture(wick):
    write_plates([1, 2])
    card = {"card": {"draw": {"texture": "plate.####.png"}}}
    assert "`cells`" in wick("check", scene(0, particles=card), status=2).stderr


def test_the_command_starts_without_the_library_of_pictures():
    assert "OpenImageIO" not in subprocess.check_output(["ldd", WICK], text=True)


def test_the_motion_layer_has_nukes_names_and_directions(wick):
    ball = {"shape": {"type": "sphere", "radius": 0.3}, "position": {"over_time": {0: [-0.1, 0, 0], 1: [0.9, 0, 0.5]}}}
    camera = {"position": [0, -5, 0], "look_at": [0, 0, 0], "height": 1}
    wick("run", scene(0, solids={"ball": ball}, camera=camera), "-o", "a.exr", set=["render.layers=[motion, depth]"])
    names = oiio.ImageInput.open("a.exr").spec().channelnames
    found = dict(zip(names, image("a.exr")[8, 16], strict=True))
    expected = {"forward.u": 1.6, "forward.v": 0.8, "backward.u": -1.6, "backward.v": -0.8, "coverage.A": 1}
    assert set(names) == {*"RGBA", "depth.Z", *expected}
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=0.01)
