"""Single quaternions, as (x, y, z, w)."""

import math

import numpy as np

from .. import twins
from .common import floats, unit

IDENTITY = (0, 0, 0, 1)


def quaternion(rotation):
    """From a rotator, a quaternion of any length, or None."""
    rotation = floats(IDENTITY if rotation is None else rotation)
    with np.errstate(invalid="ignore"):
        if len(rotation) == 3:
            return twins.quaternion(rotation)
        return rotation / math.hypot(*rotation)


def rotator(q):
    x, y, z, w = q
    lift = z * x - w * y
    if abs(lift) > 0.4999995:
        sign = math.copysign(1, lift)
        yaw = math.degrees(2 * sign * math.atan2(x, w))
        return floats((90 * sign, 180 - (180 - yaw) % 360, 0))
    yaw = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
    roll = math.atan2(-2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
    return np.degrees((math.asin(2 * lift), yaw, roll))


def product(*factors):
    """The Hamilton product: the last factor acts first."""
    x, y, z, w = IDENTITY
    for factor in factors:
        x, y, z, w = floats([(w, -z, y, x), (z, w, -x, y), (-y, x, w, z), (-x, -y, -z, w)]) @ factor
    return floats((x, y, z, w))


def look(forward, up):
    """The rotation that takes X to `forward`, and Z as near to `up` as it can."""
    if math.hypot(*forward) < 1e-4:
        return floats(IDENTITY)
    x, up = unit(forward), unit(up)
    if abs(abs(x @ up) - 1) <= 1e-8:
        up = (0, 0, 1) if abs(x[2]) < 0.9999 else (1, 0, 0)
    y = unit(np.cross(up, x))
    z = np.cross(x, y)
    # Each row is the quaternion times four of one of its components; the longest is the safest.
    multiples = [
        (1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]),
        (x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]),
        (x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]),
        (y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]),
    ]
    return unit(multiples[np.argmax(np.diag(multiples))])


def _along_arc(a, b, t):
    angle = math.acos(np.clip(a @ b, -1, 1))
    if angle < 1e-4:
        return a
    return (math.sin((1 - t) * angle) * a + math.sin(t * angle) * b) / math.sin(angle)


def _along_short_arc(a, b, t):
    if a @ b < 0:
        b = -b
    return (1 - t) * a + t * b if a @ b >= 0.9999 else _along_arc(a, b, t)


def slerp(a, b, t):
    return quaternion(_along_short_arc(a, b, t))


def squad(a, a_control, b_control, b, t):
    outer, inner = _along_short_arc(a, b, t), _along_arc(a_control, b_control, t)
    return quaternion(_along_arc(outer, inner, 2 * t * (1 - t)))


def squad_control(before, q, after):
    inverse = q * (-1, -1, -1, 1)
    turn = -(_log(product(inverse, before)) + _log(product(inverse, after))) / 2
    angle = math.hypot(*turn)
    return product(q, (*(turn * np.sinc(angle / math.pi)), math.cos(angle)))


def _log(q):
    angle = math.acos(np.clip(q[3], -1, 1))
    return q[:3] if math.sin(angle) < 1e-8 else q[:3] * angle / math.sin(angle)
