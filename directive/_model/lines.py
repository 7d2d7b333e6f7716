"""Arguments that are splines: one, a collection of them, or another library's lines."""

from collections.abc import Iterator, ValuesView

from .._support import geo
from .._support.checks import in_space, several
from .._support.types import FloatArray
from .spline import Spline


def as_splines(name: str, given: object) -> list[Spline] | None:
    """Of an argument that may also be points: its splines, if it is a collection of them."""
    given = list(given) if isinstance(given, Iterator | ValuesView) else given
    if isinstance(given, list | tuple) and (not given or isinstance(given[0], Spline)):
        return several(name, given, Spline)
    return None


def splines_of(name: str, given: object, *, with_heights: bool = False) -> list[Spline]:
    """Of an argument that is one spline, any number of them, or another library's geometry."""
    if (shapes := geo.shapes_of(name, given)) is None:
        return several(name, given, Spline)
    if shapes.points:
        raise ValueError(f"{name} must be lines or polygons, got a geometry with points")
    lines = shapes.all_lines()
    if with_heights and any(line.shape[1] < 3 for line in lines):
        raise ValueError(
            f"{name} must have heights, got a geometry without Z; use Spline(ground.drape(points))"
        )
    return list(map(straight_spline, lines))


def straight_spline(line: FloatArray) -> Spline:
    """One that ends where it starts is closed."""
    closed = geo.is_ring(line)
    return Spline(in_space(line[:-1] if closed else line), closed=closed, point_types="linear")
