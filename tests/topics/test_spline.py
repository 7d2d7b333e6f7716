import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from directive import Spline, Transforms, nodes
from directive.points import circle

from ..nodes.compare import assert_same, converted
from ..reference import plugin
from ..support.helpers import bits, cloud

pytestmark = pytest.mark.usefixtures("isa")

SQUARE = [(0, 0, 0), (10, 0, 0), (10, 10, 0), (0, 10, 0)]
ONWARD = np.array([300, 0, 0])
COMPONENT = plugin.Transform((50, -60, 70), plugin.quat.quaternion((10, 20, 30)), (1, 2, 0.5))


def wandering(count, seed):
    """Points that bend gently, so that the curve through them has no cusp."""
    return np.cumsum(ONWARD + cloud(count, 3, seed=seed, reach=150), axis=0)


def random_twin(seed, types):
    rng, count = np.random.default_rng(seed), 1 + seed % 7
    return plugin.Spline(
        wandering(count, seed),
        closed=seed % 3 == 0 and count > 2,
        point_types=rng.choice(types, count).tolist(),
        rotation=rng.uniform(-60, 60, (count, 3)) * (0.01 if seed % 4 else 1),
        scale=rng.uniform(0.5, 2, (count, 3)),
        transform=COMPONENT,
        arrive_tangents=ONWARD + rng.uniform(-99, 99, (count, 3)),
        leave_tangents=ONWARD + rng.uniform(-99, 99, (count, 3)),
        steps=int(rng.choice([1, 3, 10])),
    )


@pytest.mark.parametrize("space", ["world", "local"])
@pytest.mark.parametrize("seed", range(30))
def test_every_kind_of_point_matches_the_twin(seed, space):
    twin = random_twin(seed, ["curve", "curve", "linear", "constant", "custom"])
    spline, distances = converted(twin), twin.length * np.array([*cloud(20, reach=0.6) + 0.5, 0, 2])
    assert_allclose(spline.length, twin.length, rtol=1e-13)
    want = [twin.transform_at(distance, space=space) for distance in distances]
    assert_same(spline.transform_at(distances, space=space), want, 1e-9)


def test_a_distance_does_not_depend_on_its_neighbours():
    spline = converted(random_twin(13, ["curve", "linear"]))
    distances = np.sort(np.abs(cloud(700, reach=spline.length)))
    assert bits(spline.location_at(distances)) == bits([spline.location_at(d) for d in distances])


@pytest.mark.parametrize("count", [20, 75, 100, 700, 5000])
def test_distances_in_order_give_the_bits_of_shuffled_ones(count):
    """The search looks just ahead first, which these densities make succeed and fail."""
    types = ["curve", "constant", "linear", "curve"] * 16
    spline = Spline(cloud(64, 3), point_types=types)
    distances = np.linspace(-1, spline.length + 1, count)
    distances[count // 2] = np.nan
    order = np.random.default_rng(0).permutation(count)
    assert bits(spline.transform_at(distances)[order]) == bits(
        spline.transform_at(distances[order])
    )


@pytest.mark.parametrize("steps", [1, 3, 32_767, 32_768, 100_003])
def test_every_entry_of_a_long_table_finds_its_segment(steps):
    line = Spline(np.outer(range(4), ONWARD), point_types="linear", steps=steps)
    distances = np.linspace(0, 900, 6 * steps + 1)
    assert_allclose(line.location_at(distances)[:, 0], distances, rtol=0, atol=1e-9)


def test_even_points_do_not_bunch_up():
    ends = [(0, 0, 0), (100, 0, 0)]
    spline = Spline(
        ends, point_types="custom", arrive_tangents=[(0, 0, 0), (300, 0, 0)], steps=1000
    )
    assert_allclose(spline.sample_points(count=5)[:, 0], [0, 25, 50, 75, 100], atol=0.01)
    assert spline.transform_at(0).rotation.tolist() == [0, 0, 0, 1]


@given(st.integers(2, 12), st.integers(0, 99), st.floats(3, 12))
def test_even_spacing_is_even_and_divides_the_range(count, seed, spacing):
    spline = Spline(wandering(count, seed), steps=300)
    points = spline.sample_points(spacing=spacing, mode="even")
    gaps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    assert len(gaps) == np.ceil(spline.length / spacing)
    assert_allclose(gaps, spline.length / len(gaps), rtol=5e-3)
    assert (points[[0, -1]] == spline.points[[0, -1]]).all()


@pytest.mark.parametrize("where", [{"count": 8}, {"spacing": 5}, {"spacing": 5.5, "mode": "even"}])
def test_a_loop_does_not_repeat_its_first_point(where):
    points = Spline(SQUARE, closed=True, point_types="linear").sample_points(**where)
    want = [(0, 0), (5, 0), (10, 0), (10, 5), (10, 10), (5, 10), (0, 10), (0, 5)]
    assert_allclose(points[:, :2], want, atol=1e-12)


@pytest.mark.parametrize("each_side", range(1, 40))
def test_a_sample_on_a_corner_faces_the_side_that_leaves_it(each_side):
    fence = Spline(SQUARE, closed=True, point_types="linear").sample_transforms(count=4 * each_side)
    assert_allclose(
        np.abs(fence.rotators()[:, 1]), np.repeat([0, 90, 180, 90], each_side), atol=1e-9
    )


def test_a_straight_curve_is_exactly_as_long_as_its_chord():
    assert Spline([(0, 0, 0), (100, 0, 0), (300, 0, 0), (700, 0, 0)]).length == 700


def test_where_the_curve_halts_it_faces_along_the_chord():
    spline = Spline([(0, 0, 0), (0, 50, 0)], point_types="custom", leave_tangents=(0, 0, 0))
    assert_allclose(spline.transform_at([0, 25, 50]).rotators(), [(0, 90, 0)] * 3, atol=1e-12)


def test_a_constant_segment_stays_and_then_jumps():
    spline = Spline(SQUARE[:3], point_types="constant")
    assert spline.location_at([0, 9.9, 10, 19.9, 20]).tolist() == [
        list(SQUARE[i]) for i in (0, 0, 1, 1, 2)
    ]


def test_distances_never_run_backwards_through_a_cusp():
    spline = Spline(
        [(0, 0, 0), (10, 0, 0)], point_types="custom", leave_tangents=(300, 0, 0), steps=500
    )
    assert (np.diff(spline._tables.distances) >= 0).all()


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("count", [1, 3])
def test_a_spline_without_length_is_its_point(count, closed):
    spline = Spline([(1, 2, 3)] * count, closed=closed)
    assert spline.length == 0
    assert spline.sample_points(spacing=5).tolist() == [[1, 2, 3]]
    assert spline.sample_transforms(count=2) == Transforms([(1, 2, 3)] * 2)
    assert spline.closest((4, 6)).distance == 5


@pytest.mark.parametrize("planar", [True, False])
@pytest.mark.parametrize("count", [2, 3, 5, 6, 18, 70])
def test_closest_beats_a_dense_search_and_lies_on_the_spline(count, planar):
    types = np.random.default_rng(count).choice(["curve", "curve", "curve", "linear"], count)
    spline = Spline(
        cloud(count, 3, reach=500),
        closed=count % 2,
        point_types=types,
        transform=converted(COMPONENT),
    )
    points, axes = cloud(60, 3, seed=5, reach=900), slice(2 if planar else 3)
    dense = spline.sample_points(count=20_000)
    searched = np.array(
        [np.linalg.norm((dense - point)[:, axes], axis=1).min() for point in points]
    )
    found = spline.closest(points, planar=planar)
    assert (found.distance <= searched + 1e-9).all()
    assert_allclose(
        np.linalg.norm((found.location - points)[:, axes], axis=1), found.distance, atol=1e-9
    )
    assert_allclose(spline.location_at(found.along), found.location, atol=1e-7)


@pytest.mark.parametrize(
    "spline",
    [
        Spline([(0, 0, 0), (1000, 0, 0), (-700, 100, 0)]),
        Spline(
            [(0, 0, 0), (1000, 0, 0), (-900, 300, 0)],
            closed=True,
            point_types=["curve", "curve", "linear"],
        ),
        Spline([(0, 0, 0), (10, 1, 0)], point_types="custom", leave_tangents=(300, 0, 0)),
        Spline(SQUARE, point_types="custom", leave_tangents=(0, 0, 0)),
        *(Spline(cloud(6, 3, seed=seed, reach=900)) for seed in range(5)),
    ],
)
def test_a_point_of_the_spline_is_its_own_closest_through_tight_turns(spline):
    assert spline.closest(spline.sample_points(count=3001)).distance.max() < 1e-7


def test_of_two_closest_places_the_first_wins():
    found = Spline(SQUARE, closed=True, point_types="linear").closest([(5, 5), (-3, -4)])
    assert (found.distance.tolist(), found.along.tolist()) == ([5, 5], [5, 0])


def test_a_spline_is_a_value():
    points = wandering(4, 0)
    spline = Spline(
        points,
        point_types=["curve", "linear"] * 2,
        rotation=cloud(4, 3),
        transform=converted(COMPONENT),
    )
    copy = pickle.loads(pickle.dumps(spline))
    points[:] = 0
    assert copy == spline != spline.replace(closed=True)
    assert hash(copy) == hash(spline)
    assert copy.sample_transforms(count=9) == spline.sample_transforms(count=9)
    assert not spline.points.flags.writeable
    assert (
        repr(Spline(SQUARE, point_types="linear").replace(points=SQUARE[:2]))
        == "<Spline of 2 points, open, 10 cm long>"
    )


RING = circle(12, 1000.0)
LOOP = np.vstack([RING, RING[:1]])


@pytest.mark.parametrize(
    "make",
    [
        lambda: Spline(LOOP, closed=True),
        lambda: Spline(LOOP + np.eye(13, 3, -12) * 1e-9, closed=True, point_types="linear"),
        lambda: Spline(LOOP).replace(closed=True),
        lambda: Spline(LOOP, closed=True, rotation=np.eye(4)[3], transform=Transforms((1, 2, 3))),
        lambda: Spline(RING, closed=True).replace(points=LOOP),
        lambda: Spline(RING, closed=True).replace(points=LOOP, scale=2),
    ],
)
def test_a_closed_spline_that_repeats_its_first_point_warns_once(make):
    with pytest.warns(UserWarning, match=r"first point.*points\[:-1\]") as told:
        loop = make()
    assert [warning.filename for warning in told] == [__file__]
    assert len(loop.points) == 13
    assert len(nodes.generate_points_along_spline_by_count(loop, 5)) == 5


def test_other_splines_do_not_warn():
    assert Spline(LOOP).length > 6000
    assert Spline(RING[:1], closed=True).length == 0
    assert Spline(RING * 1e-9, closed=True).length > 0
    assert Spline(LOOP + np.eye(13, 3, -12), closed=True).length > 6000
