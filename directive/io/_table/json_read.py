"""Reading a table in JSON: a DataTable, or any array of rows."""

import contextlib
import json
from collections.abc import Sequence
from typing import Any, TextIO

import numpy as np

from ..._model.columns import Column, Kind
from ..._model.instances import Instances
from ..._support.progress import Report
from ..._support.warn import warn
from .cells import WITH_POINT, CellError, shown, would_round
from .doubts import doubt_of_counter, doubts
from .headers import (
    MAX_COLUMNS,
    ROW_NAME,
    Heading,
    has_location,
    is_row_name,
    read_headings,
    require_usable,
)
from .json_rows import blocks
from .mapping import Given, assign, implied_axes, placing
from .struct_text import MAX_DEPTH, TOO_DEEP, fields
from .table import Columns, Table, located

# By a column's role, the types that it holds as they are. The other roles take any.
_KEPT: dict[str | None, set[type]] = {
    None: {str, type(None), float, int, bool},
    "mesh": {str, type(None)},
    ROW_NAME: {str, type(None)},
    "id": {str},
}


def read(file: TextIO, report: Report, given: Given) -> Instances:
    table = Table(WITH_POINT, _json_text, _json_column)
    table.add([], [])
    meanings = _Fields(given)
    for rows, lines in blocks(file, report):
        with located(lines):
            columns = meanings.columns(rows)
        table.add(columns, lines)
    instances = table.instances()
    found = meanings.doubt, *doubts(table.untyped(instances), table.parts_read, given)
    for doubt in filter(None, found):
        warn(f"{file.name}: {doubt}")
    return instances


class _Fields:
    """What each key means. Any block of rows may bring new ones."""

    def __init__(self, given: Given) -> None:
        self.doubt = ""
        self._given = given
        self._headings: dict[str, Heading] = {}  # by key, in lower case
        self._samples: dict[str, object] = {}  # by key, as first spelled

    def columns(self, rows: list[Any]) -> Columns:
        if isinstance(rows[0], list):  # a table of numbers, with no header
            if not self._given:
                self.doubt = doubt_of_counter(
                    [[shown(cell) for cell in row[:4]] for row in rows[:10]]
                )
            if not has_location(placing(self._given)):
                self._given = {**implied_axes(self._given, range(len(rows[0]))), **self._given}
            rows = [tuple((f"column_{i}", cell) for i, cell in enumerate(row, 1)) for row in rows]
        found = fields(rows, MAX_COLUMNS)
        if new := [key for key in found if key.lower() not in self._headings]:
            for key in new:
                self._samples[key] = next((cell for cell in found[key] if cell is not None), "")
            self._learn()
        headings = [self._headings[key.lower()] for key in found]
        return [
            (each, _flat(each, cells)) for each, cells in zip(headings, found.values(), strict=True)
        ]

    def _learn(self) -> None:
        keys, samples = list(self._samples), list(self._samples.values())
        assigned = assign(keys, samples, self._given)
        names = (place for place, key in enumerate(keys) if is_row_name(key))
        names_at = next(names, None) if self._given.get("id") is None else None
        headers = [key or "unnamed" for key in keys]
        headings = read_headings(headers, samples, assigned, names_at)
        self._headings = dict(zip(map(str.lower, keys), headings, strict=True)) | self._headings
        require_usable(self._headings.values())


def _flat(heading: Heading, cells: Sequence[Any]) -> Sequence[Any]:
    """Values of a type that the column cannot hold become their JSON text."""
    kept = _KEPT.get(heading.role)
    if kept is None or set(map(type, cells)) <= kept:
        return cells
    return [
        cell if type(cell) in kept else _json_text(_plain(row, cell, 1))
        for row, cell in enumerate(cells)
    ]


def _plain(row: int, value: object, depth: int) -> object:
    if not isinstance(value, tuple | list):
        return value
    if depth > MAX_DEPTH:
        raise CellError(row, TOO_DEEP)
    if isinstance(value, list):
        return [_plain(row, item, depth + 1) for item in value]
    return {key: _plain(row, item, depth + 1) for key, item in value}


def _json_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _json_column(cells: list[Any], kind: Kind | None) -> Column | None:
    """JSON's own types decide, unless the key gives one. Omitted values are False, 0 or NaN."""
    types = set(map(type, cells)) - {type(None)}
    if kind is None and types in ({bool}, {float}):
        return np.array(cells, types.pop())
    if kind is None and types == {int}:
        with contextlib.suppress(OverflowError):  # which leaves them as text
            return np.array([cell or 0 for cell in cells], np.int64)
    if kind is None and types == {int, float}:
        integers = (str(cell) for cell in cells if type(cell) is int)
        kind = "text" if any(map(would_round, integers)) else "float"
    if types - {str} or kind not in (None, "text"):
        omitted = "0" if kind in ("bool", "int") else ""
        cells[:] = [omitted if cell is None else _json_text(cell) for cell in cells]
    return WITH_POINT.column(cells, kind or "text")
