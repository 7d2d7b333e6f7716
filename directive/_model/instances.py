"""What a level is made of: transforms with ids, meshes and attributes."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import numpy as np

from .._core import Located, as_flag
from .._support.checks import several
from .._support.limits import require_room
from .._support.public import public
from .._support.types import ArrayLike, FloatArray, IndexArray, PointsLike
from . import summaries
from .columns import (
    Column,
    Meshes,
    are_equal,
    join_attributes,
    join_meshes,
    read_attributes,
    read_ids,
    read_meshes,
    require_unique,
)
from .transforms import Transforms, adopt_transforms
from .value import Batch, frozen

_STORED = ("transforms", "id", "_meshes", "_attributes", "_is_numbered")


@public("directive")
class Instances(Batch, Located):
    """Rows of a layout: each a transform, an id, the name of a mesh, and any attributes.

    Masks, slices and arrays of row numbers choose rows, which keep their ids. So does a single row
    number, which gives a batch of one. Given for points, a `PointsLike`, they are their locations.

    Parameters
    ----------
    transforms
        `Transforms`, those of other `Instances`, or locations of shape (N, 3). Several leading axes
        are flattened.
    id
        Unique integers from 0 to 2**63 - 1. The functions of `scatter` draw by id, so a row that
        keeps its id keeps its mesh and its yaw. By default rows are numbered from 0.
    mesh
        One name for all rows, or one each: any text, such as an asset's path. By default empty.
    attributes
        Columns by name, with one value for all rows or one each: booleans, integers, floats or
        text. A vector takes a column for each component.

    Examples
    --------
    >>> trees = Instances([(0, 0, 0), (500, 0, 0), (900, 0, 0)], mesh=["oak", "fir", "oak"])
    >>> trees = trees.with_attributes(age=[80, 15, 120])
    >>> oaks = trees[trees.mesh == "oak"]
    >>> oaks
    <Instances: 2 rows of 'oak', with age>
    >>> oaks.id.tolist(), oaks.attributes["age"].tolist()
    ([0, 2], [80, 120])
    """

    __slots__ = (*_STORED, "_mesh_column")
    _fields = ("transforms", "id", "mesh", "attributes")

    transforms: Transforms
    """Of shape (N,)."""
    id: IndexArray
    """Shape (N,); read-only."""
    _meshes: Meshes
    _mesh_column: Column  # set on first use
    _attributes: dict[str, Column]
    _is_numbered: bool  # the ids came from id=None, so concatenation may change them

    def __init__(
        self,
        transforms: PointsLike,
        *,
        id: ArrayLike | None = None,
        mesh: str | Sequence[str] | Column | None = None,
        attributes: Mapping[str, Any] | None = None,
    ) -> None:
        rows = _one_axis(transforms)
        self._set(
            transforms=rows,
            **_id_slots(id, len(rows)),
            _meshes=read_meshes(mesh, len(rows)),
            _attributes=read_attributes(attributes, len(rows)),
        )

    @classmethod
    def concatenate(cls, batches: Iterable[Instances]) -> Instances:
        """Join batches in order.

        Given ids are kept, and must not clash. Rows that were numbered by `id=None` get the lowest
        numbers that are free. Rows that lack an attribute get False, 0, NaN or empty text.

        Integers that meet floats become floats. If that would round one, the column is of integers
        instead, or is a ValueError if a fraction or NaN stands in the way.

        Examples
        --------
        >>> rocks = Instances(np.zeros((2, 3)), mesh="rock")
        >>> Instances.concatenate([rocks, Instances((1, 2, 3), id=1), rocks]).id.tolist()
        [0, 2, 1, 3, 4]
        """
        pieces = several("batches", batches, Instances)
        if not pieces:
            return cls(())
        counts = [len(piece) for piece in pieces]
        return cls._adopt(
            Transforms.concatenate([piece.transforms for piece in pieces]),
            _joined_ids(pieces),
            join_meshes([piece._meshes for piece in pieces]),
            join_attributes([piece._attributes for piece in pieces], counts),
            all(piece._is_numbered for piece in pieces if len(piece)),
        )

    @classmethod
    def from_pandas(cls, table: Any) -> Instances:
        """Make instances from a DataFrame, such as one from `to_pandas`.

        It needs the columns x and y. It may have z; qx, qy, qz and qw, or pitch, yaw and roll;
        scale, or scale_x, scale_y and scale_z; mesh; and id. They may be spelt as in a CSV that
        `io.read` takes. Every other column becomes an attribute. A named index counts as a column.

        Examples
        --------
        >>> import pandas
        >>> Instances.from_pandas(pandas.DataFrame({"x": [0, 500], "y": 0, "yaw": 90, "age": 12}))
        <Instances: 2 rows, with age>
        """
        from ..io._table import dataframe

        return dataframe.read(table)

    def to_pandas(self, *, angles: bool = False) -> Any:
        """Return a DataFrame with a row for each, from which `from_pandas` gets every bit back.

        An attribute that is called like one of its own columns gets its kind added, as in `x__int`.

        Parameters
        ----------
        angles
            Give pitch, yaw and roll in place of the quaternion. They come back within rounding.

        Examples
        --------
        >>> table = Instances([(0, 0, 0)], mesh="oak", attributes={"age": 80}).to_pandas()
        >>> print(*table.columns)
        id mesh x y z qx qy qz qw scale_x scale_y scale_z age
        """
        from ..io._table import dataframe

        return dataframe.write(self, as_flag("angles", angles))

    @property
    def location(self) -> FloatArray:
        """In centimetres, shape (N, 3); read-only."""
        return self.transforms.location

    @property
    def mesh(self) -> Column:
        """A `str` for each row, in a read-only array of objects."""
        if not hasattr(self, "_mesh_column"):
            self._set(_mesh_column=self._meshes.column())
        return self._mesh_column

    @property
    def attributes(self) -> Mapping[str, Column]:
        """Read-only columns of bool, int64, float64, or `str` objects."""
        return MappingProxyType(self._attributes)

    def with_attributes(self, /, **columns: object) -> Instances:
        """Return a copy with these attributes added, or in place of those of the same name."""
        return self._changed(_attributes=self._attributes | read_attributes(columns, len(self)))

    def replace(self, **fields: object) -> Instances:
        """Return a copy with the given fields changed. The others are not copied."""
        if unknown := fields.keys() - set(self._fields):
            raise TypeError(f"Instances have no field {min(unknown)!r}")
        slots: dict[str, object] = {}
        if "transforms" in fields:
            slots["transforms"] = rows = _one_axis(fields["transforms"])
            if len(rows) != len(self):
                raise ValueError(f"transforms must have {len(self)} rows, got {len(rows)}")
        if "id" in fields:
            slots |= _id_slots(fields["id"], len(self))
        if "mesh" in fields:
            slots["_meshes"] = read_meshes(fields["mesh"], len(self))
        if "attributes" in fields:
            slots["_attributes"] = read_attributes(fields["attributes"], len(self))
        return self._changed(**slots)

    @classmethod
    def _adopt(
        cls,
        transforms: Transforms,
        ids: IndexArray,
        meshes: Meshes,
        attributes: dict[str, Column],
        is_numbered: bool = False,
    ) -> Instances:
        """Wrap columns that are in order, and that nobody will write to."""
        instances = cls.__new__(cls)
        instances.__setstate__((transforms, ids, *meshes, attributes, is_numbered))
        return instances

    def _changed(self, **slots: object) -> Instances:
        instances = Instances.__new__(Instances)
        instances._set(**{name: getattr(self, name) for name in _STORED} | slots)
        return instances

    def _batch_shape(self) -> tuple[int, ...]:
        return self.id.shape

    def _take(self, index: Any) -> Instances:
        rows = index if isinstance(index, slice) else self._row_numbers(index)
        ids = self.id[rows]
        if not isinstance(rows, slice) and not np.all(rows[:-1] < rows[1:]):
            require_unique(ids)
        return adopt_instances(
            self.transforms[rows],
            ids,
            self._meshes.with_codes(_chosen(self._meshes.codes, rows, len(ids))),
            {name: _chosen(column, rows, len(ids)) for name, column in self._attributes.items()},
            self._is_numbered,
        )

    def _row_numbers(self, index: Any) -> IndexArray:
        rows = np.atleast_1d(index)
        if rows.dtype == bool and np.shape(index) == self.id.shape:
            return np.flatnonzero(rows)
        if rows.ndim > 1 or isinstance(index, tuple) or (rows.size and rows.dtype.kind not in "iu"):
            raise IndexError(
                f"Instances take a slice, row numbers or a mask of shape {self.id.shape}, "
                f"got {rows.dtype} of shape {np.shape(index)}"
            )
        require_room("the result", rows.size)
        if rows.size and not -len(self) <= int(rows.min()) <= int(rows.max()) < len(self):
            raise IndexError(f"row numbers must be below {len(self)}, got {index!r:.80}")
        return rows.astype(np.int64) % max(len(self), 1)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Instances):
            return NotImplemented
        mine, theirs = self._attributes, other._attributes
        return (
            self.transforms == other.transforms
            and np.array_equal(self.id, other.id)
            and np.array_equal(self.mesh, other.mesh)
            and mine.keys() == theirs.keys()
            and all(are_equal(mine[name], theirs[name]) for name in mine)
        )

    def __hash__(self) -> int:
        return hash((len(self), *self.id[:4].tolist()))

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.transforms, self.id, *self._meshes, self._attributes, self._is_numbered
        return object.__new__, (Instances,), state

    def __setstate__(self, state: Any) -> None:
        transforms, ids, names, codes, attributes, is_numbered = state
        self._set(
            transforms=transforms,
            id=frozen(ids),
            _meshes=Meshes(names, frozen(codes)),
            _attributes={name: frozen(column) for name, column in attributes.items()},
            _is_numbered=is_numbered,
        )

    if not TYPE_CHECKING:  # which would take this for a promise to be array-like

        def __array__(self, dtype: object = None, copy: object = None) -> NoReturn:
            """Without this, NumPy would take a batch apart into batches of one, without end."""
            raise TypeError(
                "Instances are not an array; take their location, "
                "or join several with Instances.concatenate"
            )

    def _repr_html_(self) -> str:
        shown = self[summaries.ends(len(self))]
        columns = {"id": shown.id.tolist(), "mesh": shown.mesh}
        columns |= summaries.placement(
            shown.location, shown.transforms.rotation, shown.transforms.scale
        )
        columns |= {f" {name}": column.tolist() for name, column in shown.attributes.items()}
        dots = self.location[summaries.sample(len(self), summaries.DOTS)]
        meshes = summaries.commonest(*self._meshes.in_use())
        return summaries.html(self, len(self), dots, columns, meshes)

    def __repr__(self) -> str:
        names = self._meshes.in_use().names
        meshes = f"{len(names)} meshes" if len(names) > 3 else ", ".join(map(repr, names))
        rows = "1 row" if len(self) == 1 else f"{len(self):,} rows"
        of_meshes = f" of {meshes}" if any(names) else ""
        with_attributes = f", with {', '.join(self._attributes)}" if self._attributes else ""
        return f"<Instances: {rows}{of_meshes}{with_attributes}>"


# For the rest of the package, and hidden from users.

adopt_instances = Instances._adopt

Placed = TypeVar("Placed", Transforms, Instances)


def meshes_of(instances: Instances) -> Meshes:
    """`Instances.mesh` as it is stored. `replace` takes this form too."""
    return instances._meshes


def is_numbered(instances: Instances) -> bool:
    return instances._is_numbered


def without_attributes(instances: Instances, names: Container[str]) -> Instances:
    kept = {name: column for name, column in instances.attributes.items() if name not in names}
    return instances._changed(_attributes=kept)


def transforms_of(value: Any) -> Any:
    """Those of `Instances`. Anything else is passed on as it is."""
    return value.transforms if isinstance(value, Instances) else value


def _one_axis(given: Any) -> Transforms:
    given = transforms_of(given)
    transforms = given if isinstance(given, Transforms) else Transforms(given)
    count = math.prod(transforms.shape)
    require_room("the ids", count)
    if len(transforms.shape) == 1:
        return transforms
    spread = transforms.location, transforms.rotation, transforms.scale
    require_room("the flattened transforms", (count, 3 + 4 + 3))
    location, rotation, scale = (part.reshape(count, part.shape[-1]) for part in spread)
    return adopt_transforms(location, rotation, scale, (count,))


def _id_slots(given: object, count: int) -> dict[str, object]:
    ids = frozen(np.arange(count, dtype=np.int64)) if given is None else read_ids(given, count)
    return {"id": ids, "_is_numbered": given is None}


def _chosen(column: Column, rows: slice | IndexArray, count: int) -> Column:
    """A value that all rows share stays stored once."""
    return np.broadcast_to(column[:1], count) if column.strides == (0,) and count else column[rows]


def _joined_ids(pieces: Sequence[Instances]) -> IndexArray:
    ids = np.concatenate([piece.id for piece in pieces])
    is_free = np.repeat([piece._is_numbered for piece in pieces], [len(piece) for piece in pieces])
    if is_free.any():
        given = ids[~is_free]
        is_unused = np.ones(len(ids), bool)
        is_unused[given[given < len(ids)]] = False
        ids[is_free] = np.flatnonzero(is_unused)[: len(ids) - len(given)]
    return require_unique(ids)
