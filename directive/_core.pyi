from typing import Any, TypeAlias

from ._types import ArrayLike, Axis, BoolArray, FloatArray

_Out: TypeAlias = FloatArray | None
_Rotation: TypeAlias = ArrayLike | None

def available_isas() -> tuple[str, ...]: ...
def settings() -> tuple[str, int, int]: ...
def set_isa(index: int, /) -> None: ...
def set_size_limit(nbytes: int, /) -> None: ...
def set_threads(count: int | None, /) -> None: ...
def copy_as_doubles(name: str, value: object, /) -> FloatArray: ...
def noise_perlin(positions: ArrayLike, out: _Out, /) -> FloatArray: ...
def noise_offset(
    points: ArrayLike,
    scale: float,
    amplitude: float,
    direction: ArrayLike,
    shift: ArrayLike,
    out: _Out,
    /,
) -> FloatArray: ...
def points_grid(
    dimensions: ArrayLike,
    spacing: ArrayLike,
    origin: ArrayLike,
    rotation: _Rotation,
    centered: bool,
    out: _Out,
    /,
) -> FloatArray: ...
def points_along(
    origin: ArrayLike,
    direction: ArrayLike,
    count: int,
    spacing: float,
    centered: bool,
    out: _Out,
    /,
) -> FloatArray: ...
def points_between(
    start: ArrayLike, end: ArrayLike, count: int, include_endpoints: bool, out: _Out, /
) -> FloatArray: ...
def points_arc(
    count: int,
    radius: float,
    center: ArrayLike,
    rotation: _Rotation,
    start_angle: float,
    arc_angle: float,
    include_endpoint: bool,
    out: _Out,
    /,
) -> FloatArray: ...
def points_disc(
    count: int,
    radius: float,
    center: ArrayLike,
    rotation: _Rotation,
    angle_offset: float,
    out: _Out,
    /,
) -> FloatArray: ...
def points_sphere(
    count: int,
    radius: float,
    center: ArrayLike,
    rotation: _Rotation,
    angle_offset: float,
    out: _Out,
    /,
) -> FloatArray: ...
def quat_from_rotator(rotators: ArrayLike, out: _Out, /) -> FloatArray: ...
def quat_to_rotator(quaternions: ArrayLike, out: _Out, /) -> FloatArray: ...
def quat_from_rotation(rotation: ArrayLike, /) -> FloatArray: ...
def quat_facing(location: ArrayLike, target: ArrayLike, up: ArrayLike, /) -> FloatArray: ...
def screen_eyes(
    location: FloatArray,
    rotation: FloatArray,
    span: FloatArray,
    orthographic: bool,
    viewport: ArrayLike,
    near: float,
    aspect: float | None,
    /,
) -> FloatArray: ...
def screen_project(
    eyes: FloatArray, points: ArrayLike, /
) -> tuple[FloatArray, FloatArray, BoolArray]: ...
def screen_indicators(
    eyes: FloatArray, points: ArrayLike, edge_percent: float, clamp_visible: bool, /
) -> tuple[FloatArray, FloatArray, BoolArray]: ...
def screen_unproject(eyes: FloatArray, pixels: ArrayLike, /) -> tuple[FloatArray, FloatArray]: ...
def stats_sum(values: ArrayLike, axis: Axis, /) -> Any: ...
def stats_mean(values: ArrayLike, axis: Axis, /) -> Any: ...
def stats_std(values: ArrayLike, axis: Axis, /) -> Any: ...
def stats_rms(values: ArrayLike, axis: Axis, /) -> Any: ...
def stats_circular_mean(degrees: ArrayLike, axis: Axis, /) -> FloatArray: ...
def stats_percentile(values: ArrayLike, axis: Axis, percent: ArrayLike, /) -> Any: ...
def stats_weighted_mean(values: ArrayLike, axis: Axis, weights: ArrayLike, /) -> Any: ...
def stats_normalize(
    values: ArrayLike, minimum: float, maximum: float, out: _Out, /
) -> FloatArray: ...
def stats_normalize_weights(weights: ArrayLike, out: _Out, /) -> FloatArray: ...
