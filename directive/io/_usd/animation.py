"""Frames of poses as a time-sampled PointInstancer, and of a camera. Frame i is time code i."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..._model.camera import Camera
from ..._support.progress import Report
from ..._support.types import FloatArray
from .._film import FAR, Film, Track, camera_track, half_view, moves, track_of
from .._scene import Z_UP, origin_for
from .authoring import ROOT, add_instancer, new_stage, save, set_transforms
from .library import Gf, Usd, UsdGeom

_TO_FORWARD = 1, -1, -1, 1  # turns a USD camera, which looks along -Z with Y up, to look along X
_SENSOR = 36.0  # its width in millimetres, which are USD's tenths of a unit


def write(path: Path, film: Film, report: Report) -> None:
    stage = new_stage()
    stage.SetTimeCodesPerSecond(film.fps)
    stage.SetFramesPerSecond(film.fps)
    stage.SetStartTimeCode(0)
    stage.SetEndTimeCode(film.frames - 1)
    if count := film.poses.shape[1]:
        origin = origin_for("poses", film.poses.location.reshape(-1, 3))
        instancer = add_instancer(stage, film.names, film.meshes, np.arange(count), origin)
        for frame, rows in enumerate(zip(*track_of(film.poses, Z_UP, origin), strict=True)):
            report(0.7 * frame / film.frames)
            set_transforms(instancer, Track(*rows), Usd.TimeCode(frame))
    if film.camera is not None:
        _add_camera(stage, film.camera)
    save(stage, path)


def _add_camera(stage: Any, camera: Camera) -> None:
    prim = UsdGeom.Camera.Define(stage, f"{ROOT}/Camera")
    locations, rotations, _ = camera_track(camera, Z_UP, _TO_FORWARD)
    _set(prim.AddTranslateOp(), locations, Gf.Vec3d)
    turn = prim.AddOrientOp(UsdGeom.XformOp.PrecisionDouble)
    _set(turn, rotations, lambda xyzw: Gf.Quatd(xyzw[3], *xyzw[:3]))
    prim.CreateClippingRangeAttr((max(camera.near, 0.01), FAR))

    across, up = half_view(camera)
    if camera.ortho_width is None:
        _set(prim.CreateFocalLengthAttr(), _SENSOR / 2 / across)
        width, height = np.array([[_SENSOR], [_SENSOR * up[0] / across[0]]])
    else:
        prim.CreateProjectionAttr(UsdGeom.Tokens.orthographic)
        width, height = 20 * across, 20 * up
    _set(prim.CreateHorizontalApertureAttr(), width)
    _set(prim.CreateVerticalApertureAttr(), height)


def _set(attribute: Any, frames: FloatArray, convert: Callable[[Any], object] = float) -> None:
    """What does not change has no samples."""
    if moves(frames):
        for frame, value in enumerate(frames.tolist()):
            attribute.Set(convert(value), frame)
    else:
        attribute.Set(convert(frames[0].tolist()))
