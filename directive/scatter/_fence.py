"""Panels from post to post, beside a spline."""

from __future__ import annotations

import math
from typing import Literal, TypeAlias, get_args

import numpy as np

from .. import _core
from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.spline import Spline, polyline_of
from .._model.transforms import adopt_transforms
from .._support.checks import number_within, require_choice, require_type
from .._support.limits import require_room
from .._support.public import public
from .._support.types import BoolArray, FloatArray, IndexArray

Pivot: TypeAlias = Literal["start", "center"]

_CORNER = 0.9  # the cosine of the turn, about 26 degrees, that gets a post of its own
_LEAST_STEP = 1e-3  # cm; a shorter one has no direction worth following
_PANEL_BYTES = 100  # a transform's ten doubles, an id and working space


@public("directive.scatter")
def fence(
    spline: Spline,
    panel_length: float,
    *,
    offset: float = 0.0,
    ground: Heightfield | None = None,
    pivot: Pivot = "start",
    mesh: str | None = None,
) -> Instances:
    """Line a spline with panels, each of which ends exactly where the next begins.

    Posts stand at the ends and at sharp corners, and evenly between those, as near `panel_length`
    apart as a whole number of panels allows. Each panel's X axis points at the next post, and its X
    scale stretches it to reach. A closed spline gives a closed fence.

    Parameters
    ----------
    panel_length
        Of the mesh along its X axis, in centimetres.
    offset
        How far to the spline's right the fence runs; negative for the left. Inside a bend that is
        tighter than this, the fence cuts the corner.
    ground
        Posts stand on this, and otherwise at the spline's height. Give it here: draping the panels
        afterwards would open gaps.
    pivot
        Where the mesh has its origin: at the end that X points away from, or halfway along.

    Examples
    --------
    >>> panels = fence(Spline([(0, 0, 0), (660, 0, 0)]), 200.0, offset=300.0)
    >>> len(panels), panels.transforms[1]
    (3, Transforms((220, 300, 0), (0, 0, 0), (1.1, 1, 1)))
    """
    require_type("spline", spline, Spline)
    length = number_within("panel_length", panel_length, 1e-2)
    require_choice("pivot", pivot, get_args(Pivot))
    line, is_corner = _beside(spline, number_within("offset", offset, -1e12, 1e12))
    posts = _posts(line, is_corner, length, least=3 if spline.closed else 1)
    if ground is not None:
        posts = require_type("ground", ground, Heightfield).drape(posts, outside="clamp")
    starts, ends = posts[:-1], posts[1:]
    scale = np.ones(starts.shape)
    scale[:, 0] = _lengths(starts, ends) / length
    _, rotation = _core.transforms_facing(starts, ends, (0, 0, 1), False, None)
    location = _core.scalar_mix(starts, ends, 0.5 if pivot == "center" else 0.0, None)
    return Instances(adopt_transforms(location, rotation, scale), mesh=mesh)


def _lengths(starts: FloatArray, ends: FloatArray) -> FloatArray:
    return _core.vector_direction_and_distance(starts, ends)[1]


def _steps(line: FloatArray) -> FloatArray:
    """The length of each piece of a polyline, on the map."""
    flat = line * (1, 1, 0)
    return _lengths(flat[:-1], flat[1:])


def _beside(spline: Spline, offset: float) -> tuple[FloatArray, BoolArray]:
    """The polyline that runs `offset` to the right, and which of its points are corners."""
    line = polyline_of(spline) if len(spline.points) else spline.points
    line = np.concatenate([line[:1], line[1:][_steps(line) > _LEAST_STEP]])
    if len(line) < 2:
        return line[:0], np.zeros(0, bool)
    ahead = np.diff(line[:, :2], axis=0) / _steps(line)[:, None]
    if spline.closed:
        line[-1], ends = line[0], (ahead[-1:], ahead[:1])
    else:
        ends = ahead[:1], ahead[-1:]
    before, after = np.concatenate([ends[0], ahead]), np.concatenate([ahead, ends[1]])
    cosine = before[:, 0] * after[:, 0] + before[:, 1] * after[:, 1]
    rows, shifts = _shifts(before, after, cosine, offset)
    first = 1 if spline.closed and rows[1] == 0 else 0  # a loop has its first corner at both ends
    line, cosine = line[rows[first:]], cosine[rows[first:]]
    line[:, :2] += shifts[first:]

    # Inside a tight bend the line makes a loop, all of which is too close to the spline.
    is_clear = spline.closest(line).distance >= 0.999 * abs(offset)
    follows_gap = np.append(False, ~is_clear[:-1])
    line, is_corner = line[is_clear], ((cosine < _CORNER) | follows_gap)[is_clear]
    if spline.closed and len(line) and not is_clear[0]:
        line, is_corner = np.concatenate([line, line[:1]]), np.append(is_corner, True)
    return line, is_corner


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


def _posts(line: FloatArray, is_corner: BoolArray, gap: float, least: int) -> FloatArray:
    along = np.cumsum(np.append(0, _steps(line)))
    if along[-1] <= _LEAST_STEP:
        return line[:0]
    stops = _stops(along, is_corner, gap)
    runs = np.diff(stops)
    counts = np.maximum(np.floor(runs / gap + 0.5), math.ceil(least / len(runs)))
    require_room("the result", [counts.sum()], _PANEL_BYTES)
    panels = counts.astype(np.int64)
    run = np.repeat(np.arange(len(runs)), panels)
    nth = np.arange(len(run)) - (np.cumsum(panels) - panels)[run]
    places = stops[run] + runs[run] * (nth / panels[run])

    piece = np.searchsorted(along[:-1], places, side="right") - 1
    share = (places - along[piece]) / (along[piece + 1] - along[piece])
    posts = _core.scalar_mix(line[piece], line[piece + 1], share[:, None], None)
    return np.concatenate([posts, line[-1:]])


def _stops(along: FloatArray, is_corner: BoolArray, gap: float) -> FloatArray:
    """The distances that must have a post. A corner that would leave a sliver goes without."""
    corners = along[is_corner]
    is_apart = (np.diff(corners, prepend=0) > gap / 10) & (along[-1] - corners > gap / 10)
    return np.concatenate([[0], corners[is_apart], along[-1:]])
