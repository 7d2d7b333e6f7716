"""Masks, and points beside a network of rivers."""

from functools import partial

import numpy as np
import shapely
from scipy import ndimage

import directive as dv

from .job import Job
from .timing import MILLION

SIDE = 1009
BOUNDS = (0, 0), (SIDE - 1, SIDE - 1)


def mask_jobs() -> dict[str, Job]:
    rng = np.random.default_rng(0)
    paint = dv.Mask(rng.random((SIDE, SIDE)), BOUNDS)
    is_dry = paint.values > 0.001
    wet = dv.Mask(~is_dry, BOUNDS)
    points = rng.uniform(0, SIDE - 1, (MILLION, 2))
    turns = rng.uniform(0, 2 * np.pi, (400, 1)) + rng.normal(0, 0.3, (400, 60)).cumsum(axis=1)
    steps = 1.5 * np.dstack([np.cos(turns), np.sin(turns), 0 * turns])
    courses = rng.uniform(0, SIDE - 1, (400, 1, 3)) + steps.cumsum(axis=1)
    rivers = [dv.Spline(course) for course in courses]
    lines, spots = shapely.MultiLineString(list(courses[..., :2])), shapely.points(points)
    shapely.prepare(lines)
    return {
        "blur by 4 samples": Job(
            lambda: paint.blur(4.0).values,
            {"SciPy": partial(ndimage.gaussian_filter, paint.values, 4.0)},
            (paint.values,),
        ),
        "blur by 50 samples": Job(
            lambda: paint.blur(50.0).values,
            {"SciPy": partial(ndimage.gaussian_filter, paint.values, 50.0)},
            (paint.values,),
            tolerance=1e-4,  # SciPy cuts its Gaussian off at four sigmas
        ),
        "distance transform": Job(
            lambda: wet.distance().values,
            {"SciPy": partial(ndimage.distance_transform_edt, is_dry)},
            (wet.values,),
        ),
        "a million points near 400 rivers": Job(
            partial(dv.scatter.near, points, rivers, 2.0),
            {"shapely": partial(shapely.dwithin, lines, spots, 2.0)},
            (points,),
            tolerance=None,  # its rivers are straight between their points
        ),
    }
