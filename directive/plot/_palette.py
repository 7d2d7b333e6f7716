"""A colour for any name, which depends on nothing else, and shapes for those that look alike."""

import hashlib
import math
import re
from collections.abc import Sequence

import numpy as np

from .._support.types import FloatArray

PALETTE = (
    *("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd"),
    *("#8c564b", "#e377c2", "#bcbd22", "#17becf", "#7f7f7f"),
)
SHAPES = {"o": "circle", "X": "cross", "s": "square", "D": "diamond", "^": "circle-open"}
"""The markers of matplotlib, and what stands for each in plotly."""

_FIXED = {"False": PALETTE[0], "True": PALETTE[1], "": PALETTE[-1]}
_LAST_NUMBER = re.compile(r"(?<![0-9])([0-9]{1,9})([^0-9]*)\Z")
_GOLDEN_TURN = (3 - math.sqrt(5)) / 2
_SALT = b"26260"  # one that sets common names far apart: oak, fir, pine, birch, rock and the like
_LOOK_ALIKE = 70  # the distance between two colours' RGB, each from 0 to 255

# Ottosson's Oklab, in which equal steps look equal: to cone responses, and from those to RGB.
_TO_CONES = np.array([(1, 0.39634, 0.21580), (1, -0.10556, -0.06385), (1, -0.08948, -1.29149)])
_TO_RGB = np.array(
    [(4.07674, -3.30771, 0.23097), (-1.26844, 2.60976, -0.34132), (-0.00420, -0.70342, 1.70761)]
)


def colors_of(names: Sequence[str]) -> list[str]:
    """As "#rrggbb", neither so pale nor so dark as to be lost on the page or among the ink."""
    turn, light, vivid = np.array(list(map(_draws, names))).reshape(-1, 3).T
    hue, chroma = 2 * np.pi * turn, 0.08 + 0.13 * vivid
    oklab = np.column_stack([0.45 + 0.36 * light, chroma * np.cos(hue), chroma * np.sin(hue)])
    levels = np.round(255 * _encoded((oklab @ _TO_CONES.T) ** 3 @ _TO_RGB.T)).astype(np.uint8)
    hashed = (f"#{rgb.tobytes().hex()}" for rgb in levels)
    return list(map(_FIXED.get, names, hashed))


def shape_for(color: str, shapes: dict[str, str]) -> str:
    """The first that no similar colour has in `shapes`, where it is then noted."""
    if color not in shapes:
        taken = {shape for other, shape in shapes.items() if _look_alike(color, other)}
        shapes[color] = next((shape for shape in SHAPES if shape not in taken), "o")
    return shapes[color]


def _draws(name: str) -> tuple[float, float, float]:
    """Three shares. The first goes round by the golden angle for Rock_01, Rock_02 and so on."""
    numbered = _LAST_NUMBER.search(name)
    family = _LAST_NUMBER.sub(r"\2", name)
    turn = _hashed(family)[0] + _GOLDEN_TURN * (int(numbered[1]) if numbered else 0)
    _, light, vivid = _hashed(name)
    return turn, light, vivid


def _hashed(text: str) -> list[float]:
    digest = hashlib.sha256(_SALT + text.encode("utf-8", "surrogatepass")).digest()
    return [int.from_bytes(digest[at : at + 4], "big") / 2**32 for at in (0, 4, 8)]


def _encoded(linear: FloatArray) -> FloatArray:
    """As sRGB."""
    linear = linear.clip(0, 1)
    return np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)


def _look_alike(first: str, second: str) -> bool:
    return math.dist(bytes.fromhex(first[1:]), bytes.fromhex(second[1:])) < _LOOK_ALIKE
