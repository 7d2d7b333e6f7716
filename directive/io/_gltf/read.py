"""The meshes that a binary glTF's scene places, as a layout."""

from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..._model.columns import Column
from ..._model.instances import Instances
from ..._model.transforms import Transforms
from ..._support.limits import require_room
from ..._support.types import BoolArray, FloatArray, IndexArray
from .. import _scene
from .._progress import Report
from .extras import OMITTED, decode, described
from .glb import FRAME, INSTANCING, Object, accessor_values, amount, checked, entry, field, unpack

MAX_DEPTH = 1024

_INSTANCE_PARTS = {"TRANSLATION": 3, "ROTATION": 4, "SCALE": 3}
_WIDEST = 4  # of the accessors


def read(path: Path, report: Report) -> Instances:
    report(0.0)
    document, binary = unpack(path)
    report(0.5)
    with np.errstate(all="ignore"):  # what overflows is refused below, by row
        scene = _Scene(document, binary)
        report(0.8)
        instances = scene.instances()
    _scene.require_finite_rows(instances.transforms)
    return instances


class _Scene:
    """A document's nodes, checked and placed in the world."""

    def __init__(self, document: Object, binary: memoryview) -> None:
        self._document, self._binary, self._types = document, binary, described(document)
        self._nodes: list[Object] = field(document, "nodes", list, [])
        require_room(f"{len(self._nodes)} nodes", (len(self._nodes), _scene.VALUES_A_ROW))
        for i, node in enumerate(self._nodes):
            if type(node) is not dict:
                checked(f"nodes[{i}]", node, dict)
        self._mesh_names = [
            field(entry(document, "meshes", i), "name", str, f"mesh_{i}")
            for i in range(len(field(document, "meshes", list, [])))
        ]
        self._parents = _parents(self._nodes)
        levels = _levels(self._parents)
        self._is_shown = _shown(document, self._parents, levels)
        self._local = Transforms(
            _vectors(self._nodes, "translation", [0, 0, 0]),
            _vectors(self._nodes, "rotation", [0, 0, 0, 1]),
            _vectors(self._nodes, "scale", [1, 1, 1]),
        )
        self._has_matrix = np.array(["matrix" in node for node in self._nodes], bool)
        self._world = self._local.matrices()
        # glTF lists the columns of a matrix for column vectors, which are our rows.
        given = _vectors(self._nodes, "matrix", None)
        self._world[self._has_matrix] = given.reshape(-1, 4, 4)
        for level in levels[1:]:
            above = self._world[self._parents[level]]
            self._world[level] = _scene.product(self._world[level], above)

    def instances(self) -> Instances:
        plain, instancing = [], {}
        for i in np.flatnonzero(self._is_shown).tolist():
            node = self._nodes[i]
            if "mesh" not in node:
                continue
            if "extensions" in node and INSTANCING in field(node, "extensions", dict):
                extension = field(node["extensions"], INSTANCING, dict)
                instancing[i] = field(extension, "attributes", dict)
            else:
                plain.append(i)
        self._require_room(list(instancing.values()))
        pieces = [self._plain(plain)] if plain or not instancing else []
        pieces += [self._instanced(i, accessors) for i, accessors in instancing.items()]
        instances = _scene.joined(pieces)
        # Instancing groups rows by mesh. Our own files say where each was.
        lists = [field(self._extras(i), "row", list, []) for i in instancing]
        rows = decode("row", list(chain.from_iterable(lists)), "int64")
        return instances[rows.argsort(kind="stable")] if len(rows) == len(instances) else instances

    def _require_room(self, instancing: list[Object]) -> None:
        """Nodes can share accessors, and those need no data, so a small file can ask for much."""
        rows, values = len(self._nodes), 0
        for accessors in instancing:
            entries = [entry(self._document, "accessors", index) for index in accessors.values()]
            counts = {amount(accessor, "count") for accessor in entries}
            if len(counts) != 1:
                raise ValueError(f"{INSTANCING} needs accessors of one count, got {sorted(counts)}")
            rows += max(counts)
            values += max(counts) * (_scene.VALUES_A_ROW + _WIDEST * len(accessors))
        custom = {name for each in instancing for name in each if name.startswith("_")}
        values += rows * (_WIDEST * len(custom) + len(self._types or ()))  # the joined attributes
        require_room(f"reading {rows} nodes and instances", values)

    def _plain(self, indices: list[int]) -> Instances:
        chosen = np.array(indices, np.int64)
        transforms = self._local[chosen]
        # Only where no matrix is involved can the signs of a scale be told.
        is_nested = self._has_matrix[chosen] | (self._parents[chosen] >= 0)
        if is_nested.any():
            world = _scene.decomposed(self._world[chosen])
            transforms = Transforms(
                world.location,
                np.where(is_nested[:, None], world.rotation, transforms.rotation),
                np.where(is_nested[:, None], world.scale, transforms.scale),
            )
        extras = [self._extras(i) for i in indices]
        rows = [field(each, "attributes", dict, {}) for each in extras] if self._types else []
        attributes = {
            name: decode(name, [row.get(name, OMITTED[kind]) for row in rows], kind)
            for name, kind in (self._types or {}).items()
        }
        ids = [each["id"] for each in extras if "id" in each]
        return self._assembled(transforms, indices, ids, attributes)

    def _instanced(self, index: int, accessors: Object) -> Instances:
        parts: dict[str, Any] = {}
        attributes: dict[str, Column] = {}
        for name, accessor in accessors.items():
            if name in _INSTANCE_PARTS:
                parts[name] = accessor_values(self._document, self._binary, accessor)
                if parts[name].shape[1] != _INSTANCE_PARTS[name]:
                    raise ValueError(f"{name} of nodes[{index}] must be VEC{_INSTANCE_PARTS[name]}")
            elif name.startswith("_"):
                values = accessor_values(self._document, self._binary, accessor)
                attributes |= _scene.components(name, values)
        count = amount(entry(self._document, "accessors", accessor), "count")
        location = parts.get("TRANSLATION", np.zeros((count, 3)))
        local = Transforms(location, parts.get("ROTATION"), parts.get("SCALE"))
        extras = self._extras(index)
        for name, kind in (self._types or {}).items():
            listed = field(field(extras, "attributes", dict, {}), name, list, [OMITTED[kind]])
            attributes[name] = decode(name, listed, kind)
        transforms = _scene.placed(local, self._world[index])
        return self._assembled(transforms, [index], field(extras, "id", list, []), attributes)

    def _extras(self, index: int) -> Object:
        """Those of other tools may mean anything."""
        extras = self._nodes[index].get("extras")
        return extras if self._types is not None and type(extras) is dict else {}

    def _assembled(
        self, transforms: Transforms, nodes: list[int], ids: list[Any], columns: dict[str, Column]
    ) -> Instances:
        """`nodes` has one for each row, or one for all."""
        codes = _indices([self._nodes[i]["mesh"] for i in nodes], "meshes", len(self._mesh_names))
        used, codes = np.unique(codes, return_inverse=True)
        names = [self._mesh_names[i] for i in used.tolist()]
        meshes = _scene.distinct_meshes(names, np.broadcast_to(codes, len(transforms)))
        instances = Instances(FRAME.to_unreal(transforms), attributes=columns)
        instances = instances.replace(mesh=meshes)
        if len(ids) != len(instances):
            return instances
        return _scene.identified(instances, decode("id", ids, "int64"))


def _indices(values: list[Any], key: str, count: int) -> IndexArray:
    if not set(map(type, values)) <= {int}:
        values = [checked(f"an index of {key}", value, int) for value in values]
    if values and not 0 <= min(values) <= max(values) < count:
        raise ValueError(f"there is no {key}[{min(values) if min(values) < 0 else max(values)}]")
    return np.array(values, np.int64)


def _vectors(nodes: list[Object], key: str, default: list[int] | None) -> FloatArray:
    """A row for every node. Without a default, 16 numbers for each that has the key."""
    rows: list[Any] = [node.get(key, default) for node in nodes if default or key in node]
    width = len(default) if default else 16
    if not _are_vectors(rows, width):
        given = {i: node[key] for i, node in enumerate(nodes) if key in node}
        i = next(i for i, row in given.items() if not _are_vectors([row], width))
        raise ValueError(f"nodes[{i}].{key} must be {width} numbers, got {given[i]!r:.80}")
    try:
        return np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, width)
    except OverflowError:
        raise ValueError(f"a node's {key} is too large for float64") from None


def _are_vectors(rows: list[Any], width: int) -> bool:
    are_lists = set(map(type, rows)) <= {list} and set(map(len, rows)) <= {width}
    return are_lists and set(map(type, chain.from_iterable(rows))) <= {int, float}


def _parents(nodes: list[Object]) -> IndexArray:
    """Of each node, or -1."""
    lists = {i: field(node, "children", list) for i, node in enumerate(nodes) if "children" in node}
    children = _indices(list(chain.from_iterable(lists.values())), "nodes", len(nodes))
    if len(repeated := np.flatnonzero(np.bincount(children) > 1)):
        raise ValueError(f"nodes[{repeated[0]}] has two parents, or is in a cycle")
    parents = np.full(len(nodes), -1, np.int64)
    parents[children] = np.repeat(list(lists), np.fromiter(map(len, lists.values()), np.int64))
    return parents


def _levels(parents: IndexArray) -> list[IndexArray]:
    """The roots, their children, and so on. Each round doubles the steps that lead to `above`."""
    above, depths = parents.copy(), (parents >= 0).astype(np.int64)
    for _ in range(len(parents).bit_length()):
        below = np.flatnonzero(above >= 0)
        depths[below] += depths[above[below]]
        above[below] = above[above[below]]
    if (above >= 0).any():
        raise ValueError(f"nodes[{above.max()}] is in a cycle: it is its own ancestor")
    if depths.max(initial=0) >= MAX_DEPTH:
        raise ValueError(f"nodes are nested deeper than the limit of {MAX_DEPTH}")
    return np.split(np.argsort(depths, kind="stable"), np.bincount(depths).cumsum()[:-1])


def _shown(document: Object, parents: IndexArray, levels: list[IndexArray]) -> BoolArray:
    """The nodes of the default scene, or of the first. Without any scene, all."""
    if not field(document, "scenes", list, []):
        return np.ones(len(parents), bool)
    roots = field(entry(document, "scenes", document.get("scene", 0)), "nodes", list, [])
    is_shown = np.zeros(len(parents), bool)
    is_shown[_indices(roots, "nodes", len(parents))] = True
    for level in levels[1:]:
        is_shown[level] |= is_shown[parents[level]]
    return is_shown
