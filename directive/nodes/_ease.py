"""Nodes that ease. An unknown `ease_type` is linear, and a single value's NaN alpha counts as 1."""

from __future__ import annotations

from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from .. import _core, ease
from .._model.transforms import Transforms
from .._support.checks import (
    common_shape,
    locations_of,
    require_choice,
    require_type,
    row_list,
    rows,
)
from .._support.limits import within_limit
from .._support.types import ArrayLike, FloatArray, PointsLike
from ..ease import Kind
from ._support import falls_back_to, finite, no_points, no_transforms, require, transform_list


def ease_alpha(alpha: ArrayLike, ease_type: Kind) -> FloatArray:
    """An alpha, clamped to the range 0 to 1 and eased."""
    return ease.curve(_alphas(alpha), _kind(ease_type))


def ease_float(a: ArrayLike, b: ArrayLike, alpha: ArrayLike, ease_type: Kind) -> FloatArray:
    """A number eased from `a` to `b`."""
    a, b = _core.as_array("a", a)[..., None], _core.as_array("b", b)[..., None]
    return ease.blend(a, b, _for_rows(alpha, a, b), _kind(ease_type))[..., 0][()]


def ease_vector(a: PointsLike, b: PointsLike, alpha: ArrayLike, ease_type: Kind) -> FloatArray:
    """A vector eased from `a` to `b`."""
    a, b = rows("a", locations_of(a), 3), rows("b", locations_of(b), 3)
    return ease.blend(a, b, _for_rows(alpha, a, b), _kind(ease_type))


def ease_color(a: ArrayLike, b: ArrayLike, alpha: ArrayLike, ease_type: Kind) -> FloatArray:
    """A colour (R, G, B, A) eased from `a` to `b`. An overshoot is not clamped."""
    a, b = rows("a", a, 4), rows("b", b, 4)
    return ease.blend(a, b, _for_rows(alpha, a, b), _kind(ease_type))


def ease_rotator(a: ArrayLike, b: ArrayLike, alpha: ArrayLike, ease_type: Kind) -> FloatArray:
    """A rotator (pitch, yaw, roll) eased from `a` to `b` by the shorter way."""
    a, b, alphas = rows("a", a, 3, 4), rows("b", b, 3, 4), _alphas(alpha)
    common_shape(a=a.shape[:-1], b=b.shape[:-1], alpha=alphas.shape)
    return ease.rotators(a, b, alphas, _kind(ease_type))


def ease_transform(a: Transforms, b: Transforms, alpha: ArrayLike, ease_type: Kind) -> Transforms:
    """A transform eased from `a` to `b`."""
    a, b = require_type("a", a, Transforms), require_type("b", b, Transforms)
    alphas = _alphas(alpha)
    common_shape(a=a.shape, b=b.shape, alpha=alphas.shape)
    return ease.blend(a, b, alphas, _kind(ease_type))


@falls_back_to(no_points)
def ease_location_arrays(
    from_: PointsLike, to: PointsLike, alpha: float, ease_type: Kind, per_element_alphas: ArrayLike
) -> FloatArray:
    """Locations eased in pairs; none if the counts differ, or anything is not finite."""
    from_, to = row_list("from_", locations_of(from_), 3), row_list("to", locations_of(to), 3)
    alphas = _array_alphas(alpha, per_element_alphas, len(from_), len(to))
    return finite(ease.blend(from_, to, alphas, _kind(ease_type)))


@falls_back_to(no_transforms)
def ease_transform_arrays(
    from_: Transforms, to: Transforms, alpha: float, ease_type: Kind, per_element_alphas: ArrayLike
) -> Transforms:
    """Transforms eased in pairs; none if the counts differ, or anything is not finite."""
    from_, to = transform_list("from_", from_), transform_list("to", to)
    alphas = _array_alphas(alpha, per_element_alphas, len(from_), len(to))
    return finite(ease.blend(from_, to, alphas, _kind(ease_type)))


def _kind(ease_type: Kind) -> Kind:
    if not isinstance(ease_type, str):
        require_choice("ease_type", ease_type, get_args(Kind))
    return ease_type if ease_type in get_args(Kind) else "linear"


def _alphas(alpha: ArrayLike) -> NDArray[Any]:
    return np.asarray(np.fmax(np.fmin(within_limit("alpha", alpha), 1), 0))


def _for_rows(alpha: ArrayLike, a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """One alpha, or alphas with all the result's axes, so that no shape is ambiguous."""
    alphas = _alphas(alpha)
    shape = common_shape(a=a.shape[:-1], b=b.shape[:-1], alpha=alphas.shape)
    if not alphas.ndim:
        return alphas
    return alphas.reshape((1,) * (len(shape) - alphas.ndim) + alphas.shape + (1,))


def _array_alphas(alpha: float, each: ArrayLike, count: int, other_count: int) -> ArrayLike:
    alphas, shared = row_list("per_element_alphas", each), _core.as_number("alpha", alpha)
    require(count == other_count and len(alphas) in (0, count))
    return alphas if len(alphas) else shared
