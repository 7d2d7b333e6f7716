"""Pitch, yaw and roll."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._support.checks import common_shape
from .._support.limits import allocate
from .._support.public import public
from .._support.types import ArrayLike, FloatArray
from .value import Batch, brief, frozen, frozen_copy


@public("directive")
class Rotator(Batch):
    """A rotation as Unreal's editor shows it, or a batch of them.

    It is array-like, of shape (..., 3) in the order pitch, yaw, roll, and goes wherever a
    `rotation` does. The angles are given by keyword because Unreal's C++ and Python order them
    differently.

    Parameters
    ----------
    pitch
        Degrees; positive lifts +X towards +Z.
    yaw
        Degrees; positive turns +X towards +Y.
    roll
        Degrees; positive drops +Y towards -Z. Roll acts first, then pitch, then yaw.

    Examples
    --------
    >>> Rotator(yaw=90).replace(pitch=-30)
    Rotator(pitch=-30, yaw=90, roll=0)
    >>> np.asarray(Rotator(yaw=[0, 120, 240])).shape
    (3, 3)
    """

    __slots__ = ("_angles",)
    _fields = ("pitch", "yaw", "roll")
    _angles: FloatArray

    def __init__(
        self, *, pitch: ArrayLike = 0.0, yaw: ArrayLike = 0.0, roll: ArrayLike = 0.0
    ) -> None:
        angles = {
            name: frozen_copy(name, angle)
            for name, angle in zip(self._fields, (pitch, yaw, roll), strict=True)
        }
        shape = (*common_shape(**{name: angle.shape for name, angle in angles.items()}), 3)
        stacked = allocate("the angles", shape)
        for column, angle in enumerate(angles.values()):
            stacked[..., column] = angle
        self._set(_angles=frozen(stacked))

    @property
    def pitch(self) -> FloatArray:
        """In degrees: a number, or a read-only array for a batch."""
        return self._angles[..., 0][()]

    @property
    def yaw(self) -> FloatArray:
        """In degrees: a number, or a read-only array for a batch."""
        return self._angles[..., 1][()]

    @property
    def roll(self) -> FloatArray:
        """In degrees: a number, or a read-only array for a batch."""
        return self._angles[..., 2][()]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        angles = self._angles.astype(dtype or np.float64, copy=bool(copy))
        if copy is False and angles is not self._angles:
            raise ValueError(f"a Rotator holds float64, so {angles.dtype} needs a copy")
        return angles.view()

    def _batch_shape(self) -> tuple[int, ...]:
        return self._angles.shape[:-1]

    def _take(self, index: Any) -> Rotator:
        return Rotator(pitch=self.pitch[index], yaw=self.yaw[index], roll=self.roll[index])

    def __repr__(self) -> str:
        if self._batch_shape():
            return f"<Rotator batch of shape {self._batch_shape()}>"
        return f"Rotator(pitch={brief(self.pitch)}, yaw={brief(self.yaw)}, roll={brief(self.roll)})"
