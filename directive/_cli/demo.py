"""The command `demo`: it builds a level, checks it, and saves it with a picture."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from .. import io, plot, points, review, stats
from .._model.camera import Camera
from .._model.heightfield import Heightfield
from .._model.level import Level
from .._support.extras import MissingExtraError
from .._support.files import replacing, require_replaceable
from .._support.settings import info
from .._viewport import view
from ..hosts import unreal
from ..plot._canvas import off_screen_figure
from . import demo_level

_COLORS = {"oak": "#a85c0a", "fir": "#14532d", "bush": "#4d9a4d", "fence": "#222222"}
_COLORS |= {"cottage": "#7b3294", "barn": "#d1263f"}
_FILES = {
    "level.npz": "the whole level, for Level.read and for the other commands",
    "level.csv": "the instances, for Unreal: a DataTable whose member Mesh is a String",
    "level.r16": "the heightmap, to import as a landscape at a scale of 100",
    "unreal": "the landscape and a script that places the rest: see its README.txt",
    "view.html": "the level in 3D, to open in a browser",
    "picture.png": "the map and the HUD",
}


def run(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in _FILES.keys() - {"unreal"}:  # all or none
        require_replaceable(folder / name)
    print(f"Building a level ({info().isa}, threads: {info().threads})")
    level = demo_level.build(_stage)
    ground, roads = level.ground, [name for name in level.splines if name.startswith("road")]
    assert ground is not None
    with _stage("check"):
        found = review.check(level, clearance=dict.fromkeys(roads, demo_level.ROAD_WIDTH / 2))

    files = dict(_FILES)
    with _if_possible(files, "unreal", "folder for Unreal"):
        unreal.export(level, folder / "unreal", name="Demo")
    with _stage("level, DataTable and heightmap"):
        level.write(folder / "level.npz")
        io.write(folder / "level.csv", level, format="datatable", decimals=6)
        ground.write(folder / "level.r16")
    with _if_possible(files, "view.html", "3D view"):
        view(level).write_html(folder / "view.html")
    with _if_possible(files, "picture.png", "picture"):
        _draw(level, ground, folder / "picture.png")
    _report(level, ground, roads)
    print(f"\n{found}\n\nIn {folder.resolve()}")
    print(*(f"  {name:14}{text}" for name, text in files.items()), sep="\n")


@contextmanager
def _stage(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"  {name:36}{1e3 * (time.perf_counter() - start):6.0f} ms", flush=True)


@contextmanager
def _if_possible(files: dict[str, str], file: str, name: str) -> Iterator[None]:
    """A stage that needs an extra."""
    try:
        with _stage(name):
            yield
    except MissingExtraError as error:
        print(f"No {name}: {error}")
        del files[file]


def _report(level: Level, ground: Heightfield, roads: list[str]) -> None:
    heights, slopes = ground.heights, ground.slope_at(level.instances)
    meshes, counts = np.unique(level.instances.mesh.astype(str), return_counts=True)
    low, high = stats.percentile(heights, [5, 95]) / 100
    figures = {
        "instances": ", ".join(f"{n:,} {mesh}" for mesh, n in zip(meshes, counts, strict=True)),
        "roads": f"{sum(level.splines[name].length for name in roads) / 100:,.0f} m",
        "height": f"median {stats.median(heights) / 100:.1f} m, 90% from {low:.1f} to {high:.1f} m",
        "underfoot": f"mean slope {stats.mean(slopes):.1f} degrees, rms {stats.rms(slopes):.1f}",
    }
    print("\nStatistics", *(f"  {name:14}{text}" for name, text in figures.items()), sep="\n")


def _draw(level: Level, ground: Heightfield, path: Path) -> None:
    goals = points.circle(8, 36_000.0, center=(50_400, 50_400, 0), start_angle=20.0)
    goals = ground.drape(goals, offset=900.0)
    eye, ahead = ground.drape([(47_000, 52_000), demo_level.VILLAGES[-1]])
    camera = Camera.facing(np.add(eye, (0, 0, 9000)), ahead, fov=80)

    figure = off_screen_figure(13, 5.4)
    above, screen = figure.subplots(1, 2, width_ratios=(1, 16 / 9))
    plot.level(level, colors=_COLORS, ax=above)
    plot.camera(camera, goals, ax=above)
    above.set_title("From above")
    trees = level.instances[np.isin(level.instances.mesh, ("oak", "fir"))]
    plot.hud(camera, goals, ground=ground, scenery=trees, ax=screen)
    screen.set_title("The HUD: markers on the goals in view, and arrows to the rest")
    with replacing(path) as draft:
        figure.savefig(draft)
