"""Showing how far a long command has come."""

import sys
import time

PATIENCE = 1.0  # seconds of work before progress is shown


class Progress:
    """A percentage on stderr: one line that changes on a terminal, and a line a tenth in a log."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._is_terminal = sys.stderr.isatty()
        self._line = ""

    def show(self, task: str, fraction: float) -> None:
        step = 1 if self._is_terminal else 10
        line = f"{task} {int(fraction * 100) // step * step}%"
        if line != self._line and time.monotonic() - self._start >= PATIENCE:
            text = f"\r{line:{len(self._line)}}" if self._is_terminal else f"{line}\n"
            print(text, end="", file=sys.stderr, flush=True)
            self._line = line

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *error: object) -> None:
        if self._is_terminal and self._line:
            print(f"\r{'':{len(self._line)}}\r", end="", file=sys.stderr, flush=True)
