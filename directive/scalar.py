"""Functions of numbers. All arguments broadcast, and one that is not finite gives NaN there."""

from __future__ import annotations

from . import _core
from ._support.checks import integers
from ._support.types import ArrayLike, FloatArray, PointsLike

__all__ = [
    "delta_angle",
    "finterp_to",
    "lerp_angle",
    "ping_pong",
    "range_falloff",
    "round_to_decimals",
    "smooth_step",
    "smoother_step",
    "vinterp_to",
]


def delta_angle(start: ArrayLike, end: ArrayLike, *, out: FloatArray | None = None) -> FloatArray:
    """The shortest turn from one angle to another, in degrees above -180 and up to 180.

    Examples
    --------
    >>> delta_angle(350, [10, 170, 340]).tolist()
    [20.0, 180.0, -10.0]
    """
    return _core.scalar_delta_angle(start, end, out)


def lerp_angle(
    start: ArrayLike, end: ArrayLike, alpha: ArrayLike, *, out: FloatArray | None = None
) -> FloatArray:
    """`start` plus `alpha` times the shortest turn to `end`, in degrees, unclamped and unwrapped.

    Examples
    --------
    >>> lerp_angle(350, 10, [0.25, 1, 2]).tolist()
    [355.0, 370.0, 390.0]
    """
    return _core.scalar_lerp_angle(start, end, alpha, out)


def ping_pong(
    value: ArrayLike,
    minimum: ArrayLike = 0.0,
    maximum: ArrayLike = 1.0,
    *,
    out: FloatArray | None = None,
) -> FloatArray:
    """Fold a value to and fro between two bounds, which may be reversed or equal.

    Examples
    --------
    >>> ping_pong([-3, 4, 12, 21], 0, 10).tolist()
    [3.0, 4.0, 8.0, 1.0]
    """
    return _core.scalar_ping_pong(value, minimum, maximum, out)


def smooth_step(
    value: ArrayLike,
    minimum: ArrayLike = 0.0,
    maximum: ArrayLike = 1.0,
    *,
    out: FloatArray | None = None,
) -> FloatArray:
    """Rise from 0 at the lower bound to 1 at the higher, along a cubic with level ends.

    The order of the bounds does not matter. If they are equal, the result is 1 from there up.

    Examples
    --------
    >>> smooth_step([-5, 25, 50, 200], 0, 100).tolist()
    [0.0, 0.15625, 0.5, 1.0]
    """
    return _core.scalar_smooth_step(value, minimum, maximum, out)


def smoother_step(
    value: ArrayLike,
    minimum: ArrayLike = 0.0,
    maximum: ArrayLike = 1.0,
    *,
    out: FloatArray | None = None,
) -> FloatArray:
    """Like `smooth_step`, along a quintic whose ends have no curvature either.

    Examples
    --------
    >>> smoother_step([0.25, 0.5]).tolist()
    [0.103515625, 0.5]
    """
    return _core.scalar_smoother_step(value, minimum, maximum, out)


def range_falloff(
    distance: ArrayLike,
    inner_radius: ArrayLike,
    outer_radius: ArrayLike,
    *,
    exponent: ArrayLike = 1.0,
    out: FloatArray | None = None,
) -> FloatArray:
    """Fade from 1, at and within the inner radius, to 0 at the outer one.

    Parameters
    ----------
    distance, inner_radius, outer_radius
        Negative ones count as 0. The radii may be reversed or equal.
    exponent
        The straight fade is raised to this power. At 0 or less it stays 1 up to the outer radius.

    Examples
    --------
    >>> range_falloff([0, 150, 300], 100, 200, exponent=2).tolist()
    [1.0, 0.25, 0.0]
    """
    return _core.scalar_range_falloff(distance, inner_radius, outer_radius, exponent, out)


def round_to_decimals(
    value: ArrayLike, decimals: ArrayLike, *, out: FloatArray | None = None
) -> FloatArray:
    """Round halves away from zero, where `numpy.round` takes them to even.

    `decimals` is an integer, clamped to the range 0 to 10. Infinities pass through.

    Examples
    --------
    >>> round_to_decimals([0.125, -2.5], [2, 0]).tolist()
    [0.13, -3.0]
    """
    return _core.scalar_round_to_decimals(value, integers("decimals", decimals), out)


def finterp_to(
    current: ArrayLike,
    target: ArrayLike,
    dt: ArrayLike,
    speed: ArrayLike,
    *,
    out: FloatArray | None = None,
) -> FloatArray:
    """One step of the engine's FInterpTo, which covers `dt * speed` of the way, at most all of it.

    The result is the target if that is within 1e-4, or if the speed is not positive.

    Examples
    --------
    >>> finterp_to(0, 100, 0.125, [2, 20, 0]).tolist()
    [25.0, 100.0, 100.0]
    """
    return _core.scalar_finterp_to(current, target, dt, speed, out)


def vinterp_to(
    current: PointsLike,
    target: PointsLike,
    dt: ArrayLike,
    speed: ArrayLike,
    *,
    out: FloatArray | None = None,
) -> FloatArray:
    """One step of the engine's VInterpTo: `finterp_to` for vectors, shape (..., 3).

    As in the engine, it snaps from within 0.01, and `dt * speed` is a float32 product.

    Examples
    --------
    >>> vinterp_to((0, 0, 0), (100, 40, 0), 0.125, 2).tolist()
    [25.0, 10.0, 0.0]
    """
    return _core.scalar_vinterp_to(current, target, dt, speed, out)
