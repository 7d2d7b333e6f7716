"""How far points are from splines, polygons and other points, and which lie within them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _core
from .._model.lines import as_splines, straight_spline
from .._model.network import distance_to_any
from .._model.spline import Spline, closest_within
from .._support import geo
from .._support.checks import (
    common_shape,
    locations_of,
    require_rows,
    rows,
)
from .._support.limits import require_room, within_limit
from .._support.public import public
from .._support.types import ArrayLike, BoolArray, FloatArray, PointsLike
from ._regions import inside_any, outline_of


@public("directive.scatter")
def distance(points: PointsLike, others: Spline | Sequence[Spline] | PointsLike) -> FloatArray:
    """Measure from each point to a spline, to the nearest of a list of them, or of other points.

    Points have shape (..., 2) or (..., 3). One that is not finite gives NaN, and among `others` is
    passed over. With no others, the distance is infinite.

    `others` may also be anything with a `__geo_interface__`, such as Shapely's geometries. Within a
    polygon the distance is 0.

    Examples
    --------
    >>> distance([(0, 0), (30, 40)], [(0, 0, 999), (500, 0, 0)]).tolist()
    [0.0, 50.0]
    """
    return _distance(points, others, None)


@public("directive.scatter")
def near(
    points: PointsLike,
    others: Spline | Sequence[Spline] | PointsLike,
    radius: ArrayLike,
) -> BoolArray:
    """Whether each point's `distance` is at most `radius`: one for all, or one for each point.

    This is much faster than `distance` where most points are far away.

    Examples
    --------
    >>> near([(50, 30), (50, 31)], Spline([(0, 0, 0), (100, 0, 0)]), 30.0).tolist()
    [True, False]
    """
    radii = within_limit("radius", radius)
    require_rows("radius", np.isfinite(radii) & (radii >= 0), radii, "finite and at least 0")
    reach = min(float(radii.max(initial=0)), 1e300) * 1.01 + 1e-100
    distances = _distance(points, others, reach)
    shape = common_shape(points=np.shape(distances), radius=radii.shape)
    require_room("the result", shape, 1)
    return distances <= radii


@public("directive.scatter")
def inside(points: PointsLike, polygon: Spline | Sequence[Spline] | PointsLike) -> BoolArray:
    """Whether each point lies in a polygon, shape (M, 2) or (M, 3), or in a closed spline.

    The polygon may be concave and wound either way. Where it crosses itself, the even-odd rule
    holds. Like bounds, it has its edges on the -X and -Y sides and not the others, so polygons that
    share edges share no point. Of a list of closed splines, a point must lie in at least one.

    Anything with a `__geo_interface__` will do too, such as Shapely's polygons. Holes are outside.

    Examples
    --------
    >>> inside([(0, 0), (20, 20), (60, 60)], [(0, 0), (100, 0), (0, 100)]).tolist()
    [True, True, False]
    """
    if (splines := as_splines("polygon", polygon)) is not None:
        outlines = [[outline_of(spline, f"polygon[{i}]")] for i, spline in enumerate(splines)]
        return inside_any(points, outlines)
    if (shapes := geo.shapes_of("polygon", polygon)) is not None:
        if shapes.points or not all(map(geo.is_ring, shapes.lines)):
            raise ValueError(
                "polygon must have an inside, got a geometry with points or open lines"
            )
        return inside_any(points, shapes.polygons + [[ring] for ring in shapes.lines])
    return _core.scatter_inside(points, outline_of(polygon))


def _distance(points: Any, others: Any, reach: float | None) -> FloatArray:
    """What is out of `reach` gives NaN or infinity."""
    flat = rows("points", locations_of(points), 2, 3)[..., :2]
    if (shapes := geo.shapes_of("others", others)) is not None:
        return _distance_to_shapes(flat, shapes, reach)
    splines = [others] if isinstance(others, Spline) else as_splines("others", others)
    curves = [spline for spline in splines or () if len(spline.points)]
    if len(curves) == 1:
        return closest_within(curves[0], flat, True, reach).distance
    if curves:
        return distance_to_any(curves, flat, reach)
    given = locations_of(others) if splines is None else np.empty((0, 2))
    pairs = within_limit("others", rows("others", given, 2, 3)[..., :2]).reshape(-1, 2)
    return _core.scatter_distance(flat, pairs, reach)


def _distance_to_shapes(flat: FloatArray, shapes: geo.Shapes, reach: float | None) -> FloatArray:
    distances = _distance(flat, list(map(straight_spline, shapes.all_lines())), reach)
    if shapes.points:
        spots = np.concatenate([point[:, :2] for point in shapes.points])
        distances = np.fmin(distances, _distance(flat, spots, reach))
    return np.where(inside_any(flat, shapes.polygons), 0.0, distances)[()]
