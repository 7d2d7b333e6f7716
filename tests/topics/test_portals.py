import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import Portal, Transforms, portals

from ..reference import twins
from ..support.helpers import cloud, rotators, vectors

pytestmark = pytest.mark.usefixtures("isa")

poses = st.builds(Transforms, vectors, rotators)
doors = st.builds(Portal, poses, poses, st.just((200, 300)))
mirrors = st.builds(Portal.mirror, poses, st.just((200, 300)))


def facing(yaw, *location):
    return Transforms(location, (0, yaw, 0))


DOOR = Portal(facing(0, 0, 0, 0), facing(90, 1000, 0, 0), (200, 300))
GLASS = Portal.mirror(facing(0, 0, 0, 0), (200, 300))


def matrix(portal):
    flip = np.diag([-1, 1 if portal.is_mirror else -1, 1, 1])
    entry, inverse = portal.entry.matrices(), np.eye(4)
    inverse[:3, :3] = entry[:3, :3].T  # a general inverse would lose digits far from the origin
    inverse[3, :3] = -entry[3, :3] @ inverse[:3, :3]
    return inverse @ flip @ portal.exit.matrices()


def followed_one_by_one(listed, place, velocity, dt):
    """The body afterwards, and its crossings as (portal, time)."""
    crossings, now = [], 0
    while True:
        hits = []
        for index, portal in enumerate(listed):
            start, end = portal.entry.apply_inverse([place, place + velocity * (dt - now)])
            if start[0] >= 0 > end[0]:
                share = start[0] / (start[0] - end[0])
                if (np.abs(start + share * (end - start))[1:] <= np.divide(portal.size, 2)).all():
                    hits.append((share * (dt - now), index))
        if not hits:
            return place + velocity * (dt - now), velocity, crossings
        seconds, index = min(hits)
        now, carry = now + seconds, matrix(listed[index])
        place, velocity = (
            (place + velocity * seconds) @ carry[:3, :3] + carry[3, :3],
            velocity @ carry[:3, :3],
        )
        crossings.append((index, now))


@given(doors | mirrors, poses)
def test_the_map_is_the_exit_after_a_half_turn_after_the_entrys_inverse(portal, pose):
    carry, points = matrix(portal), cloud(5, 3)
    assert_allclose(portal.map_points(points), points @ carry[:3, :3] + carry[3, :3], atol=1e-8)
    assert_allclose(portal.map_vectors(points), points @ carry[:3, :3], atol=1e-9)
    proper = np.diag([1, -1 if portal.is_mirror else 1, 1, 1])
    assert_allclose(
        portal.map_transforms(pose).matrices(), proper @ pose.matrices() @ carry, atol=1e-8
    )


@given(doors | mirrors, poses)
def test_there_and_back_is_the_identity(portal, pose):
    back, pose = portal.reversed(), pose.replace(scale=(1, 2, 3))
    assert_allclose(
        back.map_transforms(portal.map_transforms(pose)).matrices(), pose.matrices(), atol=1e-8
    )
    camera = dv.Camera(pose.location, pose.rotation, fov=50)
    assert_allclose(back.map_camera(portal.map_camera(camera))._eyes, camera._eyes, atol=1e-8)


def test_a_fast_body_neither_tunnels_nor_leaves_sideways():
    step = portals.advance([DOOR], (50, 10, 0), (-12000, 0, 0), 1 / 60, rotation=(0, 180, 0))
    assert_allclose(step.location, (1010, 150, 0))
    assert step.velocity.tolist() == [0, 12000, 0]
    assert_allclose(dv.quat.to_rotator(step.rotation), (0, 90, 0), atol=1e-12)
    assert (step.crossings, step.mirrored, step.events.body.tolist()) == (1, False, [0])
    assert_allclose(step.events.time, [50 / 12000])
    assert_allclose(step.events.location, [(0, 10, 0)], atol=1e-12)


@pytest.mark.parametrize(
    ("start", "velocity", "crossings"),
    [
        ((50, 100, -150), -100, 1),
        ((50, 100.001, 0), -100, 0),
        ((50, 0, 150.001), -100, 0),
        ((-50, 0, 0), 100, 0),
        ((-1e-6, 0, 0), -100, 0),
        ((100, 0, 0), -100, 0),
        ((0, 0, 0), -100, 1),
        ((0, 0, 0), 0, 0),
        ((0, 0, 0), 100, 0),
        ((1e30, 0, 0), -2e30, 1),
    ],
)
def test_only_the_front_of_the_opening_is_entered(start, velocity, crossings):
    assert portals.advance(DOOR, start, (velocity, 0, 0), 1).crossings == crossings


@given(doors)
def test_a_body_that_stops_on_the_plane_goes_through_in_the_next_step(portal):
    spots = np.insert(cloud(50, 2, reach=90), 0, 30, axis=1)
    start, velocity = portal.entry.apply(spots), -30 * portal.entry.matrices()[0, :3]
    first = portals.advance(portal, start, velocity, 1)
    second = portals.advance(portal, first.location, first.velocity, 1)
    assert (first.crossings.max(), second.crossings.min()) == (0, 1)


@pytest.mark.parametrize("far", [0, 1e4, 1e9])
def test_a_step_too_short_for_float32_to_see_still_crosses(far):
    entries = Transforms(cloud(9, 3, reach=1000 + far), cloud(9, 3, seed=1))
    listed = [Portal(entry, Transforms((0, 0, -1e6 - 9 * far)), (9, 9)) for entry in entries]
    hair = 1e-9 * (1000 + far)
    spots = cloud(99, 1, 3, seed=2, reach=4) * (0, 1, 1)
    start, end = (entries.apply(spots + np.array([x, 0, 0])) for x in (hair, -hair))
    step = portals.advance(listed, start, end - start, 1.0)
    assert step.events.portal.tolist() == list(range(9)) * 99


@pytest.mark.parametrize("far", [0, 1e7])
def test_a_crowd_matches_its_bodies_followed_one_by_one(far):
    ends = Transforms(far + cloud(5, 2, 3, reach=300), cloud(5, 2, 3, seed=1))
    listed = [Portal(entry, exit, (500, 400)) for entry, exit in ends[1:]] + [
        Portal.mirror(ends[0, 0], (600, 600))
    ]
    start, velocity = far + cloud(150, 3, seed=2, reach=400), cloud(150, 3, seed=3, reach=900)
    step = portals.advance(listed, start, velocity, 1.0, max_crossings=1000)
    assert step.crossings.max() > 2
    assert_allclose(
        np.linalg.norm(step.velocity, axis=1), np.linalg.norm(velocity, axis=1), rtol=1e-13
    )
    for body in range(150):
        place, pace, crossings = followed_one_by_one(listed, start[body], velocity[body], 1.0)
        own = step.events.body == body
        assert_allclose(
            [step.location[body], step.velocity[body]], [place, pace], rtol=0, atol=1e-5
        )
        assert_allclose(
            np.column_stack([step.events.portal[own], step.events.time[own]]),
            np.reshape(crossings, (-1, 2)),
            atol=1e-8,
        )
        assert (step.crossings[body], step.mirrored[body]) == (
            len(crossings),
            sum(i == 4 for i, _ in crossings) % 2,
        )


@given(poses)
def test_a_two_sided_mirror_does_not_trap_a_body(pose):
    sides = [Portal.mirror(side, (200, 300)) for side in (pose, facing(180, 0, 0, 0).then(pose))]
    step = portals.advance(sides, pose.apply((50, 10, 0)), -400 * pose.matrices()[0, :3], 0.5)
    assert (step.crossings, step.mirrored) == (1, True)
    assert_allclose(pose.apply_inverse(step.location), (150, 10, 0), atol=1e-8)


def test_a_body_that_hits_the_very_corner_of_two_mirrors_passes_both():
    step = portals.advance(
        [GLASS, Portal.mirror(facing(90, 0, 0, 0), (200, 300))], (10, 10, 0), (-30, -30, 0), 1
    )
    assert step.crossings == 2
    assert_allclose(step.location, (20, 20, 0))


def test_at_the_limit_a_body_waits_at_the_opening():
    loop = Portal(facing(0, 0, 0, 0), facing(180, 10, 0, 0), (200, 300))
    step = portals.advance(loop, (5, 0, 0), (-1e6, 0, 0), 1)
    assert (step.crossings, len(step.events), step.velocity.tolist()) == (16, 16, [-1e6, 0, 0])
    assert_allclose(step.location, 0, atol=1e-9)
    assert portals.advance(loop, step.location, (-15, 0, 0), 1).crossings == 2
    assert portals.advance(loop, (5, 0, 0), (-15, 0, 0), 1, max_crossings=0).location.tolist() == [
        0,
        0,
        0,
    ]


def test_a_long_corridor_fits_inside_a_small_room():
    """The room spans x = 0 to 200. Its doors lead to a corridor of 3000 cm, far off to the side."""
    way_in = Portal(facing(180, 0, 0, 0), facing(90, 0, 50_000, 0), (200, 300))
    way_out = Portal(facing(-90, 0, 53_000, 0), facing(0, 200, 0, 0), (200, 300))
    listed = [way_in, way_out, way_in.reversed(), way_out.reversed()]
    place, velocity, passed = (-100, 30, 0), (400, 0, 0), []
    for _ in range(8 * 60):
        step = portals.advance(listed, place, velocity, 1 / 60)
        place, velocity, passed = step.location, step.velocity, passed + step.events.portal.tolist()
    assert_allclose(place, (300, 30, 0), atol=1e-6)  # 3200 cm of walking later
    back = portals.advance(listed, place, -velocity, 8)
    assert_allclose(back.location, (-100, 30, 0), atol=1e-6)
    assert passed + back.events.portal.tolist() == [0, 1, 3, 2]


def test_balls_bounce_and_cross_under_the_callers_gravity():
    """A yard with a portal at either end is endless, so the balls move as they would on a plain."""
    ends = Portal(facing(180, 500, 0, 0), facing(0, -500, 0, 0), (1e4, 1e4))
    start, launch = np.abs(cloud(200, 3, reach=400)), cloud(200, 3, seed=1, reach=900)

    def play(listed):
        place, velocity, crossings = start, launch, 0
        for _ in range(150):
            step = portals.advance(listed, place, velocity - (0, 0, 980 / 50), 1 / 50)
            place, velocity, crossings = step.location, step.velocity, crossings + step.crossings
            velocity[(place[:, 2] < 0) & (velocity[:, 2] < 0), 2] *= -0.8
        return place, crossings

    (place, crossings), (free, _) = play([ends, ends.reversed()]), play([])
    laps = np.round(free[:, 0] / 1000)
    assert_allclose(place, free - np.outer(laps, (1000, 0, 0)), atol=1e-8)
    assert_array_equal(crossings, np.abs(laps))
    assert crossings.max() == 3


def test_walking_through_a_mirror_flips_the_controls_and_twice_restores_them():
    step = portals.advance(GLASS, [(50, 0, 0), (500, 0, 0)], (-80, 60, 0), 1, rotation=(0, 150, 0))
    assert (step.location[0].tolist(), step.velocity[0].tolist()) == ([30, 60, 0], [80, 60, 0])
    assert_allclose(dv.quat.to_rotator(step.rotation), [(0, 30, 0), (0, 150, 0)], atol=1e-12)
    assert (step.mirrored.tolist(), step.handedness.tolist()) == ([True, False], [-1, 1])
    # With the flip, strafing right goes where it would have gone in the reflection.
    right = step.handedness[0] * dv.quat.rotate(step.rotation[0], (0, 1, 0))
    assert_allclose(right, GLASS.map_vectors(twins.axes((0, 150, 0))[1]), atol=1e-15)
    again = portals.advance(GLASS, step.location, -step.velocity, 1, mirrored=step.mirrored)
    assert again.mirrored.tolist() == [False, False]
    assert step.mirrored[0]


@pytest.mark.parametrize(
    ("view", "want"),
    [
        ({}, [1, 1, 1, 0]),
        ({"through": DOOR}, [1, 1, 1, 0]),
        ({"through": GLASS}, [0, 1, 0, 1]),
        ({"through": GLASS, "show_viewer": True}, [1, 1, 0, 1]),
        ({"mirrored": True}, [1, 1, 0, 1]),
        ({"mirrored": True, "through": GLASS}, [0, 1, 1, 0]),
    ],
)
def test_actors_exist_on_their_own_side_of_a_mirror(view, want):
    assert (
        portals.visible_actors(["both", "both", "real", "mirrored"], viewer=0, **view).tolist()
        == want
    )


def test_bodies_keep_their_shape_and_a_bad_one_spoils_only_itself():
    start = np.full((2, 3, 3), 50.0)
    start[1, 1, 2] = np.inf
    step = portals.advance(DOOR, start, (-100, 0, 0), 1)
    assert step.crossings.tolist() == [[1, 1, 1], [1, 0, 1]]
    assert np.isnan(step.location).all(axis=-1).tolist() == (step.crossings == 0).tolist()
    assert (step.events.body.tolist(), step.rotation, start[0, 0, 0]) == ([0, 1, 2, 3, 5], None, 50)
    assert portals.advance(DOOR, [], [], 1).location.shape == (0, 3)


def test_a_portal_is_a_value():
    assert (
        pickle.loads(pickle.dumps(GLASS)) == GLASS == GLASS.reversed() != GLASS.replace(size=(1, 1))
    )
    assert DOOR.reversed().reversed() == DOOR
    assert repr(DOOR) == "<Portal from (0, 0, 0) to (1000, 0, 0), 200 by 300>"
