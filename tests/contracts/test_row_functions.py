"""The conventions on arrays, `out` and bad rows, for every function in library.py."""

import numpy as np
import pytest

from ..support.helpers import bits, cloud, parts
from ..support.library import ARRAY_CALLS, CELL_CALLS, GENERATORS, ROW_CALLS, narrowed
from .test_input_forms import FORMS, unaligned


def over(calls):
    return pytest.mark.parametrize(("call", "width"), calls.values(), ids=calls)


def whole_rows(*shape, width):
    return narrowed(np.abs(cloud(*shape, 4, reach=120)).round() + 1, width).copy()


@over(ROW_CALLS | CELL_CALLS)
def test_every_form_of_array_gives_the_same_bits(call, width):
    plain = whole_rows(600, width=width)
    want = bits(call(plain))
    for name in "list", "b", "Q", "f", "byte-swapped", "every other row", "fortran", "unaligned":
        assert bits(call(FORMS[name](plain))) == want, name
    repeated = np.broadcast_to(plain[0], plain.shape)
    assert bits(call(repeated)) == bits(call(repeated.copy()))


@over(ROW_CALLS | CELL_CALLS)
def test_leading_axes_are_kept_whether_there_are_many_none_or_empty_ones(call, width):
    rows = whole_rows(5, 7, width=width)
    results = (parts(call(given)) for given in (rows, rows[3], rows[3, 2], rows[:, :0]))
    for whole, line, one, nothing in zip(*results, strict=True):
        assert bits(line) == bits(whole[3])
        assert bits(one) == bits(whole[3, 2])
        assert bits(nothing) == bits(whole[:, :0])


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@over(ROW_CALLS)
def test_a_row_that_is_not_finite_spoils_only_itself(call, width, bad, isa):
    clean = cloud(41, 4)
    spoilt, rows = clean.copy(), np.array([0, 9, 18, 27, 40])
    spoilt[rows, np.arange(len(rows)) % max(width, 1)] = bad
    results = (parts(call(narrowed(given, width))) for given in (spoilt, clean))
    for got, want in zip(*results, strict=True):
        assert bits(np.delete(got, rows, axis=0)) == bits(np.delete(want, rows, axis=0))
        if any(got.strides[:1]):  # a scale that all rows share is no row's own
            assert (
                not got[rows].any()
                if got.dtype == bool
                else (~np.isfinite(got[rows])).reshape(5, -1).any(1).all()
            )


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e30])
@over(CELL_CALLS)
def test_an_integer_result_names_its_first_unusable_row_and_leaves_out_alone(call, width, bad, isa):
    rows = whole_rows(3, 700, width=width)
    out = call(rows)
    before = out.copy()
    rows[1, 650, 1] = rows[2, 3, 0] = bad
    with pytest.raises(ValueError, match=r"int32.*got \w+\[1, 650\] = \["):
        call(rows + 1, out=out)
    assert bits(out) == bits(before)


def assert_fills_out(call):
    want = call()
    guarded = np.ones((len(want) + 16, *want.shape[1:]), want.dtype)
    for out in guarded[8:-8], unaligned(np.zeros_like(want)), np.zeros_like(want, order="F")[::-1]:
        assert call(out=out) is out
        assert bits(out) == bits(want)
    assert (guarded[:8] == 1).all()
    assert (guarded[-8:] == 1).all()
    with pytest.raises(TypeError, match=f"out must have dtype {want.dtype}, got float16"):
        call(out=np.zeros(want.shape, "f2"))


@over(ARRAY_CALLS | CELL_CALLS)
def test_a_row_function_fills_out_which_may_be_its_input(call, width, isa):
    rows = whole_rows(1147, width=width)
    assert_fills_out(lambda **out: call(rows, **out))
    want = call(rows)
    if want.shape == rows.shape:
        own = rows.astype(want.dtype)
        expected = bits(call(own.copy()))
        assert bits(call(own, out=own)) == expected


@pytest.mark.parametrize("call", GENERATORS.values(), ids=GENERATORS)
def test_a_generator_fills_out(call, isa):
    assert_fills_out(lambda **out: call(1147, **out))
