"""Nodes that draw. A radius that is zero or not finite gives zero, and draws nothing."""

from __future__ import annotations

from collections.abc import Callable

from .. import _core, random
from .._support.checks import common_shape, require_type
from .._support.types import ArrayLike, FloatArray
from ..random._stream import RandomStream
from ._support import falls_back_to, or_zero


@falls_back_to(lambda: -1)
def get_random_index_from_weights(weights: ArrayLike) -> int:
    """An index, in proportion to its weight; -1 if none is positive and finite."""
    return int(random.weighted_index(weights))


@falls_back_to(lambda: -1)
def get_random_index_from_weights_from_stream(stream: RandomStream, weights: ArrayLike) -> int:
    """An index, in proportion to its weight; -1, without a draw, if none is positive and finite."""
    return int(random.weighted_index(weights, rng=_checked(stream)))


def random_point_in_circle(radius: ArrayLike) -> FloatArray:
    """A 2D point, evenly over a disc."""
    return _drawn(random.in_circle, None, radius=radius)


def random_point_in_circle_from_stream(stream: RandomStream, radius: ArrayLike) -> FloatArray:
    """A 2D point, evenly over a disc, from two draws."""
    return _drawn(random.in_circle, _checked(stream), radius=radius)


def random_point_in_annulus(inner_radius: ArrayLike, outer_radius: ArrayLike) -> FloatArray:
    """A 2D point, evenly between two circles."""
    return _drawn(random.in_annulus, None, inner_radius=inner_radius, outer_radius=outer_radius)


def random_point_in_annulus_from_stream(
    stream: RandomStream, inner_radius: ArrayLike, outer_radius: ArrayLike
) -> FloatArray:
    """A 2D point, evenly between two circles, from two draws."""
    return _drawn(
        random.in_annulus, _checked(stream), inner_radius=inner_radius, outer_radius=outer_radius
    )


def random_point_in_sphere(radius: ArrayLike) -> FloatArray:
    """A point, evenly within a ball."""
    return _drawn(random.in_sphere, None, radius=radius)


def random_point_in_sphere_from_stream(stream: RandomStream, radius: ArrayLike) -> FloatArray:
    """A point, evenly within a ball, from three draws a try."""
    return _drawn(random.in_sphere, _checked(stream), radius=radius)


def _checked(stream: RandomStream) -> RandomStream:
    return require_type("stream", stream, RandomStream)


def _drawn(
    draw: Callable[..., FloatArray], stream: RandomStream | None, **radii: ArrayLike
) -> FloatArray:
    """Single radii go in as batches of one, in which one that is not finite is no error."""
    given = {name: _core.as_array(name, value) for name, value in radii.items()}
    common_shape(**{name: array.shape for name, array in given.items()})
    return or_zero(draw(*(array[..., None] for array in given.values()), rng=stream)[..., 0, :])
