"""Instancers as layouts in Unreal's frame, with those in their prototypes expanded."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._model.instances import Instances, meshes_of
from ..._model.transforms import Transforms
from ..._support.limits import require_room
from ..._support.types import FloatArray, IndexArray
from .. import _scene
from .instancers import Instancer
from .library import FIRST, UsdGeom
from .prototypes import mesh_names


def layouts_of(
    shown: list[Instancer], every: list[Instancer], frame: _scene.Frame, note: _scene.Note
) -> Iterator[Instances]:
    """One for each of `shown`. `every` also has those within them, innermost first."""
    used = (each.prototypes[code] for each in every for code in each.inner)
    names = mesh_names((prototype for prototype in used if prototype.is_mesh), note)
    rows = {}
    for each in every:
        meshes = [names.get((kind.path, kind.name), "") for kind in each.prototypes]
        rows[each] = each.rows.replace(mesh=_scene.distinct_meshes(meshes, each.codes))
    within = {inner for each in every for held in each.inner.values() for inner, _ in held}
    nest = _Nest({each: rows[each] for each in every if each.is_nested or each in within}, note)
    for each in shown:
        world = np.array(UsdGeom.Xformable(each.prim).ComputeLocalToWorldTransform(FIRST))
        try:
            if each.is_nested:
                layout = nest.expanded(each, world)
            else:
                layout = rows[each].replace(transforms=_placed(each, world))
            layout = layout.replace(transforms=frame.to_unreal(layout.transforms))
            _scene.require_finite_rows(layout.transforms)
        except ValueError as error:
            raise ValueError(f"{each.prim.GetPath()}: {error}") from None
        yield layout


def _placed(instancer: Instancer, world: FloatArray) -> Transforms:
    local, offsets = instancer.rows.transforms, _offsets(instancer)
    if (offsets == np.eye(4)).all():
        return _scene.placed(local, world)
    inner = _scene.product(offsets[instancer.codes], _scene.matrices_of(local))
    return _scene.decomposed(_scene.product(inner, world))


def _offsets(instancer: Instancer) -> FloatArray:
    return np.array([each.offset for each in instancer.prototypes]).reshape(-1, 4, 4)


class _Expansion(NamedTuple):
    matrices: FloatArray
    """As `matrices_of` gives them."""
    sources: IndexArray
    """For each row, the authored rows that give its mesh and each of its attributes, or -1."""


class _Nest:
    """Instancers that hold each other, innermost first, with all their authored rows in a table."""

    def __init__(self, rows: dict[Instancer, Instances], note: _scene.Note) -> None:
        self._table = _scene.joined(list(rows.values()), note)
        self._matrices = _scene.matrices_of(self._table.transforms)
        size = sum(each.size for each in rows)
        width = len(self._matrices) * _scene.VALUES_A_ROW + 4 * len(self._table.attributes)
        require_room(f"expanding {size} instances", (size, width))
        self._expansions: dict[Instancer, _Expansion] = {}
        start = 0
        for each in rows:
            self._expansions[each] = self._expand(each, np.arange(start, start + len(each.rows)))
            start += len(each.rows)

    def expanded(self, instancer: Instancer, world: FloatArray) -> Instances:
        matrices, sources = self._expansions[instancer]
        sources = np.where(sources < 0, sources[:, :1], sources)  # where the table has a blank
        columns = enumerate(self._table.attributes.items(), 1)
        names, codes = meshes_of(self._table)
        return Instances(
            _scene.decomposed(_scene.product(matrices, world)),
            attributes={name: column[sources[:, i]] for i, (name, column) in columns},
        ).replace(mesh=_scene.used_meshes(names, codes[sources[:, 0]]))

    def _expand(self, instancer: Instancer, rows: IndexArray) -> _Expansion:
        """Each row becomes the contents of its prototype, which inherit what they lack from it."""
        has = np.array(
            [True, *(name in instancer.rows.attributes for name in self._table.attributes)]
        )
        contents, sizes = self._contents(instancer)
        counts = sizes[instancer.codes]
        outer = np.repeat(np.arange(len(rows)), counts)
        shifts = sizes.cumsum()[instancer.codes] - counts.cumsum()
        inner = np.arange(len(outer)) + shifts[outer]
        placed = _scene.product(_offsets(instancer)[instancer.codes], self._matrices[:, rows])
        sources = contents.sources[inner]
        return _Expansion(
            _scene.product(contents.matrices[:, inner], placed[:, outer]),
            np.where((sources < 0) & has, rows[outer, None], sources),
        )

    def _contents(self, instancer: Instancer) -> tuple[_Expansion, IndexArray]:
        """The rows of one prototype after another, and how many each has."""
        itself = _Expansion(
            np.tile(np.eye(4), (len(self._matrices), 1, 1, 1)),
            np.full((1, 1 + len(self._table.attributes)), -1, np.int64),
        )
        matrices, sources = [itself.matrices[:, :0]], [itself.sources[:0]]
        sizes = np.zeros(len(instancer.prototypes), np.int64)
        for code, held in instancer.inner.items():
            parts = [(self._expansions[each], matrix) for each, matrix in held]
            if instancer.prototypes[code].is_mesh:
                parts.insert(0, (itself, np.eye(4)))
            for part, matrix in parts:
                matrices.append(_scene.product(part.matrices, matrix))
                sources.append(part.sources)
                sizes[code] += len(part.sources)
        return _Expansion(np.concatenate(matrices, axis=1), np.concatenate(sources)), sizes
