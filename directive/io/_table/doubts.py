"""What a table was read as, but probably does not mean. Each is the text of a warning."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from ..._model.columns import Column
from ..._model.instances import Instances
from . import guess
from .cells import is_grouped, listed, shown
from .headers import ANGLES, PARTS
from .list_text import items_of
from .mapping import BY_POSITION, Given

_COUNT = re.compile("[0-9]{1,18}")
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
            if len(found) > 1:
                fix = "name them in columns= as pitch, yaw and roll, or as qx to qw"
            else:
                role = "rotation" if attributes[found[0]].dtype == object else "yaw"
                fix = f"give columns={shown({role: found[0]})}"
            yield _doubt(found, "a rotation", fix, "rotation")

    if "z" not in parts_read and "z" not in spoken_for:
        in_triples = {name for members in triples.values() for name in members}
        found = [
            name
            for name, column in attributes.items()
            if guess.names_height(name) and name not in in_triples and _has_numbers(column)
        ]
        if found:
            yield _doubt(found, "a height", f"give columns={shown({'z': found[0]})}", "z")


def doubt_of_groups(name: str, column: Column) -> str:
    """The editor writes no thousands separators, but a spreadsheet may have added them."""
    cells = list(filter(None, column)) if column.dtype == object else []
    grouped = list(filter(is_grouped, cells))
    if not grouped or len(grouped) + sum(map(str.isdigit, cells)) < len(cells):
        return ""
    return (
        f"{shown(name)} was kept as text, though {shown(grouped[0])} may be a "
        f"number; call the column {shown(f'{name}__float')} or {shown(f'{name}__text')}"
    )


def doubt_of_counter(rows: Sequence[Sequence[str]]) -> str:
    """Of the first rows of a table without a header, where a survey has its points' numbers."""
    if len(rows) < 2 or not all(len(row) > 3 and _COUNT.fullmatch(row[0]) for row in rows):
        return ""
    steps = set(np.diff([int(row[0]) for row in rows]).tolist())
    has_fractions = any(not cell.lstrip("-").isdigit() for row in rows for cell in row[1:3])
    if steps != {1} and not (min(steps) > 0 and has_fractions):
        return ""
    return (
        "the first column was taken for x, though it seems to count the rows; give "
        f"columns={{'id': 0}} if it does, or else {BY_POSITION}"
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


def _doubt(names: list[str], what: str, fix: str, role: str) -> str:
    return (
        f"{listed(names)} may be {what}, but stayed among the attributes; {fix} to use it, or give "
        f"columns={{{role!r}: None}} if it is none"
    )
