"""The jobs as plain numba loops. NumPy allocates their results, which gets them huge pages."""

import math

import numba
import numpy as np

from directive._support.types import BoolArray, FloatArray

from .numpy_peers import GOLDEN_ANGLE, HASHES, SLOPES

fast = numba.njit(fastmath={"reassoc", "contract", "arcp", "nsz", "afn"}, error_model="numpy")
exact = numba.njit(error_model="numpy")  # fast-math would not give the engine's noise
inline = numba.njit(error_model="numpy", inline="always")
f32 = np.float32


@fast
def _grid(lines: FloatArray, spacing: float, axes: FloatArray) -> None:
    middle = (len(lines) - 1) / 2
    ax, ay, az = axes[0] * spacing
    bx, by, bz = axes[1] * spacing
    for row, line in enumerate(lines):
        b = row - middle
        for column in range(len(lines)):
            a = np.int32(column) - middle
            line[3 * column] = a * ax + b * bx
            line[3 * column + 1] = a * ay + b * by
            line[3 * column + 2] = a * az + b * bz


def grid(side: int, spacing: float, axes: FloatArray) -> FloatArray:
    lines = np.empty((side, 3 * side))
    _grid(lines, spacing, axes)
    return lines.reshape(-1, 3)


@fast
def _sphere(out: FloatArray, axes: FloatArray) -> None:
    for i in range(len(out)):
        z = 1 - (2 * i + 1) / len(out)
        ring = math.sqrt(1 - z * z)
        x, y = ring * math.cos(i * GOLDEN_ANGLE), ring * math.sin(i * GOLDEN_ANGLE)
        for axis in range(3):
            out[i, axis] = x * axes[0, axis] + y * axes[1, axis] + z * axes[2, axis]


def sphere(count: int, radius: float, axes: FloatArray) -> FloatArray:
    out = np.empty((count, 3))
    _sphere(out, radius * axes)
    return out


@inline
def _split(world: float, scale: float) -> tuple[int, float, float]:
    position = f32(world / scale + 0.6180339887498949)
    floor = np.floor(position)
    t = position - floor
    return int(floor) & 255, t, t * t * t * (t * (t * f32(6) - f32(15)) + f32(10))


@inline
def _along_x(left: int, right: int, x: float, y: float, z: float, fade: float) -> float:
    m, n = np.uint64(left), np.uint64(right)  # unsigned indices need no wrap-around check
    a = SLOPES[0, m] * x + SLOPES[1, m] * y + SLOPES[2, m] * z
    b = SLOPES[0, n] * (x - f32(1)) + SLOPES[1, n] * y + SLOPES[2, n] * z
    return a + fade * (b - a)


@exact
def _offset(out: FloatArray, points: FloatArray, scale: float, step: FloatArray) -> None:
    for row in range(len(points)):
        i, x, u = _split(points[row, 0], scale)
        j, y, v = _split(points[row, 1], scale)
        k, z, w = _split(points[row, 2], scale)
        left, right = HASHES[i] + j, HASHES[i + 1] + j
        a, b = HASHES[left] + k, HASHES[right] + k
        c, d = HASHES[left + 1] + k, HASHES[right + 1] + k
        low = _along_x(a, b, x, y, z, u)
        low += v * (_along_x(c, d, x, y - f32(1), z, u) - low)
        high = _along_x(a + 1, b + 1, x, y, z - f32(1), u)
        high += v * (_along_x(c + 1, d + 1, x, y - f32(1), z - f32(1), u) - high)
        noise = min(max(f32(0.97) * (low + w * (high - low)), f32(-1)), f32(1))
        for axis in range(3):
            out[row, axis] = points[row, axis] + noise * step[axis]


def offset(points: FloatArray, scale: float, step: FloatArray) -> FloatArray:
    out = np.empty_like(points)
    _offset(out, points, scale, step)
    return out


@fast
def _indicators(
    out: tuple[FloatArray, FloatArray, BoolArray],
    points: FloatArray,
    eye: FloatArray,
    axes: FloatArray,
    edge: float,
) -> None:
    position, angle, on_screen = out
    for i in range(len(points)):
        x, y, z = points[i, 0] - eye[0], points[i, 1] - eye[1], points[i, 2] - eye[2]
        ahead = axes[0, 0] * x + axes[0, 1] * y + axes[0, 2] * z
        right = axes[1, 0] * x + axes[1, 1] * y + axes[1, 2] * z
        down = max(-ahead, 0) - (axes[2, 0] * x + axes[2, 1] * y + axes[2, 2] * z)
        reach = max(abs(right), abs(down) * (16 / 9))
        on_screen[i] = reach <= ahead
        if reach <= ahead:
            pixels, angle[i] = 960 / ahead, 0
        else:
            pixels, angle[i] = 960 * edge / reach, math.degrees(math.atan2(down, right)) + 90
        position[i, 0], position[i, 1] = 960 + right * pixels, 540 + down * pixels


def indicators(
    points: FloatArray, location: FloatArray, axes: FloatArray, edge: float
) -> tuple[FloatArray, FloatArray, BoolArray]:
    out = np.empty((len(points), 2)), np.empty(len(points)), np.empty(len(points), bool)
    _indicators(out, points, location, axes, edge)
    return out


@fast
def total(values: FloatArray) -> float:
    so_far = 0.0
    for i in range(len(values)):
        so_far += values[i]
    return so_far


@fast
def std(values: FloatArray) -> float:
    mean, squares = total(values) / len(values), 0.0
    for i in range(len(values)):
        squares += (values[i] - mean) * (values[i] - mean)
    return math.sqrt(squares / len(values))


@exact
def median(values: FloatArray) -> float:
    return np.median(values)


@exact
def percentile(values: FloatArray, percent: float) -> float:
    return np.percentile(values, percent)


@fast
def weighted_mean(values: FloatArray, weights: FloatArray) -> float:
    moment = mass = 0.0
    for i in range(len(values)):
        weight = weights[i] if (weights[i] > 0) & (weights[i] < np.inf) else 0.0
        moment += weight * values[i]
        mass += weight
    return moment / mass


@fast
def circular_mean(degrees: FloatArray) -> tuple[float, float]:
    x = y = 0.0
    for i in range(len(degrees)):
        x += math.cos(math.radians(degrees[i]))
        y += math.sin(math.radians(degrees[i]))
    return math.degrees(math.atan2(y, x)), math.hypot(x, y) / len(degrees)
