"""Bodies that move through portals and mirrors. `directive.Portal` is one of those."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from .. import _core, vector
from .._core import ParameterError
from .._model.camera import Camera
from .._support.checks import (
    common_shape,
    flags,
    locations_of,
    number_within,
    require_choice,
    require_type,
    rows,
    several,
)
from .._support.types import ArrayLike, BoolArray, FloatArray, IndexArray, PointsLike
from ._portal import Capture, Portal, near_corners, turned

__all__ = ["Capture", "Events", "Side", "Step", "advance", "mesh_depth", "visible_actors"]

Side: TypeAlias = Literal["both", "real", "mirrored"]
"""Which of the two worlds that mirrors join an actor exists in."""

_NO_EXIT = np.zeros(3)


@dataclass(frozen=True, slots=True, eq=False)
class Events:
    """The crossings of one step: a row for each, by body and then by time."""

    body: IndexArray
    """Its index; with several leading axes, in the flattened batch."""
    portal: IndexArray
    """Its index in the list."""
    time: FloatArray
    """Seconds from the start of the step."""
    location: FloatArray
    """Where the body went into the entry, in the world."""
    velocity: FloatArray
    """As it went in."""

    def __len__(self) -> int:
        return len(self.body)


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """What `advance` returns: the bodies afterwards."""

    location: FloatArray
    velocity: FloatArray
    rotation: FloatArray | None
    """Unit quaternions, if rotations were given."""
    mirrored: BoolArray
    """Whether a body has passed an odd number of mirrors, and so is in the mirrored world."""
    crossings: IndexArray
    """How many portals each passed in this step."""
    events: Events

    @property
    def handedness(self) -> FloatArray:
        """1, or -1 for a mirrored body: the factor for its strafe, yaw and roll input.

        Its picture is flipped from left to right too: a pixel's x becomes the width minus x.
        """
        return np.where(self.mirrored, -1.0, 1.0)[()]


def advance(
    portals: Portal | Iterable[Portal],
    location: PointsLike,
    velocity: ArrayLike,
    dt: float,
    *,
    rotation: ArrayLike | None = None,
    mirrored: ArrayLike | None = None,
    max_crossings: int = 16,
) -> Step:
    """Move bodies, as points at constant velocity, through whatever openings lie on their way.

    However fast it is, a body that passes an opening from the front goes through, keeps its speed,
    and travels on for the rest of the step. One that only reaches it goes through in the next.

    Parameters
    ----------
    portals
        Each leads one way. List `portal.reversed()` too for the way back.
    location, velocity
        Shape (..., 3), in centimetres, and per second. A row that is not finite ends at NaN.
    dt
        In seconds.
    rotation, mirrored
        Each body's, to be carried through too. Pass on those of the last step.
    max_crossings
        For each body in this step, up to 1000. A body that has used them up waits at the next
        opening, with its velocity, until the next step.

    Examples
    --------
    >>> from directive import Transforms
    >>> door = Portal(Transforms((0, 0, 0)), Transforms((1000, 0, 0), (0, 90, 0)), (200, 300))
    >>> step = advance(door, (50, 10, 0), (-400, 0, 0), 0.5)
    >>> step.location.tolist(), step.velocity.tolist(), step.events.time.tolist()
    ([1010.0, 150.0, 0.0], [0.0, 400.0, 0.0], [0.125])
    """
    portals = several("portals", portals, Portal)
    table = np.array([portal._row[0] for portal in portals])  # as the kernels read them
    dt, limit = number_within("dt", dt, 0), _core.as_count("max_crossings", max_crossings)
    if limit > 1000:
        raise ParameterError(f"max_crossings must be at most 1000, got {max_crossings}")
    start, velocity = rows("location", locations_of(location), 3), rows("velocity", velocity, 3)
    turns = None if rotation is None else rows("rotation", rotation, 3, 4)
    parity = flags("mirrored", False if mirrored is None else mirrored)
    shape = common_shape(
        location=start.shape[:-1],
        velocity=velocity.shape[:-1],
        mirrored=parity.shape,
        rotation=() if turns is None else turns.shape[:-1],
    )

    start = np.broadcast_to(start, (*shape, 3))
    end, velocity, hits = _core.portals_sweep(table, start, velocity, dt, _NO_EXIT)
    if turns is not None:
        turns = _core.quat_from_rotation(np.broadcast_to(turns, (*shape, turns.shape[-1])))
    parity = np.array(np.broadcast_to(parity, shape), order="C")
    step = Step(end, velocity, turns, parity, np.zeros(shape, np.int64), _no_events())
    bodies = np.flatnonzero(hits)
    events = step.events
    if len(bodies):
        events = _teleport(portals, table, step, bodies, start.reshape(-1, 3)[bodies], dt, limit)
    return Step(end, velocity, turns, step.mirrored[()], step.crossings[()], events)


def mesh_depth(camera: Camera) -> FloatArray:
    """How far behind its opening a portal's mesh must reach, so that the near plane never cuts it.

    That is the distance from the camera to a corner of its near plane, which is how far that corner
    can be through the portal while the camera is not. `Portal.extension` gives the depth for now.

    Examples
    --------
    >>> mesh_depth(Camera(near=10.0)).round(2).item()
    15.22
    """
    return vector.direction_and_distance(near_corners(camera)[..., 0, :], camera.location).distance


def visible_actors(
    sides: Side | Sequence[Side],
    *,
    mirrored: bool = False,
    through: Portal | None = None,
    viewer: int | None = None,
    show_viewer: bool = False,
) -> BoolArray:
    """Say which actors to draw, directly or in a portal's capture.

    Parameters
    ----------
    sides
        For each actor, the world that it exists in: "real", "mirrored" or "both".
    mirrored
        Whether the viewer is in the mirrored world. A mirror shows it the other one.
    through
        The portal whose capture is being drawn, if any.
    viewer
        The index of the viewer's own actor. Unless `show_viewer` is set it is left out of mirrors,
        which then look like any other portal.

    Examples
    --------
    >>> from directive import Transforms
    >>> glass = Portal.mirror(Transforms((0, 0, 0)), (100, 200))
    >>> visible_actors(["both", "real", "mirrored"], through=glass, viewer=0).tolist()
    [False, False, True]
    """
    names = np.array(sides, object)
    for name in names.flat:
        require_choice("sides", name, get_args(Side))
    in_mirror = through is not None and require_type("through", through, Portal).is_mirror
    absent = "real" if _core.as_flag("mirrored", mirrored) != in_mirror else "mirrored"
    visible = np.array(names != absent, bool)
    if viewer is not None and _core.as_count("viewer", viewer) >= names.size:
        raise ParameterError(
            f"viewer must be the index of one of {names.size} actors, got {viewer}"
        )
    if viewer is not None and not _core.as_flag("show_viewer", show_viewer) and in_mirror:
        visible.flat[viewer] = False
    return visible[()]


def _teleport(
    portals: list[Portal],
    table: FloatArray,
    step: Step,
    bodies: IndexArray,
    starts: FloatArray,
    dt: float,
    limit: int,
) -> Events:
    """Correct the `step` of those bodies that meet an opening, by one crossing a round."""
    ends, velocities = step.location.reshape(-1, 3), step.velocity.reshape(-1, 3)
    crossings, mirrored = step.crossings.reshape(-1), step.mirrored.reshape(-1)
    turns = np.array([portal._turns for portal in portals])
    reflects = np.array([portal.is_mirror for portal in portals])
    normals = np.array([portal._exit_normal for portal in portals])
    left, emerging = np.full(len(bodies), dt), _NO_EXIT
    log: list[tuple[IndexArray, IndexArray, FloatArray, FloatArray, FloatArray]] = []
    while len(bodies):
        before = velocities.take(bodies, axis=0)
        portal, seconds, entries, exits, after = _core.portals_cross(
            table, starts, before, left, emerging
        )
        if len(log) == limit:
            ends[bodies] = entries
            break
        left, emerging = left - seconds, normals.take(portal, axis=0)
        log.append((bodies, portal, dt - left, entries, before))
        ends[bodies], velocities[bodies], hits = _core.portals_sweep(
            table, exits, after, left, emerging
        )
        crossings[bodies] += 1
        flipped = bodies[reflects[portal]]  # not by ^, whose True is 254 in NumPy 1.24.0
        mirrored[flipped] = ~mirrored[flipped]
        if step.rotation is not None:
            rotations = step.rotation.reshape(-1, 4)
            rotations[bodies] = turned(rotations.take(bodies, axis=0), turns.take(portal, axis=0))
        bodies, starts, left, emerging = bodies[hits], exits[hits], left[hits], emerging[hits]
    if not log:
        return _no_events()
    columns = [np.concatenate(column) for column in zip(*log, strict=True)]
    order = columns[0].argsort(kind="stable")
    return Events(*(column.take(order, axis=0) for column in columns))


def _no_events() -> Events:
    body, portal = np.empty(0, np.int64), np.empty(0, np.int64)
    return Events(body, portal, np.empty(0), np.empty((0, 3)), np.empty((0, 3)))
