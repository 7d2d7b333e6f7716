"""What the immutable value types have in common."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._support.types import FloatArray, Index

A = TypeVar("A", bound=NDArray[Any])
V = TypeVar("V", bound="Value")
B = TypeVar("B", bound="Batch")


def frozen(array: A) -> A:
    """Adopt an array that nobody else holds."""
    array.setflags(write=False)
    return array


def frozen_copy(name: str, value: object) -> FloatArray:
    """Copy the caller's array-like, converting and refusing it as any kernel would."""
    return frozen(_core.copy_as_doubles(name, value))


def brief(values: Any) -> str:
    """A number or a short row of them, for a repr."""
    if np.ndim(values) == 0:
        return f"{round(float(values), 9) + 0.0:.10g}"
    return f"({', '.join(map(brief, values))})"


def _equal(mine: Any, theirs: Any) -> bool:
    """NaN equals NaN here, or a value that holds one would differ from its own copy."""
    if isinstance(mine, Value) or isinstance(theirs, Value):
        return bool(mine == theirs)
    mine, theirs = np.asarray(mine), np.asarray(theirs)
    if np.array_equal(mine, theirs):
        return True
    are_floats = mine.dtype.kind == theirs.dtype.kind == "f"
    return are_floats and np.array_equal(mine, theirs, equal_nan=True)


def _digest(field: Any) -> object:
    if isinstance(field, Value):
        return field
    firsts = np.asarray(field).flat[:4].tolist()
    return tuple(item if item == item else None for item in firsts)  # each NaN has its own hash


class Value:
    """Immutable, and wholly described by `_fields`: keywords of `__init__` that read back."""

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]

    def _set(self, **attributes: object) -> None:
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def _as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}

    def replace(self: V, **fields: object) -> V:
        """Return a copy with the given fields changed."""
        return type(self)(**self._as_dict() | fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._as_dict()), ()

    def __deepcopy__(self: V, memo: object) -> V:
        return self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Value) or type(other) is not type(self):
            return NotImplemented
        pairs = zip(self._as_dict().values(), other._as_dict().values(), strict=True)
        return all(_equal(mine, theirs) for mine, theirs in pairs)

    def __hash__(self) -> int:
        return hash(tuple(map(_digest, self._as_dict().values())))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable; replace() makes a changed copy")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")


class Batch(Value):
    """One value or many, with leading axes that can be measured and indexed."""

    __slots__ = ()

    def _batch_shape(self) -> tuple[int, ...]:
        raise NotImplementedError

    def _take(self: B, index: Any) -> B:
        raise NotImplementedError

    def __len__(self) -> int:
        if not self._batch_shape():
            raise TypeError(f"a single {type(self).__name__} has no length and no items")
        return self._batch_shape()[0]

    def __getitem__(self: B, index: Index) -> B:
        len(self)  # raises for a single value
        return self._take(index)

    def __iter__(self: B) -> Iterator[B]:
        return map(self._take, range(len(self)))

    def __bool__(self) -> bool:
        return self._batch_shape()[:1] != (0,)
