"""Statistics, computed in float64 in a fixed order whatever the input's type and layout.

`axis` is None for all values, an integer, or a tuple of them. NaN among the values makes the
result NaN. Having no values is a ValueError, except that their sum is 0. A weight that is not
positive and finite counts as zero, and having no other weight is a ValueError.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from . import _core
from ._support.types import ArrayLike, Axis, FloatArray

__all__ = [
    "CircularMean",
    "circular_mean",
    "mean",
    "median",
    "normalize",
    "normalize_weights",
    "percentile",
    "rms",
    "std",
    "sum",
    "weighted_mean",
]

# A NumPy scalar or an array, by the number of axes that are left. NumPy's own reductions are typed
# as Any too: a union would make every caller narrow it.
_Reduced = Any


@dataclass(frozen=True, slots=True, eq=False)
class CircularMean:
    """What `circular_mean` returns."""

    angle: _Reduced
    """Degrees from -180 to 180; NaN where the directions cancel (a strength of 1e-8 or less)."""
    strength: _Reduced
    """From 0, where the directions cancel, to 1, where they are all the same."""


def sum(values: ArrayLike, *, axis: Axis = None) -> _Reduced:
    """Add up values. Integers and booleans sum exactly, to int64 (uint64 sums to uint64).

    Raises
    ------
    OverflowError
        If a total of integers does not fit its type. On the way there it may exceed it.

    Examples
    --------
    >>> int(sum([2**62, 2**62, -(2**62), 1]))
    4611686018427387905
    """
    return _core.stats_sum(values, axis)


def mean(values: ArrayLike, *, axis: Axis = None) -> _Reduced:
    """The arithmetic mean.

    Examples
    --------
    >>> mean([(0, 0, 0), (100, 50, 0)], axis=0).tolist()
    [50.0, 25.0, 0.0]
    """
    return _core.stats_mean(values, axis)


def median(values: ArrayLike, *, axis: Axis = None) -> _Reduced:
    """The middle value, or the mean of the middle two, found without sorting.

    Examples
    --------
    >>> float(median([7, 1, 3, 100]))
    5.0
    """
    return _core.stats_percentile(values, axis, 50.0)


def percentile(values: ArrayLike, percent: ArrayLike, *, axis: Axis = None) -> _Reduced:
    """The value `percent` of the way through the sorted values, interpolating linearly.

    Parameters
    ----------
    percent
        Clamped to the range 0 to 100. The axes of several come first in the result, as in NumPy.
        More than 32 are found in a copy of the values.

    Examples
    --------
    >>> percentile([10, 20, 30, 40, 50], [0, 62.5, 100]).tolist()
    [10.0, 35.0, 50.0]
    """
    return _core.stats_percentile(values, axis, percent)


def std(values: ArrayLike, *, axis: Axis = None) -> _Reduced:
    """The population standard deviation: it divides by N, not N - 1.

    Examples
    --------
    >>> float(std([2, 4, 4, 4, 5, 5, 7, 9]))
    2.0
    """
    return _core.stats_std(values, axis)


def rms(values: ArrayLike, *, axis: Axis = None) -> _Reduced:
    """The root mean square.

    Examples
    --------
    >>> float(rms([1, -7]))
    5.0
    """
    return _core.stats_rms(values, axis)


def weighted_mean(values: ArrayLike, weights: ArrayLike, *, axis: Axis = 0) -> _Reduced:
    """The weighted mean of numbers, shape (N,), or of vectors, shape (N, 3).

    Parameters
    ----------
    weights
        Shape (N,): one for each value along `axis`. A weight of zero does not hide a value that
        is not finite; the result is then NaN.

    Examples
    --------
    >>> weighted_mean([(0, 0, 0), (100, 0, 40), (5, 5, 5)], [1, 3, -2]).tolist()
    [75.0, 0.0, 30.0]
    """
    return _core.stats_weighted_mean(values, axis, weights)


def circular_mean(degrees: ArrayLike, *, axis: Axis = None) -> CircularMean:
    """The mean direction of angles, for which 350 and 10 are 20 degrees apart.

    Examples
    --------
    >>> heading = circular_mean([350, 10])
    >>> float(heading.angle), round(float(heading.strength), 3)
    (0.0, 0.985)
    """
    both = _core.stats_circular_mean(degrees, axis)
    return CircularMean(both[0], both[1])


def normalize(
    values: ArrayLike, minimum: float = 0.0, maximum: float = 1.0, *, out: FloatArray | None = None
) -> FloatArray:
    """Map values linearly, so that the least becomes `minimum` and the greatest `maximum`.

    The bounds may be reversed. If all values are equal they become `minimum`, and if any is not
    finite they all become NaN.

    Examples
    --------
    >>> normalize([10, 15, 30], 0, 100).tolist()
    [0.0, 25.0, 100.0]
    """
    return _core.stats_normalize(values, minimum, maximum, out)


def normalize_weights(weights: ArrayLike, *, out: FloatArray | None = None) -> FloatArray:
    """Scale weights so that they sum to 1. Those that are not positive and finite become 0.

    Examples
    --------
    >>> normalize_weights([1, 3, -5, float("nan")]).tolist()
    [0.25, 0.75, 0.0, 0.0]
    """
    return _core.stats_normalize_weights(weights, out)
