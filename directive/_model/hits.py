"""Where rays meet a surface, and where it comes closest to points."""

from __future__ import annotations

from dataclasses import dataclass

from .._support.public import public
from .._support.types import BoolArray, FloatArray, IndexArray


@public("directive")
@dataclass(frozen=True, slots=True, eq=False)
class Hits:
    """What `raycast` returns. A ray that is not finite, or has no direction, is at distance NaN."""

    hit: BoolArray
    """Whether each ray meets the surface, shape (...)."""
    distance: FloatArray
    """Centimetres from its origin, whatever the direction's length; inf for a miss. Shape (...)."""
    location: FloatArray
    """The world location there; NaN for a miss. Shape (..., 3)."""
    normal: FloatArray
    """The surface's unit normal, from whichever side it is hit; NaN for a miss. Shape (..., 3)."""
    face: IndexArray
    """The index of a mesh's triangle; -1 on a heightfield and for a miss. Shape (...)."""


@public("directive")
@dataclass(frozen=True, slots=True, eq=False)
class SurfacePoints:
    """What `Mesh.closest` returns. A point that is not finite has NaN, and a face of -1."""

    distance: FloatArray
    """From each point to the surface, shape (...); inf if the mesh has none."""
    location: FloatArray
    """The world location at which it comes closest, shape (..., 3)."""
    normal: FloatArray
    """That of the face there, shape (..., 3)."""
    face: IndexArray
    """Its index; of several that are equally close, the lowest. Shape (...)."""
