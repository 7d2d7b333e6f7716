from typing import get_args

import numpy as np
import pytest
from numpy.testing import assert_allclose

from directive import Rotator, Transforms, ease

from ..reference import plugin

pytestmark = pytest.mark.usefixtures("isa")
KINDS = get_args(ease.Kind)


@pytest.mark.parametrize("kind", KINDS)
def test_curves_match_their_twins_and_have_exact_ends(kind):
    alpha = np.linspace(0, 1, 2001)
    assert_allclose(
        ease.curve(alpha, kind), [plugin.ease_alpha(t, kind) for t in alpha], rtol=0, atol=1e-14
    )
    assert ease.curve([-1e308, 0, 1, 1e308], kind).tolist() == [0, 0, 1, 1]
    assert ease.blend(0.7, 0.1, [0, 1], kind).tolist() == [0.7, 0.1]


@pytest.mark.parametrize(
    ("values", "alphas", "lined_up"),
    [
        ((), (5,), (5,)),
        ((5,), (), ()),
        ((5,), (5,), (5,)),
        ((3,), (3,), (3,)),
        ((3,), (5,), (5, 1)),
        ((3,), (1,), (1, 1)),
        ((4,), (5,), (5, 1)),
        ((1, 3), (3,), (3, 1)),
        ((3, 3), (3,), (3, 1)),
        ((5, 3), (5, 1), (5, 1)),
        ((5, 3), (2, 5), (2, 5, 1)),
        ((2, 5, 3), (5,), (5, 1)),
    ],
)
def test_alphas_go_with_elements_and_not_with_components(values, alphas, lined_up):
    rng = np.random.default_rng(0)
    start, end, alpha = rng.random(values), rng.random(values), rng.random(alphas)
    want = start + alpha.reshape(lined_up) * (end - start)
    got = ease.blend(start, end, alpha, "linear")
    assert got.shape == want.shape
    assert_allclose(got, want, rtol=1e-15)


def test_rotations_blend_by_the_shorter_way_whatever_holds_them():
    start, end = Rotator(yaw=170), Rotator(yaw=-150)
    assert_allclose(ease.blend(start, end, 0.5, "linear"), (0, -170, 0), atol=1e-12)
    both = ease.blend(
        Transforms((0, 0, 0), start), Transforms((8, 0, 0), end, 3), [0.5, 1], "linear"
    )
    assert_allclose(both.rotators(), [(0, -170, 0), (0, -150, 0)], atol=1e-12)
    assert (both.location[:, 0].tolist(), both.scale[:, 0].tolist()) == ([4, 8], [2, 3])
