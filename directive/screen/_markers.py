"""A HUD's markers: where each is drawn, and which give way to others."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import _core
from .._model.camera import Camera, eyes_of
from .._support.checks import rows
from .._support.limits import within_limit
from .._support.public import public
from .._support.types import ArrayLike, BoolArray, FloatArray, IndexArray, PointsLike


@public("directive.screen")
@dataclass(frozen=True, slots=True, eq=False)
class Indicators:
    """What `indicators` returns."""

    position: FloatArray
    """Where to draw each marker, in pixels, (..., 2)."""
    angle: FloatArray
    """Degrees to turn an upward arrow clockwise, in (-90, 270]; 0 for a marker on its target."""
    on_screen: BoolArray
    """Whether the target is in front of the camera and inside the viewport, border included."""


@public("directive.screen")
@dataclass(frozen=True, slots=True, eq=False)
class Clusters:
    """What `declutter` returns, each of shape (..., N)."""

    visible: BoolArray
    """Whether a marker survives, and is to be drawn."""
    count: IndexArray
    """How many markers a survivor stands for, itself included; 0 for the others."""
    leader: IndexArray
    """The survivor that each marker went into, or its own index; -1 if it is not finite."""


@public("directive.screen")
def indicators(
    camera: Camera,
    points: PointsLike,
    edge_percent: float = 0.9,
    *,
    clamp_visible: bool = False,
    margin: ArrayLike = 0.0,
    safe_aspect: float | None = None,
) -> Indicators:
    """Place a HUD marker for each target: on it if it is in view, or else at the screen's edge.

    A target behind the camera is marked on its own side, and below the middle of the screen unless
    it is higher above the camera than it is far behind, along the camera's axes. One that is level
    with the camera is on the bottom edge within atan(width / height) of straight behind, 60.6
    degrees for a rectangle of 16:9, and beyond that on a side edge. The one place where a marker
    jumps is 45 degrees above straight behind. An orthographic camera goes by right and up alone.

    Parameters
    ----------
    points
        The targets' world locations, shape (..., 3).
    edge_percent
        Size of the rectangle that edge markers sit on, as a fraction of the viewport: 1 is its
        border and 0 its centre.
    clamp_visible
        Hold the markers of visible targets inside that rectangle too, so that none jumps as its
        target leaves the screen. One that is moved stays `on_screen` and gets an angle.
    margin
        Pixels by which that rectangle is drawn in further: one number, (x, y), or one for each side
        as (left, top, right, bottom). The middle of the screen must stay inside it.
    safe_aspect
        On a wider screen, the rectangle is that of a centred area of this width over height.

    Examples
    --------
    >>> behind = indicators(Camera(), (-100, 0, 0))
    >>> behind.position.tolist(), float(behind.angle), bool(behind.on_screen)
    ([960.0, 1026.0], 180.0, False)
    """
    position, angle, on_screen = _core.screen_indicators(
        "points", eyes_of(camera), points, edge_percent, margin, safe_aspect, clamp_visible
    )
    return Indicators(position, angle, on_screen)


@public("directive.screen")
def direction_indicators(
    camera: Camera,
    directions: ArrayLike,
    edge_percent: float = 0.9,
    *,
    compass: bool = False,
    clamp_visible: bool = False,
    margin: ArrayLike = 0.0,
    safe_aspect: float | None = None,
) -> Indicators:
    """Place a marker for each world direction, such as the one that a hit came from.

    It is that of `indicators` for a target infinitely far that way. A zero direction gives NaN.

    Parameters
    ----------
    directions
        Shape (..., 3), pointing towards the source.
    compass
        Keep every marker on the rectangle, by its bearing alone: what is ahead goes to the top, and
        what is behind to the bottom.

    Examples
    --------
    >>> direction_indicators(Camera(), [(1, 0, 0), (0, -1, 0)], compass=True).position.tolist()
    [[960.0, 54.0], [96.0, 540.0]]
    """
    units, _ = _core.vector_direction_and_distance((0, 0, 0), rows("directions", directions, 3))
    marked = "bearings" if _core.as_flag("compass", compass) else "directions"
    style = edge_percent, margin, safe_aspect, clamp_visible
    return Indicators(*_core.screen_indicators(marked, eyes_of(camera), units, *style))


@public("directive.screen")
def declutter(
    markers: Indicators | ArrayLike,
    spacing: float,
    *,
    priority: ArrayLike | None = None,
    hysteresis: float = 0.0,
    hold: int = 0,
) -> Clusters:
    """Merge markers that overlap.

    From the most important down, a marker joins the first survivor that is nearer than `spacing`,
    or else survives. Survivors stay where they are, so no two of them overlap.

    By default each frame is merged on its own, and markers flicker at the threshold. At 60 frames
    a second, a `hysteresis` of half the spacing and a `hold` of 10 stop that. The frames are the
    axis before the markers'.

    Parameters
    ----------
    markers
        `Indicators`, or pixels of shape (..., N, 2). The last axis of markers is merged, so give
        a sequence of cameras even a lone target as a list, of shape (1, 3).
    spacing
        In pixels; the diameter of a round marker.
    priority
        Shape (N,) or (..., N). The higher wins, and of equals the lower index. NaN comes last.
    hysteresis
        Pixels beyond `spacing` that a merged marker must get before it shows again.
    hold
        A marker that shows or merges stays so for at least this many frames. Meanwhile one that has
        just shown may overlap another.

    Examples
    --------
    >>> merged = declutter([(100, 54), (120, 54), (300, 54)], 32, priority=[1, 5, 1])
    >>> merged.count.tolist(), merged.leader.tolist()
    ([0, 2, 1], [1, 1, 2])
    >>> film = [[(0, 0), (x, 0)] for x in (30, 34, 30, 34, 50)]
    >>> declutter(film, 32, hysteresis=16).visible[:, 1].tolist()
    [False, False, False, False, True]
    """
    pixels = rows("markers", markers.position if isinstance(markers, Indicators) else markers, 2)
    shape = within_limit("markers", pixels).shape[:-1]
    each = shape[-1] if shape else 1
    if priority is None:
        order = np.arange(each)
    else:
        ranks = within_limit("priority", priority)
        if ranks.shape not in (shape, shape[-1:]):
            raise ValueError(
                f"priority must have shape {shape[-1:]}, or be one a marker, got {ranks.shape}"
            )
        falling = -ranks if ranks.dtype.kind == "f" else ~ranks  # which cannot overflow
        order = np.atleast_1d(falling).argsort(kind="stable").ravel()
    film = max(shape[-2], 1) if len(shape) > 1 else 1
    options = spacing, hysteresis, hold, film
    merged = _core.screen_declutter(pixels.reshape(-1, 2), order, each, *options)
    leader, count = merged.reshape(2, *shape)
    return Clusters(count > 0, count, leader)
