"""Which footprints come too near to splines, on the map."""

from collections.abc import Sequence

import numpy as np

from .. import _core
from .._model.network import distance_to_any, segments_of
from .._model.spline import Spline
from .._support.limits import require_room
from .._support.types import BoolArray, FloatArray

_GRACE = 0.01  # cm by which a footprint may come too near, and by which a chord may miss its curve
_MOST_CHORDS = 4096  # of a segment, which is enough for one of 10 km


def are_within(shapes: FloatArray, splines: Sequence[Spline], clearance: float) -> BoolArray:
    """Of rows as `footprints.place` gives them. Each of the splines must have points.

    Its middle's distance decides for a disc, and for a box that is well inside or well outside.
    """
    _, _, cosine, sine, half_x, half_y = shapes.T
    has_room, is_box = half_x > 0, (cosine != 0) | (sine != 0)
    inner = np.minimum(half_x, half_y)
    with np.errstate(all="ignore"):  # of rows that take no room
        outer = np.where(is_box, np.sqrt(half_x * half_x + half_y * half_y), half_x)
    reach = clearance + outer.max(where=has_room, initial=0) + _GRACE
    spare = distance_to_any(splines, shapes[:, :2], reach) - (clearance - _GRACE)
    is_within: BoolArray = has_room & (spare < inner)
    if len(doubtful := np.flatnonzero(has_room & ~is_within & (spare < outer))):
        corridor = _corridor(splines, max(clearance - _GRACE, 1e-9))  # 0 would take no room
        is_within[doubtful] = _core.footprints_blocked(shapes[doubtful], corridor)
    return is_within


def _corridor(splines: Sequence[Spline], radius: float) -> FloatArray:
    """Footprints that cover what is within `radius`: a box along each chord, and discs between."""
    starts, ends, is_last = _chords(splines)
    way = ends - starts
    length = np.sqrt(way[:, 0] * way[:, 0] + way[:, 1] * way[:, 1])
    boxes = np.full((len(way), 6), radius)
    boxes[:, :2], boxes[:, 4] = starts + way / 2, length / 2
    boxes[:, 2:4] = way / np.where(length > 0, length, 1)[:, None]
    joints = np.concatenate([starts, ends[is_last]])
    discs = np.full((len(joints), 6), radius)
    discs[:, :2], discs[:, 2:4] = joints, 0
    return np.concatenate([boxes, discs])


def _chords(splines: Sequence[Spline]) -> tuple[FloatArray, FloatArray, BoolArray]:
    """Their starts and ends, and whether each is its segment's last.

    Over a step h, a curve leaves its chord by at most h² / 8 times its greatest acceleration.
    """
    cubics = segments_of(splines)[..., :2]
    a, b = cubics[:, 0], cubics[:, 1]
    x, y = np.maximum(np.abs(2 * b), np.abs(6 * a + 2 * b)).T
    counts = np.ceil(np.sqrt((x + y) / (8 * _GRACE))).clip(1, _MOST_CHORDS).astype(np.int64)
    require_room("the splines' chords", (int(counts.sum()), 32))
    segment = np.repeat(np.arange(len(counts)), counts)
    step = np.arange(len(segment)) - (counts.cumsum() - counts)[segment]
    a, b, c, d = cubics[segment].swapaxes(0, 1)
    starts, ends = (
        ((a * t + b) * t + c) * t + d
        for t in ((at / counts[segment])[:, None] for at in (step, step + 1))
    )
    return starts, ends, step + 1 == counts[segment]
