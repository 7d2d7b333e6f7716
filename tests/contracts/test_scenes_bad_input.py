"""Bad input to the scene systems is named, and leaves a simulation as it was."""

import copy
import pickle

import numpy as np
import pytest

from directive import Camera, Portal, Transforms, portals, screen, set_size_limit
from directive.ceiling import Ceiling, Override, Simulation
from directive.cursor import Tracker
from directive.ripples import Surface
from directive.wind import Emitter, GustVolume, PocketVolume, Wind

from ..support.helpers import assert_refused, bits

NAN, INF, ZERO, ONE = float("nan"), float("inf"), (0, 0, 0), (1, 1, 1)
CAMERA, POINTS, HERE = Camera(), np.ones((4, 3)), Transforms(ZERO)
DOOR, KEYS = Portal(HERE, HERE, (1, 1)), Camera(POINTS[:2])

WRONG_TYPE = [
    (lambda: Tracker(on_up="jump"), "on_up must be callable, got 'jump'"),
    (lambda: Tracker().update(None, ONE, (0, 0)), "camera must be a directive.Camera"),
    (lambda: Camera.from_keys([CAMERA], [0], 0), "keys must be a directive.Camera, got list"),
    (lambda: Portal(ZERO, HERE, (1, 1)), "entry must be a directive.Transforms, got tuple"),
    (lambda: DOOR.capture(HERE), "camera must be a directive.Camera"),
    (
        lambda: portals.advance([DOOR, HERE], ONE, ONE, 1),
        "each of portals must be a directive.Portal",
    ),
    (lambda: Wind([Emitter()]), "a volume must be a GustVolume or a PocketVolume"),
    (lambda: Wind([PocketVolume(ZERO, ONE)]).spawn(0, radus=3), "has a field 'radus'"),
    (lambda: Wind(seed=0.5), "seed must be an integer, got 0.5"),
    (lambda: Ceiling((2.5, 2), (1, 1)), "dimensions must hold integers, got 2.5"),
    (lambda: Ceiling((2, 2), (1, 1), overrides={(0, 0): 1}), "each of overrides must be"),
    (
        lambda: Simulation(Ceiling((1, 1), (1, 1))).poses(lift=0),
        "open and lift must be given together",
    ),
]
WRONG_VALUE = [
    (lambda: screen.indicators(CAMERA, ONE, margin=-1), "margin must be zero or more"),
    (
        lambda: screen.indicators(CAMERA, ONE, margin=486),
        "margin and safe_aspect must leave a rectangle",
    ),
    (lambda: screen.indicators(CAMERA, ONE, safe_aspect=0), "safe_aspect must be positive"),
    (lambda: screen.direction_indicators(CAMERA, (1, 2)), r"directions must have shape \(..., 3\)"),
    (lambda: screen.declutter(POINTS[:, :2], 0), "spacing must be 1e-9 to 1e9 pixels, got 0"),
    (lambda: screen.declutter(POINTS[:, :2], 9, priority=ONE), r"priority must have shape \(4,\)"),
    (lambda: Camera.from_keys(KEYS, [0, 1, 2], 0), "key_times must have a time for each key"),
    (lambda: Camera.from_keys(KEYS, [1, 0], 0), r"key_times\[1\] must be no earlier than the last"),
    (lambda: Camera.from_keys(KEYS, [0, 1], [0, NAN]), r"times\[1\] must be finite"),
    (lambda: Tracker(hysteresis=50), "hysteresis must be from 0 to 45, got 50"),
    (lambda: Tracker(dead_zone=-1), "dead_zone must be at least 0, got -1"),
    (lambda: Portal(HERE, HERE, (0, 100)), "size must be from 1e-06"),
    (lambda: Portal(HERE, HERE, 100), "size must be 2 numbers, got 100"),
    (lambda: Portal(HERE, HERE.replace(scale=2), (1, 1)), "exit must have a scale of 1"),
    (lambda: Portal.mirror(Transforms(POINTS), (1, 1)), "transform must be a single one"),
    (lambda: Portal(Transforms((NAN, 0, 0)), HERE, (1, 1)), "entry must be finite"),
    (lambda: DOOR.capture(CAMERA, ladder=[64, 32]), "ladder must be rising"),
    (lambda: portals.advance(DOOR, ONE, ONE, -1), "dt must be at least 0, got -1"),
    (lambda: portals.advance(DOOR, ONE, ONE, NAN), "dt must be finite"),
    (lambda: portals.advance(DOOR, POINTS, POINTS[:2], 1), r"location \(4,\), velocity \(2,\)"),
    (lambda: portals.advance(DOOR, ONE, ONE, 1, mirrored=2), "mirrored must be True or False"),
    (lambda: portals.visible_actors(["left"]), "sides must be 'both', 'real' or 'mirrored'"),
    (lambda: portals.visible_actors(["both"], viewer=1), "viewer must be the index of one of 1"),
    (lambda: Surface((100, 0)), "size must be from"),
    (lambda: Surface((100, 100), (3, 9)), "dimensions must be at least 4"),
    (lambda: Surface((100, 100), damping=-1), "damping must be from 0"),
    (lambda: Emitter(0), "radius must be from 1e-06 .* got 0"),
    (lambda: Emitter(falloff=NAN), "falloff must be finite"),
    (lambda: PocketVolume(ZERO, ONE, interval=0), "interval must be at least"),
    (lambda: GustVolume(ZERO, ONE, ZERO), "direction must be a vector other than zero"),
    (lambda: GustVolume(ZERO, ONE, ONE, emitter=Emitter(speed=0)), "must have a positive speed"),
    (lambda: Ceiling((0, 2), (1, 1)), "dimensions must be from 1"),
    (lambda: Ceiling((2, 2), (1, 1), light_spacing=0), "light_spacing must be from 1"),
    (
        lambda: Ceiling((2, 2), (1, 1), transform=HERE.replace(scale=0)),
        "transform must have a scale",
    ),
    (
        lambda: Ceiling((2, 3), (1, 1), overrides=[Override((2, 0))]),
        r"override's coordinates must be within the grid of 2 by 3, got \[2, 0\]",
    ),
    (lambda: Ceiling((2, 3), (1, 1)).index([(0, 0), (0, -1)]), r"coordinates\[1\] must be within"),
    (lambda: Ceiling((10**6, 10**6), (1, 1)), "set_size_limit"),
    (lambda: Surface((1, 1), (10**6, 10**6)), "set_size_limit"),
    (lambda: portals.advance(DOOR, np.broadcast_to(ONE, (10**12, 3)), ONE, 1), "set_size_limit"),
]
REFUSED = [
    *((TypeError, *case) for case in WRONG_TYPE),
    *((ValueError, *case) for case in WRONG_VALUE),
]


@pytest.mark.parametrize(("error", "call", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_bad_input_is_refused_by_name_and_leaks_no_reference(error, call, message):
    assert_refused(error, call, message, watched=[POINTS, ZERO, ONE])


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
def test_a_duplicate_carries_on_by_itself(kind, duplicate):
    original = running(kind)
    other, film = duplicate(original), original.bake(3, 0.1)
    assert bits(other.bake(3, 0.1)[-1] if kind == "wind" else other.bake(3, 0.1)) == bits(
        film[-1] if kind == "wind" else film
    )
