import math
import statistics
from collections import deque
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv

from ..support.helpers import LENGTHS, bits, cloud

pytestmark = pytest.mark.usefixtures("isa")

TWINS = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "std": np.std,
    "rms": lambda values, axis=None: np.sqrt(np.mean(np.square(values), axis=axis)),
}
each_statistic = pytest.mark.parametrize("name", TWINS)


@each_statistic
@pytest.mark.parametrize("dtype", ["f8", "f4", "i4", "i8"])
def test_statistics_match_numpy_in_float64(name, dtype):
    for count in [*LENGTHS, 16_384, 16_385, 200_001]:
        values = (cloud(count) + 2e4).astype(dtype)
        got = getattr(dv.stats, name)(values)
        assert isinstance(got, np.generic)
        assert_allclose(got, TWINS[name](values.astype(float)), rtol=1e-13)


@each_statistic
@pytest.mark.parametrize("axis", [0, 1, 2, -1, (0, 2), (2, 1), (0, 1, 2), ()], ids=str)
def test_axes_reduce_as_in_numpy(name, axis):
    values = cloud(5, 1300, 3) + 2e4
    got, want = getattr(dv.stats, name)(values, axis=axis), TWINS[name](values, axis=axis)
    assert np.shape(got) == np.shape(want)
    assert_allclose(got, want, rtol=1e-11)


def awkward_columns(shape):
    values = cloud(*shape)
    values[:, 0], values[:, 1], values[0, 2], values[-1, 3] = -0.0, 1e308, np.nan, np.inf
    if shape[1] > 12:
        values[:, 5] *= 1e-160
        values[:, 6] *= 1e300
        values[:, 7], values[:, 8] = 7.0, np.sign(values[:, 8]) * 1.7e308
        values[:, 9], values[:, 10] = np.round(values[:, 9] / 1e4), 5e-324
        values[-1, 11], values[0, 12] = np.nan, -np.inf
    return values


@pytest.mark.parametrize("name", [*TWINS, "percentile"])
@pytest.mark.parametrize("order", "CF")
def test_a_column_gives_the_bits_that_it_gives_alone(name, order):
    statistic = getattr(dv.stats, name)
    if name == "percentile":
        statistic = partial(statistic, percent=[0, 50, 37.3, 100, 90])
    short = [(length, 515 if length % 5 == 0 else 18) for length in range(1, 131)]
    tall = (2048, 17), (2049, 17), (4100, 531), (16_384, 16), (16_385, 23), (40_000, 21)
    for shape in (40_000, 5), (3, 5), *tall, *short:
        values = np.array(awkward_columns(shape), order=order)
        alone = np.array([statistic(column.copy()) for column in values.T])
        assert bits(statistic(values, axis=0)) == bits(alone.T), shape


@pytest.mark.parametrize("name", ["sum", "mean", "std", "rms"])
@pytest.mark.parametrize("threads", [1, 3])
def test_tall_columns_give_those_bits_in_any_form(name, threads):
    dv.set_threads(threads)
    statistic, values = getattr(dv.stats, name), cloud(35_000, 44) + 1e6
    stacked = values.reshape(35, 1000, 44)[:, :990]
    for table in values.astype("f4"), values[::-1, 3:], values[:, ::2], stacked:
        alone = [statistic(table[..., k].copy()) for k in range(table.shape[-1])]
        assert bits(statistic(table, axis=tuple(range(table.ndim - 1)))) == bits(alone)


@pytest.mark.parametrize("name", ["mean", "std"])
@pytest.mark.parametrize(("length", "count"), [(2100, 8300), (50_000, 2800)])
def test_a_table_with_more_partial_results_than_are_held_at_once(name, length, count):
    statistic = getattr(dv.stats, name)
    values = cloud(2 * length + count)
    table = np.lib.stride_tricks.as_strided(values, (length, count), (16, 8))
    some = np.r_[0:count:97, count - 9 : count]
    alone = [statistic(table[:, column].copy()) for column in some]
    assert bits(statistic(table, axis=0)[some]) == bits(alone)


@pytest.mark.parametrize("length", [5, 12, 17])
def test_short_series_are_sorted_whatever_their_order(length):
    """A network of comparisons that sorts all zeros and ones sorts everything."""
    values = (np.arange(2**length) >> np.arange(length)[:, None]) & 1
    ranks = dv.stats.percentile(values, np.linspace(0, 100, length), axis=0)
    assert_allclose(ranks, np.sort(values, axis=0), atol=1e-13)


@each_statistic
@pytest.mark.parametrize("count", [1, 7, 1500, 50_000])
def test_nan_propagates_in_its_own_series(name, count):
    for place in 0, count // 2, count - 1:
        values = cloud(2, count)
        values[0, place] = np.nan
        assert np.isnan(getattr(dv.stats, name)(values, axis=1)).tolist() == [True, False]


def test_infinities():
    assert dv.stats.sum([1, np.inf]) == dv.stats.mean([1, np.inf]) == np.inf
    assert dv.stats.rms([1, -np.inf]) == np.inf
    assert np.isnan([dv.stats.sum([np.inf, -np.inf]), dv.stats.std([1, np.inf])]).all()


@given(st.lists(st.integers(-(2**63), 2**63 - 1), max_size=40))
def test_an_integer_sum_is_exact_or_refused(values):
    array = np.array(values, np.int64)
    if -(2**63) <= sum(values) < 2**63:
        assert dv.stats.sum(array).dtype == np.int64
        assert int(dv.stats.sum(array)) == sum(values)
    else:
        with pytest.raises(OverflowError, match="does not fit"):
            dv.stats.sum(array)
    if values:
        assert dv.stats.mean(array) == pytest.approx(Fraction(sum(values), len(values)), rel=1e-15)


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "u2", "i4", "u4", ">i4"])
def test_narrow_integers_sum_without_wrapping(dtype):
    top = 1 if dtype == "?" else np.iinfo(dtype).max
    assert int(dv.stats.sum(np.full(5_000_001, top, dtype))) == 5_000_001 * top


def test_a_long_integer_sum_may_leave_int64_on_the_way():
    values = np.repeat([2**63 - 1, -(2**63), 7], 40_001)
    assert int(dv.stats.sum(values)) == 40_001 * 6
    assert dv.stats.sum(np.stack([values, values // 8], 1), axis=0).tolist() == [240_006, -40_001]


def test_integers_beyond_int64_are_never_rounded():
    assert int(dv.stats.sum(np.array([2**63, 2**63 - 1], np.uint64))) == 2**64 - 1
    for values in np.array([2**63, 2**63], np.uint64), [2**63 + 1, 1], [[2**70], [1]]:
        with pytest.raises(OverflowError):
            dv.stats.sum(values)
    for values in [2**62 + 1, np.True_, np.uint64(1)], [np.array([2**62 + 1]), np.array([2], "u8")]:
        assert int(dv.stats.sum(values)) == int(dv.stats.sum(deque(values))) == 2**62 + 3
    assert dv.stats.sum([1, 2.5]) == dv.stats.sum([1, np.array(2.5)]) == 3.5
    assert dv.stats.mean([2**70, 2**71]) == 1.5 * 2**70


def test_a_float_sum_overflows_only_if_its_total_does():
    assert dv.stats.sum([1e308, -1e308] * 9) == 0
    assert dv.stats.sum([1e308, 1e308]) == np.inf


def test_whole_turns_come_off_exactly_at_every_magnitude():
    degrees = np.ldexp(cloud(1010, reach=1), np.arange(1010))
    got = dv.stats.circular_mean(degrees[:, None], axis=1).angle
    assert bits(got + 0) == bits(
        dv.stats.circular_mean(np.fmod(degrees, 360)[:, None], axis=1).angle + 0
    )


def test_a_long_float_sum_stays_accurate():
    values = np.full(3_000_000, 0.1)
    assert dv.stats.sum(values) == pytest.approx(math.fsum(values), rel=2e-14)


@pytest.mark.parametrize("first", [1e9, 0.0], ids=["far from zero", "an outlier first"])
def test_deviation_survives_a_large_mean(first):
    values = 1e9 + cloud(20_000, reach=1e-3)
    values[0] = first
    assert dv.stats.std(values) == pytest.approx(statistics.pstdev(values.tolist()), rel=1e-11)


@pytest.mark.parametrize("constant", [0.0, 0.1, 1e-200, 1e300])
def test_equal_values_have_no_deviation(constant):
    assert dv.stats.std(np.full(50_001, constant)) == 0


@pytest.mark.parametrize("name", ["mean", "median", "std", "rms"])
@pytest.mark.parametrize("scale", [2.0**1020, 2.0**600, 2.0**-600, 2.0**-1000])
def test_extreme_magnitudes_change_only_the_exponent(name, scale):
    values, statistic = cloud(3000, reach=4) + 3, getattr(dv.stats, name)
    assert statistic(values * scale) == statistic(values) * scale


@pytest.mark.parametrize("count", [*LENGTHS, 100_001])
def test_weighted_means_match_numpy(count):
    values, weights = cloud(count, 3) + 2e4, cloud(count, seed=1)
    weights[0], weights[3::7], weights[5::11] = 1, np.nan, np.inf
    usable = np.where(np.isfinite(weights) & (weights > 0), weights, 0)
    want = np.average(values, axis=0, weights=usable)
    assert_allclose(dv.stats.weighted_mean(values, weights), want, rtol=1e-13)
    assert_allclose(dv.stats.weighted_mean(values.T, weights, axis=1), want, rtol=1e-13)
    assert_allclose(dv.stats.weighted_mean(values[:, 1], weights), want[1], rtol=1e-13)
    assert_allclose(dv.stats.normalize_weights(weights), usable / usable.sum(), rtol=1e-13)


@pytest.mark.parametrize("value", [1e-300, 1.0, 1e300, 4e307])
@pytest.mark.parametrize("weight", [5e-324, 1e-300, 1.0, 1e20, 5e307])
def test_weighted_means_neither_overflow_nor_underflow(value, weight):
    weights = [weight, 3 * weight]
    got = dv.stats.weighted_mean([4 * value, 2 * value], weights)
    assert got == pytest.approx(2.5 * value, rel=1e-15, abs=0)
    assert_allclose(dv.stats.normalize_weights(weights), [0.25, 0.75], rtol=1e-15)


def test_a_zero_weight_does_not_hide_a_bad_value():
    assert np.isnan(dv.stats.weighted_mean([(1, 1), (np.nan, np.inf)], [1, 0])).all()


@pytest.mark.parametrize("count", [*LENGTHS, 100_001])
def test_circular_mean_matches_numpy(count):
    degrees = cloud(2, count, reach=100) + 360 * cloud(2, count, seed=1, reach=5).round() + 170
    mean = np.exp(1j * np.radians(degrees)).mean(axis=1)
    got = dv.stats.circular_mean(degrees, axis=1)
    assert_allclose(got.angle, np.angle(mean, deg=True), rtol=0, atol=1e-11)
    assert_allclose(got.strength, np.abs(mean), rtol=0, atol=1e-14)


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(1, 40))
def test_the_circular_mean_of_one_direction_is_that_direction(degrees, count):
    got = dv.stats.circular_mean([degrees] * count)
    assert -180 <= got.angle <= 180
    assert abs(math.remainder(got.angle - math.remainder(degrees, 360), 360)) < 2e-13
    assert 1 - 1e-15 < got.strength <= 1


@pytest.mark.parametrize("degrees", [[0, 180], [10, 130, 250], [90, 270.0000001]])
def test_directions_that_cancel_have_no_mean(degrees):
    got = dv.stats.circular_mean(degrees)
    assert np.isnan(got.angle)
    assert got.strength <= 1e-8


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_what_is_not_finite_spoils_a_circular_mean_and_a_range(bad):
    got = dv.stats.circular_mean([10, bad])
    assert np.isnan([got.angle, got.strength]).all()
    for place in 0, 2500, 39_999:
        values = cloud(40_000)
        values[place] = bad
        assert np.isnan(dv.stats.normalize(values)).all()


@pytest.mark.parametrize("count", [*LENGTHS[1:], 100_001])
def test_normalize_matches_numpy_and_reaches_its_bounds(count):
    values = cloud(count)
    got = dv.stats.normalize(values, 0.7, -0.1)
    assert_allclose(got, np.interp(values, (values.min(), values.max()), (0.7, -0.1)), atol=1e-15)
    assert (got.max(), got.min()) == (0.7, -0.1)


def test_normalize_keeps_shape_and_handles_extremes():
    assert dv.stats.normalize([[1, 2], [3, 5]]).tolist() == [[0, 0.25], [0.5, 1]]
    assert dv.stats.normalize([4, 4, 4], 9, 2).tolist() == [9, 9, 9]
    widest = [-1.7e308, 0, 1.7e308]
    assert dv.stats.normalize(widest).tolist() == [0, 0.5, 1]
    assert_array_equal(dv.stats.normalize([0, 5e-324, 1e-323], widest[0], widest[2]), widest)
