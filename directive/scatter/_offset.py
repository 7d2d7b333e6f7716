"""The polyline that runs beside a spline."""

from typing import NamedTuple

import numpy as np

from .. import _core
from .._model.spline import Spline, cubics_of, polyline_of
from .._support.types import BoolArray, FloatArray, IndexArray

LEAST_STEP = 1e-3  # cm; a shorter one has no direction worth following

_CORNER = 0.9  # the cosine of the turn, about 26 degrees, that makes a corner
_STEPS = 64  # for each segment


class Line(NamedTuple):
    points: FloatArray
    is_corner: BoolArray
    segments: IndexArray
    """For each point, the spline's segment that it starts or lies by."""


def lengths(starts: FloatArray, ends: FloatArray) -> FloatArray:
    return _core.vector_direction_and_distance(starts, ends)[1]


def steps(points: FloatArray) -> FloatArray:
    """The length of each piece of a polyline, on the map."""
    flat = points * (1, 1, 0)
    return lengths(flat[:-1], flat[1:])


def beside(spline: Spline, offset: float, *, is_local: bool) -> Line:
    """`offset` to the right. If `is_local`, a segment that does not bend keeps every bit."""
    line = polyline_of(spline, _STEPS) if len(spline.points) else spline.points
    if is_local and len(line):
        line[::_STEPS] = cubics_of(spline)[:, 9:]
    kept = np.flatnonzero(np.append(len(line) > 0, steps(line) > LEAST_STEP))
    if len(kept) < 2:
        return Line(line[:0], np.zeros(0, bool), kept[:0])
    line, segments = line[kept], np.minimum(kept, kept[-1] - 1) // _STEPS
    ahead = np.diff(line[:, :2], axis=0) / steps(line)[:, None]
    if spline.closed:
        line[-1], ends = line[0], (ahead[-1:], ahead[:1])
    else:
        ends = ahead[:1], ahead[-1:]
    before, after = np.concatenate([ends[0], ahead]), np.concatenate([ahead, ends[1]])
    if is_local:
        at = np.flatnonzero(kept % _STEPS == 0)
        tangents = _smooth_tangents(spline)[kept[at] // _STEPS]
        is_smooth = np.isfinite(tangents[:, 0])
        before[at[is_smooth]] = after[at[is_smooth]] = tangents[is_smooth]
    cosine = before[:, 0] * after[:, 0] + before[:, 1] * after[:, 1]
    rows, shifts = _shifts(before, after, cosine, offset)
    first = 1 if spline.closed and rows[1] == 0 else 0  # a loop has its first corner at both ends
    rows = rows[first:]
    line, cosine = line[rows], cosine[rows]
    line[:, :2] += shifts[first:]

    # Inside a tight bend the line makes a loop, all of which is too close to the spline.
    is_clear = spline.closest(line).distance >= 0.999 * abs(offset)
    is_corner = (cosine < _CORNER) | np.append(False, ~is_clear[:-1])
    clear = Line(line[is_clear], is_corner[is_clear], segments[rows][is_clear])
    if not spline.closed or is_clear[0] or not is_clear.any():
        return clear
    return Line(
        np.concatenate([clear.points, clear.points[:1]]),
        np.append(clear.is_corner, True),
        np.append(clear.segments, clear.segments[-1]),
    )


def _smooth_tangents(spline: Spline) -> FloatArray:
    """Unit vectors on the map, where each segment starts and the last ends. NaN at a kink.

    The pieces on either side of a point turn when a segment bends, and its tangent need not.
    """
    a, b, c, _ = (cubics_of(spline)[:-1].reshape(-1, 4, 3) * (1, 1, 0)).swapaxes(0, 1)
    with np.errstate(all="ignore"):
        leaving, arriving = (
            way[:, :2] / lengths(np.zeros(3), way)[:, None] for way in (c, 3 * a + 2 * b + c)
        )
    after = np.concatenate([leaving, leaving[:1] if spline.closed else arriving[-1:]])
    before = np.concatenate([arriving[-1:] if spline.closed else leaving[:1], arriving])
    is_smooth = before[:, 0] * after[:, 0] + before[:, 1] * after[:, 1] > 1 - 1e-12
    return np.where(is_smooth[:, None], after, np.nan)


def _shifts(
    before: FloatArray, after: FloatArray, cosine: FloatArray, offset: float
) -> tuple[IndexArray, FloatArray]:
    """The way from each point to its mitre; or around the outside of a hairpin, to two corners."""
    right_before, right_after = (way[:, ::-1] * (-offset, offset) for way in (before, after))
    mitre = (right_before + right_after) / np.maximum(1 + cosine, 0.125)[:, None]
    turns_away = right_before[:, 0] * after[:, 0] + right_before[:, 1] * after[:, 1] <= 0
    is_hairpin = turns_away & (cosine < -0.25) & (offset != 0)
    rows = np.repeat(np.arange(len(cosine)), 1 + is_hairpin)
    corners = right_before + abs(offset) * before, right_after - abs(offset) * after
    shifts = mitre[rows]
    shifts[is_hairpin[rows]] = np.stack(corners, axis=1)[is_hairpin].reshape(-1, 2)
    return rows, shifts
