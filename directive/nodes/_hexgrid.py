"""Nodes on hex grids. Generators give nothing for invalid arguments, or over a million cells."""

from __future__ import annotations

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from .. import _core, hexgrid
from .._core import ParameterError
from .._model.transforms import Transforms
from .._support.checks import common_shape, integers, locations_of, rows
from .._support.types import ArrayLike, CellArray, FloatArray, PointsLike
from ..hexgrid import Orientation
from ..hexgrid._layout import HexLayout
from ._support import (
    CAP,
    ONE,
    ZERO,
    Integers,
    batch,
    capped_dimensions,
    falls_back_to,
    finite,
    no_cells,
    no_points,
    no_transforms,
    or_zero,
    placed,
    plain,
    require,
)


@falls_back_to(no_points)
def generate_rectangular_hex_grid(
    origin: PointsLike,
    rotation: ArrayLike,
    dimensions: ArrayLike,
    cell_radius: float,
    orientation: Orientation = "pointy_top",
    gap: float = 0.0,
    centered: bool = True,
) -> FloatArray:
    """The cell centres of a map of (columns, rows), row by row."""
    layout = HexLayout(
        cell_radius, orientation=orientation, gap=gap, origin=origin, rotation=rotation
    )
    cells = layout.rectangle(capped_dimensions(dimensions, 2))
    if _core.as_flag("centered", centered):
        layout = layout.centered_on(cells)
    return finite(layout.to_location(cells))


@falls_back_to(no_transforms)
def generate_rectangular_hex_grid_transforms(
    origin: PointsLike,
    rotation: ArrayLike,
    dimensions: ArrayLike,
    cell_radius: float,
    orientation: Orientation = "pointy_top",
    gap: float = 0.0,
    centered: bool = True,
    instance_rotation: ArrayLike = ZERO,
    scale: ArrayLike = ONE,
) -> Transforms:
    """Transforms at the cell centres of a map of (columns, rows)."""
    centers = generate_rectangular_hex_grid(
        origin, rotation, dimensions, cell_radius, orientation, gap, centered
    )
    return placed(centers, instance_rotation, scale)


@falls_back_to(no_cells)
def get_rectangular_hex_grid_coordinates(
    dimensions: ArrayLike, orientation: Orientation = "pointy_top"
) -> CellArray:
    """The cells of a map of (columns, rows), in the order of their centres."""
    return hexgrid.rectangle(capped_dimensions(dimensions, 2), orientation=orientation)


@falls_back_to(no_points)
def generate_hexagonal_hex_grid(
    origin: PointsLike,
    rotation: ArrayLike,
    grid_radius: int,
    cell_radius: float,
    orientation: Orientation = "pointy_top",
    gap: float = 0.0,
) -> FloatArray:
    """The cell centres of a hexagon with `grid_radius` rings, by r and then by q."""
    layout = HexLayout(
        cell_radius, orientation=orientation, gap=gap, origin=origin, rotation=rotation
    )
    cells = get_hexes_in_range((0, 0), _core.as_count("grid_radius", grid_radius))
    return finite(layout.to_location(cells))


@falls_back_to(no_transforms)
def generate_hexagonal_hex_grid_transforms(
    origin: PointsLike,
    rotation: ArrayLike,
    grid_radius: int,
    cell_radius: float,
    orientation: Orientation = "pointy_top",
    gap: float = 0.0,
    instance_rotation: ArrayLike = ZERO,
    scale: ArrayLike = ONE,
) -> Transforms:
    """Transforms at the cell centres of a hexagon with `grid_radius` rings."""
    centers = generate_hexagonal_hex_grid(
        origin, rotation, grid_radius, cell_radius, orientation, gap
    )
    return placed(centers, instance_rotation, scale)


def hex_coordinate_to_location(
    coordinate: ArrayLike,
    origin: PointsLike,
    rotation: ArrayLike,
    cell_radius: ArrayLike,
    orientation: Orientation = "pointy_top",
    gap: ArrayLike = 0.0,
) -> FloatArray:
    """A cell's centre; zero for an invalid layout or an overflow."""
    cells = _cells("coordinate", coordinate)
    layouts = _layouts(origin, rotation, cell_radius, orientation, gap, coordinate=cells.shape[:-1])
    return or_zero(_core.hexlayout_to_location(cells, layouts, None))


def location_to_hex_coordinate(
    location: PointsLike,
    origin: PointsLike,
    rotation: ArrayLike,
    cell_radius: ArrayLike,
    orientation: Orientation = "pointy_top",
    gap: ArrayLike = 0.0,
) -> CellArray:
    """The cell under a location; (0, 0) for an invalid layout, or if it does not fit int32."""
    points = rows("location", locations_of(location), 3)
    layouts = _layouts(origin, rotation, cell_radius, orientation, gap, location=points.shape[:-1])
    cells, _ = _core.hexlayout_from_location(points, layouts, None, False)
    return cast(CellArray, cells)


def get_hex_cell_corners(
    coordinate: ArrayLike,
    origin: PointsLike,
    rotation: ArrayLike,
    cell_radius: ArrayLike,
    orientation: Orientation = "pointy_top",
    gap: ArrayLike = 0.0,
) -> FloatArray:
    """A cell's six corners; for an invalid layout or an overflow none, or zeros within a batch."""
    cells = _cells("coordinate", coordinate)
    layouts = _layouts(origin, rotation, cell_radius, orientation, gap, coordinate=cells.shape[:-1])
    corners = _core.hexlayout_corners(cells, layouts, None)
    return no_points() if corners.ndim == 2 and np.isnan(corners[0, 0]) else or_zero(corners)


def get_hex_neighbors(coordinate: ArrayLike) -> CellArray:
    """The six cells around one; if any does not fit int32 none, or zeros within a batch."""
    cells, fits = _core.hexgrid_neighbors(_cells("coordinate", coordinate), None, False)
    return cast(CellArray, cells) if fits.ndim or fits else no_cells()


def get_hex_distance(a: ArrayLike, b: ArrayLike) -> Integers:
    """The least number of steps between two cells."""
    return plain(hexgrid.distance(a, b))


@falls_back_to(no_cells)
def get_hexes_in_range(center: ArrayLike, range: int) -> CellArray:
    """The cells within `range` steps of one, by r and then by q."""
    radius = _core.as_count("range", range)
    require(1 + 3 * radius * (radius + 1) <= CAP)
    return hexgrid.hexagon(radius, center=center)


@falls_back_to(no_cells)
def get_hex_ring(center: ArrayLike, radius: int) -> CellArray:
    """The cells exactly `radius` steps from one, each next to the one before."""
    require(6 * _core.as_count("radius", radius) <= CAP)
    return hexgrid.ring(radius, center=center)


@falls_back_to(no_cells)
def get_hex_line(start: ArrayLike, end: ArrayLike) -> CellArray:
    """The cells along the straight line between two, both included."""
    ends = batch(2, 2, start=_cells("start", start), end=_cells("end", end))
    require(np.all(hexgrid.distance(*ends) < CAP))
    return hexgrid.line(start, end)


def _cells(name: str, value: ArrayLike) -> NDArray[Any]:
    """A fraction is the wrong type, but what is not finite gets the fallback."""
    return integers(name, rows(name, value, 2), finite=False)


def _layouts(
    origin: PointsLike,
    rotation: ArrayLike,
    cell_radius: ArrayLike,
    orientation: str,
    gap: ArrayLike,
    **others: tuple[int, ...],
) -> FloatArray:
    """What HexLayout prepares, but for batches too, and with NaN in place of its errors."""
    fields = origin, _core.quat_from_rotation(rotation), cell_radius, gap
    try:
        layouts = _core.hexlayout_prepare(*fields, orientation)
    except ParameterError:
        layouts = np.full_like(_core.hexlayout_prepare(*fields, "pointy_top"), np.nan)
    common_shape(**others, layout=layouts.shape[:-1])
    return layouts
