"""Rays and lines of sight on a heightfield."""

import copy
import itertools
import pickle
from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import _core

from ..reference.rays_twin import clearances, first_hits
from ..support.helpers import bits

DOWN, UP = (0, 0, -1), (0, 0, 1)
FLAT = dv.Heightfield(np.zeros((9, 9)))
PLACEMENTS = {
    "plain": {},
    "uneven": {"origin": (-1234.5, 777.7, -310.1), "spacing": (33.3, 171.7)},
    "far": {"origin": (3e9 + 0.1, -7e8, 1e6), "spacing": (70.7, 90.1)},
    "steep": {"origin": (0.1, 0.2, 0), "spacing": 0.07},
}
placements = pytest.mark.parametrize("placement", PLACEMENTS.values(), ids=PLACEMENTS)


@pytest.fixture
def rng():
    return np.random.default_rng(14)


def rough(rng, shape=(19, 26), holes=0.0, **placement):
    heights = rng.normal(0, 40, shape) + 150 * np.sin(np.arange(shape[1]) / 3)
    gone = rng.random(shape) < holes
    heights[gone] = rng.choice([np.nan, np.inf, -np.inf], gone.sum())
    return dv.Heightfield(heights, **placement)


def around(rng, ground, count, margin=0.0):
    """Points above and below the ground, and up to a share of its size beyond its border."""
    low, high = np.array(ground.bounds)
    places = low + rng.uniform(-margin, 1 + margin, (count, 2)) * (high - low)
    return np.column_stack([places, ground.origin[2] + rng.uniform(-400, 400, count)])


def steepest(ground):
    rises = (np.abs(np.diff(ground.heights, axis=1 - k)).max() / ground.spacing[k] for k in (0, 1))
    return sum(rises)


@placements
@pytest.mark.parametrize("holes", [0, 0.06])
@pytest.mark.parametrize("shape", [(2, 2), (2, 37), (33, 3), (17, 17), (19, 26)])
def test_rays_hit_what_a_search_of_every_cell_finds(shape, holes, placement, rng):
    ground = rough(rng, shape, holes, **placement)
    origins, targets = around(rng, ground, 400, 0.4), around(rng, ground, 400, 0.1)
    want = first_hits(ground, origins, targets - origins)
    hits = ground.raycast(origins, targets - origins)
    assert_array_equal(hits.hit, np.isfinite(want))
    assert_allclose(hits.distance, want, 1e-9, 1e-13 * np.abs(ground.origin).max())
    lengths = np.linalg.norm(targets - origins, axis=1)
    assert_array_equal(ground.visible(origins, targets), want > lengths)


@pytest.mark.parametrize("shape", [(65, 66), (3, 1500), (130, 31)])
def test_long_shallow_rays_skip_no_ground(shape, rng, isa):
    ground = dv.Heightfield.fractal(shape, 2500.0, 300.0, octaves=5)
    origins, targets = (ground.drape(around(rng, ground, 150), offset=z) for z in (120, 20))
    want = first_hits(ground, origins, targets - origins)
    assert_allclose(ground.raycast(origins, targets - origins).distance, want, 1e-9)
    lengths = np.linalg.norm(targets - origins, axis=1)
    assert_array_equal(ground.visible(origins, targets), want > lengths)


@placements
def test_a_hit_is_on_the_ray_and_has_the_bits_of_the_lookups(placement, rng, isa):
    ground = rough(rng, holes=0.05, **placement)
    origins = around(rng, ground, 3000, 0.3)
    ways = around(rng, ground, 3000) - origins
    hits = ground.raycast(origins, ways)
    hit = hits.hit
    assert 500 < hit.sum() < 2900
    on_ray = (
        origins[hit] + (ways / np.linalg.norm(ways, axis=1)[:, None] * hits.distance[:, None])[hit]
    )
    assert_allclose(hits.location[hit], on_ray, 0, 1e-7 + 1e-14 * np.abs(ground.origin).max())
    assert_array_equal(hits.location, ground.drape(hits.location))
    assert_array_equal(hits.normal, ground.normal_at(hits.location))
    assert np.isnan(hits.location[~hit]).all()
    assert (hits.distance[~hit] == np.inf).all()
    assert (hits.face == -1).all()


@placements
def test_marching_finds_no_ground_before_a_hit_or_between_points_in_sight(placement, rng):
    ground = rough(rng, **placement)
    start, end = around(rng, ground, 300), around(rng, ground, 300)
    gaps = clearances(ground, start, end, 2000)
    assert_array_equal(ground.visible(start, end), (gaps > 0).all(1) | (gaps < 0).all(1))
    hits = ground.raycast(start, end - start)
    gaps = clearances(ground, start[hits.hit], hits.location[hits.hit], 2000)[:, :-1]
    assert ((gaps > 0).all(1) | (gaps < 0).all(1)).all()


@placements
@pytest.mark.parametrize("side", [1, -1])
def test_vertical_rays_hit_exactly_where_there_is_a_height(side, placement, rng):
    ground = rough(rng, holes=0.08, **placement)
    samples = ground.points().reshape(-1, 3)
    beside = [np.nextafter(samples, way) for way in (-np.inf, np.inf)]
    origins = np.concatenate([samples, *beside, around(rng, ground, 500, 0.1)])
    origins[:, 2] = ground.origin[2] + side * 1000
    hits, heights = ground.raycast(origins, (0, 0, -side)), ground.height_at(origins)
    assert_array_equal(hits.location[:, 2], heights)
    assert_array_equal(hits.hit, np.isfinite(heights))
    assert_array_equal(hits.location[hits.hit, :2], origins[hits.hit, :2])
    want = np.abs(origins[:, 2] - heights)[hits.hit]
    assert_allclose(hits.distance[hits.hit], want, 0, 1e-8 + 1e-15 * np.abs(ground.origin).max())


def seams(ground):
    """Every sample, and the middle of every edge."""
    points = ground.points()
    middles = (points[1:] + points[:-1]) / 2, (points[:, 1:] + points[:, :-1]) / 2
    return ground.drape(np.concatenate([part.reshape(-1, 3) for part in (points, *middles)]))


@placements
@pytest.mark.parametrize("away", [3.0, 1e7])
@pytest.mark.parametrize("side", [1, -1])
def test_no_ray_leaks_through_an_edge_or_a_corner(side, away, placement, rng):
    """These are steeper than the ground, so each meets it once: where it is aimed."""
    ground = rough(rng, (11, 14), **placement)
    targets, (dx, dy) = seams(ground), ground.spacing
    level = [*itertools.product((-dx, 0, dx), (-dy, 0, dy)), (dx, 1e-14), (-1e-17, 1e-19)]
    for x, y in [*level, *rng.uniform(-1, 1, (5, 2)) * ground.spacing]:
        way = np.array([x, y, -side * 2 * steepest(ground) * max(dx, dy)])
        origins = targets - away * way
        hits = ground.raycast(origins, targets - origins)
        assert hits.hit.all()
        assert_allclose(hits.location, targets, 0, 1e-12 * np.abs(origins).max() * steepest(ground))
        assert not ground.visible(origins, targets + way)[inland(ground, targets)].any()


def inland(ground, points):
    low, high = ground.bounds
    return ((points[:, :2] > low) & (points[:, :2] < high)).all(axis=1)


@placements
def test_a_shallow_ray_aimed_at_a_seam_gets_no_further(placement, rng):
    """Many only touch a peak or a crest, and others run along a line of the grid."""
    ground = rough(rng, (11, 14), **placement)
    targets, (dx, dy) = seams(ground), ground.spacing
    for x, y, z in itertools.product((-dx, 0, dx), (-dy, 0, 2 * dy), (-7.7, 0, 1e-9)):
        if x or y:
            origins = targets - 2.5 * np.array([x, y, z])
            reach = np.linalg.norm(targets - origins, axis=1)
            assert (ground.raycast(origins, targets - origins).distance < reach * 1.0001).all()


def test_a_hit_on_the_rim_of_a_hole_has_a_height():
    heights = np.zeros((7, 7))
    heights[3, 3] = np.nan
    ground = dv.Heightfield(heights)
    rim = np.array([(200, 250, 0), (250, 200, 0), (200, 200, 0), (400, 250, 0), (400, 400, 0)])
    for eye in (0, 0, 300), (300, 300, 100), (600, 600, -300):
        hits = ground.raycast(eye, rim - eye)
        assert_allclose(hits.location, rim, 0, 1e-9)
        assert_array_equal(hits.normal, [UP] * 5)
    assert not ground.raycast((300, 300, 100), [DOWN, (99, 0, -100)]).hit.any()
    assert ground.visible((300, 300, 100), [(300, 300, -9), (450, 300, -100)]).all()


def test_holes_alone_stop_nothing(rng):
    void = dv.Heightfield(np.full((5, 8), np.nan))
    start, end = around(rng, void, 99), around(rng, void, 99)
    assert (void.raycast(start, end - start).distance == np.inf).all()
    assert void.visible(start, end).all()


def test_level_rays_over_flat_ground_miss_it():
    for z in 1e-9, 0, -1e-9, 50:
        assert not FLAT.raycast((100, 100, z), [(1, 0, 0), (1, 1, 0), (-3, 1, 0)]).hit.any()
    assert FLAT.raycast((-50, 100, 0), (1, 0, 0)).distance == pytest.approx(50)  # its very edge
    assert FLAT.raycast((0, 0, 1e-6), (1, 0, -2e-9)).distance == pytest.approx(500)


def test_a_ray_grazes_the_bulge_within_a_cell():
    """Along the diagonal the height is 200 s (1 - s), which is 50 at most."""
    saddle = dv.Heightfield([[0, 100], [100, 0]])
    hits = saddle.raycast([(0, 0, 50 + 1e-9), (0, 0, 50), (0, 0, 48)], (1, 1, 0))
    assert_allclose(hits.location[:, 0], [np.nan, 50, 40])


@placements
def test_a_ray_from_the_surface_hits_it_at_once_only_if_it_heads_in(placement, rng):
    ground = rough(rng, **placement)
    feet, ways = ground.drape(around(rng, ground, 2000)), rng.normal(size=(2000, 3))
    heads_in = (ways * ground.normal_at(feet)).sum(axis=1) < 0
    assert_array_equal(ground.raycast(feet, ways).distance == 0, heads_in)
    assert ground.raycast(seams(ground), DOWN, max_distance=0).hit.all()
    assert not ground.raycast(seams(ground), UP).hit.any()


def test_a_ray_that_slides_along_the_ground_hits_the_foot_of_a_hill():
    ground = dv.Heightfield([[0, 0, 0, 0, 80]] * 2)
    assert ground.raycast((10, 50, 0), (1, 0, 0)).distance == pytest.approx(290)


def test_distances_are_centimetres_whatever_the_directions_length():
    ways = np.multiply.outer([1e-300, 1, 1e300], (3, 0, -4))
    assert_allclose(FLAT.raycast((0, 0, 400), ways).distance, 500)
    assert_array_equal(FLAT.raycast((10, 20, 1e300), DOWN).location, (10, 20, 0))


def test_max_distance_keeps_just_the_hits_within_it(rng):
    ground = rough(rng)
    origins, ways = around(rng, ground, 2000, 0.2), rng.normal(size=(2000, 3))
    whole = ground.raycast(origins, ways)
    assert bits(ground.raycast(origins, ways, max_distance=whole.distance)) == bits(whole)
    short = np.nextafter(whole.distance, 0)
    assert not ground.raycast(origins, ways, max_distance=short).hit.any()
    near = ground.raycast(origins, ways, max_distance=300)
    assert_array_equal(near.distance, np.where(whole.distance <= 300, whole.distance, np.inf))


@placements
def test_sight_is_symmetric_even_where_rounding_decides(placement, rng):
    ground = rough(rng, holes=0.02, **placement)
    start, seen = around(rng, ground, 500, 0.3), around(rng, ground, 500, 0.3)
    hidden = seen - (0, 0, 900)
    for _ in range(70):  # closes in on the shadows' edges
        middle = (seen + hidden) / 2
        forth = ground.visible(start, middle)
        assert_array_equal(ground.visible(middle, start), forth)
        seen, hidden = np.where(forth[:, None], (middle, hidden), (seen, middle))


@placements
def test_a_draped_point_does_not_hide_itself(placement, rng):
    ground = rough(rng, **placement)
    feet = np.concatenate([seams(ground), ground.drape(around(rng, ground, 2000))])
    assert ground.visible(feet, feet).all()
    for height in 1e-3, 170, 1e15:
        assert ground.visible(feet, np.add(feet, (0, 0, height))).all()
    assert ground.visible(feet, np.add(feet, (9, -7, 20 * steepest(ground)))).all()
    assert not ground.visible(feet, np.subtract(feet, (0, 0, 1))).any()


@placements
@pytest.mark.parametrize("rise", [(0, 0), (0.1, 0), (-37.7, 91.3)])
def test_draped_points_on_a_plane_see_each_other(rise, placement, rng):
    rows, columns = np.indices((21, 30))
    plane = dv.Heightfield(rise[0] * columns + rise[1] * rows, **placement)
    feet = np.concatenate([seams(plane)[::23], plane.drape(around(rng, plane, 60))])
    seen = plane.visible(feet[:, None], feet)
    assert seen.shape == (len(feet), len(feet))
    assert seen.all()


def test_a_hill_hides_draped_points_however_low_it_is():
    for height in 1e-6, 500:
        hill = dv.Heightfield([[0, height, 0]] * 2)
        assert not hill.visible(*hill.drape([(20, 50), (170, 50)]))


@pytest.mark.parametrize("wild", [-3.4e38, 1e30, 1e308, -1e308])
def test_a_wild_sample_changes_nothing_elsewhere(wild, rng):
    ground = rough(rng)
    heights = np.pad(ground.heights, ((0, 0), (0, 2)), constant_values=np.nan)
    heights[5, -1] = wild
    start, end = around(rng, ground, 500), around(rng, ground, 500)
    got, want = (each.raycast(start, end - start) for each in (dv.Heightfield(heights), ground))
    assert_allclose(got.distance, want.distance, 1e-9)
    assert_array_equal(dv.Heightfield(heights).visible(start, end), ground.visible(start, end))


def test_extreme_rays_give_a_place_on_the_ground_or_none(rng, isa):
    numbers = [0, -0.0, 5e-324, -1e-280, 1e-17, 1, -100, 250, 1e18, -1e200, 1.7e308, -1.7e308]
    a, b = rng.choice(numbers, (2, 20_000, 3))
    for ground in rough(rng, holes=0.05), dv.Heightfield(rng.choice(numbers, (6, 5)), spacing=70):
        hits = ground.raycast(a, b)
        assert_array_equal(hits.hit, np.isfinite(hits.distance))
        assert_array_equal(hits.hit, np.isfinite(hits.location).all(axis=1))
        assert_array_equal(ground.visible(a, b), ground.visible(b, a))


def test_a_ray_without_a_direction_or_a_reach_spoils_only_itself():
    ways, reaches = [DOWN, (0, 0, 0), DOWN, DOWN], [9, 9, np.nan, -1]
    hits = FLAT.raycast((50, 50, 7), ways, max_distance=reaches)
    assert_array_equal(hits.distance, [7, np.nan, np.nan, np.nan])
    assert hits.hit.tolist() == [True, False, False, False]
    assert np.isnan(hits.normal[1:]).all()


def test_bad_arguments_are_named():
    for reach in np.nan, -1, np.float32("nan"):
        with pytest.raises(ValueError, match="max_distance must be 0 or more"):
            FLAT.raycast([], DOWN, max_distance=reach)
    with pytest.raises(ValueError, match=r"origins must have shape \(..., 3\)"):
        FLAT.raycast((1, 2), DOWN)
    with pytest.raises(ValueError, match=r"end of shape .* does not broadcast with start"):
        FLAT.visible(np.ones((4, 3)), np.ones((5, 3)))
    with pytest.raises(TypeError, match="progress"):
        FLAT.visible(UP, UP, progress=1)


def test_the_pyramid_is_built_once_and_is_no_part_of_the_value(rng):
    ground = rough(rng)
    fresh, stored = ground.replace(), pickle.dumps(ground)
    with mock.patch.object(_core, "rays_pyramid", wraps=_core.rays_pyramid) as spy:
        ground.raycast((9, 9, 999), DOWN)
        ground.visible(UP, DOWN)
    assert spy.call_count == 1
    assert pickle.dumps(ground) == stored
    assert {ground, fresh, copy.copy(ground)} == {pickle.loads(stored)}
    raised = ground.replace(heights=ground.heights + 5000)
    assert raised.raycast((9, 9, 999), UP).hit


def test_hits_pickle_under_their_public_name():
    hits = FLAT.raycast((50, 50, 7), [DOWN, UP])
    assert b"_model" not in pickle.dumps(hits)
    assert bits(pickle.loads(pickle.dumps(hits))) == bits(hits)


def test_progress_rises_to_one_and_can_stop_the_work(rng):
    ground = rough(rng, (2, 4000))
    ends, told = around(rng, ground, 400_000), []
    seen = ground.visible(ends + 50, ends, progress=told.append)
    assert_array_equal(seen, ground.visible(ends + 50, ends))
    assert len(told) > 3
    assert told == sorted(set(told))
    assert (told[0], told[-1]) == (0, 1)
    with pytest.raises(KeyboardInterrupt):
        ground.raycast(ends, DOWN, progress=mock.Mock(side_effect=[None, KeyboardInterrupt]))
