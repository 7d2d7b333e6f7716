"""Unreal's heightmaps: 16-bit samples, row by row, in a greyscale PNG or bare and little-endian."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._support.checks import integer_row, number_within, require_rows
from ..._support.extras import require_extra
from ..._support.files import replacing
from ..._support.limits import require_room
from ..._support.types import FloatArray

_SEA_LEVEL = 32768  # the sample of height 0
_STEPS = 128  # samples for each unit of Z scale
_SAMPLE = np.dtype("<u2")
_SAMPLES_AT_A_TIME = 1 << 15


def read(path: Path, z_scale: float, shape: tuple[int, int] | None) -> FloatArray:
    step = _step(z_scale)
    wanted = None if shape is None else tuple(map(int, integer_row("shape", shape, 2).tolist()))
    samples = _read_png(path) if _is_png(path) else _read_bare(path, wanted)
    if wanted not in (None, samples.shape):
        raise ValueError(f"{path}: expected the shape {wanted}, found {samples.shape}")
    heights = samples.astype(np.float64)
    heights -= _SEA_LEVEL
    heights *= step
    return heights


def write(path: Path, heights: FloatArray, z_scale: float, clamp: bool) -> None:
    is_png = _is_png(path)
    _require_fit(heights, z_scale, clamp)
    blocks = _encoded(heights.reshape(-1), _step(z_scale))
    with replacing(path) as draft:
        if is_png:
            _write_png(draft, blocks, heights.shape)
        else:
            with draft.open("wb") as file:
                file.writelines(block.data for block in blocks)


def _step(z_scale: float) -> float:
    return number_within("z_scale", z_scale, 1e-6, 1e12) / _STEPS


def _is_png(path: Path) -> bool:
    if path.suffix.lower() not in (".png", ".r16", ".raw"):
        raise ValueError(f"a heightmap's name must end in .png, .r16 or .raw, got {str(path)!r}")
    return path.suffix.lower() == ".png"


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


def _write_png(path: Path, blocks: Iterator[NDArray[Any]], shape: tuple[int, ...]) -> None:
    """Pillow wants all samples at once, but reads them where they lie."""
    samples, first = np.empty(math.prod(shape), _SAMPLE), 0
    for block in blocks:
        samples[first : first + len(block)] = block
        first += len(block)
    require_extra("PIL.Image").fromarray(samples.reshape(shape)).save(path, "PNG")


def _read_bare(path: Path, shape: tuple[int, ...] | None) -> NDArray[Any]:
    size = path.stat().st_size
    rows, columns = shape or (math.isqrt(size // 2),) * 2
    if 2 * rows * columns != size or min(rows, columns) < 2:
        fault = f"are not {rows} by {columns}" if shape else "are no square of"
        advice = "" if shape else "; give shape=(rows, columns)"
        raise ValueError(f"{path}: {size} bytes {fault} 16-bit samples{advice}")
    require_room("the heights", (rows, columns))
    return np.fromfile(path, _SAMPLE).reshape(rows, columns)


def _read_png(path: Path) -> NDArray[Any]:
    # Not Image.open, whose own limit on pixels is below the engine's largest landscapes.
    plugin = require_extra("PIL.PngImagePlugin")
    with path.open("rb") as file:
        try:
            image = plugin.PngImageFile(file)
            require_room("the heights", (image.height, image.width))
            if image.mode not in ("I;16", "I", "L"):
                raise ValueError(f"a heightmap must be greyscale without alpha, got {image.mode}")
            image.load()
        except (OSError, SyntaxError, ValueError) as error:
            raise ValueError(f"{path}: {error}") from error
        samples = np.asarray(image)
    return samples.astype(_SAMPLE) * 257 if image.mode == "L" else samples
