"""Quaternions (x, y, z, w), by Unreal's rules. A row that is not finite, or zero, gives NaN."""

from . import _core
from ._types import ArrayLike, FloatArray

__all__ = ["from_rotator", "to_rotator"]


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
