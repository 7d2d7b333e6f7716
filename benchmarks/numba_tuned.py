"""Three jobs as an expert would write them in numba, with the methods of our own kernels: no
library call in a loop, flat arrays, and steps that each vectorise."""

import math

import numpy as np

from directive._support.types import BoolArray, FloatArray

from .numba_peers import exact, f32, fast, inline
from .numpy_peers import GOLDEN_ANGLE, HASHES, SLOPES

BATCH = 512
unsigned = np.uint64  # such an index needs no check for wrapping around

_ANGLES = np.arange(BATCH) * GOLDEN_ANGLE
_COSINES, _SINES = np.cos(_ANGLES), np.sin(_ANGLES)


@inline
def _row(flat: FloatArray, i: int) -> tuple[float, float, float]:
    return flat[unsigned(3 * i)], flat[unsigned(3 * i + 1)], flat[unsigned(3 * i + 2)]


@fast
def _sphere(out: FloatArray, axes: FloatArray, cosines: FloatArray, sines: FloatArray) -> None:
    count = len(out) // 3
    drop = 2 / count
    for first in range(0, count, BATCH):
        cosine, sine = math.cos(first * GOLDEN_ANGLE), math.sin(first * GOLDEN_ANGLE)
        (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = axes[0], axes[1], axes[2]
        rows, top = out[3 * first :], 1 - (first + 0.5) * drop
        for i in range(min(BATCH, count - first)):
            z = top - np.int32(i) * drop
            ring = math.sqrt(1 - z * z)
            x = ring * (cosines[i] * cosine - sines[i] * sine)
            y = ring * (sines[i] * cosine + cosines[i] * sine)
            rows[3 * i] = x * xx + y * yx + z * zx
            rows[3 * i + 1] = x * xy + y * yy + z * zy
            rows[3 * i + 2] = x * xz + y * yz + z * zz


def sphere(count: int, radius: float, axes: FloatArray) -> FloatArray:
    out = np.empty((count, 3))
    _sphere(out.ravel(), radius * axes, _COSINES, _SINES)
    return out


def _packed_edges() -> np.ndarray:
    """For each hash, six bits of its gradient, and above them those of the next. Each axis has a
    bit for a slope that is not zero, and one for a negative one."""
    bits = sum((SLOPES[k] != 0) << 2 * k | (SLOPES[k] < 0) << 2 * k + 1 for k in range(3))
    return (bits | np.roll(bits, -1) << 8).astype(np.uint16)


_EDGES = _packed_edges()


@inline
def _term(bits: int, way: float) -> float:
    return (-way if bits & 2 else way) if bits & 1 else f32(0)


@inline
def _slope(bits: int, x: float, y: float, z: float) -> float:
    return _term(bits, x) + _term(np.int32(bits >> 2), y) + _term(np.int32(bits >> 4), z)


@inline
def _fade(t: float) -> float:
    return t * t * t * (t * (t * f32(6) - f32(15)) + f32(10))


@inline
def _face(left: int, right: int, x: float, y: float, z: float) -> float:
    one, u = f32(1), _fade(x)
    a, b = _slope(left, x, y, z), _slope(right, x - one, y, z)
    c = _slope(np.int32(left >> 16), x, y - one, z)
    d = _slope(np.int32(right >> 16), x - one, y - one, z)
    low, high = a + u * (b - a), c + u * (d - c)
    return low + _fade(y) * (high - low)


@exact
def _offset(out: FloatArray, points: FloatArray, scale: float, step: FloatArray) -> None:
    parts, cells = np.empty(3 * BATCH, f32), np.empty(3 * BATCH, np.int32)
    lefts, rights, noise = (
        np.empty(BATCH, np.int32),
        np.empty(BATCH, np.int32),
        np.empty(BATCH, f32),
    )
    along_x, along_y, along_z = step
    for first in range(0, len(points), 3 * BATCH):
        given, moved = points[first : first + 3 * BATCH], out[first:]
        for i in range(len(given)):
            position = f32(given[i] / scale + 0.6180339887498949)
            floor = np.floor(position)
            parts[i], cells[i] = position - floor, np.int32(floor) & 255
        count = len(given) // 3
        for i in range(count):
            x, y, z = unsigned(cells[3 * i]), unsigned(cells[3 * i + 1]), unsigned(cells[3 * i + 2])
            one = unsigned(1)
            left, right = unsigned(HASHES[x]) + y, unsigned(HASHES[x + one]) + y
            a, b = unsigned(HASHES[left]) + z, unsigned(HASHES[left + one]) + z
            c, d = unsigned(HASHES[right]) + z, unsigned(HASHES[right + one]) + z
            lefts[i], rights[i] = _EDGES[a] | _EDGES[b] << 16, _EDGES[c] | _EDGES[d] << 16
        for i in range(count):
            u, v, w = _row(parts, i)
            low = _face(lefts[i], rights[i], u, v, w)
            high = _face(np.int32(lefts[i] >> 8), np.int32(rights[i] >> 8), u, v, w - f32(1))
            noise[i] = min(max(f32(0.97) * (low + _fade(w) * (high - low)), f32(-1)), f32(1))
        for i in range(count):
            moved[3 * i] = given[3 * i] + noise[i] * along_x
            moved[3 * i + 1] = given[3 * i + 1] + noise[i] * along_y
            moved[3 * i + 2] = given[3 * i + 2] + noise[i] * along_z


def offset(points: FloatArray, scale: float, step: FloatArray) -> FloatArray:
    out = np.empty_like(points)
    _offset(out.ravel(), points.ravel(), scale, step)
    return out


# atan(t) / t in degrees for |t| <= 1, in powers of t², the highest first. Good to 1e-9.
_ARCTANGENT = (
    np.polynomial.Chebyshev.interpolate(
        lambda s: np.degrees(np.arctan(s**0.5)) / s**0.5, 13, (0, 1)
    )
    .convert(kind=np.polynomial.Polynomial)
    .coef[::-1]
    .copy()
)


@fast
def _indicators(
    out: tuple[FloatArray, FloatArray, BoolArray],
    points: FloatArray,
    eye: FloatArray,
    axes: FloatArray,
    edge: float,
) -> None:
    position, angle, on_screen = out
    (ax, ay, az), (rx, ry, rz), (ux, uy, uz), (ex, ey, ez) = axes[0], axes[1], axes[2], eye
    for i in range(len(angle)):
        x, y, z = _row(points, i)
        x, y, z = x - ex, y - ey, z - ez
        ahead, right = ax * x + ay * y + az * z, rx * x + ry * y + rz * z
        down = max(-ahead, 0.0) - (ux * x + uy * y + uz * z)
        reach = max(abs(right), abs(down) * (16 / 9))
        is_seen = reach <= ahead
        pixels = (960.0 if is_seen else 960 * edge) / max(reach, ahead)
        position[unsigned(2 * i)] = 960 + right * pixels
        position[unsigned(2 * i + 1)] = 540 + down * pixels
        t, ratio = (abs(down) - abs(right)) / (abs(down) + abs(right)), 0.0
        for k in range(14):
            ratio = ratio * (t * t) + _ARCTANGENT[k]
        below = 45 + t * ratio
        turn = math.copysign(180 - below if right < 0 else below, down)
        angle[i], on_screen[i] = 0.0 if is_seen else 90 + turn, is_seen


def indicators(
    points: FloatArray, location: FloatArray, axes: FloatArray, edge: float
) -> tuple[FloatArray, FloatArray, BoolArray]:
    position, angle = np.empty((len(points), 2)), np.empty(len(points))
    on_screen = np.empty(len(points), bool)
    _indicators((position.ravel(), angle, on_screen), points.ravel(), location, axes, edge)
    return position, angle, on_screen
