"""A network of roads, as the tables that `_core.beds_flatten` reads."""

import numpy as np

from .. import _core
from .._core import ParameterError
from .._support.checks import number_within, require_one_or_each
from .._support.types import ArrayLike, FloatArray
from .grid import diagonal
from .lines import splines_of


def network_tables(
    spline: object, width: ArrayLike, spacing: tuple[float, float], bank: bool, cover: bool
) -> list[FloatArray]:
    """A row for each road, a table of distances for all, and the splines' own, end to end."""
    splines = splines_of("spline", spline, with_heights=True)
    halves = _half_widths(width, len(splines))
    if _core.as_flag("cover", cover):
        halves += diagonal(spacing)
    if not all(len(one.points) for one in splines):
        raise ParameterError("a spline must have at least one point to have a bed, got none")
    tables = [one._usable_tables() for one in splines]

    roads = np.zeros((len(splines), 7))
    roads[:, 0] = [len(one.world) - 1 for one in tables]
    roads[:, 1] = halves
    joined = [[one.world for one in tables], [one.boxes for one in tables]]
    if _core.as_flag("bank", bank):
        turns = [one.turns for one in tables]
        roads[:, 2] = [controls is not None for controls, _ in turns]
        roads[:, 3:] = np.reshape([one.transform.rotation for one in tables], (-1, 4))
        joined += [
            [one.local for one in tables],
            [own for _, own in turns],
            [controls for controls, _ in turns if controls is not None],
        ]
    distances = np.arange(roads[:, 0].max(initial=0) + 2)
    return [roads, distances, *(np.concatenate(parts or [np.empty(0)]) for parts in joined)]


def _half_widths(width: ArrayLike, count: int) -> FloatArray:
    given = _core.as_array("width", width)
    require_one_or_each("width", given.shape, count)
    widths = [number_within("width", one, 0, 1e100) for one in given.ravel().tolist()]
    return np.full(count, np.divide(widths, 2))
