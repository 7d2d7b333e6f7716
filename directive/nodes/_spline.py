"""Nodes that sample a spline. None, invalid arguments or over a million samples give nothing."""

from __future__ import annotations

from typing import Any

from .. import _core
from .._core import ParameterError
from .._model.spline import Space, SpacingMode, Spline
from .._model.transforms import Transforms
from .._support.checks import require_type
from .._support.types import ArrayLike, FloatArray
from ._support import CAP, ONE, ZERO, finite, no_points, no_transforms, node, require

_NAMES = {"mode": "spacing_mode", "space": "coordinate_space", "start": "start_distance"}


@node(no_points, include_endpoints="include_endpoint", **_NAMES)
def generate_points_along_spline(
    spline: Spline | None,
    spacing: float,
    include_endpoint: bool = True,
    spacing_mode: SpacingMode = "fixed",
    coordinate_space: Space = "world",
    start_distance: float = 0.0,
    end_distance: float = -1.0,
) -> FloatArray:
    """Locations a spacing apart. A negative `end_distance` is the spline's end."""
    spacing = _core.as_number("spacing", spacing)
    spline, where = _plan(
        spline, None, spacing, spacing_mode, include_endpoint, start_distance, end_distance
    )
    return finite(spline.sample_points(**where, space=coordinate_space))


@node(no_points, **_NAMES)
def generate_points_along_spline_by_count(
    spline: Spline | None,
    count: int,
    include_endpoints: bool = True,
    coordinate_space: Space = "world",
    start_distance: float = 0.0,
    end_distance: float = -1.0,
) -> FloatArray:
    """A number of locations, evenly apart. A negative `end_distance` is the spline's end."""
    count = _core.as_count("count", count)
    spline, where = _plan(
        spline, count, None, "fixed", include_endpoints, start_distance, end_distance
    )
    return finite(spline.sample_points(**where, space=coordinate_space))


@node(no_transforms, include_endpoints="include_endpoint", **_NAMES)
def generate_transforms_along_spline(
    spline: Spline | None,
    spacing: float,
    include_endpoint: bool = True,
    spacing_mode: SpacingMode = "fixed",
    coordinate_space: Space = "world",
    use_spline_scale: bool = True,
    rotation_offset: ArrayLike = ZERO,
    scale_multiplier: ArrayLike = ONE,
    start_distance: float = 0.0,
    end_distance: float = -1.0,
) -> Transforms:
    """Transforms a spacing apart, which follow the spline's tangent and roll."""
    spacing = _core.as_number("spacing", spacing)
    spline, where = _plan(
        spline, None, spacing, spacing_mode, include_endpoint, start_distance, end_distance
    )
    how = _style(coordinate_space, use_spline_scale, rotation_offset, scale_multiplier)
    return finite(spline.sample_transforms(**where, **how))


@node(no_transforms, **_NAMES)
def generate_transforms_along_spline_by_count(
    spline: Spline | None,
    count: int,
    include_endpoints: bool = True,
    coordinate_space: Space = "world",
    use_spline_scale: bool = True,
    rotation_offset: ArrayLike = ZERO,
    scale_multiplier: ArrayLike = ONE,
    start_distance: float = 0.0,
    end_distance: float = -1.0,
) -> Transforms:
    """A number of transforms, evenly apart, which follow the spline's tangent and roll."""
    count = _core.as_count("count", count)
    spline, where = _plan(
        spline, count, None, "fixed", include_endpoints, start_distance, end_distance
    )
    how = _style(coordinate_space, use_spline_scale, rotation_offset, scale_multiplier)
    return finite(spline.sample_transforms(**where, **how))


def _plan(
    spline: Spline | None,
    count: int | None,
    spacing: float | None,
    mode: str,
    with_ends: bool,
    start: float,
    end: float,
) -> tuple[Spline, dict[str, Any]]:
    """The spline, and the keywords that say where to sample it, once those are within the cap."""
    if spline is None:
        raise ParameterError("there is no spline")
    spline, end = require_type("spline", spline, Spline), _core.as_number("end_distance", end)
    where: dict[str, Any] = {
        "count": count,
        "spacing": spacing,
        "mode": mode,
        "include_endpoints": with_ends,
        "start": start,
        "end": None if end < 0 else end,
    }
    require(spline._stations(**where).total <= CAP)
    return spline, where


def _style(space: str, use_scale: bool, offset: ArrayLike, multiplier: ArrayLike) -> dict[str, Any]:
    scale = _core.as_vector("scale_multiplier", multiplier)
    return {
        "space": space,
        "use_spline_scale": use_scale,
        "rotation_offset": offset,
        "scale": scale,
    }
