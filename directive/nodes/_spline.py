"""Nodes that sample a spline. None, invalid arguments or over a million samples give nothing."""

from __future__ import annotations

from typing import Any, TypeAlias, get_args

from .. import _core
from .._model.spline import Space, SpacingMode, Spline, stations_of
from .._model.transforms import Transforms
from .._support.checks import require_choice, require_type
from .._support.types import ArrayLike, FloatArray
from ._support import CAP, ONE, ZERO, falls_back_to, finite, no_points, no_transforms, require

_Keywords: TypeAlias = dict[str, Any]


@falls_back_to(no_points)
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
    steps = _by_spacing(spacing, spacing_mode, include_endpoint)
    spline, where = _plan(spline, steps, coordinate_space, start_distance, end_distance)
    return finite(spline.sample_points(**where))


@falls_back_to(no_points)
def generate_points_along_spline_by_count(
    spline: Spline | None,
    count: int,
    include_endpoints: bool = True,
    coordinate_space: Space = "world",
    start_distance: float = 0.0,
    end_distance: float = -1.0,
) -> FloatArray:
    """A number of locations, evenly apart. A negative `end_distance` is the spline's end."""
    steps = _by_count(count, include_endpoints)
    spline, where = _plan(spline, steps, coordinate_space, start_distance, end_distance)
    return finite(spline.sample_points(**where))


@falls_back_to(no_transforms)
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
    steps = _by_spacing(spacing, spacing_mode, include_endpoint)
    spline, where = _plan(spline, steps, coordinate_space, start_distance, end_distance)
    how = _style(use_spline_scale, rotation_offset, scale_multiplier)
    return finite(spline.sample_transforms(**where, **how))


@falls_back_to(no_transforms)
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
    steps = _by_count(count, include_endpoints)
    spline, where = _plan(spline, steps, coordinate_space, start_distance, end_distance)
    how = _style(use_spline_scale, rotation_offset, scale_multiplier)
    return finite(spline.sample_transforms(**where, **how))


def _by_spacing(spacing: float, mode: SpacingMode, with_end: bool) -> _Keywords:
    spacing = _core.as_number("spacing", spacing)
    require_choice("spacing_mode", mode, get_args(SpacingMode))
    with_end = _core.as_flag("include_endpoint", with_end)
    return {"count": None, "spacing": spacing, "mode": mode, "include_endpoints": with_end}


def _by_count(count: int, with_ends: bool) -> _Keywords:
    count = _core.as_count("count", count)
    return {"count": count, "spacing": None, "mode": "fixed", "include_endpoints": with_ends}


def _plan(
    spline: Spline | None, steps: _Keywords, space: Space, start: float, end: float
) -> tuple[Spline, _Keywords]:
    """The spline, and the keywords that say where to sample it, once those are within the cap."""
    require(spline is not None)
    spline, end = require_type("spline", spline, Spline), _core.as_number("end_distance", end)
    start = _core.as_number("start_distance", start)
    where: _Keywords = steps | {"start": start, "end": None if end < 0 else end}
    count, *_ = stations_of(spline, **where)
    require(count <= CAP)
    require_choice("coordinate_space", space, get_args(Space))
    return spline, where | {"space": space}


def _style(use_scale: bool, offset: ArrayLike, multiplier: ArrayLike) -> _Keywords:
    scale = _core.as_vector("scale_multiplier", multiplier)
    return {"use_spline_scale": use_scale, "rotation_offset": offset, "scale": scale}
