"""What a table was read as, but probably does not mean. Each is the text of a warning."""

import re
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from ..._model.columns import Column
from ..._model.instances import Instances
from . import guess
from .cells import is_grouped, listed, shown
from .headers import ANGLES, PARTS
from .list_text import items_of
from .mapping import Given

_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum):?", re.IGNORECASE)


def doubts(
    attributes: Mapping[str, Column], parts_read: Collection[str], given: Given
) -> Iterator[str]:
    """Of attributes that may be meant to turn the rows, or to raise them."""
    spoken_for = {part for name in given for part in PARTS[name]}
    names = list(attributes)
    triples = {stem: [names[i] for i in places] for stem, places in guess.triples(names).items()}

    is_turned = "qw" in parts_read or all(angle in parts_read for angle in ANGLES)
    if not is_turned and spoken_for.isdisjoint(PARTS["rotation"]):
        turning = {name for stem in triples if guess.names_rotation(stem) for name in triples[stem]}
        found = [name for name in names if name in turning or _is_rotation(name, attributes[name])]
        if found:
            is_number = attributes[found[0]].dtype != object
            role = "rotation" if not is_number else "yaw" if len(found) == 1 else "roll"
            yield _doubt(found, "a rotation", role, "rotation")

    if "z" not in parts_read and "z" not in spoken_for:
        in_triples = {name for members in triples.values() for name in members}
        found = [
            name
            for name, column in attributes.items()
            if guess.names_height(name) and name not in in_triples and _has_numbers(column)
        ]
        if found:
            yield _doubt(found, "a height", "z", "z")


def doubt_of_groups(name: str, column: Column) -> str:
    """The editor writes no thousands separators, but a spreadsheet may have added them."""
    if column.dtype != object or not any(column) or not all(map(is_grouped, filter(None, column))):
        return ""
    return (
        f"{shown(name)} was kept as text, though {shown(next(filter(None, column)))} may be a "
        f"number; call the column {shown(f'{name}__float')} or {shown(f'{name}__text')}"
    )


def doubt_of_totals(instances: Instances) -> str:
    """A spreadsheet's row of sums is as good a location as any other."""
    last = instances[-1:]
    texts = [each for column in (last.mesh, *last.attributes.values()) for each in column]
    labels = [text for text in texts if isinstance(text, str) and _TOTAL.fullmatch(text)]
    with np.errstate(all="ignore"):
        if not labels or not np.allclose(last.location, instances.location[:-1].sum(axis=0), 1e-3):
            return ""
    return f"its last row, {shown(labels[0])}, is the sum of the others; drop it with [:-1]"


def _is_rotation(name: str, column: Column) -> bool:
    text = next(filter(None, column), "") if column.dtype == object else ""
    if guess.names_rotation(name):
        return _has_numbers(column) or items_of(text) is not None or "=" in text or "{" in text
    return guess.holds_rotation(text)


def _has_numbers(column: Column) -> bool:
    """Also among cells such as n/a, or with a unit after them."""
    if column.dtype != object:
        return column.dtype.kind in "if" and len(column) > 0
    return any(text.lstrip("-+.")[:1].isdigit() for text in column[:100])


def _doubt(names: list[str], what: str, role: str, whole: str) -> str:
    more = ", ..." if role == "roll" else ""
    return (
        f"{listed(names)} may be {what}, but stayed among the attributes; give "
        f"columns={{{role!r}: {shown(names[0])}{more}}} to use it, or "
        f"columns={{{whole!r}: None}} if it is none"
    )
