"""Axes, and what every picture draws on them. matplotlib is imported on use."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from .._support.checks import in_space, locations_of, rows
from .._support.extras import require_extra
from .._support.limits import within_limit
from .._support.types import BoolArray, FloatArray, PointsLike
from .._support.words import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

INK, ACCENT = "#222222", "#d1263f"


def library(name: str) -> Any:
    return require_extra(f"matplotlib.{name}")


def axes(ax: Axes | None) -> Axes:
    if ax is None:
        return cast("Axes", library("pyplot").subplots(layout="compressed")[1])
    if not isinstance(ax, library("axes").Axes):
        raise TypeError(f"ax must be matplotlib's Axes or None, got {type(ax).__name__}")
    return cast("Axes", ax)


def off_screen_figure(width: float, height: float, dpi: int = 100) -> Figure:
    """One that pyplot does not know of, and that needs no display. Its size is in inches."""
    figure: Figure = library("figure").Figure((width, height), dpi, layout="compressed")
    library("backends.backend_agg").FigureCanvasAgg(figure)
    return figure


def map_axes(ax: Axes | None) -> Axes:
    ax = axes(ax)
    ax.set(xlabel="X (cm)", ylabel="Y (cm)", aspect="equal")
    ax.locator_params(nbins=6)
    if not ax.yaxis_inverted():
        ax.set_ylim(*ax.get_ylim()[::-1], auto=None)
    return ax


def include(ax: Axes, places: FloatArray) -> None:
    """Widen the view to these X and Y, with room enough around a line for it to be seen."""
    if places.size:
        flat = places.reshape(-1, 2)
        low, high = flat.min(axis=0), flat.max(axis=0)
        middle, half = (low + high) / 2, (high - low) / 2
        half = np.maximum(half, half.max() / 5)
        ax.update_datalim([middle - half, middle + half])
    ax.autoscale_view()


def image(ax: Axes, pixels: Any, low: Any, high: Any, **style: Any) -> Any:
    """Lay rows of pixels over a map's rectangle, and keep in view what is there already."""
    was_automatic, limits = ax.get_autoscale_on(), {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
    shown = ax.imshow(pixels, extent=(low[0], high[0], high[1], low[1]), origin="upper", **style)
    if was_automatic:
        ax.autoscale_view()
    else:
        ax.set(**limits)
    return shown


def polygons(ax: Axes, corners: FloatArray, **style: Any) -> Any:
    """`corners` has the shape (N, K, 2 or 3)."""
    shapes = library("collections").PolyCollection(corners[..., :2], **style)
    ax.add_collection(shapes)
    ax.autoscale_view()
    return shapes


def arrows(ax: Axes, starts: FloatArray, ways: FloatArray, **style: Any) -> None:
    """In the axes' own coordinates, so that they point the same way on a Y that runs down."""
    if len(starts):
        exact: Any = {"angles": "xy", "scale_units": "xy", "scale": 1, "width": 0.005}
        ax.quiver(*starts[:, :2].T, *ways[:, :2].T, zorder=4, **exact | style)


def caption(ax: Axes, place: Any, text: str) -> None:
    backing = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1.5}
    style: Any = {"ha": "center", "va": "top", "size": 8, "bbox": backing, "zorder": 6}
    ax.annotate(plain(text), place[:2], (0, -7), textcoords="offset points", **style)


def plain(text: object) -> str:
    """Users' text, which matplotlib must not take for mathematics."""
    shown = re.sub(r"/(\w+)\.\1\Z", r"/\1", str(text))  # an asset's path repeats its name
    return printable(shown, 40).replace("$", r"\$")


def color_of(name: str, color: object) -> Any:
    is_many = isinstance(color, np.ndarray) and color.size > 4
    if is_many or not library("colors").is_color_like(color):
        raise ValueError(f"{name} must be one of matplotlib's colours, got {color!r:.80}")
    return library("colors").to_rgba(color)


def label_of(label: object) -> str:
    if not isinstance(label, str | None):
        raise TypeError(f"label must be text or None, got {type(label).__name__}")
    return label or ""


def locations(name: str, given: PointsLike) -> FloatArray:
    """As (N, 3). Pairs get a Z of 0."""
    array = within_limit(name, rows(name, locations_of(given), 2, 3))
    return in_space(array.reshape(-1, array.shape[-1]).astype(np.float64, copy=False))


def drawable(places: FloatArray) -> BoolArray:
    """The rows whose X and Y are finite, and small enough for matplotlib's arithmetic."""
    fits: BoolArray = (np.abs(places[:, 0]) < 1e30) & (np.abs(places[:, 1]) < 1e30)
    return fits
