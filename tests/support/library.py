"""A call of each row function, for the tests that all of them must pass.

Each takes rows of some width, and makes its other arguments of them or of constants. Those that
return one array pass on `out`.
"""

import math

import numpy as np

import directive as dv
from directive import ease, hexgrid, path, quat, scalar, vector

Q, V = (0.1, -0.2, 0.3, 0.9), (30.5, -20.25, 10.125)
POINTS = [(0, 0, 0), (900, 100, 50), (1500, 2000, 0), (700, 3100, -400), (-800, 1000, 0)]
POSE = dv.Transforms(V, Q, (1.5, 2, 0.7))
MIRROR = POSE.replace(scale=(1, -2, 3))
STOPS = dv.Transforms(POINTS, np.multiply(POINTS, 0.05), np.multiply(POINTS, 1e-4) + 1)
LAYOUT = dv.HexLayout(37.5, gap=1.5, origin=V, rotation=Q)
SPLINE = dv.Spline(
    POINTS,
    closed=True,
    point_types=["curve", "linear", "curve", "custom", "constant"],
    rotation=STOPS.rotation,
    scale=STOPS.scale,
    transform=POSE,
    arrive_tangents=V,
)
LAKE = dv.Spline(np.multiply(POINTS, 3), closed=True)
DOOR = dv.Portal(POSE.replace(scale=None), dv.Transforms(POINTS[2], V), (9000, 7000))
GROUND = dv.Heightfield(
    np.arange(35 * 41).reshape(35, 41) ** 2 % 977,
    origin=(-11e3, -10.5e3, 3.3),
    spacing=(551, 633.3),
)
PAINT = dv.Mask(GROUND.heights / 977, ((-7000.1, -6000.2), (9000.3, 7000.4)))
CLIFF = dv.Mesh.sphere(4000.0).transformed(MIRROR)
WIND = dv.wind.Wind()
WIND.add(POINTS, dv.wind.Emitter(9000, falloff=1.7))


def small(x):
    """Down to the size of alphas, exactly."""
    return np.multiply(x, 2.0**-12, dtype=float)


def by_rows(x):
    return np.asarray(x)[..., 0]


# name: (call, width), where a width of 0 is one number a row
ARRAY_CALLS = {
    "quat.multiply": (lambda q, **out: quat.multiply(q, Q, **out), 4),
    "quat.inverse": (quat.inverse, 4),
    "quat.rotate": (lambda v, **out: quat.rotate(Q, v, **out), 3),
    "quat.slerp": (lambda q, **out: quat.slerp(q, Q, small(by_rows(q)), **out), 4),
    "quat.slerp, close": (lambda t, **out: quat.slerp(Q, (0.1, -0.2, 0.301, 0.9), t, **out), 0),
    "apply": (POSE.apply, 3),
    "apply_inverse": (POSE.apply_inverse, 3),
    "delta_angle": (lambda x, **out: scalar.delta_angle(x, 33.3, **out), 0),
    "lerp_angle": (lambda x, **out: scalar.lerp_angle(33.3, x, 0.7, **out), 0),
    "ping_pong": (lambda x, **out: scalar.ping_pong(x, 0.3, -0.6, **out), 0),
    "smooth_step": (lambda x, **out: scalar.smooth_step(x, -5000, 7000, **out), 0),
    "smoother_step": (lambda x, **out: scalar.smoother_step(x, -5000, 7000, **out), 0),
    "range_falloff": (lambda x, **out: scalar.range_falloff(x, 9, 7000, exponent=1.7, **out), 0),
    "finterp_to": (lambda x, **out: scalar.finterp_to(x, 33.3, 0.1, 3, **out), 0),
    "vinterp_to": (lambda v, **out: scalar.vinterp_to(v, V, 0.1, 3, **out), 3),
    "angle_between": (lambda v, **out: vector.angle_between(v, V, **out), 3),
    "signed_angle": (lambda v, **out: vector.signed_angle(V, v, axis=Q[:3], **out), 3),
    "in_cone": (lambda v, **out: vector.in_cone(v, V, 70, max_distance=9000, **out), 3),
    "plane_distance": (lambda v, **out: vector.plane_distance(v, V, Q[:3], **out), 3),
    "rotate_2d": (lambda v, **out: vector.rotate_2d(v, 33.3, pivot=V, **out), 2),
    "to_location": (LAYOUT.to_location, 2),
    "corners": (LAYOUT.corners, 2),
    **{
        kind: (lambda t, kind=kind, **out: ease.curve(small(t), kind, **out), 0)
        for kind in ("back_in", "elastic_out", "elastic_in_out", "bounce_in_out")
    },
    "ease.blend": (lambda t, **out: ease.blend(3.3, -7, small(t), "back_out", **out), 0),
    "ease.rotators": (lambda v, **out: ease.rotators(v, V, 0.3, "back_out", **out), 3),
    "path.sample": (lambda t, **out: path.sample(POINTS, small(t), closed=True, **out), 0),
    "location_at": (SPLINE.location_at, 0),
    "map_points": (DOOR.map_points, 3),
    "map_vectors": (DOOR.map_vectors, 3),
    "wind.at": (WIND.at, 3),
    "height_at": (GROUND.height_at, 2),
    "normal_at": (GROUND.normal_at, 2),
    "slope_at": (GROUND.slope_at, 2),
    "drape": (lambda v, **out: GROUND.drape(v, offset=-3.3, outside="clamp", **out), 2),
    "Mask.at": (lambda v, **out: PAINT.at(v, outside=-3.3, **out), 2),
    "noise.fractal": (lambda v, **out: dv.noise.fractal(v, 370.0, seed=5, warp=90, **out), 3),
}
ROW_CALLS = ARRAY_CALLS | {
    "facing": (lambda v: dv.Transforms.facing(v, V, up=Q[:3], rotation_offset=V).rotation, 3),
    "then": (lambda v: dv.Transforms(v, v).then(POSE), 3),
    "then, mirrored": (lambda v: dv.Transforms(v, v).then(MIRROR), 3),
    "inverse": (lambda v: dv.Transforms(v, v, v).inverse().location, 3),
    "matrices": (lambda v: dv.Transforms(v, v, v).matrices()[..., :3], 3),
    "from_matrices": (lambda v: dv.Transforms.from_matrices(dv.Transforms(v, v, v).matrices()), 3),
    "direction_and_distance": (lambda v: vector.direction_and_distance(v, V), 3),
    "path.sample, transforms": (lambda t: path.sample(STOPS, small(t)), 0),
    "direction_indicators": (
        lambda v: dv.screen.direction_indicators(dv.Camera(V, Q), v, margin=9),
        3,
    ),
    "drape, aligned": (lambda v: GROUND.drape(dv.Transforms(v, v), align=0.7).rotation, 3),
    "drape, upright": (lambda v: GROUND.drape(dv.Transforms(v, v), keep_tilt=False).rotation, 3),
    "raycast": (lambda v: GROUND.raycast(v, (3, -2, -4)).distance, 3),
    "visible": (lambda v: GROUND.visible(v, (99, -70, 2500)), 3),
    "Mesh.raycast": (lambda v: CLIFF.raycast(v, (3, -2, -4)).distance, 3),
    "Mesh.visible": (lambda v: CLIFF.visible(v, (99, -70, 9500)), 3),
    "Mesh.closest": (lambda v: CLIFF.closest(v).location, 3),
    "scatter.distance": (lambda v: dv.scatter.distance(v, GROUND.points()), 2),
    "scatter.distance, splines": (lambda v: dv.scatter.distance(v, [SPLINE, LAKE]), 2),
    "scatter.inside, splines": (lambda v: dv.scatter.inside(v, [SPLINE, LAKE]), 3),
    "scatter.inside": (lambda v: dv.scatter.inside(v, np.multiply(POINTS, 3)), 2),
    "scatter.inside, spline": (lambda v: dv.scatter.inside(v, LAKE), 3),
    "transform_at": (SPLINE.transform_at, 0),
    "closest": (lambda v: SPLINE.closest(v, planar=False), 3),
    "closest, planar": (SPLINE.closest, 2),
    "closest, under points": (SPLINE.closest, 3),
}
# These take whole numbers, and refuse a row that they cannot use.
CELL_CALLS = {
    "from_location": (LAYOUT.from_location, 3),
    "from_location, planar": (LAYOUT.from_location, 2),
    "neighbors": (hexgrid.neighbors, 2),
    "distance": (lambda cells, **out: hexgrid.distance(cells, (3, -7), **out), 2),
    "to_offset": (hexgrid.to_offset, 2),
    "from_offset": (
        lambda cells, **out: hexgrid.from_offset(cells, orientation="flat_top", **out),
        2,
    ),
}
# These take a count, or make about that many rows.
GENERATORS = {
    "rectangle": lambda n, **out: hexgrid.rectangle((n // 7 + 1, 7), **out),
    "hexagon": lambda n, **out: hexgrid.hexagon(math.isqrt(n // 3), center=(3, -7), **out),
    "ring": lambda n, **out: hexgrid.ring(n // 6, center=(3, -7), **out),
    "line": lambda n, **out: hexgrid.line((3, -7), (n // 2 + 3, n // 2 - 7), **out),
    "sample_points": lambda n, **out: SPLINE.sample_points(
        spacing=SPLINE.length / n, end=9000, **out
    ),
    "frand": lambda n, **out: dv.RandomStream(n).frand(n, **out),
    "weighted_index": lambda n, **out: dv.random.weighted_index(
        np.arange(99) % 7, n, rng=dv.RandomStream(n), **out
    ),
    "in_annulus": lambda n, **out: dv.random.in_annulus(3.3, 7, n, rng=dv.RandomStream(n), **out),
    "in_sphere": lambda n, **out: dv.random.in_sphere(3.3, n, rng=dv.RandomStream(n), **out),
}


def narrowed(rows, width):
    """The first `width` columns; for a width of 0, the first alone."""
    return rows[..., :width] if width else rows[..., 0]
