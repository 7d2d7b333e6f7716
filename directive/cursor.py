"""Which way the mouse cursor lies from things in the world, as they appear on the screen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np

from . import _core, screen
from ._model.camera import Camera, eyes_of
from ._support.checks import number_within, require_finite, rows
from ._support.types import ArrayLike, BoolArray, IndexArray, PointsLike

__all__ = ["Direction", "Tracker", "Update"]

_Action: TypeAlias = Callable[[int], object]


class Direction(IntEnum):
    """From a node to the cursor. NONE is a node's state until its first valid sample."""

    NONE = 0
    UP = 1
    RIGHT = 2
    DOWN = 3
    LEFT = 4


@dataclass(frozen=True, slots=True, eq=False)
class Update:
    """What `Tracker.update` returns."""

    direction: Any
    """A `Direction` for one node and one camera; otherwise an array of their values."""
    changed: BoolArray
    """Whether that is new, and so fired its action."""


class Tracker:
    """Follows the cursor's direction from one node or many, and acts once on each change.

    A node keeps its direction while the cursor stays within 45 degrees plus `hysteresis` of that
    direction's axis, or within the dead zone, and while the node is off screen. Otherwise it takes
    the nearest of the four, which on a diagonal is the horizontal one.

    Parameters
    ----------
    hysteresis
        In degrees, 0 to 45.
    dead_zone
        A radius in pixels around each node.
    show_cursor
        For the host's window to read. This package has no window, and hides nothing itself.
    on_up, on_right, on_down, on_left
        Called with the index of each node that turns that way, in the nodes' order. If one
        raises, the other nodes still get theirs, and the first error is then raised. A tracker
        pickles if these do.

    Examples
    --------
    >>> tracker = Tracker(on_left=lambda node: print("node", node, "looks left"))
    >>> tracker.update(Camera(), (1000, 0, 0), cursor=(100, 500)).direction
    node 0 looks left
    <Direction.LEFT: 4>
    >>> bool(tracker.update(Camera(), (1000, 0, 0), cursor=(90, 520)).changed)
    False
    """

    show_cursor: bool

    def __init__(
        self,
        *,
        hysteresis: float = 5.0,
        dead_zone: float = 2.0,
        show_cursor: bool = True,
        on_up: _Action | None = None,
        on_right: _Action | None = None,
        on_down: _Action | None = None,
        on_left: _Action | None = None,
    ) -> None:
        self._hysteresis = number_within("hysteresis", hysteresis, 0, 45)
        self._dead_zone = number_within("dead_zone", dead_zone, 0)
        self.show_cursor = _core.as_flag("show_cursor", show_cursor)
        self._actions = (None, on_up, on_right, on_down, on_left)
        for direction, action in zip(Direction, self._actions, strict=True):
            if action is not None and not callable(action):
                raise TypeError(f"on_{direction.name.lower()} must be callable, got {action!r:.80}")
        self._directions: IndexArray | None = None

    @property
    def hysteresis(self) -> float:
        """In degrees."""
        return self._hysteresis

    @property
    def dead_zone(self) -> float:
        """In pixels."""
        return self._dead_zone

    def reset(self) -> None:
        """Forget all directions. The next update may have another number of nodes."""
        self._directions = None

    def update(self, camera: Camera, points: PointsLike, cursor: ArrayLike) -> Update:
        """Take a sample, and fire the actions of the nodes whose direction it changes.

        Parameters
        ----------
        camera
            A sequence of F cameras is F samples in turn, and puts an axis of F before the results.
        points
            The nodes' world locations, shape (3,) or (N, 3); with F cameras also (F, N, 3).
        cursor
            In pixels, shape (2,); with F cameras also (F, 2).
        """
        frames = eyes_of(camera).shape[:-1]
        seen, cursor = screen.project(camera, points), rows("cursor", cursor, 2)
        nodes = seen.on_screen.shape[len(frames) :]
        if len(nodes) > 1:
            raise ValueError(f"points must be one node or N of them, got shape {(*nodes, 3)}")
        if cursor.shape[:-1] not in ((), frames):
            raise ValueError(f"cursor must be one pixel, or one a camera, got shape {cursor.shape}")
        require_finite("cursor", cursor)
        if self._directions is not None and self._directions.size != np.prod(nodes):
            raise ValueError(
                f"points must be the {self._directions.size} nodes of the last update, "
                f"got shape {(*nodes, 3)}; reset() starts afresh"
            )

        direction = np.empty(seen.on_screen.shape, np.int64)
        changed = np.empty(seen.on_screen.shape, bool)
        cursors = np.broadcast_to(cursor, (*frames, 2))
        for frame in np.ndindex(frames):
            new, differs = self._sample(
                seen.position[frame].reshape(-1, 2), seen.on_screen[frame].ravel(), cursors[frame]
            )
            direction[frame], changed[frame] = new.reshape(nodes), differs.reshape(nodes)
        return Update(direction if direction.ndim else Direction(int(direction)), changed[()])

    def _sample(
        self, pixels: ArrayLike, on_screen: BoolArray, cursor: ArrayLike
    ) -> tuple[IndexArray, BoolArray]:
        before = Direction.NONE.value if self._directions is None else self._directions
        directions, changed = _core.cursor_directions(
            pixels, on_screen, before, cursor, self._hysteresis, self._dead_zone
        )
        self._directions = directions  # first, so that an action that raises is not fired again
        if any(action is not None for action in self._actions):
            self._fire(np.flatnonzero(changed).tolist(), directions)
        return directions, changed

    def _fire(self, nodes: list[int], directions: IndexArray) -> None:
        errors = []
        for node in nodes:
            if (action := self._actions[directions[node]]) is not None:
                try:
                    action(node)
                except Exception as error:
                    errors.append(error)
        if errors:
            raise errors[0]

    def __repr__(self) -> str:
        return f"Tracker(hysteresis={self._hysteresis:g}, dead_zone={self._dead_zone:g})"
