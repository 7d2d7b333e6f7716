"""What the simulations have in common."""

import copy
from typing import Any, TypeVar

import numpy as np

S = TypeVar("S", bound="Stateful")


class Stateful:
    """Something that changes in place. A copy or a pickle of it goes on by itself.

    Its attributes' names are in users' pickles, so `__setstate__` must translate any that change.
    """

    def __copy__(self: S) -> S:
        return copy.deepcopy(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update({name: _writable(value) for name, value in state.items()})


def _writable(value: Any) -> Any:
    """Arrays that were pickled out of band may come back on read-only memory."""
    if isinstance(value, tuple):
        return tuple(map(_writable, value))
    return np.require(value, requirements=["A", "W"]) if isinstance(value, np.ndarray) else value
