"""Footprints: a million discs, a quarter of a million boxes, a mixed forest and a town."""

import numpy as np
import shapely
from scipy.spatial import KDTree

import directive as dv

from .job import Job

RADII = {"fern": 0.5, "fir": 1.0, "oak": 2.0}
LOG = {"log": (1.2, 0.6)}


def strewn(count: int, meshes: object) -> dv.Instances:
    """One for each square centimetre."""
    places = np.random.default_rng(0).uniform(0, count**0.5, (count, 3))
    return dv.scatter.vary(dv.Instances(places, mesh=meshes))


def discs(count: int) -> tuple[dv.Instances, np.ndarray]:
    ranks = np.random.default_rng(1).choice(3, count, p=(0.8, 0.17, 0.03))
    return strewn(count, np.array(list(RADII))[ranks]), ranks


def forest(side: float) -> dv.Instances:
    densities = {"oak": 0.3, "fir": 0.5, "fern": 1}
    return dv.scatter.populate(((0, 0), (side, side)), densities, RADII, scale=(0.8, 1.2))


def street(points: int) -> dv.Spline:
    along = np.arange(points)
    return dv.Spline(np.column_stack([along * 3000.0, np.sin(along / 2) * 4000, along * 0]))


def houses(streets: object) -> dv.Instances:
    return dv.scatter.line_up(
        streets, {"house": 1}, {"house": (700, 900)}, setback=600.0, gap=300.0
    )


def size_jobs() -> dict[str, Job]:
    plants, ranks = discs(10**6)
    logs = strewn(250_000, "log")
    corners = [(0.6, 0.3, 0), (-0.6, 0.3, 0), (-0.6, -0.3, 0), (0.6, -0.3, 0)]
    polygons = shapely.polygons(logs.transforms[:, None].apply(corners)[..., :2])

    def near_pairs() -> object:
        groups = [plants.location[ranks == rank, :2] for rank in range(3)]
        trees = dict(
            zip(RADII.values(), (KDTree(g, balanced_tree=False) for g in groups), strict=True)
        )
        return [
            tree.query_pairs(2 * radius, output_type="ndarray")
            if tree is other
            else tree.sparse_distance_matrix(other, radius + theirs, output_type="ndarray")
            for radius, tree in trees.items()
            for theirs, other in trees.items()
            if radius <= theirs
        ]

    lane, ground = street(134), dv.Heightfield(np.zeros((4033, 4033)))
    lanes = [lane.replace(transform=dv.Transforms((0, y, 0))) for y in range(9000, 400_000, 9000)]
    town = houses(lanes)
    return {
        "pruning a million discs": Job(
            lambda: dv.scatter.prune(plants, RADII, rank=ranks),
            {"SciPy, the pairs alone": near_pairs},
            (plants,),
            tolerance=None,
        ),
        "overlaps of 250,000 boxes": Job(
            lambda: dv.scatter.overlaps(logs, LOG),
            {"shapely": lambda: shapely.STRtree(polygons).query(polygons, "intersects")},
            (logs,),
            tolerance=None,
        ),
        f"a mixed forest of {len(forest(1700)):,}": Job(lambda: forest(1700), {}),
        f"lining up {len(town):,} houses": Job(lambda: houses(lanes), {}),
        "their pads, on 4033² samples": Job(
            lambda: ground.pads(town, {"house": (700, 900)}, shoulder=300.0), {}, (ground,)
        ),
    }
