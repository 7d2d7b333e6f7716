"""Unreal's DataTables: writing their CSV and JSON, and reading the JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, repeat
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from .._columns import Column
from .._instances import Instances
from ._cells import (
    KINDS,
    CellError,
    Kind,
    Notation,
    float_cells,
    guard_formula,
    may_pass_for_values,
    shown,
)
from ._formats import Report
from ._headers import (
    MAX_COLUMNS,
    ROW_NAME,
    Heading,
    attribute_headers,
    is_row_name,
    read_heading,
    require_distinct,
    require_whole,
    settled,
)
from ._records import read_text
from ._row_names import split_row_names
from ._struct_text import MAX_DEPTH, TOO_DEEP, Struct, fields
from ._table import Columns, Table, located
from ._writing import csv_cells, in_blocks, quoted, require_csv_cell, spell_texts

_AS_TEXT = "(Rotation=(X=%s,Y=%s,Z=%s,W=%s),Translation=(X=%s,Y=%s,Z=%s),Scale3D=(X=%s,Y=%s,Z=%s))"
_AS_OBJECT = (
    '{"Rotation":{"X":%s,"Y":%s,"Z":%s,"W":%s},'
    '"Translation":{"X":%s,"Y":%s,"Z":%s},"Scale3D":{"X":%s,"Y":%s,"Z":%s}}'
)

_PLACES = ("transform", "location", "x")
_BLOCK_ROWS = 256
_AFTER_ROW = re.compile(r"[ \t\r\n]*([,\]]?)[ \t\r\n]*")
_WITH_POINT = Notation(".")


def write_csv(path: Path, instances: Instances, report: Report) -> None:
    instances, row_names = _named(instances, _text_cell, "Row_{}")
    unclear = {
        name
        for name, column in instances.attributes.items()
        if not len(column) or (column.dtype == object and may_pass_for_values(column.tolist()))
    }
    # The editor ignores the first header. Its own, ---, would be a formula to a spreadsheet.
    names = map(_text_cell, _attribute_headers(instances, unclear))
    header = ",".join(["Name", "Transform", "Mesh", *names])
    row = f'%s,"{_AS_TEXT}",%s{",%s" * len(instances.attributes)}\n'
    texts = spell_texts(instances, _text_cell)
    is_ascii = header.isascii() and all(map(str.isascii, [*texts, *row_names]))
    names_left = iter(row_names)
    with path.open("w", encoding="ascii" if is_ascii else "utf-16-le", newline="") as file:
        file.write(f"{header}\n" if is_ascii else f"\N{BYTE ORDER MARK}{header}\n")
        for block in in_blocks(instances, report):
            cells = [csv_cells(each, texts, exponents=False) for each in block.attributes.values()]
            file.write("".join(_rows(row, names_left, block, texts, cells)))


def write_json(path: Path, instances: Instances, report: Report) -> None:
    instances, row_names = _named(instances, json.dumps, '"Row_{}"')
    names_left = iter(row_names)
    as_strings = {name for name, column in instances.attributes.items() if _exceeds_json(column)}
    keys = [json.dumps(key).replace("%", "%%") for key in _attribute_headers(instances, as_strings)]
    members = "".join(f",{key}:%s" for key in keys)
    row = f'\n{{"Name":%s,"Transform":{_AS_OBJECT},"Mesh":%s{members}}}'
    texts = spell_texts(instances, json.dumps)
    with path.open("w", encoding="ascii", newline="") as file:
        file.write("[")
        for number, block in enumerate(in_blocks(instances, report)):
            cells = [
                _json_cells(column, texts, name in as_strings)
                for name, column in block.attributes.items()
            ]
            file.write("," * (number > 0) + ",".join(_rows(row, names_left, block, texts, cells)))
        file.write("\n]\n")


def _named(
    instances: Instances, spell: Callable[[str], str], numbered: str
) -> tuple[Instances, list[str]]:
    """The rows, and the cell of each one's name."""
    instances, own = split_row_names(instances)
    pairs = zip(instances.id.tolist(), own or repeat(""), strict=False)
    return instances, [spell(name) if name else numbered.format(number) for number, name in pairs]


def _attribute_headers(instances: Instances, unclear: set[str]) -> list[str]:
    kinds = {name: KINDS[column.dtype.kind] for name, column in instances.attributes.items()}
    return attribute_headers(kinds, unclear, datatable=True)


def _text_cell(text: str) -> str:
    return quoted(require_csv_cell(guard_formula(text)))


def _rows(
    template: str,
    names: Iterator[str],
    block: Instances,
    texts: dict[str, str],
    attributes: Sequence[Iterable[str]],
) -> Iterator[str]:
    parts = block.transforms.rotation, block.transforms.location, block.transforms.scale
    numbers = [float_cells(column, exponents=False) for part in parts for column in part.T]
    columns = islice(names, len(block)), *numbers, csv_cells(block.mesh, texts), *attributes
    return map(template.__mod__, zip(*columns, strict=True))


def _exceeds_json(column: Column) -> bool:
    """JSON's numbers are finite, and most of its readers hold them as doubles."""
    if column.dtype.kind == "i":
        return bool(((column > 2**53) | (column < -(2**53))).any())
    return column.dtype.kind == "f" and not np.isfinite(column).all()


def _json_cells(column: Column, texts: dict[str, str], as_strings: bool) -> Iterable[str]:
    cells = csv_cells(column, texts, exponents=False)
    if as_strings:
        return map(quoted, cells)
    return map(str.lower, cells) if column.dtype == bool else cells


def read_json(path: Path, report: Report) -> Instances:
    return read_text(path, partial(_read_json, report=report))


def _read_json(file: TextIO, report: Report) -> Instances:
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
