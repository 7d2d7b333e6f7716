"""Which points lie in a polygon, or in any of many."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import ParameterError
from .._model.spline import Spline, polyline_of
from .._support.checks import locations_of, require_finite, row_list, rows
from .._support.limits import require_room
from .._support.types import BoolArray, FloatArray, IndexArray, PointsLike


def outline_of(polygon: object, name: str = "a spline") -> NDArray[Any]:
    """Its corners, shape (M, 2)."""
    if isinstance(polygon, Spline):
        if not polygon.closed:
            raise ParameterError(f"{name} must be closed to have an inside, got an open one")
        polygon = polyline_of(polygon)
    corners = row_list("polygon", locations_of(polygon), 2, 3)[:, :2]
    require_finite("polygon", corners)
    if len(corners) < 3:
        raise ParameterError(f"polygon must have at least 3 corners, got {len(corners)}")
    return corners


def inside_any(points: PointsLike, polygons: Sequence[Sequence[FloatArray]]) -> BoolArray:
    """A polygon is its outline and then its holes, each of shape (M, 2) or (M, 3).

    The polygons are halved again and again, and each half keeps only the points in its box.
    """
    given = rows("points", locations_of(points), 2, 3)
    require_room("a copy of points", given.shape[:-1], 3 * 8)
    boxes = np.array([_box_around(rings[0][:, :2]) for rings in polygons])
    found = np.zeros(given.size // given.shape[-1], bool)

    def search(group: IndexArray, chosen: IndexArray, x: FloatArray, y: FloatArray) -> None:
        low, high = boxes[group, 0].min(axis=0), boxes[group, 1].max(axis=0)
        kept = np.flatnonzero((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]))
        if not len(kept):
            return
        chosen, x, y = chosen[kept], x[kept], y[kept]
        if len(group) == 1:
            found[chosen] |= _inside_one(np.column_stack([x, y]), *polygons[group[0]])
            return
        longer = np.argmax(high / 2 - low / 2)
        for half in np.array_split(group[boxes[group, 0, longer].argsort()], 2):
            search(half, chosen, x, y)

    if polygons:
        x, y = (given[..., axis].astype(np.float64).ravel() for axis in (0, 1))
        search(np.arange(len(polygons)), np.arange(len(found)), x, y)
    return found.reshape(given.shape[:-1])[()]


def _inside_one(pairs: FloatArray, outline: FloatArray, *holes: FloatArray) -> BoolArray:
    is_inside = _core.scatter_inside(pairs, outline[:, :2])
    return is_inside & ~inside_any(pairs, [[hole] for hole in holes]) if holes else is_inside


def _box_around(outline: FloatArray) -> FloatArray:
    """With a margin for the rounding in the test of an edge."""
    low, high = np.array([(axis.min(), axis.max()) for axis in outline.T]).T
    return np.array([low - (high * 1e-6 - low * 1e-6), high])
