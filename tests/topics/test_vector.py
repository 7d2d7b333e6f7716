import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from directive import vector

from ..reference import twins
from ..support.helpers import cloud, rotators

pytestmark = pytest.mark.usefixtures("isa")
X, Y, Z = np.eye(3)


@pytest.mark.parametrize("size", [1e-320, 1e-200, 1, 1e200, 1.7e308])
def test_a_direction_may_have_any_length(size):
    assert vector.angle_between(size * X, size * (X + Y)) == 45
    assert vector.signed_angle(size * Y, size * X, axis=size * Z) == -90
    assert vector.in_cone([size * (X + Y), size * Y], size * X, 45).tolist() == [True, False]
    assert vector.plane_distance((1, 2, 3), (0, 0, 1), -size * Z) == -2
    way = vector.direction_and_distance((0, 0, 0), size * Y)
    assert (way.direction.tolist(), way.distance) == ([0, 1, 0], size)


def test_tiny_angles_keep_their_digits():
    assert_allclose(vector.angle_between(X, (1, 1e-12, 0)), np.degrees(1e-12), rtol=1e-14)


@given(rotators, st.floats(-179.9, 179.9), st.floats(-5, 5))
def test_a_signed_angle_is_the_yaw_in_the_axis_own_frame(frame, yaw, lift):
    x, y, z = twins.axes(frame)
    end = x * np.cos(np.radians(yaw)) + y * np.sin(np.radians(yaw)) + z * lift
    assert_allclose(vector.signed_angle(x - z, end, axis=z), yaw, atol=1e-11)


def test_opposite_directions_are_plus_180_apart():
    assert vector.signed_angle([X, -X, Y, -Y], [-X, X, -Y, Y]).tolist() == [180] * 4


def test_a_row_without_a_direction_gives_nan_or_false():
    rows = [(0, 0, 0), (1, 0, 0)]
    assert np.isnan(vector.angle_between(rows, Y)).tolist() == [True, False]
    assert np.isnan(vector.signed_angle([(0, 0, 5), (1, 0, 5)], Y)).tolist() == [True, False]
    assert np.isnan(vector.plane_distance(Y, Z, rows)).tolist() == [True, False]
    assert vector.in_cone(rows, X, 180).tolist() == [False, True]
    way = vector.direction_and_distance((0, 0, 0), rows)
    assert (np.isnan(way.direction).all(1).tolist(), way.distance.tolist()) == (
        [True, False],
        [0, 1],
    )


def test_rotate_2d_keeps_z_and_takes_either_width():
    points = cloud(50, 3)
    turned = vector.rotate_2d(points, 33, pivot=(5, 6, 7))
    assert_allclose(turned, (points - (5, 6, 0)) @ twins.axes((0, 33, 0)) + (5, 6, 0), atol=1e-11)
    assert (turned[:, :2] == vector.rotate_2d(points[:, :2], 33, pivot=(5, 6))).all()
