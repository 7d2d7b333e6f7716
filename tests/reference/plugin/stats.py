"""Statistics of one array."""

import math

import numpy as np

from .common import clamp, floats, guarded, mix, require

NO_VALUES = np.empty(0)


def usable(weights):
    return floats([weight if 0 < weight < math.inf else 0 for weight in weights])


def _shares(weights):
    weights = usable(weights)
    require(weights.any())
    weights /= weights.max()
    return weights / weights.sum()


def get_float_array_sum(values):
    return sum(map(float, values), 0.0)


def get_float_array_average(values):
    return get_float_array_sum(values) / max(len(values), 1)


def get_float_array_median(values):
    ordered = sorted(map(float, values)) or [0.0]
    if any(map(math.isnan, ordered)):
        return math.nan
    return get_float_array_average(ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1])


def get_float_array_standard_deviation(values):
    mean = get_float_array_average(values)
    gaps = [float(value) - mean for value in values]
    return math.sqrt(get_float_array_average([gap * gap for gap in gaps]))


def get_int_array_sum(values):
    return sum(map(int, values))


def get_int_array_average(values):
    return get_float_array_average(values)


def get_int_array_median(values):
    return get_float_array_median(values)


def get_int_array_standard_deviation(values):
    return get_float_array_standard_deviation(values)


@guarded((False, 0.0, 0.0))
def get_angle_array_average(angles):
    radians = np.radians(np.fmod(angles, 360))
    x, y = get_float_array_average(np.cos(radians)), get_float_array_average(np.sin(radians))
    require(math.hypot(x, y) > 1e-8)
    return True, math.degrees(math.atan2(y, x)), min(math.hypot(x, y), 1.0)


@guarded((False, 0.0))
def get_weighted_float_array_average(values, weights):
    require(len(values) == len(weights))
    return True, _shares(weights) @ floats(values)


@guarded((False, np.zeros(3)))
def get_weighted_vector_array_average(values, weights):
    require(len(values) == len(weights))
    return True, _shares(weights) @ floats(values)


@guarded((False, NO_VALUES))
def normalize_float_array_to_range(values, output_minimum, output_maximum):
    require(len(values))
    above = floats(values) - min(values)
    return True, mix(output_minimum, output_maximum, above / (above.max() or 1))


@guarded((False, NO_VALUES))
def normalize_weights(weights):
    return True, _shares(weights)


@guarded((False, 0.0))
def get_float_array_percentile(values, percentile):
    require(len(values))
    ordered, place = sorted(map(float, values)), (len(values) - 1) * clamp(percentile, 0, 100) / 100
    return True, mix(ordered[math.floor(place)], ordered[math.ceil(place)], place % 1)


@guarded((False, 0.0))
def get_float_array_root_mean_square(values):
    require(len(values))
    return True, math.hypot(*values) / math.sqrt(len(values))
