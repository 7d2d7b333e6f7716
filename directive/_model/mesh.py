"""A surface of triangles."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeAlias, get_args, overload

import numpy as np

from .. import _core
from .._core import ParameterError
from .._support.checks import (
    extents,
    locations_of,
    number_within,
    require_choice,
    require_rows,
    require_type,
    row_list,
    rows,
)
from .._support.files import PathLike, as_path
from .._support.limits import require_room, within_limit
from .._support.progress import reporting
from .._support.public import public
from .._support.types import ArrayLike, BoolArray, FloatArray, IndexArray, PointsLike
from . import triangles
from .draping import draped
from .hits import Hits, SurfacePoints
from .instances import Instances, Placed, transforms_of
from .rays import Progress
from .transforms import Transforms, parts_of, refuse_out
from .value import Value, brief, frozen, frozen_copy

Outside: TypeAlias = Literal["nan", "clamp"]

_FARTHEST = 1e30  # cm; the searches multiply six coordinates


@public("directive")
class Mesh(Value):
    """Triangles to cast rays at, to measure to, and to put things on.

    It may be open, in several pieces, or cut through itself. A face of no area keeps its number,
    but is no part of the surface. The first search builds a tree, which the mesh keeps.

    Parameters
    ----------
    vertices
        In centimetres, shape (N, 3).
    faces
        Indices of vertices, shape (M, 3). The face (a, b, c) has its front, and its normal, along
        `numpy.cross(b - a, c - a)`.

    Examples
    --------
    >>> ramp = Mesh([(0, 0, 0), (400, 0, 300), (0, 100, 0)], [(0, 1, 2)])
    >>> ramp.area, ramp.normals.tolist()
    (25000.0, [[-0.6, 0.0, 0.8]])
    """

    _fields = ("vertices", "faces")
    __slots__ = (*_fields, "_measures", "_tree", "_shadow", "_top")

    vertices: FloatArray
    faces: IndexArray
    # These are set on first use. Threads that race there make equal ones, so there is no lock.
    _measures: tuple[FloatArray, FloatArray]
    _tree: object
    _shadow: object
    _top: float

    def __init__(self, vertices: PointsLike, faces: ArrayLike) -> None:
        corners = frozen_copy("vertices", row_list("vertices", locations_of(vertices), 3))
        self._set(vertices=_usable(corners), faces=frozen(_indices(faces, len(corners))))

    @classmethod
    def read(
        cls,
        path: PathLike,
        *,
        up: Literal["y", "z"] | None = None,
        unit: float | None = None,
        progress: Progress = None,
    ) -> Mesh:
        """Read all that a file shows as one mesh, in Unreal's axes and in centimetres.

        Files are right-handed, so one axis is mirrored, and normals still point out. A damaged file
        and one without faces are a ValueError.

        Parameters
        ----------
        path
            An .obj, .ply or .stl (extra `mesh`), a .glb or .gltf, or a .usd, .usda, .usdc or .usdz
            (extra `usd`).
        up
            The axis that is up in an .obj, .ply or .stl, which do not say. Without it, "z".
        unit
            The centimetres in such a file's unit of length: 100 for metres. Without it, 1.
        progress
            Called now and then with the fraction done, which rises to 1.
        """
        from ..io import _meshes

        with reporting(progress) as report:
            return _meshes.read(as_path(path), up, unit, report)

    @classmethod
    def box(cls, size: ArrayLike) -> Mesh:
        """Make a box of (length, width, height), or a cube, that stands on the origin.

        Examples
        --------
        >>> Mesh.box((700, 900, 450))
        <Mesh of 12 faces, (-350, -450, 0) to (350, 450, 450)>
        """
        given = _core.as_array("size", size)
        return adopt_mesh(*triangles.box(extents("size", given if given.ndim else [given] * 3, 3)))

    @classmethod
    def cone(cls, radius: float, height: float, *, segments: int = 32) -> Mesh:
        """Make a closed cone with that many sides, whose base is centred on the origin.

        Examples
        --------
        >>> Mesh.cone(280.0, 1400.0)
        <Mesh of 64 faces, (-280, -280, 0) to (280, 280, 1400)>
        """
        radius, height = _length("radius", radius), _length("height", height)
        return adopt_mesh(*triangles.lathed(np.array([(radius, 0)]), height, _sides(segments)))

    @classmethod
    def cylinder(cls, radius: float, height: float, *, segments: int = 32) -> Mesh:
        """Make a closed cylinder with that many sides, whose base is centred on the origin.

        Examples
        --------
        >>> Mesh.cylinder(20.0, 900.0, segments=8)
        <Mesh of 32 faces, (-20, -20, 0) to (20, 20, 900)>
        """
        radius, height = _length("radius", radius), _length("height", height)
        profile = np.array([(radius, 0), (radius, height)])
        return adopt_mesh(*triangles.lathed(profile, height, _sides(segments)))

    @classmethod
    def sphere(cls, radius: float, *, segments: int = 32) -> Mesh:
        """Make a ball with that many sides around it, whose lowest point is the origin.

        Examples
        --------
        >>> Mesh.sphere(50.0)
        <Mesh of 960 faces, (-50, -50, 0) to (50, 50, 100)>
        """
        radius, sides = _length("radius", radius), _sides(segments)
        require_room("the faces", (sides, sides, 3))
        profile = triangles.circle((sides + 1) // 2, -90.0, 180.0)[1:] * radius + (0, radius)
        return adopt_mesh(*triangles.lathed(profile, 2 * radius, sides))

    @property
    def normals(self) -> FloatArray:
        """A unit vector for each face, or zeros for one of no area. Shape (M, 3); read-only."""
        return measures_of(self)[0]

    @property
    def area(self) -> float:
        """Of all faces, in square centimetres."""
        return float(_core.stats_sum(measures_of(self)[1], None))

    def transformed(self, transform: Transforms | Instances) -> Mesh:
        """Return the mesh as a transform places it. Under a mirror, normals still point out.

        A batch of transforms gives a copy for each, in one mesh.

        Examples
        --------
        >>> Mesh.box(100.0).transformed(Transforms((500, 0, 0), scale=(-1, 2, 3)))
        <Mesh of 12 faces, (450, -100, 0) to (550, 100, 300)>
        """
        given = require_type("transform", transforms_of(transform), Transforms)
        location, rotation, scale = (
            part.reshape(-1, 1, part.shape[-1])
            for part in (given.location, given.rotation, given.scale)
        )
        if not all(np.isfinite(part).all() for part in parts_of(given)) and len(location):
            raise ParameterError(f"transform must be finite, got {given}")
        placed = _core.transforms_apply(self.vertices, location, rotation, scale, None)
        is_mirrored = (scale[:, 0] < 0).sum(axis=1) % 2 == 1
        return adopt_mesh(*triangles.copies(placed, self.faces, is_mirrored))

    def raycast(
        self,
        origins: PointsLike,
        directions: ArrayLike,
        *,
        max_distance: ArrayLike = math.inf,
        progress: Progress = None,
    ) -> Hits:
        """Find where rays first touch a face, from either side. None slips between two faces.

        A ray that starts on a face hits it at distance 0 if it heads into its front, and otherwise
        flies on. Of faces that are equally near, the lowest is hit.

        Parameters
        ----------
        origins, directions
            Shape (..., 3); they broadcast. A direction may have any length but zero.
        max_distance
            In centimetres, for all rays or for each. What is further away is missed.
        progress
            Called now and then with the fraction done, which rises to 1.

        Examples
        --------
        >>> hits = Mesh.box(100.0).raycast((-200, 10, 20), [(1, 0, 0), (0, 1, 0)])
        >>> hits.distance.tolist(), hits.normal[0].tolist()
        ([150.0, inf], [-1.0, 0.0, 0.0])
        """
        return Hits(*self._search(_core.mesh_cast, progress, origins, directions, max_distance))

    def visible(
        self, start: PointsLike, end: PointsLike, *, progress: Progress = None
    ) -> BoolArray:
        """Return whether the line between two points stays clear of the surface, shape (...).

        Swapping them changes no answer. A point on a face is seen from both its sides, so lift one
        a little to keep it to the front. Two points on the surface are hidden from each other if
        the line runs behind it.

        Parameters
        ----------
        start, end
            Shape (..., 3); they broadcast. A point that is not finite sees nothing.
        progress
            Called now and then with the fraction done, which rises to 1.

        Examples
        --------
        >>> Mesh.box(100.0).visible((-200, 0, 50), [(-50, 0, 50), (50, 0, 50)]).tolist()
        [True, False]
        """
        is_seen: BoolArray = self._search(_core.mesh_visible, progress, start, end)
        return is_seen

    def closest(self, points: PointsLike, *, progress: Progress = None) -> SurfacePoints:
        """Find where the surface comes closest to points of shape (..., 3), inside it or out.

        Examples
        --------
        >>> found = Mesh.box(100.0).closest((80, 0, 140))
        >>> float(found.distance), found.location.tolist()
        (50.0, [50.0, 0.0, 100.0])
        """
        return SurfacePoints(*self._search(_core.mesh_closest, progress, points))

    @overload
    def drape(
        self,
        x: Placed,
        *,
        align: float = ...,
        keep_tilt: bool = ...,
        offset: float = ...,
        outside: Outside = ...,
        progress: Progress = ...,
    ) -> Placed: ...
    @overload
    def drape(
        self,
        x: ArrayLike,
        *,
        align: float = ...,
        keep_tilt: bool = ...,
        offset: float = ...,
        outside: Outside = ...,
        out: FloatArray | None = ...,
        progress: Progress = ...,
    ) -> FloatArray: ...
    def drape(
        self,
        x: PointsLike,
        *,
        align: float = 0.0,
        keep_tilt: bool = True,
        offset: float = 0.0,
        outside: Outside = "nan",
        out: FloatArray | None = None,
        progress: Progress = None,
    ) -> FloatArray | Transforms | Instances:
        """Put points, `Transforms` or `Instances` on the highest face at their X and Y.

        Their own Z plays no part. To land on a floor under a roof, use `raycast`.

        Parameters
        ----------
        align, keep_tilt, offset
            As for `Heightfield.drape`.
        outside
            Where there is no face, Z is NaN; or with "clamp", that of the nearest place on the map
            that has one.
        progress
            Called now and then with the fraction done, which rises to 1.

        Examples
        --------
        >>> Mesh.cone(100.0, 200.0).drape([(50, 0), (500, 0)]).tolist()
        [[50.0, 0.0, 100.0], [500.0, 0.0, nan]]
        """
        share, lift = number_within("align", align, 0, 1), _core.as_number("offset", offset)
        keep_tilt = _core.as_flag("keep_tilt", keep_tilt)
        require_choice("outside", outside, get_args(Outside))
        flat = rows("points", locations_of(x), 2, 3)[..., :2]
        places, normals = self._from_above(flat, outside == "clamp", progress)
        places[..., 2] += lift
        if not isinstance(x, Transforms | Instances):
            return places if out is None else _core.scalar_product(places, 1.0, out)
        refuse_out(out)
        return draped(x, places, keep_tilt, share, partial(_lean_upward, normals))

    def _from_above(
        self, flat: FloatArray, clamp: bool, progress: Progress
    ) -> tuple[FloatArray, FloatArray]:
        """The places with these X and Y, and the normals there."""
        if not hasattr(self, "_top"):
            self._set(_top=2 * float(np.abs(self.vertices).max(initial=0)))
        require_room("the result", (*flat.shape[:-1], 3))
        places = np.full((*flat.shape[:-1], 3), self._top)
        places[..., :2] = flat
        starts = places.reshape(-1, 3)
        hits = self.raycast(starts, (0, 0, -1), progress=progress)
        starts[:, 2], normals = hits.location[:, 2], hits.normal
        if clamp and len(missed := np.flatnonzero(~hits.hit)):
            beyond = np.pad(starts[missed, :2], ((0, 0), (0, 1)))
            _, border, _, _ = _core.mesh_closest(self._shadow_tree(), None, beyond)
            again = self.raycast(np.add(border, (0, 0, self._top)), (0, 0, -1))
            starts[missed, 2], normals[missed] = again.location[:, 2], again.normal
        return places, normals.reshape(places.shape)

    def _shadow_tree(self) -> object:
        """That of the mesh pressed flat, without its walls, which nothing lands on."""
        if not hasattr(self, "_shadow"):
            floors = self.faces[np.abs(self.normals[:, 2]) > 1e-9]
            self._set(_shadow=_core.mesh_tree(self.vertices * (1, 1, 0), floors))
        return self._shadow

    def _search(self, binding: Callable[..., Any], progress: Progress, *queries: object) -> Any:
        if not hasattr(self, "_tree"):
            self._set(_tree=_core.mesh_tree(self.vertices, self.faces))
        if progress is None:  # `reporting` would cost a single ray as much again
            return binding(self._tree, None, *queries)
        with reporting(progress) as report:
            return binding(self._tree, report, *queries)

    def __repr__(self) -> str:
        faces = "1 face" if len(self.faces) == 1 else f"{len(self.faces):,} faces"
        if not len(self.vertices):
            return f"<Mesh of {faces}>"
        low, high = self.vertices.min(axis=0), self.vertices.max(axis=0)
        return f"<Mesh of {faces}, {brief(low)} to {brief(high)}>"


# For the rest of the package, and hidden from users.


def adopt_mesh(vertices: FloatArray, faces: IndexArray) -> Mesh:
    """Wrap arrays that nobody else holds, of which the faces are in range."""
    mesh = Mesh.__new__(Mesh)
    mesh._set(
        vertices=frozen(_usable(np.ascontiguousarray(vertices, np.float64))),
        faces=frozen(np.ascontiguousarray(faces, np.int64)),
    )
    return mesh


def measures_of(mesh: Mesh) -> tuple[FloatArray, FloatArray]:
    """The faces' normals and areas."""
    if not hasattr(mesh, "_measures"):
        vertices = mesh.vertices if len(mesh.vertices) else np.zeros((1, 3))
        mesh._set(_measures=tuple(map(frozen, _core.mesh_faces(vertices, mesh.faces))))
    return mesh._measures


def _lean_upward(normals: FloatArray, rotation: FloatArray, share: float) -> FloatArray:
    """What lands on the back of a face stands on it all the same."""
    return _core.mesh_lean(np.where(normals[..., 2:] < 0, -normals, normals), rotation, share)


def _usable(vertices: FloatArray) -> FloatArray:
    if not -_FARTHEST <= vertices.min(initial=0) <= vertices.max(initial=0) <= _FARTHEST:
        is_usable = (np.abs(vertices) <= _FARTHEST).all(axis=1)
        require_rows("vertices", is_usable, vertices, "finite, and within ±1e30")
    return vertices


def _indices(faces: ArrayLike, count: int) -> IndexArray:
    given = within_limit("faces", row_list("faces", faces, 3))
    if given.size and (given.dtype.kind == "f" or not 0 <= given.min() <= given.max() < count):
        is_index = (given >= 0) & (given < count) & (given == np.floor(given))
        require_rows("faces", is_index.all(axis=1), given, f"indices of the {count} vertices")
    return np.array(given, np.int64, order="C")


def _length(name: str, value: float) -> float:
    return number_within(name, value, 1e-6, 1e12)


def _sides(segments: int) -> int:
    count = _core.as_count("segments", segments)
    number_within("segments", count, 3)
    return count
