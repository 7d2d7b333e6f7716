"""Timing, and printing it."""

import time
from collections.abc import Callable, Iterable, Sequence

MILLION = 1_000_000
Call = Callable[[], object]


def race(
    calls: dict[str, Call], seconds: float = 2.0, repeat: int = 1, rounds: int = 3
) -> dict[str, float]:
    """The best seconds a call for each. They take turns, so that all meet the same disturbances."""
    best = dict.fromkeys(calls, float("inf"))
    deadline = time.perf_counter() + seconds
    while rounds > 0 or time.perf_counter() < deadline:
        rounds -= 1
        for name, call in calls.items():
            call()  # each starts from the caches and the heap that it leaves itself
            start = time.perf_counter()
            for _ in range(repeat):
                call()
            best[name] = min(best[name], (time.perf_counter() - start) / repeat)
    return best


def figure(value: float) -> str:
    return f"{value:.2f}" if value < 2 else f"{value:.1f}" if value < 20 else f"{value:,.0f}"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print Markdown, a row at a time as they are measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
