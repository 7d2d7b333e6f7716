"""The triangles that a glTF scene shows, as one mesh."""

from pathlib import Path

import numpy as np

from ..._model.mesh import Mesh
from ..._model.triangles import Triangles, joined
from ..._support.limits import require_room
from ..._support.types import IndexArray
from ..._support.warn import warn
from .. import _geometry
from .accessors import accessor_values
from .buffers import Buffers
from .document import FRAME, Object, checked, entry, field
from .read import Scene, load

_TRIANGLES, _STRIP, _FAN = 4, 5, 6


def read_mesh(path: Path) -> Mesh:
    document, chunk = load(path)
    buffers, notes = Buffers(document, path, chunk), list[str]()
    pieces, size = [], 0
    for index, matrices in Scene(document, buffers, notes.append).matrices_by_mesh().items():
        for primitive in field(entry(document, "meshes", index), "primitives", list, []):
            own = _triangles(document, buffers, checked("a primitive", primitive, dict))
            size += len(matrices) * (len(own[0]) + len(own[1]))
            require_room("the vertices and faces", (size, 3))
            pieces.append(_geometry.placed(own, matrices, FRAME))
    mesh = Mesh(*joined(pieces))
    holders = [*field(document, "nodes", list, []), *field(document, "meshes", list, [])]
    if any("skin" in each or any(field(each, "weights", list, [])) for each in holders):
        notes.append("skins and morph targets are not applied; apply them before exporting")
    for note in dict.fromkeys(notes):
        warn(f"{path}: {note}")
    return mesh


def _triangles(document: Object, buffers: Buffers, primitive: Object) -> Triangles:
    """Points and lines have none."""
    mode, attributes = (
        field(primitive, "mode", int, _TRIANGLES),
        field(primitive, "attributes", dict),
    )
    if mode not in (_TRIANGLES, _STRIP, _FAN) or "POSITION" not in attributes:
        return joined([])
    has_data = entry(document, "accessors", attributes["POSITION"]).keys() & {
        "bufferView",
        "sparse",
    }
    for extension in field(primitive, "extensions", dict, {}):
        if "compression" in extension and not has_data:
            raise ValueError(
                f"its vertices are compressed by {extension:.60}, which is not supported; "
                "export it without compression"
            )
    vertices = accessor_values(document, buffers, attributes["POSITION"])
    corners = np.arange(len(vertices))
    if "indices" in primitive:
        corners = accessor_values(document, buffers, primitive["indices"]).ravel()
    return _geometry.checked(vertices, _faces(corners, mode))


def _faces(corners: IndexArray, mode: int) -> IndexArray:
    if mode == _TRIANGLES:
        if len(corners) % 3:
            raise ValueError(f"triangles must have 3 corners each, got {len(corners)} in all")
        return corners.reshape(-1, 3)
    i = np.arange(len(corners) - 2)
    order = (0 * i, i + 1, i + 2) if mode == _FAN else (i, i + 1 + i % 2, i + 2 - i % 2)
    return corners[np.column_stack(order)]
