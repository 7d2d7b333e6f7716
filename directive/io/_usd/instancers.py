"""PointInstancers as they are authored: rows in their own space, and the instancers within them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._model.instances import Instances
from ..._model.transforms import Transforms
from ..._support.checks import require_rows
from ..._support.limits import require_room
from ..._support.types import FloatArray, IndexArray
from .. import _scene
from .library import FIRST, UsdGeom
from .primvars import attributes_of
from .prototypes import Prototype, prototypes_of

MAX_DEPTH = 128


@dataclass(eq=False)
class Instancer:
    prim: Any
    rows: Instances
    """Those that are shown, as yet without meshes."""
    codes: IndexArray
    """The prototype of each row."""
    prototypes: list[Prototype]
    inner: dict[int, list[tuple["Instancer", FloatArray]]]
    """For each prototype in use, `Prototype.instancers` as they were read."""
    size: int
    """The number of rows once it is expanded."""

    @property
    def is_nested(self) -> bool:
        return any(self.inner.values())


class Instancers:
    """Reads each instancer of a stage once, and counts what they expand to before any is."""

    def __init__(self, note: _scene.Note) -> None:
        self._note = note
        self._read: dict[Any, Instancer] = {}
        self._prototypes: dict[tuple[Any, str], Prototype] = {}
        self._open: list[Any] = []
        self._rows = 0

    def all(self) -> list[Instancer]:
        """Each comes after those within it."""
        return list(self._read.values())

    def read(self, prim: Any) -> Instancer:
        path = prim.GetPath()
        if path not in self._read:
            if path in self._open:
                raise ValueError(f"{path} is in a cycle: it is part of its own prototypes")
            if len(self._open) == MAX_DEPTH:
                raise ValueError(f"instancers are nested deeper than the limit of {MAX_DEPTH}")
            self._open.append(path)
            self._read[path] = self._instancer(prim)
            self._open.pop()
        return self._read[path]

    def _instancer(self, prim: Any) -> Instancer:
        schema = UsdGeom.PointInstancer(prim)
        self._count(len(schema.GetProtoIndicesAttr().Get(FIRST) or ()))
        prototypes = prototypes_of(schema, self._prototypes)
        try:
            rows, codes = _shown_rows(schema, prototypes, self._note)
        except ValueError as error:
            raise ValueError(f"{prim.GetPath()}: {error}") from None
        inner, size = {}, 0
        for code, uses in enumerate(np.bincount(codes).tolist()):
            if uses:
                prototype = prototypes[code]
                inner[code] = [(self.read(each), matrix) for each, matrix in prototype.instancers]
                size += uses * (prototype.is_mesh + sum(each.size for each, _ in inner[code]))
        self._count(max(size - len(rows), 0))
        return Instancer(prim, rows, codes, prototypes, inner, size)

    def _count(self, rows: int) -> None:
        self._rows += rows
        require_room(f"reading {self._rows} instances", (self._rows, _scene.VALUES_A_ROW))


def _shown_rows(
    schema: Any, prototypes: list[Prototype], note: _scene.Note
) -> tuple[Instances, IndexArray]:
    count = len(schema.GetPositionsAttr().Get(FIRST) or ())
    codes = _array(schema.GetProtoIndicesAttr(), count, "iu")
    if codes is None and count:
        raise ValueError("it has positions but no protoIndices")
    codes = np.zeros(0, np.int64) if codes is None else codes.astype(np.int64)
    is_known = (codes >= 0) & (codes < len(prototypes))
    require_rows("protoIndices", is_known, codes, f"one of the {len(prototypes)} prototypes")

    rows = Instances(_transforms(schema, count), attributes=attributes_of(schema, count, note))
    rows = _scene.identified(rows, _array(schema.GetIdsAttr(), count, "iu"))
    is_shown = np.array([each.is_mesh or bool(each.instancers) for each in prototypes], bool)[codes]
    if mask := schema.ComputeMaskAtTime(FIRST):
        is_shown &= np.array(mask, bool)
    return (rows, codes) if is_shown.all() else (rows[is_shown], codes[is_shown])


def _transforms(schema: Any, count: int) -> Transforms:
    positions = _array(schema.GetPositionsAttr(), count, "f", 3)
    rotations = _array(schema.GetOrientationsfAttr(), count, "f", 4)
    if rotations is None:
        rotations = _array(schema.GetOrientationsAttr(), count, "f", 4)
    if rotations is not None:
        rotations[~rotations.any(axis=1), 3] = 1  # USD takes a zero quaternion for no turn
    scales = _array(schema.GetScalesAttr(), count, "f", 3)
    return Transforms(() if positions is None else positions, rotations, scales)


def _array(attribute: Any, count: int, kinds: str, *width: int) -> NDArray[Any] | None:
    """A value for each instance. An empty array counts as none, as in USD."""
    values = attribute.Get(FIRST)
    if not values:
        return None
    array = np.array(values)
    if array.shape != (count, *width) or array.dtype.kind not in kinds:
        raise ValueError(
            f"{attribute.GetName()} must have a {attribute.GetTypeName().scalarType} for each of "
            f"the {count} positions, got {array.dtype} of shape {array.shape}"
        )
    return array
