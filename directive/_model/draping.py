"""What draping does to transforms, whatever the surface."""

from collections.abc import Callable

from .. import _core
from .._support.types import FloatArray
from .instances import Instances, transforms_of
from .transforms import Transforms, adopt_transforms, parts_of


def draped(
    x: Transforms | Instances,
    places: FloatArray,
    keep_tilt: bool,
    share: float,
    lean: Callable[[FloatArray, float], FloatArray],
) -> Transforms | Instances:
    """`x` at those places. `lean` turns quaternions by a share of the slope there."""
    _, rotation, scale = parts_of(transforms_of(x))
    if not keep_tilt:
        rotation = _core.heightfield_upright(rotation)
    if share:
        rotation = lean(rotation, share)
    moved = adopt_transforms(places, rotation, scale)
    return x.replace(transforms=moved) if isinstance(x, Instances) else moved
