"""A CSV file as people save it, cut into its header and blocks of cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, NamedTuple, TextIO

from .cells import MAX_CELL, Cells, shown
from .headers import is_row_name, role_of, unpadded

if TYPE_CHECKING:
    import _csv

MAX_TITLE_LINES = 100

_BLOCK_CHARACTERS = 1 << 18
_DELIMITERS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_STRUCT = re.compile(r"\(\s*(?:\w+\s*=|\))")
_PADDED_QUOTE = re.compile(r'("[^"]*(?:""[^"]*)*") *')


class Block(NamedTuple):
    columns: Sequence[Cells]
    lines: Sequence[int]
    """On which each row starts."""


class Records:
    """Finds the header on being made. The rows are then read once, through `blocks`."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._waiting = file.readlines(_BLOCK_CHARACTERS)
        self.header_line, self.delimiter, self.headers, end = _find_header(self._waiting)
        self._waiting = self._waiting[end:]
        self._lines_read = end

    def blocks(self) -> Iterator[Block]:
        lines = self._waiting or self._file.readlines(_BLOCK_CHARACTERS)
        while lines:
            block = self._split(lines) or self._parse(lines)
            if block.lines:
                yield block
            lines = self._file.readlines(_BLOCK_CHARACTERS)

    def _split(self, lines: list[str]) -> Block | None:
        """The short cut for lines without quotes that are all full rows."""
        width, text = len(self.headers), self.delimiter.join(lines)
        if '"' in text or "\0" in text or max(map(len, lines)) > MAX_CELL:
            return None
        if text.startswith(" ") or f"{self.delimiter} " in text:  # padding
            return None
        if set(map(str.count, lines, repeat(self.delimiter))) != {width - 1}:
            return None
        cells = text.split(self.delimiter)
        columns = [cells[place::width] for place in range(width)]
        columns[-1] = list(map(str.rstrip, columns[-1], repeat("\r\n")))
        if not any(all(map(str.strip, column)) for column in columns):  # a row may be empty
            return None
        first = self._lines_read + 1
        self._lines_read += len(lines)
        return Block(columns, range(first, first + len(lines)))

    def _parse(self, lines: list[str]) -> Block:
        """Read the rows that start in `lines`; the last may go on in the file."""
        rows, starts, done = [], [], 0
        reader = _reader(chain(lines, self._file), self.delimiter)
        while done < len(lines):
            line = self._lines_read + done + 1
            try:
                row = next(reader)
            except csv.Error as error:
                row = (
                    _padded_row(lines[done], self.delimiter) if reader.line_num == done + 1 else []
                )
                if not row:
                    raise ValueError(f"line {line}: {_explained(error)}") from None
            done = reader.line_num
            if (text := "".join(row)).strip():
                if "\0" in text:
                    raise ValueError(f"line {line}: a NUL character; the file is damaged")
                rows.append(row if len(row) == len(self.headers) else self._fitted(row, line))
                starts.append(line)
        self._lines_read += done
        return Block(list(zip(*rows, strict=True)), starts)

    def _fitted(self, row: list[str], line: int) -> list[str]:
        """Rows and the header may differ by empty cells at their ends, under no header."""
        width = len(self.headers)
        if "".join(row[width:] + self.headers[len(row) :]).strip():
            fix = f"; put quotes around cells that hold {self.delimiter!r}" * (len(row) > width)
            raise ValueError(
                f"line {line}: {shown(self.delimiter.join(row))} has {len(row)} "
                f"cell{'s' * (len(row) != 1)}, but the header has {width}{fix}"
            )
        return row[:width] + [""] * (width - len(row))


def _reader(lines: Iterator[str], delimiter: str) -> "_csv.Reader":
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _padded_row(line: str, delimiter: str) -> list[str]:
    """Spaces after a closing quote are all that we forgive of what a strict reader refuses."""
    try:
        return next(_reader(iter([_PADDED_QUOTE.sub(r"\1", line)]), delimiter))
    except csv.Error:
        return []


def _explained(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell is over the limit of {MAX_CELL:,} characters, or a quote is never closed"
    if "end of data" in str(error):
        return "a quote is never closed"
    return f"a quote is out of place ({error}); write one inside a quoted cell as two"


def _find_header(lines: list[str]) -> tuple[int, str, list[str], int]:
    """Its first line's number, the delimiter, its cells and its last line's number."""
    declared = _SEP_LINE.fullmatch(lines[0]) if lines else None
    for start, line in enumerate(lines[: MAX_TITLE_LINES + 1]):
        for delimiter in declared[1] if declared else _DELIMITERS:
            reader = _reader(islice(lines, start, None), delimiter)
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
    has_names, has_place = any(map(is_row_name, cells)), bool(roles & {"transform", "location"})
    return len(cells) > has_names and has_names + has_place + has_structs >= 2
