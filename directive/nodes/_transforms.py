"""Nodes that make transforms of arrays, and sample paths through them."""

from __future__ import annotations

import numpy as np

from .. import _core, path
from .._core import ParameterError
from .._model.transforms import Transforms, parts_of
from .._support.checks import locations_of, row_list
from .._support.limits import within_limit
from .._support.types import ArrayLike, FloatArray, PointsLike
from ._support import (
    ONE,
    UP,
    ZERO,
    falls_back_to,
    finite,
    no_transforms,
    or_zero,
    placed,
    transform_list,
)


@falls_back_to(no_transforms)
def locations_to_transforms(
    locations: PointsLike, rotation: ArrayLike = ZERO, scale: ArrayLike = ONE
) -> Transforms:
    """A transform at each location, with one rotation and scale; none unless all is finite."""
    copy = _core.copy_as_doubles("locations", row_list("locations", locations_of(locations), 3))
    return finite(placed(copy, rotation, scale, "rotation"))


@falls_back_to(no_transforms)
def locations_to_facing_transforms(
    locations: PointsLike,
    target: PointsLike,
    up_direction: ArrayLike = UP,
    rotation_offset: ArrayLike = ZERO,
    scale: ArrayLike = ONE,
    face_away: bool = False,
) -> Transforms:
    """A transform at each location that faces a target; none if anything is invalid."""
    transforms = Transforms.facing(
        row_list("locations", locations_of(locations), 3),
        _core.as_point("target", target),
        up=_core.as_vector("up_direction", up_direction),
        away=_core.as_flag("face_away", face_away),
        rotation_offset=rotation_offset,
        scale=_core.as_vector("scale", scale),
    )
    return finite(transforms)


@falls_back_to(lambda: (False, no_transforms()))
def make_transforms_from_arrays(
    locations: PointsLike, rotations: ArrayLike, scales: ArrayLike
) -> tuple[bool, Transforms]:
    """(ok, transforms) of N locations and 0, 1 or N rotations and scales, all finite."""
    return True, finite(Transforms.from_arrays(locations, rotations, scales))


def sample_location_array(
    locations: PointsLike, alpha: ArrayLike, closed_loop: bool = False
) -> FloatArray:
    """The location `alpha` of the way along a path; zero if it is empty, or not all finite."""
    closed = _core.as_flag("closed_loop", closed_loop)
    try:
        return or_zero(
            path.sample(row_list("locations", locations_of(locations), 3), alpha, closed=closed)
        )
    except ParameterError:
        return np.zeros((*within_limit("alpha", alpha).shape, 3))


def sample_transform_array(
    transforms: Transforms, alpha: ArrayLike, closed_loop: bool = False
) -> Transforms:
    """The transform `alpha` of the way along a path; the identity if empty, or not all finite."""
    alpha, closed = within_limit("alpha", alpha), _core.as_flag("closed_loop", closed_loop)
    try:
        found = path.sample(transform_list("transforms", transforms), alpha, closed=closed)
    except ParameterError:
        return Transforms(np.zeros((*alpha.shape, 3)))
    usable = np.isfinite(alpha)[..., None]
    if usable.all():
        return found
    pairs = zip(parts_of(found), parts_of(Transforms(ZERO)), strict=True)
    return Transforms(*(np.where(usable, part, identity) for part, identity in pairs))
