"""What every stage that we write has: Z up, centimetres, and an instancer with its prototypes."""

import errno
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..._model import looks
from ..._model.columns import Meshes
from ..._model.mesh import Mesh
from ..._model.triangles import rewound
from ..._support.types import FloatArray, IndexArray
from .._film import Track
from .._scene import PLACEHOLDER_FACES, PLACEHOLDER_POINTS, Z_UP, identifiers
from .library import NAME_KEY, Gf, Sdf, Tf, Usd, UsdGeom, Vt, commentary, escaped

ROOT = "/Layout"


def new_stage() -> Any:
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.z)
    UsdGeom.SetStageMetersPerUnit(stage, UsdGeom.LinearUnits.centimeters)
    stage.SetDefaultPrim(UsdGeom.Xform.Define(stage, ROOT).GetPrim())
    return stage


def add_instancer(
    stage: Any, meshes: Meshes, shapes: Mapping[str, Mesh], ids: IndexArray, origin: FloatArray
) -> Any:
    """As yet without transforms. Each of the meshes' names is a prototype."""
    instancer = UsdGeom.PointInstancer.Define(stage, f"{ROOT}/Instances")
    move_to(instancer, origin)
    instancer.CreatePositionsAttr()
    instancer.CreateScalesAttr()
    instancer.CreateOrientationsAttr()
    instancer.CreateOrientationsfAttr()
    _add_prototypes(stage, instancer, meshes.names, shapes)
    instancer.CreateProtoIndicesAttr(Vt.IntArray.FromNumpy(meshes.codes.astype(np.int32)))
    instancer.CreateIdsAttr(Vt.Int64Array.FromNumpy(np.array(ids)))
    return instancer


def set_transforms(instancer: Any, rows: Track, time: Any) -> None:
    instancer.GetPositionsAttr().Set(vectors(rows.locations), time)
    instancer.GetScalesAttr().Set(vectors(rows.scales), time)
    # Older readers know only the half-precision attribute. In memory, w is last in both.
    halves, floats = (np.ascontiguousarray(rows.rotations, kind) for kind in ("f2", "f4"))
    instancer.GetOrientationsAttr().Set(Vt.QuathArray.FromNumpy(halves), time)
    instancer.GetOrientationsfAttr().Set(Vt.QuatfArray.FromNumpy(floats), time)
    has_rows, empty = len(rows.locations) > 0, Vt.Vec3fArray([(0, 0, 0)] * 2)
    extent = instancer.ComputeExtentAtTime(time, time) if has_rows else empty
    instancer.CreateExtentAttr().Set(extent, time)


def add_mesh(stage: Any, path: Any, vertices: FloatArray, faces: IndexArray) -> Any:
    """From Unreal's frame."""
    mesh = UsdGeom.Mesh.Define(stage, path)
    set_points(mesh, vertices)
    mesh.CreateFaceVertexCountsAttr(Vt.IntArray.FromNumpy(np.full(len(faces), 3, np.int32)))
    mesh.CreateFaceVertexIndicesAttr(Vt.IntArray.FromNumpy(rewound(faces.astype(np.int32)).ravel()))
    mesh.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
    return mesh


def set_points(shape: Any, places: FloatArray) -> None:
    points = vectors(Z_UP.points(places))
    shape.CreatePointsAttr(points)
    shape.CreateExtentAttr(UsdGeom.PointBased.ComputeExtent(points))


def set_color(shape: Any, color: looks.Color) -> None:
    shape.CreateDisplayColorAttr([tuple(looks.linear(color))])


def move_to(shape: Any, origin: FloatArray) -> None:
    if origin.any():
        shape.AddTranslateOp().Set(Gf.Vec3d(*Z_UP.points(origin).tolist()))  # in float64


def vectors(rows: FloatArray) -> Any:
    return Vt.Vec3fArray.FromNumpy(np.ascontiguousarray(rows, np.float32))


def _add_prototypes(
    stage: Any, instancer: Any, names: tuple[str, ...], shapes: Mapping[str, Mesh]
) -> None:
    """Edit the layer in one block, as a stage would compose the scope again for each child."""
    scope = UsdGeom.Scope.Define(stage, instancer.GetPath().AppendChild("Prototypes")).GetPath()
    own = {name: _layer_of(name, shapes[name]) for name in names if name in shapes}
    layer, placeholder, paths = stage.GetRootLayer(), _layer_of("", None), []
    group, key = NAME_KEY.split(":")
    with Sdf.ChangeBlock():
        for name, word in zip(names, identifiers(names, "mesh"), strict=True):
            prototype = Sdf.PrimSpec(layer.GetPrimAtPath(scope), word, Sdf.SpecifierDef, "Xform")
            prototype.SetInfo("customData", {group: {key: escaped(name)}})
            Sdf.CopySpec(
                own.get(name, placeholder), "/Mesh", layer, prototype.path.AppendChild(word)
            )
            paths.append(prototype.path)
    instancer.CreatePrototypesRel().SetTargets(paths)


def _layer_of(name: str, shape: Mesh | None) -> Any:
    """A layer with the shape at /Mesh, or else the stand-in."""
    stage = Usd.Stage.CreateInMemory()
    if shape is not None and len(shape.faces):
        set_color(add_mesh(stage, "/Mesh", shape.vertices, shape.faces), looks.color_for(name))
    else:
        add_mesh(stage, "/Mesh", PLACEHOLDER_POINTS, rewound(PLACEHOLDER_FACES))
    return stage.Flatten(addSourceFileComment=False)


def save(stage: Any, path: Path) -> None:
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
