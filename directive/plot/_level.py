"""A whole level from above, and what a review found in it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .._model import looks
from .._model.instances import Instances
from .._model.level import Level, as_level
from .._model.spline import polyline_of
from .._support.checks import require_type
from .._support.types import IndexArray
from ..review import Changes, Findings
from ..review._check import KINDS, TITLES
from ._canvas import INK, drawable, include, library, map_axes
from ._colors import color_bar, color_scale, legend
from ._layouts import Colors, instances, points
from ._masks import draw_mask, veil
from ._terrain import RIVER, draw_terrain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_FOOTPRINTS = 5000  # beyond this, most are smaller than a dot
_MOST_MARKS = 20_000  # of one kind, beyond which they are drawn as small dots
_OPACITY = 0.7  # of a layer, so that the relief shows through

_MARKERS = {"floating": "^", "buried": "v", "off_map": "X", "flooded": "s", "obstructing": "D"}
_MARKERS |= {"overlapping": "P", "added": "P", "removed": "X", "moved": "D", "changed": "s"}


def level(
    level: Level, *, by: str | None = None, colors: Colors = None, ax: Axes | None = None
) -> Axes:
    """Draw a level's ground with its layers, its water, its splines and its instances.

    `by` and `colors` are those of `instances`. Up to 5,000 are drawn to scale, as their footprints.
    A spline with "river" or "stream" in its name is blue, and passes beneath the water.

    Examples
    --------
    >>> import directive as dv
    >>> ground = dv.Heightfield.fractal((64, 64), 4000.0, 300.0)
    >>> ax = level(Level(ground=ground, instances=dv.scatter.poisson(ground.bounds, 500.0)))
    """
    ax = _land(require_type("level", level, Level), ax, has_bar=True)
    legend(ax, {f"{name} (layer)": looks.color_for(name) for name in level.layers})
    to_scale = bool(level.footprints) and len(level.instances) <= _MOST_FOOTPRINTS
    footprints = level.footprints if to_scale else None
    return instances(level.instances, by=by, colors=colors, ax=ax, footprints=footprints)


def findings(level: Level | Instances, findings: Findings, *, ax: Axes | None = None) -> Axes:
    """Draw a level pale, with a mark on each instance that `review.check` found fault with.

    Examples
    --------
    >>> import directive as dv
    >>> rocks = Level(instances=[(0, 0, 0), (90, 0, 0), (900, 400, 0)], footprints={"": 100.0})
    >>> ax = findings(rocks, dv.review.check(rocks))
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['2 overlapping']
    """
    found = require_type("findings", findings, Findings)
    ax = _backdrop(as_level("level", level), ax)
    _mark(ax, found.instances, {kind: getattr(found, kind) for kind in KINDS})
    return ax


def changes(level: Level | Instances, changes: Changes, *, ax: Axes | None = None) -> Axes:
    """Draw the new level pale, with what `review.diff` found: instances, and the ground's change.

    Examples
    --------
    >>> import directive as dv
    >>> old, new = Instances([(0, 0, 0), (900, 400, 0)]), Instances([(0, 70, 0)])
    >>> ax = changes(new, dv.review.diff(old, new))
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['1 removed', '1 moved']
    """
    found = require_type("changes", changes, Changes)
    ax = _backdrop(as_level("level", level), ax)
    if found.ground is not None:
        rise = np.abs(found.ground.values)
        shown = (rise > 0) & (rise < 1e30)
        most = rise.max(where=shown, initial=1e-9)
        scale = color_bar(ax, "PuOr_r", (-most, most), "change in height (cm)")
        draw_mask(ax, found.ground, shown, scale, zorder=3.6)
    _mark(ax, found.before, {"removed": found.removed})
    _mark(ax, found.after, {kind: getattr(found, kind) for kind in ("added", "moved", "changed")})
    return ax


def _land(level: Level, ax: Axes | None, has_bar: bool) -> Axes:
    """All but the instances."""
    ax = map_axes(ax)
    if surface := level.ground or level.water:
        draw_terrain(ax, surface, level.water, has_bar)
    for name, layer in level.layers.items():
        scale = color_scale(veil((*looks.color_for(name), _OPACITY)), (0, 1))
        draw_mask(ax, layer, np.abs(layer.values) < 1e30, scale, zorder=0.2)
    splines = {name: spline for name, spline in level.splines.items() if len(spline.points)}
    rivers = [name for name in splines if looks.color_for(name) == looks.WATER]
    for names, color, zorder in (rivers, RIVER, 0.3), (splines.keys() - set(rivers), INK, 3):
        if lines := [polyline_of(splines[name], 16)[:, :2] for name in sorted(names)]:
            style = {"colors": color, "linewidths": 0.9, "zorder": zorder}
            ax.add_collection(library("collections").LineCollection(lines, **style), autolim=False)
            include(ax, np.concatenate(lines))
    return ax


def _backdrop(level: Level, ax: Axes | None) -> Axes:
    ax = points(level.instances, colors="0.25", ax=_land(level, ax, has_bar=False))
    haze = {"transform": ax.transAxes, "color": "white", "alpha": 0.55, "zorder": 3.5}
    ax.add_artist(library("patches").Rectangle((0, 0), 1, 1, **haze))
    return ax


def _mark(ax: Axes, rows: Instances, kinds: Mapping[str, IndexArray]) -> None:
    """The commonest kind goes at the bottom, so that it hides no other."""
    for kind, ids in kinds.items():
        if not len(places := rows.location[np.isin(rows.id, ids)]):
            continue
        color, marker, shown = looks.MARKS[kind], _MARKERS[kind], places[drawable(places), :2]
        style: Any = {
            "color": color,
            "zorder": 4 + 1 / len(places),
            "rasterized": len(shown) > 1000,
        }
        x, y = shown.T
        if len(shown) <= _MOST_MARKS:
            size = 42 if len(shown) <= 300 else 14
            ax.scatter(x, y, s=size, marker=marker, edgecolors=INK, linewidths=0.4, **style)
        else:
            ax.plot(x, y, ",", **style)
        include(ax, shown)
        legend(ax, {f"{len(places):,} {TITLES.get(kind, kind)}": color}, marker)
