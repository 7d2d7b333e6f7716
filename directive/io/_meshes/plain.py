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
from .ply import read_ply

# A # starts a comment, but not in 1.#IND, which is how Microsoft's C library wrote NaN.
_STATEMENT = re.compile(r"^[ \t]*([vf])[ \t]+([^#\n]*(?:(?<=\.)#.*)?)", re.MULTILINE)
_STL_HEADER, _STL_FACE, _STL_PADDING = 84, 50, 4096  # bytes


def read_plain(path: Path, suffix: str) -> Triangles:
    loader = getattr(require_extra(f"trimesh.exchange.{suffix[1:]}"), f"load_{suffix[1:]}")
    reader = {".obj": _obj, ".ply": read_ply, ".stl": _stl}[suffix]

    def load(file: io.IOBase, **options: bool) -> list[dict[str, Any]]:
        try:
            loaded = loader(file, skip_materials=True, **options)
        except MemoryError:
            raise
        except Exception as error:  # damage may show as any kind
            raise ValueError(f"it is damaged or cut short ({error!s:.200})") from None
        return list(loaded["geometry"].values()) if "geometry" in loaded else [loaded]

    return reader(path, load)


def _obj(path: Path, load: Callable[..., list[dict[str, Any]]]) -> Triangles:
    """trimesh passes over indented lines, counts negative indices from the end of the file, and
    splits concave polygons as fans. So it gets the vertices alone, on tidy lines."""
    statements = _STATEMENT.findall(re.sub(r"(?m)^([^#\n]*)\\\n", r"\1 ", text_of(path)))
    points = "".join(f"v {numbers}\n" for kind, numbers in statements if kind == "v")
    polygons = [numbers for kind, numbers in statements if kind == "f"]
    try:
        corners = np.array(re.sub(r"/\S*", "", " ".join(polygons)).split(), np.int64)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"a face has something other than an index ({error!s:.200})") from None
    counts = np.array([len(polygon.split()) for polygon in polygons], np.int64)
    is_vertex = np.array([kind == "v" for kind, _ in statements], bool)
    seen = np.cumsum(is_vertex)[~is_vertex].repeat(counts)
    vertices = load(io.StringIO(points))[0]["vertices"] if points else ()
    return split(vertices, np.where(corners < 0, corners + seen, corners - 1), counts)


def _stl(path: Path, load: Callable[..., list[dict[str, Any]]]) -> Triangles:
    """A binary one may be padded. trimesh does not miss the end of a text."""
    data = path.read_bytes()
    size = _STL_HEADER + _STL_FACE * int.from_bytes(data[80:84], "little")
    if 0 <= len(data) - size < _STL_PADDING:
        data = data[:size]
    else:
        data = text_of(path).encode()
        if data.lower().rfind(b"endsolid") <= data.lower().rfind(b"endfacet"):
            raise ValueError("it is cut short, or is no STL")
    return joined([checked(part["vertices"], part["faces"]) for part in load(io.BytesIO(data))])
