"""The demo: a square kilometre of hills, with a forest, a fenced road and eight goals to find."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .. import io, noise, plot, points, scatter, stats
from .._model.camera import Camera
from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.spline import Spline
from .._support.extras import MissingExtraError
from .._support.files import replacing, require_replaceable
from .._support.settings import info
from ..plot._canvas import off_screen_figure
from ..screen import project

_SIDE = 1009  # samples, a metre apart: a size that Unreal's landscapes have
_ROAD = [(600, 30_000), (24_000, 52_000), (50_000, 46_000), (72_000, 70_000), (100_200, 62_000)]
_COLORS = {"oak": "#a85c0a", "fir": "#14532d", "fence": "#222222"}


@dataclass(frozen=True, slots=True)
class _Level:
    ground: Heightfield
    road: Spline
    trees: Instances
    fences: Instances

    @property
    def instances(self) -> Instances:
        return Instances.concatenate([self.trees, self.fences])


def run(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in "level.csv", "level.r16", "picture.png":  # all or none
        require_replaceable(folder / name)
    print(f"Building a level ({info().isa}, threads: {info().threads})")
    level = _build()
    with _stage("DataTable and heightmap"):
        io.write(folder / "level.csv", level.instances, format="datatable", decimals=6)
        level.ground.write(folder / "level.r16")
    files = {
        "level.csv": "the instances, for Unreal: a DataTable whose member Mesh is a String",
        "level.r16": "the heightmap, to import as a landscape at a scale of 100",
    }
    try:
        with _stage("picture"):
            _draw(level, folder / "picture.png")
        files["picture.png"] = "the map and the HUD"
    except MissingExtraError as error:
        print(f"No picture: {error}")
    _report(level)
    print(f"\nIn {folder.resolve()}", *(f"  {a:14}{b}" for a, b in files.items()), sep="\n")


@contextmanager
def _stage(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"  {name:36}{1e3 * (time.perf_counter() - start):6.0f} ms", flush=True)


def _build() -> _Level:
    with _stage(f"terrain of {_SIDE * _SIDE:,} samples"):
        ground = Heightfield.fractal(
            (_SIDE, _SIDE), 55_000.0, 5000.0, seed=12, octaves=6, gain=0.42, warp=9000.0
        )

    with _stage("road and fences"):
        road = Spline(ground.drape(Spline(ground.drape(_ROAD)).sample_points(count=14)))
        ground = ground.flatten(road, 1000.0, shoulder=2500.0)
        fences = Instances.concatenate(
            scatter.fence(road, 300.0, offset=side, ground=ground, mesh="fence")
            for side in (-600, 600)
        )

    with _stage("forest"):
        trees = scatter.poisson(ground.bounds, 450.0, seed=1)
        trees = trees[~scatter.near(trees, road, 1800.0) & (ground.slope_at(trees) < 32)]
        trees = scatter.thin(trees, 0.45 + 2 * noise.fractal(trees.location[:, :2], 22_000.0))
        height = ground.height_at(trees)
        trees = scatter.choose_mesh(trees, {"oak": 1200 - height, "fir": 1200 + height})
        trees = ground.drape(scatter.vary(trees, tilt=3.0, scale=(0.8, 1.3)), align=0.2)
    return _Level(ground, road, trees, fences)


def _report(level: _Level) -> None:
    heights, slopes = level.ground.heights, level.ground.slope_at(level.trees)
    meshes, counts = np.unique(level.instances.mesh.astype(str), return_counts=True)
    low, high = stats.percentile(heights, [5, 95]) / 100
    figures = {
        "instances": ", ".join(f"{n:,} {mesh}" for mesh, n in zip(meshes, counts, strict=True)),
        "road": f"{level.road.length / 100:,.0f} m",
        "height": f"median {stats.median(heights) / 100:.1f} m, 90% from {low:.1f} to {high:.1f} m",
        "under trees": f"mean slope {stats.mean(slopes):.1f} degrees, rms {stats.rms(slopes):.1f}",
    }
    print("\nStatistics", *(f"  {name:14}{text}" for name, text in figures.items()), sep="\n")


def _draw(level: _Level, path: Path) -> None:
    goals = points.circle(8, 36_000.0, center=(50_400, 50_400, 0), start_angle=20.0)
    goals = level.ground.drape(goals, offset=900.0)
    eye, ahead = level.road.location_at([22_000, 50_000])
    camera = Camera.facing(np.add(eye, (0, 0, 9000)), ahead, fov=80)

    figure = off_screen_figure(13, 4.9)
    above, screen = figure.subplots(1, 2, width_ratios=(1, 16 / 9))
    plot.heightfield(level.ground, ax=above)
    plot.instances(level.instances, colors=_COLORS, ax=above)
    plot.camera(camera, goals, ax=above)
    above.set_title("From above")
    plot.hud(camera, goals, ground=level.ground, scenery=level.trees, ax=screen)
    posts = project(camera, level.fences.location[level.fences.location[:, 0] < 66_000])
    screen.plot(*posts.position[posts.on_screen].T, ".", color=_COLORS["fence"], markersize=1)
    screen.set_title("The HUD: markers on the goals in view, and arrows to the rest")
    with replacing(path) as draft:
        figure.savefig(draft)
