"""A level's ground, water and splines as the triangles and lines that 3D programs take."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._support.types import FloatArray
from . import looks
from .level import Level
from .mask import Mask
from .mesh import Mesh
from .spline import polyline_of
from .water import to_the_shore

_STEPS = 16  # of a line, for each segment of its spline


class Surface(NamedTuple):
    name: str
    mesh: Mesh
    color: looks.Color
    roughness: float
    weights: dict[str, FloatArray]
    """Of each layer, at each vertex."""


def surfaces_of(level: Level) -> Iterator[Surface]:
    """Those that have any faces."""
    if level.ground is not None and len((mesh := level.ground.to_mesh()).faces):
        weights = {name: weights_at(layer, mesh.vertices) for name, layer in level.layers.items()}
        yield Surface("Ground", mesh, looks.GROUND, 1.0, weights)
    if level.water is not None and len((mesh := to_the_shore(level.water).to_mesh()).faces):
        yield Surface("Water", mesh, looks.WATER, 0.15, {})


def lines_of(level: Level) -> dict[str, FloatArray]:
    """World locations along each spline that has more than one point."""
    splines = level.splines.items()
    return {name: polyline_of(each, _STEPS) for name, each in splines if len(each.points) > 1}


def weights_at(layer: Mask, places: FloatArray) -> FloatArray:
    """From 0 to 1. A layer's holes, and what it does not cover, are bare."""
    weights = layer.at(places)
    return np.nan_to_num(weights.clip(0, 1, out=weights), copy=False)
