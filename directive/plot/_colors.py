"""Colours for values, and the legend or the bar that explains them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._columns import Meshes, read_column, read_meshes
from .._extras import require_extra
from .._types import FloatArray
from ._canvas import color_of, label_of, library, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The last stands for all further kinds.
PALETTE = (
    *("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd"),
    *("#8c564b", "#e377c2", "#bcbd22", "#17becf", "#7f7f7f"),
)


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
        if self.kinds is not None:
            if not isinstance(colors, Mapping | None):
                raise TypeError(f"colors must map these values to colours, got {colors!r:.80}")
            named = dict(zip(self.kinds, PALETTE, strict=False))
            named |= {str(kind): color for kind, color in (colors or {}).items()}
            shown = [color_of(f"colors[{kind!r}]", named[kind]) for kind in self.kinds]
            legend(ax, list(zip(self.kinds, shown, strict=True)), label)
            return np.asarray(library("colors").to_rgba_array(shown)[self.values])
        if colors is not None and not (
            isinstance(colors, str) and colors in require_extra("matplotlib").colormaps
        ):
            raise ValueError(f"colors must name a colour map for numbers, got {colors!r:.80}")
        known = self.values[np.isfinite(self.values)]
        span = (known.min(), known.max()) if len(known) else (0, 1)
        return np.asarray(color_bar(ax, colors or "viridis", span, label).to_rgba(self.values))


def color_bar(ax: Axes, colormap: Any, span: Any, label: str) -> Any:
    """Beside the axes, and beside any earlier bar. Returns the map from values to colours."""
    norm = library("colors").Normalize(*span)
    scale = library("cm").ScalarMappable(norm, colormap)
    left = 1.03 + 0.3 * len(ax.child_axes)
    ax.figure.colorbar(scale, cax=ax.inset_axes((left, 0, 0.035, 1)), label=plain(label))
    return scale


def legend(ax: Axes, entries: list[tuple[str, Any]], title: str | None = None) -> None:
    """Below the axes. Names and colours are added to those that are there."""
    earlier = ax.get_legend()
    patches = list(earlier.get_patches()) if earlier else []
    names = [text.get_text() for text in earlier.get_texts()] if earlier else []
    colors = [patch.get_facecolor() for patch in patches] + [color for _, color in entries]
    names += [plain(f"{title}: {name}" if title else name or "(none)") for name, _ in entries]
    shown = dict(zip(names, colors, strict=True))
    if shown:
        clear_of_labels = library("transforms").ScaledTranslation(
            0, -0.5, ax.figure.dpi_scale_trans
        )
        added = ax.legend(
            [library("patches").Patch(facecolor=color) for color in shown.values()],
            ["name"] * len(shown),  # it would skip a name that starts with an underscore
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=ax.transAxes + clear_of_labels,
            ncols=max(1, 60 // (8 + max(map(len, shown)))),
            frameon=False,
            fontsize=9,
            borderaxespad=0,
        )
        for text, name in zip(added.get_texts(), shown, strict=True):
            text.set_text(name)
