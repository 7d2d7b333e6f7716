"""The further formats of paint programs, which hold 8 bits a channel. Pillow reads them whole."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from ..._support.extras import require_extra
from ..._support.limits import require_room
from . import tiff
from .picture import Picture, damaged
from .tiff_tags import Directory, Reader, Tag

_FAX_AND_JPEG, _CMYK_AND_YCBCR = (2, 3, 4, 6, 7), (5, 6)  # as TIFF numbers them


def _read(kind: str, path: Path) -> Picture:
    """Of a Photoshop document, the flattened copy that it holds is read."""
    pillow = require_extra("PIL.Image")
    with path.open("rb") as file:
        try:
            image = pillow.open(file, formats=[kind])
        except pillow.UnidentifiedImageError:
            raise ValueError(f"not a {kind} file of up to 8 bits a channel") from None
        except (OSError, NotImplementedError, pillow.DecompressionBombError) as error:
            raise ValueError(f"it cannot be read: {error}") from None
        require_room("the samples", image.size)
        is_grey = image.mode in ("1", "L", "LA")
        has_alpha = "A" in image.mode or "transparency" in image.info or image.mode == "P"
        mode = ("L" if is_grey else "RGB") + "A" * has_alpha
        try:
            has_more_images = kind in ("GIF", "TIFF", "WEBP") and image.is_animated
            pixels = np.asarray(image.convert(mode))
        except (OSError, EOFError, SyntaxError, IndexError) as error:
            raise damaged(str(error)) from None
    planes = np.moveaxis(np.atleast_3d(pixels), -1, 0)
    channels = dict(zip(mode.replace("L", "Y"), planes, strict=True))
    return Picture(channels, 255, has_more_images, exif=image.info.get("exif", b""))


def _read_tiff(path: Path) -> Picture:
    """Some kinds are no use for heights, so that `tiff` refuses them, but will do for paint."""
    with path.open("rb") as file:
        tags = next(Reader(file).directories(), Directory())
    colors, compression = (
        tags.number(Tag.PhotometricInterpretation, 1),
        tags.number(Tag.Compression, 1),
    )
    is_plain = colors not in _CMYK_AND_YCBCR and compression not in _FAX_AND_JPEG
    return tiff.read(path) if is_plain else _read("TIFF", path)


READERS: dict[str, Callable[[Path], Picture]] = {
    ".tif": _read_tiff,
    ".tiff": _read_tiff,
    ".jpg": partial(_read, "JPEG"),
    **{
        f".{kind.lower()}": partial(_read, kind)
        for kind in ("JPEG", "TGA", "BMP", "PSD", "WEBP", "GIF", "DDS")
    },
}


def orientation_of(picture: Picture) -> int:
    """Viewers pass over Exif data that they cannot read, and so does this."""
    try:
        tags = next(Reader(io.BytesIO(picture.exif.removeprefix(b"Exif\0\0"))).directories())
        return tags.number(Tag.Orientation, 1)
    except (ValueError, StopIteration):
        return 1
