import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import directive as dv
from directive import scatter

from ..support.helpers import cloud

FOREST = scatter.poisson(((-150, -100), (150, 100)), 1.0, seed=3)


def least_gap(instances):
    flat = instances.location[:, :2]
    return pytest.importorskip("scipy.spatial").KDTree(flat).query(flat, 2)[0][:, 1].min()


def within(instances, bounds):
    flat = instances.location[:, :2]
    return instances[((flat >= bounds[0]) & (flat < bounds[1])).all(axis=1)]


def by_id(instances):
    return instances[instances.id.argsort()]


def test_negative_bounds_keep_the_spacing():
    points = scatter.poisson(((-5, -5), (5, 5)), 2)
    assert len(points) > 10
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(points.location, 2)) >= 2


def test_two_tiles_are_exactly_the_whole():
    halves = [scatter.poisson(((x, 0), (x + 50, 50)), 2) for x in (0, 50)]
    whole = scatter.poisson(((0, 0), (100, 50)), 2)
    assert by_id(dv.Instances.concatenate(halves)) == by_id(whole)


@given(*[st.floats(-150, 150), st.floats(-100, 100)] * 2)
def test_any_rectangle_is_a_window_on_a_larger_one(x0, y0, x1, y1):
    corners = (x0, y0), (x1, y1)
    assert scatter.poisson(corners, 1.0, seed=3) == within(FOREST, np.sort(corners, axis=0))


@pytest.mark.parametrize("radius", [1e-3, 1.0, 333.3])
@pytest.mark.parametrize("center", [0, -(2**30) * 0.70745, 7e11, -7e11])
def test_spacing_density_and_tiling_hold_far_from_the_origin(radius, center):
    bounds = (center + np.array([(-110, -100), (110, 100)])) * radius
    whole = scatter.poisson(bounds, radius, seed=2**63)
    assert least_gap(whole) >= radius
    assert 0.6 < len(whole) / (220 * 200) < 0.64
    pieces = [
        scatter.poisson(tile, radius, seed=2**63) for tile in scatter.tiles(bounds, 77 * radius)
    ]
    assert by_id(dv.Instances.concatenate(pieces)) == by_id(whole)


def test_a_point_on_a_cut_belongs_to_the_side_that_starts_there():
    x, y, _ = FOREST.location[999]
    assert scatter.poisson(((x, y), (x + 0.1, y + 0.1)), 1.0, seed=3) == FOREST[999]
    assert len(scatter.poisson(((x - 0.1, y), (x, y + 0.1)), 1.0, seed=3)) == 0


def test_the_pattern_does_not_show_its_grid():
    """In a spectrum without structure, the power at any one frequency is about 1."""
    cells = FOREST.location[:, :2] / (0.5**0.5 * (1 + 2**-11))
    for wave in (1, 0), (0, 1), (1, 1), (2, 0):
        assert abs(np.exp(2j * np.pi * cells @ wave).sum()) ** 2 / len(cells) < 10


def test_seeds_and_radii_share_no_id():
    box = (0, 0), (99, 99)
    layers = [
        scatter.poisson(box, 1, seed=0),
        scatter.poisson(box, 1, seed=1),
        scatter.poisson(box, 2),
    ]
    assert len(np.unique(np.concatenate([each.id for each in layers]))) == sum(map(len, layers))


def test_empty_bounds_have_no_points_and_no_tiles():
    assert len(scatter.poisson(((0, 0), (0, 99)), 1)) == 0
    assert scatter.tiles(((0, 0), (0, 99)), 10) == []


def dressed(instances):
    kept = scatter.thin(instances, 0.7, seed=5)
    named = scatter.choose_mesh(kept, {"oak": 3, "fir": 1}, seed=5)
    return scatter.vary(named, tilt=9, scale=(0.5, 2), seed=5)


def test_moving_the_road_leaves_every_other_tree_as_it_was():
    for y in -40, 25:
        road = dv.Spline([(-150, y, 0), (0, 0, 0), (150, y, 0)])
        cleared, whole = dressed(FOREST[~scatter.near(FOREST, road, 8)][::-1]), dressed(FOREST)
        assert cleared[::-1] == whole[~scatter.near(whole, road, 8)]


def test_draws_have_their_shares_and_are_unrelated():
    trees = dressed(FOREST)
    assert len(trees) / len(FOREST) == pytest.approx(0.7, abs=0.01)
    assert (trees.mesh == "oak").mean() == pytest.approx(0.75, abs=0.01)
    yaw, scale = np.asarray(trees.transforms.rotators())[:, 1], trees.transforms.scale[:, 0]
    for values, span in (yaw, (-180, 180)), (scale, (0.5, 2)):
        np.testing.assert_allclose(np.histogram(values, 6, span)[0] / len(trees), 1 / 6, 0, 0.01)
    up = dv.quat.rotate(trees.transforms.rotation, (0, 0, 1))
    assert 8.9 < dv.vector.angle_between(up, (0, 0, 1)).max() <= 9 + 1e-9
    related = np.corrcoef([yaw, scale, trees.mesh == "oak", *up.T, trees.location[:, 0]])
    assert abs(related - np.eye(7)).max() < 0.025


def test_a_higher_density_only_adds():
    sparse, dense = (set(scatter.thin(FOREST, density).id.tolist()) for density in (0.3, 0.31))
    assert sparse < dense
    assert scatter.thin(FOREST[:4], [np.nan, -1, 0, 7]) == FOREST[3]


def test_a_new_mesh_takes_rows_and_moves_no_other():
    before = scatter.choose_mesh(FOREST, {"oak": 3, "fir": 1}).mesh
    after = scatter.choose_mesh(FOREST, {"ash": 1, "fir": 1, "oak": 3}).mesh
    assert set(after[after != before]) == {"ash"}


def test_variation_adds_to_what_an_instance_has():
    lying = dv.Instances(dv.Transforms(np.zeros((99, 3)), (90, 0, 0), (1, 2, 3)))
    varied = scatter.vary(lying, yaw=30, scale=2).transforms
    np.testing.assert_allclose(
        dv.quat.rotate(varied.rotation, (0, 0, 1)), [(-1, 0, 0)] * 99, 0, 1e-9
    )
    assert (
        25
        < dv.vector.angle_between(dv.quat.rotate(varied.rotation, (1, 0, 0)), (0, 0, 1)).max()
        <= 30
    )
    assert (varied.scale == (2, 4, 6)).all()
    assert scatter.vary(lying, yaw=0) == lying


@pytest.mark.parametrize(
    "others", [cloud(1, 3), cloud(900, 3), cloud(900, 3) * (1, 0, 0), cloud(900, 3).round(-4)]
)
def test_distances_are_those_of_a_search_through_all(others):
    points = cloud(700, 3, seed=1, reach=2e4)
    expected = np.linalg.norm(points[:, None, :2] - others[:, :2], axis=2).min(axis=1)
    np.testing.assert_allclose(scatter.distance(points, dv.Instances(others)), expected, 1e-14)
    radii = np.linspace(0, 9000, 700)
    assert np.array_equal(scatter.near(points, others, radii), expected <= radii)


def test_nothing_is_near_no_others():
    for nothing in np.zeros((0, 3)), [(np.nan, 0)], dv.Spline([]):
        assert scatter.distance((0, 0), nothing) == np.inf
        assert not scatter.near((0, 0), nothing, 1e9)


def test_inside_is_matplotlibs_even_odd_rule(isa):
    path = pytest.importorskip("matplotlib.path")
    tangle, points = cloud(17, 2), cloud(5000, 2, seed=1)
    assert np.array_equal(scatter.inside(points, tangle), path.Path(tangle).contains_points(points))


def inside_by_every_edge(points, corners):
    x, y = points.T
    is_odd = np.zeros(len(points), bool)
    for a, b in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        (x0, y0), (x1, y1) = (a, b) if a[1] < b[1] else (b, a)
        with np.errstate(all="ignore"):
            is_odd ^= (y0 <= y) & (y < y1) & ((x - x0) * (y1 - y0) < (y - y0) * (x1 - x0))
    return is_odd & np.isfinite(x)


POLYGONS = {
    "triangle": cloud(3, 2, reach=1),
    "dodecagon": dv.points.circle(12, 1.0)[:, :2],
    "shore": dv.points.circle(500, 1.0)[:, :2] * (0.9 + cloud(500, 1, reach=0.1)),
    "tangle": cloud(60, 2, reach=1),
    "on a lattice": (dv.points.circle(99, 4.0)[:, :2]).round() / 4,
    "with a spike": np.append(dv.points.circle(99, 0.001)[:, :2], [(0.5, 1)], axis=0),
    "of all sizes": cloud(40, 2, reach=1) * 10 ** -abs(cloud(40, 2, seed=1, reach=20)),
    "level": cloud(20, 2, reach=1) * (1, 0),
    "upright": cloud(20, 2, reach=1) * (0, 1),
}


@pytest.mark.parametrize("name", POLYGONS)
@pytest.mark.parametrize(
    ("size", "shift"), [(1, 0), (1, 1e14), (1e-162, 0), (1e-320, 0), (1e160, 0), (1e308, 0)]
)
def test_inside_agrees_with_a_test_of_every_edge_even_in_its_rounding(name, size, shift, isa):
    corners, rng = POLYGONS[name] * size + shift, np.random.default_rng(0)
    in_line = rng.choice(corners[:, 0], 400), rng.choice(corners[:, 1], 400)
    exact = np.concatenate([corners, np.transpose(in_line)])
    loose = cloud(999, 2, seed=2, reach=1.2) * size + shift
    loose.flat[::37] = np.resize([np.nan, np.inf, -np.inf, -1.7e308], loose.flat[::37].size)
    points = np.concatenate([loose, exact, *(np.nextafter(exact, to) for to in (-np.inf, np.inf))])
    for rows in points, points[points[:, 1].argsort()], points[:20]:
        assert np.array_equal(scatter.inside(rows, corners), inside_by_every_edge(rows, corners))


def test_polygons_that_share_an_edge_share_no_point():
    lattice = dv.points.grid((12, 12), 0.1, centered=False)
    lower, upper = [(0, 0), (1, 0), (1, 1)], [(0, 0), (0, 1), (1, 1)]
    times = scatter.inside(lattice, lower).astype(int) + scatter.inside(lattice, upper)
    assert np.array_equal(times, (lattice < 1).all(axis=1))


def test_a_closed_spline_has_an_inside():
    lake = dv.Spline(dv.points.circle(24, 100.0), closed=True)
    assert scatter.inside(dv.points.circle(99, 99.8), lake).all()
    assert not scatter.inside(dv.points.circle(99, 100.2), lake).any()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: scatter.poisson((0, 0, 9), 1), ValueError, "bounds must"),
        (lambda: scatter.poisson(((0, 0), (np.nan, 9)), 1), ValueError, "bounds.* must"),
        (lambda: scatter.poisson(((1e15, 0), (1e15 + 9, 9)), 1), ValueError, "bounds must"),
        (lambda: scatter.poisson(((0, 0), (9, 9)), 0), ValueError, "radius must"),
        (lambda: scatter.poisson(((0, 0), (1e6, 1e6)), 1), ValueError, "set_size_limit"),
        (lambda: scatter.poisson(((0, 0), (9, 9)), 1, seed=0.5), TypeError, "seed must"),
        (lambda: scatter.tiles(((0, 0), (1e9, 1e9)), 1), ValueError, "set_size_limit"),
        (lambda: scatter.thin(FOREST.location, 1), TypeError, "instances must"),
        (lambda: scatter.thin(FOREST, [1, 2]), ValueError, "density must"),
        (lambda: scatter.choose_mesh(FOREST, ["oak"]), TypeError, "weights must"),
        (lambda: scatter.choose_mesh(FOREST[:2], {"oak": [1, 0]}), ValueError, "none for row 1"),
        (lambda: scatter.vary(FOREST, tilt=-1), ValueError, "tilt must"),
        (lambda: scatter.vary(FOREST, scale=(1, 2, 3)), ValueError, "scale must"),
        (lambda: scatter.near(FOREST, FOREST, -1), ValueError, "radius must"),
        (lambda: scatter.inside(FOREST, [(0, 0), (1, 1)]), ValueError, "at least 3 corners"),
        (lambda: scatter.inside(FOREST, dv.Spline(cloud(4, 3))), ValueError, "must be closed"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_small_size_limit_costs_inside_only_its_speed():
    ring, points = dv.points.circle(4000, 9000.0)[:, :2].copy(), cloud(500, 2)
    want = np.hypot(*points.T) < 9000
    dv.set_size_limit(ring.nbytes)
    assert (dv.scatter.inside(points, ring) == want).all()
