"""Numbers painted over a rectangle of the map."""

from __future__ import annotations

from .. import _core
from .._core import ParameterError
from .._support.checks import corners
from .._support.public import public
from .._support.types import ArrayLike, Bounds, FloatArray
from .value import Value, brief, frozen, frozen_copy


@public("directive")
class Mask(Value):
    """Numbers on a grid that is stretched over a rectangle: a density, a cost or a paint layer.

    Parameters
    ----------
    values
        Numbers or booleans, shape (rows, columns), at least 2 by 2. Rows go along Y.
    bounds
        ((x0, y0), (x1, y1)): where the corner samples lie.
    """

    _fields = ("values", "bounds")
    __slots__ = _fields

    values: FloatArray
    bounds: Bounds

    def __init__(self, values: ArrayLike, bounds: ArrayLike) -> None:
        given = _core.as_array("values", values)
        if given.ndim != 2 or min(given.shape) < 2:
            raise ValueError(
                f"values must have shape (rows, columns), at least (2, 2), got {given.shape}"
            )
        (x0, y0), (x1, y1) = rectangle = corners(bounds)
        if x0 == x1 or y0 == y1:
            raise ParameterError(f"bounds must have an area, got {bounds!r:.80}")
        self._set(values=frozen_copy("values", given), bounds=rectangle)

    def __repr__(self) -> str:
        (rows, columns), (low, high) = self.values.shape, self.bounds
        return f"<Mask of {rows} rows by {columns} columns, {brief(low)} to {brief(high)}>"


# For the rest of the package, and hidden from users.


def adopt_mask(values: FloatArray, bounds: Bounds) -> Mask:
    """Wrap fields that are in order, with values that nobody else holds."""
    mask = Mask.__new__(Mask)
    mask._set(values=frozen(values), bounds=bounds)
    return mask
