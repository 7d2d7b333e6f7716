"""Hex maps beside scipy.sparse.csgraph and NumPy.

The peers get their graphs and tables ready-made, except in the rows that time making them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_matrix

import directive as dv

from .job import Job

Array = NDArray[Any]
STEPS = dv.hexgrid.neighbors((0, 0))


class Grid:
    """Look-up in an array over the cells' box, with a margin: NumPy's fastest for a full map."""

    def __init__(self, cells: Array) -> None:
        q, r = cells.T
        self.left, self.top = q.min() - 1, r.min() - 1
        self.width = q.max() - self.left + 2
        self.slots = np.full(self.width * (r.max() - self.top + 2), -1, np.int32)
        places = self.place(q, r)
        self.slots[places] = np.arange(len(cells))
        self.neighbors = self.slots[places[:, None] + STEPS @ (1, self.width)]

    def place(self, q: Array, r: Array) -> Array:
        return np.asarray((r - self.top) * self.width + (q - self.left))

    def index(self, cells: Array) -> Array:
        return np.asarray(self.slots[self.place(*cells.T)])

    def graph(self, keep: Array, weights: Array) -> Any:
        heads = self.neighbors[keep]
        offsets = np.concatenate([[0], keep.sum(axis=1).cumsum()])
        return csr_matrix((weights[heads], heads, offsets), (len(keep),) * 2)

    def field_of_view(self, eye: Array, cells: Array, blocked: Array) -> Array:
        """All lines advance together, and each drops out when it ends or is blocked."""
        walls = np.append(blocked, False)[self.slots]
        q, r = (cells - eye).T.astype(np.int64)
        steps = (abs(q) + abs(r) + abs(q + r)) // 2
        seen, live, step = np.ones(len(cells), bool), np.flatnonzero(steps > 1), 1
        while len(live):
            n, dq, dr = steps[live], q[live], r[live]
            at_q = (2 * step * dq + n) // (2 * n)
            at_r = (2 * step * dr + n) // (2 * n)
            at_r = np.where(abs(dq + dr) == n, step * np.sign(dq + dr) - at_q, at_r)
            hit = walls[self.place(eye[0] + at_q, eye[1] + at_r)]
            seen[live[hit]] = False
            step += 1
            live = live[~hit & (n > step)]
        return seen


def sorted_neighbors(cells: Array) -> Array:
    """Binary search, for cells whose box no array could cover."""
    keys = cells.astype(np.int64) @ (1, 1 << 33)
    order = np.argsort(keys)
    keys = keys[order]
    neighbors = np.empty((len(keys), 6), np.int32)
    for side, step in enumerate(STEPS.astype(np.int64) @ (1, 1 << 33)):
        found = np.searchsorted(keys, keys + step).clip(max=len(keys) - 1)
        neighbors[order, side] = np.where(keys[found] == keys + step, order[found], -1)
    return neighbors


def hexmap_jobs() -> dict[str, Job]:
    rng, side = np.random.default_rng(0), 1000
    cells = dv.hexgrid.rectangle((side, side))
    islands = cells + np.where(cells[:, 1:] < side // 2, 0, 10**8).astype(np.int32)
    asked = rng.permutation(cells)
    height = dv.noise.perlin(dv.HexLayout(0.03).to_location(cells))
    biome = np.digitize(height, (-0.3, 0, 0.3))
    cost = np.where(biome == 0, np.inf, biome + rng.random(len(cells)))
    first, last = np.flatnonzero(biome == 2)[[0, -1]]
    eye, blocked = cells[len(cells) // 2 + side // 2], rng.random(len(cells)) < 0.05
    board, grid = dv.HexMap(cells), Grid(cells)
    present = grid.neighbors >= 0
    routes = grid.graph(present & (cost[grid.neighbors] < np.inf), cost)
    alike = grid.graph(present & (biome[grid.neighbors] == biome[:, None]), np.ones(len(cells)))

    def path() -> Array:
        before = csgraph.dijkstra(routes, indices=first, return_predecessors=True)[1]
        route = [last]
        while route[-1] != first:
            route.append(before[route[-1]])
        return cells[route[::-1]]

    return {
        "hex map: building": Job(
            lambda: dv.HexMap(cells), {"NumPy": lambda: Grid(cells)}, (cells,), tolerance=None
        ),
        "hex map: building far islands": Job(
            lambda: dv.HexMap(islands),
            {"NumPy": lambda: sorted_neighbors(islands)},
            (islands,),
            tolerance=None,
        ),
        "hex map: shuffled look-ups": Job(
            lambda: board.index(asked), {"NumPy": lambda: grid.index(asked)}, (asked,)
        ),
        "hex map: regions": Job(
            lambda: board.regions(biome),
            {"SciPy": lambda: csgraph.connected_components(alike, connection="strong")[1]},
            (biome,),
            tolerance=None,
        ),
        "hex map: cost field": Job(
            lambda: board.cost_field(cells[first], cost),
            {"SciPy": lambda: csgraph.dijkstra(routes, indices=first)},
            (cost,),
        ),
        "hex map: path across": Job(
            lambda: board.path(cells[first], cells[last], cost), {"SciPy": path}, (cost,)
        ),
        "hex map: field of view": Job(
            lambda: board.visible(eye, cells, blocked),
            {"NumPy": lambda: grid.field_of_view(eye, cells, blocked)},
            (cells,),
        ),
    }
