"""Scatter instances over a world, thin them and vary them, so that no edit moves the rest.

Whatever is random here is a function of a `seed`, any 64-bit integer, and of a place or an id.
Tiles of a world therefore agree with the whole, and removing rows leaves the others as they were.
One seed may serve all functions: their draws are unrelated. Except on a mesh, distances are
measured in X and Y.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import ParameterError
from .._model.columns import Meshes, one_mesh
from .._model.footprints import by_mesh
from .._model.instances import Instances, adopt_instances
from .._model.mask import Mask
from .._model.transforms import adopt_transforms, parts_of
from .._model.value import frozen
from .._support.checks import (
    corners,
    number_within,
    pair,
    require_one_or_each,
    require_type,
    seed_bits,
)
from .._support.limits import require_room
from .._support.types import ArrayLike, Bounds, FloatArray
from ._fence import fence
from ._line_up import line_up
from ._measure import distance, inside, near
from ._on_mesh import on_mesh
from ._overlaps import overlaps, prune
from ._populate import populate

__all__ = [
    "choose_mesh",
    "distance",
    "fence",
    "inside",
    "line_up",
    "near",
    "on_mesh",
    "overlaps",
    "poisson",
    "populate",
    "prune",
    "thin",
    "tiles",
    "vary",
]

_THIN, _MESH, _TURN, _SCALE = (
    int.from_bytes(purpose, "big") for purpose in (b"thin", b"mesh", b"turn", b"scale")
)


def poisson(bounds: ArrayLike, radius: float, *, seed: int = 0) -> Instances:
    """Scatter points that are at least `radius` apart, about 0.61 for each radius squared.

    The seed and the radius fix one endless pattern, and `bounds` is a window on it: a rectangle has
    exactly the points and ids, in the same order, that any larger one has there.

    Parameters
    ----------
    bounds
        ((x0, y0), (x1, y1)) or (x0, y0, x1, y1), with x0 <= x < x1 and y0 <= y < y1. The corners
        may come in any order, and may be 7.7e11 radii from the origin.

    Returns
    -------
    Instances
        At a Z of 0, unturned and with no mesh.

    Examples
    --------
    >>> whole = poisson(((0, 0), (10_000, 5000)), 500.0, seed=7)
    >>> poisson(((0, 0), (4000, 5000)), 500.0, seed=7) == whole[whole.location[:, 0] < 4000]
    True
    """
    low, high = corners(bounds)
    locations, ids = _core.scatter_poisson((*low, *high), radius, seed_bits(seed))
    return adopt_instances(adopt_transforms(locations), ids, one_mesh("", len(ids)), {})


def tiles(bounds: ArrayLike, size: float) -> list[Bounds]:
    """Cut bounds along the multiples of `size`, row by row. Each place is in exactly one tile.

    Examples
    --------
    >>> tiles(((-30, 0), (100, 50)), 100.0)
    [((-30.0, 0.0), (0.0, 50.0)), ((0.0, 0.0), (100.0, 50.0))]
    """
    side, spans = number_within("size", size, 1e-6), list(zip(*corners(bounds), strict=True))
    counts = [(high - low) / side + 2 for low, high in spans]
    require_room("the tiles", counts, 200)  # three tuples each
    if any(abs(end) > 2.0**50 * side for span in spans for end in span):
        raise ParameterError(f"bounds must be within 1e15 tiles of the origin, got {bounds!r:.80}")
    columns, lines = (list(itertools.pairwise(_cuts(low, high, side))) for low, high in spans)
    return [((x0, y0), (x1, y1)) for y0, y1 in lines for x0, x1 in columns]


def thin(instances: Instances, density: ArrayLike | Mask, *, seed: int = 0) -> Instances:
    """Keep each instance with the probability `density`: one for all, one each, or a `Mask`.

    Raising a density only ever adds rows. 1 or more keeps a row, and 0 or less, or NaN, drops it.
    To thin by two things, multiply the densities or use two seeds. Beyond a mask's bounds, the
    density is 0.

    Examples
    --------
    >>> thin(Instances(np.zeros((3, 3))), [1.0, 0.0, 1.0]).id.tolist()
    [0, 2]
    """
    draws = _draws(instances, 0, seed, _THIN)
    if isinstance(density, Mask):
        density = density.at(instances)
    return instances[draws < _one_or_each("density", density, len(draws))]


def choose_mesh(
    instances: Instances, weights: Mapping[str, ArrayLike], *, seed: int = 0
) -> Instances:
    """Give each instance one of some meshes, in proportion to their weights.

    The order of the meshes plays no part. Adding one, or raising its weight, changes only the rows
    that get it.

    Parameters
    ----------
    weights
        For each mesh's name, a weight for all rows or one each. One that is not positive and finite
        counts as 0, and a row with no other is a ValueError.

    Examples
    --------
    >>> trees = Instances([(0, 0, 0), (0, 0, 9000)])
    >>> is_high = trees.location[:, 2] > 5000
    >>> choose_mesh(trees, {"oak": ~is_high, "fir": is_high}).mesh.tolist()
    ['oak', 'fir']
    """
    count = len(require_type("instances", instances, Instances))
    names = tuple(sorted(map(str, by_mesh("weights", weights, "weights"))))
    leaders = np.tile([-np.inf, -1], (count, 1))
    for entrant, name in enumerate(names):
        draws = _draws(instances, 0, seed, _MESH, *map(ord, name))
        weight = _one_or_each(f"weights[{name!r}]", weights[name], count)
        _core.scatter_contest(leaders, draws, weight, entrant, leaders)
    codes = leaders[:, 1].astype(np.int64)
    if count and codes.min() < 0:
        raise ParameterError(
            f"weights must have a positive, finite entry, got none for row {codes.argmin()}"
        )
    return instances.replace(mesh=Meshes(names, frozen(codes)))


def vary(
    instances: Instances,
    *,
    yaw: ArrayLike = (0.0, 360.0),
    tilt: float = 0.0,
    scale: ArrayLike = 1.0,
    seed: int = 0,
) -> Instances:
    """Turn, lean and resize each instance at random, on top of what it has, in its own axes.

    Parameters
    ----------
    yaw
        Degrees about its Z axis: (least, most), or a number for that much either way.
    tilt
        The most degrees, up to 180, that its Z axis leans in any direction.
    scale
        A factor for all three axes: (least, most), or one number.

    Examples
    --------
    >>> trees = vary(Instances(np.zeros((1000, 3))), tilt=4.0, scale=(0.8, 1.3))
    >>> bool(0.8 <= trees.transforms.scale.min() < trees.transforms.scale.max() < 1.3)
    True
    """
    location, rotation, sizes = parts_of(require_type("instances", instances, Instances).transforms)
    yaws, factors = _range("yaw", yaw, -1), _range("scale", scale, 1)
    lean = number_within("tilt", tilt, 0, 180)
    if any(yaws) or lean:
        rotation = _core.scatter_turn(rotation, _draws(instances, 3, seed, _TURN), *yaws, lean)
    factor: Any = factors[0]
    if factors[0] != factors[1]:
        factor = _core.scalar_mix(*factors, _draws(instances, 1, seed, _SCALE), None)
    sizes = _core.scalar_product(sizes, factor, None)
    varied = adopt_transforms(location, rotation, sizes, instances.transforms.shape)
    return instances.replace(transforms=varied)


def _draws(instances: Instances, width: int, seed: int, *purpose: int) -> FloatArray:
    ids = np.ascontiguousarray(require_type("instances", instances, Instances).id)
    return _core.scatter_draws(ids, width, seed_bits(seed), *purpose)


def _one_or_each(name: str, value: object, count: int) -> NDArray[Any]:
    array = _core.as_array(name, value)
    require_one_or_each(name, array.shape, count)
    return array


def _range(name: str, value: ArrayLike, mirror: float) -> tuple[float, float]:
    """One number n stands for (mirror * n, n)."""
    least, most = pair(name, value, -1e12, 1e12, "(least, most)")
    return least if np.ndim(value) else mirror * least, most


def _cuts(low: float, high: float, side: float) -> list[float]:
    multiples = (k * side for k in range(math.floor(low / side), math.ceil(high / side) + 1))
    return [low, *(cut for cut in multiples if low < cut < high), high] if low < high else []
