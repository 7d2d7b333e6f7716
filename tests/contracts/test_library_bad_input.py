"""The table of bad input in docs/conventions.md, for the math library."""

from datetime import datetime, timezone

import numpy as np
import pytest

import directive as dv
from directive import (
    HexLayout,
    RandomStream,
    Spline,
    Transforms,
    ease,
    hexgrid,
    path,
    quat,
    random,
    scalar,
    text,
    vector,
)

from ..support.helpers import assert_refused

NAN, INF, ZERO, ONE = float("nan"), float("inf"), (0, 0, 0), (1, 1, 1)
POINTS, HUGE = np.eye(4, 3), np.broadcast_to(1.0, (10**6, 10**6, 3))
FOUR, LINE, LAYOUT = Transforms(POINTS), Spline([ZERO, ONE]), HexLayout(1)
NOW = datetime(2030, 1, 1)

WRONG_TYPE = [
    (lambda: scalar.ping_pong(1, "0"), "minimum must hold real numbers, got text"),
    (lambda: scalar.round_to_decimals(1, 1.5), "decimals must hold integers, got 1.5"),
    (lambda: vector.angle_between(ONE, None), "b must hold real numbers, got None"),
    (lambda: Transforms(FOUR), "location must be .*take their location"),
    (lambda: Transforms(ZERO, scale=1j), "scale must hold real numbers"),
    (lambda: FOUR.then(POINTS), "other must be a directive.Transforms, got ndarray"),
    (lambda: FOUR.replace(size=2), "no field 'size'"),
    (lambda: Transforms.concatenate([FOUR, POINTS]), "each of batches must be a directive.Tr"),
    (lambda: dv.noise.offset(FOUR, 1, 1, out=POINTS), "out must be None for Transforms"),
    (lambda: ease.blend(POINTS, FOUR, 0, "linear"), "start must be a directive.Transforms"),
    (lambda: ease.curve(0, 3), "kind must be 'back_in', .* or 'linear', got 3"),
    (lambda: hexgrid.hexagon(2.0), "radius must be an integer, got 2.0"),
    (lambda: HexLayout("big"), "cell_radius must be a number, got 'big'"),
    (lambda: Spline(POINTS, closed="yes"), "closed must be True or False"),
    (lambda: Spline(POINTS, point_types=1), "point_types must be 'curve', .* got 1"),
    (lambda: Spline(POINTS[:2], point_types={"curve", "linear"}), "point_types must be .* got {"),
    (lambda: Spline(POINTS, transform=ZERO), "transform must be a directive.Transforms"),
    (lambda: LINE.location_at(None), "distance must hold real numbers, got None"),
    (lambda: LINE.sample_points(count=2.5), "count must be an integer, got 2.5"),
    (lambda: RandomStream(1.0), "seed must be an integer, got 1.0"),
    (lambda: random.in_circle(1, rng="lucky"), "rng must be a RandomStream, .* got 'lucky'"),
    (lambda: text.byte_size(NAN), "nbytes must hold integers, got nan"),
    (lambda: text.relative_time("noon"), "timestamp must be a datetime, got 'noon'"),
    (lambda: text.relative_time(NOW, now=0), "now must be a datetime or None, got 0"),
]
WRONG_SHAPE = [
    (lambda: quat.slerp(ONE, ONE, 0), r"start must have shape \(..., 4\), got \(3,\)"),
    (
        lambda: scalar.lerp_angle(0, ONE, [1, 2]),
        r"alpha of shape \(2,\) .* with end of shape \(3,\)",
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
    (
        lambda: ease.blend(np.ones(7), 0, np.ones(5), "linear"),
        "alpha of shape .* does not broadcast",
    ),
    (lambda: hexgrid.line((0.5, 0), (1, 1)), r"start must be 2 integers \(q, r\), got \(0.5, 0\)"),
    (lambda: hexgrid.distance((0, 0), [(1, 1), (1.5, 1)]), r"be integers .* b\[1\] = \[1.5, 1.0\]"),
    (lambda: LAYOUT.corners(ONE), r"cells must have shape \(..., 2\), got \(3,\)"),
    (lambda: path.sample(ONE, 0), r"points must have shape \(N, 3\), got \(3,\)"),
    (lambda: Spline(POINTS[None]), r"points must have shape \(N, 3\), got \(1, 4, 3\)"),
    (lambda: Spline(POINTS, point_types=["curve"] * 3), "point_types must be .* each of 4, got 3"),
    (lambda: Spline(POINTS, rotation=POINTS[:2]), "rotation must be .* each of 4, got 2"),
    (lambda: Spline(POINTS, transform=FOUR), "transform must be a single one"),
    (lambda: LINE.sample_points(), "give either count or spacing"),
    (lambda: LINE.sample_points(count=2, spacing=1), "give either count or spacing"),
    (lambda: LINE.closest((1, 2), planar=False), r"points must have shape \(..., 3\)"),
    (lambda: random.weighted_index(POINTS), r"weights must have shape \(N,\), got \(4, 3\)"),
    (lambda: random.in_circle(ONE, 5), "^radius must be one for all or one for each of 5, got 3"),
    (lambda: dv.points.circle_transforms(1, 1, scale=POINTS), "scale must be .* each of 1, got 4"),
    (lambda: LINE.sample_transforms(count=4, scale=POINTS[:, None]), "scale must be .* got 4 by 1"),
    (lambda: text.relative_time(np.ma.masked_array([NOW], [1])), "timestamp must have no masked"),
    (
        lambda: text.relative_time(np.array([NOW, "NaT"], "M8[s]")),
        r"timestamp\[1\] must .* not NaT",
    ),
]
INVALID_PARAMETER = [
    (lambda: Transforms.facing(POINTS, (0, NAN, 0)), "target must be finite"),
    (lambda: Transforms.facing(POINTS, ONE, up=ZERO), "up must be a vector other than zero"),
    (lambda: dv.points.circle_transforms(3, 1, scale=INF), "scale must be finite"),
    (lambda: dv.points.arc_transforms(3, 1, orientation="up"), "orientation must be 'fixed', "),
    (lambda: ease.curve(0, "BackIn"), "kind must be 'back_in', .* got 'BackIn'"),
    (lambda: hexgrid.rectangle((2, -1)), "dimensions must be zero or more"),
    (lambda: hexgrid.rectangle((2**31, 1)), "dimensions must be within int32"),
    (
        lambda: hexgrid.to_offset((0, 0), orientation="flat"),
        "'pointy_top' or 'flat_top', got 'flat'",
    ),
    (lambda: hexgrid.ring(-1), "radius must be zero or more"),
    (lambda: hexgrid.ring(2, center=(2**31 - 2, 0)), "center must be at least the radius away"),
    (lambda: hexgrid.neighbors((2**31 - 1, 0)), "neighbours fit int32, got cells = "),
    (lambda: HexLayout(0), "cell_radius must be positive, got 0"),
    (lambda: HexLayout(1, gap=-2), "cell_radius and gap must leave a positive"),
    (lambda: HexLayout(1, origin=(INF, 0, 0)), "origin must be finite"),
    (lambda: LAYOUT.centered_on([(0, 0), (NAN, 0)]), r"cells\[1\] must be within int32"),
    (lambda: LAYOUT.centered_on((1e308, 1.7e308)), "cells must be within int32"),
    (lambda: path.sample([], 0), "a path must have at least one point"),
    (lambda: path.sample([ZERO, (0, 0, NAN)], 0), r"points\[1\] must be finite"),
    (lambda: path.sample([(-1e308, 0, 0), (1e308, 0, 0)], 0), "length overflows"),
    (lambda: path.sample(FOUR.replace(scale=INF), 0), "scale must be finite"),
    (lambda: Spline([ZERO, (INF, 0, 0)]), r"points\[1\] must be finite"),
    (lambda: Spline(POINTS, rotation=(0, 0, 0, 0)), "rotation must be finite, and .* not zero"),
    (lambda: Spline(POINTS, point_types="bezier"), "point_types must be .* got 'bezier'"),
    (lambda: Spline(POINTS, point_types="custom"), "need arrive_tangents or leave_tangents"),
    (
        lambda: Spline(POINTS, point_types="custom", leave_tangents=(NAN, 0, 0)),
        r"leave_tangents\[0\] must be finite",
    ),
    (lambda: Spline(POINTS, transform=Transforms((NAN, 0, 0))), "transform must be finite"),
    (lambda: Spline(POINTS, steps=0), "steps must be at least 1"),
    (lambda: Spline([]).location_at(0), "at least one point to be sampled"),
    (lambda: Spline([], closed=True).sample_transforms(spacing=1), "at least one point"),
    (lambda: Spline([]).closest(ZERO), "at least one point"),
    (lambda: Spline([(-1e308, 0, 0), (1e308, 0, 0)]).sample_points(count=2), "overflows"),
    (lambda: LINE.sample_points(spacing=0), "spacing must be positive"),
    (
        lambda: LINE.sample_points(spacing=1, mode="odd"),
        "mode must be 'fixed' or 'even', got 'odd'",
    ),
    (lambda: LINE.sample_points(count=2, start=1, end=0.5), "end must not be before start"),
    (lambda: LINE.transform_at(0, space="outer"), "space must be 'world' or 'local', got 'outer'"),
    (lambda: RandomStream(2**32), "seed must fit 32 bits"),
    (lambda: random.in_sphere(NAN), "radius must be finite, got nan"),
    (lambda: random.in_circle(1, -1), "count must be zero or more"),
    (lambda: random.weighted_index([0, -1, NAN, INF]), "weights must have a positive"),
    (
        lambda: text.relative_time(NOW, now=NOW.replace(tzinfo=timezone.utc)),
        "both have a time zone",
    ),
]
TOO_LARGE = [
    (call, "set_size_limit")
    for call in (
        lambda: scalar.smooth_step(HUGE),
        lambda: Transforms(HUGE).matrices(),
        lambda: Transforms.facing(HUGE, ZERO),
        lambda: Transforms.concatenate([Transforms(HUGE), Transforms(HUGE, scale=HUGE[0].copy())]),
        lambda: dv.points.circle_transforms(10**12, 1),
        lambda: hexgrid.rectangle((10**6, 10**6)),
        lambda: hexgrid.hexagon(10**9),
        lambda: hexgrid.line((-(2**31), 0), (2**31 - 1, 0)),
        lambda: Spline(POINTS, steps=10**30),
        lambda: LINE.sample_points(spacing=5e-324),
        lambda: LINE.sample_transforms(count=10**30),
        lambda: RandomStream(0).frand(10**12),
        lambda: random.in_sphere(1, 10**30),
        lambda: text.duration(HUGE),
        lambda: Transforms(np.ones((2, 10**5, 3)))[np.zeros(10**5, int)],
        lambda: Transforms(HUGE)[:, np.zeros(10**5, int)],
        lambda: Transforms.from_matrices(np.broadcast_to(np.eye(4), (10**11, 4, 4))),
        lambda: scalar.round_to_decimals(0, HUGE),
        lambda: LAYOUT.centered_on(HUGE[..., :2]),
        lambda: Spline(np.broadcast_to(ONE, (10**12, 3))),
        lambda: dv.nodes.ease_alpha(HUGE, "linear"),
        lambda: dv.nodes.hex_coordinate_to_location(HUGE[..., :2], ZERO, ZERO, 1),
        lambda: dv.nodes.get_float_array_percentile(np.broadcast_to(1.0, 10**12), 50),
    )
]
REFUSED = [
    *((TypeError, *case) for case in WRONG_TYPE),
    *((ValueError, *case) for case in WRONG_SHAPE + INVALID_PARAMETER + TOO_LARGE),
]


@pytest.mark.parametrize(("error", "call", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_bad_input_is_refused_by_name_and_leaks_no_reference(error, call, message):
    assert_refused(error, call, message, watched=[POINTS, HUGE, ZERO, ONE])


def test_a_cell_that_is_not_finite_gets_each_nodes_fallback():
    assert (
        len(dv.nodes.get_hex_line((NAN, 0), (1, 1))) == len(dv.nodes.get_hex_ring((NAN, 0), 1)) == 0
    )
    centers = dv.nodes.hex_coordinate_to_location([(INF, 0), (0, 0)], ONE, ZERO, 1)
    assert centers.tolist() == [[0, 0, 0], [1, 1, 1]]


def test_a_count_of_zero_gives_an_empty_result():
    assert Spline([]).length == 0
    assert LINE.sample_points(count=0).shape == random.in_sphere(1, 0).shape == (0, 3)
    assert hexgrid.rectangle((0, 10**30)).shape == random.in_circle(1, 0).shape == (0, 2)
    assert random.weighted_index(ONE, 0).shape == RandomStream(0).frand(0).shape == (0,)
    for nothing in (
        LINE.sample_transforms(count=0),
        Transforms.facing([], ONE),
        Transforms.from_arrays([], [ONE]),
        dv.points.circle_transforms(0, 1),
        dv.points.circle_transforms(0, 1, orientation="fixed"),
    ):
        assert nothing.shape == (0,)
