"""What makes wind: emitters, and the volumes that spawn them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from .. import _core, vector
from .._core import ParameterError
from .._model.transforms import Transforms
from .._model.value import Value
from .._support.checks import extents, number_within, require_type
from .._support.public import public
from .._support.types import ArrayLike, FloatArray, PointsLike


@public("directive.wind")
class Emitter(Value):
    """The properties of a source of wind, which blows outwards within a sphere.

    Parameters
    ----------
    radius
        In centimetres. Where emitters overlap, the larger count for more.
    falloff
        The power to which the fade from its centre to its surface is raised; 0 for no fade.
    strength
        At its centre; 1 opens a tile fully. A negative one sucks.
    speed
        In centimetres a second, when it has somewhere to go.
    lifespan
        In seconds; None for ever, or in a pocket volume for a random time.
    destroy_at_end
        Whether it vanishes at the end of its path, or stays there.

    Examples
    --------
    >>> Emitter(300.0).replace(falloff=2)
    Emitter(radius=300, falloff=2, strength=1, speed=300, lifespan=None, destroy_at_end=True)
    """

    __slots__ = _fields = ("radius", "falloff", "strength", "speed", "lifespan", "destroy_at_end")

    radius: float
    falloff: float
    strength: float
    speed: float
    lifespan: float | None
    destroy_at_end: bool

    def __init__(
        self,
        radius: float = 200.0,
        *,
        falloff: float = 1.0,
        strength: float = 1.0,
        speed: float = 300.0,
        lifespan: float | None = None,
        destroy_at_end: bool = True,
    ) -> None:
        self._set(
            radius=number_within("radius", radius, 1e-6, 1e12),
            falloff=number_within("falloff", falloff, 0, 1e6),
            strength=number_within("strength", strength, -1e6, 1e6),
            speed=number_within("speed", speed, 0),
            lifespan=None if lifespan is None else number_within("lifespan", lifespan, 1e-6),
            destroy_at_end=_core.as_flag("destroy_at_end", destroy_at_end),
        )

    def __repr__(self) -> str:
        shown = (
            f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}"
            for name, value in self._as_dict().items()
        )
        return f"Emitter({', '.join(shown)})"


class Launch(NamedTuple):
    """Where a new emitter starts, where it goes if anywhere, and what it is."""

    start: FloatArray
    end: FloatArray | None
    emitter: Emitter


class Volume(Value):
    """A box that spawns emitters: the base of `GustVolume` and `PocketVolume`."""

    _fields: ClassVar[tuple[str, ...]]
    _fields = ("center", "size", "rotation", "emitter", "interval", "limit")
    __slots__ = (*_fields, "_box")

    center: FloatArray
    size: tuple[float, ...]
    rotation: FloatArray
    emitter: Emitter
    interval: float | None
    limit: int
    _box: Transforms

    def __init__(
        self,
        center: PointsLike,
        size: ArrayLike,
        *,
        rotation: ArrayLike | None = None,
        emitter: Emitter | None = None,
        interval: float | None = 1.0,
        limit: int = 8,
    ) -> None:
        box = Transforms(
            _core.as_point("center", center), _core.as_quaternion("rotation", rotation)
        )
        self._set(
            _box=box,
            center=box.location,
            size=extents("size", size, 3, least=0),
            rotation=box.rotation,
            emitter=Emitter() if emitter is None else require_type("emitter", emitter, Emitter),
            interval=None if interval is None else number_within("interval", interval, 1e-6),
            limit=_core.as_count("limit", limit),
        )

    def _launch(self, draws: Sequence[float]) -> Launch:
        """Make an emitter out of four uniform numbers."""
        raise NotImplementedError

    def _local_point(self, draws: Sequence[float], spread: float = 1.0) -> list[float]:
        return [(draw - 0.5) * side * spread for draw, side in zip(draws, self.size, strict=False)]

    def __repr__(self) -> str:
        mode = "on demand" if self.interval is None else f"every {self.interval:g} s"
        return f"<{type(self).__name__}, {mode}, up to {self.limit} emitters>"


@public("directive.wind")
class PocketVolume(Volume):
    """A box in which emitters appear at random places, and stay for 0.5 to 10 seconds.

    Parameters
    ----------
    center, size, rotation
        Of the box, in the world. `size` is its whole length along each of its axes.
    emitter
        What it spawns. One with a `lifespan` keeps that.
    interval
        Seconds between spawns, and before the first. None spawns only on demand.
    limit
        While this many of its emitters exist, it spawns no more.
    """

    __slots__ = ()

    def _launch(self, draws: Sequence[float]) -> Launch:
        lifespan = self.emitter.lifespan or 0.5 + 9.5 * draws[3]
        return Launch(
            self._box.apply(self._local_point(draws)), None, self.emitter.replace(lifespan=lifespan)
        )


@public("directive.wind")
class GustVolume(Volume):
    """A box that emitters cross from face to face, along the wind and at their speed.

    Parameters
    ----------
    center, size, rotation, emitter, interval, limit
        As for `PocketVolume`.
    direction
        Of the wind, in the world.
    spread
        Each path runs through a random point of the box, shrunk by this factor about its centre.
        At 0 all run through the centre.
    """

    _fields = (*Volume._fields, "direction", "spread")
    __slots__ = ("direction", "spread")

    direction: tuple[float, float, float]
    spread: float

    def __init__(
        self,
        center: PointsLike,
        size: ArrayLike,
        direction: ArrayLike,
        *,
        spread: float = 1.0,
        rotation: ArrayLike | None = None,
        emitter: Emitter | None = None,
        interval: float | None = 1.0,
        limit: int = 8,
    ) -> None:
        super().__init__(
            center, size, rotation=rotation, emitter=emitter, interval=interval, limit=limit
        )
        self._set(
            direction=_core.as_vector("direction", direction),
            spread=number_within("spread", spread, 0, 1),
        )
        if not any(self.direction):
            raise ParameterError(f"direction must be a vector other than zero, got {direction!r}")
        if not self.emitter.speed:
            raise ParameterError("a gust's emitter must have a positive speed, got 0")

    def _launch(self, draws: Sequence[float]) -> Launch:
        unit = vector.direction_and_distance((0, 0, 0), self.direction).direction
        heading = _core.quat_rotate(_core.quat_inverse(self.rotation, None), unit, None).tolist()
        point, behind, ahead = self._local_point(draws, self.spread), -math.inf, math.inf
        for at, rate, side in zip(point, heading, self.size, strict=True):
            if abs(rate) > 1e-9:
                near, far = sorted([(-side / 2 - at) / rate, (side / 2 - at) / rate])
                behind, ahead = max(behind, near), min(ahead, far)
        start, end = self._box.apply(np.add(point, np.outer((behind, ahead), heading)))
        return Launch(start, end, self.emitter)
