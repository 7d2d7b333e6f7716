"""OpenEXR files."""

import contextlib
import io
from pathlib import Path
from typing import Any

import numpy as np

from ..._support.extras import require_extra
from ..._support.limits import require_room
from .picture import Picture, damaged, white_of

_SIGNATURE = b"v/1\x01"


def read(path: Path) -> Picture:
    library = require_extra("OpenEXR")
    with path.open("rb") as file:
        if file.read(4) != _SIGNATURE:
            raise ValueError("not an OpenEXR file")
        file.seek(max(path.stat().st_size - 32, 0))
        tail = file.read()
    headers = [part.header for part in _parts(path, header_only=True)]
    if any(header.get("type") in (library.deepscanline, library.deeptile) for header in headers):
        raise ValueError("it is a deep image, with many samples to a pixel; save it as a flat one")
    require_room("the samples", sum(map(_bytes_needed, headers)), 1)

    parts = _parts(path, separate_channels=True)
    if len(parts) < len(headers) or not parts[0].channels:
        raise damaged("OpenEXR cannot decode its samples")
    is_piz = headers[-1].get("compression") == library.PIZ_COMPRESSION  # which packs runs of zeros
    if (is_piz and not any(tail)) or not (any(tail[-8:]) or _may_end_in_zeros(parts[-1])):
        raise damaged("it ends in zeros")
    channels = {name: channel.pixels for name, channel in parts[0].channels.items()}
    if len({(samples.shape, white_of(samples)) for samples in channels.values()}) > 1:
        raise ValueError("its channels differ in size or kind; save the heights on their own")
    white = white_of(next(iter(channels.values())))
    return Picture(channels, white, len(parts) > 1, is_premultiplied=True)


def _parts(path: Path, **options: bool) -> list[Any]:
    """The library leaves out a part that it cannot decode, and prints that it did."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            return list(require_extra("OpenEXR").File(str(path), **options).parts)
    except (RuntimeError, ValueError) as error:
        raise damaged(str(error)) from None


def _may_end_in_zeros(part: Any) -> bool:
    """Only samples that are stored as they are do, and the last lie at a corner on the right."""
    return any((channel.pixels[[0, -1], -1] == 0).any() for channel in part.channels.values())


def _bytes_needed(header: dict[str, Any]) -> int:
    first, last = np.array(header["dataWindow"], np.int64)
    columns, rows = map(int, last - first + 1)
    return rows * columns * max(8, 4 * len(header["channels"]))
