"""Nodes on numbers."""

from __future__ import annotations

from .. import scalar
from .._support.types import ArrayLike, FloatArray
from ._support import batch, or_zero


def delta_angle(from_: ArrayLike, to: ArrayLike) -> FloatArray:
    """The shortest turn between two angles, above -180 and up to 180; 0 unless both are finite."""
    return or_zero(scalar.delta_angle(*batch(0, 0, from_=from_, to=to)))


def lerp_angle(a: ArrayLike, b: ArrayLike, alpha: ArrayLike) -> FloatArray:
    """`a` plus `alpha` times the shortest turn to `b`; 0 unless all are finite."""
    return or_zero(scalar.lerp_angle(*batch(0, 0, 0, a=a, b=b, alpha=alpha)))


def ping_pong(value: ArrayLike, minimum: ArrayLike = 0.0, maximum: ArrayLike = 1.0) -> FloatArray:
    """A value folded to and fro between two bounds; 0 unless all are finite."""
    return or_zero(scalar.ping_pong(value, minimum, maximum))


def smooth_step(value: ArrayLike, minimum: ArrayLike = 0.0, maximum: ArrayLike = 1.0) -> FloatArray:
    """A cubic rise from 0 to 1 between two bounds; 0 unless all are finite."""
    return or_zero(scalar.smooth_step(value, minimum, maximum))


def smoother_step(
    value: ArrayLike, minimum: ArrayLike = 0.0, maximum: ArrayLike = 1.0
) -> FloatArray:
    """A quintic rise from 0 to 1 between two bounds; 0 unless all are finite."""
    return or_zero(scalar.smoother_step(value, minimum, maximum))


def range_falloff(
    distance: ArrayLike,
    inner_radius: ArrayLike,
    outer_radius: ArrayLike,
    falloff_exponent: ArrayLike = 1.0,
) -> FloatArray:
    """A fade from 1 at the inner radius to 0 at the outer; 0 unless all are finite."""
    fade = {"distance": distance, "inner_radius": inner_radius, "outer_radius": outer_radius}
    *arrays, exponent = batch(0, 0, 0, 0, **fade, falloff_exponent=falloff_exponent)
    return or_zero(scalar.range_falloff(*arrays, exponent=exponent))


def round_to_decimals(value: ArrayLike, decimals: ArrayLike) -> FloatArray:
    """A value rounded to 0 to 10 places, with halves away from zero."""
    return scalar.round_to_decimals(value, decimals)
