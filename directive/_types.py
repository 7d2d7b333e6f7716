"""Names for the arrays that go in and come out."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["ArrayLike", "Axis", "BoolArray", "FloatArray", "Index"]

FloatArray: TypeAlias = NDArray[np.float64]
BoolArray: TypeAlias = NDArray[np.bool_]
Axis: TypeAlias = int | tuple[int, ...] | None
Index: TypeAlias = int | slice | ArrayLike
