"""A view that can be turned and zoomed, through plotly."""

from __future__ import annotations

import html
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.level import Level
from .._model.spline import Spline, polyline_of
from .._model.summaries import sample
from .._support.checks import require_choice
from .._support.extras import require_extra
from .._support.types import FloatArray, PointsLike
from ._canvas import ACCENT, drawable, locations
from ._colors import Coloring
from ._layouts import coloring_of
from ._palette import PALETTE, SHAPES, colors_of, shape_for
from ._terrain import LAND, RIVER, thinned

_MOST_POINTS, _MOST_SAMPLES = 100_000, 300  # that a browser turns smoothly

Trace = dict[str, Any]


class _Styles(NamedTuple):
    """What the things of one figure share."""

    plain_colors: Iterator[str]  # for points without a kind
    shapes: dict[str, str]
    notes: list[str]  # what is thinned


def orbit(*things: Level | Heightfield | Spline | PointsLike, by: str | None = None) -> Any:
    """Return a plotly figure of levels, terrain, splines and points in 3D, true to scale.

    It shows itself in Jupyter, and `.write_html(path)` saves it. Instances are coloured by mesh, or
    `by` an attribute. Of over 100,000 points a sample is shown, and of terrain 300 samples a side;
    the figure then says so. `directive.view` shows all instances, in their shapes.

    Examples
    --------
    >>> figure = orbit(Heightfield([[0, 50], [20, 90]]), [(50, 50, 200)])
    >>> [trace.type for trace in figure.data]
    ['surface', 'scatter3d']
    """
    plotly = require_extra("plotly.graph_objects")
    scene: dict[str, Any] = {f"{axis}axis": {"title": f"{axis.upper()} (cm)"} for axis in "xyz"}
    scene["yaxis"]["autorange"] = "reversed"  # plotly's own frame is right-handed
    scene["zaxis"]["nticks"] = 3
    scene |= {"aspectmode": "data", "camera": {"eye": {"x": 0, "y": -2.2, "z": 1.6}}}
    layout: dict[str, Any] = {
        "scene": scene,
        "margin": dict.fromkeys("lrtb", 0),
        "legend": {"itemsizing": "constant", "x": 0},
    }
    parts = [part for thing in things for part in _parts_of(thing)]
    if by is not None:
        named = (name for each in parts if isinstance(each, Instances) for name in each.attributes)
        require_choice("by", by, ("mesh", *dict.fromkeys(named)))
    styles = _Styles(itertools.cycle(PALETTE), {}, [])
    traces = [trace for part in parts for trace in _traces(part, by, styles)]
    for thing in things:
        if isinstance(thing, Level) and thing.water is not None:
            traces.append(_surface("water", thing.water, [RIVER, RIVER], styles))
    if styles.notes:
        corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "align": "left"}
        text = "<br>".join(styles.notes)
        layout["annotations"] = [{"text": text, "showarrow": False, "bgcolor": "white", **corner}]
    return plotly.Figure(traces, layout)


def _parts_of(thing: Any) -> list[Any]:
    if not isinstance(thing, Level):
        return [thing]
    return [*filter(None, [thing.ground]), *thing.splines.values(), thing.instances]


def _surface(name: str, grid: Heightfield, colors: list[str], styles: _Styles) -> Trace:
    x, y, z = np.moveaxis(thinned(grid, _MOST_SAMPLES).points(), -1, 0)
    if z.size < grid.heights.size:
        styles.notes.append(f"Showing {z.size:,} of the {name}'s {grid.heights.size:,} samples")
    style = {"colorscale": colors, "showscale": False}
    return {"type": "surface", "x": x[0], "y": y[:, 0], "z": z, **style}


def _traces(thing: Any, by: str | None, styles: _Styles) -> list[Trace]:
    if isinstance(thing, Heightfield):
        return [_surface("ground", thing, list(LAND), styles)]
    if isinstance(thing, Spline):
        line = polyline_of(thing) if len(thing.points) else thing.points
        return [_scatter(line, mode="lines", line={"color": ACCENT, "width": 5})]
    places = locations("each of things", thing)
    chosen = np.flatnonzero(drawable(places))
    if len(chosen) > _MOST_POINTS:
        styles.notes.append(f"Showing {_MOST_POINTS:,} of {len(chosen):,} points")
    chosen = chosen[sample(len(chosen), _MOST_POINTS)]
    coloring = None
    if isinstance(thing, Instances):
        coloring = coloring_of(thing, by if by in thing.attributes else None)
    if coloring is None:
        return [_dots(places[chosen], next(styles.plain_colors))]
    places, coloring = places[chosen], coloring.chosen(chosen)
    if coloring.kinds is None:
        bar = {"title": _literal(by or "")}
        return [_dots(places, coloring.values.astype(float), colorscale="viridis", colorbar=bar)]
    return _kinds(places, coloring, styles.shapes)


def _kinds(places: FloatArray, coloring: Coloring, shapes: dict[str, str]) -> list[Trace]:
    """A trace for each kind in the legend, and one for all others, which hovering names."""
    codes, kinds, listed = coloring.values, coloring.kinds or (), coloring.listed()
    colors, traces = colors_of(kinds), []
    for code in listed:
        shape = shape_for(colors[code], shapes)
        style = {} if shape == "o" else {"symbol": SHAPES[shape]}
        traces.append(_dots(places[codes == code], colors[code], kinds[code], **style))
    if len(listed) < len(kinds):
        is_other = ~np.isin(codes, listed)
        others, names = codes[is_other].tolist(), list(map(_literal, kinds))
        title = f"{len(kinds) - len(listed):,} others"
        rest = _dots(places[is_other], [colors[code] for code in others], title)
        traces.append(rest | {"hovertext": [names[code] for code in others]})
    return traces


def _dots(places: FloatArray, color: Any, name: str = "", **marker: Any) -> Trace:
    return _scatter(places, name, mode="markers", marker={"size": 2, "color": color} | marker)


def _scatter(places: FloatArray, name: str = "", **style: Any) -> Trace:
    coordinates = dict(zip("xyz", places.T, strict=True))
    naming = {"name": _literal(name), "showlegend": bool(name), "hoverlabel": {"namelength": -1}}
    return {"type": "scatter3d", **naming, **coordinates, **style}


def _literal(text: str) -> str:
    """plotly reads some HTML, but does not know &quot;. MathJax would typeset between two $."""
    return html.escape(text, quote=False).replace("$", "&#36;")
