"""How long work says how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Report: TypeAlias = Callable[[float], None]
"""Is told the fraction done."""


@contextmanager
def reporting(progress: Callable[[float], object] | None) -> Iterator[Report]:
    """Pass on only fractions that rise, and keep 1 for when the block has succeeded."""
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable or None, got {type(progress).__name__}")
    latest = -1.0

    def report(fraction: float) -> None:
        nonlocal latest
        if progress is not None and latest < fraction < 1:
            latest = fraction
            progress(float(fraction))

    yield report
    if progress is not None:
        progress(1.0)


def in_blocks(count: int, step: int, report: Report) -> Iterator[slice]:
    for start in range(0, count, step):
        report(start / count)
        yield slice(start, start + step)
