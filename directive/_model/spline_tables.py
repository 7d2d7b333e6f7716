"""What the spline kernels read: a spline's cubics and its table of distances.

NumPy only adds, compares and copies here, which gives the same bits everywhere.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import _core
from .._support.types import FloatArray
from .transforms import Transforms, parts_of


@dataclass(frozen=True)
class Tables:
    """Each table is made when it is first needed."""

    knots: Transforms
    types: FloatArray  # each point's index in PointType
    arrive: FloatArray
    leave: FloatArray
    closed: bool
    transform: Transforms
    steps: int

    @cached_property
    def local(self) -> FloatArray:
        """A row of four xyz coefficients for each segment, and one for the very end."""
        return _core.spline_cubics(
            self.knots.location, self.types, self.arrive, self.leave, self.closed
        )

    @cached_property
    def world(self) -> FloatArray:
        location, rotation, scale = parts_of(self.transform)
        shifts = np.zeros((4, 3))
        shifts[3] = location  # only the constant term is a point
        return _core.transforms_apply(
            self.local.reshape(-1, 4, 3), shifts, rotation, scale, None
        ).reshape(-1, 12)

    @cached_property
    def scales(self) -> FloatArray:
        """Cubics of the points' scales, which are smooth whatever the points' types."""
        scales = self.knots.scale
        return _core.spline_cubics(scales, np.zeros(len(scales)), scales, scales, self.closed)

    @cached_property
    def distances(self) -> FloatArray:
        """Of each step, from 0 to the length, and then infinity."""
        if len(self.local) < 2:
            return np.array([0, np.inf])
        within = _core.spline_lengths(self.local, self.steps, self.types, self.transform.scale)
        within = within.reshape(-1, self.steps)
        with np.errstate(over="ignore", invalid="ignore"):
            ends = np.cumsum(within[:, -1:], axis=0)
            within[1:] += ends[:-1]
            # Each step is measured from its segment's start, so near a cusp one can come out short.
            rising = np.maximum.accumulate(np.minimum(within, ends).ravel())
        return np.concatenate([[0], rising, [np.inf]])

    @cached_property
    def overflows(self) -> bool:
        return not (np.isfinite(self.distances[-2]) and np.isfinite(self.world).all())

    @cached_property
    def turns(self) -> tuple[FloatArray | None, FloatArray]:
        """The squad controls and the rotations, for each row of cubics and one more."""
        _, rotations, _ = parts_of(self.knots)
        if rotations.ndim == 1:
            return None, rotations[None]
        own = np.arange(len(self.local) + 1)
        neighbours = np.stack([own, own - 1, own + 1])
        if self.closed:
            neighbours, spans = neighbours % len(rotations), np.array(2)
        else:
            neighbours = neighbours.clip(0, len(rotations) - 1)
            spans = np.maximum(neighbours[2] - neighbours[1], 1)
        own_turns, before, after = rotations[neighbours]
        return _core.spline_controls(own_turns, before, after, spans), own_turns

    @cached_property
    def boxes(self) -> FloatArray:
        return _core.spline_tree(self.world, self.steps)
