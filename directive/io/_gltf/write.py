"""A layout as binary glTF: Y up, in metres."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from ..._model.instances import Instances, meshes_of
from ..._support.progress import Report, in_blocks
from ..._support.types import FloatArray
from ..._support.version import VERSION
from .._scene import PLACEHOLDER_FACES, PLACEHOLDER_POINTS, identifiers, local_origin
from .document import FRAME, Object
from .extensions import INSTANCING
from .extras import describe, encode
from .glb import pack

_ROWS_AT_ONCE = 4096
_ARRAY_BUFFER = 34962
_FLOAT = 5126
_as_json = partial(json.dumps, separators=(",", ":"), allow_nan=False, check_circular=False)


def write_nodes(path: Path, instances: Instances, report: Report) -> None:
    names, codes = meshes_of(instances).in_use()
    words = identifiers(names, "mesh")
    nodes = (
        node
        for rows in in_blocks(len(instances), _ROWS_AT_ONCE, report)
        for node in _plain_nodes(instances[rows], codes[rows].tolist(), words)
    )
    _File(instances, names).save(path, nodes, len(instances))


def write_instanced(path: Path, instances: Instances, report: Report) -> None:
    names, codes = meshes_of(instances).in_use()
    file, origin = _File(instances, names), local_origin(instances.transforms)
    if names:
        # Required, or a reader without it would show one instance of each mesh and no error.
        file.document |= {"extensionsUsed": [INSTANCING], "extensionsRequired": [INSTANCING]}
    groups = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
    nodes: list[Object] = []
    for code, word in enumerate(identifiers(names, "mesh")):
        group = instances[groups[code]]
        parts = {
            "TRANSLATION": FRAME.points(group.location - origin),
            "ROTATION": FRAME.rotations(group.transforms.rotation),
            "SCALE": FRAME.scales(group.transforms.scale),
        }
        accessors = {name: file.add_accessor(part) for name, part in parts.items()}
        node = {
            "name": word,
            "mesh": code,
            "translation": FRAME.points(origin).tolist(),
            "extensions": {INSTANCING: {"attributes": accessors}},
            "extras": {
                "row": groups[code].tolist(),
                "id": list(map(str, group.id.tolist())),
                "attributes": {name: encode(column) for name, column in group.attributes.items()},
            },
        }
        nodes.append(node)
        report((code + 1) / len(names))
    file.save(path, iter(nodes), len(nodes))


def _plain_nodes(instances: Instances, codes: list[int], words: list[str]) -> list[Object]:
    transforms = instances.transforms
    columns = zip(codes, map(str, instances.id.tolist()), strict=True)
    nodes: list[Object] = [
        {"name": f"{words[code]}_{id}", "mesh": code, "extras": {"id": id}} for code, id in columns
    ]
    for key, part, default in (
        ("translation", FRAME.points(transforms.location), (0, 0, 0)),
        ("rotation", FRAME.rotations(transforms.rotation).clip(-1, 1), (0, 0, 0, 1)),
        ("scale", FRAME.scales(transforms.scale), (1, 1, 1)),
    ):
        rows = np.flatnonzero((part != default).any(axis=1))
        for row, values in zip(rows.tolist(), part[rows].tolist(), strict=True):
            nodes[row][key] = values
    if attributes := instances.attributes:
        each = zip(*map(encode, attributes.values()), strict=True)
        for node, values in zip(nodes, each, strict=True):
            node["extras"]["attributes"] = dict(zip(attributes, values, strict=True))
    return nodes


class _File:
    """A document under way, and its binary chunk."""

    def __init__(self, instances: Instances, names: tuple[str, ...]) -> None:
        self.document: Object = {
            "asset": {"version": "2.0", "generator": f"directive {VERSION}"},
            "extras": describe(instances.attributes),
            "scene": 0,
            "scenes": [{"name": "Layout"}],
        }
        self._binary = bytearray()
        if names:  # glTF allows no empty array
            self.document |= {"accessors": [], "bufferViews": []}
            corners = FRAME.points(PLACEHOLDER_POINTS)[PLACEHOLDER_FACES.ravel()].astype("<f4")
            primitive = {"attributes": {"POSITION": self.add_accessor(corners)}}
            bounds = {"min": corners.min(axis=0).tolist(), "max": corners.max(axis=0).tolist()}
            self.document["accessors"][-1] |= bounds
            self.document["bufferViews"][-1]["target"] = _ARRAY_BUFFER
            self.document["meshes"] = [{"name": name, "primitives": [primitive]} for name in names]

    def add_accessor(self, rows: FloatArray) -> int:
        """Store rows as float32, and return their index."""
        stored = rows.astype("<f4")
        views, accessors = self.document["bufferViews"], self.document["accessors"]
        views.append({"buffer": 0, "byteOffset": len(self._binary), "byteLength": stored.nbytes})
        shape = {"count": len(stored), "type": f"VEC{stored.shape[1]}"}
        accessors.append({"bufferView": len(views) - 1, "componentType": _FLOAT, **shape})
        self._binary += stored.tobytes()
        return len(accessors) - 1

    def save(self, path: Path, nodes: Iterator[Object], count: int) -> None:
        if count:
            self.document["scenes"][0]["nodes"] = list(range(count))
            self.document["buffers"] = [{"byteLength": len(self._binary)}]
            # `default=next` draws a node for each of these places. A list of the nodes themselves
            # would take several times the memory of their text, and Ctrl-C would wait for it all.
            self.document["nodes"] = [nodes] * count
        pack(path, _as_json(self.document, default=next).encode(), self._binary)
