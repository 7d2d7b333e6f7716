"""Where rain goes: the filled surface, drained areas, lakes and rivers."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import ParameterError
from .._model.heightfield import Heightfield
from .._model.mask import Mask, adopt_mask
from .._model.spline import Spline, adopt_curve
from .._model.value import Value, brief, frozen
from .._support.checks import require_type
from .._support.limits import require_room
from .._support.progress import reporting
from .._support.public import public

# Roughly what a Spline takes with its tables, for itself and for each point.
_SPLINE_BYTES, _POINT_BYTES = 2000, 230


@public("directive.terrain")
class Drainage(Value):
    """How water runs off a heightfield: what `drainage` returns.

    It follows from `ground` alone, which is all that it compares and pickles.
    """

    _fields = ("ground",)
    __slots__ = (*_fields, "filled", "area", "_ways")

    ground: Heightfield
    filled: Heightfield
    """The ground with every depression filled to where it spills. Holes stay holes."""
    area: Mask
    """The square centimetres that drain through each sample, its own included. A hole has 0."""
    _ways: NDArray[np.uint8]

    def __init__(
        self, ground: Heightfield, *, progress: Callable[[float], object] | None = None
    ) -> None:
        require_type("ground", ground, Heightfield)
        placement = ground.origin, ground.spacing
        with reporting(progress) as report:
            filled, ways, areas = _core.drainage_flow(ground.heights, *placement, report)
        self._set(
            ground=ground,
            filled=Heightfield._adopt(filled, *placement),
            area=adopt_mask(areas, ground.bounds),
            _ways=frozen(ways),
        )

    def lakes(self, *, min_depth: float = 0.0, min_area: float = 0.0) -> Heightfield:
        """Return the water's surface, which is NaN on dry land.

        A lake is a set of samples under `filled` that are joined by sides or corners. It is kept
        or dropped as a whole.

        Parameters
        ----------
        min_depth
            The centimetres that a lake must have at its deepest.
        min_area
            The square centimetres that it must cover, at one cell for each sample.

        Examples
        --------
        >>> pools = Heightfield([[9, 9, 9, 9, 9, 9], [5, 1, 4, 8, 7, 9], [9, 9, 9, 9, 9, 9]])
        >>> drainage(pools).lakes().heights[1].tolist()
        [nan, 5.0, 5.0, nan, 8.0, nan]
        >>> drainage(pools).lakes(min_depth=2.0).heights[1].tolist()
        [nan, 5.0, 5.0, nan, nan, nan]
        """
        placement = self.ground.origin, self.ground.spacing
        water = _core.drainage_lakes(
            self.ground.heights, *placement, self.filled.heights, min_depth, min_area
        )
        return Heightfield._adopt(water, *placement)

    def rivers(
        self, min_area: float, *, progress: Callable[[float], object] | None = None
    ) -> list[Spline]:
        """Return the rivers, as smooth splines that run downstream and never climb.

        Each starts at a source or a junction, and ends where it leaves the map or exactly at the
        start of another. They follow `filled`, so they cross lakes at the water's level. Those that
        drain more come first, which puts each after the one that it flows into.

        Parameters
        ----------
        min_area
            The square centimetres that must drain through a sample for a river to run there.
        progress
            Called now and then with the fraction done, which rises to 1.

        Examples
        --------
        >>> valley = Heightfield([[90, 90, 90, 90], [90, 20, 10, 0], [90, 90, 90, 90]])
        >>> [river.points.tolist() for river in drainage(valley).rivers(10_000.0)]
        [[[100.0, 100.0, 20.0], [200.0, 100.0, 10.0], [300.0, 100.0, 0.0]]]
        """
        surface = self.filled.heights, self.filled.origin, self.filled.spacing
        with reporting(progress) as report:
            points, tangents, ends, areas = _core.drainage_rivers(
                *surface, self._ways, self.area.values, min_area
            )
            require_room("the rivers", len(ends) * _SPLINE_BYTES + len(points) * _POINT_BYTES, 1)
            if not (np.isfinite(points).all() and np.isfinite(tangents).all()):
                raise ParameterError("ground has heights so large that its rivers overflow")
            starts = np.append(0, ends)
            rivers: list[Spline] = []
            for reach in np.argsort(-areas, kind="stable").tolist():
                if len(rivers) % 1000 == 0:
                    report(len(rivers) / len(ends))
                knots = slice(starts[reach], ends[reach])
                rivers.append(adopt_curve(points[knots].copy(), tangents[knots].copy()))
        return rivers

    def __repr__(self) -> str:
        (rows, columns), (low, high) = self.ground.heights.shape, self.ground.bounds
        return f"<Drainage of {rows} rows by {columns} columns, {brief(low)} to {brief(high)}>"


@public("directive.terrain")
def drainage(ground: Heightfield, *, progress: Callable[[float], object] | None = None) -> Drainage:
    """Find where rain goes, and so the lakes and the rivers.

    Each sample stands for a whole cell, and drains to the one of its eight neighbours that lies
    most steeply below it. A depression fills until it spills, and water winds across it, or across
    any other flat, to an outlet. Samples on the border or beside a hole drain straight off the map.

    The result is global: an edit anywhere can change lakes and rivers far from it.

    Parameters
    ----------
    progress
        Called now and then with the fraction done, which rises to 1.

    Examples
    --------
    >>> water = drainage(Heightfield([[9, 9, 9, 9], [9, 1, 6, 5], [9, 9, 9, 9]], spacing=10.0))
    >>> water.filled.heights[1].tolist()
    [9.0, 6.0, 6.0, 5.0]
    >>> water.area.values[1].tolist()
    [100.0, 100.0, 200.0, 300.0]
    """
    return Drainage(ground, progress=progress)
