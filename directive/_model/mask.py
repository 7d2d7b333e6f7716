"""Numbers painted over a rectangle of the map."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from .. import _core
from .._core import ParameterError
from .._support.checks import corners, number_within
from .._support.files import PathLike, as_path
from .._support.public import public
from .._support.types import ArrayLike, Bounds, FloatArray, PointsLike
from .heightfield import SampleType
from .value import Value, brief, frozen, frozen_copy


@public("directive")
class Mask(Value):
    """Numbers on a grid that is stretched over a rectangle: a density, a cost or a paint layer.

    Parameters
    ----------
    values
        Numbers or booleans, shape (rows, columns), at least 2 by 2. Rows go along Y and columns
        along X. NaN is a hole, where the value is not known. Infinity is a value like any other.
    bounds
        ((x0, y0), (x1, y1)): where the corner samples lie.

    Examples
    --------
    >>> ramp = Mask([[0, 1], [0, 1]], ((0, 0), (100, 100)))
    >>> ramp.at([(25, 50), (100, 50), (101, 50)]).tolist()
    [0.25, 1.0, 0.0]
    """

    _fields = ("values", "bounds")
    __slots__ = _fields

    values: FloatArray
    bounds: Bounds

    def __init__(self, values: ArrayLike, bounds: ArrayLike) -> None:
        given = _core.as_array("values", values)
        if given.ndim != 2 or min(given.shape) < 2:
            raise ValueError(
                f"values must have shape (rows, columns), at least (2, 2), got {given.shape}"
            )
        rectangle = _rectangle(bounds, given.shape)
        self._set(values=frozen_copy("values", given), bounds=rectangle)

    @classmethod
    def read(
        cls,
        path: PathLike,
        bounds: ArrayLike,
        *,
        channel: str | None = None,
        shape: tuple[int, int] | None = None,
        sample_type: SampleType | None = None,
        byte_order: Literal["little", "big"] | None = None,
    ) -> Mask:
        """Read a painted image of any mode and depth, with black as 0 and white as 1.

        Its top row, as a viewer shows it, is the lowest Y. Floats beyond 0 to 1 are cut off, with a
        warning. A damaged file is a ValueError, as far as its format can tell.

        Parameters
        ----------
        path
            A .png, .tif, .tiff, .jpg, .jpeg, .tga, .bmp, .psd, .webp, .gif or .dds (extra
            `image`), an .exr (extra `exr`), or a raw .r8, .r16, .r32 or .raw.
        bounds
            Where the corner pixels lie, whatever the image's size.
        channel
            "R", "G", "B", "A", "Y" for the grey value, or another that the file names. Without it,
            the grey value is read, with a warning if there is transparency. But of strokes in one
            shade on a transparent layer the alpha is read, with a warning unless they are white.
        shape, sample_type, byte_order
            Of a raw file, as for `Heightfield.read`.

        Examples
        --------
        >>> Mask([[0, 0.2], [0.6, 1]], ((0, 0), (100, 100))).write("grass.r8")
        >>> Mask.read("grass.r8", ((0, 0), (5000, 5000))).values.tolist()
        [[0.0, 0.2], [0.6, 1.0]]
        """
        from ..io._images import weightmap

        values = weightmap.read(as_path(path), channel, shape, sample_type, byte_order)
        return adopt_mask(values, _rectangle(bounds, values.shape))

    def write(self, path: PathLike, *, clamp: bool = False) -> None:
        """Write an Unreal weight layer: an 8-bit grey .png (extra `image`), .r8 or .raw.

        Unreal wants it in the heightmap's shape. A .raw and an oblong .r8 get the .json of the same
        stem that gives their size. A failure leaves the old files whole.

        Values are rounded to steps of 1 / 255. A hole is a ValueError, and so is a value beyond 0
        to 1 unless `clamp` cuts it off.

        Examples
        --------
        >>> Mask([[0, 0.5], [1, 7]], ((0, 0), (100, 100))).write("rock.r8", clamp=True)
        """
        from ..io._images import weightmap

        weightmap.write(as_path(path), self.values, _core.as_flag("clamp", clamp))

    def at(
        self,
        points: PointsLike,
        *,
        outside: float | Literal["clamp", "nan"] = 0.0,
        out: FloatArray | None = None,
    ) -> FloatArray:
        """Return the bilinear values under points of shape (..., 2) or (..., 3), shape (...).

        A sample that is NaN or infinite passes that on wherever it has any weight. A point that is
        not finite gives NaN.

        Parameters
        ----------
        outside
            The value beyond the bounds, or "clamp" for that of the nearest place on the border.
            The border counts as inside.

        Examples
        --------
        >>> Mask([[1, 3], [1, 3]], ((0, 0), (100, 100))).at((500, 0), outside="clamp").tolist()
        3.0
        """
        grid = self.values, *placement_of(self)
        return _core.mask_values(*grid, *self.bounds[1], _beyond(outside), points, out)

    def blur(self, sigma: float) -> Mask:
        """Return the mask smoothed by a Gaussian whose standard deviation is `sigma` centimetres.

        The values are mirrored at the border, so their mean stays, and they keep within their
        range. Samples that are not finite stay as they are, and the others are averaged without
        them. Beyond 8 samples, a larger `sigma` takes no longer.

        Examples
        --------
        >>> edge = Mask([[0, 0, 0, 1, 1, 1]] * 2, ((0, 0), (500, 100)))
        >>> edge.blur(100.0).values[0].round(2).tolist()
        [0.0, 0.06, 0.3, 0.7, 0.94, 1.0]
        """
        if number_within("sigma", sigma, 0) == 0:
            return self

        def blurred(values: FloatArray) -> FloatArray:
            return _core.mask_blur(values, *placement_of(self), sigma)

        known = np.isfinite(self.values)
        if known.all():
            return adopt_mask(blurred(self.values), self.bounds)
        values = blurred(np.where(known, self.values, 0.0))
        with np.errstate(all="ignore"):
            values /= blurred(known.astype(np.float64))
        low = self.values.min(where=known, initial=np.inf)
        values.clip(low, self.values.max(where=known, initial=-np.inf), out=values)
        np.copyto(values, self.values, where=~known)
        return adopt_mask(values, self.bounds)

    def distance(self) -> Mask:
        """Return the exact centimetres from each sample to the nearest that is 0.5 or more.

        If there is none, they are infinite everywhere. A hole is not such a sample.

        Examples
        --------
        >>> Mask([[1, 0], [0, 0]], ((0, 0), (400, 300))).distance().values.tolist()
        [[0.0, 400.0], [300.0, 500.0]]
        """
        return adopt_mask(_core.mask_distance(self.values, *placement_of(self)), self.bounds)

    def __repr__(self) -> str:
        (rows, columns), (low, high) = self.values.shape, self.bounds
        return f"<Mask of {rows} rows by {columns} columns, {brief(low)} to {brief(high)}>"


# For the rest of the package, and hidden from users.


def adopt_mask(values: FloatArray, bounds: Bounds) -> Mask:
    """Wrap fields that are in order, with values that nobody else holds."""
    mask = Mask.__new__(Mask)
    mask._set(values=frozen(values), bounds=bounds)
    return mask


def placement_of(mask: Mask) -> tuple[ArrayLike, ArrayLike]:
    """The origin and the spacing that a heightfield on this grid would have."""
    return (*mask.bounds[0], 0.0), _spacing(mask.bounds, mask.values.shape)


def _spacing(bounds: Bounds, shape: tuple[int, ...]) -> tuple[float, float]:
    (x0, y0), (x1, y1) = bounds
    return (x1 - x0) / (shape[1] - 1), (y1 - y0) / (shape[0] - 1)


def _rectangle(bounds: ArrayLike, shape: tuple[int, ...]) -> Bounds:
    """The limits are wider than a heightfield's, so that the bounds of any one will do."""
    low, high = rectangle = corners(bounds)
    if low[0] == high[0] or low[1] == high[1]:
        raise ParameterError(f"bounds must have an area, got {bounds!r:.80}")
    for start, gap in zip(low, _spacing(rectangle, shape), strict=True):
        if not 1e-30 <= gap <= 1e30 or abs(start) > 1e15 * gap:
            raise ParameterError(
                "bounds must put the samples from 1e-30 to 1e30 cm apart, and within 1e15 spacings "
                f"of 0, got {bounds!r:.80}"
            )
    return rectangle


def _beyond(outside: object) -> float | None:
    """None stands for clamping."""
    if isinstance(outside, float):
        return float(outside)
    if not isinstance(outside, str):
        return _core.as_number("outside", outside)
    if outside not in ("clamp", "nan"):
        raise ParameterError(f"outside must be a number, 'clamp' or 'nan', got {outside!r:.80}")
    return None if outside == "clamp" else math.nan
