"""Penner's back, elastic and bounce curves, and blends by them."""

import math

from .common import NO_POINTS, PI_32, floats, guarded, mix, require
from .quat import quaternion, rotator, slerp
from .transform import blend


def _back(t, overshoot=1.70158):
    return (overshoot + 1) * t**3 - overshoot * t**2


def _elastic(t, period=0.3):
    return 2 ** (10 * (t - 1)) * math.cos(2 * PI_32 * (1 - t) / period)


def _bounce(t):
    u = 2.75 * (1 - t)
    arcs = (1, 0, 0), (2, 1.5, 3 / 4), (2.5, 2.25, 15 / 16), (math.inf, 2.625, 63 / 64)
    return 1 - next((u - middle) ** 2 + floor for end, middle, floor in arcs if u < end)


def _out(curve):
    return lambda t: 1 - curve(1 - t)


def _in_out(curve, *shape):
    return lambda t: curve(2 * t, *shape) / 2 if t < 0.5 else 1 - curve(2 - 2 * t, *shape) / 2


CURVES = {
    "back_in": _back,
    "back_out": _out(_back),
    "back_in_out": _in_out(_back, 1.70158 * 1.525),
    "elastic_in": _elastic,
    "elastic_out": _out(_elastic),
    "elastic_in_out": _in_out(_elastic, 0.45),
    "bounce_in": _bounce,
    "bounce_out": _out(_bounce),
    "bounce_in_out": _in_out(_bounce),
    "linear": float,
}


def ease_alpha(alpha, ease_type):
    if 0 < alpha < 1:
        return CURVES.get(ease_type, float)(alpha)
    return 0.0 if alpha <= 0 else 1.0


def ease_float(a, b, alpha, ease_type):
    return mix(a, b, ease_alpha(alpha, ease_type))


def ease_vector(a, b, alpha, ease_type):
    return mix(floats(a), floats(b), ease_alpha(alpha, ease_type))


def ease_color(a, b, alpha, ease_type):
    return mix(floats(a), floats(b), ease_alpha(alpha, ease_type))


def ease_rotator(a, b, alpha, ease_type):
    return rotator(slerp(quaternion(a), quaternion(b), ease_alpha(alpha, ease_type)))


def ease_transform(a, b, alpha, ease_type):
    return blend(a, b, ease_alpha(alpha, ease_type))


def _rows(starts, ends, alpha, alphas):
    require(0 < len(starts) == len(ends) and len(alphas) in (0, len(starts)))
    return zip(starts, ends, alphas if len(alphas) else [alpha] * len(starts), strict=True)


@guarded(NO_POINTS)
def ease_location_arrays(from_, to, alpha, ease_type, per_element_alphas):
    rows = _rows(from_, to, alpha, per_element_alphas)
    return floats([ease_vector(*row, ease_type) for row in rows])


@guarded([])
def ease_transform_arrays(from_, to, alpha, ease_type, per_element_alphas):
    return [ease_transform(*row, ease_type) for row in _rows(from_, to, alpha, per_element_alphas)]
