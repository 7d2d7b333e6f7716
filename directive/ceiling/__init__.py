"""A suspended ceiling whose tiles lift and flap in the wind."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core
from .._model.transforms import Transforms, adopt_transforms, parts_of
from .._model.value import frozen
from .._support.checks import number_within, require_type, seed_bits
from .._support.limits import require_room
from .._support.stateful import Stateful
from .._support.types import ArrayLike, FloatArray
from ..wind import Wind
from ._grid import LIGHT, TILE, Ceiling, Override

__all__ = ["LIGHT", "TILE", "Ceiling", "Frames", "Override", "Simulation"]

_SALT = 0x666C6170
_SLOWER = 0.618034  # of the rocking along Y, so that it never falls into step with that along X


@dataclass(frozen=True, slots=True, eq=False)
class Frames:
    """What `Simulation.bake` returns: its properties after each of F steps, for N tiles."""

    time: FloatArray
    """Shape (F,)."""
    tile_wind: FloatArray
    """Shape (F, N, 3)."""
    open: FloatArray
    """Shape (F, N, 2)."""
    lift: FloatArray
    """Shape (F, N)."""


class Simulation(Stateful):
    """A ceiling's tiles in a wind. Each step advances the wind too, so give each its own.

    Parameters
    ----------
    wind
        By default a new one, with nothing in it. Reach it as `.wind`.
    rise_speed, settle_speed
        As for the engine's FInterpTo: the share of the way that a tile covers in a second, at the
        rate of its first instant, as the wind pushes it out and as it comes back.
    jitter, jitter_frequency
        The share, 0 to 1, by which an open tile flaps, and how many times a second.
    max_angle, max_lift
        The degrees that an open amount of 1 stands for, and the centimetres that a lift of 1 does.
    seed
        Any 64-bit integer. It gives each tile's flapping its phase.
    flutter
        The open amount, 0 to 1, by which a fully lifted tile rocks to and fro. Without it, a tile
        straight above a fan hovers quite still.

    Examples
    --------
    >>> tiles = Simulation(Ceiling((3, 1), (300, 100)), jitter=0.0)
    >>> fan = tiles.wind.add((150, 50, 0))
    >>> tiles.bake(60, 1 / 60).open[-1, :, 0].tolist()
    [-0.5, 0.0, 0.5]
    """

    def __init__(
        self,
        ceiling: Ceiling,
        wind: Wind | None = None,
        *,
        rise_speed: float = 20.0,
        settle_speed: float = 2.0,
        jitter: float = 0.2,
        jitter_frequency: float = 5.0,
        max_angle: float = 30.0,
        max_lift: float = 5.0,
        seed: int = 0,
        flutter: float = 0.0,
    ) -> None:
        self._ceiling = require_type("ceiling", ceiling, Ceiling)
        self._wind = Wind() if wind is None else require_type("wind", wind, Wind)
        self._speeds = (
            number_within("rise_speed", rise_speed, 1e-6),
            number_within("settle_speed", settle_speed, 1e-6),
        )
        self._jitter = number_within("jitter", jitter, 0, 1)
        self._flutter = number_within("flutter", flutter, 0, 1)
        self._frequency = number_within("jitter_frequency", jitter_frequency, 0, 1e6)
        self._hinge = (
            number_within("max_angle", max_angle, 0, 90),
            number_within("max_lift", max_lift, 0, 1e12),
        )
        self._phases = _core.random_hashed(len(ceiling), seed_bits(seed), _SALT)
        self._time = 0.0
        # Each step makes new arrays, so what a caller holds never changes.
        self._states = self._tile_wind = np.zeros((len(ceiling), 3))

    @property
    def ceiling(self) -> Ceiling:
        """The tiles at rest."""
        return self._ceiling

    @property
    def wind(self) -> Wind:
        """Its emitters and volumes may be changed between steps."""
        return self._wind

    @property
    def time(self) -> float:
        """Seconds so far."""
        return self._time

    @property
    def tile_wind(self) -> FloatArray:
        """What blew on each tile in the last step, shape (N, 3), along the ceiling's axes."""
        return frozen(self._tile_wind).view()

    @property
    def open(self) -> FloatArray:
        """How far each tile is open, with jitter and flutter, shape (N, 2): along X and along Y.

        1 is fully open to the north or east, with that edge raised, and -1 to the south or west.
        """
        return self._jittered(None)

    @property
    def lift(self) -> FloatArray:
        """How far each tile is lifted off its rails, 0 to 1, shape (N,)."""
        return frozen(self._states)[:, 2]

    def poses(self, open: ArrayLike | None = None, lift: ArrayLike | None = None) -> Transforms:
        """Return the tiles' world transforms: now, or for the `open` and `lift` of baked frames."""
        if (open is None) != (lift is None):
            raise TypeError("open and lift must be given together, got only one")
        if open is None or lift is None:
            open, lift = self.open, self.lift
        rest = self._ceiling.transforms
        _, rotation, scale = parts_of(rest)
        shared = self._ceiling.transform.rotation, self._ceiling.mesh_size, *self._hinge
        location, rotation = _core.ceiling_poses(
            open, lift, rest.location, rotation, scale, *shared
        )
        return adopt_transforms(location, rotation, scale)

    def step(self, dt: float) -> None:
        """Advance by `dt` seconds. An emitter moves the tiles all along its way in that time."""
        dt = self._wind._checked(dt)
        require_room("the tiles' states", self._states.shape)  # before the wind moves
        self._tile_wind = self._ceiling._feel(self._wind._gusts_of_step(dt), self._wind.blend)
        rise, settle = (min(dt * speed, 1.0) for speed in self._speeds)
        self._states = _core.ceiling_follow(
            self._states, self._tile_wind, self._ceiling.susceptible, rise, settle
        )
        self._time += dt

    def bake(self, frames: int, dt: float) -> Frames:
        """Take that many steps, and return the tiles after each."""
        frames = _core.as_count("frames", frames)
        dt = self._wind._checked(dt)
        count = len(self._ceiling)
        require_room("the result", (frames, count, 3 + 2 + 1))
        baked = Frames(
            np.empty(frames),
            np.empty((frames, count, 3)),
            np.empty((frames, count, 2)),
            np.empty((frames, count)),
        )
        for frame in range(frames):
            self.step(dt)
            baked.time[frame] = self._time
            baked.tile_wind[frame] = self._tile_wind
            baked.lift[frame] = self.lift
            self._jittered(baked.open[frame])
        return baked

    def _jittered(self, out: FloatArray | None) -> FloatArray:
        turns = self._time * self._frequency
        waves = self._jitter, math.fmod(turns, 1), self._flutter, math.fmod(turns * _SLOWER, 1)
        return _core.ceiling_jitter(self._states, self._phases, *waves, out)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({"_flutter": 0.0, **state})  # which pickles of version 1 lack

    def __repr__(self) -> str:
        return f"<Simulation of {len(self._ceiling)} tiles, at {self._time:g} s>"
