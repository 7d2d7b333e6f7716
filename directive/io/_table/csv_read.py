"""Reading CSV as people save it: a plain table, or a DataTable."""

import csv
import io
import os
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, tee
from typing import TextIO

from ..._model.instances import Instances, without_attributes
from ..._support.progress import Report
from ..._support.warn import warn
from .cells import MAX_CELL, Notation, shown, unescape, unescape_formula
from .csv_header import find_header
from .csv_lines import Header, padded_row, reader, spaced
from .doubts import doubt_of_groups, doubt_of_totals, doubts
from .headers import Heading, is_row_name, read_headings, require_usable, role_of
from .list_text import items_of
from .mapping import Given, assign
from .table import DEFAULTS, Columns, Table, located, longest_row, too_long

_BLOCK_CHARACTERS = 1 << 18
_NUMBER_ROLES = {*DEFAULTS, "scale"}


def read(file: TextIO, report: Report, given: Given) -> Instances:
    lines = _next_lines(file, 0)
    header = find_header(lines, given)
    given = {**(header.implied or {}), **given}
    blocks = _blocks(lines[header.end :], file, header)
    first_cells, first_starts = next(blocks, ([], []))
    width = len(header.cells)
    with located([header.line]):
        headings, is_datatable = _headings(header.cells, first_cells[:width], given)

    is_editors = is_datatable and header.delimiter == ","
    notation = Notation("." if is_editors else None, delimiter=header.delimiter)
    table = Table(notation, unescape_formula if is_datatable else unescape, notation.column)
    size = os.fstat(file.fileno()).st_size
    for cells, starts in chain([(first_cells, first_starts)], blocks):
        columns: Columns = [(each, cells[i::width]) for i, each in enumerate(headings)]
        notation.learn(column for heading, column in columns if heading.role in _NUMBER_ROLES)
        table.add(columns, starts)
        report(file.buffer.tell() / size)
    instances = table.instances()

    untyped = table.untyped(instances)
    found = [header.doubt, doubt_of_totals(instances), *doubts(untyped, table.parts_read, given)]
    if is_editors:
        found += [doubt_of_groups(name, column) for name, column in untyped.items()]
    for doubt in filter(None, found):
        warn(f"{file.name}: {doubt}")

    # A column with neither a header nor a value is only there for the look of the sheet.
    unnamed = {each.name for each, cell in zip(headings, header.cells, strict=True) if not cell}
    texts = {name: each for name, each in untyped.items() if each.dtype == object}
    return without_attributes(instances, {n for n in unnamed if n in texts and not any(texts[n])})


def _headings(headers: list[str], first_row: list[str], given: Given) -> tuple[list[Heading], bool]:
    """What each column is, and whether they make a DataTable: one whose location is a struct."""
    assigned = assign(headers, first_row, given)
    roles = [assigned.get(place, role_of(header)) for place, header in enumerate(headers)]
    pairs = zip(roles, first_row, strict=False)
    has_list = any(role == "location" and items_of(cell) for role, cell in pairs)
    is_plain = {"x", "y"} <= set(roles) or (has_list and "transform" not in roles)
    is_datatable = "---" in headers or not is_plain

    as_text = unescape_formula if is_datatable else unescape
    names = [as_text(header) or f"column_{place}" for place, header in enumerate(headers, 1)]
    has_names = is_datatable and given.get("id") is None
    names_at = _place_of_row_names(headers, first_row) if has_names else None
    headings = read_headings(names, first_row, assigned, names_at)
    require_usable(headings)
    return headings, is_datatable


def _place_of_row_names(headers: list[str], first_row: list[str]) -> int | None:
    """The editor takes any first column for the row names. Here something must show that it is."""
    if "---" in headers:
        return headers.index("---")
    if not headers[0] or (first_row and first_row[0].startswith("Row_")):
        return 0
    return next((place for place, header in enumerate(headers) if is_row_name(header)), None)


def _next_lines(file: TextIO, before: int) -> list[str]:
    """A block of them. `before` lines are past."""
    start = file.read(_BLOCK_CHARACTERS)
    *lines, last = io.StringIO(start, newline="").readlines() or [""]
    rest = file.readline(longest_row())
    if len(rest) == longest_row():
        raise ValueError(f"line {before + len(lines) + 1}: {too_long()}")
    is_whole = last.endswith("\n") or (last.endswith("\r") and rest != "\n")
    return [*lines, *filter(None, [last, rest] if is_whole else [last + rest])]


def _blocks(
    lines: list[str], file: TextIO, header: Header
) -> Iterator[tuple[list[str], list[int]]]:
    """Cells, row after row, and the line on which each row starts."""
    width, delimiter, before = len(header.cells), header.delimiter, header.end
    further = iter(partial(file.readline, longest_row()), "")
    while lines := lines or _next_lines(file, before):
        if delimiter == " ":
            lines = list(map(spaced, lines))
        # A quoted cell may go on in the file. Only one that is never closed reaches the "".
        source, copy = tee(chain(lines, further, [""]))
        rows = reader(source, delimiter=delimiter)
        cells, starts = [], []
        while (done := rows.line_num) < len(lines):
            line = before + done + 1
            try:
                row = next(rows)
            except csv.Error as error:
                row = padded_row(lines[done], delimiter) if rows.line_num == done + 1 else []
                if not row:
                    cause = _cause(error, list(islice(copy, done, rows.line_num)))
                    raise ValueError(f"line {line}: {cause}") from None
            text = "".join(row)
            if text.strip() and not (text[0] in "#/%" and header.is_comment(row)):
                if "\0" in text:
                    raise ValueError(f"line {line}: a NUL character; the file is damaged")
                cells += row if len(row) == width else _fitted(row, header, line)
                starts.append(line)
        if starts:
            yield cells, starts
        lines, before = [], before + done


def _cause(error: csv.Error, lines: list[str]) -> str:
    """Why the reader gave up on a row, from the lines that it took."""
    if sum(map(len, lines)) > MAX_CELL:
        return f"a cell is over the limit of {MAX_CELL:,} characters, or a quote is never closed"
    if not lines[-1]:
        return "a quote is never closed"
    return f"a quote is out of place ({error}); write one inside a quoted cell as two"


def _fitted(row: list[str], header: Header, line: int) -> list[str]:
    width, is_named = len(header.cells), any(header.cells)
    if header.takes(row):
        return row[:width] + [""] * (width - len(row))
    count = "1 cell" if len(row) == 1 else f"{len(row)} cells"
    above = "the header" if is_named else "the first row"
    fault = f"{shown(header.delimiter.join(row[:99]))} has {count}, but {above} has {width}"
    fix = f"; put quotes around cells that hold {header.delimiter!r}" if len(row) > width else ""
    raise ValueError(f"line {line}: {fault}{fix}")
