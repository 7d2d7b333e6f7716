"""Nodes that sum up an array. An empty one gives 0; a refusal gives False and zeros."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core, stats
from .._support.checks import integers, locations_of, row_list
from .._support.exact import exact_numbers
from .._support.limits import within_limit
from .._support.types import ArrayLike, FloatArray, PointsLike
from ._support import Flags, falls_back_to, finite, plain, require


def _zero() -> float:
    return np.float64(0)


def _refusal() -> tuple[bool, float]:
    return False, _zero()


def _no_array() -> tuple[bool, FloatArray]:
    return False, np.empty(0)


def _whole(values: ArrayLike) -> NDArray[Any]:
    return integers("values", row_list("values", values))


def get_int_array_sum(values: ArrayLike) -> int:
    """The exact sum."""
    total = stats.sum(_whole(exact_numbers("values", values)))
    if not math.isfinite(total):
        raise OverflowError(f"the sum of values must be finite, got {total}")
    return int(total)


@falls_back_to(_zero)
def get_int_array_average(values: ArrayLike) -> float:
    """The arithmetic mean."""
    return np.float64(stats.mean(_whole(values)))


@falls_back_to(_zero)
def get_int_array_median(values: ArrayLike) -> float:
    """The middle value, or the mean of the middle two."""
    return np.float64(stats.median(_whole(values)))


@falls_back_to(_zero)
def get_int_array_standard_deviation(values: ArrayLike) -> float:
    """The standard deviation of a population, which divides by N."""
    return np.float64(stats.std(_whole(values)))


def get_float_array_sum(values: ArrayLike) -> float:
    """The sum. NaN and infinities propagate."""
    given = row_list("values", values)
    return np.float64(
        stats.sum(given if given.dtype.kind == "f" else _core.copy_as_doubles("values", given))
    )


@falls_back_to(_zero)
def get_float_array_average(values: ArrayLike) -> float:
    """The arithmetic mean. NaN and infinities propagate."""
    return np.float64(stats.mean(row_list("values", values)))


@falls_back_to(_zero)
def get_float_array_median(values: ArrayLike) -> float:
    """The middle value, or the mean of the middle two; NaN if any value is."""
    return np.float64(stats.median(row_list("values", values)))


@falls_back_to(_zero)
def get_float_array_standard_deviation(values: ArrayLike) -> float:
    """The standard deviation of a population, which divides by N."""
    return np.float64(stats.std(row_list("values", values)))


@falls_back_to(lambda: (False, _zero(), _zero()))
def get_angle_array_average(angles: ArrayLike) -> tuple[bool, float, float]:
    """(ok, mean angle, strength). Refuses angles that cancel, or are not finite."""
    mean = stats.circular_mean(row_list("angles", angles))
    require(np.isfinite(mean.angle))
    return True, mean.angle, mean.strength


@falls_back_to(_refusal)
def get_weighted_float_array_average(values: ArrayLike, weights: ArrayLike) -> tuple[bool, float]:
    """(ok, mean). Refuses unequal counts, a value that is not finite, and no usable weight."""
    values, weights = row_list("values", values), row_list("weights", weights)
    require(len(values) == len(weights))
    return True, stats.weighted_mean(finite(values), weights)


@falls_back_to(lambda: (False, np.zeros(3)))
def get_weighted_vector_array_average(
    values: PointsLike, weights: ArrayLike
) -> tuple[bool, FloatArray]:
    """(ok, mean). Refuses unequal counts, a vector that is not finite, and no usable weight."""
    values, weights = row_list("values", locations_of(values), 3), row_list("weights", weights)
    require(len(values) == len(weights))
    return True, stats.weighted_mean(finite(values), weights)


@falls_back_to(_no_array)
def normalize_float_array_to_range(
    values: ArrayLike, output_minimum: float, output_maximum: float
) -> tuple[bool, FloatArray]:
    """(ok, values mapped onto a range). Refuses whatever is not finite."""
    values = row_list("values", values)
    low = _core.as_number("output_minimum", output_minimum)
    high = _core.as_number("output_maximum", output_maximum)
    return True, finite(stats.normalize(values, low, high))


@falls_back_to(_no_array)
def normalize_weights(weights: ArrayLike) -> tuple[bool, FloatArray]:
    """(ok, weights that sum to 1). Refuses if none is positive and finite."""
    return True, stats.normalize_weights(row_list("weights", weights))


def get_float_array_percentile(
    values: ArrayLike, percentile: ArrayLike
) -> tuple[Flags, FloatArray]:
    """(ok, the value that far through the sorted ones). Refuses whatever is not finite."""
    values, percents = row_list("values", values), within_limit("percentile", percentile)
    ok = np.isfinite(percents) & (
        len(values) > 0 and np.isfinite(within_limit("values", values)).all()
    )
    found = stats.percentile(values, np.where(ok, percents, 0)) if ok.any() else 0.0
    return plain(ok), np.where(ok, found, 0.0)[()]


@falls_back_to(_refusal)
def get_float_array_root_mean_square(values: ArrayLike) -> tuple[bool, float]:
    """(ok, root mean square). Refuses whatever is not finite."""
    return True, finite(stats.rms(row_list("values", values)))
