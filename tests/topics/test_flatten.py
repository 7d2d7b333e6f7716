"""`Heightfield.flatten` visits only the samples near its road, and misses none of them."""

from unittest import mock

import numpy as np
import pytest

import directive as dv
from directive import _core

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


@pytest.mark.parametrize("seed", range(60))
def test_it_has_the_bits_of_a_search_from_every_sample(seed, isa):
    rng = np.random.default_rng(seed)
    ground = random_ground(rng)
    road = random_road(rng, ground)
    width, shoulder = rng.choice([0, 1e-9, 2, 7.7, 30, 1e60], 2) * ground.spacing[0]
    flattened = ground.flatten(road, width, shoulder=shoulder)
    assert bits(flattened.heights) == bits(flattened_everywhere(ground, road, width, shoulder))
    assert (flattened.origin, flattened.spacing) == (ground.origin, ground.spacing)


@pytest.mark.parametrize(
    "points",
    [[(0, 0, 1), (1e5, 1e5, 1)], dv.points.circle(9, 45_000.0, center=(5e4, 5e4, 1))],
    ids=["diagonal", "round"],
)
def test_the_work_follows_the_road_and_not_its_box(points):
    ground = dv.Heightfield(np.zeros((1001, 1001)))
    with mock.patch.object(_core, "spline_closest", wraps=_core.spline_closest) as search:
        changed = np.count_nonzero(ground.flatten(dv.Spline(points), 1500.0).heights)
    searched = sum(len(call.args[-2]) for call in search.call_args_list)
    assert 20_000 < changed < searched < 2 * changed


def test_a_bed_over_the_whole_map_needs_one_copy_of_the_heights_and_a_few_megabytes():
    ground, road, beds = dv.Heightfield(np.zeros((900, 1100))), dv.Spline([(0, 0, 7)]), []
    assert peak_bytes(lambda: beds.append(ground.flatten(road, 1e6))) < ground.heights.nbytes + 6e6
    assert (beds[0].heights == 7).all()
