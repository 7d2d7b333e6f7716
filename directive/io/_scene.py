"""What USD and glTF have in common: right-handed frames, hierarchies, float32 and names."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._core import ParameterError
from .._model.columns import Column, Meshes, floats_may_round
from .._model.instances import Instances, without_attributes
from .._model.transforms import Transforms, adopt_transforms, parts_of
from .._support.checks import require_rows
from .._support.limits import require_room
from .._support.types import FloatArray, IndexArray

# What stands in for every mesh, in Unreal's frame: a spike a metre tall, whose foot points along
# X and is wider on the right. The faces wind anticlockwise once the frame is right-handed.
PLACEHOLDER_POINTS = np.array([(50, 0, 0), (-25, 35, 0), (-25, -20, 0), (0, 0, 100)], np.float64)
PLACEHOLDER_FACES = np.array([(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)])

VALUES_A_ROW = 4 * 16
"""The working space of a reader for each instance: about four matrices."""

HEAD = 2**20
"""The bytes at the start of a file by which nonsense is refused before the rest is read."""

Note: TypeAlias = Callable[[str], None]
"""Is told what the result lacks or may have wrong, to pass it on as a warning."""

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

    def locations(self, points: FloatArray) -> FloatArray:
        """Into Unreal's frame."""
        return self._mirrored(points) * self.centimetres

    def rotations(self, quaternions: FloatArray) -> FloatArray:
        """Either way. In a mirror, the same turn is about the opposite axis."""
        return np.concatenate([0.0 - self._mirrored(quaternions), quaternions[..., 3:]], axis=-1)

    def scales(self, scales: FloatArray) -> FloatArray:
        """Either way."""
        return scales.take(self.axes, axis=-1)

    def to_unreal(self, transforms: Transforms) -> Transforms:
        location, rotation, scale = parts_of(transforms)
        parts = self.locations(location), self.rotations(rotation), self.scales(scale)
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
    origin = origin_for("location", transforms.location)
    _require_float32("scale", transforms.scale)
    return origin


def origin_for(name: str, places: FloatArray) -> FloatArray:
    """The same for any places, of shape (N, 3)."""
    if not len(places):
        return np.zeros(3)
    ends = np.array([(axis.min(), axis.max()) for axis in places.T])
    if not (np.abs(ends) <= 1e38).all():
        _require_float32(name, places)
    origin: FloatArray = np.round((ends[:, 0] + ends[:, 1]) / 2 / _KILOMETRE) * _KILOMETRE
    return origin


def _require_float32(name: str, rows: FloatArray) -> None:
    require_rows(name, (np.abs(rows) <= 1e38).all(axis=1), rows, "within ±1e38 for float32")


def product(first: FloatArray, second: FloatArray) -> FloatArray:
    """`first @ second` for 4×4 matrices, without BLAS, whose rounding depends on the machine."""
    total = first[..., :1] * second[..., :1, :]
    for i in range(1, 4):
        total += first[..., i : i + 1] * second[..., i : i + 1, :]
    return total


def matrices_of(transforms: Transforms) -> FloatArray:
    """Shape (1, N, 4, 4) or (2, N, 4, 4), for `decomposed` and the products on the way there.

    A matrix loses an axis whose scale is zero. If any is, a second set has 1 in its place.
    """
    if transforms.scale.all():
        return transforms.matrices()[None]
    solid = transforms.replace(scale=np.where(transforms.scale == 0, 1.0, transforms.scale))
    return np.stack([transforms.matrices(), solid.matrices()])


def placed(local: Transforms, parent: FloatArray) -> Transforms:
    """Transforms under one parent: a matrix, or one row of `matrices_of`.

    A parent that only moves leaves rotations and scales as they are, with the signs that they have.
    """
    parent = parent.reshape(-1, 1, 4, 4)
    if (parent[..., :3, :] == np.eye(4)[:3]).all():
        return local.replace(location=local.location + parent[0, 0, 3, :3])
    return decomposed(product(matrices_of(local), parent))


def decomposed(matrices: FloatArray) -> Transforms:
    """The inverse of `matrices_of`. Unlike the engine, it keeps the rotation of what is flat."""
    if (np.abs(matrices[0, :, :3, 3]) > 1e-6).any():
        raise ValueError("a transform has perspective, or its matrix is transposed")
    transforms = Transforms.from_matrices(matrices[0])
    flat = np.flatnonzero((transforms.scale == 0).any(axis=1))
    if not len(flat):
        return transforms
    filled = matrices[0, flat]
    filled[:, :3, :3] = _completed(filled[:, :3, :3], matrices[-1, flat, :3, :3])
    solid = Transforms.from_matrices(filled)
    rotation, scale = transforms.rotation.copy(), transforms.scale.copy()
    rotation[flat], scale[flat] = solid.rotation, np.copysign(scale[flat], solid.scale) + 0.0
    return adopt_transforms(transforms.location, rotation, scale, transforms.shape)


def _completed(axes: FloatArray, hints: FloatArray) -> FloatArray:
    """Put each axis of no length at right angles to the others, and if possible along its hint."""
    axes = np.where(axes.any(axis=(1, 2), keepdims=True), axes, hints)
    turns = (0, 1, 2), (1, 2, 0), (2, 0, 1)
    for i, j, k in turns:
        for guide in hints[:, k], np.eye(3)[k], np.eye(3)[i]:
            is_alone = ~axes[:, [j, k]].any(axis=(1, 2))
            axes[is_alone, j] = np.cross(guide, axes[:, i])[is_alone]
    for i, j, k in turns:
        is_missing, normal = ~axes[:, i].any(axis=1), np.cross(axes[:, j], axes[:, k])
        x, y, z = (normal * hints[:, i]).T
        normal[x + y + z < 0] *= -1
        axes[is_missing, i] = normal[is_missing]
    return axes


def distinct_meshes(names: Sequence[str], codes: IndexArray) -> Meshes:
    """`names` may repeat."""
    return Meshes(tuple(names), codes).named_from(tuple(dict.fromkeys(names)))


def used_meshes(names: Sequence[str], codes: IndexArray) -> Meshes:
    """The same, in a time that does not grow with the names that `codes` leaves unused."""
    used, codes = np.unique(codes, return_inverse=True)
    return distinct_meshes([names[code] for code in used.tolist()], codes)


def identified(instances: Instances, ids: object) -> Instances:
    """With these ids if they are fit to be ids, as another tool's need not be."""
    try:
        return instances.replace(id=ids)
    except ParameterError:
        return instances


def joined(pieces: Sequence[Instances], note: Note) -> Instances:
    """If ids clash, rows are numbered. An attribute that no one type can hold is skipped."""
    if len(pieces) == 1:
        return pieces[0]
    attributes: dict[str, list[Column]] = {}
    for piece in filter(len, pieces):
        for name, column in piece.attributes.items():
            attributes.setdefault(name, []).append(column)
    rows = sum(map(len, pieces))
    require_room(f"{len(attributes)} attributes of {rows} instances", (rows, len(attributes)))
    if unfit := [name for name, columns in attributes.items() if not _are_joinable(columns)]:
        note(
            f"skipped {listed(unfit)}, which mixes text with numbers, or floats with integers "
            "that they would round; give it one type on every instancer"
        )
        pieces = [without_attributes(piece, set(unfit)) for piece in pieces]
    try:
        return Instances.concatenate(pieces)
    except ParameterError:
        return Instances.concatenate(piece.replace(id=None) for piece in pieces)


def _are_joinable(columns: Sequence[Column]) -> bool:
    kinds = {column.dtype.kind for column in columns}
    return (len(kinds) == 1 or "O" not in kinds) and not floats_may_round(columns)


def listed(names: Sequence[object], most: int = 10) -> str:
    """For a message, which stays short however many there are."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(f"{name!s:.200}" for name in names[:most]) + more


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
