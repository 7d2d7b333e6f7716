"""Nodes that write English text, whatever the locale."""

from __future__ import annotations

from .. import text
from .._support.checks import integers
from .._support.types import ArrayLike
from ..text import _Text, _Timestamps
from ._support import batch


def round_to_decimals_as_text(value: ArrayLike, decimals: ArrayLike) -> _Text:
    """A number with at most `decimals` places, and halves away from zero: "2.68"."""
    return text.rounded(value, decimals)


def format_bytes(bytes: ArrayLike, decimals: ArrayLike = 1) -> _Text:
    """A size in units of 1024: "1.5 KB"."""
    nbytes, decimals = batch(0, 0, bytes=integers("bytes", bytes), decimals=decimals)
    return text.byte_size(nbytes, decimals=decimals)


def format_duration(seconds: ArrayLike, include_seconds: bool = True) -> _Text:
    """A duration in days, hours, minutes and seconds: "2d 00h 17m"."""
    return text.duration(seconds, include_seconds=include_seconds)


def format_relative_time(timestamp: _Timestamps) -> _Text:
    """How far a local time is from the present: "3 hours ago", "in 1 day" or "just now"."""
    return text.relative_time(timestamp)
