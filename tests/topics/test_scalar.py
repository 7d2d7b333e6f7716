"""What the nodes' tests leave out: accuracy at the extremes, and the engine's interpolation."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from directive import scalar

from ..support.helpers import bits, cloud

pytestmark = pytest.mark.usefixtures("isa")
numbers = st.floats(allow_nan=False, allow_infinity=False)


@given(st.floats(-1e300, 1e300), st.floats(-1e300, 1e300))
def test_delta_angle_is_the_exact_remainder(start, end):
    delta = scalar.delta_angle(start, end)
    assert -180 < delta <= 180
    assert (Fraction(end - start) - Fraction(delta)) % 360 == 0


@given(numbers, numbers, numbers)
def test_steps_and_ping_pong_stay_within_their_range(value, a, b):
    assert min(a, b) <= scalar.ping_pong(value, a, b) <= max(a, b)
    for step in scalar.smooth_step, scalar.smoother_step:
        assert 0 <= step(value, a, b) == step(value, b, a) <= 1


@pytest.mark.parametrize("reach", [10, 1e4, 1e9, 1e30])
def test_ping_pong_is_accurate_far_from_its_bounds(reach):
    values = cloud(200, reach=reach)
    phases = [Fraction(value) % (2 * Fraction(0.7)) for value in values]
    want = [float(min(phase, 2 * Fraction(0.7) - phase)) for phase in phases]
    assert_allclose(scalar.ping_pong(values, 0, 0.7), want, rtol=0, atol=1e-12)


@pytest.mark.parametrize("exponent", [1e-9, 0.3, 1, 2, 7.7, 40])
def test_falloff_is_a_power_of_the_straight_fade(exponent):
    distance = np.concatenate([np.linspace(0, 1, 1001)[:-1], 1 - 0.5 ** np.arange(1, 20)])
    got = scalar.range_falloff(distance, 0, 1, exponent=exponent)
    assert_allclose(got, (1 - distance) ** exponent, rtol=2e-13)


def test_falloff_with_a_huge_exponent_underflows_to_zero():
    assert scalar.range_falloff([0, 0.5], 0, 1, exponent=[[1e4], [1e308]]).tolist() == [[1, 0]] * 2


@pytest.mark.parametrize(
    ("value", "decimals", "want"),
    [
        (0.5 - 2**-54, 0, 0),
        (-0.5, 0, -1),
        (2**51 + 0.5, 0, 2**51 + 1),
        (1.5, -3, 2),
        (0.123456789012, 99, 0.123456789),
        (1.7e308, 10, 1.7e308),
        (-np.inf, 2, -np.inf),
    ],
)
def test_rounding_at_its_edges(value, decimals, want):
    assert scalar.round_to_decimals(value, decimals) == want


@pytest.mark.parametrize(
    ("target", "dt", "speed", "want"),
    [
        (110, 0.25, 2, 60),
        (110, 0.25, 9, 110),
        (110, -1, 2, 10),
        (110, 0.25, 0, 110),
        (110, 0.25, -1, 110),
        (10.00009, 0, 1, 10.00009),
        (10.00011, 0, 1, 10),
    ],
)
def test_finterp_to(target, dt, speed, want):
    assert scalar.finterp_to(10, target, dt, speed) == want


def test_vinterp_to_snaps_from_further_and_multiplies_in_float32():
    targets = [(0.006, 0.007, 0), (0.006, 0.009, 0)]
    assert scalar.vinterp_to((0, 0, 0), targets, 0, 1).tolist() == [[0.006, 0.007, 0], [0, 0, 0]]
    share = float(np.float32(1 / 60) * np.float32(3.3))
    assert scalar.vinterp_to((0, 0, 0), (1, 2, 4), 1 / 60, 3.3).tolist() == [
        share,
        2 * share,
        4 * share,
    ]


@pytest.mark.parametrize(
    ("function", "others"),
    [
        (scalar.delta_angle, 1),
        (scalar.lerp_angle, 2),
        (scalar.ping_pong, 2),
        (scalar.smooth_step, 2),
        (scalar.smoother_step, 2),
        (lambda *given: scalar.range_falloff(*given[:3], exponent=given[3]), 3),
        (scalar.finterp_to, 3),
    ],
)
def test_a_number_for_all_rows_gives_the_bits_of_one_for_each(function, others):
    edges = [0.0, -0.0, 1, -2.5, 1e308, np.inf, np.nan]
    values = np.append(cloud(30, reach=3), edges)
    for shared in itertools.product(edges, repeat=others):
        each = [np.full(len(values), number, float) for number in shared]
        assert bits(function(values, *shared)) == bits(function(values, *each)), shared
