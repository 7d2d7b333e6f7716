"""Water at its shores. Beside dry land, which is NaN, a heightfield has no surface of its own."""

import numpy as np

from .._support.types import BoolArray, FloatArray, IndexArray
from .heightfield import Heightfield


def surface_at(water: Heightfield, places: FloatArray) -> FloatArray:
    """The world Z at points of shape (..., 2 or 3), or NaN. At shores the nearest sample counts."""
    (column, in_x), (row, in_y) = (_nearest(water, places[..., axis], axis) for axis in (0, 1))
    nearest = np.where(in_x & in_y, water.heights[row, column] + water.origin[2], np.nan)
    surface = water.height_at(places)
    np.copyto(surface, nearest, where=np.isnan(surface) & np.isfinite(nearest))
    return surface


def _nearest(grid: Heightfield, places: FloatArray, axis: int) -> tuple[IndexArray, BoolArray]:
    """Along X or Y: the nearest sample, and whether the place is over the grid."""
    last = grid.heights.shape[1 - axis] - 1
    with np.errstate(all="ignore"):
        steps = (places - grid.origin[axis]) / grid.spacing[axis]
    is_within = (steps > -1e-6) & (steps < last + 1e-6)
    return np.where(is_within, steps, 0).round().astype(np.int64), is_within


def to_the_shore(water: Heightfield) -> Heightfield:
    """One sample wider all round, so that its mesh runs into the bank and leaves no gap."""
    known = np.where(np.isfinite(water.heights), water.heights, np.nan)
    around = np.pad(known, 1, constant_values=np.nan)
    around = np.fmin(np.fmin(around[:-2], around[1:-1]), around[2:])
    around = np.fmin(np.fmin(around[:, :-2], around[:, 1:-1]), around[:, 2:])
    return water.replace(heights=np.where(np.isnan(known), around, known))
