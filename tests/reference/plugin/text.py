"""Rounding, and sizes and times as English text."""

import datetime
import math

from .common import clamp, guarded, nearest


def round_to_decimals(value, decimals):
    factor = 10 ** clamp(int(decimals), 0, 10)
    return nearest(value * factor) / factor if math.isfinite(value * factor) else float(value)


def round_to_decimals_as_text(value, decimals):
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else str(value)
    decimals = clamp(int(decimals), 0, 10)
    fraction, whole = math.modf(abs(value))
    carry, digits = divmod(nearest(fraction * 10**decimals + 1e-8), 10**decimals)
    text = f"{int(whole) + carry}.{digits:0{decimals}}".rstrip("0").rstrip(".")
    return f"-{text}" if value < 0 and text != "0" else text


def format_bytes(bytes, decimals=1):
    size, sign = abs(int(bytes)), "-" if bytes < 0 else ""
    power = sum(size >= 1024**k for k in range(1, 6))
    number = f"{size / 1024**power:.{clamp(decimals, 0, 3) if power else 0}f}"
    return f"{sign}{number} {('B', 'KB', 'MB', 'GB', 'TB', 'PB')[power]}"


@guarded("0s")
def format_duration(seconds, include_seconds=True):
    total = min(int(abs(seconds)), 2**63 - 1)
    parts = [(total // 86400, "d"), (total // 3600 % 24, "h"), (total // 60 % 60, "m")]
    if include_seconds:
        parts.append((total % 60, "s"))
    used = [i for i, (amount, _) in enumerate(parts) if amount]
    if not used:
        return "0s" if include_seconds else "0m"
    text = " ".join(f"{amount:02}{name}" for amount, name in parts[used[0] : used[-1] + 1])
    return ("-" if seconds < 0 else "") + text.removeprefix("0")


def format_relative_time(timestamp):
    ago = nearest((datetime.datetime.now() - timestamp).total_seconds())
    for name, seconds in ("day", 86400), ("hour", 3600), ("minute", 60):
        if amount := abs(ago) // seconds:
            text = f"{amount} {name}{'s' if amount > 1 else ''}"
            return f"{text} ago" if ago > 0 else f"in {text}"
    return "just now"
