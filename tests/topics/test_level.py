import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import directive as dv

from ..support.helpers import cloud
from ..support.levels import GROUND, INSTANCES, LEVEL, ROAD, WATER, WEDGE

OTHERWISE = {
    "ground": GROUND.replace(origin=(0, 0, 0)),
    "water": None,
    "instances": INSTANCES[1:],
    "splines": {"road": ROAD},
    "layers": dict(reversed(LEVEL.layers.items())),
    "meshes": {"wedge": dv.Mesh.box(1)},
    "footprints": {"wedge": (200, 90), "Föhre": (60, 60)},
}


def test_a_level_is_a_value():
    twin = pickle.loads(pickle.dumps(LEVEL))
    assert twin == LEVEL == copy.deepcopy(LEVEL) == LEVEL.replace()
    assert len({twin, LEVEL}) == 1
    assert dv.Level() == dv.Level(instances=INSTANCES[:0].replace(attributes={}), splines={})


@pytest.mark.parametrize("field", OTHERWISE)
def test_every_part_counts(field):
    assert LEVEL.replace(**{field: OTHERWISE[field]}) != LEVEL


def test_a_level_cannot_be_changed_from_outside():
    meshes, size = {"wedge": WEDGE}, np.array([2.0, 3.0])
    level = dv.Level(meshes=meshes, footprints={"wedge": size})
    meshes.clear()
    size[0] = 9
    assert (level.meshes, level.footprints) == ({"wedge": WEDGE}, {"wedge": (2, 3)})
    with pytest.raises(TypeError):
        level.meshes["oak"] = WEDGE
    with pytest.raises(AttributeError):
        level.ground = GROUND


@pytest.mark.parametrize(
    ("parts", "error", "message"),
    [
        ({"layers": LEVEL.layers}, ValueError, "layers must have ground to lie on, got 'rock'"),
        ({"ground": GROUND.heights}, TypeError, "ground must be a directive.Heightfield"),
        ({"splines": [ROAD]}, TypeError, "splines must map names to a Spline each"),
        ({"meshes": {"oak": "/Game/Oak"}}, TypeError, r"meshes\['oak'\] must be a directive.Mesh"),
        ({"footprints": {"oak": -1}}, ValueError, r"footprints\['oak'\] must be from 0"),
    ],
)
def test_bad_parts_are_named(parts, error, message):
    with pytest.raises(error, match=message):
        dv.Level(**parts)


def test_tiles_share_their_edges_and_join_into_the_whole():
    tiles = LEVEL.tiles((2000, 1200))
    grid = np.reshape([tile.ground for tile in tiles], (3, 3))
    assert [each.heights.shape for each in grid.diagonal()] == [(5, 6), (5, 6), (2, 3)]
    for row, column in np.ndindex(3, 3):
        want = np.s_[4 * row : 4 * row + 5, 5 * column : 5 * column + 6]
        tile = tiles[3 * row + column]
        assert (tile.ground.points() == GROUND.points()[want]).all()
        assert tile.water == tile.ground.replace(heights=WATER.heights[want])
        assert tile.layers["rock"] == dv.Mask(LEVEL.layers["rock"].values[want], tile.ground.bounds)
        assert (tile.splines, tile.meshes) == (LEVEL.splines, LEVEL.meshes)
        assert tile.footprints == LEVEL.footprints


@given(st.floats(0.7, 9), st.floats(0.05, 0.7), st.integers(0, 99))
def test_every_instance_is_in_the_one_tile_under_it(size, spacing, seed):
    ground = dv.Heightfield(cloud(12, 9, seed=seed), origin=(-0.1, 1e3 / 3, 5), spacing=spacing)
    places = np.vstack([ground.points().reshape(-1, 3), cloud(40, 3, reach=9) + ground.origin])
    paint = dv.Mask(cloud(7, 31), np.add(ground.bounds, (0.1, -0.07)))
    level = dv.Level(ground=ground, instances=places, layers={"paint": paint})
    tiles = level.tiles(size)
    joined = dv.Instances.concatenate(tile.instances for tile in tiles)
    assert joined[np.argsort(joined.id)] == level.instances
    for tile in tiles:
        low, high = np.array(tile.ground.bounds)
        assert (high - low <= size + 1e-9).all()
        nearest = tile.instances.location[:, :2].clip(*ground.bounds)
        assert ((low - 1e-9 <= nearest) & (nearest <= high + 1e-9)).all()
        inside = low + (high - low) * (0.5 + cloud(9, 2, reach=0.49))
        assert_allclose(tile.layers["paint"].at(inside), paint.at(inside), atol=1e-4)


def test_a_sea_beyond_the_ground_stays_with_the_border_tiles():
    sea = dv.Heightfield(np.zeros((7, 7)), origin=(-2000, -2000, 0), spacing=1000)
    pond = dv.Heightfield(np.zeros((2, 2)), origin=(100, 100, 0))
    ground = dv.Heightfield(np.zeros((11, 21)))
    bounds = [tile.water.bounds for tile in dv.Level(ground=ground, water=sea).tiles(1000)]
    assert bounds == [((-2000, -2000), (1000, 4000)), ((1000, -2000), (4000, 4000))]
    assert [tile.water for tile in dv.Level(ground=ground, water=pond).tiles(1000)] == [pond, None]


def test_without_ground_tiles_start_at_the_origin_and_none_is_empty():
    level = dv.Level(instances=[(1e9, 5, 0), (-1, 0, 0), (0, 0, 0), (99, 99, 0), (0, -0.5, 0)])
    assert [tile.instances.id.tolist() for tile in level.tiles(100)] == [[4], [1], [2, 3], [0]]
    assert dv.Level(splines={"road": ROAD}).tiles(100) == [dv.Level(splines={"road": ROAD})]


def test_tiles_refuse_what_they_cannot_cut():
    with pytest.raises(ValueError, match="size must be at least the spacing of 400 cm, got 350"):
        LEVEL.tiles(350)
    with pytest.raises(ValueError, match=r"instances\[0\] must be finite"):
        dv.Level(instances=[(np.nan, 0, 0)]).tiles(100)
    level = dv.Level(ground=dv.Heightfield(np.zeros((300, 300))))
    dv.set_size_limit(2**24)
    with pytest.raises(ValueError, match="299 by 299 tiles"):
        level.tiles(100)
