"""Finding a CSV's header, below any titles."""

import re
from collections.abc import Callable
from functools import partial

from . import csv_numbers, guess
from .cells import is_number, shown
from .csv_lines import (
    DELIMITERS,
    MAX_TITLE_LINES,
    Header,
    Top,
    fits,
    is_comment,
    is_filled,
    two_delimiters,
    uncommented,
)
from .headers import LOCATION, has_location, is_row_name, role_of
from .mapping import BY_POSITION, Given, places_of, placing

_LITTLE_WORDS = {"and", "are", "in", "is", "of", "the"}
_STRUCT = re.compile(r"\(\s*(?:\w+\s*=|\))")


def find_header(lines: list[str], given: Given) -> Header:
    """From a file's first lines. Our own names count for more than a guess on an earlier line."""
    top, wanted = Top(lines), placing(given)
    names = [column for column in wanted.values() if isinstance(column, str)]
    positions = [column for column in wanted.values() if isinstance(column, int)]
    if has_location(wanted) and not names:
        found = csv_numbers.find_at(top, positions)
    elif found := (
        (_find(top, partial(_has_all, names)) if names else None)
        or _find_our_names(top)
        or _find(top, _has_location)
    ):
        _require_one_delimiter(top, found)
        named = [place for name in names for place in places_of(name, found.cells)]
        found = found._replace(starts_with_axis=0 in (named or _axes(found.cells)))
    elif not names:
        found = csv_numbers.find(top, given)
    if found is None:
        raise ValueError(_nothing_found(top, wanted))
    return found


def _axes(headers: list[str]) -> list[int]:
    """The places of x, y and z, by our names or else by a guess."""
    roles = list(map(role_of, headers))
    if "transform" in roles:
        return []
    if has_location(roles):
        return [place for place, role in enumerate(roles) if role in LOCATION]
    return [place for each in guess.locations(headers, [])[:1] for place in each]


def _find_our_names(top: Top) -> Header | None:
    for start, delimiter in top.tries(DELIMITERS):
        cells, end = top.split(start, delimiter)
        if _has_our_names(cells, top.lines[end : end + MAX_TITLE_LINES]):
            return Header(start + 1, end, delimiter, cells)
    return None


def _has_our_names(cells: list[str], following: list[str]) -> bool:
    roles = set(map(role_of, cells))
    if roles >= {"x", "y"}:
        return True
    has_place, has_names = has_location(roles), any(map(is_row_name, cells))
    if not (has_place or has_names):
        return False
    # The word "Location" may be a title too, but then no struct follows it.
    has_structs = _STRUCT.search(next(filter(is_filled, following), "()")) is not None
    return len(cells) > 1 and (has_place or has_structs) if has_names else has_structs


def _find(top: Top, is_header: Callable[[list[str], list[str]], bool]) -> Header | None:
    """The first line that `is_header` accepts, given its cells and any first row."""
    for start, delimiter in top.tries(f"{DELIMITERS} "):
        as_written, end = top.split(start, delimiter)
        if is_comment(top.lines[start]) and "".join(top.lines[end : end + 1]).strip().isdigit():
            end += 1  # CloudCompare's count of the points
        below = top.next_row(end)
        row = top.cells(below, delimiter)
        if below is not None and len(row) == len(as_written) + 1 and top.lines[below][:3] == '"1"':
            as_written = ["", *as_written]  # R has no header for its row names
        for cells in uncommented(as_written, delimiter), as_written:
            if delimiter == " " and _is_prose(top, below, cells):
                break
            is_first = fits(row, cells) and not _is_under_header(top, start, delimiter, row)
            if is_header(cells, row if is_first else []):
                return Header(start + 1, end, delimiter, cells)
    return None


def _is_prose(top: Top, below: int | None, words: list[str]) -> bool:
    """Spaces split any sentence. A header has a word for each cell, and no little ones between."""
    is_fit = below is None or top.splitters(below, words)
    return not (is_fit and _LITTLE_WORDS.isdisjoint(words))


def _is_under_header(top: Top, start: int, delimiter: str, row: list[str]) -> bool:
    """Then the line is itself a row, perhaps one that lacks its vector."""
    above = (
        top.cells(index, delimiter) for index in range(start) if not is_comment(top.lines[index])
    )
    return any(len(cells) == len(row) > 1 and all(cells[1:]) for cells in above)


def _has_all(names: list[str], cells: list[str], row: list[str]) -> bool:
    return all(places_of(name, cells) for name in names)


def _has_location(cells: list[str], row: list[str]) -> bool:
    if len(row) == 1 and is_number(re.split(r"[\s;,]", row[0])[0]):
        row = []  # under a lone cell, which may be a title, 1 2 3 is a row and not a vector
    return set(map(role_of, cells)) >= {"x", "y"} or bool(guess.locations(cells, row))


def _require_one_delimiter(top: Top, header: Header) -> None:
    below = top.next_row(header.end)
    row = top.cells(below, header.delimiter)
    # Decimal commas may make up the count: 1,5;2;3,5 is three cells either way.
    is_unsplit = any(
        re.search(r"\d[;\t|][-+\d]", row[i]) for i in _axes(header.cells) if i < len(row)
    )
    if below is None or (fits(row, header.cells) and not is_unsplit):
        return
    for other in top.splitters(below, header.cells):
        is_prose = other == " " and sum(map(is_number, top.cells(below, other))) < 2
        if other != header.delimiter and not is_prose:
            raise two_delimiters(header.line, header.delimiter, other)


def _nothing_found(top: Top, wanted: Given) -> str:
    filled = (i for i in range(top.starts.start, len(top.lines)) if top.lines[i].strip())
    if (index := next(filled, None)) is None:
        return "line 1: the file is empty; it needs a header such as x,y,z"
    line = f"line {index + 1}: {shown(top.lines[index].strip()[:99])}"
    others = f"any of the first {MAX_TITLE_LINES} lines"
    if wanted:
        return f"{line} does not fit columns={shown(wanted)}, nor does {others}"
    return (
        f"{line} is no header, nor is {others}; name the columns x and y, or Transform or "
        f"Location, or say which they are, as with {BY_POSITION} or {{'location': 0}}"
    )
