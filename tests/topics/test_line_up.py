import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import directive as dv
from directive.scatter import line_up, overlaps

from ..reference import footprints_twin as twin
from ..support.helpers import cloud

SIZES = {"cottage": (700, 900), "barn": (900, 1200), "lamp": 20}
MIX = {"cottage": 3, "barn": 1}
STRAIGHT = dv.Spline([(0, 0, 0), (90_000, 0, 900)])


def winding(count=120):
    i = np.arange(count)
    return dv.Spline(np.column_stack([i * 3000.0, 4000 * np.sin(i / 2), i * 10.0]))


@pytest.mark.parametrize("yaw", [0, 33.3])
@pytest.mark.parametrize("gap", [0, 600])
@pytest.mark.parametrize("setback", [0, 700])
def test_a_straight_street_is_packed_exactly(yaw, gap, setback):
    pose = dv.Transforms((4e6, -3e6, 50), (0, yaw, 0))
    houses = line_up(STRAIGHT.replace(transform=pose), MIX, SIZES, setback=setback, gap=gap)
    local = houses.transforms.then(pose.inverse())
    depth, width = np.transpose([SIZES[mesh] for mesh in houses.mesh])
    x, y, z = local.location.T
    assert_allclose(np.abs(y), setback + depth / 2, atol=1e-5)
    assert_allclose(z, x / 100, atol=1e-5)
    assert_allclose(local.rotators(), np.outer(np.sign(y), (0, -90, 0)), atol=1e-6)
    for side in y < 0, y > 0:
        starts, ends = (x - width / 2)[side], (x + width / 2)[side]
        assert_allclose(starts, np.append(0, ends[:-1] + gap), atol=1e-4)
        assert 90_000 - 1200 - gap < ends[-1] < 90_000.01


def test_a_street_that_fits_a_whole_number_gets_them_all():
    assert len(line_up(STRAIGHT, {"cottage": 1}, SIZES, setback=9, side="left")) == 100


@pytest.mark.once
@given(
    st.integers(0, 999),
    st.sampled_from([0, 300, 2000]),
    st.sampled_from(["curve", "linear"]),
    st.booleans(),
)
def test_on_any_tangle_none_overlaps_another_or_a_street(seed, setback, kind, closed):
    shapely = pytest.importorskip("shapely")
    streets = [
        dv.Spline(cloud(5, 3, seed=seed + i, reach=12_000), point_types=kind, closed=closed)
        for i in (0, 1)
    ]
    houses = line_up(streets, MIX | {"lamp": 1}, SIZES, setback=setback, gap=50, seed=seed)
    assert len(houses) > 3
    assert not len(twin.overlaps(houses, SIZES))
    cores, radii = twin.shapes(houses, SIZES)
    for street in streets:
        places = shapely.MultiPoint(street.sample_points(spacing=40.0)[:, :2])
        assert (shapely.distance(cores, places) - radii).min() >= setback


@pytest.mark.parametrize(("side", "sign"), [("right", -1), ("left", 1)])
def test_around_a_ring_they_face_it_and_keep_the_gap(side, sign):
    shapely = pytest.importorskip("shapely")
    ring = dv.Spline(dv.points.circle(48, 4000.0), closed=True)
    houses = line_up(ring, {"cottage": 1}, SIZES, setback=500, gap=100, side=side)
    outward = houses.location / np.linalg.norm(houses.location, axis=1, keepdims=True)
    assert_allclose(dv.quat.rotate(houses.transforms.rotation, (-sign, 0, 0)), outward, atol=0.01)
    cores, _ = twin.shapes(houses, SIZES)
    line = shapely.LinearRing(ring.sample_points(spacing=5.0)[:, :2])
    assert_allclose(shapely.distance(cores, line), 502, atol=2)
    gaps = shapely.distance(cores, np.roll(cores, 1))
    assert gaps.min() > 99.5
    assert np.median(gaps) < 110
    assert len(houses) >= 2 * np.pi * (4500 if sign > 0 else 2750) // 1000 - 2


@pytest.mark.parametrize("seed", range(20))
def test_moving_a_point_changes_only_the_rows_near_it(seed):
    street = winding()
    points = street.points.copy()
    points[60, 1] += 900
    old, new = (
        line_up(one, MIX, SIZES, setback=600, gap=200, seed=seed)
        for one in (street, street.replace(points=points))
    )
    assert len(old) > 0.9 * 2 * street.length / (975 + 200)
    assert old != new
    far = [houses[np.abs(houses.location[:, 0] - 180_000) > 40_000] for houses in (old, new)]
    assert far[0] == far[1]


def test_meshes_are_chosen_by_weight_in_any_order():
    houses = line_up(winding(600), MIX | {"tower": 0}, SIZES, setback=600)
    assert np.mean(houses.mesh == "barn") == pytest.approx(0.25, abs=0.03)
    assert line_up(winding(600), {"barn": 2, "cottage": 6}, SIZES, setback=600) == houses


def test_sides_seeds_and_other_rows_have_ids_of_their_own():
    rows = [line_up(winding(), MIX, SIZES, setback=600, side=side) for side in ("left", "right")]
    both = line_up(winding(), MIX, SIZES, setback=600)
    assert sorted(both.id) == sorted(dv.Instances.concatenate(rows).id)
    lamps = line_up(winding(), {"lamp": 1}, SIZES, setback=300, gap=2000)
    again = line_up(winding(), MIX, SIZES, setback=600, seed=1)
    assert len(dv.Instances.concatenate([both, lamps, again])) > 2 * len(both)
    assert np.ptp(np.bincount(lamps.transforms.rotators()[:, 1] > 0)) < 5


def test_a_street_given_twice_is_lined_once():
    once = line_up(winding(), MIX, SIZES, setback=600)
    assert not len(overlaps(once, SIZES))
    assert line_up([winding()] * 2, MIX, SIZES, setback=600) == once


@pytest.mark.parametrize(
    "points", [np.empty((0, 3)), [(1, 2, 3)], [(0, 0, 0), (0, 0, 9999)], [(0, 0, 0), (800, 0, 0)]]
)
def test_a_street_with_no_room_has_no_houses(points):
    assert len(line_up(dv.Spline(points), MIX, SIZES, setback=600)) == 0
    assert len(line_up([], MIX, SIZES, setback=600)) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"meshes": {"tower": 1}}, "footprints must have an entry for 'tower'"),
        ({"meshes": {"barn": -1}}, r"meshes\['barn'\] must be from 0"),
        ({"meshes": {"barn": 0}}, "meshes must have a positive weight"),
        ({"setback": -1}, "setback must be from 0"),
        ({"gap": np.nan}, "gap must be"),
        ({"side": "up"}, "side must be"),
        ({"footprints": {"cottage": 1e-5, "barn": 1e-5}}, "set_size_limit"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        line_up(STRAIGHT, **{"meshes": MIX, "footprints": SIZES, "setback": 5} | options)
