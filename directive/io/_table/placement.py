"""Transforms from a table's columns, and the angles that go into them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ... import quat
from ..._support.types import FloatArray
from .cells import CellError, shown
from .notation import Notation
from .struct_text import leaves

LOCATION = ("x", "y", "z")
ANGLES = ("pitch", "yaw", "roll")
QUATERNION = ("qx", "qy", "qz", "qw")
SCALE = ("scale_x", "scale_y", "scale_z")

DEFAULTS = dict.fromkeys(LOCATION + ANGLES + QUATERNION, 0.0) | dict.fromkeys(("qw", *SCALE), 1.0)

_FIELDS = {
    "location": dict(zip("xyz", LOCATION, strict=True)),
    "rotation": dict(zip((*"xyzw", *ANGLES), QUATERNION + ANGLES, strict=True)),
    "scale": dict(zip("xyz", SCALE, strict=True)),
}
_FIELDS["transform"] = {
    f"{member}.{field}": part
    for member, struct in (
        ("translation", "location"),
        ("location", "location"),
        ("rotation", "rotation"),
        ("scale3d", "scale"),
        ("scale", "scale"),
    )
    for field, part in _FIELDS[struct].items()
}
_AGREEMENT = 0.99996  # the cosine of half a degree, which is a turn of one
_WITH_POINT = Notation(".")


def read_numbers(cells: Sequence[Any], notation: Notation, blank: float | None) -> FloatArray:
    """Finite numbers from text, or from JSON's values."""
    types = set(map(type, cells))
    if types == {float}:
        numbers = np.array(cells, np.float64)
    else:
        text = cells if types == {str} else ["" if cell is None else str(cell) for cell in cells]
        numbers = notation.floats(text, blank)
    if not np.isfinite(numbers).all():
        row = int(np.argmin(np.isfinite(numbers)))
        raise CellError(row, f"{shown(cells[row])} is not a finite number")
    return numbers


def read_structs(role: str, cells: Sequence[Any]) -> list[tuple[str, FloatArray]]:
    """The parts that a column of structs gives. Omitted fields have the engine's defaults."""
    parts = []
    for path, values in leaves(cells).items():
        if path not in _FIELDS[role]:
            given = [row for row, value in enumerate(values) if value is not None]
            if not given:
                continue
            raise CellError(given[0], f"a {role} has no number called {shown(path)}")
        part = _FIELDS[role][path]
        parts.append((part, read_numbers(values, _WITH_POINT, DEFAULTS[part])))
    return parts


def assemble(parts: Mapping[str, FloatArray], count: int) -> list[FloatArray]:
    """Locations, quaternions and scales."""

    def stacked(names: tuple[str, ...]) -> FloatArray:
        table = np.empty((count, len(names)))
        for place, name in enumerate(names):
            table[:, place] = parts.get(name, DEFAULTS[name])
        return table

    rotation, angles = stacked(QUATERNION), stacked(ANGLES)
    if not parts.keys() & QUATERNION:
        return [stacked(LOCATION), quat.from_rotator(angles), stacked(SCALE)]
    _require_unit(rotation)
    turned = quat.from_rotator(angles)
    has_angles, has_quaternion = angles.any(axis=1), rotation[:, :3].any(axis=1)
    clashes = has_angles & has_quaternion & (np.abs((turned * rotation).sum(axis=1)) < _AGREEMENT)
    if clashes.any():
        raise CellError(int(clashes.argmax()), "the angles and the quaternion disagree; keep one")
    only_angles = np.flatnonzero(has_angles & ~has_quaternion)
    rotation[only_angles] = turned[only_angles]
    return [stacked(LOCATION), rotation, stacked(SCALE)]


def _require_unit(quaternions: FloatArray) -> None:
    """Else three angles called X, Y and Z would pass for a quaternion with W omitted."""
    is_off = np.abs(np.square(quaternions.clip(-2, 2)).sum(axis=1) - 1) > 0.04
    if is_off.any():
        row = int(is_off.argmax())
        given = tuple(quaternions[row].tolist())
        raise CellError(
            row,
            f"the quaternion {given} has the length {math.hypot(*given):.3g}, not 1; "
            "call angles Pitch, Yaw and Roll",
        )
