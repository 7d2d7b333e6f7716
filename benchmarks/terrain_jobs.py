"""Heightfields and scatter. The points come in random order."""

from functools import partial

import numpy as np
import shapely
from scipy import ndimage, spatial
from scipy.stats import qmc

import directive as dv

from .job import Job
from .timing import MILLION

SIDE = 4033


def terrain_jobs() -> dict[str, Job]:
    rng = np.random.default_rng(0)
    ground = dv.Heightfield(rng.normal(size=(SIDE, SIDE)), spacing=1.0)
    points, rocks = (rng.uniform(0, SIDE - 1, (count, 2)) for count in (MILLION, 10_000))
    x, y = columns = points.T.copy()  # the peers get these ready-made
    shore = dv.points.circle(1000, 1500.0, center=(2000, 2000, 0))
    shore = dv.noise.offset(shore, 300.0, 200.0, direction=(1, 1, 0))[:, :2]
    lake = shapely.Polygon(shore)
    shapely.prepare(lake)
    return {
        "heights on 4033² samples": Job(
            partial(ground.height_at, points),
            {
                "SciPy": partial(
                    ndimage.map_coordinates, ground.heights, columns[::-1].copy(), order=1
                )
            },
            (points,),
        ),
        "distances to 10,000 others": Job(
            partial(dv.scatter.distance, points, rocks),
            {"SciPy": lambda: spatial.KDTree(rocks).query(points)[0]},
            (points,),
        ),
        "inside 1,000 corners": Job(
            partial(dv.scatter.inside, points, shore),
            {"shapely": partial(shapely.contains_xy, lake, x, y)},
            (points,),
        ),
        "Poisson scatter of 1,500": Job(
            partial(dv.scatter.poisson, ((0, 0), (50, 50)), 1.0),
            {"SciPy": lambda: qmc.PoissonDisk(2, radius=1 / 50, seed=0).fill_space()},
            tolerance=None,
        ),
    }
