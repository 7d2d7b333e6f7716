import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from directive import Portal, Transforms, portals
from directive.ripples import Surface

from ..support.helpers import bits, cloud

pytestmark = pytest.mark.usefixtures("isa")


def disturbed(dimensions=(37, 30), **options):
    surface = Surface((200, 300), dimensions, **options)
    surface.disturb(cloud(6, 2, reach=110), depth=cloud(6, reach=3), radius=25)
    return surface


@pytest.mark.parametrize("columns", [4, 5, 7, 8, 37])
def test_ticks_solve_the_damped_wave_equation(columns):
    surface = disturbed((columns, 30), speed=250, damping=2)
    tick, dx, dy = surface.tick, 200 / columns, 10
    now, earlier = surface.heights, surface.heights * np.exp(-2 * tick)  # with the decay taken out
    for _ in range(40):
        rimmed = np.pad(now, 1)
        bend = (
            np.diff(rimmed, 2, axis=1)[1:-1] / dx**2 + np.diff(rimmed, 2, axis=0)[:, 1:-1] / dy**2
        )
        earlier, now = now, 2 * now - earlier + (250 * tick) ** 2 * bend
    surface.step(40 * tick)
    assert_allclose(surface.heights, now * np.exp(-2 * 40 * tick), rtol=0, atol=1e-12)


def test_a_dent_is_smooth_and_round_and_where_it_was_put():
    surface = Surface((200, 300), (100, 60))
    surface.disturb([(-90, 40), (1e308, 0)], depth=2, radius=30)
    y, z = np.meshgrid(np.arange(-99, 100, 2), np.arange(-147.5, 150, 5))
    assert_allclose(
        surface.heights,
        -2 * np.maximum(1 - ((y + 90) ** 2 + (z - 40) ** 2) / 900, 0) ** 2,
        atol=1e-12,
    )


def test_a_ring_spreads_at_the_waves_speed():
    surface = Surface((400, 400), (201, 201), speed=120, damping=0)
    surface.disturb((0, 0), radius=16)
    surface.step(1)
    for line in np.abs([surface.heights[100, 100:], surface.heights[100:, 100]]):  # of 2 cm cells
        assert abs(2 * line.argmax() - 120) < 16
        assert line[(120 + 2 * 16) // 2 :].max() < line.max() / 100


def test_ripples_decay_at_the_damping_rate_and_end_at_zero():
    surface = disturbed(damping=1.5)
    sizes = np.sqrt((surface.bake(240, 1 / 30).reshape(4, -1) ** 2).mean(axis=1))  # of 2 s each
    assert_allclose(np.log(sizes[1:-1] / sizes[2:]), 3, atol=0.3)
    surface.step(60)
    assert np.abs(surface.heights).max() < 1e-25


@pytest.mark.parametrize("damping", [3, 10, 100, 1000])
def test_more_damping_does_not_make_a_dent_linger(damping):
    assert np.abs(disturbed(damping=damping).bake(1, 5)).max() < 1e-5


@given(st.floats(1, 3000), st.floats(0, 1000), st.floats(0, 0.5))
def test_any_speed_damping_and_time_step_are_stable(speed, damping, dt):
    surface = disturbed(speed=speed, damping=damping)
    energy = (surface.heights**2).sum()
    assert (surface.bake(4, dt) ** 2).sum(axis=(1, 2)).max() < 6 * energy


def test_the_result_does_not_depend_on_the_frame_rate_or_on_pickling():
    slow, fast = disturbed(speed=400), disturbed(speed=400)
    slow.step(1)
    fast.bake(70, 1 / 144)
    fast = pickle.loads(pickle.dumps(fast))
    assert bits(fast.bake(74, 1 / 144)[-1]) == bits(slow.heights)


def test_bodies_leave_dents_where_they_cross_their_own_portal():
    wall = Transforms((500, 0, 0), (0, 90, 0))
    listed = [Portal.mirror(Transforms((-900, 0, 0)), (200, 300)), Portal.mirror(wall, (200, 300))]
    start = [wall.apply((10, 45, -95)), wall.apply((10, -55, 5)), (-890, 5, 5)]
    step = portals.advance(listed, start, [(0, -100, 0), (0, -300, 0), (-100, 0, 0)], 1)
    surface = Surface((200, 300), (20, 30))
    surface.splash(listed[1], step.events, index=1, depth=2)
    assert len(step.events) == 3
    assert_allclose(surface.heights[[5, 15, 15], [14, 4, 10]], [-2, -6, 0])


DOOR = Portal(Transforms((0, 0, 0)), Transforms((5000, 0, 0), (20, 90, 10)), (200, 300))


def splashed(portal, listed, start=(10, 45, -95), **options):
    surface = Surface((200, 300), (20, 30))
    surface.splash(portal, portals.advance(listed, start, (-100, 0, 0), 1).events, **options)
    return surface.heights


@pytest.mark.parametrize(
    "entry",
    [
        Transforms((-3000, 0, 0)),
        Transforms((-0.1, 0, 0)),
        Transforms((0, 150, 0)),
        Transforms((0, 0, 0), (0, 180, 0)),
    ],
    ids=["behind", "just behind", "beside", "back to back"],
)
def test_without_an_index_only_the_portal_that_was_crossed_is_dented(entry):
    other = DOOR.replace(entry=entry)
    for listed in [DOOR, other], [other, DOOR]:
        assert not splashed(other, listed).any()
        assert splashed(DOOR, listed)[5, 14] == -1


def test_a_wrong_index_warns_and_dents_nothing():
    other = DOOR.replace(entry=Transforms((-3000, 0, 0)))
    with pytest.warns(UserWarning, match="index=1 lie outside"):
        assert not splashed(other, [other, DOOR], index=1).any()


def test_overlapping_openings_need_an_index():
    hatch, starts = DOOR.replace(size=(50, 50)), [(10, 5, 5), (10, 45, -95)]
    with pytest.warns(UserWarning, match=r"portals \[0, 1\].*index="):
        splashed(DOOR, [hatch, DOOR], starts)
    assert splashed(DOOR, [hatch, DOOR], starts, index=1)[[15, 5], [10, 14]].tolist() == [0, -1]
    assert splashed(hatch, [hatch, DOOR], starts)[[15, 5], [10, 14]].tolist() == [-1, 0]


def test_the_rim_of_a_far_and_turned_opening_counts():
    wall = Transforms((3e7, -2e7, 1e6), (31, 47, 11))
    door = DOOR.replace(entry=wall)
    way = wall.apply((-1e5, 0, 0)) - wall.location
    events = portals.advance(door, wall.apply((5e4, 99.999999, 5)), way, 1).events
    surface = Surface((200, 300), (20, 30))
    surface.splash(door, events)
    assert surface.heights[15, 19] < -1


@pytest.mark.parametrize(("is_mirror", "column"), [(False, 5), (True, 14)])
def test_a_body_raises_a_bulge_where_it_comes_out(is_mirror, column):
    """A portal turns what it carries half round, so a Y of 45 comes out at -45."""
    door = DOOR.replace(is_mirror=is_mirror)
    heights = splashed(door, door, side="exit", depth=2)
    assert heights[5, column] == pytest.approx(2) == heights.max()
