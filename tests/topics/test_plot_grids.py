"""Masks, water and zoomed maps, judged by their pixels."""

import numpy as np
import pytest

import directive as dv
from directive import plot

pyplot = pytest.importorskip("matplotlib.pyplot")

from .test_plot import color_at, rendered  # noqa: E402

BOX = (1000, -500), (1300, -400)


def is_blue(ax, x, y):
    red, green, blue = color_at(ax, x, y)
    return blue > green > red + 30


def basin():
    """Level at 0, but for a pit of one sample and a trench."""
    heights = np.zeros((20, 30))
    heights[5, 5], heights[10:, 20:25] = -100, -3000
    return dv.Heightfield(heights, origin=(-700, 300, 50))


def test_a_mask_has_its_rows_along_y_and_a_bar_from_zero_to_one():
    ax = plot.mask(dv.Mask([[0.2, 0, 0, 0.8], [0, 0, 0, np.inf]], BOX), colors="gray", label="moss")
    corners = [(1000, -500), (1300, -500), (1000, -400), (1300, -400)]
    assert [color_at(ax, *corner)[0] for corner in corners] == pytest.approx(
        [51, 204, 0, 255], abs=1
    )
    assert (ax.child_axes[0].get_ylim(), ax.child_axes[0].get_ylabel()) == ((0, 1), "moss")
    assert plot.mask(dv.Mask([[-3, 7]] * 2, BOX)).child_axes[0].get_ylim() == (-3, 7)


def test_a_mask_of_one_colour_lets_the_terrain_show():
    ground = basin()
    bare = color_at(plot.heightfield(ground), 500, 500)
    ax = plot.mask(dv.Mask(ground.heights < 0, ground.bounds), colors="red")
    plot.heightfield(ground, ax=ax)
    assert color_at(ax, 1500, 1800).tolist() == [255, 0, 0]
    assert (color_at(ax, 500, 500) == bare).all()


def test_a_thin_line_is_averaged_and_not_skipped():
    for column in range(1500, 1503):
        values = np.zeros((2, 3000))
        values[:, column] = 1
        pixels = plot.mask(dv.Mask(values, BOX), colors="gray").images[0].get_array()
        assert pixels[..., 0].max() == 85


def test_lakes_show_down_to_one_sample_and_darker_where_deep():
    ground = basin()
    ax = plot.heightfield(ground, water=ground.replace(heights=np.where(ground.heights, 0, np.nan)))
    pit, trench, land = (-200, 800), (1500, 1800), (-100, 800)
    assert [is_blue(ax, *place) for place in (pit, trench, land)] == [True, True, False]
    assert color_at(ax, *trench).sum() < color_at(ax, *pit).sum() - 100


def test_a_sea_on_its_own_grid_shows_where_it_is_above_the_ground():
    sea = dv.Heightfield(np.zeros((2, 2)), origin=(-9000, -9000, 0), spacing=(20_000, 10_800))
    ax = plot.heightfield(basin(), water=sea)
    places = (-200, 800), (1500, 1500), (1500, 2100), (500, 500)
    assert [is_blue(ax, *place) for place in places] == [True, True, False, False]


def test_a_list_of_splines_is_their_curves_alone():
    roads = [dv.Spline([(0, y, 0), (500, y + 9, 0)]) for y in (0, 300)]
    ax = dv.plot.spline([*roads, dv.Spline([])])
    assert [line.get_xydata()[-1].tolist() for line in ax.lines] == [[500, 9], [500, 309]]


def test_rivers_are_lines_beneath_the_lakes():
    ground = basin()
    water = ground.replace(heights=np.where(ground.heights, 0, np.nan))
    rivers = [dv.Spline([(-600, 1800, 0), (2100, 1800, 0)]), dv.Spline([])]
    without, ax = (
        plot.heightfield(ground, water=water),
        plot.heightfield(ground, water=water, rivers=rivers),
    )
    changed = np.argwhere((rendered(ax) != rendered(without)).any(axis=2))
    x, y = ax.transData.inverted().transform(changed[:, ::-1] + 0.5).T
    np.testing.assert_allclose(y, 1800, 0, 20)
    np.testing.assert_allclose([x.min(), x.max()], [-600, 2100], 0, 20)
    assert not ((x > 1280) & (x < 1720)).any()


def speck(kind, **ax):
    """A large map with one odd sample, at (170_100, 110_300)."""
    values = np.zeros((1300, 2400))
    values[1103, 1701] = -1
    ground = dv.Heightfield(values)
    if kind == "mask":
        return plot.mask(dv.Mask(values, ground.bounds), **ax)
    water = ground.replace(heights=np.where(values, 0, np.nan)) if kind == "water" else None
    return plot.heightfield(ground, water=water, **ax)


@pytest.mark.parametrize("kind", ["mask", "ground", "water"])
@pytest.mark.parametrize("limits_first", [False, True])
def test_a_zoomed_map_shows_single_samples_in_their_places(kind, limits_first):
    ax = pyplot.subplots()[1] if limits_first else speck(kind)
    ax.set(xlim=(169_000, 171_500), ylim=(111_000, 109_000))
    if limits_first:
        speck(kind, ax=ax)
    plain = color_at(ax, 169_500, 109_500)
    for x, y in (-40, -40), (40, 40):
        assert np.abs(color_at(ax, 170_100 + x, 110_300 + y) - plain).max() > 50
    for x, y in (-60, 0), (60, 0), (0, -60), (0, 60):
        assert np.abs(color_at(ax, 170_100 + x, 110_300 + y) - plain).max() < 5


def test_zooming_out_again_gives_the_first_picture():
    ax = plot.heightfield(dv.Heightfield.fractal((1200, 2400), 9000.0, 900.0))
    limits, first = (ax.get_xlim(), ax.get_ylim()), ax.images[0].get_array().copy()
    assert max(first.shape) <= 1100
    for xlim in (5000, 9000), (-1e9, -1e8):
        ax.set(xlim=xlim, ylim=(9000, 5000))
        rendered(ax)
    ax.relim()
    ax.autoscale()
    assert (ax.get_xlim(), ax.get_ylim()) == limits
    np.testing.assert_array_equal(ax.images[0].get_array(), first)


@pytest.mark.parametrize(
    ("draw", "error", "name"),
    [
        (lambda: plot.mask(basin()), TypeError, "mask"),
        (lambda: plot.mask(dv.Mask(np.eye(2), BOX), colors="moss"), ValueError, "colors"),
        (lambda: plot.heightfield(basin(), water=3.0), TypeError, "water"),
        (lambda: plot.heightfield(basin(), rivers=[(0, 0, 0)]), TypeError, "rivers"),
    ],
)
def test_bad_input_is_named_before_a_figure_is_made(draw, error, name):
    before = pyplot.get_fignums()
    with pytest.raises(error, match=name):
        draw()
    assert pyplot.get_fignums() == before
