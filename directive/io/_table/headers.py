"""Column headers: which are ours, and how an attribute's name and type go into one."""

import re
from collections.abc import Collection, Container, Mapping, Sequence
from typing import NamedTuple, cast

from ..._model.columns import Column, Kind, kind_of
from .cells import CellError, shown
from .struct_text import is_struct

MAX_COLUMNS = 4096

ROW_NAME = "row name"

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


def _read_heading(header: str, has_row_names: bool) -> Heading:
    if typed := _TYPED.fullmatch(header):
        return Heading(typed[1], kind=cast(Kind, typed[2].lower()))
    role, unit = role_of(header), _split_unit(header)[1]
    if role and unit is not None and unit not in _UNITS[role]:
        fix = f"convert it, and name it {role}"
        raise CellError(0, f"{shown(header)} must be in {_UNITS[role][0]}; {fix}")
    if role == "id" and has_row_names:  # which hold the ids
        return Heading(header)
    return Heading(header, role)


def read_headings(
    headers: Sequence[str], first_row: Sequence[object], names_at: int | None, has_row_names: bool
) -> list[Heading]:
    """What each column is, by its header and its first cell: a row's members may have any names.

    A column of transforms places the rows, whatever it is called, and leaves no role to the others.
    """
    headings = [
        Heading(header, ROW_NAME) if place == names_at else _read_heading(header, has_row_names)
        for place, header in enumerate(headers)
    ]
    roles = [heading.role for heading in headings]
    whole = [
        heading
        for heading, cell in zip(headings, first_row, strict=False)
        if heading.role == "transform"
        or (not heading.kind and is_struct(cell) and _IS_TRANSFORM.search(str(cell)))
    ]
    named = [heading for heading in whole if heading.role == "transform"]
    has_numbers = "x" in roles and "y" in roles
    chosen = named or ([] if has_numbers or "location" in roles else whole[:1])

    def corrected(heading: Heading, cell: object) -> Heading:
        if heading in chosen:
            return Heading(heading.name, "transform")
        is_spare = heading.role not in (None, "id", "mesh", ROW_NAME) and not is_struct(cell)
        is_prose = heading.role == "location" and has_numbers
        return Heading(heading.name) if is_spare and (chosen or is_prose) else heading

    return list(map(corrected, headings, first_row or [""] * len(headings)))


def require_usable(headings: Collection[Heading]) -> None:
    if len(headings) > MAX_COLUMNS:
        raise CellError(0, f"there are {len(headings):,} columns, and the limit is {MAX_COLUMNS:,}")
    seen: dict[tuple[str, bool], Heading] = {}
    for heading in headings:
        first = seen.setdefault((heading.role or heading.name, heading.role is None), heading)
        if first is not heading:
            both = f"{shown(first.name)} and {shown(heading.name)}"
            raise CellError(0, f"the columns {both} mean the same; remove or rename one")
    roles = {heading.role for heading in headings}
    if roles & {"qx", "qy", "qz"} and "qw" not in roles:
        raise CellError(0, "a rotation has X, Y or Z but no W; call angles Pitch, Yaw and Roll")
    if not (roles & {"transform", "location"} or roles >= {"x", "y"}):
        raise CellError(0, "a row needs Transform or Location, or x and y")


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
