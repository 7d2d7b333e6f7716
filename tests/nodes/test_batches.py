"""Nodes of single values take batches, and give the bits of the single calls, row by row."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import directive as dv
from directive import nodes

from ..reference import plugin
from .compare import assert_same, call, converted, parts
from .fallbacks import FALLBACKS, accepted, matching
from .inputs import UNSEEDED, draw, is_numeric, is_real, spoiled

SINGLE_VALUED = matching(
    """
    perlin_* delta_angle lerp_angle ping_pong smooth* range_falloff *angle_between_vectors is_*
    get_direction_and_distance rotate_* signed_distance_to_plane hex_coordinate_to_location
    location_to_hex_coordinate get_hex_cell_corners get_hex_neighbors get_hex_distance
    ease_alpha ease_float ease_vector ease_rotator ease_color ease_transform round_*
    format_bytes format_duration random_point_*_from_stream
    """
)
BATCHED = {
    name: [key for key, value in accepted(name).items() if is_numeric(value)]
    for name in SINGLE_VALUED
} | {name: ["alpha"] for name in matching("sample_*")}
EACH_ARGUMENT = [(name, key) for name, keys in BATCHED.items() for key in keys]


def rows_of(name, key, shape):
    """An object array of valid values for one argument."""
    rows = np.empty(shape, object)
    for seed, index in enumerate(np.ndindex(shape)):
        rows[index] = draw(name, seed)[key]
    return rows


def packed(rows):
    """The rows as one argument."""
    columns = zip(*map(parts, rows.flat), strict=True)
    arrays = [np.reshape(column, rows.shape + column[0].shape) for column in columns]
    return dv.Transforms(*arrays) if isinstance(rows.flat[0], plugin.Transform) else arrays[0]


def assert_row_by_row(name, batches):
    together, singly = ({k: converted(v) for k, v in accepted(name).items()} for _ in range(2))
    got = parts(call(name, together | {key: packed(rows) for key, rows in batches.items()}))
    shape = np.broadcast_shapes(*(rows.shape for rows in batches.values()))
    for index in np.ndindex(shape):
        row = {key: np.broadcast_to(rows, shape)[index] for key, rows in batches.items()}
        for part, want in zip(got, parts(call(name, singly | row)), strict=True):
            if not want.size:  # a batch cannot leave out one row's neighbours or corners
                want = np.zeros((6, want.shape[1]), want.dtype)
            assert part.shape == shape + want.shape
            assert part.dtype == want.dtype or want.dtype.kind == "U"
            assert_array_equal(part[index], want)
    if "stream" in together:
        assert together["stream"].current_seed == singly["stream"].current_seed


@pytest.mark.parametrize(("name", "key"), EACH_ARGUMENT)
def test_any_one_argument_may_be_a_batch(name, key):
    # Three columns, so that a batch of numbers looks like a batch of vectors.
    assert_row_by_row(name, {key: rows_of(name, key, (2, 3))})


@pytest.mark.parametrize("name", BATCHED)
def test_leading_axes_broadcast(name):
    shapes = zip(BATCHED[name], [(2, 1), (5,), (1,), (2, 5), (1, 5)], strict=False)
    assert_row_by_row(name, {key: rows_of(name, key, shape) for key, shape in shapes})


@pytest.mark.parametrize(
    ("name", "key"),
    [
        (name, key)
        for name, key in EACH_ARGUMENT
        if (name in FALLBACKS and is_real(accepted(name)[key])) or key == "alpha"
    ],
)
def test_a_non_finite_row_falls_back_alone(name, key):
    rows = rows_of(name, key, (6,))
    rows[0] = accepted(name)[key]
    rows[1], rows[4] = spoiled(rows[1], np.nan)[0], spoiled(rows[4], np.inf)[0]
    assert_row_by_row(name, {key: rows})


@pytest.mark.parametrize(
    ("name", "key", "refused"),
    [
        ("angle_between_vectors", "b", np.zeros(3)),
        ("signed_angle_between_vectors", "axis", np.zeros(3)),
        ("is_direction_within_cone", "direction", np.zeros(3)),
        ("is_point_within_cone", "cone_direction", np.zeros(3)),
        ("get_direction_and_distance", "to", np.full(3, 1.7e308)),
        ("signed_distance_to_plane", "plane_normal", np.zeros(3)),
        ("hex_coordinate_to_location", "cell_radius", -1.0),
        ("location_to_hex_coordinate", "location", np.full(3, 1e18)),
        ("get_hex_cell_corners", "gap", -500.0),
        ("get_hex_neighbors", "coordinate", np.array([0, 2**31 - 1])),
        ("random_point_in_circle_from_stream", "radius", 0.0),
        ("random_point_in_sphere_from_stream", "radius", 0.0),
    ],
)
def test_a_degenerate_row_falls_back_alone(name, key, refused):
    assert_same(call(name, accepted(name) | {key: refused}), FALLBACKS[name])
    rows = rows_of(name, key, (4,))
    rows[2] = refused
    assert_row_by_row(name, {key: rows})


@pytest.mark.parametrize("name", [name for name in UNSEEDED if "point" in name])
def test_unseeded_points_take_a_radius_a_row(name):
    radii = np.array([[1e-3, np.nan, 0], [-1e3, 1, np.inf]])
    got = getattr(nodes, name)(*[radii] * len(accepted(name)))
    assert got.shape == radii.shape + FALLBACKS[name].shape
    reach, lengths = np.where(np.isfinite(radii), abs(radii), 0), np.linalg.norm(got, axis=-1)
    assert (lengths <= reach * (1 + 1e-12)).all()
    assert (lengths >= reach * 1e-9).all()
