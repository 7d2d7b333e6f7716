"""Cutting a level's grids and instances into tiles."""

import itertools
import math
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from .._core import ParameterError
from .._support.checks import require_finite
from .._support.limits import require_room
from .._support.types import Bounds, FloatArray, IndexArray
from .heightfield import Heightfield
from .instances import Instances
from .mask import Mask, placement_of

_BYTES_A_TILE = 4096  # of its Python objects
_SLACK = 1e-9  # of a square: what rounding may have taken from a length that is meant to be whole


def cut(
    ground: Heightfield | None,
    water: Heightfield | None,
    instances: Instances,
    layers: Mapping[str, Mask],
    size: tuple[float, float],
) -> list[dict[str, Any]]:
    """For each tile, the fields of a `Level` that are its own."""
    places = instances.location[:, :2]
    require_finite("the X and Y of instances", places)
    instances = instances.replace(id=instances.id)  # or joining tiles would number them again
    grid = water if ground is None else ground
    if grid is None:
        _, groups = by_cell(places, size)
        return [{"instances": instances[rows]} for rows in groups] or [{}]

    columns, rows = (_edges(grid, axis, size[axis]) for axis in (0, 1))
    across, along = len(columns) - 1, len(rows) - 1
    require_room(f"{across} by {along} tiles", (across, along, 1 + len(layers)), _BYTES_A_TILE)
    xs = grid.origin[0] + columns * grid.spacing[0]
    ys = grid.origin[1] + rows * grid.spacing[1]
    homes = ys[1:-1].searchsorted(places[:, 1], "right") * across
    homes += xs[1:-1].searchsorted(places[:, 0], "right")
    groups = rows_by_code(homes, across * along)

    tiles = []
    for (j, i), chosen in zip(itertools.product(range(along), range(across)), groups, strict=True):
        heights = grid.heights[rows[j] : rows[j + 1] + 1, columns[i] : columns[i + 1] + 1]
        piece = grid.replace(heights=heights, origin=(xs[i], ys[j], grid.origin[2]))
        (x0, x1), (y0, y1) = _reach(xs, i), _reach(ys, j)
        tile: dict[str, Any] = {"instances": instances[chosen], "water": piece}
        if ground is not None:
            paint = {name: _layer_over(layer, piece.bounds) for name, layer in layers.items()}
            tile |= {"ground": piece, "layers": MappingProxyType(paint)}
            tile["water"] = water and _water_over(water, ((x0, y0), (x1, y1)))
        tiles.append(tile)
    return tiles


def by_cell(places: FloatArray, size: tuple[float, float]) -> tuple[FloatArray, list[IndexArray]]:
    """The (column, row) of each square from the world's origin that has places, and their rows."""
    cells = np.floor(places[:, :2] / size) + 0.0  # never -0
    (xs, column), (ys, row) = (np.unique(axis, return_inverse=True) for axis in cells.T)
    used, codes = np.unique(row * len(xs) + column, return_inverse=True)
    require_room(f"{len(used)} cells", len(used), _BYTES_A_TILE)
    row, column = np.divmod(used, max(len(xs), 1))
    return np.column_stack([xs[column], ys[row]]), rows_by_code(codes, len(used))


def rows_by_code(codes: IndexArray, count: int) -> list[IndexArray]:
    """The rows that have each code from 0 to `count` - 1, in their order."""
    ends = np.bincount(codes, minlength=count).cumsum()
    return np.split(np.argsort(codes, kind="stable"), ends[:-1]) if count else []


def _edges(grid: Heightfield, axis: int, side: float) -> IndexArray:
    """The samples along X or Y at which tiles start, and the last."""
    last, spacing = grid.heights.shape[1 - axis] - 1, grid.spacing[axis]
    squares = math.floor(side / spacing + _SLACK)
    if squares < 1:
        raise ParameterError(f"size must be at least the spacing of {spacing:g} cm, got {side:g}")
    return np.append(np.arange(0, last, min(squares, last)), last)


def _reach(edges: FloatArray, tile: int) -> tuple[float, float]:
    """A tile on the border also takes what lies beyond it."""
    is_first, is_last = tile == 0, tile == len(edges) - 2
    return -math.inf if is_first else edges[tile], math.inf if is_last else edges[tile + 1]


def _water_over(water: Heightfield, bounds: Bounds) -> Heightfield | None:
    if not (found := _window(water.bounds, water.heights.shape, bounds)):
        return None
    rows, columns = found
    corner = np.add(water.origin, (*np.multiply((columns.start, rows.start), water.spacing), 0))
    return water.replace(heights=water.heights[rows, columns], origin=corner)


def _layer_over(layer: Mask, bounds: Bounds) -> Mask:
    if not (found := _window(layer.bounds, layer.values.shape, bounds)):
        return Mask(np.zeros((2, 2)), bounds)
    rows, columns = found
    corners = np.array([(columns.start, rows.start), (columns.stop - 1, rows.stop - 1)])
    spacing = np.array(placement_of(layer)[1])
    places = layer.bounds[0] + corners * spacing
    is_on_edge = np.abs(places - bounds) <= _SLACK * spacing
    return Mask(layer.values[rows, columns], np.where(is_on_edge, bounds, places))


def _window(whole: Bounds, shape: tuple[int, ...], bounds: Bounds) -> tuple[slice, slice] | None:
    """The fewest rows and columns of a grid that cover its part of `bounds`, if it has one."""
    spans = []
    for axis in 1, 0:
        last, start, end = shape[1 - axis] - 1, whole[0][axis], whole[1][axis]
        low, high = (np.clip((at[axis] - start) / (end - start), 0, 1) * last for at in bounds)
        first, final = math.floor(low + _SLACK), math.ceil(high - _SLACK)
        if first >= final:
            return None
        spans.append(slice(first, final + 1))
    return spans[0], spans[1]
