"""Colours for values, and the legend or the bar that explains them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from .._model.columns import Meshes, read_column, read_meshes
from .._support.extras import require_extra
from .._support.types import FloatArray
from ._canvas import color_of, label_of, library, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PALETTE = (
    *("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd"),
    *("#8c564b", "#e377c2", "#bcbd22", "#17becf", "#7f7f7f"),
)

# A kind keeps its colour through all layers and frames on the same axes.
_KINDS: WeakKeyDictionary[Axes, dict[str, str]] = WeakKeyDictionary()
_ENTRIES: WeakKeyDictionary[object, dict[str, Any]] = WeakKeyDictionary()  # of each legend


class Coloring(NamedTuple):
    """A number for each row; or if there are `kinds`, the place of each row's kind among them."""

    values: NDArray[Any]
    kinds: tuple[str, ...] | None = None

    @classmethod
    def of(cls, values: Any, count: int) -> Coloring:
        """Text and booleans are kinds."""
        flat = values.ravel() if isinstance(values, np.ndarray) and values.size == count else values
        column = read_column("values", flat, count)
        if column.dtype == bool:
            return cls(column.astype(np.int64), ("False", "True"))
        if column.dtype == object:
            return cls.of_kinds(read_meshes(column, count))
        return cls(np.where(np.abs(column) < 1e300, column, np.nan))

    @classmethod
    def of_kinds(cls, kinds: Meshes) -> Coloring:
        names, codes = kinds.in_use()
        if len(names) <= len(PALETTE):
            return cls(codes, names)
        most = len(PALETTE) - 1
        ranks = np.argsort(-np.bincount(codes), kind="stable")
        kept = (*(names[code] for code in ranks[:most]), f"{len(names) - most:,} others")
        return cls(np.minimum(np.argsort(ranks), most)[codes], kept)

    def chosen(self, rows: Any) -> Coloring:
        return Coloring(self.values[rows], self.kinds)

    def explain(self, ax: Axes, label: str | None, colors: Any = None) -> FloatArray:
        """Add a legend or a bar to the axes, and return each row's RGBA."""
        label = label_of(label)
        if self.kinds is None and isinstance(colors, Mapping):
            numbers, codes = np.unique(self.values, return_inverse=True)
            kinds = Meshes(tuple(f"{number:.15g}" for number in numbers.tolist()), codes)
            return Coloring.of_kinds(kinds).explain(ax, label, colors)
        if self.kinds is None:
            known = self.values[np.isfinite(self.values)]
            span = (known.min(), known.max()) if len(known) else (0, 1)
            return np.asarray(color_bar(ax, _color_map(colors), span, label).to_rgba(self.values))

        if isinstance(colors, Mapping | None):
            given = {str(kind): color for kind, color in (colors or {}).items()}
        else:
            given = dict.fromkeys(self.kinds, colors)
        used = _KINDS.setdefault(ax, {})
        shown = [
            color_of("colors", given[kind]) if kind in given else next_color(used, kind)
            for kind in self.kinds
        ]
        names = [f"{label}: {kind}" if label else kind or "(none)" for kind in self.kinds]
        legend(ax, dict(zip(names, shown, strict=True)))
        return np.asarray(library("colors").to_rgba_array(shown)[self.values])


def next_color(used: dict[str, str], kind: str) -> str:
    return used.setdefault(kind, PALETTE[len(used) % len(PALETTE)])


def _color_map(name: object) -> str:
    name = "viridis" if name is None else name
    if isinstance(name, str) and name in require_extra("matplotlib").colormaps:
        return name
    raise ValueError(f"colors must name a colour map, or map numbers to colours, got {name!r:.80}")


def color_scale(colormap: Any, span: Any) -> Any:
    return library("cm").ScalarMappable(library("colors").Normalize(*span), colormap)


def color_bar(ax: Axes, colormap: Any, span: Any, label: str) -> Any:
    """Beside the axes, and an inch beyond any earlier bar. Returns the map to colours."""
    scale = color_scale(colormap, span)
    bar = ax.inset_axes((1, 0, 0.035, 1), transform=_shifted(ax, 0.1 + len(ax.child_axes), 0))
    ax.figure.colorbar(scale, cax=bar, label=plain(label))
    return scale


def legend(ax: Axes, entries: Mapping[str, Any]) -> None:
    """Below the axes. Names and their colours are added to those that are there."""
    earlier = ax.get_legend()
    shown = (_ENTRIES.get(earlier, {}) if earlier else {}) | dict(entries)
    if not shown:
        return
    names = list(map(plain, shown))
    added = ax.legend(
        [library("patches").Patch(facecolor=color) for color in shown.values()],
        ["name"] * len(shown),  # it would skip a name that starts with an underscore
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=_shifted(ax, 0, -0.5),
        ncols=max(1, 60 // (8 + max(map(len, names)))),
        frameon=False,
        fontsize=9,
        borderaxespad=0,
    )
    for text, name in zip(added.get_texts(), names, strict=True):
        text.set_text(name)
    _ENTRIES[added] = shown


def _shifted(ax: Axes, right: float, up: float) -> Any:
    """The axes' own coordinates, moved by some inches."""
    shift = library("transforms").ScaledTranslation(right, up, ax.figure.dpi_scale_trans)
    return ax.transAxes + shift
