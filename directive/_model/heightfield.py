"""Terrain, as heights on a regular grid."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, TypeAlias, overload

import numpy as np

from .. import _core
from .._core import ParameterError
from .._support.checks import corners, number_within, seed_bits
from .._support.files import PathLike, as_path
from .._support.limits import require_room
from .._support.progress import reporting
from .._support.public import public
from .._support.types import ArrayLike, BoolArray, Bounds, FloatArray, PointsLike
from . import grid, rays, triangles
from .beds import network_tables
from .draping import draped
from .footprints import Footprints
from .hits import Hits
from .instances import Instances, Placed
from .mesh import Mesh, Outside, adopt_mesh
from .pads import pad_tables
from .spline import Spline
from .transforms import Transforms, refuse_out
from .value import Value, brief, frozen, frozen_copy

SampleType: TypeAlias = Literal["uint8", "uint16", "int16", "uint32", "int32", "float32"]


@public("directive")
class Heightfield(Value):
    """Heights on a grid, as in an Unreal landscape, with a bilinear surface between them.

    Lookups take points of shape (..., 2) or (..., 3), `Transforms` or `Instances`, and read their X
    and Y alone. The border counts as inside. Beyond it they give NaN, or with `outside="clamp"`
    what the nearest place on the border has.

    Parameters
    ----------
    heights
        In centimetres above `origin`, shape (rows, columns), at least 2 by 2. Rows go along Y and
        columns along X. One that is not finite makes a hole of the four squares around it.
    origin
        The world location of sample [0, 0], if its height is 0: a landscape actor's location.
    spacing
        Centimetres between samples: one number, or one each for X and Y.

    Examples
    --------
    >>> ramp = Heightfield([[0, 100], [0, 100]])
    >>> ramp.height_at([(25, 50), (101, 50)]).tolist()
    [25.0, nan]
    >>> float(ramp.slope_at((25, 50)))
    45.0
    """

    _fields = ("heights", "origin", "spacing")
    __slots__ = (*_fields, "_pyramid")

    heights: FloatArray
    origin: tuple[float, float, float]
    spacing: tuple[float, float]
    _pyramid: rays.Pyramid

    def __init__(
        self, heights: ArrayLike, *, origin: PointsLike = (0, 0, 0), spacing: ArrayLike = 100.0
    ) -> None:
        given = _core.as_array("heights", heights)
        if given.ndim != 2 or min(given.shape) < 2:
            raise ValueError(
                f"heights must have shape (rows, columns), at least (2, 2), got {given.shape}"
            )
        origin, spacing = grid.as_placement(origin, spacing)
        self._set(heights=frozen_copy("heights", given), origin=origin, spacing=spacing)

    @classmethod
    def fractal(
        cls,
        shape: tuple[int, int],
        scale: float,
        amplitude: float,
        *,
        origin: PointsLike = (0, 0, 0),
        spacing: ArrayLike = 100.0,
        seed: int = 0,
        kind: Literal["perlin", "simplex", "cellular"] = "simplex",
        octaves: int = 4,
        lacunarity: float = 2.0,
        gain: float = 0.5,
        ridged: bool = False,
        warp: float = 0.0,
    ) -> Heightfield:
        """Make terrain of fractal noise, with no more memory than its heights take.

        They have the bits of `amplitude * noise.fractal(points()[..., :2], scale, ...)`. The noise
        is fixed in the world, so terrains with different origins are pieces of one landscape.

        Parameters
        ----------
        shape
            (rows, columns), at least 2 by 2.
        scale
            Size of the largest features, in centimetres; positive.
        amplitude
            The most centimetres that the ground lies above or below `origin`; negative inverts it.
        origin, spacing
            As for `Heightfield`.
        seed, kind, octaves, lacunarity, gain, ridged, warp
            As for `noise.fractal`.

        Examples
        --------
        >>> hills = Heightfield.fractal((505, 505), 4000.0, 100.0, seed=7)
        >>> hills.height_at([(0, 0), (100, 0), (5000, 0)]).round().tolist()
        [-26.0, -35.0, 60.0]
        """
        rows, columns = grid.as_shape(shape)
        origin, spacing = grid.as_placement(origin, spacing)
        recipe = scale, seed_bits(seed), kind, octaves, lacunarity, gain, ridged, warp
        heights = _core.noise_fractal_field(rows, columns, origin, spacing, amplitude, *recipe)
        return cls._adopt(frozen(heights).reshape(rows, columns), origin, spacing)

    @classmethod
    def read(
        cls,
        path: PathLike,
        *,
        origin: PointsLike = (0, 0, 0),
        spacing: ArrayLike = 100.0,
        z_scale: float = 100.0,
        shape: tuple[int, int] | None = None,
        channel: str | None = None,
        height_range: ArrayLike | None = None,
        no_data: float | None = None,
        sample_type: SampleType | None = None,
        byte_order: Literal["little", "big"] | None = None,
    ) -> Heightfield:
        """Read a heightmap: a grey image of any mode and depth, or a raw file.

        A damaged file or a picture in colour is a ValueError, and a doubtful reading gives a
        warning that names the option which settles it.

        Parameters
        ----------
        path
            A .png, .tif or .tiff (extra `image`), an .exr (extra `exr`), or a raw .r8, .r16, .r32
            or .raw.
        origin, spacing
            The landscape actor's location, and its X and Y scale.
        z_scale
            Its Z scale. A 16-bit sample s is (s - 32768) / 128 * z_scale centimetres high. Black to
            white spans the same heights at every depth; for floats, those are 0 and 1.
        shape
            (rows, columns). A raw file needs this unless it is square, or has the editor's .json
            beside it.
        channel
            The one that holds the heights: "R", "G", "B", "A", "Y" for grey, or another that the
            file names. Without it the image must be grey, and its alpha is ignored.
        height_range
            The centimetres of black and of white, in place of `z_scale`. For floats and signed
            integers those are the samples 0 and 1, so (0, 100) reads metres.
        no_data
            The sample that marks a hole, if not the one that a GeoTIFF declares.
        sample_type
            Of a raw file. Without it, an .r8 is "uint8", an .r16 "uint16" and an .r32 "float32".
            A .raw has the depth that its .json gives, or else 16 bits.
        byte_order
            Of a raw file. Without it, little-endian.
        """
        from ..io._images import heightmap

        origin, spacing = grid.as_placement(origin, spacing)
        heights = heightmap.read(
            as_path(path),
            z_scale,
            shape,
            channel=channel,
            height_range=height_range,
            no_data=no_data,
            sample_type=sample_type,
            byte_order=byte_order,
        )
        return cls._adopt(heights, origin, spacing)

    def write(self, path: PathLike, *, z_scale: float = 100.0, clamp: bool = False) -> None:
        """Write a 16-bit .png (extra `image`), .r16 or .raw. A failure leaves the old files whole.

        A .raw and an oblong .r16 get the .json of the same stem that Unreal needs, unless another
        kind of file has that name. That, and a shape that Unreal would pad, give a warning.

        Heights are rounded to steps of z_scale / 128 centimetres. Those beyond 256 * z_scale either
        way are a ValueError that names the scale they need, unless `clamp` cuts them off.
        """
        from ..io._images import heightmap

        heightmap.write(as_path(path), self.heights, z_scale, _core.as_flag("clamp", clamp))

    @property
    def bounds(self) -> Bounds:
        """((x0, y0), (x1, y1)): the first and the last sample, as `scatter.poisson` takes them."""
        (x, y, _), (rows, columns) = self.origin, self.heights.shape
        return (x, y), (x + (columns - 1) * self.spacing[0], y + (rows - 1) * self.spacing[1])

    def points(self) -> FloatArray:
        """Return the samples' world locations, shape (rows, columns, 3)."""
        require_room("the result", (*self.heights.shape, 3))
        rows, columns = map(np.arange, self.heights.shape)
        points = np.empty((*self.heights.shape, 3))
        points[..., 0] = self.origin[0] + columns * self.spacing[0]
        points[..., 1] = self.origin[1] + rows[:, None] * self.spacing[1]
        with np.errstate(all="ignore"):
            np.add(self.heights, self.origin[2], out=points[..., 2])
        return points

    def crop(self, bounds: ArrayLike) -> Heightfield:
        """Return the fewest samples that cover `bounds`, ((x0, y0), (x1, y1)), in their places.

        That is at least 2 by 2. What lies off the terrain is left out, but some of it must lie on.

        Examples
        --------
        >>> Heightfield(np.zeros((9, 9))).crop(((150, -999), (400, 210))).bounds
        ((100.0, 0.0), (400.0, 300.0))
        """
        (x0, y0), (x1, y1) = corners(bounds)
        (left, top), (right, bottom) = self.bounds
        if x1 < left or right < x0 or y1 < top or bottom < y0:
            raise ParameterError(
                f"bounds must meet the terrain's {self.bounds}, got {bounds!r:.80}"
            )
        x, columns = grid.covering(x0, x1, left, self.spacing[0], self.heights.shape[1])
        y, rows = grid.covering(y0, y1, top, self.spacing[1], self.heights.shape[0])
        return self.replace(heights=self.heights[rows, columns], origin=(x, y, self.origin[2]))

    def resample(self, shape: tuple[int, int]) -> Heightfield:
        """Return the terrain with (rows, columns) samples over the same `bounds`.

        They lie on the present surface, so detail between them is lost and not averaged. One that
        falls inside a hole is a hole. Where no spacing gives exactly the far corner of `bounds`, it
        moves out by a last digit.

        Examples
        --------
        >>> finer = Heightfield([[0, 100], [0, 100]]).resample((2, 5))
        >>> finer.heights[0].tolist(), finer.spacing
        ([0.0, 25.0, 50.0, 75.0, 100.0], (25.0, 100.0))
        """
        (rows, columns), (old_rows, old_columns) = grid.as_shape(shape), self.heights.shape
        along_x = grid.respaced(self.spacing[0], old_columns - 1, columns - 1)
        along_y = grid.respaced(self.spacing[1], old_rows - 1, rows - 1)
        heights = _core.heightfield_resample(self.heights, self.origin, self.spacing, rows, columns)
        placement = grid.as_placement(self.origin, (along_x, along_y))
        return Heightfield._adopt(frozen(heights).reshape(rows, columns), *placement)

    def height_at(
        self,
        points: PointsLike,
        *,
        outside: Outside = "nan",
        out: FloatArray | None = None,
    ) -> FloatArray:
        """Return the ground's world Z, shape (...)."""
        return _core.heightfield_heights(*self._lookup(points, outside), out)

    def normal_at(
        self,
        points: PointsLike,
        *,
        outside: Outside = "nan",
        out: FloatArray | None = None,
    ) -> FloatArray:
        """Return the surface's upward unit normals, shape (..., 3).

        On a line of the grid, they are those of the square on its +X or +Y side.
        """
        return _core.heightfield_normals(*self._lookup(points, outside), out)

    def slope_at(
        self,
        points: PointsLike,
        *,
        outside: Outside = "nan",
        out: FloatArray | None = None,
    ) -> FloatArray:
        """Return the angle between the normal and Z, from 0 to 90 degrees, shape (...)."""
        return _core.heightfield_slopes(*self._lookup(points, outside), out)

    def raycast(
        self,
        origins: PointsLike,
        directions: ArrayLike,
        *,
        max_distance: ArrayLike = math.inf,
        progress: Callable[[float], object] | None = None,
    ) -> Hits:
        """Find where rays first touch the surface, from above or below. They pass through holes.

        A hit has the Z of `height_at` and the normal of `normal_at`. A ray that starts on the
        surface hits at distance 0 if it heads into the ground, and otherwise flies on.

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
        >>> ramp = Heightfield([[0, 100], [0, 100]])
        >>> hits = ramp.raycast((25, 50, 75), [(0, 0, -1), (1, 0, 0), (0, 0, 1)])
        >>> hits.distance.tolist(), hits.location[1].tolist()
        ([50.0, 50.0, inf], [75.0, 50.0, 75.0])
        """
        return rays.raycast(self, origins, directions, max_distance, progress)

    def visible(
        self,
        start: PointsLike,
        end: PointsLike,
        *,
        progress: Callable[[float], object] | None = None,
    ) -> BoolArray:
        """Return whether the line between two points stays clear of the surface, shape (...).

        Swapping them changes no answer. What is on the surface counts as above it, so a draped
        point does not hide itself. Two points under it see each other unless it dips between them.

        Parameters
        ----------
        start, end
            Shape (..., 3); they broadcast. A point that is not finite sees nothing.
        progress
            Called now and then with the fraction done, which rises to 1.

        Examples
        --------
        >>> ridge = Heightfield([[0, 100, 0], [0, 100, 0]])
        >>> ridge.visible((0, 50, 150), ridge.drape([(50, 50), (150, 50)])).tolist()
        [True, False]
        """
        return rays.visible(self, start, end, progress)

    @overload
    def drape(
        self,
        x: Placed,
        *,
        align: float = ...,
        keep_tilt: bool = ...,
        offset: float = ...,
        outside: Outside = ...,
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
    ) -> FloatArray | Transforms | Instances:
        """Put points, `Transforms` or `Instances` on the ground, and return the same type.

        X and Y, scales, ids, meshes and attributes stay. Points come back with shape (..., 3).

        Parameters
        ----------
        align
            From 0 to 1: the share of the slope by which rotations lean with the ground. At 1, what
            stood upright has its Z along the normal.
        keep_tilt
            Whether that lean adds to any that a rotation has. If not, only its turn about Z stays,
            so that draping twice equals draping once.
        offset
            Centimetres above the ground; negative sinks roots and foundations into it.

        Examples
        --------
        >>> Heightfield([[0, 100], [0, 100]]).drape(Transforms((25, 50, 0)), align=1.0)
        Transforms((25, 50, 25), (45, 0, 0), (1, 1, 1))
        """
        share, lookup = number_within("align", align, 0, 1), self._lookup(x, outside)
        keep_tilt = _core.as_flag("keep_tilt", keep_tilt)
        if not isinstance(x, Transforms | Instances):
            return _core.heightfield_drape(*lookup, offset, out)
        refuse_out(out)
        places = _core.heightfield_drape(*lookup, offset, None)
        return draped(x, places, keep_tilt, share, partial(_core.heightfield_align, *lookup))

    def flatten(
        self,
        spline: Spline | Iterable[Spline],
        width: ArrayLike,
        *,
        shoulder: float = 0.0,
        bank: bool = False,
        cover: bool = False,
        progress: Callable[[float], object] | None = None,
    ) -> Heightfield:
        """Return the terrain with road beds, level from side to side, at the splines' own heights.

        No shoulder spills on to a bed. Where two stretches meet, of two splines or of one, their
        shoulders blend, and so do beds that overlap, as at a junction. Give a whole network at
        once, in any order. To have a road follow the land, make its spline of draped points.
        Holes stay holes.

        Parameters
        ----------
        spline
            One, or a list of them.
        width
            Of the bed, one for all or one each: samples within half of this, in X and Y, get the
            height of the spline's closest place.
        shoulder
            The further distance on each side over which the bed eases into the ground.
        bank
            Whether the bed leans with the roll of `Spline.transform_at`. A positive roll lowers
            its right side.
        cover
            Whether to widen the bed on each side by the diagonal of a square of the grid, so that
            the surface between the samples is level over the whole width too. Stretches that then
            overlap blend, so they must lie that much further apart.
        progress
            Is called with the fraction done.

        Examples
        --------
        >>> road = Spline([(300, 0, 80), (300, 100, 80)])
        >>> plain = Heightfield(np.zeros((2, 7)))
        >>> plain.flatten(road, 200.0, shoulder=200.0).heights[0].tolist()
        [0.0, 40.0, 80.0, 80.0, 80.0, 40.0, 0.0]
        >>> lane = Spline([(600, 0, 20), (600, 100, 20)])
        >>> plain.flatten([road, lane], [200.0, 100.0], shoulder=200.0).heights[0, [4, 6]].tolist()
        [80.0, 20.0]
        """
        tables = network_tables(spline, width, self.spacing, bank, cover)
        shoulder = number_within("shoulder", shoulder, 0, 1e100)
        with reporting(progress) as report:
            heights = _core.beds_flatten(
                self.heights, self.origin, self.spacing, shoulder, report, *tables
            )
        return Heightfield._adopt(heights, self.origin, self.spacing)

    def pads(
        self,
        instances: Instances,
        footprints: Footprints,
        *,
        shoulder: float = 0.0,
        progress: Callable[[float], object] | None = None,
    ) -> Heightfield:
        """Return the terrain with level ground under each instance, at its own Z.

        A pad is wider than its footprint by the diagonal of a square of the grid, so that the
        surface between the samples is level too. Neighbours at different heights thus need two
        diagonals between them. Where they have less, a sample goes to the nearer footprint, and
        the step runs under their edges. Shoulders blend where they meet, and spill on to no pad.
        Holes stay holes.

        Parameters
        ----------
        footprints
            As for `scatter.overlaps`. A row that takes no room, or has no finite Z, gets no pad.
        shoulder
            The further distance over which a pad eases into the ground.
        progress
            Is called with the fraction done.

        Examples
        --------
        >>> hut = Instances((400, 0, 80), mesh="hut")
        >>> plain = Heightfield(np.zeros((2, 9)))
        >>> plain.pads(hut, {"hut": (100, 100)}).heights[0].tolist()
        [0.0, 0.0, 0.0, 80.0, 80.0, 80.0, 0.0, 0.0, 0.0]
        """
        tables = pad_tables(instances, footprints, self.spacing)
        shoulder = number_within("shoulder", shoulder, 0, 1e100)
        with reporting(progress) as report:
            heights = _core.footprints_pads(
                self.heights, self.origin, self.spacing, *tables, shoulder, report
            )
        return Heightfield._adopt(heights, self.origin, self.spacing)

    def to_mesh(self, *, step: int = 1) -> Mesh:
        """Return the terrain as two triangles for each square, facing up. Holes are left out.

        With a `step`, only every so many rows and columns are used, and the last of each.

        Examples
        --------
        >>> Heightfield(np.zeros((9, 9))).to_mesh(step=4)
        <Mesh of 8 faces, (0, 0, 0) to (800, 800, 0)>
        """
        stride = min(_core.as_count("step", step), max(self.heights.shape))
        number_within("step", stride, 1)
        return adopt_mesh(*triangles.of_grid(self.heights, self.origin, self.spacing, stride))

    @classmethod
    def _adopt(
        cls, heights: FloatArray, origin: tuple[float, float, float], spacing: tuple[float, float]
    ) -> Heightfield:
        """Wrap fields that are in order, with heights that nobody else holds."""
        ground = cls.__new__(cls)
        ground._set(heights=frozen(heights), origin=origin, spacing=spacing)
        return ground

    def _lookup(
        self, points: PointsLike, outside: str
    ) -> tuple[FloatArray, ArrayLike, ArrayLike, str, PointsLike]:
        return self.heights, self.origin, self.spacing, outside, points

    def __repr__(self) -> str:
        (rows, columns), (low, high) = self.heights.shape, self.bounds
        return f"<Heightfield of {rows} rows by {columns} columns, {brief(low)} to {brief(high)}>"
