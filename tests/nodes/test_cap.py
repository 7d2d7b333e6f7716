"""A generator makes up to 1,000,000 elements, inclusive, and beyond that makes none."""

import numpy as np
import pytest

from ..reference import plugin
from .compare import assert_same, call
from .fallbacks import FALLBACKS, accepted, taking

CAP = 1_000_000
ROAD = plugin.Spline([(0, 0, 0), (2 * CAP, 0, 0)], point_types="linear")
BY_ONES = {"spline": ROAD, "spacing": 1, "spacing_mode": "fixed", "start_distance": 0}

# Nodes, their other arguments, the one that sets the size, its largest value, the size that gives,
# and a value one step larger.
LIMITS = [
    ("*_on_* *_direction *_locations", {}, "count", CAP, CAP, CAP + 1),
    ("*_by_count", {"spline": ROAD}, "count", CAP, CAP, CAP + 1),
    ("*_2d *rectangular*", {}, "dimensions", (1000, 1000), CAP, (101, 9901)),
    ("*_3d", {}, "dimensions", (100, 100, 100), CAP, (101, 1, 9901)),
    ("*hexagonal*", {}, "grid_radius", 576, 997_057, 577),
    ("get_hexes_in_range", {"center": (0, 0)}, "range", 576, 997_057, 577),
    ("get_hex_ring", {"center": (0, 0)}, "radius", 166_666, 999_996, 166_667),
    ("get_hex_line", {"start": (0, 0)}, "end", (CAP - 1, 0), CAP, (CAP, 0)),
    ("*_spline", BY_ONES | {"include_endpoint": False}, "end_distance", CAP, CAP, CAP + 0.5),
    ("*_spline", BY_ONES | {"include_endpoint": True}, "end_distance", CAP - 1, CAP, CAP - 0.5),
]


@pytest.mark.parametrize(
    ("name", "largest", "size", "too_large"),
    [
        pytest.param(name, others | {key: largest}, size, others | {key: too_large}, id=name)
        for patterns, others, key, largest, size, too_large in LIMITS
        for name in taking(patterns, {key: largest})
    ],
)
def test_the_cap_is_inclusive(name, largest, size, too_large):
    assert len(call(name, accepted(name) | largest)) == size
    assert_same(call(name, accepted(name) | too_large), FALLBACKS[name])


@pytest.mark.parametrize("name", taking("locations_to_* offset_*", {"locations": None}))
def test_nodes_that_take_arrays_have_no_cap(name):
    assert len(call(name, accepted(name) | {"locations": np.ones((CAP + 1, 3))})) == CAP + 1
