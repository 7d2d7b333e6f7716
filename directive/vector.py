"""Angles, cones and distances.

Points and directions have shape (..., 3), in centimetres, and angles are in degrees. Leading axes
broadcast. A direction may have any length but zero. A row that is not finite, that lacks a
direction or that overflows gives NaN or False.
"""

from __future__ import annotations

from dataclasses import dataclass

from . import _core
from ._support.types import ArrayLike, BoolArray, FloatArray, PointsLike

__all__ = [
    "DirectionAndDistance",
    "angle_between",
    "direction_and_distance",
    "in_cone",
    "plane_distance",
    "rotate_2d",
    "signed_angle",
]


@dataclass(frozen=True, slots=True, eq=False)
class DirectionAndDistance:
    """What `direction_and_distance` returns."""

    direction: FloatArray
    """Unit vectors, shape (..., 3); NaN between equal points."""
    distance: FloatArray
    """Shape (...)."""


def angle_between(a: ArrayLike, b: ArrayLike, *, out: FloatArray | None = None) -> FloatArray:
    """The angle between two directions, from 0 to 180.

    Examples
    --------
    >>> angle_between((1, 0, 0), [(5, 5, 0), (0, 0, -1)]).tolist()
    [45.0, 90.0]
    """
    return _core.vector_angle_between(a, b, out)


def signed_angle(
    start: ArrayLike, end: ArrayLike, *, axis: ArrayLike = (0, 0, 1), out: FloatArray | None = None
) -> FloatArray:
    """The turn about an axis from one direction to another, from -180 to 180.

    Only their parts across the axis count, so one that lies along it gives NaN. About Z, the result
    is a yaw.

    Examples
    --------
    >>> signed_angle((1, 0, 0), [(0, 1, 7), (1, -1, 0)]).tolist()
    [90.0, -45.0]
    """
    return _core.vector_signed_angle(start, end, axis, out)


def in_cone(
    points: PointsLike,
    axis: ArrayLike,
    half_angle: ArrayLike,
    *,
    apex: PointsLike = (0, 0, 0),
    max_distance: ArrayLike | None = None,
    out: BoolArray | None = None,
) -> BoolArray:
    """Whether points lie in or on a cone. With its apex at the origin, they may be directions.

    Parameters
    ----------
    half_angle
        From the axis to the surface; clamped to the range 0 to 180.
    apex
        It is itself outside the cone.
    max_distance
        From the apex, inclusive. None is no limit, and so is 0 or less, as in the plugin.

    Examples
    --------
    >>> in_cone([(50, 50, 0), (50, 51, 0), (900, 0, 0)], (1, 0, 0), 45, max_distance=500).tolist()
    [True, False, False]
    """
    reach = 0.0 if max_distance is None else max_distance
    return _core.vector_in_cone(points, apex, axis, half_angle, reach, out)


def direction_and_distance(start: PointsLike, end: PointsLike) -> DirectionAndDistance:
    """The way from one point to another.

    Examples
    --------
    >>> way = direction_and_distance((10, 0, 0), (10, 30, 40))
    >>> way.direction.tolist(), float(way.distance)
    ([0.0, 0.6, 0.8], 50.0)
    """
    return DirectionAndDistance(*_core.vector_direction_and_distance(start, end))


def plane_distance(
    points: PointsLike, plane_point: PointsLike, normal: ArrayLike, *, out: FloatArray | None = None
) -> FloatArray:
    """How far points are from a plane; positive on the side that its normal points to.

    Examples
    --------
    >>> plane_distance([(7, 7, 130), (0, 0, 0)], (0, 0, 100), (0, 0, 5)).tolist()
    [30.0, -100.0]
    """
    return _core.vector_plane_distance(points, plane_point, normal, out)


def rotate_2d(
    points: PointsLike,
    angle: ArrayLike,
    *,
    pivot: PointsLike = (0, 0),
    out: FloatArray | None = None,
) -> FloatArray:
    """Turn points about a pivot, from X towards Y. Either may be (..., 2) or (..., 3); Z is kept.

    Examples
    --------
    >>> rotate_2d((150, 100), 90, pivot=(100, 100)).tolist()
    [100.0, 150.0]
    """
    return _core.vector_rotate_2d(points, angle, pivot, out)
