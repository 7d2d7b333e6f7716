"""glTF's binary container."""

import struct
from typing import BinaryIO

from ..._support.limits import require_room
from .document import Object, parse

MAGIC = b"glTF"

_HEADER = struct.Struct("<4sII")  # magic, version, length
_CHUNK = struct.Struct("<I4s")  # length, type


def pack(text: bytes, binary: bytes | bytearray) -> list[bytes | bytearray]:
    """The pieces of the file, in order."""
    pieces: list[bytes | bytearray] = []
    for kind, content, filler in (b"JSON", text, b" "), (b"BIN\0", binary, b"\0"):
        padding = filler * (-len(content) % 4)
        size = len(content) + len(padding)
        if _HEADER.size + sum(map(len, pieces)) + _CHUNK.size + size >= 2**32:
            raise ValueError("this layout would pass the 4 GiB that a .glb can hold")
        if size:
            pieces += [_CHUNK.pack(size, kind), content, padding]
    return [_HEADER.pack(MAGIC, 2, _HEADER.size + sum(map(len, pieces))), *pieces]


def unpack(file: BinaryIO, size: int) -> tuple[Object, range]:
    """The document, and where the binary chunk lies, which may be empty."""
    header = file.read(_HEADER.size)
    if len(header) < _HEADER.size or not header.startswith(MAGIC):
        raise ValueError("this is not a .glb file: it does not start with glTF's header")
    _, version, length = _HEADER.unpack(header)
    if version != 2:
        raise ValueError(f"glTF's version must be 2, got {version}")
    if length != size:
        raise ValueError(f"its header gives a length of {length} bytes, but it has {size}")
    require_room("the file", size, item_bytes=1)
    kind, text = _chunk(file, _HEADER.size, size)
    if kind != b"JSON":
        raise ValueError(f"the first chunk must be JSON, got {kind!r}")
    kind, binary = _chunk(file, text.stop, size) if text.stop < size else (b"", range(0))
    file.seek(text.start)
    return parse(file, len(text)), binary if kind == b"BIN\0" else range(0)


def _chunk(file: BinaryIO, place: int, size: int) -> tuple[bytes, range]:
    if (start := place + _CHUNK.size) <= size:
        file.seek(place)
        length, kind = _CHUNK.unpack(file.read(_CHUNK.size))
        if start + length <= size:
            return kind, range(start, start + length)
    raise ValueError("a chunk runs past the end of the file")
