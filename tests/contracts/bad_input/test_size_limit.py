"""What would be over the size limit is a ValueError, before anything is allocated."""

import numpy as np
import pytest

from directive import (
    Camera,
    Heightfield,
    RandomStream,
    Rotator,
    Spline,
    Transforms,
    hexgrid,
    nodes,
    noise,
    points,
    portals,
    random,
    scalar,
    screen,
    set_size_limit,
    stats,
    text,
)
from directive.ceiling import Ceiling
from directive.ripples import Surface

from ...support.helpers import assert_refused
from .arguments import DOOR, HUGE, LAYOUT, LINE, ONE, POINTS, WATCHED, ZERO

CALLS = [
    lambda: Ceiling((10**6, 10**6), (1, 1)),
    lambda: Heightfield.fractal((10**6, 10**6), 1, 1),
    lambda: Heightfield.fractal((2**62, 2**62), 1, 1),
    lambda: hexgrid.rectangle((10**6, 10**6)),
    lambda: hexgrid.hexagon(10**9),
    lambda: hexgrid.line((-(2**31), 0), (2**31 - 1, 0)),
    lambda: LAYOUT.centered_on(HUGE[..., :2]),
    lambda: nodes.ease_alpha(HUGE, "linear"),
    lambda: nodes.hex_coordinate_to_location(HUGE[..., :2], ZERO, ZERO, 1),
    lambda: nodes.get_float_array_percentile(np.broadcast_to(1.0, 10**12), 50),
    lambda: noise.offset(HUGE, 1, 1),
    lambda: noise.perlin(np.broadcast_to(np.int8(1), HUGE.shape)),
    lambda: points.sphere(2**33 // 24 + 1, 1),
    lambda: points.disc(10**30, 1),
    lambda: points.grid((2**32, 2**32), 1),
    lambda: points.grid((2**63, 2**63, 2**63), 1),
    lambda: points.circle_transforms(10**12, 1),
    lambda: portals.advance(DOOR, np.broadcast_to(ONE, (10**12, 3)), ONE, 1),
    lambda: RandomStream(0).frand(10**12),
    lambda: random.in_sphere(1, 10**30),
    lambda: Surface((1, 1), (10**6, 10**6)),
    lambda: Rotator(yaw=HUGE),
    lambda: Rotator(yaw=HUGE[0, :, :1], pitch=HUGE[0, :, 0]),
    lambda: scalar.smooth_step(HUGE),
    lambda: scalar.round_to_decimals(0, HUGE),
    lambda: screen.indicators(Camera(fov=np.full(1000, 90)), HUGE[0]),
    lambda: Spline(POINTS, steps=10**30),
    lambda: LINE.sample_points(spacing=5e-324),
    lambda: LINE.sample_transforms(count=10**30),
    lambda: Spline(np.broadcast_to(ONE, (10**12, 3))),
    lambda: stats.mean(HUGE, axis=2),
    lambda: stats.normalize(HUGE),
    lambda: stats.median(HUGE),
    lambda: stats.percentile(HUGE[:1000], range(33)),
    lambda: text.duration(HUGE),
    lambda: Transforms(HUGE).matrices(),
    lambda: Transforms.facing(HUGE, ZERO),
    lambda: Transforms.concatenate([Transforms(HUGE), Transforms(HUGE, scale=HUGE[0].copy())]),
    lambda: Transforms(np.ones((2, 10**5, 3)))[np.zeros(10**5, int)],
    lambda: Transforms(HUGE)[:, np.zeros(10**5, int)],
    lambda: Transforms.from_matrices(np.broadcast_to(np.eye(4), (10**11, 4, 4))),
]


@pytest.mark.parametrize("call", CALLS)
def test_too_much_is_refused_and_leaks_no_reference(call):
    assert_refused(ValueError, call, "set_size_limit", WATCHED)


def test_the_size_limit_is_inclusive_and_can_be_changed():
    set_size_limit(2400)
    assert points.disc(100, 1).nbytes == 2400
    with pytest.raises(ValueError, match="2424 bytes, and the limit is 2400"):
        points.disc(101, 1)
    assert points.disc(101, 1, out=np.empty((101, 3))).any()
