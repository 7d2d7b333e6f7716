"""A view that can be turned and zoomed, through plotly."""

from __future__ import annotations

import html
from typing import Any

import numpy as np

from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.spline import Spline, polyline_of
from .._model.summaries import sample
from .._model.transforms import Transforms
from .._support.checks import require_choice
from .._support.extras import require_extra
from .._support.types import ArrayLike, FloatArray
from ._canvas import ACCENT, drawable, locations
from ._colors import Coloring, next_color
from ._layouts import coloring_of
from ._terrain import LAND, thinned

_MOST_POINTS, _MOST_SAMPLES = 100_000, 300  # that a browser turns smoothly

Trace = dict[str, Any]


def orbit(
    *things: Heightfield | Spline | Instances | Transforms | ArrayLike, by: str | None = None
) -> Any:
    """Return a plotly figure of terrain, splines and points in 3D, to scale and not mirrored.

    It shows itself in Jupyter, and `.write_html(path)` saves it. Instances are coloured by mesh, or
    `by` an attribute. Of over 100,000 points a sample is shown, and of terrain 300 samples a side.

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
    layout = {
        "scene": scene,
        "margin": dict.fromkeys("lrtb", 0),
        "legend": {"itemsizing": "constant", "x": 0},
    }
    if by is not None:
        named = (name for each in things if isinstance(each, Instances) for name in each.attributes)
        require_choice("by", by, ("mesh", *dict.fromkeys(named)))
    used: dict[str, str] = {}
    return plotly.Figure([trace for thing in things for trace in _traces(thing, by, used)], layout)


def _traces(thing: Any, by: str | None, used: dict[str, str]) -> list[Trace]:
    if isinstance(thing, Heightfield):
        x, y, z = np.moveaxis(thinned(thing, _MOST_SAMPLES).points(), -1, 0)
        colors = {"colorscale": list(LAND), "showscale": False}
        return [{"type": "surface", "x": x[0], "y": y[:, 0], "z": z, **colors}]
    if isinstance(thing, Spline):
        line = polyline_of(thing) if len(thing.points) else thing.points
        return [_scatter(line, mode="lines", line={"color": ACCENT, "width": 5})]
    places = locations("each of things", thing)
    chosen = np.flatnonzero(drawable(places))
    chosen = chosen[sample(len(chosen), _MOST_POINTS)]
    coloring = None
    if isinstance(thing, Instances):
        coloring = coloring_of(thing, by if by in thing.attributes else None)
    return _dots(places[chosen], coloring and coloring.chosen(chosen), html.escape(by or ""), used)


def _dots(
    places: FloatArray, coloring: Coloring | None, label: str, used: dict[str, str]
) -> list[Trace]:
    def dots(rows: Any, color: Any, name: str = "", **marker: Any) -> Trace:
        marker |= {"size": 2, "color": color}
        return _scatter(places[rows], html.escape(name), mode="markers", marker=marker)

    if coloring is None:
        return [dots(..., next_color(used, f"thing {len(used)}"))]
    if coloring.kinds is None:
        return [dots(..., coloring.values, colorscale="viridis", colorbar={"title": label})]
    return [
        dots(coloring.values == i, next_color(used, kind), kind)
        for i, kind in enumerate(coloring.kinds)
    ]


def _scatter(places: FloatArray, name: str = "", **style: Any) -> Trace:
    coordinates = dict(zip("xyz", places.T, strict=True))
    return {"type": "scatter3d", "name": name, "showlegend": bool(name), **coordinates, **style}
