"""Raw files: bare samples, row by row, whose size and type must come from elsewhere."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..._support.checks import integer_row, require_choice
from ..._support.limits import require_room
from ..._support.warn import warn
from . import sidecar, symptoms
from .picture import Picture, Samples, white_of

_SAMPLE_TYPES = "uint8", "uint16", "int16", "uint32", "int32", "float32"
_BY_SUFFIX = {".r8": "uint8", ".r16": "uint16", ".r32": "float32", ".raw": None}
_BY_BITS = {8: "uint8", 16: "uint16", 32: "float32"}
SUFFIXES = tuple(_BY_SUFFIX)


@dataclass(frozen=True, slots=True)
class Layout:
    """What the caller knows of a raw file."""

    shape: tuple[int, int] | None = None
    sample_type: str | None = None
    byte_order: str | None = None

    def __post_init__(self) -> None:
        if self.sample_type is not None:
            require_choice("sample_type", self.sample_type, _SAMPLE_TYPES)
        if self.byte_order is not None:
            require_choice("byte_order", self.byte_order, ("little", "big"))


def as_shape(shape: object) -> tuple[int, int] | None:
    if shape is None:
        return None
    rows, columns = map(int, integer_row("shape", shape, 2).tolist())
    return rows, columns


def read(path: Path, layout: Layout) -> Picture:
    shape, dtype = _shape_and_type(path, layout)
    require_room("the samples", shape)
    order = layout.byte_order or "little"
    samples = np.fromfile(path, dtype.newbyteorder("<" if order == "little" else ">"))
    samples = samples.reshape(shape)
    if dtype.kind == "f" and symptoms.are_no_floats(samples):
        raise ValueError(
            f"its samples make no sense as {order}-endian floats; give byte_order="
            '"little" or "big", or sample_type="uint32" or "int32"'
        )
    if dtype.kind != "f" and dtype.itemsize > 1:
        _warn_of_misreading(path, samples, layout)
    return Picture({"Y": samples}, white_of(samples))


def _shape_and_type(path: Path, layout: Layout) -> tuple[tuple[int, int], np.dtype[np.generic]]:
    """The caller's word comes first, then the suffix's, then that of the editor's .json."""
    size, json_path = path.stat().st_size, sidecar.path_of(path)
    stated, described = (
        layout.sample_type or _BY_SUFFIX[path.suffix.lower()],
        sidecar.read(json_path),
    )
    dtype, remark = np.dtype(stated or "uint16"), ""
    if described:
        its_type = np.dtype(stated or _BY_BITS.get(described.bits, "uint16"))
        agrees = 8 * its_type.itemsize == described.bits and layout.shape in (None, described.shape)
        if agrees and described.fits(path):
            return described.shape, its_type
        remark = f"{json_path.name} gives the shape {described.shape} and {described.bits} bits"

    side = math.isqrt(size // dtype.itemsize)
    shape = layout.shape or (side, side)
    if math.prod(shape) * dtype.itemsize != size or min(shape) < 2:
        raise ValueError(_misfit(size, dtype.itemsize, layout.shape, remark))
    if described and layout.shape is None:
        warn(
            f"{path}: read as a square, though {remark}, so it may be cut short; "
            f"give shape={shape} if it is whole"
        )
    elif layout.shape is None and sidecar.is_damaged(json_path):
        warn(
            f"{path}: read as a square, because {json_path.name} does not hold the integers width, "
            "height and bpp; mend it, or give shape=(rows, columns)"
        )
    elif described and described.fits(path) and layout.sample_type is None:
        warn(f"{path}: read with the shape {shape}, though {remark}; leave out shape to use those")
    return shape, dtype


def _misfit(size: int, sample_bytes: int, shape: tuple[int, int] | None, remark: str) -> str:
    """Say that the size is wrong, and what else it would fit."""
    fault = f"are not {shape[0]} by {shape[1]}" if shape else "are no square of"
    clauses = [f"{size} bytes {fault} {8 * sample_bytes}-bit samples"]
    if remark:
        clauses.append(f"{remark}, so one of the two may be cut short or out of date")
    if not shape:
        clauses.append("give shape=(rows, columns) if it is oblong")
    for pixel_bytes, kind in {
        1: '8-bit samples, for which give sample_type="uint8"',
        2: '16-bit samples, for which give sample_type="uint16"',
        4: '32-bit samples, for which give sample_type="float32" or "uint32"',
        3: "8-bit RGB pixels, which must be saved as grey or as a .png",
        6: "16-bit RGB pixels, which must be saved as grey or as a .png",
    }.items():
        rows, columns = shape or (math.isqrt(size // pixel_bytes),) * 2
        if rows * columns * pixel_bytes == size and min(rows, columns) >= 2:
            clauses.append(f"it would fit {rows} by {columns} {kind}")
    return "; ".join(clauses)


def _warn_of_misreading(path: Path, samples: Samples, layout: Layout) -> None:
    if layout.byte_order is None and symptoms.look_swapped(samples):
        warn(
            f'{path}: its samples look byte-swapped; give byte_order="big", or "little" if the '
            "ground is meant to be that rough"
        )
    elif layout.sample_type is None and symptoms.look_like_halves_of_floats(samples):
        warn(
            f'{path}: its samples look like halves of 32-bit ones; give sample_type="float32" and '
            'its shape, or sample_type="uint16" if they are not'
        )
    elif layout.sample_type is None and symptoms.look_like_pairs_of_bytes(samples):
        warn(
            f'{path}: its samples look like pairs of 8-bit ones; give sample_type="uint8" and '
            'its shape, or sample_type="uint16" if they are not'
        )
