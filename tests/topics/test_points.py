import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv

from ..reference import twins
from ..support.helpers import LENGTHS, angles, rotators, vectors

pytestmark = pytest.mark.usefixtures("isa")

CENTER, TURN = np.array([10.0, -20.0, 30.0]), (20.0, 30.0, 10.0)
POSE = {"center": CENTER, "rotation": TURN}


def close(got, want, tolerance=1e-9):
    assert got.shape == np.shape(want)
    assert_allclose(got, want, rtol=0, atol=tolerance)


@pytest.mark.parametrize("count", LENGTHS)
def test_round_shapes_match_their_twins(count):
    close(
        dv.points.circle(count, -70.0, **POSE, start_angle=400),
        twins.arc(count, 70, CENTER, TURN, 400, 360 / count),
    )
    close(
        dv.points.arc(count, 70.0, **POSE, start_angle=-15, arc_angle=-500),
        twins.arc(count, 70, CENTER, TURN, -15, -500 / max(count - 1, 1)),
    )
    close(
        dv.points.arc(count, 70.0, **POSE, include_endpoint=False),
        twins.arc(count, 70, CENTER, TURN, 0, 90 / count),
    )
    for name in ("disc", "sphere"):
        got = getattr(dv.points, name)(count, -70.0, **POSE, angle_offset=33)
        close(got, getattr(twins, name)(count, 70, CENTER, TURN, 33))


@pytest.mark.once
@pytest.mark.parametrize("name", ["disc", "sphere"])
def test_the_spiral_does_not_drift_over_a_million_points(name):
    got = getattr(dv.points, name)(1_000_000, 1.0, **POSE)
    # The twin rounds i times the golden angle, as the plugin does, by up to 2.4e-10.
    close(got, getattr(twins, name)(1_000_000, 1, CENTER, TURN, 0), 3e-10)


@pytest.mark.parametrize("centered", [False, True])
@pytest.mark.parametrize(
    "dimensions",
    [*((n, 3) for n in LENGTHS), (1, 1), (1, 700), (2, 700), (7, 5, 30), (1, 1, 9), (600, 2, 2)],
    ids=str,
)
def test_grid_matches_its_twin(dimensions, centered):
    spacing = (2.5, -3.0, 7.0)[: len(dimensions)]
    got = dv.points.grid(dimensions, spacing, origin=CENTER, rotation=TURN, centered=centered)
    close(got, twins.grid(dimensions, spacing, CENTER, TURN, centered))


def test_grid_runs_x_then_y_then_z_and_takes_one_spacing_for_all():
    got = dv.points.grid((2, 2, 2), 10, centered=False)
    assert got.tolist() == [[x, y, z] for z in (0, 10) for y in (0, 10) for x in (0, 10)]


@pytest.mark.parametrize("count", LENGTHS)
def test_lines_match_their_formulas(count):
    start, end, i = (
        np.array([0.1, 0.2, 0.3]),
        np.array([-700.7, 1e-3, 9.9]),
        np.arange(count)[:, None],
    )
    inside = start + (i + 1) / (count + 1) * (end - start)
    close(dv.points.between(start, end, count, include_endpoints=False), inside)
    with_ends = dv.points.between(start, end, count)
    close(with_ends, np.linspace(start, end, count) if count > 1 else inside)
    assert count == 1 or with_ends[[0, -1]].tolist() == [start.tolist(), end.tolist()]

    step = np.array([0.6, 0, -0.8]) * -5
    close(dv.points.along(start, (3, 0, -4), count, -5), start + i * step)
    centered = dv.points.along(start, (3, 0, -4), count, -5, centered=True)
    close(centered, start + (i - (count - 1) / 2) * step)


@pytest.mark.parametrize("length", [1e-200, 5e-324, 1e200, 1.7e308])
def test_a_direction_may_have_any_length(length):
    close(dv.points.along((0, 0, 0), (length, length, 0), 2, 2**0.5)[1], (1, 1, 0), 1e-15)


def test_single_points():
    assert dv.points.disc(1, 50, center=CENTER).tolist() == [[10, -20, 30]]
    assert dv.points.sphere(1, -50, rotation=(-90, 0, 0)).tolist() == [[50, 0, 0]]
    assert dv.points.arc(1, 50, start_angle=90).tolist() == [[0, 50, 0]]
    assert dv.points.between((0, 0, 0), (2, 4, 6), 1).tolist() == [[1, 2, 3]]


@pytest.mark.parametrize(
    "rotator", [(0, 90, 0), (90, 0, 0), (0, 0, -90), (90, 90, 180), (0, 270, 90)]
)
def test_quarter_turns_are_exact(rotator):
    got = dv.points.grid((3, 3, 3), 100, rotation=rotator)
    assert_array_equal(got, twins.grid((3, 3, 3), 100, 0, rotator, True).round())


def test_huge_angles_lose_their_whole_turns_exactly():
    huge = 360.0 * 2**60
    assert dv.points.circle(1, 1, start_angle=huge, rotation=(0, huge, 0)).tolist() == [[1, 0, 0]]
    close(dv.points.arc(2, 1, arc_angle=1e300), twins.arc(2, 1, 0, (0, 0, 0), 0, 1e300 % 360))


@given(st.integers(1, 700), st.floats(-1e4, 1e4), vectors, rotators, angles)
def test_sphere_points_lie_on_the_sphere(count, radius, center, rotator, offset):
    got = dv.points.sphere(count, radius, center=center, rotation=rotator, angle_offset=offset)
    close(np.linalg.norm(got - center, axis=1), np.full(count, abs(radius)))


@given(st.integers(2, 700), st.floats(1, 1e4), rotators, angles)
def test_circle_points_are_evenly_spaced_in_their_plane(count, radius, rotator, start):
    got = dv.points.circle(count, radius, rotation=rotator, start_angle=start)
    chords = np.linalg.norm(got - np.roll(got, 1, axis=0), axis=1)
    close(chords, np.full(count, 2 * radius * np.sin(np.pi / count)))
    close(got @ twins.axes(rotator)[2], np.zeros(count))


@given(rotators, st.floats(0.01, 100))
def test_every_way_to_give_a_rotation_agrees(rotator, length):
    want = twins.grid((2, 2, 2), 100, 0, rotator, True)
    pitch, yaw, roll = rotator
    forms = [
        rotator,
        dv.Rotator(pitch=pitch, yaw=yaw, roll=roll),
        length * twins.quaternion(rotator),
    ]
    for rotation in forms:
        close(dv.points.grid((2, 2, 2), 100, rotation=rotation), want)
