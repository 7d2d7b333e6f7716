"""Each job beside its best peer and its floor."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import directive as dv

from .fractal_jobs import fractal_jobs
from .hexmap_jobs import hexmap_jobs
from .job import Job, check_agreement, floors_of
from .kernel_jobs import axis_jobs, kernel_jobs
from .landscape_jobs import mountains, road_jobs, water_jobs
from .level_jobs import level_jobs
from .library_jobs import library_jobs
from .mask_jobs import mask_jobs
from .mesh_jobs import boulder, mesh_jobs, random_rays
from .pipeline_jobs import pipeline_jobs
from .ray_jobs import ray_jobs
from .scene_jobs import scene_jobs
from .size_jobs import LOG, RADII, discs, forest, houses, size_jobs, street, strewn
from .strategy_jobs import audit_jobs, territory_jobs
from .terrain_jobs import terrain_jobs
from .timing import MILLION, Call, figure, race, table

HEADER = ["Job", "ms", "Best peer", "Lead", "Over the floor"]


def _lead(best: dict[str, float], job: Job) -> list[str]:
    if not job.peers:
        return ["", ""]
    peer = min(job.peers, key=best.__getitem__)
    return [peer, f"{figure(best[peer] / best['ours'])}×"]


def _row(name: str, job: Job) -> list[str]:
    check_agreement(name, job)
    floors = {f"floor {k}": call for k, call in enumerate(floors_of(job))}
    best = race({"ours": job.ours, **floors, **job.peers})
    over_floor = f"{figure(best['ours'] / min(best[floor] for floor in floors))}×"
    return [name, figure(best["ours"] * 1e3), *_lead(best, job), over_floor]


def _small_cells(name: str, job: Job) -> list[str]:
    check_agreement(name, job)
    best = race({"ours": job.ours, **job.peers}, seconds=1, repeat=200)
    return [figure(best["ours"] * 1e6), *_lead(best, job)]


def _sized(side: int) -> list[str]:
    ground = mountains(side)
    calls = {f.__name__: partial(f, ground) for f in (dv.terrain.erode, dv.terrain.drainage)}
    return [f"{side}²", *(figure(best * 1e3) for best in race(calls, rounds=1).values())]


def _growing(count: int) -> dict[str, Call]:
    (plants, ranks), logs, lane = discs(count), strewn(count, "log"), street(count // 200)
    mesh, rays = boulder(round(count**0.5 / 2)), random_rays(count)
    return {
        "prune": lambda: dv.scatter.prune(plants, RADII, rank=ranks),
        "overlaps": lambda: dv.scatter.overlaps(logs, LOG),
        "populate": lambda: forest(1.7 * count**0.5),
        "line_up": lambda: houses(lane),
        "raycast": lambda: mesh.replace().raycast(*rays),
        "on_mesh": lambda: dv.scatter.on_mesh(mesh, 6000 / count**0.5),
    }


def _compare(title: str, *makers: Callable[[], dict[str, Job]]) -> None:
    table(title, HEADER, (_row(*item) for make in makers for item in make().items()))


def kernels() -> None:
    large, small = (kernel_jobs(count) | library_jobs(count) for count in (MILLION, 100))
    rows = ([*_row(name, large[name]), *_small_cells(name, small[name])] for name in large)
    table("A million elements, and a hundred", [*HEADER, "µs for 100", "Best peer", "Lead"], rows)


def noise() -> None:
    _compare("Fractal noise", fractal_jobs)


def world() -> None:
    _compare("Tables, terrain, maps and scenes", axis_jobs, terrain_jobs, hexmap_jobs, scene_jobs)


def terrain() -> None:
    _compare("A landscape of 1009² samples", water_jobs, road_jobs, ray_jobs, mask_jobs)
    table(
        "Milliseconds by size", ["Samples", "Erosion", "Drainage"], map(_sized, (505, 1597, 4033))
    )


def sizes() -> None:
    _compare("Sizes and meshes", size_jobs, mesh_jobs)
    small, large = (race(_growing(count), rounds=2) for count in (400_000, 4 * MILLION))
    ratios = [f"{figure(large[name] / small[name])}×" for name in small]
    table("The time at ten times the size", list(small), [ratios])


def pipeline() -> None:
    with tempfile.TemporaryDirectory() as folder:
        _compare("A level of 4033² samples", lambda: pipeline_jobs(Path(folder)))


def levels() -> None:
    with tempfile.TemporaryDirectory() as folder:
        _compare("A level of a million instances", lambda: level_jobs(Path(folder)))


def strategy() -> None:
    _compare("A HUD's audit, and territories", audit_jobs, territory_jobs)
