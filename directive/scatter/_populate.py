"""A mixed forest that is the same through any window.

Each species has an endless pattern of plants that do not overlap each other. Its density thins that
pattern, and the plants of earlier species knock out what they touch. So a species must be known a
little further out than all that come after it.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from .. import _core
from .._core import ParameterError
from .._model.columns import Meshes
from .._model.footprints import NOTHING, Footprints, Halves, by_mesh, read_halves, room_of
from .._model.instances import Instances, adopt_instances
from .._model.mask import Mask
from .._model.transforms import adopt_transforms
from .._support.checks import corners, number_within, pair, seed_bits
from .._support.limits import require_room
from .._support.progress import Report, reporting
from .._support.public import public
from .._support.types import ArrayLike, BoolArray, Bounds, FloatArray, IndexArray
from ._overlaps import are_clear, obstacles_of

Density: TypeAlias = float | Mask | Callable[[FloatArray], ArrayLike]
Plants: TypeAlias = tuple[FloatArray, IndexArray]  # rows of dv_plant, and their ids
Window: TypeAlias = tuple[float, float, float, float]

_POPULATE = int.from_bytes(b"populate", "big")
_BLOCKS = 16  # that are grown at a time: a tile, of some 160,000 plants
_PLANT_BYTES = 96  # a transform's ten doubles, an id and a mesh
_X, _Y, _YAW, _SCALE, _DRAW = range(5)  # the columns of a dv_plant


@dataclass(frozen=True)
class _Species:
    name: str
    density: Density
    halves: Halves
    scales: tuple[float, float]
    seed: int

    @property
    def reach(self) -> float:
        """More than the radius of a circle around its largest plant."""
        half_x, half_y = self.halves
        return 1.001 * self.scales[1] * math.hypot(half_x, max(half_y, 0))

    def pattern(self, window: Window) -> tuple[object, ...]:
        """As the bindings take it."""
        return window, self.halves, self.scales, self.seed, _POPULATE, *map(ord, self.name)


@public("directive.scatter")
def populate(
    bounds: ArrayLike,
    densities: Mapping[str, Density],
    footprints: Footprints,
    *,
    scale: ArrayLike | Mapping[str, ArrayLike] = 1.0,
    avoid: Instances | Iterable[Instances] | None = None,
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Instances:
    """Scatter several species, so that no two plants overlap.

    As with `poisson`, `bounds` is a window on an endless forest: a rectangle has exactly the
    plants, in the same order, that any larger one has there. A species never changes an earlier
    one, and raising its density only adds to its own plants.

    Parameters
    ----------
    bounds
        ((x0, y0), (x1, y1)), with x0 <= x < x1 and y0 <= y < y1 for the pivots.
    densities
        For each mesh, in order of precedence: a number, a `Mask`, or a function that takes points
        of shape (N, 2) and returns shape (N,). 1 is about as full as fits: 0.6 discs for each
        diameter squared, though long thin boxes leave more room. Where a mask or a function gives
        0 or less, or NaN, nothing grows. A function must go by each point's place alone. It also
        gets points just beyond `bounds`.
    footprints
        As for `overlaps`, with an entry for every species.
    scale
        One number or (least, most); or those by mesh, with 1 for any that is left out.
    avoid
        Instances, or a list of them. The plants that overlap one are left out, and no other
        changes. Give every tile the same.
    progress
        Called now and then with the fraction done, which rises to 1.

    Returns
    -------
    Instances
        Species by species, at a Z of 0 and with a random yaw.

    Examples
    --------
    >>> sizes = {"oak": 400.0, "fern": 50.0}
    >>> densities = {"oak": 0.3, "fern": lambda at: at[:, 1] / 10_000}
    >>> whole = populate(((0, 0), (10_000, 10_000)), densities, sizes, scale=(0.8, 1.2))
    >>> west = populate(((0, 0), (4000, 10_000)), densities, sizes, scale=(0.8, 1.2))
    >>> west == whole[whole.location[:, 0] < 4000]
    True
    """
    window, halves = corners(bounds), read_halves(footprints)
    kinds = _read_species(densities, halves, scale, seed_bits(seed))
    obstacles, windows = obstacles_of(avoid, halves), _windows(window, kinds)
    jobs = list(zip(kinds, windows, strict=True))
    blocks = [_count_blocks(kind, wide, obstacles) for kind, wide in jobs]
    pieces: list[tuple[int, FloatArray, IndexArray]] = []
    standing, total = NOTHING, 0
    with reporting(progress) as report:
        for code, (kind, wide) in enumerate(jobs):
            grown = [standing]
            tiles = (_grow(kind, wide, tile) for tile in _tiles(blocks, code, report))
            for plants, ids in _gathered(tiles, len(standing) + len(obstacles)):
                shapes = _core.footprints_place(*_parts(plants), 0, [kind.halves])
                stays = are_clear(shapes, standing)
                if kind is not kinds[-1]:
                    grown.append(shapes[stays])
                stays &= _are_within(plants, window) & are_clear(shapes, obstacles)
                pieces.append((code, plants[stays], ids[stays]))
                total += len(pieces[-1][2])
                require_room("the plants", max(total, sum(map(len, grown))), _PLANT_BYTES)
            standing = np.concatenate(grown)
        return _as_instances(kinds, pieces)


def _read_species(
    densities: object, halves: Mapping[str, Halves], scale: object, seed: int
) -> list[_Species]:
    """Those of which any can grow."""
    given = by_mesh("densities", densities, "densities")
    if isinstance(scale, Mapping):
        if unknown := [name for name in scale if name not in given and name not in halves]:
            raise ParameterError(f"scale must name known meshes, got {unknown[0]!r:.80}")
        scales = {name: _scales(f"scale[{name!r:.80}]", scale.get(name, 1.0)) for name in given}
    else:
        scales = dict.fromkeys(given, _scales("scale", scale))
    kinds = [
        _Species(str(name), _density(name, density), room_of(name, halves), scales[name], seed)
        for name, density in given.items()
    ]
    return [kind for kind in kinds if not isinstance(kind.density, float) or kind.density]


def _scales(name: str, scale: object) -> tuple[float, float]:
    one, other = pair(name, scale, 1e-6, 1e6, "(least, most)")
    return min(one, other), max(one, other)


def _density(mesh: str, density: object) -> Density:
    if isinstance(density, Mask) or callable(density):
        return density
    name = f"densities[{mesh!r:.80}]"
    if shape := _core.as_array(name, density).shape:
        raise ValueError(f"{name} must be a number, a Mask or a function, got shape {shape}")
    return number_within(name, density, 0)


def _windows(bounds: Bounds, kinds: Sequence[_Species]) -> list[Window]:
    """For each species, as far as it can touch a later plant that matters."""
    (x0, y0), (x1, y1) = bounds
    windows, matters = [], -math.inf  # how far beyond the bounds such plants extend
    for kind in reversed(kinds):
        margin = max(matters + kind.reach, 0) if x0 < x1 and y0 < y1 else 0
        windows.append((x0 - margin, y0 - margin, x1 + margin, y1 + margin))
        matters = margin + kind.reach
    return windows[::-1]


def _count_blocks(kind: _Species, window: Window, obstacles: FloatArray) -> int:
    """Refuses at once what is plainly too much. A cell is as wide as the largest plant."""
    cells, blocks = _core.footprints_blocks(*kind.pattern(window))
    sides = (obstacles[obstacles[:, 4] > 0, 4:] / kind.reach + 1).clip(max=1e100)  # in cells
    free = cells - float((sides[:, 0] * sides[:, 1]).sum())
    share = min(kind.density, 1) if isinstance(kind.density, float) else 0
    expected = max(0.5 * share * free * _PLANT_BYTES, cells)
    require_room(f"the plants of {kind.name!r:.80}", [expected], item_bytes=1)
    return int(blocks)


def _tiles(blocks: Sequence[int], species: int, report: Report) -> Iterator[range]:
    done, total = sum(blocks[:species]), sum(blocks)
    for first in range(0, blocks[species], _BLOCKS):
        report((done + first) / total)
        yield range(first, min(first + _BLOCKS, blocks[species]))


def _gathered(tiles: Iterable[Plants], least: int) -> Iterator[Plants]:
    """Joins tiles up to that many plants, which pays for a pass over as many obstacles."""
    held, count = [], 0
    for tile in itertools.chain(tiles, [None]):
        if tile is not None:
            held.append(tile)
            count += len(tile[1])
        if held and (tile is None or count >= least):
            plants, ids = map(np.concatenate, zip(*held, strict=True))
            held, count = [], 0
            yield plants, ids


def _grow(kind: _Species, window: Window, tile: range) -> Plants:
    """Those of some blocks that the density lets through."""
    plants, ids = _core.footprints_grow(tile.start, len(tile), *kind.pattern(window))
    density: ArrayLike = 0.0
    if isinstance(kind.density, Mask):
        density = kind.density.at(plants[:, :2])
    elif not callable(kind.density):
        density = kind.density
    elif len(plants):
        name = f"the result of densities[{kind.name!r:.80}]"
        density = _core.as_array(name, kind.density(plants[:, :2].copy()))
        if density.shape not in ((), ids.shape):
            raise ValueError(f"{name} must have shape {ids.shape}, got {density.shape}")
    grows = np.flatnonzero(plants[:, _DRAW] < np.asarray(density))
    return plants.take(grows, axis=0), ids[grows]


def _parts(plants: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Locations, quaternions and scales."""
    location, rotators = np.zeros((len(plants), 3)), np.zeros((len(plants), 3))
    location[:, :2], rotators[:, 1] = plants[:, :2], plants[:, _YAW]
    return location, _core.quat_from_rotation(rotators), plants[:, [_SCALE] * 3]


def _are_within(plants: FloatArray, bounds: Bounds) -> BoolArray:
    (x0, y0), (x1, y1) = bounds
    x, y = plants[:, _X], plants[:, _Y]
    return (x0 <= x) & (x < x1) & (y0 <= y) & (y < y1)


def _as_instances(
    kinds: Sequence[_Species], pieces: Sequence[tuple[int, FloatArray, IndexArray]]
) -> Instances:
    if not pieces:
        return Instances((), id=())
    species, tables, ids = zip(*pieces, strict=True)
    codes = np.repeat(np.array(species, np.int64), list(map(len, ids)))
    transforms = adopt_transforms(*_parts(np.concatenate(tables)))
    meshes = Meshes(tuple(kind.name for kind in kinds), codes)
    return adopt_instances(transforms, np.concatenate(ids), meshes, {})
