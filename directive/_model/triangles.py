"""Vertices and faces: of the stand-in shapes, of a grid of heights, and of copies of a mesh."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._support.limits import require_room
from .._support.types import BoolArray, FloatArray, IndexArray

Triangles: TypeAlias = tuple[FloatArray, IndexArray]

# Corner 4x + 2y + z of a box, anticlockwise about the outward normal of each side.
_SIDES = (0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)
_HALVES = (0, 1, 2), (0, 2, 3)  # of four corners


def box(size: Sequence[float]) -> Triangles:
    corners = np.indices((2, 2, 2)).reshape(3, 8).T
    return (corners - (0.5, 0.5, 0)) * size, np.array(_SIDES)[:, _HALVES].reshape(-1, 3)


def circle(count: int, start: float = 0.0, sweep: float = 360.0) -> FloatArray:
    """Cosines and sines, shape (count, 2), from `start` to a step before the sweep's end."""
    return _core.points_arc(count, 1.0, (0, 0, 0), None, start, sweep, False, None)[:, :2]


def lathed(profile: FloatArray, height: float, segments: int) -> Triangles:
    """A closed surface around Z, from the origin up through rings of (radius, Z) to `height`."""
    require_room("the faces", (len(profile), segments, 2, 3))
    rings = np.empty((len(profile), segments, 3))
    rings[..., :2] = profile[:, :1, None] * circle(segments) + 0.0
    rings[..., 2] = profile[:, 1:]
    here = np.arange(len(profile) * segments).reshape(-1, segments)
    onward = np.roll(here, -1, axis=1)
    walls = np.stack([here[:-1], onward[:-1], onward[1:], here[1:]], axis=-1)[..., _HALVES]
    bottom = np.column_stack([np.full(segments, here.size), onward[0], here[0]])
    top = np.column_stack([np.full(segments, here.size + 1), here[-1], onward[-1]])
    vertices = np.concatenate([rings.reshape(-1, 3), [(0, 0, 0), (0, 0, height)]])
    return vertices, np.concatenate([bottom, walls.reshape(-1, 3), top])


def of_grid(
    heights: FloatArray, origin: Sequence[float], spacing: Sequence[float], step: int
) -> Triangles:
    """Every `step`th row and column, and the last. A square with any hole in it is left out."""
    rows, columns = (np.append(np.arange(0, size - 1, step), size - 1) for size in heights.shape)
    require_room("the faces", (len(rows), len(columns), 2, 3))
    is_whole = _all_between(_all_between(np.isfinite(heights), rows).T, columns).T
    vertices = np.empty((len(rows), len(columns), 3))
    vertices[..., 0] = origin[0] + columns * spacing[0]
    vertices[..., 1] = origin[1] + rows[:, None] * spacing[1]
    vertices[..., 2] = heights[np.ix_(rows, columns)] + origin[2]
    width = len(columns)
    firsts = np.arange(len(rows) * width).reshape(-1, width)[:-1, :-1][is_whole]
    faces = (firsts[:, None] + (0, 1, width + 1, 0, width + 1, width)).reshape(-1, 3)
    whole = vertices.reshape(-1, 3), faces
    return whole if is_whole.all() else without_unused(*whole)


def without_unused(vertices: FloatArray, faces: IndexArray) -> Triangles:
    is_used = np.zeros(len(vertices), bool)
    is_used[faces] = True
    return vertices[is_used], (np.cumsum(is_used, dtype=np.int64) - 1)[faces]


def rewound(faces: NDArray[Any]) -> NDArray[Any]:
    """Wound the other way round, as they must be to keep their fronts in a mirror."""
    return faces.take((0, 2, 1), axis=1)


def copies(placed: FloatArray, faces: IndexArray, is_mirrored: BoolArray) -> Triangles:
    """`placed` has the vertices of each copy. A mirrored one is wound the other way round, which
    keeps its normals pointing out."""
    count, size, _ = placed.shape
    require_room("the faces", (count, len(faces), 3))
    each = np.where(is_mirrored[:, None, None], rewound(faces), faces)
    each += np.arange(count)[:, None, None] * size
    return placed.reshape(-1, 3), each.reshape(-1, 3)


def joined(pieces: Sequence[Triangles]) -> Triangles:
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in pieces)])
    require_room("the faces", (sum(len(faces) for _, faces in pieces), 3))
    shifted = (faces + start for (_, faces), start in zip(pieces, starts, strict=False))
    return (
        np.concatenate([np.empty((0, 3)), *(vertices for vertices, _ in pieces)]),
        np.concatenate([np.empty((0, 3), np.int64), *shifted]),
    )


def _all_between(flags: BoolArray, lines: IndexArray) -> BoolArray:
    """Along the first axis, from each of the lines to the next, both included."""
    between: BoolArray = np.logical_and.reduceat(flags, lines[:-1]) & flags[lines[1:]]
    return between
