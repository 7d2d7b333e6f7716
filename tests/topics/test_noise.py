import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv

from ..reference import twins
from ..support.helpers import LENGTHS, cloud, coordinates, vectors

pytestmark = pytest.mark.usefixtures("isa")


def test_the_twin_has_the_engines_permutation():
    assert sorted(twins.PERMUTATION) == list(range(256))
    assert twins.PERMUTATION @ np.arange(256) == 4318306


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize("count", [*LENGTHS, 300_000])
def test_perlin_equals_its_twin(count, width):
    positions = cloud(count, width, reach=600)
    assert_array_equal(dv.noise.perlin(positions), twins.perlin(positions))


@given(
    st.sampled_from([2, 3]).flatmap(
        lambda width: arrays(float, (9, width), elements=st.floats(-3e38, 3e38))
    )
)
def test_perlin_equals_its_twin_across_all_of_float32(positions):
    got = dv.noise.perlin(positions)
    assert_array_equal(got, twins.perlin(positions))
    assert np.all(np.abs(got) <= 1)


@pytest.mark.parametrize("x", [2.0**31 - 128, 2.0**31, -(2.0**31), 2.0**32 + 512, -1e30, -1e-30])
def test_cells_are_right_at_the_ends_of_int32(x):
    assert dv.noise.perlin((x, 0.3, 7.6)) == twins.perlin((x, 0.3, 7.6))


@pytest.mark.parametrize("count", LENGTHS)
def test_offset_matches_its_twin(count):
    points, shift = cloud(count, 3), np.array([10.0, -20.0, 30.0])
    got = dv.noise.offset(points, 37.0, -25.0, direction=(1, 2, 2), shift=shift)
    assert_allclose(got, twins.offset(points, 37.0, -25.0, (1, 2, 2), shift), rtol=0, atol=1e-11)


@given(
    arrays(float, (5, 3), elements=coordinates), st.floats(0.01, 1e4), st.floats(-500, 500), vectors
)
def test_offset_moves_points_along_the_direction_within_the_amplitude(
    points, scale, amplitude, shift
):
    moved = dv.noise.offset(points, scale, amplitude, direction=(0, -7, 0), shift=shift) - points
    assert not moved[:, [0, 2]].any()
    assert np.all(np.abs(moved[:, 1]) <= abs(amplitude) + 1e-10)


def test_whole_numbers_give_zero_from_perlin_but_not_from_offset():
    lattice = dv.points.grid((9, 9, 9), 1).astype(int)
    assert not dv.noise.perlin(lattice).any()
    assert not dv.noise.perlin(lattice[:, :2]).any()
    assert "whole-number positions all give 0" in dv.noise.perlin.__doc__
    assert np.std(dv.noise.offset(lattice, 1, 1)[:, 2] - lattice[:, 2]) > 0.1


@pytest.mark.parametrize("width", [2, 3])
def test_noise_is_bounded_and_continuous_across_zero(width):
    assert abs(dv.noise.perlin([-0.4] * width)) <= 1
    line = np.linspace(-1.5, 1.5, 3001)[:, None] * np.ones(width)
    assert np.abs(np.diff(dv.noise.perlin(line))).max() < 0.005


def test_noise_repeats_every_256():
    position = np.array([0.25, 2.5, 4.75])
    assert dv.noise.perlin(position) == dv.noise.perlin(position + 256) != 0
    assert dv.noise.perlin(position) != dv.noise.perlin(position + 128)


def test_a_position_beyond_float32_gives_nan():
    assert np.isnan(dv.noise.perlin((1e39, 0.5)))
    assert np.isnan(dv.noise.offset((1e300, 0, 0), 1, 1)).all()
