"""`Heightfield.flatten`, against a search for the closest place from every sample."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv

from ..support.helpers import bits, peak_bytes


def flattened_everywhere(ground, road, width, shoulder):
    """From the closest place to every sample."""
    found, inner, outer = road.closest(ground.points()), width / 2, width / 2 + shoulder
    bed = found.location[..., 2] - ground.origin[2]
    eased = dv.scalar.smooth_step(found.distance, inner, outer)
    with np.errstate(invalid="ignore"):
        blend = np.where(eased == 1, ground.heights, eased * (ground.heights - bed) + bed)
    return np.select(
        [found.distance <= inner, found.distance <= outer], [bed, blend], ground.heights
    )


def random_ground(rng):
    heights = rng.normal(0, 100, rng.integers(2, rng.choice([6, 90], 2, p=(0.2, 0.8))))
    heights[rng.random(heights.shape) < 0.05] = rng.choice([np.nan, np.inf, 0])
    spacing = 10 ** rng.uniform(-4, 6) * np.array([1, rng.choice([1, 0.37, 20])])
    origin = *spacing * rng.uniform(-1, 1, 2) * rng.choice([0, 99, 1e12]), 33.3
    return dv.Heightfield(heights, origin=origin, spacing=spacing)


def random_road(rng, ground):
    """On the map, or mostly off it; through samples, or between them; with loops and jumps."""
    (low, high), count = np.array(ground.bounds), rng.choice([1, 2, 3, 12])
    steps = (0.5 + rng.uniform(-1, 1, (count, 2)) * rng.choice([0.5, 0.5, 2, 1e4])) * (high - low)
    if rng.random() < 0.3:
        steps = (steps / ground.spacing).round() * ground.spacing
    return dv.Spline(
        np.column_stack([low + steps, rng.normal(0, 500, count)]),
        closed=bool(rng.integers(2)),
        point_types=rng.choice(["curve", "linear", "constant", "custom"], count).tolist(),
        arrive_tangents=rng.normal(size=(count, 3)) * (high - low).max() * 3,
    )


def wavy_road(rng, ground, reach):
    """No bend's centre is within reach, so no sample has two stretches to choose from."""
    x = np.linspace(-4, 4, 33) * reach
    y, z = 0.5 * reach * np.sin(x / reach + rng.uniform(0, 6)), rng.normal(0, 500, 33)
    pose = dv.Transforms((*np.mean(ground.bounds, axis=0), 0), (0, rng.uniform(0, 360), 0))
    return dv.Spline(np.column_stack([x, y, z]), transform=pose)


def largest_step(ground):
    return max(np.abs(np.diff(ground.heights, axis=axis)).max() for axis in (0, 1))


def hillside(spacing):
    side = round(8000 / spacing) + 1
    return dv.Heightfield(np.indices((side, side))[0] * spacing / 4, spacing=spacing)


SWITCHBACK = dv.Spline(
    [(500, 2500, 400), (5500, 3000, 850), (6300, 3800, 950), (5500, 4500, 1050), (500, 4700, 1500)]
)
STREET = dv.Spline([(0, 4000, 800), (8000, 4000, 1200)])
LANE = dv.Spline([(4000, 4000, 1000), (4500, 6000, 1150), (4500, 8000, 1400)])


@pytest.mark.parametrize("seed", range(40))
def test_beside_a_lone_stretch_it_has_the_bits_of_a_search_from_every_sample(seed, isa):
    rng = np.random.default_rng(seed)
    ground = random_ground(rng)
    width, shoulder = rng.choice([(0, 9), (2, 0), (7.7, 2), (9, 30)]) * ground.spacing[0]
    road = wavy_road(rng, ground, width / 2 + shoulder)
    flattened = ground.flatten(road, width, shoulder=shoulder)
    assert bits(flattened.heights) == bits(flattened_everywhere(ground, road, width, shoulder))
    assert (flattened.origin, flattened.spacing) == (ground.origin, ground.spacing)


@pytest.mark.parametrize("seed", range(60))
def test_any_road_changes_the_same_samples_as_that_search_and_keeps_the_holes(seed, isa):
    rng = np.random.default_rng(seed)
    ground = random_ground(rng)
    road = random_road(rng, ground)
    width, shoulder = rng.choice([0, 1e-9, 2, 7.7, 30, 1e60], 2) * ground.spacing[0]
    heights = ground.flatten(road, width, shoulder=shoulder).heights
    wanted = flattened_everywhere(ground, road, width, shoulder)
    is_hole = ~np.isfinite(ground.heights)
    stays = is_hole | (road.closest(ground.points()).distance >= width / 2 + shoulder)
    assert bits(heights[stays & ~is_hole]) == bits(wanted[stays & ~is_hole])
    assert_array_equal(~np.isfinite(heights), is_hole)


def test_a_switchback_differs_from_that_search_only_between_its_legs():
    ground = hillside(50)
    changed = ground.flatten(SWITCHBACK, 500.0, shoulder=1200.0).heights
    changed = changed != flattened_everywhere(ground, SWITCHBACK, 500.0, 1200.0)
    places = ground.points()[changed]
    assert len(places) > 100
    assert (abs(places[:, 1] - 3750) < 650).all()
    assert (SWITCHBACK.closest(places).distance > 250).all()


def test_a_switchback_has_no_cliff_where_the_closest_place_alone_would_tear_one():
    """A cliff is as high at any spacing, while the steps of a slope shrink with it."""
    coarse, fine = (hillside(gap).flatten(SWITCHBACK, 500.0, shoulder=1200.0) for gap in (40, 10))
    torn = dv.Heightfield(flattened_everywhere(hillside(10), SWITCHBACK, 500.0, 1200.0))
    assert largest_step(fine) < largest_step(coarse) / 2 < largest_step(torn) / 5


def test_a_junction_has_no_step_but_at_the_points_where_two_edges_meet():
    """Both beds hold up to there, at different heights."""
    ground = hillside(10).flatten([STREET, LANE], 500.0, shoulder=1200.0)
    ground = ground.crop(((3000, 3500), (5000, 5000)))
    places = ground.points()[1:, 1:][np.hypot(*np.gradient(ground.heights, 10))[1:, 1:] > 0.6]
    for road in STREET, LANE:
        assert_allclose(road.closest(places).distance, 250, atol=50)


def test_every_bed_holds_in_any_order():
    ground, upper = hillside(50), dv.Spline([(0, 4800, 1500), (3000, 4700, 1400)])
    roads, widths = [STREET, LANE, upper], [600.0, 400.0, 300.0]
    flattened = ground.flatten(roads, widths, shoulder=2000.0)
    assert flattened == ground.flatten(roads[::-1], widths[::-1], shoulder=2000.0)
    found = [road.closest(ground.points()) for road in roads]
    on_beds = np.array([each.distance <= w / 2 for each, w in zip(found, widths, strict=True)])
    for closest, on_bed in zip(found, on_beds & (on_beds.sum(axis=0) == 1), strict=True):
        assert_array_equal(flattened.heights[on_bed], closest.location[on_bed, 2])
    shared = np.array([each.location[on_beds.sum(axis=0) == 2, 2] for each in found[:2]])
    assert_allclose(flattened.heights[on_beds.sum(axis=0) == 2], shared.mean(axis=0), atol=25)


def test_moving_one_road_leaves_the_ground_of_the_others():
    ground, moved = hillside(50), LANE.replace(points=[*LANE.points[:2], (4599, 8000, 1409)])
    before, after = (
        ground.flatten([STREET, lane], 500.0, shoulder=700.0) for lane in (LANE, moved)
    )
    changed = ground.points()[before.heights != after.heights]
    assert len(changed) > 100
    assert dv.scatter.near(changed, [LANE, moved], 950.0).all()


def test_no_roads_change_nothing():
    assert hillside(500).flatten([], 500.0, bank=True) == hillside(500)


@pytest.mark.parametrize("roll", [-20, 8])
def test_a_banked_bed_lies_in_the_plane_of_the_splines_transforms(roll):
    road = dv.Spline([(1000, 1000, 500), (7000, 5000, 900)], rotation=(0, 0, roll))
    ground = hillside(50).flatten(road, 800.0, shoulder=500.0, bank=True)
    frames = road.transform_at(np.linspace(999, 6000, 9))
    for side in -300, 0, 300:
        places = frames.apply((0, side, 0))
        assert_allclose(ground.height_at(places), places[:, 2], atol=1e-6)
    assert abs(places[0, 2] - frames.location[0, 2]) > 4 * abs(roll)
    unrolled = road.replace(rotation=None)
    assert hillside(50).flatten(road, 800.0) == hillside(50).flatten(unrolled, 800.0)


def test_cover_levels_the_surface_between_the_samples_too():
    road, ground = dv.Spline([(0, 1000, 7), (8000, 6500, 7)]), hillside(400)
    frames = road.transform_at(np.linspace(500, 9000, 999))
    edges = np.vstack([frames.apply((0, side, 0)) for side in (-150, 150)])
    assert_allclose(ground.flatten(road, 300.0, cover=True).height_at(edges), 7)
    assert ground.flatten(road, 300.0).height_at(edges).max() > 500


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([STREET, LANE], [1.0, 2.0, 3.0]), "width"),
        (([STREET, LANE], [1.0, np.nan]), "width"),
        (([STREET, dv.Spline(np.empty((0, 3)))], 1.0), "at least one point"),
    ],
)
def test_bad_networks_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        hillside(500).flatten(*arguments)


def test_a_bed_over_the_whole_map_needs_one_copy_of_the_heights_and_a_few_megabytes():
    ground, road, beds = dv.Heightfield(np.zeros((900, 1100))), dv.Spline([(0, 0, 7)]), []
    assert peak_bytes(lambda: beds.append(ground.flatten(road, 1e6))) < ground.heights.nbytes + 6e6
    assert (beds[0].heights == 7).all()
