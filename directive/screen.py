"""Between the world and the screen. Pixels start at the top left, and y points down.

With one camera, results have the leading shape of the input. With F cameras, one point gives (F,)
and N points give (F, N), even if N equals F; points of shape (F, N, 3) pair up frame by frame.
A point that is not finite gives NaN and False.
"""

from dataclasses import dataclass

from . import _core
from ._camera import Camera
from ._types import ArrayLike, BoolArray, FloatArray

__all__ = ["Indicators", "Projection", "Rays", "indicators", "project", "unproject"]


@dataclass(frozen=True, slots=True, eq=False)
class Projection:
    """What `project` returns."""

    position: FloatArray
    """Pixels, (..., 2), which may lie outside the viewport. NaN unless in front of the camera."""
    depth: FloatArray
    """Centimetres along the camera's forward axis; negative behind it."""
    on_screen: BoolArray
    """In front of the camera and inside the viewport, border included."""


@dataclass(frozen=True, slots=True, eq=False)
class Rays:
    """What `unproject` returns."""

    origin: FloatArray
    """World locations on the camera's near plane, (..., 3)."""
    direction: FloatArray
    """Unit vectors into the scene, (..., 3)."""


@dataclass(frozen=True, slots=True, eq=False)
class Indicators:
    """What `indicators` returns."""

    position: FloatArray
    """Where to draw each marker, in pixels, (..., 2)."""
    angle: FloatArray
    """Degrees to turn an upward arrow clockwise, in (-90, 270]; 0 for a marker on its target."""
    on_screen: BoolArray
    """Whether the target is in front of the camera and inside the viewport, border included."""


def _eyes(camera: Camera) -> FloatArray:
    if not isinstance(camera, Camera):
        raise TypeError(f"camera must be a directive.Camera, got {type(camera).__name__}")
    return camera._eyes


def project(camera: Camera, points: ArrayLike) -> Projection:
    """Find the pixels at which world locations, shape (..., 3), appear.

    Examples
    --------
    >>> seen = project(Camera(), (1000, 500, 0))
    >>> seen.position.tolist(), float(seen.depth), bool(seen.on_screen)
    ([1440.0, 540.0], 1000.0, True)
    """
    return Projection(*_core.screen_project(_eyes(camera), points))


def unproject(camera: Camera, pixels: ArrayLike) -> Rays:
    """Find the rays that pixels, shape (..., 2), look along. They start on the near plane.

    Examples
    --------
    >>> ray = unproject(Camera(), (960, 540))
    >>> ray.origin.tolist(), ray.direction.tolist()
    ([10.0, 0.0, 0.0], [1.0, 0.0, 0.0])
    """
    return Rays(*_core.screen_unproject(_eyes(camera), pixels))


def indicators(
    camera: Camera, points: ArrayLike, edge_percent: float = 0.9, *, clamp_visible: bool = False
) -> Indicators:
    """Place a HUD marker for each target: on it if it is in view, or else at the screen's edge.

    Targets behind the camera and at its height are marked on the bottom edge, by bearing.
    The one place where a marker jumps is 45 degrees above straight behind.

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

    Examples
    --------
    >>> behind = indicators(Camera(), (-100, 0, 0))
    >>> behind.position.tolist(), float(behind.angle), bool(behind.on_screen)
    ([960.0, 1026.0], 180.0, False)
    """
    return Indicators(*_core.screen_indicators(_eyes(camera), points, edge_percent, clamp_visible))
