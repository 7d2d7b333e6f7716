"""Pictures of layouts, each in one call. They need the extra `plot`, and `orbit` needs `plot3d`.

Every function draws on `ax`, or on a new figure, and returns the axes, so calls can be layered.
A map is the view from above, to scale: X points right and Y down, so that Unreal's left-handed
world is not mirrored. Its coordinates are world centimetres. Rows that are not finite are skipped.

>>> import directive as dv
>>> road = dv.Spline([(0, 0, 0), (3000, 2000, 0), (8000, 0, 0)])
>>> ax = dv.plot.transforms(road.sample_transforms(spacing=500.0), ax=dv.plot.spline(road))
>>> bool(ax.yaxis_inverted())
True
"""

from ._animation import animate, animate_hud, animate_ripples, animate_wind
from ._audit import audit
from ._ceiling import ceiling, wind
from ._layouts import hexes, instances, points, spline, transforms
from ._level import changes, findings, level
from ._masks import mask
from ._orbit import orbit
from ._portals import portal, ripples
from ._screen import camera, hud
from ._terrain import heightfield

__all__ = [
    "animate",
    "animate_hud",
    "animate_ripples",
    "animate_wind",
    "audit",
    "camera",
    "ceiling",
    "changes",
    "findings",
    "heightfield",
    "hexes",
    "hud",
    "instances",
    "level",
    "mask",
    "orbit",
    "points",
    "portal",
    "ripples",
    "spline",
    "transforms",
    "wind",
]
