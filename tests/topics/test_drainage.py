"""Drainage, lakes and rivers, against scikit-image, SciPy and the definitions."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import _core
from directive.terrain import drainage

from ..reference import flow_twin as twin
from ..support.grounds import GROUNDS
from ..support.helpers import bits, peak_bytes

HILLS = GROUNDS["hills"]
CELL = HILLS.spacing[0] * HILLS.spacing[1]


@pytest.fixture(params=GROUNDS)
def ground(request):
    return GROUNDS[request.param]


def course(river, per_link=16):
    return river.location_at(np.linspace(0, river.length, per_link * len(river.points)))


def nearest_samples(ground, points):
    """As flat indices."""
    x, y = np.rint((points[..., :2] - ground.origin[:2]) / ground.spacing).astype(int).T
    return y * ground.heights.shape[1] + x


# The surface and the areas


@pytest.mark.parametrize("name", [name for name in GROUNDS if "holes" not in name])
def test_filling_is_a_reconstruction(name, isa):
    morphology = pytest.importorskip("skimage.morphology")
    heights = GROUNDS[name].heights.copy()
    flood = heights.copy()
    flood[1:-1, 1:-1] = heights.max()
    want = GROUNDS[name].replace(heights=morphology.reconstruction(flood, heights, "erosion"))
    assert drainage(GROUNDS[name]).filled == want


def test_holes_stay_and_drain_what_is_around_them(ground):
    assert_array_equal(drainage(ground).filled.heights, twin.filled(ground.heights))


def test_all_water_leaves_the_map(ground):
    area, solid = drainage(ground).area, np.isfinite(ground.heights)
    assert area.bounds == ground.bounds
    assert_allclose(area.values[twin.outlets(ground.heights)].sum(), solid.sum() * CELL, 1e-13)
    assert (area.values[solid] >= CELL).all()
    assert not area.values[~solid].any()


def test_areas_gather_along_the_steepest_ways(ground):
    water = drainage(ground)
    slopes, inland = twin.slopes(water.filled.heights, ground.spacing), water._ways < twin.OFF
    taken = np.take_along_axis(slopes, water._ways[None] % 8, axis=0)[0]
    assert_array_equal(taken[inland], slopes.max(axis=0)[inland])
    cells = twin.accumulated(np.isfinite(ground.heights) * 1.0, water._ways)
    assert_array_equal(water.area.values, cells * CELL)


def test_on_a_plane_each_row_adds_a_cell_and_the_border_adds_none():
    area = drainage(dv.Heightfield(np.tile([4, 3, 2, 1, 0], (4, 1)), spacing=(2, 5))).area
    assert area.values.tolist() == [[10] * 5, *[[10, 10, 20, 30, 40]] * 2, [10] * 5]


def test_a_frame_of_holes_is_a_border():
    framed = HILLS.replace(heights=np.pad(HILLS.heights, 3, constant_values=np.nan))
    assert_array_equal(drainage(framed).filled.heights[3:-3, 3:-3], drainage(HILLS).filled.heights)


@pytest.mark.parametrize("spacing", [1e-6, 1e12, (1e-6, 1e12)])
@pytest.mark.parametrize("unit", [5e-324, 1.7e308])
def test_the_least_and_the_greatest_heights_drain(unit, spacing):
    heights = (GROUNDS["three levels"].heights - 1) * unit
    water = drainage(dv.Heightfield(heights, spacing=spacing))
    assert_array_equal(water.filled.heights, twin.filled(heights))
    cells = water.area.values / water.area.values.min()
    assert_allclose(cells[twin.outlets(heights)].sum(), heights.size, 1e-13)


# Lakes


@pytest.mark.parametrize(("depth", "cells"), [(0, 0), (1, 0), (150, 0), (0, 2), (0, 9), (60, 4)])
def test_lakes_are_kept_or_dropped_whole(ground, depth, cells):
    ndimage = pytest.importorskip("scipy.ndimage")
    bed, level = ground.heights, twin.filled(ground.heights)
    labels, count = ndimage.label(level > bed, np.ones((3, 3)))
    want = np.full(bed.shape, np.nan)
    for lake in (labels == label for label in range(1, count + 1)):
        if lake.sum() >= cells and (level[lake] - bed[lake]).max() >= depth:
            want[lake] = level[lake]
    got = drainage(ground).lakes(min_depth=depth, min_area=cells * CELL)
    assert got == ground.replace(heights=want)


# Rivers


@pytest.mark.once
@pytest.mark.parametrize("cells", [0, 25])
def test_rivers_pass_every_sample_that_drains_enough_and_no_other(ground, cells):
    water = drainage(ground)
    wet = (water.area.values >= cells * CELL) & np.isfinite(ground.heights)
    want = np.flatnonzero(wet & ~twin.outlets(ground.heights))
    passed = [nearest_samples(ground, river.points) for river in water.rivers(cells * CELL)]
    assert sorted(sample for samples in passed for sample in samples[:-1]) == want.tolist()
    for samples in passed:
        assert (np.diff(water.area.values.flat[samples]) > 0).all()


def test_rivers_never_climb_and_stay_on_the_map(ground):
    for river in drainage(ground).rivers(8 * CELL):
        places = course(river)
        assert (np.diff(river.points[:, 2]) <= 0).all()
        assert np.diff(places[:, 2]).max() <= 2 * np.spacing(abs(places[:, 2]).max())
        assert np.isfinite(ground.height_at(places[:-1])).all()


def test_a_river_ends_at_an_outlet_or_exactly_where_an_earlier_one_starts(ground):
    outlets = set(map(tuple, ground.points()[twin.outlets(ground.heights)]))
    inflows = {}
    for river in drainage(ground).rivers(8 * CELL):
        start, end = map(tuple, river.location_at([0, river.length]))
        if end not in outlets:
            inflows[end] += 1
        inflows[start] = 0
    assert 1 not in inflows.values()  # it is cut only at junctions


def test_rivers_keep_to_the_surface_and_cross_lakes_at_their_level():
    water = drainage(HILLS)
    points = np.concatenate([river.points for river in water.rivers(25 * CELL)])
    surface = water.filled.height_at(points)
    assert np.median(abs(points[:, 2] - surface)) < 1e-9
    afloat = np.isfinite(water.lakes().height_at(points))
    assert afloat.sum() > 100
    assert_allclose(points[afloat, 2], surface[afloat], rtol=0, atol=1e-9)


@pytest.mark.parametrize("slant", [0.2, 0.37, 0.5, 0.8])
def test_a_straight_valley_has_no_staircase(slant):
    y, x = np.indices((110, 100))
    valley = dv.Heightfield(3 * abs(y - slant * x - 10) + x + slant * y, spacing=1)
    river = max(drainage(valley).rivers(300), key=lambda river: river.length)
    steps = np.diff(course(river)[80:-80], axis=0)
    headings = np.degrees(np.arctan2(-steps[:, 1], -steps[:, 0]))
    assert river.length > 80
    assert abs(headings - np.degrees(np.arctan(slant))).max() < 10  # the grid's own differ by 45


def test_the_larger_branch_goes_through_a_junction_without_a_corner():
    rivers = drainage(HILLS).rivers(25 * CELL)
    below = {tuple(river.points[0]): river for river in rivers}
    count = len(below)
    for river in rivers:  # the larger comes first
        if onward := below.pop(tuple(river.points[-1]), None):
            assert_array_equal(river.leave_tangents[-1], onward.leave_tangents[0])
    assert count - len(below) > 20


def test_rivers_are_ordinary_splines():
    for river in drainage(HILLS).rivers(200 * CELL):
        built = dv.Spline(river.points, point_types="custom", leave_tangents=river.leave_tangents)
        assert river == built == pickle.loads(pickle.dumps(river))
        assert bits(river.sample_transforms(count=9)) == bits(built.sample_transforms(count=9))
        assert not river.points.flags.writeable
        assert not river.leave_tangents.flags.writeable


def test_there_may_be_no_rivers():
    assert drainage(HILLS).rivers(1e300) == drainage(GROUNDS["no inland"]).rivers(0) == []


# The call


def test_a_drainage_is_a_value():
    water = drainage(HILLS)
    back = pickle.loads(pickle.dumps(water))
    assert back == water != drainage(GROUNDS["flat"])
    assert (back.filled, back.area) == (water.filled, water.area)
    assert back.rivers(1e6) == water.rivers(1e6)
    assert not water.filled.heights.flags.writeable
    assert not water.area.values.flags.writeable


WITH_PROGRESS = [
    lambda progress: drainage(HILLS, progress=progress),
    lambda progress: drainage(HILLS).rivers(0, progress=progress),
]


@pytest.mark.parametrize("call", WITH_PROGRESS)
def test_progress_rises_to_one(call):
    seen = []
    call(seen.append)
    assert seen == sorted(set(seen))
    assert (seen[0], seen[-1]) == (0, 1)
    assert len(seen) > 3


@pytest.mark.parametrize("call", WITH_PROGRESS)
@pytest.mark.parametrize("limit", [0, 0.3, 0.5])
def test_progress_can_stop_the_work(call, limit):
    def interrupt(fraction):
        assert fraction < 1
        if fraction >= limit:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        call(interrupt)


def test_it_takes_31_bytes_a_sample():
    ground = dv.Heightfield(np.zeros((300, 300)))
    assert peak_bytes(lambda: drainage(ground)) < 32 * 300**2


@pytest.mark.parametrize("bad", [np.nan, -1.0])
def test_bad_thresholds_are_named(bad):
    water = drainage(HILLS)
    for name in "min_depth", "min_area":
        with pytest.raises(ValueError, match=name):
            water.lakes(**{name: bad})
    with pytest.raises(ValueError, match="min_area"):
        water.rivers(bad)


def test_wrong_types_are_named():
    with pytest.raises(TypeError, match="ground"):
        drainage(HILLS.heights)
    with pytest.raises(TypeError, match="progress"):
        drainage(HILLS, progress=True)


def test_rivers_that_overflow_are_refused():
    water = drainage(dv.Heightfield(np.tile([1.7e308, 1.6e308, -1.7e308], (3, 1))))
    with pytest.raises(ValueError, match="overflow"):
        water.rivers(0)


def test_the_size_limit_holds():
    water = drainage(HILLS)
    dv.set_size_limit(10**6)
    with pytest.raises(ValueError, match="the rivers"):
        water.rivers(0)
    dv.set_size_limit(10**4)
    for call in water.lakes, lambda: drainage(HILLS):
        with pytest.raises(ValueError, match="limit"):
            call()


@pytest.mark.parametrize("ways", [[[0, 8, 8], [8] * 3, [8] * 3], [[8] * 4, [8, 4, 3, 8], [8] * 4]])
def test_ways_that_leave_the_grid_or_run_in_a_circle_are_refused(ways):
    ones = np.ones(np.shape(ways))
    with pytest.raises(ValueError, match="those of a drainage"):
        _core.drainage_rivers(ones, (0, 0, 0), (1, 1), np.uint8(ways), ones, 0)
