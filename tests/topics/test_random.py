import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import RandomStream, random

from ..reference import plugin
from ..support.helpers import bits

pytestmark = pytest.mark.usefixtures("isa")

DRAWS = {
    "weighted_index": lambda count, **more: random.weighted_index([1, 0, 2.5, 4], count, **more),
    "in_circle": lambda count, **more: random.in_circle(7, count, **more),
    "in_annulus": lambda count, **more: random.in_annulus(7, -3, count, **more),
    "in_sphere": lambda count, **more: random.in_sphere(7, count, **more),
}
SOURCES = [RandomStream, np.random.default_rng]


def assert_uniform(shares):
    """Kolmogorov and Smirnov's test, at a level of one in a million."""
    even = (np.arange(len(shares)) + 0.5) / len(shares)
    assert np.abs(np.sort(shares) - even).max() < 2.7 / len(shares) ** 0.5


def test_a_stream_gives_what_the_editor_saved():
    stream = RandomStream(27137)
    assert np.float32(100 * stream.frand()) == np.float32(58.80561)
    assert stream.current_seed == 2525682080 - 2**32


@given(st.integers(-(2**31), 2**32 - 1), st.integers(0, 1300))
def test_a_streams_batch_is_its_sequence(seed, count):
    stream, twin = RandomStream(seed), plugin.Stream(seed)
    assert stream.frand(count).tolist() == [twin.frand() for _ in range(count)]
    assert stream.current_seed == twin.current_seed


def test_a_stream_copies_pickles_and_resets_mid_run():
    stream = RandomStream(np.int32(-5))
    first = stream.frand(3)
    others = [
        copy.copy(stream),
        pickle.loads(pickle.dumps(stream)),
        RandomStream(stream.current_seed),
    ]
    assert {other.frand() for other in others} == {stream.frand()}
    others[1].reset()
    assert (others[1].initial_seed, others[1].frand()) == (-5, first[0])


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_a_batch_equals_single_draws_and_leaves_their_state(draw, source):
    whole, pieces = source(11), source(11)
    singles = [draw(None, rng=pieces) for _ in range(40)]
    rest = [draw(count, rng=pieces) for count in (0, 9_000, 16_385, 24_575)]
    assert bits(draw(50_000, rng=whole)) == bits(np.concatenate([singles, *rest]))
    assert pickle.dumps(whole) == pickle.dumps(pieces)


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_a_seed_is_numpys_and_none_is_fresh(draw):
    assert bits(draw(99, rng=5)) == bits(draw(99, rng=np.random.default_rng(5)))
    assert bits(draw(99)) != bits(draw(99))


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_a_refused_call_draws_nothing(draw):
    stream = RandomStream(3)
    with pytest.raises((TypeError, ValueError), match="out must"):
        draw(5, rng=stream, out=np.empty(4))
    dv.set_size_limit(100)
    with pytest.raises(ValueError, match="set_size_limit"):
        draw(50, rng=stream)
    assert stream.current_seed == 3


@pytest.mark.parametrize("source", SOURCES)
def test_points_are_uniform(source):
    rng = source(2)
    for inner, points in (
        (0, random.in_circle(5, 50_000, rng=rng)),
        (2, random.in_annulus(2, 5, 50_000, rng=rng)),
    ):
        assert_uniform(((points**2).sum(1) - inner**2) / (25 - inner**2))
        assert_uniform(np.arctan2(*points.T) / (2 * np.pi) + 0.5)
    ball = random.in_sphere(5, 50_000, rng=rng)
    radii = np.linalg.norm(ball, axis=1)
    assert_uniform((radii / 5) ** 3)
    for axis in range(3):
        assert_uniform(ball[:, axis] / radii / 2 + 0.5)


@given(
    st.lists(st.floats(0, 1e6) | st.sampled_from([0, -1, np.nan, np.inf]), max_size=60),
    st.integers(1, 3000),
)
def test_weighted_picks_invert_the_running_total(weights, count):
    weights = np.array([1e-3, *weights])
    running = np.cumsum(np.where((weights > 0) & (weights < np.inf), weights, 0))
    want = np.searchsorted(
        running, np.random.default_rng(1).random(count) * running[-1], side="right"
    )
    assert_array_equal(random.weighted_index(weights, count, rng=1), want)


@pytest.mark.parametrize("unit", [5e-324, 1, 5e307])
def test_picks_follow_weights_of_any_size(unit):
    picks = random.weighted_index(np.array([0, 1, 3, 0]) * unit, 40_000, rng=RandomStream(1))
    assert_allclose(np.bincount(picks, minlength=4) / 40_000, [0, 0.25, 0.75, 0], rtol=0.05)


@pytest.mark.parametrize("draw", [random.in_circle, random.in_sphere])
def test_useless_radii_in_a_batch_draw_nothing(draw):
    points = draw([2, 0, np.nan, -1e308, np.inf], rng=RandomStream(4))
    assert bits(points[[0, 3]]) == bits(draw([2, 1e308], rng=RandomStream(4)))
    assert np.isfinite(points[3]).all()
    assert (points[1] == 0).all()
    assert np.isnan(points[[2, 4]]).all()
