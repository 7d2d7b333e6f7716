"""A level in Blender 4.2 or later: inside the program, or with its module `bpy`.

Blender is right-handed and in metres, so a point (x, y, z) lands at (x, -y, z) / 100.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ..._model.footprints import by_mesh
from ..._model.instances import Instances, meshes_of
from ..._model.level import Level, as_level
from ..._model.scenery import surfaces_of
from ..._model.tiling import rows_by_code
from ..._support.checks import require_type
from ..._support.extras import require_extra
from ..._support.progress import reporting
from ...io._scene import require_finite_rows
from ._instances import add_instances
from ._scenery import add_spline, add_surface
from ._work import replacing_work

__all__ = ["load"]

_MOST_MESHES = 2000  # Blender's time grows with the square of its number of node trees


def load(
    level: Level | Instances,
    *,
    name: str = "Level",
    assets: Mapping[str, Any] | None = None,
    progress: Callable[[float], object] | None = None,
) -> Any:
    """Build a level in the current scene, and return its `bpy.types.Collection`.

    The ground has each layer as an attribute, and a material that mixes them. Splines are Bézier
    curves. The instances of each mesh are the points of one object, with their ids and attributes,
    on which geometry nodes place the shape.

    Loading again under the same name replaces what was loaded, and nothing that you made or copied.
    If it fails, the earlier work stays.

    Parameters
    ----------
    name
        Of the collection. Levels with different names stand side by side.
    assets
        For some of the meshes' names, an object of your own to place instead, or its name. Its
        rotation and scale count, but not its location or its children.
    progress
        Called now and then with the fraction done, which rises to 1.
    """
    level, name = as_level("level", level), require_type("name", name, str)
    wanted = {} if assets is None else by_mesh("assets", assets, "objects")
    require_finite_rows(level.instances.transforms)
    names, codes = meshes_of(level.instances).in_use()
    if len(names) > _MOST_MESHES:
        raise ValueError(f"level must use at most {_MOST_MESHES:,} meshes, got {len(names):,}")
    bpy = require_extra("bpy")
    own = {mesh: _object(bpy, mesh, asset) for mesh, asset in wanted.items()}

    with reporting(progress) as report, replacing_work(bpy, name, own.values()) as work:
        for surface in surfaces_of(level):
            add_surface(work, surface)
            report(0.5)
        for title, spline in level.splines.items():
            add_spline(work, title, spline)
        for i, (mesh, rows) in enumerate(zip(names, rows_by_code(codes, len(names)), strict=True)):
            report(0.6 + 0.4 * i / len(names))
            add_instances(work, mesh, level.instances[rows], level.meshes.get(mesh), own.get(mesh))
    return work.collection


def _object(bpy: Any, mesh: str, asset: object) -> Any:
    found = bpy.data.objects.get(asset) if isinstance(asset, str) else asset
    if not isinstance(found, bpy.types.Object):
        raise ValueError(
            f"assets[{mesh!r:.80}] must be an object of this file, or its name, got {asset!r:.80}"
        )
    if found.type == "EMPTY" and found.instance_collection is None:
        raise ValueError(
            f"assets[{mesh!r:.80}] must have a shape of its own, got the empty {found.name!r}; "
            "join its children, or give an instance of their collection"
        )
    return found
