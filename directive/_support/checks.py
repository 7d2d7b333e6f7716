"""Checks of arguments, for what the bindings do not see. The messages follow theirs."""

import math
import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._core import ParameterError
from .limits import within_limit
from .types import Bounds

T = TypeVar("T")


def locations_of(points: Any) -> Any:
    """Read a `PointsLike` as the bindings do, for the conversions below."""
    return cast(Any, points).location if isinstance(points, _core.Located) else points


def rows(name: str, value: object, *widths: int) -> NDArray[Any]:
    """Convert an array-like whose last axis has the width, or either of two. It may be no copy."""
    return _core.as_rows(name, widths[0], widths[-1], value)


def row_list(name: str, value: object, *widths: int) -> NDArray[Any]:
    """The same with exactly one leading axis: shape (N, width), or (N,) without `widths`."""
    array = _core.as_array(name, value)
    if widths and array.shape == (0,):
        return np.empty((0, widths[0]))
    tails: list[tuple[int, ...]] = [(width,) for width in widths] or [()]
    if not array.ndim or array.shape[1:] not in tails:
        expected = " or ".join(f"(N, {width})" for width in widths) or "(N,)"
        raise ValueError(f"{name} must have shape {expected}, got {array.shape}")
    return array


def in_space(places: NDArray[Any]) -> NDArray[Any]:
    """Pairs, with any leading axes, get a Z of 0."""
    if places.shape[-1] == 3:
        return places
    return np.pad(places, [(0, 0)] * (places.ndim - 1) + [(0, 1)])


def integers(name: str, value: object, *, finite: bool = True) -> NDArray[Any]:
    """Convert an array-like of whole numbers, which may be held as floats."""
    array = _core.as_array(name, value)
    if array.dtype.kind == "f":
        is_finite = np.isfinite(within_limit(name, array))
        whole = array == np.floor(array)
        broken = ~(whole & is_finite) if finite else is_finite & ~whole
        if broken.any():
            raise TypeError(f"{name} must hold integers, got {array[broken][0]}")
    return array


def integer_row(name: str, value: object, count: int, *, finite: bool = True) -> NDArray[Any]:
    """Convert exactly that many whole numbers."""
    row = integers(name, value, finite=finite)
    if row.shape != (count,):
        raise ValueError(f"{name} must be {count} integers, got {value!r:.80}")
    return row


def usable_quaternions(rotation: NDArray[Any]) -> NDArray[np.float64]:
    """Convert rotators or quaternions that are parameters, and so must all be rotations."""
    quaternions = _core.quat_from_rotation(rotation)
    usable = np.isfinite(quaternions[..., 3])
    require_rows("rotation", usable, rotation, "finite, and as a quaternion not zero")
    return quaternions


def flags(name: str, value: object) -> NDArray[np.bool_]:
    """Convert an array-like of booleans, or of 0 and 1."""
    array = within_limit(name, value)
    require_rows(name, (array == 0) | (array == 1), array, "True or False")
    return np.asarray(array, bool)


def number_within(name: str, value: object, least: float, most: float = math.inf) -> float:
    """Convert one finite number."""
    number = _core.as_number(name, value)
    if not least <= number <= most:
        expected = f"from {least:g} to {most:g}" if most < math.inf else f"at least {least:g}"
        raise ParameterError(f"{name} must be {expected}, got {value!r}")
    return number


def extents(name: str, value: object, count: int, least: float = 1e-6) -> tuple[float, ...]:
    """Convert the lengths of a rectangle's or a box's sides."""
    sides = _core.as_array(name, value)
    if sides.shape != (count,):
        raise ValueError(f"{name} must be {count} numbers, got {value!r:.80}")
    return tuple(number_within(name, side, least, 1e12) for side in sides.tolist())


def pair(name: str, value: object, least: float, most: float, expected: str) -> tuple[float, float]:
    """Convert two numbers, or one that stands for both."""
    given = _core.as_array(name, value)
    if given.shape not in ((), (2,)):
        raise ValueError(f"{name} must be a number or {expected}, got {value!r:.80}")
    first, second = (number_within(name, one, least, most) for one in np.resize(given, 2).tolist())
    return first, second


def corners(bounds: object) -> Bounds:
    """Convert two opposite corners of a rectangle to its lowest and its highest."""
    given = _core.as_array("bounds", bounds)
    if given.shape == (4,):
        given = given.reshape(2, 2)
    if given.shape not in ((2, 2), (2, 3)):
        expected = "((x0, y0), (x1, y1)) or (x0, y0, x1, y1)"
        raise ValueError(f"bounds must be {expected}, got {bounds!r:.80}")
    require_finite("bounds", given[:, :2])
    (x0, y0), (x1, y1) = np.sort(given[:, :2].astype(np.float64), axis=0).tolist()
    return (x0, y0), (x1, y1)


def grid_counts(name: str, value: object) -> tuple[int, int]:
    """Convert (columns, rows), of which a grid has at least one."""
    counts = integer_row(name, value, 2)
    columns, lines = (int(number_within(name, count, 1, 2**31 - 1)) for count in counts.tolist())
    return columns, lines


def seed_bits(seed: object, bits: int = 64) -> int:
    """Convert an integer of so many bits, signed or not, to an unsigned one."""
    is_array = isinstance(seed, np.ndarray) and (seed.ndim or seed.dtype.kind not in "iu")
    if is_array or isinstance(seed, bool) or not isinstance(seed, (int, SupportsIndex)):
        raise TypeError(f"seed must be an integer, got {seed!r:.80}")
    if not -(2**bits // 2) <= operator.index(seed) < 2**bits:
        raise ValueError(f"seed must fit {bits} bits, got {seed!r:.80}")
    return operator.index(seed) % (1 << bits)


def require_one_or_each(name: str, shape: tuple[int, ...], count: int) -> None:
    """`shape` is that of an argument's leading axes."""
    if shape not in ((), (1,), (count,)):
        got = " by ".join(map(str, shape))
        raise ValueError(f"{name} must be one for all or one for each of {count}, got {got}")


def require_rows(name: str, holds: Any, values: NDArray[Any], expected: str) -> None:
    """Raise a ValueError that names the first row of `values` for which `holds` is false."""
    if not np.all(holds):
        row = tuple(int(i) for i in np.argwhere(~np.asarray(holds))[0])
        place = f"{name}[{', '.join(map(str, row))}]" if row else name
        raise ParameterError(f"{place} must be {expected}, got {np.asarray(values[row]).tolist()}")


def require_finite(name: str, values: NDArray[Any]) -> None:
    """Name the first row, along the last axis, that is not finite throughout."""
    finite = np.isfinite(within_limit(name, values))
    if not finite.all():
        require_rows(name, finite.all(axis=-1) if finite.ndim else finite, values, "finite")


def require_type(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        home = "a directive." if kind.__module__ == "directive" else "an instance of "
        raise TypeError(f"{name} must be {home}{kind.__name__}, got {type(value).__name__}")
    return value


def one_or_many(value: Any) -> Iterable[Any]:
    """An array counts as one."""
    return value if isinstance(value, Iterable) and not isinstance(value, np.ndarray) else [value]


def several(name: str, value: object, kind: type[T]) -> list[T]:
    """Convert one of a kind, or any number of them."""
    items = [value] if isinstance(value, kind) else one_or_many(value)
    return [require_type(f"each of {name}", item, kind) for item in items]


def names_of(name: str, value: object) -> list[str]:
    """Convert one name, or any number of them."""
    names = [value] if isinstance(value, str) or not isinstance(value, Iterable) else value
    if isinstance(names, np.ndarray) and (names.ndim != 1 or names.dtype.kind not in "OUT"):
        names = [value]
    found = list(names)
    if not all(isinstance(each, str) for each in found):
        raise TypeError(f"{name} must be a name or a list of names, got {value!r:.80}")
    return list(map(str, found))


def require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        *others, last = map(repr, choices)
        expected = f"{', '.join(others)} or {last}" if others else last
        error = ParameterError if isinstance(value, str) else TypeError
        raise error(f"{name} must be {expected}, got {value!r:.80}")


def common_shape(**shapes: tuple[int, ...]) -> tuple[int, ...]:
    """Broadcast the named arguments' batch shapes."""
    distinct = set(shapes.values()) - {()}
    if len(distinct) <= 1:
        return max(distinct, default=())
    try:
        return np.broadcast_shapes(*distinct)
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise ValueError(f"batch shapes must broadcast, got {listed}") from None
