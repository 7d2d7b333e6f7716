"""Level ground under instances, as the arguments that `_core.footprints_pads` reads."""

import numpy as np

from .._support.types import FloatArray
from .footprints import Footprints, place, read_halves
from .grid import diagonal
from .instances import Instances


def pad_tables(
    instances: Instances, footprints: Footprints, spacing: tuple[float, float]
) -> tuple[FloatArray, FloatArray, float]:
    """The footprints, their heights, and the apron.

    They are sorted by their own numbers, the lowest first, so the order of rows changes no sum.
    """
    shapes = place("instances", instances, read_halves(footprints))
    levels = instances.location[:, 2]
    usable = np.flatnonzero((shapes[:, 4] > 0) & (np.abs(levels) < 1e100))
    order = usable[np.lexsort((*shapes[usable].T, levels[usable]))]
    return shapes[order], levels[order], diagonal(spacing)
