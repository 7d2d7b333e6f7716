"""Discs and turned boxes, to scale."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._model.triangles import circle
from .._support.types import FloatArray
from ._canvas import INK, include, library, polygons

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BOX = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
_MOST_OUTLINES = 5000  # beyond this, they would hide the colours


def draw_footprints(ax: Axes, shapes: FloatArray, shades: FloatArray) -> None:
    """Of rows as `footprints.place` gives them. They are translucent, so that overlaps show."""
    has_room = (shapes[:, 4] > 0) & (shapes[:, 4:].max(axis=1) < 1e30)
    is_disc = has_room & (shapes[:, 2] == 0) & (shapes[:, 3] == 0)
    is_box = has_room & ~is_disc
    discs, boxes = shapes[is_disc], shapes[is_box]
    discs[:, 2] = 1
    width = 0.4 if len(shapes) <= _MOST_OUTLINES else 0
    for rows, outline, chosen in (discs, circle(32), is_disc), (boxes, _BOX, is_box):
        if len(rows):
            fills = shades[chosen] * (1, 1, 1, 0.8)
            corners = _placed(rows, outline)
            polygons(ax, corners, facecolors=fills, edgecolors=INK, linewidths=width, zorder=2)
    if len(boxes) and width:
        fronts = _placed(boxes, np.array([(0, 0), (1, 0)]))
        ax.add_collection(library("collections").LineCollection(fronts, colors=INK, linewidths=0.6))
    if not has_room.all():
        x, y = shapes[~has_room, :2].T
        ax.scatter(x, y, s=4, color=shades[~has_room], linewidths=0, zorder=2)
    include(ax, shapes[:, :2])


def _placed(shapes: FloatArray, outline: FloatArray) -> FloatArray:
    """An outline from -1 to 1, on each of the shapes."""
    x, y, cosine, sine, half_x, half_y = shapes.T[..., None]
    along, across = outline[:, 0] * half_x, outline[:, 1] * half_y
    return np.stack([x + along * cosine - across * sine, y + along * sine + across * cosine], -1)
