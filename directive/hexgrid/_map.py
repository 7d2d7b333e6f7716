"""A set of hex cells: look-up, regions, routes and line of sight."""

from __future__ import annotations

import itertools
import numbers
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._model.value import Value, frozen
from .._support.checks import common_shape, flags, number_within, require_rows, row_list
from .._support.limits import require_room, within_limit
from .._support.public import public
from .._support.types import ArrayLike, BoolArray, CellArray, FloatArray, IndexArray


@public("directive")
class HexMap(Value):
    """The cells of a map, and the searches over them.

    A cell's index is its row in `cells`, and every array with one entry a cell is in that order.

    Parameters
    ----------
    cells
        Distinct axial (q, r) pairs that fit int32, shape (N, 2). They may be in any order, have
        holes, and lie any distance apart.
    wrap
        The (q, r) step at which the map repeats, as a world does from east to west. For a
        `hexgrid.rectangle` that is (columns, 0), or with flat tops and an even number of columns
        (columns, -columns // 2). Any copy of a cell then stands for it.

    Examples
    --------
    >>> from directive import hexgrid
    >>> board = HexMap(hexgrid.rectangle((3, 2)))
    >>> board
    HexMap(6 cells)
    >>> board.path((0, 0), (2, 0), [1, 9, 1, 1, 1, 1]).tolist()
    [[0, 0], [0, 1], [1, 1], [2, 0]]
    >>> board.replace(wrap=(3, 0)).path((0, 0), (2, 0), 1).tolist()
    [[0, 0], [2, 0]]
    """

    __slots__ = ("_neighbors", "_tables", "cells", "wrap")
    _fields = ("cells", "wrap")

    cells: CellArray
    wrap: tuple[int, ...] | None
    _neighbors: IndexArray | None  # made on first use: it is larger than all the rest
    _tables: object

    def __init__(self, cells: ArrayLike, *, wrap: ArrayLike | None = None) -> None:
        own = _cells("cells", row_list("cells", cells, 2))
        self._set(cells=frozen(own), _tables=_core.hexmap_build(own, wrap), _neighbors=None)
        self._set(wrap=None if wrap is None else tuple(map(int, _core.as_array("wrap", wrap))))

    def __len__(self) -> int:
        return len(self.cells)

    def __repr__(self) -> str:
        wrap = f", wrap={self.wrap}" if self.wrap else ""
        return f"HexMap({len(self)} cell{'' if len(self) == 1 else 's'}{wrap})"

    @property
    def neighbors(self) -> IndexArray:
        """The indices around each cell, shape (N, 6), in the order of `hexgrid.neighbors`.

        An absent one is -1, which NumPy takes for the last cell: mask with `neighbors >= 0`.

        Examples
        --------
        >>> HexMap([(0, 0), (1, 0)]).neighbors.tolist()
        [[1, -1, -1, -1, -1, -1], [-1, -1, -1, 0, -1, -1]]
        """
        if self._neighbors is None:
            self._set(_neighbors=frozen(_core.hexmap_neighbors(self._tables)))
        return cast(IndexArray, self._neighbors)

    def index(self, cells: ArrayLike, *, out: IndexArray | None = None) -> IndexArray:
        """Return the index of each cell, shape (..., 2), or -1 for one that is not in the map.

        Examples
        --------
        >>> HexMap([(5, 5), (-1, 0)]).index([(-1, 0), (0, 0)]).tolist()
        [1, -1]
        """
        return _core.hexmap_index(self._tables, cells, out, True)

    def regions(self, labels: ArrayLike) -> IndexArray:
        """Number the connected sets of cells with equal labels, and return each cell's number.

        Regions count from 0, in the order of their lowest indices.

        Parameters
        ----------
        labels
            One a cell: numbers other than NaN, booleans or text.

        Examples
        --------
        >>> strip = HexMap([(0, 0), (1, 0), (2, 0), (3, 0)])
        >>> strip.regions(["sea", "land", "land", "sea"]).tolist()
        [0, 1, 1, 2]
        """
        return _core.hexmap_regions(self._tables, self._comparable(labels))

    def cost_field(self, sources: ArrayLike, cost: ArrayLike) -> FloatArray:
        """Return the least total cost of reaching each cell from any source; inf if none can.

        Parameters
        ----------
        sources
            One cell of the map or many, shape (..., 2). Their totals are 0.
        cost
            Of entering a cell: one number, or one a cell. Or, with shape (N, 6), that of leaving
            each cell towards each of its `neighbors`. Zero or more; inf is impassable.

        Examples
        --------
        >>> strip = HexMap([(0, 0), (1, 0), (2, 0), (3, 0)])
        >>> strip.cost_field((1, 0), [2, 7, 0.5, float("inf")]).tolist()
        [2.0, 0.0, 0.5, inf]
        """
        cells = self._own_cells("sources", sources).reshape(-1, 2)
        return _core.hexmap_cost_field(self._tables, cells, self._costs(cost))

    def territories(self, sources: ArrayLike, cost: ArrayLike) -> IndexArray:
        """Return for each cell the index of the source that reaches it most cheaply, or else -1.

        A tie goes to the lower index, but a source keeps its own cell. Each territory is connected.
        The arguments are those of `cost_field`.

        Examples
        --------
        >>> strip = HexMap([(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (9, 9)])
        >>> strip.territories([(4, 0), (0, 0)], 1).tolist()
        [1, 1, 0, 0, 0, -1]
        """
        cells = self._own_cells("sources", sources).reshape(-1, 2)
        return _core.hexmap_territories(self._tables, cells, self._costs(cost))

    def path(self, start: ArrayLike, end: ArrayLike, cost: ArrayLike) -> CellArray:
        """Return the cells of a cheapest route, shape (n, 2), with both ends; or none if no route.

        Each cell is entered from the neighbour that is cheapest to reach, and among equals from the
        one with the lowest index. Where costs are zero, only those count that the search got to
        first, so a route never loops.

        Parameters
        ----------
        start, end
            One cell of the map each.
        cost
            As for `cost_field`. That of entering `start` is never paid.

        Examples
        --------
        >>> board = HexMap([(0, 0), (1, 0), (0, 1), (1, 1), (9, 9)])
        >>> board.path((0, 0), (1, 1), 1).tolist()
        [[0, 0], [1, 0], [1, 1]]
        >>> board.path((0, 0), (9, 9), 1).shape
        (0, 2)
        """
        first, last = self._index_of_one("start", start), self._index_of_one("end", end)
        return _core.hexmap_path(self._tables, first, last, self._costs(cost))

    def visible(
        self,
        start: ArrayLike,
        end: ArrayLike,
        blocked: ArrayLike,
        *,
        heights: ArrayLike | None = None,
        eye: float = 0.0,
    ) -> BoolArray:
        """Say whether the straight lines between cells are clear, which is the same both ways.

        A line has one cell for each step. Where it runs exactly between two, it takes the one with
        the greater q, or if they share that the greater r. Its end cells never block, and neither
        do cells that are not in the map. On a map that wraps it goes the shorter way round, and if
        both are as short, either may be clear.

        Parameters
        ----------
        start, end
            Cells, shape (..., 2), which broadcast. Without `heights` they need not be in the map.
        blocked
            One flag for each cell of the map, or False if only heights are in the way.
        heights
            One for each cell. A cell that is higher than the line over it blocks it too.
        eye
            How far both ends of a line are above their cells, in the unit of `heights`.

        Examples
        --------
        >>> strip = HexMap([(0, 0), (1, 0), (2, 0), (3, 0)])
        >>> strip.visible((0, 0), strip.cells, [False, False, True, False]).tolist()
        [True, True, True, False]
        >>> strip.visible((0, 0), strip.cells, False, heights=[0, 2, 0, 9], eye=1).tolist()
        [True, True, False, True]
        """
        read = _cells if heights is None else self._own_cells
        starts, ends = read("start", start), read("end", end)
        shape = common_shape(start=starts.shape[:-1], end=ends.shape[:-1])
        if not (type(blocked) is np.ndarray and blocked.dtype == bool):
            blocked = flags("blocked", blocked)
        if not blocked.ndim and not blocked:
            blocked = np.broadcast_to(blocked, len(self))
        above = number_within("eye", eye, 0, 1e100)
        if heights is None and above:
            raise ValueError("eye must come with heights to stand above, got none")
        if heights is not None:
            heights = self._one_a_cell("heights", _core.as_array("heights", heights))
            is_usable = np.abs(heights, dtype=np.float64) <= 1e100
            require_rows("heights", is_usable, heights, "finite, and within 1e100")
        clear = _core.hexmap_visible(
            self._tables,
            _one_or_each("start", starts, shape),
            _one_or_each("end", ends, shape),
            np.ascontiguousarray(self._one_a_cell("blocked", blocked)),
            heights,
            above,
        )
        return clear.reshape(shape)[()]

    def _one_a_cell(self, name: str, array: NDArray[Any]) -> NDArray[Any]:
        if array.shape != (len(self),):
            raise ValueError(
                f"{name} must have shape ({len(self)},), one for each cell, got {array.shape}"
            )
        return array

    def _own_cells(self, name: str, value: ArrayLike) -> CellArray:
        cells = _cells(name, value)
        require_rows(name, self.index(cells) >= 0, cells, "a cell of the map")
        return cells

    def _index_of_one(self, name: str, value: ArrayLike) -> int:
        cell = _cells(name, value)
        if cell.shape != (2,):
            raise ValueError(f"{name} must be one cell (q, r), got shape {cell.shape}")
        index = int(self.index(cell))
        require_rows(name, index >= 0, cell, "a cell of the map")
        return index

    def _costs(self, cost: ArrayLike) -> NDArray[Any]:
        costs = _core.as_array("cost", cost)
        if costs.ndim:
            if costs.shape not in ((len(self),), (len(self), 6)):
                raise ValueError(
                    f"cost must have shape ({len(self)},), one for each cell, "
                    f"or ({len(self)}, 6), one for each way out of it, got {costs.shape}"
                )
            return costs.ravel() if costs.ndim > 1 else costs
        require_rows("cost", costs >= 0, costs, "zero or more")
        return costs.reshape(1)

    def _comparable(self, labels: ArrayLike) -> NDArray[Any]:
        """A dense array in which labels have the same bytes exactly if they are equal."""
        if np.ma.is_masked(labels):
            raise ValueError("labels must have no masked entries; use its filled()")
        # NumPy would turn a list's 1 and "1" into the same text, and round its large integers.
        array = np.asarray(labels, object if isinstance(labels, list | tuple) else None)
        self._one_a_cell("labels", array)
        require_room("a copy of labels", array.shape, array.itemsize)
        if array.dtype.kind in "biuSU":
            return np.ascontiguousarray(array)
        if array.dtype.kind in "OT":
            return _first_of_each(array)
        if array.dtype.kind != "f":
            raise TypeError(f"labels must be numbers, booleans or text, got dtype {array.dtype}")
        require_rows("labels", array == array, array, "a number")
        return cast(FloatArray, within_limit("labels", array) + 0.0)  # -0 becomes 0


def _cells(name: str, value: ArrayLike) -> CellArray:
    return _core.hexmap_cells(name, value, True)


def _one_or_each(name: str, cells: CellArray, shape: tuple[int, ...]) -> CellArray:
    """Dense rows: a single one, or one for each place in `shape`."""
    if cells.size != 2 and cells.shape[:-1] != shape:
        require_room(f"a copy of {name} for each line", (*shape, 2), cells.itemsize)
        cells = np.ascontiguousarray(np.broadcast_to(cells, (*shape, 2)))
    return cells.reshape(-1, 2)


def _first_of_each(labels: NDArray[Any]) -> IndexArray:
    """For each Python object, where its value first occurs."""
    items = labels.tolist()
    for kind in dict.fromkeys(map(type, items)):
        if not issubclass(kind, str | bytes | numbers.Real | np.bool_):
            raise TypeError(f"labels must be numbers, booleans or text, got {kind.__name__}")
    require_rows("labels", labels == labels, labels, "a number or text")
    firsts: dict[object, int] = {}
    return np.fromiter(map(firsts.setdefault, items, itertools.count()), np.int64, len(items))
