"""Valid random arguments for every node, in the twin's types.

A drawer takes a generator and the length that the arrays of one call share.
"""

import dataclasses
import datetime
import inspect
import zlib

import numpy as np

from ..reference import plugin


def real(low, high, *shape):
    return lambda rng, n: rng.uniform(low, high, shape or None)


def integer(low, high, *shape):
    return lambda rng, n: rng.integers(low, high + 1, shape) if shape else _int(rng, low, high)


def _int(rng, low, high):
    return int(rng.integers(low, high + 1))


def choice(*options):
    """One of the options, which may be drawers themselves."""

    def drawer(rng, n):
        option = options[rng.integers(len(options))]
        return option(rng, n) if callable(option) else option

    return drawer


def array(element, length=None):
    def drawer(rng, n):
        rows = [element(rng, n) for _ in range(n)]
        return (rows if element is transform else np.array(rows))[:length]

    return drawer


def transform(rng, n):
    return plugin.Transform(VECTOR(rng, n), ROTATOR(rng, n), SCALE(rng, n))


def spline(rng, n):
    closed = FLAG(rng, n)
    # A loop of two points turns right round, and samples would land on the turn.
    count = _int(rng, 3 if closed else 2, 6)
    mixed = choice("curve", "curve", "linear", "linear", "constant", "custom")
    types = choice(["curve"] * count, ["linear"] * count, array(mixed), array(mixed))(rng, count)
    types = [str(each) for each in types]
    if closed and (types[0], types[-1]) == ("curve", "linear"):
        types[0] = "custom"  # the specification leaves that loop open to choice
    return plugin.Spline(
        VECTORS(rng, count),
        closed=closed,
        point_types=types,
        rotation=choice(None, ROTATOR, array(real(-80, 80, 3)))(rng, count),
        scale=choice(None, SCALE, array(SCALE))(rng, count),
        transform=choice(None, transform, transform)(rng, count),
        arrive_tangents=VECTORS(rng, count),
        leave_tangents=VECTORS(rng, count),
        steps=choice(10, 10, 3)(rng, count),
    )


def weights(rng, n):
    """Some are unusable, but never the first."""
    return np.append(rng.uniform(0.1, 9), array(choice(0.0, real(-3, 9), real(0, 9)))(rng, n)[1:])


def stream(rng, n):
    return plugin.Stream(INT32(rng, n))


def timestamp(rng, n):
    """Half a unit from any change of wording, so that the clock may run on."""
    unit, amounts = choice((60, 60), (3600, 24), (86400, 900))(rng, n)
    seconds = choice(0, (_int(rng, 1, amounts - 1) + 0.5) * unit, 1.5 * unit)(rng, n)
    return datetime.datetime.now() + datetime.timedelta(seconds=seconds * choice(-1, 1)(rng, n))


FLAG, COUNT, INT32 = choice(False, True), integer(1, 12), integer(-(2**31), 2**31 - 1)
NUMBER, ANGLE, ALPHA, RADIUS = real(-100, 100), real(-720, 720), real(-0.2, 1.2), real(-500, 500)
PAIR, VECTOR, ROTATOR = real(-300, 300, 2), real(-1000, 1000, 3), real(-400, 400, 3)
SCALE, COLOR, HALF_ANGLE = real(0.5, 3, 3), real(0, 1, 4), real(-20, 200)
CELL, FAR_CELL = integer(-20, 20, 2), integer(-(2**31) + 9, 2**31 - 10, 2)
VECTORS, TRANSFORMS, NUMBERS, INTEGERS = map(array, (VECTOR, transform, NUMBER, INT32))
ALPHAS = choice(array(ALPHA), array(ALPHA, 0))
SIZE = choice(*(integer(-(1024**power), 1024**power) for power in range(1, 7)))
SECONDS = choice(real(-90, 90), real(-5e3, 5e3), real(-1e6, 1e6))

EASE_TYPES = [
    *(f"{f}_{way}" for f in ("back", "elastic", "bounce") for way in ("in", "out", "in_out")),
    "linear",
]
EASE, HEX = choice(*EASE_TYPES), choice("pointy_top", "flat_top")
MODE, SPACE = choice("fixed", "even"), choice("world", "local")
RADIAL = choice("fixed", "face_center", "face_away_from_center", "follow_path", "face_against_path")

# Runs of arguments that several nodes share.
PLANE, INSTANCE = (VECTOR, ROTATOR), (ROTATOR, SCALE)
GRID_2D = *PLANE, integer(1, 5, 2), PAIR, FLAG
GRID_3D = *PLANE, integer(1, 3, 3), VECTOR, FLAG
LAYOUT = real(5, 100), HEX, real(-8, 20)
HEX_RECTANGLE, HEXAGON = (*PLANE, integer(1, 5, 2), *LAYOUT, FLAG), (*PLANE, integer(0, 3), *LAYOUT)
ROUND = *PLANE, RADIUS, COUNT, ANGLE
BY_SPACING, BY_COUNT = (spline, real(300, 900), FLAG, MODE, SPACE), (spline, COUNT, FLAG, SPACE)
RANGE = choice(0.0, real(-100, 600)), choice(-1.0, real(700, 9000))
NOISE = real(20, 900), RADIUS, VECTOR, VECTOR

INPUTS = {
    "perlin_noise_2d": (PAIR,),
    "perlin_noise_3d": (VECTOR,),
    "offset_locations_by_noise": (VECTORS, *NOISE),
    "offset_transforms_by_noise": (TRANSFORMS, *NOISE),
    "delta_angle": (ANGLE, ANGLE),
    "lerp_angle": (ANGLE, ANGLE, real(-3, 3)),
    "ping_pong": (ANGLE, NUMBER, NUMBER),
    "smooth_step": (real(-50, 50), NUMBER, NUMBER),
    "smoother_step": (real(-50, 50), NUMBER, NUMBER),
    "range_falloff": (real(-10, 80), real(-20, 100), real(-20, 100), real(-1, 4)),
    "angle_between_vectors": (VECTOR, VECTOR),
    "signed_angle_between_vectors": (VECTOR, VECTOR, VECTOR),
    "is_direction_within_cone": (VECTOR, VECTOR, HALF_ANGLE),
    "is_point_within_cone": (VECTOR, VECTOR, VECTOR, HALF_ANGLE, real(-1000, 3000)),
    "get_direction_and_distance": (VECTOR, VECTOR),
    "rotate_point_around_pivot_2d": (PAIR, PAIR, ANGLE),
    "signed_distance_to_plane": (VECTOR, VECTOR, VECTOR),
    "sample_location_array": (VECTORS, ALPHA, FLAG),
    "sample_transform_array": (TRANSFORMS, ALPHA, FLAG),
    "locations_to_transforms": (VECTORS, *INSTANCE),
    "locations_to_facing_transforms": (VECTORS, VECTOR, VECTOR, *INSTANCE, FLAG),
    "make_transforms_from_arrays": (
        VECTORS,
        choice(array(ROTATOR), array(ROTATOR, 1), array(ROTATOR, 0)),
        choice(array(SCALE), array(SCALE, 1), array(SCALE, 0)),
    ),
    "generate_grid_points_2d": GRID_2D,
    "generate_grid_points_3d": GRID_3D,
    "generate_grid_transforms_2d": (*GRID_2D, *INSTANCE),
    "generate_grid_transforms_3d": (*GRID_3D, *INSTANCE),
    "generate_points_along_direction": (VECTOR, VECTOR, COUNT, NUMBER, FLAG),
    "generate_points_between_locations": (VECTOR, VECTOR, COUNT, FLAG),
    "generate_points_on_circle": ROUND,
    "generate_points_on_arc": (*ROUND, ANGLE, FLAG),
    "generate_points_on_disc": ROUND,
    "generate_points_on_sphere": ROUND,
    "generate_transforms_on_circle": (*ROUND, RADIAL, *INSTANCE),
    "generate_transforms_on_arc": (*ROUND, ANGLE, FLAG, RADIAL, *INSTANCE),
    "generate_rectangular_hex_grid": HEX_RECTANGLE,
    "generate_rectangular_hex_grid_transforms": (*HEX_RECTANGLE, *INSTANCE),
    "generate_hexagonal_hex_grid": HEXAGON,
    "generate_hexagonal_hex_grid_transforms": (*HEXAGON, *INSTANCE),
    "get_rectangular_hex_grid_coordinates": (integer(1, 7, 2), HEX),
    "hex_coordinate_to_location": (CELL, *PLANE, *LAYOUT),
    "location_to_hex_coordinate": (VECTOR, *PLANE, *LAYOUT),
    "get_hex_cell_corners": (CELL, *PLANE, *LAYOUT),
    "get_hex_neighbors": (FAR_CELL,),
    "get_hex_distance": (FAR_CELL, FAR_CELL),
    "get_hexes_in_range": (FAR_CELL, integer(0, 5)),
    "get_hex_ring": (FAR_CELL, integer(0, 5)),
    "get_hex_line": (CELL, CELL),
    "generate_points_along_spline": (*BY_SPACING, *RANGE),
    "generate_points_along_spline_by_count": (*BY_COUNT, *RANGE),
    "generate_transforms_along_spline": (*BY_SPACING, FLAG, *INSTANCE, *RANGE),
    "generate_transforms_along_spline_by_count": (*BY_COUNT, FLAG, *INSTANCE, *RANGE),
    "ease_alpha": (ALPHA, EASE),
    "ease_float": (real(-3, 3), real(-3, 3), ALPHA, EASE),
    "ease_vector": (VECTOR, VECTOR, ALPHA, EASE),
    "ease_rotator": (ROTATOR, ROTATOR, ALPHA, EASE),
    "ease_color": (COLOR, COLOR, ALPHA, EASE),
    "ease_transform": (transform, transform, ALPHA, EASE),
    "ease_location_arrays": (VECTORS, VECTORS, ALPHA, EASE, ALPHAS),
    "ease_transform_arrays": (TRANSFORMS, TRANSFORMS, ALPHA, EASE, ALPHAS),
    "round_to_decimals": (NUMBER, integer(-2, 12)),
    "round_to_decimals_as_text": (choice(real(-1, 1), real(-5000, 5000)), integer(-2, 12)),
    "format_bytes": (SIZE, integer(-1, 4)),
    "format_duration": (SECONDS, FLAG),
    "format_relative_time": (timestamp,),
    "get_int_array_sum": (INTEGERS,),
    "get_int_array_average": (INTEGERS,),
    "get_int_array_median": (INTEGERS,),
    "get_int_array_standard_deviation": (INTEGERS,),
    "get_float_array_sum": (NUMBERS,),
    "get_float_array_average": (NUMBERS,),
    "get_float_array_median": (NUMBERS,),
    "get_float_array_standard_deviation": (NUMBERS,),
    "get_angle_array_average": (array(ANGLE),),
    "get_weighted_float_array_average": (NUMBERS, weights),
    "get_weighted_vector_array_average": (VECTORS, weights),
    "normalize_float_array_to_range": (NUMBERS, NUMBER, NUMBER),
    "normalize_weights": (weights,),
    "get_float_array_percentile": (NUMBERS, real(-10, 110)),
    "get_float_array_root_mean_square": (NUMBERS,),
    "get_random_index_from_weights": (weights,),
    "get_random_index_from_weights_from_stream": (stream, weights),
    "random_point_in_circle": (RADIUS,),
    "random_point_in_circle_from_stream": (stream, RADIUS),
    "random_point_in_annulus": (RADIUS, RADIUS),
    "random_point_in_annulus_from_stream": (stream, RADIUS, RADIUS),
    "random_point_in_sphere": (RADIUS,),
    "random_point_in_sphere_from_stream": (stream, RADIUS),
}
# Their sequence is not specified, so only their distribution can be compared.
UNSEEDED = [name for name in INPUTS if "random" in name and "stream" not in name]


def parameters(name):
    return inspect.signature(getattr(plugin, name)).parameters


def draw(name, seed, length=None):
    """A node's arguments, by name and in order."""
    rng = np.random.default_rng([zlib.crc32(name.encode()), seed])
    length = length or _int(rng, 1, 9)
    return dict(zip(parameters(name), [each(rng, length) for each in INPUTS[name]], strict=True))


def is_real(value):
    """Whether an argument is made of floats. Transforms are."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind == "f"
    return isinstance(value, float | list | plugin.Transform)


def is_numeric(value):
    return is_real(value) or type(value) in (int, np.ndarray)


def spoiled(value, bad):
    """Copies of a real argument with `bad` as its last number, or as that of each part in turn."""
    if isinstance(value, list):
        return [[*value[:-1], last] for last in spoiled(value[-1], bad)]
    if isinstance(value, plugin.Transform):
        return [
            dataclasses.replace(value, **{field: spoiled(part, bad)[0]})
            for field, part in vars(value).items()
        ]
    copy = np.array(value)
    copy.flat[-1] = bad
    return [copy[()]]
