"""Which samples of a grid lie near a spline, found without a look at the others.

No sample of a square is nearer to the spline than its centre is, less half its diagonal. So one
distance rules out a whole square, and those that remain are split again. The work follows the
spline's course, and not its bounding box.
"""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from .._support.types import BoolArray, Bounds, IndexArray
from .spline import Spline, closest_within

Samples: TypeAlias = tuple[IndexArray, IndexArray]
"""Rows and columns."""

_SPLIT = 4  # parts along each side of a square
_SQUARES_AT_A_TIME = 1 << 10


def samples_near(
    spline: Spline,
    reach: float,
    bounds: Bounds,
    spacing: tuple[float, float],
    shape: tuple[int, ...],
) -> Iterator[Samples]:
    """Every sample within `reach` in X and Y, and a few more, once each and in small batches."""
    (x, y), _ = bounds
    # Far more than rounding, and the search for the closest place, can put a distance off by.
    margin = 1e-5 * (reach + spline.length) + 1e-13 * float(np.abs(bounds).max())
    part_rows, part_columns = np.divmod(np.arange(_SPLIT**2), _SPLIT)

    def may_be_near(rows: IndexArray, columns: IndexArray, side: int) -> BoolArray:
        half = (side - 1) / 2
        centres = np.stack([x + (columns + half) * spacing[0], y + (rows + half) * spacing[1]], 1)
        limit = reach + margin + half * math.hypot(*spacing)
        return np.isfinite(closest_within(spline, centres, True, limit).distance)

    def search(rows: IndexArray, columns: IndexArray, side: int) -> Iterator[Samples]:
        """Squares are given by their first samples."""
        if side == 1:
            yield rows, columns
            return
        near, step = np.flatnonzero(may_be_near(rows, columns, side)), side // _SPLIT
        for first in range(0, len(near), _SQUARES_AT_A_TIME):
            chosen = near[first : first + _SQUARES_AT_A_TIME, None]
            down, across = rows[chosen] + step * part_rows, columns[chosen] + step * part_columns
            on_grid = (down < shape[0]) & (across < shape[1])
            yield from search(down[on_grid], across[on_grid], step)

    whole = _SPLIT
    while whole < max(shape):
        whole *= _SPLIT
    return search(np.zeros(1, np.int64), np.zeros(1, np.int64), whole)
