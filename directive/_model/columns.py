"""The columns of `Instances`: ids, mesh names and attributes, each with one value a row."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import ParameterError
from .._support.checks import require_one_or_each, require_rows
from .._support.exact import LARGEST_EXACT, exact_numbers
from .._support.limits import require_room, within_limit
from .._support.types import BoolArray, IndexArray
from .value import frozen

Column: TypeAlias = NDArray[Any]
"""Of bool, int64, float64, or for text of `str` objects."""

Kind: TypeAlias = Literal["bool", "int", "float", "text"]

BLANKS: dict[Kind, Column] = {
    "bool": np.array(False),
    "int": np.array(0, np.int64),
    "float": np.array(np.nan),
    "text": np.array("", object),
}
"""For each kind of attribute, the value of a row that has none, in that kind's dtype."""

_FEW_NAMES = 32  # which cost less to carry along than to sort out


class Meshes(NamedTuple):
    """Row i has the mesh `names[codes[i]]`. The names are distinct, but some may be unused."""

    names: tuple[str, ...]
    codes: IndexArray

    def in_use(self) -> "Meshes":
        """The same, with only the names that some row has, in sorted order."""
        is_used = np.bincount(self.codes, minlength=len(self.names)) > 0
        used = sorted(name for name, has_rows in zip(self.names, is_used, strict=True) if has_rows)
        return self.named_from(tuple(used))

    def named_from(self, names: tuple[str, ...]) -> "Meshes":
        """The same, indexing other `names`, among which are all that are in use."""
        if names == self.names:
            return self
        return Meshes(names, frozen(self.codes_in(_places_of(names))))

    def codes_in(self, places: Mapping[str, int]) -> IndexArray:
        return np.array([places.get(name, 0) for name in self.names], np.int64)[self.codes]

    def with_codes(self, codes: IndexArray) -> "Meshes":
        """Other rows of these meshes. A few rows do not carry along the names of many."""
        if len(self.names) <= max(len(codes), _FEW_NAMES):
            return Meshes(self.names, codes)
        used, moved = np.unique(codes, return_inverse=True)
        names = tuple(self.names[code] for code in used.tolist()) or self.names[:1]
        return Meshes(names, moved.astype(np.int64))

    def column(self) -> Column:
        names = np.array(self.names, object)
        if len(names) == 1:
            return np.broadcast_to(names, self.codes.shape)
        return frozen(names[self.codes])


def one_mesh(name: str, count: int) -> Meshes:
    return Meshes((name,), np.broadcast_to(np.int64(0), count))


def read_meshes(mesh: object, count: int) -> Meshes:
    if isinstance(mesh, Meshes):
        return mesh
    if mesh is None or isinstance(mesh, str):
        return one_mesh(str(mesh or ""), count)
    given = _as_objects("mesh", mesh, count)
    _require_text("mesh", given)
    each = given.tolist() if given.ndim else [given.item()]
    places = _places_of(each)
    codes = np.fromiter(map(places.__getitem__, each), np.int64, len(each))
    return Meshes(tuple(map(str, places)), np.broadcast_to(codes, count))


def join_meshes(pieces: Sequence[Meshes]) -> Meshes:
    places = _places_of(name for piece in pieces for name in piece.names)
    names = tuple(places)
    if len(names) == 1:
        return one_mesh(names[0], sum(len(piece.codes) for piece in pieces))
    return Meshes(names, frozen(np.concatenate([piece.codes_in(places) for piece in pieces])))


def _places_of(names: Iterable[str]) -> dict[str, int]:
    """Number the distinct ones, in the order in which they first come."""
    return {name: place for place, name in enumerate(dict.fromkeys(names))}


def read_ids(given: object, count: int) -> IndexArray:
    ids = np.atleast_1d(within_limit("id", exact_numbers("id", given)))
    if ids.shape != (count,):
        raise ValueError(f"id must have shape ({count},), one for each row, got {ids.shape}")
    if ids.dtype.kind == "f":
        exact = (ids == np.floor(ids)) & (np.abs(ids) <= 2.0 ** (np.finfo(ids.dtype).nmant + 1))
        require_rows("id", exact, ids, "an integer, or a whole float too small to be rounded")
    signed = ids.astype(np.int64)
    require_rows("id", signed >= 0, ids, "from 0 to 2**63 - 1")
    return require_unique(frozen(signed))


def require_unique(ids: IndexArray) -> IndexArray:
    if rows := first_repeat(ids):
        raise ParameterError(
            f"ids must be unique, got {ids[rows[0]]} in rows {rows[0]} and {rows[1]}; "
            "replace(id=None) gives a batch ids that concatenation renumbers"
        )
    return ids


def first_repeat(ids: IndexArray) -> list[int]:
    """The first two rows of the lowest id that repeats, or none."""
    if np.all(ids[:-1] < ids[1:]):
        return []
    ordered = np.sort(ids)
    repeated = ordered[:-1][ordered[:-1] == ordered[1:]]
    return np.flatnonzero(ids == repeated[0])[:2].tolist() if len(repeated) else []


def read_attributes(attributes: object, count: int) -> dict[str, Column]:
    if attributes is None:
        return {}
    if not hasattr(attributes, "items"):  # a pandas DataFrame is no Mapping
        raise TypeError(f"attributes must map names to columns, got {type(attributes).__name__}")
    columns = {}
    for name, values in attributes.items():
        if not isinstance(name, str) or not name:
            raise TypeError(f"attributes must be named by text, got the name {name!r:.80}")
        columns[str(name)] = read_column(f"attributes[{name!r}]", values, count)
    return columns


def join_attributes(
    pieces: Sequence[Mapping[str, Column]], counts: Sequence[int]
) -> dict[str, Column]:
    """Where a piece lacks a column, its rows get False, 0, NaN or no text."""
    runs: dict[str, list[tuple[int, Column]]] = {}
    total = 0
    for piece, count in zip(pieces, counts, strict=True):
        for name, column in piece.items():
            runs.setdefault(name, []).append((total, column))
        total += count
    require_room("the attributes", (len(runs), total))
    return {name: frozen(_join_column(name, runs[name], total)) for name in runs}


def _join_column(name: str, runs: Sequence[tuple[int, Column]], count: int) -> Column:
    """Each run is a first row, and the values from there on."""
    columns = [column for _, column in runs]
    kind = kind_of(_common_type(name, columns))
    needs_care = floats_may_round(columns)
    joined = np.full(count, BLANKS[kind], object if needs_care else None)
    for first, column in runs:
        joined[first : first + len(column)] = column
    gaps = ", which is NaN in batches that lack it," if sum(map(len, columns)) < count else ""
    return exact_numbers(f"attribute {name!r}{gaps}", joined) if needs_care else joined


def floats_may_round(columns: Sequence[Column]) -> bool:
    """Whether joining them makes floats of integers that a float need not hold."""
    integers = (column for column in columns if column.dtype.kind == "i")
    has_floats = any(column.dtype.kind == "f" for column in columns if len(column))
    return has_floats and any(is_unsafe_number(each, LARGEST_EXACT).any() for each in integers)


def kind_of(dtype: "np.dtype[Any]") -> Kind:
    return next(kind for kind, blank in BLANKS.items() if blank.dtype == dtype)


def map_text(function: Callable[[Any], str], texts: Iterable[object]) -> Column:
    """A column of text, with one call for each distinct value."""
    return np.array(list(map(cache(function), texts)), object)


def is_unsafe_number(column: Column, largest: int) -> BoolArray:
    """What a reader of doubles may round or refuse: integers past ±`largest`, NaN and infinity."""
    if column.dtype.kind == "i":
        return (column > largest) | (column < -largest)
    return ~np.isfinite(column) if column.dtype.kind == "f" else np.zeros(len(column), bool)


def are_equal(mine: Column, theirs: Column) -> bool:
    same_type = mine.dtype == theirs.dtype
    return same_type and np.array_equal(mine, theirs, equal_nan=mine.dtype.kind == "f")


def _common_type(name: str, columns: Sequence[Column]) -> "np.dtype[Any]":
    """An empty column has no say: its type may be no more than NumPy's guess for `[]`."""
    types = {column.dtype for column in columns if len(column)} or {columns[0].dtype}
    if len(types) > 1 and np.dtype(object) in types:
        raise TypeError(f"attribute {name!r} must be text in all batches or in none, got a mixture")
    return np.result_type(*types)


def read_column(name: str, values: object, count: int, *, exact: bool = True) -> Column:
    """Unless `exact`, large integers among floats are rounded."""
    # Lists stay objects here, as NumPy would make text of [1, "a"].
    is_plain = isinstance(values, str | list | tuple)
    given = np.asarray(values, object if is_plain else None)
    require_one_or_each(name, given.shape, count)
    require_room(name, count)
    if given.dtype.kind in "UT" or (given.dtype == object and _holds_text(given)):
        text = _as_objects(name, given, count)
        _require_text(name, text)
        return np.broadcast_to(text, count)
    convert = exact_numbers if exact else _core.as_array
    numbers = convert(name, given.tolist() if given.dtype == object else values)
    kind = np.asarray(given.tolist() if given.dtype == object else given).dtype.kind
    if numbers.dtype.kind == "u":
        require_rows(name, numbers.astype(np.int64) >= 0, numbers, "at most 2**63 - 1")
    dtype = bool if kind == "b" else np.float64 if numbers.dtype.kind == "f" else np.int64
    return np.broadcast_to(numbers.astype(dtype), count)


def _holds_text(objects: Column) -> bool:
    """An empty array of objects is what is left of a column of text."""
    return not objects.size or any(issubclass(kind, str) for kind in set(map(type, objects.flat)))


def _as_objects(name: str, values: object, count: int) -> Column:
    given = values if isinstance(values, np.ndarray) else np.array(values, object)
    require_one_or_each(name, given.shape, count)
    return np.array(given, object)


def _require_text(name: str, objects: Column) -> None:
    items: Iterable[object] = objects.flat
    if not all(issubclass(kind, str) for kind in set(map(type, items))):
        row, item = next((i, x) for i, x in enumerate(objects.flat) if not isinstance(x, str))
        raise TypeError(f"{name} must be text in every row, got {item!r:.80} in row {row}")
