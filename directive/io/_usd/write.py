"""A layout as a USD PointInstancer: Z up, in centimetres."""

import errno
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ..._model.columns import Column, map_text
from ..._model.instances import Instances, meshes_of
from ..._model.transforms import Transforms
from ..._support.progress import Report
from .._scene import PLACEHOLDER_FACES, PLACEHOLDER_POINTS, Z_UP, identifiers, local_origin
from .library import NAME_KEY, Gf, Sdf, Tf, Usd, UsdGeom, Vt, commentary, escaped


def write(path: Path, instances: Instances, report: Report) -> None:
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.z)
    UsdGeom.SetStageMetersPerUnit(stage, UsdGeom.LinearUnits.centimeters)
    stage.SetDefaultPrim(UsdGeom.Xform.Define(stage, "/Layout").GetPrim())
    instancer = UsdGeom.PointInstancer.Define(stage, "/Layout/Instances")

    names, codes = meshes_of(instances).in_use()
    _add_transforms(instancer, instances.transforms)
    _add_prototypes(stage, instancer, names)
    instancer.CreateProtoIndicesAttr(Vt.IntArray.FromNumpy(codes.astype(np.int32)))
    instancer.CreateIdsAttr(Vt.Int64Array.FromNumpy(np.array(instances.id)))
    report(0.1)
    _add_primvars(instancer, dict(instances.attributes))
    report(0.2)
    now = Usd.TimeCode.Default()
    empty = Vt.Vec3fArray([(0, 0, 0)] * 2)
    instancer.CreateExtentAttr(instancer.ComputeExtentAtTime(now, now) if names else empty)
    report(0.4)
    try:
        # USD would replace `path` with a file of its own, which the group can read while it grows.
        with tempfile.TemporaryDirectory(prefix=".directive-", dir=path.parent) as private:
            saved = Path(private, f"layout{path.suffix}")
            _export(stage.GetRootLayer(), saved)
            shutil.copyfile(saved, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _export(layer: Any, path: Path) -> None:
    """USD tells of the system's error only in words."""
    try:
        if layer.Export(os.fsencode(path)):
            return
        cause = "it gives no cause"
    except Tf.ErrorException as error:
        cause = "; ".join(map(commentary, error.args))
    for code in errno.ENOSPC, errno.EFBIG, errno.EDQUOT:
        if os.strerror(code) in cause:
            raise OSError(code, os.strerror(code))
    raise OSError(errno.EIO, f"USD could not write the file: {cause:.300}")


def _add_transforms(instancer: Any, transforms: Transforms) -> None:
    origin = local_origin(transforms)
    if origin.any():
        instancer.AddTranslateOp().Set(Gf.Vec3d(*Z_UP.points(origin).tolist()))  # in float64
    positions = Z_UP.points(transforms.location - origin)
    rotations, scales = Z_UP.rotations(transforms.rotation), Z_UP.scales(transforms.scale)
    instancer.CreatePositionsAttr(Vt.Vec3fArray.FromNumpy(positions.astype(np.float32)))
    instancer.CreateScalesAttr(Vt.Vec3fArray.FromNumpy(scales.astype(np.float32)))
    # Older readers know only the half-precision attribute. In memory, w is last in both.
    instancer.CreateOrientationsAttr(Vt.QuathArray.FromNumpy(rotations.astype(np.float16)))
    instancer.CreateOrientationsfAttr(Vt.QuatfArray.FromNumpy(rotations.astype(np.float32)))


def _add_prototypes(stage: Any, instancer: Any, names: tuple[str, ...]) -> None:
    """Edit the layer in one block, as a stage would compose the scope again for each child."""
    scope = UsdGeom.Scope.Define(stage, instancer.GetPath().AppendChild("Prototypes")).GetPath()
    layer, placeholder, paths = stage.GetRootLayer(), _placeholder(), []
    group, key = NAME_KEY.split(":")
    with Sdf.ChangeBlock():
        for name, word in zip(names, identifiers(names, "mesh"), strict=True):
            prototype = Sdf.PrimSpec(layer.GetPrimAtPath(scope), word, Sdf.SpecifierDef, "Xform")
            prototype.SetInfo("customData", {group: {key: escaped(name)}})
            Sdf.CopySpec(placeholder, "/Mesh", layer, prototype.path.AppendChild(word))
            paths.append(prototype.path)
    instancer.CreatePrototypesRel().SetTargets(paths)


def _placeholder() -> Any:
    """A layer with the stand-in at /Mesh."""
    stage = Usd.Stage.CreateInMemory()
    mesh = UsdGeom.Mesh.Define(stage, "/Mesh")
    points = Z_UP.points(PLACEHOLDER_POINTS)
    mesh.CreatePointsAttr(points.tolist())
    mesh.CreateExtentAttr([points.min(axis=0).tolist(), points.max(axis=0).tolist()])
    mesh.CreateFaceVertexCountsAttr([3] * len(PLACEHOLDER_FACES))
    mesh.CreateFaceVertexIndicesAttr(PLACEHOLDER_FACES.ravel().tolist())
    mesh.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
    return stage.Flatten(addSourceFileComment=False)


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
