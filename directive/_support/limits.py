"""The size limit, for the arrays that NumPy allocates on our behalf."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core


def require_room(what: str, shape: int | Sequence[float], item_bytes: float = 8) -> None:
    """Refuse an array of that shape, or that many items, before anything is allocated."""
    count = shape if isinstance(shape, int) else math.prod(shape)
    _core.require_room(what, float(min(count, 1e30) * item_bytes))


def allocate(what: str, shape: Sequence[int]) -> NDArray[np.float64]:
    """`numpy.empty`, within the limit."""
    require_room(what, shape)
    return np.empty(shape)


def within_limit(name: str, value: object) -> NDArray[Any]:
    """Convert an array-like for NumPy to work on, which a broadcast view may be too large for."""
    array = _core.as_array(name, value)
    _core.require_room(f"a copy of {name}", 8.0 * array.size)
    return array
