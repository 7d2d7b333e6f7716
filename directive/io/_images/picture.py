"""What every format's reader gives: channels of samples, as they were stored."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import NDArray

Samples: TypeAlias = NDArray[Any]

_BYTES_AT_A_TIME = 1 << 16
# By Orientation: the steps along stored rows and columns. From 5 on, the two then change places.
_STEPS = {
    1: (1, 1), 2: (1, -1), 3: (-1, -1), 4: (-1, 1), 5: (1, 1), 6: (-1, 1), 7: (-1, -1), 8: (1, -1)
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Picture:
    """The first image of a file.

    Attributes
    ----------
    channels
        Arrays of shape (rows, columns). "Y" is grey and "A" is alpha.
    white
        The highest unsigned sample of the file's depth. Signed and float samples have 1.
    has_more_images
        Whether the file goes on to other pages, parts or frames.
    is_georeferenced
        Whether the file says where on Earth it lies.
    no_data
        The sample that the file declares to be missing.
    is_verified
        Whether a checksum vouches for the samples.
    is_premultiplied
        Whether the colours have been multiplied by the alpha.
    exif
        Its Exif data, whose orientation the channels do not yet have.
    """

    channels: dict[str, Samples]
    white: int
    has_more_images: bool = False
    is_georeferenced: bool = False
    no_data: float | None = None
    is_verified: bool = False
    is_premultiplied: bool = False
    exif: bytes = b""


def white_of(samples: Samples) -> int:
    return 256**samples.itemsize - 1 if samples.dtype.kind == "u" else 1


def upright(samples: Samples, orientation: int) -> Samples:
    """As a viewer shows them, by the Orientation of TIFF and Exif."""
    row_step, column_step = _STEPS.get(orientation, (1, 1))
    flipped = samples[::row_step, ::column_step]
    return flipped.T if 5 <= orientation <= 8 else flipped


def inflated(data: bytes, most: int) -> Iterator[bytes]:
    """Yield a zlib stream's content in pieces, up to `most` bytes, and verify its checksum."""
    stream, view = zlib.decompressobj(), memoryview(data)
    for first in range(0, len(data), _BYTES_AT_A_TIME):
        try:
            piece = stream.decompress(view[first : first + _BYTES_AT_A_TIME], most + 1)
        except zlib.error as error:
            raise damaged(str(error)) from None
        most -= len(piece)
        if most < 0:
            raise damaged("it holds more samples than its size allows")
        yield piece
        if stream.eof:
            return
    raise damaged("its compressed samples break off")


def damaged(cause: str) -> ValueError:
    return ValueError(f"the image is damaged or cut short: {cause}")
