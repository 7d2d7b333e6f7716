"""The engine's spline component."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import ParameterError
from .._support import geo
from .._support.checks import (
    in_space,
    locations_of,
    require_choice,
    require_finite,
    require_one_or_each,
    require_rows,
    row_list,
    rows,
    usable_quaternions,
)
from .._support.public import public
from .._support.types import ArrayLike, FloatArray, PointsLike
from .._support.warn import warn
from . import summaries
from .spline_tables import Tables
from .transforms import Transforms, adopt_transforms, finite_scale, parts_of, transform_or_identity
from .value import Value, brief, frozen, frozen_copy

PointType: TypeAlias = Literal["curve", "linear", "constant", "custom"]
Space: TypeAlias = Literal["world", "local"]
SpacingMode: TypeAlias = Literal["fixed", "even"]

# A number of distances, the first of them, the step between them, and exactly the last.
Stations: TypeAlias = tuple[int, float, float, float]

_SPACES = get_args(Space)
_POINT_TYPES = get_args(PointType)  # in the order of the kernels' dv_point_type
_POLYLINE_STEPS = 64  # for each segment


@public("directive")
@dataclass(frozen=True, slots=True, eq=False)
class ClosestPoints:
    """What `Spline.closest` returns. A point that is not finite has NaN in all three."""

    distance: FloatArray
    """From each point to the spline, shape (...)."""
    along: FloatArray
    """The distance along the spline at which it comes closest, shape (...)."""
    location: FloatArray
    """The world location there, shape (..., 3)."""


@public("directive")
class Spline(Value):
    """A curve through points, measured and sampled as Unreal's USplineComponent does it.

    Parameters
    ----------
    points
        Shape (N, 3), in local space. Without any, the length is 0 and sampling is an error. A
        line or a ring with a `__geo_interface__` gives its points, at a Z of 0 if it has none.
    closed
        Whether the curve runs on from its last point, back to its first. Do not repeat the first
        point at the end: that makes a kink there, and gets a warning.
    point_types
        One for all points, or one each. A point's type is that of the segment that leaves it:
        "curve" is smooth with automatic tangents, "custom" is smooth with the given ones, "linear"
        is straight, and "constant" stays at the point and then jumps.
    rotation, scale
        One for all points, or one each, as for `Transforms`. They blend smoothly whatever the type.
        A rotation only tilts the up vector: X always follows the curve.
    transform
        The component's own, from local space to the world. Its scale counts in all distances.
    arrive_tangents, leave_tangents
        Shape (N, 3) or (3,); read for "custom" points only. One of them alone serves as both.
    steps
        Entries a segment in the table that turns distances into places. With the engine's 10, even
        distances are as uneven as they are there; more make them truer.

    Examples
    --------
    >>> road = Spline([(0, 0, 0), (300, 0, 0), (300, 400, 0)], point_types="linear")
    >>> road.length
    700.0
    >>> road.sample_points(spacing=250.0).round(9).tolist()
    [[0.0, 0.0, 0.0], [250.0, 0.0, 0.0], [300.0, 200.0, 0.0], [300.0, 400.0, 0.0]]
    """

    _fields = (
        "points",
        "closed",
        "point_types",
        "rotation",
        "scale",
        "transform",
        "arrive_tangents",
        "leave_tangents",
        "steps",
    )
    __slots__ = (*_fields, "length", "_tables")

    points: FloatArray
    closed: bool
    point_types: PointType | tuple[PointType, ...]
    rotation: FloatArray
    scale: FloatArray
    transform: Transforms
    arrive_tangents: FloatArray | None
    leave_tangents: FloatArray | None
    steps: int
    length: float
    """In centimetres. If it overflows, the spline cannot be sampled."""
    _tables: Tables

    def __init__(
        self,
        points: PointsLike,
        *,
        closed: bool = False,
        point_types: PointType | Sequence[PointType] = "curve",
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        transform: Transforms | None = None,
        arrive_tangents: ArrayLike | None = None,
        leave_tangents: ArrayLike | None = None,
        steps: int = 10,
    ) -> None:
        knots = _knots(_points_of(points, closed), rotation, scale)
        _, rotation, scale = parts_of(knots)
        names, types = _point_types(point_types, len(knots))
        self._set(
            points=knots.location,
            closed=_core.as_flag("closed", closed),
            point_types=names,
            rotation=rotation,
            scale=scale,
            transform=transform_or_identity(transform),
            arrive_tangents=_tangents("arrive_tangents", arrive_tangents, types),
            leave_tangents=_tangents("leave_tangents", leave_tangents, types),
            steps=_core.as_count("steps", steps),
        )
        if self.steps < 1:
            raise ParameterError("steps must be at least 1, got 0")
        given = [one for one in (self.arrive_tangents, self.leave_tangents) if one is not None]
        if not given and _is_custom(types).any():
            raise ParameterError('"custom" points need arrive_tangents or leave_tangents, got none')
        given = [np.broadcast_to(one, self.points.shape) for one in given] or [self.points]

        tables = Tables(knots, types, given[0], given[-1], self.closed, self.transform, self.steps)
        self._set(_tables=tables, length=float(tables.distances[-2]))
        self._warn_of_repeat()

    def location_at(
        self, distance: ArrayLike, *, space: Space = "world", out: FloatArray | None = None
    ) -> FloatArray:
        """Return the locations, shape (..., 3), at distances of any shape.

        A distance is clamped to the spline, even to a closed one; NaN or infinity gives NaN.
        """
        return self._locations(_core.as_array("distance", distance), space, out)

    def transform_at(self, distance: ArrayLike, *, space: Space = "world") -> Transforms:
        """Return the transforms at distances: X follows the curve, and the scale is the spline's.

        Where the curve halts, as at a point with a zero tangent, X follows the segment's chord.

        Examples
        --------
        >>> Spline([(0, 0, 0), (0, 100, 0)], scale=[(1, 1, 1), (3, 1, 1)]).transform_at(50.0)
        Transforms((0, 50, 0), (0, 90, 0), (2, 1, 1))
        """
        return self._transforms(_core.as_array("distance", distance), space, finite_scale(None))

    def sample_points(
        self,
        *,
        count: int | None = None,
        spacing: float | None = None,
        mode: SpacingMode = "fixed",
        include_endpoints: bool = True,
        start: float = 0.0,
        end: float | None = None,
        space: Space = "world",
        out: FloatArray | None = None,
    ) -> FloatArray:
        """Return locations at even distances, shape (N, 3). Give either a count or a spacing.

        A closed spline that is sampled all the way round does not repeat its first point.

        Parameters
        ----------
        count
            The number of samples. On an open range, a single one is its middle.
        spacing
            The distance between samples, the first of which is at `start`.
        mode
            "fixed" keeps the spacing, so that the last gap may be shorter. "even" shrinks it until
            it divides the range.
        include_endpoints
            Whether an open range's end is a sample, and with a `count` its start too.
        start, end
            The range of distances, clamped to the spline. By default all of it.

        Examples
        --------
        >>> line = Spline([(0, 0, 0), (100, 0, 0)])
        >>> line.sample_points(spacing=30.0, mode="even")[:, 0].round(9).tolist()
        [0.0, 25.0, 50.0, 75.0, 100.0]
        """
        stations = stations_of(self, count, spacing, mode, include_endpoints, start, end)
        return self._locations(stations, space, out)

    def sample_transforms(
        self,
        *,
        count: int | None = None,
        spacing: float | None = None,
        mode: SpacingMode = "fixed",
        include_endpoints: bool = True,
        start: float = 0.0,
        end: float | None = None,
        space: Space = "world",
        use_spline_scale: bool = True,
        rotation_offset: ArrayLike | None = None,
        scale: ArrayLike | None = None,
    ) -> Transforms:
        """Return `transform_at` the places of `sample_points`, whose arguments come first.

        Parameters
        ----------
        use_spline_scale
            Whether the points' scales count. In world space that of `transform` always does.
        rotation_offset
            A further turn of each transform, in its own axes.
        scale
            Multiplies the scale: one for all samples or one each, as for `Transforms`.
        """
        stations = stations_of(self, count, spacing, mode, include_endpoints, start, end)
        scale = finite_scale(scale)
        require_one_or_each("scale", scale.shape[:-1], stations[0])
        return self._transforms(stations, space, scale, use_spline_scale, rotation_offset)

    def closest(self, points: PointsLike, *, planar: bool = True) -> ClosestPoints:
        """Find where the spline comes closest to points in the world, shape (..., 3).

        If `planar`, distances are those of a map, in X and Y alone, and points may be (..., 2).

        Examples
        --------
        >>> found = Spline([(0, 0, 0), (100, 0, 0)]).closest((30, 40, 999))
        >>> round(float(found.distance), 9), round(float(found.along), 9)
        (40.0, 30.0)
        """
        return closest_within(self, points, planar, None)

    def _warn_of_repeat(self) -> None:
        """A ring that was made with sines ends only nearly where it began."""
        if not self.closed or len(self.points) < 2:
            return
        away = np.abs(self.points / 2 - self.points[0] / 2)  # halves, which cannot overflow
        if away[-1].max() < 1e-6 * away.max():
            warn(
                "a closed spline repeats its first point as its last, which makes a kink there, as "
                "closed=True joins the ends by itself; pass points[:-1]"
            )

    def _usable_tables(self) -> Tables:
        if self._tables.overflows:
            raise ParameterError("the spline is so large that it overflows, and cannot be sampled")
        return self._tables

    def _locations(
        self, where: Stations | NDArray[Any], space: Space, out: FloatArray | None
    ) -> FloatArray:
        require_choice("space", space, _SPACES)
        tables = self._usable_tables()
        cubics = tables.world if space == "world" else tables.local
        return _core.spline_values(cubics, self.steps, tables.distances, where, out)

    def _transforms(
        self,
        where: Stations | NDArray[Any],
        space: Space,
        scales: FloatArray,
        use_spline_scale: bool = True,
        rotation_offset: ArrayLike | None = None,
    ) -> Transforms:
        tables = self._tables
        locations = self._locations(where, space, None)
        lookup = (self.steps, tables.distances, where)
        outer = self.transform.rotation if space == "world" else None
        rotations = _core.spline_rotations(
            tables.local, *lookup, *tables.turns, outer, rotation_offset
        )
        if space == "world":
            scales = _core.scalar_product(self.transform.scale, scales, None)
        if _core.as_flag("use_spline_scale", use_spline_scale):
            is_shared = self.scale.ndim == 1
            own = self.scale if is_shared else _core.spline_values(tables.scales, *lookup, None)
            scales = _core.scalar_product(own, scales, None)
        return adopt_transforms(locations, rotations, scales)

    def _repr_html_(self) -> str:
        shown = summaries.ends(len(self.points))
        types = np.broadcast_to(self.point_types, len(self.points))[shown]
        columns = {"": shown.tolist(), "point (cm)": self.points[shown], "type": types.tolist()}
        is_usable = len(self.points) and not self._tables.overflows
        line = self.sample_points(count=summaries.DOTS) if is_usable else self.points
        return summaries.html(self, len(self.points), line, columns)

    def __repr__(self) -> str:
        shape = "closed" if self.closed else "open"
        return f"<Spline of {len(self.points)} points, {shape}, {brief(self.length)} cm long>"


# For the rest of the package, and hidden from users.


def adopt_curve(points: FloatArray, tangents: FloatArray) -> Spline:
    """`Spline(points, point_types="custom", leave_tangents=tangents)` without its checks.

    Both are finite, have shape (N, 3), and are held by nobody else.
    """
    knots, spline = adopt_transforms(points), Spline.__new__(Spline)
    types = np.full(len(points), float(_POINT_TYPES.index("custom")))
    tables = Tables(knots, types, frozen(tangents), tangents, False, _BLANK.transform, _BLANK.steps)
    own = {"points": knots.location, "point_types": "custom", "leave_tangents": tangents}
    spline._set(**_BLANK._as_dict() | own, _tables=tables, length=float(tables.distances[-2]))
    return spline


def closest_within(
    spline: Spline, points: PointsLike, planar: bool, reach: float | None
) -> ClosestPoints:
    """Points at least `reach` away get NaN, at a fraction of the cost of `Spline.closest`."""
    tables = spline._usable_tables()
    found = _core.spline_closest(
        tables.world, spline.steps, tables.distances, tables.boxes, planar, points, reach
    )
    return ClosestPoints(*found)


def cubics_of(spline: Spline) -> FloatArray:
    """In the world: a row of four xyz coefficients for each segment, and one for the very end."""
    return spline._usable_tables().world


def tangents_of(spline: Spline) -> tuple[FloatArray, FloatArray]:
    """The arrive and leave tangents that were given, shape (N, 3), and 0 where none is read."""
    tables = spline._tables
    is_custom = _is_custom(tables.types)[:, None]
    return np.where(is_custom, tables.arrive, 0.0), np.where(is_custom, tables.leave, 0.0)


def polyline_of(spline: Spline, steps: int = _POLYLINE_STEPS) -> FloatArray:
    """World locations, `steps` a segment, from end to end through all its points."""
    cubics = cubics_of(spline)
    count = len(cubics) - 1
    # To this table, segment i runs from the distance i to i + 1.
    table = np.append(np.arange(count + 1.0), np.inf)
    stations = count * steps + 1, 0, 1 / steps, count
    return _core.spline_values(cubics, 1, table, stations, None)


def stations_of(
    spline: Spline,
    count: int | None,
    spacing: float | None,
    mode: str,
    include_endpoints: bool,
    start: float,
    end: float | None,
) -> Stations:
    """Where `Spline.sample_points` samples."""
    if (count is None) == (spacing is None):
        raise ValueError(f"give either count or spacing, got {count!r} and {spacing!r}")
    spline._usable_tables()
    return _core.spline_stations(
        mode, spline.length, spline.closed, include_endpoints, start, end, count, spacing
    )


def _points_of(given: PointsLike, closed: object) -> PointsLike:
    if (shapes := geo.shapes_of("points", given)) is None:
        return given
    lines = shapes.all_lines()
    if len(lines) != 1 or shapes.points:
        count = len(lines) + len(shapes.points)
        raise ValueError(f"points must be one line or ring, got a geometry of {count} parts")
    repeats = _core.as_flag("closed", closed) and geo.is_ring(lines[0])
    return in_space(lines[0][:-1] if repeats else lines[0])


def _knots(points: PointsLike, rotation: ArrayLike | None, scale: ArrayLike | None) -> Transforms:
    points = row_list("points", locations_of(points), 3)
    require_finite("points", points)
    if rotation is not None:
        rotation = rows("rotation", rotation, 3, 4)
        require_one_or_each("rotation", rotation.shape[:-1], len(points))
        usable_quaternions(rotation)
    scales = finite_scale(scale)
    require_one_or_each("scale", scales.shape[:-1], len(points))
    return Transforms(points, rotation, scales)


def _point_types(given: object, count: int) -> tuple[str | tuple[str, ...], FloatArray]:
    """The names, as they read back, and each point's code."""
    if isinstance(given, np.ndarray) and not given.ndim:
        given = given.item()
    is_shared = isinstance(given, str | Set | Mapping) or not isinstance(given, Iterable)
    names = tuple(given) if isinstance(given, Iterable) and not is_shared else (given,)
    require_one_or_each("point_types", () if is_shared else (len(names),), count)
    for name in names:
        require_choice("point_types", name, _POINT_TYPES)
    codes = np.broadcast_to([float(_POINT_TYPES.index(name)) for name in names], count)
    return str(given) if is_shared else tuple(map(str, names)), codes


def _is_custom(types: FloatArray) -> Any:
    return types == _POINT_TYPES.index("custom")


def _tangents(name: str, given: ArrayLike | None, types: FloatArray) -> FloatArray | None:
    if given is None:
        return None
    tangents = frozen_copy(name, rows(name, given, 3))
    require_one_or_each(name, tangents.shape[:-1], len(types))
    each = np.broadcast_to(tangents, (len(types), 3))
    require_rows(name, np.isfinite(each).all(axis=-1) | ~_is_custom(types), each, "finite")
    return tangents


_BLANK = Spline(np.empty((0, 3)))  # for its defaults
