"""Nodes that generate points and transforms. Invalid arguments, or over a million, give none."""

from __future__ import annotations

from .. import _core, points
from .._model.transforms import Transforms
from .._support.types import ArrayLike, FloatArray, PointsLike
from ..points import _Orientation
from ._support import (
    ONE,
    ZERO,
    capped,
    capped_dimensions,
    falls_back_to,
    no_points,
    no_transforms,
    placed,
)


@falls_back_to(no_points)
def generate_grid_points_2d(
    origin: PointsLike,
    rotation: ArrayLike,
    dimensions: ArrayLike,
    spacing: ArrayLike,
    centered: bool = True,
) -> FloatArray:
    """A flat grid, in which X varies fastest."""
    counts = capped_dimensions(dimensions, 2)
    return points.grid(counts, spacing, origin=origin, rotation=rotation, centered=centered)


@falls_back_to(no_points)
def generate_grid_points_3d(
    origin: PointsLike,
    rotation: ArrayLike,
    dimensions: ArrayLike,
    spacing: ArrayLike,
    centered: bool = True,
) -> FloatArray:
    """A solid grid, in which X varies fastest and Z slowest."""
    counts = capped_dimensions(dimensions, 3)
    return points.grid(counts, spacing, origin=origin, rotation=rotation, centered=centered)


@falls_back_to(no_transforms)
def generate_grid_transforms_2d(
    origin: PointsLike,
    rotation: ArrayLike,
    dimensions: ArrayLike,
    spacing: ArrayLike,
    centered: bool = True,
    instance_rotation: ArrayLike = ZERO,
    scale: ArrayLike = ONE,
) -> Transforms:
    """Transforms on a flat grid. They do not turn with its plane."""
    locations = generate_grid_points_2d(origin, rotation, dimensions, spacing, centered)
    return placed(locations, instance_rotation, scale)


@falls_back_to(no_transforms)
def generate_grid_transforms_3d(
    origin: PointsLike,
    rotation: ArrayLike,
    dimensions: ArrayLike,
    spacing: ArrayLike,
    centered: bool = True,
    instance_rotation: ArrayLike = ZERO,
    scale: ArrayLike = ONE,
) -> Transforms:
    """Transforms on a solid grid. They do not turn with it."""
    locations = generate_grid_points_3d(origin, rotation, dimensions, spacing, centered)
    return placed(locations, instance_rotation, scale)


@falls_back_to(no_points)
def generate_points_along_direction(
    origin: PointsLike, direction: ArrayLike, count: int, spacing: float, centered: bool = False
) -> FloatArray:
    """A row of points at a fixed spacing."""
    return points.along(origin, direction, capped(count), spacing, centered=centered)


@falls_back_to(no_points)
def generate_points_between_locations(
    start: PointsLike, end: PointsLike, count: int, include_endpoints: bool = True
) -> FloatArray:
    """Points evenly between two locations. A single one is the midpoint."""
    return points.between(start, end, capped(count), include_endpoints=include_endpoints)


@falls_back_to(no_points)
def generate_points_on_circle(
    center: PointsLike,
    rotation: ArrayLike,
    radius: float,
    count: int,
    start_angle_degrees: float = 0.0,
) -> FloatArray:
    """Points evenly around a circle."""
    start = _core.as_number("start_angle_degrees", start_angle_degrees)
    return points.circle(capped(count), radius, center=center, rotation=rotation, start_angle=start)


@falls_back_to(no_transforms)
def generate_transforms_on_circle(
    center: PointsLike,
    rotation: ArrayLike,
    radius: float,
    count: int,
    start_angle_degrees: float = 0.0,
    orientation: _Orientation = "face_center",
    rotation_offset: ArrayLike = ZERO,
    scale: ArrayLike = ONE,
) -> Transforms:
    """Transforms evenly around a circle."""
    return points.circle_transforms(
        capped(count),
        radius,
        center=center,
        rotation=rotation,
        start_angle=_core.as_number("start_angle_degrees", start_angle_degrees),
        orientation=orientation,
        rotation_offset=rotation_offset,
        scale=_core.as_vector("scale", scale),
    )


@falls_back_to(no_points)
def generate_points_on_arc(
    center: PointsLike,
    rotation: ArrayLike,
    radius: float,
    count: int,
    start_angle_degrees: float = 0.0,
    arc_angle_degrees: float = 90.0,
    include_endpoint: bool = True,
) -> FloatArray:
    """Points evenly along an arc. A single one lies at its start."""
    return points.arc(
        capped(count),
        radius,
        center=center,
        rotation=rotation,
        start_angle=_core.as_number("start_angle_degrees", start_angle_degrees),
        arc_angle=_core.as_number("arc_angle_degrees", arc_angle_degrees),
        include_endpoint=include_endpoint,
    )


@falls_back_to(no_transforms)
def generate_transforms_on_arc(
    center: PointsLike,
    rotation: ArrayLike,
    radius: float,
    count: int,
    start_angle_degrees: float = 0.0,
    arc_angle_degrees: float = 90.0,
    include_endpoint: bool = True,
    orientation: _Orientation = "face_center",
    rotation_offset: ArrayLike = ZERO,
    scale: ArrayLike = ONE,
) -> Transforms:
    """Transforms evenly along an arc."""
    return points.arc_transforms(
        capped(count),
        radius,
        center=center,
        rotation=rotation,
        start_angle=_core.as_number("start_angle_degrees", start_angle_degrees),
        arc_angle=_core.as_number("arc_angle_degrees", arc_angle_degrees),
        include_endpoint=include_endpoint,
        orientation=orientation,
        rotation_offset=rotation_offset,
        scale=_core.as_vector("scale", scale),
    )


@falls_back_to(no_points)
def generate_points_on_disc(
    center: PointsLike,
    rotation: ArrayLike,
    radius: float,
    count: int,
    angle_offset_degrees: float = 0.0,
) -> FloatArray:
    """Points evenly over a disc, like a sunflower's seeds."""
    turn = _core.as_number("angle_offset_degrees", angle_offset_degrees)
    return points.disc(capped(count), radius, center=center, rotation=rotation, angle_offset=turn)


@falls_back_to(no_points)
def generate_points_on_sphere(
    center: PointsLike,
    rotation: ArrayLike,
    radius: float,
    count: int,
    angle_offset_degrees: float = 0.0,
) -> FloatArray:
    """Points evenly over a sphere, in a Fibonacci spiral."""
    turn = _core.as_number("angle_offset_degrees", angle_offset_degrees)
    return points.sphere(capped(count), radius, center=center, rotation=rotation, angle_offset=turn)
