"""Panels from post to post, beside a spline."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Literal, TypeAlias, get_args

import numpy as np

from .. import _core
from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.lines import splines_of
from .._model.spline import Spline
from .._model.transforms import adopt_transforms
from .._support.checks import number_within, require_choice, require_type, seed_bits
from .._support.limits import require_room
from .._support.public import public
from .._support.types import FloatArray, IndexArray
from ._offset import LEAST_STEP, Line, beside, lengths, steps

Pivot: TypeAlias = Literal["start", "center"]

_FENCE = int.from_bytes(b"fence", "big")
_GRAIN = 2.0**-26  # cm; sums of its multiples are exact for 1,300 km
_PANEL_BYTES = 100  # a transform's ten doubles, an id and working space


@public("directive.scatter")
def fence(
    spline: Spline | Iterable[Spline],
    panel_length: float,
    *,
    offset: float = 0.0,
    ground: Heightfield | None = None,
    pivot: Pivot = "start",
    mesh: str | None = None,
    seed: int | None = None,
) -> Instances:
    """Line a spline with panels, each of which ends exactly where the next begins.

    Posts stand at the ends and at sharp corners, and evenly between those, as near `panel_length`
    apart as a whole number of panels allows. Each panel's X axis points at the next post, and its X
    scale stretches it to reach. A closed spline gives a closed fence.

    Parameters
    ----------
    spline
        One, or a list of them.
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
    seed
        Without one, panels are numbered, and moving a point of the spline shifts nearly all. With
        one, every point gets a post and ids are hashed, so only the segments that bend change.
        Each then has at least one panel, so keep the points a few panels apart.

    Examples
    --------
    >>> panels = fence(Spline([(0, 0, 0), (660, 0, 0)]), 200.0, offset=300.0)
    >>> len(panels), panels.transforms[1]
    (3, Transforms((220, 300, 0), (0, 0, 0), (1.1, 1, 1)))
    """
    splines = splines_of("spline", spline)
    length = number_within("panel_length", panel_length, 1e-2)
    require_choice("pivot", pivot, get_args(Pivot))
    offset = number_within("offset", offset, -1e12, 1e12)
    key = None if seed is None else seed_bits(seed)
    panels, labels, count = [np.empty((0, 2, 3))], [np.empty((0, 5))], 0
    for one in splines:
        line = beside(one, offset, is_local=key is not None)
        posts, segments = _posts(line, length, 3 if one.closed else 1, is_local=key is not None)
        count += len(segments)
        require_room("the result", count, _PANEL_BYTES)
        if ground is not None:
            posts = require_type("ground", ground, Heightfield).drape(posts, outside="clamp")
        panels.append(np.stack([posts[:-1], posts[1:]], axis=1))
        if key is not None and len(segments):
            labels.append(_labels(one, segments))

    starts, ends = np.concatenate(panels).swapaxes(0, 1)
    scale = np.ones(starts.shape)
    scale[:, 0] = lengths(starts, ends) / length
    _, rotation = _core.transforms_facing(starts, ends, (0, 0, 1), False, None)
    location = _core.scalar_mix(starts, ends, 0.5 if pivot == "center" else 0.0, None)
    ids = None if key is None else _ids(np.concatenate(labels), (length, offset), key, mesh)
    return Instances(adopt_transforms(location, rotation, scale), id=ids, mesh=mesh)


def _posts(line: Line, gap: float, least: int, is_local: bool) -> tuple[FloatArray, IndexArray]:
    """The posts, and for each but the last the spline's segment that it stands by.

    If `is_local`, distances are whole grains. No sum rounds then, so none carries an edit onward.
    """
    points, pieces = line.points, steps(line.points)
    along = np.cumsum(np.append(0, _in_grains(pieces) if is_local else pieces))
    if along[-1] <= LEAST_STEP:
        return points[:0], line.segments[:0]
    is_new = np.diff(line.segments, prepend=line.segments[0]) != 0
    fixed = np.concatenate([[0], along[is_new & is_local], along[-1:]])
    stops = _stops(np.unique(fixed), along[line.is_corner], gap)
    runs = np.diff(stops)
    counts = np.maximum(np.floor(runs / gap + 0.5), math.ceil(least / len(runs)))
    require_room("the result", [counts.sum()], _PANEL_BYTES)
    panels = counts.astype(np.int64)
    run = np.repeat(np.arange(len(runs)), panels)
    into = runs[run] * (_counted(run) / panels[run])
    places = stops[run] + (_in_grains(into) if is_local else into)

    piece = np.searchsorted(along[:-1], places, side="right") - 1
    share = (places - along[piece]) / (along[piece + 1] - along[piece])
    posts = _core.scalar_mix(points[piece], points[piece + 1], share[:, None], None)
    return np.concatenate([posts, points[-1:]]), line.segments[piece]


def _in_grains(distances: FloatArray) -> FloatArray:
    return np.round(distances / _GRAIN) * _GRAIN


def _stops(fixed: FloatArray, corners: FloatArray, gap: float) -> FloatArray:
    """The distances that must have a post. A corner that would leave a sliver goes without."""
    after = np.searchsorted(fixed, corners).clip(1, len(fixed) - 1)
    before = np.maximum(fixed[after - 1], np.append(0, corners[:-1]))
    is_apart = (corners - before > gap / 10) & (fixed[after] - corners > gap / 10)
    return np.sort(np.concatenate([fixed, corners[is_apart]]))


def _counted(rising: IndexArray) -> IndexArray:
    """For each value, how many that are equal come before it."""
    return np.arange(len(rising)) - np.searchsorted(rising, rising)


def _labels(spline: Spline, segments: IndexArray) -> FloatArray:
    """For each panel, the X and Y of its segment's two points, and its number there."""
    knots = spline.transform.apply(spline.points)[:, :2]
    ends = knots[segments], knots[(segments + 1) % len(knots)]
    return np.column_stack([*ends, _counted(segments)])


def _ids(labels: FloatArray, sizes: tuple[float, float], seed: int, mesh: object) -> IndexArray:
    """Where a way is fenced more than once, the later panels count how often."""
    table = np.column_stack([labels, np.broadcast_to((*sizes, 0), (len(labels), 3))])
    key = seed, _FENCE, *map(ord, mesh if isinstance(mesh, str) else "")
    firsts = _core.scatter_ids(table, *key)
    order = firsts.argsort(kind="stable")
    table[order, -1] = _counted(firsts[order])
    return _core.scatter_ids(table, *key)
