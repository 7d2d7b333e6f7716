"""The directories of TIFF and BigTIFF files, which describe each image by numbered tags."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import BinaryIO

import numpy as np

from .picture import Samples, damaged


class Tag(IntEnum):
    """Those that we read."""

    NewSubfileType = 254
    ImageWidth = 256
    ImageLength = 257
    BitsPerSample = 258
    Compression = 259
    PhotometricInterpretation = 262
    FillOrder = 266
    StripOffsets = 273
    Orientation = 274
    SamplesPerPixel = 277
    RowsPerStrip = 278
    StripByteCounts = 279
    PlanarConfiguration = 284
    Predictor = 317
    ColorMap = 320
    TileWidth = 322
    TileLength = 323
    TileOffsets = 324
    TileByteCounts = 325
    ExtraSamples = 338
    SampleFormat = 339
    GeoKeyDirectory = 34735
    GdalNoData = 42113


_TAGS = frozenset(Tag)
_BYTE_ORDERS = {b"II*\0": "<", b"MM\0*": ">", b"II+\0": "<", b"MM\0+": ">"}
_LONG = 4
_FIELD_TYPES = {1: "u1", 2: "u1", 3: "u2", _LONG: "u4", 16: "u8"}
_MOST_DIRECTORIES = 64  # more than an image and all its overviews have


class Directory(dict[Tag, Samples]):
    """The values of one image's tags."""

    def __missing__(self, tag: Tag) -> Samples:
        raise damaged(f"it has no {tag.name}")

    def number(self, tag: Tag, default: int | None = None) -> int:
        """Of a tag that has one value, or the same one for every channel."""
        if default is not None and tag not in self:
            return default
        values = self[tag]
        if (values != values[0]).any():
            raise ValueError(f"its channels differ in {tag.name}; save the heights on their own")
        return int(values[0])


class Reader:
    """An open TIFF file."""

    def __init__(self, file: BinaryIO) -> None:
        signature = file.read(4)
        if signature not in _BYTE_ORDERS:
            raise ValueError("not a TIFF file")
        self.byte_order, self._is_big = _BYTE_ORDERS[signature], b"+" in signature
        self._file, self._size = file, file.seek(0, 2)

    def bytes_at(self, offset: int, count: int) -> bytes:
        if offset + count > self._size:
            raise damaged(f"it ends at byte {self._size}, and not at {offset + count}")
        self._file.seek(offset)
        return self._file.read(count)

    def directories(self) -> Iterator[Directory]:
        word = np.dtype(self.byte_order + ("u8" if self._is_big else "u4"))
        short = np.dtype(self.byte_order + "u2")
        counter = word if self._is_big else short
        entry = np.dtype([("tag", short), ("type", short), ("count", word), ("value", word)])
        link = word.itemsize  # where the next directory's offset is
        for _ in range(_MOST_DIRECTORIES):
            if not (start := int(self._array_at(link, 1, word)[0])):
                return
            count = int(self._array_at(start, 1, counter)[0])
            if not 0 < count < 2**16:
                raise damaged(f"there is no directory at byte {start}")
            yield self._directory(self._array_at(start + counter.itemsize, count, entry), word)
            link = start + counter.itemsize + count * entry.itemsize

    def _directory(self, entries: Samples, word: np.dtype[np.generic]) -> Directory:
        if not entries["type"].all():
            raise damaged("its directory has blank entries")
        directory = Directory()
        for tag, kind, count, value in entries.tolist():
            if tag not in _TAGS:
                continue
            if kind not in _FIELD_TYPES or not count or tag in directory:
                raise damaged(f"its {Tag(tag).name} is not valid")
            dtype = np.dtype(self.byte_order + _FIELD_TYPES[kind])
            if count * dtype.itemsize <= word.itemsize:
                directory[Tag(tag)] = np.frombuffer(np.array(value, word).tobytes(), dtype, count)
            else:
                directory[Tag(tag)] = self._array_at(value, count, dtype)
        return directory

    def _array_at(self, offset: int, count: int, dtype: np.dtype[np.generic]) -> Samples:
        return np.frombuffer(self.bytes_at(offset, count * dtype.itemsize), dtype)


def file_of(strips: Sequence[bytes], tags: Mapping[Tag, int]) -> bytes:
    """A TIFF file of one image."""
    counts = [len(strip) for strip in strips]
    *offsets, end = np.cumsum([8, *counts]).tolist()
    if max(end + 8 * len(strips), *tags.values()) >= 2**31:
        raise ValueError("it is too large for this compression; save it with Deflate or none")
    fields = {tag: (1, value) for tag, value in tags.items()}
    fields[Tag.StripOffsets] = len(strips), end if len(strips) > 1 else offsets[0]
    fields[Tag.StripByteCounts] = (
        len(strips),
        end + 4 * len(strips) if len(strips) > 1 else counts[0],
    )
    lists = np.array(offsets + counts, "<u4").tobytes()
    entries = [struct.pack("<HHII", tag, _LONG, *fields[tag]) for tag in sorted(fields)]
    header = b"II*\0" + struct.pack("<I", end + len(lists))
    return b"".join([header, *strips, lists, struct.pack("<H", len(entries)), *entries, bytes(4)])
