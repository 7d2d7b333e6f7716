"""Ground and layers as the images that Unreal's landscape import takes as they are."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from ..._model.heightfield import Heightfield
from ..._model.mask import Mask
from ..._model.scenery import weights_at
from ..._support.limits import require_room
from ..._support.types import BoolArray, FloatArray
from ...io._images import heightmap, weightmap
from ...io._images.landscape import Components, components_for
from ...io._scene import identifiers

HEIGHTMAP, HOLES = "heightmap.png", "holes.png"
WORLD = 2.0**42
"""Centimetres from the origin to the edge of Unreal's world."""

Writers: TypeAlias = dict[str, Callable[[Path], object]]
"""For each file's name, what writes it."""

_USUAL_SCALE = 100
_MOST_SCALE = 12_800  # at which heights have steps of a metre, and span 65 km
_REACH = 32767 / 128  # cm above and below the landscape, for each unit of its Z scale


class Landscape(NamedTuple):
    ground: Heightfield
    components: Components
    lift: float
    """Of the actor above the ground's origin."""
    z_scale: int
    holes: BoolArray | None

    @property
    def location(self) -> tuple[float, float, float]:
        x, y, z = self.ground.origin
        return x, y, z + self.lift


def fitted(ground: Heightfield) -> Landscape:
    """The numbers are round, so that most edits leave them as they were typed."""
    components = components_for(ground.heights.shape)
    require_room("the padded heightmap", components.shape)
    low, high = (float(end.reduce(ground.heights, axis=None)) for end in (np.fmin, np.fmax))
    if math.isnan(low):
        raise ValueError("the ground must have a height somewhere, got holes alone")
    lift = 0.0
    if max(-low, high) > _REACH * _USUAL_SCALE and math.isfinite(low + high):
        lift = 1000.0 * round((low + high) / 2000)
    reach = max(lift - low, high - lift)
    if not reach <= _REACH * _MOST_SCALE:
        raise ValueError(
            f"heights from {low:g} to {high:g} cm fit no landscape: at a Z scale of {_MOST_SCALE}, "
            "with steps of a metre, one spans 65 km; if they mark missing data, make them NaN"
        )
    if np.abs([*np.ravel(ground.bounds), ground.origin[2] + lift]).max() > WORLD:
        raise ValueError(f"the ground must lie within Unreal's world of ±{WORLD:.2g} cm")
    z_scale = max(_USUAL_SCALE, 50 * math.ceil(reach / _REACH / 50))
    holes = np.isnan(ground.heights)
    return Landscape(ground, components, lift, z_scale, holes if holes.any() else None)


def layer_files(names: Iterable[str]) -> list[str]:
    return [f"layer_{word}.png" for word in identifiers(names, "layer")]


def images(landscape: Landscape, layers: Mapping[str, Mask]) -> Writers:
    """Each is padded at its far edges with copies of them, which leaves sample 0 in its place."""
    ground, components, lift, z_scale, holes = landscape
    padding = [
        (0, new - old) for new, old in zip(components.shape, ground.heights.shape, strict=True)
    ]
    samples = cache(ground.points)  # for all layers, if there are any

    def write_heights(path: Path) -> None:
        heights = ground.heights - lift if holes is None else _bridged(ground.heights - lift, holes)
        heightmap.write(path, np.pad(heights, padding, "edge"), z_scale, clamp=False)

    def write_weights(weights: FloatArray, path: Path) -> None:
        weightmap.write(path, np.pad(weights, padding, "edge"), clamp=False)

    def write_layer(layer: Mask, path: Path) -> None:
        write_weights(weights_at(layer, samples()), path)

    writers: Writers = {HEIGHTMAP: write_heights}
    for file, layer in zip(layer_files(layers), layers.values(), strict=True):
        writers[file] = partial(write_layer, layer)
    if holes is not None:
        writers[HOLES] = partial(write_weights, holes.astype(np.float64))
    return writers


def _bridged(heights: FloatArray, holes: BoolArray) -> FloatArray:
    """Every sample needs a height. A hole takes the nearest along its row, or else its column."""
    for _ in "rows", "columns":
        places = np.arange(width := heights.shape[1])
        before = np.maximum.accumulate(np.where(holes, -width, places), axis=1)
        after = np.minimum.accumulate(np.where(holes, 2 * width, places)[:, ::-1], axis=1)[:, ::-1]
        nearest = np.where(places - before <= after - places, before, after).clip(0, width - 1)
        heights = np.take_along_axis(heights, nearest, axis=1).T
        holes = np.isnan(heights)
    return heights
