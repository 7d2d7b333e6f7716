"""Where water goes, by the definitions and with no thought for speed."""

import numpy as np

# (rows, columns) to the neighbours, in the order of their indices.
STEPS = np.array([(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x])
OFF, HOLE = 8, 9


def around(grid, beyond):
    """Each sample's neighbours, shape (8, rows, columns)."""
    (rows, columns), padded = grid.shape, np.pad(grid, 1, constant_values=beyond)
    return np.stack([padded[y : y + rows, x : x + columns] for y, x in STEPS + 1])


def outlets(heights):
    solid = np.isfinite(heights)
    return solid & ~around(solid, False).all(axis=0)


def filled(heights):
    """Flood everything, and let the water run off until nothing changes."""
    inland = np.isfinite(heights) & ~outlets(heights)
    water = np.where(inland, np.inf, heights)
    while True:
        lower = np.where(inland, np.maximum(heights, around(water, np.inf).min(axis=0)), heights)
        if np.array_equal(lower, water, equal_nan=True):
            return water
        water = lower


def slopes(surface, spacing):
    """The fall towards each neighbour."""
    lengths = np.hypot(*(STEPS * spacing[::-1]).T)
    with np.errstate(invalid="ignore"):
        return (surface - around(surface, np.nan)) / lengths[:, None, None]


def receivers(ways):
    """The flat index that each sample drains to, or its own."""
    offsets = np.append(STEPS @ (ways.shape[1], 1), (0, 0))
    return np.arange(ways.size) + offsets[ways.ravel()]


def accumulated(amounts, ways):
    """Carry each sample's amount down to its outlet, and count it wherever it passes."""
    below, at, moving = receivers(ways), np.arange(ways.size), amounts.ravel()
    total = np.zeros(ways.size)
    for _ in range(ways.size):
        np.add.at(total, at, moving)
        goes_on = below[at] != at
        at, moving = below[at[goes_on]], moving[goes_on]
        if len(at) == 0:
            return total.reshape(ways.shape)
    raise AssertionError("water runs in a circle")
