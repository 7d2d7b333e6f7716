"""A level's ground, water and splines as USD prims."""

from typing import Any

import numpy as np

from ..._model import looks
from ..._model.level import Level
from ..._model.scenery import Surface, lines_of, surfaces_of
from ..._support.types import FloatArray
from .._scene import identifiers, origin_for
from .authoring import ROOT, add_mesh, move_to, set_color, set_points, vectors
from .library import NAME_KEY, SCENERY_KEY, Sdf, UsdGeom, Vt, escaped

_LINE_WIDTH = 20.0  # cm


def add_scenery(stage: Any, level: Level) -> None:
    for surface in surfaces_of(level):
        _add_surface(stage, surface)
    if lines := lines_of(level):
        UsdGeom.Scope.Define(stage, f"{ROOT}/Splines")
    for word, (name, line) in zip(identifiers(lines, "spline"), lines.items(), strict=True):
        _add_line(stage, f"{ROOT}/Splines/{word}", name, line)


def _add_surface(stage: Any, surface: Surface) -> None:
    """Each layer is a primvar, and all together give the display colour."""
    name, mesh, color, _, weights = surface
    origin = origin_for(name, mesh.vertices)
    shape = add_mesh(stage, f"{ROOT}/{name}", mesh.vertices - origin, mesh.faces)
    _place(shape, origin, color)
    primvars, each = UsdGeom.PrimvarsAPI(shape), UsdGeom.Tokens.vertex
    if weights:
        shape.CreateDisplayColorPrimvar(each).Set(
            vectors(looks.painted(len(mesh.vertices), weights))
        )
    for word, (layer, weight) in zip(identifiers(weights, "layer"), weights.items(), strict=True):
        primvar = primvars.CreatePrimvar(f"layer_{word}", Sdf.ValueTypeNames.FloatArray, each)
        primvar.Set(Vt.FloatArray.FromNumpy(weight.astype(np.float32)))
        primvar.GetAttr().SetCustomDataByKey(NAME_KEY, escaped(layer))


def _add_line(stage: Any, path: str, name: str, line: FloatArray) -> None:
    origin = origin_for(f"splines[{name!r:.80}]", line)
    curve = UsdGeom.BasisCurves.Define(stage, path)
    curve.CreateTypeAttr(UsdGeom.Tokens.linear)
    curve.CreateCurveVertexCountsAttr([len(line)])
    curve.CreateWidthsAttr([_LINE_WIDTH])
    curve.SetWidthsInterpolation(UsdGeom.Tokens.constant)
    set_points(curve, line - origin)
    curve.GetPrim().SetCustomDataByKey(NAME_KEY, escaped(name))
    _place(curve, origin, looks.SPLINE)


def _place(shape: Any, origin: FloatArray, color: looks.Color) -> None:
    move_to(shape, origin)
    set_color(shape, color)
    shape.GetPrim().SetCustomDataByKey(SCENERY_KEY, True)
