"""A water surface for a portal, on which what passes through leaves ripples."""

from __future__ import annotations

import math
from decimal import Context, Decimal
from typing import Literal

import numpy as np

from . import _core, vector
from ._core import ParameterError
from ._support.checks import (
    common_shape,
    extents,
    grid_counts,
    number_within,
    require_choice,
    require_finite,
    require_rows,
    require_type,
    rows,
)
from ._support.limits import allocate, require_room, within_limit
from ._support.stateful import Stateful
from ._support.types import ArrayLike, BoolArray, FloatArray, IndexArray
from ._support.warn import warn
from .portals import Events
from .portals._portal import Portal

__all__ = ["Surface"]

_MAX_TICKS = 1_000_000  # in one step


class Surface(Stateful):
    """The damped wave equation on a grid with a fixed rim, in three buffers that take turns.

    It advances in ticks of its own, which are short enough to be stable, so any `dt` is safe and
    the result does not depend on how time is cut into steps.

    Parameters
    ----------
    size
        Width and height in centimetres, as a portal's.
    dimensions
        Columns and rows, at least 4. Column numbers rise along a portal's Y, and rows up its Z.
    speed
        Of the waves, in centimetres a second.
    damping
        Waves shrink by a factor of e in 1 / `damping` seconds.

    Examples
    --------
    >>> water = Surface((200, 300), (64, 96))
    >>> water.disturb((0, 50), depth=5.0)
    >>> baked = water.bake(120, 1 / 30)
    >>> baked.shape, bool(abs(baked[-1]).max() < abs(baked[0]).max() / 100)
    ((120, 96, 64), True)
    """

    def __init__(
        self,
        size: ArrayLike,
        dimensions: ArrayLike = (128, 128),
        *,
        speed: float = 100.0,
        damping: float = 1.5,
    ) -> None:
        self._size = extents("size", size, 2)
        columns, lines = grid_counts("dimensions", dimensions)
        speed = number_within("speed", speed, 1e-6, 1e9)
        damping = number_within("damping", damping, 0, 1e6)
        if min(columns, lines) < 4:
            raise ParameterError(f"dimensions must be at least 4 each way, got {dimensions!r}")
        require_room("the three buffers", (3, lines + 2, columns + 2))
        self._cell = self._size[0] / columns, self._size[1] / lines
        # Earlier, now and next, each within a rim of zeros.
        self._buffers = tuple(np.zeros((lines + 2, columns + 2)) for _ in range(3))
        self._time, self._ticks = 0.0, 0

        # Leapfrog is stable while a wave's reach in a tick, in cells, stays below 1.
        across, along = (speed / side for side in self._cell)
        self._tick = 1 / (60 * math.ceil(math.sqrt(across * across + along * along) / (60 * 0.9)))
        beside, above = (rate * rate * self._tick * self._tick for rate in (across, along))
        keep = float(Context(prec=30).exp(Decimal(-damping * self._tick)))  # the same everywhere
        self._wave = tuple(
            keep * share for share in (2 - 2 * (beside + above), beside, above, -keep)
        )

    @property
    def size(self) -> tuple[float, ...]:
        """Width and height in centimetres."""
        return self._size

    @property
    def time(self) -> float:
        """Seconds so far."""
        return self._time

    @property
    def tick(self) -> float:
        """Its own time step, in seconds: a 60th, or a whole fraction of that."""
        return self._tick

    @property
    def heights(self) -> FloatArray:
        """A copy of the surface, shape (rows, columns), in centimetres along the portal's X."""
        return self._surface().copy()

    def disturb(
        self, points: ArrayLike, *, depth: ArrayLike = 1.0, radius: ArrayLike = 10.0
    ) -> None:
        """Press smooth, round dents into the surface.

        Parameters
        ----------
        points
            Shape (..., 2), in centimetres from the middle: a portal's local Y and Z.
        depth, radius
            In centimetres; one for all, or one each. A dent is at least three cells across.
        """
        points = rows("points", points, 2)
        depth = within_limit("depth", depth)
        radius = within_limit("radius", radius)
        require_finite("points", points)
        require_rows("depth", np.abs(depth) <= 1e9, depth, "within 1e9 either way")
        require_rows("radius", (radius > 0) & (radius <= 1e9), radius, "positive, and at most 1e9")
        shape = common_shape(points=points.shape[:-1], depth=depth.shape, radius=radius.shape)
        dents = allocate("the dents", (*shape, 5))
        dents[..., :2], dents[..., 4] = points, depth
        dents[..., 2:4] = np.maximum(radius, 1.5 * max(self._cell), dtype=float)[..., None]
        with np.errstate(over="ignore"):  # what is that far away misses the surface
            dents[..., :4] /= (*self._cell, *self._cell)
        earlier, now, upcoming = self._buffers
        _core.ripples_splash(earlier, now, upcoming, dents.reshape(-1, 5))

    def splash(
        self,
        portal: Portal,
        events: Events,
        *,
        index: int = 0,
        depth: float = 1.0,
        radius: float = 10.0,
        side: Literal["entry", "exit"] = "entry",
    ) -> None:
        """Disturb the surface where bodies went into a portal, or where they came out of it.

        Parameters
        ----------
        events
            From `portals.advance`. Only those count that went into the front of `portal`'s opening.
        index
            Its place in the list that was given there. This is needed only where openings overlap.
        depth
            Of the dent from a body that goes straight in at 100 cm a second; a faster one digs
            deeper in proportion, up to ten times as deep.
        side
            The opening that this surface fills. At the exit, a body raises a bulge of that size.
        """
        require_type("portal", portal, Portal)
        require_type("events", events, Events)
        require_choice("side", side, ("entry", "exit"))
        spots = portal.entry.apply_inverse(events.location)
        inward = -vector.plane_distance(events.velocity, (0, 0, 0), portal._entry_normal)
        fits = _is_in_opening(portal, spots) & (inward >= 0)
        own = _own_events(events.portal, fits, _core.as_count("index", index))
        spots, depths = (
            spots[own],
            _core.as_number("depth", depth) * np.minimum(inward[own] / 100, 10),
        )
        if side == "exit":
            spots, depths = (
                portal.exit.apply_inverse(portal.map_points(events.location[own])),
                -depths,
            )
        self.disturb(spots[:, 1:], depth=depths, radius=radius)

    def step(self, dt: float) -> None:
        """Advance by `dt` seconds, which may be up to a million ticks."""
        time = self._time + self._checked(dt)
        due = math.floor(time / self._tick + 1e-6)
        while self._ticks < due:
            earlier, now, upcoming = self._buffers
            _core.ripples_tick(earlier, now, upcoming, self._wave)
            self._buffers, self._ticks = (now, upcoming, earlier), self._ticks + 1
        self._time = time

    def bake(self, frames: int, dt: float) -> FloatArray:
        """Take that many steps, and return the heights after each: (frames, rows, columns)."""
        frames, dt = _core.as_count("frames", frames), self._checked(dt)
        baked = allocate("the result", (frames, *self._surface().shape))
        for frame in baked:
            self.step(dt)
            frame[...] = self._surface()
        return baked

    def _surface(self) -> FloatArray:
        return self._buffers[1][1:-1, 1:-1]

    def _checked(self, dt: float) -> float:
        seconds = number_within("dt", dt, 0)
        if seconds > _MAX_TICKS * self._tick:
            raise ParameterError(
                f"dt must be at most a million ticks of {self._tick:.3g} s, got {dt!r}"
            )
        return seconds

    def __repr__(self) -> str:
        lines, columns = self._buffers[0].shape
        return f"<Surface of {columns - 2} by {lines - 2} cells, at {self._time:g} s>"


def _is_in_opening(portal: Portal, spots: FloatArray) -> BoolArray:
    """Of points in the entry's space, with room for the rounding of a long way there."""
    slack = 1e-3 + 1e-9 * np.abs(portal.entry.location).max()
    inside: BoolArray = (np.abs(spots) <= np.divide((0, *portal.size), 2) + slack).all(axis=-1)
    return inside


def _own_events(entered: IndexArray, fits: BoolArray, index: int) -> BoolArray:
    """Which events are a portal's, given the indices that they entered, and which fit its opening.

    An index of 0 may be none at all. Then any will do whose events all fit, as the first portal of
    a list lets no other have an event in its opening.
    """
    if index:
        named: BoolArray = entered == index
        if not fits[named].all():
            warn(
                f"events of index={index} lie outside this portal's opening, and were left out; "
                "give as index the portal's place in the list that portals.advance had"
            )
        return named & fits
    own = fits & ~np.isin(entered, entered[~fits])
    if len(candidates := np.unique(entered[own])) > 1:
        warn(
            f"the events of portals {candidates.tolist()} all lie in this portal's opening, and "
            "were all taken; say with index= which of them it is"
        )
    return own
