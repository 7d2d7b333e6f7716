"""The Mesh prims of any USD stage, as one mesh."""

from typing import Any

import numpy as np

from ..._model.mesh import Mesh
from ..._model.triangles import Triangles, joined, rewound
from ..._support.limits import require_room
from .. import _geometry, _scene
from .library import FIRST, UsdGeom


def mesh_of(shapes: list[Any], frame: _scene.Frame, note: _scene.Note) -> Mesh:
    """Of the visible prims that have geometry. Proxies count only if they are all there is."""
    purposes = {shape: UsdGeom.Imageable(shape).ComputePurpose() for shape in shapes}
    shown = [shape for shape in shapes if purposes[shape] in ("default", "render")]
    shown = shown or [shape for shape in shapes if purposes[shape] == "proxy"]
    if others := [shape.GetPath() for shape in shown if not shape.IsA(UsdGeom.Mesh)]:
        left_out = f"{_scene.listed(others, 3)}, since only Mesh prims are read; convert them"
        if len(others) == len(shown):
            raise ValueError(f"it has no faces besides {left_out}")
        note(f"left out {left_out}")
    pieces, size = [], 0
    for shape in shown:
        if shape.IsA(UsdGeom.Mesh):
            try:
                pieces.append(_placed(UsdGeom.Mesh(shape), frame))
            except ValueError as error:
                raise ValueError(f"{shape.GetPath()}: {error}") from None
            size += sum(map(len, pieces[-1]))
            require_room("the vertices and faces", (size, 3))
    return Mesh(*joined(pieces))


def _placed(mesh: Any, frame: _scene.Frame) -> Triangles:
    """As its faces are written, without subdivision."""
    points, corners, counts, holes = (
        np.array(mesh.GetPrim().GetAttribute(name).Get(FIRST) or ())
        for name in ("points", "faceVertexIndices", "faceVertexCounts", "holeIndices")
    )
    vertices, faces = _geometry.split(points, corners, counts)
    owners = np.repeat(np.arange(len(counts)), np.maximum(counts.astype(np.int64) - 2, 0))
    faces = faces[~np.isin(owners, holes)]
    if mesh.GetOrientationAttr().Get() == UsdGeom.Tokens.leftHanded:
        faces = rewound(faces)
    world = np.array(mesh.ComputeLocalToWorldTransform(FIRST))
    return _geometry.placed((vertices, faces), world[None], frame)
