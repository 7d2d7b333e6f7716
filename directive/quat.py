"""Quaternions (x, y, z, w), by Unreal's rules.

A quaternion may have any length but zero, and results have unit length. Leading axes broadcast. A
row that is not finite, or zero, gives NaN.
"""

from __future__ import annotations

from . import _core
from ._support.types import ArrayLike, FloatArray

__all__ = ["from_rotator", "inverse", "multiply", "rotate", "slerp", "to_rotator"]


def from_rotator(rotators: ArrayLike, *, out: FloatArray | None = None) -> FloatArray:
    """Convert (pitch, yaw, roll) in degrees, shape (..., 3), to unit quaternions, shape (..., 4).

    Examples
    --------
    >>> from_rotator((0, 180, 0)).tolist()
    [0.0, 0.0, 1.0, 0.0]
    """
    return _core.quat_from_rotator(rotators, out)


def to_rotator(quaternions: ArrayLike, *, out: FloatArray | None = None) -> FloatArray:
    """Convert quaternions of any length, shape (..., 4), to (pitch, yaw, roll), shape (..., 3).

    Pitch is within 90 degrees either way, and yaw and roll within 180. Past 89.919 degrees, pitch
    snaps to 90 and roll is 0, as in Unreal 5.7.

    Examples
    --------
    >>> to_rotator((0, 0, 1, 1)).round(9).tolist()
    [0.0, 90.0, 0.0]
    """
    return _core.quat_to_rotator(quaternions, out)


def multiply(a: ArrayLike, b: ArrayLike, *, out: FloatArray | None = None) -> FloatArray:
    """Compose rotations, shape (..., 4). As in the engine's `A * B`, **b acts first**.

    Examples
    --------
    >>> yaw, pitch = from_rotator([(0, 90, 0), (30, 0, 0)])
    >>> (to_rotator(multiply(yaw, pitch)).round(9) + 0).tolist()
    [30.0, 90.0, 0.0]
    """
    return _core.quat_multiply(a, b, out)


def inverse(quaternions: ArrayLike, *, out: FloatArray | None = None) -> FloatArray:
    """Return the rotations that undo these, shape (..., 4).

    Examples
    --------
    >>> inverse((0, 0, 0.6, 0.8)).tolist()
    [0.0, 0.0, -0.6, 0.8]
    """
    return _core.quat_inverse(quaternions, out)


def rotate(
    quaternions: ArrayLike, vectors: ArrayLike, *, out: FloatArray | None = None
) -> FloatArray:
    """Turn vectors, shape (..., 3), by quaternions, shape (..., 4).

    Examples
    --------
    >>> rotate(from_rotator((30, 0, 0)), (100, 0, 0)).round(1).tolist()
    [86.6, 0.0, 50.0]
    """
    return _core.quat_rotate(quaternions, vectors, out)


def slerp(
    start: ArrayLike, end: ArrayLike, alpha: ArrayLike, *, out: FloatArray | None = None
) -> FloatArray:
    """Turn from one rotation towards another at an even rate, by the shorter way.

    Like the engine, this blends in a straight line between rotations within 1.6 degrees.

    Parameters
    ----------
    start, end
        Shape (..., 4).
    alpha
        Shape (...). 0 gives `start` and 1 `end`; it is not clamped.

    Examples
    --------
    >>> turns = slerp((0, 0, 0, 1), from_rotator((0, 80, 0)), [0.25, 1.5])
    >>> to_rotator(turns)[:, 1].round(9).tolist()
    [20.0, 120.0]
    """
    return _core.quat_slerp(start, end, alpha, out)
