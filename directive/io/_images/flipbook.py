"""Frames of heights side by side in one image, for a material to play."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ... import _core
from ..._core import ParameterError
from ..._support.checks import number_within, require_rows
from ..._support.files import PathLike, as_path, replacing
from ..._support.limits import require_room, within_limit
from ..._support.public import public
from ..._support.types import ArrayLike
from .._formats import suffix_of
from . import png
from .picture import Samples

_REST, _SWING = 32768, 32767  # the sample of height 0, and the steps from there to white
_LARGEST = 16384  # pixels along a texture's side, in Unreal and on most graphics cards


@public("directive.io")
@dataclass(frozen=True, slots=True)
class Flipbook:
    """What `write_flipbook` returns: the numbers that a material needs to play the image."""

    frames: int
    """They run left to right, and then top to bottom. Places after the last are at rest."""
    columns: int
    """Of frames."""
    rows: int
    """Of frames."""
    height_range: tuple[float, float]
    """The centimetres of black and of white, with even steps between."""

    def __str__(self) -> str:
        black, white = self.height_range
        return (
            f"{self.frames} frames in {self.columns} columns and {self.rows} rows; "
            f"linear, black is {black:.9g} cm and white is {white:.9g} cm"
        )


@public("directive.io")
def write_flipbook(
    path: PathLike,
    heights: ArrayLike,
    *,
    columns: int | None = None,
    max_height: float | None = None,
) -> Flipbook:
    """Write baked ripples as one 16-bit grey .png (extra `image`), with mid-grey for still water.

    Each frame is as `plot.ripples` shows it, from the portal's front: its first row is at the
    bottom, and its first column on the right. The image's own Description states its range too.

    Parameters
    ----------
    heights
        In centimetres, shape (frames, rows, columns), as `ripples.Surface.bake` gives them.
    columns
        Of frames. By default the grid of frames is about square.
    max_height
        The height of white, so that several images can share a material. By default the highest
        crest or the deepest trough. Heights beyond it are a ValueError.

    Examples
    --------
    >>> import directive as dv
    >>> water = dv.ripples.Surface((200, 300), (32, 48))
    >>> water.disturb((0, 50), depth=3.0)
    >>> print(write_flipbook("ripples.png", water.bake(60, 1 / 30), max_height=4.0))
    60 frames in 8 columns and 8 rows; linear, black is -4.00012207 cm and white is 4 cm
    """
    file, given = as_path(path), within_limit("heights", heights)
    suffix_of(file, (".png",))
    if given.ndim != 3 or not given.size:
        raise ValueError(f"heights must have shape (frames, rows, columns), got {given.shape}")
    frames, high, wide = given.shape
    across = math.isqrt(frames - 1) + 1 if columns is None else _core.as_count("columns", columns)
    number_within("columns", across, 1, _LARGEST)
    down = -(-frames // across)
    if max(down * high, across * wide) > _LARGEST:
        raise ValueError(
            f"the image must be at most {_LARGEST} pixels a side, got {across * wide} by "
            f"{down * high}; bake fewer or smaller frames, or give other columns"
        )
    require_room("the image", (down * high, across * wide), 4)
    white = _white(given, max_height)

    cells = np.full((down * across, high, wide), _REST, "<u2")
    for cell, frame in zip(cells, given, strict=False):
        cell[::-1, ::-1] = np.divide(frame, white, dtype=float) * _SWING + (_REST + 0.5)
    image = cells.reshape(down, across, high, wide).swapaxes(1, 2).reshape(down * high, -1)
    book = Flipbook(frames, across, down, (-white * _REST / _SWING, white))
    with replacing(file) as draft:
        png.write(draft, image, description=str(book))
    return book


def _white(heights: Samples, max_height: float | None) -> float:
    most = max(-float(heights.min()), float(heights.max()))
    if not most <= 1e30:
        require_rows("heights", np.abs(heights, dtype=float) <= 1e30, heights, "within ±1e30")
    if max_height is None:
        return most or 1.0
    white = number_within("max_height", max_height, 1e-30, 1e30)
    if most > white:
        raise ParameterError(f"max_height must be at least the heights' {most:.9g}, got {white:g}")
    return white
