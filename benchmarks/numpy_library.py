"""The math library's jobs in careful NumPy: contiguous columns, in pieces that stay in cache."""

import numpy as np

from directive._support.types import CellArray, FloatArray, IndexArray

from .numpy_peers import pieces


def facing(points: FloatArray, target: FloatArray) -> tuple[FloatArray, FloatArray]:
    """With Z up there is no roll, so half the yaw and half the pitch give the quaternion."""
    rotations = np.empty((len(points), 4))
    for piece in pieces(len(points)):
        x, y, z = target[:, None] - points[piece].T
        level = np.sqrt(x * x + y * y)
        # The half angle of (a, b) is the direction of (a + |(a, b)|, b).
        yaw_cos, pitch_cos = x + level, level + np.sqrt(level * level + z * z)
        size = 1 / np.sqrt((yaw_cos * yaw_cos + y * y) * (pitch_cos * pitch_cos + z * z))
        z *= size
        pitch_cos *= size
        for axis, pair in enumerate([(z, y), (-z, yaw_cos), (pitch_cos, y), (pitch_cos, yaw_cos)]):
            np.multiply(*pair, out=rotations[piece, axis])
    return points.copy(), rotations


def apply(points: FloatArray, matrix: FloatArray) -> FloatArray:
    out = np.empty_like(points)
    shift = np.tile(matrix[3, :3], min(len(points), 8000))
    for piece in pieces(len(points)):
        flat = np.matmul(points[piece], matrix[:3, :3], out=out[piece]).reshape(-1)
        flat += shift[: len(flat)]
    return out


def slerp(start: FloatArray, end: FloatArray, alpha: FloatArray) -> FloatArray:
    out = np.empty_like(start)
    for piece in pieces(len(start), 4000):
        a, b = start[piece].T.copy(), end[piece].T.copy()
        dot = np.einsum("ij,ij->j", a, b)
        cosine = np.abs(dot)
        # One tangent gives both the sine and the cosine of the turn.
        tangent = np.tan(0.5 * alpha[piece] * np.arccos(cosine))
        share = 2 / (1 + tangent * tangent)
        of_b = tangent * share / np.sqrt(1 - dot * dot)
        a *= share - 1 - cosine * of_b
        b *= np.copysign(of_b, dot)
        np.add(a, b, out=out[piece].T)
    return out


def elastic_out(alpha: FloatArray) -> FloatArray:
    out = np.empty_like(alpha)
    for piece in pieces(len(alpha)):
        t = alpha[piece].clip(0, 1)
        np.subtract(1, np.exp2(-10 * t) * np.cos(t * (2 * np.pi / 0.3)), out=out[piece])
        out[piece][t == 1] = 1
    return out


def smooth_step(values: FloatArray, low: float, high: float) -> FloatArray:
    out = np.empty_like(values)
    for piece in pieces(len(values)):
        t = ((values[piece] - low) * (1 / (high - low))).clip(0, 1)
        np.multiply(t * t, 3 - 2 * t, out=out[piece])
    return out


def pick_hexes(points: FloatArray, duals: FloatArray) -> CellArray:
    """`duals` take a point to 2q + r, q + 2r and q - r, whose floors name its cell."""
    cells = np.empty((len(points), 2), np.int32)
    for piece in pieces(len(points)):
        u, v, w = np.floor(duals @ points[piece].T)
        cells[piece, 0] = np.floor((u + w + 2.5) * (1 / 3))
        cells[piece, 1] = np.floor((v - w + 1.5) * (1 / 3))
    return cells


def spline_points(cubics: FloatArray, table: FloatArray, count: int) -> FloatArray:
    """`cubics` is (segments, 4, 3), highest power first; `table` has ten distances a segment."""
    keys = np.interp(np.linspace(0, table[-1], count), table, np.arange(len(table)) / 10)
    segments = np.minimum(keys.astype(np.intp), len(cubics) - 1)
    keys -= segments
    if count < 100 * len(cubics):
        return np.einsum("ik,ikj->ij", np.vander(keys, 4), cubics[segments])
    out, first = np.empty((count, 3)), 0
    for cubic, last in zip(cubics, np.bincount(segments).cumsum(), strict=True):
        t = keys[first:last]
        square = t * t
        np.matmul(np.stack([square * t, square, t, np.ones_like(t)]).T, cubic, out=out[first:last])
        first = last
    return out


def weighted_index(weights: FloatArray, count: int, seed: int) -> IndexArray:
    running = weights.cumsum()
    return running.searchsorted(np.random.default_rng(seed).random(count) * running[-1], "right")
