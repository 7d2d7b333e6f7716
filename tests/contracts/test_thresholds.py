"""Each threshold that the docs give a number for lies at that number, within a percent."""

import numpy as np
import pytest

import directive as dv

LINE = dv.Spline([(0, 0, 0), (200, 0, 0)], point_types="linear")
ORIGIN = (0, 0, 0)


def strength_of(excess):
    """Two opposite angles, one of them turned so far that their mean vector has this length."""
    return dv.stats.circular_mean([0, 180 - np.degrees(2 * excess)])


# For each: the threshold, and whether a value counts as within it.
THRESHOLDS = {
    "a spline's end replaces a sample": (
        1e-4,
        lambda gap: len(LINE.sample_points(spacing=100, end=100 + gap)) == 2,
    ),
    "a transform at its target does not turn": (
        1e-4,
        lambda gap: dv.Transforms.facing(ORIGIN, (0, gap, 0)).rotators()[1] == 0,
    ),
    "a camera at its target does not turn": (
        1e-4,
        lambda gap: dv.Camera.facing(ORIGIN, (0, gap, 0)).rotation[3] == 1,
    ),
    "a flat scale maps points to 0": (
        1e-8,
        lambda scale: dv.Transforms(ORIGIN, scale=scale).apply_inverse((1, 1, 1))[0] == 0,
    ),
    "a flat scale's inverse is 0": (
        1e-8,
        lambda scale: dv.Transforms(ORIGIN, scale=scale).inverse().scale[0] == 0,
    ),
    "a number snaps to its target": (1e-4, lambda gap: dv.scalar.finterp_to(gap, 0, 0.1, 1) == 0),
    "directions cancel": (1e-8, lambda strength: np.isnan(strength_of(strength).angle)),
    "nearly a half rounds up": (1e-8, lambda gap: dv.text.rounded(0.5 - gap, 0) == "1"),
}


@pytest.mark.parametrize(("threshold", "is_within"), THRESHOLDS.values(), ids=THRESHOLDS)
def test_a_threshold_is_the_documented_one(threshold, is_within):
    assert is_within(0.99 * threshold)
    assert not is_within(1.01 * threshold)
