"""The compressed strips and tiles of a TIFF file, to rows of bytes."""

import io
from collections.abc import Sequence

import numpy as np

from ..._support.extras import require_extra
from .picture import Samples, damaged, inflated
from .tiff_tags import Tag, file_of

_NONE, _LZW, _PACKBITS, _LZMA, _ZSTANDARD = 1, 5, 32773, 34925, 50000
DEFLATE = 8, 32946
WITHOUT_PREDICTOR = _NONE, _PACKBITS  # libtiff ignores the tag for these


def decompressed(
    strips: Sequence[bytes], compression: int, rows_per_strip: int, rows: int, row_bytes: int
) -> Samples:
    """Stack the strips, of which the last may be short, to the shape (rows, row_bytes)."""
    if compression in (_LZW, _PACKBITS, _LZMA, _ZSTANDARD):
        return _by_libtiff(strips, compression, rows_per_strip, rows, row_bytes)
    if compression != _NONE and compression not in DEFLATE:
        raise ValueError(
            f"its compression, number {compression}, is one for photographs or faxes, or unknown; "
            "save it with LZW, Deflate or none"
        )
    stacked = np.empty((rows, row_bytes), np.uint8)
    for first, strip in zip(range(0, rows, rows_per_strip), strips, strict=True):
        if compression in DEFLATE:  # libtiff stops before the checksum
            strip = b"".join(inflated(strip, rows_per_strip * row_bytes))
        part = stacked[first : first + rows_per_strip].reshape(-1)
        if len(strip) < part.size:
            raise damaged("a strip has too few samples")
        part[:] = np.frombuffer(strip, np.uint8, part.size)
    return stacked


def _by_libtiff(
    strips: Sequence[bytes], compression: int, rows_per_strip: int, rows: int, row_bytes: int
) -> Samples:
    """These schemes know only bytes, so Pillow is given the strips as those of an 8-bit image."""
    if compression == _LZW and any(strip.endswith(bytes(4)) for strip in strips):
        raise damaged("a strip has zeros in place of its end code")
    tags = {
        Tag.ImageWidth: row_bytes,
        Tag.ImageLength: rows,
        Tag.BitsPerSample: 8,
        Tag.Compression: compression,
        Tag.PhotometricInterpretation: 1,
        Tag.RowsPerStrip: rows_per_strip,
    }
    image = require_extra("PIL.TiffImagePlugin").TiffImageFile(io.BytesIO(file_of(strips, tags)))
    # Pillow would not allocate it: its limit on pixels is below the engine's largest landscapes.
    image.im = require_extra("PIL.Image").new("L", image.size).im
    try:
        image.load()
    except OSError:
        raise damaged("Pillow cannot decompress its strips") from None
    return np.asarray(image)
