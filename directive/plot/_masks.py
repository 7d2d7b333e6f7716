"""A mask from above."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._model.mask import Mask
from .._support.checks import require_type
from .._support.extras import require_extra
from .._support.types import BoolArray, FloatArray
from ._canvas import color_of, label_of, library, map_axes
from ._colors import color_bar
from ._zoom import Side, grid_image

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LARGEST = 1e300  # that matplotlib's arithmetic can take


def mask(
    mask: Mask,
    *,
    label: str | None = None,
    colors: str | tuple[float, ...] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a mask's values, with a bar that runs from 0 to 1 or as far beyond as they go.

    A value that is not finite is left empty. A large mask is averaged down, and drawn again from
    its own samples when the limits change.

    Parameters
    ----------
    label
        For the bar.
    colors
        The name of a colour map. Or one colour, which is clear at the lowest value and opaque at
        the highest, to lay the mask over terrain.

    Examples
    --------
    >>> ax = mask(Mask([[0, 0.5, 1], [0, 0, 1]], ((0, 0), (200, 100))), colors="darkgreen")
    """
    values = require_type("mask", mask, Mask).values
    known = (values > -_LARGEST) & (values < _LARGEST)
    span = values.min(where=known, initial=0), values.max(where=known, initial=1)
    colormap, label, ax = _color_map(colors), label_of(label), map_axes(ax)
    draw_mask(ax, mask, known, color_bar(ax, colormap, span, label), zorder=0.9)
    return ax


def draw_mask(ax: Axes, mask: Mask, shown: BoolArray, scale: Any, zorder: float) -> None:
    """The samples that are `shown`, in the colours of a scale."""

    def paint(x: Side, y: Side) -> Any:
        rows, columns = y.firsts, x.firsts
        seen = np.s_[rows[0] : rows[-1] + rows.step, columns[0] : columns[-1] + columns.step]
        sums = _block_sums(np.where(shown[seen], mask.values[seen], 0), rows.step, columns.step)
        with np.errstate(invalid="ignore"):
            return scale.to_rgba(sums / _block_sums(shown[seen], rows.step, columns.step))

    grid_image(ax, mask.bounds, mask.values.shape, paint, zorder=zorder)


def veil(color: object) -> Any:
    """A colour map from clear to that colour."""
    *rgb, alpha = color_of("colors", color)
    return library("colors").LinearSegmentedColormap.from_list("veil", [(*rgb, 0), (*rgb, alpha)])


def _color_map(colors: object) -> Any:
    colors = "viridis" if colors is None else colors
    if isinstance(colors, str) and colors in require_extra("matplotlib").colormaps:
        return colors
    return veil(colors)


def _block_sums(values: Any, rows: int, columns: int) -> FloatArray:
    """The last blocks may be smaller."""
    for axis, step in ((1, columns), (0, rows)):
        values = np.add.reduceat(values, range(0, values.shape[axis], step), axis, np.float64)
    return np.asarray(values)
