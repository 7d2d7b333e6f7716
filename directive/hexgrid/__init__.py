"""Hex cells, as axial (q, r) coordinates. `HexLayout` gives them a place in the world.

Cells are int32 with a last axis of 2. Any whole numbers are accepted for them. A row that is not
whole, or whose result does not fit int32, is a ValueError that names it.
"""

from __future__ import annotations

from typing import Literal, TypeAlias, cast

from .. import _core
from .._support.types import ArrayLike, CellArray, IndexArray

__all__ = [
    "Orientation",
    "distance",
    "from_offset",
    "hexagon",
    "line",
    "neighbors",
    "rectangle",
    "ring",
    "to_offset",
]

Orientation: TypeAlias = Literal["pointy_top", "flat_top"]
"""Whether a cell has a corner or a side towards local Y."""


def rectangle(
    dimensions: ArrayLike, *, orientation: Orientation = "pointy_top", out: CellArray | None = None
) -> CellArray:
    """The cells of a map of (columns, rows), row by row, starting at (0, 0).

    Odd rows are shifted by half a cell, or odd columns if the tops are flat.

    Examples
    --------
    >>> rectangle((2, 3)).tolist()
    [[0, 0], [1, 0], [0, 1], [1, 1], [-1, 2], [0, 2]]
    """
    return _core.hexgrid_rectangle(dimensions, orientation, out)


def hexagon(radius: int, *, center: ArrayLike = (0, 0), out: CellArray | None = None) -> CellArray:
    """The 1 + 3 radius (radius + 1) cells within `radius` steps of a cell, by r and then by q.

    Examples
    --------
    >>> hexagon(1).tolist()
    [[0, -1], [1, -1], [-1, 0], [0, 0], [1, 0], [-1, 1], [0, 1]]
    """
    return _core.hexgrid_hexagon(radius, center, out)


def ring(radius: int, *, center: ArrayLike = (0, 0), out: CellArray | None = None) -> CellArray:
    """The 6 radius cells exactly that many steps from a cell, each next to the one before.

    A radius of 0 gives the centre.

    Examples
    --------
    >>> ring(1).tolist()
    [[-1, 1], [0, 1], [1, 0], [1, -1], [0, -1], [-1, 0]]
    """
    return _core.hexgrid_ring(radius, center, out)


def line(
    start: ArrayLike,
    end: ArrayLike,
    *,
    symmetric: bool = False,
    out: CellArray | None = None,
    both_sides: bool = False,
) -> CellArray:
    """The cells along the straight line between two, both included, each next to the one before.

    Parameters
    ----------
    symmetric
        Where a line runs exactly between two cells it takes the one that the plugin takes, and the
        way back may take the other. With this, both ways have the cells of the line from the end
        with the lower r. `HexMap.visible` has a tie rule of its own.
    both_sides
        Take both cells there, so that there may be more than one for each step. The way back then
        has the same cells.

    Examples
    --------
    >>> line((0, 0), (3, -1)).tolist()
    [[0, 0], [1, 0], [2, -1], [3, -1]]
    >>> line((0, 0), (1, 1), both_sides=True).tolist()
    [[0, 0], [0, 1], [1, 0], [1, 1]]
    """
    return _core.hexgrid_line(start, end, symmetric, both_sides, out)


def neighbors(cells: ArrayLike, *, out: CellArray | None = None) -> CellArray:
    """The six cells around each, shape (..., 6, 2), in the order of the example.

    Examples
    --------
    >>> neighbors((0, 0)).tolist()
    [[1, 0], [1, -1], [0, -1], [-1, 0], [-1, 1], [0, 1]]
    """
    return cast(CellArray, _core.hexgrid_neighbors(cells, out, True))


def distance(a: ArrayLike, b: ArrayLike, *, out: IndexArray | None = None) -> IndexArray:
    """The least number of steps between cells, as int64. Leading axes broadcast.

    Examples
    --------
    >>> distance((0, 0), [(2, -2), (2, 2)]).tolist()
    [2, 4]
    """
    return cast(IndexArray, _core.hexgrid_distance(a, b, out, True))


def to_offset(
    cells: ArrayLike, *, orientation: Orientation = "pointy_top", out: CellArray | None = None
) -> CellArray:
    """Convert cells to their (column, row) in a map that is laid out like `rectangle`.

    Examples
    --------
    >>> to_offset([(-1, 2), (0, -1)]).tolist()
    [[0, 2], [-1, -1]]
    """
    return cast(CellArray, _core.hexgrid_to_offset(cells, orientation, out, True))


def from_offset(
    offsets: ArrayLike, *, orientation: Orientation = "pointy_top", out: CellArray | None = None
) -> CellArray:
    """Convert (column, row) to cells: the inverse of `to_offset`.

    Examples
    --------
    >>> from_offset((0, 2)).tolist()
    [-1, 2]
    """
    return cast(CellArray, _core.hexgrid_from_offset(offsets, orientation, out, True))
