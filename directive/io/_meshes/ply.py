"""PLY files, which trimesh reads once they are tidy."""

import io
import re
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..._model.triangles import Triangles, joined
from .._geometry import split_rows
from .._table.encoding import text_of

_NAMES = "char uchar short ushort int uint float double"
_SIZED = "int8 uint8 int16 uint16 int32 uint32 float32 float64"
_CODES = dict(zip(f"{_NAMES} {_SIZED}".split(), "bBhHiIfd" * 2, strict=True))


def read_ply(path: Path, load: Callable[..., list[dict[str, Any]]]) -> Triangles:
    header, end, body = path.read_bytes().partition(b"end_header")
    if not re.search(rb"format\s+binary", header):
        return _from_text(_tidy(text_of(path)), load)
    lines, body = _tidy((header + end).decode(errors="replace")), body.partition(b"\n")[2]
    try:
        (part,) = load(io.BytesIO("\n".join([*lines, ""]).encode() + body), fix_texture=False)
        rows = part["metadata"]["_ply_raw"]["face"]["data"]
        sizes = [rows[name]["f0"] for name in rows.dtype.names if rows.dtype[name].names]
        if all((each == each[0]).all() for each in sizes):
            return split_rows(part["vertices"], part["faces"])
    except (KeyError, AttributeError, ValueError):
        pass
    # trimesh takes every binary face to be as long as the first, so others go by way of text.
    try:
        written = _as_text(lines, body)
    except (LookupError, ValueError, struct.error) as error:
        raise ValueError(f"it is damaged or cut short ({error!s:.200})") from None
    return _from_text([lines[0], "format ascii 1.0", *lines[2:], *written], load)


def _tidy(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.split()[:1] not in ([], ["comment"])]


def _from_text(lines: list[str], load: Callable[..., list[dict[str, Any]]]) -> Triangles:
    """trimesh does not miss rows that are cut off."""
    parts = load(io.BytesIO("\n".join([*lines, ""]).encode()), fix_texture=False)
    if not parts or "faces" not in parts[0]:
        return joined([])
    elements = parts[0]["metadata"]["_ply_raw"]
    face = elements["face"]
    name = "vertex_indices" if "vertex_indices" in face["data"] else "vertex_index"
    polygons = face["data"][name]
    ends_with_it = next(reversed(elements)) == "face" and next(iter(face["properties"])) == name
    is_cut = ends_with_it and lines[-1].split()[0] != str(len(polygons[-1]))
    if (whole := len(polygons) - is_cut) != face["length"]:
        raise ValueError(f"it is cut short, at {whole} of {face['length']} faces")
    return split_rows(parts[0]["vertices"], polygons)


def _as_text(header: list[str], body: bytes) -> list[str]:
    order, stream = ">" if "big" in header[1] else "<", io.BytesIO(body)

    def take(kind: str, count: int) -> tuple[Any, ...]:
        layout = f"{order}{count}{_CODES[kind]}"
        return struct.unpack(layout, stream.read(struct.calcsize(layout)))

    elements: list[tuple[int, list[list[str]]]] = []
    for keyword, *words in map(str.split, header):
        if keyword == "element":
            elements.append((int(words[1]), []))
        elif keyword == "property":
            elements[-1][1].append(words)
    rows = []
    for count, properties in elements:
        for _ in range(count if properties else 0):
            row: list[Any] = []
            for words in properties:
                size = take(words[1], 1) if words[0] == "list" else ()
                row += size + take(words[-2], *size or (1,))
            rows.append(" ".join(map(repr, row)))
    return rows
