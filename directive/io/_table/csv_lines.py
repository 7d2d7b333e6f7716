"""Splitting a CSV's lines into cells, before it is known where the table starts and how."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from .headers import MAX_COLUMNS, unpadded
from .mapping import BY_POSITION, Given

MAX_TITLE_LINES = 100
DELIMITERS = ",;\t|"
ANY_DELIMITER = ";\t| ,"  # the comma last, as between numbers it may be a decimal mark

_PLURALS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_PADDED_QUOTE = re.compile(r'("[^"]*(?:""[^"]*)*") *')
_COMMENT = re.compile(r"\s*(?://|[#%](?!\w+[/!?]))")  # but not a spreadsheet's #N/A or #REF!
_COMMENT_MARK = re.compile(r"^(?!---$)[-#/%;!'*]+ *")

reader = partial(csv.reader, skipinitialspace=True, strict=True)


class Header(NamedTuple):
    """Where a table starts, and how its rows are written."""

    line: int
    """Its first line's number."""
    end: int
    """How many lines come before the rows."""
    delimiter: str
    cells: list[str]
    """All empty, if the table has no header."""
    starts_with_axis: bool = False
    """Whether the first column is x, y or z."""
    implied: Given | None = None
    """The location's positions, where only the table's form gives them."""
    doubt: str = ""

    def takes(self, row: list[str]) -> bool:
        """Without a header, a short row may have lost any of its cells."""
        return fits(row, self.cells) and (any(self.cells) or len(row) >= len(self.cells))

    def is_comment(self, row: list[str]) -> bool:
        """A name or a colour may start with a #, so this one must be no row of the table."""
        if not is_comment(row[0]):
            return False
        is_mark_alone = not row[0].split()[0].strip("#/%")
        return self.starts_with_axis or (is_mark_alone and not self.takes(row))


class Top:
    """A file's first lines, each of which is split at most once by each delimiter."""

    def __init__(self, lines: list[str]) -> None:
        declared = _SEP_LINE.fullmatch(lines[0]) if lines else None
        self.lines = lines
        self.starts = range(1 if declared else 0, min(len(lines), MAX_TITLE_LINES + 1))
        self.split = cache(self._split)
        self._declared = declared[1] if declared else ""

    def tries(self, delimiters: str) -> Iterator[tuple[int, str]]:
        """Each line on which the table may start, with each delimiter that it may have."""
        return ((start, each) for start in self.starts for each in self._declared or delimiters)

    def next_row(self, start: int) -> int | None:
        """The first line from there that is neither empty nor a comment."""
        for index, line in enumerate(self.lines[start : start + MAX_TITLE_LINES], start):
            if is_filled(line) and not is_comment(line):
                return index
        return None

    def cells(self, start: int | None, delimiter: str) -> list[str]:
        return [] if start is None else self.split(start, delimiter)[0]

    def splitters(self, start: int, like: list[str]) -> list[str]:
        """The delimiters that split a line into several cells, as many as `like` has."""
        tried = ((each, self.cells(start, each)) for each in ANY_DELIMITER)
        return [each for each, cells in tried if sum(map(bool, cells)) > 1 and fits(cells, like)]

    def _split(self, start: int, delimiter: str) -> tuple[list[str], int]:
        """A row's cells, up to one too many, and its last line's number."""
        lines = islice(self.lines, start, None)
        rows = reader(map(spaced, lines) if delimiter == " " else lines, delimiter=delimiter)
        try:
            cells = next(rows)
        except csv.Error:
            cells = padded_row(self.lines[start], delimiter)
        return list(map(unpadded, cells[: MAX_COLUMNS + 1])), start + rows.line_num


def padded_row(line: str, delimiter: str) -> list[str]:
    """Forgive spaces after a closing quote. A lax reader would also let a quote swallow rows."""
    try:
        return next(reader([_PADDED_QUOTE.sub(r"\1", line)], delimiter=delimiter))
    except csv.Error:
        return []


def fits(row: Sequence[str], headers: Sequence[str]) -> bool:
    """Rows and the header may differ by empty cells at their ends, under no header."""
    return not "".join([*row[len(headers) :], *headers[len(row) :]]).strip()


def is_filled(line: str) -> bool:
    return bool(line.strip(f"{DELIMITERS} \r\n"))


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def uncommented(cells: list[str], delimiter: str) -> list[str]:
    """Without a comment's mark, nor a label after that, as in `# Columns: x y z`."""
    first = [_COMMENT_MARK.sub("", cell) for cell in cells[:1]]
    if delimiter != " " or first == cells[:1]:
        return first + cells[1:]
    words = list(filter(None, first + cells[1:]))
    return words[1:] if words and words[0].endswith(":") else words


def two_delimiters(line: int, of_header: str, of_rows: str) -> ValueError:
    first, second = (_PLURALS.get(each, repr(each)) for each in (of_header, of_rows))
    return ValueError(
        f"line {line}: the header and the rows have different delimiters, {first} and {second}; "
        f"use one for both, or give positions, as with {BY_POSITION}"
    )


def spaced(line: str) -> str:
    """As the reader needs a line that is split by any run of spaces and tabs."""
    return line.replace("\t", " ").strip() + "\n" if line else line
