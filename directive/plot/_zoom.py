"""Pictures of large grids, which are painted anew for the part that is in view."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._support.types import Bounds, FloatArray
from ._canvas import image, library

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PIXELS = 1100  # along a side


class Side(NamedTuple):
    """A grid's samples along X or along Y, and in `firsts` the first of each pixel's."""

    origin: float
    spacing: float
    samples: int
    firsts: range = range(0)

    def seen(self, limits: tuple[float, float]) -> Side:
        """With the pixels that cover those limits, and always at least one."""
        places = ((limit - self.origin) / self.spacing for limit in sorted(map(float, limits)))
        low, high = (min(max(place, 0), self.samples - 1) for place in places)
        start, stop = math.floor(low), math.ceil(high) + 1
        step = math.ceil((stop - start) / MOST_PIXELS)
        return self._replace(firsts=range(start - start % step, stop, step))

    def covers(self, other: Side) -> bool:
        mine, theirs = self.firsts, other.firsts
        return mine.step == theirs.step and theirs[0] in mine and theirs[-1] in mine

    def middles(self) -> FloatArray:
        places = np.array(self.firsts) + (self.firsts.step - 1) / 2
        return np.asarray(self.origin + places.clip(max=self.samples - 1) * self.spacing)

    def edges(self, firsts: range) -> tuple[float, float]:
        start, stop = firsts[0] - 0.5, firsts[-1] + firsts.step - 0.5
        return self.origin + start * self.spacing, self.origin + stop * self.spacing


def grid_image(
    ax: Axes,
    bounds: Bounds,
    shape: tuple[int, ...],
    paint: Callable[[Side, Side], Any],
    **style: Any,
) -> None:
    """Lay a grid over a map. `paint(x, y)` gives the rows of RGBA for the pixels of those sides.

    The image's extent stays the whole grid's, since automatic limits go by it. Its transform puts
    it over the part that was painted.
    """
    sides = [
        Side(low, (high - low) / (count - 1), count)
        for low, high, count in zip(*bounds, shape[::-1], strict=True)
    ]
    transforms = library("transforms")
    whole = transforms.Bbox(np.transpose([side.edges(range(side.samples)) for side in sides]))
    shown = image(ax, np.zeros((1, 1, 4)), whole.p0, whole.p1, **style)

    def repaint(_: object = None) -> None:
        x, y = sides[0].seen(ax.get_xlim()), sides[1].seen(ax.get_ylim())
        if sides[0].covers(x) and sides[1].covers(y):
            return
        sides[:] = x, y
        part = transforms.Bbox(np.transpose([side.edges(side.firsts) for side in sides]))
        shown.set_data((255 * paint(x, y) + 0.5).astype(np.uint8))
        shown.set_transform(transforms.BboxTransform(whole, part) + ax.transData)

    repaint()
    ax.callbacks.connect("xlim_changed", repaint)
    ax.callbacks.connect("ylim_changed", repaint)
