"""PNG heightmaps, and what all images share: colour, channels and transparency."""

import struct
import zlib

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import directive as dv

from ..support.images import GREY, HILL, centimetres, heights, png

Image = pytest.importorskip("PIL.Image")
pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("depth", [1, 2, 4, 8, 16])
@pytest.mark.parametrize("shape", [(2, 3), (29, 35)])
def test_grey_of_every_depth_spans_the_whole_range(shape, depth, interlaced):
    samples = np.random.default_rng(0).integers(2**depth, size=shape)
    got = heights("a.png", png(samples, depth, 0, interlaced=interlaced))
    assert_array_equal(got, centimetres(samples, 2**depth - 1))


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(("samples", "depth"), [(GREY, 8), (HILL, 16)])
@pytest.mark.parametrize(("color_type", "colors", "alphas"), [(2, 3, 0), (4, 1, 1), (6, 3, 1)])
def test_grey_in_other_modes_keeps_every_bit(
    color_type, colors, alphas, samples, depth, interlaced
):
    white = 2**depth - 1
    pixels = np.dstack([samples] * colors + [np.full_like(samples, white)] * alphas)
    got = heights("a.PNG", png(pixels, depth, color_type, interlaced=interlaced))
    assert_array_equal(got, centimetres(samples, white))


@pytest.mark.parametrize("depth", [2, 4, 8])
def test_a_palette_gives_its_greys_and_may_have_unused_colours(depth):
    palette = bytes([200] * 3 + [7] * 3 + [90] * 3 + [255, 0, 0])
    got = heights("a.png", png(GREY % 3, depth, 3, PLTE=palette))
    assert_array_equal(got, centimetres(np.array([200, 7, 90])[GREY % 3], 255))
    with pytest.raises(ValueError, match="palette is too short"):
        heights("a.png", png(GREY % 3, depth, 3, PLTE=palette[:6]))


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA", "P"])
def test_what_pillow_saves_is_read(name, mode):
    Image.fromarray(GREY).convert(mode).save(name)
    assert_array_equal(heights(name), centimetres(GREY, 255))


def test_of_channels_that_nearly_agree_the_middle_one_is_read():
    close = np.random.default_rng(0).permuted(np.dstack([GREY - 1, GREY, GREY + 1]), axis=2)
    assert_array_equal(heights("a.png", png(close, 8, 2)), centimetres(GREY, 255))
    with pytest.warns(UserWarning, match=r"a\.png: it is not quite grey.* 4 apart.*channel="):
        got = heights("a.png", png(np.dstack([GREY, GREY + 4, GREY]), 8, 2))
    assert_array_equal(got, centimetres(GREY, 255))


def test_colour_is_refused_until_a_channel_is_named():
    with pytest.raises(ValueError, match=r'a\.png: it is in colour.*channel= one of "R", "G", "B"'):
        heights("a.png", png(np.dstack([HILL, HILL // 2, HILL // 3]), 16, 2))
    for divisor, channel in enumerate("RGB", 1):
        assert_array_equal(heights("a.png", channel=channel), centimetres(HILL // divisor))
    with pytest.raises(ValueError, match="no channel 'A'"):
        heights("a.png", channel="A")


def test_a_grey_image_answers_to_the_name_of_a_colour():
    assert_array_equal(heights("a.png", png(HILL, 16, 0), channel="R"), centimetres(HILL))


@pytest.mark.parametrize(
    "content",
    [
        png(np.dstack([GREY, GREY, GREY, 255 * (GREY != 120)]), 8, 6),
        png(GREY, 8, 0, tRNS=struct.pack(">H", 120)),
        png(GREY, 8, 3, PLTE=bytes(i // 3 for i in range(768)), tRNS=b"\xff" * 120 + b"\0"),
    ],
    ids=["alpha", "key", "palette"],
)
def test_transparency_is_ignored_with_a_warning(content):
    with pytest.warns(UserWarning, match=r'a\.png: it has transparent pixels.*channel="Y"'):
        assert_array_equal(heights("a.png", content), centimetres(GREY, 255))
    assert_array_equal(heights("a.png", channel="Y"), centimetres(GREY, 255))
    assert_array_equal(heights("a.png", channel="A"), centimetres(GREY != 120, 1))


def test_an_animation_gives_its_first_frame_with_a_warning():
    Image.fromarray(GREY).save("a.png", save_all=True, append_images=[Image.fromarray(~GREY)])
    with pytest.warns(UserWarning, match=r"a\.png: only the first"):
        assert_array_equal(heights("a.png"), centimetres(GREY, 255))


def test_every_cut_zeroed_tail_and_changed_byte_is_an_error():
    whole = png(HILL[:6, :6], 16, 0)
    for at in range(len(whole)):
        changed = whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :]
        for content in whole[:at], whole[:at].ljust(len(whole), b"\0"), changed:
            with pytest.raises(ValueError, match=r"a\.png: (the image is damaged|not a PNG)"):
                heights("a.png", content)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"size": (36, 30)}, "last rows are missing"),
        ({"size": (36, 28)}, "more samples"),
        ({"edit": lambda data: data[:-4]}, "break off"),
        ({"edit": lambda data: data[:-4] + bytes(4)}, "incorrect data check"),
        ({"edit": lambda data: zlib.compress(b"\7" + zlib.decompress(data)[1:])}, "damaged"),
        ({"size": (2**20, 2**20)}, "limit"),
        ({"size": (0, 29)}, "header is not valid"),
    ],
)
def test_faults_inside_sound_chunks_are_errors(fault, message):
    with pytest.raises(ValueError, match=rf"a\.png: .*{message}"):
        heights("a.png", png(HILL, 16, 0, **fault))


def test_a_single_row_is_refused_by_name():
    with pytest.raises(ValueError, match=r"a\.png: expected at least 2 rows"):
        heights("a.png", png(HILL[:1], 16, 0))


def test_a_written_png_has_16_bits_and_rows_along_y(tmp_path):
    dv.Heightfield(centimetres(HILL) / 2).write("a.png", z_scale=50)
    assert (tmp_path / "a.png").read_bytes()[16:26] == struct.pack(">IIBB", 36, 29, 16, 0)
    with Image.open("a.png") as stored:
        assert_array_equal(stored, HILL)
    back = dv.Heightfield.read("a.png", z_scale=50, origin=(1, 2, 3), spacing=4)
    assert back == dv.Heightfield(centimetres(HILL) / 2, origin=(1, 2, 3), spacing=4)
    assert not back.heights.flags.writeable
