"""Roads keep their limits all along, and are about as short as Dijkstra's paths."""

import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import directive as dv
from directive.terrain import route

LEVEL = dv.Heightfield(np.zeros((101, 101)), spacing=300.0)
ACROSS = (3000, 15_000), (27_000, 15_000)


def hills(seed):
    options = {"origin": (-7e3, 1e5 / 3, 77.7), "spacing": (300, 333.3), "seed": seed}
    return dv.Heightfield.fractal((101, 91), 20_000.0, 2500.0, **options)


def plane(grade):
    return dv.Heightfield([[0, 0], [30_000 * grade] * 2], spacing=30_000.0)


def course(road, step=20.0):
    return road.location_at(np.linspace(0, road.length, int(road.length / step) + 3))


def runs(points):
    return np.hypot(*np.diff(points[:, :2], axis=0).T)


def tightest_radius(points):
    way = np.diff(points, axis=0)
    turns = np.abs(np.diff(np.unwrap(np.arctan2(way[:, 1], way[:, 0]))))
    return 1 / max((turns / ((runs(points)[1:] + runs(points)[:-1]) / 2)).max(), 1e-99)


def assert_sound(ground, road, max_grade=0.1, max_cut=200.0, min_radius=300.0):
    points = course(road)
    assert (np.abs(np.diff(points[:, 2])) / runs(points)).max() <= max_grade
    assert np.abs(points[:, 2] - ground.height_at(points)).max() <= max_cut  # which NaN is not
    assert tightest_radius(points) >= 0.99 * min_radius


def wall(gap=slice(0)):
    """Along Y, through the middle of LEVEL."""
    values = np.zeros((101, 101))
    values[:, 50] = 1
    values[gap] = 0
    return dv.Mask(values, LEVEL.bounds)


def shortest_way(ground, ends, max_grade):
    """SciPy's Dijkstra between two samples, by 48 moves of which none may be too steep."""
    sparse = pytest.importorskip("scipy.sparse")
    csgraph = pytest.importorskip("scipy.sparse.csgraph")
    shape, points = ground.heights.shape, ground.points().reshape(-1, 3)
    row, column = np.indices(shape).reshape(2, -1)
    edges = []
    for down, right in itertools.product(range(-4, 5), repeat=2):
        if math.gcd(down, right) == 1:
            to = np.array([row + down, column + right])
            start = np.flatnonzero(((to.T >= 0) & (shape > to.T)).all(axis=1))
            end = np.ravel_multi_index(to[:, start], shape)
            x, y, z = (points[end] - points[start]).T
            edges.append(
                np.array([np.hypot(x, y), start, end])[:, abs(z) <= max_grade * np.hypot(x, y)]
            )
    lengths, *pairs = np.hstack(edges)
    graph = sparse.csr_matrix((lengths, np.array(pairs, int)), (len(points),) * 2)
    first, last = np.ravel_multi_index(np.transpose(ends), shape)
    return csgraph.dijkstra(graph, indices=first)[last]


def test_on_level_ground_a_road_is_straight():
    (road,) = route(LEVEL, [(0, 0, 999), (30_000, 22_500, -5)])
    assert road.length == pytest.approx(37_500)
    assert road.points[[0, -1]].tolist() == [[0, 0, 0], [30_000, 22_500, 0]]


@pytest.mark.parametrize(("grade", "max_grade"), [(0.2, 0.1), (0.4, 0.1), (0.55, 0.1), (0.1, 0.04)])
@pytest.mark.parametrize("way", [1, -1], ids=["up", "down"])
def test_a_road_up_a_plane_is_rise_over_grade_long(grade, max_grade, way):
    ends = [(15_000, 5000), (15_000, 25_000)][::way]
    (road,) = route(plane(grade), ends, max_grade=max_grade)
    assert_sound(plane(grade), road, max_grade)
    assert_allclose(road.points[[0, -1]], plane(grade).drape(ends), atol=1e-9)
    assert 1 <= runs(course(road)).sum() / (20_000 * grade / max_grade) < 1.1


def test_the_legs_of_a_switchback_keep_their_separation():
    (road,) = route(plane(0.3), [(15_000, 5000), (15_000, 25_000)], separation=1500.0)
    points = course(road, 100.0)
    apart = np.linalg.norm(points[:, None, :2] - points[:, :2], axis=-1)
    assert apart[np.triu_indices(len(points), 30)].min() >= 1500
    assert_sound(plane(0.3), road, min_radius=600)


@pytest.mark.parametrize("seed", range(4))
def test_a_road_is_about_as_long_as_dijkstras(seed):
    """That has corners and no earthworks. Ours pays some length for its bends and gentle grades."""
    ground, ends = hills(seed), [(5, 5), (95, 85)]
    (road,) = route(ground, [ground.points()[end] for end in ends])
    assert 0.85 < runs(course(road)).sum() / shortest_way(ground, ends, 0.1) < 1.2


@pytest.mark.parametrize("seed", range(10))
def test_a_network_keeps_its_limits_and_branches_off_itself(seed):
    rng, ground = np.random.default_rng(seed), hills(seed)
    places = rng.uniform(*ground.bounds, (5, 2))
    limits = {
        "max_grade": rng.choice([0.07, 0.1, 0.2]),
        "max_cut": rng.choice([120, 200, 500]),
        "min_radius": rng.choice([200, 300, 500]),
    }
    roads = route(ground, places, **limits)
    assert_allclose([road.points[-1, :2] for road in roads], places[1:], atol=1e-9)
    for i, road in enumerate(roads):
        assert_sound(ground, road, **limits)
        gaps = [other.closest(road.points[0]).location - road.points[0] for other in roads[:i]]
        assert i == 0 or np.linalg.norm(gaps, axis=1).min() < 1e-3


def test_roads_through_eroded_mountains():
    raw = dv.Heightfield.fractal((253, 253), 65_000.0, 6000.0, spacing=400.0, octaves=8, seed=1)
    ground = dv.terrain.erode(raw).ground
    samples = ground.points().reshape(-1, 3)
    (road,) = route(ground, samples[[ground.heights.argmin(), ground.heights.argmax()]])
    assert_sound(ground, road)


def test_a_later_road_shares_the_way_instead_of_running_beside_it():
    _, branch = route(LEVEL, [*ACROSS, (25_000, 18_000)])
    assert_allclose(branch.points[0], (25_000, 15_000, 0), atol=1e-3)
    assert branch.length == pytest.approx(3000)


def test_a_place_on_a_road_needs_no_other():
    assert len(route(LEVEL, [*ACROSS, (9999, 15_000), ACROSS[0]])) == 1
    assert route(LEVEL, [ACROSS[0]] * 2) == []


def test_a_road_finds_the_gap_in_what_it_must_avoid():
    barrier = wall(gap=slice(80, 83))
    (road,) = route(LEVEL, ACROSS, avoid=barrier)
    assert barrier.at(course(road, 5.0)).max() < 0.5
    assert road.length < 1.1 * 2 * math.hypot(12_000, 9000)
    holed = LEVEL.replace(heights=np.where(barrier.values, np.nan, 0))
    assert_sound(holed, *route(holed, ACROSS))


@pytest.mark.parametrize("slant", [0, 0.37, 1])
@pytest.mark.parametrize("kind", ["avoid", "hole", "cost"])
def test_a_road_goes_far_round_to_the_one_bridge_over_a_thin_river(kind, slant):
    y, x = np.indices((505, 505))
    river = (abs(x - 252 - slant * (y - 252)) < 1) & (abs(y - 60) > 2)
    ground = dv.Heightfield(np.where(river & (kind == "hole"), np.nan, 0), spacing=400.0)
    masks = {} if kind == "hole" else {kind: dv.Mask(1e4 * river, ground.bounds)}
    bridge = 252 - 192 * slant, 60
    ends = np.array([(column + 148 * slant, 400) for column in (230, 274)])
    (road,) = route(ground, 400 * ends, **masks)
    assert road.length == pytest.approx(400 * np.hypot(*(ends - bridge).T).sum(), rel=0.1)


def test_a_great_cost_is_paid_where_there_is_no_way_round():
    (road,) = route(LEVEL, ACROSS, cost=wall().replace(values=1e6 * wall().values))
    assert road.length < 30_000


def test_a_road_follows_a_long_narrow_causeway():
    y, x = np.indices((505, 505))
    ground = dv.Heightfield(0 * x, spacing=400.0)
    sea = dv.Mask((abs(x - 252) < 100) & (abs(y - 60 - x / 7) > 1.5), ground.bounds)
    (road,) = route(ground, [(20_000, 180_000), (180_000, 180_000)], avoid=sea)
    assert sea.at(course(road)).max() < 0.5


@pytest.mark.parametrize("apart", [20, 300, -1400])
def test_places_too_close_for_a_loop_share_the_rise(apart):
    (road,) = route(plane(0.2), [(15_000, 15_000), (15_000, 15_000 + apart)])
    assert_sound(plane(0.2), road)
    assert runs(course(road)).sum() == pytest.approx(abs(apart))


def test_a_mask_ends_at_its_bounds():
    block = dv.Mask(np.ones((2, 2)), ((14_000, 0), (16_000, 20_000)))
    (road,) = route(LEVEL, ACROSS, avoid=block)
    assert block.at(course(road, 5.0)).max() == 0


@pytest.mark.parametrize(("cost", "goes_round"), [(0.1, False), (3, True), (np.inf, True)])
def test_a_cost_is_weighed_against_the_detour(cost, goes_round):
    """Going round takes 2000 to 3000 more, and going through 6000 times the cost."""
    marsh = dv.Mask(np.full((2, 2), cost), ((12_000, 10_000), (18_000, 20_000)))
    (road,) = route(LEVEL, ACROSS, cost=marsh)
    assert (marsh.at(course(road)) > 0).any() != goes_round


@pytest.mark.parametrize(
    ("ground", "options", "why"),
    [
        (LEVEL, {"avoid": wall()}, "cut it off"),
        (LEVEL.replace(heights=np.where(wall().values, np.nan, 0)), {}, "cut it off"),
        (
            LEVEL.replace(heights=np.pad(np.full((5, 5), 5000.0), ((48, 48), (88, 8)))),
            {},
            "max_cut=200",
        ),
    ],
    ids=["wall", "chasm", "tower"],
)
def test_a_place_without_a_route_is_named(ground, options, why):
    with pytest.raises(
        ValueError, match=rf"no route to places\[2\] at \[27000.0, 15000.0\].*{why}"
    ):
        route(ground, [(0, 0), *ACROSS], **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"places": ACROSS[:1]}, "places must be two or more"),
        ({"places": [(0, 0), (30_001, 0)]}, r"places\[1\] must be on the map"),
        ({"places": [(np.nan, 0), (0, 0)]}, r"places\[0\] must be finite"),
        ({"places": [(0, 0), (15_000, 0)], "avoid": wall()}, r"places\[1\] must be where avoid"),
        ({"ground": LEVEL.replace(heights=LEVEL.heights * np.nan)}, r"places\[0\] .* hole"),
        ({"cost": wall().replace(values=-wall().values)}, r"cost.values\[0, 50\]"),
        ({"avoid": wall().replace(values=LEVEL.heights * np.nan)}, r"avoid.values\[0, 0\]"),
        *(
            ({name: bad}, name)
            for name in ("max_grade", "max_cut", "min_radius", "separation")
            for bad in (np.nan, -1)
        ),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        route(**{"ground": LEVEL, "places": ACROSS} | options)


def test_progress_rises_to_one_and_can_stop_the_work():
    job, seen = (plane(0.3), [(15_000, 5000), (15_000, 25_000), (0, 30_000)]), []
    route(*job, progress=seen.append)
    assert seen == sorted(set(seen))
    assert (seen[0], seen[-1], len(seen) > 9) == (0, 1, True)

    def interrupt(fraction):
        if fraction > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        route(*job, progress=interrupt)
