import pickle
from fractions import Fraction
from math import floor, inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import directive as dv
from directive import _core, hexgrid

from ..support.helpers import assert_refused, output_of

LOW, HIGH = -(2**31), 2**31 - 1
STEPS = hexgrid.neighbors((0, 0)).tolist()
STRIP = dv.HexMap([(0, 0), (1, 0), (2, 0), (3, 0)])
ONES = np.ones(4)

int32s = st.integers(LOW, HIGH) | st.sampled_from([LOW, HIGH])
near = st.tuples(st.integers(-12, 12), st.integers(-12, 12))


@st.composite
def maps(draw):
    """A shuffled patch with holes, perhaps with far cells that force hashing; and a generator."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    center = draw(st.sampled_from([(0, 0), (-70, 31), (LOW + 7, HIGH - 7)]))
    patch = hexgrid.hexagon(draw(st.integers(0, 7)), center=center)
    kept = patch[rng.random(len(patch)) < draw(st.sampled_from([0.6, 0.85, 1]))]
    far = draw(st.lists(st.tuples(int32s, int32s), max_size=2))
    cells = sorted({center, *map(tuple, kept.tolist()), *far})
    return dv.HexMap(rng.permutation(cells)), rng


def indices(board):
    return {(q, r): i for i, (q, r) in enumerate(board.cells.tolist())}


def neighbors_twin(board):
    index = indices(board)
    return np.array([[index.get((q + a, r + b), -1) for a, b in STEPS] for q, r in index])


def edges(board):
    table = neighbors_twin(board)
    return np.nonzero(table >= 0)[0], table[table >= 0]


def graph(board, tails, heads, weights):
    sparse = pytest.importorskip("scipy.sparse")
    pairs = tails.astype(np.int32), heads.astype(np.int32)
    return sparse.csr_matrix((weights, pairs), (len(board),) * 2)  # a stored zero is an edge


def field_twin(board, sources, cost):
    csgraph = pytest.importorskip("scipy.sparse.csgraph")
    tails, heads = edges(board)
    is_open = cost[heads] < inf
    weighted = graph(board, tails[is_open], heads[is_open], cost[heads[is_open]])
    return csgraph.dijkstra(weighted, indices=sources, min_only=True)


def crossed_twin(start, end, step):
    """The cell nearest to the line after so many steps, in fractions; of two, the greater."""
    along = Fraction(step, int(hexgrid.distance(start, end)))
    q, r = (a + (b - a) * along for a, b in zip(start, end, strict=True))
    around = [(floor(q) + a, floor(r) + b) for a in (1, 0) for b in (1, 0)]
    return min(around, key=lambda c: (c[0] - q) ** 2 + (c[1] - r) ** 2 + (c[0] + c[1] - q - r) ** 2)


def between_twin(start, end):
    return [crossed_twin(start, end, step) for step in range(1, hexgrid.distance(start, end))]


def blockers(start, end):
    """The cells around a short line that block it, each on its own."""
    cells = hexgrid.hexagon(int(hexgrid.distance(start, end)), center=start)
    board = dv.HexMap(cells)
    alone = np.eye(len(cells), dtype=bool)
    return {tuple(cells[row][0].tolist()) for row in alone if not board.visible(start, end, row)}


@given(maps())
def test_index_and_neighbors_match_a_dictionary(drawn):
    board, rng = drawn
    assert np.array_equal(board.neighbors, neighbors_twin(board))
    asked = (board.cells + rng.integers(-2, 3, (3, len(board), 2))).clip(LOW, HIGH)
    index = indices(board)
    expected = [[index.get(tuple(cell), -1) for cell in row] for row in asked.tolist()]
    assert board.index(asked).tolist() == expected
    assert board.index(board.cells[-1]) == len(board) - 1
    assert board.index(asked).dtype == board.neighbors.dtype == np.int64


def test_the_edges_of_int32_do_not_meet():
    board = dv.HexMap([(LOW, LOW), (HIGH, LOW), (LOW, HIGH), (HIGH, HIGH)])
    assert (board.neighbors == -1).all()
    assert board.index(board.cells).tolist() == [0, 1, 2, 3]


def test_it_is_an_immutable_value():
    cells = hexgrid.hexagon(2)
    board = dv.HexMap(cells)
    cells[0] = 99
    assert board == dv.HexMap(hexgrid.hexagon(2).astype(">f4")) != board.replace(cells=cells)
    copy = pickle.loads(pickle.dumps(board))
    assert (copy, hash(copy), repr(copy)) == (board, hash(board), "HexMap(19 cells)")
    assert np.array_equal(copy.neighbors, board.neighbors)
    assert board.cells.dtype == np.int32
    assert not board.cells.flags.writeable
    assert not board.neighbors.flags.writeable
    with pytest.raises(AttributeError, match="immutable"):
        board.cells = cells


def test_no_cells_and_no_rows():
    empty = dv.HexMap([])
    assert (len(empty), empty.cells.shape, empty.neighbors.shape) == (0, (0, 2), (0, 6))
    assert empty.index((0, 0)) == -1
    assert empty.regions([]).shape == empty.cost_field([], 1).shape == (0,)
    assert empty.visible((LOW, 0), (HIGH, 5), [])
    assert STRIP.index([]).shape == STRIP.visible((0, 0), [], ONES).shape == (0,)
    assert STRIP.cost_field([], 1).tolist() == [inf] * 4


@given(maps(), st.integers(1, 3))
def test_regions_are_scipys_components_by_lowest_index(drawn, kinds):
    csgraph = pytest.importorskip("scipy.sparse.csgraph")
    board, rng = drawn
    labels = rng.integers(0, kinds, len(board))
    tails, heads = edges(board)
    same = labels[tails] == labels[heads]
    joined = graph(board, tails[same], heads[same], np.ones(same.sum()))
    numbers = {}
    expected = [
        numbers.setdefault(n, len(numbers)) for n in csgraph.connected_components(joined)[1]
    ]
    assert board.regions(labels).tolist() == expected


@pytest.mark.parametrize(
    "labels",
    [
        [True, False, False, True],
        [1, "1", "1", 1],
        [1, 2, 2.0, 3],
        [2**70, 2**70 + 1, 2**70 + 1, -1],
        np.array([True, False, False, True]),
        np.array([2**62, 2**62 + 1, 2**62 + 1, 0]),
        np.array([256, 0, 0, 1], ">i2"),
        np.array([1, 0.0, -0.0, inf], np.float32),
        np.array([7, 0, 0.0, 0, -0.0, 0, 7, 0])[::2],
        np.array(["forêt", "forê", "forê", ""]),
        np.array([b"sea", b"set", b"set", b"s"]),
        np.array(["森", "海", "海", "森"], object),
    ],
)
def test_labels_are_compared_by_value(labels):
    assert STRIP.regions(labels).tolist() == [0, 1, 1, 2]


@given(maps(), st.integers(1, 4))
def test_cost_fields_are_scipys_to_the_bit(drawn, count):
    board, rng = drawn
    cost = rng.choice([0, 0.1, 1 / 3, 1, 7.7, inf], len(board))
    sources = rng.integers(0, len(board), count)
    field = board.cost_field(board.cells[sources], cost)
    assert np.array_equal(field, field_twin(board, sources, cost))


@given(maps(), st.sampled_from([(1,), (1, 2, inf), (0.1, 0.2, 0.3), (0,), (0, -0.0, 1, inf)]))
def test_paths_are_cheapest_and_ties_go_to_the_lowest_index(drawn, choices):
    board, rng = drawn
    cost = rng.choice(np.array(choices, float), len(board))
    start = rng.integers(len(board))
    field, table = field_twin(board, [start], cost), neighbors_twin(board)
    for end in rng.integers(0, len(board), 4):
        path = board.path(board.cells[start], board.cells[end], cost)
        assert path.dtype == np.int32
        if field[end] == inf:
            assert path.shape == (0, 2)
            continue
        route = board.index(path)
        assert (route[0], route[-1], len(set(route))) == (start, end, len(route))
        assert (hexgrid.distance(path[:-1], path[1:]) == 1).all()
        assert np.array_equal(cost[route[1:]].cumsum(), field[route[1:]])
        if min(choices) > 0:
            best = [min((field[n], n) for n in table[cell] if n >= 0)[1] for cell in route[1:]]
            assert route[:-1].tolist() == best


def test_costs_are_paid_on_entering():
    assert STRIP.path((0, 0), (1, 0), [inf, 1, 1, 1]).tolist() == [[0, 0], [1, 0]]
    assert STRIP.path((1, 0), (0, 0), [inf, 1, 1, 1]).shape == (0, 2)
    assert STRIP.path((2, 0), (2, 0), inf).tolist() == [[2, 0]]
    assert STRIP.cost_field((0, 0), 1e308).tolist() == [0, 1e308, inf, inf]


def test_one_cost_for_all_counts_steps():
    board = dv.HexMap(hexgrid.hexagon(60))
    steps = hexgrid.distance(board.cells, (9, -4))
    assert np.array_equal(board.cost_field((9, -4), 2), 2 * steps)
    assert len(board.path((0, 0), (5, -2), 1)) == 6


@given(maps(), near, st.lists(near, min_size=1, max_size=6))
def test_sight_follows_the_nearest_cells_both_ways(drawn, offset, offsets):
    board, rng = drawn
    blocked = rng.random(len(board)) < 0.25
    walls = set(map(tuple, board.cells[blocked].tolist()))
    middle = np.median(board.cells, axis=0).astype(np.int64)
    start, *ends = (middle + np.array([offset, *offsets]) // 2).clip(LOW, HIGH).tolist()
    expected = [walls.isdisjoint(between_twin(start, end)) for end in ends]
    assert board.visible(start, ends, blocked).tolist() == expected
    assert board.visible(ends, start, blocked).tolist() == expected


def test_every_pair_agrees_both_ways():
    board = dv.HexMap(hexgrid.hexagon(8))
    assert (
        board.visible((3, -6), (0, -7), (board.cells == (2, -7)).all(axis=1))
        == board.visible((0, -7), (3, -6), (board.cells == (2, -7)).all(axis=1))
        == ((2, -7) not in between_twin((3, -6), (0, -7)))
    )
    blocked = np.random.default_rng(1).random(len(board)) < 0.15
    seen = board.visible(board.cells[:, None], board.cells, blocked)
    assert np.array_equal(seen, seen.T)
    assert np.array_equal(seen[40], board.visible(board.cells[40], board.cells, blocked))
    assert 0.3 < seen.mean() < 0.8


@pytest.mark.parametrize("start", [(0, 0), (0, 5), (7, 2), (LOW + 9, HIGH - 9)])
def test_ties_fall_the_same_way_anywhere(start):
    for way, taken in [((1, 1), (1, 0)), ((2, -1), (1, 0)), ((1, -2), (1, -1))]:
        end, cell = (tuple(np.add(start, step, dtype=np.int64).tolist()) for step in (way, taken))
        assert blockers(start, end) == blockers(end, start) == {cell}


def test_sight_is_hexgrids_line_except_where_rounding_picks_that_lines_side():
    for end in hexgrid.hexagon(4, center=(7, 2)).tolist():
        line = hexgrid.line((7, 2), end, symmetric=True)[1:-1].tolist()
        own, drawn = blockers((7, 2), end), set(map(tuple, line))
        assert len(own) == len(drawn)
        assert all((q + 1, r - 1) in own for q, r in drawn - own)
        assert own == drawn or (end[0] - 7) * (end[1] - 2) > 0


def test_ends_and_absent_cells_never_block():
    assert STRIP.visible((0, 0), STRIP.cells, ONES).tolist() == [True, True, False, False]
    assert dv.HexMap([(0, 0), (5, 0)]).visible((0, 0), (5, 0), [True, True]) is np.True_
    assert STRIP.visible((LOW, 0), [(0, 0), (1, 0), (HIGH, 0)], ONES).tolist() == [1, 0, 0]


@given(st.tuples(int32s, int32s), st.tuples(int32s, int32s), st.floats(0, 1), st.booleans())
def test_lines_of_billions_of_cells_are_exact(start, end, along, sparse):
    steps = int(hexgrid.distance(start, end))
    if steps < 9:
        return
    step = 3 + int(along * (steps - 6))
    q, r = crossed_twin(start, end, step)
    patch = [(q, r), *((q + a, r + b) for a, b in STEPS)]
    patch = [cell for cell in patch if min(cell) >= LOW and max(cell) <= HIGH]
    board = dv.HexMap([*patch, start, end] if sparse else patch)
    crossed = {crossed_twin(start, end, step + more) for more in (-1, 0, 1)}
    for cell, row in zip(indices(board), np.eye(len(board), dtype=bool), strict=True):
        assert board.visible([start, end], [end, start], row).tolist() == [cell not in crossed] * 2


@pytest.mark.parametrize(
    ("error", "call", "message"),
    [
        (
            ValueError,
            lambda: dv.HexMap([(1, 2), (0, 0), (1, 2)]),
            r"cells\[0\] = cells\[2\] = \[1, 2",
        ),
        (ValueError, lambda: dv.HexMap([(HIGH, 0), (0, 0), (0, 0)]), r"cells\[1\] = cells\[2\]"),
        (ValueError, lambda: dv.HexMap([(0, 0), (0.5, 0)]), r"integers.*cells\[1\]"),
        (ValueError, lambda: dv.HexMap([(HIGH + 1, 0)]), "fit int32"),
        (ValueError, lambda: dv.HexMap((0, 0)), r"cells must have shape \(N, 2\)"),
        (TypeError, lambda: dv.HexMap([("0", "0")]), "real numbers"),
        (ValueError, lambda: STRIP.index([(0, 0), (nan, 0)]), r"integers.*cells\[1\]"),
        (ValueError, lambda: STRIP.index((0, 0.5)), "integers"),
        (ValueError, lambda: STRIP.index((2**32, 0)), "fit int32"),
        (ValueError, lambda: STRIP.regions([1, 2]), r"labels must have shape \(4,\)"),
        (ValueError, lambda: STRIP.regions([1, 1, nan, 1]), r"labels\[2\]"),
        (ValueError, lambda: STRIP.regions(ONES * nan), r"labels\[0\]"),
        (ValueError, lambda: STRIP.regions(np.ma.masked_equal(ONES, 1)), "masked"),
        (TypeError, lambda: STRIP.regions(["a", None, "a", "a"]), "or text, got NoneType"),
        (TypeError, lambda: STRIP.regions(ONES * 1j), "or text, got dtype complex"),
        (ValueError, lambda: STRIP.cost_field((0, 0), [1, 1, -2, 1]), r"cost\[2\].*-2.*\[2, 0\]"),
        (ValueError, lambda: STRIP.path((0, 0), (0, 0), [1, 1, 1, nan]), r"cost\[3\].*nan"),
        (ValueError, lambda: STRIP.path((0, 0), (1, 0), -1), "cost must be zero or more"),
        (ValueError, lambda: STRIP.path((0, 0), (1, 0), [1, 1]), r"cost must have shape \(4,\)"),
        (ValueError, lambda: STRIP.cost_field([(0, 0), (9, 9)], ONES), r"sources\[1\].*the map"),
        (ValueError, lambda: STRIP.path((0, 0), (9, 9), ONES), r"end must be a cell.*\[9, 9\]"),
        (ValueError, lambda: STRIP.path(STRIP.cells, (0, 0), ONES), "start must be one cell"),
        (ValueError, lambda: STRIP.visible((0, 0), (0.5, 0), ONES), "integers.*end"),
        (ValueError, lambda: STRIP.visible(STRIP.cells, STRIP.cells[1:], ONES), "broadcast"),
        (ValueError, lambda: STRIP.visible((0, 0), (1, 0), [0, 2, 0, 0]), r"blocked\[1\]"),
        (ValueError, lambda: STRIP.visible((0, 0), (1, 0), True), "blocked must have shape"),
    ],
)
def test_bad_input_names_its_cause(error, call, message):
    assert_refused(error, call, message, [ONES, STRIP.cells, STRIP._tables])


def test_the_core_trusts_no_table():
    tables, cells, flags = STRIP._tables, STRIP.cells, ONES > 0
    for call, *arguments in [
        (_core.hexmap_neighbors, cells),
        (_core.hexmap_index, None, cells, None, True),
        (_core.hexmap_build, cells[::2], None),
        (_core.hexmap_build, cells.astype(np.int8), None),
        (_core.hexmap_regions, tables, ONES[1:]),
        (_core.hexmap_cost_field, tables, cells, ONES[1:]),
        (_core.hexmap_path, tables, 0, 4, ONES),
        (_core.hexmap_path, tables, -1, 0, ONES),
        (_core.hexmap_visible, tables, cells, cells[1:], flags, None, 0),
        (_core.hexmap_visible, tables, cells, cells, flags[1:], None, 0),
        (_core.hexmap_visible, tables, cells, cells, ONES, None, 0),
        (_core.hexmap_visible, tables, cells, cells, flags, ONES[1:], 0),
        (_core.hexmap_territories, tables, cells, np.ones(23)),
        (_core.hexmap_outline, STRIP.replace(wrap=(4, 0))._tables),
    ]:
        with pytest.raises(ValueError, match="must be"):
            call(*arguments)
    assert _core.hexmap_cost_field(tables, cells + 9, ONES).tolist() == [inf] * 4


def test_the_size_limit_holds():
    board = dv.HexMap(hexgrid.rectangle((100, 100)))
    flags = np.zeros(len(board), bool)
    dv.set_size_limit(70_000)
    for call in [
        lambda: board.neighbors,
        lambda: board.regions(flags),
        lambda: board.cost_field((0, 0), 1),
        lambda: board.path((0, 0), (1, 1), 1),
        lambda: board.visible(board.cells[:999, None], board.cells[:999], flags),
        lambda: dv.HexMap(board.cells[:3000]),
    ]:
        with pytest.raises(ValueError, match="set_size_limit"):
            call()


def test_ctrl_c_stops_sight_that_would_take_minutes():
    script = """
        import signal, threading, numpy as np, directive as dv
        board = dv.HexMap(dv.hexgrid.rectangle((300_000, 1)))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
            board.visible(board.cells[:9, None], board.cells, np.zeros(len(board), bool))
        except KeyboardInterrupt:
            print(board.index((7, 0)))
    """
    assert output_of(script) == "7"
