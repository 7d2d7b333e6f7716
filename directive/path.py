"""Places along a polyline, by the share of its length."""

from __future__ import annotations

from typing import overload

from . import _core
from ._model.instances import Instances, transforms_of
from ._model.transforms import Transforms, interpolate, parts_of, refuse_out
from ._support.checks import require_finite
from ._support.types import ArrayLike, FloatArray, PointsLike

__all__ = ["sample"]


@overload
def sample(
    points: Transforms | Instances, alpha: ArrayLike, *, closed: bool = ...
) -> Transforms: ...
@overload
def sample(
    points: ArrayLike, alpha: ArrayLike, *, closed: bool = ..., out: FloatArray | None = ...
) -> FloatArray: ...
def sample(
    points: PointsLike,
    alpha: ArrayLike,
    *,
    closed: bool = False,
    out: FloatArray | None = None,
) -> FloatArray | Transforms:
    """Sample the path through some points, so that equal steps of alpha cover equal distances.

    Parameters
    ----------
    points
        At least one, all finite: shape (N, 3), or N `Transforms` or `Instances`, which give
        `Transforms`. Their rotations blend by the shorter way, and their scales in a straight line.
    alpha
        Of any shape. 0 is the first point and 1 the last; beyond those it is clamped. One that is
        not finite gives NaN.
    closed
        Adds a leg from the last point to the first. Alpha then wraps around.

    Returns
    -------
    ndarray, shape (..., 3), or Transforms

    Examples
    --------
    >>> sample([(0, 0, 0), (100, 0, 0), (100, 300, 0)], [0.125, 0.5]).tolist()
    [[50.0, 0.0, 0.0], [100.0, 100.0, 0.0]]
    """
    if not isinstance(points, _core.Located):
        return _core.path_sample(points, alpha, closed, out)
    refuse_out(out)
    stops = transforms_of(points)
    before, after, blend = _core.path_locate(stops, alpha, closed)
    _, rotation, scale = parts_of(stops)
    require_finite("rotation", rotation)
    require_finite("scale", scale)
    return interpolate(stops[before], stops[after], blend)
