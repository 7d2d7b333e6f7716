"""Between the world and the screen. Pixels start at the top left, and y points down.

With one camera, results have the leading shape of the input. With F cameras, one point gives (F,)
and N points give (F, N), even if N equals F; points of shape (F, N, 3) pair up frame by frame.
A point that is not finite gives NaN and False.
"""

from __future__ import annotations

from dataclasses import dataclass

from .. import _core
from .._model.camera import Camera, eyes_of
from .._support.types import ArrayLike, BoolArray, FloatArray, PointsLike
from ._audit import Audit, audit
from ._markers import Clusters, Indicators, declutter, direction_indicators, indicators

__all__ = [
    "Audit",
    "Clusters",
    "Indicators",
    "Projection",
    "Rays",
    "audit",
    "declutter",
    "direction_indicators",
    "indicators",
    "project",
    "unproject",
]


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


def project(camera: Camera, points: PointsLike) -> Projection:
    """Find the pixels at which world locations, shape (..., 3), appear.

    Examples
    --------
    >>> seen = project(Camera(), (1000, 500, 0))
    >>> seen.position.tolist(), float(seen.depth), bool(seen.on_screen)
    ([1440.0, 540.0], 1000.0, True)
    """
    return Projection(*_core.screen_project(eyes_of(camera), points))


def unproject(camera: Camera, pixels: ArrayLike) -> Rays:
    """Find the rays that pixels, shape (..., 2), look along. They start on the near plane.

    Examples
    --------
    >>> ray = unproject(Camera(), (960, 540))
    >>> ray.origin.tolist(), ray.direction.tolist()
    ([10.0, 0.0, 0.0], [1.0, 0.0, 0.0])
    """
    return Rays(*_core.screen_unproject(eyes_of(camera), pixels))
