"""Hex cells in axial coordinates (q, r), and where they lie."""

import math

import numpy as np

from .. import twins
from .common import CAP, NO_POINTS, ONE, ZERO, finite, floats, guarded, mix, nearest, require
from .transform import locations_to_transforms

ROOT_3 = math.sqrt(3)
NO_CELLS = np.empty((0, 2), np.int32)
STEPS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
# Rows are the local (x, y) of one step in q and one in r, for cells of size 1.
BASES = {
    "pointy_top": [(ROOT_3, 0), (ROOT_3 / 2, 1.5)],
    "flat_top": [(1.5, ROOT_3 / 2), (0, ROOT_3)],
}


def _cells(cells):
    require(np.min(cells) >= -(2**31) and np.max(cells) < 2**31)
    return np.array(cells, np.int32)


def _basis(cell_radius, orientation, gap):
    size = cell_radius + gap / ROOT_3
    require(cell_radius > 0 and size > 0 and orientation in BASES)
    return size * floats(BASES[orientation])


def _placed(local, origin, rotation):
    return origin + local @ twins.axes(rotation)[:2]


def _rounded(q, r):
    exact = q, r, -q - r
    require(all(abs(value) < 2**62 for value in exact))
    q, r, s = whole = [nearest(value) for value in exact]
    q_moved, r_moved, s_moved = (abs(a - b) for a, b in zip(whole, exact, strict=True))
    if q_moved > max(r_moved, s_moved):
        return -r - s, r
    return (q, -q - s) if r_moved > s_moved else (q, r)


@guarded(NO_CELLS)
def get_rectangular_hex_grid_coordinates(dimensions, orientation="pointy_top"):
    columns, rows = map(int, dimensions)
    require(columns > 0 and rows > 0 and columns * rows <= CAP and orientation in BASES)
    places = [(column, row) for row in range(rows) for column in range(columns)]
    if orientation == "pointy_top":
        return _cells([(column - row // 2, row) for column, row in places])
    return _cells([(column, row - column // 2) for column, row in places])


@guarded(NO_POINTS)
def generate_rectangular_hex_grid(
    origin, rotation, dimensions, cell_radius, orientation="pointy_top", gap=0.0, centered=True
):
    cells = get_rectangular_hex_grid_coordinates(dimensions, orientation)
    require(len(cells))
    local = cells @ _basis(cell_radius, orientation, gap)
    if centered:
        local -= (local.min(0) + local.max(0)) / 2
    return _placed(local, origin, rotation)


def generate_rectangular_hex_grid_transforms(
    origin,
    rotation,
    dimensions,
    cell_radius,
    orientation="pointy_top",
    gap=0.0,
    centered=True,
    instance_rotation=ZERO,
    scale=ONE,
):
    grid = origin, rotation, dimensions, cell_radius, orientation, gap, centered
    return locations_to_transforms(generate_rectangular_hex_grid(*grid), instance_rotation, scale)


@guarded(NO_POINTS)
def generate_hexagonal_hex_grid(
    origin, rotation, grid_radius, cell_radius, orientation="pointy_top", gap=0.0
):
    local = get_hexes_in_range((0, 0), grid_radius) @ _basis(cell_radius, orientation, gap)
    return _placed(local, origin, rotation)


def generate_hexagonal_hex_grid_transforms(
    origin,
    rotation,
    grid_radius,
    cell_radius,
    orientation="pointy_top",
    gap=0.0,
    instance_rotation=ZERO,
    scale=ONE,
):
    grid = origin, rotation, grid_radius, cell_radius, orientation, gap
    return locations_to_transforms(generate_hexagonal_hex_grid(*grid), instance_rotation, scale)


@guarded(np.zeros(3))
def hex_coordinate_to_location(
    coordinate, origin, rotation, cell_radius, orientation="pointy_top", gap=0.0
):
    return _placed(coordinate @ _basis(cell_radius, orientation, gap), origin, rotation)


@guarded(np.zeros(2, np.int32))
def location_to_hex_coordinate(
    location, origin, rotation, cell_radius, orientation="pointy_top", gap=0.0
):
    local = twins.axes(rotation)[:2] @ (floats(location) - origin)
    require(finite(local))
    return _cells(_rounded(*np.linalg.solve(_basis(cell_radius, orientation, gap).T, local)))


@guarded(NO_POINTS)
def get_hex_cell_corners(
    coordinate, origin, rotation, cell_radius, orientation="pointy_top", gap=0.0
):
    center = _placed(coordinate @ _basis(cell_radius, orientation, gap), origin, rotation)
    return twins.arc(6, cell_radius, center, rotation, 30 if orientation == "pointy_top" else 0, 60)


@guarded(NO_CELLS)
def get_hex_neighbors(coordinate):
    return _cells(np.array(coordinate, np.int64) + STEPS)


def get_hex_distance(a, b):
    q, r = int(b[0]) - int(a[0]), int(b[1]) - int(a[1])
    return max(abs(q), abs(r), abs(q + r))


@guarded(NO_CELLS)
def get_hexes_in_range(center, range):
    require(range >= 0 and 1 + 3 * range * (range + 1) <= CAP)
    r, q = np.mgrid[-range : range + 1, -range : range + 1]
    return _cells(np.array(center, np.int64) + np.stack([q, r], -1)[abs(q + r) <= range])


@guarded(NO_CELLS)
def get_hex_ring(center, radius):
    require(0 <= 6 * radius <= CAP)
    walk = [(-radius, radius), *(step for step in STEPS for _ in range(radius))]
    return _cells(np.array(center, np.int64) + np.cumsum(walk, axis=0)[: max(6 * radius, 1)])


@guarded(NO_CELLS)
def get_hex_line(start, end):
    steps = get_hex_distance(start, end)
    require(steps + 1 <= CAP)
    a, b = floats(start) + 1e-6, floats(end) + 1e-6
    inner = [_rounded(*mix(a, b, i / steps)) for i in range(1, steps)]
    return _cells([start, *inner, end] if steps else [start])
