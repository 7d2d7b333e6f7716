"""Plain CSV: a row an instance, a column a number. Reading takes a DataTable's CSV too."""

import os
from collections.abc import Callable
from itertools import chain, islice
from typing import TextIO

from ..._model.instances import Instances, without_attributes
from .._progress import Report
from .cells import unguard, unguard_formula
from .headers import (
    ROW_NAME,
    Heading,
    is_datatable,
    is_row_name,
    read_heading,
    require_distinct,
    require_whole,
    settled,
)
from .notation import Notation
from .placement import DEFAULTS
from .records import Records
from .table import Columns, Table

_NUMBERS = {*DEFAULTS, "scale"}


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
