"""What each instruction set, and a second thread, is worth."""

import statistics
import time
from collections.abc import Iterator
from functools import partial

import directive as dv
from directive._support.settings import use_isa

from .fractal_jobs import fractal_jobs
from .kernel_jobs import kernel_jobs
from .timing import MILLION, Call, figure, race, table


def _python_after(call: Call) -> float:
    """The usual time of some plain Python, right after a call. Some processors slow their clock
    for a while after wide instructions, and the best of many times would hide that."""
    times = []
    for _ in range(200):
        call()
        start = time.perf_counter()
        sum(range(1000))
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _rows() -> Iterator[list[str]]:
    isas = dv.info().available_isas
    usual = isas[-1], 1
    settings = [*((isa, 1) for isa in isas), (isas[-1], 2)]

    def row(name: str, measure: Call) -> list[str]:
        """The turns are long: after a change of threads, data is in the wrong core's cache."""
        times: dict[tuple[str, int], list[float]] = {setting: [] for setting in settings}
        for isa, threads in settings * 5:
            use_isa(isa)
            dv.set_threads(threads)
            times[isa, threads].append(measure())
        dv.set_threads(1)
        unit = min(times.pop(usual))
        return [name, *(f"{figure(min(each) / unit)}×" for each in times.values())]

    def best_of(call: Call, repeat: int = 1) -> Call:
        return lambda: race({"": call}, 0.2, repeat)[""]

    large, small = kernel_jobs(MILLION) | fractal_jobs(), kernel_jobs(100)["noise offset"].ours
    for name in "noise offset", "indicators", "median", "simplex, 2D", "cellular, 3D":
        yield row(name, best_of(large[name].ours))
    yield row("noise offset of 100", best_of(small, 200))
    medium = kernel_jobs(10_000)["noise offset"].ours
    yield row("Python right after a call", partial(_python_after, medium))


def back_ends() -> None:
    *others, best = dv.info().available_isas
    title = f"Time over that of {best} on one thread"
    table(title, ["Job", *others, f"{best}, two threads"], _rows())
