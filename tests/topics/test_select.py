"""Medians and percentiles, against sorting."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv

from ..support.helpers import LENGTHS, bits, cloud

pytestmark = pytest.mark.usefixtures("isa")

PERCENTS = [0, 1e-3, 1, 25, 33.3, 49.999, 50, 50.001, 90, 99.99, 100]
PATTERNS = {
    "random": lambda x: x,
    "sorted": np.sort,
    "reversed": lambda x: np.sort(x)[::-1],
    "constant": np.ones_like,
    "two values": np.sign,
    "two halves": lambda x: np.arange(len(x)) % 2.0,
    "few values": lambda x: (x / 2000).round(),
    "mostly one value": lambda x: np.where(np.abs(x) < 9900, 0, x),
    "periodic": lambda x: np.arange(len(x)) % 256.0,
    "organ pipe": lambda x: np.abs(np.sort(x)),
}


@pytest.mark.parametrize("pattern", PATTERNS.values(), ids=PATTERNS)
@pytest.mark.parametrize("dtype", ["f8", "f4", "i4"])
def test_percentiles_match_numpy(pattern, dtype):
    for count in [*LENGTHS, 60_000, 250_001]:
        values = pattern(cloud(count, seed=count)).astype(dtype)
        wide = values.astype(float)
        assert dv.stats.median(values) == np.median(wide)
        got = dv.stats.percentile(values, PERCENTS)
        assert_allclose(got, np.percentile(wide, PERCENTS), rtol=1e-12, atol=1e-9)


@pytest.mark.parametrize("count", [1, 11, 1001, 20_001])
def test_every_rank_is_found_whether_from_a_copy_or_not(count):
    values, percents = cloud(count).round(-1), np.linspace(100, 0, 401)
    together = dv.stats.percentile(values, percents)
    assert_allclose(together, np.percentile(values, percents), rtol=1e-12, atol=1e-9)
    assert bits(together) == bits([dv.stats.percentile(values, percent) for percent in percents])
    values[-1] = np.nan
    assert np.isnan(dv.stats.percentile(values, percents)).all()


def sampled_indices(count):
    """The places that the search samples, in order; see dv_next_index."""
    state = 0
    while True:
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        yield (state >> 32) * count >> 32


@pytest.mark.parametrize("draws", [2000, 12_000, 40_000])
@pytest.mark.parametrize("decoys", ["high", "low", "at both ends"])
def test_a_misleading_sample_still_gives_the_exact_median(draws, decoys):
    values = cloud(100_001)
    places = list(itertools.islice(sampled_indices(len(values)), draws))
    values[places] += 1e6 * {"high": 1, "low": -1, "at both ends": np.sign(values[places])}[decoys]
    assert dv.stats.median(values) == np.median(values)


@given(st.lists(st.floats(-1e300, 1e300), min_size=1, max_size=50), st.floats(-50, 150))
def test_a_percentile_lies_between_its_neighbouring_values(values, percent):
    place, ordered = (len(values) - 1) * min(max(percent, 0), 100) / 100, sorted(values)
    got = dv.stats.percentile(values, percent)
    assert ordered[int(place)] <= got <= ordered[min(int(np.ceil(place)), len(values) - 1)]


@pytest.mark.parametrize("repeats", [1, 3001])
def test_infinities_just_sort(repeats):
    values = np.tile([np.inf, 1, -np.inf, 2, np.inf], repeats)
    got = dv.stats.percentile(values, [0, 10, 50, 70, 100])
    assert_array_equal(got, [-np.inf, -np.inf, 2, np.inf, np.inf])
    assert np.isnan(dv.stats.median(np.tile([np.inf, -np.inf], repeats)))


def test_the_gap_between_neighbours_may_overflow():
    assert dv.stats.percentile([-1.6e308, 1.6e308], [50, 75]).tolist() == [0, pytest.approx(8e307)]


def test_the_median_of_two_denormals_is_exact():
    assert dv.stats.median([5e-324, 2.5e-323]) == 1.5e-323


def test_several_percents_put_their_axes_first():
    values, percents = cloud(4, 9, 5), [[10, 50, 90], [0, 20, 100]]
    got = dv.stats.percentile(values, percents, axis=1)
    assert got.shape == (2, 3, 4, 5)
    assert_allclose(got, np.percentile(values, percents, axis=1))
    assert dv.stats.percentile(values, [], axis=1).shape == (0, 4, 5)


def test_percent_is_clamped():
    assert dv.stats.percentile([3, 1, 2], [-np.inf, -5, 105, np.inf]).tolist() == [1, 1, 3, 3]
