"""Lay out game levels from Python, with Unreal's numbers and the same bits on every machine.

Everything is in Unreal's frame: left-handed, X forward, Y right, Z up, in centimetres and degrees.
Coordinates are an array's last axis.

>>> import directive as dv
>>> ground = dv.noise.offset(dv.points.grid((100, 100), 50.0), scale=900.0, amplitude=200.0)
>>> markers = dv.screen.indicators(dv.Camera((0, 0, 500)), ground)
>>> markers.position.shape
(10000, 2)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _moved  # noqa: F401  (for old pickles)
from ._support import built  # noqa: F401  (before the settings, to explain a missing extension)
from ._support.settings import Info, info, set_size_limit, set_threads
from ._support.version import VERSION as __version__

__all__ = [
    "Camera",
    "ClosestPoints",
    "Heightfield",
    "HexLayout",
    "HexMap",
    "Hits",
    "Info",
    "Instances",
    "Level",
    "Mask",
    "Mesh",
    "Portal",
    "RandomStream",
    "Rotator",
    "Spline",
    "SurfacePoints",
    "Transforms",
    "View",
    "__version__",
    "ceiling",
    "cursor",
    "ease",
    "hexgrid",
    "hosts",
    "info",
    "io",
    "nodes",
    "noise",
    "path",
    "plot",
    "points",
    "portals",
    "quat",
    "random",
    "review",
    "ripples",
    "scalar",
    "scatter",
    "screen",
    "set_size_limit",
    "set_threads",
    "stats",
    "terrain",
    "text",
    "vector",
    "view",
    "wind",
]

# The rest is imported on first use, so that a script pays only for what it needs.
_HOMES = {
    "Camera": "_model.camera",
    "ClosestPoints": "_model.spline",
    "Heightfield": "_model.heightfield",
    "HexLayout": "hexgrid._layout",
    "HexMap": "hexgrid._map",
    "Hits": "_model.hits",
    "Instances": "_model.instances",
    "Level": "_model.level",
    "Mask": "_model.mask",
    "Mesh": "_model.mesh",
    "Portal": "portals._portal",
    "RandomStream": "random._stream",
    "Rotator": "_model.rotator",
    "Spline": "_model.spline",
    "SurfacePoints": "_model.hits",
    "Transforms": "_model.transforms",
    "View": "_viewport",
    "view": "_viewport",
}

if TYPE_CHECKING:
    from . import (
        ceiling,
        cursor,
        ease,
        hexgrid,
        hosts,
        io,
        nodes,
        noise,
        path,
        plot,
        points,
        portals,
        quat,
        random,
        review,
        ripples,
        scalar,
        scatter,
        screen,
        stats,
        terrain,
        text,
        vector,
        wind,
    )
    from ._model.camera import Camera
    from ._model.heightfield import Heightfield
    from ._model.hits import Hits, SurfacePoints
    from ._model.instances import Instances
    from ._model.level import Level
    from ._model.mask import Mask
    from ._model.mesh import Mesh
    from ._model.rotator import Rotator
    from ._model.spline import ClosestPoints, Spline
    from ._model.transforms import Transforms
    from ._viewport import View, view
    from .hexgrid._layout import HexLayout
    from .hexgrid._map import HexMap
    from .portals._portal import Portal
    from .random._stream import RandomStream
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f".{_HOMES.get(name, name)}", __name__)
        globals()[name] = getattr(module, name) if name in _HOMES else module
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
