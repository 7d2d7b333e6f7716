import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import directive as dv

from ..reference import plugin, twins
from ..support.helpers import LENGTHS, bits, cloud, rotators, vectors

pytestmark = pytest.mark.usefixtures("isa")


@pytest.mark.parametrize("count", LENGTHS)
def test_from_rotator_matches_its_twin_in_sign_too(count):
    given_angles = cloud(count, 3, reach=1000)
    assert_allclose(dv.quat.from_rotator(given_angles), twins.quaternion(given_angles), atol=2e-15)


@pytest.mark.parametrize(
    ("rotator", "before", "after"),
    [
        ((30, 0, 0), (1, 0, 0), (0.75**0.5, 0, 0.5)),
        ((0, 0, 30), (0, 1, 0), (0, 0.75**0.5, -0.5)),
        ((0, 90, 0), (1, 0, 0), (0, 1, 0)),
    ],
)
def test_angles_turn_the_engines_way(rotator, before, after):
    assert_allclose(twins.rotate(dv.quat.from_rotator(rotator), before), after, atol=1e-15)


@pytest.mark.parametrize("count", LENGTHS)
def test_to_rotator_undoes_from_rotator(count):
    want = cloud(count, 3, reach=1) * (89, 179.9, 179.9)
    assert_allclose(dv.quat.to_rotator(-3 * twins.quaternion(want)), want, rtol=0, atol=1e-11)


@given(rotators)
def test_a_round_trip_keeps_the_rotation(rotator):
    back = dv.quat.to_rotator(dv.quat.from_rotator(rotator))
    snapped = abs(back[0]) == 90
    assert_allclose(twins.axes(back), twins.axes(rotator), atol=1.5e-3 if snapped else 1e-11)


@given(st.sampled_from([90, -90, 89.95]), st.floats(-180, 180), st.floats(-180, 180))
def test_at_a_pole_yaw_takes_the_roll(pitch, yaw, roll):
    got = dv.quat.to_rotator(twins.quaternion((pitch, yaw, roll)))
    assert (got[0], got[2]) == (np.copysign(90, pitch), 0)
    assert -180 < got[1] <= 180
    assert_allclose(twins.axes(got), twins.axes((pitch, yaw, roll)), atol=1.5e-3)


def test_a_zero_quaternion_gives_nan_in_its_own_row():
    got = dv.quat.to_rotator([(0, 0, 0, 0), (0, 0, 0, 1e-300)])
    assert np.isnan(got[0]).all()
    assert got[1].tolist() == [0, 0, 0]


def unit_quaternions(count, seed=0):
    q = np.random.default_rng(seed).normal(size=(count, 4))
    return q / np.linalg.norm(q, axis=1, keepdims=True)


@given(rotators, rotators, vectors)
def test_a_product_turns_by_its_second_factor_first(a, b, vector):
    product = dv.quat.multiply(*dv.quat.from_rotator([a, b]))
    assert_allclose(
        dv.quat.rotate(product, vector), vector @ twins.axes(b) @ twins.axes(a), atol=1e-9
    )
    assert_allclose(np.linalg.norm(product), 1, rtol=1e-12)


@given(rotators, vectors, st.sampled_from([1, -3, 1e200, 1e-200]))
def test_an_inverse_undoes_a_quaternion_of_any_length(rotator, vector, length):
    q = length * twins.quaternion(rotator)
    assert_allclose(
        dv.quat.rotate(dv.quat.inverse(q), dv.quat.rotate(q, vector)), vector, atol=1e-9
    )


@pytest.mark.parametrize("nearness", [1, 0.03, 0.01, 1e-9])
@pytest.mark.parametrize("reach", [1, 2, 30])
def test_slerp_matches_its_twin(nearness, reach):
    a = unit_quaternions(603)
    b = dv.quat.multiply(a, unit_quaternions(603, 1) * (nearness, nearness, nearness, 1))
    alpha = 0.5 + cloud(603, reach=reach / 2)
    want = [plugin.quat.slerp(*row) for row in zip(a, b, alpha, strict=True)]
    assert_allclose(dv.quat.slerp(a, 2 * b, alpha), want, rtol=0, atol=1e-12)


@given(rotators, rotators, st.floats(-1e300, 1e300))
def test_slerp_gives_unit_quaternions(a, b, alpha):
    q = dv.quat.slerp(*dv.quat.from_rotator([a, b]), alpha)
    assert_allclose(np.linalg.norm(q), 1, rtol=1e-12)


def test_slerp_has_exact_ends_and_takes_the_shorter_way():
    a, b = unit_quaternions(100), unit_quaternions(100, 1)
    assert (dv.quat.slerp(a, b, 0) == a).all()
    assert (dv.quat.slerp(a, b, 1) == b * np.sign((a * b).sum(1, keepdims=True))).all()


@pytest.mark.parametrize("apart", [0, 1e-4])
def test_slerp_of_nearly_equal_rotations_lies_between_them(apart):
    q = dv.quat.slerp((0, 0, 0, 1), (0, 0, apart, 1), 0.5)
    assert_allclose(q, (0, 0, apart / 2, 1), atol=2e-9)


def test_slerp_of_a_row_does_not_depend_on_its_neighbours():
    a, b, alpha = unit_quaternions(64), unit_quaternions(64, 1), cloud(64, reach=3)
    a[::5] *= 2
    b[::7], alpha[::3] = a[::7] + 1e-3, 1
    singles = [dv.quat.slerp(*row) for row in zip(a, b, alpha, strict=True)]
    assert bits(dv.quat.slerp(a, b, alpha)) == bits(singles)
