"""A list of splines gives what its splines give one by one."""

import numpy as np
import pytest

import directive as dv
from directive import scatter

from ..support.helpers import cloud

KINDS = "curve", "linear", "constant"


def network(count, *, closed=False, scale=1.0, shift=0.0):
    return [
        dv.Spline(
            (cloud(3, seed=i) + cloud(3 * closed + 1 + i % 7, 3, seed=i, reach=900)) * scale
            + shift,
            closed=closed or i % 5 == 4,
            point_types=KINDS[0 if closed else i % 3],
        )
        for i in range(count)
    ]


def least(points, splines):
    return np.min([spline.closest(points).distance for spline in splines], axis=0)


@pytest.mark.parametrize("count", [1, 2, 3, 17, 150])
def test_the_distance_is_the_least_of_theirs(count):
    splines, points = network(count), cloud(20, 30, 3, seed=999)
    points[0, 0] = np.nan
    np.testing.assert_array_equal(scatter.distance(points, splines), least(points, splines))


@pytest.mark.parametrize("radius", [0, 30, 700, 1e5, 1e300])
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-3, 1e6), (1e-6, 1e9), ((1, 0, 0), 0)])
def test_many_points_are_near_exactly_where_their_distance_says(radius, scale, shift):
    splines, unit = network(25, scale=scale, shift=shift), np.max(scale)
    points = cloud(20_000, 3, seed=999, reach=12e3) * unit + shift
    points[:3] = splines[3].points[:3]
    points[3:6, 0] = np.nan, np.inf, 1e300
    wanted = least(points, splines) <= radius * unit
    np.testing.assert_array_equal(scatter.near(points, splines, radius * unit), wanted)
    assert wanted.any()


def test_each_point_is_near_at_its_own_distance_and_no_nearer():
    splines, points = network(9), cloud(90, 100, 2, seed=999)
    radii = least(points, splines)
    assert scatter.near(points, splines, radii).all()
    assert not scatter.near(points, splines, np.nextafter(radii, 0)).any()


@pytest.mark.parametrize("count", [1, 2, 60])
def test_a_point_is_inside_if_it_is_in_any_even_where_they_overlap(count):
    lakes, points = network(count, closed=True) * 2, cloud(200, 200, 2, seed=999)
    wanted = np.any([scatter.inside(points, lake) for lake in lakes], axis=0)
    np.testing.assert_array_equal(scatter.inside(points, lakes), wanted)
    assert wanted.any()


def test_no_splines_are_infinitely_far_away():
    points = [(0, 0), (np.nan, 0)]
    for none in [], (), {}.values(), [dv.Spline([])] * 2:
        np.testing.assert_array_equal(scatter.distance(points, none), [np.inf, np.nan])
        assert not scatter.near(points, none, 1e9).any()
    assert scatter.inside(points, []).tolist() == [False, False]


def test_splines_may_be_the_values_of_a_dictionary():
    roads = {"a": dv.Spline([(0, 3, 0)]), "b": dv.Spline([]), "c": dv.Spline([(9, 0, 0)])}
    assert scatter.distance((4, 0), roads.values()) == 5
    assert scatter.distance((4, 0), iter(roads.values())) == 5


def test_a_list_that_will_not_do_is_named():
    lake, road = network(1, closed=True)[0], network(2)[1]
    with pytest.raises(TypeError, match="each of others must be"):
        scatter.near((0, 0), [road, (1, 2, 3)], 5)
    with pytest.raises(ValueError, match=r"polygon\[1\] must be closed"):
        scatter.inside((0, 0), [lake, road])
