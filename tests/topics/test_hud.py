"""The HUD beyond one frame's markers: insets, directions, fly-throughs and decluttering."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import Camera, screen

from ..support.helpers import bits, cloud

pytestmark = pytest.mark.usefixtures("isa")
WIDE = Camera((5, 6, 7), (10, 20, 30), viewport=(3440, 1440))


@pytest.mark.parametrize("camera", [WIDE, WIDE.replace(ortho_width=9000)])
@pytest.mark.parametrize("clamp_visible", [False, True])
@pytest.mark.parametrize(
    ("inset", "half"),
    [
        ({"margin": 40}, (1508, 608)),
        ({"margin": (0, 100)}, (1548, 548)),
        ({"safe_aspect": 16 / 9}, (1152, 648)),
        ({"safe_aspect": 16 / 9, "margin": 48}, (1104, 600)),
        ({"safe_aspect": 4}, (1548, 648)),
    ],
)
def test_markers_keep_their_bearing_on_the_inset_rectangle(camera, clamp_visible, inset, half):
    points, center = cloud(3000, 3), np.array([1720, 720])
    plain = screen.indicators(camera, points, 1.0)
    way = plain.position - center
    reach = (np.abs(way) / half).max(axis=1, keepdims=True)
    stays = plain.on_screen & ((reach[:, 0] <= 1) | (not clamp_visible))

    got = screen.indicators(camera, points, clamp_visible=clamp_visible, **inset)
    assert_allclose(got.position, center + np.where(stays[:, None], way, way / reach), atol=1e-9)
    assert_allclose(
        got.angle, np.where(stays, 0, np.degrees(np.arctan2(*way.T[::-1])) + 90), atol=1e-9
    )
    assert_array_equal(got.on_screen, plain.on_screen)


def test_a_direction_is_a_target_infinitely_far_away():
    cameras, directions = Camera(cloud(4, 3), cloud(4, 3)), cloud(200, 3)
    got, far = (
        screen.direction_indicators(cameras, 1e-200 * directions, margin=9),
        screen.indicators(cameras, 1e15 * directions, margin=9),
    )
    assert_allclose(got.position, far.position, atol=1e-6)
    assert_array_equal(got.on_screen, far.on_screen)
    assert not screen.direction_indicators(
        cameras.replace(ortho_width=500), directions
    ).on_screen.any()
    assert np.isnan(screen.direction_indicators(WIDE, (0, 0, 0)).position).all()


@pytest.mark.parametrize("rotation", [(0, 25, 0), (-30, 25, 50), (-90, 25, 0), (90, 25, 0)])
def test_a_compass_marker_goes_by_bearing(rotation):
    bearings = np.arange(-80, 270, 10)
    directions = dv.quat.rotate(dv.quat.from_rotator(dv.Rotator(yaw=bearings + 25)), (1, 0, 0.4))
    markers = screen.direction_indicators(Camera(rotation=rotation), directions, compass=True)
    assert_allclose(markers.angle, bearings, atol=1e-10)
    assert_allclose((np.abs(markers.position - (960, 540)) / (864, 486)).max(axis=1), 1)


def test_a_fly_through_passes_its_keys_and_holds_beyond_them():
    keys = Camera(
        [(0, 0, 0), (100, 0, 0), (100, 900, 0)],
        dv.Rotator(yaw=[170, -170, -80]),
        fov=[90, 70, 70],
        near=3,
    )
    film = Camera.from_keys(keys, [1, 2, 5], [0, 1, 1.5, 2, 3, 5, 9])
    assert film.location[:, :2].tolist() == [
        [0, 0],
        [0, 0],
        [50, 0],
        [100, 0],
        [100, 300],
        [100, 900],
        [100, 900],
    ]
    assert_allclose(
        dv.quat.to_rotator(film.rotation)[:, 1] % 360, [170, 170, 180, 190, 220, 280, 280]
    )
    assert (film.fov.tolist(), film.near) == ([90, 90, 80, 70, 70, 70, 70], 3)

    targets = cloud(7, 3)
    markers = screen.indicators(film, targets)
    assert bits(markers.position[4]) == bits(
        screen.indicators(Camera.from_keys(keys, [1, 2, 5], 3), targets).position
    )


def test_two_keys_at_one_time_are_a_cut_and_one_key_stands_still():
    keys = Camera([(0, 0, 0), (10, 0, 0), (500, 0, 0), (510, 0, 0)])
    assert Camera.from_keys(keys, [0, 1, 1, 2], [0.5, 1, 1.5]).location[:, 0].tolist() == [
        5,
        500,
        505,
    ]
    assert len(Camera.from_keys(Camera(), [0], [1, 2])) == 2
    assert len(Camera.from_keys(keys, range(4), [])) == 0


def merged_by_brute_force(pixels, spacing, priority):
    leader, survivors = np.full(len(pixels), -1), []
    for i in sorted(range(len(pixels)), key=lambda i: -priority[i]):
        near = [k for k in survivors if ((pixels[k] - pixels[i]) ** 2).sum() < spacing**2]
        leader[i] = near[0] if near else i
        survivors += [] if near else [i]
    return leader


@given(st.integers(1, 60), st.sampled_from([0.5, 5, 30, 500]), st.integers(0, 99))
def test_decluttering_is_greedy_by_priority_frame_by_frame(count, spacing, seed):
    pixels, priority = (
        cloud(3, count, 2, seed=seed, reach=40).round(),
        cloud(3, count, seed=seed, reach=2).round(),
    )
    merged = screen.declutter(pixels, spacing, priority=priority)
    for frame in range(3):
        leader = merged_by_brute_force(pixels[frame], spacing, priority[frame])
        assert_array_equal(merged.leader[frame], leader)
        assert_array_equal(merged.count[frame], np.bincount(leader, minlength=count))
        assert_array_equal(merged.visible[frame], leader == np.arange(count))
    assert bits(screen.declutter(pixels, spacing)) == bits(
        screen.declutter(pixels, spacing, priority=np.ones(count))
    )


def test_a_crowded_border_is_thinned_until_nothing_overlaps():
    markers = screen.indicators(Camera(), cloud(500, 3))
    merged = screen.declutter(markers, 32)
    shown = markers.position[merged.visible]
    apart = np.linalg.norm(shown[:, None] - shown, axis=-1) + 99 * np.eye(len(shown))
    assert apart.min() >= 32
    assert merged.count.sum() == 500
    assert len(shown) < 200


def test_markers_that_are_not_finite_or_very_far_out():
    merged = screen.declutter(
        [(np.nan, 0), (1e308, -1e308), (1e308, -1e308), (0, np.inf)], 10, priority=[9, np.nan, 0, 9]
    )
    assert (merged.leader.tolist(), merged.count.tolist()) == ([-1, 2, 2, -1], [0, 0, 2, 0])
    assert screen.declutter(np.empty((4, 0, 2)), 10).count.shape == (4, 0)
    assert screen.declutter((5, 5), 10).count == 1


@pytest.mark.parametrize("clamp_visible", [False, True])
def test_each_side_has_its_own_margin(clamp_visible):
    points, center = cloud(3000, 3), np.array([1720, 720])
    plain = screen.indicators(WIDE, points, 1.0)
    way = plain.position - center
    reach = (way / np.where(way < 0, (-1710, -520), (1420, 680))).max(axis=1, keepdims=True)
    stays = plain.on_screen & ((reach[:, 0] <= 1) | (not clamp_visible))

    got = screen.indicators(WIDE, points, 1, clamp_visible=clamp_visible, margin=(10, 200, 300, 40))
    assert_allclose(got.position, center + np.where(stays[:, None], way, way / reach), atol=1e-9)
    even = (screen.indicators(WIDE, points, margin=each) for each in [(9, 70), (9, 70, 9, 70)])
    assert bits(next(even)) == bits(next(even))
    with pytest.raises(ValueError, match="around the middle"):
        screen.indicators(WIDE, points, margin=(0, 0, 0, 700))
