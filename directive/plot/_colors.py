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
from ._palette import colors_of, shape_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LISTED = 10  # kinds in a legend

# A kind keeps its shape through all layers and frames on the same axes.
_SHAPES: WeakKeyDictionary[Axes, dict[str, str]] = WeakKeyDictionary()
_ENTRIES: WeakKeyDictionary[object, dict[str, Any]] = WeakKeyDictionary()  # of each legend


class Coloring(NamedTuple):
    """A number for each row; or if there are `kinds`, the place of each row's kind among them."""

    values: NDArray[Any]
    kinds: tuple[str, ...] | None = None

    @classmethod
    def of(cls, values: Any, count: int) -> Coloring:
        """Text and booleans are kinds."""
        flat = values.ravel() if isinstance(values, np.ndarray) and values.size == count else values
        column = read_column("values", flat, count, exact=False)
        if column.dtype == bool:
            return cls(column.astype(np.int64), ("False", "True"))
        if column.dtype == object:
            return cls.of_kinds(read_meshes(column, count))
        if column.dtype.kind == "i":
            return cls(column)
        return cls(np.where(np.abs(column) < 1e300, column, np.nan))

    @classmethod
    def of_kinds(cls, kinds: Meshes) -> Coloring:
        names, codes = kinds.in_use()
        return cls(codes, names)

    def chosen(self, rows: Any) -> Coloring:
        return Coloring(self.values[rows], self.kinds)

    def listed(self) -> list[int]:
        """The kinds for a legend: all, or of too many the commonest."""
        count = len(self.kinds or ())
        if count <= _MOST_LISTED:
            return list(range(count))
        ranks = np.argsort(-np.bincount(self.values, minlength=count), kind="stable")
        return list(ranks[: _MOST_LISTED - 1].tolist())

    def explain(self, ax: Axes, label: str | None, colors: Any = None) -> FloatArray:
        """Add a legend or a bar to the axes, and return each row's RGBA."""
        return self._explain(ax, label_of(label), colors, None)[0]

    def explain_dots(self, ax: Axes, label: str | None, colors: Any) -> tuple[FloatArray, Any]:
        """The same, and each row's marker if colours alone would not tell the kinds apart."""
        return self._explain(ax, label_of(label), colors, _SHAPES.setdefault(ax, {}))

    def _explain(
        self, ax: Axes, label: str, colors: Any, shapes: dict[str, str] | None
    ) -> tuple[FloatArray, Any]:
        if self.kinds is None and isinstance(colors, Mapping):
            numbers, codes = np.unique(self.values, return_inverse=True)
            style = "d" if numbers.dtype.kind == "i" else ".15g"
            kinds = Meshes(tuple(format(number, style) for number in numbers.tolist()), codes)
            return Coloring.of_kinds(kinds)._explain(ax, label, colors, shapes)
        if self.kinds is None:
            values = self.values.astype(np.float64)
            known = values[np.isfinite(values)]
            span = (known.min(), known.max()) if len(known) else (0, 1)
            return np.asarray(color_bar(ax, _color_map(colors), span, label).to_rgba(values)), None

        if isinstance(colors, Mapping | None):
            given = {str(kind): color for kind, color in (colors or {}).items()}
        else:
            given = dict.fromkeys(self.kinds, colors)
        shown = [
            color_of("colors", given[kind]) if kind in given else own
            for kind, own in zip(self.kinds, colors_of(self.kinds), strict=True)
        ]
        markers, entries, listed = np.full(len(shown), "o"), {}, self.listed()
        for code in listed:
            kind = self.kinds[code]
            if shapes is not None and kind not in given:
                markers[code] = shape_for(shown[code], shapes)
            entries[f"{label}: {kind}" if label else kind or "(none)"] = shown[code], markers[code]
        if len(listed) < len(shown):
            entries[f"{len(shown) - len(listed):,} others"] = "none", "o"
        _legend(ax, entries)
        shades = np.asarray(library("colors").to_rgba_array(shown)[self.values])
        return shades, markers[self.values] if (markers != "o").any() else None


def outline_of(marker: str) -> Any:
    """A marker's path, about one unit across."""
    style = library("markers").MarkerStyle(marker)
    return style.get_path().transformed(style.get_transform())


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


def legend(ax: Axes, entries: Mapping[str, Any], marker: str = "o") -> None:
    """Below the axes. Names and their colours are added to those that are there."""
    _legend(ax, {name: (color, marker) for name, color in entries.items()})


def _legend(ax: Axes, entries: Mapping[str, tuple[Any, str]]) -> None:
    """Of colours and markers. The usual marker is shown as a plain swatch."""
    earlier, patches = ax.get_legend(), library("patches")
    shown = (_ENTRIES.get(earlier, {}) if earlier else {}) | dict(entries)
    if not shown:
        return
    names = list(map(plain, shown))
    added = ax.legend(
        [
            patches.Patch(facecolor=color)
            if marker == "o"
            else patches.PathPatch(outline_of(marker), facecolor=color, linewidth=0)
            for color, marker in shown.values()
        ],
        ["name"] * len(shown),  # it would skip a name that starts with an underscore
        handler_map={patches.PathPatch: library("legend_handler").HandlerPatch(_shaped_swatch)},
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


def _shaped_swatch(orig_handle: Any, width: float, height: float, **_: Any) -> Any:
    fit = library("transforms").Affine2D().scale(1.3 * height).translate(width / 2, height / 2)
    return library("patches").PathPatch(orig_handle.get_path().transformed(fit))


def _shifted(ax: Axes, right: float, up: float) -> Any:
    """The axes' own coordinates, moved by some inches."""
    shift = library("transforms").ScaledTranslation(right, up, ax.figure.dpi_scale_trans)
    return ax.transAxes + shift
