"""What a PointInstancer's prototypes hold, and which mesh each stands for."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..._support.types import FloatArray
from .._scene import Note, listed
from .library import FIRST, Sdf, Usd, UsdGeom, real_name

_ACTIVE = Usd.TraverseInstanceProxies(Usd.PrimIsActive)  # prototypes are often under an `over`


class Prototype(NamedTuple):
    path: str
    name: str
    prim: Any
    """Invalid, and so false, if there is none at the path."""
    offset: FloatArray
    """Its own transform, which acts before an instance's."""
    is_mesh: bool
    """Whether an instance of it is a row, besides the rows of its instancers."""
    instancers: list[tuple[Any, FloatArray]]
    """Those in it that are visible, each with the matrix from its space to the prototype's."""


def prototypes_of(instancer: Any, known: dict[tuple[Any, str], Prototype]) -> list[Prototype]:
    """`known` keeps them by path and name, as many instancers may share one."""
    stage, paths = instancer.GetPrim().GetStage(), instancer.GetPrototypesRel().GetTargets()
    uses = Counter(path.name for path in paths)
    keys = [(path, path.name if uses[path.name] == 1 else str(path)) for path in paths]
    for key in keys:
        if key not in known:
            known[key] = _prototype(stage, *key)
    return [known[key] for key in keys]


def _prototype(stage: Any, path: Any, name: str) -> Prototype:
    prim, offset = stage.GetPrimAtPath(path), np.eye(4)
    if prim and prim.IsA(UsdGeom.Xformable):
        offset = np.array(UsdGeom.Xformable(prim).GetLocalTransformation(FIRST))
    is_mesh, inner = _contents(prim) if prim else (not _is_deactivated(stage, path), [])
    return Prototype(str(path), name, prim, offset, is_mesh, inner)


def _is_deactivated(stage: Any, path: Any) -> bool:
    return any(
        prim and not prim.IsActive() for prim in map(stage.GetPrimAtPath, path.GetPrefixes())
    )


def _contents(root: Any) -> tuple[bool, list[tuple[Any, FloatArray]]]:
    """As in USD, what is above the prototype neither hides nor moves it."""
    if not root.IsActive() or _is_hidden(root):
        return False, []
    has_shape, is_empty, instancers = False, True, []
    prims = iter(Usd.PrimRange(root, _ACTIVE))
    for prim in prims:
        if prim != root and prim.GetSpecifier() != Sdf.SpecifierDef:
            prims.PruneChildren()
        elif _is_hidden(prim):
            prims.PruneChildren()
            is_empty &= not any(map(_is_drawn, Usd.PrimRange(prim, _ACTIVE)))
        elif prim.IsA(UsdGeom.PointInstancer):
            prims.PruneChildren()
            matrix, _ = UsdGeom.XformCache(FIRST).ComputeRelativeTransform(prim, root)
            instancers.append((prim, np.array(matrix)))
        else:
            has_shape |= prim.IsA(UsdGeom.Boundable)  # a lamp too
    # An empty prototype is a stand-in for a mesh.
    return has_shape or (is_empty and not instancers), instancers


def _is_hidden(prim: Any) -> bool:
    visibility = prim.GetAttribute("visibility")
    return bool(visibility) and visibility.Get(FIRST) == UsdGeom.Tokens.invisible


def _is_drawn(prim: Any) -> bool:
    return bool(prim.IsA(UsdGeom.Gprim) or prim.IsA(UsdGeom.PointInstancer))


def mesh_names(prototypes: Iterable[Prototype], note: Note) -> dict[tuple[str, str], str]:
    """By each prototype's path and name.

    Namesakes that hold the same, as the trees of two tiles do, are one mesh. If they differ, each
    kind is named by the path of its first.
    """
    names, missing = {}, []
    namesakes: dict[str, dict[str, Any]] = defaultdict(dict)
    for path, name, prim, *_ in prototypes:
        stated = real_name(prim) if prim else None
        names[path, name] = name if stated is None else stated
        if not prim:
            missing.append(path)
        elif stated is None:
            namesakes[name][path] = prim
    for name, prims in namesakes.items():
        if len(prims) > 1:
            firsts: dict[bytes, str] = {}
            kinds = {path: firsts.setdefault(_digest(prim), path) for path, prim in prims.items()}
            if len(firsts) > 1:
                names |= {(path, name): first for path, first in kinds.items()}
    if missing:
        note(
            f"there is no prototype at {listed(sorted(set(missing)))}, so USD does not draw the "
            "instances that have it here; define it, or correct the instancer's prototypes"
        )
    return names


def _digest(root: Any) -> bytes:
    """Of a prototype's geometry and the names of its materials, wherever it stands."""
    digest = hashlib.sha256()
    if not any(map(_is_drawn, Usd.PrimRange(root, _ACTIVE))):  # then only its asset tells
        sources = (root.GetMetadata(key) for key in ("assetInfo", "references", "payload"))
        digest.update(" ".join(map(str, sources)).encode())
    for prim in Usd.PrimRange(root, _ACTIVE):
        if prim != root and not prim.IsA(UsdGeom.Imageable):
            continue
        digest.update(f"<{prim.GetTypeName()}>".encode())
        for attribute in prim.GetAuthoredAttributes():
            if prim != root or not attribute.GetName().startswith("xformOp"):
                digest.update(attribute.GetName().encode() + _as_bytes(attribute.Get(FIRST)))
        for link in prim.GetAuthoredRelationships():
            digest.update(repr([link.GetName(), *(to.name for to in link.GetTargets())]).encode())
    return digest.digest()


def _as_bytes(value: Any) -> bytes:
    try:
        return bytes(memoryview(value))
    except TypeError:  # not an array of numbers
        return str(value).encode()
