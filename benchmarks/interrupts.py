"""How long Ctrl-C may have to wait, on large input and on the worst for each search."""

import itertools
import signal
import time

import numpy as np

import directive as dv

from .landscape_jobs import mountains
from .mesh_jobs import boulder
from .size_jobs import forest
from .timing import Call, figure, table

COUNT = 20_000_000


def _longest_wait(call: Call) -> list[str]:
    """A timer signals every millisecond, and the longest gap between its handlers counts."""
    times = [time.perf_counter()]

    def handle(*_: object) -> None:
        times.append(time.perf_counter())
        if times[-1] > times[0] + 4:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    signal.signal(signal.SIGALRM, handle)
    signal.setitimer(signal.ITIMER_REAL, 1e-3, 1e-3)
    try:
        call()
    except KeyboardInterrupt:
        pass
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    times.append(time.perf_counter())
    return [figure(max(b - a for a, b in itertools.pairwise(times)))]


def interrupts() -> None:
    if not hasattr(signal, "setitimer"):
        return
    points = np.random.default_rng(0).uniform(0, 1e4, (COUNT, 3))
    trees = dv.scatter.poisson(((0, 0), (5700, 5700)), 1.0)
    ring, centres = dv.points.circle(10**6, 9.0), np.zeros((10**6, 2))
    loop, cells = dv.Spline(ring[::10]), dv.hexgrid.rectangle((4000, 5000))
    ground = mountains(4473)
    paint = dv.Mask(ground.heights > 0, ground.bounds)
    rock = boulder(2000)
    calls: dict[str, Call] = {
        "fractal noise": lambda: dv.noise.fractal(points, 9.0, octaves=32),
        "medians": lambda: dv.stats.median(points, axis=0),
        "Poisson scatter": lambda: dv.scatter.poisson(((0, 0), (5700, 5700)), 1.0),
        "thin, choose and vary": lambda: dv.scatter.vary(
            dv.scatter.choose_mesh(dv.scatter.thin(trees, 0.9), {"oak": 1, "fir": 2}), tilt=3
        ),
        "joining instances": lambda: dv.Instances.concatenate([trees[::2], trees[1::2]]),
        "distance to as many others": lambda: dv.scatter.distance(points, points),
        "distance from a ring's centre": lambda: dv.scatter.distance(centres, ring),
        "closest place on a ring, from its centre": lambda: loop.closest(centres),
        "a spline of a million points": lambda: dv.Spline(points[: 10**6]).closest(points),
        "a hex map's cost field": lambda: dv.HexMap(cells).cost_field((0, 0), 1.0),
        "erosion": lambda: dv.terrain.erode(ground),
        "drainage, lakes and rivers": lambda: (
            (water := dv.terrain.drainage(ground)).lakes(),
            water.rivers(1e9),
        ),
        "a road": lambda: dv.terrain.route(ground, ground.bounds),
        "a viewshed": lambda: ground.visible((4e5, 4e5, 9e4), points),
        "a mask's distances and blur": lambda: paint.distance().blur(1e4),
        "pruning": lambda: dv.scatter.prune(trees, {"": 2.0}),
        "a mixed forest": lambda: forest(7000),
        "scatter on a mesh": lambda: dv.scatter.on_mesh(rock, 1.0),
        "rays at a mesh": lambda: rock.raycast((0, 0, 0), points),
        "decluttering": lambda: dv.screen.declutter(
            dv.screen.indicators(dv.Camera(), points[: 10**6]), 0.1
        ),
    }
    rows = ([name, *_longest_wait(call)] for name, call in calls.items())
    table("The longest wait for Ctrl-C, twenty million rows, seconds", ["Job", "Wait"], rows)
