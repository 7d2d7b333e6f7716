"""Nodes on Perlin noise."""

from __future__ import annotations

from .. import _core, noise
from .._model.transforms import Transforms
from .._support.checks import locations_of, row_list, rows
from .._support.types import ArrayLike, FloatArray, PointsLike
from ._support import (
    UP,
    ZERO,
    Checked,
    falls_back_to,
    finite,
    no_points,
    no_transforms,
    transform_list,
    xy_of,
)


def perlin_noise_2d(position: PointsLike) -> FloatArray:
    """The engine's noise, from -1 to 1. It is 0 at whole numbers."""
    return noise.perlin(rows("position", xy_of(position), 2))


def perlin_noise_3d(position: PointsLike) -> FloatArray:
    """The engine's noise, from -1 to 1. It is 0 at whole numbers."""
    return noise.perlin(rows("position", locations_of(position), 3))


@falls_back_to(no_points)
def offset_locations_by_noise(
    locations: PointsLike,
    noise_scale: float,
    amplitude: float,
    direction: ArrayLike = UP,
    noise_offset: ArrayLike = ZERO,
) -> FloatArray:
    """Locations moved along a direction by the noise there; none if anything is invalid."""
    locations = row_list("locations", locations_of(locations), 3)
    return _offset(locations, noise_scale, amplitude, direction, noise_offset)


@falls_back_to(no_transforms)
def offset_transforms_by_noise(
    transforms: Transforms,
    noise_scale: float,
    amplitude: float,
    direction: ArrayLike = UP,
    noise_offset: ArrayLike = ZERO,
) -> Transforms:
    """Transforms moved along a direction by the noise there; none if anything is invalid."""
    transforms = transform_list("transforms", transforms)
    return _offset(transforms, noise_scale, amplitude, direction, noise_offset)


def _offset(
    given: Checked, scale: float, amplitude: float, direction: ArrayLike, shift: ArrayLike
) -> Checked:
    scale, shift = _core.as_number("noise_scale", scale), _core.as_vector("noise_offset", shift)
    return finite(noise.offset(given, scale, amplitude, direction=direction, shift=shift))
