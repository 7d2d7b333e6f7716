"""A wrong shape is a ValueError with the argument, what was expected and what came."""

import numpy as np
import pytest

from directive import (
    Camera,
    Portal,
    Rotator,
    Spline,
    Transforms,
    ease,
    hexgrid,
    noise,
    path,
    points,
    portals,
    quat,
    random,
    scalar,
    screen,
    stats,
    text,
)

from ...support.helpers import assert_refused
from .arguments import (
    CAMERA,
    DOOR,
    ENDLESS,
    FOUR,
    HERE,
    KEYS,
    LAYOUT,
    LINE,
    NOW,
    ONE,
    POINTS,
    WATCHED,
)

CASES = [
    (lambda: Camera(rotation=np.zeros((2, 2, 3))), r"rotation must be one .* \(2, 2, 3\)"),
    (lambda: Camera((1, 2)), r"location must have shape \(3,\) or \(F, 3\), got \(2,\)"),
    (lambda: Camera(POINTS, fov=[60, 70]), r"location \(4,\), fov \(2,\)"),
    (lambda: Camera(fov=[[60]]), r"fov must be one value or F of them, got shape \(1, 1\)"),
    (lambda: Camera.facing(POINTS, POINTS[:2]), r"target of shape \(2, 3\) does not broadcast"),
    (lambda: Camera.from_keys(KEYS, [0, 1, 2], 0), "key_times must have a time for each key"),
    (
        lambda: ease.blend(np.ones(7), 0, np.ones(5), "linear"),
        "alpha of shape .* does not broadcast",
    ),
    (lambda: hexgrid.line((0.5, 0), (1, 1)), r"start must be 2 integers \(q, r\), got \(0.5, 0\)"),
    (lambda: hexgrid.distance((0, 0), [(1, 1), (1.5, 1)]), r"be integers .* b\[1\] = \[1.5, 1.0\]"),
    (lambda: LAYOUT.corners(ONE), r"cells must have shape \(..., 2\), got \(3,\)"),
    (lambda: noise.perlin(1.5), r"positions must have shape \(..., 2\) or \(..., 3\), got \(\)"),
    (lambda: noise.offset(POINTS.T, 1, 1), r"points must have shape \(..., 3\), got \(3, 4\)"),
    (lambda: noise.offset([ONE, (1, 2)], 1, 1), "points must be a regular array"),
    (lambda: noise.offset(POINTS, [1, 2], 1), r"scale must be a number, got shape \(2,\)"),
    (lambda: noise.perlin([(np.ma.masked_less([1, 2], 2),)]), "positions must have no masked"),
    (lambda: path.sample(ONE, 0), r"points must have shape \(N, 3\), got \(3,\)"),
    (lambda: points.grid((2,), 1), r"dimensions must be 2 or 3 integers, got \(2,\)"),
    (lambda: points.grid((2, 2), ONE), r"spacing must be one number or 2.*\(1, 1, 1\)"),
    (lambda: points.disc(2, 1, center=(1, 2)), r"center must be 3 numbers.*\(1, 2\)"),
    (lambda: points.disc(2, 1, rotation=45), "rotation must be 3 numbers .* or 4 .*45"),
    (lambda: points.disc(2, 1, rotation=POINTS), r"rotation must be .* got shape \(4, 3\)"),
    (lambda: points.disc(5, 1, out=POINTS), r"out must have shape \(5, 3\), got \(4, 3\)"),
    (lambda: points.disc(4, 1, out=np.broadcast_to(POINTS, (4, 3))), "out must be writable"),
    (lambda: points.circle_transforms(1, 1, scale=POINTS), "scale must be .* each of 1, got 4"),
    (lambda: Portal(HERE, HERE, 100), "size must be 2 numbers, got 100"),
    (lambda: Portal.mirror(Transforms(POINTS), (1, 1)), "transform must be a single one"),
    (lambda: portals.advance(DOOR, POINTS, POINTS[:2], 1), r"location \(4,\), velocity \(2,\)"),
    (lambda: quat.slerp(ONE, ONE, 0), r"start must have shape \(..., 4\), got \(3,\)"),
    (lambda: random.weighted_index(POINTS), r"weights must have shape \(N,\), got \(4, 3\)"),
    (lambda: random.in_circle(ONE, 5), "^radius must be one for all or one for each of 5, got 3"),
    (lambda: Rotator(yaw=[1, 2], roll=ONE), r"yaw \(2,\), roll \(3,\)"),
    (
        lambda: scalar.lerp_angle(0, ONE, [1, 2]),
        r"alpha of shape \(2,\) .* with end of shape \(3,\)",
    ),
    (lambda: screen.unproject(CAMERA, POINTS), r"pixels must have shape \(..., 2\), got \(4, 3\)"),
    (lambda: screen.direction_indicators(CAMERA, (1, 2)), r"directions must have shape \(..., 3\)"),
    (lambda: screen.declutter(POINTS[:, :2], 9, priority=ONE), r"priority must have shape \(4,\)"),
    (lambda: Spline(POINTS[None]), r"points must have shape \(N, 3\), got \(1, 4, 3\)"),
    (lambda: Spline(POINTS, point_types=["curve"] * 3), "point_types must be .* each of 4, got 3"),
    (lambda: Spline(POINTS, rotation=POINTS[:2]), "rotation must be .* each of 4, got 2"),
    (lambda: Spline(POINTS, transform=FOUR), "transform must be a single one"),
    (lambda: LINE.sample_points(), "give either count or spacing"),
    (lambda: LINE.sample_points(count=2, spacing=1), "give either count or spacing"),
    (lambda: LINE.closest((1, 2), planar=False), r"points must have shape \(..., 3\)"),
    (lambda: LINE.sample_transforms(count=4, scale=POINTS[:, None]), "scale must be .* got 4 by 1"),
    (lambda: stats.mean(POINTS, axis=2), "axis must exist in 2-dimensional input, got 2"),
    (lambda: stats.mean(POINTS, axis=(1, -1)), "axis must be free of repeats"),
    (lambda: stats.weighted_mean(POINTS, ONE), r"weights must have shape \(4,\).*\(3,\)"),
    (lambda: stats.mean(np.ma.masked_less([1, 2], 2)), "values must have no masked entries"),
    (lambda: stats.mean([1, np.ma.masked]), "values must have no masked"),
    (lambda: stats.mean(ENDLESS), "values must be a regular array"),
    (lambda: text.relative_time(np.ma.masked_array([NOW], [1])), "timestamp must have no masked"),
    (
        lambda: text.relative_time(np.array([NOW, "NaT"], "M8[s]")),
        r"timestamp\[1\] must .* not NaT",
    ),
    (lambda: Transforms((1, 2)), r"location must have shape \(..., 3\), got \(2,\)"),
    (lambda: Transforms(POINTS, POINTS[:2]), r"location \(4,\), rotation \(2,\)"),
    (lambda: Transforms(POINTS, scale=[1, 2, 3, 4]), r"scale must have shape .* got \(4,\)"),
    (lambda: FOUR.then(FOUR[:3]), r"transforms \(4,\), other \(3,\)"),
    (
        lambda: FOUR.apply(POINTS[:2]),
        r"transforms of shape \(4, 3\) does not broadcast with points",
    ),
    (lambda: Transforms.concatenate([FOUR, FOUR[None]]), "batches must differ only in their first"),
    (lambda: Transforms.from_matrices(POINTS), r"matrices must have shape \(..., 4, 4\)"),
    (lambda: Transforms.from_matrices(FOUR[0].matrices().T), "matrices must .* transpose"),
    (
        lambda: Transforms.from_arrays(POINTS, POINTS[:2]),
        "rotations must have 0, 1 or 4 rows, got 2",
    ),
]


@pytest.mark.parametrize(("call", "message"), CASES, ids=[message for _, message in CASES])
def test_a_wrong_shape_is_refused_by_name_and_leaks_no_reference(call, message):
    assert_refused(ValueError, call, message, WATCHED)
