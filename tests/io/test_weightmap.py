"""Masks from painted images, and to weight layers."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest

import directive as dv

from ..support.images import GREY, HILL, UNIT, png, tiff

Image = pytest.importorskip("PIL.Image")
pytestmark = pytest.mark.usefixtures("in_tmp_path")

BOX = (0, 0), (100, 100)
FULL = np.full_like(GREY, 255)
STROKES = np.where(GREY > 130, GREY, 0).astype(np.uint8)
COLOR = np.dstack([GREY, 255 - GREY, GREY // 2])


def read(name, content=None, **options):
    if content is not None:
        Path(name).write_bytes(content)
    return dv.Mask.read(name, BOX, **options).values


def saved(name, pixels, mode=None, **options):
    image = Image.fromarray(pixels)
    image.convert(mode or image.mode).save(name, **options)
    return name


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [
        *((suffix, mode) for suffix in ("png", "tif", "TGA") for mode in ("L", "LA", "P", "RGBA")),
        *((suffix, mode) for suffix in ("bmp", "dds") for mode in ("L", "RGB", "RGBA")),
        ("gif", "L"),
        ("gif", "RGB"),
        ("webp", "RGB"),
        ("tif", "CMYK"),
    ],
)
def test_grey_is_the_same_in_every_format_and_mode(suffix, mode):
    np.testing.assert_array_equal(read(saved(f"a.{suffix}", GREY, mode, lossless=True)), GREY / 255)


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.png", {}), ("a.bmp", {}), ("a.tif", {}), ("a.tif", {"compression": "group4"})],
)
def test_one_bit_is_zero_or_one(name, options):
    np.testing.assert_array_equal(read(saved(name, GREY > 130, **options)), GREY > 130)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
@pytest.mark.parametrize("name", ["a.jpg", "a.jpeg", "a.tif"])
def test_jpeg_is_as_close_as_its_compression(name, mode):
    saved(name, GREY, mode, quality=98, compression="jpeg")
    np.testing.assert_allclose(read(name), GREY / 255, 0, 3 / 255)


def test_a_photoshop_document_gives_its_flattened_copy():
    header = struct.pack(">4sH6xHIIHH", b"8BPS", 1, 3, *GREY.shape, 8, 3)
    content = header + bytes(14) + np.moveaxis(COLOR, 2, 0).tobytes()
    np.testing.assert_array_equal(read("a.psd", content, channel="G"), COLOR[..., 1] / 255)


@pytest.mark.parametrize("depth", [2, 4, 8, 16])
def test_white_is_one_whatever_the_depth(depth):
    samples = HILL >> 16 - depth
    samples[0, 0] = white = 2**depth - 1
    np.testing.assert_array_equal(read("a.png", png(samples, depth, 0)), samples / white)


def test_colour_keeps_sixteen_bits():
    pixels = np.dstack([HILL] * 3)
    for name, content in ("a.png", png(pixels, 16, 2)), ("a.tif", tiff(pixels)):
        np.testing.assert_array_equal(read(name, content), HILL / 65535)


def test_floats_are_cut_off_with_a_warning():
    np.testing.assert_array_equal(read("a.tif", tiff(UNIT)), UNIT)
    with pytest.warns(UserWarning, match="cut off at 0 and 1"):
        np.testing.assert_array_equal(read("a.tif", tiff(UNIT * 2)), (UNIT * 2).clip(0, 1))


def test_integers_without_a_usual_white_get_the_nearest():
    with pytest.warns(UserWarning, match="255 was taken for white"):
        np.testing.assert_array_equal(read("a.tif", tiff(GREY.astype(np.int32))), GREY / 255)


def test_an_exr_has_its_strokes_multiplied_by_their_alpha():
    exr, alpha = pytest.importorskip("OpenEXR"), (STROKES / 255).astype(np.float32)
    exr.File({"type": exr.scanlineimage}, dict.fromkeys("RGBA", alpha)).write("a.exr")
    np.testing.assert_array_equal(read("a.exr"), alpha)


@pytest.mark.parametrize("name", ["a.png", "a.tga", "a.tif"])
def test_colour_gives_its_luma_or_the_channel_named(name):
    saved(name, COLOR)
    for channel in None, "Y":
        np.testing.assert_allclose(read(name, channel=channel), COLOR @ (0.299, 0.587, 0.114) / 255)
    for place, channel in enumerate("RGB"):
        np.testing.assert_array_equal(read(name, channel=channel), COLOR[..., place] / 255)
    with pytest.raises(ValueError, match="no channel 'A'"):
        read(name, channel="A")


@pytest.mark.parametrize("unseen", [0, 255])
def test_strokes_of_one_shade_are_read_from_the_alpha(unseen):
    def layer(ink):
        colors = np.where(STROKES[..., None] > 0, ink, unseen).astype(np.uint8)
        return saved("a.png", np.dstack([colors, STROKES]))

    np.testing.assert_array_equal(read(layer((255, 255, 255))), STROKES / 255)
    for ink in (0, 0, 0), (255, 0, 0):
        with pytest.warns(UserWarning, match="strokes of one shade"):
            np.testing.assert_array_equal(read(layer(ink)), STROKES / 255)


@pytest.mark.parametrize(
    "alpha", [STROKES, 0 * FULL, FULL // 2, FULL - GREY, FULL // 50 + GREY % 2]
)
def test_other_transparency_is_ignored_with_a_warning(alpha):
    name = saved("a.tga", np.dstack([GREY, GREY, GREY, alpha]))
    with pytest.warns(UserWarning, match="transparency was ignored"):
        np.testing.assert_array_equal(read(name), GREY / 255)
    np.testing.assert_array_equal(read(name, channel="Y"), GREY / 255)
    np.testing.assert_array_equal(read(name, channel="A"), alpha / 255)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_a_picture_is_turned_as_a_viewer_turns_it(name, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    with Image.open(saved(name, GREY, exif=exif, lossless=True)) as image:
        shown = pytest.importorskip("PIL.ImageOps").exif_transpose(image).convert("L")
    assert shown.size == (GREY.shape if orientation > 4 else GREY.shape[::-1])
    np.testing.assert_array_equal(read(name), np.asarray(shown) / 255)


def test_exif_that_cannot_be_read_is_passed_over():
    np.testing.assert_array_equal(read("a.png", png(GREY, 8, 0, eXIf=b"II*\0\xff")), GREY / 255)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tga", "bmp", "gif", "webp", "dds", "tif"])
def test_a_file_that_is_cut_short_is_named(suffix):
    content = Path(saved(f"a.{suffix}", COLOR)).read_bytes()
    for size in 0, 9, 30, len(content) // 2, len(content) * 9 // 10:
        with pytest.raises(ValueError, match=rf"^a\.{suffix}: "):
            read(f"a.{suffix}", content[:size])


def test_a_missing_file_and_an_unknown_format():
    with pytest.raises(FileNotFoundError):
        read("a.jpg")
    with pytest.raises(ValueError, match=r"must end in \.png, .*\.tga"):
        read("a.kra", b"")


def test_a_weight_layer_is_eight_bits_of_grey_with_the_lowest_y_first():
    mask = dv.Mask([[0, 0.5, 1], [0.001, 0.003, 0.2]], BOX)
    levels = [[0, 128, 255], [0, 1, 51]]
    mask.write("a.png")
    with Image.open("a.png") as image:
        assert (image.mode, np.asarray(image).tolist()) == ("L", levels)
    mask.write("a.r8")
    assert list(Path("a.r8").read_bytes()) == [*levels[0], *levels[1]]
    assert json.loads(Path("a.json").read_text()) == {"width": 3, "height": 2, "bpp": 8}


@pytest.mark.parametrize("name", ["a.png", "a.r8", "a.raw"])
def test_every_level_comes_back(name):
    mask = dv.Mask(np.arange(256).reshape(8, 32).T / 255, BOX)
    mask.write(name)
    assert dv.Mask.read(name, BOX) == mask


@pytest.mark.parametrize(
    ("value", "name", "message"),
    [(1.1, "a.png", "clamp=True"), (np.nan, "a.png", "values"), (1, "a.jpg", "must end in")],
)
def test_what_a_layer_cannot_hold_leaves_the_old_file(value, name, message):
    Path(name).write_bytes(b"old")
    with pytest.raises(ValueError, match=message):
        dv.Mask([[0, value], [0, 0]], BOX).write(name)
    assert Path(name).read_bytes() == b"old"


def test_clamp_cuts_off():
    dv.Mask([[-np.inf, -3], [7, np.inf]], BOX).write("a.png", clamp=True)
    assert read("a.png").tolist() == [[0, 0], [1, 1]]
