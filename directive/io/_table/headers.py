"""Column headers: which are ours, and how an attribute's name and type go into one."""

import re
from collections.abc import Collection, Container, Mapping, Sequence
from typing import NamedTuple, cast

from ..._model.columns import Column, Kind, kind_of
from .cells import CellError, shown
from .list_text import items_of
from .struct_text import is_struct

MAX_COLUMNS = 4096

ROW_NAME = "row name"

LOCATION = ("x", "y", "z")
ANGLES = ("pitch", "yaw", "roll")
QUATERNION = ("qx", "qy", "qz", "qw")
SCALE = ("scale_x", "scale_y", "scale_z")

PARTS = {name: (name,) for name in ("id", "mesh", *LOCATION, *ANGLES, *QUATERNION, *SCALE)} | {
    "location": LOCATION,
    "rotation": ANGLES + QUATERNION,
    "scale": SCALE,
    "transform": LOCATION + ANGLES + QUATERNION + SCALE,
}
"""Each role that a column may have, and what it gives of a row."""

_SPELLINGS = {
    "id": ["id"],
    "mesh": ["mesh", "staticmesh", "meshname"],
    "transform": ["transform"],
    "location": ["location", "translation", "position"],
    "rotation": ["rotation", "rotator"],
    "scale": ["scale", "scale3d"],
    **{
        axis: [start + axis for start in ("", "loc", "location", "pos", "position", "translation")]
        for axis in "xyz"
    },
    **{angle: [angle, f"rotation{angle}"] for angle in ("pitch", "yaw", "roll")},
    **{f"q{axis}": [start + axis for start in ("q", "quat", "rot", "rotation")] for axis in "xyzw"},
    **{f"scale_{axis}": [f"scale{axis}", f"scale3d{axis}", f"s{axis}"] for axis in "xyz"},
}
_ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings}
_UNITS = dict.fromkeys(("x", "y", "z", "location"), ("cm", "uu")) | dict.fromkeys(
    ("pitch", "yaw", "roll", "rotation"), ("deg", "degrees", "°")
)
_WITH_UNIT = re.compile(r"([^(\[]*)[(\[]([^)\]]*)[)\]]")
_ENDS_IN_UNIT = re.compile(
    r"(.{1,20}?)[ _](?:in[ _])?([cmk]?m|ft|uu|deg|degrees|rad|radians)", re.I
)
_ROW_NAMES = ("---", "#name?", "name", "rowname", "row name", "row_name")  # Excel computes ---
_IS_TRANSFORM = re.compile(r"translation\W{1,3}[(=]", re.IGNORECASE)
_TYPED = re.compile(r"(.+)__(bool|int|float|text)[0-9]*", re.DOTALL | re.IGNORECASE | re.ASCII)


class Heading(NamedTuple):
    """A column has a `role`, or is the attribute `name`, of a `kind` if the header gives one."""

    name: str
    role: str | None = None
    kind: Kind | None = None


def role_of(header: str) -> str | None:
    name, unit = _split_unit(header)
    role = _ROLES.get(re.sub(r"[\s._-]", "", name.lower()))
    return role if unit is None or role in _UNITS else None


def unpadded(header: str) -> str:
    """Before a type, spaces are part of the attribute's name."""
    return header if _TYPED.fullmatch(header) else header.strip()


def is_row_name(header: str) -> bool:
    return header.strip().lower() in _ROW_NAMES


def is_typed(header: str) -> bool:
    return _TYPED.fullmatch(header) is not None


def is_transform(cell: object) -> bool:
    return is_struct(cell) and _IS_TRANSFORM.search(str(cell)) is not None


def has_location(roles: Collection[str | None]) -> bool:
    return "transform" in roles or "location" in roles or ("x" in roles and "y" in roles)


def wrong_unit(header: str, role: str) -> CellError:
    fix = f"convert it and name it {role}, or take it as it is with columns={shown({role: header})}"
    return CellError(0, f"{shown(header)} must be in {_UNITS[role][0]}; {fix}")


def read_heading(header: str, has_row_names: bool = False) -> Heading:
    if typed := _TYPED.fullmatch(header):
        return Heading(typed[1], kind=cast(Kind, typed[2].lower()))
    role, unit = role_of(header), _split_unit(header)[1]
    if role and unit is not None and unit not in _UNITS[role]:
        raise wrong_unit(header, role)
    if role == "id" and has_row_names:  # which hold the ids
        return Heading(header)
    return Heading(header, role)


def read_headings(
    headers: Sequence[str],
    first_row: Sequence[object],
    assigned: Mapping[int, str | None],
    names_at: int | None,
) -> list[Heading]:
    """What each column is, by its header and its first cell, unless it was `assigned` a role.

    A column of transforms places the rows, whatever it is called, and leaves no role to the others.
    """
    fixed = {**assigned} if names_at is None else {names_at: ROW_NAME, **assigned}
    has_row_names = ROW_NAME in fixed.values()
    headings = [
        Heading(header, fixed[place]) if place in fixed else read_heading(header, has_row_names)
        for place, header in enumerate(headers)
    ]
    cells = first_row or [""] * len(headings)
    roles = [heading.role for heading in headings]
    if not has_location(roles):
        for place, (heading, cell) in enumerate(zip(headings, cells, strict=True)):
            if not heading.kind and is_transform(cell):
                headings[place], roles[place] = Heading(heading.name, "transform"), "transform"
                break
    return [
        Heading(heading.name) if place not in fixed and _is_spare(heading, cell, roles) else heading
        for place, (heading, cell) in enumerate(zip(headings, cells, strict=True))
    ]


def _is_spare(heading: Heading, cell: object, roles: list[str | None]) -> bool:
    """Whether a column with one of our names is an attribute after all."""
    role = heading.role
    if role in (None, "id", "mesh", "transform") or (is_struct(cell) and not items_of(cell)):
        return False
    if "transform" in roles:
        return True
    if role == "location":
        return "x" in roles and "y" in roles
    # Bare numbers say neither which axis each turns about, nor in which order or unit.
    return (role == "rotation" and cell != "") or (role in QUATERNION and "qw" not in roles)


def require_usable(headings: Collection[Heading]) -> None:
    if len(headings) > MAX_COLUMNS:
        raise CellError(0, f"there are more columns than the limit of {MAX_COLUMNS:,}")
    seen: dict[tuple[str, bool], Heading] = {}
    for heading in headings:
        first = seen.setdefault((heading.role or heading.name, heading.role is None), heading)
        if first is not heading:
            both = f"{shown(first.name)} and {shown(heading.name)}"
            raise CellError(0, f"the columns {both} mean the same; rename one, or give columns=")
    roles = {heading.role for heading in headings}
    if roles & {"qx", "qy", "qz"} and "qw" not in roles:
        raise CellError(0, "a rotation has X, Y or Z but no W; call angles Pitch, Yaw and Roll")
    if not has_location(roles):
        fix = "say which columns they are with columns="
        raise CellError(0, f"a row needs Transform or Location, or x and y; {fix}")


def attribute_headers(
    attributes: Mapping[str, Column], unclear: Container[str], *, datatable: bool
) -> list[str]:
    """An attribute's header is its name, or where that would be misread, `name__kind`.

    The cells of the `unclear` ones do not show their kind. The editor ignores case, so in a
    DataTable a number may follow to tell two headers apart.
    """
    most = MAX_COLUMNS - 16  # which leaves room for our own
    if len(attributes) > most:
        raise ValueError(f"a table holds at most {most:,} attributes, got {len(attributes):,}")
    headers, taken = [], set()
    for name, column in attributes.items():
        kind = kind_of(column.dtype)
        is_ours = role_of(name) or name.strip() == "---" or (datatable and is_row_name(name))
        is_odd = name != name.strip() or _TYPED.fullmatch(name) or name.lower() in taken
        header = f"{name}__{kind}" if is_ours or is_odd or name in unclear else name
        number = 1
        while header.lower() in taken:
            number += 1
            header = f"{name}__{kind}{number}"
        headers.append(header)
        if datatable:
            taken.add(header.lower())
    return headers


def _split_unit(header: str) -> tuple[str, str | None]:
    match = _WITH_UNIT.fullmatch(header.strip()) or _ENDS_IN_UNIT.fullmatch(header.strip())
    return (match[1], match[2].strip().lower()) if match else (header, None)
