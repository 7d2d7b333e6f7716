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

from . import _built  # noqa: F401  (first, to explain a missing extension)
from ._settings import Info, info, set_size_limit, set_threads
from ._version import VERSION as __version__

__all__ = [
    "Camera",
    "ClosestPoints",
    "Heightfield",
    "HexLayout",
    "HexMap",
    "Info",
    "Instances",
    "Portal",
    "RandomStream",
    "Rotator",
    "Spline",
    "Transforms",
    "__version__",
    "ceiling",
    "cursor",
    "ease",
    "hexgrid",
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
    "ripples",
    "scalar",
    "scatter",
    "screen",
    "set_size_limit",
    "set_threads",
    "stats",
    "text",
    "vector",
    "wind",
]

# The rest is imported on first use, so that a script pays only for what it needs.
_HOMES = {
    "Camera": "_camera",
    "ClosestPoints": "_spline",
    "Heightfield": "_heightfield",
    "HexLayout": "_hexlayout",
    "HexMap": "_hexmap",
    "Instances": "_instances",
    "Portal": "_portal",
    "RandomStream": "_stream",
    "Rotator": "_rotator",
    "Spline": "_spline",
    "Transforms": "_transforms",
}

if TYPE_CHECKING:
    from . import (
        ceiling,
        cursor,
        ease,
        hexgrid,
        io,
        nodes,
        noise,
        path,
        plot,
        points,
        portals,
        quat,
        random,
        ripples,
        scalar,
        scatter,
        screen,
        stats,
        text,
        vector,
        wind,
    )
    from ._camera import Camera
    from ._heightfield import Heightfield
    from ._hexlayout import HexLayout
    from ._hexmap import HexMap
    from ._instances import Instances
    from ._portal import Portal
    from ._rotator import Rotator
    from ._spline import ClosestPoints, Spline
    from ._stream import RandomStream
    from ._transforms import Transforms
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f".{_HOMES.get(name, name)}", __name__)
        globals()[name] = getattr(module, name) if name in _HOMES else module
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
