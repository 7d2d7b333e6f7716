"""The jobs in careful NumPy: contiguous columns, in pieces that stay in cache."""

from collections.abc import Iterator

import numpy as np

from directive._support.types import BoolArray, FloatArray
from tests.reference.twins import GOLDEN_ANGLE, GRADIENTS, PERMUTATION

HASHES = np.tile(PERMUTATION, 2)
SLOPES = np.array(GRADIENTS[3], np.float32)[HASHES % 16].T.copy()


def pieces(count: int, size: int = 8000) -> Iterator[slice]:
    for start in range(0, count, size):
        yield slice(start, min(start + size, count))


def grid(side: int, spacing: float, axes: FloatArray) -> FloatArray:
    steps = (np.arange(side) - (side - 1) / 2) * spacing
    line = np.outer(steps, axes[0]).ravel()
    shifts = np.stack([np.ones(side), steps], axis=1)
    return (shifts @ np.stack([line, np.tile(axes[1], side)])).reshape(-1, 3)


def sphere(count: int, radius: float, axes: FloatArray) -> FloatArray:
    out = np.empty((count, 3))
    for piece in pieces(count):
        index = np.arange(piece.start, piece.stop, dtype=float)
        z, angle = 1 - (index + 0.5) * (2 / count), index * GOLDEN_ANGLE
        ring = np.sqrt(1 - z * z)
        unit = np.stack([ring * np.cos(angle), ring * np.sin(angle), z])
        np.matmul(unit.T, radius * axes, out=out[piece])
    return out


def offset(points: FloatArray, scale: float, step: FloatArray) -> FloatArray:
    out = np.empty_like(points)
    for piece in pieces(len(points)):
        world = points[piece].T.copy()
        near = (world / scale + 0.6180339887498949).astype(np.float32)
        floor = np.floor(near)
        cell = floor.astype(np.intp) & 255
        near -= floor
        fade = near * near * near * (near * (near * 6 - 15) + 10)
        x, y, z = zip(near, near - 1, strict=True)

        values = []
        for i in 0, 1:
            column = HASHES[i:].take(cell[0]) + cell[1]
            for j in 0, 1:
                edge = HASHES[j:].take(column) + cell[2]
                for k in 0, 1:
                    gx, gy, gz = (slope[k:].take(edge, mode="clip") for slope in SLOPES)
                    values.append(gx * x[i] + gy * y[j] + gz * z[k])
        for t in fade:
            half = len(values) // 2
            values = [a + t * (b - a) for a, b in zip(values[:half], values[half:], strict=True)]
        noise = np.clip(np.float32(0.97) * values[0], -1, 1).astype(float)
        for axis in range(3):
            np.add(world[axis], noise * step[axis], out=out[piece, axis])
    return out


def indicators(
    points: FloatArray, location: FloatArray, axes: FloatArray, edge: float
) -> tuple[FloatArray, FloatArray, BoolArray]:
    """For a 90 degree camera with 1920 x 1080 pixels."""
    count = len(points)
    position, angle, on_screen = np.empty((count, 2)), np.empty(count), np.empty(count, bool)
    for piece in pieces(count):
        ahead, right, up = axes @ points[piece].T - (axes @ location)[:, None]
        down = np.maximum(-ahead, 0) - up
        reach = np.maximum(np.abs(right), np.abs(down) * (16 / 9))
        seen = np.less_equal(reach, ahead, out=on_screen[piece])
        pixels = np.where(seen, 960, 960 * edge) / np.maximum(reach, ahead)
        np.add(right * pixels, 960, out=position[piece, 0])
        np.add(down * pixels, 540, out=position[piece, 1])
        np.multiply(np.arctan2(down, right) * (180 / np.pi) + 90, ~seen, out=angle[piece])
    return position, angle, on_screen


def std(values: FloatArray) -> float:
    mean = values.mean()
    gaps = (values[piece] - mean for piece in pieces(len(values), 32_000))
    return np.sqrt(sum(gap @ gap for gap in gaps) / len(values))


def percentile(values: FloatArray, percent: float) -> float:
    """With one pivot, np.partition uses SIMD; np.median and np.percentile pass it several."""
    rank, fraction = divmod((len(values) - 1) * percent / 100, 1)
    split = np.partition(values, int(rank))
    low, high = float(split[int(rank)]), float(split[int(rank) + 1 :].min())
    return low + fraction * (high - low)


def weighted_mean(values: FloatArray, weights: FloatArray) -> float:
    total = weights.sum()
    if not (np.isfinite(total) and weights.min() >= 0):
        weights = np.where(np.isfinite(weights) & (weights > 0), weights, 0)
        total = weights.sum()
    return values @ weights / total


def circular_mean(degrees: FloatArray) -> tuple[float, float]:
    total = 0j
    for piece in pieces(len(degrees), 32_000):
        radians = degrees[piece] * (np.pi / 180)
        total += complex(np.cos(radians).sum(), np.sin(radians).sum())
    return np.angle(total, deg=True), abs(total) / len(degrees)
