"""Erosion by streams and talus."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .. import _core
from .._model.heightfield import Heightfield
from .._model.mask import Mask, adopt_mask
from .._support.checks import number_within, require_rows, require_type, seed_bits
from .._support.progress import reporting
from .._support.public import public
from .._support.types import FloatArray

_STRONGEST = 100.0
_SAMPLES_AT_A_TIME = 1 << 16


@public("directive.terrain")
@dataclass(frozen=True, slots=True)
class Erosion:
    """What `erode` returns. All three have the grid of the ground that it was given."""

    ground: Heightfield
    """The eroded terrain. Holes stay holes."""
    flow: Mask
    """How much water ran there, on a logarithmic scale: 0 on ridges, and 1 in the great rivers."""
    sediment: Mask
    """Where the water laid its load down: 0 on bare rock, and 1 where it lies deep."""


@public("directive.terrain")
def erode(
    ground: Heightfield,
    *,
    strength: float = 1.0,
    talus: float = 40.0,
    hardness: Mask | None = None,
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Erosion:
    """Wear terrain into ridges and valleys, as running water and falling rock do.

    The valleys are sized by the map, so a hill erodes as a range does, and more samples add finer
    gullies to the same landscape. Erosion is global: an edit anywhere can change all of the result,
    and tiles that are eroded apart do not meet.

    Parameters
    ----------
    strength
        How much work the water does, from 0 to 100. At 0.25 the old shapes stay, with gullies in
        them. At 0 there is only talus, which keeps the volume.
    talus
        The slope, in degrees, beyond which rock crumbles and slides down. At 90, none does.
    hardness
        From 0 to 1, on any grid, and 0 beyond its bounds. Where it is 1 or more, nothing changes.
    seed
        Chooses where the rock is weak, and so where the gullies run.
    progress
        Called now and then with the fraction done, which rises to 1.

    Examples
    --------
    >>> noise = Heightfield.fractal((127, 127), 30_000.0, 4000.0, spacing=400.0)
    >>> eroded = erode(noise)
    >>> bool(eroded.ground.heights.mean() < noise.heights.mean())
    True
    >>> eroded.flow
    <Mask of 127 rows by 127 columns, (0, 0) to (50400, 50400)>
    """
    require_type("ground", ground, Heightfield)
    origin, spacing = ground.origin, ground.spacing
    options = (
        number_within("strength", strength, 0, _STRONGEST),
        number_within("talus", talus, 0, 90),
        None if hardness is None else _hardness_of_samples(hardness, ground),
        seed_bits(seed),
    )
    with reporting(progress) as report:
        heights, *masks = _core.erosion_erode(ground.heights, origin, spacing, *options, report)
    flow, sediment = (adopt_mask(values, ground.bounds) for values in masks)
    return Erosion(Heightfield._adopt(heights, origin, spacing), flow, sediment)


def _hardness_of_samples(hardness: Mask, ground: Heightfield) -> FloatArray:
    """From 0 to 1, row after row."""
    values = require_type("hardness", hardness, Mask).values
    require_rows("hardness.values", ~np.isnan(values), values, "a number")
    if (values.shape, hardness.bounds) == (ground.heights.shape, ground.bounds):
        return values.clip(0, 1).ravel()
    bounded = adopt_mask(values.clip(-1e300, 1e300), hardness.bounds)
    (rows, columns), (x, y, _) = ground.heights.shape, ground.origin
    xs, ys = x + np.arange(columns) * ground.spacing[0], y + np.arange(rows) * ground.spacing[1]
    found, step = np.empty((rows, columns)), _SAMPLES_AT_A_TIME // columns + 1
    for row in range(0, rows, step):
        places = np.stack(np.meshgrid(xs, ys[row : row + step], copy=False), axis=-1)
        bounded.at(places, out=found[row : row + step])
    return found.clip(0, 1, out=found).ravel()
