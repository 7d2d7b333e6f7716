"""The demo's picture: the layout from above, beside the HUD. Needs matplotlib."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LightSource, ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from . import screen
from ._demo import SIDE, SPACING, Scene
from ._types import FloatArray

EDGE = 0.9
METRE = 100.0
ON_SCREEN, OFF_SCREEN, SKY = "#ffd23f", "#d1263f", (0.80, 0.89, 0.97)
LAND = ListedColormap(colormaps["gist_earth"](np.linspace(0.3, 0.98, 256)))


def draw(scene: Scene) -> Figure:
    figure = Figure(figsize=(13, 4.9), dpi=100, layout="constrained")
    plan, hud = figure.subplots(1, 2, width_ratios=(1, 16 / 9))
    heights = scene.ground[:, 2].reshape(SIDE, SIDE)
    colours = LightSource().shade(heights, LAND, blend_mode="soft", dx=SPACING, dy=SPACING)[..., :3]
    markers = screen.indicators(scene.camera, scene.goals, EDGE)
    _draw_plan(plan, scene, colours, markers)
    _draw_hud(hud, scene, colours, markers)
    scale = ScalarMappable(Normalize(heights.min() / METRE, heights.max() / METRE), LAND)
    figure.colorbar(scale, ax=plan, label="height (m)", shrink=0.8)
    return figure


def _label(axes: Axes, x: float, y: float, number: int, on_screen: bool) -> None:
    face, ink = (ON_SCREEN, "black") if on_screen else (OFF_SCREEN, "white")
    axes.plot(x, y, "o", color=face, markersize=15, markeredgecolor=ink)
    axes.text(
        x, y, str(number), color=ink, size=8, weight="bold", ha="center", va="center_baseline"
    )


def _draw_plan(axes: Axes, scene: Scene, colours: FloatArray, markers: screen.Indicators) -> None:
    """X points up the page and Y to the right: from above, a left-handed world is not mirrored."""
    half = SIDE * SPACING / 2 / METRE
    axes.imshow(colours.transpose(1, 0, 2), origin="lower", extent=(-half, half, -half, half))
    width, height = scene.camera.viewport
    eye = scene.camera.location / METRE
    sides = screen.unproject(scene.camera, [(0, height / 2), (width, height / 2)]).direction
    view = np.array([eye, *(eye + 5 * half * sides)])
    axes.fill(view[:, 1], view[:, 0], facecolor=(1, 1, 1, 0.18), edgecolor="white")
    axes.plot(eye[1], eye[0], "s", color="black", markeredgecolor="white")
    axes.annotate("camera", (eye[1], eye[0]), (0, -14), textcoords="offset points", ha="center")
    for number, (x, y, _) in enumerate(scene.goals / METRE):
        _label(axes, y, x, number, markers.on_screen[number])
    axes.set(xlim=(-half, half), ylim=(-half, half), xlabel="Y (m)", ylabel="X (m)")
    axes.set_title(f"{len(scene.ground):,} points from above")


def _render(scene: Scene, colours: FloatArray, pixel_size: int = 4) -> FloatArray:
    """Each pixel shows the nearest point that lands on it or above it: the ground has no holes."""
    columns, rows = (int(side) // pixel_size for side in scene.camera.viewport)
    seen = screen.project(scene.camera, scene.ground)
    near_first = np.flatnonzero(seen.on_screen)
    near_first = near_first[np.argsort(seen.depth[near_first])]
    x, y = (seen.position[near_first] / pixel_size).astype(int).T
    nearest = np.full((rows + 1, columns + 1), len(near_first))
    np.minimum.at(nearest, (y, x), np.arange(len(near_first)))
    palette = np.vstack([colours.reshape(-1, 3)[near_first], SKY])
    return palette[np.minimum.accumulate(nearest, axis=0)[:rows, :columns]]


def _draw_hud(axes: Axes, scene: Scene, colours: FloatArray, markers: screen.Indicators) -> None:
    width, height = scene.camera.viewport
    axes.imshow(_render(scene, colours), extent=(0, width, height, 0))
    corner = ((1 - EDGE) * width / 2, (1 - EDGE) * height / 2)
    axes.add_patch(Rectangle(corner, EDGE * width, EDGE * height, fill=False, ls=":", ec="black"))
    for number, (position, angle) in enumerate(zip(markers.position, markers.angle, strict=True)):
        label = position
        if not markers.on_screen[number]:
            heading = np.array([np.sin(np.radians(angle)), -np.cos(np.radians(angle))])
            label = position - 70 * heading
            arrow = {"facecolor": OFF_SCREEN, "edgecolor": "white", "width": 5, "headwidth": 14}
            axes.annotate("", position + 25 * heading, position - 46 * heading, arrowprops=arrow)
        _label(axes, label[0], label[1], number, markers.on_screen[number])
    axes.set(xlim=(0, width), ylim=(height, 0), xlabel="x (pixels)", ylabel="y (pixels)")
    axes.set_title("The HUD: markers on goals in view, edge arrows for the rest")
