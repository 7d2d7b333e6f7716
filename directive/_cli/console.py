"""What a command says on stderr while it works: progress, warnings and errors."""

import os
import sys
import time
import warnings

from .arguments import with_flags

PATIENCE = 1.0  # seconds of work before progress is shown


def silence_closed_stderr() -> None:
    """Else the next file opened would get its descriptor, and with it a library's complaints."""
    if sys.stderr is None:
        _discard_stderr()


def say(message: str) -> None:
    _tell(" ".join(["directive:", *with_flags(message).splitlines()]) + "\n")


def _tell(text: str) -> None:
    """That nobody listens is no reason to stop working."""
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except (OSError, ValueError):
        _discard_stderr()


def _discard_stderr() -> None:
    sys.stderr = open(os.devnull, "w", errors="replace")  # noqa: SIM115  (it stays open)
    os.dup2(sys.stderr.fileno(), 2)


class Progress:
    """A percentage on stderr: one line that changes on a terminal, and a line a tenth in a log.

    Warnings wait until that line is gone, and then take one line each.
    """

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._is_terminal = sys.stderr.isatty()
        self._line = ""
        self._catcher = warnings.catch_warnings(record=True)

    def show(self, task: str, fraction: float) -> None:
        step = 1 if self._is_terminal else 10
        line = f"{task} {int(fraction * 100) // step * step}%"
        if line != self._line and time.monotonic() - self._start >= PATIENCE:
            _tell(f"\r{line:{len(self._line)}}" if self._is_terminal else f"{line}\n")
            self._line = line

    def __enter__(self) -> "Progress":
        self._warnings = self._catcher.__enter__()
        warnings.simplefilter("always", UserWarning)
        return self

    def __exit__(self, *error: object) -> None:
        self._catcher.__exit__(None, None, None)
        if self._is_terminal and self._line:
            _tell(f"\r{'':{len(self._line)}}\r")
        for message in dict.fromkeys(str(warning.message) for warning in self._warnings):
            say(f"warning: {message}")
