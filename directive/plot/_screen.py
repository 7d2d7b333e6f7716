"""What a player sees: the viewport, and the HUD on it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import quat, screen, vector
from .._model.camera import Camera, eyes_of
from .._model.heightfield import Heightfield
from .._support.checks import require_type
from .._support.types import ArrayLike, BoolArray, FloatArray, IndexArray, PointsLike
from ..screen._audit import drawn_of, occluded_of
from ._canvas import (
    ACCENT,
    INK,
    arrows,
    axes,
    caption,
    drawable,
    library,
    locations,
    map_axes,
    plain,
    polygons,
)
from ._terrain import SKY, view

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_IN_VIEW, _SCENERY = "#ffd23f", "#1f4d2e"
_SCENERY_HEIGHT = 600.0  # centimetres
_MOST_LABELS = 200


def hud(
    camera: Camera,
    points: PointsLike,
    edge_percent: float = 0.9,
    *,
    labels: Sequence[object] | None = None,
    spacing: float | None = None,
    ground: Heightfield | None = None,
    scenery: PointsLike | None = None,
    ax: Axes | None = None,
    priority: ArrayLike | None = None,
    **options: Any,
) -> Axes:
    """Draw one camera's screen, with a marker on each target in view and an arrow for the others.

    A target that the ground hides has a hollow marker. The safe area, on whose edge the arrows sit,
    is a dashed rectangle.

    Parameters
    ----------
    labels
        One for each target, of a letter or two. By default its index, unless there is a `spacing`.
    spacing, priority
        Merge markers as `screen.declutter` does, and show how many each stands for.
    ground, scenery
        Terrain to draw behind the markers, and places on it to mark with a tree's shape.
    edge_percent, options
        As for `screen.indicators`.

    Examples
    --------
    >>> ax = hud(Camera(), [(900, 100, 0), (-500, 300, 0)], labels="AB", margin=20)
    >>> [text.get_text() for text in ax.texts]
    ['A', 'B']
    """
    targets = locations("points", points)
    markers = screen.indicators(one_camera(camera), targets, edge_percent, **options)
    names = names_of(labels, len(targets), spacing)
    merged = drawn_of(markers, spacing, priority=priority)
    ax = screen_axes(ax, camera)
    draw_backdrop(ax, camera, ground, scenery)
    draw_safe_area(ax, camera, edge_percent=edge_percent, **options)
    draw_markers(ax, markers, names, *merged, occluded_of(camera, targets, ground))
    return ax


def names_of(labels: Sequence[object] | None, count: int, spacing: float | None) -> list[object]:
    if not isinstance(labels, Collection | None) or getattr(labels, "ndim", 1) != 1:
        raise TypeError(f"labels must be a sequence or None, got {labels!r:.80}")
    unlabelled = range(count) if spacing is None else [""] * count
    names = unlabelled if labels is None else labels
    if len(names) != count:
        raise ValueError(f"labels must be one for each of {count} points, got {len(names)}")
    return list(names)


def draw_safe_area(ax: Axes, camera: Camera, **options: Any) -> None:
    """Its sides are where the markers for ahead, right, behind and left go."""
    level, bearings = (
        Camera(viewport=camera.viewport),
        [(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)],
    )
    sides = screen.direction_indicators(level, bearings, compass=True, **options).position
    style = {"fill": False, "edgecolor": INK, "linestyle": "--", "linewidth": 0.7, "zorder": 3}
    ax.add_artist(library("patches").Rectangle(sides.min(axis=0), *np.ptp(sides, axis=0), **style))


def draw_markers(
    ax: Axes,
    markers: screen.Indicators,
    names: Sequence[object],
    drawn: BoolArray,
    counts: IndexArray,
    occluded: BoolArray,
) -> None:
    chosen = np.flatnonzero(drawn)
    spots, is_seen = markers.position[chosen], markers.on_screen[chosen]
    has_arrow = ~is_seen | (markers.angle[chosen] != 0)
    ways = vector.rotate_2d((0, -0.24), markers.angle[chosen][has_arrow])
    in_inches = {"units": "inches", "scale_units": "inches", "width": 0.035, "headwidth": 4}
    arrows(ax, spots[has_arrow], ways, color=ACCENT, clip_on=False, in_layout=False, **in_inches)
    texts = (names[i] if counts[i] == 1 else f"×{counts[i]}" for i in chosen.tolist())
    _discs(ax, spots, is_seen, texts, is_seen & occluded[chosen])


def camera(camera: Camera, points: PointsLike = (), *, ax: Axes | None = None) -> Axes:
    """Draw on a map where a camera looks, and its targets with the numbers and colours of `hud`.

    Examples
    --------
    >>> ax = camera(Camera(), [(900, 100, 0), (-500, 300, 0)])
    """
    targets, (width, height) = locations("points", points), one_camera(camera).viewport
    chosen = np.flatnonzero(drawable(targets))
    seen = screen.project(camera, targets[chosen])
    rays = screen.unproject(camera, [(0, 0), (width, 0), (0, height), (width, height)])
    depth = 1.3 * seen.depth[seen.on_screen].max(initial=0) or 1000
    forward = quat.rotate(camera.rotation, (1, 0, 0))
    ends = rays.origin + rays.direction * (depth / (rays.direction @ forward))[:, None]
    ax = map_axes(ax)
    field = _hull(np.vstack([rays.origin, ends])[:, :2])
    style = {"facecolors": (1, 0.9, 0.4, 0.15), "edgecolors": INK, "linewidths": 0.7, "zorder": 3}
    ax.add_collection(library("collections").PolyCollection([field], **style), not ax.has_data())
    ax.plot(*camera.location[:2], "s", color=INK, markeredgecolor="white", zorder=5)
    caption(ax, camera.location, "camera")
    _discs(ax, targets[chosen, :2], seen.on_screen, chosen)
    return ax


def _hull(places: FloatArray) -> FloatArray:
    """The corners of a few places' convex hull: those that are furthest in some direction."""
    ways = vector.rotate_2d((1, 0), np.arange(720) / 2)
    furthest = (ways @ (places - places[0]).T).argmax(axis=1)
    return places[list(dict.fromkeys(furthest.tolist()))]


def one_camera(camera: Camera) -> Camera:
    if eyes_of(camera).ndim > 1:
        raise ValueError(f"camera must be a single one, got {len(camera)}; take camera[frame]")
    return camera


def screen_axes(ax: Axes | None, camera: Camera) -> Axes:
    ax, (width, height) = axes(ax), camera.viewport
    ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal")
    ax.set(xlabel="x (pixels)", ylabel="y (pixels)")
    return ax


def _discs(
    ax: Axes,
    spots: FloatArray,
    is_seen: BoolArray,
    texts: Iterable[object],
    is_hidden: BoolArray | np.bool_ = np.False_,
) -> None:
    has_labels = len(spots) <= _MOST_LABELS
    style: Any = {"linewidths": 0.7, "zorder": 5, "clip_on": False, "in_layout": False}
    area = 190 if has_labels else 12
    for which, face, edge in (is_seen & ~is_hidden, _IN_VIEW, INK), (~is_seen, ACCENT, "white"):
        x, y = spots[which].T
        ax.scatter(x, y, s=area, color=face, edgecolors=edge, **style)
    if is_hidden.any():
        hollow: Any = {"color": (1, 1, 1, 0.35), "edgecolors": INK, "linestyles": ":"}
        x, y = spots[is_hidden].T
        ax.scatter(x, y, s=area, label="hidden", **hollow, **style)
    for (x, y), seen, text in zip(spots, is_seen, texts if has_labels else (), strict=False):
        ink = "black" if seen else "white"
        ax.text(x, y, plain(text), color=ink, size=7, ha="center", va="center_baseline", zorder=6)


def draw_backdrop(ax: Axes, camera: Camera, ground: Heightfield | None, scenery: Any) -> None:
    (width, height), distances = camera.viewport, np.full((1, 1), np.inf)
    if ground is not None:
        pixels, distances = view(require_type("ground", ground, Heightfield), camera)
        ax.imshow(pixels, extent=(0, width, height, 0), origin="upper", interpolation="bilinear")
    if scenery is not None:
        feet = locations("scenery", scenery)
        tops = np.add(feet, (0, 0, _SCENERY_HEIGHT))
        top = screen.project(camera, tops)
        feet, tops, tip = feet[top.on_screen], tops[top.on_screen], top.position[top.on_screen]
        shape = np.array(distances.shape[::-1])
        column, row = np.minimum((tip / (width, height) * shape).astype(np.int64), shape - 1).T
        away = vector.direction_and_distance(camera.location, tops).distance
        is_seen = away < distances[row, column]
        _trees(ax, screen.project(camera, feet[is_seen]).position, tip[is_seen], away[is_seen])


def _trees(ax: Axes, foot: FloatArray, tip: FloatArray, away: FloatArray) -> None:
    """Triangles, the far ones first and paler."""
    side = (tip - foot)[:, ::-1] * (0.22, -0.22)
    far_first = np.argsort(-away)
    corners = np.stack([tip, foot + side, foot - side], axis=1)[far_first]
    haze = 0.6 * away[far_first, None] / away.max(initial=1)
    faces = np.multiply(library("colors").to_rgb(_SCENERY), 1 - haze) + haze * SKY
    polygons(ax, corners, facecolors=faces, linewidths=0)
