"""The engine's FTransform, in batches."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from .. import _core
from .._core import Located, ParameterError
from .._support.checks import (
    common_shape,
    locations_of,
    require_finite,
    require_type,
    row_list,
    rows,
    several,
)
from .._support.limits import within_limit
from .._support.public import public
from .._support.types import ArrayLike, FloatArray, IndexArray, PointsLike
from . import summaries
from .parts import are_same, compact, indexed, joined, spread
from .value import Batch, brief, frozen, frozen_copy

_ORIGIN = frozen(np.zeros(3))
_UNTURNED = frozen(np.array([0.0, 0.0, 0.0, 1.0]))
_UNSCALED = frozen(np.ones(3))
_SLOTS = ("_location", "_rotation", "_scale", "shape")


@public("directive")
class Transforms(Batch, Located):
    """Locations, rotations and scales: one transform, or a batch with any leading axes.

    A transform maps a point by scaling, rotating and then moving it. The three arguments broadcast,
    and what is given once is stored once, also after indexing, masking and pickling: transforms
    with one rotation take the memory of their points. Rows that are not finite are accepted, and
    give NaN in whatever is computed from them.

    Given for points, a `PointsLike`, they are their locations. That holds for `location` here too.

    Parameters
    ----------
    location
        In centimetres, shape (..., 3).
    rotation
        Pitch, yaw and roll in degrees, shape (..., 3), or quaternions, shape (..., 4).
    scale
        Shape (..., 3); or for the same on all axes a number, or shape (..., 1).

    Examples
    --------
    >>> posts = Transforms([(0, 0, 0), (100, 0, 0), (200, 0, 0)], (0, 90, 0), scale=2)
    >>> posts[1]
    Transforms((100, 0, 0), (0, 90, 0), (2, 2, 2))
    >>> posts[1].apply((10, 0, 0)).tolist()
    [100.0, 20.0, 0.0]
    >>> len(posts[posts.location[:, 0] > 50])
    2
    """

    # Each part is stored without the axes along which it is shared.
    __slots__ = _SLOTS
    _fields = ("location", "rotation", "scale")

    shape: tuple[int, ...]
    """The leading axes; () for a single transform."""
    _location: FloatArray
    _rotation: FloatArray
    _scale: FloatArray

    def __init__(
        self,
        location: PointsLike,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
    ) -> None:
        self._keep(_locations(location), _rotations(rotation), _scales(scale))

    @classmethod
    def facing(
        cls,
        location: PointsLike,
        target: PointsLike,
        *,
        up: ArrayLike = (0, 0, 1),
        away: bool = False,
        rotation_offset: ArrayLike | None = None,
        scale: ArrayLike | None = None,
    ) -> Transforms:
        """Make transforms whose X axes point at a target, or `away` from it.

        Parameters
        ----------
        location, target
            Shape (..., 3). Within 1e-4 cm of its target, a transform has `rotation_offset` alone.
        up
            The direction that Z leans to. A transform that faces along it takes world Z instead,
            or world X when it faces straight up or down.
        rotation_offset
            A further turn of each transform, in its own axes.

        Examples
        --------
        >>> Transforms.facing((0, 0, 0), (0, 100, 100))
        Transforms((0, 0, 0), (45, 90, 0), (1, 1, 1))
        """
        scale = _UNSCALED if scale is None else finite_scale(scale)
        location, rotation = _core.transforms_facing(location, target, up, away, rotation_offset)
        return cls._adopt(location, rotation, scale)

    @classmethod
    def from_arrays(
        cls, locations: PointsLike, rotations: ArrayLike = (), scales: ArrayLike = ()
    ) -> Transforms:
        """Make a transform for each of N locations, from lists of 0, 1 or N rotations and scales.

        Examples
        --------
        >>> Transforms.from_arrays([(1, 2, 3), (4, 5, 6)], [], [(2, 2, 1)])[1]
        Transforms((4, 5, 6), (0, 0, 0), (2, 2, 1))
        """
        locations = row_list("locations", locations_of(locations), 3)
        turns, sizes = row_list("rotations", rotations, 3, 4), row_list("scales", scales, 3)
        for name, count in ("rotations", len(turns)), ("scales", len(sizes)):
            if count not in (0, 1, len(locations)):
                raise ParameterError(f"{name} must have 0, 1 or {len(locations)} rows, got {count}")
        return cls(locations, turns if len(turns) else None, sizes if len(sizes) else None)

    @classmethod
    def from_matrices(cls, matrices: ArrayLike) -> Transforms:
        """Read matrices of shape (..., 4, 4), as `matrices` writes them.

        As in the engine, shear is lost and a mirror becomes a negative X scale.

        Examples
        --------
        >>> Transforms.from_matrices(np.diag([2, -3, 4, 1]))
        Transforms((0, 0, 0), (0, 180, 0), (-2, 3, 4))
        """
        given = within_limit("matrices", matrices)
        if given.shape[-2:] != (4, 4):
            raise ValueError(f"matrices must have shape (..., 4, 4), got {given.shape}")
        if (np.abs(given[..., :3, 3]) > 1e-6).any():
            raise ValueError(
                "matrices must have the location in their last row, and (0, 0, 0, 1) as their last "
                "column; transpose those that are meant for column vectors"
            )
        return cls._adopt(*_core.transforms_from_matrices(*(given[..., i, :3] for i in range(4))))

    @classmethod
    def concatenate(cls, batches: Iterable[Transforms]) -> Transforms:
        """Join batches along their first axis. A single transform counts as a batch of one.

        Examples
        --------
        >>> len(Transforms.concatenate([Transforms(np.zeros((5, 3))), Transforms((1, 2, 3))]))
        6
        """
        batches = several("batches", batches, Transforms)
        shapes = [batch.shape or (1,) for batch in batches]
        if len({shape[1:] for shape in shapes}) > 1:
            raise ValueError(f"batches must differ only in their first axis, got shapes {shapes}")
        if not batches:
            return cls(())
        parts = zip(*map(parts_of, batches), strict=True)
        whole = (sum(shape[0] for shape in shapes), *shapes[0][1:])
        location, rotation, scale = (joined(pieces, shapes) for pieces in parts)
        return cls._adopt(location, rotation, scale, whole)

    @property
    def location(self) -> FloatArray:
        """In centimetres, shape (..., 3); read-only."""
        return spread(self._location, self.shape)

    @property
    def rotation(self) -> FloatArray:
        """Unit quaternions (x, y, z, w), shape (..., 4); read-only."""
        return spread(self._rotation, self.shape)

    @property
    def scale(self) -> FloatArray:
        """Shape (..., 3); read-only."""
        return spread(self._scale, self.shape)

    def rotators(self, *, out: FloatArray | None = None) -> FloatArray:
        """Return the rotations as (pitch, yaw, roll) in degrees, shape (..., 3)."""
        return _core.quat_to_rotator(self.rotation, out)

    def matrices(self, *, out: FloatArray | None = None) -> FloatArray:
        """Return the engine's matrices, shape (..., 4, 4), which multiply **row** vectors.

        The first three rows are the scaled X, Y and Z axes, and the last is the location.

        Examples
        --------
        >>> Transforms((7, 8, 9), (0, 90, 0)).matrices()[[0, 3]].tolist()
        [[0.0, 1.0, 0.0, 0.0], [7.0, 8.0, 9.0, 1.0]]
        """
        return _core.transforms_to_matrices(self.location, self._rotation, self._scale, out)

    def apply(self, points: PointsLike, *, out: FloatArray | None = None) -> FloatArray:
        """Map points, shape (..., 3), from local space to the world.

        Their leading axes broadcast with `shape`, so `batch[:, None].apply(points)` maps every
        point by every transform.
        """
        location = self.location if self.shape else self._location
        return _core.transforms_apply(points, location, self._rotation, self._scale, out)

    def apply_inverse(self, points: PointsLike, *, out: FloatArray | None = None) -> FloatArray:
        """Map points from the world to local space. Along a scale within 1e-8 of 0, they get 0.

        Examples
        --------
        >>> Transforms((10, 0, 0), scale=(2, 4, 0)).apply_inverse((20, 20, 20)).tolist()
        [5.0, 5.0, 0.0]
        """
        return _core.transforms_apply_inverse(
            points, self.location, self._rotation, self._scale, out
        )

    def then(self, other: Transforms) -> Transforms:
        """Compose: these act first, and `other` second, as in the engine's `child * parent`.

        A transform cannot hold shear. If `other` stretches unevenly along axes that these have
        turned away from, the result is the engine's approximation.

        Examples
        --------
        >>> Transforms((100, 0, 0)).then(Transforms((0, 0, 50), (0, 90, 0), 2))
        Transforms((0, 200, 50), (0, 90, 0), (2, 2, 2))
        """
        require_type("other", other, Transforms)
        shape = common_shape(transforms=self.shape, other=other.shape)
        return adopt_transforms(
            _core.transforms_apply(self._location, *parts_of(other), None),
            _core.transforms_compose_rotations(
                self._rotation, self._scale, other._rotation, other._scale
            ),
            _core.scalar_product(self._scale, other._scale, None),
            shape=shape,
        )

    def inverse(self) -> Transforms:
        """Return the engine's inverses. They undo a transform only if its scale is uniform.

        `apply_inverse` undoes any.

        Examples
        --------
        >>> Transforms((100, 0, 0), (0, 90, 0), 2).inverse()
        Transforms((0, 50, 0), (0, -90, 0), (0.5, 0.5, 0.5))
        """
        rotation = _core.quat_inverse(self._rotation, None)
        scale = _core.transforms_invert_scales(self._scale)
        location = _core.transforms_apply(self._location, _ORIGIN, rotation, -scale, None)
        return adopt_transforms(location, rotation, scale, shape=self.shape)

    def replace(self, **fields: object) -> Transforms:
        """Return a copy with the given fields changed. The others are not copied."""
        readers = {"location": _locations, "rotation": _rotations, "scale": _scales}
        if unknown := fields.keys() - readers.keys():
            raise TypeError(f"Transforms have no field {min(unknown)!r}")
        new = {name: readers[name](value) for name, value in fields.items()}
        return adopt_transforms(
            new.get("location", self.location),
            new.get("rotation", self._rotation),
            new.get("scale", self._scale),
        )

    @classmethod
    def _adopt(
        cls,
        location: FloatArray,
        rotation: FloatArray = _UNTURNED,
        scale: FloatArray = _UNSCALED,
        shape: tuple[int, ...] = (),
    ) -> Transforms:
        """Wrap parts that are in order, and that nobody will write to."""
        if cls is Transforms and not shape:
            plain = _core.transforms_adopt_plain(cls, _SLOTS, location, rotation, scale)
            if plain is not None:
                return plain
        transforms = cls.__new__(cls)
        transforms._keep(location, rotation, scale, shape)
        return transforms

    def _keep(
        self,
        location: FloatArray,
        rotation: FloatArray,
        scale: FloatArray,
        shape: tuple[int, ...] = (),
    ) -> None:
        self._set(
            shape=shape
            or common_shape(
                location=location.shape[:-1], rotation=rotation.shape[:-1], scale=scale.shape[:-1]
            ),
            _location=compact(frozen(location)),
            _rotation=compact(frozen(rotation)),
            _scale=compact(frozen(scale)),
        )

    def _batch_shape(self) -> tuple[int, ...]:
        return self.shape

    def _take(self, index: Any) -> Transforms:
        (location, rotation, scale), shape = indexed(parts_of(self), self.shape, index)
        return adopt_transforms(location, rotation, scale, shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (Transforms,), (*parts_of(self), self.shape)

    def __setstate__(self, state: Any) -> None:
        self._keep(*state)

    if not TYPE_CHECKING:  # which would take this for a promise to be array-like

        def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
            """Without this, NumPy would take a batch apart into single transforms."""
            raise TypeError("Transforms are not an array; take their location, or their matrices()")

    def _repr_html_(self) -> str:
        count = math.prod(self.shape)
        shown = summaries.ends(count)
        columns = {"": shown.tolist(), **summaries.placement(*self._rows(shown))}
        dots, _, _ = self._rows(summaries.sample(count, summaries.DOTS))
        return summaries.html(self, count, dots, columns)

    def _rows(self, rows: IndexArray) -> list[FloatArray]:
        """The parts of rows, by their numbers in C order, without a copy of the others."""
        shape = self.shape or (1,)
        index = np.unravel_index(rows, shape) if len(rows) else (rows,) * len(shape)
        return [spread(part, shape)[index] for part in parts_of(self)]

    def __repr__(self) -> str:
        if self.shape:
            return f"<Transforms of shape {self.shape}>"
        return f"Transforms({brief(self.location)}, {brief(self.rotators())}, {brief(self.scale)})"


# For the rest of the package, and hidden from users.

adopt_transforms = Transforms._adopt


def parts_of(transforms: Transforms) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Location, rotation and scale as they are stored: without the axes that share them."""
    return transforms._location, transforms._rotation, transforms._scale


def interpolate(start: Transforms, end: Transforms, alpha: FloatArray) -> Transforms:
    """Locations and scales in a straight line, rotations by slerp. What both share stays."""
    shape = common_shape(start=start.shape, end=end.shape, alpha=np.shape(alpha))
    location, rotation, scale = parts_of(start)
    location = _core.scalar_mix(location, end._location, alpha[..., None], None)
    if not are_same([rotation, end._rotation]):
        rotation = _core.quat_slerp(rotation, end._rotation, alpha, None)
    if not are_same([scale, end._scale]):
        scale = _core.scalar_mix(scale, end._scale, alpha[..., None], None)
    return adopt_transforms(location, rotation, scale, shape)


def finite_scale(scale: object) -> FloatArray:
    """Read a `scale` that is a parameter of some generator, and not a batch's data."""
    if scale is None:
        return _UNSCALED
    scales = _scales(scale)
    require_finite("scale", compact(scales))
    return scales


def single_transform(name: str, value: object) -> Transforms:
    """Read one finite transform that is a parameter."""
    transform = require_type(name, value, Transforms)
    if transform.shape:
        raise ValueError(f"{name} must be a single one, got shape {transform.shape}")
    if not np.isfinite(np.concatenate(parts_of(transform))).all():
        raise ParameterError(f"{name} must be finite, got {transform}")
    return transform


def transform_or_identity(transform: Transforms | None) -> Transforms:
    """Read an optional `transform`, from some local space to the world."""
    return Transforms(_ORIGIN) if transform is None else single_transform("transform", transform)


def refuse_out(out: object) -> None:
    if out is not None:
        raise TypeError("out must be None for Transforms, which are immutable")


def _locations(location: object) -> FloatArray:
    given = rows("location", locations_of(location), 3)
    return spread(frozen_copy("location", compact(given)), given.shape[:-1])


def _rotations(rotation: object) -> FloatArray:
    if rotation is None:
        return _UNTURNED
    given = rows("rotation", rotation, 3, 4)
    return spread(frozen(_core.quat_from_rotation(compact(given))), given.shape[:-1])


def _scales(scale: object) -> FloatArray:
    if scale is None:
        return _UNSCALED
    given = rows("scale", np.atleast_1d(_core.as_array("scale", scale)), 3, 1)
    return np.broadcast_to(frozen_copy("scale", compact(given)), (*given.shape[:-1], 3))
