"""Parts of a batch, such as its rotations, stored without the axes along which they are shared.

A part is an array of rows that broadcasts to the batch's shape. A compact one never starts with an
axis of length 1, so it varies along the batch's first axis if it has more axes than the batch.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._support.limits import require_room
from .._support.types import FloatArray

Shape = tuple[int, ...]


def compact(part: NDArray[Any]) -> NDArray[Any]:
    """Undo broadcasting: the smallest view that `spread` makes this part of again."""
    if part.ndim == 1:
        return part
    if 0 in part.strides[:-1]:
        part = part[tuple(slice(None if stride else 1) for stride in part.strides[:-1])]
    while part.ndim > 1 and len(part) == 1:
        part = part[0]
    return part


def spread(part: FloatArray, shape: Shape) -> FloatArray:
    whole = (*shape, part.shape[-1])
    return part.view() if part.shape == whole else np.broadcast_to(part, whole)


def are_same(parts: Sequence[FloatArray], axes: int = 0) -> bool:
    """Whether all have the same bits, and at most so many leading axes."""
    if any(part.ndim > axes + 1 for part in parts):
        return False
    return len({(part.shape, part.tobytes()) for part in parts}) == 1


def indexed(
    parts: Sequence[FloatArray], shape: Shape, index: Any
) -> tuple[list[FloatArray], Shape]:
    """The parts and the shape of `batch[index]`."""
    keys = index if isinstance(index, tuple) else (index,)
    if all(isinstance(key, int | np.integer | slice) or key is None or key is ... for key in keys):
        chosen = np.broadcast_to(False, shape)[keys].shape
        return [spread(part, shape)[(*keys, slice(None))] for part in parts], chosen

    rows: NDArray[Any] = np.asarray(index if isinstance(index, np.ndarray | list) else ())
    if rows.dtype.kind == "i" or (rows.dtype == bool and rows.ndim == 1):
        chosen = np.broadcast_to(False, shape[0])[rows].shape  # which tries the index
        _require_room([(*chosen, *part.shape[1:]) for part in parts if part.ndim > len(shape)])
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        taken = [_taken(part, rows) if part.ndim > len(shape) else part for part in parts]
        return taken, (*chosen, *shape[1:])

    # The location is always indexed, as an empty array does not check the index's bounds.
    keys = (*keys, slice(None))
    chosen = np.empty((*shape, 0))[keys].shape[:-1]
    location, *others = parts
    varying = [location, *(part for part in others if part.ndim > 1)]
    _require_room([(*chosen, part.shape[-1]) for part in varying])
    others = [spread(part, shape)[keys] if part.ndim > 1 else part for part in others]
    return [spread(location, shape)[keys], *others], chosen


def joined(pieces: Sequence[FloatArray], shapes: Sequence[Shape]) -> FloatArray:
    """One part of batches that are joined along their first axis."""
    axes = len(shapes[0])
    filled = [(piece, shape[0]) for piece, shape in zip(pieces, shapes, strict=True) if shape[0]]
    if not filled or are_same([piece for piece, _ in filled], axes - 1):
        return filled[0][0] if filled else pieces[0]
    tail = np.broadcast_shapes((1,) * axes, *(piece.shape[-axes:] for piece, _ in filled))
    _require_room([(count, *tail) for _, count in filled])
    return np.concatenate([np.broadcast_to(piece, (count, *tail)) for piece, count in filled])


def _taken(part: FloatArray, rows: NDArray[Any]) -> FloatArray:
    """`take` is the faster, but first copies the whole of a part that is not contiguous."""
    is_direct = part.flags.c_contiguous and part.flags.aligned
    return part.take(rows, axis=0) if is_direct else np.ascontiguousarray(part[rows])


def _require_room(shapes: Sequence[Shape]) -> None:
    require_room("the result", sum(map(math.prod, shapes)))
