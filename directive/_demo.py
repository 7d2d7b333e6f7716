"""The demo's layout: a square kilometre of hills, seen by a player with ten goals to find."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from . import noise, points, screen, stats
from ._camera import Camera
from ._settings import info
from ._types import FloatArray

PICTURE_NAME = "directive-demo.png"
SIDE = 1000  # points
SPACING = 100.0
LAYERS = ((26_000.0, 5_000.0), (9_000.0, 1_400.0), (2_500.0, 250.0))  # scale, amplitude


@dataclass(frozen=True, slots=True)
class Scene:
    ground: FloatArray
    goals: FloatArray
    camera: Camera
    heights: dict[str, float]
    visible: int
    seconds: dict[str, float]


def _raise_hills(locations: FloatArray) -> None:
    for scale, amplitude in LAYERS:
        noise.offset(locations, scale, amplitude, out=locations)


def build() -> Scene:
    seconds = {}

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        seconds[name] = time.perf_counter() - start

    with stage("generate the grid"):
        ground = points.grid((SIDE, SIDE), SPACING)

    with stage(f"offset by noise, {len(LAYERS)} layers"):
        _raise_hills(ground)

    with stage("statistics"):
        z = ground[:, 2]
        low, high = stats.percentile(z, [5, 95])
        heights = {
            "mean": stats.mean(z),
            "median": stats.median(z),
            "standard deviation": stats.std(z),
            "5th percentile": low,
            "95th percentile": high,
        }

    camera = Camera.facing((-18_000, -8_000, 9_000), (14_000, 4_000, 0), fov=75)
    with stage("screen indicators"):
        markers = screen.indicators(camera, ground)

    goals = points.circle(10, 39_000.0, start_angle=12.0)
    _raise_hills(goals)
    return Scene(ground, goals, camera, heights, int(stats.sum(markers.on_screen)), seconds)


def report(scene: Scene) -> str:
    now = info()
    return "\n".join(
        [
            f"{len(scene.ground):,} points, {scene.visible:,} of them on screen",
            "",
            "Height",
            *(f"  {name:28}{value:9.1f} cm" for name, value in scene.heights.items()),
            "",
            f"Time ({now.isa}, threads: {now.threads})",
            *(f"  {name:28}{value * 1e3:9.1f} ms" for name, value in scene.seconds.items()),
        ]
    )
