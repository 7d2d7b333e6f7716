import pickle

import numpy as np
import pytest

import directive as dv

from ..support.helpers import cloud


@pytest.fixture
def trees():
    return dv.Instances(
        dv.Transforms(cloud(4, 3), (0, 90, 0)),
        id=[7, 2**63 - 1, 0, 12],
        mesh=["oak", "Föhre", "oak", ""],
        attributes={"age": [1, 2, 3, 4], "wet": 0.5, "tag": list("abcd"), "cut": [True] * 4},
    )


def test_defaults_number_the_rows_and_name_no_mesh():
    rows = dv.Instances(np.zeros((2, 3, 3)))
    assert rows.id.tolist() == [0, 1, 2, 3, 4, 5]
    assert rows.mesh.tolist() == [""] * 6
    assert rows.attributes == {}
    assert len(dv.Instances((1, 2, 3))) == 1
    assert not dv.Instances([])


def test_columns_have_four_types_and_are_read_only(trees):
    kinds = {name: column.dtype for name, column in trees.attributes.items()}
    assert kinds == {"age": np.int64, "wet": np.float64, "tag": object, "cut": bool}
    for column in trees.id, trees.mesh, trees.location, *trees.attributes.values():
        assert not column.flags.writeable
    with pytest.raises(TypeError):
        trees.attributes["new"] = 1


def test_the_callers_arrays_are_copied():
    ids, names, ages = np.arange(2), np.array(["a", "b"], object), np.zeros(2)
    rows = dv.Instances(np.zeros((2, 3)), id=ids, mesh=names, attributes={"a": ages, "n": names})
    before = pickle.loads(pickle.dumps(rows))
    ids[0], names[0], ages[0] = 9, "z", 9
    assert rows == before


def test_a_data_frame_gives_attributes():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"n": np.int8([1, 2]), "f": np.float32([0.5, 2]), "s": ["x", "é"]})
    rows = dv.Instances(np.zeros((2, 3)), mesh=frame["s"], attributes=frame.assign(b=[True, False]))
    assert rows.mesh.tolist() == rows.attributes["s"].tolist() == ["x", "é"]
    assert [column.dtype.kind for column in rows.attributes.values()] == list("ifOb")


@pytest.mark.parametrize(
    ("index", "chosen"),
    [
        (1, [1]),
        (-1, [3]),
        (slice(None, None, -2), [3, 1]),
        ([3, -4], [3, 0]),
        (np.array([True, False, True, False]), [0, 2]),
        ([], []),
    ],
)
def test_rows_keep_their_columns(trees, index, chosen):
    some = trees[index]
    assert some.id.tolist() == trees.id[chosen].tolist()
    assert some.mesh.tolist() == trees.mesh[chosen].tolist()
    assert np.array_equal(some.location, trees.location[chosen])
    for name, column in trees.attributes.items():
        assert some.attributes[name].tolist() == column[chosen].tolist()
        assert some.attributes[name].dtype == column.dtype


@pytest.mark.parametrize("index", [4, [0, -5], [True, False], 0.5, (0, 1), "oak", [[0]], True])
def test_bad_indices_are_refused(trees, index):
    with pytest.raises(IndexError):
        trees[index]


@pytest.mark.parametrize("index", [[1, 1], [-1, 3]])
def test_a_row_cannot_be_taken_twice(trees, index):
    with pytest.raises(ValueError, match="ids must be unique"):
        trees[index]


def test_concatenation_renumbers_only_numbered_rows(trees):
    rocks = dv.Instances(np.zeros((3, 3)), mesh="rock")[1:]
    whole = dv.Instances.concatenate([rocks, trees, rocks])
    assert whole.id.tolist() == [1, 2, 7, 2**63 - 1, 0, 12, 3, 4]
    assert whole.mesh.tolist() == ["rock"] * 2 + ["oak", "Föhre", "oak", ""] + ["rock"] * 2
    twice = dv.Instances.concatenate([rocks, rocks])
    assert dv.Instances.concatenate([twice, twice]).id.tolist() == list(range(8))
    with pytest.raises(ValueError, match="got 0 in rows 2 and 6"):
        dv.Instances.concatenate([trees, trees])


def test_concatenation_fills_missing_attributes(trees):
    rock = dv.Instances((0, 0, 0), attributes={"mass": 2})
    columns = dv.Instances.concatenate([trees[:1], rock]).attributes
    expected = {"age": [1, 0], "wet": [0.5, np.nan], "tag": ["a", ""], "cut": [True, False]}
    np.testing.assert_equal(
        {name: column.tolist() for name, column in columns.items()}, expected | {"mass": [0, 2]}
    )
    with pytest.raises(TypeError, match="'tag' must be text in all"):
        dv.Instances.concatenate([trees, rock.with_attributes(tag=1)])


def test_pieces_join_to_the_whole(trees):
    assert dv.Instances.concatenate([trees[:1], trees[:0], trees[1:]]) == trees
    assert len(dv.Instances.concatenate([])) == 0


def test_they_are_values(trees):
    copy = pickle.loads(pickle.dumps(trees.with_attributes(wet=np.nan)))
    assert copy == trees.with_attributes(wet=np.nan) != trees
    assert hash(copy) == hash(trees)
    assert not copy.id.flags.writeable
    assert trees.replace(mesh="fir").mesh.tolist() == ["fir"] * 4
    assert trees.replace(id=None).id.tolist() == [0, 1, 2, 3]
    assert trees.replace(transforms=np.ones((4, 3))).id is trees.id
    assert repr(trees) == "<Instances: 4 rows of '', 'Föhre', 'oak', with age, wet, tag, cut>"


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"id": [1, 1]}, ValueError, "unique, got 1 in rows 0 and 1"),
        ({"id": [0, -1]}, ValueError, r"id\[1\] must be from 0"),
        ({"id": np.uint64([0, 2**63])}, ValueError, r"id\[1\] must be from 0"),
        ({"id": [0, 0.5]}, ValueError, r"id\[1\] must be an integer"),
        ({"id": [0, 2.0**60]}, ValueError, "too small to be rounded"),
        ({"id": [0]}, ValueError, r"shape \(2,\)"),
        ({"mesh": ["a", None]}, TypeError, "got None in row 1"),
        ({"mesh": 3}, TypeError, "mesh must be text"),
        ({"mesh": list("abc")}, ValueError, "one for each of 2, got 3"),
        ({"attributes": [1]}, TypeError, "must map names"),
        ({"attributes": {1: 1}}, TypeError, "named by text"),
        ({"attributes": {"a": [1, "b"]}}, TypeError, "got 1 in row 0"),
        ({"attributes": {"a": [1j, 2]}}, TypeError, "real numbers"),
        ({"attributes": {"a": np.zeros((2, 3))}}, ValueError, "got 2 by 3"),
        ({"attributes": {"a": np.uint64([0, 2**63])}}, ValueError, "at most"),
    ],
)
def test_bad_columns_are_refused(fields, error, message):
    with pytest.raises(error, match=message):
        dv.Instances(np.zeros((2, 3)), **fields)
