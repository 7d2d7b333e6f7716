"""Nodes that ease. An unknown `ease_type` is linear, and a single value's NaN alpha counts as 1."""

from __future__ import annotations

from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from .. import _core, ease
from .._model.transforms import Transforms
from .._support.checks import common_shape, require_type, row_list, rows
from .._support.limits import within_limit
from .._support.types import ArrayLike, FloatArray
from ..ease import Kind
from ._support import finite, no_points, no_transforms, node, require, transform_list

_NAMES = {"start": "a", "end": "b", "kind": "ease_type"}


@node(**_NAMES)
def ease_alpha(alpha: ArrayLike, ease_type: Kind) -> FloatArray:
    """An alpha, clamped to the range 0 to 1 and eased."""
    return ease.curve(_alphas(alpha), _kind(ease_type))


@node(**_NAMES)
def ease_float(a: ArrayLike, b: ArrayLike, alpha: ArrayLike, ease_type: Kind) -> FloatArray:
    """A number eased from `a` to `b`."""
    a, b = _core.as_array("a", a)[..., None], _core.as_array("b", b)[..., None]
    return ease.blend(a, b, _for_rows(alpha, a, b), _kind(ease_type))[..., 0][()]


@node(**_NAMES)
def ease_vector(a: ArrayLike, b: ArrayLike, alpha: ArrayLike, ease_type: Kind) -> FloatArray:
    """A vector eased from `a` to `b`."""
    a, b = rows("a", a, 3), rows("b", b, 3)
    return ease.blend(a, b, _for_rows(alpha, a, b), _kind(ease_type))


@node(**_NAMES)
def ease_color(a: ArrayLike, b: ArrayLike, alpha: ArrayLike, ease_type: Kind) -> FloatArray:
    """A colour (R, G, B, A) eased from `a` to `b`. An overshoot is not clamped."""
    a, b = rows("a", a, 4), rows("b", b, 4)
    return ease.blend(a, b, _for_rows(alpha, a, b), _kind(ease_type))


@node(**_NAMES)
def ease_rotator(a: ArrayLike, b: ArrayLike, alpha: ArrayLike, ease_type: Kind) -> FloatArray:
    """A rotator (pitch, yaw, roll) eased from `a` to `b` by the shorter way."""
    return ease.rotators(a, b, _alphas(alpha), _kind(ease_type))


@node(**_NAMES)
def ease_transform(a: Transforms, b: Transforms, alpha: ArrayLike, ease_type: Kind) -> Transforms:
    """A transform eased from `a` to `b`."""
    return ease.blend(require_type("a", a, Transforms), b, _alphas(alpha), _kind(ease_type))


@node(no_points, **_NAMES)
def ease_location_arrays(
    from_: ArrayLike, to: ArrayLike, alpha: float, ease_type: Kind, per_element_alphas: ArrayLike
) -> FloatArray:
    """Locations eased in pairs; none if the counts differ, or anything is not finite."""
    from_, to = row_list("from_", from_, 3), row_list("to", to, 3)
    alphas = _array_alphas(alpha, per_element_alphas, len(from_), len(to))
    return finite(ease.blend(from_, to, alphas, _kind(ease_type)))


@node(no_transforms, **_NAMES)
def ease_transform_arrays(
    from_: Transforms, to: Transforms, alpha: float, ease_type: Kind, per_element_alphas: ArrayLike
) -> Transforms:
    """Transforms eased in pairs; none if the counts differ, or anything is not finite."""
    from_, to = transform_list("from_", from_), transform_list("to", to)
    alphas = _array_alphas(alpha, per_element_alphas, len(from_), len(to))
    return finite(ease.blend(from_, to, alphas, _kind(ease_type)))


def _kind(ease_type: Kind) -> Kind:
    return "linear" if isinstance(ease_type, str) and ease_type not in get_args(Kind) else ease_type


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
