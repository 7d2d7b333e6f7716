"""The room that instances take on the map, as the rows that `kernels/footprints.h` describes."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from .. import _core
from .._core import ParameterError
from .._support.checks import number_within, require_type
from .._support.types import ArrayLike, FloatArray
from .instances import Instances, meshes_of
from .transforms import parts_of

Footprints: TypeAlias = Mapping[str, ArrayLike]
"""For each mesh's name a radius, or the (length, width) of a box along its X and Y."""

Size: TypeAlias = float | tuple[float, float]
"""One of those, checked."""

Halves: TypeAlias = tuple[float, float]
"""Half a box's length and width; or a disc's radius, and -1."""

NOTHING = np.empty((0, 6))

_NO_ROOM = 0.0, -1.0


def by_mesh(name: str, given: object, values: str) -> Mapping[str, object]:
    """Check that an argument maps meshes' names to something."""
    if not isinstance(given, Mapping) or not all(isinstance(key, str) for key in given):
        raise TypeError(f"{name} must map the meshes' names to {values}, got {given!r:.80}")
    return given


def read_sizes(footprints: object) -> dict[str, Size]:
    sizes = by_mesh("footprints", footprints, "sizes")
    return {str(mesh): _size(f"footprints[{mesh!r:.80}]", size) for mesh, size in sizes.items()}


def read_halves(footprints: object) -> dict[str, Halves]:
    return {
        mesh: (size[0] / 2, size[1] / 2) if isinstance(size, tuple) else (size, -1.0)
        for mesh, size in read_sizes(footprints).items()
    }


def room_of(mesh: str, halves: Mapping[str, Halves]) -> Halves:
    """For a mesh that is to be placed by its size, and so must have one."""
    if mesh not in halves:
        raise ParameterError(f"footprints must have an entry for {mesh!r:.80}, got none")
    half_x, half_y = halves[mesh]
    if min(half_x, abs(half_y)) < 5e-7:
        raise ParameterError(f"footprints[{mesh!r:.80}] must be at least 1e-06, to take up room")
    return half_x, half_y


def place(name: str, instances: Instances, halves: Mapping[str, Halves]) -> FloatArray:
    """Shape (N, 6): X, Y, the cosine and sine of the yaw, and the scaled halves."""
    names, codes = meshes_of(require_type(name, instances, Instances))
    table = np.array([halves.get(mesh, _NO_ROOM) for mesh in names] or [_NO_ROOM])
    return _core.footprints_place(*parts_of(instances.transforms), codes, table)


def _size(name: str, size: object) -> Size:
    given = _core.as_array(name, size)
    if given.shape not in ((), (2,)):
        raise ValueError(f"{name} must be a radius or (length, width), got {size!r:.80}")
    sides = [number_within(name, side, 0, 1e12) for side in given.ravel().tolist()]
    return (sides[0], sides[1]) if given.ndim else sides[0]
