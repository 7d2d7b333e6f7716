"""TIFF heightmaps, and the ranges of samples that are not a landscape's own."""

import base64
import contextlib
import re
import warnings
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv

from ..support.images import GREY, HILL, UNIT, centimetres, heights, tiff

pytestmark = pytest.mark.usefixtures("in_tmp_path")

PHOTOMETRIC, ORIENTATION, PREDICTOR, COLOR_MAP, EXTRA_SAMPLES = 262, 274, 317, 320, 338
GEO_KEYS, NO_DATA = 34735, 42113
COMPRESSIONS = [None, "tiff_lzw", "tiff_adobe_deflate", "packbits"]
METRES = HILL.astype(np.int32) // 300 - 90


def by_pillow(samples, **options):
    pytest.importorskip("PIL.Image").fromarray(samples).save("a.tif", **options)
    with open("a.tif", "rb") as file:
        return file.read()


@pytest.mark.parametrize("compression", COMPRESSIONS)
@pytest.mark.parametrize(
    ("samples", "white"), [(GREY > 120, 1), (GREY, 255), (HILL, 65535), (UNIT, 1)]
)
def test_what_libtiff_compresses_is_read(samples, white, compression):
    got = heights("a.tiff", by_pillow(samples, compression=compression))
    assert_array_equal(got, centimetres(samples, white))


@pytest.mark.parametrize("compression", ["tiff_lzw", "tiff_adobe_deflate"])
@pytest.mark.parametrize(
    ("samples", "white", "predictor"),
    [(np.dstack([GREY] * 3), 255, 2), (HILL, 65535, 2), (UNIT, 1, 2), (UNIT, 1, 3)],
)
def test_libtiffs_predictors_are_undone(samples, white, predictor, compression):
    content = by_pillow(samples, compression=compression, tiffinfo={PREDICTOR: predictor})
    assert_array_equal(
        heights("a.tif", content), centimetres(np.atleast_3d(samples)[..., 0], white)
    )


def test_pillows_own_limit_on_pixels_does_not_apply(monkeypatch):
    content = by_pillow(HILL, compression="tiff_lzw")
    monkeypatch.setattr("PIL.Image.MAX_IMAGE_PIXELS", 10)
    assert_array_equal(heights("a.tif", content), centimetres(HILL))


def test_a_big_endian_bigtiff_of_float_colours_in_lzw_tiles_that_tifffile_wrote():
    pytest.importorskip("PIL")
    content = base64.b64decode(
        "eNrz9WXQZuBggAEBGM3IwMACZQOZDMxgBiOKGBOYwQSRA6tRAEMGRma4GCMDK5TBhiTGBGWIIolBWYxSMB1gO8CY"
        "URqLmAySXkYoQwOLmC0WO5xQ/AH2M6MzFjEXeHjATEtgdEUXY1jHGIwUBhAIBw0MCs4PX3wBKjaY4WMhYibL3+GS"
        "FPBgkkdbQ4/03AsZc8pshVQmOU64uuvuS/kpXi6LAntMt91OP5UWKPjlmiBfwqFlxTsLc1TMpXtcmhybNab0zvPn"
        "XXbJu3DHYU+VGUU7c9XSVYVm9x44yWG0mGd1RE6Yteq0s+lbonLDdqduu5u/IyYv3Hrptbfle+Lyw3c//fa3/kBC"
        "QYSNmjhv+5Gkwog9aeay/SdSiiJtloXrTj96wAEAhhxTwQ=="
    )
    got = heights("a.tif", zlib.decompress(content), channel="G", height_range=(0, 14))
    assert_allclose(got, [[0, 1, 2], [3, 4, 5]], rtol=1e-7)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("layout", [{}, {"deflate": True, "planar": True}, {"tile": (16, 32)}])
@pytest.mark.parametrize(("colors", "alphas"), [(1, 0), (1, 1), (3, 0), (3, 1)])
@pytest.mark.parametrize(
    ("samples", "white"),
    [
        (HILL, 65535),
        (HILL * np.uint32(65537), 2**32 - 1),
        *((UNIT.astype(kind), 1) for kind in ("f2", "f4", "f8")),
    ],
)
def test_every_type_and_layout_keeps_every_bit(samples, white, colors, alphas, layout, order):
    pixels = np.dstack([samples] * colors + [np.full_like(samples, white)] * alphas)
    content = tiff(pixels, order, **layout, tags={EXTRA_SAMPLES: [2]} if alphas else {})
    assert_array_equal(heights("a.tif", content), centimetres(samples, white))


@pytest.mark.parametrize("depth", [1, 2, 4, 8, 12, 16])
def test_white_may_be_zero_at_every_depth(depth):
    samples, white = HILL[:, :35] >> (16 - depth), 2**depth - 1
    content = tiff(white - samples, ">", depth=depth, tags={PHOTOMETRIC: [0]})
    assert_array_equal(heights("a.tif", content), centimetres(samples, white))


def test_a_palette_keeps_its_16_bits():
    greys = [1000, 40_001, 7, 65535]
    content = tiff(GREY % 4, depth=2, tags={PHOTOMETRIC: [3], COLOR_MAP: greys * 3})
    assert_array_equal(heights("a.tif", content), centimetres(np.array(greys)[GREY % 4]))


@pytest.mark.parametrize(
    ("orientation", "stored"),
    list(
        enumerate(
            [
                HILL,
                np.fliplr(HILL),
                np.rot90(HILL, 2),
                np.flipud(HILL),
                HILL.T,
                np.rot90(HILL),
                np.rot90(HILL, 2).T,
                np.rot90(HILL, -1),
            ],
            start=1,
        )
    ),
)
def test_an_image_is_turned_upright(orientation, stored):
    got = heights("a.tif", tiff(stored, tags={ORIENTATION: [orientation]}))
    assert_array_equal(got, centimetres(HILL))


def test_further_pages_are_told_of():
    second = pytest.importorskip("PIL.Image").fromarray(~GREY)
    with pytest.warns(UserWarning, match=r"a\.tif: only the first"):
        got = heights("a.tif", by_pillow(GREY, save_all=True, append_images=[second]))
    assert_array_equal(got, centimetres(GREY, 255))


def test_an_overview_is_no_further_page():
    content, overview = bytearray(tiff(HILL)), tiff(HILL[:2, :2], tags={254: [1]})
    link = 10 + 12 * content[8]
    content[link : link + 4] = len(content).to_bytes(4, "little")
    assert_array_equal(heights("a.tif", content + overview[8:]), centimetres(HILL))


def test_bands_are_chosen_by_number():
    with pytest.raises(ValueError, match='several channels; give channel= one of "Y", "2"'):
        heights("a.tif", tiff(np.dstack([HILL, ~HILL]), tags={EXTRA_SAMPLES: [0]}))
    assert_array_equal(heights("a.tif", channel="2"), centimetres(~HILL))


def test_floats_that_are_not_from_0_to_1_need_their_range():
    with pytest.raises(
        ValueError, match=r"a\.tif: .* not from 0 to 1; give height_range.*\(0, 100\)"
    ):
        heights("a.tif", tiff(METRES.astype("f4")))
    assert_array_equal(heights("a.tif", height_range=(0, 100)), 100 * METRES)


def test_floats_that_overshoot_a_little_are_not_cut_off():
    samples = np.array([[-0.01, 0], [1, 1.01]])
    assert_array_equal(heights("a.tif", tiff(samples)), centimetres(samples, 1))


def test_a_range_gives_the_heights_of_black_and_white():
    got = heights("a.tif", tiff(np.uint8([[0, 51], [204, 255]])), height_range=(-500, 2000))
    assert_allclose(got, [[-500, 0], [1500, 2000]], atol=1e-9)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", ["i1", "i2", "i4"])
def test_signed_samples_are_doubtful_without_a_range(kind, order):
    with pytest.warns(UserWarning, match=r"a\.tif: its int\d+ samples.*height_range"):
        got = heights("a.tif", tiff(METRES.astype(kind), order))
    limits = np.iinfo(kind)
    assert_allclose(
        got, centimetres(METRES - float(limits.min), limits.max - limits.min), atol=1e-9
    )
    assert_array_equal(heights("a.tif", height_range=(0, 100)), 100 * METRES)


@pytest.mark.parametrize("kind", ["i4", "u4"])
def test_16_bit_samples_held_in_32_are_read_as_such(kind):
    with pytest.warns(UserWarning, match="taken for 16-bit"):
        assert_array_equal(heights("a.tif", tiff(HILL.astype(kind))), centimetres(HILL))


def test_a_geotiffs_integers_may_be_metres():
    with pytest.warns(UserWarning, match=r"\(0, 6553500\) if they are metres"):
        heights("a.tif", tiff(HILL, tags={GEO_KEYS: [1, 1, 0, 0]}))
    assert_array_equal(heights("a.tif", height_range=(0, 6553500)), 100.0 * HILL)


@pytest.mark.parametrize(
    ("kind", "mark", "text"),
    [
        ("i2", -32768, b"-32768"),
        ("f4", -9999, b"-9999"),
        ("f4", np.nan, b"nan"),
        ("f4", np.finfo("f4").min, b"-3.40282e+38"),
    ],
)
def test_no_data_makes_holes(kind, mark, text):
    samples = np.where(GREY == 120, mark, METRES).astype(kind)
    got = heights("a.tif", tiff(samples, tags={NO_DATA: text + b"\0"}), height_range=(0, 100))
    assert_array_equal(got, np.where(GREY == 120, np.nan, 100 * METRES))


def test_an_undeclared_mark_for_no_data_is_told_of():
    content = tiff(np.float32([[5, -9999], [6, 7]]))
    with pytest.warns(UserWarning, match=r"a\.tif: .*give no_data=-9999"):
        heights("a.tif", content, height_range=(0, 1))
    assert_array_equal(heights("a.tif", height_range=(0, 1), no_data=-9999), [[5, np.nan], [6, 7]])


@pytest.mark.parametrize("compression", [*COMPRESSIONS, "deflate after the directory"])
def test_a_cut_or_zeroed_tail_is_a_quiet_error(compression, capfd):
    is_ours = compression not in COMPRESSIONS
    whole = tiff(HILL, deflate=True) if is_ours else by_pillow(HILL, compression=compression)
    for lost in 40, 100, 333, 1000:
        for content in whole[:-lost], whole[:-lost] + bytes(lost):
            with pytest.raises(ValueError, match=r"a\.tif: .*damaged"):
                heights("a.tif", content)
    assert capfd.readouterr() == ("", "")


def test_a_margin_of_zeros_is_only_doubtful():
    with pytest.warns(UserWarning, match="last 72 samples drop to zero; give no_data=0"):
        heights("a.tif", tiff(np.pad(HILL, [(0, 2), (0, 0)])))
    assert np.isnan(heights("a.tif", no_data=0)).sum() == 72


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ({256: [2**30], 257: [2**30]}, "limit"),
        ({257: [50]}, "strips or tiles are missing"),
        ({256: [37]}, "too few samples"),
        ({259: [7]}, "photographs"),
        ({PHOTOMETRIC: [5]}, "neither grey nor RGB"),
        ({339: [6]}, "unknown kind"),
    ],
)
def test_what_cannot_be_read_is_named(tags, message):
    with pytest.raises(ValueError, match=rf"a\.tif: .*{message}"):
        heights("a.tif", tiff(HILL, tags=tags))


@given(st.dictionaries(st.integers(0, 200), st.integers(0, 255), max_size=4), st.booleans())
def test_a_scrambled_directory_raises_nothing_but_a_value_error(changes, deflate):
    dv.set_size_limit(10**7)
    content = bytearray(tiff(np.dstack([HILL] * 3), deflate=deflate, tile=(16, 16)))
    for place, byte in changes.items():
        content[place] = byte
    with warnings.catch_warnings(), contextlib.suppress(ValueError):
        warnings.simplefilter("ignore", UserWarning)
        heights("a.tif", content)


def test_a_zeroed_tail_is_told_of_on_ground_with_a_black_border():
    whole = by_pillow(np.pad(HILL, [(0, 0), (1, 0)]))
    with pytest.warns(UserWarning, match="it looks damaged"):
        heights("a.tif", whole[:-300] + bytes(300))


def test_zeros_are_ground_if_a_checksum_or_the_caller_says_so():
    samples = HILL.copy()
    samples[-1, -30:] = 0
    assert_array_equal(heights("a.tif", tiff(samples, deflate=True)), centimetres(samples))
    assert_array_equal(heights("a.tif", tiff(samples), no_data=-1), centimetres(samples))


@pytest.mark.parametrize(("kind", "mark"), [("f4", 2.0**127), ("i2", 32767)])
def test_a_high_mark_for_no_data_is_told_of(kind, mark):
    content = tiff(np.array([[1, 2], [3, mark]], kind))
    with pytest.warns(UserWarning, match=re.escape(f"no_data={float(mark)}")):
        heights("a.tif", content, height_range=(0, 100))
