"""Signs that samples were misread or lost, where no header or checksum can tell.

They rest on ground being smooth: neighbouring samples are far closer than random ones.
"""

import numpy as np

from .picture import Samples

_BANDS = 24
_FEWEST_LEVELS = 16  # among fewer distinct samples, a pattern may be chance
_SWAPPED_SEA_LEVEL = 0x0080


def look_swapped(samples: Samples) -> bool:
    """Whether integers would be much smoother with their bytes reversed."""
    bands = _bands(samples)
    if (bands == _SWAPPED_SEA_LEVEL).all():
        return True
    low_bytes = bands % 256
    is_widened = (low_bytes == 0).all() or (low_bytes == 255).all()  # from fewer bits, by a shift
    if is_widened or not _is_varied(bands):
        return False
    if bands.itemsize == 2 and bands.max() < 256:  # so widened, once swapped
        return True
    # Compared by their logarithms, so that a few cliffs do not outweigh all the rest.
    bits_saved = np.log2((1 + _changes(bands, 2)) / (1 + _changes(bands.byteswap(), 2)))
    return bool(bits_saved.sum() > 1.5 * np.count_nonzero(bits_saved))


def look_like_pairs_of_bytes(samples: Samples) -> bool:
    """Whether the two bytes of a 16-bit sample are as alike as neighbours, and yet not copies."""
    bands = _bands(samples)
    stream = bands.view(np.uint8).astype(np.float64)
    steps = np.abs(np.diff(stream))
    within, between = steps[..., 0::2], steps[..., 1::2]
    if not _is_varied(bands) or within.mean() <= between.mean() / 2:
        return False
    return bool(within[within > 0].mean() < min(stream[..., 1::2].std() / 2, 32))


def look_like_halves_of_floats(samples: Samples) -> bool:
    """Whether every other 16-bit sample is noise, and those between are smooth."""
    stream = _bands(samples).reshape(-1).astype(np.float64)
    low, high = (np.median(np.abs(np.diff(stream[half::2]))) for half in (0, 1))
    return bool(samples.itemsize == 2 and len(stream) >= 64 and low > 4096 and high < 64)


def are_no_floats(samples: Samples) -> bool:
    """Other bytes, taken for floats, are often astronomical or else all next to nothing."""
    bands = _bands(samples)
    sizes = np.abs(bands[np.isfinite(bands)])
    is_tiny = 0 < sizes.max(initial=0) < 1e-30
    is_huge = (sizes > 1e12) & (sizes < 1e30)  # above that lie the marks for no data
    return bool(is_tiny or is_huge.sum() > bands.size / 50)


def zeroed_tail(samples: Samples) -> int:
    """How many samples at the end are zero, if a cliff and no shore leads down to them."""
    if samples[-1, -1] != 0:
        return 0
    is_set, columns = (samples != 0).reshape(-1), samples.shape[1]
    count = int(is_set[::-1].argmax())
    start = samples.size - count
    is_frame = count == is_set.argmax()  # as many lead up to the first sample
    if not count or start < 2 * columns or is_frame:
        return 0
    ground = _bands(samples[: start // columns])
    if not _is_varied(ground):
        return 0
    steps = _changes(ground, 1)
    steps = steps[np.isfinite(steps)]
    # A few zeros could be a pit, unless they lie deeper than any step elsewhere.
    cliff = 2 * steps.max(initial=0) if count < 16 else 8 * steps.sum() / max(steps.size, 1)
    brink = samples.flat[start - columns : start][:count]
    land = brink[brink != 0]
    is_cliff = len(land) >= min(count, 8) and (np.abs(land) > cliff).mean() > 0.5
    return count if is_cliff else 0


def _bands(samples: Samples) -> Samples:
    """Runs of up to three rows, from all over: shape (bands, rows, columns)."""
    firsts = range(0, max(len(samples) - 2, 1), 1 + len(samples) // _BANDS)
    return np.stack([samples[first : first + 3] for first in firsts], dtype=samples.dtype)


def _is_varied(bands: Samples) -> bool:
    return len(np.unique(bands)) >= _FEWEST_LEVELS


def _changes(bands: Samples, order: int) -> Samples:
    """The sizes of the differences of that order, along both axes."""
    with np.errstate(all="ignore"):
        values = bands.astype(np.float64)
        return np.concatenate([np.abs(np.diff(values, order, axis)).ravel() for axis in (1, 2)])
