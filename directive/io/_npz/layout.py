"""Instances as the arrays of an .npz."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._model.columns import Column, Meshes, read_ids, read_meshes
from ..._model.instances import Instances, adopt_instances, is_numbered, meshes_of
from ..._model.transforms import Transforms, adopt_transforms
from ..._support.checks import require_rows
from .._scene import distinct_meshes, require_finite_rows
from .archive import Arrays, Members, text_list

VERSION = 1

_MARK = "directive_layout"
_WIDTHS = {"location": 3, "rotation": 4, "scale": 3}


def as_arrays(instances: Instances) -> Arrays:
    arrays: Arrays = {
        _MARK: np.array(VERSION, np.int64),
        "id": instances.id,
        "numbered": np.array(is_numbered(instances)),
    }
    arrays |= {name: _once_if_shared(getattr(instances.transforms, name)) for name in _WIDTHS}
    arrays |= _text_column("mesh", meshes_of(instances))
    arrays |= text_list("attributes", tuple(instances.attributes))
    for i, column in enumerate(instances.attributes.values()):
        if column.dtype == object:
            arrays |= _text_column(f"attribute_{i}", read_meshes(column, len(column)))
        else:
            arrays[f"attribute_{i}"] = _once_if_shared(column)
    return arrays


def _once_if_shared(rows: NDArray[Any]) -> NDArray[Any]:
    """By bits and not by strides, so that the bytes do not depend on how a layout was made."""
    bits = rows.view(f"u{rows.itemsize}")
    return rows[:1] if not rows.strides[0] or (bits == bits[:1]).all() else rows


def _text_column(name: str, column: Meshes) -> Arrays:
    texts, codes = column.in_use()
    return {name: _once_if_shared(codes)} | text_list(name, texts)


def as_instances(members: Members) -> Instances:
    if _MARK not in members:
        raise ValueError(f"this archive is not a layout: it has no array {_MARK!r}")
    members.require_version(_MARK, VERSION)
    ids = members.array("id", "i8")
    count = len(ids)
    return adopt_instances(
        _transforms(members, count),
        read_ids(ids, count),
        _read_text_column(members, "mesh", count),
        _attributes(members, count),
        bool(members.array("numbered", "b1", ())),
    )


def _transforms(members: Members, count: int) -> Transforms:
    location, rotation, scale = (
        members.array(name, "f8", (count, width), (1, width)) for name, width in _WIDTHS.items()
    )
    transforms = adopt_transforms(location, rotation, scale, (count,))  # with no bit changed
    require_finite_rows(transforms)
    squares = np.einsum("ij,ij->i", rotation, rotation)
    require_rows("rotation", np.abs(squares - 1) < 1e-6, rotation, "a unit quaternion")
    return transforms


def _attributes(members: Members, count: int) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for i, name in enumerate(members.texts("attributes")):
        if not name or name in columns:
            raise ValueError(f"attributes must have distinct names, none empty, got {name!r:.80}")
        key = f"attribute_{i}"
        if f"{key}_utf8" in members or f"{key}_ends" in members:
            columns[name] = _read_text_column(members, key, count).column()
        else:
            columns[name] = np.broadcast_to(members.array(key, "b1 i8 f8", (count,), (1,)), count)
    return columns


def _read_text_column(members: Members, name: str, count: int) -> Meshes:
    texts, codes = members.texts(name), members.array(name, "i8", (count,), (1,))
    require_rows(name, (codes >= 0) & (codes < len(texts)), codes, f"0 to {len(texts) - 1}")
    return distinct_meshes(texts, np.broadcast_to(codes, count))
