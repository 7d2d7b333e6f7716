"""An animation, checked, and its frames in the form that USD and glTF share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._model.camera import Camera, eyes_of
from .._model.columns import Meshes, one_mesh, read_meshes
from .._model.level import by_name
from .._model.mesh import Mesh
from .._model.transforms import Transforms
from .._support.checks import number_within, require_rows, require_type
from .._support.limits import require_room
from .._support.types import ArrayLike, FloatArray
from ._scene import VALUES_A_ROW, Frame

FAR = 1e8
"""Centimetres to a camera's far plane, which both formats want."""

_FOCAL, _HALF_WIDTH, _HALF_HEIGHT = 12, 13, 14  # in a row of dv_eye


class Film(NamedTuple):
    poses: Transforms
    """Of shape (frames, N), where N may be 0."""
    names: Meshes
    meshes: Mapping[str, Mesh]
    camera: Camera | None
    """One, or one for each frame."""
    fps: float

    @property
    def frames(self) -> int:
        return len(self.poses)


class Track(NamedTuple):
    """In a file's frame, with time along the first axis."""

    locations: FloatArray
    rotations: FloatArray
    scales: FloatArray


def film_of(poses: Any, fps: object, mesh: object, meshes: object, camera: Any) -> Film:
    """From the arguments of `write_animation`."""
    if poses is None and camera is None:
        raise ValueError("an animation must have poses or a camera, got neither")
    cameras = () if camera is None else eyes_of(require_type("camera", camera, Camera)).shape[:-1]
    poses = np.empty((*(cameras or (1,)), 0, 3)) if poses is None else poses
    poses = poses if isinstance(poses, Transforms) else Transforms(poses)
    if len(poses.shape) != 2 or not len(poses):
        raise ValueError(
            f"poses must be Transforms of shape (frames, N), a frame or more, got {poses.shape}"
        )
    if cameras not in ((), poses.shape[:1]):
        raise ValueError(
            f"camera must be one, or one for each of {len(poses)} frames, got {cameras[0]}"
        )
    frames, count = poses.shape
    require_room("the animation", (frames + VALUES_A_ROW, count + 1, 32))
    for name in "location", "rotation", "scale":
        part = getattr(poses, name)
        require_rows(f"the {name} of poses", (np.abs(part) <= 1e38).all(axis=-1), part, "finite")
    if camera is not None and np.abs(camera.location).max() > 1e38:
        raise ValueError("the camera's location must be within ±1e38 for float32")

    shapes = by_name("meshes", meshes, Mesh)
    if isinstance(mesh, Mesh):
        names, shapes = one_mesh("mesh", count), {"mesh": mesh}
    elif mesh is None and len(shapes) == 1:
        names = one_mesh(next(iter(shapes)), count)
    elif mesh is None and shapes and count:
        raise ValueError("mesh must say which of the meshes each thing has, got None")
    else:
        names = read_meshes(mesh, count)
    return Film(poses, names.in_use(), shapes, camera, number_within("fps", fps, 1e-3, 1e6))


def track_of(poses: Transforms, frame: Frame, origin: FloatArray | float = 0) -> Track:
    rotations = _unbroken(frame.rotations(poses.rotation))
    return Track(frame.points(poses.location - origin), rotations, frame.scales(poses.scale))


def camera_track(camera: Camera, frame: Frame, to_forward: ArrayLike) -> Track:
    """`to_forward`, a quaternion of any length, turns the format's own camera to look along X."""
    turns = frame.rotations(camera.rotation.reshape(-1, 4))
    turns = _core.quat_multiply(turns, _core.quat_from_rotation(to_forward), None)
    return Track(frame.points(camera.location.reshape(-1, 3)), _unbroken(turns), np.ones((1, 3)))


def half_view(camera: Camera) -> tuple[FloatArray, FloatArray]:
    """For each camera, from the middle of its view to the side and to the top.

    That is in centimetres if it is orthographic, and otherwise at a distance of 1.
    """
    eyes = np.atleast_2d(eyes_of(camera))
    return eyes[:, _HALF_WIDTH] / eyes[:, _FOCAL], eyes[:, _HALF_HEIGHT] / eyes[:, _FOCAL]


def moves(frames: FloatArray) -> bool:
    return bool((frames != frames[0]).any())


def _unbroken(rotations: FloatArray) -> FloatArray:
    """Each with the sign that is nearer the frame before, or a reader may blend the long way."""
    x, y, z, w = np.moveaxis(rotations[1:] * rotations[:-1], -1, 0)
    is_flipped = np.logical_xor.accumulate(x + y + z + w < 0)
    np.subtract(0.0, rotations[1:], out=rotations[1:], where=is_flipped[..., None])
    return rotations.clip(-1, 1, out=rotations)
