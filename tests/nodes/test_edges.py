"""Boundaries and degenerate input with a specified result, which random input never lands on."""

import numpy as np
import pytest

import directive as dv
from directive import nodes

from ..reference.plugin import Spline, Transform
from .compare import assert_same, converted
from .inputs import EASE_TYPES

NAN, INF, TOP, BOTTOM = float("nan"), float("inf"), 2**31 - 1, -(2**31)
ZERO, ONE, X, Y, Z = (0, 0, 0), (1, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1)
P, TURNED = (3, 5, 7), Transform((3, 5, 7), (10, 20, 30), (1, 2, 3))
LINE = Spline([ZERO, (90, 0, 0)], point_types="linear")
SQUARE = Spline([ZERO, (8, 0, 0), (8, 8, 0), (0, 8, 0)], point_types="linear", closed=True)
# Its tangents are zero at both ends.
FROM_REST = Spline(
    [ZERO, (0, 60, 0)], point_types="custom", arrive_tangents=[ZERO] * 2, leave_tangents=[ZERO] * 2
)


def floats(*values):
    return np.array(values, float)


def cells(*values):
    return np.array(values, np.int32)


def on_x(*distances):
    return np.outer(floats(*distances), X)


def yawed(*rows):
    return [Transform(location, (0, yaw, 0)) for location, yaw in rows]


EDGES = {
    "delta_angle": [((0, 180), 180.0), ((180, 0), 180.0), ((30, -510), 180.0), ((5, 725), 0.0)],
    "lerp_angle": [((340, 20, 1), 380.0), ((725, 15, 0), 725.0), ((90, -90, -1), -90.0)],
    "ping_pong": [((9, 4, 4), 4.0), ((-0.25,), 0.25), ((7, 5, 1), 3.0)],
    "smooth_step": [((3.9, 4, 4), 0.0), ((4, 4, 4), 1.0), ((1, 4, 0), 5 / 32)],
    "smoother_step": [((3.9, 4, 4), 0.0), ((4, 4, 4), 1.0), ((9, 4, 0), 1.0)],
    "range_falloff": [
        ((0, 0, 0), 1.0),
        ((6, 6, 6), 1.0),
        ((6.5, 6, 6), 0.0),
        ((-3, -2, -1), 1.0),
        ((7.9, 2, 8, 0), 1.0),
        ((8, 2, 8, -1), 0.0),
    ],
    "angle_between_vectors": [(((1e200, 0, 0), (1e-200, 1e-200, 0)), 45.0)],
    "signed_angle_between_vectors": [(((1e200, 0, 0), (0, -1e-200, 0), (0, 0, 1e-300)), -90.0)],
    "is_direction_within_cone": [
        (((1, 1, 0), X, 45), True),
        ((Y, X, 90), True),
        ((P, P, -10), True),
        (((-1, 0, 0), X, 500), True),
        (((1, 1, 0), X, 44.9999), False),
    ],
    "is_point_within_cone": [
        (((8, 0, 0), ZERO, X, 5, 8), True),
        (((8, 0, 0), ZERO, X, 5, 7.999), False),
        (((8, 0, 0), ZERO, X, 5, -1), True),
    ],
    "get_direction_and_distance": [
        ((ZERO, (0, 1e-200, 0)), (True, floats(*Y), 1e-200)),
        ((ZERO, (0, 3e200, 4e200)), (True, floats(0, 0.6, 0.8), 5e200)),
    ],
    "sample_location_array": [
        (([P], 0.7), floats(*P)),
        (([P, P, P], 0.7, True), floats(*P)),
        ((on_x(0, 0, 8, 8), 0.25), floats(2, 0, 0)),
        ((on_x(1, 9), 1, True), floats(1, 0, 0)),
        ((on_x(1, 9), -0.25, True), floats(5, 0, 0)),
    ],
    "sample_transform_array": [
        (([TURNED], 0.7), TURNED),
        (([TURNED, Transform(P)], 0.7), TURNED),
        (([TURNED, Transform(P), Transform()], 0), TURNED),
    ],
    "locations_to_facing_transforms": [
        (([P, (3, 5, 7.00005)], P, Z, (0, 40, 0)), yawed((P, 40), ((3, 5, 7.00005), 40))),
        (([ZERO], Y, Y), yawed((ZERO, 90))),
        (([ZERO], Z), [Transform(ZERO, (90, 180, 0))]),
    ],
    "make_transforms_from_arrays": [(([], [], []), (True, [])), (([], [ZERO], [ONE]), (True, []))],
    "generate_points_between_locations": [((X, (9, 0, 0), 1), on_x(5))],
    "generate_points_on_arc": [((ZERO, ZERO, -4, 1, 180), on_x(-4))],
    "generate_points_on_disc": [((P, ZERO, 4, 1), floats(P))],
    "generate_points_on_sphere": [((ZERO, (-90, 0, 0), -4, 1), on_x(4))],
    "generate_transforms_on_circle": [((P, ZERO, 0, 2), yawed((P, 180), (P, 0)))],
    "generate_transforms_on_arc": [((ZERO, ZERO, 1, 1, 0, 0, True, "follow_path"), yawed((X, 90)))],
    "get_hex_distance": [(((BOTTOM, BOTTOM), (TOP, TOP)), 2**33 - 2)],
    "get_hexes_in_range": [(((TOP, BOTTOM), 0), cells((TOP, BOTTOM)))],
    "get_hex_ring": [(((TOP, BOTTOM), 0), cells((TOP, BOTTOM)))],
    "get_hex_line": [
        (((4, -9), (4, -9)), cells((4, -9))),
        (((0, 0), (1, 1)), cells((0, 0), (1, 0), (1, 1))),
        (((0, 1), (1, 2)), cells((0, 1), (0, 2), (1, 2))),
        (((TOP - 2, 0), (TOP, 0)), cells((TOP - 2, 0), (TOP - 1, 0), (TOP, 0))),
    ],
    "generate_points_along_spline": [
        ((LINE, 30), on_x(0, 30, 60, 90)),
        ((LINE, 30, False), on_x(0, 30, 60)),
        ((LINE, 44.99999), on_x(0, 44.99999, 90)),
        ((LINE, 40, True, "even"), on_x(0, 30, 60, 90)),
        ((LINE, 500), on_x(0, 90)),
        ((LINE, 30, False, "fixed", "world", 25, 25), on_x(25)),
        ((LINE, 30, True, "fixed", "world", 500), on_x(90)),
        ((Spline([P]), 30), floats(P)),
        ((SQUARE, 16), floats(ZERO, (8, 8, 0))),
        ((SQUARE, 16, True, "fixed", "world", 4), floats((4, 0, 0), (4, 8, 0), ZERO)),
    ],
    "generate_points_along_spline_by_count": [
        ((LINE, 1), on_x(45)),
        ((LINE, 3, True, "world", 25, 25), on_x(25, 25, 25)),
        ((SQUARE, 1), floats(ZERO)),
        ((SQUARE, 2, False), floats(ZERO, (8, 8, 0))),
    ],
    "generate_transforms_along_spline": [((Spline([P]), 30), yawed((P, 0)))],
    "generate_transforms_along_spline_by_count": [
        ((FROM_REST, 2), yawed((ZERO, 90), ((0, 60, 0), 90))),
    ],
    "ease_alpha": [((0.3, "wobble"), 0.3), ((NAN, "back_in"), 1.0)],
    "ease_float": [((2, 6, 0.25, "wobble"), 3.0), ((2, 6, NAN, "elastic_out"), 6.0)],
    "ease_vector": [((X, P, NAN, "linear"), floats(*P))],
    "ease_color": [(((0, 0, 0, 0), (1, 2, 3, 4), NAN, "bounce_in"), floats(1, 2, 3, 4))],
    "ease_rotator": [
        (((0, 350, 0), (0, 30, 0), 0.5, "linear"), floats(0, 10, 0)),
        ((ZERO, (0, 270, 0), NAN, "linear"), floats(0, -90, 0)),
    ],
    "ease_transform": [((Transform(), TURNED, NAN, "back_out"), TURNED)],
    "ease_location_arrays": [((on_x(0), on_x(8), 0.25, "wobble", []), on_x(2))],
    "round_to_decimals": [((-0.5, 0), -1.0), ((0.625, 2), 0.63), ((16.5, -1), 17.0)],
    "round_to_decimals_as_text": [
        ((-0.625, 2), "-0.63"),
        ((9.996, 2), "10"),
        ((1200, 3), "1200"),
        ((1234567.5, 4), "1234567.5"),
        ((-0.001, 2), "0"),
    ],
    "format_bytes": [
        ((0,), "0 B"),
        ((-1023, 3), "-1023 B"),
        ((1024,), "1.0 KB"),
        ((2**30 - 1,), "1024.0 MB"),
        ((-(2**63), 0), "-8192 PB"),
    ],
    "format_duration": [
        ((-0.9,), "0s"),
        ((-59, False), "0m"),
        ((7200,), "2h"),
        ((-86409,), "-1d 00h 00m 09s"),
        ((86409, False), "1d"),
        ((1e30,), "106751991167300d 15h 30m 07s"),
    ],
    "get_int_array_sum": [(([],), 0), (([TOP] * 3,), 3 * TOP)],
    "get_int_array_average": [(([],), 0.0)],
    "get_int_array_median": [(([],), 0.0), (([TOP, TOP - 1],), TOP - 0.5)],
    "get_int_array_standard_deviation": [(([],), 0.0)],
    "get_float_array_sum": [(([],), 0.0), (([1, INF],), INF), (([1, NAN],), NAN)],
    "get_float_array_average": [(([],), 0.0), (([1, -INF],), -INF), (([1, NAN],), NAN)],
    "get_float_array_median": [(([],), 0.0), (([INF, 4, -INF],), 4.0), (([1, 2, NAN],), NAN)],
    "get_float_array_standard_deviation": [(([],), 0.0), (([1, INF],), NAN), (([1, NAN],), NAN)],
    "get_weighted_vector_array_average": [
        ((on_x(2e300, 4e300), [1e20, 1e20]), (True, floats(3e300, 0, 0))),
    ],
    "normalize_float_array_to_range": [(([4, 4], 9, 2), (True, floats(9, 9)))],
}


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        pytest.param(name, *row, id=f"{name}-{i}")
        for name, rows in EDGES.items()
        for i, row in enumerate(rows)
    ],
)
def test_an_edge_gives_the_specified_result(name, arguments, expected):
    assert_same(getattr(nodes, name)(*map(converted, arguments)), expected, 1e-12)


@pytest.mark.parametrize("ease_type", EASE_TYPES)
def test_ease_curves_end_exactly(ease_type):
    assert [nodes.ease_alpha(alpha, ease_type) for alpha in (-2, 0, 1, 3)] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ((400, 100, 50), (floats(1200, 420), 0.0, True)),
        ((100, -400, 0), (floats(192, 540), 270.0, False)),
        ((-100, 100, 0), (floats(1392, 972), 135.0, False)),
    ],
)
def test_the_screen_edge_node_follows_the_indicator_rule(location, expected):
    got = nodes.find_screen_edge_location_for_world_location(dv.Camera(), location, 0.8)
    assert_same(got, expected, 1e-12)
