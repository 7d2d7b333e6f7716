"""Portals on a map and on the screen, and the water in them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .. import screen
from .._model.camera import Camera
from .._support.checks import number_within, require_type
from ..portals._portal import Portal
from ..ripples import Surface
from ._canvas import ACCENT, arrows, axes, caption, include, map_axes, polygons
from ._colors import color_bar, legend
from ._palette import PALETTE
from ._screen import one_camera, screen_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ENTRY, _EXIT = PALETTE[:2]


def portal(portal: Portal, camera: Camera | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw what a camera sees of a portal, with the rectangle to capture and the target's size.

    Without a camera, draw a map of its two openings, with arrows for the way in and the way out.

    Examples
    --------
    >>> from directive import Transforms
    >>> door = Portal(Transforms((500, 0, 0), (0, 150, 0)), Transforms((0, 900, 0)), (200, 300))
    >>> ax = portal(door, Camera())
    >>> ax = portal(door)
    """
    require_type("portal", portal, Portal)
    if camera is None:
        return _from_above(map_axes(ax), portal)
    capture = portal.capture(one_camera(camera))
    ax = screen_axes(ax, camera)
    if not capture.visible:
        caption(ax, np.divide(camera.viewport, 2), "the portal is out of view")
        return ax
    left, top, right, bottom = capture.rect
    outline = screen.project(camera, capture.corners).position
    frame = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    polygons(ax, outline[None], facecolors=_ENTRY, alpha=0.6)
    polygons(ax, frame[None], facecolors="none", edgecolors=ACCENT, linewidths=1.5, clip_on=False)
    legend(ax, {"portal": _ENTRY, "capture, into {} × {}".format(*capture.size): ACCENT})
    return ax


def _from_above(ax: Axes, portal: Portal) -> Axes:
    width, height = portal.size
    rim = np.multiply([(0, -1, -1), (0, 1, -1), (0, 1, 1), (0, -1, 1)], (0, width / 2, height / 2))
    ends = [(portal.entry, _ENTRY, (width / 2, 0)), (portal.exit, _EXIT, (0, width / 2))]
    for end, color, along in ends[: 1 if portal.is_mirror else 2]:
        corners, (tail, tip) = end.apply(rim), end.apply([(x, 0, 0) for x in along])
        polygons(ax, corners[None], facecolors="none", edgecolors=color, linewidths=3)
        arrows(ax, tail[None], (tip - tail)[None], color=color, units="inches", width=0.025)
        include(ax, np.vstack([corners, tail, tip])[:, :2])
    legend(ax, {"mirror": _ENTRY} if portal.is_mirror else {"entry": _ENTRY, "exit": _EXIT})
    return ax


def ripples(surface: Surface, *, max_height: float | None = None, ax: Axes | None = None) -> Axes:
    """Draw a water surface as seen from its portal's front, where the portal's Y points left.

    The colours span `max_height` centimetres either way; by default, the highest wave.

    Examples
    --------
    >>> water = Surface((200, 300))
    >>> water.disturb((40, 0))
    >>> ax = ripples(water)
    """
    heights = require_type("surface", surface, Surface).heights
    highest = np.abs(heights).max() or 1
    most = highest if max_height is None else number_within("max_height", max_height, 1e-30, 1e30)
    ax, (y, z) = axes(ax), np.divide(surface.size, 2)
    scale = color_bar(ax, "RdBu", (-most, most), "height (cm)")
    ax.imshow(scale.to_rgba(heights), extent=(-y, y, -z, z), origin="lower", aspect="equal")
    ax.set(xlim=(y, -y), xlabel="Y (cm)", ylabel="Z (cm)")
    return ax
