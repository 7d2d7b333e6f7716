"""The emitters of a wind, stored so that a change to one does not go through the others."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import ParameterError
from .._support.types import IndexArray

# An emitter's place is a function of time, so that it does not depend on how time is cut up.
ROW = np.dtype(
    [
        *((name, np.int64) for name in ("id", "volume")),
        *((name, np.float64, 3) for name in ("start", "end")),
        *((name, np.float64) for name in ("departs", "travels", "dies", "expires")),
        *((name, np.float64) for name in ("radius", "falloff", "strength", "speed")),
        ("destroy_at_end", np.bool_),
    ],
    align=True,
)


class Table:
    """Rows in the order of their ids, with spare room behind them.

    A removed row keeps its slot until all rows are next read, or the room runs out.
    """

    def __init__(self, rows: NDArray[Any]) -> None:
        self._expiries: dict[int, list[float]] = {}  # of each volume's emitters, sorted
        self._adopt(rows, len(rows))
        self._count_in(rows)

    def __len__(self) -> int:
        return self._used - self._removed

    def rows(self) -> NDArray[Any]:
        """A view, which later changes may overwrite."""
        if self._removed:
            self._adopt(self._kept(), len(self))
        return self._slots[: self._used]

    def count(self, volume: int, time: float) -> int:
        """How many of a volume's emitters expire after that time."""
        expiries = self._expiries.get(volume, [])
        return len(expiries) - bisect_right(expiries, time)

    def find(self, ids: NDArray[Any]) -> IndexArray:
        """The slots of a row of whole numbers. They hold until rows are next added or read."""
        known = self._slots["id"][: self._used]
        with np.errstate(invalid="ignore"):  # what int64 cannot hold is found to be missing
            slots = known.searchsorted(ids.astype(np.int64))
        exists = slots < self._used
        within = np.flatnonzero(exists)
        exists[within] = (known[slots[within]] == ids[within]) & ~self._is_removed[slots[within]]
        if not exists.all():
            raise ParameterError(
                f"id must be that of an emitter that exists, got {ids[~exists][0]}"
            )
        return slots

    def __getitem__(self, slots: IndexArray) -> NDArray[Any]:
        return self._slots[slots]

    def __setitem__(self, slots: IndexArray, rows: NDArray[Any]) -> None:
        distinct = np.unique(slots)
        self._count_out(self._slots[distinct])
        self._slots[slots] = rows
        self._count_in(self._slots[distinct])

    def append(self, rows: NDArray[Any]) -> None:
        if self._used + len(rows) > len(self._slots):
            slots = np.zeros(2 * len(self) + len(rows), ROW)
            slots[: len(self)] = self._kept()
            self._adopt(slots, len(self))
        self._slots[self._used : self._used + len(rows)] = rows
        self._used += len(rows)
        self._count_in(rows)

    def remove(self, slots: IndexArray) -> None:
        distinct = np.unique(slots)
        self._count_out(self._slots[distinct])
        self._is_removed[distinct] = True
        self._removed += len(distinct)

    def _adopt(self, slots: NDArray[Any], used: int) -> None:
        self._slots, self._used = slots, used
        self._is_removed, self._removed = np.zeros(len(slots), bool), 0

    def _kept(self) -> NDArray[Any]:
        used = self._slots[: self._used]
        return used[~self._is_removed[: self._used]] if self._removed else used

    def _count_in(self, rows: NDArray[Any]) -> None:
        for volume, expires in _spawned(rows):
            insort(self._expiries.setdefault(volume, []), expires)

    def _count_out(self, rows: NDArray[Any]) -> None:
        for volume, expires in _spawned(rows):
            expiries = self._expiries[volume]
            del expiries[bisect_left(expiries, expires)]


def _spawned(rows: NDArray[Any]) -> Iterator[tuple[int, float]]:
    """The volume and the expiry of each row that was not placed by hand."""
    has_volume = rows["volume"] >= 0
    return zip(
        rows["volume"][has_volume].tolist(), rows["expires"][has_volume].tolist(), strict=True
    )
