import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import directive as dv
from directive.wind import Emitter, GustVolume, PocketVolume, Wind

from ..reference import twins
from ..support.helpers import bits, cloud, rotators, vectors

pytestmark = pytest.mark.usefixtures("isa")
ORIGIN, BOX = (0, 0, 0), (1000, 600, 200)


def test_the_wind_follows_its_formula():
    wind, points = Wind(), cloud(500, 3, reach=600)
    for place, (radius, falloff, strength) in zip(
        cloud(12, 3, seed=1, reach=400), np.abs(cloud(12, 3, reach=1)), strict=True
    ):
        wind.add(
            place,
            Emitter(
                100 + 500 * radius,
                falloff=round(3 * falloff, 0 if strength < 0.5 else 3),
                strength=6 * strength,
            ),
        )
    want = twins.wind(points, wind.emitters)
    assert (np.abs(want) == 1).any()
    assert_allclose(wind.at(points), want, atol=1e-13)


def test_an_emitter_blows_outwards_and_less_from_further_below():
    wind = Wind()
    wind.add(ORIGIN, Emitter(100))
    places = [(50, 0, 0), (0, -75, 0), (0, 0, 50), (0, 0, 0), (100, 0, 0), (np.nan, 0, 0)]
    assert_allclose(
        wind.at(places),
        [(0.5, 0, 0), (0, -0.25, 0), (0, 0, 0.25), (0, 0, 1), (0, 0, 0), [np.nan] * 3],
    )


def test_the_larger_of_two_emitters_counts_for_more_and_a_sum_is_clamped():
    wind = Wind()
    wind.add((-200, 0, 0), Emitter(400))
    wind.add((50, 0, 0), Emitter(100))
    assert wind.at(ORIGIN)[0] == 0.5 - 0.5 / 4
    wind.add([(-100, 0, 0)] * 3, Emitter(400))
    assert wind.at(ORIGIN)[0] == 1


def test_emitters_are_placed_moved_sent_and_removed_by_hand():
    wind = Wind()
    stays, goes = (
        wind.add(ORIGIN, Emitter(speed=100, destroy_at_end=flag)) for flag in (False, True)
    )
    others = wind.add(cloud(3, 3), Emitter(lifespan=5))
    wind.move(others[:2], [(1, 1, 1), (2, 2, 2)])
    wind.remove(others[0])
    wind.send([stays, goes], (300, 0, 0))
    wind.step(1)
    assert wind.emitters.location[:3].tolist() == [[100, 0, 0], [100, 0, 0], [2, 2, 2]]
    wind.send(stays, (100, 50, 0))
    assert [frame.id.tolist() for frame in wind.bake(4, 1)] == [
        [0, 1, 3, 4],
        [0, 3, 4],
        [0, 3, 4],
        [0],
    ]
    assert wind.emitters.location.tolist() == [[100, 50, 0]]


@given(rotators, vectors.filter(lambda v: max(map(abs, v)) > 1e-3), st.integers(0, 2**64 - 1))
def test_a_gust_runs_from_face_to_face_along_the_wind(rotation, direction, seed):
    box = dv.Transforms((70, 80, 90), rotation)
    wind = Wind(
        [
            GustVolume(
                box.location,
                BOX,
                direction,
                rotation=rotation,
                interval=None,
                emitter=Emitter(speed=10, destroy_at_end=False),
            )
        ],
        seed=seed,
    )
    wind.spawn(0)
    start, (soon, late) = wind.emitters, (wind.bake(1, dt)[0] for dt in (1e-3, 1000))
    assert_allclose(
        (soon.location - start.location)[0],
        0.01 * np.divide(direction, np.linalg.norm(direction)),
        atol=1e-10,
    )
    for end in start, late:
        assert_allclose(np.abs(box.apply_inverse(end.location) / BOX).max(), 0.5)


def test_without_spread_a_gust_runs_through_the_centre_and_vanishes_at_the_far_face():
    wind = Wind(
        [GustVolume(ORIGIN, BOX, (-5, 0, 0), spread=0, emitter=Emitter(speed=500), interval=None)]
    )
    wind.spawn(0)
    assert [frame.location.tolist() for frame in wind.bake(3, 0.75)] == [
        [[125, 0, 0]],
        [[-250, 0, 0]],
        [],
    ]


def test_pockets_fill_their_box_and_live_half_a_second_to_ten():
    wind = Wind([PocketVolume((0, 0, 900), BOX, interval=None, limit=500)], seed=-3)
    for _ in range(400):
        wind.spawn(0)
    shares = (wind.emitters.location - (0, 0, 900)) / BOX
    assert_allclose(np.quantile(shares, [0, 0.5, 1], axis=0).T, [(-0.5, 0, 0.5)] * 3, atol=0.08)
    assert np.abs(shares).max() <= 0.5
    alive = [len(frame) for frame in wind.bake(20, 0.5)]
    assert (alive[0], alive[-1]) == (400, 0)
    assert_allclose(alive, np.linspace(400, 0, 20), atol=40)


def test_a_volume_spawns_at_its_interval_up_to_its_limit_and_slots_free_up():
    wind = Wind([PocketVolume(ORIGIN, BOX, emitter=Emitter(lifespan=3.5), interval=1, limit=2)])
    seconds = [frame.id.tolist() for frame in wind.bake(6 * 60, 1 / 60)[59::60]]
    assert seconds == [[0], [0, 1], [0, 1], [0, 1], [1, 2], [2, 3]]
    assert wind.spawn(0) is None
    wind.remove(2)
    assert wind.spawn(0) == 4


def test_the_mode_is_switched_while_running_and_a_spawn_may_override():
    wind = Wind([PocketVolume(ORIGIN, BOX, emitter=Emitter(lifespan=99), interval=None)])
    wind.step(5)
    wind.set_interval(0, 0.5)
    wind.step(1.2)
    wind.set_interval(0, None)
    wind.step(5)
    wind.spawn(0, radius=7, center=(1, 2, 3), size=ORIGIN)
    wind.spawn(0)
    assert wind.emitters.radius.tolist() == [200, 200, 7, 200]
    assert wind.emitters.location[2].tolist() == [1, 2, 3]


def test_a_seed_gives_one_wind_however_time_is_cut_or_paused():
    def stormy(seed):
        return Wind(
            [
                GustVolume(ORIGIN, BOX, (1, 1, 0), interval=0.3),
                PocketVolume(ORIGIN, BOX, interval=0.7, limit=3),
            ],
            seed=seed,
        )

    whole, pieces, other = stormy(1), stormy(1), stormy(2)
    whole.step(20), other.step(20), pieces.bake(300, 1 / 32)
    pieces = pickle.loads(pickle.dumps(pieces))
    assert bits(pieces.bake(340, 1 / 32)[-1]) == bits(whole.emitters) != bits(other.emitters)
    assert set(whole.emitters.volume) == {0, 1}


CHANGES = "add", "spawn", "move", "send", "remove", "step", "pickle"


@given(st.lists(st.tuples(st.sampled_from(CHANGES), st.integers(0, 99)), max_size=60))
def test_limits_and_ids_hold_through_any_changes(changes):
    wind = Wind([PocketVolume(ORIGIN, BOX, interval=None, limit=limit) for limit in (2, 3)])
    ids, volumes = [], []
    for change, number in changes:
        chosen = [ids[number % len(ids)]] * 2 if ids else []
        if change == "add":
            ids.append(wind.add(ORIGIN))
            volumes.append(-1)
        elif change == "spawn":
            spawned = wind.spawn(number % 2)
            assert (spawned is None) == (volumes.count(number % 2) == 2 + number % 2)
            if spawned is not None:
                ids.append(spawned)
                volumes.append(number % 2)
        elif change == "move":
            wind.move(chosen, ORIGIN)
        elif change == "send":
            wind.send(chosen, (9999, 0, 0) if number % 2 else (600, 0, 0))
        elif change == "remove" and ids:
            wind.remove(chosen)
            del ids[number % len(ids)], volumes[number % len(volumes)]
            with pytest.raises(ValueError, match="emitter that exists"):
                wind.move(chosen, ORIGIN)
        elif change == "step":
            wind.step(number / 30)
            ids, volumes = wind.emitters.id.tolist(), wind.emitters.volume.tolist()
        elif change == "pickle":
            wind = pickle.loads(pickle.dumps(wind))
    assert (wind.emitters.id.tolist(), wind.emitters.volume.tolist()) == (ids, volumes)


def test_volumes_that_are_due_together_spawn_in_their_order():
    wind = Wind(
        [PocketVolume(ORIGIN, BOX, emitter=Emitter(lifespan=9), interval=it) for it in (2, 1, 2)]
    )
    wind.step(4)
    assert wind.emitters.volume.tolist() == [1, 0, 1, 2, 1, 0, 1, 2]
