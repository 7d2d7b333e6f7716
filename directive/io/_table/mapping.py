"""Which columns get a role that their headers do not spell: by `columns=`, or as the only fit."""

import operator
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from . import guess
from .cells import CellError, listed, shown
from .headers import PARTS, has_location, is_transform, role_of, wrong_unit
from .list_text import items_of
from .struct_text import is_struct

Given: TypeAlias = Mapping[str, str | int | None]
"""`columns=`: for some of our names, a header, a position, or None for no column."""

BY_POSITION = "columns={'x': 0, 'y': 1, 'z': 2}"

_PLACING = ("x", "y", "z", "location", "transform")


def checked(columns: object) -> Given:
    if not isinstance(columns, Mapping):
        example = '{"x": "east", "y": 1}'
        raise TypeError(f"columns must be a mapping like {example}, got {type(columns).__name__}")
    given: dict[str, str | int | None] = {}
    for name, column in columns.items():
        if name not in PARTS:
            raise ValueError(f"columns takes the names {', '.join(PARTS)}, got {shown(name)}")
        if column is None or isinstance(column, str):
            given[name] = column
        elif isinstance(column, bool) or not hasattr(column, "__index__"):
            raise TypeError(
                f"columns[{name!r}] must be a header or a position, got {shown(column)}"
            )
        elif operator.index(column) < 0:
            raise ValueError(f"columns[{name!r}] must be a position from 0, got {column}")
        else:
            given[name] = operator.index(column)
    return given


def placing(given: Given) -> dict[str, str | int]:
    """Those that place the rows."""
    return {name: column for name in _PLACING if (column := given.get(name)) is not None}


def implied_axes(given: Given, positions: Sequence[int]) -> dict[str, int]:
    """For a table without a header: x, y and z, at the first positions that have no other name."""
    axes = [axis for axis in "xyz" if axis not in given]
    taken = {column for column in given.values() if isinstance(column, int)}
    return dict(zip(axes, (each for each in positions if each not in taken), strict=False))


def places_of(header: str, headers: Sequence[str]) -> list[int]:
    """Where it stands, in another case if not in this one."""
    for fold in str, str.casefold:
        wanted = fold(header.strip())
        if places := [place for place, each in enumerate(headers) if fold(each.strip()) == wanted]:
            return places
    return []


def assign(
    headers: Sequence[str], first_row: Sequence[object], given: Given
) -> dict[int, str | None]:
    """Roles by place. None takes a header's own role away, and leaves it an attribute."""
    chosen: dict[int, str] = {}
    for name, column in given.items():
        if column is not None and chosen.setdefault(_place(name, column, headers), name) != name:
            raise CellError(0, f"columns= gives {shown(column)} two names; it can have one")
    roles = {place: role for place, header in enumerate(headers) if (role := role_of(header))}
    replaced = _replaced(given)
    kept = {place: role for place, role in roles.items() if role not in replaced} | chosen
    guessed = {} if _is_placed(kept, first_row) else _lone_location(headers, first_row)
    replaced |= {"location"} if guessed else set()  # a column of that name holds words
    displaced = [place for place, role in roles.items() if role in replaced]
    guessed = {place: role for place, role in guessed.items() if role not in given}
    return {**dict.fromkeys(displaced), **guessed, **chosen}


def _place(name: str, column: str | int, headers: Sequence[str]) -> int:
    if isinstance(column, int):
        if column < len(headers):
            return column
        fault = f"the last position is {len(headers) - 1}"
    elif len(places := places_of(column, headers)) == 1:
        return places[0]
    elif places:
        fault = f"that stands at the positions {listed(places)}; give one of those"
    else:
        fault = f"the headers are {listed(headers)}"
    raise CellError(0, f"columns= has {shown(column)} for {name}, but {fault}")


def _replaced(given: Given) -> set[str]:
    """The roles that no header may claim, as the caller has spoken for them."""
    named = [name for name, column in given.items() if column is not None]
    covered = {part for name in named for part in PARTS[name]}
    replaced = {*given, *(role for role, parts in PARTS.items() if covered.issuperset(parts))}
    return replaced | {"location", "transform"} if has_location(named) else replaced


def _is_placed(roles: Mapping[int, str], first_row: Sequence[object]) -> bool:
    """A column called Location may hold words."""
    cells = [cell for place, cell in enumerate(first_row) if roles.get(place) == "location"]
    if cells and not any(cell == "" or is_struct(cell) or items_of(cell) for cell in cells):
        roles = {place: role for place, role in roles.items() if role != "location"}
    return has_location(roles.values()) or any(map(is_transform, first_row))


def _lone_location(headers: Sequence[str], first_row: Sequence[object]) -> dict[int, str]:
    found = guess.locations(headers, first_row)
    if len(found) > 1:
        firsts = [headers[min(each)] for each in found]
        example = {role: headers[place] for place, role in found[0].items()}
        fix = f"choose, as with columns={shown(example)}"
        raise CellError(0, f"{listed(firsts)} may each be the location; {fix}")
    roles = found[0] if found else {}
    for place, role in roles.items():
        if guess.names_other_unit(headers[place]):
            raise wrong_unit(headers[place], role)
    return roles
