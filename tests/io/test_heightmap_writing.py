"""Writing heightmaps that Unreal can import: their samples, their .json and their sizes."""

import ast
import errno
import json
import os
import re
import struct
from pathlib import Path

import numpy as np
import pytest

import directive as dv

from ..support.helpers import peak_bytes

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def flat(rows, columns):
    return dv.Heightfield(np.zeros((rows, columns)))


def described():
    return json.loads(Path("a.json").read_text())


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_samples_have_the_engines_base_and_scale():
    content = struct.pack("<4H", 0, 32768, 32896, 65535) * 16
    Path("a.r16").write_bytes(content)
    ground = dv.Heightfield.read("a.r16")
    assert ground.heights[0, :4].round(1).tolist() == [-25600, 0, 100, 25599.2]
    ground.write("b.r16")
    assert files() == {"a.r16": content, "b.r16": content}


def test_heights_are_rounded_to_the_nearest_sample():
    dv.Heightfield(np.tile([0, 0.2, 0.1, -0.2], (8, 2))).write("a.r16", z_scale=50)
    assert struct.unpack_from("<4H", files()["a.r16"]) == (32768, 32769, 32768, 32767)


def test_heights_that_do_not_fit_name_their_scale_and_leave_the_file():
    alps = dv.Heightfield(51_000 * np.eye(8))
    Path("a.r16").write_bytes(b"old")
    with pytest.raises(ValueError, match="give z_scale=200 or more"):
        alps.write("a.r16")
    with pytest.raises(ValueError, match=r"heights\[0, 1\] must be finite"):
        dv.Heightfield([[0, np.nan], [0, 0]]).write("a.r16")
    assert files() == {"a.r16": b"old"}
    alps.write("a.r16", clamp=True)
    assert files()["a.r16"][-2:] == b"\xff\xff"


@pytest.mark.parametrize(("name", "most_bytes"), [("a.r16", 1), ("a.png", 3)])
def test_a_large_heightmap_is_written_whole_without_a_copy_in_doubles(name, most_bytes):
    if name == "a.png":
        pytest.importorskip("PIL.Image")
    samples = np.arange(1009 * 1513).reshape(1009, 1513) % 65536
    ground = dv.Heightfield((samples - 32768) * (100 / 128))
    flat(8, 8).write(name)  # loads what it needs
    assert peak_bytes(lambda: ground.write(name)) < most_bytes * samples.size
    assert peak_bytes(lambda: dv.Heightfield.read(name)) < 12 * samples.size
    assert dv.Heightfield.read(name) == ground


@pytest.mark.parametrize(("name", "rows"), [("a.r16", 8), ("a.raw", 8), ("a.raw", 15)])
def test_a_raw_and_an_oblong_r16_get_the_editors_json(name, rows):
    flat(rows, 15).write(name)
    assert described() == {"width": 15, "height": rows, "bpp": 16}
    assert dv.Heightfield.read(name) == flat(rows, 15)


@pytest.mark.parametrize("shape", [(15, 8), (22, 22)])
def test_the_json_is_kept_current_with_its_other_fields(shape):
    Path("a.json").write_text('{"width": 15, "height": 8, "bpp": 8, "by": "me"}')
    Path("a.r16").write_bytes(bytes(15 * 8))
    flat(*shape).write("a.r16")
    assert described() == {"width": shape[1], "height": shape[0], "bpp": 16, "by": "me"}


@pytest.mark.parametrize("columns", [8, 15])
@pytest.mark.parametrize("other", [b'[{"Name": "oak"}]', b"", b'{"width": 8, "height": 8}'])
def test_another_kind_of_json_is_never_replaced(other, columns):
    Path("a.json").write_bytes(other)
    with pytest.warns(UserWarning, match=r"a\.r16: Unreal will take a\.json .* another name"):
        flat(8, columns).write("a.r16")
    assert files() == {"a.json": other, "a.r16": b"\0\x80" * 8 * columns}


def test_a_weightmaps_json_is_never_replaced():
    Path("a.r8").write_bytes(bytes(8 * 15))
    Path("a.json").write_text('{"width": 15, "height": 8, "bpp": 8}')
    with pytest.warns(UserWarning, match="was left alone"):
        flat(8, 15).write("a.r16")
    assert described()["bpp"] == 8


def test_two_raw_files_share_a_json_while_they_have_one_shape():
    flat(8, 8).write("a.r16")
    flat(8, 8).write("a.raw")
    with pytest.warns(UserWarning, match=r"size of a\.r16.* with shape=\(8, 8\)"):
        flat(8, 15).write("a.raw")
    flat(8, 15).write("a.r16")
    with pytest.warns(UserWarning, match=r"size of a\.raw.* with shape=\(8, 15\)"):
        flat(15, 8).write("a.r16")
    assert described() == {"width": 8, "height": 15, "bpp": 16}


@pytest.mark.parametrize("columns", [8, 15], ids=["alone", "with a json"])
@pytest.mark.parametrize("failing", [1, 2])
def test_a_full_disk_leaves_the_old_pair(failing, columns, monkeypatch):
    flat(8, columns).write("a.r16")
    before, calls = files(), []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == failing:
            raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="full"):
        flat(22, 8).write("a.r16")
    assert files() == before


def test_a_table_that_would_be_taken_for_a_heightmaps_json_is_told_of():
    flat(8, 8).write("a.r16")
    dv.io.write("a.csv", [(0, 0, 0)])
    dv.io.write("b.json", [(0, 0, 0)])
    with pytest.warns(UserWarning, match=r"a\.json: Unreal will take this for the size of a\.r16"):
        dv.io.write("a.json", [(0, 0, 0)])
    os.remove("a.json")
    flat(8, 15).write("a.r16")
    with pytest.warns(UserWarning, match=r"replaces the file that gave shape=\(8, 15\)"):
        dv.io.write("a.json", [(0, 0, 0)])


def fits(rows, columns):
    sizes = [quads * sections for quads in (7, 15, 31, 63, 127, 255) for sections in (1, 2)]
    return any((rows - 1) % size == (columns - 1) % size == 0 for size in sizes)


@pytest.mark.parametrize("shape", [(127, 127), (253, 505), (1009, 1009), (256, 511), (8, 1793)])
def test_a_shape_that_fits_gets_no_warning(shape):
    flat(*shape).write("a.r16")


@pytest.mark.parametrize("side", [2, 33, 129, 257, 513, 1025])
def test_a_side_that_would_be_padded_is_told_of_with_the_nearest_that_fit(side):
    with pytest.warns(UserWarning, match=r"a\.r16: .* Unreal will pad it about its centre") as told:
        flat(side, side).write("a.r16")
    below = [each for each in range(2, side) if fits(each, each)]
    above = [each for each in range(side, 1100) if fits(each, each)]
    nearest = below[-1:] + above[:1]
    assert str(told[0].message).endswith(" or ".join(f"({each}, {each})" for each in nearest))
    assert dv.Heightfield.read("a.r16") == flat(side, side)


def test_the_advice_about_padding_settles_it():
    with pytest.warns(UserWarning, match=r"resample\(shape\).* crop\(bounds\).* \(128, 128\)"):
        flat(129, 129).write("a.r16")
    flat(129, 129).resample((128, 128)).write("a.r16")
    flat(129, 129).crop(((0, 0), (12_700, 12_700))).write("a.r16")


def test_both_sides_must_suit_one_size_of_component():
    with pytest.warns(UserWarning, match="pad") as told:
        flat(64, 256).write("a.r16")  # 63 and 255 quads
    _, *named = map(ast.literal_eval, re.findall(r"\(\d+, \d+\)", str(told[0].message)))
    assert [fits(*shape) for shape in named] == [True, True]


def test_settings_with_a_width_and_a_height_are_another_kind_of_json():
    settings = '{"width": 1920, "height": 1080, "bpp": 32, "fullscreen": true}'
    Path("a.json").write_text(settings)
    with pytest.warns(UserWarning, match=r"a\.json .* something else"):
        flat(8, 8).write("a.r16")
    assert Path("a.json").read_text() == settings
