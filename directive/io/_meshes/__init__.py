"""Mesh files: which reader takes which, and the way into Unreal's frame."""

from pathlib import Path

import numpy as np

from ..._model.mesh import Mesh
from ..._support.checks import number_within, require_choice
from ..._support.limits import require_room
from ..._support.progress import Report
from .. import _scene
from .._formats import PLAIN_MESHES, suffix_of
from .._geometry import placed

_GLTF = (".glb", ".gltf")
_USD = (".usd", ".usda", ".usdc", ".usdz")


def read(path: Path, up: str | None, unit: float | None, report: Report) -> Mesh:
    suffix = suffix_of(path, (*PLAIN_MESHES, *_GLTF, *_USD))
    if up is not None:
        require_choice("up", up, ("y", "z"))
    centimetres = 1.0 if unit is None else number_within("unit", unit, 1e-12, 1e12)
    if suffix not in PLAIN_MESHES and (up, unit) != (None, None):
        raise ValueError(f"{path}: up and unit are for .obj, .ply and .stl; {suffix} has its own")
    frame = (_scene.Y_UP if up == "y" else _scene.Z_UP)._replace(centimetres=centimetres)
    try:
        require_room("the file", path.stat().st_size, item_bytes=1)
        with np.errstate(all="ignore"):  # Mesh refuses what overflows
            mesh = _read(path, suffix, frame, report)
        if not len(mesh.faces):
            raise ValueError("it has no faces: it holds only points or lines, or is damaged")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return mesh


def _read(path: Path, suffix: str, frame: _scene.Frame, report: Report) -> Mesh:
    report(0.0)
    if suffix in _GLTF:
        from .._gltf.meshes import read_mesh as read_gltf

        return read_gltf(path)
    if suffix in _USD:
        from .._usd.read import read_mesh as read_usd

        return read_usd(path, report)
    from .plain import read_plain

    own = read_plain(path, suffix)
    report(0.9)
    return Mesh(*placed(own, np.eye(4)[None], frame))
