"""The math library's jobs. Layouts, splines and single transforms are made outside the timing."""

import dataclasses
from functools import partial

import numpy as np

import directive as dv

from . import numba_library, numpy_library
from .job import Job, with_peers
from .kernel_jobs import AXES, EYE, TURN

_job = partial(with_peers, {"NumPy": numpy_library, "numba": numba_library})


def library_jobs(count: int) -> dict[str, Job]:
    rng = np.random.default_rng(0)
    points, alpha, weights = rng.uniform(-1e4, 1e4, (count, 3)), rng.random(count), rng.random(1000)
    start, end = dv.quat.inverse(rng.normal(size=(2, count, 4)))
    pose, layout = dv.Transforms(EYE, TURN, (1, 2, 3)), dv.HexLayout(50, rotation=TURN)
    duals = np.array([[2, 0, 0], [1, 3**0.5, 0], [1, -(3**0.5), 0]]) @ AXES / (50 * 3**0.5)
    spline = dv.Spline(rng.uniform(-500, 500, (64, 3)) + 600 * np.arange(64)[:, None])
    tables = spline._tables.world[:-1].reshape(-1, 4, 3), spline._tables.distances[:-1]
    jobs = {
        "facing transforms": _job(lambda: dv.Transforms.facing(points, EYE), "facing", points, EYE),
        "transform points": _job(lambda: pose.apply(points), "apply", points, pose.matrices()),
        "slerp": _job(lambda: dv.quat.slerp(start, end, alpha), "slerp", start, end, alpha),
        "elastic easing": _job(lambda: dv.ease.curve(alpha, "elastic_out"), "elastic_out", alpha),
        "smooth step": _job(
            lambda: dv.scalar.smooth_step(alpha, 0.2, 0.7), "smooth_step", alpha, 0.2, 0.7
        ),
        "hex picking": _job(lambda: layout.from_location(points), "pick_hexes", points, duals),
        "spline points": _job(
            lambda: spline.sample_points(count=count), "spline_points", *tables, count
        ),
        "weighted picks": _job(
            lambda: dv.random.weighted_index(weights, count, rng=1),
            "weighted_index",
            weights,
            count,
            1,
        ),
    }
    # The peers leave out the plugin's float32 pi, and the engine's straight slerp when close.
    for name in "elastic easing", "slerp":
        jobs[name] = dataclasses.replace(jobs[name], tolerance=1e-6)
    return jobs
