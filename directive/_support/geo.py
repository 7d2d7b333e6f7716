"""Geometry from other libraries, through `__geo_interface__` or as the GeoJSON that it gives.

Coordinates are taken as they are: as centimetres along Unreal's axes.
"""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any, NamedTuple

import numpy as np

from .._core import ParameterError
from .checks import require_finite, row_list
from .types import FloatArray

_MEMBERS = {"FeatureCollection": "features", "GeometryCollection": "geometries"}
_SIMPLE = "Point", "LineString", "LinearRing", "Polygon"
_DEEPEST = 32  # of collections within collections


class Shapes(NamedTuple):
    """Each array has shape (K, 2) or (K, 3), as it was given. None is empty."""

    points: list[FloatArray]
    lines: list[FloatArray]
    polygons: list[list[FloatArray]]
    """Of each its outer ring and then its holes. A ring ends with its first corner."""

    def all_lines(self) -> list[FloatArray]:
        return self.lines + [ring for rings in self.polygons for ring in rings]


def shapes_of(name: str, given: object) -> Shapes | None:
    """Of one geometry, or of a collection of them. None if `given` is something else."""
    items = [given] if _is_geometry(given) else _items_of(given)
    if not _is_geometry(next((item for item in items if item is not None), None)):
        return None
    shapes = Shapes([], [], [])
    for item in items:
        for kind, coordinates in _simple_parts(name, item, 0):
            if kind == "Polygon":
                shapes.polygons.append([_ring(name, ring) for ring in coordinates if len(ring)])
            elif kind == "Point":
                shapes.points.append(_places(name, [coordinates]))
            else:
                shapes.lines.append(_places(name, coordinates))
    return shapes._replace(polygons=list(filter(None, shapes.polygons)))


def is_ring(line: FloatArray) -> bool:
    return len(line) > 3 and bool((line[0] == line[-1]).all())


def _items_of(given: Any) -> Iterable[object]:
    """Of a list, a column of objects, or a sequence such as the parts of a geometry."""
    if getattr(getattr(given, "dtype", None), "kind", None) == "O":
        return list(np.ravel(given))
    is_plain = isinstance(given, Sized) and isinstance(given, Iterable)
    return given if is_plain and not hasattr(given, "__array__") else ()


def _is_geometry(given: object) -> bool:
    """The type is asked first, as a large geometry is slow to give its interface."""
    if isinstance(given, Mapping):
        return "type" in given
    return hasattr(type(given), "__geo_interface__") or hasattr(given, "__geo_interface__")


def _simple_parts(name: str, given: Any, depth: int) -> Iterator[tuple[str, Any]]:
    """The kind and the coordinates of each. A feature without a geometry has none."""
    if given is None:
        return
    geometry = getattr(given, "__geo_interface__", given)
    if not isinstance(geometry, Mapping) or depth > _DEEPEST:
        raise TypeError(f"{name} must hold only geometries, got {given!r:.80}")
    kind = str(geometry.get("type"))
    if kind == "Feature":
        yield from _simple_parts(name, geometry.get("geometry"), depth + 1)
    elif kind in _MEMBERS:
        for member in _listed(name, geometry.get(_MEMBERS[kind])):
            yield from _simple_parts(name, member, depth + 1)
    elif (simple := kind.removeprefix("Multi")) in _SIMPLE:
        coordinates = _listed(name, geometry.get("coordinates"))
        for part in [coordinates] if simple == kind else coordinates:
            if len(part := _listed(name, part)):
                yield (
                    simple,
                    [_listed(name, ring) for ring in part] if simple == "Polygon" else part,
                )
    else:
        raise ValueError(f"{name} must be points, lines or polygons, got the type {kind!r:.80}")


def _listed(name: str, items: Any) -> Any:
    if not isinstance(items, list | tuple) and not np.ndim(items):
        raise TypeError(f"{name} must have lists of coordinates or members, got {items!r:.80}")
    return items


def _places(name: str, coordinates: object) -> FloatArray:
    """A fourth number, such as a measure along a road, is left out."""
    places = row_list(name, coordinates, 2, 3, 4)[:, :3].astype(np.float64)
    require_finite(name, places)
    return places


def _ring(name: str, coordinates: object) -> FloatArray:
    ring = _places(name, coordinates)
    if (ring[0] != ring[-1]).any():
        ring = np.vstack([ring, ring[:1]])
    if len(ring) < 4:
        raise ParameterError(f"{name} must have 3 corners or more in a ring, got {len(ring) - 1}")
    return ring
