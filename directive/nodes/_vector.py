"""Nodes on vectors."""

from __future__ import annotations

import numpy as np

from .. import screen, vector
from .._model.camera import Camera
from .._support.checks import locations_of, rows
from .._support.limits import within_limit
from .._support.types import ArrayLike, FloatArray, PointsLike
from ._support import Flags, batch, or_zero, plain, xy_of


def angle_between_vectors(a: ArrayLike, b: ArrayLike) -> FloatArray:
    """The angle in degrees; 0 if a vector is zero or not finite."""
    return or_zero(vector.angle_between(a, b))


def signed_angle_between_vectors(from_: ArrayLike, to: ArrayLike, axis: ArrayLike) -> FloatArray:
    """The turn about an axis, in degrees; 0 if a vector has no direction across it."""
    from_, to, axis = batch(3, 3, 3, from_=from_, to=to, axis=axis)
    return or_zero(vector.signed_angle(from_, to, axis=axis))


def is_direction_within_cone(
    direction: ArrayLike, cone_direction: ArrayLike, cone_half_angle_degrees: ArrayLike
) -> Flags:
    """Whether a direction is in or on a cone; False for a zero or non-finite argument."""
    cone = {"cone_direction": cone_direction, "cone_half_angle_degrees": cone_half_angle_degrees}
    return plain(vector.in_cone(*batch(3, 3, 0, direction=direction, **cone)))


def is_point_within_cone(
    point: PointsLike,
    cone_origin: PointsLike,
    cone_direction: ArrayLike,
    cone_half_angle_degrees: ArrayLike,
    maximum_distance: ArrayLike = 0.0,
) -> Flags:
    """Whether a point is in or on a cone, and within the distance if that is positive."""
    cone = {"cone_direction": cone_direction, "cone_half_angle_degrees": cone_half_angle_degrees}
    reach = within_limit("maximum_distance", maximum_distance)
    point, cone_origin = locations_of(point), locations_of(cone_origin)
    point, apex, axis, angle, reach = batch(
        3, 3, 3, 0, 0, point=point, cone_origin=cone_origin, **cone, maximum_distance=reach
    )
    return plain(vector.in_cone(point, axis, angle, apex=apex, max_distance=reach))


def get_direction_and_distance(
    from_: PointsLike, to: PointsLike
) -> tuple[Flags, FloatArray, FloatArray]:
    """(ok, direction, distance); False and zeros for equal or non-finite points."""
    way = vector.direction_and_distance(
        *batch(3, 3, from_=locations_of(from_), to=locations_of(to))
    )
    return plain(np.greater(way.distance, 0)), or_zero(way.direction), or_zero(way.distance)


def rotate_point_around_pivot_2d(
    point: PointsLike, pivot: PointsLike, angle_degrees: ArrayLike
) -> FloatArray:
    """A 2D point turned about a pivot; zero unless all is finite."""
    point, pivot = xy_of(point), xy_of(pivot)
    point, pivot, angle = batch(2, 2, 0, point=point, pivot=pivot, angle_degrees=angle_degrees)
    return or_zero(vector.rotate_2d(point, angle, pivot=pivot))


def signed_distance_to_plane(
    point: PointsLike, plane_point: PointsLike, plane_normal: ArrayLike
) -> FloatArray:
    """The distance along the normal; 0 if that is zero, or anything is not finite."""
    point, plane_point = locations_of(point), locations_of(plane_point)
    arrays = batch(3, 3, 3, point=point, plane_point=plane_point, plane_normal=plane_normal)
    return or_zero(vector.plane_distance(*arrays))


def find_screen_edge_location_for_world_location(
    camera: Camera, location: PointsLike, edge_percent: float
) -> tuple[FloatArray, FloatArray, Flags]:
    """(position, angle, on_screen) of a marker, which keeps to the edge while off screen."""
    markers = screen.indicators(camera, rows("location", locations_of(location), 3), edge_percent)
    return markers.position, markers.angle, plain(markers.on_screen)
