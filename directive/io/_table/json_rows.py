"""The rows of a JSON array, a few at a time: a whole tree would be several GB."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any, TextIO

from ..._support.progress import Report
from .._json import may_be_cut
from .cells import shown
from .struct_text import TOO_DEEP
from .table import longest_row, too_long

_BLOCK_ROWS = 256
_BLOCK_CHARACTERS = 1 << 18
_SPACE = re.compile(r"\s*")
_decode = json.JSONDecoder(object_pairs_hook=tuple).raw_decode


def blocks(file: TextIO, report: Report) -> Iterator[tuple[list[Any], list[int]]]:
    """Rows and their lines. All are objects, as tuples of pairs, or all are lists."""
    text, size = _Text(file), os.fstat(file.fileno()).st_size
    text.take("[", "a DataTable is an array of objects, in [ ]")
    opening = "[" if text.peek() == "[" else "{"
    rows, lines = [], []
    mark = text.take("]", "") if text.peek() == "]" else ","
    while mark == ",":
        if text.peek() != opening:
            raise text.fault(
                f"expected a row, as {'an object in { }' if opening == '{' else 'a list'}"
            )
        lines.append(text.line())
        rows.append(text.value())
        mark = text.take(",]", "expected ',' or ']' after a row")
        if len(rows) == _BLOCK_ROWS or mark == "]":
            yield rows, lines
            rows, lines = [], []
            report(file.buffer.tell() / size)
    if text.peek():
        raise text.fault("there is more after the array")


class _Text:
    """A place in a file, of which only a stretch is in memory."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text, self._place = "", 0
        self._line, self._counted = 1, 0  # the line at an earlier place

    def line(self) -> int:
        self._line += self._text.count("\n", self._counted, self._place)
        self._counted = self._place
        return self._line

    def peek(self) -> str:
        """The next character that is no space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._text, self._place)
            assert space  # as it may be empty
            if space.end() < len(self._text) or not self._read_more():
                self._place = space.end()
                return self._text[self._place : self._place + 1]

    def take(self, marks: str, cause: str) -> str:
        mark = self.peek()
        if not mark or mark not in marks:
            raise self.fault(cause)
        self._place += 1
        return mark

    def value(self) -> object:
        while True:
            try:
                value, self._place = _decode(self._text, self._place)
            except json.JSONDecodeError as error:
                if not (may_be_cut(error) and self._read_more()):
                    self._place = error.pos
                    raise self.fault(error.msg.removesuffix(" at")) from None
            except RecursionError:
                raise ValueError(f"line {self.line()}: {TOO_DEEP}") from None
            except ValueError:  # Python's limit on digits
                raise ValueError(f"line {self.line()}: a number has thousands of digits") from None
            else:
                return value

    def fault(self, cause: str) -> ValueError:
        near = self._text[self._place : self._place + 30]
        return ValueError(f"line {self.line()}: {cause}, at {shown(near) if near else 'the end'}")

    def _read_more(self) -> bool:
        """Several times what a long row has so far, so that it is parsed only a few times."""
        line, rest = self.line(), self._text[self._place :]
        if len(rest) >= longest_row():
            raise ValueError(f"line {line}: {too_long()}")
        wanted = min(max(_BLOCK_CHARACTERS, 7 * len(rest)), longest_row() - len(rest))
        if more := self._file.read(wanted):
            self._text, self._place, self._counted = rest + more, 0, 0
        return bool(more)
