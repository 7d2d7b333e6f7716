"""What the readers of meshes share: polygons as triangles, and triangles in Unreal's frame."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._model import triangles
from .._model.triangles import Triangles
from .._support.limits import require_room
from .._support.types import FloatArray, IndexArray
from ._scene import Frame

MOST_CORNERS = 10_000  # of a concave polygon


def checked(vertices: Any, corners: Any) -> Triangles:
    """A file's own vertices, and indices of them in any shape."""
    points, indices = np.asarray(vertices, np.float64), np.asarray(corners, np.int64)
    if not points.size:
        points = points.reshape(0, 3)
    if points.shape[1:] != (3,):
        raise ValueError(f"its vertices must have 3 coordinates, got shape {points.shape}")
    if len(wrong := indices[(indices < 0) | (indices >= len(points))]):
        raise ValueError(
            f"a face has the vertex {wrong[0]}, counted from 0, and there are {len(points)}"
        )
    if len(wrong := np.flatnonzero(~np.isfinite(points).all(axis=1))):
        raise ValueError(f"vertices[{wrong[0]}] must be finite, got {points[wrong[0]].tolist()}")
    return points, indices


def placed(own: Triangles, matrices: FloatArray, frame: Frame) -> Triangles:
    """A copy for each matrix, of shape (K, 4, 4). BLAS would round as the machine likes."""
    vertices, faces = own
    require_room("the vertices", (len(matrices), len(vertices), 3))
    x, y, z, origin = matrices[:, :, None, :3].swapaxes(0, 1)
    world = vertices[:, :1] * x + vertices[:, 1:2] * y + vertices[:, 2:] * z + origin
    is_mirrored = _dot(np.cross(x, y), z)[:, 0] < 0
    return triangles.copies(frame.locations(world), faces, ~is_mirrored)  # the frame is a mirror


def split(vertices: Any, corners: Any, counts: Any) -> Triangles:
    """Polygons with that many corners each, in their order. Those of under three are left out."""
    points, indices = checked(vertices, corners)
    sizes = np.asarray(counts, np.int64)
    if sizes.min(initial=0) < 0 or sizes.sum() != len(indices):
        raise ValueError(f"its faces have {sizes.sum()} corners, but {len(indices)} indices")
    starts, pieces = np.cumsum(sizes) - sizes, np.maximum(sizes - 2, 0)
    firsts, owner = np.cumsum(pieces) - pieces, np.repeat(np.arange(len(sizes)), pieces)
    second = starts[owner] + np.arange(len(owner)) - firsts[owner] + 1
    faces = indices[np.column_stack([starts[owner], second, second + 1])]
    if sizes.max(initial=0) <= 3:
        return points, faces

    # A fan covers a polygon unless one of its triangles is turned over.
    a, b, c = points[faces.T]
    crosses = np.cross(b - a, c - a)
    normals = np.column_stack([np.bincount(owner, part, len(sizes)) for part in crosses.T])
    for i in np.unique(owner[_dot(crosses, normals[owner]) < 0]).tolist():
        ring = indices[starts[i] : starts[i] + sizes[i]]
        faces[firsts[i] : firsts[i] + pieces[i]] = ring[_clipped(points[ring], normals[i])]
    return points, faces


def split_rows(vertices: Any, polygons: NDArray[Any]) -> Triangles:
    """The same for a table of corners, or an array of rows of different lengths."""
    if polygons.ndim == 2:
        return split(vertices, polygons.ravel(), np.full(len(polygons), polygons.shape[1]))
    rows = list(map(np.ravel, polygons))
    return split(vertices, np.concatenate(rows), list(map(len, rows)))


def _dot(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    x, y, z = np.moveaxis(a * b, -1, 0)
    return np.asarray(x + y + z)


def _clipped(ring: FloatArray, normal: FloatArray) -> IndexArray:
    """Cuts off ears. Where there is none, as in a polygon that crosses itself, any corner goes."""
    if len(ring) > MOST_CORNERS:
        raise ValueError(
            f"a concave face has {len(ring)} corners, and the limit is {MOST_CORNERS}; "
            "export it as triangles"
        )
    up = int(np.abs(normal).argmax())
    x, y = ring[:, (up + 1) % 3], ring[:, (up + 2) % 3] * np.sign(normal[up])

    def side(a: int, b: int, others: Any) -> Any:
        return (x[b] - x[a]) * (y[others] - y[a]) - (y[b] - y[a]) * (x[others] - x[a])

    def is_ear(a: int, b: int, c: int) -> bool:
        if (turn := side(a, b, c)) <= 0:
            return bool(turn == 0)
        within = left[(side(a, b, left) >= 0) & (side(b, c, left) >= 0) & (side(c, a, left) >= 0)]
        is_corner = (x[within, None] == x[[a, b, c]]) & (y[within, None] == y[[a, b, c]])
        return bool(is_corner.any(axis=1).all())

    left, faces, at, misses = np.arange(len(ring)), [], 0, 0
    while len(left) > 3:
        at %= len(left)
        ear = left[at - 1], left[at], left[(at + 1) % len(left)]
        if misses >= len(left) or is_ear(*ear):
            faces.append(ear)
            at, misses, left = at - 1, misses * (misses >= len(left)), np.delete(left, at)
        else:
            at, misses = at + 1, misses + 1
    return np.array([*faces, left])
