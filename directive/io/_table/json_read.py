"""Reading a DataTable's JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

import numpy as np

from ..._model.columns import Column, Kind
from ..._model.instances import Instances
from .._progress import Report
from .cells import CellError, shown
from .headers import (
    MAX_COLUMNS,
    ROW_NAME,
    Heading,
    is_row_name,
    read_heading,
    require_distinct,
    require_whole,
    settled,
)
from .notation import Notation
from .struct_text import MAX_DEPTH, TOO_DEEP, Struct, fields
from .table import Columns, Table, located

_PLACES = ("transform", "location", "x")
_BLOCK_ROWS = 256
_AFTER_ROW = re.compile(r"[ \t\r\n]*([,\]]?)[ \t\r\n]*")
_WITH_POINT = Notation(".")


def read(file: TextIO, report: Report) -> Instances:
    table = Table(_WITH_POINT, _json_text, _json_column)
    table.add([], [])
    known: dict[str, Heading] = {}
    for rows, lines in _blocks(file.read(), report):
        with located(lines):
            columns = _columns(rows, known)
        table.add(columns, lines)
    return table.instances()


def _blocks(text: str, report: Report) -> Iterator[tuple[list[Struct], list[int]]]:
    """The array's objects and their lines, a few at a time: a whole tree would be several GB."""
    decode = json.JSONDecoder(object_pairs_hook=tuple).raw_decode
    rows, lines = [], []
    line, counted = 1, 0
    place = text.find("[") if re.match(r"\s*\[", text) else 0
    try:
        if not text.startswith("[", place):
            raise json.JSONDecodeError("a DataTable is an array of objects, in [ ]", text, place)
        mark, after = _mark_at(text, place + 1)
        place = place + 1 if mark == "," else after
        while mark != "]":
            line, counted = line + text.count("\n", counted, place), place
            if not text.startswith("{", place):
                raise json.JSONDecodeError("expected a row, as an object in { }", text, place)
            row, place = decode(text, place)
            rows.append(row)
            lines.append(line)
            mark, place = _mark_at(text, place)
            if not mark:
                raise json.JSONDecodeError("expected ',' or ']' after a row", text, place)
            if len(rows) == _BLOCK_ROWS or mark == "]":
                yield rows, lines
                rows, lines = [], []
                report(place / len(text))
        if place < len(text):
            raise json.JSONDecodeError("there is more after the array", text, place)
    except json.JSONDecodeError as error:
        near = shown(text[error.pos : error.pos + 30]) if error.pos < len(text) else "the end"
        raise ValueError(
            f"line {error.lineno}: {error.msg.removesuffix(' at')}, at {near}"
        ) from None
    except RecursionError:
        raise ValueError(f"line {line}: {TOO_DEEP}") from None
    except ValueError:  # Python's limit on digits
        raise ValueError(f"line {line}: a number has thousands of digits") from None


def _mark_at(text: str, place: int) -> tuple[str, int]:
    """The comma or bracket that comes next, if any, and the place of what follows it."""
    match = _AFTER_ROW.match(text, place)
    assert match
    return match[1], match.end()


def _columns(rows: list[Struct], known: dict[str, Heading]) -> Columns:
    """A block's fields and their meanings, which `known` keeps from block to block."""
    found = fields(rows, MAX_COLUMNS)
    try:
        if new := [key for key in found if key.lower() not in known]:
            name = next(filter(is_row_name, [*known, *new]), None)
            headings = [
                Heading(key, ROW_NAME)
                if key == name
                else read_heading(key or "unnamed", has_row_names=name is not None)
                for key in new
            ]
            samples = [next((cell for cell in found[key] if cell is not None), "") for key in new]
            known |= zip(map(str.lower, new), settled(headings, samples), strict=True)
        require_distinct(list(known.values()))
        require_whole(list(known.values()))
    except ValueError as error:
        raise CellError(0, str(error)) from None
    columns = [(known[key.lower()], cells) for key, cells in found.items()]
    count = len(rows)
    _require_in_each_row(columns, count, _PLACES, "a row needs Transform or Location")
    if any(heading.role == ROW_NAME for heading in known.values()):
        _require_in_each_row(columns, count, (ROW_NAME,), "the row has no Name, though others have")
    for place, (heading, cells) in enumerate(columns):
        if heading.role in (None, "mesh", ROW_NAME):
            columns[place] = heading, _flat(cells, as_text=heading.role is not None)
    return columns


def _require_in_each_row(columns: Columns, count: int, roles: tuple[str, ...], cause: str) -> None:
    chosen = [cells for heading, cells in columns if heading.role in roles]
    if not any(None not in cells for cells in chosen):
        for row in range(count):
            if all(cells[row] is None for cells in chosen):
                raise CellError(row, cause)


def _flat(cells: Sequence[Any], as_text: bool) -> Sequence[Any]:
    """Objects and arrays become their JSON text."""
    if set(map(type, cells)) <= ({str} if as_text else {str, float, int, bool, type(None)}):
        return cells
    return [
        _json_text(_plain(row, cell, 1)) if as_text or isinstance(cell, tuple | list) else cell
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
    if kind is None and types == {bool}:
        return np.array(cells, bool)
    if kind is None and types == {float}:
        return np.array(cells, np.float64)
    if kind is None and types == {int, float}:
        kind = "float"
    elif kind is None and types == {int}:
        whole = [cell or 0 for cell in cells]
        if min(whole) >= -(2**63) and max(whole) < 2**63:
            return np.array(whole, np.int64)
    if types - {str} or kind not in (None, "text"):
        omitted = "0" if kind in ("bool", "int") else ""
        cells[:] = [omitted if cell is None else _json_text(cell) for cell in cells]
    return _WITH_POINT.column(cells, kind or "text")
