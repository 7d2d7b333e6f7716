"""Vectors as programs other than the editor print them, such as `[1, 2, 3]` or `X=1 Y=2 Z=3`."""

import re

from .cells import is_number
from .struct_text import Struct

_LONGEST = 400  # characters, in which four numbers fit with room to spare
_IN_BRACKETS = re.compile(
    r"<?(?:[\w.]*vec\w*|array)? ?[(\[{]{1,2}([^()\[\]{}]*)[)\]}]{1,2}>?", re.IGNORECASE
)
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_NAME = re.compile(r"""['"]?\b([xyz])['"]? *[=:] *""", re.IGNORECASE)


def items_of(cell: object) -> list[str] | None:
    """The numbers of a list, if the cell is one. Without brackets two may be one number: 1,5.

    >>> items_of("<Vector (1.0, -2.5, 3e2)>"), items_of("Z=3 X=1 Y=2"), items_of("1,5")
    (['1.0', '-2.5', '3e2'], ['1', '2', '3'], None)
    """
    if isinstance(cell, list):
        is_numbers = 2 <= len(cell) <= 4 and all(type(item) in (int, float) for item in cell)
        return list(map(repr, cell)) if is_numbers else None
    if not isinstance(cell, str) or len(cell) > _LONGEST:
        return None
    text = _NUMPY_SCALAR.sub(r"\1", cell.strip())
    if text.startswith("(") and "=" in text:  # the editor's own
        return None
    bracketed = _IN_BRACKETS.fullmatch(text)
    inside = bracketed[1] if bracketed else text
    axes, inside = [axis.lower() for axis in _NAME.findall(inside)], _NAME.sub("", inside)
    separator = ";" if ";" in inside else "," if "," in inside else None
    items = [item.strip() for item in inside.split(separator)]
    if not (2 if bracketed else 3) <= len(items) <= 4 or not all(map(is_number, items)):
        return None
    if not axes:
        return items
    is_whole = len(items) == 3 and sorted(axes) == ["x", "y", "z"]
    return [items[axes.index(axis)] for axis in "xyz"] if is_whole else None


def as_struct(cell: object, fields: dict[int, tuple[str, ...]]) -> Struct | None:
    """A list with names for its numbers. `fields` has them for each length that it may have."""
    items = items_of(cell) or []
    return tuple(zip(fields[len(items)], items, strict=True)) if len(items) in fields else None
