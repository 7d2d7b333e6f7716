"""Numbers, sizes and times as English text, whatever the locale.

One value gives a str, and a batch an array of them.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from datetime import datetime, timezone
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._support.checks import common_shape, integers, require_rows
from ._support.limits import require_room
from ._support.types import ArrayLike

__all__ = ["byte_size", "duration", "relative_time", "rounded"]

# A str, or an array of them, by the arguments' shape. A union would make every caller narrow it.
_Text = Any
_Timestamps: TypeAlias = datetime | np.datetime64 | Sequence[datetime] | NDArray[np.datetime64]

_BYTE_UNITS = ("B", "KB", "MB", "GB", "TB", "PB")
_SECONDS_IN = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


def rounded(value: ArrayLike, decimals: ArrayLike) -> _Text:
    """Write a number with at most `decimals` places (0 to 10), and no trailing zeros.

    Halves round away from zero. As in the engine, so does whatever is within 1e-8 of a last place's
    half, so that 2.675 rounds as it is written and not as it is stored.

    Examples
    --------
    >>> rounded(2.675, 2), rounded(1234.5, 3), rounded(-0.004, 2)
    ('2.68', '1234.5', '0')
    """
    return _each(
        _rounded, value=_core.as_array("value", value), decimals=integers("decimals", decimals)
    )


def byte_size(nbytes: ArrayLike, *, decimals: ArrayLike = 1) -> _Text:
    """Write a number of bytes in units of 1024, from B to PB. From KB on it has 0 to 3 `decimals`.

    Examples
    --------
    >>> byte_size([532, 1536, -(2**30)]).tolist()
    ['532 B', '1.5 KB', '-1.0 GB']
    """
    return _each(
        _byte_size, nbytes=integers("nbytes", nbytes), decimals=integers("decimals", decimals)
    )


def duration(seconds: ArrayLike, *, include_seconds: bool = True) -> _Text:
    """Write whole days, hours, minutes and seconds, without the zeros at either end.

    A duration that is not finite is "0s".

    Examples
    --------
    >>> duration([3785.9, 187200, 3605]).tolist()
    ['1h 03m 05s', '2d 04h', '1h 00m 05s']
    >>> duration(59, include_seconds=False)
    '0m'
    """
    units = list(_SECONDS_IN)[: 4 if _core.as_flag("include_seconds", include_seconds) else 3]
    return _each(lambda one: _duration(one, units), seconds=_core.as_array("seconds", seconds))


def relative_time(timestamp: _Timestamps, *, now: datetime | None = None) -> _Text:
    """Say how long ago a time was, or how far off it is, in whole minutes, hours or days.

    Parameters
    ----------
    timestamp
        Without a time zone, it is a local time.
    now
        By default the present. It has a time zone if, and only if, `timestamp` has one.

    Examples
    --------
    >>> noon = datetime(2030, 5, 1, 12)
    >>> relative_time(datetime(2030, 5, 1, 9, 30), now=noon), relative_time(noon, now=noon)
    ('2 hours ago', 'just now')
    """
    if not isinstance(now, datetime | None):
        raise TypeError(f"now must be a datetime or None, got {now!r:.80}")
    if np.ma.is_masked(timestamp):
        raise ValueError("timestamp must have no masked entries; use its filled() or compressed()")
    try:
        timestamps = np.asarray(timestamp)
    except ValueError as error:
        raise ValueError(f"timestamp must be a time or an array of them: {error}") from None
    require_rows("timestamp", timestamps == timestamps, timestamps, "a time, and not NaT")
    if timestamps.dtype.kind == "M":
        timestamps = timestamps.astype("datetime64[us]")
    present = datetime.now().astimezone()
    return _each(
        lambda one: _relative_time(_seconds_until(one, now, present)), timestamp=timestamps
    )


def _each(write: Callable[..., str], **arrays: NDArray[Any]) -> _Text:
    shape = common_shape(**{name: array.shape for name, array in arrays.items()})
    if not shape:
        return write(*(array.item() for array in arrays.values()))
    require_room("the result", shape, 128)  # a Python string, and then NumPy's copy
    columns = (np.broadcast_to(array, shape).ravel().tolist() for array in arrays.values())
    return np.array(list(map(write, *columns)), str).reshape(shape)


def _rounded(value: float, decimals: int) -> str:
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    places = min(max(int(decimals), 0), 10)
    steps = math.floor(abs(Fraction(value)) * 10**places + Fraction(1, 2) + Fraction(1, 10**8))
    whole, fraction = divmod(steps, 10**places)
    sign = "-" if value < 0 and steps else ""
    return f"{sign}{whole}.{fraction:0{places}}".rstrip("0").rstrip(".")


def _byte_size(nbytes: int, decimals: int) -> str:
    power = min(max(abs(int(nbytes)).bit_length() - 1, 0) // 10, len(_BYTE_UNITS) - 1)
    places = min(max(int(decimals), 0), 3) if power else 0
    return f"{int(nbytes) / 1024**power:.{places}f} {_BYTE_UNITS[power]}"


def _duration(seconds: float, units: list[str]) -> str:
    if not math.isfinite(seconds):
        return "0s"
    left, amounts = min(int(abs(seconds)), 2**63 - 1), []
    for unit in units:
        amount, left = divmod(left, _SECONDS_IN[unit])
        amounts.append(amount)
    used = [i for i, amount in enumerate(amounts) if amount]
    if not used:
        return f"0{units[-1][0]}"
    parts = (
        f"{amounts[i]:0{1 if i == used[0] else 2}}{units[i][0]}"
        for i in range(used[0], used[-1] + 1)
    )
    return ("-" if seconds < 0 else "") + " ".join(parts)


def _seconds_until(timestamp: object, now: datetime | None, present: datetime) -> float:
    if not isinstance(timestamp, datetime):
        raise TypeError(f"timestamp must be a datetime, got {timestamp!r:.80}")
    is_local = timestamp.utcoffset() is None
    if now is None:
        now = present.replace(tzinfo=None) if is_local else present
    if is_local != (now.utcoffset() is None):
        raise ValueError("timestamp and now must both have a time zone, or neither")
    # Within one zone Python subtracts the clocks' readings, across a change to summer time too.
    return (timestamp - (now if is_local else now.astimezone(timezone.utc))).total_seconds()


def _relative_time(seconds: float) -> str:
    gap = math.floor(abs(seconds) + 0.5)
    if gap < _SECONDS_IN["minute"]:
        return "just now"
    unit = next(unit for unit, size in _SECONDS_IN.items() if gap >= size)
    amount = gap // _SECONDS_IN[unit]
    span = f"{amount} {unit}" if amount == 1 else f"{amount} {unit}s"
    return f"in {span}" if seconds > 0 else f"{span} ago"
