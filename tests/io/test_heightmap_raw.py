"""Reading raw heightmaps."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import directive as dv

from ..support.images import GREY, HILL, UNIT, centimetres, heights

pytestmark = pytest.mark.usefixtures("in_tmp_path")

SQUARE = HILL[:, :29].astype("<u2")
NOISE = np.random.default_rng(0).integers(65536, size=(29, 29))


def describe(encoding="utf-8", **fields):
    Path("a.json").write_text(json.dumps(fields), encoding)


@pytest.mark.parametrize(
    ("name", "samples", "white"),
    [("a.r8", GREY, 255), ("a.R16", HILL, 65535), ("a.raw", HILL, 65535), ("a.r32", UNIT, 1)],
)
def test_the_suffix_gives_the_depth(name, samples, white):
    assert_array_equal(heights(name, samples[:, :29]), centimetres(samples[:, :29], white))


@pytest.mark.parametrize(("byte_order", "mark"), [("little", "<"), ("big", ">")])
@pytest.mark.parametrize(
    ("samples", "white"),
    [(GREY, 255), (HILL, 65535), (HILL * np.uint32(65537), 2**32 - 1), (UNIT, 1)],
)
def test_options_give_the_type_and_the_order(samples, white, byte_order, mark):
    stored = samples.astype(samples.dtype.newbyteorder(mark))
    options = {"sample_type": samples.dtype.name, "byte_order": byte_order, "shape": (29, 36)}
    assert_array_equal(heights("a.raw", stored, **options), centimetres(samples, white))


@pytest.mark.parametrize(
    "samples",
    [SQUARE, SQUARE // 99 + 32768, SQUARE.clip(33_000) - 33_000, np.full((9, 9), 32768)],
    ids=["hill", "gentle", "coast", "sea level"],
)
def test_swapped_bytes_are_told_of_until_the_order_is_given(samples):
    with pytest.warns(UserWarning, match=r'a\.r16: .*byte-swapped; give byte_order="big"'):
        got = heights("a.r16", samples.astype(">u2"))
    assert_array_equal(got, centimetres(samples.astype("u2").byteswap()))
    assert_array_equal(heights("a.r16", byte_order="little"), got)


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros((29, 29)),
        np.full((29, 29), 32768),
        NOISE,
        NOISE % 3 + 32767,
        (NOISE > 30_000) * 65535,
        (SQUARE >> 8) * 257,
        (SQUARE >> 8) * 256,
        np.tile(np.arange(29) * 2049, (29, 1)),
        np.pad(SQUARE, 2),
        ((SQUARE - 30_000.0) * 40).clip(0, 65535),
    ],
)
def test_honest_ground_gets_no_warning(samples):
    assert_array_equal(heights("a.r16", samples.astype("<u2")), centimetres(samples.astype("u2")))


@pytest.mark.parametrize(
    "samples", [UNIT.astype(">f4"), GREY.astype(">f4"), HILL.astype("u4"), HILL * np.uint32(65537)]
)
def test_bytes_that_are_no_floats_are_refused(samples):
    with pytest.raises(ValueError, match=r"a\.r32: .*byte_order.*sample_type"):
        heights("a.r32", samples, shape=(29, 36), height_range=(0, 1))


def test_8_bits_that_fit_16_are_told_of():
    with pytest.warns(UserWarning, match=r'a\.raw: .*8-bit ones; give sample_type="uint8"'):
        assert heights("a.raw", GREY[:18]).shape == (18, 18)
    assert heights("a.raw", sample_type="uint16").shape == (18, 18)


@pytest.mark.parametrize(
    ("size", "shape", "message"),
    [
        (33 * 33, None, '33 by 33 8-bit samples, for which give sample_type="uint8"'),
        (4 * 33 * 33, None, "33 by 33 32-bit"),
        (3 * 33 * 33, None, "33 by 33 8-bit RGB"),
        (3 * 5 * 7, (5, 7), "are not 5 by 7 16-bit samples; it would fit 5 by 7 8-bit RGB"),
        (2 * 5 * 7, None, r"give shape=\(rows, columns\)"),
        (0, None, "0 bytes are no square"),
    ],
)
def test_a_size_that_does_not_fit_names_what_would(size, shape, message):
    with pytest.raises(ValueError, match=rf"a\.raw: .*{message}"):
        heights("a.raw", bytes(size), shape=shape)


def test_a_zeroed_tail_is_told_of():
    with pytest.warns(UserWarning, match=r"a\.r16: it looks damaged, as its last 50 samples"):
        heights("a.r16", SQUARE.tobytes()[:-100] + bytes(100))


def test_the_size_limit_comes_first():
    dv.set_size_limit(8 * 29 * 29 - 1)
    with pytest.raises(ValueError, match=r"a\.r16: .*limit"):
        heights("a.r16", SQUARE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("samples", "white"), [(GREY, 255), (HILL, 65535)])
def test_the_editors_json_gives_shape_and_depth_even_if_a_square_fits(samples, white, encoding):
    describe(encoding, width=36, height=9, bpp=8 * samples.itemsize)
    assert_array_equal(heights("a.raw", samples[:9]), centimetres(samples[:9], white))


def test_a_json_that_does_not_fit_is_named():
    describe(width=36, height=30, bpp=16)
    with pytest.raises(ValueError, match=r"a\.r16: .*a\.json gives the shape \(30, 36\)"):
        heights("a.r16", HILL)
    assert_array_equal(heights("a.r16", shape=(29, 36)), centimetres(HILL))
    with pytest.warns(UserWarning, match=r"a\.r16: read as a square, though a\.json gives"):
        assert_array_equal(heights("a.r16", SQUARE), centimetres(SQUARE))


def test_a_shape_that_contradicts_a_fitting_json_is_obeyed_with_a_warning():
    describe(width=29, height=36, bpp=16)
    with pytest.warns(UserWarning, match=r"though a\.json gives the shape \(36, 29\)"):
        assert_array_equal(heights("a.r16", HILL, shape=(29, 36)), centimetres(HILL))


@pytest.mark.parametrize("other", [b"[]", b"\xff{", b"[" * 9999, b'[{"width": 3}]'], ids=len)
def test_another_kind_of_json_is_passed_over(other):
    Path("a.json").write_bytes(other)
    assert_array_equal(heights("a.r16", SQUARE), centimetres(SQUARE))
    assert_array_equal(heights("a.r16", HILL, shape=(29, 36)), centimetres(HILL))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.jpg", {}, r"must end in \.png, \.tif"),
        ("a.png", {"byte_order": "big"}, "leave them out"),
        ("a.raw", {"byte_order": ">"}, "byte_order must be 'little' or 'big'"),
        ("a.raw", {"sample_type": "u2"}, "sample_type must be"),
        ("a.raw", {"height_range": 5}, "height_range must be"),
        ("a.raw", {"height_range": (0, np.nan)}, "height_range must be"),
    ],
)
def test_bad_options_are_named(name, options, message):
    with pytest.raises(ValueError, match=message):
        heights(name, SQUARE, **options)


@pytest.mark.parametrize("text", ['{"width": 64, "height": 16}', '{"width": 64, "hei'])
def test_a_json_that_is_meant_to_give_the_size_but_cannot_is_told_of(text):
    Path("a.json").write_text(text)
    with pytest.warns(UserWarning, match=r"as a square, because a\.json .* shape="):
        heights("a.r16", bytes(2 * 64 * 16))
    assert heights("a.r16", shape=(16, 64)).shape == (16, 64)


def test_8_bits_that_were_widened_and_swapped_are_told_of():
    with pytest.warns(UserWarning, match="byte-swapped"):
        heights("a.r16", (SQUARE & 0xFF00).astype(">u2").tobytes())


def test_floats_whose_size_fits_16_bits_are_told_of():
    with pytest.warns(UserWarning, match='sample_type="float32"'):
        heights("a.raw", (SQUARE[:14, :28] / 65535).astype("<f4").tobytes())
