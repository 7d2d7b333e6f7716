"""Colours for rows, by their names or their values."""

import numpy as np

from .._model import looks
from .._model.columns import Column, read_meshes
from .._support.types import FloatArray
from .scene import Scene

_RAMP = (0.27, 0.2, 0.5), (0.17, 0.47, 0.56), (0.3, 0.74, 0.45), (0.99, 0.9, 0.2)  # low to high
_UNKNOWN = 0.6, 0.6, 0.6
_MOST_LISTED = 12
_BIOMES = dict.fromkeys(("water", "lake", "sea", "ocean"), "river")
_BIOMES |= {"mountain": "rock", "desert": "sand"}


def by_name(scene: Scene, column: Column) -> FloatArray:
    """Linear, shape (N, 3). The commonest names go in the legend, with their counts."""
    names, codes = read_meshes(column, len(column))
    colors = [looks.color_for(_BIOMES.get(name.lower(), name)) for name in names]
    counts = np.bincount(codes, minlength=len(names))
    order = [code for code in np.argsort(-counts, kind="stable").tolist() if names[code]]
    scene.legend |= {f"{names[i]} ({counts[i]:,})": colors[i] for i in order[:_MOST_LISTED]}
    if len(order) > _MOST_LISTED:
        scene.notes.append(f"The legend lists the commonest {_MOST_LISTED} of {len(order):,} names")
    return np.array(list(map(looks.linear, colors))).reshape(-1, 3)[codes]


def by_value(scene: Scene, title: str, column: Column) -> FloatArray:
    """The same for any column. Numbers lie along a ramp, whose ends go in the legend."""
    if column.dtype.kind in "Ob":
        return by_name(scene, np.array(list(map(str, column.tolist())), object))
    is_known = np.abs(column, dtype=np.float64) < 1e300
    colors = np.tile(looks.linear(_UNKNOWN), (len(column), 1))
    if len(values := column[is_known].astype(np.float64)):
        low, high = values.min(), values.max()
        scene.legend |= {f"{title} {high:.6g}": _RAMP[-1], f"{title} {low:.6g}": _RAMP[0]}
        colors[is_known] = along(_RAMP, (values - low) / (high - low or 1))
    return colors


def along(ramp: tuple[looks.Color, ...], shares: FloatArray) -> FloatArray:
    """Linear colours, for shares from 0 to 1."""
    stops, channels = np.linspace(0, 1, len(ramp)), np.array(list(map(looks.linear, ramp))).T
    return np.column_stack([np.interp(shares, stops, channel) for channel in channels])
