"""Heightfields and scatter beside SciPy."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import ndimage, spatial
from scipy.stats import qmc

import directive as dv

from .timing import Call, figure, race, table

MILLION = 1_000_000


def _against_scipy(name: str, ours: Call, theirs: Call, tenfold: Call) -> list[str]:
    mine, peer, more = race(
        {"ours": ours, "theirs": theirs, "tenfold": tenfold}, 1, rounds=3
    ).values()
    versus = f"{figure(peer * 1e3)} ({figure(peer / mine)}×)"
    return [name, figure(mine * 1e3), versus, f"{more / mine:.1f}×"]


def terrain() -> None:
    rng = np.random.default_rng(0)

    def rows() -> Iterator[list[str]]:
        for side in 1009, 4033:
            ground = dv.Heightfield(rng.normal(size=(side, side)), spacing=1.0)
            many = rng.uniform(0, side - 1, (10 * MILLION, 2))
            points = many[:MILLION]
            # SciPy gets its coordinates ready-made: rows and columns, each contiguous.
            peer = partial(ndimage.map_coordinates, ground.heights, points.T[::-1].copy(), order=1)
            np.testing.assert_allclose(ground.height_at(points), peer(), 0, 1e-9)
            ours, tenfold = (partial(ground.height_at, each) for each in (points, many))
            yield _against_scipy(f"height, {side}² samples", ours, peer, tenfold)

        rocks = rng.uniform(0, side - 1, (10_000, 2))
        ours, tenfold = (partial(dv.scatter.distance, each, rocks) for each in (points, many))
        yield _against_scipy(
            "distance to 10,000 others", ours, lambda: spatial.KDTree(rocks).query(points), tenfold
        )

    header = ["Job", "directive", "SciPy", "Our time for ten million"]
    table("A million points in random order, ms", header, rows())


def _peak_bytes(call: Call) -> int:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def scatter() -> None:
    def ours(side: float) -> dv.Instances:
        return dv.scatter.poisson(((0, 0), (side, side)), 1.0)

    def theirs(side: float) -> np.ndarray:
        return qmc.PoissonDisk(2, radius=1 / side, seed=0).fill_space()

    def rows() -> Iterator[list[str]]:
        for name, make, side in ("SciPy", theirs, 50), *(("directive", ours, s) for s in sides):
            call = partial(make, side)
            count, seconds = len(call()), race({"": call}, 1, rounds=3)[""]
            measures = seconds / count * 1e9, count / side**2, _peak_bytes(call) / count
            yield [name, f"{count:,}", *map(figure, measures)]

    sides = 127, 1272, 4023
    header = ["", "Points", "ns a point", "Points a radius²", "Peak bytes a point"]
    table("Minimum-distance scatter", header, rows())
