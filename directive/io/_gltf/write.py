"""A layout as binary glTF, with the rest of its level around it: Y up, in metres."""

from itertools import chain
from pathlib import Path

import numpy as np

from ..._model.instances import Instances, meshes_of
from ..._model.level import Level
from ..._model.tiling import rows_by_code
from ..._support.progress import Report, in_blocks
from .._scene import identifiers, local_origin
from .builder import Builder
from .document import FRAME, Object
from .extensions import INSTANCING
from .extras import encode
from .scenery import add_scenery

_ROWS_AT_ONCE = 4096


def write_nodes(path: Path, level: Level, report: Report) -> None:
    instances, file = level.instances, Builder(level.instances.attributes)
    names, codes = meshes_of(instances).in_use()
    file.add_meshes(names, level.meshes)
    words, scenery = identifiers(names, "mesh"), add_scenery(file, level)
    nodes = (
        node
        for rows in in_blocks(len(instances), _ROWS_AT_ONCE, report)
        for node in _plain_nodes(instances[rows], codes[rows].tolist(), words)
    )
    file.save(path, chain(nodes, scenery), len(instances) + len(scenery))


def write_instanced(path: Path, level: Level, report: Report) -> None:
    instances, file = level.instances, Builder(level.instances.attributes)
    (names, codes), origin = meshes_of(instances).in_use(), local_origin(instances.transforms)
    file.add_meshes(names, level.meshes)
    if names:
        # Required, or a reader without it would show one instance of each mesh and no error.
        file.document |= {"extensionsUsed": [INSTANCING], "extensionsRequired": [INSTANCING]}
    groups = rows_by_code(codes, len(names))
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
    nodes += add_scenery(file, level)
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
