"""Grids, lines and round shapes."""

import math

import numpy as np

from .. import twins
from .common import CAP, NO_POINTS, ONE, ZERO, floats, guarded, require, spread, unit
from .quat import product, quaternion
from .transform import Transform, locations_to_transforms


def _grid(origin, rotation, dimensions, spacing, centered):
    require(min(dimensions) > 0 and math.prod(map(int, dimensions)) <= CAP)
    return twins.grid(tuple(dimensions), floats(spacing), origin, rotation, centered)


@guarded(NO_POINTS)
def generate_grid_points_2d(origin, rotation, dimensions, spacing, centered=True):
    return _grid(origin, rotation, dimensions, spacing, centered)


@guarded(NO_POINTS)
def generate_grid_points_3d(origin, rotation, dimensions, spacing, centered=True):
    return _grid(origin, rotation, dimensions, spacing, centered)


def generate_grid_transforms_2d(
    origin, rotation, dimensions, spacing, centered=True, instance_rotation=ZERO, scale=ONE
):
    points = generate_grid_points_2d(origin, rotation, dimensions, spacing, centered)
    return locations_to_transforms(points, instance_rotation, scale)


def generate_grid_transforms_3d(
    origin, rotation, dimensions, spacing, centered=True, instance_rotation=ZERO, scale=ONE
):
    points = generate_grid_points_3d(origin, rotation, dimensions, spacing, centered)
    return locations_to_transforms(points, instance_rotation, scale)


@guarded(NO_POINTS)
def generate_points_along_direction(origin, direction, count, spacing, centered=False):
    require(0 < count <= CAP)
    steps = np.arange(count) - centered * (count - 1) / 2
    return origin + np.outer(steps * spacing, unit(direction))


@guarded(NO_POINTS)
def generate_points_between_locations(start, end, count, include_endpoints=True):
    require(0 < count <= CAP)
    return floats(spread(floats(start), floats(end), count, include_endpoints))


def _turn(degrees):
    return math.fmod(degrees, 360)


def _step(count, sweep, include_endpoint):
    """Degrees from one point of an arc to the next."""
    require(0 < count <= CAP)
    return _turn(sweep / (max(count - 1, 1) if include_endpoint else count))


def generate_points_on_circle(center, rotation, radius, count, start_angle_degrees=0.0):
    return generate_points_on_arc(center, rotation, radius, count, start_angle_degrees, 360, False)


@guarded(NO_POINTS)
def generate_points_on_arc(
    center,
    rotation,
    radius,
    count,
    start_angle_degrees=0.0,
    arc_angle_degrees=90.0,
    include_endpoint=True,
):
    step = _step(count, arc_angle_degrees, include_endpoint)
    return twins.arc(count, radius, center, rotation, _turn(start_angle_degrees), step)


def generate_transforms_on_circle(
    center,
    rotation,
    radius,
    count,
    start_angle_degrees=0.0,
    orientation="face_center",
    rotation_offset=ZERO,
    scale=ONE,
):
    circle = center, rotation, radius, count, start_angle_degrees, 360, False
    return generate_transforms_on_arc(*circle, orientation, rotation_offset, scale)


@guarded([])
def generate_transforms_on_arc(
    center,
    rotation,
    radius,
    count,
    start_angle_degrees=0.0,
    arc_angle_degrees=90.0,
    include_endpoint=True,
    orientation="face_center",
    rotation_offset=ZERO,
    scale=ONE,
):
    ahead = -90 if arc_angle_degrees < 0 else 90
    from_outward = {
        "face_away_from_center": 0,
        "face_center": 180,
        "follow_path": ahead,
        "face_against_path": -ahead,
    }
    require(orientation == "fixed" or orientation in from_outward)
    start, step = _turn(start_angle_degrees), _step(count, arc_angle_degrees, include_endpoint)
    plane, offset = quaternion(rotation), quaternion(rotation_offset)

    def facing(i):
        yaw = 0 if orientation == "fixed" else start + i * step + from_outward[orientation]
        return product(plane, quaternion((0, yaw, 0)), offset)

    points = twins.arc(count, radius, center, rotation, start, step)
    return [Transform(point, facing(i), scale) for i, point in enumerate(points)]


@guarded(NO_POINTS)
def generate_points_on_disc(center, rotation, radius, count, angle_offset_degrees=0.0):
    require(0 < count <= CAP)
    return twins.disc(count, radius, center, rotation, _turn(angle_offset_degrees))


@guarded(NO_POINTS)
def generate_points_on_sphere(center, rotation, radius, count, angle_offset_degrees=0.0):
    require(0 < count <= CAP)
    return twins.sphere(count, radius, center, rotation, _turn(angle_offset_degrees))
