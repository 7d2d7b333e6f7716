"""TIFF files, with samples of any type.

Pillow's own reader keeps only 8 bits of colour, swaps the bytes of some big-endian files, and has
no mode for many that GIS programs write. So the samples are laid out here, after TIFF 6.0.
"""

from pathlib import Path

import numpy as np

from ..._support.limits import require_room
from .picture import Picture, Samples, damaged, upright, white_of
from .tiff_strips import DEFLATE, WITHOUT_PREDICTOR, decompressed
from .tiff_tags import Directory, Reader, Tag

_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB, _PALETTE = range(4)
_NO_PREDICTOR, _HORIZONTAL, _FLOATING_POINT = 1, 2, 3
_REDUCED = 1  # the bit of NewSubfileType that marks a thumbnail or an overview
_ASSOCIATED_ALPHA = 1  # among the ExtraSamples
_MOST_CHANNELS = 64
# By SampleFormat and BitsPerSample.
_SAMPLE_TYPES = {
    **{(1, bits): "u1" for bits in (1, 2, 4, 8)},
    **{(1, bits): "u2" for bits in (10, 12, 14, 16)},
    (1, 32): "u4",
    **{(2, 8 * size): f"i{size}" for size in (1, 2, 4, 8)},
    **{(3, 8 * size): f"f{size}" for size in (2, 4, 8)},
}


def read(path: Path) -> Picture:
    with path.open("rb") as file:
        reader = Reader(file)
        pages = [
            tags
            for tags in reader.directories()
            if not tags.number(Tag.NewSubfileType, 0) & _REDUCED
        ]
        if not pages:
            raise damaged("it has no image of full size")
        tags = pages[0]
        names, planes = _channel_names(tags), _planes(reader, tags)
    turn = tags.number(Tag.Orientation, 1)
    channels = {name: upright(plane, turn) for name, plane in zip(names, planes, strict=True)}
    white = min(white_of(planes[0]), 2 ** tags.number(Tag.BitsPerSample, 1) - 1)
    no_data = _no_data(tags)

    if "P" in channels:
        channels, white = _looked_up(channels, tags[Tag.ColorMap], white)
        no_data = None
    elif tags.number(Tag.PhotometricInterpretation, _BLACK_IS_ZERO) == _WHITE_IS_ZERO:
        if planes[0].dtype.kind != "u":
            raise ValueError("it is white at zero, but has no black; save it as black at zero")
        channels["Y"] = white - channels["Y"]
        no_data = None if no_data is None else white - no_data
    is_verified = tags.number(Tag.Compression, 1) in DEFLATE
    is_georeferenced = Tag.GeoKeyDirectory in tags
    is_premultiplied = Tag.ExtraSamples in tags and tags[Tag.ExtraSamples][0] == _ASSOCIATED_ALPHA
    return Picture(
        channels, white, len(pages) > 1, is_georeferenced, no_data, is_verified, is_premultiplied
    )


def _channel_names(tags: Directory) -> list[str]:
    """A channel without a meaning, such as a GIS file's further band, goes by its number."""
    colors = {_WHITE_IS_ZERO: "Y", _BLACK_IS_ZERO: "Y", _RGB: "RGB", _PALETTE: "P"}
    names = list(colors.get(tags.number(Tag.PhotometricInterpretation, _BLACK_IS_ZERO), ""))
    count = tags.number(Tag.SamplesPerPixel, 1)
    if not names:
        raise ValueError("its colours are neither grey nor RGB; save it as greyscale")
    if not len(names) <= count <= _MOST_CHANNELS:
        raise damaged(f"it claims {count} channels")
    is_alpha = Tag.ExtraSamples in tags and tags[Tag.ExtraSamples][0] != 0
    if count > len(names) and (is_alpha or len(names) == 3):
        names.append("A")
    return names + [str(number + 1) for number in range(len(names), count)]


def _sample_type(tags: Directory) -> str:
    bits = tags.number(Tag.BitsPerSample, 1)
    kind = _SAMPLE_TYPES.get((tags.number(Tag.SampleFormat, 1), bits))
    if kind is None or tags.number(Tag.FillOrder, 1) != 1:
        raise ValueError(f"its {bits}-bit samples are of an unknown kind; save it with 16 bits")
    return kind


def _planes(reader: Reader, tags: Directory) -> list[Samples]:
    """Each channel's samples. A strip is treated as a tile as wide as the image."""
    rows, columns = tags.number(Tag.ImageLength), tags.number(Tag.ImageWidth)
    is_tiled = Tag.TileWidth in tags
    if is_tiled:
        height, width = tags.number(Tag.TileLength), tags.number(Tag.TileWidth)
        offsets, counts = tags[Tag.TileOffsets], tags[Tag.TileByteCounts]
    else:
        height, width = min(tags.number(Tag.RowsPerStrip, rows), rows), columns
        offsets, counts = tags[Tag.StripOffsets], tags[Tag.StripByteCounts]
    channels = tags.number(Tag.SamplesPerPixel, 1)
    groups = {1: 1, 2: channels}.get(tags.number(Tag.PlanarConfiguration, 1), 0)
    if not all((rows, columns, height, width, groups)):
        raise damaged("its size or layout is not valid")
    down, across = -(-rows // height), -(-columns // width)
    pixel_bytes = channels * np.dtype(_sample_type(tags)).itemsize
    require_room("the samples", (down * height, across * width), max(8, pixel_bytes))
    require_room("the stored samples", sum(counts.tolist()), 1)
    if not len(offsets) == len(counts) == groups * down * across or not offsets.all():
        raise damaged("some of its strips or tiles are missing")

    planes: list[Samples] = []
    for starts, sizes in zip(np.split(offsets, groups), np.split(counts, groups), strict=True):
        stored = decompressed(
            list(map(reader.bytes_at, starts.tolist(), sizes.tolist())),
            tags.number(Tag.Compression, 1),
            rows_per_strip=height,
            rows=down * across * height if is_tiled else rows,
            row_bytes=(width * channels // groups * tags.number(Tag.BitsPerSample, 1) + 7) // 8,
        )
        pixels = _pixels(stored, width, channels // groups, tags, reader.byte_order)
        if is_tiled:
            tiles = pixels.reshape(down, across, height, width, -1)
            pixels = tiles.swapaxes(1, 2).reshape(down * height, across * width, -1)
        planes.extend(np.moveaxis(pixels[:rows, :columns], -1, 0))
    return planes


def _pixels(stored: Samples, width: int, channels: int, tags: Directory, order: str) -> Samples:
    """Rows of bytes to the shape (rows, width, channels)."""
    bits, predictor = tags.number(Tag.BitsPerSample, 1), tags.number(Tag.Predictor, _NO_PREDICTOR)
    rows, size, kind = len(stored), bits // 8, _sample_type(tags)
    if tags.number(Tag.Compression, 1) in WITHOUT_PREDICTOR:
        predictor = _NO_PREDICTOR

    if predictor == _NO_PREDICTOR:
        samples = (
            _unpacked(stored, bits, width * channels) if bits % 8 else stored.view(order + kind)
        )
    elif predictor == _HORIZONTAL and not bits % 8:
        differences = stored.view(f"{order}u{size}").reshape(rows, width, channels)
        samples = differences.cumsum(axis=1, dtype=f"u{size}").view(kind)
    elif predictor == _FLOATING_POINT and not bits % 8:
        # A row holds the differences of all its samples' highest bytes, then those of the next.
        by_byte = stored.reshape(rows, -1, channels).cumsum(axis=1, dtype=np.uint8)
        samples = by_byte.reshape(rows, size, -1).swapaxes(1, 2).copy().view(f">{kind}")
    else:
        raise damaged("its Predictor is not valid")
    return samples.reshape(rows, width, channels)


def _unpacked(stored: Samples, bits: int, count: int) -> Samples:
    """The first `count` samples of each row, where they are not whole bytes."""
    digits = np.unpackbits(stored, axis=1, count=count * bits)
    samples = np.zeros((len(stored), count), np.uint8 if bits < 8 else np.uint16)
    for place in range(bits):
        samples = 2 * samples + digits[:, place::bits]
    return samples


def _looked_up(
    channels: dict[str, Samples], palette: Samples, last: int
) -> tuple[dict[str, Samples], int]:
    """The colours, and their white. An 8-bit palette is stored times 257, or else times 256."""
    if channels["P"].dtype.kind != "u" or len(palette) != 3 * (last + 1):
        raise damaged("its palette does not suit its samples")
    is_8_bit = not (palette % 257).any() or not (palette % 256).any()
    tables, white = ((palette // 256).astype(np.uint8), 255) if is_8_bit else (palette, 65535)
    colors = {
        name: table[channels["P"]] for name, table in zip("RGB", np.split(tables, 3), strict=True)
    }
    if "A" in channels:
        colors["A"] = channels["A"] * np.uint16(white // last)
    return colors, white


def _no_data(tags: Directory) -> float | None:
    if Tag.GdalNoData not in tags:
        return None
    try:
        return float(tags[Tag.GdalNoData].tobytes().rstrip(b"\0"))
    except ValueError:
        raise damaged("its no-data value is not a number") from None
