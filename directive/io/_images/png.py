"""PNG files, in every colour type and depth.

Pillow decodes the pixels. The chunks are read here, because Pillow's own reader passes over bad
checksums, fills a short image with black, and keeps only 8 bits of colour.
"""

import struct
import zlib
from pathlib import Path

import numpy as np

from ..._support.extras import require_extra
from ..._support.limits import require_room
from .picture import Picture, Samples, damaged, inflated

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PALETTE = 3
# For each colour type, its channels and its depths.
_COLOR_TYPES = {
    0: ("Y", (1, 2, 4, 8, 16)),
    2: ("RGB", (8, 16)),
    _PALETTE: ("P", (1, 2, 4, 8)),
    4: ("YA", (8, 16)),
    6: ("RGBA", (8, 16)),
}
# For each pass over an image: its first row and column, and its steps along both.
_ONE_PASS = [(0, 0, 1, 1)]
_ADAM7 = [
    (0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)
]  # fmt: skip


def read(path: Path) -> Picture:
    chunks = _chunks(path)
    if len(chunks.get(b"IHDR", b"")) != 13:
        raise damaged("it has no header")
    columns, rows, depth, color_type, interlaced = struct.unpack(">IIBBxx?", chunks[b"IHDR"])
    names, depths = _COLOR_TYPES.get(color_type, ("", ()))
    if depth not in depths or not rows or not columns:
        raise damaged("its header is not valid")
    require_room("the samples", (rows, columns))

    data, bits = chunks.get(b"IDAT", b""), depth * len(names)
    size = _stored_size(rows, columns, bits, interlaced)
    if sum(map(len, inflated(data, size))) < size:
        raise damaged("its last rows are missing")
    pixels = _decoded(data, rows, columns, bits, interlaced)
    if depth == 16:
        pixels = pixels.view(">u2")

    transparency, is_animated = chunks.get(b"tRNS", b""), b"acTL" in chunks
    exif = chunks.get(b"eXIf", b"")
    if color_type == _PALETTE:
        channels = _looked_up(pixels[..., 0], chunks.get(b"PLTE", b""), transparency)
        return Picture(channels, 255, is_animated, is_verified=True, exif=exif)
    channels, white = {name: pixels[..., i] for i, name in enumerate(names)}, 2**depth - 1
    if "A" not in names and len(transparency) == 2 * len(names):
        is_opaque = (pixels != np.frombuffer(transparency, ">u2")).any(axis=-1)
        channels["A"] = is_opaque * np.uint16(white)
    return Picture(channels, white, is_animated, is_verified=True, exif=exif)


def write(path: Path, samples: Samples, description: str = "") -> None:
    texts = require_extra("PIL.PngImagePlugin").PngInfo()
    if description:
        texts.add_text("Description", description)
    require_extra("PIL.Image").fromarray(samples).save(path, "PNG", pnginfo=texts)


def _chunks(path: Path) -> dict[bytes, bytes]:
    """The content of each kind of chunk, joined."""
    size, chunks = path.stat().st_size, dict[bytes, list[bytes]]()
    with path.open("rb") as file:
        if file.read(8) != _SIGNATURE:
            raise ValueError("not a PNG file")
        while b"IEND" not in chunks:
            start = file.tell()
            length, kind = int.from_bytes(file.read(4), "big"), file.read(4)
            if start + length + 12 > size:
                raise damaged("it ends before its last chunk")
            if not kind.isalpha():
                raise damaged(f"there is no chunk at byte {start}")
            require_room("a chunk", length, 1)
            content = file.read(length)
            if zlib.crc32(content, zlib.crc32(kind)) != int.from_bytes(file.read(4), "big"):
                raise damaged(f"the chunk at byte {start} has a wrong checksum")
            chunks.setdefault(kind, []).append(content)
    return {kind: b"".join(contents) for kind, contents in chunks.items()}


def _stored_size(rows: int, columns: int, bits: int, interlaced: bool) -> int:
    """Before compression. Each line of each pass is a filter's number and whole bytes."""
    size = 0
    for row, column, row_step, column_step in _ADAM7 if interlaced else _ONE_PASS:
        if width := len(range(column, columns, column_step)):
            size += len(range(row, rows, row_step)) * (1 + (width * bits + 7) // 8)
    return size


def _decoded(data: bytes, rows: int, columns: int, bits: int, interlaced: bool) -> Samples:
    """The bytes of each pixel, shape (rows, columns, bytes). One of under 8 bits gets a byte."""

    def decode(mode: str, raw_mode: str) -> Samples:
        decoder = require_extra("PIL.Image").frombytes
        try:
            image = decoder(mode, (columns, rows), data, "zip", raw_mode, interlaced)
        except ValueError as error:
            raise damaged(str(error)) from None
        return np.asarray(image).view(np.uint8).reshape(rows, columns, -1)

    if bits < 8:
        return decode("P", f"P;{bits}")
    if bits <= 32:
        mode = {8: "L", 16: "I;16", 24: "RGB", 32: "RGBA"}[bits]
        return decode(mode, mode)
    # No mode is wider than that, but these two take each sample's first byte and its second.
    mode = "RGB" if bits == 48 else "RGBA"
    halves = decode(mode, f"{mode};16B"), decode(mode, f"{mode};16L")
    return np.stack(halves, axis=-1).reshape(rows, columns, -1)


def _looked_up(indices: Samples, palette: bytes, alphas: bytes) -> dict[str, Samples]:
    if len(palette) % 3 or indices.max() >= len(palette) // 3:
        raise damaged("its palette is too short")
    tables = {"R": palette[0::3], "G": palette[1::3], "B": palette[2::3]}
    if alphas:
        tables["A"] = alphas.ljust(256, b"\xff")
    return {name: np.frombuffer(table, np.uint8)[indices] for name, table in tables.items()}
