"""Reading CSV as people save it: a plain table, or a DataTable."""

import csv
import os
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, tee
from typing import TextIO

from ..._model.instances import Instances, without_attributes
from .._progress import Report
from .cells import MAX_CELL, Notation, shown, unescape, unescape_formula
from .headers import is_row_name, read_headings, require_usable, role_of, unpadded
from .table import DEFAULTS, Columns, Table, located

MAX_TITLE_LINES = 100

_BLOCK_CHARACTERS = 1 << 18
_DELIMITERS = ",;\t|"
_NUMBER_ROLES = {*DEFAULTS, "scale"}
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_STRUCT = re.compile(r"\(\s*(?:\w+\s*=|\))")
_PADDED_QUOTE = re.compile(r'("[^"]*(?:""[^"]*)*") *')
_reader = partial(csv.reader, skipinitialspace=True, strict=True)


def read(file: TextIO, report: Report) -> Instances:
    lines = file.readlines(_BLOCK_CHARACTERS)
    header_line, delimiter, headers, end = _find_header(lines)
    blocks = _blocks(lines[end:], file, end, delimiter, headers)
    first_cells, first_starts = next(blocks, ([], []))
    first_row = first_cells[: len(headers)]

    is_datatable = "---" in headers or not set(map(role_of, headers)) >= {"x", "y"}
    as_text = unescape_formula if is_datatable else unescape
    names = [as_text(header) or f"column_{place}" for place, header in enumerate(headers, 1)]
    names_at = _place_of_row_names(headers, first_row) if is_datatable else None
    with located([header_line]):
        headings = read_headings(names, first_row, names_at, has_row_names=names_at is not None)
        require_usable(headings)

    notation = Notation("." if is_datatable and delimiter == "," else None, delimiter=delimiter)
    table = Table(notation, as_text, notation.column)
    size = os.fstat(file.fileno()).st_size
    for cells, starts in chain([(first_cells, first_starts)], blocks):
        columns: Columns = [(each, cells[i :: len(headers)]) for i, each in enumerate(headings)]
        notation.learn(column for heading, column in columns if heading.role in _NUMBER_ROLES)
        table.add(columns, starts)
        report(file.buffer.tell() / size)
    instances = table.instances()

    # A column with neither a header nor a value is only there for the look of the sheet.
    texts = {name: each for name, each in instances.attributes.items() if each.dtype == object}
    unnamed = {name for name, header in zip(names, headers, strict=True) if not header}
    empty = {name for name in unnamed if name in texts and not any(texts[name])}
    return without_attributes(instances, empty)


def _blocks(
    lines: list[str], file: TextIO, before: int, delimiter: str, headers: list[str]
) -> Iterator[tuple[list[str], list[int]]]:
    """Cells, row after row, and the line on which each row starts. `before` lines are past."""
    width = len(headers)
    while lines := lines or file.readlines(_BLOCK_CHARACTERS):
        # A quoted cell may go on in the file. Only one that is never closed reaches the "".
        source, copy = tee(chain(lines, file, [""]))
        reader = _reader(source, delimiter=delimiter)
        cells, starts = [], []
        while (done := reader.line_num) < len(lines):
            line = before + done + 1
            try:
                row = next(reader)
            except csv.Error as error:
                row = _padded_row(lines[done], delimiter) if reader.line_num == done + 1 else []
                if not row:
                    cause = _cause(error, list(islice(copy, done, reader.line_num)))
                    raise ValueError(f"line {line}: {cause}") from None
            if (text := "".join(row)).strip():
                if "\0" in text:
                    raise ValueError(f"line {line}: a NUL character; the file is damaged")
                cells += row if len(row) == width else _fit(row, headers, delimiter, line)
                starts.append(line)
        if starts:
            yield cells, starts
        lines, before = [], before + done


def _padded_row(line: str, delimiter: str) -> list[str]:
    """Forgive spaces after a closing quote. A lax reader would also let a quote swallow rows."""
    try:
        return next(_reader([_PADDED_QUOTE.sub(r"\1", line)], delimiter=delimiter))
    except csv.Error:
        return []


def _cause(error: csv.Error, lines: list[str]) -> str:
    """Why the reader gave up on a row, from the lines that it took."""
    if sum(map(len, lines)) > MAX_CELL:
        return f"a cell is over the limit of {MAX_CELL:,} characters, or a quote is never closed"
    if not lines[-1]:
        return "a quote is never closed"
    return f"a quote is out of place ({error}); write one inside a quoted cell as two"


def _fit(row: list[str], headers: list[str], delimiter: str, line: int) -> list[str]:
    """Rows and the header may differ by empty cells at their ends, under no header."""
    width = len(headers)
    if "".join(row[width:] + headers[len(row) :]).strip():
        count = "1 cell" if len(row) == 1 else f"{len(row)} cells"
        fault = f"line {line}: {shown(delimiter.join(row))} has {count}, but the header has {width}"
        fix = f"; put quotes around cells that hold {delimiter!r}" if len(row) > width else ""
        raise ValueError(fault + fix)
    return row[:width] + [""] * (width - len(row))


def _find_header(lines: list[str]) -> tuple[int, str, list[str], int]:
    """Its first line's number, the delimiter, its cells and its last line's number."""
    declared = _SEP_LINE.fullmatch(lines[0]) if lines else None
    for start, line in enumerate(lines[: MAX_TITLE_LINES + 1]):
        for delimiter in declared[1] if declared else _DELIMITERS:
            reader = _reader(islice(lines, start, None), delimiter=delimiter)
            try:
                cells = next(reader)
            except csv.Error:
                cells = _padded_row(line, delimiter)
            end = start + reader.line_num
            if _is_header(cells, lines[end : end + MAX_TITLE_LINES]):
                return start + 1, delimiter, list(map(unpadded, cells)), end
    for number, line in enumerate(lines, 1):
        if line.strip() and not (declared and number == 1):
            raise ValueError(
                f"line {number}: {shown(line.strip())} is no header, nor is any of the first "
                f"{MAX_TITLE_LINES} lines; name the columns x and y, or Transform or Location"
            )
    raise ValueError("line 1: the file is empty; it needs a header such as x,y,z")


def _is_header(cells: list[str], following: list[str]) -> bool:
    roles = set(map(role_of, cells))
    if roles >= {"x", "y"}:
        return True
    # The word "Location" may be a title too, but then no struct follows it.
    first_row = next((line for line in following if line.strip(f"{_DELIMITERS} \r\n")), "()")
    has_structs = _STRUCT.search(first_row) is not None
    has_place = bool(roles & {"transform", "location"})
    if any(map(is_row_name, cells)):
        return len(cells) > 1 and (has_place or has_structs)
    return has_place and has_structs


def _place_of_row_names(headers: list[str], first_row: list[str]) -> int | None:
    """The editor takes any first column for the row names. Here something must show that it is."""
    if "---" in headers:
        return headers.index("---")
    if not headers[0] or (first_row and first_row[0].startswith("Row_")):
        return 0
    return next((place for place, header in enumerate(headers) if is_row_name(header)), None)
