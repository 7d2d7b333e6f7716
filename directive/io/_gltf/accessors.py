"""glTF's accessors, which say how to read a buffer as numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._support.limits import require_room
from .buffers import Buffers, UnsupportedError
from .document import Object, amount, entry, field

_COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


def accessor_values(document: Object, buffers: Buffers, index: object) -> NDArray[Any]:
    """Shape (count, width). Normalised integers become floats."""
    accessor = entry(document, "accessors", index)
    try:
        count, shape = amount(accessor, "count"), field(accessor, "type", str)
        if shape not in _WIDTHS:
            raise UnsupportedError(f"'type' must be a scalar or a vector, got {shape!r:.60}")
        dtype, width = _component(accessor), _WIDTHS[shape]
        require_room(f"{count} values", (count, width))
        if "bufferView" in accessor:
            values = _view(document, buffers, accessor, dtype, (count, width)).copy()
        else:
            values = np.zeros((count, width), dtype)
        if "sparse" in accessor:
            _apply_sparse(document, buffers, field(accessor, "sparse", dict), values)
        if field(accessor, "normalized", bool, False) and dtype.kind != "f":
            return np.asarray(np.maximum(values / np.iinfo(dtype).max, -1.0))
        return values
    except UnsupportedError:
        raise
    except ValueError as error:
        raise ValueError(f"accessors[{index}]: {error}") from None


def _component(holder: Object) -> np.dtype[Any]:
    code = amount(holder, "componentType")
    if code not in _COMPONENTS:
        raise UnsupportedError(f"'componentType' must be one of {list(_COMPONENTS)}, got {code}")
    return np.dtype(_COMPONENTS[code])


def _apply_sparse(document: Object, buffers: Buffers, sparse: Object, values: NDArray[Any]) -> None:
    count, indices = amount(sparse, "count"), field(sparse, "indices", dict)
    rows = _view(document, buffers, indices, _component(indices), (count, 1))[:, 0]
    if rows.dtype.kind != "u" or (rows >= len(values)).any():
        raise ValueError(f"sparse indices must be unsigned integers below {len(values)}")
    source = field(sparse, "values", dict)
    values[rows] = _view(document, buffers, source, values.dtype, (count, values.shape[1]))


def _view(
    document: Object, buffers: Buffers, source: Object, dtype: np.dtype[Any], shape: Sequence[int]
) -> NDArray[Any]:
    count, width = shape
    view = entry(document, "bufferViews", source.get("bufferView"))
    data = buffers.view(view)
    size, offset = width * dtype.itemsize, amount(source, "byteOffset", 0)
    stride = amount(view, "byteStride", 0) or size
    if stride < size or offset + (stride * (count - 1) + size if count else 0) > len(data):
        raise ValueError(f"{count} values of {size} bytes, {stride} apart, do not fit their view")
    return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))
