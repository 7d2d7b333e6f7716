"""Reading a DataTable's JSON."""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

import numpy as np

from ..._model.columns import Column, Kind
from ..._model.instances import Instances
from .._progress import Report
from .cells import WITH_POINT, CellError, shown
from .headers import MAX_COLUMNS, ROW_NAME, Heading, is_row_name, read_headings, require_usable
from .struct_text import MAX_DEPTH, TOO_DEEP, Struct, fields
from .table import Columns, Table, located

_BLOCK_ROWS = 256
_START = re.compile(r"\s*\[[ \t\r\n]*(\]?)[ \t\r\n]*")
_AFTER_ROW = re.compile(r"[ \t\r\n]*([,\]]?)[ \t\r\n]*")

# By a column's role, the types that it holds as they are. The other roles take any.
_KEPT: dict[str | None, set[type]] = {
    None: {str, type(None), float, int, bool},
    "mesh": {str, type(None)},
    ROW_NAME: {str, type(None)},
    "id": {str},
}


def read(file: TextIO, report: Report) -> Instances:
    table = Table(WITH_POINT, _json_text, _json_column)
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
    try:
        if not (mark := _START.match(text)):
            raise json.JSONDecodeError("a DataTable is an array of objects, in [ ]", text, 0)
        place = mark.end()
        while mark[1] != "]":
            line, counted = line + text.count("\n", counted, place), place
            if not text.startswith("{", place):
                raise json.JSONDecodeError("expected a row, as an object in { }", text, place)
            row, place = decode(text, place)
            rows.append(row)
            lines.append(line)
            mark = _AFTER_ROW.match(text, place)
            assert mark  # as all of the pattern is optional
            place = mark.end()
            if not mark[1]:
                raise json.JSONDecodeError("expected ',' or ']' after a row", text, place)
            if len(rows) == _BLOCK_ROWS or mark[1] == "]":
                yield rows, lines
                rows, lines = [], []
                report(place / len(text))
        if place < len(text):
            raise json.JSONDecodeError("there is more after the array", text, place)
    except json.JSONDecodeError as error:
        near = shown(text[error.pos : error.pos + 30]) if error.pos < len(text) else "the end"
        cause = error.msg.removesuffix(" at")
        raise ValueError(f"line {error.lineno}: {cause}, at {near}") from None
    except RecursionError:
        raise ValueError(f"line {line}: {TOO_DEEP}") from None
    except ValueError:  # Python's limit on digits
        raise ValueError(f"line {line}: a number has thousands of digits") from None


def _columns(rows: list[Struct], known: dict[str, Heading]) -> Columns:
    """A block's fields and their meanings, which `known` keeps from block to block."""
    found = fields(rows, MAX_COLUMNS)
    if new := [key for key in found if key.lower() not in known]:
        name = next(filter(is_row_name, [*known, *new]), None)
        names_at = new.index(name) if name in new else None
        samples = [next((cell for cell in found[key] if cell is not None), "") for key in new]
        headers = [key or "unnamed" for key in new]
        headings = read_headings(headers, samples, names_at, has_row_names=name is not None)
        known |= zip(map(str.lower, new), headings, strict=True)
    require_usable(known.values())
    return [(known[key.lower()], _flat(known[key.lower()], cells)) for key, cells in found.items()]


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
        kind = "float"
    if types - {str} or kind not in (None, "text"):
        omitted = "0" if kind in ("bool", "int") else ""
        cells[:] = [omitted if cell is None else _json_text(cell) for cell in cells]
    return WITH_POINT.column(cells, kind or "text")
