"""OBJ, PLY and STL, through trimesh's own loaders, which here open no other file."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..._model.triangles import Triangles, joined
from ..._support.extras import require_extra
from .._geometry import checked, split
from .._table.encoding import text_of

_STATEMENT = re.compile(r"^[ \t]*([vf])[ \t]+([^#\n]*)", re.MULTILINE)
_STL_HEADER, _STL_FACE = 84, 50  # bytes


def read_plain(path: Path, suffix: str) -> Triangles:
    loader = getattr(require_extra(f"trimesh.exchange.{suffix[1:]}"), f"load_{suffix[1:]}")
    reader = {".obj": _obj, ".ply": _ply, ".stl": _stl}[suffix]

    def load(file: io.IOBase, **options: bool) -> list[dict[str, Any]]:
        try:
            loaded = loader(file, skip_materials=True, **options)
        except MemoryError:
            raise
        except Exception as error:  # damage may show as any kind
            advice = "; a binary one must have only triangles or only quads" * (suffix == ".ply")
            raise ValueError(f"it is damaged or cut short ({error!s:.200}){advice}") from None
        return list(loaded["geometry"].values()) if "geometry" in loaded else [loaded]

    return reader(path, load)


def _obj(path: Path, load: Callable[..., list[dict[str, Any]]]) -> Triangles:
    """trimesh passes over indented lines, counts negative indices from the end of the file, and
    splits concave polygons as fans. So it gets the vertices alone, on tidy lines."""
    text = re.sub(r"(?m)^([^#\n]*)\\\n", r"\1 ", text_of(path))
    lines, polygons, seen = [], [], 0
    for kind, numbers in _STATEMENT.findall(text):
        if kind == "v":
            lines.append(f"v {numbers}")
            seen += 1
        else:
            corners = (int(corner.partition("/")[0]) for corner in numbers.split())
            polygons.append([i + seen if i < 0 else i - 1 for i in corners])
    vertices = load(io.StringIO("\n".join(lines)))[0]["vertices"] if lines else ()
    return _split(vertices, polygons)


def _ply(path: Path, load: Callable[..., list[dict[str, Any]]]) -> Triangles:
    """trimesh trips over blank lines and comments, and does not miss rows that are cut off."""
    header, end, body = path.read_bytes().partition(b"end_header")
    if not re.search(rb"format\s+binary", header):
        header, end, body = text_of(path).encode(), b"", b""
    lines = [line for line in header.splitlines() if line.split()[:1] not in ([], [b"comment"])]
    parts = load(io.BytesIO(b"\n".join([*lines, end + body])), fix_texture=False)
    if not parts or "faces" not in parts[0]:
        return joined([])
    element = parts[0]["metadata"]["_ply_raw"]["face"]
    polygons = parts[0]["faces"]
    if isinstance(element["data"], dict):
        polygons = element["data"].get("vertex_indices", element["data"].get("vertex_index"))
    if (whole := len(polygons) - (len(polygons[-1]) < 3)) != element["length"]:
        raise ValueError(f"it is cut short, at {whole} of {element['length']} faces")
    return _split(parts[0]["vertices"], polygons)


def _stl(path: Path, load: Callable[..., list[dict[str, Any]]]) -> Triangles:
    data = path.read_bytes()
    is_binary = len(data) == _STL_HEADER + _STL_FACE * int.from_bytes(data[80:84], "little")
    parts = load(io.BytesIO(data if is_binary else text_of(path).encode()))
    return joined([checked(part["vertices"], part["faces"]) for part in parts])


def _split(vertices: Any, polygons: Any) -> Triangles:
    if np.ndim(polygons[:0]) == 2:
        return split(vertices, polygons.ravel(), np.full(len(polygons), polygons.shape[1]))
    try:
        corners = np.array([corner for polygon in polygons for corner in polygon], np.int64)
    except OverflowError:
        raise ValueError("a face has an index that is out of all range") from None
    return split(vertices, corners, list(map(len, polygons)))
