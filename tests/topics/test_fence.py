import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import directive as dv
from directive.scatter import fence

from ..support.helpers import cloud

ROAD = dv.Spline([(0, 0, 0), (4000, 1500, 300), (9000, -1000, 0), (12_000, 2000, -200)])
SQUARE = dv.Spline(
    [(0, 0, 0), (1000, 0, 0), (1000, 1000, 0), (0, 1000, 0)], closed=True, point_types="linear"
)


def ends(panels, length):
    return panels.transforms.apply((length, 0, 0))


@given(
    st.integers(0, 999), st.floats(-900, 900), st.booleans(), st.sampled_from(["curve", "linear"])
)
def test_any_fence_has_no_gap(seed, offset, closed, kind):
    line = dv.Spline(cloud(5, 3, seed=seed) * (1, 1, 0.1), closed=closed, point_types=kind)
    panels = fence(line, 200, offset=offset)
    reached = ends(panels, 200)
    np.testing.assert_allclose(reached[:-1], panels.location[1:], 0, 1e-6)
    if closed:
        np.testing.assert_allclose(reached[-1], panels.location[0], 0, 1e-6)


@pytest.mark.parametrize("offset", [-400, 0, 400])
def test_posts_keep_their_offset_and_panels_their_length(offset):
    panels = fence(ROAD, 200, offset=offset, mesh="rail")
    closest = ROAD.closest(panels.location)
    right = dv.quat.rotate(ROAD.transform_at(closest.along).rotation, (0, 1, 0))
    np.testing.assert_allclose(((panels.location - closest.location) * right).sum(1), offset, 0, 1)
    np.testing.assert_allclose(panels.transforms.scale, 1, 0, 0.03)
    np.testing.assert_allclose(np.asarray(panels.transforms.rotators())[:, 2], 0, 0, 1e-9)
    assert set(panels.mesh) == {"rail"}


@pytest.mark.parametrize("offset", [-100, 0, 100])
def test_corners_get_posts(offset):
    panels = fence(SQUARE, 200, offset=offset)
    assert len(panels) == 4 * (1000 - 2 * offset) // 200
    corners = 500 + (SQUARE.points[:, :2] - 500) * (1 - offset / 500)
    assert dv.scatter.distance(corners, panels).max() < 1e-6


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("apex", [(8000, 0, 0), (5000, 900, 0)])
def test_the_outside_of_a_hairpin_keeps_its_distance(closed, apex):
    corners = np.roll([(0, 0, 0), apex, (0, 1000, 0)], -closed, axis=0)
    line = dv.Spline(corners, closed=closed, point_types="linear")
    panels = fence(line, 200, offset=-300)
    along = panels.transforms.apply(np.linspace((0, 0, 0), (200, 0, 0), 9)[:, None])
    assert line.closest(along).distance.min() > 299.9


def test_posts_stand_on_the_ground():
    ground = dv.Heightfield(cloud(20, 40, reach=200), origin=(-2000, -4000, 0), spacing=400)
    panels = fence(ROAD, 200, offset=300, ground=ground)
    for posts in panels.location, ends(panels, 200):
        np.testing.assert_allclose(posts[:, 2], ground.height_at(posts), 0, 1e-6)


def test_a_centred_mesh_spans_the_same_posts():
    centred = fence(ROAD, 200, pivot="center")
    np.testing.assert_allclose(ends(centred, -100), fence(ROAD, 200).location, 0, 1e-9)


@pytest.mark.parametrize("points", [[], [(1, 2, 3)], [(0, 0, 0), (0, 0, 500)]])
def test_a_spline_that_goes_nowhere_has_no_fence(points):
    assert len(fence(dv.Spline(points), 200)) == 0


@pytest.mark.parametrize(
    ("name", "value"), [("panel_length", 0), ("offset", np.nan), ("pivot", "end")]
)
def test_bad_arguments_are_named(name, value):
    with pytest.raises(ValueError, match=f"{name} must"):
        fence(ROAD, **{"panel_length": 200, name: value})


def wavy(count=60):
    i = np.arange(count)
    return np.column_stack([i * 1370.0, 900 * np.sin(i), 50 * np.cos(i)])


@given(
    st.integers(0, 999), st.floats(-900, 900), st.booleans(), st.sampled_from(["curve", "linear"])
)
def test_a_seeded_fence_has_no_gap_either(seed, offset, closed, kind):
    line = dv.Spline(cloud(5, 3, seed=seed) * (1, 1, 0.1), closed=closed, point_types=kind)
    panels = fence(line, 200, offset=offset, seed=seed)
    reached = ends(panels, 200)
    np.testing.assert_allclose(reached[:-1], panels.location[1:], 0, 1e-6)
    if closed:
        np.testing.assert_allclose(reached[-1], panels.location[0], 0, 1e-6)


def test_with_a_seed_every_point_has_a_post():
    panels = fence(dv.Spline(wavy()), 250, seed=0)
    assert set(map(tuple, wavy()[:-1])) <= set(map(tuple, panels.location))
    assert np.abs(panels.transforms.scale[:, 0] - 1).max() < 0.1


@pytest.mark.parametrize("offset", [0, -170])
@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("edit", ["move", "insert"])
def test_with_a_seed_only_the_segments_that_bend_change(offset, closed, edit):
    points = dv.points.circle(60, 13_000.0) + wavy() * (0, 0.2, 1)
    moved = points.copy()
    moved[30] += (170, 90, 0)
    if edit == "insert":
        moved = np.insert(points, 30, (points[29] + moved[30]) / 2, axis=0)
    road = dv.Spline(points, closed=closed)
    old, new = (
        fence(one, 250, offset=offset, seed=1) for one in (road, road.replace(points=moved))
    )
    start, end = road.closest(points[[28, 32]]).along
    along = road.closest(old).along
    away = old[(along < start - 1) | (along > end - 1)]
    assert len(old) - 26 < len(away) < len(old)
    assert new[np.isin(new.id, away.id)] == away


def test_seeded_fences_can_be_joined_and_renumber_nothing():
    sides = [fence(ROAD, 200, offset=side, seed=0) for side in (-300, 300)]
    sides.append(fence(ROAD, 200, offset=300, seed=0, mesh="rail"))
    rocks = dv.Instances(np.zeros((3, 3)))
    joined = dv.Instances.concatenate([*sides, fence(ROAD, 200, offset=300, seed=1), rocks])
    assert joined.id[-3:].tolist() == [0, 1, 2]


@pytest.mark.parametrize("seed", [None, 5])
def test_a_list_of_splines_gets_all_their_fences(seed):
    lines = [ROAD, dv.Spline(np.empty((0, 3))), SQUARE, ROAD]
    each = [fence(line, 200, seed=seed).transforms for line in lines]
    assert fence(lines, 200, seed=seed).transforms == dv.Transforms.concatenate(each)
    assert len(fence([], 200, seed=seed)) == 0
