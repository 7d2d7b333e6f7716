from xml.etree import ElementTree

import numpy as np
import pytest

import directive as dv


def table(value):
    page = ElementTree.fromstring(value._repr_html_().replace("<br>", "<br/>"))
    return [[cell.text for cell in row] for row in page.iter("tr")]


def test_instances_show_their_ends_and_keep_names_as_text():
    placed = dv.Transforms(dv.points.along((0, 0, 0), (1, 0, 0), 1000, 0.5), (0, 90, 0))
    trees = dv.Instances(placed, mesh="<script>", attributes={"id": "a&b"})
    rows = table(trees)
    assert len(rows) == 9
    assert rows[-1] == ["999", "<script>", "499.5, 0, 0", "0, 90, 0", "1, 1, 1", "a&b"]
    assert "1,000 &lt;script&gt;" in trees._repr_html_()


@pytest.mark.parametrize(
    ("value", "rows"),
    [
        (dv.Transforms((1, 2, 3)), 1),
        (dv.Transforms(np.zeros((2, 3, 3))), 6),
        (dv.Transforms(np.zeros((2, 0, 3))), 0),
        (dv.Transforms([(np.nan, 0, 0), (1e308, -1e308, np.inf)]), 2),
        (dv.Instances([]), 0),
        (dv.Spline([]), 0),
        (dv.Spline([(0, 0, 0)]), 1),
        (dv.Spline(dv.points.circle(7, 9.0), point_types=["linear"] * 6 + ["curve"]), 7),
    ],
)
def test_any_shape_has_a_summary(value, rows):
    assert len(table(value)) == 1 + rows
