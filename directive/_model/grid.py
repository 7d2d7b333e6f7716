"""Where a heightfield's samples lie."""

import math

import numpy as np

from .. import _core
from .._core import ParameterError
from .._support.checks import integer_row, pair
from .._support.types import ArrayLike, PointsLike


def as_shape(shape: object) -> tuple[int, int]:
    rows, columns = map(int, integer_row("shape", shape, 2).tolist())
    if min(rows, columns) < 2:
        raise ParameterError(f"shape must be at least (2, 2), got {shape!r:.80}")
    return rows, columns


def covering(
    low: float, high: float, origin: float, spacing: float, count: int
) -> tuple[float, slice]:
    """The samples of an axis that span from low to high, and the place of the first."""
    offsets = np.arange(count) * spacing
    first = int(np.searchsorted(origin + offsets[1:-1], low, side="right"))
    start = float(origin + offsets[first])
    return start, slice(first, first + 2 + int(np.searchsorted(start + offsets[1:], high)))


def respaced(spacing: float, old: int, new: int) -> float:
    """The spacing at which `new` squares span no less than `old` ones do."""
    span = old * spacing
    nearest = spacing if new == old else span / new
    return nearest if new * nearest >= span else math.nextafter(nearest, math.inf)


def as_placement(
    origin: PointsLike, spacing: ArrayLike
) -> tuple[tuple[float, float, float], tuple[float, float]]:
    corner = _core.as_point("origin", origin)
    gaps = pair("spacing", spacing, 1e-6, 1e12, "2 numbers")
    if any(abs(at) > 2.0**40 * gap for at, gap in zip(corner, gaps, strict=False)):
        raise ParameterError(f"origin must be within 1e12 spacings of 0, got {corner}")
    return corner, gaps


def diagonal(spacing: tuple[float, float]) -> float:
    """Of a square: the surface at a point rests on samples up to this far away."""
    return math.sqrt(spacing[0] * spacing[0] + spacing[1] * spacing[1])
