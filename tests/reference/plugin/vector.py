"""Directions, cones and planes."""

import math

import numpy as np

from .common import EPSILON, clamp, floats, guarded, require, shrunk, unit


@guarded(0.0)
def angle_between_vectors(a, b):
    a, b = unit(a), unit(b)
    return math.degrees(math.atan2(math.hypot(*np.cross(a, b)), a @ b))


@guarded(0.0)
def signed_angle_between_vectors(from_, to, axis):
    normal = unit(axis)
    a, b = (vector - (vector @ normal) * normal for vector in (shrunk(from_), shrunk(to)))
    require(min(np.abs(a).max(), np.abs(b).max()) > 32 * EPSILON)
    return math.degrees(math.atan2(normal @ np.cross(a, b), a @ b))


@guarded(False)
def is_direction_within_cone(direction, cone_direction, cone_half_angle_degrees):
    edge = math.cos(math.radians(clamp(cone_half_angle_degrees, 0, 180)))
    return bool(unit(direction) @ unit(cone_direction) + 8 * EPSILON >= edge)


@guarded(False)
def is_point_within_cone(
    point, cone_origin, cone_direction, cone_half_angle_degrees, maximum_distance=0.0
):
    ok, direction, distance = get_direction_and_distance(cone_origin, point)
    require(ok and not 0 < maximum_distance < distance)
    return is_direction_within_cone(direction, cone_direction, cone_half_angle_degrees)


@guarded((False, np.zeros(3), 0.0))
def get_direction_and_distance(from_, to):
    return True, unit(floats(to) - from_), math.dist(from_, to)


@guarded(np.zeros(2))
def rotate_point_around_pivot_2d(point, pivot, angle_degrees):
    angle = math.radians(math.fmod(angle_degrees, 360))
    x, y = floats(point) - pivot
    return pivot + math.cos(angle) * floats((x, y)) + math.sin(angle) * floats((-y, x))


@guarded(0.0)
def signed_distance_to_plane(point, plane_point, plane_normal):
    return (floats(point) - plane_point) @ unit(plane_normal)
