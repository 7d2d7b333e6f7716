"""Where a hex grid lies in the world."""

from __future__ import annotations

from typing import Any, cast

import numpy as np

from .. import _core, hexgrid
from .._core import ParameterError
from .._model.value import Value, brief, frozen
from .._support.checks import require_rows, rows
from .._support.limits import within_limit
from .._support.public import public
from .._support.types import ArrayLike, CellArray, FloatArray, PointsLike


@public("directive")
class HexLayout(Value):
    """Converts between the cells of `hexgrid` and locations, on a local XY plane.

    Parameters
    ----------
    cell_radius
        From a cell's centre to its corners, in centimetres; positive.
    orientation
        "pointy_top" has a corner towards local Y, and its rows run along X. "flat_top" has a side
        there, and its columns run along Y.
    gap
        Between the sides of neighbours. A negative one makes them overlap.
    origin
        World location of the centre of cell (0, 0).
    rotation
        Of the plane: pitch, yaw and roll in degrees, or a quaternion, as which it reads back.

    Examples
    --------
    >>> layout = HexLayout(100.0)
    >>> layout.to_location([(0, 1), (-1, 2)]).round(1).tolist()
    [[86.6, 150.0, 0.0], [0.0, 300.0, 0.0]]
    >>> layout.from_location((10, 280, 55)).tolist()
    [-1, 2]
    """

    __slots__ = ("_row", "cell_radius", "gap", "orientation", "origin", "rotation")
    _fields = ("cell_radius", "orientation", "gap", "origin", "rotation")

    cell_radius: float
    orientation: hexgrid.Orientation
    gap: float
    origin: FloatArray
    rotation: FloatArray
    _row: FloatArray  # as the kernels read it

    def __init__(
        self,
        cell_radius: float,
        *,
        orientation: hexgrid.Orientation = "pointy_top",
        gap: float = 0.0,
        origin: PointsLike = (0, 0, 0),
        rotation: ArrayLike | None = None,
    ) -> None:
        self._set(
            cell_radius=_core.as_number("cell_radius", cell_radius),
            orientation=orientation,
            gap=_core.as_number("gap", gap),
            origin=frozen(np.array(_core.as_point("origin", origin))),
            rotation=frozen(np.array(_core.as_quaternion("rotation", rotation))),
        )
        if self.cell_radius <= 0:
            raise ParameterError(f"cell_radius must be positive, got {cell_radius!r}")
        row = _core.hexlayout_prepare(
            self.origin, self.rotation, self.cell_radius, self.gap, orientation
        )
        if np.isnan(row).any():
            raise ParameterError(
                "cell_radius and gap must leave a positive, finite distance between centres, "
                f"got {cell_radius!r} and {gap!r}"
            )
        self._set(_row=frozen(row))

    def rectangle(self, dimensions: ArrayLike, *, out: CellArray | None = None) -> CellArray:
        """Return `hexgrid.rectangle` in this layout's orientation."""
        return hexgrid.rectangle(dimensions, orientation=self.orientation, out=out)

    def to_location(self, cells: ArrayLike, *, out: FloatArray | None = None) -> FloatArray:
        """Return the centres, shape (..., 3), of cells, shape (..., 2).

        Fractional coordinates give places between centres. A row that overflows gives NaN.
        """
        return _core.hexlayout_to_location(cells, self._row, out)

    def from_location(self, points: PointsLike, *, out: CellArray | None = None) -> CellArray:
        """Return the cells, shape (..., 2), that points lie in, over or under.

        Points have shape (..., 3), or (..., 2) for a Z of 0. One in a gap goes to the nearest cell.

        Raises
        ------
        ValueError
            For a point that is not finite, or whose cell does not fit int32.
        """
        return cast(CellArray, _core.hexlayout_from_location(points, self._row, out, True))

    def corners(self, cells: ArrayLike, *, out: FloatArray | None = None) -> FloatArray:
        """Return the six corners of each cell, shape (..., 6, 3).

        They run from local X towards Y, starting at 30 degrees, or at 0 if the tops are flat.

        Examples
        --------
        >>> HexLayout(100.0, orientation="flat_top").corners((0, 0))[:2].round(1).tolist()
        [[100.0, 0.0, 0.0], [50.0, 86.6, 0.0]]
        """
        return _core.hexlayout_corners(cells, self._row, out)

    def outline(self, cells: ArrayLike) -> list[FloatArray]:
        """Return the borders of a set of cells, shape (..., 2), as loops of shape (K, 3).

        A loop's last corner joins its first, which is not repeated. Outer borders run from local X
        towards Y, and those of holes the other way. Where there is a `gap`, they run along its
        middle. Neither the order of the cells nor repeats among them play any part.

        Examples
        --------
        >>> [len(loop) for loop in HexLayout(100.0).outline(hexgrid.ring(1))]
        [18, 6]
        """
        given = _core.hexmap_cells("cells", cells, True).reshape(-1, 2).astype(np.int64)
        _, firsts = np.unique(given[:, 1] * 2**32 + (given[:, 0] + 2**31), return_index=True)
        tables = _core.hexmap_build(given[firsts].astype(np.int32), None)
        corners, ends, loops = _core.hexmap_outline(tables)
        return np.split(self.to_location(corners), ends[:loops])[:-1]

    def centered_on(self, cells: ArrayLike) -> HexLayout:
        """Return the layout, moved so that the box around these cells is centred on `origin`.

        Examples
        --------
        >>> cells = hexgrid.rectangle((3, 1))
        >>> HexLayout(100.0).centered_on(cells).to_location(cells)[:, 0].round(1).tolist()
        [-173.2, 0.0, 173.2]
        """
        cells = rows("cells", within_limit("cells", cells), 2)
        if cells.dtype.kind == "f":
            require_rows("cells", (np.abs(cells) <= 2**31).all(axis=-1), cells, "within int32")
        if not cells.size:
            return self
        # `line` counts rows (or columns), and `along` the cells within one. Both are exact.
        order = slice(None, None, 1 if self.orientation == "pointy_top" else -1)
        along, line = cells.reshape(-1, 2).T[order]
        middle_along, middle_line = _middle(along + 0.5 * line.astype(float)), _middle(line)
        to_origin = (0.5 * middle_line - middle_along, -middle_line)
        return self.replace(origin=self.to_location(to_origin[order]))

    def __repr__(self) -> str:
        rotator = _core.quat_to_rotator(self.rotation, None)
        optional: dict[str, Any] = {"gap": self.gap, "origin": self.origin, "rotation": rotator}
        rest = "".join(f", {name}={brief(each)}" for name, each in optional.items() if np.any(each))
        return f"HexLayout({brief(self.cell_radius)}, orientation={self.orientation!r}{rest})"


def _middle(values: FloatArray) -> float:
    return (float(values.min()) + float(values.max())) / 2
