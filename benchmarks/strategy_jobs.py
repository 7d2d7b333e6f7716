"""A HUD's audit beside marching its rays in NumPy, and territories beside one cost field."""

import numpy as np
from scipy.sparse import csgraph

import directive as dv
from directive._support.types import BoolArray, FloatArray

from .hexmap_jobs import Grid
from .job import Job

SIDE, FRAMES, TARGETS = 2017, 1200, 300
STEPS = 256  # along each ray: one in about four samples, so it misses some thin ridges


def marched(ground: dv.Heightfield, eyes: FloatArray, targets: FloatArray) -> BoolArray:
    """A few frames at a time, for the cache. A ray drops out when it is found to be blocked."""
    heights, (spacing, _) = ground.heights.ravel(), ground.spacing
    occluded = np.ones((len(eyes), len(targets)), bool)
    for first in range(0, len(eyes), 40):
        starts = eyes[first : first + 40].repeat(len(targets), axis=0)
        ways = np.tile(targets, (len(starts) // len(targets), 1)) - starts
        rays = np.vstack([starts.T, ways.T]) / np.tile([spacing, spacing, 1], 2)[:, None]
        live = np.arange(len(starts))
        for share in np.arange(1, STEPS) / STEPS:
            x, y, z = rays[:3] + share * rays[3:]
            column, row = x.astype(np.intp), y.astype(np.intp)
            at, across, down = row * SIDE + column, x - column, y - row
            a, b, c, d = (heights.take(at + step) for step in (0, 1, SIDE, SIDE + 1))
            near, far = a + (b - a) * across, c + (d - c) * across
            is_clear = z >= near + (far - near) * down
            if not is_clear.all():
                live, rays = live[is_clear], rays.compress(is_clear, axis=1)
        occluded[first : first + 40].ravel()[live] = False
    return occluded


def audit_jobs() -> dict[str, Job]:
    ground = dv.Heightfield.fractal((SIDE, SIDE), 60_000.0, 6000.0, octaves=7)
    way = dv.Spline(
        [(9000, 20_000, 0), (70_000, 90_000, 0), (140_000, 80_000, 0), (190_000, 180_000, 0)]
    )
    film = dv.Camera.along(way, FRAMES, ground=ground, clearance=3000.0)
    places = np.random.default_rng(0).uniform(1000, 200_000, (TARGETS, 2))
    targets = ground.drape(places, offset=200.0)

    def ours() -> dv.screen.Audit:  # a replaced heightfield has no pyramid yet
        return dv.screen.audit(film, targets, ground=ground.replace(), spacing=48)

    def peer() -> BoolArray:
        return marched(ground, film.location, targets)

    assert (ours().occluded == peer()).mean() > 0.98
    job = Job(ours, {"NumPy, the rays alone": peer}, (ground,), tolerance=None)
    return {"an audit of 1,200 frames and 300 targets": job}


def territory_jobs() -> dict[str, Job]:
    rng, cells = np.random.default_rng(0), dv.hexgrid.rectangle((1000, 1000))
    board, grid = dv.HexMap(cells), Grid(cells)
    cost, leaving = 1 + rng.random(len(cells)), 1 + rng.random((len(cells), 6))
    capitals = rng.choice(len(cells), 50, replace=False)
    present = grid.neighbors >= 0
    by_cells = grid.graph(present, cost)
    by_edges = by_cells.copy()
    by_edges.data = leaving[present]
    owners = np.zeros(len(cells), np.int64)
    owners[capitals] = np.arange(len(capitals))

    def scipys(graph: object) -> object:
        return owners[csgraph.dijkstra(graph, True, capitals, True, min_only=True)[2]]

    def ours() -> object:
        return board.territories(cells[capitals], cost)

    return {
        "50 territories": Job(ours, {"SciPy": lambda: scipys(by_cells)}, (cost,)),
        "the same, beside one cost field": Job(
            ours,
            {"`cost_field`": lambda: board.cost_field(cells[capitals], cost)},
            (cost,),
            tolerance=None,
        ),
        "the same with costs on edges": Job(
            lambda: board.territories(cells[capitals], leaving),
            {"SciPy": lambda: scipys(by_edges)},
            (leaving,),
        ),
    }
