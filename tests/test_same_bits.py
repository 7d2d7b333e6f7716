"""Every instruction set and thread count gives the pinned bits.

The hashes show that results are stable, not that they are right: the twins do that. A new kernel
gets a row here. A changed hash is a change to users' levels.
"""

import hashlib

import numpy as np
import pytest

import directive as dv

from .helpers import LENGTHS, bits

TURN = {"rotation": (20.5, -130.25, 10.125)}
POSE = {"center": (10.1, -20.2, 30.3), **TURN}
CAMERA = dv.Camera((10, -20, 28), (-12, 34, 5), fov=71)
FLAT = CAMERA.replace(ortho_width=7000, viewport=(1001, 777))
ODDITIES = [0.0, -0.0, 5e-324, 1e-40, 2.0**31, -(2.0**40) - 1, 1e39, 1e308, np.inf, np.nan]


def words(count, salt):
    """SplitMix64, so that the inputs do not depend on NumPy's generators."""
    x = (np.arange(count, dtype=np.uint64) + np.uint64(salt << 32)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (x ^ (x >> np.uint64(31))).view(np.int64)


def values(count, salt=1):
    return (words(count, salt) >> 11) * 2.0**-39


def rows(count, width=3, salt=1):
    flat = values(count * width, salt)
    flat[5::101] = np.resize(ODDITIES, len(flat[5::101]))
    return flat.reshape(count, width)


def cameras(count):
    locations, targets = values(3 * count).reshape(-1, 3), values(3 * count, 2).reshape(-1, 3)
    return dv.Camera.facing(locations, targets, fov=90 + values(count, 3) / 100)


# name: (call, a count that is worth seven threads, hash)
KERNELS = {
    "grid": (
        lambda n: dv.points.grid((n // 35 + 1, 7, 5), (1.1, 2.2, -3.3), **TURN),
        2_500_000,
        "0017106806d84a81",
    ),
    "along": (
        lambda n: dv.points.along((1, 2, 3), (3, -1, 7), n, 0.7, centered=True),
        2_500_000,
        "656367f3320b0220",
    ),
    "between": (
        lambda n: dv.points.between((1, 2, 3), (-0.7, 9, 1e4), n),
        1_200_000,
        "69bd7fdc3db0c019",
    ),
    "circle": (
        lambda n: dv.points.circle(n, 77.7, **POSE, start_angle=3),
        600_000,
        "70950e6fd2d53f99",
    ),
    "arc": (
        lambda n: dv.points.arc(n, 77.7, **POSE, arc_angle=-1234.5),
        600_000,
        "68ddc9cc5750710a",
    ),
    "disc": (
        lambda n: dv.points.disc(n, 77.7, **POSE, angle_offset=3),
        1_200_000,
        "3ac4d3a88c172559",
    ),
    "sphere": (
        lambda n: dv.points.sphere(n, 77.7, **POSE, angle_offset=3),
        1_200_000,
        "7fb9f010b5b78e4f",
    ),
    "perlin 2D": (lambda n: dv.noise.perlin(rows(n, 2)), 600_000, "0c95581f1634fb8d"),
    "perlin 3D": (lambda n: dv.noise.perlin(rows(n)), 600_000, "caffe3dc60c149bb"),
    "offset": (
        lambda n: dv.noise.offset(rows(n), 37, 25, direction=(1, 2, 3)),
        300_000,
        "7754896a3d0da54a",
    ),
    "from_rotator": (lambda n: dv.quat.from_rotator(rows(n)), 200_000, "3e74d05074d5bab2"),
    "to_rotator": (lambda n: dv.quat.to_rotator(rows(n, 4)), 200_000, "f91ac3e1cedb2d9a"),
    "cameras": (lambda n: dv.screen.indicators(cameras(n), (1, 2, 3)), 120_000, "a25047728c4ffa54"),
    "project": (lambda n: dv.screen.project(CAMERA, rows(n)), 800_000, "dded153ac9dcd22f"),
    "project, orthographic": (
        lambda n: dv.screen.project(FLAT, rows(n)),
        800_000,
        "fbb0ca0447287039",
    ),
    "unproject": (lambda n: dv.screen.unproject(CAMERA, rows(n, 2)), 300_000, "f3ac837a8a183c0e"),
    "unproject, orthographic": (
        lambda n: dv.screen.unproject(FLAT, rows(n, 2)),
        300_000,
        "882c7bf11a3dd8b7",
    ),
    "indicators": (lambda n: dv.screen.indicators(CAMERA, rows(n)), 600_000, "6c26873b90975fff"),
    "indicators, clamped": (
        lambda n: dv.screen.indicators(FLAT, rows(n), 0.7, clamp_visible=True),
        600_000,
        "1e1cc58d5f46592a",
    ),
    "sum": (lambda n: dv.stats.sum(values(n)), 11_000_000, "efbfcd358fb374cd"),
    "sum of integers": (lambda n: dv.stats.sum(words(n, 1) >> 14), 11_000_000, "84501b2a7669c14c"),
    "mean": (
        lambda n: dv.stats.mean(values(3 * n).reshape(n, 3), axis=1),
        100_000,
        "66f9d0aec8a0cd65",
    ),
    "mean by rows": (
        lambda n: dv.stats.mean(values(19 * n).reshape(19, n), axis=0),
        250_000,
        "a6807371dc4f99f3",
    ),
    "std": (lambda n: dv.stats.std(values(n)), 11_000_000, "d815feec3f5ea6c9"),
    "rms": (lambda n: dv.stats.rms(values(n).astype("f4")), 11_000_000, "4aee0c78470fb71f"),
    "median": (lambda n: dv.stats.median(values(n).astype("f4")), 6_000_000, "eb5e890940d33a74"),
    "percentile": (
        lambda n: dv.stats.percentile(values(n), [0.1, 90]),
        6_000_000,
        "a911d43a6f9400c0",
    ),
    "median of signed zeros": (
        lambda n: dv.stats.median(values(n) * 0),
        6_000_000,
        "44b8aa4d28701168",
    ),
    "weighted_mean": (
        lambda n: dv.stats.weighted_mean(values(n), values(n, 2) + 8000),
        6_000_000,
        "ef0cad60d245463b",
    ),
    "circular_mean": (
        lambda n: dv.stats.circular_mean(values(n) / 50),
        800_000,
        "6bfc4c526a4d1097",
    ),
    "normalize": (lambda n: dv.stats.normalize(values(n), 0.3, -7), 2_500_000, "578794e31dcc869a"),
    "normalize_weights": (
        lambda n: dv.stats.normalize_weights(values(n) + 8000),
        2_500_000,
        "b33ef2bf5f98be1f",
    ),
}


def digest(call, counts):
    whole = hashlib.sha256()
    for count in counts:
        for _, _, data in bits(call(count)):
            whole.update(data)
    return whole.hexdigest()[:16]


@pytest.mark.parametrize("name", KERNELS)
def test_every_instruction_set_gives_the_pinned_bits(name, isa):
    call, _, pinned = KERNELS[name]
    assert digest(call, [*LENGTHS, 70_001]) == pinned


@pytest.mark.parametrize("name", KERNELS)
def test_the_thread_count_changes_no_bit(name):
    call, count, _ = KERNELS[name]
    digests = set()
    for threads in 1, 2, 7:
        dv.set_threads(threads)
        digests.add(digest(call, [count + 3]))
    assert len(digests) == 1
