"""Heightmaps for the tests, and writers of PNG and TIFF files that follow the specifications."""

import struct
import zlib
from pathlib import Path

import numpy as np

import directive as dv

_Y, _X = np.mgrid[:29, :36]
HILL = (30_000 + 9000 * np.sin(_X / 9) * np.cos(_Y / 7) + 11 * _X).astype(np.uint16)
GREY = (HILL >> 8).astype(np.uint8)
UNIT = (HILL / 65535).astype(np.float32)

# The pass in which each pixel of an 8 by 8 block is sent, from the PNG specification.
ADAM7 = [
    "16462646",
    "77777777",
    "56565656",
    "77777777",
    "36463646",
    "77777777",
    "56565656",
    "77777777",
]


def centimetres(samples, white=65535):
    return (np.asarray(samples, float) * (65535 / white) - 32768) * 100 / 128


def heights(name, content=None, **options):
    """Of the file, which is first given the content."""
    if content is not None:
        Path(name).write_bytes(bytes(content.tobytes() if hasattr(content, "tobytes") else content))
    return dv.Heightfield.read(name, **options).heights


def packed(line, depth):
    """A line of samples, highest bit first, filled up to whole bytes."""
    digits = "".join(f"{sample:0{depth}b}" for sample in line.ravel().tolist())
    digits += "0" * (-len(digits) % 8)
    return int(digits, 2).to_bytes(len(digits) // 8, "big")


def chunk(kind, content):
    checksum = zlib.crc32(kind + content)
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", checksum)


def png(pixels, depth, color_type, *, interlaced=False, size=None, edit=bytes, **chunks):
    """Every line has the filter Sub, which goes wrong if a reader mistakes a pixel's size."""
    rows, columns = pixels.shape[:2]
    lines = list(pixels)
    if interlaced:
        passes = np.array([[int(ADAM7[y % 8][x % 8]) for x in range(columns)] for y in range(rows)])
        lines = [pixels[y][passes[y] == n] for n in range(1, 8) for y in range(rows)]
    step, data = max(depth * pixels[0, 0].size // 8, 1), b""
    for line in filter(len, lines):
        plain = np.frombuffer(bytes(step) + packed(line, depth), np.uint8)
        data += b"\1" + (plain[step:] - plain[:-step]).tobytes()
    data = edit(zlib.compress(data))
    header = struct.pack(">IIBBxx?", *(size or (columns, rows)), depth, color_type, interlaced)
    parts = [(b"IHDR", header), *((kind.encode(), content) for kind, content in chunks.items())]
    parts += [(b"IDAT", data[:9]), (b"IDAT", data[9:]), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*part) for part in parts)


def tiff(pixels, order="<", *, depth=None, deflate=False, planar=False, tile=None, tags=()):
    """A directory, and then strips of 8 rows. `tags` maps numbers to lists or text."""
    pixels = np.atleast_3d(pixels).astype(pixels.dtype.newbyteorder(order))
    rows, columns, channels = pixels.shape
    height, width = tile or (8, columns)
    if tile:
        pixels = np.pad(pixels, [(0, -rows % height), (0, -columns % width), (0, 0)])
    blocks = [
        plane[y : y + height, x : x + width]
        for plane in (np.moveaxis(pixels, 2, 0) if planar else [pixels])
        for y in range(0, rows, height)
        for x in range(0, columns, width)
    ]
    blocks = [b"".join(packed(line, depth) for line in b) if depth else b.tobytes() for b in blocks]
    blocks = [zlib.compress(block) if deflate else block for block in blocks]
    counts = [len(block) for block in blocks]
    offsets = np.cumsum([4096, *counts[:-1]]).tolist()
    fields = {
        256: [columns],
        257: [rows],
        258: [depth or 8 * pixels.itemsize] * channels,
        259: [8 if deflate else 1],
        262: [2 if channels > 2 else 1],
        277: [channels],
        284: [1 + planar],
        339: ["_uif".index(pixels.dtype.kind)] * channels,
    }
    if tile:
        fields |= {322: [width], 323: [height], 324: offsets, 325: counts}
    else:
        fields |= {273: offsets, 278: [height], 279: counts}
    fields |= dict(tags)

    head = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HIH", 42, 8, len(fields))
    values = b""
    for tag, value in sorted(fields.items()):
        kind = 2 if isinstance(value, bytes) else 3 if max(value) < 65536 else 4
        data = value if kind == 2 else np.array(value, f"{order}u{2 * kind - 4}").tobytes()
        if len(data) > 4:
            place = 14 + 12 * len(fields) + len(values)
            values, data = values + data, struct.pack(f"{order}I", place)
        head += struct.pack(f"{order}HHI4s", tag, kind, len(value), data)
    return (head + bytes(4) + values).ljust(4096, b"\0") + b"".join(blocks)
