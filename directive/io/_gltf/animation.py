"""Frames of poses and of a camera as one glTF animation, with a node for each thing."""

from pathlib import Path

import numpy as np

from ... import vector
from ..._model.camera import Camera
from ..._support.progress import Report
from ..._support.types import FloatArray
from .._film import FAR, Film, Track, camera_track, half_view, moves, track_of
from .._scene import identifiers
from .builder import Builder
from .document import FRAME, Object

_POINTER = "KHR_animation_pointer"
_TO_FORWARD = 0, -1, 0, 1  # turns a glTF camera, which looks along -Z, to look along X


def write(path: Path, film: Film, report: Report) -> None:
    file, (names, codes) = Builder({}), film.names
    file.add_meshes(names, film.meshes)
    animation, words = (
        _Animation(file, np.arange(film.frames) / film.fps),
        identifiers(names, "mesh"),
    )
    track, nodes = track_of(film.poses, FRAME), []
    for i, code in enumerate(codes.tolist()):
        report(i / len(codes))
        node = {"name": f"{words[code]}_{i}", "mesh": code, "extras": {"id": str(i)}}
        nodes.append(node | animation.pose(i, Track(*(part[:, i] for part in track))))
    if film.camera is not None:
        node = {"name": "Camera", "camera": file.add("cameras", _lens(animation, film.camera))}
        track = camera_track(film.camera, FRAME, _TO_FORWARD)
        nodes.append(node | animation.pose(len(nodes), track))
    file.save(path, iter(nodes), len(nodes))


class _Animation:
    """What does not move gets no channel, and with no channel there is no animation."""

    def __init__(self, file: Builder, times: FloatArray) -> None:
        self._file, self._times = file, times
        self._clock = -1
        self._entry: Object = {"name": "Animation", "channels": [], "samplers": []}

    def pose(self, node: int, track: Track) -> Object:
        """Animate a node, and return its fields in the first frame."""
        parts = dict(zip(("translation", "rotation", "scale"), track, strict=True))
        for name, frames in parts.items():
            self._add({"node": node, "path": name}, frames)
        return {name: frames[0].tolist() for name, frames in parts.items()}

    def number(self, pointer: str, frames: FloatArray) -> float:
        """The same for any number of the document. A reader may pass over its change."""
        if self._add({"path": "pointer", "extensions": {_POINTER: {"pointer": pointer}}}, frames):
            self._file.document["extensionsUsed"] = [_POINTER]
        return float(frames[0])

    def _add(self, target: Object, frames: FloatArray) -> bool:
        if not moves(frames):
            return False
        if self._clock < 0:
            self._clock = self._file.add_accessor(self._times, bounded=True)
            self._file.add("animations", self._entry)
        channels, samplers = self._entry["channels"], self._entry["samplers"]
        channels.append({"sampler": len(samplers), "target": target})
        samplers.append({"input": self._clock, "output": self._file.add_accessor(frames)})
        return True


def _lens(animation: _Animation, camera: Camera) -> Object:
    across, up = half_view(camera)
    lens = {"znear": max(camera.near, 0.01) / FRAME.centimetres, "zfar": FAR / FRAME.centimetres}
    if camera.ortho_width is not None:
        kind, spans = "orthographic", {"xmag": across / 100, "ymag": up / 100}
    else:
        edge = np.column_stack([np.ones_like(up), up, np.zeros_like(up)])
        angle = vector.angle_between(edge, (1, 0, 0)) * (2 * np.pi / 180)
        kind, spans = "perspective", {"yfov": angle}
        lens["aspectRatio"] = camera.viewport[0] / camera.viewport[1]
    for name, frames in spans.items():
        lens[name] = animation.number(f"/cameras/0/{kind}/{name}", frames)
    return {"name": "Camera", "type": kind, kind: lens}
