"""Ceiling tiles and the wind, from above."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

import numpy as np

from .._model.columns import Meshes
from .._model.transforms import Transforms
from .._support.checks import require_type
from ..ceiling import LIGHT, TILE, Ceiling, Simulation
from ..wind import Wind
from ..wind._sources import GustVolume, Volume
from ._canvas import ACCENT, INK, arrows, include, library, map_axes, polygons
from ._colors import Coloring, color_bar, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TYPES = {TILE: "tile", LIGHT: "light"}
_TYPE_COLORS = {"tile": "#f1f1ee", "light": "#ffd23f"}
_VOLUMES = "#6a3d9a", "#00897b", "#8c564b", "#e377c2"
_MOST_ARROWS = 2000
_BOX = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
_EDGES = [(a, b) for a, b in itertools.combinations(range(8), 2) if (a ^ b).bit_count() == 1]


def ceiling(ceiling: Ceiling | Simulation, *, ax: Axes | None = None) -> Axes:
    """Draw tiles by their type. In a simulation, shade those that are open or lifted.

    An arrow on an open tile points at its raised edge.

    Examples
    --------
    >>> ax = ceiling(Ceiling((12, 8), (720, 480), light_spacing=4))
    """
    tiles = ceiling.ceiling if isinstance(ceiling, Simulation) else ceiling
    require_type("ceiling", tiles, Ceiling)
    ax = map_axes(ax)
    square = np.multiply([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], tiles.mesh_size)
    corners = tiles.transforms.apply(square[:, None]).swapaxes(0, 1)
    types, codes = np.unique(tiles.types, return_inverse=True)
    names = tuple(_TYPES.get(kind, f"type {kind}") for kind in types.tolist())
    faces = Coloring.of_kinds(Meshes(names, codes)).explain(ax, None, _TYPE_COLORS)
    if isinstance(ceiling, Simulation):
        opened = ceiling.open
        amount = np.maximum(np.hypot(*opened.T), ceiling.lift)
        moved = np.flatnonzero(amount > 0.01)
        faces[moved] = color_bar(ax, "Blues", (0, 1), "open or lifted").to_rgba(amount[moved])
        if len(moved) <= _MOST_ARROWS:
            sides = corners[moved][:, [1, 3]] - corners[moved][:, :1]
            ways = 0.8 * (opened[moved, :, None] * sides).sum(axis=1)
            arrows(ax, tiles.centers[moved], ways, color=INK, pivot="middle", width=0.003)
    seam = 0.5 if len(tiles) <= 10_000 else 0
    polygons(ax, corners, facecolors=faces, edgecolors="#999999", linewidths=seam)
    return ax


def wind(wind: Wind | Volume, *, ax: Axes | None = None) -> Axes:
    """Draw volumes as boxes, with a gust's direction and, dotted, the radius of what they spawn.

    The emitters that exist now are solid circles.

    Examples
    --------
    >>> ax = wind(GustVolume((0, 0, 0), (1200, 700, 100), (1, 0.3, 0)))
    """
    is_one = isinstance(wind, Volume)
    volumes = [wind] if isinstance(wind, Volume) else require_type("wind", wind, Wind).volumes
    ax = map_axes(ax)
    entries = {}
    for index, volume in enumerate(volumes):
        color = _VOLUMES[index % len(_VOLUMES)]
        name = "gust" if isinstance(volume, GustVolume) else "pocket"
        entries[name if is_one else f"{name} {index}"] = color
        _volume(ax, volume, color)
    if isinstance(wind, Wind):
        emitters = wind.emitters
        circles = list(map(library("patches").Circle, emitters.location[:, :2], emitters.radius))
        rims = library("collections").PatchCollection(circles, facecolor="none", edgecolor=ACCENT)
        rims.set_zorder(3)
        ax.add_collection(rims)
        entries["emitter"] = ACCENT
    legend(ax, entries)
    ax.autoscale_view()
    return ax


def _volume(ax: Axes, volume: Volume, color: str) -> None:
    corners = Transforms(volume.center, volume.rotation, volume.size).apply(_BOX)
    polygons(ax, corners[np.array(_EDGES)], facecolors="none", edgecolors=color, zorder=3)
    center, radius = volume.center[:2], volume.emitter.radius
    ax.add_patch(library("patches").Circle(center, radius, fill=False, ls=":", ec=color, zorder=3))
    if isinstance(volume, GustVolume):
        way = np.divide(volume.direction, np.abs(volume.direction).max())
        way *= max(volume.size) / 3 / np.linalg.norm(way)
        arrows(ax, center[None], way[None], color=color, pivot="middle", width=0.008)
    include(ax, corners[:, :2])
