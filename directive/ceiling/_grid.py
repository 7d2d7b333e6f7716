"""A ceiling's tiles, at rest."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from .. import _core
from .._core import ParameterError
from .._model.columns import Column, Meshes
from .._model.mesh import Mesh
from .._model.transforms import (
    Transforms,
    adopt_transforms,
    parts_of,
    single_transform,
    transform_or_identity,
)
from .._model.value import Value, brief, frozen
from .._support.checks import (
    extents,
    grid_counts,
    integers,
    number_within,
    require_rows,
    require_type,
    rows,
    several,
)
from .._support.limits import require_room, within_limit
from .._support.public import public
from .._support.types import ArrayLike, BoolArray, CellArray, FloatArray, IndexArray
from ..wind import Wind

TILE = 0
"""In `Ceiling.types`: a plain tile."""
LIGHT = 1
"""In `Ceiling.types`: a light."""
_THICKNESS = 2.0
_TILE_BYTES = 64  # a location and a centre, coordinates, a type and a flag


@public("directive.ceiling")
class Override(Value):
    """Changes to one tile. What is None stays as the grid has it.

    Parameters
    ----------
    coordinates
        Its (column, row).
    type
        `TILE`, `LIGHT` or any other number up to 2**31 - 1, for meshes of your own.
    susceptible
        Whether the wind moves it. By default only the type `TILE` is.
    transform
        Of its mesh, in the ceiling's local space, in place of the one that fills its cell.
    """

    __slots__ = _fields = ("coordinates", "type", "susceptible", "transform")

    coordinates: tuple[int, ...]
    type: int | None
    susceptible: bool | None
    transform: Transforms | None

    def __init__(
        self,
        coordinates: ArrayLike,
        *,
        type: int | None = None,
        susceptible: bool | None = None,
        transform: Transforms | None = None,
    ) -> None:
        cell = integers("coordinates", coordinates)
        if cell.shape != (2,):
            raise ValueError(
                f"coordinates must be 2 integers (column, row), got {coordinates!r:.80}"
            )
        self._set(
            coordinates=tuple(map(int, cell.tolist())),
            type=None if type is None else _core.as_count("type", type),
            susceptible=None if susceptible is None else _core.as_flag("susceptible", susceptible),
            transform=None if transform is None else single_transform("transform", transform),
        )
        if (self.type or 0) >= 2**31:
            raise ParameterError(f"type must fit int32, got {type}")

    def __repr__(self) -> str:
        changes = list(self._as_dict().items())[1:]
        given = "".join(f", {name}={value}" for name, value in changes if value is not None)
        return f"Override({self.coordinates}{given})"


@public("directive.ceiling")
class Ceiling(Value):
    """A rectangle divided into tiles and light panels. Its arrays go row by row, columns fastest.

    It reaches from its local origin along +X, which is north, and +Y, which is east.

    Parameters
    ----------
    dimensions
        Columns along X, and rows along Y.
    size
        Of the whole, in centimetres, before `transform` scales it.
    transform
        From local space to the world.
    light_spacing
        Makes every so-manyth tile a light, starting half that far in: one number, or one each for
        columns and rows. None for no lights.
    overrides
        Changes to single tiles. Of two for one tile, the later has the last word.
    mesh_size
        The side of the square mesh that tiles are drawn with, whose origin is its corner.
    texture_size
        The side, in the world, of one repeat of the texture.

    Examples
    --------
    >>> office = Ceiling((4, 3), (240, 360), light_spacing=3, overrides=[Override((0, 0), type=7)])
    >>> office.types.reshape(3, 4).tolist()
    [[7, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
    >>> office.transforms[5], office.centers[5].tolist()
    (Transforms((60, 120, 0), (0, 0, 0), (0.6, 1.2, 1)), [90.0, 180.0, 0.0])
    """

    _fields = (
        "dimensions",
        "size",
        "transform",
        "light_spacing",
        "overrides",
        "mesh_size",
        "texture_size",
    )
    __slots__ = (
        *_fields,
        "coordinates",
        "types",
        "susceptible",
        "transforms",
        "centers",
        "_moved",
        "_texture_scale",
    )

    dimensions: tuple[int, int]
    size: tuple[float, ...]
    transform: Transforms
    light_spacing: tuple[int, int] | None
    overrides: tuple[Override, ...]
    mesh_size: float
    texture_size: float

    coordinates: CellArray
    """Each tile's (column, row)."""
    types: CellArray
    """`TILE`, `LIGHT` or an override's own."""
    susceptible: BoolArray
    """Whether the wind moves each."""
    transforms: Transforms
    """In the world, for a mesh whose origin is its corner."""
    centers: FloatArray
    """In the world."""
    _moved: IndexArray  # the tiles that an override has taken off the grid
    _texture_scale: FloatArray  # set on first use

    def __init__(
        self,
        dimensions: ArrayLike,
        size: ArrayLike,
        *,
        transform: Transforms | None = None,
        light_spacing: ArrayLike | None = None,
        overrides: Iterable[Override] = (),
        mesh_size: float = 100.0,
        texture_size: float = 100.0,
    ) -> None:
        if light_spacing is not None:
            is_pair = _core.as_array("light_spacing", light_spacing).ndim
            light_spacing = grid_counts(
                "light_spacing", light_spacing if is_pair else [light_spacing] * 2
            )
        self._set(
            dimensions=grid_counts("dimensions", dimensions),
            size=extents("size", size, 2),
            transform=transform_or_identity(transform),
            light_spacing=light_spacing,
            overrides=tuple(several("overrides", overrides, Override)),
            mesh_size=number_within("mesh_size", mesh_size, 1e-6, 1e12),
            texture_size=number_within("texture_size", texture_size, 1e-6, 1e12),
        )
        if not all(1e-9 <= abs(factor) <= 1e9 for factor in self.transform.scale):
            raise ParameterError(f"transform must have a scale of 1e-9 to 1e9, got {transform}")
        require_room("the ceiling", self.dimensions, _TILE_BYTES)
        for override in self.overrides:
            self._indices("an override's coordinates", override.coordinates)
        self._set_kinds()
        self._set_places()

    @property
    def texture_scale(self) -> FloatArray:
        """For each tile, what to multiply its UVs by so that the texture does not stretch."""
        if not hasattr(self, "_texture_scale"):
            _, _, scale = parts_of(self.transforms)
            repeats = np.abs(scale[..., :2]) * (self.mesh_size / self.texture_size)
            self._set(_texture_scale=np.broadcast_to(repeats, (len(self), 2)))
        return self._texture_scale

    @property
    def mesh(self) -> Column:
        """A name for each tile: "tile", "light", or for any other type the like of "type_7"."""
        types, codes = np.unique(self.types, return_inverse=True)
        return Meshes(tuple(map(_name_of, types.tolist())), codes).column()

    @property
    def meshes(self) -> dict[str, Mesh]:
        """For each of those names, a slab 2 cm thick, which `transforms` fit into its cell."""
        side = self.mesh_size
        slab = Mesh.box((side, side, _THICKNESS)).transformed(Transforms((side / 2, side / 2, 0)))
        return dict.fromkeys(map(_name_of, np.unique(self.types).tolist()), slab)

    def index(self, coordinates: ArrayLike) -> IndexArray:
        """Return where tiles, given as (column, row) in shape (..., 2), are in the arrays."""
        return self._indices("coordinates", coordinates)

    def wind_at_tiles(self, wind: Wind, *, out: FloatArray | None = None) -> FloatArray:
        """Return the wind now at each tile's centre, shape (N, 3), along the ceiling's axes."""
        return self._feel(require_type("wind", wind, Wind)._gusts_now(), wind.blend, out)

    def _feel(self, gusts: FloatArray, blend: bool, out: FloatArray | None = None) -> FloatArray:
        """Takes world gusts, and overwrites them."""
        frame = self.transform.replace(scale=None)
        for ends in gusts[:, :3], gusts[:, 3:6]:
            frame.apply_inverse(ends, out=ends)
        width, depth = np.divide(self.size, self.dimensions) * self.transform.scale[:2]
        winds = _core.wind_on_tiles(gusts, blend, self.dimensions, width, depth, out)
        if len(self._moved):
            places = frame.apply_inverse(self.centers[self._moved])
            winds[self._moved] = _core.wind_at_points(gusts, blend, places, None)
        return winds

    def _indices(self, name: str, coordinates: ArrayLike) -> IndexArray:
        cells = integers(name, within_limit(name, rows(name, coordinates, 2)))
        inside = ((cells >= 0) & (cells < self.dimensions)).all(axis=-1)
        require_rows(name, inside, cells, "within the grid of {} by {}".format(*self.dimensions))
        return cells[..., 0].astype(np.int64) + cells[..., 1].astype(np.int64) * self.dimensions[0]

    def _changes(self, field: str) -> dict[int, Any]:
        """The overrides' values for one field, by the index of their tile."""
        columns, changes = self.dimensions[0], {}
        for override in self.overrides:
            if (value := getattr(override, field)) is not None:
                column, row = override.coordinates
                changes[row * columns + column] = value
        return changes

    def _set_kinds(self) -> None:
        columns, lines = self.dimensions
        coordinates = np.empty((lines, columns, 2), np.int32)
        coordinates[..., 0], coordinates[..., 1] = np.arange(columns), np.arange(lines)[:, None]
        types = np.full(lines * columns, TILE, np.int32)
        if self.light_spacing:
            across, along = (slice(spacing // 2, None, spacing) for spacing in self.light_spacing)
            types.reshape(lines, columns)[along, across] = LIGHT
        for index, kind in self._changes("type").items():
            types[index] = kind
        susceptible = types == TILE
        for index, flag in self._changes("susceptible").items():
            susceptible[index] = flag
        self._set(
            coordinates=frozen(coordinates).reshape(-1, 2),
            types=frozen(types),
            susceptible=frozen(susceptible),
        )

    def _set_places(self) -> None:
        cell = np.divide(self.size, self.dimensions)
        corners = _core.points_grid(self.dimensions, cell, (0, 0, 0), None, False, None)
        local = adopt_transforms(corners, scale=np.append(cell / self.mesh_size, 1))
        moved = self._changes("transform")
        if moved:
            location = local.location.copy()
            rotation = local.rotation.copy()
            scale = local.scale.copy()
            for index, transform in moved.items():
                location[index], rotation[index], scale[index] = parts_of(transform)
            local = adopt_transforms(location, rotation, scale)
        transforms = local.then(self.transform)
        centers = transforms.apply((self.mesh_size / 2, self.mesh_size / 2, 0))
        self._set(
            transforms=transforms, centers=frozen(centers), _moved=np.fromiter(moved, np.int64)
        )

    def __len__(self) -> int:
        return self.dimensions[0] * self.dimensions[1]

    def __repr__(self) -> str:
        (columns, lines), (length, width) = self.dimensions, map(brief, self.size)
        return f"<Ceiling of {columns} by {lines} tiles, {length} by {width} cm>"


def _name_of(kind: int) -> str:
    return {TILE: "tile", LIGHT: "light"}.get(kind, f"type_{kind}")
