import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv

from ..reference import footprints_twin as twin
from ..support.helpers import cloud

SIZES = {"hut": (700, 400), "well": 20.0}
GROUND = dv.Heightfield.fractal(
    (101, 131), 4000.0, 900.0, origin=(-6000, -4000, 77), spacing=(100, 80)
)
APRON = np.hypot(100, 80)


def village(count):
    rows = dv.Instances(cloud(count, 3, reach=6000), mesh=np.resize(list(SIZES), count).tolist())
    return GROUND.drape(dv.scatter.vary(rows, scale=(0.7, 1.4)), outside="clamp", offset=30.0)


@pytest.mark.parametrize("shoulder", [0, 900])
def test_every_sample_is_as_shapely_measures_it(shoulder, isa):
    shapely = pytest.importorskip("shapely")
    huts, points = village(30), GROUND.points().reshape(-1, 3)
    cores, radii = twin.shapes(huts, SIZES)
    apart = np.maximum(shapely.distance(shapely.points(points[:, None, :2]), cores) - radii, 0)
    share = np.clip((apart - APRON) / max(shoulder, 1e-9), 1e-9, 1)
    odds = 1 / (share**2 * (3 - 2 * share)) - 1
    levels = huts.location[:, 2]
    eased = (points[:, 2] + odds @ levels) / (1 + odds.sum(axis=1))
    nearest = np.where(apart == apart.min(axis=1, keepdims=True), levels, np.inf).min(axis=1)
    expected = np.where(apart.min(axis=1) <= APRON, nearest, eased)
    got = GROUND.pads(huts, SIZES, shoulder=shoulder)
    assert_allclose(got.points()[..., 2].ravel(), expected, atol=1e-6)
    is_far = (apart.min(axis=1) > APRON + shoulder).reshape(GROUND.heights.shape)
    assert_array_equal(got.heights[is_far], GROUND.heights[is_far])


def test_houses_along_a_street_stand_on_level_ground():
    street = dv.Spline([(-5000, -2000, 0), (0, 1500, 0), (6000, -1000, 0)])
    huts = GROUND.drape(dv.scatter.line_up(street, {"hut": 1}, SIZES, setback=300, gap=2 * APRON))
    ground = GROUND.pads(huts, SIZES, shoulder=800)
    floors = huts.transforms[:, None].apply(dv.points.grid((8, 5), 100.0))
    assert len(huts) > 20
    assert_allclose(ground.height_at(floors), floors[..., 2], atol=1e-9)


def test_a_well_between_the_samples_gets_its_pad():
    well = dv.Instances((50, 40, 5000), mesh="well")
    assert GROUND.pads(well, SIZES).height_at(well) == 5000


def test_the_order_of_rows_and_far_pads_change_no_bit():
    huts = village(200)
    whole = GROUND.pads(huts, SIZES, shoulder=500)
    assert GROUND.pads(huts[::-1].replace(id=None), SIZES, shoulder=500) == whole
    west = GROUND.pads(huts[huts.location[:, 0] < 1500], SIZES, shoulder=500)
    assert_array_equal(west.heights[:, :60], whole.heights[:, :60])


def test_holes_stay_and_unusable_rows_get_no_pad():
    holed = dv.Heightfield([[0, np.nan, 0], [0, 0, 0]])
    rows = dv.Instances([(0, 0, 7), (0, 0, np.nan), (0, 0, -9)], mesh=["hut", "hut", "bird"])
    assert holed.pads(rows, SIZES) == holed.replace(heights=[[7, np.nan, 7], [7, 7, 7]])
    assert holed.pads(rows[1:], SIZES, shoulder=99) == holed
    with pytest.raises(ValueError, match="shoulder must be from 0"):
        holed.pads(rows, SIZES, shoulder=-1)
