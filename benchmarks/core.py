"""The kernels beside NumPy and numba, by size, thread count and instruction set."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import directive as dv
from directive._support.settings import use_isa

from . import numpy_peers
from .jobs import Job, check_agreement, jobs
from .library_jobs import library_jobs
from .scene_jobs import scene_jobs, wind_job
from .timing import Call, figure, race, table

MILLION = 1_000_000
Rows = Iterator[list[str]]


def _versus(theirs: float, ours: float, unit: float) -> str:
    return f"{figure(theirs / unit)} ({figure(theirs / ours)}×)"


def _against_peers(make: Callable[[int], dict[str, Job]], count: int, unit: float) -> Rows:
    for name, job in make(count).items():
        check_agreement(name, job)
        best = race(job, repeat=max(1, 20_000 // count))
        ours = best.pop("directive")
        cells = {peer: _versus(seconds, ours, unit) for peer, seconds in best.items()}
        row = [name, figure(ours / unit), cells.pop("NumPy"), cells.pop("numba")]
        yield [*row, ", ".join(f"{peer} {cell}" for peer, cell in cells.items())]


def large() -> None:
    header = ["Job", "directive", "NumPy", "numba", "Others"]
    table("A million elements, ms", header, _against_peers(jobs, MILLION, 1e-3))


def small() -> None:
    header = ["Job", "directive", "NumPy", "numba", "Others"]
    table("A hundred elements, µs", header, _against_peers(jobs, 100, 1e-6))


def library() -> None:
    for title, count, unit in (
        ("a million elements, ms", MILLION, 1e-3),
        ("a hundred, µs", 100, 1e-6),
    ):
        rows = (row[:-1] for row in _against_peers(library_jobs, count, unit))
        table(f"The math library, {title}", ["Job", "directive", "NumPy", "numba"], rows)


def scenes() -> None:
    def rows() -> Rows:
        for name, job in scene_jobs().items():
            check_agreement(name, job)
            yield [name, *_against_numpy(job["directive"], job["NumPy"])]
        bodies = np.ones((2, MILLION, 3))
        floor = race({"": lambda: (bodies[0].copy(), bodies[1].copy())}, 1)[""]
        yield ["for scale: copying a million bodies", "", figure(floor * 1e3)]

    table("The scene systems, ms", ["Job", "directive", "NumPy"], rows())

    def growth() -> Rows:
        for side, emitters in (316, 0), (316, 256), (316, 2560), (1000, 256), (1000, 2560):
            seconds = race({"": wind_job(side, emitters)["directive"]}, 1)[""]
            yield [f"{side * side:,}", f"{emitters:,}", figure(seconds * 1e3)]

    table("Wind by size, ms", ["Tiles", "Emitters", "directive"], growth())


def _on_threads(count: int, call: Call) -> None:
    dv.set_threads(count)
    call()
    dv.set_threads(1)


def _hash_on_threads(count: int, data: bytes) -> None:
    """Pure arithmetic that shares nothing: about the best that this machine's cores can do."""
    share = memoryview(data)[: len(data) // count]
    helpers = [threading.Thread(target=hashlib.blake2b, args=[share]) for _ in range(count - 1)]
    for helper in helpers:
        helper.start()
    hashlib.blake2b(share)
    for helper in helpers:
        helper.join()


def threads() -> None:
    every = jobs(MILLION)
    runs = {
        name: partial(_on_threads, call=every[name]["directive"])
        for name in ("sphere", "noise offset", "indicators", "circular mean")
    }
    runs["control: BLAKE2 of 4 MB"] = partial(_hash_on_threads, data=bytes(4 * MILLION))

    def rows() -> Rows:
        for name, run in runs.items():
            # Long turns: after a change of thread count, the data is in the wrong core's cache.
            turns = [race({name: partial(run, count)}, 0.3)[name] for count in (1, 2) * 10]
            one, two = min(turns[0::2]), min(turns[1::2])
            yield [name, figure(one * 1e3), figure(two * 1e3), f"{one / two:.2f}×"]

    table("Threads, a million elements, ms", ["Job", "One", "Two", "Gain"], rows())


def _against_numpy(ours: Call, *theirs: Call) -> list[str]:
    mine, *others = race({str(i): call for i, call in enumerate([ours, *theirs])}, 1).values()
    return [figure(mine * 1e3), *(_versus(seconds, mine, 1e-3) for seconds in others)]


def patterns() -> None:
    ordered = np.sort(np.random.default_rng(0).normal(size=MILLION))
    kinds = {
        "sorted": ordered,
        "reversed": ordered[::-1].copy(),
        "constant": np.ones(MILLION),
        "two values": np.random.default_rng(0).integers(0, 2, MILLION).astype(float),
    }
    functions = dv.stats.percentile, numpy_peers.percentile, np.percentile
    table(
        "Percentiles of a million awkward values, ms",
        ["Data", "Percent", "directive", "NumPy", "np.percentile"],
        (
            [kind, str(percent), *_against_numpy(*(partial(f, values, percent) for f in functions))]
            for kind, values in kinds.items()
            for percent in (50, 90)
        ),
    )


def axes() -> None:
    values = np.random.default_rng(0).normal(size=MILLION)

    def rows() -> Rows:
        for shape, axis in [
            ((1000, 1000), 1),
            ((1000, 1000), 0),
            ((250_000, 4), 0),
            ((4, 250_000), 0),
            ((250_000, 4), 1),
        ]:
            row = [str(shape), str(axis)]
            for name in "mean", "std", "median":
                calls = (
                    partial(getattr(m, name), values.reshape(shape), axis=axis)
                    for m in (dv.stats, np)
                )
                row.append(" against ".join(_against_numpy(*calls)))
            yield row

    table(
        "Along an axis, ms, against NumPy's own", ["Shape", "Axis", "mean", "std", "median"], rows()
    )


def baseline() -> None:
    every, fastest = jobs(MILLION), dv.info().isa
    use_isa("baseline")
    table(
        "The portable kernels, a million elements, ms",
        ["Job", "baseline", "NumPy"],
        (
            [name, *_against_numpy(every[name]["directive"], every[name]["NumPy"])]
            for name in ("sphere", "noise offset", "indicators", "median")
        ),
    )
    use_isa(fastest)
