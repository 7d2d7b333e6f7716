"""A HUD over a whole flight: the camera's way, steady markers, and the audit."""

import functools
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import Camera, screen

from ..support.helpers import bits, cloud

HILLS = dv.Heightfield.fractal((129, 129), 20_000.0, 6000.0, spacing=500.0, seed=3)
WAY = dv.Spline([(4000, 5000, 0), (9000, 9000, 0), (40_000, 20_000, 900), (55_000, 58_000, 0)])
WALL = dv.Heightfield([[0, 0, 0, 1000, 0, 0, 0]] * 3, origin=(0, -500, 0), spacing=500.0)


def steps_of(film):
    return np.linalg.norm(np.diff(film.location, axis=0), axis=1)


def forward(film):
    return dv.quat.rotate(film.rotation, (1, 0, 0))


def test_a_flight_keeps_to_its_spline_at_an_even_speed_and_looks_ahead():
    film = Camera.along(WAY, 600, fov=70, viewport=(800, 600))
    engines = np.linalg.norm(np.diff(WAY.sample_points(count=600), axis=0), axis=1)
    assert np.ptp(steps_of(film)) < 0.01 * engines.mean() < np.ptp(engines) / 10
    assert WAY.closest(film.location, planar=False).distance.max() < 1e-6
    assert_allclose(film.location[[0, -1]], WAY.points[[0, -1]], atol=1e-6)
    there = WAY.transform_at(WAY.closest(film.location, planar=False).along)
    assert_allclose(forward(film), forward(there), atol=2e-3)
    assert (film.fov, film.viewport) == (70, (800, 600))


@pytest.mark.parametrize("closed", [False, True])
def test_a_flight_rises_smoothly_and_stays_on_target(closed):
    target = 30_000, 30_000, 0
    way = dv.Spline(dv.points.circle(5, 20_000.0, center=target), closed=True) if closed else WAY
    film = Camera.along(way, 600, look_at=target, ground=HILLS, clearance=800)
    flown = film[np.arange(601) % 600] if closed else film
    floor = HILLS.height_at(flown.location) + 800
    assert np.nanmin(flown.location[:, 2] - floor) >= -1e-9
    assert np.ptp(steps_of(flown)) < 0.02 * steps_of(flown).mean()
    assert_allclose(screen.project(film, target).position, [(960, 540)] * 600, atol=1e-6)

    clamped = np.fmax(way.closest(flown.location).location[:, 2], floor)
    assert np.abs(np.diff(flown.location[:, 2], 2)).max() < np.abs(np.diff(clamped, 2)).max() / 5


def test_the_climb_starts_as_far_ahead_as_asked():
    way = dv.Spline([(-9000, 0, 100), (9000, 0, 100)])
    x, _, z = Camera.along(way, 999, ground=WALL, look_ahead=4000).location.T
    assert_allclose(x[z > 100 + 1e-6][[0, -1]], (1050 - 4000, 1950 + 4000), atol=60)
    assert_allclose(z.max(), 1000, atol=10)


def test_flights_of_no_length_and_of_no_frames():
    assert len(Camera.along(WAY, 0)) == 0
    assert_array_equal(Camera.along(WAY, 1).location, WAY.points[:1])
    still = Camera.along(dv.Spline([(1500, 0, 0)]), 2, ground=WALL, clearance=5)
    assert still == Camera([(1500, 0, 1005)] * 2, [(0, 0, 0)] * 2)


def runs(flags):
    """The lengths of all but each series' first run and its last."""
    return np.concatenate([np.diff(np.flatnonzero(np.diff(series))) for series in flags.T])


@functools.cache
def crowded_flight():
    targets = HILLS.drape(32_000 + cloud(300, 2, reach=30_000), offset=200.0)
    return Camera.along(WAY, 1200, ground=HILLS, clearance=1500), targets


def test_the_documented_settings_steady_a_crowded_flight():
    markers = screen.indicators(*crowded_flight())
    plain = runs(screen.declutter(markers, 48).visible)
    steady = screen.declutter(markers, 48, hysteresis=24, hold=10)
    assert (plain <= 6).sum() > 300
    assert runs(steady.visible).min() == 10
    assert (steady.count.sum(axis=1) == 300).all()
    assert np.take_along_axis(steady.visible, steady.leader, axis=1).all()


def steadied_by_brute_force(film, spacing, hysteresis, hold):
    leaders, changed = [], {}
    for frame, pixels in enumerate(film):
        before = leaders[-1] if leaders else [-1] * len(pixels)
        placed = np.flatnonzero(np.isfinite(pixels[:, 0])).tolist()
        now, survivors, waiting = [-1] * len(pixels), [], []
        changed = {i: when for i, when in changed.items() if i in placed}
        for i in placed:
            was_merged, is_held = before[i] not in (-1, i), frame < changed.get(i, -99) + hold
            reach = spacing + hysteresis * was_merged
            near = [k for k in survivors if ((pixels[k] - pixels[i]) ** 2).sum() < reach**2]
            if near and (was_merged or not is_held):
                now[i] = near[0]
            elif was_merged and is_held and before[i] in placed:
                waiting.append(i)
            else:
                now[i] = i
                survivors.append(i)
        for i in waiting:
            now[i] = now[before[i]]
        changed |= {
            i: frame for i in placed if before[i] >= 0 and (before[i] == i) != (now[i] == i)
        }
        leaders.append(now)
    return leaders


@given(st.integers(0, 999), st.sampled_from([0, 4, 30]), st.integers(0, 5))
def test_hysteresis_and_hold_match_a_plain_loop(seed, hysteresis, hold):
    films = cloud(2, 14, 12, 2, seed=seed, reach=8).round().cumsum(axis=1)
    films[cloud(2, 14, 12, seed=seed + 1, reach=1) > 0.9] = np.nan
    merged = screen.declutter(films, 10, hysteresis=hysteresis, hold=hold)
    want = [steadied_by_brute_force(film, 10, hysteresis, hold) for film in films]
    assert merged.leader.tolist() == want


def test_the_audit_finds_what_marching_the_rays_finds():
    film, targets = crowded_flight()
    film, targets = film[::100], targets[:60]
    found = screen.audit(film, targets, ground=HILLS)
    shares = np.linspace(0, 1, 500)[:, None, None, None]
    at = film.location[:, None] * (1 - shares) + targets * shares
    least = (at[..., 2] - HILLS.height_at(at)).min(axis=0)
    is_sure = np.abs(least) > 60
    assert_array_equal(found.occluded[is_sure], least[is_sure] < 0)
    assert 0.1 < found.occluded[is_sure].mean() < 0.9 < is_sure.mean()
    assert_array_equal(found.on_screen_frames, screen.project(film, targets).on_screen.sum(axis=0))
    behind_triangles = screen.audit(film, targets, ground=HILLS.to_mesh()).occluded
    assert (behind_triangles == found.occluded)[is_sure].mean() > 0.99


def test_flickers_are_the_brief_runs_that_declutter_makes():
    film, targets = crowded_flight()
    film, rules = film[:300], {"spacing": 48, "priority": -np.arange(300) % 7}
    visible = screen.declutter(screen.indicators(film, targets, 0.8), **rules).visible
    found = screen.audit(film, targets, edge_percent=0.8, **rules)
    want = [sum(length <= 6 for length in inner_runs(each)) for each in visible.T.tolist()]
    assert found.flickers.tolist() == want
    assert sum(want) > 50
    assert not screen.audit(film, targets, hysteresis=24, hold=10, **rules).flickers.any()


def inner_runs(series):
    return [len(list(run)) for _, run in itertools.groupby(series)][1:-1]


def test_a_target_that_dips_behind_a_wall_for_a_moment_flickers():
    heights = np.array([3000] * 4 + [0] * 2 + [3000] * 9 + [0] * 8 + [3000] * 3)
    moving = np.zeros((26, 3, 3))
    moving[:, 0] = np.column_stack([np.full(26, 3000), np.zeros(26), heights])
    moving[:, 1], moving[:, 2] = (900, 0, 0), np.nan
    film = Camera([(0, 0, 300)] * 26, fov=150)
    found = screen.audit(film, moving, ground=WALL, jump=9999)
    assert_array_equal(found.occluded, np.outer(heights == 0, [True, False, False]))
    assert (found.flickers.tolist(), found.hidden_frames.tolist()) == ([1, 0, 0], [10, 0, 0])
    assert found.worst_frames.tolist() == [4, 5, *range(15, 23)]
    assert str(found).splitlines()[:2] == [
        "3 targets over 26 frames",
        "  1 hidden by the ground: 0 (10 frames)",
    ]
    assert screen.audit(film, moving, ground=WALL, brief=8).flickers[0] == 2


def test_an_orthographic_camera_sees_along_parallel_rays():
    film = Camera([(0, 0, 9000)], (-10, 0, 0), ortho_width=40_000)
    found = screen.audit(film, [(2500, 0, 0), (2500, 0, 1000)], ground=WALL)
    assert found.occluded.tolist() == [[True, False]]


def test_a_cut_and_the_screens_edge_are_jumps_and_a_fast_pan_is_none():
    pan = Camera(rotation=dv.Rotator(yaw=np.arange(-20, 20, 4)))
    assert not screen.audit(pan, [(900, 0, 0)]).jumped.any()
    cut = Camera(rotation=dv.Rotator(yaw=[0, 0.1, 0.2, 20, 20.1, 20.2]))
    assert screen.audit(cut, (900, 0, 0)).jumped[:, 0].tolist() == [0, 0, 0, 1, 0, 0]

    turn = Camera(rotation=dv.Rotator(yaw=np.arange(0.1, 360, 0.5)))
    targets = [(900, 0, 0), (0, 900, 0)]
    assert screen.audit(turn, targets).jumps.tolist() == [2, 2]
    assert screen.audit(turn, targets, clamp_visible=True).jumps.tolist() == [0, 0]


def test_a_fast_marker_that_rounds_a_corner_does_not_jump():
    spin = Camera(rotation=dv.Rotator(yaw=np.arange(60, 300, 3.0)))
    found = screen.audit(spin, cloud(30, 3, reach=99) + np.array([900, 0, 0]), clamp_visible=True)
    assert np.median(np.linalg.norm(np.diff(found.markers.position, axis=0), axis=-1)) > 24
    assert not found.jumped.any()


def test_an_audit_reports_progress_and_may_be_empty():
    (film, targets), told = crowded_flight(), []
    found = screen.audit(film[:50], targets, ground=HILLS, progress=told.append)
    assert bits(found) == bits(screen.audit(film[:50], dv.Instances(targets), ground=HILLS))
    assert told[-1] == 1
    for empty in screen.audit(film[:0], targets), screen.audit(film, targets[:0], spacing=9):
        assert len(empty.worst_frames) == empty.jumps.sum() == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: screen.audit(Camera(), [(1, 2, 3)]), "cameras must be a sequence"),
        (lambda: screen.audit(Camera(fov=[60, 70]), np.ones((3, 4, 3))), r"\(2, N, 3\)"),
        (
            lambda: screen.audit(Camera(fov=[60]), (1, 2, 3), hold=3),
            "hold must come with a spacing",
        ),
        (lambda: screen.declutter([(1, 2)], 9, hysteresis=-1), "hysteresis must"),
        (lambda: Camera.along(WAY, 9, clearance=100), "clearance must come with a ground"),
        (lambda: Camera.along(dv.Spline([]), 9), "spline must have points"),
        (lambda: Camera.along(WAY, 9, look_at=np.ones((4, 3))), "look_at must be one for all"),
        (lambda: Camera.along(WAY, 10**12), "set_size_limit"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
