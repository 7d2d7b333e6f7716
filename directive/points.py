"""Points in regular patterns, in the order that the plugin's nodes give them.

Points are float64 of shape (count, 3), in centimetres, and are written into `out` if that is
given. Flat shapes lie in the local XY plane. `rotation` turns a shape about its origin or
centre; it is a `Rotator`, (pitch, yaw, roll) in degrees, or a quaternion (x, y, z, w). Angles
within a shape are in degrees from local +X towards local +Y.
"""

from __future__ import annotations

from typing import Literal, TypeAlias

from . import _core
from ._model.transforms import Transforms, adopt_transforms, finite_scale
from ._support.checks import require_one_or_each
from ._support.types import ArrayLike, FloatArray, PointsLike

__all__ = [
    "along",
    "arc",
    "arc_transforms",
    "between",
    "circle",
    "circle_transforms",
    "disc",
    "grid",
    "sphere",
]

_Orientation: TypeAlias = Literal[
    "fixed", "face_center", "face_away_from_center", "follow_path", "face_against_path"
]


def grid(
    dimensions: ArrayLike,
    spacing: ArrayLike,
    *,
    origin: PointsLike = (0, 0, 0),
    rotation: ArrayLike | None = None,
    centered: bool = True,
    out: FloatArray | None = None,
) -> FloatArray:
    """Lay out a 2D or 3D grid. X varies fastest, then Y, then Z.

    Parameters
    ----------
    dimensions
        Number of points along local X and Y, or along X, Y and Z.
    spacing
        Signed distance between neighbours in centimetres: one for all axes, or one each.
    origin
        World location of the grid's middle, or of its first point if not `centered`.

    Returns
    -------
    ndarray, shape (count, 3)
        `.reshape(rows, columns, 3)` gives a 2D grid its shape.

    Examples
    --------
    >>> grid((2, 2), 100.0).tolist()
    [[-50.0, -50.0, 0.0], [50.0, -50.0, 0.0], [-50.0, 50.0, 0.0], [50.0, 50.0, 0.0]]
    """
    return _core.points_grid(dimensions, spacing, origin, rotation, centered, out)


def along(
    origin: PointsLike,
    direction: ArrayLike,
    count: int,
    spacing: float,
    *,
    centered: bool = False,
    out: FloatArray | None = None,
) -> FloatArray:
    """Step along a direction at a fixed spacing.

    Parameters
    ----------
    origin
        World location of the first point, or of the row's middle if `centered`.
    direction
        Of any length but zero.
    spacing
        Signed distance between neighbours in centimetres.

    Examples
    --------
    >>> along((0, 0, 0), (0, 5, 0), 3, 100.0).tolist()
    [[0.0, 0.0, 0.0], [0.0, 100.0, 0.0], [0.0, 200.0, 0.0]]
    """
    return _core.points_along(origin, direction, count, spacing, centered, out)


def between(
    start: PointsLike,
    end: PointsLike,
    count: int,
    *,
    include_endpoints: bool = True,
    out: FloatArray | None = None,
) -> FloatArray:
    """Space points evenly between two world locations. A single point is the midpoint.

    Parameters
    ----------
    include_endpoints
        If true, the first and last points are exactly `start` and `end`. If false, each end is
        one spacing away from the nearest point.

    Examples
    --------
    >>> between((0, 0, 0), (400, 0, 0), 3, include_endpoints=False)[:, 0].tolist()
    [100.0, 200.0, 300.0]
    """
    return _core.points_between(start, end, count, include_endpoints, out)


def circle(
    count: int,
    radius: float,
    *,
    center: PointsLike = (0, 0, 0),
    rotation: ArrayLike | None = None,
    start_angle: float = 0.0,
    out: FloatArray | None = None,
) -> FloatArray:
    """Space points evenly around a circle, without repeating the first.

    Parameters
    ----------
    radius
        In centimetres. A negative radius counts as positive.
    start_angle
        Of the first point, in degrees from local +X towards +Y.

    Examples
    --------
    >>> circle(4, 100.0).tolist()
    [[100.0, 0.0, 0.0], [0.0, 100.0, 0.0], [-100.0, 0.0, 0.0], [0.0, -100.0, 0.0]]
    """
    return _core.points_arc(count, radius, center, rotation, start_angle, 360.0, False, out)


def arc(
    count: int,
    radius: float,
    *,
    center: PointsLike = (0, 0, 0),
    rotation: ArrayLike | None = None,
    start_angle: float = 0.0,
    arc_angle: float = 90.0,
    include_endpoint: bool = True,
    out: FloatArray | None = None,
) -> FloatArray:
    """Space points evenly along an arc. A single point lies at its start.

    Parameters
    ----------
    radius
        In centimetres. A negative radius counts as positive.
    start_angle
        Of the first point, in degrees from local +X towards +Y.
    arc_angle
        The signed sweep in degrees.
    include_endpoint
        Whether the last point lies at the end of the sweep, or one step short of it.

    Examples
    --------
    >>> arc(3, 100.0, arc_angle=-180.0).tolist()
    [[100.0, 0.0, 0.0], [0.0, -100.0, 0.0], [-100.0, 0.0, 0.0]]
    """
    return _core.points_arc(
        count, radius, center, rotation, start_angle, arc_angle, include_endpoint, out
    )


def circle_transforms(
    count: int,
    radius: float,
    *,
    center: PointsLike = (0, 0, 0),
    rotation: ArrayLike | None = None,
    start_angle: float = 0.0,
    orientation: _Orientation = "face_center",
    rotation_offset: ArrayLike | None = None,
    scale: ArrayLike | None = None,
) -> Transforms:
    """Place transforms at the points of `circle`. See `arc_transforms` for the last arguments.

    Examples
    --------
    >>> circle_transforms(3, 100.0, orientation="follow_path").rotators()[:, 1].round().tolist()
    [90.0, -150.0, -30.0]
    """
    return arc_transforms(
        count,
        radius,
        center=center,
        rotation=rotation,
        start_angle=start_angle,
        arc_angle=360.0,
        include_endpoint=False,
        orientation=orientation,
        rotation_offset=rotation_offset,
        scale=scale,
    )


def arc_transforms(
    count: int,
    radius: float,
    *,
    center: PointsLike = (0, 0, 0),
    rotation: ArrayLike | None = None,
    start_angle: float = 0.0,
    arc_angle: float = 90.0,
    include_endpoint: bool = True,
    orientation: _Orientation = "face_center",
    rotation_offset: ArrayLike | None = None,
    scale: ArrayLike | None = None,
) -> Transforms:
    """Place transforms at the points of `arc`, with their Z axes along that of its plane.

    Parameters
    ----------
    orientation
        Where each X axis points: "face_center", "face_away_from_center", "follow_path" (the way
        that the points run) or "face_against_path". "fixed" gives all the plane's `rotation`.
    rotation_offset
        A further turn of each transform, in its own axes.
    scale
        One for all or one each, as for `Transforms`.

    Examples
    --------
    >>> arc_transforms(2, 100.0, start_angle=30.0).rotators()[:, 1].round().tolist()
    [-150.0, -60.0]
    """
    scale = finite_scale(scale)
    require_one_or_each("scale", scale.shape[:-1], _core.as_count("count", count))
    sweep = start_angle, arc_angle, include_endpoint
    locations = _core.points_arc(count, radius, center, rotation, *sweep, None)
    rotations = _core.points_arc_rotations(count, rotation, *sweep, orientation, rotation_offset)
    return adopt_transforms(locations, rotations, scale)


def disc(
    count: int,
    radius: float,
    *,
    center: PointsLike = (0, 0, 0),
    rotation: ArrayLike | None = None,
    angle_offset: float = 0.0,
    out: FloatArray | None = None,
) -> FloatArray:
    """Cover a disc evenly, from the inside out, like a sunflower. A single point is the centre.

    Parameters
    ----------
    radius
        In centimetres. A negative radius counts as positive.
    angle_offset
        Turns the pattern about local Z, in degrees.

    Examples
    --------
    >>> disc(500, 1000.0).shape
    (500, 3)
    """
    return _core.points_disc(count, radius, center, rotation, angle_offset, out)


def sphere(
    count: int,
    radius: float,
    *,
    center: PointsLike = (0, 0, 0),
    rotation: ArrayLike | None = None,
    angle_offset: float = 0.0,
    out: FloatArray | None = None,
) -> FloatArray:
    """Cover a sphere evenly, from the top down, in a Fibonacci spiral. A single point is the top.

    Parameters
    ----------
    radius
        In centimetres. A negative radius counts as positive.
    angle_offset
        Turns the pattern about local Z, in degrees, before `rotation` acts.

    Examples
    --------
    >>> sphere(4, 100.0)[:, 2].tolist()
    [75.0, 25.0, -25.0, -75.0]
    """
    return _core.points_sphere(count, radius, center, rotation, angle_offset, out)
