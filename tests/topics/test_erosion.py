"""What erosion must keep, and the marks by which its landscapes are told from noise."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive.terrain import drainage, erode

from ..support.grounds import GROUNDS
from ..support.helpers import bits


def mountains(side=127, seed=0):
    return dv.Heightfield.fractal(
        (side, side), 5e5, 6e4, spacing=8e5 / (side - 1), octaves=8, seed=seed
    )


def slopes(ground):
    """In degrees, at the middles of the squares."""
    return ground.slope_at(ground.points()[1:, 1:, :2] - np.divide(ground.spacing, 2))


def flooded_share(ground):
    return np.isfinite(drainage(ground).lakes().heights).mean()


@pytest.fixture(scope="module")
def ranges():
    """Pairs of noise and its erosion."""
    return [(raw, erode(raw)) for raw in (mountains(253, seed) for seed in range(4))]


# The look


def test_most_basins_are_cut_open(ranges):
    before, after = np.mean([(flooded_share(a), flooded_share(b.ground)) for a, b in ranges], 0)
    assert before > 0.1
    assert after < before / 5


def test_valleys_have_level_floors_of_sediment_and_the_peaks_stay(ranges):
    for raw, eroded in ranges:
        steepness = slopes(eroded.ground)
        assert np.median(steepness[eroded.sediment.values[1:, 1:] > 0.9]) < 3
        assert np.median(steepness[eroded.sediment.values[1:, 1:] == 0]) > 20
        assert np.ptp(eroded.ground.heights) > 0.75 * np.ptp(raw.heights)


def test_the_border_wears_as_the_inland_does(ranges):
    rings = np.minimum.outer(*[np.minimum(np.arange(253), np.arange(253)[::-1])] * 2)
    change = np.mean([eroded.ground.heights - raw.heights for raw, eroded in ranges], axis=0)
    assert change[rings == 0].mean() == pytest.approx(change[rings == 8].mean(), rel=0.1)


def test_a_cones_gullies_favour_no_direction_of_the_grid():
    """Streaks would make the sectors along the axes, or along the diagonals, the rougher ones."""
    y, x = np.indices((253, 253)) - 126
    cone = dv.Heightfield(np.maximum(12_600 - 100 * np.hypot(x, y), 0) / 2)
    faces = (np.hypot(x, y) > 30) & (np.hypot(x, y) < 100)
    sector = np.round(np.degrees(np.arctan2(y, x)) / 22.5).astype(int) % 4
    cuts = np.mean([cone.heights - erode(cone, seed=i).ground.heights for i in range(6)], axis=0)
    depths = [cuts[faces & (sector == k)].mean() for k in range(4)]
    assert 0 < max(depths) < 1.15 * min(depths)


def test_more_samples_give_the_same_landscape(ranges):
    raw, coarse = ranges[0]
    fine = erode(mountains(505)).ground.heights[::2, ::2]
    apart = np.abs(fine - coarse.ground.heights).mean()
    assert apart < np.abs(raw.heights - coarse.ground.heights).mean() / 5


def test_a_hill_erodes_as_a_range_does():
    """A power of two scales every number exactly."""
    large = mountains()
    small = dv.Heightfield(large.heights / 16, origin=(7, 8, 9), spacing=large.spacing[0] / 16)
    assert_array_equal(16 * erode(small).ground.heights, erode(large).ground.heights)


def test_more_strength_takes_more_away():
    raw = mountains()
    means = [erode(raw, strength=strength).ground.heights.mean() for strength in (0.1, 1, 10, 100)]
    assert raw.heights.mean() > means[0] > means[1] > means[2] > means[3]


def test_the_seed_moves_the_gullies():
    raw = mountains()
    assert erode(raw, seed=-1) == erode(raw, seed=2**64 - 1) != erode(raw)


def test_the_flow_is_high_in_the_rivers(ranges):
    _, eroded = ranges[0]
    area = drainage(eroded.ground).area.values / np.prod(eroded.ground.spacing)
    assert np.median(eroded.flow.values[area > 1000]) > 0.6
    assert np.median(eroded.flow.values[area == 1]) < 0.3
    assert erode(mountains(33)).flow.values.min() == eroded.flow.values.min() == 0


# Talus


@pytest.mark.parametrize("name", GROUNDS)
def test_talus_keeps_the_volume(name):
    ground = GROUNDS[name]
    known = np.isfinite(ground.heights)
    change = erode(ground, strength=0, talus=1).ground.heights[known] - ground.heights[known]
    assert abs(change.sum()) <= 1e-12 * np.abs(ground.heights[known]).sum()


@pytest.mark.parametrize("talus", [20, 35])
def test_a_cliff_comes_to_rest_at_the_talus(talus):
    cliff = dv.Heightfield(2000.0 * (np.indices((100, 200))[1] >= 100))
    rested = erode(cliff, strength=0, talus=talus).ground
    assert_allclose(slopes(rested)[:, 92:107], talus, atol=2)
    assert_array_equal(rested.heights[:, :50], 0)


def test_a_heap_is_round():
    heap = erode(dv.Heightfield(np.pad([[1e6]], 40)), strength=0).ground
    heights = heap.height_at(dv.points.circle(32, 1200.0, center=(4000, 4000, 0)))
    assert 0 < heights.max() < 1.1 * heights.min()


def test_without_water_gentle_ground_keeps_its_bits():
    raw = mountains()
    assert slopes(raw).max() < 51
    assert erode(raw, strength=0, talus=60).ground == raw


# Hardness, holes and odd grids


def test_where_it_is_hard_nothing_changes():
    raw = mountains()
    own_grid = dv.Mask(np.random.default_rng(0).choice([-1, 0.5, 1, 7], (127, 127)), raw.bounds)
    corner = dv.Mask([[1, 1, 0], [1, 1, 0]], ((-5, -5), (5e5, 3e5)))
    for hardness in own_grid, corner:
        is_hard = hardness.at(raw.points()) >= 1
        is_same = erode(raw, hardness=hardness).ground.heights == raw.heights
        assert is_hard.sum() > 1000
        assert is_same[is_hard].all()
        assert is_same[~is_hard].mean() < 0.01


def test_no_hardness_is_a_hardness_of_zero():
    raw = mountains()
    assert erode(raw, hardness=dv.Mask(np.zeros((2, 2)), raw.bounds)) == erode(raw)


@pytest.mark.parametrize("name", GROUNDS)
@pytest.mark.parametrize("options", [{}, {"strength": 100, "talus": 0}, {"talus": 90}])
def test_any_ground_keeps_its_grid_and_its_holes(name, options):
    ground = GROUNDS[name]
    eroded, is_hole = erode(ground, **options), ~np.isfinite(ground.heights)
    assert eroded.ground.replace(heights=ground.heights) == ground
    assert bits(eroded.ground.heights[is_hole]) == bits(ground.heights[is_hole])
    known, relief = ground.heights[~is_hole], np.ptp(np.append(ground.heights[~is_hole], 0))
    assert (np.abs(eroded.ground.heights[~is_hole] - known) <= 1.5 * relief).all()
    for mask in eroded.flow, eroded.sediment:
        assert (mask.bounds, mask.values.shape) == (ground.bounds, is_hole.shape)
        assert ((mask.values >= 0) & (mask.values <= 1)).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strength": np.nan}, "strength"),
        ({"strength": -1}, "strength must be from 0 to 100"),
        ({"talus": np.nan}, "talus"),
        ({"talus": 91}, "talus must be from 0 to 90"),
        ({"hardness": dv.Mask([[0, 0], [0, np.nan]], ((0, 0), (1, 1)))}, r"hardness.values\[1, 1"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        erode(mountains(9), **options)


def test_heights_that_would_overflow_are_refused():
    with pytest.raises(ValueError, match="ground must have heights within"):
        erode(dv.Heightfield([[-1e308, 0], [0, 1e308]]))


def test_the_size_limit_holds():
    raw = mountains()
    dv.set_size_limit(4 * raw.heights.nbytes)
    with pytest.raises(ValueError, match="working space"):
        erode(raw)


def test_progress_rises_to_one_and_can_stop_the_work():
    seen = []
    erode(mountains(), progress=seen.append)
    assert seen == sorted(set(seen))
    assert (seen[-1], len(seen) > 20) == (1, True)

    def interrupt(fraction):
        if fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        erode(mountains(), progress=interrupt)
