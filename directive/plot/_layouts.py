"""Maps of points, transforms, instances, splines and hexes."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from .. import quat
from .._model.footprints import Footprints, place, read_halves
from .._model.instances import Instances, meshes_of, transforms_of
from .._model.lines import splines_of
from .._model.spline import Spline, polyline_of
from .._model.summaries import sample
from .._model.transforms import Transforms
from .._support.checks import number_within, require_choice, require_type, rows
from .._support.types import ArrayLike, FloatArray, PointsLike
from ..hexgrid._layout import HexLayout
from ._canvas import (
    ACCENT,
    INK,
    arrows,
    color_of,
    drawable,
    image,
    include,
    locations,
    map_axes,
    polygons,
)
from ._colors import Coloring, color_bar, outline_of
from ._footprints import draw_footprints
from ._palette import PALETTE, SHAPES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Colors: TypeAlias = str | tuple[float, ...] | Mapping[Any, Any] | None

_MOST_SHAPES = 50_000  # beyond this, they are no larger than pixels
_MOST_ARROWS = 1000
_MOST_PIXELS = 400  # along a density image's longer side


def points(
    points: PointsLike,
    values: ArrayLike | None = None,
    *,
    label: str | None = None,
    colors: Colors = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw dots from above. Over 50,000 become an image of their density, or of their mean colour.

    Parameters
    ----------
    points
        Shape (..., 2) or (..., 3), or anything with locations.
    values
        One for each point, to colour it by. Numbers get a bar, and text or booleans a legend.
    label
        What the values are.
    colors
        One colour, or one for any of the values. For a bar, a colour map's name.

    Examples
    --------
    >>> import directive as dv
    >>> ball = dv.points.sphere(2000, 500.0)
    >>> ax = points(ball, ball[:, 2], label="Z (cm)")
    """
    places = locations("points", points)
    coloring = None if values is None else Coloring.of(values, len(places))
    return _dots(map_axes(ax), places, coloring, label, colors)


def transforms(
    transforms: Transforms | Instances,
    *,
    length: float | None = None,
    colors: Colors = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw dots with arrows along their X axes. Of over 1,000, an even sample gets arrows.

    `length` is that of a level arrow, in centimetres. By default it suits their number.

    Examples
    --------
    >>> import directive as dv
    >>> ax = transforms(dv.points.circle_transforms(12, 500.0))
    """
    given = transforms_of(transforms)
    places = locations("transforms", require_type("transforms", given, Transforms))
    reach = None if length is None else number_within("length", length, 0, 1e30)
    color = color_of("colors", PALETTE[0] if colors is None else colors)
    ax = _dots(map_axes(ax), places, None, None, INK if len(places) <= _MOST_SHAPES else "0.8")
    chosen = np.flatnonzero(drawable(places))
    chosen = chosen[sample(len(chosen), _MOST_ARROWS)]
    if len(chosen):
        starts, turns = places[chosen], given.rotation.reshape(-1, 4)[chosen]
        span = np.ptp(starts[:, :2], axis=0).max() or 1000.0
        reach = span / max(1.5 * math.sqrt(len(chosen)), 12) if reach is None else reach
        ways = np.nan_to_num(quat.rotate(turns, (reach, 0, 0)))
        arrows(ax, starts, ways, color=color, width=0.004)
        include(ax, (starts + ways)[:, :2])
    return ax


def instances(
    instances: Instances,
    *,
    by: str | None = None,
    colors: Colors = None,
    ax: Axes | None = None,
    footprints: Footprints | None = None,
) -> Axes:
    """Draw instances as `points` does, coloured by their mesh or `by` the attribute of that name.

    A name has the same colour in every plot. Of two that look alike, one gets another shape.

    With `footprints`, as `scatter.overlaps` takes them, rows are drawn to scale as discs and boxes,
    and a box has a line from its middle along its X axis. Rows that take no room are dots. Over
    50,000 are still an image, so crop a large level first.

    Examples
    --------
    >>> trees = Instances([(0, 0, 0), (500, 200, 0)], mesh=["oak", "fir"])
    >>> ax = instances(trees, colors={"oak": "olive", "fir": "darkgreen"})
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['fir', 'oak']
    """
    coloring = coloring_of(require_type("instances", instances, Instances), by)
    shapes = None if footprints is None else place("instances", instances, read_halves(footprints))
    is_shown = drawable(instances.location)
    if shapes is None or is_shown.sum() > _MOST_SHAPES:
        return _dots(map_axes(ax), instances.location, coloring, by, colors)
    ax = map_axes(ax)
    if coloring is not None:
        shades = coloring.chosen(is_shown).explain(ax, by, colors)
    else:
        shades = color_of("colors", PALETTE[0] if isinstance(colors, Mapping | None) else colors)
    draw_footprints(ax, shapes[is_shown], np.broadcast_to(shades, (is_shown.sum(), 4)))
    return ax


def coloring_of(instances: Instances, by: str | None) -> Coloring | None:
    if by is not None:
        require_choice("by", by, ("mesh", *instances.attributes))
        if by in instances.attributes:
            return Coloring.of(instances.attributes[by], len(instances))
    coloring = Coloring.of_kinds(meshes_of(instances))
    return coloring if any(coloring.kinds or ()) else None


def spline(
    spline: Spline | Sequence[Spline], *, colors: Colors = None, ax: Axes | None = None
) -> Axes:
    """Draw a spline with its points, and an arrow that shows which way it runs.

    Of a list, such as a network of roads, only the curves are drawn.

    Examples
    --------
    >>> ax = spline(Spline([(0, 0, 0), (900, 500, 0), (0, 900, 0)], closed=True))
    """
    curves = [curve for curve in splines_of("spline", spline) if len(curve.points)]
    color, ax = color_of("colors", ACCENT if colors is None else colors), map_axes(ax)
    for curve in curves:
        line = polyline_of(curve)[:, :2]
        ax.plot(*line.T, color=color, zorder=3)
        include(ax, line)
    if curves and isinstance(spline, Spline):
        knots = spline.transform.apply(spline.points)
        ax.plot(*knots[:, :2].T, "o", color=color, markerfacecolor="white", markersize=5, zorder=3)
        tail, tip = spline.location_at(np.multiply((0.399, 0.4), spline.length))[:, :2]
        head = {"arrowstyle": "-|>", "color": color, "mutation_scale": 18, "shrinkB": 0}
        if (tail != tip).any():
            ax.annotate("", tip, tail, arrowprops=head)
    return ax


def hexes(
    layout: HexLayout,
    cells: ArrayLike,
    values: ArrayLike | None = None,
    *,
    label: str | None = None,
    colors: Colors = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw cells, coloured as by `points`. Without values, draw their outlines in one colour.

    A cell whose value is not finite is left empty.

    Examples
    --------
    >>> from directive import hexgrid
    >>> cells = hexgrid.hexagon(5)
    >>> ax = hexes(HexLayout(100.0), cells, hexgrid.distance(cells, (2, 0)), label="steps")
    """
    pairs = rows("cells", cells, 2).reshape(-1, 2)
    centers = require_type("layout", layout, HexLayout).to_location(pairs)
    coloring = None if values is None else Coloring.of(values, len(pairs))
    ax = map_axes(ax)
    if len(pairs) > _MOST_SHAPES:
        is_outline = coloring is None and colors is None
        return _dots(ax, centers, coloring, label, INK if is_outline else colors)
    is_shown = drawable(centers)
    corners = layout.corners(pairs[is_shown])
    if coloring is None:
        ink = color_of("colors", INK if colors is None else colors)
        polygons(ax, corners, facecolors="none", edgecolors=ink, linewidths=1)
    else:
        faces = coloring.chosen(is_shown).explain(ax, label, colors)
        seams = "white" if len(corners) <= 3000 else "face"
        polygons(ax, corners, facecolors=faces, edgecolors=seams, linewidths=0.3)
    return ax


def _dots(
    ax: Axes, places: FloatArray, coloring: Coloring | None, label: str | None, colors: Colors
) -> Axes:
    is_shown = drawable(places)
    flat = places[is_shown, :2]
    shades, markers = None, None
    if coloring is not None and len(flat) > _MOST_SHAPES:
        shades = coloring.chosen(is_shown).explain(ax, label, colors)
    elif coloring is not None:
        shades, markers = coloring.chosen(is_shown).explain_dots(ax, label, colors)
    is_plain = shades is None and not isinstance(colors, Mapping | None)
    color = color_of("colors", colors) if is_plain else None  # None is the axes' next
    if len(flat) > _MOST_SHAPES:
        _density(ax, flat, shades, color)
    elif len(flat):
        room = (min(ax.bbox.width, ax.bbox.height) * 72 / ax.figure.dpi) ** 2  # in square points
        area = min(max(room / 4 / len(flat), 1), 20)
        paint = color if shades is None else shades
        dots = ax.scatter(flat[:, 0], flat[:, 1], s=area, color=paint, linewidths=0, zorder=2)
        if markers is not None:
            outlines = {marker: outline_of(marker) for marker in SHAPES}
            dots.set_paths([outlines[marker] for marker in markers.tolist()])
            dots.set_sizes(np.where(markers == "o", area, 1.5 * area))
    include(ax, flat)
    return ax


def _density(ax: Axes, flat: FloatArray, shades: FloatArray | None, color: Any) -> None:
    """Pixels hold some ten points each, or counts would show little but their own noise."""
    low, span = flat.min(axis=0), np.ptp(flat, axis=0)
    side = span.max() / min(math.sqrt(len(flat) / 10), _MOST_PIXELS) or 1.0
    shape = np.maximum(np.round(span / side), 1).astype(np.int64)
    span = np.maximum(span, side)
    # Each point is shared among four pixels. Counted in one, a regular grid would show stripes.
    at = ((flat - low) * (shape / span) - 0.5).clip(0, shape - 1).T
    (column, row), (right, down) = at.astype(np.int64), at % 1
    first, width = row * (shape[0] + 1) + column, shape[0] + 1
    shares = {0: (1 - right) * (1 - down), 1: right * (1 - down)}
    shares |= {width: (1 - right) * down, width + 1: right * down}

    def totals(weights: Any = 1.0) -> Any:
        size = width * (shape[1] + 1)
        sums = [np.bincount(first + step, share * weights, size) for step, share in shares.items()]
        return np.sum(sums, axis=0).reshape(-1, width)[:-1, :-1]

    if color is not None:
        counts = totals()
        pixels = np.tile(color, (*counts.shape, 1))
        pixels[..., 3] *= np.minimum(counts / np.median(counts[counts > 0]), 1)
    elif shades is None:
        per_area = totals() / (span / shape / 100).prod()
        scale = color_bar(ax, "viridis", (0, per_area.max()), "points per m²")
        pixels = scale.to_rgba(np.where(per_area > 0, per_area, np.nan))
    else:
        counts = totals(shades[:, 3])
        means = [totals(shade * shades[:, 3]) / np.maximum(counts, 1e-9) for shade in shades.T[:3]]
        pixels = np.dstack([*means, counts > 1e-9]).clip(0, 1)
    image(ax, pixels, low, low + span, zorder=2, interpolation="nearest")
