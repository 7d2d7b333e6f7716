"""A mesh's name shows as it is, and has one colour wherever it is drawn."""

import io
import itertools
import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import directive as dv
from directive import plot

from ..support.helpers import cloud, output_of

matplotlib = pytest.importorskip("matplotlib")
colors = pytest.importorskip("matplotlib.colors")

PIPE = '12" pipe'
ODD = sorted([PIPE, "<b>a</b> & b", "$5 or $6", r"a\$b\n", "_under", "it's &amp;", "</script>"])


def rows_of(names):
    return dv.Instances(cloud(len(names), 3), mesh=names)


def dot_colors(ax):
    return [colors.to_hex(face) for face in ax.collections[0].get_facecolors()]


def test_names_come_through_to_an_svg():
    page = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        plot.instances(rows_of(ODD)).figure.savefig(page, format="svg")
    assert set(ODD) <= set(ElementTree.fromstring(page.getvalue()).itertext())


def as_plotly_shows(text):
    """Of the named entities, it knows these three, and not &quot;."""
    assert not set(text) & set("<>$")
    known = {"amp": "&", "lt": "<", "gt": ">"}
    return re.sub(r"&(amp|lt|gt|#\d+);", lambda it: known.get(it[1]) or chr(int(it[1][1:])), text)


def test_names_come_through_to_plotly_whole_and_inert():
    pytest.importorskip("plotly")
    figure = plot.orbit(rows_of(ODD))
    assert [as_plotly_shows(trace.name) for trace in figure.data] == ODD
    assert {trace.hoverlabel.namelength for trace in figure.data} == {-1}
    others = plot.orbit(rows_of([*"abcdefghi" * 2, *ODD])).data[-1]
    assert list(map(as_plotly_shows, others.hovertext)) == ODD
    bar = plot.orbit(rows_of(ODD).with_attributes(**{PIPE: 1}), by=PIPE).data[0].marker.colorbar
    assert as_plotly_shows(bar.title.text) == PIPE


@pytest.mark.parametrize("others", [["oak"], ["0", "z", "fir"], [*"abcdefghijklmnop" * 2]])
def test_a_name_keeps_its_colour_in_any_company_and_any_plot(others):
    (alone,) = dot_colors(plot.instances(rows_of([PIPE])))
    rows = rows_of([*others, PIPE])
    cells = [(column, 0) for column in range(len(rows))]
    assert dot_colors(plot.instances(rows))[-1] == alone
    assert dot_colors(plot.instances(rows[::-1]))[0] == alone
    assert dot_colors(plot.points(rows, rows.mesh))[-1] == alone
    assert dot_colors(plot.hexes(dv.HexLayout(9.0), cells, rows.mesh))[-1] == alone
    assert len(set(dot_colors(plot.instances(rows)))) == len(set(rows.mesh))


def test_a_name_keeps_its_colour_in_3d_and_in_another_process():
    pytest.importorskip("plotly")
    script = f"""
        import directive as dv
        rows = dv.Instances([(0, 0, 0)] * 2, mesh=["0", {PIPE!r}])
        print(dv.plot.orbit(rows).data[1].marker.color)
    """
    assert [output_of(script, PYTHONHASHSEED="1")] == dot_colors(plot.instances(rows_of([PIPE])))


def test_names_whose_colours_look_alike_differ_in_shape():
    alike = 0
    for family in "abcde":
        ax = plot.instances(rows_of([f"{family} {letter}" for letter in "abcdefgh"]))
        dots = ax.collections[0]
        outlines = [path.vertices.tobytes() for path in dots.get_paths()]
        styles = zip(dots.get_facecolors(), itertools.cycle(outlines))
        for (color, outline), (other, other_outline) in itertools.combinations(styles, 2):
            if math.dist(color, other) < 0.25:
                assert outline != other_outline
                alike += 1
        ax.figure.canvas.draw()
    assert alike


def test_large_integers_are_kinds_of_their_own():
    ax = plot.points(np.eye(2), [2**60, 2**60 + 1], colors={2**60: "red", 2**60 + 1: "blue"})
    assert dot_colors(ax) == ["#ff0000", "#0000ff"]
    assert len(set(dot_colors(plot.points(np.eye(2), [2**60 + 1, 0.5])))) == 2
