"""Gathering the blocks of a table, from CSV or JSON, into `Instances`."""

import contextlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ... import quat
from ..._model.columns import Column, first_repeat, map_text, read_meshes
from ..._model.instances import Instances, adopt_instances
from ..._model.transforms import Transforms
from ..._support.limits import require_room
from ..._support.settings import info
from ..._support.types import FloatArray, IndexArray
from .cells import (
    NAME_ATTRIBUTE,
    WITH_POINT,
    CellError,
    Notation,
    is_grouped,
    read_ids,
    read_row_names,
    shown,
)
from .headers import ANGLES, LOCATION, QUATERNION, ROW_NAME, SCALE, Heading
from .list_text import as_struct
from .struct_text import is_struct, leaves

Columns: TypeAlias = list[tuple[Heading, Sequence[Any]]]

DEFAULTS = dict.fromkeys(LOCATION + ANGLES + QUATERNION, 0.0) | dict.fromkeys(("qw", *SCALE), 1.0)

_FIELDS = {
    "location": dict(zip("xyz", LOCATION, strict=True)),
    "rotation": dict(zip((*"xyzw", *ANGLES), QUATERNION + ANGLES, strict=True)),
    "scale": dict(zip("xyz", SCALE, strict=True)),
}
_MEMBERS = {role: role for role in _FIELDS} | {"translation": "location", "scale3d": "scale"}
_FIELDS["transform"] = {
    f"{member}.{field}": part
    for member, role in _MEMBERS.items()
    for field, part in _FIELDS[role].items()
}
_LISTS: dict[str, dict[int, tuple[str, ...]]] = {
    "location": {2: ("x", "y"), 3: ("x", "y", "z")},
    "rotation": {3: ANGLES, 4: ("x", "y", "z", "w")},
    "scale": {3: ("x", "y", "z")},
}
_AGREEMENT = 0.99996  # the cosine of half a degree, which is a turn of one
_ROW_VALUES = 13  # a transform's ten, an id, a mesh and a line


def longest_row() -> int:
    """In characters. Without an end to rows, a file of nonsense would be taken in whole."""
    return max(info().size_limit // 512, 1 << 20)


def too_long() -> str:
    return f"the row is over {longest_row():,} characters; if it is one, raise set_size_limit"


@contextlib.contextmanager
def located(lines: Sequence[int] | IndexArray, column: str | None = None) -> Iterator[None]:
    """Say where a faulty cell is."""
    try:
        yield
    except CellError as error:
        where = "" if column is None else f", column {shown(column)}"
        raise ValueError(f"line {lines[error.row]}{where}: {error}") from None


class Table:
    """Converts transforms, ids and meshes block by block.

    Attributes wait until the end, as any cell may decide a column's type. `as_text` gives the text
    that a cell stands for, and `as_column` an attribute's values, or None if they are text.
    """

    def __init__(
        self,
        notation: Notation,
        as_text: Callable[[Any], str],
        as_column: Callable[[list[Any], Any], Column | None],
    ) -> None:
        self._notation, self._as_text, self._as_column = notation, as_text, as_column
        self.parts_read: set[str] = set()
        self._count = 0
        self._lines: list[IndexArray] = []
        self._transforms: list[list[FloatArray]] = []
        self._ids: list[IndexArray] = []
        self._row_names: list[Any] = []
        self._meshes: list[Column] = []
        self._attributes: dict[str, tuple[Heading, list[Any]]] = {}

    def add(self, columns: Columns, lines: Sequence[int]) -> None:
        """Take some rows. Only JSON's blocks may differ in their columns."""
        parts: dict[str, FloatArray] = {}
        meshes: Sequence[Any] = [""] * len(lines)
        for heading, cells in columns:
            with located(lines, heading.name):
                if heading.role is None:
                    _, kept = self._attributes.setdefault(heading.name, (heading, []))
                    _padded(kept, self._count).extend(cells)
                elif heading.role == ROW_NAME:
                    _padded(self._row_names, self._count).extend(cells)
                elif heading.role == "id":
                    self._ids.append(read_ids(cells))
                elif heading.role == "mesh":
                    meshes = cells
                else:
                    for part, numbers in self._parts(heading.role, cells):
                        if parts.setdefault(part, numbers) is not numbers and len(lines):
                            raise CellError(
                                0, f"{part} is given twice; rename one, or give columns="
                            )
        self.parts_read |= parts.keys()
        self._count += len(lines)
        require_room("the table", (self._count, _ROW_VALUES + len(self._attributes)))
        with located(lines):
            _require_places(columns, len(lines))
            self._transforms.append(assemble(parts, len(lines)))
        self._meshes.append(map_text(self._as_text, meshes))
        self._lines.append(np.array(lines, np.int64))

    def instances(self) -> Instances:
        lines = np.concatenate(self._lines)
        parts = [np.concatenate(blocks) for blocks in zip(*self._transforms, strict=True)]
        self._transforms.clear()
        ids, attributes = np.concatenate(self._ids) if self._ids else None, {}
        if self._row_names:
            if None in _padded(self._row_names, self._count):
                line = lines[self._row_names.index(None)]
                raise ValueError(f"line {line}: the row has no Name, though others have")
            ids, names = read_row_names([self._as_text(name.strip()) for name in self._row_names])
            if any(names):
                name = NAME_ATTRIBUTE
                while name in self._attributes:
                    name += "_"
                attributes[name] = np.array(names, object)
        if ids is not None and (rows := first_repeat(ids)):
            first, second = lines[rows]
            raise ValueError(f"line {second}: the id {ids[rows[0]]} is also that of line {first}")
        for name, (heading, cells) in self._attributes.items():
            with located(lines, name):
                column = self._as_column(_padded(cells, self._count), heading.kind)
                attributes[name] = map_text(self._as_text, cells) if column is None else column
        return adopt_instances(
            Transforms(*parts),
            np.arange(self._count, dtype=np.int64) if ids is None else ids,
            read_meshes(np.concatenate(self._meshes), self._count),
            attributes,
            is_numbered=ids is None,
        )

    def untyped(self, instances: Instances) -> dict[str, Column]:
        """The attributes whose headers give no kind, and so may have been meant otherwise."""
        names = [name for name, (heading, _) in self._attributes.items() if not heading.kind]
        columns = instances.attributes
        return {name: columns[name] for name in names}

    def _parts(self, role: str, cells: Sequence[Any]) -> list[tuple[str, FloatArray]]:
        if role in DEFAULTS:
            blank = None if role in LOCATION + QUATERNION else DEFAULTS[role]
            return [(role, _read_numbers(cells, self._notation, blank))]
        first = next((cell for cell in cells if cell is not None and cell != ""), "")
        if role in _LISTS and as_struct(first, _LISTS[role]) and not _is_uniform(role, cells):
            cells = [as_struct(cell, _LISTS[role]) or cell for cell in cells]
        if role == "scale" and not any(map(is_struct, cells)):
            uniform = _read_numbers(cells, self._notation, 1.0)
            return [(part, uniform) for part in SCALE]
        if cells and cells[0] and str(cells[0]).strip() and not is_struct(cells[0]):
            names = "pitch, yaw and roll" if role == "rotation" else "x, y and z"
            raise CellError(
                0,
                f"{shown(cells[0])} is not a struct like (X=1,Y=2,Z=3); put numbers in columns "
                f"called {names}, or keep this one as an attribute with columns={{{role!r}: None}}",
            )
        return _read_structs(role, cells)


def _is_uniform(role: str, cells: Sequence[Any]) -> bool:
    """Whether it is a scale whose only lists, such as 1,234,567, can also be one number."""
    lists = (cell for cell in cells if as_struct(cell, _LISTS[role]))
    return role == "scale" and all(is_grouped(str(cell).strip()) for cell in lists)


def _padded(cells: list[Any], count: int) -> list[Any]:
    """The same list, with None added for the rows whose blocks lacked the column."""
    cells += [None] * (count - len(cells))
    return cells


def _require_places(columns: Columns, count: int) -> None:
    """A row of totals, say, is not an instance at the origin."""
    places = [cells for heading, cells in columns if heading.role in ("transform", "location", "x")]
    if not any(map(all, places)):
        for row in range(count):
            if all(cells[row] is None or not str(cells[row]).strip() for cells in places):
                raise CellError(row, "a row needs Transform or Location")


def _read_numbers(cells: Sequence[Any], notation: Notation, blank: float | None) -> FloatArray:
    """Finite numbers from text, or from JSON's values."""
    types = set(map(type, cells))
    if types == {float}:
        numbers = np.array(cells, np.float64)
    else:
        text = cells if types == {str} else ["" if cell is None else str(cell) for cell in cells]
        numbers = notation.floats(text, blank)
    if not np.isfinite(numbers).all():
        row = int(np.argmin(np.isfinite(numbers)))
        raise CellError(row, f"{shown(cells[row])} is not a finite number")
    return numbers


def _read_structs(role: str, cells: Sequence[Any]) -> list[tuple[str, FloatArray]]:
    """The parts that a column of structs gives. Omitted fields have the engine's defaults."""
    parts = []
    for path, values in leaves(cells).items():
        if part := _FIELDS[role].get(path):
            parts.append((part, _read_numbers(values, WITH_POINT, DEFAULTS[part])))
        elif given := [row for row, value in enumerate(values) if value is not None]:
            raise CellError(given[0], f"a {role} has no number called {shown(path)}")
    return parts


def assemble(parts: Mapping[str, FloatArray], count: int) -> list[FloatArray]:
    """Locations, quaternions and scales."""
    location, angles, rotation, scale = (
        np.column_stack([np.broadcast_to(parts.get(name, DEFAULTS[name]), count) for name in names])
        for names in (LOCATION, ANGLES, QUATERNION, SCALE)
    )
    turned = quat.from_rotator(angles)
    if not parts.keys() & QUATERNION:
        return [location, turned, scale]
    _require_unit(rotation)
    has_angles, has_quaternion = angles.any(axis=1), rotation[:, :3].any(axis=1)
    clashes = has_angles & has_quaternion & (np.abs((turned * rotation).sum(axis=1)) < _AGREEMENT)
    if clashes.any():
        raise CellError(int(clashes.argmax()), "the angles and the quaternion disagree; keep one")
    only_angles = np.flatnonzero(has_angles & ~has_quaternion)
    rotation[only_angles] = turned[only_angles]
    return [location, rotation, scale]


def _require_unit(quaternions: FloatArray) -> None:
    """Else three angles called X, Y and Z would pass for a quaternion with W omitted."""
    is_off = np.abs(np.square(quaternions.clip(-2, 2)).sum(axis=1) - 1) > 0.04
    if is_off.any():
        row = int(is_off.argmax())
        given = tuple(quaternions[row].tolist())
        fault = f"the quaternion {given} has the length {math.hypot(*given):.3g}, not 1"
        raise CellError(row, f"{fault}; call angles Pitch, Yaw and Roll")
