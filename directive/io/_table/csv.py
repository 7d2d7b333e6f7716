"""Plain CSV: a row an instance, a column a number. Reading takes a DataTable's CSV too."""

import os
import re
from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from ..._model.instances import Instances, without_attributes
from .._progress import Report
from .cells import KINDS, exceeds_doubles, float_cells, guard, unguard, unguard_formula
from .headers import (
    ROW_NAME,
    Heading,
    attribute_headers,
    is_datatable,
    is_row_name,
    read_heading,
    require_distinct,
    require_whole,
    settled,
)
from .notation import Notation
from .placement import ANGLES, DEFAULTS, LOCATION, SCALE, exact_angles
from .records import Records
from .table import Columns, Table
from .writing import csv_cells, in_blocks, quoted, require_csv_cell, spell_texts

_NUMBERS = {*DEFAULTS, "scale"}
_NEEDS_QUOTES = re.compile('[",;\t\r\n]')


def write(path: Path, instances: Instances, report: Report) -> None:
    kinds = {name: KINDS[column.dtype.kind] for name, column in instances.attributes.items()}
    large = {name for name, column in instances.attributes.items() if exceeds_doubles(column)}
    names = attribute_headers(kinds, large if len(instances) else set(kinds), datatable=False)
    header = ",".join(["id", "mesh", *LOCATION, *ANGLES, *SCALE, *map(_text_cell, names)])
    texts = spell_texts(instances, _text_cell)
    is_ascii = header.isascii() and all(map(str.isascii, texts))
    # Without a byte order mark, Excel takes UTF-8 for the local code page.
    with path.open("w", encoding="ascii" if is_ascii else "utf-8-sig", newline="") as file:
        file.write(header + "\n")
        for block in in_blocks(instances, report):
            rows = zip(*_columns(block, texts, large), strict=True)
            file.write("\n".join(map(",".join, rows)) + "\n")


def _text_cell(text: str) -> str:
    cell = require_csv_cell(guard(text))
    return quoted(cell) if _NEEDS_QUOTES.search(cell) else cell


def _columns(block: Instances, texts: dict[str, str], large: set[str]) -> list[Iterable[str]]:
    transforms = block.transforms
    return [
        [f"id_{number}" for number in block.id.tolist()],
        csv_cells(block.mesh, texts),
        *map(float_cells, transforms.location.T),
        *map(float_cells, exact_angles(transforms.rotation).T),
        *map(float_cells, transforms.scale.T),
        *(
            map("'{}".format, column.tolist()) if name in large else csv_cells(column, texts)
            for name, column in block.attributes.items()
        ),
    ]


def read(file: TextIO, report: Report) -> Instances:
    records = Records(file)
    blocks = records.blocks()
    first = list(islice(blocks, 1))
    first_row = [cells[0] for block in first for cells in block.columns]
    datatable = is_datatable(records.headers)
    as_text = unguard_formula if datatable else unguard
    try:
        names = _place_of_names(records.headers, first_row) if datatable else None
        headings = settled(_headings(records.headers, as_text, names), first_row)
        require_distinct(headings)
        require_whole(headings)
    except ValueError as error:
        raise ValueError(f"line {records.header_line}: {error}") from None
    is_editors = datatable and records.delimiter == ","
    notation = Notation("." if is_editors else None, delimiter=records.delimiter)
    table = Table(notation, as_text, notation.column)
    table.add([(heading, []) for heading in headings], [])  # the columns of a file without rows
    size = max(os.fstat(file.fileno()).st_size, 1)
    for block in chain(first, blocks):
        columns: Columns = list(zip(headings, block.columns, strict=True))
        notation.learn(cells for heading, cells in columns if heading.role in _NUMBERS)
        table.add(columns, block.lines)
        report(file.buffer.tell() / size)
    return _without_spacers(table.instances(), headings, records.headers)


def _place_of_names(headers: list[str], first_row: list[str]) -> int | None:
    """The editor takes any first column for the row names. Here something must show that it is."""
    if "---" in headers:
        return headers.index("---")
    if not headers[0] or "".join(first_row[:1]).startswith("Row_"):
        return 0
    return next((place for place, header in enumerate(headers) if is_row_name(header)), None)


def _headings(
    headers: list[str], as_text: Callable[[str], str], names: int | None
) -> list[Heading]:
    return [
        Heading(header, ROW_NAME)
        if place == names
        else read_heading(as_text(header) or f"column_{place + 1}", has_row_names=names is not None)
        for place, header in enumerate(headers)
    ]


def _without_spacers(
    instances: Instances, headings: list[Heading], headers: list[str]
) -> Instances:
    """Drop the columns that have neither a header nor a value."""
    unnamed = {heading.name for heading, text in zip(headings, headers, strict=True) if not text}
    texts = (name for name, column in instances.attributes.items() if column.dtype == object)
    blank = {name for name in texts if name in unnamed and not any(instances.attributes[name])}
    return without_attributes(instances, blank)
