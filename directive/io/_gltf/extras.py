"""Ids and attributes in a node's `extras`, as values that any JSON reader keeps.

A node has `{"id": "7", "attributes": {"age": 80}}`, and an instancing node has arrays in those
places. The document's own `extras` give the attributes' order and types, and mark it as ours.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._model.columns import Column
from ..._support.types import IndexArray
from .glb import Object, checked, field

_TYPES = {"b": "bool", "i": "int64", "f": "float64", "O": "text"}
_BLANKS = {"bool": False, "int64": 0, "float64": "nan", "text": ""}
_JSON_TYPES: dict[str, set[type]] = {
    "bool": {bool},
    "int64": {int, str},
    "float64": {int, float, str},
    "text": {str},
}


def describe(attributes: Mapping[str, Column]) -> Object:
    """The document's `extras`."""
    listed = [{"name": name, "type": _TYPES[each.dtype.kind]} for name, each in attributes.items()]
    return {"directive": {"attributes": listed}}


def described(document: Object) -> dict[str, str] | None:
    """The type of each attribute, or None for another tool's file."""
    extras = document.get("extras")
    if not isinstance(extras, dict) or "directive" not in extras:
        return None
    types = {}
    for each in field(field(extras, "directive", dict), "attributes", list):
        name, kind = field(checked("an attribute", each, dict), "name", str), each.get("type")
        if not name or kind not in _TYPES.values():
            raise ValueError(f"an attribute must have a name and a known type, got {each!r:.80}")
        types[name] = kind
    return types


def encode_ids(ids: IndexArray) -> list[str]:
    return list(map(str, ids.tolist()))


def encode(column: Column) -> list[Any]:
    """Numbers that a JSON reader would round or refuse become text."""
    if column.dtype.kind not in "if":
        return list(column.tolist())
    is_float = column.dtype.kind == "f"
    unfit = ~np.isfinite(column) if is_float else (column >= 2**53) | (column <= -(2**53))
    values = column.astype(object)
    values[unfit] = list(map(str, column[unfit].tolist()))
    return list(values.tolist())


def blank(kind: str) -> object:
    """For a node that was added without this attribute."""
    return _BLANKS[kind]


def decode(name: str, values: list[Any], kind: str) -> Column:
    try:
        if not set(map(type, values)) <= _JSON_TYPES[kind]:
            unfit = next(value for value in values if type(value) not in _JSON_TYPES[kind])
            raise ValueError(f"got {unfit!r}")
        return np.array(values, object).astype(object if kind == "text" else kind)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{name!r:.80} in extras must be {kind}: {error!s:.80}") from None
