"""The math library's jobs as plain numba loops, by the methods of numpy_library.py."""

import math

import numpy as np

from directive._support.types import CellArray, FloatArray, IndexArray

from .numba_peers import exact, fast


@fast
def _facing(out: FloatArray, points: FloatArray, target: FloatArray) -> None:
    tx, ty, tz = target
    for i in range(len(out) // 4):
        x, y, z = tx - points[3 * i], ty - points[3 * i + 1], tz - points[3 * i + 2]
        level = math.sqrt(x * x + y * y)
        yaw_cos, pitch_cos = x + level, level + math.sqrt(level * level + z * z)
        size = 1 / math.sqrt((yaw_cos * yaw_cos + y * y) * (pitch_cos * pitch_cos + z * z))
        out[4 * i], out[4 * i + 1] = size * z * y, -size * z * yaw_cos
        out[4 * i + 2], out[4 * i + 3] = size * pitch_cos * y, size * pitch_cos * yaw_cos


def facing(points: FloatArray, target: FloatArray) -> tuple[FloatArray, FloatArray]:
    rotations = np.empty((len(points), 4))
    _facing(rotations.ravel(), points.ravel(), target)
    return points.copy(), rotations


@fast
def _apply(out: FloatArray, points: FloatArray, matrix: FloatArray) -> None:
    xx, xy, xz, _, yx, yy, yz, _, zx, zy, zz, _, tx, ty, tz, _ = matrix
    for i in range(len(out) // 3):
        x, y, z = points[3 * i], points[3 * i + 1], points[3 * i + 2]
        out[3 * i] = x * xx + y * yx + z * zx + tx
        out[3 * i + 1] = x * xy + y * yy + z * zy + ty
        out[3 * i + 2] = x * xz + y * yz + z * zz + tz


def apply(points: FloatArray, matrix: FloatArray) -> FloatArray:
    out = np.empty_like(points)
    _apply(out.ravel(), points.ravel(), matrix.ravel())
    return out


@fast
def _slerp(out: FloatArray, start: FloatArray, end: FloatArray, alpha: FloatArray) -> None:
    for i in range(len(out)):
        dot = 0.0
        for axis in range(4):
            dot += start[i, axis] * end[i, axis]
        turn = alpha[i] * math.acos(abs(dot))
        of_b = math.sin(turn) / math.sqrt(1 - dot * dot)
        of_a = math.cos(turn) - abs(dot) * of_b
        for axis in range(4):
            out[i, axis] = of_a * start[i, axis] + math.copysign(of_b, dot) * end[i, axis]


def slerp(start: FloatArray, end: FloatArray, alpha: FloatArray) -> FloatArray:
    out = np.empty_like(start)
    _slerp(out, start, end, alpha)
    return out


@fast
def _elastic_out(out: FloatArray, alpha: FloatArray) -> None:
    for i in range(len(out)):
        t = max(alpha[i], 0.0)
        out[i] = 1 - 2 ** (-10 * t) * math.cos(t * (2 * math.pi / 0.3)) if t < 1 else 1


def elastic_out(alpha: FloatArray) -> FloatArray:
    out = np.empty_like(alpha)
    _elastic_out(out, alpha)
    return out


@fast
def _smooth_step(out: FloatArray, values: FloatArray, low: float, high: float) -> None:
    for i in range(len(out)):
        t = min(max((values[i] - low) / (high - low), 0.0), 1.0)
        out[i] = t * t * (3 - 2 * t)


def smooth_step(values: FloatArray, low: float, high: float) -> FloatArray:
    out = np.empty_like(values)
    _smooth_step(out, values, low, high)
    return out


@fast
def _pick_hexes(out: CellArray, points: FloatArray, duals: FloatArray) -> None:
    ux, uy, uz, vx, vy, vz = duals[:6]
    for i in range(len(out) // 2):
        x, y, z = points[3 * i], points[3 * i + 1], points[3 * i + 2]
        u, v = ux * x + uy * y + uz * z, vx * x + vy * y + vz * z
        w = np.floor(u - v)
        out[2 * i] = np.int32(np.floor((np.floor(u) + w + 2.5) / 3))
        out[2 * i + 1] = np.int32(np.floor((np.floor(v) - w + 1.5) / 3))


def pick_hexes(points: FloatArray, duals: FloatArray) -> CellArray:
    cells = np.empty((len(points), 2), np.int32)
    _pick_hexes(cells.ravel(), points.ravel(), duals.ravel())
    return cells


@fast
def _spline_points(out: FloatArray, cubics: FloatArray, table: FloatArray) -> None:
    spacing, entry = table[-1] / (len(out) - 1), 0
    for i in range(len(out)):
        distance = i * spacing
        while entry < len(table) - 2 and table[entry + 1] <= distance:
            entry += 1
        t = 0.1 * (entry % 10 + (distance - table[entry]) / (table[entry + 1] - table[entry]))
        k = cubics[entry // 10]
        for axis in range(3):
            out[i, axis] = k[3, axis] + t * (k[2, axis] + t * (k[1, axis] + t * k[0, axis]))


def spline_points(cubics: FloatArray, table: FloatArray, count: int) -> FloatArray:
    out = np.empty((count, 3))
    _spline_points(out, cubics, table)
    return out


@exact
def _weighted_index(out: IndexArray, draws: FloatArray, weights: FloatArray) -> None:
    running, buckets = weights.cumsum(), min(4096, len(out))
    starts = np.searchsorted(running, np.arange(buckets) * (running[-1] / buckets))
    for i, draw in enumerate(draws):
        index = starts[int(draw * buckets)]
        while running[index] <= draw * running[-1]:
            index += 1
        out[i] = index


def weighted_index(weights: FloatArray, count: int, seed: int) -> IndexArray:
    draws = np.random.default_rng(seed).random(count)
    _weighted_index(draws.view(np.int64), draws, weights)
    return draws.view(np.int64)
