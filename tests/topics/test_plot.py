"""Pictures, judged by their pixels and by where their artists lie on the page."""

import numpy as np
import pytest

import directive as dv
from directive import plot
from directive.ceiling import Ceiling, Simulation
from directive.wind import Emitter, GustVolume, Wind

from ..support.helpers import cloud, hide

pyplot = pytest.importorskip("matplotlib.pyplot")
pytestmark = pytest.mark.usefixtures("in_tmp_path")

NOTHING = np.zeros((0, 3))
DOOR = dv.Portal(dv.Transforms((500, 100, 0), (0, 140, 10)), dv.Transforms((0, 900, 0)), (200, 300))
GUST = GustVolume((300, 200, 0), (600, 400, 50), (0, -5, 0), emitter=Emitter(70.0), interval=0.1)
PICTURES = {
    "points": lambda **ax: plot.points(cloud(9, 3), np.arange(9), **ax),
    "transforms": lambda **ax: plot.transforms(dv.points.circle_transforms(9, 90.0), **ax),
    "instances": lambda **ax: plot.instances(dv.Instances(cloud(9, 3), mesh="oak"), **ax),
    "spline": lambda **ax: plot.spline(dv.Spline(cloud(4, 3)), **ax),
    "hexes": lambda **ax: plot.hexes(dv.HexLayout(9.0), dv.hexgrid.ring(2), **ax),
    "heightfield": lambda **ax: plot.heightfield(dv.Heightfield(cloud(9, 5)), **ax),
    "mask": lambda **ax: plot.mask(dv.Mask(cloud(9, 5), ((0, 0), (400, 800))), **ax),
    "camera": lambda **ax: plot.camera(dv.Camera(), cloud(9, 3), **ax),
    "hud": lambda **ax: plot.hud(dv.Camera(), cloud(9, 3), **ax),
    "portal": lambda **ax: plot.portal(DOOR, **ax),
    "capture": lambda **ax: plot.portal(DOOR, dv.Camera(), **ax),
    "ceiling": lambda **ax: plot.ceiling(Ceiling((4, 3), (400, 300)), **ax),
    "wind": lambda **ax: plot.wind(GUST, **ax),
}


def rendered(ax):
    ax.figure.canvas.draw()
    return np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3].astype(int)


def color_at(ax, x, y):
    pixels = rendered(ax)
    column, row = ax.transData.transform((x, y)).astype(int)
    return pixels[row, column]


def arrows(ax):
    """Where each arrow is on the page, from tail to tip, as it was drawn; Y is up."""
    rendered(ax)
    (quiver,) = (each for each in ax.collections if type(each).__name__ == "Quiver")
    tips = np.array(
        [path.vertices[3] - path.vertices[[0, 6]].mean(0) for path in quiver.get_paths()]
    )
    return tips / np.linalg.norm(tips, axis=1, keepdims=True)


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("draw", PICTURES.values(), ids=PICTURES)
def test_a_picture_goes_on_the_given_axes_to_scale_with_y_down(draw):
    _, ax = pyplot.subplots()
    assert draw(ax=ax) is draw(ax=ax) is ax
    assert rendered(ax).std() > 5
    right, down = ax.transData.transform([(1, 0), (0, 1)]) - ax.transData.transform((0, 0))
    assert right[0] == pytest.approx(-down[1], rel=1e-3)
    assert right[0] > 0
    assert ax.get_xlabel() in ("X (cm)", "x (pixels)")


@pytest.mark.parametrize("draw", PICTURES.values(), ids=PICTURES)
def test_without_matplotlib_the_error_has_the_command(draw, monkeypatch):
    hide(monkeypatch, "matplotlib")
    with pytest.raises(ImportError, match=r'pip install "\.\[plot\]"'):
        draw()


@pytest.mark.parametrize(
    "draw",
    [
        lambda: plot.points([]),
        lambda: plot.points(NOTHING, []),
        lambda: plot.points([(np.nan, 0), (1e308, np.inf)], [np.nan, np.inf]),
        lambda: plot.transforms(dv.Transforms(NOTHING)),
        lambda: plot.instances(dv.Instances(NOTHING, mesh="oak")),
        lambda: plot.instances(dv.Instances(NOTHING, attributes={"age": 1}), by="age"),
        lambda: plot.spline(dv.Spline([])),
        lambda: plot.hexes(dv.HexLayout(1.0), []),
        lambda: plot.hexes(dv.HexLayout(1.0), [], []),
        lambda: plot.heightfield(dv.Heightfield(np.full((2, 2), np.nan))),
        lambda: plot.mask(dv.Mask([[np.nan, np.inf]] * 2, ((0, 0), (1, 1)))),
        lambda: plot.hud(dv.Camera(), [], spacing=9, scenery=[]),
        lambda: plot.hud(dv.Camera(), [(np.nan, 0, 0)]),
        lambda: plot.portal(DOOR, dv.Camera((900, 0, 0))),
        lambda: plot.wind(Wind()),
    ],
)
def test_nothing_to_draw_gives_empty_axes(draw):
    ax = draw()
    pixels, (left, bottom, right, top) = rendered(ax), ax.bbox.extents.astype(int)
    assert (pixels[bottom + 3 : top - 3, left + 3 : right - 3] == 255).mean() > 0.99


def test_footprints_are_drawn_to_scale():
    poses = dv.Transforms([(0, 0, 0), (900, 0, 0), (0, 900, 0), (np.nan, 0, 0)], (0, 90, 0), 2)
    rows = dv.Instances(poses, mesh=["hut", "oak", "bird", "oak"])
    ax = dv.plot.instances(rows, footprints={"hut": (300, 100), "oak": 50}, colors={"oak": "red"})
    discs, boxes, fronts, dots = ax.collections
    assert discs.get_paths()[0].get_extents().extents.tolist() == [800, -100, 1000, 100]
    assert discs.get_facecolors()[:, :3].tolist() == [[1, 0, 0]]
    assert boxes.get_paths()[0].get_extents().extents.tolist() == [-100, -300, 100, 300]
    assert fronts.get_segments()[0].tolist() == [[0, 0], [0, 300]]
    assert dots.get_offsets().tolist() == [[0, 900]]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["bird", "hut", "oak"]
    assert not dv.plot.instances(rows[:0], footprints={}).collections


def test_headings_turn_right_with_the_yaw():
    ax = plot.transforms(dv.Transforms([(0, 0, 0), (500, 0, 0)], [(0, 0, 0), (0, 90, 0)]))
    np.testing.assert_allclose(arrows(ax), [(1, 0), (0, -1)], 0, 1e-3)


def test_edge_arrows_point_at_their_targets():
    ax = plot.hud(dv.Camera(), [(0, 100, 0), (0, 0, 100), (-100, 0, 0), (100, -200, 200)])
    np.testing.assert_allclose(arrows(ax), [(1, 0), (0, 1), (0, -1), (-0.707, 0.707)], 0, 1e-3)


def test_merged_markers_show_their_count():
    ax = plot.hud(dv.Camera(), [(900, 0, 0), (900, 5, 0), (900, 500, 0)], spacing=50)
    assert [(text.get_text(), *text.get_position()) for text in ax.texts] == [
        ("×2", 960, 540),
        ("", pytest.approx(960 + 960 * 5 / 9), 540),
    ]


def test_the_ground_behind_a_hud_is_where_the_camera_sees_it():
    ground = dv.Heightfield(np.zeros((2, 2)), origin=(500, 0, 0), spacing=5000)
    ax = plot.hud(dv.Camera((0, 0, 300)), [], ground=ground)
    is_sky = [color_at(ax, x, y)[2] > 230 for x, y in [(1400, 400), (500, 800), (1400, 800)]]
    assert is_sky == [True, True, False]


def test_a_gust_shows_its_direction_and_radius():
    ax = plot.wind(GUST)
    np.testing.assert_allclose(arrows(ax), [(0, 1)], 0, 1e-3)
    assert [(*patch.center, patch.radius) for patch in ax.patches] == [(300, 200, 70)]


def test_an_open_tile_points_away_from_the_emitter():
    tiles = Simulation(Ceiling((2, 1), (200, 100)))
    tiles.wind.add((100, 50, 0))
    tiles.step(1)
    np.testing.assert_allclose(arrows(plot.ceiling(tiles)), [(-1, 0), (1, 0)], 0, 1e-3)


def test_the_capture_rectangle_is_drawn_around_the_portal():
    outline, frame = (
        each.get_paths()[0].get_extents() for each in PICTURES["capture"]().collections
    )
    np.testing.assert_allclose(
        [outline.extents, frame.extents], [DOOR.capture(dv.Camera()).rect] * 2
    )


def test_a_heightfield_has_its_rows_along_y():
    heights = np.zeros((30, 40))
    heights[:10, 30:] = 50
    ax = plot.heightfield(dv.Heightfield(heights, origin=(-1000, 7000, 0)))
    brightness = [color_at(ax, x, y).min() for x, y in [(2500, 7400), (-600, 7400), (2500, 9500)]]
    assert brightness[0] > 200 > 110 > max(brightness[1:])


def test_layers_keep_each_other_in_view():
    ax = plot.heightfield(dv.Heightfield(np.zeros((2, 2))), ax=plot.points([(-900, 700)]))
    assert ax.get_xlim()[0] <= -900 < 100 <= ax.get_xlim()[1]
    assert ax.get_ylim()[1] <= 0 < 700 <= ax.get_ylim()[0]


def test_hexes_have_their_values_colours():
    layout, cells = dv.HexLayout(100.0), [(0, 0), (1, 0), (0, 1)]
    ax = plot.hexes(layout, cells, ["a", "b", "a"], colors={"a": "red", "b": "blue"})
    colors = [color_at(ax, x, y).tolist() for x, y, _ in layout.to_location(cells)]
    assert colors == [[255, 0, 0], [0, 0, 255], [255, 0, 0]]


def test_many_points_become_an_image_of_their_density_or_colour():
    grid = dv.points.grid((400, 300), 50.0, centered=False)
    corner = grid[(grid[:, 0] < 5000) | (grid[:, 1] < 8000)]
    ax = plot.points(corner)
    assert (len(ax.images), len(ax.collections)) == (1, 0)
    assert color_at(ax, 15_000, 12_000).tolist() == [255] * 3
    assert ax.child_axes[0].get_ylim()[1] == pytest.approx(4, rel=0.25)  # a square metre's points
    ax = plot.points(corner, corner[:, 1] < 8000, colors={"True": "red", "False": "blue"})
    assert [color_at(ax, 900, y).tolist() for y in (900, 12_000)] == [[255, 0, 0], [0, 0, 255]]


def test_layers_tell_their_meshes_apart():
    paths = [f"/Game/{kind}/SM_Tree_Large_01.SM_Tree_Large_01" for kind in ("Oak", "Fir")]
    ax = None
    for x, mesh in enumerate([*paths, paths[0]]):
        ax = plot.instances(dv.Instances((x, 0, 0), mesh=mesh), ax=ax)
    oak, fir, oak_again = (color_at(ax, x, 0).tolist() for x in range(3))
    assert oak == oak_again != fir
    assert legend(ax) == ["/Game/Oak/SM_Tree_Large_01", "/Game/Fir/SM_Tree_Large_01"]


@pytest.mark.parametrize("values", [[True, False], [1, 0], [1.0, 0.0]])
def test_any_values_can_be_given_their_colours(values):
    colors = {True: "red"} if values[0] is True else {1: "red"}
    assert color_at(plot.points([(0, 0), (9, 9)], values, colors=colors), 0, 0).tolist() == [
        255,
        0,
        0,
    ]


def test_two_colour_bars_fit_on_the_page():
    ax = plot.heightfield(dv.Heightfield(cloud(100, 160)))
    plot.points([(0, 0), (99, 99)], [1, 2], label="slope", ax=ax)
    width = rendered(ax).shape[1]
    first, second = (bar.get_tightbbox() for bar in ax.child_axes)
    assert first.x1 < second.x0 < second.x1 < width


@pytest.mark.parametrize("pitch", [0, -60, -90])
def test_a_cameras_field_holds_all_that_it_sees(pitch):
    camera, targets = dv.Camera((0, 0, 3000), (pitch, 30, 0)), cloud(300, 3) * (1, 1, 0)
    field = plot.camera(camera, targets).collections[0].get_paths()[0]
    assert field.contains_points(targets[dv.screen.project(camera, targets).on_screen, :2]).all()


def test_an_animation_that_starts_empty_widens_its_view():
    image = pytest.importorskip("PIL.Image")
    path = plot.animate("a.gif", lambda frame, ax: plot.points(cloud(frame * 2, 2), ax=ax), 3, 0.5)
    with image.open(path) as gif:
        assert gif.n_frames == 3


def test_names_stay_text_and_the_rarest_are_not_listed():
    ax = plot.instances(dv.Instances(cloud(2, 3), mesh=["_hidden", r"$\nonsense$"]))
    assert legend(ax) == [r"\$\nonsense\$", "_hidden"]
    rendered(ax)
    many = legend(
        plot.instances(dv.Instances(cloud(27, 3), mesh=[*"abcdefghijklmnopqrstuvwxyz", "z"]))
    )
    assert (many[0], many[-1], len(many)) == ("z", "17 others", 10)


def test_animations_have_their_frames_and_leave_the_simulation_alone():
    image = pytest.importorskip("PIL.Image")
    tiles, water = (
        Simulation(Ceiling((6, 4), (600, 400)), Wind([GUST])),
        dv.ripples.Surface((99, 99)),
    )
    water.disturb((0, 0))
    turning = dv.Camera(rotation=[(0, yaw, 0) for yaw in (0, 30, 60)])
    for path in (
        plot.animate_wind("wind.gif", tiles, 3, 0.1),
        plot.animate_ripples("water.gif", water, 3, 0.1),
        plot.animate_hud("hud.gif", turning, cloud(3, 5, 3), 0.1),
    ):
        with image.open(path) as gif:
            assert (gif.format, gif.n_frames, gif.info["duration"]) == ("GIF", 3, 100)
    assert tiles.time == water.time == 0
    assert pyplot.get_fignums() == []


def test_the_3d_view_is_to_scale_and_left_handed(monkeypatch):
    pytest.importorskip("plotly")
    trees = dv.Instances([(1, 2, 3), (4, 5, 6)], mesh=["<b>", "fir"])
    figure = plot.orbit(trees, dv.Spline([]), NOTHING)
    assert [(trace.name, *trace.y) for trace in figure.data[:2]] == [("&lt;b&gt;", 2), ("fir", 5)]
    assert (figure.layout.scene.aspectmode, figure.layout.scene.yaxis.autorange) == (
        "data",
        "reversed",
    )
    hide(monkeypatch, "plotly")
    with pytest.raises(ImportError, match=r"\[plot3d\]"):
        plot.orbit(trees)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: plot.points([1, 2, 3, 4]), ValueError, "points must have shape"),
        (lambda: plot.points(cloud(3, 2), [1, 2]), ValueError, "values must be one for"),
        (lambda: plot.points(cloud(3, 2), ax="left"), TypeError, "ax must be"),
        (lambda: plot.transforms(cloud(3, 3)), TypeError, "transforms must be"),
        (lambda: plot.hud(dv.Camera(cloud(2, 3)), []), ValueError, r"take camera\[frame\]"),
        (lambda: plot.hud(dv.Camera(), [], labels="ab"), ValueError, "labels must be"),
        (lambda: plot.animate("a.mp4", print, 1, 1), ValueError, r"must end in \.gif"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
