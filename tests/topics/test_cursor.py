import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from directive import Camera, screen
from directive.cursor import Direction, Tracker

from ..support.helpers import cloud

pytestmark = pytest.mark.usefixtures("isa")

CAMERA, AHEAD, BEHIND = Camera(), (1000, 0, 0), (-1000, 0, 0)
NONE, UP, RIGHT, DOWN, LEFT = Direction
BEARINGS = {UP: 0, RIGHT: 90, DOWN: 180, LEFT: 270}


def at(bearing, radius=200):
    """A cursor that lies this many degrees clockwise from above the screen's centre."""
    return 960 + radius * np.sin(np.radians(bearing)), 540 - radius * np.cos(np.radians(bearing))


def recording(**options):
    log = []
    actions = {
        f"on_{way.name.lower()}": lambda node, way=way: log.append((way, node)) for way in BEARINGS
    }
    return Tracker(**options, **actions), log


def test_the_first_valid_sample_fires_and_a_repeat_does_not():
    tracker, log = recording()
    assert tracker.update(CAMERA, AHEAD, at(0, radius=2)).direction is NONE
    assert tracker.update(CAMERA, BEHIND, at(0)).direction is NONE
    updates = [tracker.update(CAMERA, AHEAD, at(bearing)) for bearing in (0, 10, 90, 180, 181, 270)]
    assert [update.direction for update in updates] == [UP, UP, RIGHT, DOWN, DOWN, LEFT]
    assert [update.changed for update in updates] == [True, False, True, True, False, True]
    assert log == [(UP, 0), (RIGHT, 0), (DOWN, 0), (LEFT, 0)]


@pytest.mark.parametrize(
    ("x", "y", "want"), [(9, 9, RIGHT), (9, -9, RIGHT), (-9, 9, LEFT), (-9, -9, LEFT)]
)
def test_horizontal_wins_a_tie(x, y, want):
    assert Tracker().update(CAMERA, AHEAD, (960 + x, 540 + y)).direction is want


def test_without_hysteresis_a_direction_holds_as_far_as_the_diagonal():
    tracker = Tracker(hysteresis=0)
    cursors = (960, 440), (1060, 440), (1061, 440)
    assert [tracker.update(CAMERA, AHEAD, cursor).direction for cursor in cursors] == [
        UP,
        UP,
        RIGHT,
    ]


def test_jitter_across_a_diagonal_fires_once():
    tracker, log = recording()
    for bearing in 45 + cloud(200, reach=4.9):
        tracker.update(CAMERA, AHEAD, at(bearing))
    assert len(log) == 1


def test_the_dead_zone_and_a_node_out_of_view_keep_the_direction():
    tracker, log = recording(dead_zone=30)
    tracker.update(CAMERA, AHEAD, at(90))
    for node, cursor in (
        (AHEAD, at(270, 29)),
        (BEHIND, at(270)),
        ((100, 900, 0), at(270)),
        ((np.nan, 0, 0), at(270)),
    ):
        assert tracker.update(CAMERA, node, cursor).direction is RIGHT
    assert tracker.update(CAMERA, AHEAD, at(270, 31)).direction is LEFT
    assert log == [(RIGHT, 0), (LEFT, 0)]


@given(st.floats(0, 45), st.integers(0, 99))
def test_many_nodes_follow_the_rule_in_angles(hysteresis, seed):
    tracker, log = recording(hysteresis=hysteresis, dead_zone=100)
    nodes = np.add(AHEAD, cloud(13, 3, seed=seed, reach=700))
    seen, want, fired = screen.project(CAMERA, nodes), [NONE] * 13, []
    for cursor in np.add((960, 540), cloud(8, 2, seed=seed + 1, reach=600)):
        for node in np.flatnonzero(seen.on_screen):
            x, y = cursor - seen.position[node]
            off = {
                way: abs((np.degrees(np.arctan2(x, -y)) - axis + 180) % 360 - 180)
                for way, axis in BEARINGS.items()
            }
            if np.hypot(x, y) > 100 and off.get(want[node], 999) > 45 + hysteresis:
                want[node] = min(off, key=off.get)
                fired.append((want[node], node))
        assert tracker.update(CAMERA, nodes, cursor).direction.tolist() == want
    assert log == fired


def test_a_sequence_of_cameras_is_that_many_updates():
    cameras, nodes, cursors = (
        Camera(cloud(20, 3, reach=300)),
        np.add(AHEAD, cloud(5, 3, reach=400)),
        cloud(20, 2, reach=1500),
    )
    (whole, whole_log), (single, log) = recording(), recording()
    film = whole.update(cameras, nodes, cursors)
    assert film.direction.tolist() == [
        single.update(camera, nodes, cursor).direction.tolist()
        for camera, cursor in zip(cameras, cursors, strict=True)
    ]
    assert whole_log == log
    assert film.changed.sum() == len(log)


def test_a_tracker_pickles_resets_and_survives_bad_input():
    tracker = Tracker(show_cursor=False)
    tracker.update(CAMERA, [AHEAD], at(90)).direction[:] = LEFT
    for points, cursor in ([AHEAD], (np.nan, 0)), ([AHEAD] * 2, at(0)):
        with pytest.raises(
            ValueError, match=r"cursor must be finite|the 1 nodes of the last update"
        ):
            tracker.update(CAMERA, points, cursor)
    copy = pickle.loads(pickle.dumps(tracker))
    assert (copy.update(CAMERA, AHEAD, at(42)).direction, copy.show_cursor) == (RIGHT, False)
    tracker.reset()
    assert tracker.update(CAMERA, [AHEAD] * 2, at(42)).direction.tolist() == [UP, UP]


def test_an_action_that_raises_costs_the_other_nodes_nothing():
    fired = []
    tracker = Tracker(on_left=lambda node: fired.append(1 // node))
    with pytest.raises(ZeroDivisionError):
        tracker.update(CAMERA, [AHEAD] * 3, at(270))
    assert not tracker.update(CAMERA, [AHEAD] * 3, at(270)).changed.any()
    assert fired == [1, 0]
