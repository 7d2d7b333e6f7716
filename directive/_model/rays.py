"""Rays against a heightfield, and the pyramid of heights that it keeps for them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, TypeAlias

from .. import _core
from .._support.progress import reporting
from .._support.types import ArrayLike, BoolArray, FloatArray, PointsLike
from .hits import Hits
from .value import frozen

Progress: TypeAlias = Callable[[float], object] | None
Pyramid: TypeAlias = tuple[FloatArray, ArrayLike, ArrayLike, FloatArray, float]
"""The heights, origin and spacing, and what `_core.rays_pyramid` makes of them."""


class Ground(Protocol):
    """What rays need of a `Heightfield`."""

    heights: FloatArray
    origin: tuple[float, float, float]
    spacing: tuple[float, float]
    _pyramid: Pyramid  # unset until the first ray

    def _set(self, **attributes: object) -> None: ...


def raycast(
    ground: Ground,
    origins: PointsLike,
    directions: ArrayLike,
    max_distance: ArrayLike,
    progress: Progress,
) -> Hits:
    if progress is None:  # `reporting` would cost a single ray as much again
        return Hits(*_core.rays_cast(*_pyramid_of(ground), None, origins, directions, max_distance))
    with reporting(progress) as report:
        found = _core.rays_cast(*_pyramid_of(ground), report, origins, directions, max_distance)
    return Hits(*found)


def visible(ground: Ground, start: PointsLike, end: PointsLike, progress: Progress) -> BoolArray:
    if progress is None:
        return _core.rays_visible(*_pyramid_of(ground), None, start, end)
    with reporting(progress) as report:
        return _core.rays_visible(*_pyramid_of(ground), report, start, end)


def _pyramid_of(ground: Ground) -> Pyramid:
    """Threads that race here build equal ones, so there is no lock."""
    if not hasattr(ground, "_pyramid"):
        field = ground.heights, ground.origin, ground.spacing
        ranges, rise = _core.rays_pyramid(*field)
        ground._set(_pyramid=(*field, frozen(ranges), rise))
    return ground._pyramid
