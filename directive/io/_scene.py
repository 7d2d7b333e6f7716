"""What USD and glTF have in common: right-handed frames, hierarchies, float32 and names."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core import ParameterError
from .._model.columns import Column, Meshes
from .._model.instances import Instances
from .._model.transforms import Transforms, adopt_transforms, parts_of
from .._support.checks import require_rows
from .._support.types import FloatArray, IndexArray

# What stands in for every mesh, in Unreal's frame: a spike a metre tall, whose foot points along
# X and is wider on the right. The faces wind anticlockwise once the frame is right-handed.
PLACEHOLDER_POINTS = np.array([(50, 0, 0), (-25, 35, 0), (-25, -20, 0), (0, 0, 100)], np.float64)
PLACEHOLDER_FACES = np.array([(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)])

VALUES_A_ROW = 4 * 16
"""The working space of a reader for each instance: about four matrices."""

_KILOMETRE = 1e5


class Frame(NamedTuple):
    """A right-handed frame. Its axes are a mirror of Unreal's, so one map leads there and back."""

    axes: tuple[int, int, int]
    signs: tuple[int, int, int]
    centimetres: float = 1.0
    """In its unit of length."""

    def points(self, points: FloatArray) -> FloatArray:
        """From Unreal's frame."""
        return self._mirrored(points) / self.centimetres

    def rotations(self, quaternions: FloatArray) -> FloatArray:
        """Either way. In a mirror, the same turn is about the opposite axis."""
        return np.concatenate([0.0 - self._mirrored(quaternions), quaternions[..., 3:]], axis=-1)

    def scales(self, scales: FloatArray) -> FloatArray:
        """Either way."""
        return scales.take(self.axes, axis=-1)

    def to_unreal(self, transforms: Transforms) -> Transforms:
        location, rotation, scale = parts_of(transforms)
        location = self._mirrored(location) * self.centimetres
        parts = location, self.rotations(rotation), self.scales(scale)
        return adopt_transforms(*parts, transforms.shape)

    def _mirrored(self, vectors: FloatArray) -> FloatArray:
        mirrored: FloatArray = vectors.take(self.axes, axis=-1) * self.signs + 0.0  # never -0
        return mirrored


Y_UP = Frame((0, 2, 1), (1, 1, 1))
Z_UP = Frame((0, 1, 2), (1, -1, 1))


def require_finite_rows(transforms: Transforms) -> None:
    """Name the first row of which any part is not finite."""
    if not len(transforms) or all(np.isfinite(part).all() for part in parts_of(transforms)):
        return
    parts = {name: getattr(transforms, name) for name in ("location", "rotation", "scale")}
    finite = {name: np.isfinite(part).all(axis=1) for name, part in parts.items()}
    row, name = min((int(rows.argmin()), name) for name, rows in finite.items() if not rows.all())
    raise ValueError(f"row {row} must have a finite {name}, got {parts[name][row].tolist()}")


def local_origin(transforms: Transforms) -> FloatArray:
    """The whole kilometre nearest the middle, from which float32 locations are measured."""
    for name in ("location", "scale"):
        part = getattr(transforms, name)
        require_rows(name, (np.abs(part) <= 1e38).all(axis=1), part, "within ±1e38 for float32")
    if not len(transforms):
        return np.zeros(3)
    middle = (transforms.location.min(axis=0) + transforms.location.max(axis=0)) / 2
    origin: FloatArray = np.round(middle / _KILOMETRE) * _KILOMETRE
    return origin


def product(first: FloatArray, second: FloatArray) -> FloatArray:
    """`first @ second` for 4×4 matrices, without BLAS, whose rounding depends on the machine."""
    total = first[..., :1] * second[..., :1, :]
    for i in range(1, 4):
        total += first[..., i : i + 1] * second[..., i : i + 1, :]
    return total


def placed(local: Transforms, parents: FloatArray) -> Transforms:
    """Transforms under one parent matrix, or one each.

    Parents that only move leave rotations and scales as they are, with the signs that they have.
    """
    if (parents[..., :3, :] == np.eye(4)[:3]).all():
        return local.replace(location=local.location + parents[..., 3, :3])
    return decomposed(product(local.matrices(), parents))


def decomposed(matrices: FloatArray) -> Transforms:
    if (np.abs(matrices[..., :3, 3]) > 1e-6).any():
        raise ValueError("a transform has perspective, or its matrix is transposed")
    return Transforms.from_matrices(matrices)


def distinct_meshes(names: Sequence[str], codes: IndexArray) -> Meshes:
    """`names` may repeat."""
    return Meshes(tuple(names), codes).named_from(tuple(dict.fromkeys(names)))


def identified(instances: Instances, ids: object) -> Instances:
    """With these ids if they are fit to be ids, as another tool's need not be."""
    try:
        return instances.replace(id=ids)
    except ParameterError:
        return instances


def joined(pieces: Sequence[Instances]) -> Instances:
    """If ids clash, rows are numbered."""
    if len(pieces) == 1:
        return pieces[0]
    try:
        return Instances.concatenate(pieces)
    except ParameterError:
        return Instances.concatenate(piece.replace(id=None) for piece in pieces)
    except TypeError as error:  # an attribute that is text in one piece and a number in another
        raise ValueError(str(error)) from None


def components(name: str, values: NDArray[Any]) -> dict[str, Column]:
    """Rows of any width as attributes: `name`, or `name_x` to `name_w`, or `name_0` onwards."""
    width = values.shape[1]
    if width == 1:
        return {name: values[:, 0]}
    labels: Sequence[object] = "xyzw"[:width] if width <= 4 else range(width)
    return {f"{name}_{label}": values[:, i] for i, label in enumerate(labels)}


def identifiers(names: Iterable[str], fallback: str) -> list[str]:
    """Short ASCII names that any tool takes, and that differ even if case is ignored."""
    chosen: dict[str, str] = {}
    repeats: dict[str, int] = {}
    for name in names:
        stem = re.sub(r"\W+", "_", name.rpartition("/")[2][:40], flags=re.ASCII).strip("_")
        word = stem = stem if stem[:1].isalpha() else f"{fallback}_{stem}".rstrip("_")
        while word.lower() in chosen:
            repeats[stem.lower()] = number = repeats.get(stem.lower(), 1) + 1
            word = f"{stem}_{number}"
        chosen[word.lower()] = word
    return list(chosen.values())


def require_shallow(code: bytes, limit: int) -> None:
    """Refuse brackets nested deeper than a recursive parser should go. `code` has no strings."""
    others = bytes(set(range(256)) - set(b"([{}])"))
    steps = code.translate(bytes.maketrans(b"([{}])", b"\x01\x01\x01\xff\xff\xff"), others)
    if np.frombuffer(steps, np.int8).cumsum(dtype=np.int32).max(initial=0) > limit:
        raise ValueError(f"brackets are nested deeper than the limit of {limit}")
