"""Angles, steps and falloffs."""

import math

from .common import clamp, guarded


@guarded(0.0)
def delta_angle(from_, to):
    if math.isinf(to - from_):
        return 0.0
    delta = math.fmod(to - from_, 360)
    return delta - 360 if delta > 180 else delta + 360 if delta <= -180 else delta


@guarded(0.0)
def lerp_angle(a, b, alpha):
    return a + delta_angle(a, b) * alpha


@guarded(0.0)
def ping_pong(value, minimum=0.0, maximum=1.0):
    low, high = sorted((float(minimum), float(maximum)))
    if low == high:
        return low
    return high - abs((value - low) % (2 * (high - low)) - (high - low))


@guarded(0.0)
def smooth_step(value, minimum=0.0, maximum=1.0):
    t = _progress(value, *sorted((minimum, maximum)))
    return 3 * t**2 - 2 * t**3


@guarded(0.0)
def smoother_step(value, minimum=0.0, maximum=1.0):
    t = _progress(value, *sorted((minimum, maximum)))
    return 6 * t**5 - 15 * t**4 + 10 * t**3


def _progress(value, low, high):
    return float(value >= low) if low == high else clamp((value - low) / (high - low), 0.0, 1.0)


@guarded(0.0)
def range_falloff(distance, inner_radius, outer_radius, falloff_exponent=1.0):
    inner, outer = sorted((max(inner_radius, 0), max(outer_radius, 0)))
    if distance <= inner:
        return 1.0
    if distance >= outer:
        return 0.0
    return (1 - (distance - inner) / (outer - inner)) ** max(falloff_exponent, 0)
