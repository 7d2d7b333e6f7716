import dataclasses
import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from directive import Transforms
from directive.ceiling import LIGHT, TILE, Ceiling, Override, Simulation
from directive.wind import Emitter, GustVolume, PocketVolume, Wind

from ..reference import twins
from ..support.helpers import bits, cloud

pytestmark = pytest.mark.usefixtures("isa")

POSE = Transforms((500, -300, 280), (15, 40, -10), (2, 0.5, 1))
MESH = np.array([(0, 0, 0), (100, 0, 0), (100, 100, 0), (0, 100, 0)])


def one_tile_with_a_fan(place, **options):
    tiles = Simulation(
        Ceiling((1, 1), (100, 100), transform=Transforms((-50, -50, 0))), **{"jitter": 0} | options
    )
    return tiles, tiles.wind.add(place, Emitter(200))


def test_tiles_divide_any_size_and_transform():
    ceiling = Ceiling((7, 3), (1000, 410), transform=POSE, texture_size=50)
    assert ceiling.coordinates.tolist() == [
        [column, row] for row in range(3) for column in range(7)
    ]
    assert_array_equal(ceiling.index(ceiling.coordinates), np.arange(len(ceiling)))
    cells = np.pad(ceiling.coordinates, [(0, 0), (0, 1)])[:, None] + MESH / 100
    corners = ceiling.transforms[:, None].apply(MESH)
    assert_allclose(corners, POSE.apply(cells * (1000 / 7, 410 / 3, 0)), atol=1e-10)
    assert_allclose(ceiling.centers, corners.mean(axis=1), atol=1e-10)
    sides = np.linalg.norm(corners[:, [1, 3]] - corners[:, :1], axis=-1)
    assert_allclose(sides / ceiling.texture_scale, 50)


def test_lights_come_at_their_spacing_and_do_not_feel_the_wind():
    ceiling = Ceiling((7, 4), (700, 400), light_spacing=(3, 2))
    assert ceiling.coordinates[ceiling.types == LIGHT].tolist() == [[1, 1], [4, 1], [1, 3], [4, 3]]
    assert_array_equal(ceiling.susceptible, ceiling.types == TILE)
    assert not Ceiling((7, 4), (700, 400)).types.any()


def test_overrides_change_only_what_they_name():
    askew = Transforms((10, 20, -30), (0, 5, 0), 2)
    changes = [
        Override((0, 0), type=42),
        Override((1, 1), susceptible=True),
        Override((2, 0), susceptible=False),
        Override((2, 1), transform=askew),
        Override((0, 1), type=LIGHT),
        Override((0, 1), type=TILE),
    ]
    plain = Ceiling((3, 2), (300, 200), transform=POSE, light_spacing=2)
    ceiling = plain.replace(overrides=changes)
    assert (ceiling.types.tolist(), ceiling.susceptible.tolist()) == (
        [42, 0, 0, 0, 1, 0],
        [0, 1, 0, 1, 1, 1],
    )
    assert ceiling.transforms[:5] == plain.transforms[:5]
    assert ceiling.transforms[5] == askew.then(POSE)
    assert pickle.loads(pickle.dumps(ceiling)) == ceiling != plain
    assert hash(ceiling) == hash(ceiling.replace())

    tiles = Simulation(ceiling)
    tiles.wind.add(POSE.apply((140, 90, -40)), Emitter(900))
    tiles.step(0.1)
    assert tiles.tile_wind.any(axis=1).all()
    assert_array_equal(tiles.open.any(axis=1), ceiling.susceptible)


@given(
    st.integers(1, 700),
    st.integers(1, 9),
    st.booleans(),
    st.sampled_from([1, -1]),
    st.integers(0, 99),
)
def test_each_tile_gets_the_wind_at_its_centre_in_the_ceilings_axes(
    long, short, wide, mirror, seed
):
    pose = POSE.replace(scale=(2 * mirror, 0.5, 1))
    moved = [Override((0, 0), transform=Transforms((300, 900, 30)))]
    ceiling, wind = (
        Ceiling(
            (long, short) if wide else (short, long), (700, 2000), transform=pose, overrides=moved
        ),
        Wind(),
    )
    for place, radius in zip(
        pose.apply(cloud(9, 3, seed=seed, reach=1) * (500, 1300, 200) + (350, 1000, 0)),
        np.geomspace(50, 900, 9),
        strict=True,
    ):
        wind.add(place, Emitter(radius, falloff=seed % 3))
    frame = pose.replace(scale=None)
    emitters = dataclasses.replace(
        wind.emitters, location=frame.apply_inverse(wind.emitters.location)
    )
    assert_allclose(
        ceiling.wind_at_tiles(wind),
        twins.wind(frame.apply_inverse(ceiling.centers), emitters),
        atol=1e-11,
    )


def test_memory_follows_the_tiles_and_not_tiles_times_emitters():
    ceiling, wind = Ceiling((316, 316), (19_000, 19_000)), Wind()
    wind.add(np.abs(cloud(2000, 3, reach=19_000)) * (1, 1, 0), Emitter(480))
    tracemalloc.start()
    ceiling.wind_at_tiles(wind)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 24 * len(ceiling) + 300 * 2000


@pytest.mark.parametrize(
    ("fan", "want", "raised"),
    [
        ((-100, 0, 0), (0.5, 0), [1, 2]),
        ((100, 0, 0), (-0.5, 0), [0, 3]),
        ((0, -100, 0), (0, 0.5), [2, 3]),
        ((0, 100, 0), (0, -0.5), [0, 1]),
    ],
)
def test_a_tile_opens_away_from_the_wind_and_hinges_on_its_other_edge(fan, want, raised):
    tiles, _ = one_tile_with_a_fan(fan, max_angle=60)
    tiles.step(1)
    assert (tiles.open.tolist(), tiles.lift.tolist()) == ([list(want)], [0])
    assert_allclose(tiles.poses()[0].apply(MESH)[:, 2], 50 * np.isin(range(4), raised), atol=1e-12)


@pytest.mark.parametrize(("yaw", "corner"), [(90, (100, 0, 0)), (180, (100, 100, 0))])
def test_a_tile_that_is_turned_still_opens_away_from_the_wind(yaw, corner):
    turned = Override((0, 0), transform=Transforms(corner, (0, yaw, 0)))
    tiles = Simulation(Ceiling((1, 1), (100, 100), overrides=[turned]), jitter=0, max_angle=60)
    tiles.wind.add((-50, 50, 0))
    tiles.step(1)
    corners = tiles.poses()[0].apply(MESH)
    assert_allclose(corners[:, 2], 50 * (corners[:, 0] > 50), atol=1e-12)


def test_wind_from_below_lifts_the_centre_and_wind_from_above_does_not():
    for height, lift in (-100, 0.25), (100, 0):
        tiles, _ = one_tile_with_a_fan((0, 0, height), max_lift=8)
        tiles.step(1)
        assert (tiles.lift.tolist(), tiles.open.tolist()) == ([lift], [[0, 0]])
        assert tiles.poses().location.tolist() == [[-50, -50, 8 * lift]]


def test_a_tile_rises_fast_settles_slowly_and_closes_when_the_wind_is_gone():
    tiles, fan = one_tile_with_a_fan((100, 0, -50), rise_speed=25, settle_speed=2)
    target, steps = tiles.ceiling.wind_at_tiles(tiles.wind)[0], np.arange(1, 6)
    rising = tiles.bake(5, 0.02)
    assert_allclose(
        [rising.open[:, 0, 0], rising.lift[:, 0]], np.outer(target[::2], 1 - 0.5**steps)
    )
    tiles.wind.remove(fan)
    settling = tiles.bake(500, 0.02)
    assert_allclose(settling.open[:5, 0, 0], rising.open[-1, 0, 0] * 0.96**steps)
    assert_allclose(settling.lift[:5, 0], rising.lift[-1, 0] * 0.96**steps)
    assert tiles.poses() == tiles.ceiling.transforms


def test_open_tiles_flap_each_in_its_own_phase():
    def flapping(seed):
        tiles = Simulation(Ceiling((1, 200), (1, 1)), jitter=0.2, jitter_frequency=4, seed=seed)
        tiles.wind.add((-1e6, 0, 0), Emitter(2e6))
        tiles.step(1)
        return tiles.bake(80, 1 / 160).open[..., 0]

    film = flapping(1)
    assert_allclose(
        [film.min(0), film.max(0)], np.broadcast_to([[0.4], [0.6]], (2, 200)), atol=1e-3
    )
    assert_allclose(film[:40], film[40:], atol=1e-12)
    assert len(set(film[:40].argmax(0))) > 35
    assert bits(film) == bits(flapping(1)) != bits(flapping(2))


@pytest.mark.parametrize(("speed", "dt"), [(300, 1 / 60), (30_000, 1 / 60), (1e6, 0.5)])
def test_a_moving_emitter_moves_every_tile_that_it_passes(speed, dt):
    gusts = GustVolume(
        (1000, 50, -30), (2000, 0, 0), (1, 0, 0), emitter=Emitter(80, speed=speed), interval=None
    )
    tiles = Simulation(Ceiling((20, 3), (2000, 300)), Wind([gusts]))
    tiles.wind.spawn(0)
    film = tiles.bake(int(2000 / speed / dt) + 1, dt)
    lift = film.lift.reshape(-1, 3, 20)
    assert (lift[:, 0].max(axis=0) > 0.02).all()
    assert (film.open[:, :20, 0].max(axis=0) > 0.02).all()
    assert not lift[:, 1:].any()
    assert (np.diff((lift[:, 0] > 0).argmax(axis=0)) >= 0).all()
    assert len(tiles.wind.emitters) == 0


def test_baking_is_stepping_and_goes_on_after_pickling():
    def office():
        wind = Wind([PocketVolume((600, 400, -60), (1200, 800, 50), interval=0.1)], seed=5)
        return Simulation(Ceiling((12, 8), (1200, 800), light_spacing=3), wind, seed=5)

    baked, stepped = office(), office()
    film = baked.bake(30, 1 / 30)
    poses = baked.poses(film.open, film.lift)
    for frame in range(30):
        stepped.step(1 / 30)
        stepped = pickle.loads(pickle.dumps(stepped))
        assert stepped.poses() == poses[frame]
        assert (stepped.time, bits(stepped.tile_wind)) == (
            film.time[frame],
            bits(film.tile_wind[frame]),
        )
    assert film.open.any()
    assert_allclose(np.linalg.norm(poses.rotation, axis=-1), 1)
