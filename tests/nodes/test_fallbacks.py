"""Input that the specification refuses. Each case changes arguments that a node accepts."""

import numpy as np
import pytest

import directive as dv

from ..reference import plugin
from .compare import assert_same, call, call_twin, converted
from .fallbacks import FALLBACKS, NO_POINTS, NO_VALUES, accepted, taking
from .inputs import is_real, spoiled

NAN, INF, ZERO, ONE = float("nan"), float("inf"), (0, 0, 0), (1, 1, 1)
BIG, HUGE, TOP, BOTTOM = 1e308, np.full(3, 1.7e308), 2**31 - 1, -(2**31)
LINE = plugin.Spline([ZERO, (100, 0, 0)], point_types="linear")
FAR_OFF = plugin.Spline(
    [(BIG, 0, 0), (BIG, 100, 0)], point_types="linear", transform=plugin.Transform((BIG, 0, 0))
)
NO_STOPS = dv.Transforms(NO_POINTS)
STOP, BAD_STOP = plugin.Transform(ONE), plugin.Transform(ONE, scale=(1, NAN, 1))

# Each row applies to all the nodes that fit its patterns and have the arguments it names.
REFUSED = [
    # No direction
    ("angle_between_vectors", {"a": ZERO}),
    ("angle_between_vectors", {"b": ZERO}),
    ("signed_angle_*", {"from_": ZERO}),
    ("signed_angle_*", {"to": ZERO}),
    ("signed_angle_*", {"axis": ZERO}),
    ("signed_angle_*", {"from_": (2, 4, 6), "axis": (1, 2, 3)}),
    ("signed_angle_*", {"to": (-0.1, -0.2, -0.3), "axis": (1, 2, 3)}),
    ("is_*", {"direction": ZERO, "cone_half_angle_degrees": 180}),
    ("is_*", {"cone_direction": ZERO, "cone_half_angle_degrees": 180}),
    ("is_*", {"point": ONE, "cone_origin": ONE, "cone_half_angle_degrees": 180}),
    ("get_direction_and_distance", {"from_": ONE, "to": ONE}),
    ("*", {"plane_normal": ZERO}),
    ("*", {"up_direction": ZERO}),
    ("generate_* offset_*", {"direction": ZERO}),
    # Nothing to make
    ("*", {"count": 0}),
    ("*", {"count": -3}),
    ("*_2d *rectangular*", {"dimensions": (0, 2)}),
    ("*_2d *rectangular*", {"dimensions": (2, -1)}),
    ("*_2d *rectangular*", {"dimensions": (-2, -2)}),
    ("*_3d", {"dimensions": (2, 2, 0)}),
    ("*_3d", {"dimensions": (-2, -2, 2)}),
    ("*", {"grid_radius": -1}),
    ("*", {"range": -1}),
    ("get_hex_ring", {"radius": -1}),
    # No size
    ("*", {"cell_radius": 0, "gap": 5}),
    ("*", {"cell_radius": -1, "gap": 50}),
    ("*", {"cell_radius": 10, "gap": -17.4}),
    ("*", {"noise_scale": 0}),
    ("*", {"noise_scale": -50}),
    ("random_*", {"radius": 0}),
    ("random_*", {"inner_radius": 0, "outer_radius": 0}),
    # Unknown enums
    ("*", {"orientation": "sideways"}),
    ("*", {"spacing_mode": "uneven"}),
    ("*", {"coordinate_space": "screen"}),
    # Splines
    ("*", {"spline": None}),
    ("*", {"spline": plugin.Spline(NO_POINTS)}),
    ("*_spline", {"spacing": 0}),
    ("*_spline", {"spacing": -10}),
    ("*", {"spline": LINE, "start_distance": 60, "end_distance": 40}),
    # Empty arrays
    ("sample_* locations_to_* offset_*", {"locations": []}),
    ("sample_* locations_to_* offset_*", {"locations": NO_POINTS}),
    ("ease_location_arrays", {"from_": [], "to": [], "per_element_alphas": []}),
    ("*", {"transforms": NO_STOPS}),
    ("ease_transform_arrays", {"from_": NO_STOPS, "to": NO_STOPS, "per_element_alphas": []}),
    ("*", {"angles": []}),
    ("*_percentile *_root_mean_square *_to_range", {"values": []}),
    ("*", {"values": [], "weights": []}),
    ("normalize_weights get_random_*", {"weights": NO_VALUES}),
    # Arrays that do not pair up with the other arguments' four rows
    ("*", {"rotations": [ZERO] * 3}),
    ("*", {"scales": [ONE] * 5}),
    ("*", {"locations": [], "rotations": [ZERO] * 2, "scales": []}),
    ("ease_location_arrays", {"to": [ONE]}),
    ("ease_location_arrays", {"from_": [ONE] * 3, "per_element_alphas": []}),
    ("ease_transform_arrays", {"to": [STOP]}),
    ("*", {"per_element_alphas": [0.5]}),
    ("*", {"per_element_alphas": [0.5] * 5}),
    ("get_weighted_*", {"weights": [1]}),
    ("get_weighted_*", {"weights": [1] * 5}),
    # No mean
    ("*", {"weights": [0, 0, 0, 0]}),
    ("*", {"weights": [-1, NAN, INF, -INF]}),
    ("*", {"angles": [20, 200]}),
    ("*", {"angles": [0, 120, 240]}),
    # A bad number that the result would not have used
    ("get_weighted_float_*", {"values": [1, NAN], "weights": [1, 0]}),
    ("get_weighted_vector_*", {"values": [ONE, (0, INF, 0)], "weights": [1, 0]}),
    ("*_percentile", {"values": [1, 2, INF], "percentile": 0}),
    ("sample_*", {"locations": [ONE, ZERO, (NAN, 0, 0)], "alpha": 0}),
    ("sample_*", {"transforms": [STOP, STOP, BAD_STOP], "alpha": 0}),
    ("sample_*", {"locations": [ONE], "alpha": NAN}),
    ("*", {"locations": [], "rotations": [(NAN, 0, 0)], "scales": []}),
    ("*_on_disc *_on_sphere", {"count": 1, "rotation": (0, NAN, 0)}),
    ("*_on_arc", {"count": 1, "arc_angle_degrees": INF}),
    ("format_duration", {"seconds": NAN, "include_seconds": False}),
    # Overflow
    ("get_direction_and_distance", {"from_": -HUGE, "to": HUGE}),
    ("get_direction_and_distance", {"from_": ZERO, "to": HUGE}),
    ("*", {"point": HUGE, "cone_origin": -HUGE, "cone_direction": ONE, "maximum_distance": 0}),
    ("*", {"point": HUGE, "plane_point": -HUGE, "plane_normal": ONE}),
    ("*", {"point": HUGE[:2], "pivot": (0, 0), "angle_degrees": 45}),
    ("*", {"locations": [-HUGE], "target": HUGE}),
    ("generate_grid_*_2d", {"dimensions": (9, 9), "spacing": (BIG, BIG)}),
    ("generate_grid_*_3d", {"dimensions": (9, 9, 9), "spacing": (BIG, BIG, BIG)}),
    ("*_along_direction", {"count": 9, "spacing": BIG}),
    ("*_between_locations", {"start": -HUGE, "end": HUGE, "count": 5}),
    ("*_circle *_arc", {"center": HUGE, "rotation": ZERO, "radius": BIG, "start_angle_degrees": 0}),
    ("*_disc *_sphere", {"center": HUGE, "radius": BIG, "count": 50}),
    ("*", {"dimensions": (9, 9), "cell_radius": BIG / 2}),
    ("*", {"grid_radius": 9, "cell_radius": BIG / 2}),
    ("*", {"coordinate": (9, 9), "cell_radius": BIG / 2}),
    ("*", {"spline": FAR_OFF, "coordinate_space": "world"}),
    ("location_to_hex_coordinate", {"location": (1e15, 0, 0), "rotation": ZERO}),
    ("location_to_hex_coordinate", {"location": (0, -1e300, 0), "rotation": ZERO}),
    ("get_hex_neighbors", {"coordinate": (TOP, 0)}),
    ("get_hex_neighbors", {"coordinate": (0, BOTTOM)}),
    ("get_hexes_in_range", {"center": (TOP - 1, 0), "range": 2}),
    ("get_hex_ring", {"center": (0, BOTTOM + 1), "radius": 2}),
    # Far over the cap, where a count kept in 32 or 64 bits would wrap
    ("*", {"count": TOP}),
    ("*_2d *rectangular*", {"dimensions": (2**16, 2**16)}),
    ("*_3d", {"dimensions": (2**22, 2**21, 2**21)}),
    ("*", {"grid_radius": TOP}),
    ("*", {"center": (0, 0), "range": TOP}),
    ("get_hex_ring", {"center": (0, 0), "radius": TOP}),
    ("get_hex_line", {"start": (BOTTOM, BOTTOM), "end": (TOP, TOP)}),
    ("*_spline", {"spacing": 1e-300, "start_distance": 0, "end_distance": -1}),
]


def assert_refuses(name, changes):
    arguments = {key: converted(value) for key, value in (accepted(name) | changes).items()}
    assert_same(call(name, arguments), FALLBACKS[name])
    if "stream" in arguments:
        assert arguments["stream"].current_seed == accepted(name)["stream"].current_seed


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        pytest.param(name, changes, id="-".join([name, *changes]))
        for patterns, changes in REFUSED
        for name in taking(patterns, changes)
    ],
)
def test_refused_input_gives_the_fallback(name, changes):
    assert_refuses(name, changes)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        (name, key)
        for name in FALLBACKS
        for key, value in accepted(name).items()
        if is_real(value) and key != "weights"
    ],
)
def test_a_non_finite_number_gives_the_fallback(name, key):
    for bad in NAN, INF, -INF:
        for value in spoiled(accepted(name)[key], bad):
            assert_refuses(name, {key: value})


@pytest.mark.parametrize("name", taking("*", {"weights": None}))
@pytest.mark.parametrize("bad", [NAN, INF, -INF, -5])
def test_a_bad_weight_counts_as_zero(name, bad):
    got = call(name, accepted(name) | {"weights": [bad, 0, 2, bad]})
    assert_same(got, call_twin(name, accepted(name) | {"weights": [0, 0, 2, 0]}), 1e-15)
