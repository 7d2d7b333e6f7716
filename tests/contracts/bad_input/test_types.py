"""A wrong type is a TypeError with the argument, what was expected and what came."""

import numpy as np
import pytest

from directive import (
    Camera,
    HexLayout,
    Portal,
    RandomStream,
    Rotator,
    Spline,
    Transforms,
    ease,
    hexgrid,
    noise,
    points,
    portals,
    random,
    scalar,
    screen,
    set_threads,
    stats,
    text,
    vector,
)
from directive.ceiling import Ceiling, Simulation
from directive.cursor import Tracker
from directive.wind import Emitter, PocketVolume, Wind

from ...support.helpers import assert_refused
from .arguments import CAMERA, DOOR, FOUR, HERE, LINE, NAN, NOW, ONE, POINTS, WATCHED, ZERO

CASES = [
    (lambda: Camera(fov="wide"), "fov must hold real numbers, got text"),
    (lambda: Camera.from_keys([CAMERA], [0], 0), "keys must be a directive.Camera, got list"),
    (lambda: Ceiling((2.5, 2), (1, 1)), "dimensions must hold integers, got 2.5"),
    (lambda: Ceiling((2, 2), (1, 1), overrides={(0, 0): 1}), "each of overrides must be"),
    (
        lambda: Simulation(Ceiling((1, 1), (1, 1))).poses(lift=0),
        "open and lift must be given together",
    ),
    (lambda: Tracker(on_up="jump"), "on_up must be callable, got 'jump'"),
    (lambda: Tracker().update(None, ONE, (0, 0)), "camera must be a directive.Camera"),
    (lambda: ease.rotators(POINTS, FOUR, 0, "linear"), "end must be .*not an array"),
    (lambda: ease.curve(0, 3), "kind must be 'back_in', .* or 'linear', got 3"),
    (lambda: hexgrid.hexagon(2.0), "radius must be an integer, got 2.0"),
    (lambda: HexLayout("big"), "cell_radius must be a number, got 'big'"),
    (lambda: noise.perlin("1,2"), "positions must hold real numbers, got text"),
    (lambda: noise.perlin([["1", "2"]]), "positions must hold real numbers, got text"),
    (lambda: noise.perlin(np.array([1, "2"], object)), "positions must hold real numbers, got '2'"),
    (lambda: noise.perlin([1j, 2]), "positions must hold real numbers.*complex128"),
    (lambda: noise.perlin([1, None]), "positions must hold real numbers, got None"),
    (lambda: noise.offset(FOUR, 1, 1, out=POINTS), "out must be None for Transforms"),
    (lambda: points.grid(b"ab", 1), "dimensions must be 2 or 3 integers, got b'ab'"),
    (lambda: points.disc(2.0, 1), "count must be an integer, got 2.0"),
    (lambda: points.disc(True, 1), "count must be an integer, got True"),
    (lambda: points.disc(2, "1"), "radius must be a number, got '1'"),
    (lambda: points.disc(2, None), "radius must be a number, got None"),
    (lambda: points.disc(2, 1j), "radius must hold real numbers"),
    (lambda: points.grid(5, 1), "dimensions must be 2 or 3 integers, got 5"),
    (lambda: points.grid((2.5, 2), 1), r"dimensions must be 2 or 3 integers, got \(2.5, 2\)"),
    (lambda: points.grid((2, 2), 1, centered="no"), "centered must be True or False, got 'no'"),
    (lambda: points.disc(4, 1, out=[]), "out must be a NumPy array, got .*list"),
    (
        lambda: points.disc(4, 1, out=POINTS.astype("f4")),
        "out must have dtype float64, got float32",
    ),
    (lambda: Portal(ZERO, HERE, (1, 1)), "entry must be a directive.Transforms, got tuple"),
    (lambda: DOOR.capture(HERE), "camera must be a directive.Camera"),
    (
        lambda: portals.advance([DOOR, HERE], ONE, ONE, 1),
        "each of portals must be a directive.Portal",
    ),
    (lambda: RandomStream(1.0), "seed must be an integer, got 1.0"),
    (lambda: random.in_circle(1, rng="lucky"), "rng must be a RandomStream, .* got 'lucky'"),
    (lambda: Rotator(yaw=None), "yaw must hold real numbers, got None"),
    (lambda: scalar.ping_pong(1, "0"), "minimum must hold real numbers, got text"),
    (lambda: scalar.round_to_decimals(1, 1.5), "decimals must hold integers, got 1.5"),
    (lambda: screen.project(POINTS, CAMERA), "camera must be a directive.Camera, got ndarray"),
    (lambda: set_threads(1.5), "count must be an integer, got 1.5"),
    (lambda: Spline(POINTS, closed="yes"), "closed must be True or False"),
    (lambda: Spline(POINTS, point_types=1), "point_types must be 'curve', .* got 1"),
    (lambda: Spline(POINTS[:2], point_types={"curve", "linear"}), "point_types must be .* got {"),
    (lambda: Spline(POINTS, transform=ZERO), "transform must be a directive.Transforms"),
    (lambda: LINE.location_at(None), "distance must hold real numbers, got None"),
    (lambda: LINE.sample_points(count=2.5), "count must be an integer, got 2.5"),
    (lambda: stats.mean(None), "values must hold real numbers, got None"),
    (lambda: stats.mean({1, 2}), "values must hold real numbers, got {1, 2}"),
    (lambda: stats.mean(np.zeros(2, "M8[s]")), "values must hold real numbers.*datetime64"),
    (lambda: stats.mean([np.datetime64("2020"), 1.5]), "values must hold real numbers.*datetime64"),
    (
        lambda: stats.mean([2**70, np.timedelta64(1, "s")]),
        "values must hold real numbers.*timedelta",
    ),
    (lambda: stats.mean([2**70, np.array("12")]), "values must hold real numbers.*12"),
    (lambda: stats.mean([2**70, 1j]), "values must hold real numbers, got 1j"),
    (lambda: stats.mean(POINTS, axis=1.0), "axis must be None, an integer or a tuple.*1.0"),
    (lambda: stats.percentile(POINTS, "50"), "percent must hold real numbers"),
    (lambda: text.byte_size(NAN), "nbytes must hold integers, got nan"),
    (lambda: text.relative_time("noon"), "timestamp must be a datetime, got 'noon'"),
    (lambda: text.relative_time(NOW, now=0), "now must be a datetime or None, got 0"),
    (lambda: Transforms(ZERO, FOUR), "rotation must be .*not an array"),
    (lambda: Transforms(ZERO, scale=1j), "scale must hold real numbers"),
    (lambda: FOUR.then(POINTS), "other must be a directive.Transforms, got ndarray"),
    (lambda: FOUR.replace(size=2), "no field 'size'"),
    (lambda: Transforms.concatenate([FOUR, POINTS]), "each of batches must be a directive.Tr"),
    (lambda: vector.angle_between(ONE, None), "b must hold real numbers, got None"),
    (lambda: Wind([Emitter()]), "a volume must be a GustVolume or a PocketVolume"),
    (lambda: Wind([PocketVolume(ZERO, ONE)]).spawn(0, radus=3), "has a field 'radus'"),
    (lambda: Wind(seed=0.5), "seed must be an integer, got 0.5"),
]


@pytest.mark.parametrize(("call", "message"), CASES, ids=[message for _, message in CASES])
def test_a_wrong_type_is_refused_by_name_and_leaks_no_reference(call, message):
    assert_refused(TypeError, call, message, WATCHED)
