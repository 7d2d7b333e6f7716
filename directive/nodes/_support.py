"""What the nodes have in common: the cap, and the ways to fall back."""

import functools
import math
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import ParameterError
from .._model.transforms import Transforms, adopt_transforms, parts_of
from .._support.checks import common_shape, integer_row, locations_of, rows
from .._support.limits import within_limit
from .._support.types import ArrayLike, CellArray, FloatArray, PointsLike

P = ParamSpec("P")
R = TypeVar("R")
Checked = TypeVar("Checked", NDArray[Any], Transforms)

# A bool or an int for single arguments, and an array for a batch.
Flags = Any
Integers = Any

CAP = 1_000_000
ZERO, ONE, UP = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (0.0, 0.0, 1.0)


def falls_back_to(fallback: Callable[[], object]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Answer an invalid parameter with `fallback()`. Wrong types and shapes are still errors.

    So that those name the node's argument, it converts any that the topic calls otherwise.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> Any:
            try:
                return function(*args, **kwargs)
            except ParameterError:
                return fallback()

        return call

    return decorate


def batch(*widths: int, **arguments: ArrayLike) -> list[NDArray[Any]]:
    """Convert arguments that must broadcast. Each has rows of its width, or for 0 numbers."""
    arrays, shapes = [], {}
    for width, (name, value) in zip(widths, arguments.items(), strict=True):
        arrays.append(rows(name, value, width) if width else _core.as_array(name, value))
        shapes[name] = arrays[-1].shape[:-1] if width else arrays[-1].shape
    common_shape(**shapes)
    return arrays


def xy_of(points: PointsLike) -> ArrayLike:
    """For a node that takes 2D points: the X and Y of `Transforms` or `Instances`."""
    return locations_of(points)[..., :2] if isinstance(points, _core.Located) else points


def no_points() -> FloatArray:
    return np.empty((0, 3))


def no_transforms() -> Transforms:
    return Transforms(no_points())


def no_cells() -> CellArray:
    return np.empty((0, 2), np.int32)


def require(holds: object) -> None:
    """Fall back unless it `holds`."""
    if not holds:
        raise ParameterError("the node has no result")


def capped(count: int) -> int:
    require(_core.as_count("count", count) <= CAP)
    return count


def capped_dimensions(dimensions: ArrayLike, axes: int) -> list[int]:
    given = integer_row("dimensions", dimensions, axes, finite=False)
    counts = [int(count) for count in finite(given).tolist()]
    require(math.prod(counts) <= CAP)
    return counts


def finite(values: Checked) -> Checked:
    """Fall back unless all of them are finite."""
    parts = parts_of(values) if isinstance(values, Transforms) else [values]
    require(all(np.isfinite(within_limit("values", part)).all() for part in parts))
    return values


def transform_list(name: str, value: object) -> Transforms:
    """A TArray<FTransform>: Transforms with one axis, or a list of single ones."""
    if isinstance(value, list | tuple) and all(isinstance(one, Transforms) for one in value):
        value = Transforms.concatenate(value)
    if not isinstance(value, Transforms):
        raise TypeError(f"{name} must be directive.Transforms, got {value!r:.80}")
    if len(value.shape) != 1:
        raise ValueError(f"{name} must have shape (N,), got {value.shape}")
    return value


def placed(
    locations: FloatArray, rotation: ArrayLike, scale: ArrayLike, name: str = "instance_rotation"
) -> Transforms:
    """Transforms that adopt new locations, and share one scale and the rotation of that name."""
    shared = _core.as_quaternion(name, rotation), _core.as_vector("scale", scale)
    return adopt_transforms(locations, np.array(shared[0]), np.array(shared[1]))


def or_zero(results: FloatArray) -> FloatArray:
    """Fall back row by row. The topic functions fill a row that has no result with NaN."""
    return np.where(np.isnan(results), 0.0, results)[()]


def plain(results: Any) -> Any:
    """Python's own bool or int for a single result."""
    return results if results.ndim else results.item()
