"""Fractal noise in plain NumPy and float64.

It finds a value the slow way, from every lattice point that could matter: there is no choice of a
simplex, no nested blend and no table of gradients.
"""

import itertools
import math

import numpy as np

STEPS = 0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D
FIRST_CELL = 0x41380000  # the number of the cell at the origin, along each axis
# Of one layer: its greatest size, its mean and deviation, and the same two of its size.
MEASURES = {
    ("perlin", 2): (0.7072, 0, 0.216, 0.176, 0.124),
    ("perlin", 3): (0.8661, 0, 0.191, 0.157, 0.109),
    ("simplex", 2): (0.03032, 0, 0.01377, 0.0118, 0.00709),
    ("simplex", 3): (0.02643, 0, 0.00964, 0.00801, 0.00535),
    ("cellular", 2): (0.5, -0.07, 0.19, 0.166, 0.115),
    ("cellular", 3): (0.5, 0.02, 0.173, 0.141, 0.101),
}


def split_mix(state, key):
    x = (state + (key + 1) * 0x9E3779B97F4A7C15) % 2**64
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def gradients(axes):
    def ring(count, z, turn=2 * math.pi):
        angles, radius = np.arange(count) * turn / count, math.sqrt(1 - z * z)
        return np.stack([radius * np.cos(angles), radius * np.sin(angles), np.full(count, z)], 1)

    if axes == 2:
        half = ring(8, 0, math.pi)[:, :2]
    else:
        half = np.vstack([ring(3, 7 / 8), ring(5, math.sqrt((8 / 3 - 3 * (7 / 8) ** 2) / 5))])
    return np.vstack([half, -half])


def rotation(numbers, axes):
    if axes == 2:
        angle = math.atan2(numbers[1], numbers[0])
        return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    *vector, w = numbers / np.linalg.norm(numbers)
    cross = np.cross(np.eye(3), vector)
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def layer(points, kind, state):
    """One layer, of features one unit in size, before it is brought to any range."""
    axes = points.shape[1]
    words = [split_mix(state, key) for key in range(10)]
    fractions = np.array([(word >> 11) / 2**53 for word in words])
    skew = np.eye(axes) + (kind == "simplex") * (math.sqrt(axes + 1) - 1) / axes
    points = points * (0.625 if kind == "simplex" else 1)
    at = points @ (skew @ rotation(fractions[:4] - 0.5, axes)).T + fractions[4 : 4 + axes]
    home = np.floor(at)
    total = np.ones(len(points)) if kind == "cellular" else np.zeros(len(points))
    for step in itertools.product(range(-2, 3) if kind == "cellular" else (0, 1), repeat=axes):
        cell = (home + step + FIRST_CELL).astype(np.int64).astype(np.uint32)
        keys = cell * np.uint32(STEPS[:axes]) + np.uint32([w >> 32 for w in words[7 : 7 + axes]])
        hashed = np.bitwise_xor.reduce(keys, axis=1) * np.uint32(0x27D4EB2F)
        way = at - home - step
        if kind == "cellular":
            jitter = np.stack([(hashed << 8 * k).view(np.int32) / 2**32 for k in range(axes)], 1)
            total = np.minimum(total, np.linalg.norm(way - 0.5 - jitter, axis=1))
            continue
        way = way @ np.linalg.inv(skew)
        if kind == "simplex":
            weight = np.maximum(0.5 - (way**2).sum(1), 0) ** 3
        else:
            t = 1 - abs(way)
            weight = (6 * t**5 - 15 * t**4 + 10 * t**3).prod(1)
        total += weight * (gradients(axes)[hashed >> 28] * way).sum(1)
    return total - 0.5 if kind == "cellular" else total


def fractal(
    points, scale, seed=0, kind="simplex", octaves=4, lacunarity=2, gain=0.5, ridged=False, warp=0
):
    axes = points.shape[1]
    state = split_mix(seed % 2**64, int.from_bytes(b"fractal", "big"))
    pushes = [layer(points / scale / 2, "simplex", split_mix(state, 32 + k)) for k in range(axes)]
    points = points + warp * np.stack(pushes, 1) / MEASURES["simplex", axes][0]

    weights = float(gain) ** np.arange(octaves)
    layers = np.array(
        [layer(points / scale * lacunarity**k, kind, split_mix(state, k)) for k in range(octaves)]
    )
    most, mean, deviation, mean_size, size_deviation = MEASURES[kind, axes]
    if ridged:
        layers, mean, deviation = -abs(layers), -mean_size, size_deviation
    unit = 2 * deviation * np.linalg.norm(weights)
    x = weights @ (layers - mean) / unit
    end = weights.sum() * np.where(x < 0, most + mean, (0 if ridged else most) - mean) / unit
    return x / np.sqrt(1 + x**2 - (x / end) ** 2)
