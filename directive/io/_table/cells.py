"""A table's cells: text that stays text in a spreadsheet, exact numbers, and ids."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from ..._support.types import IndexArray

Cells: TypeAlias = Sequence[str]

MAX_CELL = 131_072  # the csv module's own

# More than we read as a value: also the dates, times and percentages that a spreadsheet rewrites.
_VALUE = r"(?:[-+$(.,]*\d[-+\d.,:/%()e\s]*|[-+]?(?:nan|inf|infinity)|true|false)\Z"
_IS_VALUE = re.compile(_VALUE, re.IGNORECASE)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_WORDED = rf"(?:{_MONTH}[-/., ]*\d|\d+[-/. ]*{_MONTH}|[£€¥]\d)[-\d/.,: ]*\Z|\d[\d: ]*[ap]m?\Z"
_IS_UNSAFE = re.compile(rf"'*(?:[-+=@\s]|{_VALUE}|{_WORDED})", re.IGNORECASE)
_IS_FORMULA = re.compile(r"'*[-+=@\t\r]")

_ID = re.compile(r"(?:id_|row_|')?([0-9]{1,19})|([0-9]{1,15})[.,]0+", re.IGNORECASE)


class CellError(ValueError):
    """A fault in one of the cells given. The caller knows their lines."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def guard(text: str) -> str:
    """Add apostrophes where a spreadsheet would run or rewrite the text, or a reader trim it."""
    if text.rstrip("'")[-1:].isspace():
        text += "'"
    return f"'{text}" if _IS_UNSAFE.match(text) else text


def unguard(cell: str) -> str:
    """Undo `guard`, and drop padding. Apostrophes that it would not have added stay."""
    text = cell.strip()
    if text.startswith("'") and _IS_UNSAFE.match(text):
        text = text[1:]
    return text[:-1] if text.rstrip("'")[-1:].isspace() else text


def guard_formula(text: str) -> str:
    """The least that makes a cell inert, for readers that keep the apostrophe."""
    return f"'{text}" if _IS_FORMULA.match(text) else text


def unguard_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _IS_FORMULA.match(cell) else cell


def may_pass_for_values(cells: Iterable[str]) -> bool:
    """Whether a column of these might be read as something other than text."""
    filled = {cell.strip() for cell in set(cells)} - {""}
    return bool(filled) and all(map(_IS_VALUE.match, filled))


def read_ids(cells: Cells) -> IndexArray:
    with contextlib.suppress(ValueError, OverflowError):
        digits = [cell.removeprefix("id_") for cell in cells]
        if (joined := "".join(digits)).isascii() and joined.isdigit():
            return np.fromiter(map(int, digits), np.int64, len(cells))
    return np.array([_read_id(row, cell.strip()) for row, cell in enumerate(cells)], np.int64)


def _read_id(row: int, cell: str) -> int:
    if (match := _ID.fullmatch(cell)) and (value := int(match[1] or match[2])) < 2**63:
        return value
    if re.fullmatch(r"[\d.,]+e\+?\d+|\d{16,}[.,]0+", cell, re.IGNORECASE):
        fix = "has been rounded, as spreadsheets do; restore the ids as text, such as id_123"
    else:
        fix = "is not an integer from 0 to 2**63 - 1; rename the column to keep it as an attribute"
    raise CellError(row, f"{shown(cell)} {fix}")
