"""Ground that is hard to drain."""

import numpy as np

import directive as dv


def _maze(side):
    """One level ditch that winds through the whole map."""
    heights = np.full((side, side), 9.0)
    heights[1:-1:2, 1:-1] = heights[2:-2:4, 1] = heights[4:-2:4, -2] = heights[1, -1] = 0
    return heights


def _heights():
    rng = np.random.default_rng(0)
    hills = dv.Heightfield.fractal((97, 110), 3000.0, 2000.0, octaves=6).heights
    y, x = np.indices((41, 53))
    rim = np.maximum(abs(x - 26), abs(y - 20))
    holes = rng.choice([0, np.nan, np.inf, -np.inf], hills.shape, p=(0.994, 0.002, 0.002, 0.002))
    return {
        "hills": hills,
        "terraces": np.floor(hills / 400) * 400,
        "holes": hills + holes,
        "flat": 0 * x,
        "flat with holes": holes,
        "noise": rng.normal(0, 99, (91, 101)),
        "three levels": rng.integers(3, size=(60, 47)),
        "most pits": rng.random(x.shape) - (x & y & 1),
        "nested craters": rim % 4 * rim,
        "maze": _maze(31),
        "no inland": rng.random((2, 9)),
        "one column inland": rng.random((30, 3)),
        "all holes": np.full((4, 5), np.nan),
    }


GROUNDS = {
    name: dv.Heightfield(heights, origin=(-700.3, 1e5 / 3, 77.7), spacing=(100, 130.1))
    for name, heights in _heights().items()
}
