"""What the specification has each node return for input that it refuses."""

import functools
import itertools
from fnmatch import fnmatch

import numpy as np

from ..reference import plugin
from .compare import call_twin, parts
from .inputs import INPUTS, draw, parameters

NO_POINTS, NO_CELLS, NO_VALUES = np.empty((0, 3)), np.empty((0, 2), np.int32), np.empty(0)
NO_TRANSFORMS = []


def matching(patterns):
    """The nodes whose names fit any of the space-separated wildcard patterns."""
    return [name for name in INPUTS if any(fnmatch(name, each) for each in patterns.split())]


FALLBACKS = {
    name: fallback
    for patterns, fallback in [
        ("delta_angle lerp_angle ping_pong smooth*_step range_falloff", 0.0),
        ("*angle_between_vectors signed_distance_to_plane", 0.0),
        ("is_*_within_cone", False),
        ("get_direction_and_distance", (False, np.zeros(3), 0.0)),
        ("rotate_point_around_pivot_2d random_*_circle* random_*_annulus*", np.zeros(2)),
        ("sample_location_array hex_coordinate_to_location random_*_sphere*", np.zeros(3)),
        ("sample_transform_array", plugin.Transform((0, 0, 0), (0, 0, 0, 1), (1, 1, 1))),
        ("generate_*points* generate_*_grid get_hex_cell_corners", NO_POINTS),
        ("offset_locations_by_noise ease_location_arrays", NO_POINTS),
        ("generate_*transforms* locations_to_*transforms", NO_TRANSFORMS),
        ("offset_transforms_by_noise ease_transform_arrays", NO_TRANSFORMS),
        ("make_transforms_from_arrays", (False, NO_TRANSFORMS)),
        ("location_to_hex_coordinate", np.zeros(2, np.int32)),
        ("get_*_coordinates get_hex_neighbors get_hexes_in_range", NO_CELLS),
        ("get_hex_ring get_hex_line", NO_CELLS),
        ("format_duration", "0s"),
        ("get_angle_array_average", (False, 0.0, 0.0)),
        ("get_weighted_float_array_average *_percentile *_root_mean_square", (False, 0.0)),
        ("get_weighted_vector_array_average", (False, np.zeros(3))),
        ("normalize_*", (False, NO_VALUES)),
        ("get_random_index_*", -1),
    ]
    for name in matching(patterns)
}


@functools.cache
def accepted(name):
    """Arguments with no empty array, for which a node gives something other than its fallback."""
    for seed in itertools.count():
        arguments = draw(name, seed, length=4)
        if any(isinstance(each, np.ndarray) and not each.size for each in arguments.values()):
            continue
        if name not in FALLBACKS:
            return arguments
        if not all(map(np.array_equal, parts(call_twin(name, arguments)), parts(FALLBACKS[name]))):
            return arguments


def taking(patterns, changes):
    """The matching nodes that have all the arguments named in `changes`; at least one must."""
    names = [name for name in matching(patterns) if changes.keys() <= parameters(name).keys()]
    assert names, (patterns, changes)
    return names
