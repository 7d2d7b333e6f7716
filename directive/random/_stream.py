"""The engine's random number generator."""

from __future__ import annotations

from typing import SupportsIndex, overload

from .. import _core
from .._support.checks import seed_bits
from .._support.public import public
from .._support.types import FloatArray


@public("directive")
class RandomStream:
    """Unreal's FRandomStream: the same seed gives the engine's sequence.

    Pass it as `rng=` to the functions of `directive.random`. It pickles and copies with its state.
    Do not draw from one stream in two threads at once.

    Parameters
    ----------
    seed
        A 32-bit integer, signed as in Blueprint or unsigned.

    Examples
    --------
    >>> stream = RandomStream(27137)
    >>> round(stream.frand(), 6), stream.current_seed
    (0.588056, -1769285216)
    """

    __slots__ = ("_initial", "_state")

    def __init__(self, seed: SupportsIndex) -> None:
        self._initial = self._state = seed_bits(seed, 32)

    @property
    def initial_seed(self) -> int:
        """The seed that it started from, as a signed integer."""
        return _signed(self._initial)

    @property
    def current_seed(self) -> int:
        """Its state, as a signed integer. A new stream with this seed goes on from here."""
        return _signed(self._state)

    def reset(self) -> None:
        """Go back to the initial seed."""
        self._state = self._initial

    @overload
    def frand(self) -> float: ...
    @overload
    def frand(self, count: int, *, out: FloatArray | None = ...) -> FloatArray: ...
    def frand(
        self, count: int | None = None, *, out: FloatArray | None = None
    ) -> float | FloatArray:
        """Draw a number from 0 up to but not including 1, or an array of the next `count`."""
        if count is None:
            if out is not None:
                raise TypeError("out needs a count, got none")
            return float(self.frand(1)[0])
        draws = _core.random_frand(self._state, count, out)
        self._state = _core.random_advance(self._state, count)
        return draws

    def __getstate__(self) -> tuple[int, int]:
        return self._initial, self._state

    def __setstate__(self, state: tuple[int, int]) -> None:
        self._initial, self._state = state

    def __repr__(self) -> str:
        return f"RandomStream({self.current_seed})"


def _signed(state: int) -> int:
    return state - 2**32 if state >= 2**31 else state
