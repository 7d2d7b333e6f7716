"""What a cell stands for: text that stays text in a spreadsheet, an id, or a number.

A DataTable's row names carry the ids: `Row_7` has the id 7. Any other name is kept in an attribute,
and its id is a hash of it, so that editing a table changes no other row's id.
"""

import contextlib
import copy
import hashlib
import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from ..._model.columns import Column, Kind
from ..._model.instances import Instances
from ..._support.types import FloatArray, IndexArray

Cells: TypeAlias = Sequence[str]

MAX_CELL = 131_072  # the csv module's own
NAME_ATTRIBUTE = "row_name"

# More than we read as a value: also the dates, times and percentages that a spreadsheet rewrites.
_VALUE = r"(?:[-+$(.,]*\d[-+\d.,:/%()e\s]*|[-+]?(?:nan|inf|infinity)|true|false)\Z"
_IS_VALUE = re.compile(_VALUE, re.IGNORECASE)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_WORDED = rf"(?:{_MONTH}[-/., ]*\d|\d+[-/. ]*{_MONTH}|[£€¥]\d)[-\d/.,: ]*\Z|\d[\d: ]*[ap]m?\Z"
_IS_UNSAFE = re.compile(rf"'*(?:[-+=@\s]|{_VALUE}|{_WORDED})", re.IGNORECASE)
_IS_FORMULA = re.compile(r"'*[-+=@\t\r]")

_ID = re.compile(r"(?:id_|row_|')?([0-9]{1,19})|([0-9]{1,15})[.,]0+", re.IGNORECASE)
_ROW_NUMBER = re.compile("0|[1-9][0-9]{0,18}")

_NUMBER = re.compile(
    r"[-+]?(?:(?!0\d)(?:\d[\d., \xa0\u202f]*|[.,]\d+)(?:e[-+]?\d+)?|nan|inf|infinity)|",
    re.IGNORECASE | re.ASCII,
)
_ANY_NUMBER = re.compile(
    r"[-+\u2212]?(?:(?:\d(?:[\d., \xa0\u202f]*\d)?\.?|[.,]\d+)(?:e[-+]?\d+)?|nan|inf|infinity)",
    re.IGNORECASE | re.ASCII,
)
_INTEGER = re.compile(r"[-+]?[0-9]+|")
_TRUTHS = {"true": True, "false": False}

_OTHER_MARK = {".": ",", ",": "."}
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_HAS_BOTH_MARKS = re.compile(r"\d\.\d{3},\d|\d,\d{3}\.\d")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[, \xa0\u202f]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[. \xa0\u202f]\d{3})+(?:,\d*)?"),
}


class CellError(ValueError):
    """A fault in one of the cells given. The caller knows their lines."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def listed(values: Sequence[object], most: int = 8) -> str:
    return ", ".join([*map(shown, values[:most]), *(["..."] if len(values) > most else [])])


def is_number(cell: str) -> bool:
    """Whether it looks like one, in any notation."""
    return _ANY_NUMBER.fullmatch(cell) is not None


def is_grouped(cell: str) -> bool:
    """Whether it may be one number, with commas between its thousands."""
    return "," in cell and _GROUPED["."].fullmatch(cell) is not None


def would_round(cell: str) -> bool:
    """Whether it is an integer that no float holds."""
    is_long = len(cell) > 15 and _INTEGER.fullmatch(cell) is not None
    return is_long and (len(cell) > 400 or float(cell) != int(cell))


def escape(text: str) -> str:
    """Add apostrophes where a spreadsheet would run or rewrite the text, or a reader trim it."""
    if text.rstrip("'")[-1:].isspace():
        text += "'"
    return f"'{text}" if _IS_UNSAFE.match(text) else text


def unescape(cell: str) -> str:
    """Undo `escape`, and drop padding. Apostrophes that it would not have added stay."""
    text = cell.strip()
    if text.startswith("'") and _IS_UNSAFE.match(text):
        text = text[1:]
    return text[:-1] if text.rstrip("'")[-1:].isspace() else text


def escape_formula(text: str) -> str:
    """The least that makes a cell inert, for readers that keep the apostrophe."""
    return f"'{text}" if _IS_FORMULA.match(text) else text


def unescape_formula(cell: str) -> str:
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
        fix = "is not an integer from 0 to 2**63 - 1; columns={'id': None} keeps it as an attribute"
    raise CellError(row, f"{shown(cell)} {fix}")


def read_row_names(names: Sequence[str]) -> tuple[IndexArray | None, list[str]]:
    """The ids, or None if the names cannot serve as such; and each name that is more than an id."""
    prefix = "" if all(map(str.isdigit, names)) else "Row_"
    numbers = [_row_number(name, prefix) for name in names]
    own = [name if number is None else "" for name, number in zip(names, numbers, strict=True)]
    if not all(names) or len(set(own) - {""}) < numbers.count(None):
        return None, list(names)
    ids = [_hashed(name) if name else number for name, number in zip(own, numbers, strict=True)]
    return np.array(ids, np.int64), own


def has_row_names(instances: Instances) -> bool:
    """Whether its NAME_ATTRIBUTE was read as such. An empty name stands for the row's id."""
    column = instances.attributes.get(NAME_ATTRIBUTE)
    if column is None or column.dtype != object or not any(column):
        return False
    pairs = zip(column, instances.id, strict=True)
    return all(_hashed(name) == int(number) for name, number in pairs if name)


def _row_number(name: str, prefix: str) -> int | None:
    match = name.startswith(prefix) and _ROW_NUMBER.fullmatch(name, len(prefix))
    return number if match and (number := int(match[0])) < 2**63 else None


def _hashed(name: str) -> int:
    digest = hashlib.blake2b(name.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "big") >> 1


class Notation:
    """How one file writes numbers: with a decimal point or comma, and perhaps in groups.

    The first number that can be read in only one way decides the decimal mark. Until then 1,234 is
    refused, and so is 1.234 between semicolons. Neither is taken for a thousand and more unless
    some number has both marks: one stray 4,5 must not multiply the rest. Where a `mark` is given,
    a comma can only be a thousands separator, or part of a text.
    """

    def __init__(self, mark: str | None = None, *, delimiter: str = ",") -> None:
        self._mark, self._delimiter = mark, delimiter
        self._usual_mark = "," if delimiter == ";" else "."
        self._is_fixed = mark is not None  # as a program writes numbers, with no other mark
        self._has_groups = False
        self._has_taken_points = False  # for decimal marks, before any number showed that they are

    def learn(self, columns: Iterable[Cells]) -> None:
        for cells in columns:
            joined = " ".join(cells)
            if "." in joined and "," in joined and _HAS_BOTH_MARKS.search(joined):
                self._has_groups = True
            if self._mark is None and ("." in joined or "," in joined):
                mark = next(filter(None, map(_decimal_mark, cells)), None)
                self._mark = "." if mark and self._has_taken_points else mark

    def floats(self, cells: Cells, blank: float | None = None) -> FloatArray:
        """Read numbers. Empty cells are `blank`, or without that an error."""
        joined = "".join(cells)
        if self._mark is None and "." in joined:
            self._has_taken_points = self._usual_mark == "."
        foreign = _OTHER_MARK[self._mark or self._usual_mark]
        if joined.isascii() and "_" not in joined and foreign not in joined:
            pointed = [cell.replace(",", ".") for cell in cells] if self._mark == "," else cells
            with contextlib.suppress(ValueError):
                return np.fromiter(map(float, pointed), np.float64, len(cells))
        return np.array([self._float(row, cell, blank) for row, cell in enumerate(cells)], float)

    def column(self, cells: Cells, kind: Kind | None) -> Column | None:
        """Read an attribute. Without a `kind`, take the narrowest that loses nothing.

        Text is left to the caller, as None. A column that may be text teaches the others nothing.
        """
        if kind == "text":
            return None
        own, cells = copy.copy(self), list(map(str.strip, cells))
        if kind == "float":
            own.learn([cells])
            own._has_groups |= self._is_fixed
            return own.floats(cells, np.nan)
        if kind is None:
            return own._narrowest(cells)
        return _booleans(cells) if kind == "bool" else _integers(cells)

    def _narrowest(self, cells: Cells) -> Column | None:
        if not any(cells):
            return None
        if all(cell.lower() in _TRUTHS for cell in cells):
            return _booleans(cells)
        if not all(map(_NUMBER.fullmatch, cells)):
            return None
        if all(map(_INTEGER.fullmatch, cells)):
            with contextlib.suppress(ValueError, OverflowError):
                return np.fromiter(map(int, cells), np.int64, len(cells))
            if max(map(len, cells)) > 15:  # floats would round them
                return None
        elif max(map(len, cells)) > 15 and any(map(would_round, cells)):
            return None
        had_comma = self._mark == ","
        self.learn([cells])
        if self._is_fixed:  # among fractions, 1,200 is no list
            self._has_groups |= any("." in cell for cell in cells)
        if self._delimiter == "," and self._mark == "," and not had_comma:
            return None  # more likely a list than a number
        if not self._has_groups and any(max(map(cell.count, ".,")) > 1 for cell in cells):
            return None  # a list, a date or a version
        try:
            return self.floats(cells, np.nan)
        except CellError as error:
            if not self._is_fixed and _EITHER_WAY.fullmatch(cells[error.row]):
                raise
            return None

    def _float(self, row: int, cell: str, blank: float | None) -> float:
        text = cell.strip().replace("\N{MINUS SIGN}", "-")
        if not text and blank is not None:
            return blank
        mark = self._mark or "."
        is_decimal = mark in text and mark == (self._mark or self._usual_mark)
        if _EITHER_WAY.fullmatch(text) and not (self._has_groups or is_decimal):
            decimals = re.sub("[.,]", self._mark or text[-4], text)
            fix = f"write {decimals}0 or {re.sub('[.,]', '', text)}"
            raise CellError(row, f"{shown(text)} may have decimals or a thousands separator; {fix}")
        if _GROUPED[mark].fullmatch(text) and (self._has_groups or not self._is_fixed):
            text = re.sub(rf"[^-\d{mark}]", "", text)
        if text.isascii() and "_" not in text and _OTHER_MARK[mark] not in text:
            with contextlib.suppress(ValueError):
                return float(text.replace(",", "."))
        if self._mark and _decimal_mark(text) == _OTHER_MARK[self._mark]:
            cause = f"differs from other numbers, whose decimal mark is {self._mark!r}"
            raise CellError(row, f"{shown(text)} {cause}")
        raise CellError(row, f"{shown(text)} is not a number" if text else "the number is missing")


WITH_POINT = Notation(".")


def _decimal_mark(cell: str) -> str | None:
    """The mark, if this number shows which it is."""
    text = cell.strip().replace("\N{MINUS SIGN}", "-")
    if text.isdigit() or _EITHER_WAY.fullmatch(text):
        return None
    marks = [
        mark
        for mark in ".,"
        if re.fullmatch(rf"[-+]?\d*[{mark}]\d+(?:[eE][-+]?\d+)?", text)
        or _GROUPED[mark].fullmatch(text)
    ]
    return marks[0] if len(marks) == 1 else None


def _booleans(cells: Cells) -> Column:
    truths = list(map((_TRUTHS | {"1": True, "0": False}).get, map(str.lower, cells)))
    if None in truths:
        row = truths.index(None)
        raise CellError(row, f"{shown(cells[row])} is neither TRUE nor FALSE")
    return np.array(truths, bool)


def _integers(cells: Cells) -> Column:
    cells = [cell.removeprefix("'") for cell in cells]
    for row, cell in enumerate(cells):
        if not (_INTEGER.fullmatch(cell) and 0 < len(cell) <= 20 and -(2**63) <= int(cell) < 2**63):
            raise CellError(row, f"{shown(cell)} is not an integer of 64 bits")
    return np.fromiter(map(int, cells), np.int64, len(cells))
