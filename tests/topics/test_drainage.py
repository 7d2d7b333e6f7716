"""Drainage, against scikit-image's reconstruction."""

import numpy as np
import pytest

from directive import _core


@pytest.mark.parametrize("levels", [1, 3, 10**6])
def test_filling_is_a_reconstruction_and_all_water_leaves(levels):
    morphology = pytest.importorskip("skimage.morphology")
    heights = np.random.default_rng(0).integers(levels, size=(37, 50)).astype(float)
    seed = heights.copy()
    seed[1:-1, 1:-1] = levels
    filled, ways, cells = _core.drainage_flow(heights, (0, 0, 0), (1, 1), lambda _: None)
    assert (filled == morphology.reconstruction(seed, heights, "erosion")).all()
    assert cells[ways == 8].sum() == heights.size
