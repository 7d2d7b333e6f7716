"""Process-wide settings, and the environment variables that set them at import."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass

from .. import _core
from .public import public
from .version import VERSION


@public("directive")
@dataclass(frozen=True, slots=True)
class Info:
    """What `info` reports."""

    version: str
    isa: str
    """The instruction set in use: "baseline", "avx2", "avx512" or "neon"."""
    available_isas: tuple[str, ...]
    """Those that this processor runs, slowest first."""
    threads: int
    """The most threads that one call uses."""
    size_limit: int
    """The most bytes that one call allocates for its result."""


@public("directive")
def info() -> Info:
    """Report the version and the current settings.

    Examples
    --------
    >>> info().isa in info().available_isas
    True
    """
    isa, threads, size_limit = _core.settings()
    return Info(VERSION, isa, _core.available_isas(), threads, size_limit)


@public("directive")
def set_threads(count: int | None) -> None:
    """Set the most threads that one call uses. Results do not depend on it.

    Parameters
    ----------
    count
        1 to 1024, or None for the default: one for each processor that this process may run on.
        Small batches stay on the calling thread whatever the count.

    Examples
    --------
    >>> set_threads(1)
    >>> info().threads
    1
    >>> set_threads(None)
    """
    _core.set_threads(count)


@public("directive")
def set_size_limit(nbytes: int) -> None:
    """Set the size above which a result is refused with a ValueError, before it is allocated.

    Parameters
    ----------
    nbytes
        In bytes. The default, 8 GiB, keeps a mistyped count from exhausting the machine.

    Examples
    --------
    >>> set_size_limit(8 * 2**30)
    """
    _core.set_size_limit(nbytes)


def use_isa(name: str) -> None:
    """Switch instruction set. For users there is DIRECTIVE_ISA."""
    available = _core.available_isas()
    if name not in available:
        raise ValueError(f"this processor runs only {', '.join(available)}")
    _core.set_isa(available.index(name))


def _apply(variable: str, setter: Callable[[str], None]) -> None:
    if text := os.environ.get(variable, "").strip():
        try:
            setter(text)
        except ValueError as error:
            raise ValueError(f"{variable}={text} cannot be used: {error}") from None


_apply("DIRECTIVE_ISA", lambda text: use_isa(text.lower()))
_apply("DIRECTIVE_THREADS", lambda text: set_threads(int(text)))
_apply("DIRECTIVE_SIZE_LIMIT", lambda text: set_size_limit(int(text)))
