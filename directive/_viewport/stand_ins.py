"""A few triangles for each mesh that has a name and no shape."""

import numpy as np

from .._model import looks, triangles
from .._model.footprints import Size
from .._model.mesh import Mesh, adopt_mesh
from ..io._scene import PLACEHOLDER_FACES, PLACEHOLDER_POINTS

# Rings of (radius, Z) and the top, for a radius of 1; and the radius in centimetres of a usual one.
_CONIFER = [(0.12, 0), (0.12, 0.5), (1, 0.5)], 5.0, 250.0
_BROADLEAF = [(0.1, 0), (0.1, 0.7), (0.9, 1.0), (0.9, 1.9)], 2.5, 350.0
_LUMP = [(1, 0), (0.8, 0.8)], 1.15, 100.0
_ROUND = {"fir pine spruce": _CONIFER, "oak birch tree": _BROADLEAF}
_ROUND |= {"bush shrub fern rock stone boulder": _LUMP}
_PROFILES = {word: shape for words, shape in _ROUND.items() for word in words.split()}
_BUILDINGS = "house", "cottage", "hut", "barn"
_SIDES = 6


def shape_word(name: str) -> str | None:
    return looks.last_word(name, (*_PROFILES, *_BUILDINGS))


def stand_in(name: str, footprint: Size | None, room: float) -> Mesh:
    """By a common word in its name, and as wide as its footprint.

    Any other is a spike that shows which way it faces, and takes about `room` centimetres.
    """
    word = shape_word(name)
    sides = footprint if isinstance(footprint, tuple) else (2 * (footprint or 0),) * 2
    if word in _PROFILES:
        rings, top, radius = _PROFILES[word]
        radius = min(sides) / 2 or radius
        return adopt_mesh(*triangles.lathed(np.array(rings) * radius, top * radius, _SIDES))
    if word in _BUILDINGS:
        return _house(*(sides if min(sides) else (700, 900)))
    if isinstance(footprint, tuple) and min(sides):
        return adopt_mesh(*triangles.box((*sides, min(sides) / 2)))
    return adopt_mesh(PLACEHOLDER_POINTS * (min(sides) or room) / 100, PLACEHOLDER_FACES.copy())


def _house(length: float, width: float) -> Mesh:
    """A box, and on it another whose top is pinched into a ridge along Y."""
    walls, faces = triangles.box((length, width, 0.45 * length))
    roof = walls * (1.1, 1.1, 0.8) + (0, 0, 0.45 * length)
    roof[walls[:, 2] > 0, 0] = 0
    return adopt_mesh(*triangles.joined([(walls, faces), (roof, faces)]))
