import numpy as np
import pytest

import directive as dv
from directive.io import write_flipbook

from ..support.helpers import cloud

Image = pytest.importorskip("PIL.Image")
pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.mark.parametrize(("columns", "grid"), [(None, (3, 3)), (4, (2, 4)), (1, (7, 1))])
def test_the_stated_range_gives_the_heights_back(columns, grid):
    heights = cloud(7, 5, 6, reach=3)
    book = write_flipbook("a.png", heights, columns=columns)
    assert (book.frames, book.rows, book.columns) == (7, *grid)
    with Image.open("a.png") as image:
        assert image.text["Description"] == str(book)
        samples = np.asarray(image).astype(float)
    black, white = book.height_range
    assert white == np.abs(heights).max()
    levels = black + samples / 65535 * (white - black)
    frames = [
        cell[::-1, ::-1] for row in np.vsplit(levels, grid[0]) for cell in np.hsplit(row, grid[1])
    ]
    assert np.abs(frames[:7] - heights).max() <= white / 65534
    assert np.abs(frames[7:]).max(initial=0) < 1e-12


def test_a_dent_at_the_top_left_of_a_portals_front_is_there_in_the_image():
    water = dv.ripples.Surface((200, 200), (20, 20))
    water.disturb((55, 75), depth=3.0)
    write_flipbook("a.png", [water.heights])
    with Image.open("a.png") as image:
        assert np.unravel_index(np.asarray(image).argmin(), (20, 20)) == (2, 4)


def test_still_water_is_mid_grey():
    write_flipbook("a.png", np.zeros((2, 3, 3)))
    with Image.open("a.png") as image:
        assert (np.asarray(image) == 32768).all()


@pytest.mark.parametrize(
    ("heights", "options", "message"),
    [
        (np.ones((3, 3)), {}, r"shape \(frames, rows, columns\)"),
        (np.full((1, 2, 2), np.nan), {}, r"heights\[0, 0, 0\] must be"),
        (np.ones((1, 2, 2)), {"max_height": 0.5}, "max_height must be at least the heights' 1"),
        (np.ones((9000, 2, 2)), {"columns": 1}, "at most 16384 pixels a side, got 2 by 18000"),
    ],
)
def test_bad_input_is_named(heights, options, message):
    with pytest.raises(ValueError, match=message):
        write_flipbook("a.png", heights, **options)
