"""Heights to and from the samples of a heightmap, as Unreal's landscapes scale them."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._support.checks import number_within, require_rows
from ..._support.files import replacing
from ..._support.types import ArrayLike, FloatArray
from ..._support.warn import warn
from . import grey, png, raw, symptoms
from .landscape import warn_of_padding
from .sidecar import replacing_pair

_SEA_LEVEL = 32768  # the sample of height 0
_STEPS = 128  # samples for each unit of Z scale
_SAMPLE = np.dtype("<u2")
_SAMPLES_AT_A_TIME = 1 << 15
_OVERSHOOT = 0.05  # by which filters and erosion leave floats outside 0 to 1
_USUAL_NO_DATA = -9999, -32767, -32768, -99999, 32767


def read(
    path: Path,
    z_scale: float,
    shape: tuple[int, int] | None,
    *,
    channel: str | None,
    height_range: ArrayLike | None,
    no_data: float | None,
    sample_type: str | None,
    byte_order: str | None,
) -> FloatArray:
    step = _step(z_scale)
    shape = raw.as_shape(shape)
    ends = None if height_range is None else _ends(height_range)
    if no_data is not None:
        no_data = _core.as_number("no_data", no_data)

    image = grey.read(path, channel, raw.Layout(shape, sample_type, byte_order))
    if no_data is None and image.no_data != 0 and not image.is_verified:
        _check_tail(path, image.samples)
    no_data = image.no_data if no_data is None else no_data
    heights = _values(path, image.samples, no_data)
    if ends:
        with np.errstate(over="ignore"):
            heights *= (ends[1] - ends[0]) / image.white
        heights += ends[0]
    else:
        _scale_to_16_bits(path, image, heights)
        heights -= _SEA_LEVEL
        heights *= step
    return heights


def write(path: Path, heights: FloatArray, z_scale: float, clamp: bool) -> None:
    if path.suffix.lower() not in (".png", ".r16", ".raw"):
        raise ValueError(f"a heightmap's name must end in .png, .r16 or .raw, got {str(path)!r}")
    _require_fit(heights, z_scale, clamp)
    rows, columns = heights.shape
    blocks = _encoded(heights.reshape(-1), _step(z_scale))
    if path.suffix.lower() == ".png":
        with replacing(path) as draft:
            png.write(draft, _joined(blocks, rows * columns).reshape(rows, columns))
    else:
        with replacing_pair(path, (rows, columns), bits=16) as draft, draft.open("wb") as file:
            file.writelines(block.data for block in blocks)
    warn_of_padding(path, (rows, columns))


def _step(z_scale: float) -> float:
    return number_within("z_scale", z_scale, 1e-6, 1e12) / _STEPS


def _ends(height_range: ArrayLike) -> list[float]:
    ends = _core.as_array("height_range", height_range)
    if ends.shape != (2,):
        raise ValueError(f"height_range must be (black, white), got {height_range!r:.80}")
    return [number_within("height_range", end, -1e100, 1e100) for end in ends.tolist()]


def _check_tail(path: Path, samples: NDArray[Any]) -> None:
    """Whole rows of zeros may be a margin, a lone one a pit, and any next to a sea its shore."""
    if count := symptoms.zeroed_tail(samples):
        message = (
            f"{path}: it looks damaged, as its last {count} samples drop to zero; "
            "give no_data=0 to make holes of them, or any other no_data if they are ground"
        )
        columns, start = samples.shape[1], samples.size - count
        is_clear = count % columns > 1 and samples.flat[start - columns : start].all()
        if is_clear and path.suffix.lower() not in raw.SUFFIXES:
            raise ValueError(message)
        warn(message)


def _values(path: Path, samples: NDArray[Any], no_data: float | None) -> FloatArray:
    """The samples as doubles, with NaN where there is none."""
    with np.errstate(all="ignore"):
        values = samples.astype(np.float64, order="C")
        if samples.dtype.kind == "f":
            values[~np.isfinite(values)] = np.nan
    if no_data is not None:
        values[grey.is_missing(samples, values, no_data)] = np.nan
    if no_data is None and samples.dtype.kind != "u":
        for mark in _extremes(values):
            if mark in _USUAL_NO_DATA or abs(mark) > 1e30:
                warn(f"{path}: a sample looks like a mark for no data; give no_data={mark!r}")
    return values


def _scale_to_16_bits(path: Path, image: grey.Grey, values: FloatArray) -> None:
    """In place, for lack of a height_range: black to white is the landscape's whole range."""
    dtype = image.samples.dtype
    advice = (
        f"give height_range=, the centimetres of the samples 0 and {image.white}: "
        f"(0, {100 * image.white}) if they are metres"
    )
    if dtype.kind == "u" and dtype.itemsize <= 2 and not image.is_georeferenced:
        values *= 65535 / image.white
        return
    low, high = _extremes(values)
    found = f"{path}: its {dtype.name} samples run from {low:g} to {high:g}"
    if dtype.kind == "f":
        if low < -_OVERSHOOT or high > 1 + _OVERSHOOT:
            raise ValueError(f"{found}, and not from 0 to 1; {advice}")
        values *= 65535
    elif dtype.itemsize > 2 and low >= 0 and high <= 65535:
        warn(f"{found}, and were taken for 16-bit ones; {advice}")
    else:
        limits = np.iinfo(dtype)
        lowest, highest = (0, image.white) if dtype.kind == "u" else (limits.min, limits.max)
        values -= lowest
        values *= 65535 / (highest - lowest)
        if dtype.kind == "i" or image.is_georeferenced:
            warn(f"{found}, and {lowest} to {highest} was taken for the whole range; {advice}")


def _extremes(values: FloatArray) -> tuple[float, float]:
    """Without the holes."""
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))


def _require_fit(heights: FloatArray, z_scale: float, clamp: bool) -> None:
    """A sample never falls as its height rises, so the two extremes speak for all."""
    low, high = float(heights.min()), float(heights.max())
    if not (math.isfinite(low) and math.isfinite(high)):
        require_rows("heights", np.isfinite(heights), heights, "finite to be written")
    lowest, highest = _levels(np.array([low, high]), _step(z_scale))
    if not clamp and not (lowest >= 0 and highest <= 65535):
        needed = math.ceil(max(-low / _SEA_LEVEL, high / (_SEA_LEVEL - 1)) * _STEPS)
        raise ValueError(
            f"heights from {low:g} to {high:g} do not fit a z_scale of {z_scale:g}; "
            f"give z_scale={needed:.12g} or more, or clamp=True to cut them off"
        )


def _levels(heights: FloatArray, step: float) -> FloatArray:
    """The nearest samples, if there were no end to them."""
    with np.errstate(over="ignore"):
        return np.floor(heights / step + (_SEA_LEVEL + 0.5))


def _encoded(heights: FloatArray, step: float) -> Iterator[NDArray[Any]]:
    for first in range(0, len(heights), _SAMPLES_AT_A_TIME):
        levels = _levels(heights[first : first + _SAMPLES_AT_A_TIME], step)
        yield levels.clip(0, 65535).astype(_SAMPLE)


def _joined(blocks: Iterator[NDArray[Any]], count: int) -> NDArray[Any]:
    """Pillow wants all samples at once, but reads them where they lie."""
    samples, first = np.empty(count, _SAMPLE), 0
    for block in blocks:
        samples[first : first + len(block)] = block
        first += len(block)
    return samples
