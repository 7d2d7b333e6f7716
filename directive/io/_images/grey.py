"""An image or raw file to one grid of samples, whatever they stand for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ..._support.checks import require_type
from ..._support.types import BoolArray, FloatArray
from ..._support.warn import warn
from . import exr, png, raw, tiff
from .picture import Picture, Samples

Reader: TypeAlias = Callable[[Path], Picture]
Chooser: TypeAlias = Callable[[Path, Picture, str | None], Samples]
"""Makes one grid of a picture's channels, given the one that was asked for, if any."""

IMAGE_READERS: dict[str, Reader] = {
    ".png": png.read,
    ".tif": tiff.read,
    ".tiff": tiff.read,
    ".exr": exr.read,
}
_GREY, _ALPHA, _COLORS = "Y", "A", ("R", "G", "B")
_MOST_STEPS_APART = 2  # a step either way, as dithering and colour profiles leave
_MOST_TINT = 0.02  # of white


@dataclass(frozen=True, slots=True)
class Grey:
    """Samples of shape (rows, columns), in the file's own type. The rest is as in `Picture`."""

    samples: Samples
    white: int
    is_georeferenced: bool
    no_data: float | None
    is_verified: bool


def _grey_or_named(path: Path, picture: Picture, channel: str | None) -> Samples:
    return _grey(path, picture) if channel is None else named(path, picture, channel)


def read(
    path: Path,
    channel: str | None,
    layout: raw.Layout,
    *,
    readers: Mapping[str, Reader] = IMAGE_READERS,
    choose: Chooser = _grey_or_named,
) -> Grey:
    """Read the grey value, or the channel named. A ValueError about the content names the file."""
    suffix = path.suffix.lower()
    if suffix not in readers and suffix not in raw.SUFFIXES:
        *others, last = *readers, *raw.SUFFIXES
        raise ValueError(f"the name must end in {', '.join(others)} or {last}, got {str(path)!r}")
    if channel is not None:
        require_type("channel", channel, str)
    try:
        picture = _picture(path, layout, readers)
        samples = choose(path, picture, channel)
        if min(samples.shape) < 2:
            raise ValueError(f"expected at least 2 rows and 2 columns, found {samples.shape}")
        if layout.shape not in (None, samples.shape):
            raise ValueError(f"expected the shape {layout.shape}, found {samples.shape}")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None

    if picture.has_more_images:
        warn(f"{path}: only the first of its images was read; save the one that you mean alone")
    return Grey(
        samples, picture.white, picture.is_georeferenced, picture.no_data, picture.is_verified
    )


def is_missing(samples: Samples, values: FloatArray, no_data: float) -> BoolArray:
    """Which samples are the mark for no data. `values` are the same as doubles."""
    if samples.dtype.kind == "f":
        with np.errstate(all="ignore"):
            no_data = float(samples.dtype.type(no_data))
    # The lowest float is the usual mark, and is often declared with too few digits.
    return values < -1e38 if no_data < -1e38 else values == no_data


def _picture(path: Path, layout: raw.Layout, readers: Mapping[str, Reader]) -> Picture:
    if path.suffix.lower() in raw.SUFFIXES:
        return raw.read(path, layout)
    if layout.sample_type or layout.byte_order:
        raise ValueError("an image states its own sample_type and byte_order; leave them out")
    return readers[path.suffix.lower()](path)


def named(path: Path, picture: Picture, name: str) -> Samples:
    """Grey and colour stand in for each other, so a name works however the image was saved."""
    channels = picture.channels
    if name in channels:
        return channels[name]
    if name in _COLORS and _GREY in channels:
        return channels[_GREY]
    if name == _GREY and channels.keys() >= set(_COLORS):
        return _grey_of_colors(path, picture)
    raise ValueError(f"it has no channel {name!r:.80}; {choices(picture)}")


def _grey(path: Path, picture: Picture) -> Samples:
    channels = picture.channels
    if len(channels) == 1:
        return next(iter(channels.values()))
    names = channels.keys() - {_ALPHA}
    if len(names) > 1 and names != set(_COLORS):
        raise ValueError(f"it has several channels; {choices(picture)}")
    name = names.pop() if len(names) == 1 else _GREY
    samples = named(path, picture, name)
    if _ALPHA in channels and (channels[_ALPHA] < picture.white).any():
        warn(
            f"{path}: it has transparent pixels, and their transparency was ignored; "
            f'give channel="{name}" if that is right, or channel="A" to read the alpha'
        )
    return samples


def _grey_of_colors(path: Path, picture: Picture) -> Samples:
    """The middle one of red, green and blue, which must be nearly the same."""
    red, green, blue = (picture.channels[name] for name in _COLORS)
    if (red == green).all() and (green == blue).all():
        return green
    lower, upper = np.minimum(red, green), np.maximum(red, green)
    middle = blue.clip(lower, upper)
    with np.errstate(all="ignore"):
        gaps = np.subtract(np.maximum(upper, blue), np.minimum(lower, blue), dtype=np.float64)
    gap = gaps.max(initial=0, where=np.isfinite(gaps))
    white, step = float(picture.white), 1.0
    if middle.dtype.kind == "f":
        white = float(np.abs(middle).max(initial=1, where=np.isfinite(middle)))
        step = white * max(float(np.finfo(middle.dtype).eps), 1 / 65535)
    if gap > max(_MOST_STEPS_APART * step, _MOST_TINT * white):
        raise ValueError(f"it is in colour, and not greyscale; {choices(picture)}")
    if gap > _MOST_STEPS_APART * step:
        warn(
            f"{path}: it is not quite grey, with channels up to {gap:g} apart, and the middle "
            f"one of each pixel was read; {choices(picture)}"
        )
    return middle


def choices(picture: Picture) -> str:
    names = ", ".join(f'"{name}"' for name in picture.channels)
    return f"give channel= one of {names:.400}"
