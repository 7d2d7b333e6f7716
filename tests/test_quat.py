import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import directive as dv

from . import twins
from .helpers import LENGTHS, cloud, rotators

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
