"""Reading numbers as a file writes them: with a decimal point or comma, and perhaps in groups."""

import contextlib
import copy
import re
from collections.abc import Iterable
from typing import NoReturn

import numpy as np

from ..._model.columns import Column, Kind
from ..._support.types import FloatArray
from .cells import CellError, Cells, shown

_NUMBER = re.compile(
    r"[-+]?(?:(?!0\d)(?:\d[\d., \xa0\u202f]*|[.,]\d+)(?:e[-+]?\d+)?|nan|inf|infinity)|",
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


class Notation:
    """How one file writes numbers.

    The first number that can be read in only one way settles the decimal mark. Until then 1,234 is
    refused, and so is 1.234 between semicolons. Neither is taken for a thousand and more unless
    some number has both marks: one stray 4,5 must not multiply the rest.
    """

    def __init__(self, mark: str | None = None, *, delimiter: str = ",") -> None:
        self._mark, self._delimiter = mark, delimiter
        self._point_is_usual = delimiter != ";"
        self._is_fixed = mark is not None  # as a program writes numbers, with no other mark
        self._has_groups = False
        self._has_taken_points = False  # for decimal marks, before any number showed that they are

    def learn(self, columns: Iterable[Cells]) -> None:
        for cells in columns:
            joined = " ".join(cells)
            if "." in joined and "," in joined and _HAS_BOTH_MARKS.search(joined):
                self._has_groups = not self._is_fixed
            if self._mark is None and ("." in joined or "," in joined):
                mark = next(filter(None, map(_decimal_mark, cells)), None)
                self._mark = "." if mark and self._has_taken_points else mark

    def floats(self, cells: Cells, blank: float | None = None) -> FloatArray:
        """Read numbers. Empty cells are `blank`, or without that an error."""
        joined = "".join(cells)
        if self._mark is None and "." in joined:
            self._has_taken_points = self._point_is_usual
        foreign = _OTHER_MARK[self._mark] if self._mark else "," if self._point_is_usual else "."
        if joined.isascii() and "_" not in joined and foreign not in joined:
            pointed = [cell.replace(",", ".") for cell in cells] if self._mark == "," else cells
            with contextlib.suppress(ValueError):
                return np.fromiter(map(float, pointed), np.float64, len(cells))
        return np.array([self._float(row, cell, blank) for row, cell in enumerate(cells)], float)

    def column(self, cells: Cells, kind: Kind | None) -> Column | None:
        """Read an attribute. Without a `kind`, take the narrowest that loses nothing.

        Text is left to the caller, as None. A column that may be text teaches the others nothing.
        """
        return (
            None if kind == "text" else copy.copy(self)._column(list(map(str.strip, cells)), kind)
        )

    def _column(self, cells: Cells, kind: Kind | None) -> Column | None:
        if kind is not None:
            return self._of_kind(cells, kind)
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
        known = self._mark
        self.learn([cells])
        if self._delimiter == "," and self._mark == "," != known:
            return None  # more likely a list than a number
        if not self._has_groups and any(max(map(cell.count, ".,")) > 1 for cell in cells):
            return None  # a list, a date or a version
        try:
            return self.floats(cells, np.nan)
        except CellError as error:
            if not self._is_fixed and _EITHER_WAY.fullmatch(cells[error.row]):
                raise
            return None

    def _of_kind(self, cells: Cells, kind: Kind) -> Column:
        if kind == "float":
            self.learn([cells])
            return self.floats(cells, np.nan)
        return _booleans(cells) if kind == "bool" else _integers(cells)

    def _float(self, row: int, cell: str, blank: float | None) -> float:
        text = cell.strip().replace("\N{MINUS SIGN}", "-")
        if not text and blank is not None:
            return blank
        mark = self._mark or "."
        is_settled = self._mark is not None or self._point_is_usual
        if _EITHER_WAY.fullmatch(text) and not (self._has_groups or (is_settled and mark in text)):
            decimals = re.sub("[.,]", self._mark or text[-4], text)
            raise CellError(
                row,
                f"{shown(text)} may have decimals or a thousands separator; "
                f"write {decimals}0 or {re.sub('[.,]', '', text)}",
            )
        if _GROUPED[mark].fullmatch(text) and not self._is_fixed:
            text = re.sub(rf"[^-\d{mark}]", "", text)
        if text.isascii() and "_" not in text and _OTHER_MARK[mark] not in text:
            with contextlib.suppress(ValueError):
                return float(text.replace(",", "."))
        self._refuse(row, text)

    def _refuse(self, row: int, text: str) -> NoReturn:
        if self._mark and _decimal_mark(text) == _OTHER_MARK[self._mark]:
            cause = f"differs from other numbers, whose decimal mark is {self._mark!r}"
            raise CellError(row, f"{shown(text)} {cause}")
        raise CellError(row, f"{shown(text)} is not a number" if text else "the number is missing")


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
