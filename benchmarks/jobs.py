"""Each job, as directive and as each peer does it. Every call allocates its result."""

import dataclasses
import math
from collections.abc import Callable
from functools import partial
from types import ModuleType

import bottleneck
import numpy as np
import scipy.stats

import directive as dv
from directive._support.types import FloatArray
from tests.reference import twins

from . import numba_peers, numpy_peers
from .timing import Call

try:
    import pyfastnoisesimd
except ImportError:  # it has no wheels, and does not build everywhere
    pyfastnoisesimd = None

TURN = (20.0, 30.0, 10.0)
AXES = twins.axes(TURN)
EYE = np.array([10.0, -20.0, 28.0])
Job = dict[str, Call]


def _fastnoise_offset(scale: float, step: FloatArray) -> Callable[[FloatArray], FloatArray]:
    """The same job with FastNoiseSIMD's own Perlin noise, whose values are not the engine's."""
    generator = pyfastnoisesimd.Noise(seed=0, numWorkers=1)
    generator.noiseType, generator.frequency = pyfastnoisesimd.NoiseType.Perlin, 1 / scale

    def offset(points: FloatArray) -> FloatArray:
        out = np.empty_like(points)
        for piece in numpy_peers.pieces(len(points)):
            count = piece.stop - piece.start
            coordinates = pyfastnoisesimd.empty_coords(count)
            coordinates[:, :count] = points[piece].T
            noise = generator.genFromCoords(coordinates)[:count]
            for axis in range(3):
                np.add(points[piece, axis], noise * step[axis], out=out[piece, axis])
        return out

    return offset


def with_peers(
    numpy: ModuleType, numba: ModuleType, ours: Call, name: str, *arguments: object
) -> Job:
    """Our call, beside the function of that name in each of the two modules."""
    return {
        "directive": ours,
        "NumPy": partial(getattr(numpy, name), *arguments),
        "numba": partial(getattr(numba, name), *arguments),
    }


_job = partial(with_peers, numpy_peers, numba_peers)


def _median(values: FloatArray) -> Job:
    return {
        "directive": lambda: dv.stats.median(values),
        "NumPy": lambda: numpy_peers.percentile(values, 50),
        "numba": lambda: numba_peers.median(values),
        "bottleneck": lambda: bottleneck.median(values),
    }


def jobs(count: int) -> dict[str, Job]:
    rng = np.random.default_rng(0)
    points, values = rng.uniform(-1e4, 1e4, (count, 3)), rng.normal(100, 15, count)
    weights, degrees = rng.random(count), rng.normal(0, 90, count)
    side, step, camera = math.isqrt(count), np.array([1, 2, 2]) * 25 / 3, dv.Camera(EYE, TURN)

    noise = _job(
        lambda: dv.noise.offset(points, 37.0, 25.0, direction=(1, 2, 2)),
        "offset",
        points,
        37.0,
        step,
    )
    if pyfastnoisesimd:
        noise["pyfastnoisesimd"] = partial(_fastnoise_offset(37.0, step), points)
    return {
        "grid": _job(
            lambda: dv.points.grid((side, side), 2.0, rotation=TURN), "grid", side, 2.0, AXES
        ),
        "sphere": _job(
            lambda: dv.points.sphere(count, 9.0, rotation=TURN), "sphere", count, 9.0, AXES
        ),
        "noise offset": noise,
        "indicators": _job(
            lambda: dv.screen.indicators(camera, points), "indicators", points, EYE, AXES, 0.9
        ),
        "sum": {
            "directive": lambda: dv.stats.sum(values),
            "NumPy": values.sum,
            "numba": lambda: numba_peers.total(values),
            "bottleneck": lambda: bottleneck.nansum(values),
        },
        "standard deviation": _job(lambda: dv.stats.std(values), "std", values)
        | {"bottleneck": lambda: bottleneck.nanstd(values)},
        "median": _median(values),
        "median, float32": _median(values.astype(np.float32)),
        "90th percentile": _job(
            lambda: dv.stats.percentile(values, 90.0), "percentile", values, 90.0
        ),
        "weighted mean": _job(
            lambda: dv.stats.weighted_mean(values, weights), "weighted_mean", values, weights
        ),
        "circular mean": _job(lambda: dv.stats.circular_mean(degrees), "circular_mean", degrees)
        | {"SciPy": lambda: scipy.stats.circmean(degrees, high=180, low=-180)},
    }


def _as_tuple(result: object) -> tuple[object, ...]:
    return result if isinstance(result, tuple) else (result,)


def check_agreement(name: str, job: Job) -> None:
    """A peer that computes something else is no peer."""
    ours = job["directive"]()
    wanted = dataclasses.astuple(ours) if dataclasses.is_dataclass(ours) else _as_tuple(ours)
    # The peers leave out the plugin's float32 pi, and the engine's straight slerp when close.
    tolerance = 1e-6 if name in ("elastic easing", "slerp") else 1e-7
    for peer in job.keys() - {"directive", "pyfastnoisesimd"}:
        theirs = job[peer]()
        if isinstance(ours, dv.Transforms):  # q and -q are one rotation
            signs = np.sign((theirs[1] * ours.rotation).sum(axis=1, keepdims=True))
            wanted = ours.location, signs * ours.rotation
        for got, want in zip(_as_tuple(theirs), wanted, strict=False):
            np.testing.assert_allclose(got, want, tolerance, tolerance, err_msg=f"{name}: {peer}")
