"""What a view shows, as plain arrays in Unreal's frame. Nothing here knows the renderer."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from .._model.instances import Instances
from .._model.looks import Color
from .._model.mesh import Mesh
from .._model.transforms import Transforms
from .._support.types import BoolArray, FloatArray
from .._support.words import counted

_FARTHEST = 1e30  # cm, so that a browser's float32 holds whatever is drawn


class Surface(NamedTuple):
    name: str
    mesh: Mesh
    colors: FloatArray
    """Linear: one for all, or one for each vertex."""
    roughness: float = 1.0
    opacity: float = 1.0
    is_smooth: bool = False


class Copies(NamedTuple):
    """Of one mesh."""

    name: str
    mesh: Mesh
    poses: Transforms
    """Of shape (frames, N). What stands still has one frame."""
    colors: FloatArray
    """Linear, shape (N, 3)."""
    rows: Instances
    """What a click on each shows."""


class Lines(NamedTuple):
    name: str
    segments: FloatArray
    """Shape (frames, N, 2, 3)."""
    color: Color
    pixels: float = 2.5


class Label(NamedTuple):
    name: str
    location: FloatArray


Node: TypeAlias = Surface | Copies | Lines | Label


@dataclass(slots=True)
class Scene:
    nodes: list[Node] = field(default_factory=list)
    legend: dict[str, Color] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """Whatever is thinned, simplified or left out."""
    stand_ins: set[str] = field(default_factory=set)
    """The names of the meshes that have no shape."""
    fps: float = 30.0
    has_floor: bool = False

    @property
    def frames(self) -> int:
        return max(map(frames_of, self.nodes), default=1)

    def box(self) -> FloatArray:
        """The lowest and the highest corner around it all."""
        return box_of(self.corners())

    def corners(self) -> FloatArray:
        """Those of each node's box, shape (K, 3). An empty scene is five metres of floor."""
        boxes = [box_of(places) for places in map(_extremes, self.nodes) if places.size]
        floor = np.array([(-250, -250, 0), (250, 250, 0.0)])
        return np.concatenate([corners_of(box) for box in boxes or [floor]])

    def size(self) -> float:
        return size_of(self.box())

    def summary(self) -> str:
        copies = sum(len(node.colors) for node in self.nodes if isinstance(node, Copies))
        names = (node.name for node in self.nodes if isinstance(node, Surface))
        parts = [name for name in dict.fromkeys(names) if name != "sides"]
        parts += [counted(copies, "instance")] if copies else []
        parts += [counted(self.frames, "frame")] if self.frames > 1 else []
        return ", ".join(parts) or ("lines" if self.nodes else "empty")

    def leave_out(self, count: int, noun: str) -> None:
        if count:
            self.notes.append(f"Left out, as not finite or too far away: {counted(count, noun)}")


def frames_of(node: Node) -> int:
    if isinstance(node, Copies):
        return len(node.poses)
    return len(node.segments) if isinstance(node, Lines) else 1


def box_of(places: FloatArray) -> FloatArray:
    axes = np.moveaxis(places, -1, 0)
    box: FloatArray = np.array([[axis.min() for axis in axes], [axis.max() for axis in axes]])
    return box


def size_of(box: FloatArray) -> float:
    """Its longest side, and never next to nothing."""
    longest = float((box[1] - box[0]).max())
    return longest if longest > 1e-6 else 100.0


def corners_of(box: FloatArray) -> FloatArray:
    corners: FloatArray = np.where(np.indices((2, 2, 2)).reshape(3, 8).T, box[1], box[0])
    return corners


def is_drawable(rows: FloatArray) -> BoolArray:
    return np.asarray((np.abs(rows) < _FARTHEST).all(axis=-1))


def segments_of(line: FloatArray) -> FloatArray:
    """From places of shape (..., K, 3)."""
    return np.stack([line[..., :-1, :], line[..., 1:, :]], axis=-2)


def _extremes(node: Node) -> FloatArray:
    """Places among which are its outermost."""
    if isinstance(node, Copies):
        corners = corners_of(box_of(node.mesh.vertices))
        reached = np.array([box_of(node.poses.apply(corner)) for corner in corners])
        return reached.clip(-_FARTHEST, _FARTHEST)
    if isinstance(node, Surface):
        return node.mesh.vertices
    return node.segments if isinstance(node, Lines) else node.location
