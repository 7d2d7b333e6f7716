"""Converting numbers without rounding the integers among them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import ParameterError

LARGEST_EXACT = 2**53
"""A float64 holds every integer up to this, either way."""


def exact_numbers(name: str, values: object) -> NDArray[Any]:
    """Convert a number or a row of them. Where floats would round one, all must fit int64.

    NumPy makes floats of integers that meet a float, or that fit no one type. So do the libraries
    of tables, for a column of integers with gaps.
    """
    numbers = _core.as_array(name, values)
    is_typed = isinstance(values, np.ndarray) and values.dtype != object
    if is_typed or numbers.dtype.kind != "f" or numbers.ndim > 1:
        return numbers
    floats = numbers.reshape(-1)
    large = np.flatnonzero(np.isfinite(floats) & (np.abs(floats) >= LARGEST_EXACT)).tolist()
    if not large:
        return numbers

    items: list[Any] = list(values) if numbers.ndim and isinstance(values, Iterable) else [values]
    if len(items) != len(floats):  # it can be read only as an array
        return numbers
    rounded = next((row for row in large if int(items[row]) != int(floats[row])), None)
    if rounded is None:
        return numbers
    for row, (item, is_finite) in enumerate(zip(items, np.isfinite(floats), strict=True)):
        if not is_finite or item != int(item) or not -(2**63) <= int(item) < 2**63:
            raise ParameterError(
                f"{name} must fit int64 in every row, got {item!s:.40} in row {row}, and floats "
                f"would round the {items[rounded]!s:.40} in row {rounded}; give integers or text "
                "throughout, or floats if rounding does no harm"
            )
    return np.array(list(map(int, items)), np.int64).reshape(numbers.shape)
