"""A simulation is left as it was by a refused call, and by whatever its copy does."""

import copy
import pickle

import pytest

from directive import (
    set_size_limit,
)
from directive.ceiling import Ceiling, Simulation
from directive.ripples import Surface
from directive.wind import Emitter, PocketVolume, Wind

from ..support.helpers import bits
from .bad_input.arguments import (
    INF,
    NAN,
    ONE,
    POINTS,
    ZERO,
)


def running(kind):
    wind, water = Wind([PocketVolume(ZERO, ONE, interval=0.1)]), Surface((100, 100), (8, 8))
    wind.add(ZERO, Emitter(speed=0))
    water.disturb((0, 0))
    simulation = {"wind": wind, "water": water, "tiles": Simulation(Ceiling((2, 2), (9, 9)), wind)}[
        kind
    ]
    simulation.step(0.25)
    return simulation


CHANGES = [
    *(
        (kind, change, message)
        for kind in ("wind", "water", "tiles")
        for change, message in [
            (lambda it: it.step(-0.1), "dt must be .* got -0.1"),
            (lambda it: it.step(INF), "dt must be finite"),
            (lambda it: it.step(1e9), "dt must be at most"),
            (lambda it: it.bake(0, NAN), "dt must be finite"),
            (lambda it: it.bake(-1, 0.1), "frames must be zero or more"),
            (lambda it: it.bake(10**12, 0.1), "set_size_limit"),
        ]
    ),
    ("water", lambda it: it.disturb([(0, 0), (NAN, 0)]), r"points\[1\] must be finite"),
    ("water", lambda it: it.disturb([(0, 0)] * 2, radius=[5, 0]), r"radius\[1\] must be positive"),
    ("wind", lambda it: it.add([ZERO, (INF, 0, 0)]), r"location\[1\] must be finite"),
    ("wind", lambda it: it.remove([0, 77]), "id must be that of an emitter that exists, got 77"),
    ("wind", lambda it: it.move([0, 1], POINTS), "one place, or one for each id"),
    ("wind", lambda it: it.send([1, 0], ONE), "must have a positive speed"),
    ("wind", lambda it: it.spawn(0, radius=0), "radius must be from"),
    ("wind", lambda it: it.spawn(1), "volume must be the index of one of 1, got 1"),
    ("wind", lambda it: it.set_interval(0, -1), "interval must be at least"),
]


@pytest.mark.parametrize(("kind", "change", "message"), CHANGES)
def test_a_refused_call_leaves_a_simulation_as_it_was(kind, change, message):
    simulation = running(kind)
    before = pickle.dumps(simulation)
    with pytest.raises(ValueError, match=message):
        change(simulation)
    assert pickle.dumps(simulation) == before


@pytest.mark.parametrize(("kind", "limit"), [("tiles", 90), ("wind", 9000)])
def test_the_size_limit_is_met_before_anything_moves(kind, limit):
    simulation = running(kind)
    before = pickle.dumps(simulation)
    set_size_limit(limit)
    with pytest.raises(ValueError, match="set_size_limit"):
        simulation.step(0.1) if kind == "tiles" else simulation.bake(8, 0.1)
    assert pickle.dumps(simulation) == before


def out_of_band(simulation):
    buffers = []
    data = pickle.dumps(simulation, protocol=5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer) for buffer in buffers])


@pytest.mark.parametrize("duplicate", [copy.copy, out_of_band])
@pytest.mark.parametrize("kind", ["wind", "water", "tiles"])
def test_a_duplicate_goes_on_by_itself(kind, duplicate):
    original = running(kind)
    other, film = duplicate(original), original.bake(3, 0.1)
    assert bits(other.bake(3, 0.1)[-1] if kind == "wind" else other.bake(3, 0.1)) == bits(
        film[-1] if kind == "wind" else film
    )
