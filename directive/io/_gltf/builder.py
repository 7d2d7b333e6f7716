"""A binary glTF under way: its document, its meshes and its binary chunk."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._model import looks
from ..._model.columns import Column
from ..._model.mesh import Mesh
from ..._model.triangles import rewound
from ..._support.types import FloatArray
from ..._support.version import VERSION
from .._scene import PLACEHOLDER_FACES, PLACEHOLDER_POINTS
from .document import FRAME, Object
from .extras import describe
from .glb import pack

VERTICES, INDICES = 34962, 34963
"""What a view of the buffer may be bound as."""

_COMPONENTS = {"<u2": 5123, "<u4": 5125, "<f4": 5126}
_as_json = partial(json.dumps, separators=(",", ":"), allow_nan=False, check_circular=False)


class Builder:
    def __init__(self, attributes: Mapping[str, Column]) -> None:
        self.document: Object = {
            "asset": {"version": "2.0", "generator": f"directive {VERSION}"},
            "extras": describe(attributes),
            "scene": 0,
            "scenes": [{"name": "Layout"}],
        }
        self._binary = bytearray()
        self._placeholder: Object = {}

    def add(self, key: str, entry: object) -> int:
        """Append to one of the document's lists, which glTF does not allow to be empty."""
        entries = self.document.setdefault(key, [])
        entries.append(entry)
        return len(entries) - 1

    def add_accessor(
        self, rows: NDArray[Any], kind: str = "<f4", *, target: int = 0, bounded: bool = False
    ) -> int:
        """Store numbers or rows of them, and return their index."""
        stored = np.ascontiguousarray(rows, kind).reshape(len(rows), -1)
        view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": stored.nbytes}
        accessor: Object = {"bufferView": len(self.document.get("bufferViews", ()))}
        accessor |= {"componentType": _COMPONENTS[kind], "count": len(stored)}
        accessor["type"] = f"VEC{stored.shape[1]}" if rows.ndim > 1 else "SCALAR"
        if bounded:
            accessor |= {"min": stored.min(axis=0).tolist(), "max": stored.max(axis=0).tolist()}
        if kind == "<u2":
            accessor["normalized"] = True
        index = self.add("accessors", accessor)
        self.add("bufferViews", view | {"target": target} if target else view)
        self._binary += stored.data.cast("B")
        return index

    def add_meshes(self, names: Sequence[str], shapes: Mapping[str, Mesh]) -> None:
        """The first meshes of the file, so that each has its place among `names` for an index."""
        for name in names:
            if name in shapes and len(shapes[name].faces):
                shape = shapes[name]
                primitive = self.triangles(shape.vertices, shape.faces)
                primitive["material"] = self.add_material(name, looks.color_for(name))
            else:
                primitive = self._stand_in()
            self.add("meshes", {"name": name, "primitives": [primitive]})

    def add_material(self, name: str, color: looks.Color, roughness: float = 1.0) -> int:
        shading = {"baseColorFactor": [*looks.linear(color), 1], "metallicFactor": 0}
        shading["roughnessFactor"] = roughness
        return self.add("materials", {"name": name, "pbrMetallicRoughness": shading})

    def triangles(self, vertices: FloatArray, faces: NDArray[Any]) -> Object:
        """A primitive, from Unreal's frame."""
        indices = self.add_accessor(rewound(faces).ravel(), "<u4", target=INDICES)
        return self.points(vertices) | {"indices": indices}

    def points(self, places: FloatArray) -> Object:
        """A primitive, from Unreal's frame."""
        positions = self.add_accessor(FRAME.points(places), target=VERTICES, bounded=True)
        return {"attributes": {"POSITION": positions}}

    def _stand_in(self) -> Object:
        if not self._placeholder:
            self._placeholder = self.points(PLACEHOLDER_POINTS[PLACEHOLDER_FACES.ravel()])
        return self._placeholder

    def save(self, path: Path, nodes: Iterator[Object], count: int) -> None:
        pieces = self._pieces(nodes, count)
        with path.open("wb") as file:
            file.writelines(pieces)

    def to_bytes(self, node: Object) -> bytes:
        """Of a file with that one node."""
        return b"".join(self._pieces(iter([node]), 1))

    def _pieces(self, nodes: Iterator[Object], count: int) -> list[bytes | bytearray]:
        if count:
            self.document["scenes"][0]["nodes"] = list(range(count))
            if self._binary:
                self.document["buffers"] = [{"byteLength": len(self._binary)}]
            # `default=next` draws a node for each of these places. A list of the nodes themselves
            # would take several times the memory of their text, and Ctrl-C would wait for it all.
            self.document["nodes"] = [nodes] * count
        return pack(_as_json(self.document, default=next).encode(), self._binary)
