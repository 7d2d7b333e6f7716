"""A heightfield from above, and as a camera sees it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import screen, vector
from .._model.camera import Camera
from .._model.heightfield import Heightfield
from .._model.lines import splines_of
from .._model.spline import Spline, polyline_of
from .._model.water import surface_at
from .._support.checks import require_type
from .._support.types import FloatArray
from ._canvas import library, map_axes
from ._colors import color_bar, color_scale
from ._zoom import Side, grid_image

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LAND = ("#6f9a66", "#a9bd84", "#d8cf9f", "#c4a98b", "#f4f1ec")  # from low to high
SKY = (0.80, 0.89, 0.97)

_SUN = np.array([-0.5, -0.5, 0.5**0.5])  # at a map's top left, where the eye expects it
_SHALLOW, _DEEP, RIVER = (0.42, 0.66, 0.84), (0.13, 0.33, 0.60), "#2f6fb5"
_HALF_DEEP = 1000.0  # centimetres of water that have the colour between the two
_RIVER_STEPS = 6  # a segment
_VIEW_PIXELS, _VIEW_STEPS = 100_000, 90


def heightfield(
    heightfield: Heightfield,
    *,
    water: Heightfield | None = None,
    rivers: Spline | Sequence[Spline] = (),
    ax: Axes | None = None,
) -> Axes:
    """Draw terrain from above, coloured by height and lit from the top left.

    A large one is drawn again from its own samples when the limits change, so it stays sharp.

    Parameters
    ----------
    water
        The surface of lakes or a sea, with NaN on dry land, on any grid. It shows where it is not
        below the ground, and darker where it is deep.
    rivers
        Drawn as lines, which pass beneath the water.

    Examples
    --------
    >>> ground = Heightfield([[0, 50, 0], [20, 90, 10]])
    >>> ax = heightfield(ground, water=ground.replace(heights=np.full((2, 3), 15)))
    """
    ground = require_type("heightfield", heightfield, Heightfield)
    if water is not None:
        require_type("water", water, Heightfield)
    courses = [river for river in splines_of("rivers", rivers) if len(river.points)]
    lines = [polyline_of(course, _RIVER_STEPS)[:, :2] for course in courses]
    ax = map_axes(ax)
    draw_terrain(ax, ground, water, has_bar=True)
    if lines:
        style = {"color": RIVER, "linewidth": 0.9, "capstyle": "round", "zorder": 0.3}
        ax.add_collection(library("collections").LineCollection(lines, **style), autolim=False)
    return ax


def draw_terrain(ax: Axes, ground: Heightfield, water: Heightfield | None, has_bar: bool) -> None:
    colors = _land(), _span(ground)
    scale = color_bar(ax, *colors, "height (cm)") if has_bar else color_scale(*colors)
    grid = ground.bounds, ground.heights.shape
    grid_image(ax, *grid, lambda x, y: _shaded(ground, _spots(x, y), scale), zorder=0)
    if water is not None:
        grid_image(ax, *grid, lambda x, y: _flooded(ground, water, x, y), zorder=0.6)


def thinned(ground: Heightfield, most: int) -> Heightfield:
    """With at most that many samples along each side."""
    rows, columns = (math.ceil(count / most) for count in ground.heights.shape)
    spacing = np.multiply(ground.spacing, (columns, rows))
    return ground.replace(heights=ground.heights[::rows, ::columns], spacing=spacing)


def view(ground: Heightfield, camera: Camera) -> tuple[FloatArray, FloatArray]:
    """A small picture through the camera, and how far the ground is from it in each pixel."""
    width, height = camera.viewport
    shrink = (width * height / _VIEW_PIXELS) ** 0.5
    xs, ys = (np.linspace(0, side, 2 * int(side / shrink) + 3)[1::2] for side in (width, height))
    rays = screen.unproject(camera, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    corners = [(*corner, z) for corner in ground.bounds for z in _span(ground)]
    reach = 1.5 * vector.direction_and_distance(camera.location, corners).distance.max()
    distance = _march(ground, rays, reach)

    hit = np.isfinite(distance)
    spots = rays.origin[hit] + rays.direction[hit] * distance[hit, None]
    scale = color_scale(_land(), _span(ground))
    haze = (distance[hit, None] / reach) ** 1.5
    pixels = np.tile(SKY, (len(hit), 1))
    pixels[hit] = _shaded(ground, spots, scale)[:, :3] * (1 - haze) + haze * SKY
    return pixels.reshape(len(ys), len(xs), 3), distance.reshape(len(ys), len(xs))


def _march(ground: Heightfield, rays: screen.Rays, reach: float) -> FloatArray:
    """Steps grow with the distance, and a ray that has passed below is then halved back."""

    def is_below(chosen: Any, distance: Any) -> Any:
        at = rays.origin[chosen] + rays.direction[chosen] * np.reshape(distance, (-1, 1))
        return at[:, 2] < ground.height_at(at)

    stops = reach * np.linspace(0, 1, _VIEW_STEPS + 1) ** 2
    first_below = np.zeros(len(rays.origin), np.int64)
    for step in range(_VIEW_STEPS, 0, -1):
        first_below[is_below(slice(None), stops[step])] = step
    hit = np.flatnonzero(first_below)
    near, far = stops[first_below[hit] - 1], stops[first_below[hit]]
    for _ in range(6):
        middle = (near + far) / 2
        below = is_below(hit, middle)
        near, far = np.where(below, near, middle), np.where(below, middle, far)
    distance = np.full(len(first_below), np.inf)
    distance[hit] = far
    return distance


def _land() -> Any:
    return library("colors").LinearSegmentedColormap.from_list("land", LAND)


def _span(ground: Heightfield) -> tuple[float, float]:
    heights, base = ground.heights, ground.origin[2]
    known = (heights > -1e30) & (heights < 1e30)
    low, high = heights.min(where=known, initial=1e30), heights.max(where=known, initial=-1e30)
    return (low + base, high + base) if low <= high else (0, 0)


def _spots(x: Side, y: Side) -> FloatArray:
    return np.stack(np.meshgrid(x.middles(), y.middles(), copy=False), axis=-1)


def _shaded(ground: Heightfield, spots: FloatArray, scale: Any) -> FloatArray:
    pixels: FloatArray = scale.to_rgba(ground.height_at(spots, outside="clamp"))
    facing = np.nan_to_num(ground.normal_at(spots, outside="clamp") @ _SUN)
    pixels[..., :3] *= 0.35 + 0.8 * facing.clip(0)[..., None]
    return pixels.clip(0, 1)


def _flooded(ground: Heightfield, water: Heightfield, x: Side, y: Side) -> FloatArray:
    spots = _spots(x, y)
    level = surface_at(water, spots)
    with np.errstate(all="ignore"):
        depth = level - ground.height_at(spots, outside="clamp")
    wet = np.isfinite(depth) & (depth >= 0)
    share = (depth[wet] / (depth[wet] + _HALF_DEEP))[:, None]
    pixels = np.tile((*_SHALLOW, 0.0), (*wet.shape, 1))
    pixels[wet] = (1 - share) * (*_SHALLOW, 1) + share * (*_DEEP, 1)
    return pixels
