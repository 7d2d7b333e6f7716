"""Names, order and defaults of the arguments, as the specification gives them."""

import ast
import inspect

import pytest

from directive import nodes

from ..reference import plugin
from .fallbacks import matching
from .inputs import INPUTS

ZERO, ONE, UP = "(0, 0, 0)", "(1, 1, 1)", "(0, 0, 1)"
INSTANCE, OFFSET = f"instance_rotation={ZERO}, scale={ONE}", f"rotation_offset={ZERO}, scale={ONE}"
GRID = "origin, rotation, dimensions, spacing, centered=True"
LAYOUT = "cell_radius, orientation='pointy_top', gap=0"
RECTANGLE = f"origin, rotation, dimensions, {LAYOUT}, centered=True"
HEXAGON = f"origin, rotation, grid_radius, {LAYOUT}"
CIRCLE = "center, rotation, radius, count, start_angle_degrees=0"
ARC = f"{CIRCLE}, arc_angle_degrees=90, include_endpoint=True"
SPACED = "spline, spacing, include_endpoint=True, spacing_mode='fixed', coordinate_space='world'"
COUNTED = "spline, count, include_endpoints=True, coordinate_space='world'"
POSE = f"use_spline_scale=True, rotation_offset={ZERO}, scale_multiplier={ONE}"
RANGE = "start_distance=0, end_distance=-1"
NOISE = f"noise_scale, amplitude, direction={UP}, noise_offset={ZERO}"
CONE = "cone_direction, cone_half_angle_degrees"

TABLE = {
    "perlin_noise_*": "position",
    "offset_locations_by_noise": f"locations, {NOISE}",
    "offset_transforms_by_noise": f"transforms, {NOISE}",
    "delta_angle get_direction_and_distance": "from_, to",
    "lerp_angle": "a, b, alpha",
    "ping_pong smooth_step smoother_step": "value, minimum=0, maximum=1",
    "range_falloff": "distance, inner_radius, outer_radius, falloff_exponent=1",
    "angle_between_vectors get_hex_distance": "a, b",
    "signed_angle_between_vectors": "from_, to, axis",
    "is_direction_within_cone": f"direction, {CONE}",
    "is_point_within_cone": f"point, cone_origin, {CONE}, maximum_distance=0",
    "rotate_point_around_pivot_2d": "point, pivot, angle_degrees",
    "signed_distance_to_plane": "point, plane_point, plane_normal",
    "sample_location_array": "locations, alpha, closed_loop=False",
    "sample_transform_array": "transforms, alpha, closed_loop=False",
    "locations_to_transforms": f"locations, rotation={ZERO}, scale={ONE}",
    "locations_to_facing_*": f"locations, target, up_direction={UP}, {OFFSET}, face_away=False",
    "make_transforms_from_arrays": "locations, rotations, scales",
    "generate_grid_points_*": GRID,
    "generate_grid_transforms_*": f"{GRID}, {INSTANCE}",
    "generate_points_along_direction": "origin, direction, count, spacing, centered=False",
    "generate_points_between_locations": "start, end, count, include_endpoints=True",
    "generate_points_on_circle": CIRCLE,
    "generate_points_on_arc": ARC,
    "*_on_disc *_on_sphere": "center, rotation, radius, count, angle_offset_degrees=0",
    "generate_transforms_on_circle": f"{CIRCLE}, orientation='face_center', {OFFSET}",
    "generate_transforms_on_arc": f"{ARC}, orientation='face_center', {OFFSET}",
    "generate_rectangular_hex_grid": RECTANGLE,
    "generate_rectangular_hex_grid_transforms": f"{RECTANGLE}, {INSTANCE}",
    "generate_hexagonal_hex_grid": HEXAGON,
    "generate_hexagonal_hex_grid_transforms": f"{HEXAGON}, {INSTANCE}",
    "get_rectangular_hex_grid_coordinates": "dimensions, orientation='pointy_top'",
    "hex_coordinate_to_location get_hex_cell_corners": f"coordinate, origin, rotation, {LAYOUT}",
    "location_to_hex_coordinate": f"location, origin, rotation, {LAYOUT}",
    "get_hex_neighbors": "coordinate",
    "get_hexes_in_range": "center, range",
    "get_hex_ring": "center, radius",
    "get_hex_line": "start, end",
    "generate_points_along_spline": f"{SPACED}, {RANGE}",
    "generate_points_along_spline_by_count": f"{COUNTED}, {RANGE}",
    "generate_transforms_along_spline": f"{SPACED}, {POSE}, {RANGE}",
    "generate_transforms_along_spline_by_count": f"{COUNTED}, {POSE}, {RANGE}",
    "ease_alpha": "alpha, ease_type",
    "ease_float ease_vector ease_rotator ease_color ease_transform": "a, b, alpha, ease_type",
    "ease_*_arrays": "from_, to, alpha, ease_type, per_element_alphas",
    "round_to_decimals*": "value, decimals",
    "format_bytes": "bytes, decimals=1",
    "format_duration": "seconds, include_seconds=True",
    "format_relative_time": "timestamp",
    "*_sum get_int_*_average get_float_*_average *_median *_deviation *_mean_square": "values",
    "get_angle_array_average": "angles",
    "get_weighted_*": "values, weights",
    "normalize_float_array_to_range": "values, output_minimum, output_maximum",
    "get_float_array_percentile": "values, percentile",
    "normalize_weights get_random_index_from_weights": "weights",
    "get_random_index_from_weights_from_stream": "stream, weights",
    "random_point_in_circle random_point_in_sphere": "radius",
    "*_circle_from_stream *_sphere_from_stream": "stream, radius",
    "random_point_in_annulus": "inner_radius, outer_radius",
    "random_point_in_annulus_from_stream": "stream, inner_radius, outer_radius",
}
SIGNATURES = {name: text for patterns, text in TABLE.items() for name in matching(patterns)}


def assert_signature(function, text):
    written = ast.parse(f"lambda {text}: 0", mode="eval").body.args
    defaults = [ast.literal_eval(each) for each in written.defaults]
    got = inspect.signature(function).parameters.values()
    assert [each.name for each in got] == [each.arg for each in written.args]
    assert [each.default for each in got if each.default is not each.empty] == defaults
    assert {each.kind for each in got} == {inspect.Parameter.POSITIONAL_OR_KEYWORD}


@pytest.mark.parametrize("name", INPUTS)
def test_a_node_and_its_twin_have_the_specified_arguments(name):
    assert_signature(getattr(plugin, name), SIGNATURES[name])
    assert_signature(getattr(nodes, name), SIGNATURES[name])


def test_the_screen_edge_node_has_its_own():
    node = nodes.find_screen_edge_location_for_world_location
    assert list(inspect.signature(node).parameters) == ["camera", "location", "edge_percent"]
