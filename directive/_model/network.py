"""Many splines as one, so that a point's distance from them all takes a single search."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from .. import _core
from .._support.limits import require_room
from .._support.types import FloatArray, IndexArray
from .mask import adopt_mask
from .spline import Spline, cubics_of

_BYTES_A_SEGMENT = 600  # two copies of its cubic, and its share of the tree
_POINTS_A_SAMPLE = 32  # of a sieve
_FEWEST_TO_SIEVE = 4096


def segments_of(splines: Sequence[Spline]) -> FloatArray:
    """The cubics of them all, shape (N, 4, 3). Each must have points."""
    tables = [cubics_of(spline) for spline in splines]
    counts = [len(table) for table in tables]
    require_room("the splines' segments", sum(counts), _BYTES_A_SEGMENT)
    cubics = np.concatenate(tables).reshape(-1, 4, 3)
    cubics[np.cumsum(counts) - 1, :3] = 0  # a spline's end is a segment that stays there
    return cubics


def distance_to_any(
    splines: Sequence[Spline], points: FloatArray, reach: float | None
) -> FloatArray:
    """The least of the distances that `closest_within` gives from pairs. Each must have points.

    That search asks of segments neither that they join nor that they come in order. So they are
    pooled, in the order that gives its tree the tightest boxes.
    """
    cubics = segments_of(splines)
    order = _by_place(cubics[:, 3, :2])
    pooled = cubics[np.append(order, 0)].reshape(-1, 12)  # any point of theirs will do for an end
    unused, boxes = np.zeros(len(pooled) + 1), _core.spline_tree(pooled, 1)

    def search(pairs: FloatArray, within: float | None) -> FloatArray:
        return _core.spline_closest(pooled, 1, unused, boxes, True, pairs, within)[0]

    if reach is None or points.size < 2 * _FEWEST_TO_SIEVE:
        return search(points, reach)
    return _sieved(search, points, reach, cubics[..., :2])


def _sieved(
    search: Callable[[FloatArray, float], FloatArray],
    points: FloatArray,
    reach: float,
    cubics: FloatArray,
) -> FloatArray:
    """Search only for the points that the distances on a coarse grid do not rule out.

    A distance changes no faster than the place does. So a blend of the distances at a square's
    corners exceeds that of a point in it by at most half the diagonal.
    """
    with np.errstate(all="ignore"):
        starts, spans = cubics[:, 3], np.abs(cubics[:, :3]).sum(axis=1) + reach
        low, high = (starts - spans).min(axis=0), (starts + spans).max(axis=0)
        samples = points.size / 2 / _POINTS_A_SAMPLE
        side = max(np.sqrt((high - low).prod() / samples), (high - low).max() / samples)
    if not 1e-9 * max(*abs(low), *abs(high), 1) < side < 1e20:  # or rounding would matter
        return search(points, reach)
    xs, ys = (a + side * np.arange((b - a) // side + 2) for a, b in zip(low, high, strict=True))
    half = 0.51 * math.hypot(side, side)
    coarse = search(np.stack(np.meshgrid(xs, ys), axis=-1), reach + 2 * half)
    distances = adopt_mask(coarse, ((xs[0], ys[0]), (xs[-1], ys[-1]))).at(points, outside=math.nan)
    may_be_near = distances <= reach + half
    distances.fill(math.nan)
    distances[may_be_near] = search(points[may_be_near], reach)
    return distances


def _by_place(places: FloatArray) -> IndexArray:
    """The order of a k-d tree's leaves: each block is halved across its longer side."""
    count = len(places)
    block = 1 << (count - 1).bit_length()
    padded = np.full((2, block), np.nan)  # which sorts last
    padded[:, :count] = places.T / 2  # so that no span overflows
    order = np.arange(block)
    while block > 4:
        blocks = order.reshape(-1, block)
        x, y = both = padded[:, blocks]
        width, height = np.fmax.reduce(both, axis=2) - np.fmin.reduce(both, axis=2)
        ranks = np.argsort(
            np.where(np.greater(height, width)[:, None], y, x), axis=1, kind="stable"
        )
        order = np.take_along_axis(blocks, ranks, axis=1).ravel()
        block //= 2
    return order[:count]
