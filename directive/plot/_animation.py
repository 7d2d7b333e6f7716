"""Pictures one after another, as a GIF."""

from __future__ import annotations

import copy
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core, screen
from .._model.camera import Camera
from .._support.checks import locations_of, number_within, require_type
from .._support.extras import require_extra
from .._support.files import PathLike, as_path, replacing
from .._support.limits import require_room
from .._support.types import PointsLike
from ..ceiling import Simulation
from ..ripples import Surface
from ..screen._audit import drawn_of, occluded_of
from ._canvas import locations, off_screen_figure
from ._ceiling import ceiling, wind
from ._portals import ripples
from ._screen import draw_backdrop, draw_markers, draw_safe_area, names_of, screen_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INCHES, _DPI = (6.4, 4.4), 80


class _Stage:
    """Holds the view and the layout still, until a frame needs more room."""

    def __init__(self, ax: Any) -> None:
        self._ax = ax
        self._view: dict[str, tuple[float, float]] = {}
        self._furniture: object = None

    def render(self) -> None:
        ax, before = self._ax, dict(self._view)
        for name in ("xlim", "ylim") if ax.has_data() else ():
            first, last = getattr(ax, f"get_{name}")()
            ends = [first, last, *self._view.get(name, ())]
            self._view[name] = (min(ends), max(ends)) if first < last else (max(ends), min(ends))
        ax.set(**self._view)
        furniture = len(ax.child_axes), ax.get_legend() and len(ax.get_legend().get_texts())
        if (before, self._furniture) != (self._view, furniture):
            ax.figure.set_layout_engine("compressed")
            ax.figure.canvas.draw()
            ax.figure.set_layout_engine("none")
        self._furniture = furniture
        ax.figure.canvas.draw()


def animate(path: PathLike, draw: Callable[[int, Axes], object], frames: int, dt: float) -> Path:
    """Save a looping GIF, and return its path. A failure leaves the old file whole.

    Parameters
    ----------
    draw
        Is called with each frame's number and empty axes. The view only ever widens.
    frames, dt
        How many, and the seconds that each is shown. A GIF counts in hundredths, from 0.02.

    Examples
    --------
    >>> import directive as dv
    >>> def spin(frame, ax):
    ...     dv.plot.points(dv.points.disc(300, 500.0, angle_offset=5 * frame), ax=ax)
    >>> animate("spin.gif", spin, 3, 0.05).name
    'spin.gif'
    """
    file, count = as_path(path), _core.as_count("frames", frames)
    seconds = number_within("dt", dt, 0, 600)
    if not callable(draw):
        raise TypeError(f"draw must be callable, got {type(draw).__name__}")
    if file.suffix.lower() != ".gif":
        raise ValueError(f"an animation's name must end in .gif, got {str(file)!r}")
    require_room("the frames", (count, _INCHES[0] * _DPI, _INCHES[1] * _DPI), 4)  # RGBA
    figure: Any = off_screen_figure(*_INCHES, _DPI)
    images = require_extra("PIL.Image")
    ax, pictures = figure.subplots(), []
    stage = _Stage(ax)
    with replacing(file) as draft:
        for frame in range(max(count, 1)):
            ax.clear()
            if count:
                draw(frame, ax)
            stage.render()
            pixels = np.array(figure.canvas.buffer_rgba())[..., :3]
            # Pillow's usual palette would drop the colours of small markers.
            pictures.append(images.fromarray(pixels).quantize(method=images.Quantize.FASTOCTREE))
        timing = {"duration": 10 * max(round(100 * seconds), 2), "loop": 0}
        pictures[0].save(draft, "GIF", save_all=True, append_images=pictures[1:], **timing)
    return file


def animate_hud(
    path: PathLike,
    camera: Camera,
    points: PointsLike,
    dt: float,
    **options: Any,
) -> Path:
    """Save a fly-through: `hud` with these options, for each of a sequence of cameras.

    Points of shape (F, N, 3) move from frame to frame. The options also take the `hysteresis` and
    `hold` of `screen.declutter`.

    Examples
    --------
    >>> turning = Camera(rotation=[(0, yaw, 0) for yaw in (0, 40, 80)])
    >>> gif = animate_hud("flight.gif", turning, [(900, 0, 0)], 0.5)
    """
    count = len(require_type("camera", camera, Camera))
    places = _core.as_array("points", locations_of(points))
    if places.ndim == 3 and len(places) != count:
        raise ValueError(f"points must have a first axis of {count} frames, got {places.shape}")
    targets = locations("points", places)
    if places.ndim == 3:
        targets = targets.reshape(*places.shape[:2], 3)
    labels, spacing = options.pop("labels", None), options.pop("spacing", None)
    ground, scenery = options.pop("ground", None), options.pop("scenery", None)
    merging = {
        key: options.pop(key) for key in ("priority", "hysteresis", "hold") if key in options
    }
    markers = screen.indicators(camera, targets, **options)
    names = names_of(labels, targets.shape[-2], spacing)
    states = *drawn_of(markers, spacing, **merging), occluded_of(camera, targets, ground)

    def draw(frame: int, ax: Axes) -> None:
        now = markers.position[frame], markers.angle[frame], markers.on_screen[frame]
        draw_backdrop(screen_axes(ax, camera), camera[frame], ground, scenery)
        draw_safe_area(ax, camera, **options)
        draw_markers(ax, screen.Indicators(*now), names, *(each[frame] for each in states))
        ax.set_title(f"{frame * dt:.1f} s")

    return animate(path, draw, count, dt)


def animate_wind(path: PathLike, simulation: Simulation, frames: int, dt: float) -> Path:
    """Save the tiles and the wind over the next steps. A copy takes them, and not `simulation`.

    Examples
    --------
    >>> from directive.ceiling import Ceiling
    >>> tiles = Simulation(Ceiling((6, 4), (360, 240)))
    >>> fan = tiles.wind.add((100, 100, -20))
    >>> gif = animate_wind("wind.gif", tiles, 3, 0.05)
    """
    ahead = copy.deepcopy(require_type("simulation", simulation, Simulation))
    view: dict[str, Any] = {}  # the first frame's, however far emitters stray

    def draw(frame: int, ax: Axes) -> None:
        ahead.step(dt)
        wind(ahead.wind, ax=ceiling(ahead, ax=ax)).set(title=f"{ahead.time:.1f} s", **view)
        view.update(xlim=ax.get_xlim(), ylim=ax.get_ylim())

    return animate(path, draw, frames, dt)


def animate_ripples(path: PathLike, surface: Surface, frames: int, dt: float) -> Path:
    """Save the water over the next steps. A copy takes them, and not `surface`.

    Examples
    --------
    >>> water = Surface((200, 300))
    >>> water.disturb((40, 0))
    >>> gif = animate_ripples("ripples.gif", water, 3, 0.05)
    """
    ahead = copy.deepcopy(require_type("surface", surface, Surface))
    limit = max(float(np.abs(ahead.heights).max()) / 5, 1e-9)  # a ring is far lower than its dent

    def draw(frame: int, ax: Axes) -> None:
        ahead.step(dt)
        ripples(ahead, max_height=limit, ax=ax).set_title(f"{ahead.time:.1f} s")

    return animate(path, draw, frames, dt)
