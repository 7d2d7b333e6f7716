"""Every job beside its floor: the time that merely moving its bytes takes."""

import dataclasses
import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import directive as dv
from directive._model.transforms import parts_of

from .jobs import EYE, TURN
from .scene_jobs import wind_job
from .timing import Call, figure, race, table

MILLION = 1_000_000
Array = NDArray[Any]
# A job takes a count, and an array for each of these widths. A width of 0 is one number a row.
Job = tuple[Callable[..., object], tuple[int, ...]]


def _jobs() -> dict[str, Job]:
    rng = np.random.default_rng(0)
    camera, pose = dv.Camera((0.5, 0.5, 0.5), TURN), dv.Transforms(EYE, TURN, (1, 2, 3))
    layout, weights = dv.HexLayout(0.01, rotation=TURN), rng.random(1000)
    spline = dv.Spline(rng.uniform(-500, 500, (64, 3)) + 600 * np.arange(64)[:, None])
    ground = dv.Heightfield(rng.random((1009, 1009)), spacing=1e-3)
    ends = dv.Transforms(rng.random((8, 2, 3)), rng.normal(size=(8, 2, 4)))
    portals = [dv.Portal(entry, exit, (0.2, 0.2)) for entry, exit in ends]
    rocks = rng.random((10_000, 2))
    wind = cache(lambda n: wind_job(math.isqrt(n), max(1, n // 400))["directive"])
    water = cache(lambda n: dv.ripples.Surface((200, 200), (math.isqrt(n),) * 2))
    board = cache(lambda n: dv.HexMap(dv.hexgrid.rectangle((math.isqrt(n),) * 2)))

    def ripple(n: int) -> Array:
        water(n).step(water(n).tick)
        return water(n)._surface()

    return {
        "grid": (lambda n: dv.points.grid((math.isqrt(n),) * 2, 2.0, rotation=TURN), ()),
        "sphere": (lambda n: dv.points.sphere(n, 9.0, rotation=TURN), ()),
        "noise offset": (lambda n, x: dv.noise.offset(x, 0.002, 25.0), (3,)),
        "indicators": (lambda n, x: dv.screen.indicators(camera, x), (3,)),
        "sum": (lambda n, x: dv.stats.sum(x), (0,)),
        "standard deviation": (lambda n, x: dv.stats.std(x), (0,)),
        "median": (lambda n, x: dv.stats.median(x), (0,)),
        "90th percentile": (lambda n, x: dv.stats.percentile(x, 90.0), (0,)),
        "weighted mean": (lambda n, x, w: dv.stats.weighted_mean(x, w), (0, 0)),
        "circular mean": (lambda n, x: dv.stats.circular_mean(x), (0,)),
        "mean of fours": (lambda n, x: dv.stats.mean(x, axis=1), (4,)),
        "deviation of fours": (lambda n, x: dv.stats.std(x, axis=1), (4,)),
        "median of fours": (lambda n, x: dv.stats.median(x, axis=1), (4,)),
        "facing transforms": (lambda n, x: dv.Transforms.facing(x, EYE), (3,)),
        "transform points": (lambda n, x: pose.apply(x), (3,)),
        "slerp": (lambda n, a, b, alpha: dv.quat.slerp(a, b, alpha), (4, 4, 0)),
        "elastic easing": (lambda n, x: dv.ease.curve(x, "elastic_out"), (0,)),
        "smooth step": (lambda n, x: dv.scalar.smooth_step(x, 0.2, 0.7), (0,)),
        "hex picking": (lambda n, x: layout.from_location(x), (3,)),
        "spline points": (lambda n: spline.sample_points(count=n), ()),
        "weighted picks": (lambda n: dv.random.weighted_index(weights, n, rng=rng), ()),
        "bodies through 8 portals": (
            lambda n, x, v: dv.portals.advance(portals, x, v, 0.005),
            (3, 3),
        ),
        "wind on tiles": (lambda n: wind(n)(), ()),
        "a tick of ripples": (ripple, ()),
        "fractal noise, 4 octaves": (lambda n, x: dv.noise.fractal(x, 0.002), (2,)),
        "height": (lambda n, x: ground.height_at(x), (2,)),
        "Poisson scatter": (lambda n: dv.scatter.poisson(((0, 0), (n**0.5,) * 2), 0.78), ()),
        "distance to 10,000 others": (lambda n, x: dv.scatter.distance(x, rocks), (2,)),
        "hex cost field": (
            lambda n, cost: board(n).cost_field((0, 0), cost[: len(board(n))]),
            (0,),
        ),
    }


def _stored_bytes(result: Any) -> int:
    if isinstance(result, dv.Instances):
        return _stored_bytes(result.transforms) + result.id.nbytes
    if isinstance(result, dv.Transforms):
        return sum(part.nbytes for part in parts_of(result))
    if dataclasses.is_dataclass(result):
        return sum(_stored_bytes(getattr(result, each.name)) for each in dataclasses.fields(result))
    return result.nbytes if isinstance(result, np.ndarray) else 0


def _floor(read: int, written: int) -> Call:
    """A copy reads and writes, so one of half the total moves as many bytes."""
    return np.ones((read + written) // 16).copy if written else np.ones(read // 8, np.int64).max


def _cell(job: Job, count: int, dtype: type = np.float64, step: int = 1) -> str:
    call, widths = job
    rng = np.random.default_rng(0)
    shapes = [(count * step, width) if width else count * step for width in widths]
    inputs: list[Array] = [rng.random(shape, dtype)[::step] for shape in shapes]
    ours = partial(call, count, *inputs)
    floor = _floor(step * sum(each.nbytes for each in inputs), _stored_bytes(ours()))
    best = race({"ours": ours, "floor": floor}, 0.3, repeat=max(1, 20_000 // count), rounds=3)
    return f"{figure(1e9 * best['ours'] / count)} ({figure(best['ours'] / best['floor'])})"


def floors(*chosen: str) -> None:
    def rows() -> Iterator[list[str]]:
        for name, job in _jobs().items():
            if name in chosen or not chosen:
                sizes = [_cell(job, count) for count in (100, MILLION, 10 * MILLION)]
                forms = _cell(job, MILLION, np.float32), _cell(job, MILLION, step=2)
                yield [name, *sizes, *(forms if job[1] else ("", ""))]

    header = ["Job", "100", "A million", "Ten million", "float32", "Every other row"]
    table("Nanoseconds a row, and as a multiple of the floor", header, rows())
