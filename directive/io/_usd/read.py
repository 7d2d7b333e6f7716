"""The PointInstancers of any USD stage, as one layout."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._model.columns import Column, map_text
from ..._model.instances import Instances
from ..._model.transforms import Transforms
from ..._support.checks import require_rows
from ..._support.limits import require_room
from ..._support.types import FloatArray, IndexArray
from .. import _scene
from .._progress import Report
from .library import NAME_KEY, Sdf, Usd, UsdGeom, failing_as, unescaped

MAX_NESTING = 256

_FIRST = Usd.TimeCode.EarliestTime()  # the first sample, or the default where there is none
# Comments, strings and asset paths. One that is never closed matches too, to keep this linear.
_NOT_CODE = re.compile(
    rb"""\#[^\r\n]* | //[^\r\n]* | /\*.*?(?:\*/|\Z)
    | \"\"\"(?:\\.|[^\\])*?(?:\"\"\"|\\?\Z) | '''(?:\\.|[^\\])*?(?:'''|\\?\Z)
    | "[^"\\\n]*(?:\\.[^"\\\n]*)*"? | '[^'\\\n]*(?:\\.[^'\\\n]*)*'?
    | @@@(?:\\@@@|.)*?(?:@@@|\Z) | @[^@\n]*@?""",
    re.DOTALL | re.VERBOSE,
)


def read(path: Path, report: Report) -> Instances:
    _require_parsable(path)
    report(0.05)
    with failing_as(ValueError, "USD cannot read it"), np.errstate(all="ignore"):
        stage = _open(path)
        report(0.7)
        frame, instancers = _frame_of(stage), list(_instancers(stage))
        if not instancers:
            raise ValueError("the stage has no PointInstancer")
        pieces: list[Instances] = []
        total = 0
        for done, instancer in enumerate(instancers, 1):
            if instancer.ComputeVisibility(_FIRST) != UsdGeom.Tokens.invisible:
                total += len(instancer.GetProtoIndicesAttr().Get(_FIRST) or ())
                require_room(f"reading {total} instances", (total, _scene.VALUES_A_ROW))
                try:
                    pieces.append(_instances(instancer, frame))
                except ValueError as error:
                    raise ValueError(f"{instancer.GetPath()}: {error}") from None
            report(0.7 + 0.3 * done / len(instancers))
    return _scene.joined(pieces)


def _require_parsable(path: Path) -> None:
    """USD's text parser recurses without a bound, and overflows the stack."""
    with path.open("rb") as file:
        require_room("the file", path.stat().st_size, item_bytes=1)
        start = file.read(8)
        if start.startswith(b"#usda"):
            _scene.require_shallow(_NOT_CODE.sub(b"", start + file.read()), MAX_NESTING)
        elif start != b"PXR-USDC":
            raise ValueError("this is not a USD file: it starts with neither #usda nor PXR-USDC")


def _open(path: Path) -> Any:
    # An argument of its own keeps USD from handing back a stale layer that the host has open.
    layer = Sdf.Layer.FindOrOpen(str(path.absolute()), {"directive": os.urandom(8).hex()})
    if not layer:
        raise ValueError("USD cannot read it")
    stage = Usd.Stage.Open(layer)
    for used in stage.GetLayerStack():
        for name in used.subLayerPaths:
            if not Sdf.Layer.FindRelativeToLayer(used, name) and not name.startswith("`"):
                raise ValueError(f"the sublayer {name} cannot be opened")
    return stage


def _frame_of(stage: Any) -> _scene.Frame:
    up, metres = UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)
    if up not in ("Y", "Z"):
        raise ValueError(f"upAxis must be Y or Z, got {up!r:.80}")
    if not 0 < metres < math.inf:
        raise ValueError(f"metersPerUnit must be positive and finite, got {metres}")
    return (_scene.Y_UP if up == "Y" else _scene.Z_UP)._replace(centimetres=metres * 100)


def _instancers(stage: Any) -> Iterator[Any]:
    """An instancer below another is part of a prototype."""
    prims = iter(stage.Traverse(Usd.TraverseInstanceProxies()))
    for prim in prims:
        if prim.IsA(UsdGeom.PointInstancer):
            prims.PruneChildren()
            yield UsdGeom.PointInstancer(prim)


def _instances(instancer: Any, frame: _scene.Frame) -> Instances:
    positions = instancer.GetPositionsAttr()
    count = len(positions.Get(_FIRST) or ())
    codes = _array(instancer.GetProtoIndicesAttr(), count, "iu")
    if codes is None and count:
        raise ValueError("it has positions but no protoIndices")
    codes = np.zeros(0, np.int64) if codes is None else codes.astype(np.int64)
    names, offsets = _prototypes(instancer)
    is_known = (codes >= 0) & (codes < len(names))
    require_rows("protoIndices", is_known, codes, f"one of the {len(names)} prototypes")

    transforms = frame.to_unreal(_transforms(instancer, count, offsets, codes))
    instances = Instances(transforms, attributes=_attributes(instancer, count))
    instances = instances.replace(mesh=_scene.distinct_meshes(names, codes))
    instances = _scene.identified(instances, _array(instancer.GetIdsAttr(), count, "iu"))
    if mask := instancer.ComputeMaskAtTime(_FIRST):
        instances = instances[np.array(mask, bool)]
    _scene.require_finite_rows(instances.transforms)
    return instances


def _array(attribute: Any, count: int, kinds: str, *width: int) -> NDArray[Any] | None:
    """A value for each instance. An empty array counts as none, as in USD."""
    values = attribute.Get(_FIRST)
    if not values:
        return None
    array = np.array(values)
    if array.shape != (count, *width) or array.dtype.kind not in kinds:
        raise ValueError(
            f"{attribute.GetName()} must have a {attribute.GetTypeName().scalarType} for each of "
            f"the {count} positions, got {array.dtype} of shape {array.shape}"
        )
    return array


def _prototypes(instancer: Any) -> tuple[list[str], FloatArray]:
    """Their names, and their own transforms, which act before an instance's."""
    stage, paths = instancer.GetPrim().GetStage(), instancer.GetPrototypesRel().GetTargets()
    uses = Counter(path.name for path in paths)
    names, offsets = [], np.tile(np.eye(4), (len(paths), 1, 1))
    for i, path in enumerate(paths):
        prim, name = stage.GetPrimAtPath(path), path.name if uses[path.name] == 1 else str(path)
        names.append(_real_name(prim, name) if prim else name)
        if prim and prim.IsA(UsdGeom.Xformable):
            offsets[i] = UsdGeom.Xformable(prim).GetLocalTransformation(_FIRST)
    return names, offsets


def _real_name(holder: Any, otherwise: str) -> str:
    name = holder.GetCustomDataByKey(NAME_KEY)
    return unescaped(name) if isinstance(name, str) else otherwise


def _transforms(instancer: Any, count: int, offsets: FloatArray, codes: IndexArray) -> Transforms:
    """In the stage's world."""
    positions = _array(instancer.GetPositionsAttr(), count, "f", 3)
    rotations = _array(instancer.GetOrientationsfAttr(), count, "f", 4)
    if rotations is None:
        rotations = _array(instancer.GetOrientationsAttr(), count, "f", 4)
    scales = _array(instancer.GetScalesAttr(), count, "f", 3)
    local = Transforms(() if positions is None else positions, rotations, scales)
    world = np.array(instancer.ComputeLocalToWorldTransform(_FIRST))
    if (offsets == np.eye(4)).all():
        return _scene.placed(local, world)
    inner = _scene.product(offsets[codes], local.matrices())
    return _scene.decomposed(_scene.product(inner, world))


def _attributes(instancer: Any, count: int) -> dict[str, Column]:
    """The primvars that have numbers or text, for each instance or for all."""
    columns: dict[str, Column] = {}
    for attribute in instancer.GetPrim().GetAuthoredAttributes():
        if not UsdGeom.Primvar.IsPrimvar(attribute):
            continue
        primvar = UsdGeom.Primvar(attribute)
        values = _plain_values(primvar)
        rows = 1 if primvar.GetInterpolation() in ("constant", "uniform") else count
        if values is None or values.dtype.kind not in "biufO":
            continue
        if len(values) != rows * primvar.GetElementSize():
            if len(values) != count:  # some tools leave the interpolation at its default
                continue
            rows = count
        width = values.size // rows if rows else math.prod(values.shape[1:])
        name = _real_name(attribute, "") or primvar.GetPrimvarName()
        columns |= _scene.components(name, values.reshape(rows, width))
    return columns


def _plain_values(primvar: Any) -> NDArray[Any] | None:
    values, kind = primvar.ComputeFlattened(_FIRST), primvar.GetTypeName()
    if values is None:
        return None
    if not kind.isArray:
        values = kind.arrayType.type.pythonClass([values])
    if str(kind.scalarType) in ("string", "token"):
        return map_text(unescaped, values)
    if str(kind.scalarType) == "asset":
        return np.array([asset.path for asset in values], object)
    try:
        return np.array(memoryview(values))
    except TypeError:  # not numbers
        return None
