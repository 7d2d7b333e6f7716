"""A layout as a USD PointInstancer, with the rest of its level around it."""

from pathlib import Path
from typing import Any

import numpy as np

from ..._model.columns import Column, map_text
from ..._model.instances import meshes_of
from ..._model.level import Level
from ..._support.progress import Report
from .._film import Track
from .._scene import Z_UP, identifiers, local_origin
from .authoring import add_instancer, new_stage, save, set_transforms
from .library import NAME_KEY, Sdf, Usd, UsdGeom, Vt, escaped
from .scenery import add_scenery


def write(path: Path, level: Level, report: Report) -> None:
    stage, instances, poses = new_stage(), level.instances, level.instances.transforms
    meshes, origin = meshes_of(instances).in_use(), local_origin(poses)
    instancer = add_instancer(stage, meshes, level.meshes, instances.id, origin)
    report(0.1)
    _add_primvars(instancer, dict(instances.attributes))
    report(0.2)
    locations = Z_UP.points(poses.location - origin)
    rows = Track(locations, Z_UP.rotations(poses.rotation), Z_UP.scales(poses.scale))
    set_transforms(instancer, rows, Usd.TimeCode.Default())
    report(0.4)
    add_scenery(stage, level)
    save(stage, path)


def _add_primvars(instancer: Any, attributes: dict[str, Column]) -> None:
    primvars, order = UsdGeom.PrimvarsAPI(instancer), []
    words = identifiers(attributes, "attribute")
    for (name, column), word in zip(attributes.items(), words, strict=True):
        kind, values = _typed_array(column)
        # A primvar's name must not end in ":indices".
        word = "indices_" if word == "indices" else word
        primvar = primvars.CreatePrimvar(word, kind, UsdGeom.Tokens.vertex)
        primvar.Set(values)
        if word != name:
            primvar.GetAttr().SetCustomDataByKey(NAME_KEY, escaped(name))
        order.append(primvar.GetName())
    if len(order) > 1:
        instancer.GetPrim().SetPropertyOrder(order)


def _typed_array(column: Column) -> tuple[Any, Any]:
    types = Sdf.ValueTypeNames
    if column.dtype == object:
        return types.StringArray, Vt.StringArray(map_text(escaped, column.tolist()).tolist())
    kind = {"b": types.BoolArray, "i": types.Int64Array, "f": types.DoubleArray}[column.dtype.kind]
    return kind, kind.type.pythonClass.FromNumpy(np.array(column))
