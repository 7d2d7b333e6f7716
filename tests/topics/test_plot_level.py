import numpy as np
import pytest

import directive as dv

from ..support.levels import HOSTILE, LEVEL, renamed

pytest.importorskip("matplotlib")

PLAIN = dv.Heightfield(np.zeros((21, 21)))
ROWS, COLUMNS = np.indices((21, 21))


def color_at(ax, x, y):
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())
    column, row = ax.transData.transform((x, y)).round().astype(int)
    return pixels[-row, column, :3] / 255


def names(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_level_shows_each_part_in_its_place():
    level = dv.Level(
        ground=PLAIN,
        water=PLAIN.replace(heights=np.where((ROWS > 12) & (COLUMNS < 8), 200, np.nan)),
        instances=dv.Instances((1500, 500, 0), mesh="barn"),
        layers={"snow": dv.Mask(ROWS + COLUMNS > 25, PLAIN.bounds)},
        splines={"lane": dv.Spline([(0, 1000, 0), (2000, 1000, 0)]), "none": dv.Spline([])},
        footprints={"barn": (600, 600)},
    )
    ax = dv.plot.level(level, colors={"barn": "red"})
    places = (1600, 400), (400, 400), (400, 1600), (1600, 1600)
    barn, grass, lake, snow = (color_at(ax, *place) for place in places)
    assert barn[0] > 3 * barn[1]
    assert lake[2] > 1.5 * lake[0]
    assert snow[2] > grass[2] + 0.1 > lake[0]
    assert min(color_at(ax, 900, y).max() for y in range(990, 1010)) < 0.35
    assert names(ax) == ["snow (layer)", "barn"]


def test_findings_and_changes_are_marked_where_they_are():
    old = dv.Level(ground=PLAIN, instances=[(300, 500, 0), (1500, 900, 0), (900, 1700, 0)])
    hill = PLAIN.replace(heights=np.where((ROWS > 14) & (COLUMNS < 12), 80, 0))
    new = dv.Level(ground=hill, instances=old.instances[1:])
    ax = dv.plot.findings(new, dv.review.check(new))
    assert names(ax) == ["1 buried"]
    assert ax.collections[-1].get_offsets().tolist() == [[900, 1700]]
    ax = dv.plot.changes(new, dv.review.diff(old, new))
    assert names(ax) == ["1 removed"]
    assert ax.collections[-1].get_offsets().tolist() == [[300, 500]]
    assert color_at(ax, 300, 1800).max() < color_at(ax, 1700, 1800).min()


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize(
    "level", [dv.Level(), dv.Level(water=LEVEL.water), renamed([*HOSTILE, "$^$"])]
)
def test_any_level_can_be_drawn(level):
    findings, changes = dv.review.check(level), dv.review.diff(LEVEL, level)
    for ax in (
        dv.plot.level(level),
        dv.plot.findings(level, findings),
        dv.plot.changes(level, changes),
    ):
        ax.figure.canvas.draw()
        assert ax.yaxis_inverted()


def test_orbit_takes_a_level():
    pytest.importorskip("plotly")
    kinds = [trace.type for trace in dv.plot.orbit(LEVEL, by="age").data]
    assert kinds == ["surface", *["scatter3d"] * 3, "surface"]
