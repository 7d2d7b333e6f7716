import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv

from ..reference import twins
from ..support.helpers import LENGTHS, bits, cloud, parts, rotators, vectors

pytestmark = pytest.mark.usefixtures("isa")

POSE = {"location": (10, -20, 28), "rotation": (-20, 130, 15)}
CAMERAS = {
    "default": {},
    "narrow": {**POSE, "fov": 35},
    "wide": {**POSE, "fov": 150, "viewport": (3440, 1440)},
    "portrait": {**POSE, "viewport": (721, 1280), "aspect": 4 / 3},
    "horizontal": {**POSE, "viewport": (1000, 1000), "aspect": None},
    "orthographic": {**POSE, "ortho_width": 12_000, "viewport": (800, 600)},
}
each_camera = pytest.mark.parametrize("camera", CAMERAS.values(), ids=CAMERAS)


def matches(result, want):
    for got, expected in zip(parts(result), want, strict=True):
        assert got.shape == np.shape(expected)
        assert_allclose(got, expected, rtol=1e-9, atol=1e-9)


@each_camera
def test_project_matches_its_twin(camera):
    for count in LENGTHS:
        points = cloud(count, 3)
        matches(dv.screen.project(dv.Camera(**camera), points), twins.project(points, **camera))


@each_camera
@pytest.mark.parametrize("clamp_visible", [False, True])
@pytest.mark.parametrize("edge", [0, 0.35, 0.9, 1])
def test_indicators_match_their_twin(camera, edge, clamp_visible):
    for count in LENGTHS:
        points = cloud(count, 3)
        got = dv.screen.indicators(dv.Camera(**camera), points, edge, clamp_visible=clamp_visible)
        matches(got, twins.indicators(points, edge, clamp_visible, **camera))


@pytest.mark.parametrize(
    ("point", "position", "angle"),
    [
        ((-100, 0, 0), (960, 1026), 180),  # no ghost marker for a target behind
        ((-100, 50, 0), (1203, 1026), 153.43),  # and none mirrored
        ((100, 200, 112.5), (1824, 54), 60.64),
        ((100, -200, 112.5), (96, 54), -60.64),
        ((0, 100, 0), (1824, 540), 90),
        ((0, -100, 0), (96, 540), 270),
        ((-0.0, -100, -0.0), (96, 540), 270),
        ((0, 0, 100), (960, 54), 0),
        ((0, 0, 0), (960, 1026), 180),  # at the camera
        ((-100, 0, 100), (960, 1026), 180),  # the one jump
    ],
)
def test_known_edge_markers(point, position, angle):
    got = dv.screen.indicators(dv.Camera(), point)
    assert got.position.tolist() == list(position)
    assert got.angle == pytest.approx(angle, abs=0 if angle % 90 == 0 else 0.005)
    assert not got.on_screen


@pytest.mark.parametrize("scale", [2.0**-900, 2.0**1009])
def test_only_the_direction_matters_at_any_distance(scale):
    camera, points = dv.Camera(rotation=(10, 20, 30)), cloud(300, 3)
    assert bits(dv.screen.indicators(camera, points * scale)) == bits(
        dv.screen.indicators(camera, points)
    )
    assert dv.screen.project(dv.Camera(), (8 * scale, scale, 0)).position.tolist() == [1080, 540]


def test_the_angle_of_view_is_at_least_the_engines():
    got = dv.screen.project(dv.Camera(fov=[1e-305, 0.001]), (1e6, 1, 0)).position
    assert_allclose(got[:, 0], 960 + 960e-6 / np.tan(np.radians(0.0005)))


def test_an_angle_never_rounds_to_minus_90():
    assert -90 < dv.screen.indicators(dv.Camera(), (0, -100, 1e-20)).angle < -89.999


def test_a_level_target_never_jumps_when_visible_markers_are_clamped():
    sweep = dv.points.arc(3601, 1000, arc_angle=360)
    position = dv.screen.indicators(dv.Camera(), sweep, clamp_visible=True).position
    assert np.linalg.norm(np.diff(position, axis=0), axis=1).max() <= 4


@pytest.mark.parametrize("yaw", [0, 90, 180, -90])
@pytest.mark.parametrize(
    ("point", "pixel"),
    [((100, 100, 0), (1920, 540)), ((100, -100, 56.25), (0, 0)), ((3, 0, -1.6875), (960, 1080))],
)
def test_the_border_is_on_screen(point, pixel, yaw):
    camera, world = dv.Camera(rotation=(0, yaw, 0)), point @ twins.axes((0, yaw, 0)).round()
    for seen in dv.screen.project(camera, world), dv.screen.indicators(camera, world):
        assert seen.on_screen
        assert seen.position.tolist() == list(pixel)


@pytest.mark.parametrize("ortho_width", [None, 500])
@pytest.mark.parametrize("clamp_visible", [False, True])
def test_straight_ahead_is_on_screen_even_inside_the_near_plane(ortho_width, clamp_visible):
    camera = dv.Camera(ortho_width=ortho_width)
    got = dv.screen.indicators(
        camera, [(1, 0, 0), (0, 0, 0), (-1, 0, 0)], clamp_visible=clamp_visible
    )
    matches(got, ([(960, 540), (960, 1026), (960, 1026)], [0, 180, 180], [True, False, False]))
    seen = dv.screen.project(camera, [(1, 0, 0), (0, 0, 0), (-1, 0, 0)])
    matches(seen, ([(960, 540), (np.nan,) * 2, (np.nan,) * 2], [1, 0, -1], [True, False, False]))


@given(vectors, rotators, st.floats(1, 179), st.floats(0, 1), st.integers(0, 99))
def test_markers_are_the_projection_or_lie_on_the_edge(location, rotator, fov, edge, seed):
    camera, points = dv.Camera(location, rotator, fov=fov), cloud(200, 3, seed=seed, reach=2e5)
    got, seen = dv.screen.indicators(camera, points, edge), dv.screen.project(camera, points)
    on = seen.on_screen
    assert_array_equal(got.on_screen, on)
    assert_array_equal(got.position[on], seen.position[on])
    assert not got.angle[on].any()
    assert np.all((got.position >= 0) & (got.position <= (1920, 1080)))
    assert np.all((got.angle > -90) & (got.angle <= 270))
    offset = got.position[~on] - (960, 540)
    assert_allclose(np.abs(offset / (960, 540)).max(axis=1), edge, atol=1e-12)
    heading = np.radians(got.angle[~on])
    along_arrow = np.hypot(*offset.T)[:, None] * np.stack([np.sin(heading), -np.cos(heading)], 1)
    assert_allclose(offset, along_arrow, atol=1e-9)


@each_camera
def test_unproject_undoes_project(camera):
    camera = dv.Camera(**camera, near=25)
    for count in LENGTHS:
        pixels = cloud(count, 2, reach=3000)
        rays = dv.screen.unproject(camera, pixels)
        assert_allclose(np.linalg.norm(rays.direction, axis=1), 1, atol=1e-15)
        assert_allclose(dv.screen.project(camera, rays.origin).depth, 25)
        for distance in 0, 5000:
            again = dv.screen.project(camera, rays.origin + distance * rays.direction)
            assert_allclose(again.position, pixels, atol=1e-8)


@pytest.mark.parametrize(
    ("function", "width"),
    [(dv.screen.project, 3), (dv.screen.indicators, 3), (dv.screen.unproject, 2)],
)
@pytest.mark.parametrize("shape", [(), (1,), (4,), (700,), (4, 1), (4, 5), (1, 5), (4, 2, 5), (0,)])
def test_many_cameras_equal_one_at_a_time(function, width, shape):
    cameras = dv.Camera(cloud(4, 3), cloud(4, 3, seed=1, reach=180), fov=[50, 70, 90, 110])
    points = cloud(*shape, width, seed=2)
    got = parts(function(cameras, points))
    for frame, camera in enumerate(cameras):
        own = points[frame % len(points)] if len(shape) > 1 else points
        assert [bits(part[frame]) for part in got] == [
            bits(p) for p in parts(function(camera, own))
        ]


def test_frames_must_pair_up():
    with pytest.raises(ValueError, match=r"points must have a first axis of 2.*\(3, 5, 3\)"):
        dv.screen.project(dv.Camera(fov=[60, 90]), np.zeros((3, 5, 3)))


def test_no_cameras_give_no_frames():
    assert dv.screen.project(dv.Camera(np.empty((0, 3))), cloud(5, 3)).position.shape == (0, 5, 2)


def test_level_targets_behind_are_on_the_bottom_edge_only_up_to_its_corners():
    bearings = np.arange(-89.5, 90)  # from straight behind
    ways = np.column_stack(
        [-np.cos(np.radians(bearings)), np.sin(np.radians(bearings)), 0 * bearings]
    )
    x, y = dv.screen.indicators(dv.Camera(), 500 * ways).position.T
    is_low = np.abs(bearings) < np.degrees(np.arctan(16 / 9))
    assert (np.sign(x - 960) == np.sign(bearings)).all()
    assert y[is_low] == pytest.approx(1026)
    assert np.abs(x[~is_low] - 960) == pytest.approx(864)
    assert ((y[~is_low] > 540) & (y[~is_low] < 1026)).all()
    flat = dv.screen.indicators(dv.Camera(ortho_width=900), 500 * ways).position
    assert flat.tolist() == [[96 if bearing < 0 else 1824, 540] for bearing in bearings]


def test_a_target_behind_is_marked_in_the_upper_half_if_it_is_higher_than_far():
    behind = cloud(500, 3, reach=900) - (900, 0, 0)
    pose = dv.Transforms((70, 80, 90), (25, 110, -15))
    markers = dv.screen.indicators(dv.Camera(pose.location, pose.rotation), pose.apply(behind))
    assert ((markers.position[:, 1] < 540) == (behind[:, 2] > -behind[:, 0])).all()
