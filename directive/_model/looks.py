"""Stand-in colours, so that a level reads at a glance in a program that has no materials for it."""

import colorsys
import re
import zlib
from collections.abc import Container, Mapping
from typing import TypeAlias

import numpy as np

from .._support.types import FloatArray

Color: TypeAlias = tuple[float, float, float]
"""sRGB, from 0 to 1."""

GROUND: Color = 0.47, 0.56, 0.33
WATER: Color = 0.20, 0.42, 0.62
SPLINE: Color = 0.82, 0.15, 0.25

# Of what a review finds: Okabe and Ito's colours, which the colour-blind tell apart too.
MARKS: dict[str, Color] = {
    "floating": (0.902, 0.624, 0.0),
    "buried": (0.8, 0.475, 0.655),
    "off_map": (0.0, 0.0, 0.0),
    "flooded": (0.337, 0.706, 0.914),
    "obstructing": (0.941, 0.894, 0.259),
    "overlapping": (0.835, 0.369, 0.0),
    "added": (0.0, 0.62, 0.451),
    "removed": (0.835, 0.369, 0.0),
    "moved": (0.941, 0.894, 0.259),
    "changed": (0.8, 0.475, 0.655),
}

_COMMON: dict[str, Color] = {
    "grass meadow": (0.45, 0.60, 0.28),
    "rock cliff stone boulder scree": (0.52, 0.50, 0.48),
    "road street path track gravel": (0.78, 0.68, 0.50),
    "dirt mud soil earth fence log": (0.42, 0.31, 0.21),
    "sand beach shore": (0.86, 0.79, 0.58),
    "snow ice": (0.95, 0.96, 0.98),
    "river stream": WATER,
    "fir pine spruce forest": (0.12, 0.33, 0.20),
    "oak tree": (0.33, 0.47, 0.14),
    "birch": (0.64, 0.72, 0.30),
    "bush shrub fern moss": (0.27, 0.53, 0.30),
    "house cottage hut": (0.88, 0.80, 0.68),
    "barn": (0.66, 0.25, 0.18),
    "tile": (0.80, 0.80, 0.77),
    "light": (1.00, 0.95, 0.65),
}
_BY_WORD = {word: color for words, color in _COMMON.items() for word in words.split()}


def last_word(name: str, known: Container[str]) -> str | None:
    """The last in a name that is among those words, which are singular and in lower case."""
    for word in reversed(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)):
        for form in word.lower(), word.lower().removesuffix("s"):
            if form in known:
                return str(form)
    return None


def color_for(name: str) -> Color:
    """That of the last common word in it, as in SM_OldOak_02, or else a hashed one."""
    if word := last_word(name, _BY_WORD):
        return _BY_WORD[word]
    hue = zlib.crc32(name.encode("utf-8", "surrogatepass")) / 2**32
    return colorsys.hsv_to_rgb(hue, 0.45, 0.72)


def linear(color: Color) -> list[float]:
    """As renderers take it. The rounding hides how a machine's powers differ."""
    return [round(part**2.2, 4) for part in color]


def painted(count: int, weights: Mapping[str, FloatArray]) -> FloatArray:
    """Linear colours, shape (count, 3): the ground's, under each of the layers in turn."""
    colors = np.tile(linear(GROUND), (count, 1))
    for name, weight in weights.items():
        rows = np.flatnonzero(weight)
        colors[rows] += (linear(color_for(name)) - colors[rows]) * weight[rows, None]
    return colors
