"""Finding a CSV's table by its numbers, where no header shows it."""

from collections.abc import Sequence

from .cells import is_number, shown
from .csv_lines import (
    ANY_DELIMITER,
    BY_POSITION,
    Header,
    Top,
    fits,
    is_comment,
    is_filled,
    may_have_comments,
    two_delimiters,
    uncommented,
)
from .list_text import items_of
from .struct_text import is_struct


def find_at(top: Top, positions: Sequence[int]) -> Header | None:
    """By the first row that has a location at these positions: numbers, or one vector."""
    holds = is_number if len(positions) > 1 else lambda cell: is_struct(cell) or items_of(cell)
    for start, delimiter in top.tries(ANY_DELIMITER if len(positions) > 1 else ",;\t|"):
        row = top.cells(start, delimiter)
        has_location = len(row) > max(positions) and all(holds(row[i]) for i in positions)
        if has_location and not _is_from_pandas(row):
            return _header_above(top, start, delimiter, row, positions)
    return None


def find(top: Top) -> Header | None:
    """A table that starts with x, y and z. Under a header that we do not know, it may not."""
    for start, delimiter in top.tries(ANY_DELIMITER):
        row = top.cells(start, delimiter)
        row = row if any(row[2:]) else row[:2]
        if len(row) > 1 and all(map(is_number, row[:3])):
            break
    else:
        return None
    header = _header_above(top, start, delimiter, row, range(min(len(row), 3)))
    if _is_from_pandas(header.cells):
        return header._replace(implied=dict(zip("xyz", range(1, len(row)), strict=False)))
    if any(header.cells):
        raise ValueError(
            f"line {header.line}: {shown(top.lines[header.line - 1].strip())} has no x and y, nor "
            f"Transform or Location; say which columns they are, as with {BY_POSITION}"
        )
    if doubt := _doubt_of_titles(top, header) or _doubt_of_rows(top, header):
        taken = "the first columns were taken for x, y and z"
        doubt = f"{doubt}, and {taken}; say where they are, as with {BY_POSITION}"
    return header._replace(implied=dict(zip("xyz", range(len(row)), strict=False)), doubt=doubt)


def _header_above(
    top: Top, start: int, delimiter: str, row: list[str], positions: Sequence[int]
) -> Header:
    """The first line above that fits the row, or none. A damaged row is not skipped as a title."""
    has_comments = may_have_comments(row)
    for index in range(top.starts.start, start):
        cells, end = top.split(index, delimiter)
        if is_comment(top.lines[index]) and (has_comments or delimiter == " "):
            continue
        if _is_damaged(cells, row, positions):
            start = index
            break
        if fits(row, cells) and sum(map(bool, cells)) >= min(len(row), 2):
            return Header(index + 1, end, delimiter, cells, has_comments)
    return Header(start + 1, start, delimiter, [""] * len(row), has_comments)


def _is_damaged(cells: list[str], row: list[str], positions: Sequence[int]) -> bool:
    if fits(cells, row) and len(cells) >= len(row):
        return any(is_number(cells[i]) for i in positions) and not _is_from_pandas(cells)
    return len(cells) > 1 and all(map(is_number, cells))


def _is_from_pandas(cells: list[str]) -> bool:
    """Its header for an array: none for the index, and a number for each column."""
    return len(cells) > 2 and cells[0] == "" and _counts_from(0, cells[1:])


def _counts_from(first: int, cells: list[str]) -> bool:
    return cells == [str(first + step) for step in range(len(cells))]


def _doubt_of_titles(top: Top, header: Header) -> str:
    """A skipped line may have named the columns. A count of the points does not."""
    doubt, like = "", ["cell"] * len(header.cells)
    for index in range(top.starts.start, header.end):
        line = top.lines[index].strip()
        if is_comment(line):
            words = (uncommented(top.cells(index, each), each) for each in ANY_DELIMITER)
            is_doubtful = len(like) in map(len, words)
        elif others := [each for each in top.splitters(index, like) if each != " "]:
            raise two_delimiters(index + 1, others[0], header.delimiter)
        else:
            is_doubtful = is_filled(line) and not line.isdigit()
        if is_doubtful:
            doubt = f"line {index + 1}, {shown(line)}, was skipped"
    return doubt


def _doubt_of_rows(top: Top, header: Header) -> str:
    if _counts_from(0, top.cells(header.end, header.delimiter)):
        return f"line {header.line} was read as a row, though it may only number the columns"
    rows = (top.cells(i, header.delimiter) for i in range(header.end, len(top.lines))[:10])
    firsts = [row[0] for row in rows if row]
    may_count = len(header.cells) > 3 and len(firsts) > 1 and firsts[0].isdecimal()
    if may_count and _counts_from(int(firsts[0][:19]), firsts):
        return "the first column seems to count the rows"
    return ""
