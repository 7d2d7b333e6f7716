import pickle

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from directive import HexLayout, hexgrid

from ..reference import plugin, twins
from ..support.helpers import cloud, rotators, vectors

pytestmark = pytest.mark.usefixtures("isa")

LOW, HIGH = -(2**31), 2**31 - 1
orientations = st.sampled_from(["pointy_top", "flat_top"])
near_cells = st.tuples(st.integers(-400, 400), st.integers(-400, 400))
far_cells = st.tuples(st.integers(LOW, HIGH), st.integers(LOW, HIGH))
layouts = st.builds(
    HexLayout,
    st.floats(1, 1000),
    orientation=orientations,
    gap=st.floats(-1, 50),
    origin=vectors,
    rotation=rotators,
)


def steps_between(cells):
    return hexgrid.distance(cells[1:], cells[:-1])


@given(layouts, st.lists(far_cells | near_cells, min_size=1))
def test_picking_a_centre_gives_its_cell(layout, cells):
    assert_array_equal(
        layout.from_location(layout.to_location(cells)), np.array(cells, np.int32), strict=True
    )


@given(layouts)
def test_a_point_is_picked_by_the_nearest_centre(layout):
    points = layout.origin + cloud(300, 3, reach=30 * layout.cell_radius)
    cells = layout.from_location(points)
    own = np.linalg.norm(layout.to_location(cells) - points, axis=-1)
    others = np.linalg.norm(layout.to_location(hexgrid.neighbors(cells)) - points[:, None], axis=-1)
    assert (own < others.min(axis=1)).all()


@given(layouts, near_cells)
def test_corners_belong_to_their_cell(layout, cell):
    layout = layout.replace(gap=max(layout.gap, 0))
    center, corners = layout.to_location(cell), layout.corners(cell)
    assert (layout.from_location(center + 0.999 * (corners - center)) == cell).all()
    assert_allclose(
        np.linalg.norm(corners - np.roll(corners, 1, 0), axis=1), layout.cell_radius, rtol=1e-8
    )


def test_a_point_between_two_centres_goes_to_the_one_further_from_the_origin():
    layout = HexLayout(3**0.5 / 3)
    assert layout.from_location([(0.5, 0), (-0.5, 0), (2.5, 0)]).tolist() == [
        [1, 0],
        [-1, 0],
        [3, 0],
    ]


@given(
    st.tuples(st.integers(1 - 2**30, 2**30 - 1), st.integers(1 - 2**30, 2**30 - 1)), orientations
)
def test_offset_coordinates_round_trip(cell, orientation):
    offset = hexgrid.to_offset(cell, orientation=orientation)
    assert tuple(hexgrid.from_offset(offset, orientation=orientation)) == cell


def test_rows_do_not_shift_at_negative_coordinates():
    assert hexgrid.to_offset((0, -1)).tolist() == [-1, -1]
    assert hexgrid.to_offset((-1, 0), orientation="flat_top").tolist() == [-1, -1]


@given(st.integers(1, 60), st.integers(1, 60), orientations)
def test_a_rectangle_runs_through_its_columns_and_rows(columns, rows, orientation):
    offsets = hexgrid.to_offset(
        HexLayout(1, orientation=orientation).rectangle((columns, rows)), orientation=orientation
    )
    assert offsets.tolist() == [[column, row] for row in range(rows) for column in range(columns)]


@pytest.mark.parametrize("radius", [0, 1, 2, 12, 13, 86, 255])
def test_hexagons_and_rings_match_their_twins_across_batches(radius):
    assert_array_equal(
        hexgrid.hexagon(radius, center=(5, -9)), plugin.get_hexes_in_range((5, -9), radius)
    )
    assert_array_equal(hexgrid.ring(radius, center=(5, -9)), plugin.get_hex_ring((5, -9), radius))


def test_shapes_reach_the_limits_of_int32():
    for cells in (
        hexgrid.hexagon(2, center=(HIGH - 2, LOW + 2)),
        hexgrid.ring(2, center=(HIGH - 2, LOW + 2)),
    ):
        assert (cells[:, 0].max(), cells[:, 1].min()) == (HIGH, LOW)
    assert (steps_between(hexgrid.line((HIGH, LOW), (HIGH - 4, LOW + 9))) == 1).all()
    assert hexgrid.distance((LOW, LOW), (HIGH, HIGH)) == 2**33 - 2


@given(near_cells, near_cells)
@example((0, 0), (5, -2))
def test_a_line_skips_no_cell(start, end):
    cells = hexgrid.line(start, end)
    assert (tuple(cells[0]), tuple(cells[-1])) == (start, end)
    assert steps_between(cells).tolist() == [1] * hexgrid.distance(start, end)


@given(near_cells, near_cells)
@example((3, -6), (0, -7))  # the plugin's line passes (2, -7) one way only
def test_a_symmetric_line_is_the_same_both_ways(start, end):
    lower, higher = sorted([start, end], key=lambda cell: cell[::-1])
    want = plugin.get_hex_line(lower, higher)
    assert_array_equal(hexgrid.line(lower, higher, symmetric=True), want)
    assert_array_equal(hexgrid.line(higher, lower, symmetric=True), want[::-1])


def test_along_a_diagonal_a_line_takes_the_plugins_side():
    assert hexgrid.line((0, 0), (1, 1))[1].tolist() == [1, 0]
    assert hexgrid.line((0, 1), (1, 2))[1].tolist() == [0, 2]
    for start in hexgrid.hexagon(4).tolist():
        end = np.add(start, 7)
        assert_array_equal(hexgrid.line(start, end), plugin.get_hex_line(start, end))


@given(rotators, orientations, st.lists(near_cells, min_size=1))
def test_a_centred_layout_has_its_cells_around_the_origin(rotator, orientation, cells):
    layout = HexLayout(
        30, orientation=orientation, gap=4, origin=(7, 8, 9), rotation=rotator
    ).centered_on(cells)
    local = (layout.to_location(cells) - (7, 8, 9)) @ twins.axes(rotator).T
    assert_allclose(local.min(0) + local.max(0), 0, atol=1e-9)
    assert_array_equal(layout.from_location(layout.to_location(cells)), cells)


def test_a_layout_is_a_value():
    layout = HexLayout(50, orientation="flat_top", gap=2, rotation=(0, 90, 0))
    assert (
        pickle.loads(pickle.dumps(layout))
        == layout
        == layout.centered_on([])
        != layout.replace(gap=0)
    )
    assert repr(layout) == "HexLayout(50, orientation='flat_top', gap=2, rotation=(0, 90, 0))"
    assert not layout.origin.flags.writeable
