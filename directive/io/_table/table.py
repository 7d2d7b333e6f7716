"""Gathering the blocks of a table, from CSV or JSON, into `Instances`."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from ... import _core
from ..._model.columns import Column, Meshes
from ..._model.instances import Instances, adopt_instances
from ..._model.transforms import Transforms
from ..._support.types import FloatArray, IndexArray
from .cells import CellError, Cells, read_ids, shown
from .headers import ROW_NAME, Heading
from .notation import Notation
from .placement import DEFAULTS, LOCATION, QUATERNION, SCALE, assemble, read_numbers, read_structs
from .row_names import ATTRIBUTE, read_row_names
from .struct_text import is_struct

Columns: TypeAlias = list[tuple[Heading, Sequence[Any]]]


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
        self._count = 0
        self._lines: list[IndexArray] = []
        self._transforms: list[list[FloatArray]] = []
        self._ids: list[IndexArray] = []
        self._row_names: list[str] = []
        self._meshes: dict[str, int] = {}
        self._mesh_codes: list[IndexArray] = []
        self._attributes: dict[str, tuple[Heading, list[Any]]] = {}

    def add(self, columns: Columns, lines: Sequence[int]) -> None:
        """Take some rows. Only JSON's blocks may differ in their columns."""
        parts: dict[str, FloatArray] = {}
        meshes: Cells = [""] * len(lines)
        for heading, cells in columns:
            with located(lines, heading.name):
                if heading.role is None:
                    _, kept = self._attributes.setdefault(heading.name, (heading, []))
                    kept += [None] * (self._count - len(kept))
                    kept += cells
                elif heading.role == ROW_NAME:
                    self._row_names += cells
                elif heading.role == "id":
                    self._ids.append(read_ids(cells))
                elif heading.role == "mesh":
                    meshes = cells
                else:
                    for part, numbers in self._parts(heading.role, cells):
                        if parts.setdefault(part, numbers) is not numbers and len(lines):
                            raise CellError(0, f"{part} is given twice; remove or rename one")
        self._count += len(lines)
        _core.require_room("the table", self._count * (104.0 + 8 * len(self._attributes)))
        with located(lines):
            _require_places(columns)
            self._transforms.append(assemble(parts, len(lines)))
        self._add_meshes(meshes)
        self._lines.append(np.array(lines, np.int64))

    def instances(self) -> Instances:
        lines = np.concatenate(self._lines)
        parts = [np.concatenate(blocks) for blocks in zip(*self._transforms, strict=True)]
        self._transforms.clear()
        if 0 < len(self._row_names) < self._count:
            raise ValueError(f"line {lines[0]}: the row has no Name, though others have")
        ids, attributes = np.concatenate(self._ids) if self._ids else None, {}
        if self._row_names:
            ids, names = read_row_names([self._as_text(name.strip()) for name in self._row_names])
            if any(names):
                name = ATTRIBUTE
                while name in self._attributes:
                    name += "_"
                attributes[name] = np.array(names, object)
        if ids is not None:
            with located(lines):
                _require_unique(ids, lines)
        for name, (heading, cells) in self._attributes.items():
            cells += [None] * (self._count - len(cells))
            with located(lines, name):
                column = self._as_column(cells, heading.kind)
                attributes[name] = self._text(cells) if column is None else column
        return adopt_instances(
            Transforms(*parts),
            np.arange(self._count, dtype=np.int64) if ids is None else ids,
            Meshes(tuple(self._meshes), np.concatenate(self._mesh_codes)),
            attributes,
            is_numbered=ids is None,
        )

    def _parts(self, role: str, cells: Sequence[Any]) -> list[tuple[str, FloatArray]]:
        if role in DEFAULTS:
            blank = None if role in LOCATION + QUATERNION else DEFAULTS[role]
            return [(role, read_numbers(cells, self._notation, blank))]
        if role == "scale" and not any(map(is_struct, cells)):
            uniform = read_numbers(cells, self._notation, 1.0)
            return [(part, uniform) for part in SCALE]
        if cells and cells[0] and str(cells[0]).strip() and not is_struct(cells[0]):
            names = "pitch, yaw and roll" if role == "rotation" else "x, y and z"
            raise CellError(
                0,
                f"{shown(cells[0])} is not a struct like (X=1,Y=2,Z=3); put numbers in columns "
                f"called {names}, or rename this one to keep it as an attribute",
            )
        return read_structs(role, cells)

    def _add_meshes(self, cells: Cells) -> None:
        codes = {
            cell: self._meshes.setdefault(self._as_text(cell), len(self._meshes))
            for cell in dict.fromkeys(cells)
        }
        self._mesh_codes.append(np.fromiter(map(codes.__getitem__, cells), np.int64, len(cells)))

    def _text(self, cells: Sequence[Any]) -> Column:
        texts = {cell: self._as_text(cell) for cell in set(cells)}
        return np.array(list(map(texts.__getitem__, cells)), object)


def _require_places(columns: Columns) -> None:
    """A row of totals, say, is not an instance at the origin."""
    places = [cells for heading, cells in columns if heading.role in ("transform", "location")]
    if places and not any(map(all, places)):
        places += [cells for heading, cells in columns if heading.role == "x"]
        for row, cells in enumerate(zip(*places, strict=True)):
            if all(cell is None or not str(cell).strip() for cell in cells):
                raise CellError(row, "a row needs Transform or Location")


def _require_unique(ids: IndexArray, lines: IndexArray) -> None:
    ordered = np.sort(ids)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeated):
        first, second = np.flatnonzero(ids == repeated[0])[:2].tolist()
        raise CellError(second, f"the id {repeated[0]} is also that of line {lines[first]}")
