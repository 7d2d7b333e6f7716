"""The sizes that Unreal's landscapes can have."""

import math
from pathlib import Path

from ..._support.warn import warn

# The quads along a component's side: one or two sections of 7 to 255.
_COMPONENT_SIZES = [quads * sections for quads in (7, 15, 31, 63, 127, 255) for sections in (1, 2)]
_MOST_COMPONENTS = 256  # along a side


def warn_of_padding(path: Path, shape: tuple[int, int]) -> None:
    smaller, larger = _nearest(shape, up=False), _nearest(shape, up=True)
    if shape != smaller:
        fitting = " or ".join(str(size) for size in (smaller, larger) if size)
        warn(
            f"{path}: no landscape has the shape {shape}, so Unreal will pad it about its centre, "
            f"which moves the ground from under what stands on it; first call resample(shape), "
            f"which keeps the bounds, or crop(bounds), which keeps the spacing; the nearest shapes "
            f"that fit: {fitting}"
        )


def _nearest(shape: tuple[int, int], up: bool) -> tuple[int, int] | None:
    """The closest shape that fits and is nowhere smaller, or else nowhere larger."""
    fitting = []
    for quads in _COMPONENT_SIZES:
        rows, columns = (
            math.ceil((side - 1) / quads) if up else min((side - 1) // quads, _MOST_COMPONENTS)
            for side in shape
        )
        if min(rows, columns) >= 1 and max(rows, columns) <= _MOST_COMPONENTS:
            fitting.append((rows * quads + 1, columns * quads + 1))
    return min(fitting, key=lambda size: abs(sum(size) - sum(shape)), default=None)
