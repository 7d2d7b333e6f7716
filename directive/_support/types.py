"""Names for the arrays that go in and come out."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import Located

__all__ = [
    "ArrayLike",
    "Axis",
    "BoolArray",
    "Bounds",
    "CellArray",
    "FloatArray",
    "Index",
    "IndexArray",
    "PointsLike",
]

FloatArray: TypeAlias = NDArray[np.float64]
BoolArray: TypeAlias = NDArray[np.bool_]
CellArray: TypeAlias = NDArray[np.int32]
IndexArray: TypeAlias = NDArray[np.int64]
Bounds: TypeAlias = tuple[tuple[float, float], tuple[float, float]]
Axis: TypeAlias = int | tuple[int, ...] | None
Index: TypeAlias = int | slice | ArrayLike | tuple[int | slice | ArrayLike, ...]
PointsLike: TypeAlias = ArrayLike | Located
"""Coordinates, or `Transforms` or `Instances`, which stand for their locations."""
