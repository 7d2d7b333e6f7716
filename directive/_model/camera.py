"""Perspective and orthographic cameras."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._support.checks import (
    common_shape,
    locations_of,
    require_finite,
    require_one_or_each,
    require_rows,
    require_type,
    row_list,
    usable_quaternions,
)
from .._support.public import public
from .._support.types import ArrayLike, FloatArray, IndexArray, PointsLike
from .value import Batch, brief, frozen, frozen_copy

if TYPE_CHECKING:
    from .heightfield import Heightfield
    from .spline import Spline

# The fields that may differ from camera to camera, and the axes that each has for one camera.
_OWN_AXES = {"location": 1, "rotation": 1, "fov": 0, "ortho_width": 0}


@public("directive")
class Camera(Batch):
    """A camera that looks along its local +X with +Z up, or a sequence of F such cameras.

    Giving F locations, rotations, angles or widths makes F cameras; what is given once they share.
    A sequence has a length and can be indexed and sliced.

    Parameters
    ----------
    location
        In centimetres, (3,) or (F, 3).
    rotation
        Pitch, yaw and roll in degrees, or a quaternion; one or F. None looks along +X.
        It reads back as a unit quaternion (x, y, z, w).
    fov
        The horizontal angle of view at `aspect`, in degrees between 0 and 180; one or F.
    viewport
        Width and height in pixels.
    near
        Distance of the near plane, where `screen.unproject` starts its rays.
    aspect
        A viewport of another shape keeps the vertical angle that this one has, as in Unreal 5.
        None keeps the horizontal angle, as in Unreal 4.
    ortho_width
        Makes the camera orthographic, with this many centimetres across the viewport; one or F.

    Examples
    --------
    >>> Camera((0, 0, 170), (-10, 45, 0), fov=70)
    Camera((0, 0, 170), (-10, 45, 0), fov=70, viewport=(1920, 1080))
    >>> len(Camera(fov=[60, 75, 90]))
    3
    """

    _fields = ("location", "rotation", "fov", "viewport", "near", "aspect", "ortho_width")
    __slots__ = (*_fields, "_eyes")

    location: FloatArray
    rotation: FloatArray
    fov: float | FloatArray
    viewport: tuple[float, float]
    near: float
    aspect: float | None
    ortho_width: float | FloatArray | None
    _eyes: FloatArray  # one row a camera, as the kernels read it

    def __init__(
        self,
        location: PointsLike = (0, 0, 0),
        rotation: ArrayLike | None = None,
        *,
        fov: ArrayLike = 90.0,
        viewport: ArrayLike = (1920, 1080),
        near: float = 10.0,
        aspect: float | None = 16 / 9,
        ortho_width: ArrayLike | None = None,
    ) -> None:
        own = {
            "location": _locations("location", location),
            "rotation": _quaternions(rotation),
            "fov": _spans("fov", fov, 0, 180, "between 0 and 180 degrees"),
        }
        orthographic = ortho_width is not None
        if orthographic:
            own["ortho_width"] = _spans(
                "ortho_width", ortho_width, 1e-9, 1e18, "between 1e-9 and 1e18"
            )
        shape = _sequence_shape(own)

        span = own["ortho_width" if orthographic else "fov"]
        pose = np.broadcast_to(own["location"], (*shape, 3)), own["rotation"]
        eyes = _core.screen_eyes(*pose, span, orthographic, viewport, near, aspect)
        self._set(
            _eyes=frozen(eyes),
            viewport=tuple(int(n) if n % 1 == 0 else n for n in frozen_copy("", viewport).tolist()),
            near=float(near),
            aspect=None if aspect is None else float(aspect),
            ortho_width=None,
        )
        self._set(**{name: array if array.ndim else float(array) for name, array in own.items()})

    @classmethod
    def facing(
        cls,
        location: PointsLike,
        target: PointsLike,
        *,
        up: ArrayLike = (0, 0, 1),
        fov: ArrayLike = 90.0,
        viewport: ArrayLike = (1920, 1080),
        near: float = 10.0,
        aspect: float | None = 16 / 9,
        ortho_width: ArrayLike | None = None,
    ) -> Camera:
        """Make a camera at `location` that looks at `target`; either may be (F, 3).

        `up` is the direction that the top of the screen leans to. A camera that looks along it
        takes world Z instead, or world X when it looks straight up or down. One within 1e-4 cm of
        its target looks along +X. The other arguments are those of `Camera`.

        Examples
        --------
        >>> Camera.facing((0, 0, 100), (0, 100, 0))
        Camera((0, 0, 100), (-45, 90, 0), fov=90, viewport=(1920, 1080))
        """
        location = _locations("location", location)
        _, rotation = _core.transforms_facing(
            location, _locations("target", target), up, False, None
        )
        if np.isnan(rotation).any():
            raise ValueError("location and target are so far apart that their distance overflows")
        return cls(
            location,
            rotation,
            fov=fov,
            viewport=viewport,
            near=near,
            aspect=aspect,
            ortho_width=ortho_width,
        )

    @classmethod
    def from_keys(cls, keys: Camera, key_times: ArrayLike, times: ArrayLike) -> Camera:
        """Make the cameras of a fly-through at some `times`, from a sequence of timed keys.

        Between two keys the location and the lens change evenly, and the rotation turns evenly by
        the shorter way. Before the first and after the last, the camera stands still.

        Parameters
        ----------
        keys, key_times
            K cameras, and the K times at which they hold, which must not fall. Two keys at one time
            make a cut.
        times
            One time, or F of them.

        Examples
        --------
        >>> keys = Camera([(0, 0, 0), (800, 0, 0)], [(0, 0, 0), (0, 80, 0)], fov=[90, 50])
        >>> Camera.from_keys(keys, [0, 4], 1.0)
        Camera((200, 0, 0), (0, 20, 0), fov=80, viewport=(1920, 1080))
        """
        before, after, alpha = _between_keys(require_type("keys", keys, Camera), key_times, times)
        places = np.broadcast_to(keys.location, (np.size(key_times), 3))
        blended = {
            "location": _core.scalar_mix(places[before], places[after], alpha[..., None], None)
        }
        for name, each in keys._varying().items():
            if name != "location":
                blend = _core.quat_slerp if name == "rotation" else _core.scalar_mix
                blended[name] = blend(each[before], each[after], alpha, None)
        return keys.replace(**blended)

    @classmethod
    def along(
        cls,
        spline: Spline,
        frames: int,
        *,
        look_at: PointsLike | None = None,
        ground: Heightfield | None = None,
        clearance: float = 0.0,
        look_ahead: float | None = None,
        **lens: Any,
    ) -> Camera:
        """Make the cameras of a flight along a spline, at an even speed.

        An open spline is flown from end to end. Round a closed one, the last frame is a step before
        the first, so that the film loops.

        Parameters
        ----------
        look_at
            A target to keep in the middle of the screen, or one for each frame. Without it, the
            camera looks where it is going.
        ground, clearance
            Where the spline is less than `clearance` centimetres above the ground, the flight rises
            smoothly over it. The speed stays even through the climb.
        look_ahead
            The centimetres before such a place at which the climb starts, and after it at which the
            descent ends. By default a tenth of the spline.
        lens
            The options of `facing`, such as `fov` and `viewport`.

        Examples
        --------
        >>> import directive as dv
        >>> ridge = dv.Heightfield([[0, 0, 0, 0, 900, 0, 0, 0, 0]] * 2, spacing=1000)
        >>> way = dv.Spline([(0, 0, 200), (8000, 0, 200)])
        >>> Camera.along(way, 3, ground=ridge, clearance=100).location.round().tolist()
        [[0.0, 0.0, 200.0], [4000.0, 0.0, 1000.0], [8000.0, 0.0, 200.0]]
        """
        from .flight import flight  # which a still camera need not load

        locations, ways = flight(spline, frames, ground, clearance, look_ahead)
        if look_at is None:
            return cls.facing((0, 0, 0), ways, **lens).replace(location=locations)
        targets = _locations("look_at", look_at)
        require_one_or_each("look_at", targets.shape[:-1], len(locations))
        return cls.facing(locations, targets, **lens)

    def _batch_shape(self) -> tuple[int, ...]:
        return self._eyes.shape[:-1]

    def _take(self, index: Any) -> Camera:
        chosen = np.broadcast_to(0, len(self))[index]  # tries the index, at no cost in memory
        if isinstance(index, tuple) or np.ndim(chosen) > 1:
            raise IndexError("cameras are indexed along their one axis")
        return self.replace(**{name: each[index] for name, each in self._varying().items()})

    def _varying(self) -> dict[str, FloatArray]:
        """The fields that were given for each camera of a sequence."""
        return {
            name: np.broadcast_to(field, (len(self), *field.shape[1:]))
            for name, axes in _OWN_AXES.items()
            if np.ndim(field := getattr(self, name)) > axes
        }

    def __repr__(self) -> str:
        screen = f"viewport={brief(self.viewport)}"
        if self._batch_shape():
            return f"<{len(self)} Cameras, {screen}>"
        pose = f"{brief(self.location)}, {brief(_core.quat_to_rotator(self.rotation, None))}"
        lens = "fov" if self.ortho_width is None else "ortho_width"
        return f"Camera({pose}, {lens}={brief(getattr(self, lens))}, {screen})"


def eyes_of(camera: object) -> FloatArray:
    """Read a `camera` argument as the kernels do: one row, or a row for each of F."""
    return require_type("camera", camera, Camera)._eyes


def _between_keys(
    keys: Camera, key_times: ArrayLike, times: ArrayLike
) -> tuple[IndexArray, IndexArray, FloatArray]:
    """For each time: the keys before and after it, and how far it is from one to the other."""
    marks = frozen_copy("key_times", row_list("key_times", key_times))
    times = frozen_copy("times", times)
    if not len(marks) or keys._batch_shape() not in ((), marks.shape):
        raise ValueError(
            f"key_times must have a time for each key, and at least one, got {len(marks)}"
        )
    if times.ndim > 1:
        raise ValueError(f"times must be one number or F of them, got shape {times.shape}")
    for name, given in ("key_times", marks), ("times", times):
        require_rows(name, np.abs(given) < 1e300, given, "finite")
    require_rows(
        "key_times", np.diff(marks, prepend=marks[0]) >= 0, marks, "no earlier than the last"
    )
    after = marks.searchsorted(times, side="right")
    before, after = np.maximum(after - 1, 0), np.minimum(after, len(marks) - 1)
    span = marks[after] - marks[before]
    elapsed = np.where(span > 0, times - marks[before], 0)
    return before, after, np.asarray(elapsed / np.where(span > 0, span, 1))


def _locations(name: str, value: PointsLike) -> FloatArray:
    locations = frozen_copy(name, locations_of(value))
    if locations.ndim > 2 or locations.shape[-1:] != (3,):
        raise ValueError(f"{name} must have shape (3,) or (F, 3), got {locations.shape}")
    require_finite(name, locations)
    return locations


def _quaternions(rotation: ArrayLike | None) -> FloatArray:
    given = frozen_copy("rotation", (0, 0, 0, 1) if rotation is None else rotation)
    if given.ndim > 2:
        raise ValueError(f"rotation must be one value or F of them, got shape {given.shape}")
    return frozen(usable_quaternions(given))


def _spans(name: str, value: object, low: float, high: float, expected: str) -> FloatArray:
    spans = frozen_copy(name, value)
    require_rows(name, (spans > low) & (spans < high), spans, expected)
    return spans


def _sequence_shape(own: dict[str, FloatArray]) -> tuple[int, ...]:
    shapes = {name: array.shape[: array.ndim - _OWN_AXES[name]] for name, array in own.items()}
    for name, shape in shapes.items():
        if len(shape) > 1:
            raise ValueError(f"{name} must be one value or F of them, got shape {own[name].shape}")
    return common_shape(**shapes)
