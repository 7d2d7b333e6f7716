"""Which footprints overlap, and which rows remain if none may."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from .. import _core
from .._model.footprints import NOTHING, Footprints, Halves, place, read_halves
from .._model.instances import Instances
from .._support.checks import integers, require_one_or_each, require_rows, seed_bits, several
from .._support.progress import reporting
from .._support.public import public
from .._support.types import ArrayLike, BoolArray, FloatArray, IndexArray

_PRUNE = int.from_bytes(b"prune", "big")


@public("directive.scatter")
def overlaps(
    instances: Instances,
    footprints: Footprints,
    *,
    progress: Callable[[float], object] | None = None,
) -> IndexArray:
    """List the pairs of rows whose footprints overlap on the map. Touching is no overlap.

    Parameters
    ----------
    footprints
        For each mesh's name a radius, or the (length, width) of a box along its X and Y, centred on
        its pivot. An instance's yaw turns it and its scale sizes it, a disc by the larger of X and
        Y. A mesh without an entry takes no room, and neither does a row that is not finite.
    progress
        Called now and then with the fraction done, which rises to 1.

    Returns
    -------
    ndarray, shape (K, 2)
        Row numbers (i, j) with i < j, sorted. More than the size limit holds is a ValueError.

    Examples
    --------
    >>> rows = Instances([(0, 0, 0), (600, 0, 0), (0, 400, 0)], mesh=["barn", "oak", "oak"])
    >>> overlaps(rows, {"barn": (900, 400), "oak": 200}).tolist()
    [[0, 1]]
    """
    shapes = place("instances", instances, read_halves(footprints))
    with reporting(progress) as report:
        return _core.footprints_overlaps(shapes, report)


@public("directive.scatter")
def prune(
    instances: Instances,
    footprints: Footprints,
    *,
    rank: ArrayLike = 0,
    avoid: Instances | Iterable[Instances] | None = None,
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Instances:
    """Drop rows until no two overlap, and return the others in their order.

    A higher rank wins, and then a hash of the id, so the order of rows plays no part. A row goes
    only if it overlaps `avoid`, or a stronger row that stays.

    Parameters
    ----------
    footprints, progress
        As for `overlaps`.
    rank
        Integers: one for all rows, or one each. Use a few classes. Under a rank that rises
        smoothly across the map, an edit at one end can reach the other.
    avoid
        Instances that always win, or a list of them. Their meshes are in `footprints` too.

    Examples
    --------
    >>> rows = Instances([(0, 0, 0), (300, 0, 0), (900, 0, 0)], mesh=["bush", "oak", "bush"])
    >>> prune(rows, {"oak": 400, "bush": 100}, rank=rows.mesh == "oak").id.tolist()
    [1, 2]
    """
    halves = read_halves(footprints)
    shapes, obstacles = place("instances", instances, halves), obstacles_of(avoid, halves)
    ids, ranks = np.ascontiguousarray(instances.id), _ranks(rank, len(instances))
    key = seed_bits(seed), _PRUNE
    with reporting(progress) as report:
        return instances[_core.footprints_prune(shapes, ids, ranks, obstacles, report, *key)]


def obstacles_of(avoid: object, halves: Mapping[str, Halves]) -> FloatArray:
    batches = [] if avoid is None else several("avoid", avoid, Instances)
    return np.concatenate([NOTHING, *(place("avoid", batch, halves) for batch in batches)])


def are_clear(shapes: FloatArray, obstacles: FloatArray) -> BoolArray:
    """Whether each of the shapes overlaps no obstacle."""
    if not len(obstacles):
        return np.ones(len(shapes), bool)
    return _core.footprints_prune(shapes, None, None, obstacles, None)


def _ranks(rank: ArrayLike, count: int) -> IndexArray | None:
    given = integers("rank", rank)
    require_one_or_each("rank", given.shape, count)
    if given.dtype.kind != "i":
        require_rows("rank", (given >= -(2.0**63)) & (given < 2.0**63), given, "within int64")
    return None if given.size == 1 else np.ascontiguousarray(given, np.int64)
