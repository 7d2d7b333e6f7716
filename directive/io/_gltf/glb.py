"""glTF's binary container, and the accessors that lead into it. No URI is ever followed."""

import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..._support.limits import require_room
from .._scene import Y_UP, require_shallow

T = TypeVar("T")
Object: TypeAlias = dict[str, Any]

FRAME = Y_UP._replace(centimetres=100.0)
INSTANCING = "EXT_mesh_gpu_instancing"
MAX_NESTING = 64

_COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}

_HEADER = struct.Struct("<4sII")  # magic, version, length
_CHUNK = struct.Struct("<I4s")  # length, type
_PARSED_BYTES = 8  # of Python objects for a byte of JSON, about
_KINDS = {dict: "an object", list: "an array", str: "text", int: "an integer", bool: "a boolean"}


def pack(path: Path, text: bytes, binary: bytes | bytearray) -> None:
    pieces: list[bytes | bytearray] = []
    for kind, content, filler in (b"JSON", text, b" "), (b"BIN\0", binary, b"\0"):
        padding = filler * (-len(content) % 4)
        size = len(content) + len(padding)
        if _HEADER.size + sum(map(len, pieces)) + _CHUNK.size + size >= 2**32:
            raise ValueError("this layout would pass the 4 GiB that a .glb can hold")
        if size:
            pieces += [_CHUNK.pack(size, kind), content, padding]
    with path.open("wb") as file:
        file.write(_HEADER.pack(b"glTF", 2, _HEADER.size + sum(map(len, pieces))))
        file.writelines(pieces)


def unpack(path: Path) -> tuple[Object, memoryview]:
    """The document, and the binary chunk, which may be empty."""
    with path.open("rb") as file:
        header, size = file.read(_HEADER.size), path.stat().st_size
        if len(header) < _HEADER.size or not header.startswith(b"glTF"):
            raise ValueError("this is not a .glb file: it does not start with glTF's header")
        _, version, length = _HEADER.unpack(header)
        if version != 2:
            raise ValueError(f"glTF's version must be 2, got {version}")
        if length != size:
            raise ValueError(f"its header gives a length of {length} bytes, but it has {size}")
        require_room("the file", size, item_bytes=1)
        kind, text, rest = _split_chunk(memoryview(file.read()))
    if kind != b"JSON":
        raise ValueError(f"the first chunk must be JSON, got {kind!r}")
    kind, binary, _ = _split_chunk(rest) if rest else (b"", rest, rest)
    return _parse(bytes(text)), binary if kind == b"BIN\0" else binary[:0]


def _split_chunk(content: memoryview) -> tuple[bytes, memoryview, memoryview]:
    if len(content) >= _CHUNK.size:
        length, kind = _CHUNK.unpack_from(content)
        if (end := _CHUNK.size + length) <= len(content):
            return kind, content[_CHUNK.size : end], content[end:]
    raise ValueError("a chunk runs past the end of the file")


def _parse(text: bytes) -> Object:
    require_room("the parsed JSON", len(text), _PARSED_BYTES)
    # Before Python 3.14, json.loads overflows a stack of 128 KB sooner than it raises an error.
    plain = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(plain.translate(None, bytes(set(range(256)) - set(b'"[]{}'))), np.uint8)
    is_quoted = np.logical_xor.accumulate(marks == ord('"'))
    require_shallow(marks[~is_quoted].tobytes(), MAX_NESTING)
    try:
        document = json.loads(text.rstrip(b"\0").decode("utf-8-sig"))  # some tools pad with NULs
    except ValueError as error:
        raise ValueError(f"its JSON is broken: {error}") from None
    return checked("the JSON", document, dict)


def checked(name: str, value: object, kind: type[T]) -> T:
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)  # as the specification allows
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        got = "nothing" if value is None else f"{value!r:.60}"
        raise ValueError(f"{name} must be {_KINDS[kind]}, got {got}")
    return value


def field(holder: Object, key: str, kind: type[T], default: T | None = None) -> T:
    """Required, unless it has a default."""
    return checked(repr(key), holder.get(key, default), kind)


def amount(holder: Object, key: str, default: int | None = None) -> int:
    number = field(holder, key, int, default)
    if not 0 <= number < 2**32:
        raise ValueError(f"{key!r} must be from 0 to 2**32 - 1, got {number!r:.60}")
    return number


def entry(document: Object, key: str, index: object) -> Object:
    """An object of one of the document's lists."""
    entries, place = field(document, key, list, []), checked(f"an index of {key}", index, int)
    if not 0 <= place < len(entries):
        raise ValueError(f"there is no {key}[{place!r:.60}]")
    return checked(f"{key}[{place}]", entries[place], dict)


def accessor_values(document: Object, binary: memoryview, index: object) -> NDArray[Any]:
    """Shape (count, width). Normalised integers become floats."""
    accessor = entry(document, "accessors", index)
    try:
        count, shape = amount(accessor, "count"), field(accessor, "type", str)
        if shape not in _WIDTHS:
            raise ValueError(f"'type' must be a scalar or a vector, got {shape!r:.60}")
        dtype, width = _component(accessor), _WIDTHS[shape]
        require_room(f"{count} values", (count, width))
        if "bufferView" in accessor:
            values = _view(document, binary, accessor, dtype, (count, width)).copy()
        else:
            values = np.zeros((count, width), dtype)
        if "sparse" in accessor:
            _apply_sparse(document, binary, field(accessor, "sparse", dict), values)
        if field(accessor, "normalized", bool, False) and dtype.kind != "f":
            return np.asarray(np.maximum(values / np.iinfo(dtype).max, -1.0))
        return values
    except ValueError as error:
        raise ValueError(f"accessors[{index}]: {error}") from None


def _component(holder: Object) -> np.dtype[Any]:
    code = amount(holder, "componentType")
    if code not in _COMPONENTS:
        raise ValueError(f"'componentType' must be one of {list(_COMPONENTS)}, got {code}")
    return np.dtype(_COMPONENTS[code])


def _apply_sparse(
    document: Object, binary: memoryview, sparse: Object, values: NDArray[Any]
) -> None:
    count, indices = amount(sparse, "count"), field(sparse, "indices", dict)
    rows = _view(document, binary, indices, _component(indices), (count, 1))[:, 0]
    if rows.dtype.kind != "u" or (rows >= len(values)).any():
        raise ValueError(f"sparse indices must be unsigned integers below {len(values)}")
    source = field(sparse, "values", dict)
    values[rows] = _view(document, binary, source, values.dtype, (count, values.shape[1]))


def _view(
    document: Object, binary: memoryview, source: Object, dtype: np.dtype[Any], shape: Sequence[int]
) -> NDArray[Any]:
    count, width = shape
    view = entry(document, "bufferViews", source.get("bufferView"))
    for extension in field(view, "extensions", dict, {}):
        if "compression" in extension:
            raise ValueError(f"its data is compressed by {extension:.60}, which is not supported")
    if "uri" in entry(document, "buffers", view.get("buffer")) or view["buffer"] != 0:
        raise ValueError("its data is not in the binary chunk, and no URI is followed")
    start, length = amount(view, "byteOffset", 0), amount(view, "byteLength")
    if start + length > len(binary):
        raise ValueError(f"its buffer view runs past the {len(binary)} bytes of the binary chunk")
    size, offset = width * dtype.itemsize, amount(source, "byteOffset", 0)
    stride = amount(view, "byteStride", 0) or size
    if stride < size or offset + (stride * (count - 1) + size if count else 0) > length:
        raise ValueError(f"{count} values of {size} bytes, {stride} apart, do not fit their view")
    return np.ndarray(shape, dtype, binary, start + offset, (stride, dtype.itemsize))
