from datetime import datetime, timedelta, timezone, tzinfo

import numpy as np
import pytest

from directive import text

NOW = datetime(2030, 3, 31, 12)


class SummerFromNoon(tzinfo):
    def utcoffset(self, moment):
        return timedelta(hours=moment.hour >= 12)


@pytest.mark.parametrize(
    ("seconds", "want"),
    [
        (0, "just now"),
        (-59.4, "just now"),
        (-59.5, "1 minute ago"),
        (119, "in 1 minute"),
        (3599.6, "in 1 hour"),
        (-86399, "23 hours ago"),
        (-400 * 86400, "400 days ago"),
    ],
)
def test_relative_time(seconds, want):
    assert text.relative_time(NOW + timedelta(seconds=seconds), now=NOW) == want


def test_relative_time_counts_real_hours_between_time_zones():
    zone = SummerFromNoon()
    assert (
        text.relative_time(NOW.replace(hour=9, tzinfo=zone), now=NOW.replace(tzinfo=zone))
        == "2 hours ago"
    )
    assert text.relative_time(datetime.now(timezone.utc) - timedelta(minutes=150)) == "2 hours ago"


def test_batches_give_arrays_of_text():
    times = np.array(["2030-03-30T12:00", "2030-03-31T12:05"], "datetime64[ns]")
    assert text.relative_time(times, now=NOW).tolist() == ["1 day ago", "in 5 minutes"]
    assert text.rounded([[0.25], [100]], [0, 1]).tolist() == [["0", "0.3"], ["100", "100"]]
    assert text.duration([]).shape == (0,)


def test_extremes():
    assert text.rounded([np.nan, -np.inf, 1e22], 3).tolist() == ["NaN", "-Infinity", "1" + "0" * 22]
    assert text.byte_size([1_048_575, -(2**63)]).tolist() == ["1024.0 KB", "-8192.0 PB"]
    assert text.duration(-1e300) == "-106751991167300d 15h 30m 07s"
