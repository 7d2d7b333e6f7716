"""Any USD stage: its PointInstancers as one layout, or its Mesh prims as one mesh."""

import math
import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from ..._model.instances import Instances
from ..._model.mesh import Mesh
from ..._support.progress import Report
from .. import _scene
from .instancers import Instancers
from .library import FIRST, SCENERY_KEY, Sdf, Tf, Usd, UsdGeom, UsdUtils, commentary
from .meshes import mesh_of
from .placing import layouts_of

_MISSING_LAYER = re.compile(r"Could not (?:open asset|load sublayer) @(.*?)@")
# A reader's error follows the dashes. For other formats, it says that USD has no reader.
_DAMAGED_LAYER = re.compile(r"Could not open asset @([^@]*\.usd[acz]?]?)@.*? -- (.*)", re.I)


def read_stage(path: Path, report: Report, as_mesh: bool) -> tuple[Instances | Mesh, list[str]]:
    """What it holds, and what to warn of. The first report comes when the root layer is open."""
    notes: list[str] = []
    listener = UsdUtils.CoalescingDiagnosticDelegate()  # takes what USD would print
    try:
        with np.errstate(all="ignore"):
            stage = _open(path, report)
            report(0.7)
            found = _mesh(stage, notes.append) if as_mesh else _layout(stage, report, notes.append)
    except Tf.ErrorException as error:
        raise ValueError(f"USD cannot read it: {commentary(error.args[0]):.300}") from None
    except (Tf.CppException, AttributeError, LookupError, RuntimeError, TypeError) as error:
        # A damaged file can hold a value of any type in any place.
        raise ValueError(f"USD cannot read it: {commentary(error):.300}") from None
    except ValueError as error:
        raise ValueError("; ".join([str(error), *_complaints(listener)])) from None
    return found, list(dict.fromkeys(_complaints(listener) + notes))


def _open(path: Path, report: Report) -> Any:
    # An argument of its own keeps USD from handing back a stale layer that the host has open.
    layer = Sdf.Layer.FindOrOpen(os.fsencode(path.absolute()), {"directive": os.urandom(8).hex()})
    if not layer:
        raise ValueError("USD cannot read it")
    report(0.3)
    stage = Usd.Stage.Open(layer)
    for used in stage.GetLayerStack():
        for name in used.subLayerPaths:
            if not Sdf.Layer.FindRelativeToLayer(used, name) and not name.startswith("`"):
                raise ValueError(f"the sublayer {name} cannot be opened")
    return stage


def _complaints(listener: Any) -> list[str]:
    """USD only warns of a reference that is missing or damaged. The second is an error here."""
    missing, others = set(), set()
    for text in sorted(map(commentary, listener.TakeUncoalescedDiagnostics())):
        if found := _DAMAGED_LAYER.search(text):
            raise ValueError(f"USD cannot read the layer {found[1]}: {found[2]:.300}") from None
        if found := _MISSING_LAYER.search(text):
            missing.add(found[1])
        else:
            others.add(text)
    notes = [f"USD warns: {text:.400}" for text in sorted(others)[:5]]
    if missing:
        notes.append(
            f"{_scene.listed(sorted(missing), 50)} cannot be opened, so what it holds is left out; "
            "restore that file as USD, or correct the path that refers to it"
        )
    return notes


def _layout(stage: Any, report: Report, note: _scene.Note) -> Instances:
    frame = _frame_of(stage)
    tops, shapes = _contents(stage)
    if not tops:
        advice = (
            f", and other prims are not read; export {shapes[0].GetPath()} in one" if shapes else ""
        )
        raise ValueError(f"the stage has no PointInstancer{advice}")
    instancers = Instancers(note)
    shown = [instancers.read(prim) for prim in tops if _is_visible(prim)]
    pieces = []
    for piece in layouts_of(shown, instancers.all(), frame, note):
        pieces.append(piece)
        report(0.7 + 0.3 * len(pieces) / len(shown))
    instances = _scene.joined(pieces, note)

    prims = [*tops, *(instancer.prim for instancer in instancers.all())]
    if strays := _strays(shapes, prims):
        note(
            f"left out {_scene.listed(strays, 3)}, since only the instances of PointInstancers "
            "are read; export them in one, or as glTF"
        )
    if not instances and any(prim.GetAttribute("protoIndices").Get(FIRST) for prim in tops):
        note("every instance is invisible or inactive, so the layout is empty; make them visible")
    return instances


def _mesh(stage: Any, note: _scene.Note) -> Mesh:
    instancers, shapes = _contents(stage)
    return mesh_of(list(filter(_is_visible, shapes + instancers)), _frame_of(stage), note)


def _frame_of(stage: Any) -> _scene.Frame:
    up, metres = UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)
    if up not in ("Y", "Z"):
        raise ValueError(f"upAxis must be Y or Z, got {up!r:.80}")
    if not 0 < metres < math.inf:
        raise ValueError(f"metersPerUnit must be positive and finite, got {metres}")
    return (_scene.Y_UP if up == "Y" else _scene.Z_UP)._replace(centimetres=metres * 100)


def _contents(stage: Any) -> tuple[list[Any], list[Any]]:
    """The instancers and the shapes, without what is below an instancer: its prototypes."""
    instancers, shapes = [], []
    prims = iter(stage.Traverse(Usd.TraverseInstanceProxies()))
    for prim in prims:
        if prim.IsA(UsdGeom.PointInstancer):
            prims.PruneChildren()
            instancers.append(prim)
        elif prim.IsA(UsdGeom.Gprim):
            shapes.append(prim)
    return instancers, shapes


def _is_visible(prim: Any) -> bool:
    return bool(UsdGeom.Imageable(prim).ComputeVisibility(FIRST) != UsdGeom.Tokens.invisible)


def _strays(shapes: list[Any], instancers: list[Any]) -> list[Any]:
    """The paths of the visible shapes that are part of no prototype."""
    prototypes = {
        path for prim in instancers for path in prim.GetRelationship("prototypes").GetTargets()
    }
    return [
        shape.GetPath()
        for shape in shapes
        if prototypes.isdisjoint(shape.GetPath().GetPrefixes())
        and _is_visible(shape)
        and not shape.GetCustomDataByKey(SCENERY_KEY)
    ]
