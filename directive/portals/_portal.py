"""One portal or mirror, and what a camera sees of it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import _core, screen, vector
from .._core import ParameterError
from .._model.camera import Camera, eyes_of
from .._model.instances import Instances, Placed
from .._model.transforms import Transforms, adopt_transforms, parts_of, single_transform
from .._model.value import Value, brief, frozen
from .._support.checks import extents, integers, require_type, row_list
from .._support.limits import within_limit
from .._support.public import public
from .._support.types import ArrayLike, BoolArray, FloatArray, IndexArray, PointsLike

_HALF_TURN = {"x": (1, 0, 0, 0), "y": (0, 1, 0, 0), "z": (0, 0, 1, 0)}


@public("directive.portals")
@dataclass(frozen=True, slots=True, eq=False)
class Capture:
    """What `Portal.capture` returns. With F cameras, the first six fields have an axis of F."""

    visible: BoolArray
    """Whether any of the portal's front is in view. If not, sizes are 0 and the next three NaN."""
    rect: FloatArray
    """Left, top, right and bottom of the part in view, in the main camera's pixels."""
    projection: FloatArray
    """The engine's 4 by 4 matrix for `camera`, off centre so that it draws that rectangle alone."""
    corners: FloatArray
    """World corners of the part in view, in order: (K, 3), or for F cameras (F, 9, 3) with NaN."""
    size: IndexArray
    """Width and height of the render target."""
    camera: Camera
    """The virtual camera, which stands behind the exit."""
    clip_plane: FloatArray
    """The exit's plane (x, y, z, w). Draw only points p with p . (x, y, z) >= w."""
    flipped: bool
    """Whether to flip the render target from left to right before showing it, as for a mirror."""


@public("directive")
class Portal(Value):
    """A rectangle that leads somewhere else: what enters its front leaves the front of the exit.

    A front faces along local +X. Its back shows nothing and lets bodies by. It leads one
    way, and `reversed` is the way back.

    Parameters
    ----------
    entry, exit
        Single transforms of unit scale, at the middles of the two openings.
    size
        Width and height in centimetres, along local Y and Z.
    is_mirror
        Reflects what it carries; see `mirror`.

    Examples
    --------
    >>> door = Portal(Transforms((0, 0, 0)), Transforms((1000, 0, 0), (0, 90, 0)), (200, 300))
    >>> door.map_points((-50, 10, 0)).tolist()
    [1010.0, 50.0, 0.0]
    """

    _fields = ("entry", "exit", "size", "is_mirror")
    __slots__ = (*_fields, "_row", "_turns", "_entry_normal", "_exit_normal")

    entry: Transforms
    exit: Transforms
    size: tuple[float, float]
    is_mirror: bool
    _row: FloatArray  # as the kernels read it
    _turns: FloatArray  # a rotation q becomes _turns[0] * q * _turns[1]
    _entry_normal: FloatArray
    _exit_normal: FloatArray

    def __init__(
        self, entry: Transforms, exit: Transforms, size: ArrayLike, *, is_mirror: bool = False
    ) -> None:
        self._set(
            entry=_opening("entry", entry),
            exit=_opening("exit", exit),
            size=extents("size", size, 2),
            is_mirror=_core.as_flag("is_mirror", is_mirror),
        )
        flips = [[-1], [1 if is_mirror else -1], [1], [1]]
        way_in, way_out = (frozen(end.matrices())[:, :3] for end in (self.entry, self.exit))
        row = np.concatenate([way_in, way_out * flips, np.multiply(self.size, 0.5)], axis=None)
        self._set(_entry_normal=way_in[0], _exit_normal=way_out[0])

        # A reflection is minus a half turn. A second one, of the body's own Y, cancels the sign.
        turn = _core.quat_multiply(exit.rotation, _HALF_TURN["x" if is_mirror else "z"], None)
        before = _core.quat_multiply(turn, _core.quat_inverse(entry.rotation, None), None)
        after = _HALF_TURN["y"] if is_mirror else (0, 0, 0, 1)
        self._set(_row=frozen(row[None]), _turns=frozen(np.array([before, after])))

    @classmethod
    def mirror(cls, transform: Transforms, size: ArrayLike) -> Portal:
        """Make a mirror that can be walked through. It reflects in its local X.

        Rotations stay proper: forward and up are reflected, and right is what then follows from
        them. That left and right have swapped is a flag, on a body and on a capture.

        Examples
        --------
        >>> Portal.mirror(Transforms((0, 0, 0)), (100, 200)).map_points((30, 20, 10)).tolist()
        [-30.0, 20.0, 10.0]
        """
        return cls(_opening("transform", transform), transform, size, is_mirror=True)

    def reversed(self) -> Portal:
        """Return the way back, from the exit to the entry."""
        return self.replace(entry=self.exit, exit=self.entry)

    def map_points(self, points: PointsLike, *, out: FloatArray | None = None) -> FloatArray:
        """Carry points, shape (..., 3), through. What is behind the entry goes before the exit."""
        return _core.portals_map(self._row, False, points, out)

    def map_vectors(self, vectors: ArrayLike, *, out: FloatArray | None = None) -> FloatArray:
        """Carry directions or velocities, shape (..., 3), through. They keep their lengths."""
        return _core.portals_map(self._row, True, vectors, out)

    def map_transforms(self, transforms: Placed) -> Placed:
        """Carry `Transforms` or `Instances` through. They keep their scales, and all else."""
        if isinstance(transforms, Instances):
            return transforms.replace(transforms=self.map_transforms(transforms.transforms))
        location, rotation, scale = parts_of(require_type("transforms", transforms, Transforms))
        return adopt_transforms(
            self.map_points(location), turned(rotation, self._turns), scale, transforms.shape
        )

    def map_camera(self, camera: Camera) -> Camera:
        """Carry a camera through, to see beyond the exit what this one sees in the entry."""
        require_type("camera", camera, Camera)
        return camera.replace(
            location=self.map_points(camera.location), rotation=turned(camera.rotation, self._turns)
        )

    def capture(
        self, camera: Camera, *, ladder: ArrayLike = (32, 64, 128, 256, 512, 1024, 2048, 4096)
    ) -> Capture:
        """Work out how to render the view through the portal, for a camera or a sequence of them.

        The portal is clipped by the four sides of the view, but not by the near plane, so that it
        still covers the screen as the camera walks into it.

        Parameters
        ----------
        ladder
            The sides that a render target may have, rising. Each way, it gets the first that covers
            the rectangle's pixels, or else the last.

        Examples
        --------
        >>> mirror = Portal.mirror(Transforms((1000, 0, 0), (0, 180, 0)), (200, 300))
        >>> seen = mirror.capture(Camera())
        >>> seen.rect.round(6).tolist(), seen.size.tolist(), seen.camera.location.tolist()
        ([864.0, 396.0, 1056.0, 684.0], [256, 512], [2000.0, 0.0, 0.0])
        """
        rungs, virtual = _ladder(ladder), self.map_camera(camera)
        visible, rect, corners, projection = _core.portals_capture(self._row, eyes_of(camera))
        rung = rungs[:-1].searchsorted(rect[..., 2:] - rect[..., :2] - 1e-6)
        corners = corners.reshape(*visible.shape, 9, 3)
        normal = self._exit_normal
        return Capture(
            visible=visible,
            rect=rect,
            projection=projection.reshape(*visible.shape, 4, 4),
            corners=corners if visible.ndim else corners[~np.isnan(corners[:, 0])],
            size=rungs[rung] * visible[..., None],
            camera=virtual,
            clip_plane=np.append(
                normal, vector.plane_distance(self.exit.location, (0, 0, 0), normal)
            ),
            flipped=self.is_mirror,
        )

    def extension(self, camera: Camera) -> FloatArray:
        """Return how far behind the opening its mesh must reach for this camera's near plane.

        That is 0 until the near plane touches the portal's plane, and again once the camera has
        passed it. `portals.mesh_depth` is the most that it can ever be.

        Examples
        --------
        >>> Portal.mirror(Transforms((4, 0, 0), (0, 180, 0)), (200, 300)).extension(Camera()).item()
        6.0
        """
        plane = self.entry.location, self._entry_normal
        deepest = -vector.plane_distance(near_corners(camera), *plane).min(axis=-1)
        in_front = vector.plane_distance(camera.location, *plane) >= -1e-6
        return np.where(in_front & (deepest > 0), deepest, 0.0)[()]

    def __repr__(self) -> str:
        start, size = brief(self.entry.location), f"{brief(self.size[0])} by {brief(self.size[1])}"
        if self.is_mirror and self.entry == self.exit:
            return f"<Portal, a mirror at {start}, {size}>"
        return f"<Portal from {start} to {brief(self.exit.location)}, {size}>"


def turned(rotations: FloatArray, turns: FloatArray) -> FloatArray:
    """Carry quaternions through portals, given their `_turns`."""
    outer = _core.quat_multiply(turns[..., 0, :], rotations, None)
    return _core.quat_multiply(outer, turns[..., 1, :], None)


def near_corners(camera: Camera) -> FloatArray:
    """The world corners of each camera's near plane, shape (..., 4, 3)."""
    width, height = require_type("camera", camera, Camera).viewport
    return screen.unproject(camera, [(0, 0), (width, 0), (width, height), (0, height)]).origin


def _opening(name: str, transform: Transforms) -> Transforms:
    if (np.abs(single_transform(name, transform).scale - 1) > 1e-6).any():
        raise ParameterError(f"{name} must have a scale of 1, got {transform.scale.tolist()}")
    return transform.replace(scale=None)


def _ladder(ladder: ArrayLike) -> IndexArray:
    rungs = integers("ladder", within_limit("ladder", row_list("ladder", ladder)))
    if not len(rungs) or rungs[0] < 1 or rungs[-1] >= 2**31 or (rungs[1:] <= rungs[:-1]).any():
        raise ParameterError(f"ladder must be rising numbers of pixels, got {ladder!r:.80}")
    return rungs.astype(np.int64)
