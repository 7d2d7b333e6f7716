import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import directive as dv

from ..support.helpers import bits
from ..support.layouts import awkward, forest, read, written


def changed(folder, **arrays):
    """A layout's file as NumPy saves it again, with some arrays replaced, or for None removed."""
    path = written(folder, "npz", forest(3))
    with np.load(path) as stored:
        merged = dict(stored) | arrays
    np.savez_compressed(path, **{name: each for name, each in merged.items() if each is not None})
    return path


def test_every_bit_comes_back(tmp_path):
    layout = awkward().with_attributes(odd="a\0\ud800\0", zero=-0.0)
    back = dv.io.read(written(tmp_path, "npz", layout))
    assert back == layout
    assert bits(back.transforms) == bits(layout.transforms)
    assert bits(back.attributes["zero"]) == bits(layout.attributes["zero"])


def test_numbered_rows_can_still_be_joined(tmp_path):
    back = dv.io.read(written(tmp_path, "npz", np.zeros((2, 3))))
    assert dv.Instances.concatenate([back, back]).id.tolist() == [0, 1, 2, 3]


def test_numpy_reads_it_without_pickle_and_shared_values_are_stored_once(tmp_path):
    layout = dv.Instances(dv.points.grid((3, 2), 100.0), mesh="Föhre")
    with np.load(written(tmp_path, "npz", layout), allow_pickle=False) as stored:
        arrays = dict(stored)
    assert arrays["directive_layout"] == 1
    assert np.array_equal(arrays["location"], layout.location)
    assert arrays["rotation"].tolist() == [[0, 0, 0, 1]]
    assert arrays["mesh_utf8"].tobytes().decode() == "Föhre"


def test_a_copy_that_numpy_compressed_reads_the_same(tmp_path):
    turned = np.asfortranarray(forest(3).location.astype(">f8"))
    assert dv.io.read(changed(tmp_path, location=turned)) == forest(3)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"directive_layout": None}, "not a layout"),
        ({"directive_layout": np.int64(2)}, "version 2.*upgrade directive"),
        ({"scale": None}, "'scale' is missing"),
        ({"scale": np.ones((2, 3))}, r"'scale' must have shape \(3, 3\)"),
        ({"id": np.array([{}, {}, {}])}, "'id' must hold int64, got object"),
        ({"id": np.ones(3, np.int64)}, "ids must be unique"),
        ({"mesh": np.full(3, 9, np.int64)}, r"mesh\[0\] must be 0 to"),
        ({"rotation": np.ones((3, 4))}, "unit quaternion"),
        ({"mesh_ends": np.array([99], np.int64)}, "must rise to"),
    ],
)
def test_wrong_arrays_are_named(tmp_path, arrays, message):
    with pytest.raises(ValueError, match=message):
        dv.io.read(changed(tmp_path, **arrays))


def test_a_header_cannot_ask_for_more_than_its_member_holds(tmp_path):
    path = changed(tmp_path, id=None)
    header = {"descr": "<i8", "fortran_order": False, "shape": (2**50,)}
    with zipfile.ZipFile(path, "a") as archive, archive.open("id.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(ValueError, match="'id' has 0 bytes, which do not fit its shape"):
        dv.io.read(path)


def test_any_byte_but_zero_is_true(tmp_path):
    path = changed(tmp_path, attribute_2=np.array([0, 1, 7], np.uint8).view(bool))
    assert dv.io.read(path).attributes["dead"].tobytes() == bytes([0, 1, 1])


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_a_damaged_byte_never_changes_a_layout(tmp_path, place, flip):
    content = bytearray(written(tmp_path, "npz", forest(30)).read_bytes())
    content[int(place * len(content))] ^= flip
    try:
        back = read(tmp_path, content, "npz")
    except ValueError:
        return
    assert back == forest(30)
