"""Water as flat rectangles, each an instance of the engine's own plane."""

import numpy as np

from ..._model.heightfield import Heightfield
from ..._model.transforms import Transforms
from ..._model.water import to_the_shore

PLANE = "/Engine/BasicShapes/Plane"
MOST_PLANES = 250_000

_SIDE = 100.0  # of that plane, which is centred on its pivot


def planes_of(water: Heightfield) -> Transforms:
    """Squares of one height, to the centimetre, join into strips, and equal strips into blocks."""
    corners = to_the_shore(water).heights
    with np.errstate(over="ignore", invalid="ignore"):
        levels = np.minimum(corners[:-1], corners[1:])
        levels = np.minimum(levels[:, :-1], levels[:, 1:]) + water.origin[2]
        steps = np.pad(np.round(levels), ((0, 0), (1, 1)), constant_values=np.nan)
    is_edge, is_wet = steps[:, :-1] != steps[:, 1:], np.isfinite(steps)
    row, start = np.nonzero(is_edge & is_wet[:, 1:])
    _, stop = np.nonzero(is_edge & is_wet[:, :-1])

    strips = np.array([row, steps[row, start + 1], stop, start])
    strips = strips[:, (order := np.lexsort(strips))]
    is_first = np.ones(len(row), bool)
    is_first[1:] = (np.diff(strips, axis=1).T != (1, 0, 0, 0)).any(axis=1)
    firsts = np.flatnonzero(is_first)
    if len(firsts) > MOST_PLANES:
        raise ValueError(
            f"the water would take {len(firsts):,} flat planes, and the limit is {MOST_PLANES:,}; "
            "resample it, or leave it out with level.replace(water=None)"
        )
    row, start, stop = (each[order[firsts]] for each in (row, start, stop))
    size = np.column_stack([stop - start, np.diff(firsts, append=len(order))]) * water.spacing
    middle = np.column_stack([start, row]) * water.spacing + water.origin[:2] + size / 2
    scale = np.column_stack([size / _SIDE, np.ones(len(size))])
    return Transforms(np.column_stack([middle, levels[row, start]]), scale=scale)
