"""Roads between places, under a limit on the grade."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from .._core import ParameterError
from .._model.heightfield import Heightfield
from .._model.mask import Mask, placement_of
from .._model.spline import Spline
from .._support.checks import (
    locations_of,
    number_within,
    require_finite,
    require_rows,
    require_type,
    row_list,
)
from .._support.progress import Report, reporting
from .._support.types import FloatArray, PointsLike

_ON_ROAD = 0.01  # centimetres: a place this near to a road needs none of its own
_LONGEST = 1e9  # centimetres
_TOO_STRICT = (
    ", with max_grade={:g}, max_cut={:g}, min_radius={:g} and separation={:g}; a larger max_grade "
    "or max_cut, or a smaller min_radius or separation, may open one"
)


def route(
    ground: Heightfield,
    places: PointsLike,
    *,
    max_grade: float = 0.1,
    max_cut: float = 200.0,
    min_radius: float = 300.0,
    separation: float = 1000.0,
    avoid: Mask | None = None,
    cost: Mask | None = None,
    progress: Callable[[float], object] | None = None,
) -> list[Spline]:
    """Lay roads that join places, with switchbacks where the ground is too steep.

    The first road runs from the first place to the second. Each later one leaves an earlier road,
    at its height and at 45 degrees or more, for the next place. A place that already lies on a road
    gets none. A road reaches its place at the height of the ground, unless it is too short to.

    The limits hold all along each spline's centre line, which also keeps on the map and
    off its holes. Routing is global: a change anywhere can move a whole road.

    A place that is off the map or in a forbidden spot, or to which no road is found, is a
    ValueError that names it.

    Parameters
    ----------
    ground
        The terrain. `Heightfield.flatten` then cuts the roads into it.
    places
        Two or more, shape (N, 2) or (N, 3), with the most important first. Their Z is ignored.
    max_grade
        The steepest rise over run: 0.1 is 10%.
    max_cut
        The most centimetres that a road lies below or above the ground.
    min_radius
        Of the tightest bend on the map, in centimetres. Bends are at least twice as wide,
        unless no such road is found.
    separation
        The centimetres that centre lines keep apart on the map, as the legs of a switchback do,
        except near a hairpin, a junction or a place. Make it more than the width of their beds,
        which `cover` in `Heightfield.flatten` adds to.
    avoid
        Forbids where it is 0.5 or more.
    cost
        Adds to each centimetre's cost of 1: where it is 3, a detour four times as long is as good.
        It must not be negative, and infinity forbids. Both masks are 0 beyond their bounds.
    progress
        Is called with the fraction done.

    Examples
    --------
    >>> import directive as dv
    >>> hillside = dv.Heightfield([[0, 0], [6000, 6000]], spacing=30_000.0)  # a grade of 20%
    >>> (road,) = route(hillside, [(15_000, 5000), (15_000, 25_000)])
    >>> road.points[[0, -1]].tolist()
    [[15000.0, 5000.0, 1000.0], [15000.0, 25000.0, 5000.0]]
    >>> road.length > 4000 / 0.1
    True
    """
    require_type("ground", ground, Heightfield)
    limits = (
        number_within("max_grade", max_grade, 1e-6, 1e6),
        number_within("max_cut", max_cut, 0, _LONGEST),
        number_within("min_radius", min_radius, 1, _LONGEST),
        number_within("separation", separation, 0, _LONGEST),
    )
    _check_map(ground)
    _check_masks(avoid, cost)
    stops = _stops(places, ground, avoid, cost)
    job = (
        ground.heights,
        ground.origin,
        ground.spacing,
        *_grid(avoid),
        *_grid(cost),
        *_inside(*limits),
    )

    network = _Network(stops[0])
    with reporting(progress) as report:
        for index, stop in enumerate(stops[1:], 1):
            part = _part_of(report, index - 1, len(stops) - 1)
            part(0.0)
            junctions = network.junctions_for(stop)
            if np.abs(junctions[0, :2] - stop[:2]).max() <= _ON_ROAD:
                continue
            knots = _core.route_road(*job, junctions, stop, part)
            if knots is None:
                raise _no_route(stops, index, ": holes, avoid or an infinite cost cut it off")
            if not len(knots):
                raise _no_route(stops, index, _TOO_STRICT.format(*limits))
            network.add(*np.hsplit(knots, 3))
    return network.roads


class _Network:
    """The roads so far, and the places where another may leave them, as rows of dv_junction."""

    def __init__(self, first: FloatArray) -> None:
        self.roads: list[Spline] = []
        self._junctions = np.append(first, np.zeros(4))[None]

    def add(self, points: FloatArray, arrive: FloatArray, leave: FloatArray) -> None:
        rows = _junctions(points, leave)
        rows[-1, 3:6] *= -1
        rows[[0, -1], 6] = 1
        # A branch's first point is a part of the road that it leaves.
        self._junctions = np.vstack([self._junctions, rows[1:]]) if self.roads else rows
        self.roads.append(
            Spline(points, point_types="custom", arrive_tangents=arrive, leave_tangents=leave)
        )

    def junctions_for(self, place: FloatArray) -> FloatArray:
        """All of them, after the nearest point of any road."""
        if not self.roads:
            return self._junctions
        found = [(road.closest(place), road) for road in self.roads]
        closest, road = min(found, key=lambda pair: float(pair[0].distance))
        behind, ahead = road.location_at(closest.along + np.array([-1.0, 1.0]))
        nearest = _junctions(closest.location[None], (ahead - behind)[None])
        same = np.abs(self._junctions[:, :2] - nearest[:, :2]).max(axis=1) <= _ON_ROAD / 2
        return np.vstack([self._junctions[same][:1] if same.any() else nearest, self._junctions])


def _junctions(points: FloatArray, tangents: FloatArray) -> FloatArray:
    x, y, _ = tangents.T
    ways = tangents / np.sqrt(x * x + y * y)[:, None]
    return np.column_stack([points, ways, np.zeros(len(points))])


def _inside(
    grade: float, cut: float, radius: float, separation: float
) -> tuple[float, float, float, float]:
    """Limits that rounding cannot take a road beyond. A cut of 0 has to leave room for it."""
    return grade * (1 - 1e-7), max(cut - 1e-6, 1e-7), radius * (1 + 1e-7), separation


def _part_of(report: Report, index: int, count: int) -> Report:
    return lambda fraction: report((index + max(fraction, 0.0)) / count)


def _grid(mask: Mask | None) -> tuple[Any, Any, Any]:
    """As the bindings read a heightfield."""
    if mask is None:
        return None, None, None
    return mask.values, *placement_of(mask)


def _check_map(ground: Heightfield) -> None:
    if not np.abs(ground.bounds).max() <= _LONGEST or min(ground.spacing) < 1e-3:
        raise ParameterError(
            f"ground must lie within {_LONGEST:g} cm of the origin and have a spacing of at least "
            f"0.001, got bounds {ground.bounds} and a spacing of {ground.spacing}"
        )


def _check_masks(avoid: Mask | None, cost: Mask | None) -> None:
    if avoid is not None:
        values = require_type("avoid", avoid, Mask).values
        require_rows("avoid.values", values > -np.inf, values, "a number")
    if cost is not None:
        values = require_type("cost", cost, Mask).values
        require_rows("cost.values", values >= 0, values, "0 or more")


def _stops(
    places: PointsLike, ground: Heightfield, avoid: Mask | None, cost: Mask | None
) -> FloatArray:
    """The places, on the ground."""
    given = row_list("places", locations_of(places), 2, 3)[:, :2]
    if len(given) < 2:
        raise ParameterError(f"places must be two or more, got {len(given)}")
    require_finite("places", given)
    low, high = ground.bounds
    on_map = ((low <= given) & (given <= high)).all(axis=1)
    require_rows("places", on_map, given, f"on the map, from {low} to {high}")
    heights = ground.height_at(given)
    require_rows("places", np.isfinite(heights), given, "on the ground, not over a hole")
    if avoid is not None:
        require_rows("places", avoid.at(given) < 0.5, given, "where avoid is below 0.5")
    if cost is not None:
        require_rows("places", cost.at(given) < np.inf, given, "where cost is finite")
    return np.column_stack([given, heights])


def _no_route(stops: FloatArray, index: int, why: str) -> ValueError:
    others = f"places[0] at {stops[0, :2].tolist()}" if index == 1 else "the places before it"
    place = f"places[{index}] at {stops[index, :2].tolist()}"
    return ValueError(f"found no route to {place} from {others}{why}")
