"""OpenEXR heightmaps."""

import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from ..support.helpers import hide
from ..support.images import UNIT, centimetres, heights

OpenEXR = pytest.importorskip("OpenEXR")
pytestmark = pytest.mark.usefixtures("in_tmp_path")


def exr(compression="ZIP", **channels):
    header = {"compression": getattr(OpenEXR, f"{compression}_COMPRESSION")}
    OpenEXR.File(header | {"type": OpenEXR.scanlineimage}, channels).write("a.exr")
    return Path("a.exr").read_bytes()


@pytest.mark.parametrize("kind", ["f2", "f4"])
@pytest.mark.parametrize("names", [["Y"], ["R", "G", "B"], ["R"], ["height"], ["A"]])
def test_grey_or_a_lone_channel_is_the_height(names, kind):
    samples = UNIT.astype(kind)
    got = heights("a.exr", exr(**dict.fromkeys(names, samples)))
    assert_array_equal(got, centimetres(samples, 1))


def test_metres_need_their_range_and_what_is_not_finite_is_a_hole():
    samples = np.float32([[np.nan, 12.5], [-3, np.inf]])
    with pytest.raises(ValueError, match=r"a\.exr: .* from -3 to 12\.5.*height_range"):
        heights("a.exr", exr(R=samples, G=samples, B=samples, A=np.ones((2, 2), "f2")))
    assert_array_equal(heights("a.exr", height_range=(0, 100)), [[np.nan, 1250], [-300, np.nan]])


def test_one_of_several_channels_must_be_named():
    with pytest.raises(ValueError, match="in colour"):
        heights("a.exr", exr(R=UNIT, G=0 * UNIT, B=0 * UNIT))
    with pytest.raises(ValueError, match='give channel= one of "flow", "height"'):
        heights("a.exr", exr(height=UNIT, flow=1 - UNIT))
    assert_array_equal(heights("a.exr", channel="height"), centimetres(UNIT, 1))


def test_further_parts_are_told_of():
    parts = [OpenEXR.Part({}, {"Y": UNIT / n}, f"part {n}") for n in (1, 2)]
    OpenEXR.File(parts).write("a.exr")
    with pytest.warns(UserWarning, match=r"a\.exr: only the first"):
        assert_array_equal(heights("a.exr"), centimetres(UNIT, 1))


@pytest.mark.parametrize("compression", ["NO", "RLE", "ZIP", "PIZ", "B44"])
@pytest.mark.parametrize("kind", ["f2", "f4"])
def test_a_cut_or_zeroed_tail_is_an_error(compression, kind, capsys):
    whole = exr(compression, Y=UNIT.astype(kind))
    for lost in 20, 100, 333, len(whole) - 50:
        for content in whole[:-lost], whole[:-lost] + bytes(lost):
            with pytest.raises(ValueError, match=r"a\.exr: .*damaged"):
                heights("a.exr", content)
    assert not capsys.readouterr().out


def test_a_sea_at_the_end_is_no_damage():
    coast = np.repeat(np.linspace(1, -1, 30, dtype="f4").clip(0)[:, None], 30, axis=1)
    assert_array_equal(heights("a.exr", exr("NO", Y=coast)), centimetres(coast, 1))


def test_the_size_limit_goes_by_the_header():
    content = exr(Y=UNIT).replace(struct.pack("<2i", 35, 28), struct.pack("<2i", 10**8, 28))
    with pytest.raises(ValueError, match=r"a\.exr: .*limit"):
        heights("a.exr", content)


def test_without_the_library_the_extra_is_named(monkeypatch):
    hide(monkeypatch, "OpenEXR")
    with pytest.raises(ImportError, match="extra `exr`"):
        heights("a.exr", b"")


def test_a_zeroed_tail_is_an_error_on_an_island_too():
    island = np.pad(UNIT[:, :-1], [(0, 0), (0, 1)])
    whole = exr("PIZ", Y=island)
    assert heights("a.exr", whole).shape == island.shape
    with pytest.raises(ValueError, match="damaged"):
        heights("a.exr", whole[:-40] + bytes(40))
