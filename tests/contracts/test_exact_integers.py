"""An integer that a float cannot hold is kept as it is, or refused by name."""

from decimal import Decimal

import numpy as np
import pytest

import directive as dv

BIG = 2**60 + 1


def rows_with(column):
    return dv.Instances(np.zeros((len(column), 3))).with_attributes(parent=column)


def stored(rows):
    column = rows.attributes["parent"]
    return column.dtype.kind, column.tolist()


def joined(column):
    return dv.Instances.concatenate(rows_with([value]) for value in column)


@pytest.mark.parametrize("make", [rows_with, lambda it: rows_with(np.array(it, object)), joined])
@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ([BIG, 2.0], ("i", [BIG, 2])),
        ([-(2**53) - 1, True, 0.0], ("i", [-(2**53) - 1, 1, 0])),
        ([np.uint64(BIG), np.int64(-1)], ("i", [BIG, -1])),
        ([2**63 - 1, 1.0], ("i", [2**63 - 1, 1])),
        ([Decimal(BIG), 3], ("i", [BIG, 3])),
        ([2**53, 0.5], ("f", [2**53, 0.5])),
        ([2**60, 2.0], ("f", [2**60, 2])),
        ([2**70, 1], ("f", [2**70, 1])),
    ],
)
def test_integers_become_floats_only_if_that_is_exact(make, column, expected):
    assert stored(make(column)) == expected


@pytest.mark.parametrize("make", [rows_with, joined])
@pytest.mark.parametrize(
    "column",
    [
        [BIG, 0.5],
        [np.nan, BIG],
        [BIG, np.inf],
        [BIG, 1e30],
        [2**64 + 1],
        [-(2**63) - 1],
        [2**63 + 1, -1],
    ],
)
def test_what_no_type_holds_is_refused(make, column):
    with pytest.raises(ValueError, match="'parent'"):
        make(column)


def test_one_large_integer_for_all_rows_is_refused():
    with pytest.raises(ValueError, match=r"'parent'.* would round the 18446744073709551617"):
        dv.Instances(np.eye(3), attributes={"parent": 2**64 + 1})


def test_a_missing_attribute_rounds_nothing():
    bare = dv.Instances((0, 0, 0))
    assert stored(dv.Instances.concatenate([bare, rows_with([BIG])])) == ("i", [0, BIG])
    assert stored(dv.Instances.concatenate([rows_with([]), rows_with([BIG])])) == ("i", [BIG])
    with pytest.raises(ValueError, match=r"'parent'.* got nan in row 0"):
        dv.Instances.concatenate([bare, rows_with([BIG]), rows_with([1.0])])


@pytest.mark.parametrize("dtype", ["Int64", "UInt64", "category"])
def test_a_pandas_column_with_gaps_is_not_rounded(dtype):
    pandas = pytest.importorskip("pandas")
    column = pandas.Series([BIG, 3, None], dtype="Int64").astype(dtype)
    assert stored(rows_with(column[:2])) == ("i", [BIG, 3])
    with pytest.raises((ValueError, TypeError), match="'parent'"):
        rows_with(column)


@pytest.mark.parametrize("ids", [[2**53 + 1, 2.0], [np.uint64(BIG), np.int64(2)]])
def test_ids_of_mixed_types_are_kept(ids):
    assert dv.Instances(np.zeros((2, 3)), id=ids).id.tolist() == [int(ids[0]), 2]


def test_sums_and_priorities_see_every_bit():
    assert dv.nodes.get_int_array_sum([BIG, 2.0]) == BIG + 2
    for ranks in [BIG, BIG + 1], np.uint64([2**64 - 2, 2**64 - 1]), [-(2**63), 0], [False, True]:
        assert dv.screen.declutter([(0, 0), (1, 0)], 9, priority=ranks).leader.tolist() == [1, 1]
