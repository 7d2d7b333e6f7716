"""Emitters that blend continuously, and tiles that flutter."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import directive as dv
from directive.ceiling import Ceiling, Override, Simulation
from directive.wind import Emitter, Wind

from ..support.helpers import bits, cloud

pytestmark = pytest.mark.usefixtures("isa")


def blowing(placed, **options):
    wind = Wind(**options)
    for place, emitter in placed:
        wind.add(place, emitter)
    return wind


def test_the_rim_of_a_large_gust_no_longer_cuts_a_fan():
    def at_the_fan(gust_at, blend):
        placed = [((0, 0, 0), Emitter(200)), ((40, gust_at, 0), Emitter(2000))]
        return blowing(placed, blend=blend).at((40, 0, 0))[0]

    assert_allclose([at_the_fan(y, False) for y in (2001, 1999)], [0.8, 0.08])
    passing = np.array([at_the_fan(y, True) for y in range(2100, 0, -10)])
    assert_allclose(passing[[0, 11, -1]], [0.8, 0.8, 0.08], rtol=0.01)
    assert np.abs(np.diff(passing)).max() < 0.04


def test_blending_follows_its_formula_at_points_and_on_tiles():
    emitters = [Emitter(150 * i, falloff=i / 3, strength=2 - i / 2) for i in range(1, 8)]
    placed = list(zip(cloud(7, 3, reach=1) * (400, 400, 60) + (400, 400, 0), emitters, strict=True))
    moved = Override((3, 3), transform=dv.Transforms((300, 300, 20)))
    office = Ceiling((25, 23), (900, 900), overrides=[moved])

    alone = [[(place, each.replace(strength=each.strength / 4))] for place, each in placed]
    winds = 4 * np.array([blowing(one).at(office.centers) for one in alone])
    radii = np.array([[each.radius] for each in emitters])
    felt = (radii * np.minimum(np.linalg.norm(winds, axis=-1), 1)).max(axis=0)
    want = (winds * (radii / np.maximum(radii, felt))[..., None]).sum(axis=0).clip(-1, 1)

    wind = pickle.loads(pickle.dumps(blowing(placed, blend=True)))
    assert_allclose(wind.at(office.centers), want, atol=1e-12)
    assert_allclose(office.wind_at_tiles(wind), want, atol=1e-12)
    assert_allclose(Simulation(office, wind).bake(1, 0.1).tile_wind[0], want, atol=1e-12)


def test_a_tile_above_a_fan_flutters_as_far_as_it_is_lifted():
    def baked(**options):
        tiles = Simulation(Ceiling((9, 1), (900, 100)), **options)
        tiles.wind.add((50, 50, -20), Emitter(90))
        tiles.step(1.0)
        return pickle.loads(pickle.dumps(tiles)).bake(600, 1 / 97)

    stiff, loose = baked(), baked(flutter=0.25)
    assert not stiff.open.any()
    assert_allclose(np.abs(loose.open[:, 0]).max(axis=0), 0.25 * loose.lift[0, 0], rtol=0.01)
    assert abs(np.corrcoef(*loose.open[:, 0].T)[0, 1]) < 0.1
    assert not loose.open[:, 1:].any()
    assert bits(loose.lift) == bits(stiff.lift)
    with pytest.raises(ValueError, match="flutter must be from 0 to 1"):
        baked(flutter=2)
