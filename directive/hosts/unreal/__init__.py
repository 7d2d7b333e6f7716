"""A level for Unreal's editor, as a folder that needs nothing installed there.

The script in it has not been run in Unreal. It is tested against a stand-in for the editor, whose
calls have the signatures of Unreal 5.6.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from ..._model.instances import Instances
from ..._model.level import Level, as_level
from ..._support.checks import number_within, require_type
from ..._support.extras import require_extra
from ..._support.files import PathLike, as_path
from ..._support.progress import reporting
from . import _folder, _landscape, _readme
from ._plan import plan_of

__all__ = ["export"]


def export(
    level: Level | Instances,
    folder: PathLike,
    *,
    assets: Mapping[str, str] | None = None,
    cell_size: float = 25_600.0,
    foliage: str | Iterable[str] = (),
    name: str | None = None,
    custom_data: str | Iterable[str] = (),
    water_material: str | None = None,
    progress: Callable[[float], object] | None = None,
) -> None:
    """Write a level's landscape as images, and a script that places all the rest.

    README.txt in the folder has the steps, and the numbers to type. `import_level.py` checks every
    asset before it changes anything, is one step to undo, and replaces only its own earlier work.
    A failed export leaves an earlier one as it was. Ground needs the extra `image`.

    Parameters
    ----------
    folder
        It is made if need be. Other files in it stay.
    assets
        For the meshes' names, the paths of static meshes, such as "/Game/Trees/SM_Oak". A name
        without an entry is its own path if it begins with a slash. Otherwise "oak" stands for
        "/Game/Meshes/SM_oak".
    cell_size
        The side in centimetres of the squares that each become an actor, for World Partition to
        stream. They start at the world's origin.
    foliage
        Meshes to add as foliage instead, with foliage types that only this level has.
    name
        By which the script knows its earlier work. Levels with different names stand side by side
        in one map. By default it is that of the earlier export in the folder, or else the folder's;
        one that is only called "unreal", "export" or the like adds its parent's.
    custom_data
        Attributes that become each instance's custom data for its material, in this order, as
        float32. Foliage has none.
    water_material
        The path of a material for the water, which is made of flat planes.
    progress
        Called now and then with the fraction done, which rises to 1.
    """
    level, target = as_level("level", level), as_path(folder)
    key = _folder.key_for(target, None if name is None else require_type("name", name, str))
    cell_size = number_within("cell_size", cell_size, 1, 1e12)
    with reporting(progress) as report:
        if level.ground is not None:
            require_extra("PIL")  # before the folder is made
        landscape = None if level.ground is None else _landscape.fitted(level.ground)
        plan, rows = plan_of(level, key, assets, cell_size, foliage, custom_data, water_material)
        images = {} if landscape is None else _landscape.images(landscape, level.layers)
        readme = _readme.text(plan, landscape, list(level.layers))
        _folder.write(target, images, plan, rows, readme, report)
