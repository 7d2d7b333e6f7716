"""The generators, the noise offset, the indicators and the statistics."""

import math
from functools import partial

import bottleneck
import numpy as np

import directive as dv
from directive._support.types import FloatArray
from tests.reference import twins

from . import numba_peers, numba_tuned, numpy_peers
from .job import Job, also, with_peers

TURN = (20.0, 30.0, 10.0)
AXES = twins.axes(TURN)
EYE = np.array([10.0, -20.0, 28.0])

_job = partial(with_peers, {"NumPy": numpy_peers, "numba": numba_peers, "tuned numba": numba_tuned})


def _median(values: FloatArray) -> Job:
    return also(
        _job(lambda: dv.stats.median(values), "median", values),
        NumPy=lambda: numpy_peers.percentile(values, 50),
        bottleneck=lambda: bottleneck.median(values),
    )


def kernel_jobs(count: int) -> dict[str, Job]:
    rng = np.random.default_rng(0)
    points, values = rng.uniform(-1e4, 1e4, (count, 3)), rng.normal(100, 15, count)
    weights, degrees = rng.random(count), rng.normal(0, 90, count)
    side, step, camera = math.isqrt(count), np.array([1, 2, 2]) * 25 / 3, dv.Camera(EYE, TURN)
    return {
        "grid": _job(
            lambda: dv.points.grid((side, side), 2.0, rotation=TURN), "grid", side, 2.0, AXES
        ),
        "sphere": _job(
            lambda: dv.points.sphere(count, 9.0, rotation=TURN), "sphere", count, 9.0, AXES
        ),
        "noise offset": _job(
            lambda: dv.noise.offset(points, 37.0, 25.0, direction=(1, 2, 2)),
            "offset",
            points,
            37.0,
            step,
        ),
        "indicators": _job(
            lambda: dv.screen.indicators(camera, points), "indicators", points, EYE, AXES, 0.9
        ),
        "sum": also(
            _job(lambda: dv.stats.sum(values), "total", values),
            NumPy=values.sum,
            bottleneck=lambda: bottleneck.nansum(values),
        ),
        "standard deviation": also(
            _job(lambda: dv.stats.std(values), "std", values),
            bottleneck=lambda: bottleneck.nanstd(values),
        ),
        "median": _median(values),
        "90th percentile": _job(
            lambda: dv.stats.percentile(values, 90.0), "percentile", values, 90.0
        ),
        "weighted mean": _job(
            lambda: dv.stats.weighted_mean(values, weights), "weighted_mean", values, weights
        ),
        "circular mean": _job(lambda: dv.stats.circular_mean(degrees), "circular_mean", degrees),
    }


def _along_axis(name: str, shape: tuple[int, int], axis: int) -> Job:
    values = np.random.default_rng(0).normal(size=shape)
    ours, theirs = (partial(getattr(module, name), values, axis=axis) for module in (dv.stats, np))
    return Job(ours, {"NumPy": theirs}, (values,))


def axis_jobs() -> dict[str, Job]:
    return {
        "column means, 1000 × 1000": _along_axis("mean", (1000, 1000), 0),
        "column means, 4033 × 4033": _along_axis("mean", (4033, 4033), 0),
        "medians of 250,000 rows of four": _along_axis("median", (250_000, 4), 1),
    }
