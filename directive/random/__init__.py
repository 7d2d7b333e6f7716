"""Random picks and points.

`rng` is a `RandomStream`, for the numbers that the plugin's stream nodes give, or whatever
`numpy.random.default_rng` takes: a seed, a generator, or None for fresh entropy. Only uniform
doubles are drawn from it. A batch equals that many single calls, and leaves `rng` in their state.

Without a `count` there is one result, or one for each of a batch of radii. A radius counts as
positive. If it is 0 the point is the origin, and in a batch one that is not finite gives NaN;
neither draws anything.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._support.checks import common_shape, require_finite, require_one_or_each
from .._support.limits import allocate, require_room
from .._support.types import ArrayLike, FloatArray, IndexArray
from ._stream import RandomStream

if TYPE_CHECKING:  # numpy.random takes a while to import
    from numpy.random import BitGenerator, Generator, SeedSequence

__all__ = ["in_annulus", "in_circle", "in_sphere", "weighted_index"]

_Rng: TypeAlias = "RandomStream | Generator | BitGenerator | SeedSequence | ArrayLike | None"
_Fill: TypeAlias = Callable[[FloatArray], object]

_ROWS_AT_A_TIME = 1 << 14  # which stay in the cache, and let Ctrl-C in between them


def weighted_index(
    weights: ArrayLike, count: int | None = None, *, rng: _Rng = None, out: IndexArray | None = None
) -> IndexArray:
    """Pick indices, as int64, each in proportion to its weight. Every pick takes one draw.

    Parameters
    ----------
    weights
        Shape (N,). One that is not positive and finite is never picked, and having no other is a
        ValueError.

    Examples
    --------
    >>> weighted_index([1, 0, 3], 8, rng=RandomStream(7)).tolist()
    [2, 2, 2, 0, 0, 0, 2, 0]
    """
    running, fill = _core.random_running_totals(weights), _source(rng)
    draws = _blank(_shape(count), out, np.int64)
    _draw(draws.reshape(-1), fill)
    picks = _core.random_weighted_index(
        running, draws, draws.view(np.int64) if out is None else out
    )
    return picks[()] if out is None else out


def in_circle(
    radius: ArrayLike, count: int | None = None, *, rng: _Rng = None, out: FloatArray | None = None
) -> FloatArray:
    """Pick points evenly over a disc, shape (..., 2). Each takes two draws.

    Examples
    --------
    >>> in_circle(100.0, rng=RandomStream(7)).round(1).tolist()
    [-72.6, -14.5]
    """
    radii = _radii("radius", radius)
    _shape(count, radius=radii.shape)  # to refuse it by its own name
    return in_annulus(0.0, radii, count, rng=rng, out=out)


def in_annulus(
    inner_radius: ArrayLike,
    outer_radius: ArrayLike,
    count: int | None = None,
    *,
    rng: _Rng = None,
    out: FloatArray | None = None,
) -> FloatArray:
    """Pick points evenly between two circles, shape (..., 2). Each takes two draws.

    The radii may come in either order.

    Examples
    --------
    >>> in_annulus(90.0, 100.0, 500, rng=1).shape
    (500, 2)
    """
    inner, outer = _radii("inner_radius", inner_radius), _radii("outer_radius", outer_radius)
    shape = _shape(count, inner_radius=inner.shape, outer_radius=outer.shape)
    draws, fill = _blank((*shape, 2), out, np.float64), _source(rng)
    live = np.isfinite(inner) & np.isfinite(outer) & ((inner != 0) | (outer != 0))
    _draw_where(live, draws, lambda pairs: _draw(pairs, fill))
    return _core.random_in_annulus(draws, inner, outer, draws if out is None else out)


def in_sphere(
    radius: ArrayLike, count: int | None = None, *, rng: _Rng = None, out: FloatArray | None = None
) -> FloatArray:
    """Pick points evenly within a ball, shape (..., 3). Each try takes three draws.

    Examples
    --------
    >>> in_sphere([1.0, 50.0, 0.0], rng=1).shape
    (3, 3)
    """
    radii = _radii("radius", radius)
    points, fill = _blank((*_shape(count, radius=radii.shape), 3), out, np.float64), _source(rng)
    _draw_where(
        np.isfinite(radii) & (radii != 0), points, lambda triples: _draw_in_ball(triples, fill)
    )
    return _core.scalar_product(points, np.fabs(radii)[..., None], points if out is None else out)


def _source(rng: _Rng) -> _Fill:
    """A function that fills a dense array with the next draws."""
    if isinstance(rng, RandomStream):
        return lambda draws: rng.frand(draws.size, out=draws.reshape(-1))
    if isinstance(rng, np.ndarray):
        require_room("the seed in rng", rng.size, 100)  # NumPy makes an object of each number
    try:
        generator = np.random.default_rng(rng)  # type: ignore[arg-type]
    except (TypeError, ValueError) as error:
        expected = "a RandomStream, or a seed or generator of NumPy's"
        raise type(error)(f"rng must be {expected}, got {rng!r:.80}") from error
    return lambda draws: generator.random(out=draws)


def _radii(name: str, value: ArrayLike) -> NDArray[Any]:
    radii = _core.as_array(name, value)
    if not radii.ndim:
        require_finite(name, radii)
    return radii


def _shape(count: int | None, **radii: tuple[int, ...]) -> tuple[int, ...]:
    if count is None:
        return common_shape(**radii)
    count = _core.as_count("count", count)
    for name, shape in radii.items():
        require_one_or_each(name, shape, count)
    return (count,)


def _blank(shape: tuple[int, ...], out: object, dtype: type) -> FloatArray:
    """Room for draws, once it is sure that the result will not be refused after they are made."""
    draws = allocate("the result", shape)
    if out is not None:
        _core.require_out(out, draws.view(dtype))
    return draws


def _draw(rows: FloatArray, fill: _Fill) -> None:
    for first in range(0, len(rows), _ROWS_AT_A_TIME):
        fill(rows[first : first + _ROWS_AT_A_TIME])


def _draw_in_ball(triples: FloatArray, fill: _Fill) -> None:
    """Never try more often than there are points left, so that no draw is taken in vain."""
    done = 0
    while done < len(triples):
        tries = triples[done : done + _ROWS_AT_A_TIME]
        fill(tries)
        done += _core.random_keep_in_ball(tries)


def _draw_where(live: NDArray[np.bool_], rows: FloatArray, draw: _Fill) -> None:
    """Draw the rows that are `live`, in order, and zero the others."""
    if live.all():
        draw(rows.reshape(-1, rows.shape[-1]))
        return
    live = np.broadcast_to(live, rows.shape[:-1])
    drawn = np.empty((np.count_nonzero(live), rows.shape[-1]))
    draw(drawn)
    rows.fill(0)
    rows[live] = drawn
