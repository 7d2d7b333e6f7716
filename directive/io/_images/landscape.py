"""The sizes that Unreal's landscapes can have."""

import math
from pathlib import Path
from typing import NamedTuple

from ..._support.warn import warn

_SECTION_SIZES = 7, 15, 31, 63, 127, 255  # quads along a side
# The quads along a component's side: one or two sections.
_COMPONENT_SIZES = [quads * sections for quads in _SECTION_SIZES for sections in (1, 2)]
_MOST_COMPONENTS = 256  # along a side
_FEW_COMPONENTS = 32  # along a side: each costs a draw call, and Epic advises no more


class Components(NamedTuple):
    """How a landscape is divided."""

    quads: int
    sections: int
    across: int
    along: int

    @property
    def shape(self) -> tuple[int, int]:
        side = self.quads * self.sections
        return self.along * side + 1, self.across * side + 1


def components_for(shape: tuple[int, ...]) -> Components:
    """The smallest landscape with few components that holds so many rows and columns."""

    def cost(choice: Components) -> tuple[int, ...]:
        most = max(choice.across, choice.along)
        return max(most, _FEW_COMPONENTS), sum(choice.shape), most

    rows, columns = shape
    choices = (
        Components(quads, count, *(math.ceil((n - 1) / (quads * count)) for n in (columns, rows)))
        for quads in _SECTION_SIZES
        for count in (1, 2)
    )
    best = min(choices, key=cost)
    if max(best.across, best.along) > _MOST_COMPONENTS:
        most = _MOST_COMPONENTS * _COMPONENT_SIZES[-1] + 1
        raise ValueError(f"a landscape must have at most {most} samples a side, got {shape}")
    return best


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
