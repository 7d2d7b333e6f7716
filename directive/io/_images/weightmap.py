"""A mask's values from whatever was painted, and to the weight layer of an Unreal landscape."""

from pathlib import Path

import numpy as np

from ..._support.checks import require_rows
from ..._support.files import replacing
from ..._support.types import FloatArray
from ..._support.warn import warn
from . import grey, painted, png, raw
from .picture import Picture, Samples, upright
from .sidecar import replacing_pair

_READERS = grey.IMAGE_READERS | painted.READERS
_LUMA = {"R": 299, "G": 587, "B": 114}  # thousandths, as in ITU-R BT.601
_SAME_SHADE = 0.05  # of white: what dithering and lossy compression make of one colour
_WHITE = 255


def read(
    path: Path,
    channel: str | None,
    shape: tuple[int, int] | None,
    sample_type: str | None,
    byte_order: str | None,
) -> FloatArray:
    layout = raw.Layout(raw.as_shape(shape), sample_type, byte_order)
    image = grey.read(path, channel, layout, readers=_READERS, choose=_as_seen)
    with np.errstate(all="ignore"):
        values = image.samples.astype(np.float64, order="C")
    if image.no_data is not None:
        values[grey.is_missing(image.samples, values, image.no_data)] = np.nan
    values /= _white(path, image)
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    if not _fit(low, high) and not np.isnan(low):
        warn(
            f"{path}: its values run from {low:g} to {high:g}, and were cut off at 0 and 1; "
            "Heightfield.read(path, height_range=(0, 1)).heights has floats as they are"
        )
    return values.clip(0, 1, out=values)


def write(path: Path, values: FloatArray, clamp: bool) -> None:
    if path.suffix.lower() not in (".png", ".r8", ".raw"):
        raise ValueError(f"a weight layer's name must end in .png, .r8 or .raw, got {str(path)!r}")
    low, high = values.min(), values.max()
    if np.isnan(low):
        require_rows("values", ~np.isnan(values), values, "a number to be written")
    if not clamp and not _fit(low, high):
        raise ValueError(
            f"values from {low:g} to {high:g} do not fit a weight layer, which holds 0 to 1; "
            "scale them, or give clamp=True to cut them off"
        )
    levels = values.clip(0, 1)
    levels *= _WHITE
    levels += 0.5
    samples = levels.astype(np.uint8, order="C")
    if path.suffix.lower() == ".png":
        with replacing(path) as draft:
            png.write(draft, samples)
    else:
        with replacing_pair(path, (len(samples), samples.shape[1]), bits=8) as draft:
            draft.write_bytes(samples.data)


def _fit(low: float, high: float) -> bool:
    """Whether cutting off at 0 and 1 loses no more than rounding to 8 bits does."""
    return bool(low >= -0.5 / _WHITE and high <= 1 + 0.5 / _WHITE)


def _white(path: Path, image: grey.Grey) -> int:
    """Integers of 32 bits, and signed ones, have no white that programs agree on."""
    samples = image.samples
    if samples.dtype.kind == "f" or (samples.dtype.kind == "u" and samples.itemsize <= 2):
        return image.white
    high, most = int(samples.max()), int(np.iinfo(samples.dtype).max)
    white = next((min(usual, most) for usual in (1, 255, 65535) if high <= usual), most)
    if white < most and high > 0:
        warn(
            f"{path}: its {samples.dtype.name} samples reach {high}, so {white} was taken for "
            "white; save it with 8 or 16 unsigned bits to leave no doubt"
        )
    return white


def _as_seen(path: Path, picture: Picture, channel: str | None) -> Samples:
    return upright(_paint(path, picture, channel), painted.orientation_of(picture))


def _paint(path: Path, picture: Picture, channel: str | None) -> Samples:
    """The channel named; or else the grey value, and what transparency makes of it."""
    channels = picture.channels
    in_color = channels.keys() >= _LUMA.keys() and "Y" not in channels
    if channel is not None:
        return _luma(picture) if channel == "Y" and in_color else grey.named(path, picture, channel)
    shades = channels.keys() - {"A"}
    if len(shades) > 1 and not in_color:
        raise ValueError(f"it has several channels; {grey.choices(picture)}")
    shade = _luma(picture) if in_color else channels[min(shades, default="A")]
    if not shades or "A" not in channels or (channels["A"] >= picture.white).all():
        return shade
    with np.errstate(all="ignore"):
        return _layer(path, picture, shade)


def _luma(picture: Picture) -> Samples:
    """Grey pixels keep their value exactly."""
    red, green, blue = (picture.channels[name] for name in _LUMA)
    if (red == green).all() and (green == blue).all():
        return green
    with np.errstate(all="ignore"):
        parts = (
            np.multiply(picture.channels[name], share, dtype=float) for name, share in _LUMA.items()
        )
        return np.asarray(sum(parts) / 1000)


def _layer(path: Path, picture: Picture, shade: Samples) -> Samples:
    """Strokes of one shade have their shape in the alpha. Only white ones leave no doubt."""
    alpha, tolerance = picture.channels["A"], _SAME_SHADE * picture.white
    opacity = np.divide(alpha, picture.white, dtype=float)
    over_black = shade.astype(float) if picture.is_premultiplied else shade * opacity
    thickest = opacity.argmax()
    ink = over_black.flat[thickest] / opacity.flat[thickest]
    off_ink = np.abs(over_black - ink * opacity).max() / opacity.flat[thickest]
    if not (alpha.min() < alpha.max() and off_ink <= tolerance):
        warn(
            f"{path}: it has transparent pixels, and their transparency was ignored; "
            'give channel="Y" if that is right, or channel="A" to read the alpha'
        )
        return shade
    if ink < picture.white - tolerance:
        warn(
            f"{path}: it has strokes of one shade on a transparent layer, which were read as "
            'white; give channel="A" if that is right, or channel="Y" to read the grey value'
        )
    return alpha
