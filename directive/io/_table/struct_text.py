"""Unreal's structs, as text such as `(X=1.0,Y=2.0,Z=3.0)` or as JSON objects."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from .cells import MAX_CELL, CellError, shown

Struct: TypeAlias = tuple[tuple[str, Any], ...]
"""Names and values. Unlike a dict, it still shows a name that was given twice."""

MAX_DEPTH = 16
TOO_DEEP = f"the nesting is deeper than the limit of {MAX_DEPTH} levels"

_TOKEN = re.compile(r"[(),=]|[^(),=\s]+")
_NUMBER = r"([-+.0-9eE]+)"
_NUMERIC_VALUE = re.compile(r"(?<==)[-+.0-9eE]+(?=[,)])")


def parse(text: str) -> Struct:
    """Read a struct whose values are bare words or structs. The words stay text.

    >>> parse("(Size=(X=1.5, Y=2), Empty=())")
    (('Size', (('X', '1.5'), ('Y', '2'))), ('Empty', ()))
    """
    if len(text) > MAX_CELL:
        raise ValueError(f"the struct is longer than the limit of {MAX_CELL:,} characters")
    tokens = iter(_TOKEN.findall(text))
    try:
        _expect("(", next(tokens, ""))
        struct = _parse_fields(tokens, 1)
        _expect("", next(tokens, ""))
    except ValueError as error:
        raise ValueError(f"{shown(text)} is not a struct like (X=1,Y=2,Z=3): {error}") from None
    return struct


def _parse_fields(tokens: Iterator[str], depth: int) -> Struct:
    """From after an opening parenthesis to its closing one."""
    if depth > MAX_DEPTH:
        raise ValueError(TOO_DEEP)
    found = []
    token = next(tokens, "")
    while token != ")":
        name = _word("a field's name", token)
        _expect("=", next(tokens, ""))
        token = next(tokens, "")
        value = _parse_fields(tokens, depth + 1) if token == "(" else _word("a value", token)
        found.append((name, value))
        token = next(tokens, "")
        if token == ",":
            token = next(tokens, "")
        else:
            _expect(")", token)
    return tuple(found)


def _expect(wanted: str, token: str) -> None:
    if token != wanted:
        raise ValueError(f"expected {_named(wanted)}, got {_named(token)}")


def _word(what: str, token: str) -> str:
    if token in ("", "(", ")", ",", "="):
        raise ValueError(f"expected {what}, got {_named(token)}")
    return token


def _named(token: str) -> str:
    return shown(token) if token else "the end"


def fields(structs: Sequence[Struct], most: int) -> dict[str, Sequence[Any]]:
    """Turn rows into at most `most` columns, with None where a row lacks the field.

    Names that differ only by case are one field, as in Unreal, under the first spelling.
    """
    if len(set(map(len, structs))) == 1 and len(structs[0]) <= most:
        places = [tuple(zip(*pairs, strict=True)) for pairs in zip(*structs, strict=True)]
        distinct = {names[0].lower() for names, _ in places if names.count(names[0]) == len(names)}
        if len(distinct) == len(places):  # all rows have the same fields in the same order
            return {names[0]: values for names, values in places}
    columns: dict[str, tuple[str, list[Any]]] = {}
    for row, struct in enumerate(structs):
        for name, value in struct:
            if name.lower() not in columns:
                if len(columns) == most:
                    raise CellError(row, f"{shown(name)} is past the limit of {most:,} fields")
                columns[name.lower()] = name, [None] * len(structs)
            column = columns[name.lower()][1]
            if column[row] is not None:
                raise CellError(row, f"the field {shown(name)} is given twice")
            column[row] = value
    return dict(columns.values())


def leaves(column: Sequence[Any], depth: int = 2) -> dict[str, Sequence[Any]]:
    """Take a column of structs apart into columns under paths such as "translation.x".

    Each cell is struct text, a `Struct`, or blank. Values `depth` levels down are left as they are.
    """
    if (alike := _leaves_if_alike(column)) is not None:
        return alike
    structs = column
    if set(map(type, column)) != {tuple}:
        structs = [_as_struct(row, cell) for row, cell in enumerate(column)]
    found: dict[str, Sequence[Any]] = {}
    for name, values in fields(structs, 16).items():
        if depth > 1 and any(map(is_struct, values)):
            inner = leaves(values, depth - 1)
            found |= {f"{name.lower()}.{path}": cells for path, cells in inner.items()}
        else:
            found[name.lower()] = values
    return found


def is_struct(cell: object) -> bool:
    return isinstance(cell, tuple) or (isinstance(cell, str) and "(" in cell)


def _as_struct(row: int, cell: object) -> Struct:
    if isinstance(cell, tuple):
        return cell
    if cell is None or (isinstance(cell, str) and not cell.strip()):
        return ()
    try:
        return parse(str(cell))
    except ValueError as error:
        raise CellError(row, str(error)) from None


def _leaves_if_alike(column: Sequence[Any]) -> dict[str, Sequence[Any]] | None:
    """A program writes every row alike but for its numbers, so one pattern reads them all."""
    if len(column) < 2 or set(map(type, column)) != {str} or len(column[0]) > 4096:
        return None
    first = leaves(column[:1])
    if [cells[0] for cells in first.values()] != _NUMERIC_VALUE.findall(column[0]):
        return None
    pattern = re.compile(_NUMBER.join(map(re.escape, _NUMERIC_VALUE.split(column[0]))))
    rows = [match.groups() for match in map(pattern.fullmatch, column) if match]
    if len(rows) < len(column):
        return None
    return dict(zip(first, zip(*rows, strict=True), strict=True))
