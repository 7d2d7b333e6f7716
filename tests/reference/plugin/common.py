"""What all the twin's topics share: fallbacks, directions and rounding."""

import copy
import dataclasses
import functools
import inspect
import math

import numpy as np

CAP = 1_000_000
EPSILON = 2.0**-52
PI_32 = float(np.float32(math.pi))
ZERO, ONE, UP = (0, 0, 0), (1, 1, 1), (0, 0, 1)
NO_POINTS = np.empty((0, 3))


class Refused(Exception):
    """Ends a guarded node with its fallback."""


def require(condition):
    if not condition:
        raise Refused


def finite(value):
    """Whether every number in an argument or a result is finite."""
    if dataclasses.is_dataclass(value):
        value = list(vars(value).values())
    if isinstance(value, list | tuple):
        return all(map(finite, value))
    return not isinstance(value, float | np.floating | np.ndarray) or np.isfinite(value).all()


def guarded(fallback):
    """Give `fallback` when a requirement fails, or an argument or the result is not finite.

    Weights are exempt, since a bad one only counts as zero.
    """

    def decorate(node):
        signature = inspect.signature(node)

        @functools.wraps(node)
        def checked(*args, **kwargs):
            given = signature.bind(*args, **kwargs).arguments
            try:
                require(all(finite(given[name]) for name in given if name != "weights"))
                with np.errstate(all="ignore"):
                    result = node(*args, **kwargs)
                require(finite(result))
            except Refused:
                return copy.deepcopy(fallback)
            return result

        return checked

    return decorate


def floats(value):
    return np.array(value, float)


def clamp(value, low, high):
    return min(max(value, low), high)


def mix(a, b, t):
    return a + t * (b - a)


def nearest(value):
    """The nearest integer, with halves going away from zero."""
    whole = math.trunc(value)
    return whole + int(math.copysign(abs(value - whole) >= 0.5, value))


def shrunk(vector):
    """The vector over its largest component, so that squaring it is safe. Refuses zero."""
    largest = np.abs(floats(vector)).max()
    require(0 < largest < math.inf)
    return floats(vector) / largest


def unit(vector):
    return shrunk(vector) / math.hypot(*shrunk(vector))


def spread(start, end, count, include_ends):
    """Evenly spaced numbers or points; a lone one takes the middle."""
    if include_ends and count > 1:
        return [start, *(mix(start, end, i / (count - 1)) for i in range(1, count - 1)), end]
    return [mix(start, end, (i + 1) / (count + 1)) for i in range(count)]
