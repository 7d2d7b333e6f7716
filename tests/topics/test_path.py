import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from directive import Transforms, path

from ..support.helpers import bits, cloud

pytestmark = pytest.mark.usefixtures("isa")


@given(st.integers(2, 70), st.booleans())
def test_sampling_is_interpolation_by_distance(count, closed):
    points, alpha = cloud(count, 3), cloud(9, 11, reach=1.5)
    stops = np.vstack([points, points[:1]]) if closed else points
    running = np.cumsum([0, *np.linalg.norm(np.diff(stops, axis=0), axis=1)])
    distances = running[-1] * (alpha % 1 if closed else alpha)
    want = np.stack([np.interp(distances, running, column) for column in stops.T], axis=-1)
    assert_allclose(path.sample(points, alpha, closed=closed), want, atol=1e-8)
    assert_allclose(path.sample(Transforms(points), alpha, closed=closed).location, want, atol=1e-8)


def test_the_first_leg_to_reach_a_distance_wins():
    stops = Transforms([(x, 0, 0) for x in (0, 0, 5, 5, 10, 10)], scale=np.arange(6)[:, None])
    assert path.sample(stops, [0, 0.25, 0.5, 0.75, 1]).scale[:, 0].tolist() == [0, 1.5, 2, 3.5, 4]


def test_the_ends_are_exact():
    points = cloud(9, 3)
    assert (path.sample(points, [-1, 0, 1, 2]) == points[[0, 0, -1, -1]]).all()


def test_out_may_be_the_points():
    points, alpha = cloud(2000, 3), np.linspace(1, 0, 2000)
    want = path.sample(points, alpha)
    assert bits(path.sample(points, alpha, out=points)) == bits(want)
