import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import directive as dv
from directive import Camera, Portal, Transforms, portals, screen

from ..support.helpers import bits, cloud

pytestmark = pytest.mark.usefixtures("isa")

ENTRY, EXIT = (
    Transforms((300, -200, 50), (10, 40, -20)),
    Transforms((9000, 700, -80), (-30, 100, 5)),
)
BOTH_KINDS = [Portal(ENTRY, EXIT, (200, 300)), Portal.mirror(ENTRY, (200, 300))]
SPOTS = ENTRY.apply(np.roll(dv.points.grid((101, 151), 2.0), 1, axis=1))  # all over the opening


def ahead(distance, size=(200, 200)):
    return Portal(Transforms((distance, 0, 0), (0, 180, 0)), EXIT, size)


@st.composite
def cameras(draw):
    """In front of the portal, and looking roughly at it."""
    rng = np.random.default_rng(draw(st.integers(0, 9999)))
    eye, target = ENTRY.apply(
        [rng.uniform((5, -300, -300), (600, 300, 300)), rng.uniform(-250, 250, 3)]
    )
    width = draw(st.sampled_from([None, None, 500]))
    return Camera.facing(
        eye,
        target,
        up=rng.normal(size=3),
        fov=rng.uniform(30, 120),
        viewport=(1600, 1000),
        ortho_width=width,
    )


def pixels_in_capture(capture, points):
    """Where on the main screen the render target shows these points, and their depths in it."""
    forward, right, up = (
        Transforms(capture.camera.location, capture.camera.rotation).apply_inverse(points).T
    )
    x, y, z, w = (np.stack([right, up, forward, np.ones_like(up)], axis=1) @ capture.projection).T
    texture = np.stack([(-x if capture.flipped else x) / w + 1, 1 - y / w], axis=1) / 2
    return capture.rect[:2] + texture * (capture.rect[2:] - capture.rect[:2]), z / w


@pytest.mark.parametrize("portal", BOTH_KINDS)
@given(camera=cameras())
def test_a_point_seen_through_the_portal_lands_on_its_own_pixel(portal, camera):
    capture, seen = portal.capture(camera), screen.project(camera, SPOTS)
    if capture.visible:
        rays = screen.unproject(camera, seen.position[seen.on_screen][::50])
        beyond = portal.map_points(SPOTS[seen.on_screen][::50] + 700 * rays.direction)
        pixels, depths = pixels_in_capture(capture, beyond)
        assert_allclose(pixels, seen.position[seen.on_screen][::50], atol=1e-6)
        assert ((depths > 0) & (depths < 1)).all()
        assert (beyond @ capture.clip_plane[:3] > capture.clip_plane[3]).all()
        assert_allclose(portal.exit.location @ capture.clip_plane[:3], capture.clip_plane[3])


@given(cameras())
def test_the_rectangle_is_the_least_around_what_is_in_view(camera):
    capture, seen = BOTH_KINDS[0].capture(camera), screen.project(camera, SPOTS)
    if not capture.visible:
        faces_it = dv.quat.rotate(camera.rotation, (1, 0, 0)) @ ENTRY.matrices()[0, :3] < 0
        assert not seen.on_screen.any() or (camera.ortho_width and not faces_it)
        return
    assert (seen.position[seen.on_screen] >= capture.rect[:2] - 1e-6).all()
    assert (seen.position[seen.on_screen] <= capture.rect[2:] + 1e-6).all()
    assert (np.abs(ENTRY.apply_inverse(capture.corners)) <= np.add((0, 100, 150), 1e-9)).all()
    nudged = capture.corners + 1e-9 * dv.quat.rotate(camera.rotation, (1, 0, 0))
    corners = screen.project(camera, nudged).position
    assert_allclose(capture.rect, [*corners.min(0), *corners.max(0)], atol=2e-3)
    assert 0 <= capture.rect[0] < capture.rect[2] <= 1600
    assert 0 <= capture.rect[1] < capture.rect[3] <= 1000


@pytest.mark.parametrize("distance", [20, 10, 5, 1e-3, 1e-12, 0])
def test_a_portal_nearer_than_the_near_plane_covers_the_screen(distance):
    capture = ahead(distance).capture(Camera(near=10))
    assert capture.visible
    assert (capture.rect.tolist(), capture.size.tolist()) == ([0, 0, 1920, 1080], [2048, 2048])
    assert_allclose(
        capture.projection, [[1, 0, 0, 0], [0, 16 / 9, 0, 0], [0, 0, 0, 1], [0, 0, 10, 0]]
    )


@pytest.mark.parametrize(
    "camera", [Camera((101, 0, 0), (0, 180, 0)), Camera(rotation=(0, 180, 0)), Camera((0, 900, 0))]
)
def test_from_behind_or_out_of_view_there_is_nothing_to_capture(camera):
    capture = ahead(100).capture(camera)
    assert (capture.visible, capture.size.tolist(), capture.corners.shape) == (
        False,
        [0, 0],
        (0, 3),
    )
    assert np.isnan(capture.rect).all()


def test_the_render_target_steps_down_a_ladder_with_distance():
    walk = Camera(np.outer([-1e6, -1501, -1500, -1499, -200], (1, 0, 0)))
    assert ahead(0).capture(walk).size[:, 0].tolist() == [32, 128, 128, 256, 1024]
    assert ahead(0).capture(walk, ladder=[100, 200]).size[:, 0].tolist() == [
        100,
        200,
        200,
        200,
        200,
    ]


def test_a_sequence_of_cameras_gives_each_ones_capture():
    film = Camera.facing(cloud(21, 3, reach=700), ENTRY.location + cloud(21, 3, seed=1, reach=400))
    whole = BOTH_KINDS[1].capture(film)
    assert 0 < whole.visible.sum() < 21
    for frame, camera in enumerate(film):
        one = BOTH_KINDS[1].capture(camera)
        for field in "visible", "rect", "projection", "size":
            assert bits(getattr(whole, field)[frame]) == bits(getattr(one, field))
        assert bits(whole.corners[frame, : len(one.corners)]) == bits(one.corners)
        assert np.isnan(whole.corners[frame, len(one.corners) :]).all()


def test_the_mesh_extends_as_far_as_the_near_plane_can_reach():
    assert ahead(0).extension(Camera(np.outer([-11, -10, -4, 0, 1], (1, 0, 0)))).tolist() == [
        0,
        0,
        6,
        10,
        0,
    ]
    deepest = portals.mesh_depth(Camera())
    assert_allclose(deepest, 10 * np.linalg.norm([1, 1, 9 / 16]))
    reached = ahead(0).extension(Camera(rotation=cloud(20_000, 3, reach=180))).max()
    assert 0.999 * deepest < reached <= deepest
