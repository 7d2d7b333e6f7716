"""Wind, as emitters that are placed by hand or spawned by volumes. Ceilings feel it."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core, vector
from .._core import ParameterError
from .._support.checks import (
    integers,
    locations_of,
    number_within,
    one_or_many,
    require_finite,
    require_type,
    rows,
    seed_bits,
)
from .._support.limits import require_room, within_limit
from .._support.stateful import Stateful
from .._support.types import ArrayLike, FloatArray, IndexArray, PointsLike
from ._sources import Emitter, GustVolume, Launch, PocketVolume, Volume
from ._table import ROW, Table

__all__ = ["Emitter", "Emitters", "GustVolume", "PocketVolume", "Wind"]

_SALT = 0x77696E64
_MAX_SPAWNS = 10_000  # of one volume in one step
_FRAME_BYTES, _EMITTER_BYTES = 800, 64  # of `Emitters`: six arrays' headers, and a row of them
_SLACK = 1e-9  # seconds, so that sixty steps of 1/60 reach what is due after one


@dataclass(frozen=True, slots=True, eq=False)
class Emitters:
    """The emitters that exist at one time, oldest first."""

    id: IndexArray
    volume: IndexArray
    """The index of the volume that spawned each; -1 for one placed by hand."""
    location: FloatArray
    radius: FloatArray
    falloff: FloatArray
    strength: FloatArray

    def __len__(self) -> int:
        return len(self.id)


@dataclass(slots=True)
class _Spawner:
    volume: Volume
    started: float  # when its timer was set
    ticks: int = 0  # of that timer
    spawned: int = 0

    def due(self) -> float:
        return self.started + (self.ticks + 1) * (self.volume.interval or math.inf)


class Wind(Stateful):
    """A simulation of emitters. The same seed and the same calls give the same wind.

    Parameters
    ----------
    volumes
        Each a `GustVolume` or a `PocketVolume`. Methods name one by its index.
    seed
        Any 64-bit integer.
    blend
        Where emitters overlap, the smaller count for less. Without this they do so from the very
        rim of the larger, so their wind drops at once. With it, they give way only as the larger's
        wind grows.

    Examples
    --------
    >>> wind = Wind([PocketVolume((0, 0, -50), (1000, 1000, 0), interval=0.25, limit=3)], seed=7)
    >>> fan = wind.add((0, 0, 0), Emitter(400.0))
    >>> wind.at((100, 0, 0)).tolist()
    [0.75, 0.0, 0.0]
    >>> wind.step(0.6)
    >>> wind.emitters.volume.tolist()
    [-1, 0, 0]
    """

    def __init__(
        self,
        volumes: Iterable[GustVolume | PocketVolume] = (),
        *,
        seed: int = 0,
        blend: bool = False,
    ) -> None:
        self._blend = _core.as_flag("blend", blend)
        self._seed, self._time, self._next_id = seed_bits(seed), 0.0, 0
        self._table = Table(np.empty(0, ROW))
        self._spawners: list[_Spawner] = []
        self._volumes: tuple[Volume, ...] | None = None  # until they are asked for
        for volume in one_or_many(volumes):
            self.add_volume(volume)

    @property
    def time(self) -> float:
        """Seconds so far."""
        return self._time

    @property
    def blend(self) -> bool:
        """Whether overlapping emitters blend continuously."""
        return self._blend

    @property
    def volumes(self) -> tuple[Volume, ...]:
        """As they are now set."""
        if self._volumes is None:
            self._volumes = tuple(spawner.volume for spawner in self._spawners)
        return self._volumes

    @property
    def emitters(self) -> Emitters:
        """A copy of what exists now."""
        names = "id", "volume", "radius", "falloff", "strength"
        table = self._table.rows()
        own = {name: table[name].copy() for name in names}
        return Emitters(location=_places(table, self._time), **own)

    def at(self, points: PointsLike, *, out: FloatArray | None = None) -> FloatArray:
        """Return the wind now at world points, shape (..., 3): along X, Y and Z, each -1 to 1.

        This tries every emitter at every point. `Ceiling.wind_at_tiles` is quicker for tiles.
        """
        return _core.wind_at_points(self._gusts_now(), self._blend, points, out)

    def add(self, location: PointsLike, emitter: Emitter | None = None) -> Any:
        """Place an emitter and return its id; or one at each of N locations, and return N ids."""
        emitter = Emitter() if emitter is None else require_type("emitter", emitter, Emitter)
        places = _locations("location", location)
        ids = self._insert(Launch(places.reshape(-1, 3), None, emitter), -1, self._time)
        return ids.reshape(places.shape[:-1]) if places.ndim > 1 else int(ids[0])

    def move(self, id: ArrayLike, location: PointsLike) -> None:
        """Put an emitter, or several, somewhere else at once. It leaves any path that it was on."""
        chosen, places = self._find(id, _locations("location", location))
        self._table[chosen] = _routed(self._table[chosen], places, None, self._time)

    def send(self, id: ArrayLike, target: PointsLike) -> None:
        """Start an emitter, or several, on a straight path to a target, each at its own speed."""
        chosen, targets = self._find(id, _locations("target", target))
        sent = self._table[chosen]
        if not sent["speed"].all():
            raise ParameterError("an emitter must have a positive speed to be sent, got 0")
        self._table[chosen] = _routed(sent, _places(sent, self._time), targets, self._time)

    def remove(self, id: ArrayLike) -> None:
        """Remove an emitter, or several. One from a volume frees its slot."""
        self._table.remove(self._find(id, np.zeros(3))[0])

    def add_volume(self, volume: Volume) -> int:
        """Add a volume, whose timer starts now, and return its index."""
        if not isinstance(volume, GustVolume | PocketVolume):
            raise TypeError(f"a volume must be a GustVolume or a PocketVolume, got {volume!r:.80}")
        self._spawners.append(_Spawner(volume, self._time))
        self._volumes = None
        return len(self._spawners) - 1

    def set_interval(self, volume: int, interval: float | None) -> None:
        """Make a volume spawn every so many seconds from now on, or with None only on demand."""
        spawner = self._spawner(volume)
        spawner.volume = spawner.volume.replace(interval=interval)
        spawner.started, spawner.ticks = self._time, 0
        self._volumes = None

    def spawn(self, volume: int, **overrides: object) -> int | None:
        """Spawn an emitter from a volume now, and return its id; None if that is at its limit.

        `overrides` are fields of its `Emitter`, or of the volume itself, for this spawn alone.
        """
        source = self._spawner(volume).volume
        own = {name: overrides.pop(name) for name in Emitter._fields if name in overrides}
        if unknown := overrides.keys() - source._fields:
            raise TypeError(f"neither the volume nor its emitter has a field {min(unknown)!r}")
        source = source.replace(**overrides)
        source = source.replace(emitter=source.emitter.replace(**own))
        return self._spawn(volume, source, self._time)

    def step(self, dt: float) -> None:
        """Advance by `dt` seconds, in which a volume may be due up to 10,000 times."""
        self._advance(self._checked(dt))

    def bake(self, frames: int, dt: float) -> list[Emitters]:
        """Take that many steps, and return the emitters after each."""
        frames, dt = _core.as_count("frames", frames), self._checked(dt)
        most = len(self._table) + sum(
            min(one.limit, 1 + frames * dt / one.interval) for one in self.volumes if one.interval
        )
        require_room("the result", frames, _FRAME_BYTES + most * _EMITTER_BYTES)
        baked = []
        for _ in range(frames):
            self._advance(dt)
            baked.append(self.emitters)
        return baked

    def _checked(self, dt: float) -> float:
        seconds = number_within("dt", dt, 0, 1e12)
        if any(seconds > _MAX_SPAWNS * (volume.interval or math.inf) for volume in self.volumes):
            raise ParameterError(
                f"dt must be at most 10,000 of each volume's intervals, got {dt!r}"
            )
        return seconds

    def _advance(self, dt: float) -> NDArray[Any]:
        """Take a step, and return the rows of all emitters that existed during it."""
        now = self._time + dt
        queue = [(spawner.due(), index) for index, spawner in enumerate(self._spawners)]
        heapq.heapify(queue)
        while queue and queue[0][0] <= now + _SLACK:
            due, index = queue[0]
            spawner = self._spawners[index]
            self._spawn(index, spawner.volume, min(due, now))
            spawner.ticks += 1
            heapq.heapreplace(queue, (spawner.due(), index))
        lived, self._time = self._table.rows(), now
        if len(expired := np.flatnonzero(lived["expires"] <= now + _SLACK)):
            self._table.remove(expired)
        return lived

    def _gusts_now(self) -> FloatArray:
        table = self._table.rows()
        places = _places_until_gone(table, self._time)
        return _gusts(table, places, places)

    def _gusts_of_step(self, dt: float) -> FloatArray:
        """Take a step, and return the way that each emitter went in it."""
        before, lived = self._time, self._advance(dt)
        start, end = _places_until_gone(lived, before), _places_until_gone(lived, self._time)
        return _gusts(lived, start, end)

    def _spawn(self, index: int, volume: Volume, time: float) -> int | None:
        if self._table.count(int(index), time + _SLACK) >= volume.limit:
            return None
        spawner = self._spawners[index]
        draws = _core.random_hashed(4, self._seed, _SALT, int(index), spawner.spawned).tolist()
        launch = volume._launch(draws)
        spawner.spawned += 1
        return int(self._insert(launch._replace(start=launch.start[None]), index, time)[0])

    def _insert(self, launch: Launch, volume: int, time: float) -> IndexArray:
        require_room("the emitters", len(launch.start), ROW.itemsize)
        new = np.zeros(len(launch.start), ROW)
        ids = self._next_id + np.arange(len(launch.start), dtype=np.int64)
        new["id"], new["volume"] = ids, volume
        new["dies"] = time + (launch.emitter.lifespan or math.inf)
        for name in "radius", "falloff", "strength", "speed", "destroy_at_end":
            new[name] = getattr(launch.emitter, name)
        new = _routed(new, launch.start, launch.end, time)
        self._table.append(new)
        self._next_id += len(new)
        return ids

    def _find(self, id: ArrayLike, places: FloatArray) -> tuple[IndexArray, FloatArray]:
        """The slots of those emitters, and a place for each."""
        ids = integers("id", within_limit("id", id))
        if places.shape[:-1] not in ((), (1,), ids.shape):
            raise ValueError(
                f"there must be one place, or one for each id, got shape {places.shape}"
            )
        return self._table.find(ids.ravel()), places.reshape(-1, 3)

    def _spawner(self, volume: int) -> _Spawner:
        if _core.as_count("volume", volume) >= len(self._spawners):
            raise ParameterError(
                f"volume must be the index of one of {len(self._spawners)}, got {volume}"
            )
        return self._spawners[volume]

    def __getstate__(self) -> dict[str, Any]:
        state = {name: it for name, it in vars(self).items() if name not in ("_table", "_volumes")}
        spawners = [astuple(spawner) for spawner in self._spawners]
        return state | {"_rows": self._table.rows(), "_spawners": spawners}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Pickles of version 1 hold each `_Spawner` itself, and no `_blend`.
        spawners = [_Spawner(*one) if isinstance(one, tuple) else one for one in state["_spawners"]]
        super().__setstate__({"_blend": False, **state, "_spawners": spawners, "_volumes": None})
        self._table = Table(vars(self).pop("_rows"))

    def __repr__(self) -> str:
        counts = f"{len(self._table)} emitters and {len(self._spawners)} volumes"
        return f"<Wind of {counts}, at {self._time:g} s>"


def _locations(name: str, value: PointsLike) -> FloatArray:
    places = rows(name, locations_of(value), 3)
    require_finite(name, places)
    return places


def _routed(
    table: NDArray[Any], start: FloatArray, end: FloatArray | None, time: float
) -> NDArray[Any]:
    """Set rows off on their paths at that time, or with no `end` stand them still."""
    table["start"], table["end"] = start, start if end is None else end
    table["departs"], table["travels"], table["expires"] = time, 0, table["dies"]
    if end is not None:
        distance = vector.direction_and_distance(start, end).distance
        if np.isnan(distance).any():
            raise ParameterError("an emitter's path is so long that it overflows")
        with np.errstate(over="ignore"):
            table["travels"] = distance / table["speed"]
        arrives = np.where(table["destroy_at_end"], time + table["travels"], np.inf)
        table["expires"] = np.minimum(table["dies"], arrives)
    return table


def _places(table: NDArray[Any], time: ArrayLike) -> FloatArray:
    travels = table["travels"]
    gone = np.minimum(np.maximum(time - table["departs"], 0), travels)
    share = gone / np.where(travels > 0, travels, 1)
    return _core.scalar_mix(table["start"], table["end"], share[:, None], None)


def _places_until_gone(table: NDArray[Any], time: float) -> FloatArray:
    return _places(table, np.minimum(time, table["expires"]))


def _gusts(table: NDArray[Any], start: FloatArray, end: FloatArray) -> FloatArray:
    """As the kernels read them."""
    return np.column_stack([start, end, table["radius"], table["falloff"], table["strength"]])
