"""Maps that wrap, costs on edges, territories, sight over heights, outlines and wide lines."""

import heapq
import itertools
import pickle
from fractions import Fraction
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import hexgrid

STEPS = hexgrid.neighbors((0, 0)).tolist()
STRIP = dv.HexMap([(0, 0), (1, 0), (2, 0), (3, 0)])
near = st.tuples(st.integers(-12, 12), st.integers(-12, 12))


def copies(board, cell, laps=40):
    q, r = board.wrap or (0, 0)
    return {(cell[0] + k * q, cell[1] + k * r) for k in range(-laps, laps + 1)}


def index_twin(board):
    return {copy: i for i, cell in enumerate(board.cells.tolist()) for copy in copies(board, cell)}


@st.composite
def worlds(draw):
    """A shuffled map with holes, which may wrap any way, or be hashed; and a generator."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    wrap = draw(st.sampled_from([None, (7, 0), (8, -4), (-6, 0), (1, -5), (3, 3), (2, 0), (1, 0)]))
    patch = rng.permutation(hexgrid.hexagon(4, center=(3, -2))).tolist()
    patch += [(-900, 70_000)] * draw(st.booleans())
    probe, taken, cells = dv.HexMap([(0, 0)], wrap=wrap), set(), []
    for cell in patch[6:]:
        if tuple(cell) not in taken:
            cells.append(cell)
            taken |= copies(probe, cell)
    return dv.HexMap(cells, wrap=wrap), rng


@given(worlds())
def test_every_copy_of_a_cell_stands_for_it(world):
    board, index = world[0], index_twin(world[0])
    asked = hexgrid.hexagon(12).tolist()
    assert board.index(asked).tolist() == [index.get(tuple(cell), -1) for cell in asked]
    around = [[index.get((q + a, r + b), -1) for a, b in STEPS] for q, r in board.cells.tolist()]
    assert board.neighbors.tolist() == around
    assert pickle.loads(pickle.dumps(board)) == board


@pytest.mark.parametrize(("orientation", "wrap"), [("pointy_top", (8, 0)), ("flat_top", (8, -4))])
def test_a_rectangle_wraps_as_the_manual_says(orientation, wrap):
    board = dv.HexMap(hexgrid.rectangle((8, 5), orientation=orientation), wrap=wrap)
    column, row = hexgrid.to_offset(board.cells, orientation=orientation).T
    assert (board.neighbors[(row > 0) & (row < 4)] >= 0).all()
    assert board.regions((column == 0) | (column == 7)).max() == 1
    west, east = hexgrid.from_offset([(0, 2), (7, 2)], orientation=orientation)
    assert len(board.path(west, east, 1)) == 2
    assert board != board.replace(wrap=None)


def totals_twin(board, source, leaving):
    totals, queue = np.full(len(board), inf), [(0.0, source)]
    while queue:
        total, cell = heapq.heappop(queue)
        if total < totals[cell]:
            totals[cell] = total
            for side, other in enumerate(board.neighbors[cell].tolist()):
                if other >= 0:
                    heapq.heappush(queue, (total + leaving[cell, side], other))
    return totals


@given(worlds(), st.booleans())
def test_searches_match_a_plain_dijkstra_from_each_source(world, by_edges):
    board, rng = world
    cost = rng.choice([0.5, 1, 1, 2, inf], (len(board), 6) if by_edges else len(board))
    leaving = cost if by_edges else cost[board.neighbors]
    sources = rng.integers(len(board), size=3)
    each = np.array([totals_twin(board, source, leaving) for source in sources])

    assert_array_equal(board.cost_field(board.cells[sources], cost), each.min(axis=0))
    owners = np.where(each.min(axis=0) < inf, each.argmin(axis=0), -1)
    assert_array_equal(board.territories(board.cells[sources], cost), owners)

    route = board.index(board.path(*board.cells[sources[:2]], cost))
    steps = itertools.pairwise(route)
    paid = sum(leaving[a][board.neighbors[a] == b].min() for a, b in steps) if len(route) else inf
    assert paid == each[0, sources[1]]


@given(worlds())
def test_costs_of_entering_given_as_edges_choose_the_same_route(world):
    board, rng = world
    cost, (start, end) = rng.choice([0.0, 1, 2], len(board)), rng.choice(board.cells, 2)
    assert_array_equal(board.path(start, end, cost[board.neighbors]), board.path(start, end, cost))


def test_a_cliff_can_be_jumped_down_and_not_climbed():
    cost = np.ones((4, 6))
    cost[1, 0] = inf
    assert len(STRIP.path((3, 0), (0, 0), cost)) == 4
    assert len(STRIP.path((0, 0), (3, 0), cost)) == 0


@pytest.mark.parametrize("cost", [0, np.zeros((4, 6))])
def test_a_source_keeps_its_cell_though_another_reaches_it_for_nothing(cost):
    assert STRIP.territories([(0, 0), (2, 0), (0, 0)], cost).tolist() == [0, 0, 1, 1]
    assert STRIP.territories(np.empty((0, 2)), cost).tolist() == [-1] * 4


def nearest_cells(start, end):
    """For each step of a line, the one or two cells whose centres are nearest to it there."""
    steps = int(hexgrid.distance(start, end))
    for i in range(steps + 1):
        q, r = (a + Fraction((b - a) * i, steps or 1) for a, b in zip(start, end, strict=True))
        around = [(round(q) + a, round(r) + b) for a, b in [(0, 0), *STEPS]]
        squares = {cell: square(cell[0] - q, cell[1] - r) for cell in around}
        yield sorted(cell for cell in around if squares[cell] == min(squares.values()))


def square(q, r):
    return q * q + q * r + r * r


def sight_twin(board, index, start, end, blocked, heights, eye):
    def is_clear(copy):
        cells = [index.get(pair[-1]) for pair in nearest_cells(start, copy)]
        first, last = heights[cells[0]] + eye, heights[cells[-1]] + eye
        return not any(
            blocked[cell] or heights[cell] > first + Fraction((last - first) * i, len(cells) - 1)
            for i, cell in enumerate(cells)
            if cell is not None and 0 < i < len(cells) - 1
        )

    squares = {(q, r): square(q - start[0], r - start[1]) for q, r in copies(board, end)}
    return any(is_clear(copy) for copy in squares if squares[copy] == min(squares.values()))


@given(worlds(), st.integers(0, 2))
def test_sight_over_heights_matches_exact_fractions(world, eye):
    board, rng = world
    index, patch = index_twin(board), board.cells[board.cells[:, 1] < 99]
    blocked, heights = rng.random(len(board)) < 0.1, rng.integers(5, size=len(board)).tolist()
    starts, ends = rng.choice(patch, (2, 8)).tolist()
    pairs = zip(starts, ends, strict=True)
    want = [sight_twin(board, index, *pair, blocked, heights, eye) for pair in pairs]
    assert board.visible(starts, ends, blocked, heights=heights, eye=eye).tolist() == want


@given(worlds())
def test_sight_is_symmetric_whatever_the_rounding(world):
    board, rng = world
    heights = rng.integers(4, size=len(board)) * 0.1 + 1e3 / 3
    seen = board.visible(board.cells[:, None], board.cells, False, heights=heights, eye=0.1)
    assert_array_equal(seen, seen.T)
    level = np.full(len(board), 0.1)
    assert board.visible(board.cells[:, None], board.cells, False, heights=level).all()


def test_a_long_line_on_a_small_map_that_wraps_meets_its_cells():
    board = dv.HexMap([(0, 0), (5, 10**9), (0, 2 * 10**9), (9, 10**9)], wrap=(10**9 // 64, 0))
    ends = (0, 0), (10, 2 * 10**9)
    assert not board.visible(*ends, [False, True, False, False])
    assert board.visible(*ends, [True, False, True, True])
    across = dv.HexMap([(0, 0), (99, 0), (98, 0)], wrap=(100, 0))
    assert not across.visible((0, 0), (60, 0), [False, True, False])
    assert across.visible((0, 0), (40, 0), [False, True, True])


@given(near, near, st.sampled_from([0, 2**31 - 13]))
def test_a_line_takes_both_sides_of_an_edge(start, end, shift):
    want = [cell for pair in nearest_cells(start, end) for cell in pair]
    line = hexgrid.line(np.add(start, shift), np.add(end, shift), both_sides=True)
    assert list(map(tuple, (line - shift).tolist())) == want
    assert (hexgrid.distance(line[:-1], line[1:]) == 1).all()


def test_a_line_along_edges_goes_on_over_several_batches():
    line = hexgrid.line((0, 0), (999, 999), both_sides=True)
    assert len(line) == 1 + 3 * 999
    assert_array_equal(line[::3], np.arange(1000).repeat(2).reshape(-1, 2))
    assert_array_equal(line[1::3] + line[2::3], 2 * line[:-1:3] + 1)


def signed_area(loop):
    (x, y), (next_x, next_y) = loop[:, :2].T, np.roll(loop[:, :2], -1, axis=0).T
    return (x * next_y - next_x * y).sum() / 2


@given(st.integers(0, 999), st.sampled_from(["pointy_top", "flat_top"]), st.sampled_from([0, 30]))
def test_outlines_enclose_the_cells_and_no_others(seed, orientation, gap):
    rng, cells = np.random.default_rng(seed), hexgrid.hexagon(5)
    layout = dv.HexLayout(100.0, orientation=orientation, gap=gap, origin=(7, 8, 9))
    is_in, side = rng.random(len(cells)) < 0.7, 100 + gap / 3**0.5
    loops = layout.outline(cells[is_in])

    crossings = sum(dv.scatter.inside(layout.to_location(cells), loop) for loop in loops)
    assert_array_equal(crossings % 2 == 1, is_in)
    assert_allclose(sum(map(signed_area, loops)), is_in.sum() * 1.5 * 3**0.5 * side**2)
    for loop in loops:
        assert_allclose(np.linalg.norm(loop - np.roll(loop, 1, axis=0), axis=1), side)
    again = layout.outline(rng.permutation(np.tile(cells[is_in], (2, 1))))
    assert_array_equal(np.concatenate(again), np.concatenate(loops))


def test_the_outline_of_one_cell_is_its_corners_and_of_none_is_empty():
    layout = dv.HexLayout(100.0, rotation=(10, 20, 30))
    assert_allclose(layout.outline((2, -1))[0], layout.corners((2, -1)), atol=1e-9)
    assert layout.outline(np.empty((0, 2))) == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: STRIP.replace(wrap=(0, 0)), "wrap must be a step"),
        (lambda: STRIP.replace(wrap=(2**25, 0)), "wrap must be a step"),
        (lambda: STRIP.replace(wrap=(4.5, 0)), "wrap must be 2 integers"),
        (lambda: STRIP.replace(wrap=(3, 0)), r"once wrapped, got cells\[0\] = cells\[3\]"),
        (lambda: STRIP.territories((0, 0), np.ones((4, 5))), r"or \(4, 6\)"),
        (lambda: STRIP.territories((9, 0), 1), "sources must be a cell of the map"),
        (lambda: STRIP.path((0, 0), (1, 0), 1 - 2 * np.eye(4, 6, 2)), r"cost\[0, 2\] must be zero"),
        (lambda: STRIP.visible((0, 0), (9, 0), False, heights=range(4)), "end must be a cell"),
        (lambda: STRIP.visible((0, 0), (1, 0), False, heights=[0, nan, 0, 0]), r"heights\[1\]"),
        (lambda: STRIP.visible((0, 0), (1, 0), False, heights=range(4), eye=-1), "eye must"),
        (lambda: STRIP.visible((0, 0), (1, 0), False, eye=180), "eye must come with heights"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
