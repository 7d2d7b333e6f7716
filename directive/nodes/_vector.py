"""Nodes on vectors."""

from __future__ import annotations

import numpy as np

from .. import screen, vector
from .._model.camera import Camera
from .._support.checks import rows
from .._support.limits import within_limit
from .._support.types import ArrayLike, FloatArray
from ._support import Flags, node, or_zero, plain


def angle_between_vectors(a: ArrayLike, b: ArrayLike) -> FloatArray:
    """The angle in degrees; 0 if a vector is zero or not finite."""
    return or_zero(vector.angle_between(a, b))


@node(start="from_", end="to")
def signed_angle_between_vectors(from_: ArrayLike, to: ArrayLike, axis: ArrayLike) -> FloatArray:
    """The turn about an axis, in degrees; 0 if a vector has no direction across it."""
    return or_zero(vector.signed_angle(from_, to, axis=axis))


@node(points="direction", axis="cone_direction", half_angle="cone_half_angle_degrees")
def is_direction_within_cone(
    direction: ArrayLike, cone_direction: ArrayLike, cone_half_angle_degrees: ArrayLike
) -> Flags:
    """Whether a direction is in or on a cone; False for a zero or non-finite argument."""
    return plain(vector.in_cone(direction, cone_direction, cone_half_angle_degrees))


@node(
    points="point",
    apex="cone_origin",
    axis="cone_direction",
    half_angle="cone_half_angle_degrees",
    max_distance="maximum_distance",
)
def is_point_within_cone(
    point: ArrayLike,
    cone_origin: ArrayLike,
    cone_direction: ArrayLike,
    cone_half_angle_degrees: ArrayLike,
    maximum_distance: ArrayLike = 0.0,
) -> Flags:
    """Whether a point is in or on a cone, and within the distance if that is positive."""
    return plain(
        vector.in_cone(
            point,
            cone_direction,
            cone_half_angle_degrees,
            apex=cone_origin,
            max_distance=within_limit("maximum_distance", maximum_distance),
        )
    )


@node(start="from_", end="to")
def get_direction_and_distance(
    from_: ArrayLike, to: ArrayLike
) -> tuple[Flags, FloatArray, FloatArray]:
    """(ok, direction, distance); False and zeros for equal or non-finite points."""
    way = vector.direction_and_distance(from_, to)
    return plain(np.greater(way.distance, 0)), or_zero(way.direction), or_zero(way.distance)


@node(points="point", angle="angle_degrees")
def rotate_point_around_pivot_2d(
    point: ArrayLike, pivot: ArrayLike, angle_degrees: ArrayLike
) -> FloatArray:
    """A 2D point turned about a pivot; zero unless all is finite."""
    return or_zero(
        vector.rotate_2d(rows("point", point, 2), angle_degrees, pivot=rows("pivot", pivot, 2))
    )


@node(points="point", normal="plane_normal")
def signed_distance_to_plane(
    point: ArrayLike, plane_point: ArrayLike, plane_normal: ArrayLike
) -> FloatArray:
    """The distance along the normal; 0 if that is zero, or anything is not finite."""
    return or_zero(vector.plane_distance(point, plane_point, plane_normal))


@node(points="location")
def find_screen_edge_location_for_world_location(
    camera: Camera, location: ArrayLike, edge_percent: float
) -> tuple[FloatArray, FloatArray, Flags]:
    """(position, angle, on_screen) of a marker, which keeps to the edge while off screen."""
    markers = screen.indicators(camera, location, edge_percent)
    return markers.position, markers.angle, plain(markers.on_screen)
