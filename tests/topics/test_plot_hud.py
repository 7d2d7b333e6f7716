"""Pictures of a HUD and of its audit, and what `orbit` says when it thins."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import directive as dv

pytest.importorskip("matplotlib")
WALL = dv.Heightfield([[0, 0, 0, 1000, 0, 0, 0]] * 3, origin=(0, -500, 0), spacing=500.0)
CAMERA = dv.Camera((0, 0, 300))


def test_a_target_behind_the_ground_is_drawn_as_hidden():
    targets = [(900, 300, 100), (2900, -300, 100), (-900, 0, 0)]
    ax = dv.plot.hud(CAMERA, targets, ground=WALL)
    (hidden,) = (dots for dots in ax.collections if dots.get_label() == "hidden")
    assert_allclose(hidden.get_offsets(), dv.screen.project(CAMERA, targets[1:2]).position)
    assert "hidden" not in [dots.get_label() for dots in dv.plot.hud(CAMERA, targets).collections]


def test_the_safe_area_is_the_rectangle_of_the_edge_markers():
    wide = CAMERA.replace(viewport=(3000, 1000))
    (area,) = dv.plot.hud(wide, (), 1.0, safe_aspect=2, margin=(10, 20, 30, 140)).patches
    assert_allclose(area.get_bbox().extents, (510, 20, 2470, 860))


def test_the_marker_of_higher_priority_is_the_one_drawn():
    targets = [(900, 0, 300), (900, 20, 300)]
    ax = dv.plot.hud(CAMERA, targets, spacing=50, priority=[0, 1])
    assert_allclose(ax.texts[0].get_position(), dv.screen.project(CAMERA, targets[1]).position)


def test_an_animation_holds_its_markers_from_frame_to_frame(monkeypatch):
    moving = [[(900, 0, 0), (900, y, 0)] for y in (40, 55, 99)]
    shown = []

    def count_markers(path, draw, frames, dt):
        for frame in range(frames):
            draw(frame, ax := dv.plot.points(()))
            shown.append(len(ax.texts))

    monkeypatch.setattr("directive.plot._animation.animate", count_markers)
    for hysteresis in 0, 20:
        dv.plot.animate_hud(
            "a.gif", dv.Camera(fov=[90] * 3), moving, 1, spacing=50, hysteresis=hysteresis
        )
    assert shown == [1, 2, 2, 1, 1, 2]


def test_an_audits_picture_has_a_row_for_each_target_and_marks_its_faults():
    film = dv.Camera((0, 0, 300), dv.Rotator(yaw=[0, 0, 0, 90, 90, 0, 0, 0]))
    found = dv.screen.audit(film, [(2900, 0, 100), (900, 0, 100), (0, 900, 300)], ground=WALL)
    ax = dv.plot.audit(found)
    pixels = np.asarray(ax.images[0].get_array())
    assert pixels.shape[:2] == (3, 8)
    assert len({tuple(color) for color in pixels[:, 0]}) == 3  # hidden, in view and off screen
    assert (pixels[0, 3] == pixels[2, 0]).all()
    assert ax.lines[0].get_xydata().tolist() == [[f, n] for f in (3, 5) for n in range(3)]


def test_orbit_says_what_it_thins():
    pytest.importorskip("plotly")
    ground = dv.Heightfield(np.zeros((600, 10)))
    (note,) = dv.plot.orbit(ground, np.zeros((200_000, 3))).layout.annotations
    assert (
        note.text
        == "Showing 3,000 of the ground's 6,000 samples<br>Showing 100,000 of 200,000 points"
    )
    assert not dv.plot.orbit(WALL, np.zeros((9, 3))).layout.annotations
