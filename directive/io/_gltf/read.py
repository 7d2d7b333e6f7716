"""The meshes that a glTF scene places, as a layout."""

from collections.abc import Iterable
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._model.columns import Column, Meshes
from ..._model.instances import Instances
from ..._model.transforms import Transforms
from ..._support.limits import require_room
from ..._support.progress import Report
from ..._support.types import FloatArray
from ..._support.warn import warn
from .. import _scene
from .accessors import accessor_values
from .buffers import Buffers, UnsupportedError
from .document import FRAME, Object, amount, checked, entry, field, parse
from .extensions import INSTANCING, note_unhonoured
from .extras import OMITTED, SCENERY, decode, described
from .glb import MAGIC, unpack
from .nodes import indices_of, levels_of, parents_of, shown_nodes, vectors_of

_INSTANCE_PARTS = {"TRANSLATION": 3, "ROTATION": 4, "SCALE": 3}
_WIDEST = 4  # of the accessors


def read(path: Path, report: Report) -> Instances:
    report(0.0)
    document, chunk = load(path)
    report(0.5)
    notes: list[str] = []
    with np.errstate(all="ignore"):  # what overflows is refused below, by row
        scene = Scene(document, Buffers(document, path, chunk), notes.append)
        report(0.8)
        instances = scene.instances()
    _scene.require_finite_rows(instances.transforms)
    for note in dict.fromkeys(notes):
        warn(f"{path}: {note}")
    return instances


def load(path: Path) -> tuple[Object, range]:
    with path.open("rb") as file:
        size = path.stat().st_size
        if path.suffix.lower() == ".glb" or file.peek(len(MAGIC)).startswith(MAGIC):
            return unpack(file, size)
        document = parse(file, size)
    if "asset" not in document:
        raise ValueError("this is not glTF: its JSON has no 'asset'")
    version = str(field(document, "asset", dict).get("version", 2))
    if version.partition(".")[0] != "2":
        raise ValueError(f"glTF's version must be 2, got {version:.60}")
    return document, range(0)


class Scene:
    """A document's nodes, checked and placed in the world."""

    def __init__(self, document: Object, buffers: Buffers, note: _scene.Note) -> None:
        self._document, self._buffers, self._note = document, buffers, note
        self._types = described(document)
        self._nodes: list[Object] = field(document, "nodes", list, [])
        require_room(f"{len(self._nodes)} nodes", (len(self._nodes), _scene.VALUES_A_ROW))
        for i, node in enumerate(self._nodes):
            if type(node) is not dict:
                checked(f"nodes[{i}]", node, dict)
        self._parents = parents_of(self._nodes)
        levels = levels_of(self._parents)
        shown = np.flatnonzero(shown_nodes(document, self._nodes, self._parents, levels)).tolist()
        self._placing = [i for i in shown if "mesh" in self._nodes[i]]
        meshes = [self._nodes[i]["mesh"] for i in self._placing]
        count = len(field(document, "meshes", list, []))
        self._is_row = np.array([SCENERY not in self._extras(i) for i in self._placing], bool)
        self._used = np.unique(indices_of(meshes, "meshes", count)[self._is_row]).tolist()
        self._mesh_names = _mesh_names(document, self._used)
        self._local = Transforms(
            vectors_of(self._nodes, "translation", [0, 0, 0]),
            vectors_of(self._nodes, "rotation", [0, 0, 0, 1]),
            vectors_of(self._nodes, "scale", [1, 1, 1]),
        )
        self._has_matrix = np.array(["matrix" in node for node in self._nodes], bool)
        self._world = _scene.matrices_of(self._local)
        # glTF lists the columns of a matrix for column vectors, which are our rows.
        given = vectors_of(self._nodes, "matrix", None)
        self._world[:, self._has_matrix] = given.reshape(-1, 4, 4)
        for level in levels[1:]:
            above = self._world[:, self._parents[level]]
            self._world[:, level] = _scene.product(self._world[:, level], above)

    def matrices_by_mesh(self) -> dict[int, FloatArray]:
        """Where each mesh stands, with any shear, in the file's own frame."""
        note_unhonoured(self._document, [], self._note)
        plain, instancing = self._by_kind(self._placing)
        found = [(i, self._world[0, i, None]) for i in plain]
        for i, accessors in instancing.items():
            names = _INSTANCE_PARTS.keys() & accessors
            parts = {name: self._part(name, accessors[name]) for name in sorted(names)}
            local = self._local_of(parts, next(iter(accessors.values())))
            found.append((i, _scene.product(local.matrices(), self._world[0, i])))
        by_mesh: dict[int, list[FloatArray]] = {}
        for i, matrices in found:
            by_mesh.setdefault(int(self._nodes[i]["mesh"]), []).append(matrices)
        return {mesh: np.concatenate(pieces) for mesh, pieces in by_mesh.items()}

    def _by_kind(self, placing: Iterable[int]) -> tuple[list[int], dict[int, Object]]:
        """The nodes that place one mesh, and the accessors of those that place many."""
        plain, instancing = [], {}
        for i in placing:
            node = self._nodes[i]
            if "extensions" in node and INSTANCING in field(node, "extensions", dict):
                extension = field(node["extensions"], INSTANCING, dict)
                instancing[i] = field(extension, "attributes", dict)
            else:
                plain.append(i)
        self._require_room(list(instancing.values()))
        return plain, instancing

    def instances(self) -> Instances:
        note_unhonoured(self._document, self._used, self._note)
        if not self._placing and any("mesh" in node for node in self._nodes):
            self._note(
                "every node with a mesh is hidden or outside the default scene, so the layout is "
                "empty; export the scene that shows them"
            )
        plain, instancing = self._by_kind(compress(self._placing, self._is_row.tolist()))
        pieces = [self._plain(plain)] if plain or not instancing else []
        pieces += [self._instanced(i, accessors) for i, accessors in instancing.items()]
        instances = _scene.joined(pieces, self._note)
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
            world = _scene.decomposed(self._world[:, chosen])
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
            try:
                if name in _INSTANCE_PARTS:
                    parts[name] = self._part(name, accessor)
                else:
                    attributes |= self._custom(name, accessor, attributes)
            except UnsupportedError as error:
                if name in _INSTANCE_PARTS:
                    raise ValueError(f"{name} of nodes[{index}]: {error}") from None
                self._note(f"skipped the attribute {name:.80}: {error}")
        local, extras = self._local_of(parts, accessor), self._extras(index)
        for name, kind in (self._types or {}).items():
            listed = field(field(extras, "attributes", dict, {}), name, list, [OMITTED[kind]])
            attributes[name] = decode(name, listed, kind)
        transforms = _scene.placed(local, self._world[:, index])
        return self._assembled(transforms, [index], field(extras, "id", list, []), attributes)

    def _local_of(self, parts: dict[str, Any], any_accessor: object) -> Transforms:
        count = amount(entry(self._document, "accessors", any_accessor), "count")
        location = parts.get("TRANSLATION", np.zeros((count, 3)))
        return Transforms(location, parts.get("ROTATION"), parts.get("SCALE"))

    def _part(self, name: str, accessor: object) -> NDArray[Any]:
        values = accessor_values(self._document, self._buffers, accessor)
        if values.shape[1] != _INSTANCE_PARTS[name]:
            raise UnsupportedError(f"it must be VEC{_INSTANCE_PARTS[name]}")
        return values

    def _custom(self, name: str, accessor: object, others: dict[str, Column]) -> dict[str, Column]:
        if not name.startswith("_"):
            raise UnsupportedError("a custom attribute's name must start with _")
        columns = _scene.components(name, accessor_values(self._document, self._buffers, accessor))
        if any(column in others for column in columns):
            raise UnsupportedError("its name clashes with another's components; rename it")
        return columns

    def _extras(self, index: int) -> Object:
        """Those of other tools may mean anything."""
        extras = self._nodes[index].get("extras")
        return extras if self._types is not None and type(extras) is dict else {}

    def _assembled(
        self, transforms: Transforms, nodes: list[int], ids: list[Any], columns: dict[str, Column]
    ) -> Instances:
        """`nodes` has one for each row, or one for all."""
        codes = np.array([self._nodes[i]["mesh"] for i in nodes], np.int64)
        names, codes = _scene.used_meshes(self._mesh_names, codes)
        meshes = Meshes(names, np.broadcast_to(codes, len(transforms)))
        instances = Instances(FRAME.to_unreal(transforms), attributes=columns)
        instances = instances.replace(mesh=meshes)
        if len(ids) != len(instances):
            return instances
        return _scene.identified(instances, decode("id", ids, "int64"))


def _mesh_names(document: Object, used: list[int]) -> list[str]:
    """Of the used meshes that share a name, the first keeps it and the others add their index."""
    names = [
        field(entry(document, "meshes", i), "name", str, f"mesh_{i}")
        for i in range(len(field(document, "meshes", list, [])))
    ]
    owners = {names[i]: i for i in reversed(used)}
    for i in used:
        while owners.setdefault(names[i], i) != i:
            names[i] = f"{names[i] or 'mesh'}_{i}"
    return names
