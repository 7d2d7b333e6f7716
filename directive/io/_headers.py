"""Column headers: which are ours, and how an attribute's name and type go into one."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from ._cells import Kind, shown

MAX_COLUMNS = 4096

ROW_NAME = "row name"

_SPELLINGS = {
    "id": ["id"],
    "mesh": ["mesh", "staticmesh", "meshname"],
    "transform": ["transform"],
    "location": ["location", "translation", "position"],
    "rotation": ["rotation"],
    "scale": ["scale", "scale3d"],
    **{
        axis: [start + axis for start in ("", "loc", "location", "pos", "position", "translation")]
        for axis in "xyz"
    },
    **{angle: [angle, f"rotation{angle}"] for angle in ("pitch", "yaw", "roll")},
    **{f"q{axis}": [f"q{axis}", f"quat{axis}"] for axis in "xyzw"},
    **{f"scale_{axis}": [f"scale{axis}", f"scale3d{axis}", f"s{axis}"] for axis in "xyz"},
}
_ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings}
_UNITS = dict.fromkeys(("x", "y", "z"), ("cm", "uu")) | dict.fromkeys(
    ("pitch", "yaw", "roll"), ("deg", "degrees", "°")
)
_WITH_UNIT = re.compile(r"([^(\[]*)[(\[]([^)\]]*)[)\]]")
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
    return header.strip().lower() in ("---", "name")


def is_datatable(headers: Sequence[str]) -> bool:
    roles = set(map(role_of, headers))
    return "---" in headers or (not roles >= {"x", "y"} and bool(roles & {"transform", "location"}))


def read_heading(header: str, *, datatable: bool) -> Heading:
    if typed := _TYPED.fullmatch(header):
        return Heading(typed[1], kind=cast(Kind, typed[2].lower()))
    role, unit = role_of(header), _split_unit(header)[1]
    if role and unit is not None and unit not in _UNITS[role]:
        raise ValueError(
            f"{shown(header)} must be in {_UNITS[role][0]}; convert it, and name it {role}"
        )
    if role == "id" and datatable:  # whose ids are its row names
        role = None
    return Heading(header, role)


def require_distinct(headings: Sequence[Heading]) -> None:
    if len(headings) > MAX_COLUMNS:
        raise ValueError(f"there are {len(headings):,} columns, and the limit is {MAX_COLUMNS:,}")
    seen: dict[tuple[str, bool], Heading] = {}
    for heading in headings:
        first = seen.setdefault((heading.role or heading.name, heading.role is None), heading)
        if first is not heading:
            raise ValueError(
                f"the columns {shown(first.name)} and {shown(heading.name)} mean the same; "
                "remove or rename one"
            )


def attribute_headers(
    kinds: Mapping[str, Kind], unclear: set[str], *, datatable: bool
) -> list[str]:
    """An attribute's header is its name, or where that would be misread, `name__kind`.

    The cells of the `unclear` ones do not show their kind. The editor ignores case, so in a
    DataTable a number may follow to tell two headers apart.
    """
    if len(kinds) > MAX_COLUMNS - 16:
        raise ValueError(
            f"a table holds at most {MAX_COLUMNS - 16:,} attributes, got {len(kinds):,}"
        )
    headers, taken = [], set()
    for name, kind in kinds.items():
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
    match = _WITH_UNIT.fullmatch(header.strip())
    return (match[1], match[2].strip().lower()) if match else (header, None)
