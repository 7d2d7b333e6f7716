"""Ids and attributes in a node's `extras`, as values that any JSON reader keeps.

A node has `{"id": "7", "attributes": {"age": 80}}`, and an instancing node has arrays in those
places. The document's own `extras` give the attributes' order and types, and mark it as ours.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._model.columns import BLANKS, Column, is_unsafe_number
from .document import Object, checked, field

SCENERY = "scenery"
"""In a node's `extras`, marks a level's ground, water and splines, which are no instances."""

_MAX_SAFE_INTEGER = 2**53 - 1  # JavaScript's


def _type_name(column: Column) -> str:
    return "text" if column.dtype == object else column.dtype.name


OMITTED = {_type_name(blank): blank.item() for blank in BLANKS.values()}
"""By the name of an attribute's type, the value for a node that was added without it."""


def describe(attributes: Mapping[str, Column]) -> Object:
    """The document's `extras`."""
    listed = [{"name": name, "type": _type_name(each)} for name, each in attributes.items()]
    return {"directive": {"attributes": listed}}


def described(document: Object) -> dict[str, str] | None:
    """The type of each attribute, or None for another tool's file."""
    extras = document.get("extras")
    if not isinstance(extras, dict) or "directive" not in extras:
        return None
    types = {}
    for each in field(field(extras, "directive", dict), "attributes", list):
        name, kind = field(checked("an attribute", each, dict), "name", str), each.get("type")
        if not name or kind not in tuple(OMITTED):
            raise ValueError(f"an attribute must have a name and a known type, got {each!r:.80}")
        types[name] = kind
    return types


def encode(column: Column) -> list[Any]:
    """Numbers that a JSON reader would round or refuse become text."""
    unsafe = is_unsafe_number(column, _MAX_SAFE_INTEGER)
    values = column.astype(object)
    values[unsafe] = list(map(str, column[unsafe].tolist()))
    return list(values.tolist())


def decode(name: str, values: list[Any], kind: str) -> Column:
    allowed = {type(OMITTED[kind])}
    if kind in ("int64", "float64"):
        allowed |= {int, str}
    try:
        if not set(map(type, values)) <= allowed:
            wrong = next(value for value in values if type(value) not in allowed)
            raise ValueError(f"got {wrong!r}")
        return np.array(values, object).astype(object if kind == "text" else kind)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{name!r:.80} in extras must be {kind}: {error!s:.80}") from None
