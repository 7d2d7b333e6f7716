"""Penner's back, elastic and bounce curves, which the engine's own Ease node lacks, and linear.

Alphas are clamped to the range 0 to 1, and give exactly the start and the end there. In between,
the back and elastic curves overshoot. Whatever is not finite gives NaN.
"""

from __future__ import annotations

from typing import Literal, TypeAlias, cast, overload

import numpy as np

from . import _core
from ._model.instances import Instances, transforms_of
from ._model.rotator import Rotator
from ._model.transforms import Transforms, interpolate, refuse_out
from ._support.checks import common_shape, locations_of, rows
from ._support.types import ArrayLike, FloatArray, PointsLike

__all__ = ["Kind", "blend", "curve", "rotators"]

Kind: TypeAlias = Literal[
    "back_in",
    "back_out",
    "back_in_out",
    "elastic_in",
    "elastic_out",
    "elastic_in_out",
    "bounce_in",
    "bounce_out",
    "bounce_in_out",
    "linear",
]
"""An "in" curve has its effect at the start, and an "out" curve at the end."""


def curve(alpha: ArrayLike, kind: Kind, *, out: FloatArray | None = None) -> FloatArray:
    """Ease alphas of any shape.

    Examples
    --------
    >>> curve([0, 0.5, 1, 7], "back_out").round(3).tolist()
    [0.0, 1.088, 1.0, 1.0]
    """
    return _core.ease_curve(alpha, kind, out)


@overload
def blend(
    start: Transforms | Instances, end: Transforms | Instances, alpha: ArrayLike, kind: Kind
) -> Transforms: ...
@overload
def blend(
    start: ArrayLike, end: PointsLike, alpha: ArrayLike, kind: Kind, *, out: FloatArray | None = ...
) -> FloatArray: ...
@overload
def blend(
    start: PointsLike, end: ArrayLike, alpha: ArrayLike, kind: Kind, *, out: FloatArray | None = ...
) -> FloatArray: ...
def blend(
    start: PointsLike,
    end: PointsLike,
    alpha: ArrayLike,
    kind: Kind,
    *,
    out: FloatArray | None = None,
) -> FloatArray | Transforms:
    """Ease from `start` to `end`: numbers, vectors, colours or `Transforms`.

    Rotations, those of `Transforms` and a `Rotator` alike, take the shorter way. All else moves in
    a straight line. `Instances` count as their transforms, and opposite an array both count as
    their locations.

    Parameters
    ----------
    alpha
        One for all, or one for each element: shape (N,) for N numbers, rows or transforms. A single
        vector or colour with M alphas gives M rows. Write it as a row, shape (1, 3), if M may be
        its length: three numbers with three alphas take one each.

    Examples
    --------
    >>> blend(10, 20, 0.5, "bounce_out").round(3).tolist()
    17.656
    >>> blend([(0, 0, 0), (0, 50, 0)], (100, 50, 0), [0.25, 0.5], "linear").tolist()
    [[25.0, 12.5, 0.0], [50.0, 50.0, 0.0]]
    """
    if isinstance(start, _core.Located) and isinstance(end, _core.Located):
        refuse_out(out)
        return interpolate(transforms_of(start), transforms_of(end), curve(alpha, kind))
    if isinstance(start, Rotator) or isinstance(end, Rotator):
        return rotators(cast(ArrayLike, start), cast(ArrayLike, end), alpha, kind, out=out)

    start = _core.as_array("start", locations_of(start))
    end = _core.as_array("end", locations_of(end))
    eased = curve(alpha, kind)
    if _is_one_a_row(np.shape(eased), common_shape(start=start.shape, end=end.shape)):
        eased = eased[..., None]
    return _core.scalar_mix(start, end, eased, out)


def rotators(
    start: ArrayLike, end: ArrayLike, alpha: ArrayLike, kind: Kind, *, out: FloatArray | None = None
) -> FloatArray:
    """Ease between rotations by the shorter way, and return (pitch, yaw, roll), shape (..., 3).

    Parameters
    ----------
    start, end
        Rotators, shape (..., 3), or quaternions, shape (..., 4).
    alpha
        Shape (...).

    Examples
    --------
    >>> rotators((0, 170, 0), (0, -150, 0), [0, 0.5], "linear")[:, 1].round(9).tolist()
    [170.0, -170.0]
    """
    first = _core.quat_from_rotation(rows("start", start, 3, 4))
    second = _core.quat_from_rotation(rows("end", end, 3, 4))
    return _core.quat_to_rotator(_core.quat_slerp(first, second, curve(alpha, kind), None), out)


def _is_one_a_row(alphas: tuple[int, ...], values: tuple[int, ...]) -> bool:
    """Whether the values' last axis holds components, and the alphas lack it."""
    if not alphas or not values:
        return False
    if len(alphas) < len(values):
        return True
    has_components = alphas[-1] == values[-1] or (alphas[-1] == 1 and len(alphas) > 1)
    return 2 <= values[-1] <= 4 and not has_components
