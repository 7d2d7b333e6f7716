"""Finding a CSV's table by its numbers, where no header shows it."""

import re
from collections.abc import Sequence

from .cells import is_number, shown
from .csv_lines import (
    ANY_DELIMITER,
    DELIMITERS,
    Header,
    Top,
    fits,
    is_comment,
    is_filled,
    two_delimiters,
    uncommented,
)
from .doubts import doubt_of_counter
from .list_text import items_of
from .mapping import BY_POSITION, Given, implied_axes
from .struct_text import is_struct

_NAMES_AXES = re.compile(r"\b(?:[xyz]|(?:east|north)(?:ing)?|lat|latitude|lon|longitude)\b", re.I)
_NAMES_OUR_AXES = re.compile(r"\W*(?:\w+: *)?x\W+y\W+z\b(?!.*\b(?:m|ft|met[er]+s|feet)\b)", re.I)
_TAKEN = "the first columns were taken for x, y and z; say where they are, as with"


def find_at(top: Top, positions: Sequence[int]) -> Header | None:
    """By the first row that has a location at these positions: numbers, or one vector."""
    holds = is_number if len(positions) > 1 else lambda cell: is_struct(cell) or items_of(cell)
    for start, delimiter in top.tries(ANY_DELIMITER if len(positions) > 1 else DELIMITERS):
        row = top.cells(start, delimiter)
        has_location = len(row) > max(positions) and all(holds(row[i]) for i in positions)
        if has_location and not _is_from_pandas(row):
            header = _header_above(top, start, delimiter, row, positions)
            return header if any(header.cells) else _with_names_above(top, header)
    return None


def find(top: Top, given: Given) -> Header | None:
    """A table that starts with x, y and z. Under a header that we do not know, it may not."""
    for start, delimiter in top.tries(ANY_DELIMITER):
        row = top.cells(start, delimiter)
        row = row if any(row[2:]) else row[:2]
        implied = implied_axes(given, range(len(row)))
        if len(implied) > 1 and all(is_number(row[i]) for i in implied.values()):
            break
    else:
        return None
    header = _header_above(top, start, delimiter, row, list(implied.values()))
    if _is_from_pandas(header.cells):
        return header._replace(implied=implied_axes(given, range(1, len(row))))
    if any(header.cells):
        raise ValueError(
            f"line {header.line}: {shown(top.lines[header.line - 1].strip())} has no x and y, nor "
            f"Transform or Location; say which columns they are, as with {BY_POSITION}"
        )
    doubt = _doubt_of_titles(top, header) or ("" if given else _doubt_of_rows(top, header))
    return header._replace(implied=implied, doubt=doubt)


def _header_above(
    top: Top, start: int, delimiter: str, row: list[str], positions: Sequence[int]
) -> Header:
    """The first line above that fits the row, or none. A damaged row is not skipped as a title."""
    first = start
    for index in range(top.starts.start, start):
        cells, end = top.split(index, delimiter)
        if is_comment(top.lines[index]) or not any(cells):
            continue
        places = [cells[i] for i in positions if i < len(cells)]
        is_as_wide = fits(cells, row) and len(cells) >= len(row)
        has_numbers = any(map(is_number, places)) and (is_as_wide or all(map(is_number, cells)))
        if has_numbers and len(cells) > 1 and not _is_from_pandas(cells):
            first = min(first, index)
            break
        if fits(row, cells) and len(set(places)) == len(positions) and any(places):
            return Header(index + 1, end, delimiter, cells, 0 in positions)
        if is_as_wide and (0 not in positions or all(places)):  # all blank, or all n/a
            first = min(first, index)
    return Header(first + 1, first, delimiter, [""] * len(row), 0 in positions)


def _with_names_above(top: Top, header: Header) -> Header:
    """From a header that is a comment, or has another delimiter."""
    if header.end == top.starts.start:
        return header
    for delimiter in ANY_DELIMITER:
        names = uncommented(top.cells(header.end - 1, delimiter), delimiter)
        if len(set(names)) == len(names) == len(header.cells):
            return header._replace(line=header.end, cells=names)
    return header


def _is_from_pandas(cells: list[str]) -> bool:
    """Its header for an array: none for the index, and a number for each column."""
    return len(cells) > 2 and cells[0] == "" and _numbers_columns(cells[1:])


def _numbers_columns(cells: list[str]) -> bool:
    return cells == list(map(str, range(len(cells))))


def _doubt_of_titles(top: Top, header: Header) -> str:
    """A skipped line may have named the columns. A count of the points does not."""
    doubt, like = "", ["cell"] * len(header.cells)
    for index in range(top.starts.start, header.end):
        line = top.lines[index].strip()
        if is_comment(line):
            words = (uncommented(top.cells(index, each), each) for each in ANY_DELIMITER)
            may_name = len(like) in map(len, words) or _NAMES_AXES.search(line) is not None
            is_doubtful = may_name and not _NAMES_OUR_AXES.match(line)
        elif others := [each for each in top.splitters(index, like) if each != " "]:
            raise two_delimiters(index + 1, others[0], header.delimiter)
        else:
            is_doubtful = is_filled(line) and not line.isdigit()
        if is_doubtful:
            doubt = f"line {index + 1}, {shown(line)}, was skipped, and {_TAKEN} {BY_POSITION}"
    return doubt


def _doubt_of_rows(top: Top, header: Header) -> str:
    rows = [top.cells(i, header.delimiter) for i in range(header.end, len(top.lines))[:10]]
    if _numbers_columns(rows[0]):
        return (
            f"line {header.line} was read as a row, though it may only number the columns; give "
            f"columns={{'x': '0', 'y': '1', 'z': '2'}} if it is a header, or else {BY_POSITION}"
        )
    return doubt_of_counter([row for row in rows if row])
