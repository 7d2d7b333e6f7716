from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._support.types import (
    ArrayLike,
    Axis,
    BoolArray,
    CellArray,
    FloatArray,
    IndexArray,
    PointsLike,
)

_T = TypeVar("_T")
_Out: TypeAlias = FloatArray | None
_Rotation: TypeAlias = ArrayLike | None

class ParameterError(ValueError): ...
class Located: ...

def available_isas() -> tuple[str, ...]: ...
def settings() -> tuple[str, int, int]: ...
def set_isa(index: int, /) -> None: ...
def set_size_limit(nbytes: int, /) -> None: ...
def set_threads(count: int | None, /) -> None: ...
def as_array(name: str, value: object, /) -> NDArray[Any]: ...
def as_count(name: str, value: object, /) -> int: ...
def as_flag(name: str, value: object, /) -> bool: ...
def as_number(name: str, value: object, /) -> float: ...
def as_point(name: str, value: object, /) -> tuple[float, float, float]: ...
def as_quaternion(name: str, value: object, /) -> tuple[float, float, float, float]: ...
def as_rows(name: str, width: int, other_width: int, value: object, /) -> NDArray[Any]: ...
def as_vector(name: str, value: object, /) -> tuple[float, float, float]: ...
def require_out(out: object, like: NDArray[Any], /) -> None: ...
def require_room(what: str, nbytes: float, /) -> None: ...
def copy_as_doubles(name: str, value: object, /) -> FloatArray: ...
def beds_flatten(
    heights: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    shoulder: float,
    report: Callable[[float], None],
    /,
    *tables: FloatArray,
) -> FloatArray: ...
def ceiling_follow(
    states: ArrayLike, wind: ArrayLike, susceptible: ArrayLike, rise: float, settle: float, /
) -> FloatArray: ...
def ceiling_jitter(
    states: ArrayLike,
    phases: ArrayLike,
    jitter: float,
    turns: float,
    flutter: float,
    slow_turns: float,
    out: _Out,
    /,
) -> FloatArray: ...
def ceiling_poses(
    open: ArrayLike,
    lift: ArrayLike,
    location: ArrayLike,
    rotation: ArrayLike,
    scale: ArrayLike,
    ceiling: ArrayLike,
    mesh_size: float,
    max_angle: float,
    max_lift: float,
    /,
) -> tuple[FloatArray, FloatArray]: ...
def cursor_directions(
    pixels: ArrayLike,
    on_screen: ArrayLike,
    directions: ArrayLike,
    cursor: ArrayLike,
    hysteresis: float,
    dead_zone: float,
    /,
) -> tuple[IndexArray, BoolArray]: ...
def drainage_flow(
    heights: FloatArray, origin: ArrayLike, spacing: ArrayLike, report: Callable[[float], None], /
) -> tuple[FloatArray, NDArray[np.uint8], FloatArray]: ...
def drainage_lakes(
    heights: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    filled: FloatArray,
    min_depth: float,
    min_area: float,
    /,
) -> FloatArray: ...
def drainage_rivers(
    filled: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    ways: NDArray[np.uint8],
    areas: FloatArray,
    min_area: float,
    /,
) -> tuple[FloatArray, FloatArray, NDArray[np.int64], FloatArray]: ...
def ease_curve(alpha: ArrayLike, kind: str, out: _Out, /) -> FloatArray: ...
def erosion_erode(
    heights: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    strength: float,
    talus: float,
    hardness: FloatArray | None,
    seed: int,
    report: Callable[[float], None],
    /,
) -> tuple[FloatArray, FloatArray, FloatArray]: ...
def footprints_place(
    location: ArrayLike,
    rotation: ArrayLike,
    scale: ArrayLike,
    mesh: ArrayLike,
    halves: ArrayLike,
    /,
) -> FloatArray: ...
def footprints_overlaps(
    footprints: FloatArray, progress: Callable[[float], None], /
) -> IndexArray: ...
def footprints_blocked(footprints: FloatArray, obstacles: FloatArray, /) -> BoolArray: ...
def footprints_prune(
    footprints: FloatArray,
    ids: IndexArray | None,
    rank: IndexArray | None,
    obstacles: FloatArray,
    progress: Callable[[float], None] | None,
    /,
    *keys: int,
) -> BoolArray: ...
def footprints_pads(
    heights: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    footprints: FloatArray,
    levels: FloatArray,
    apron: float,
    shoulder: float,
    progress: Callable[[float], None],
    /,
) -> FloatArray: ...
def footprints_blocks(*species: object) -> tuple[float, float]: ...
def footprints_grow(
    first: int, count: int, /, *species: object
) -> tuple[FloatArray, IndexArray]: ...
def footprints_line_up(
    cubics: FloatArray,
    streets: FloatArray,
    meshes: FloatArray,
    setback: float,
    gap: float,
    side: str,
    progress: Callable[[float], None],
    /,
    *keys: int,
) -> tuple[FloatArray, IndexArray, int]: ...
def heightfield_heights(
    heights: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    outside: str,
    points: PointsLike,
    out: _Out,
    /,
) -> FloatArray: ...
def heightfield_drape(
    heights: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    outside: str,
    points: PointsLike,
    offset: float,
    out: _Out,
    /,
) -> FloatArray: ...
def heightfield_upright(rotation: ArrayLike, /) -> FloatArray: ...
def heightfield_resample(
    heights: FloatArray, origin: ArrayLike, spacing: ArrayLike, rows: int, columns: int, /
) -> FloatArray: ...
def heightfield_align(
    heights: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    outside: str,
    points: PointsLike,
    rotation: ArrayLike,
    align: float,
    /,
) -> FloatArray: ...
def hexgrid_rectangle(
    dimensions: ArrayLike, orientation: str, out: CellArray | None, /
) -> CellArray: ...
def hexgrid_hexagon(radius: int, center: ArrayLike, out: CellArray | None, /) -> CellArray: ...
def hexgrid_ring(radius: int, center: ArrayLike, out: CellArray | None, /) -> CellArray: ...
def hexgrid_line(
    start: ArrayLike, end: ArrayLike, symmetric: bool, both_sides: bool, out: CellArray | None, /
) -> CellArray: ...

# Unless `strict`, these and hexlayout_from_location return each row's verdict too.
def hexgrid_neighbors(cells: ArrayLike, out: CellArray | None, strict: bool, /) -> Any: ...
def hexgrid_distance(
    a: ArrayLike, b: ArrayLike, out: IndexArray | None, strict: bool, /
) -> Any: ...
def hexgrid_to_offset(
    cells: ArrayLike, orientation: str, out: CellArray | None, strict: bool, /
) -> Any: ...
def hexgrid_from_offset(
    offsets: ArrayLike, orientation: str, out: CellArray | None, strict: bool, /
) -> Any: ...
def hexlayout_prepare(
    origin: PointsLike,
    rotation: ArrayLike,
    cell_radius: ArrayLike,
    gap: ArrayLike,
    orientation: str,
    /,
) -> FloatArray: ...
def hexlayout_to_location(cells: ArrayLike, layout: FloatArray, out: _Out, /) -> FloatArray: ...
def hexlayout_corners(cells: ArrayLike, layout: FloatArray, out: _Out, /) -> FloatArray: ...
def hexlayout_from_location(
    points: PointsLike, layout: FloatArray, out: CellArray | None, strict: bool, /
) -> Any: ...
def hexmap_cells(name: str, cells: ArrayLike, strict: bool, /) -> CellArray: ...
def hexmap_build(cells: CellArray, wrap: ArrayLike | None, /) -> object: ...
def hexmap_index(
    tables: object, cells: ArrayLike, out: IndexArray | None, strict: bool, /
) -> IndexArray: ...
def hexmap_neighbors(tables: object, /) -> IndexArray: ...
def hexmap_regions(tables: object, labels: NDArray[Any], /) -> IndexArray: ...
def hexmap_cost_field(tables: object, sources: CellArray, cost: ArrayLike, /) -> FloatArray: ...
def hexmap_territories(tables: object, sources: CellArray, cost: ArrayLike, /) -> IndexArray: ...
def hexmap_outline(tables: object, /) -> tuple[FloatArray, IndexArray, int]: ...
def hexmap_path(tables: object, start: int, end: int, cost: ArrayLike, /) -> CellArray: ...
def hexmap_visible(
    tables: object,
    start: CellArray,
    end: CellArray,
    blocked: BoolArray,
    heights: ArrayLike | None,
    eye: float,
    /,
) -> BoolArray: ...
def mask_values(
    values: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    far_x: float,
    far_y: float,
    outside: float | None,
    points: PointsLike,
    out: _Out,
    /,
) -> FloatArray: ...
def mask_blur(
    values: FloatArray, origin: ArrayLike, spacing: ArrayLike, sigma: float, /
) -> FloatArray: ...
def mask_distance(values: FloatArray, origin: ArrayLike, spacing: ArrayLike, /) -> FloatArray: ...
def mesh_faces(vertices: FloatArray, faces: IndexArray, /) -> tuple[FloatArray, FloatArray]: ...
def mesh_lean(normals: FloatArray, rotation: ArrayLike, align: float, /) -> FloatArray: ...
def mesh_tree(vertices: FloatArray, faces: IndexArray, /) -> object: ...
def mesh_cast(
    tree: object,
    progress: Callable[[float], None] | None,
    origins: PointsLike,
    directions: ArrayLike,
    max_distance: ArrayLike,
    /,
) -> tuple[BoolArray, FloatArray, FloatArray, FloatArray, IndexArray]: ...
def mesh_visible(
    tree: object, progress: Callable[[float], None] | None, start: PointsLike, end: PointsLike, /
) -> BoolArray: ...
def mesh_closest(
    tree: object, progress: Callable[[float], None] | None, points: PointsLike, /
) -> tuple[FloatArray, FloatArray, FloatArray, IndexArray]: ...
def mesh_scatter(
    vertices: FloatArray,
    faces: IndexArray,
    normals: FloatArray,
    areas: FloatArray,
    radius: float,
    progress: Callable[[float], None],
    /,
    *keys: int,
) -> tuple[FloatArray, IndexArray, IndexArray]: ...
def noise_perlin(positions: PointsLike, out: _Out, /) -> FloatArray: ...
def noise_fractal(
    positions: PointsLike,
    scale: float,
    seed: int,
    kind: str,
    octaves: int,
    lacunarity: float,
    gain: float,
    ridged: bool,
    warp: float,
    out: _Out,
    /,
) -> FloatArray: ...
def noise_fractal_field(
    rows: int,
    columns: int,
    origin: ArrayLike,
    spacing: ArrayLike,
    amplitude: float,
    scale: float,
    seed: int,
    kind: str,
    octaves: int,
    lacunarity: float,
    gain: float,
    ridged: bool,
    warp: float,
    /,
) -> FloatArray: ...
def noise_offset(
    points: PointsLike,
    scale: float,
    amplitude: float,
    direction: ArrayLike,
    shift: ArrayLike,
    out: _Out,
    /,
) -> FloatArray: ...
def path_sample(points: PointsLike, alpha: ArrayLike, closed: bool, out: _Out, /) -> FloatArray: ...
def path_locate(
    points: PointsLike, alpha: ArrayLike, closed: bool, /
) -> tuple[IndexArray, IndexArray, FloatArray]: ...
def points_grid(
    dimensions: ArrayLike,
    spacing: ArrayLike,
    origin: PointsLike,
    rotation: _Rotation,
    centered: bool,
    out: _Out,
    /,
) -> FloatArray: ...
def points_along(
    origin: PointsLike,
    direction: ArrayLike,
    count: int,
    spacing: float,
    centered: bool,
    out: _Out,
    /,
) -> FloatArray: ...
def points_between(
    start: PointsLike, end: PointsLike, count: int, include_endpoints: bool, out: _Out, /
) -> FloatArray: ...
def points_arc(
    count: int,
    radius: float,
    center: PointsLike,
    rotation: _Rotation,
    start_angle: float,
    arc_angle: float,
    include_endpoint: bool,
    out: _Out,
    /,
) -> FloatArray: ...
def points_arc_rotations(
    count: int,
    rotation: _Rotation,
    start_angle: float,
    arc_angle: float,
    include_endpoint: bool,
    orientation: str,
    rotation_offset: _Rotation,
    /,
) -> FloatArray: ...
def points_disc(
    count: int,
    radius: float,
    center: PointsLike,
    rotation: _Rotation,
    angle_offset: float,
    out: _Out,
    /,
) -> FloatArray: ...
def portals_map(
    portals: ArrayLike, vectors: bool, rows: PointsLike, out: _Out, /
) -> FloatArray: ...
def portals_sweep(
    portals: ArrayLike,
    location: ArrayLike,
    velocity: ArrayLike,
    seconds: ArrayLike,
    emerging: ArrayLike,
    /,
) -> tuple[FloatArray, FloatArray, BoolArray]: ...
def portals_cross(
    portals: ArrayLike,
    location: ArrayLike,
    velocity: ArrayLike,
    seconds: ArrayLike,
    emerging: ArrayLike,
    /,
) -> tuple[IndexArray, FloatArray, FloatArray, FloatArray, FloatArray]: ...
def portals_capture(
    portals: ArrayLike, eyes: ArrayLike, /
) -> tuple[BoolArray, FloatArray, FloatArray, FloatArray]: ...
def quat_from_rotator(rotators: ArrayLike, out: _Out, /) -> FloatArray: ...
def quat_to_rotator(quaternions: ArrayLike, out: _Out, /) -> FloatArray: ...
def quat_from_rotation(rotation: ArrayLike, /) -> FloatArray: ...
def quat_inverse(quaternions: ArrayLike, out: _Out, /) -> FloatArray: ...
def quat_multiply(a: ArrayLike, b: ArrayLike, out: _Out, /) -> FloatArray: ...
def quat_rotate(quaternions: ArrayLike, vectors: ArrayLike, out: _Out, /) -> FloatArray: ...
def quat_slerp(start: ArrayLike, end: ArrayLike, alpha: ArrayLike, out: _Out, /) -> FloatArray: ...
def random_frand(state: int, count: int, out: _Out, /) -> FloatArray: ...
def random_advance(state: int, count: int, /) -> int: ...
def random_hashed(count: int, /, *keys: int) -> FloatArray: ...
def random_running_totals(weights: ArrayLike, /) -> FloatArray: ...
def random_weighted_index(
    running: FloatArray, draws: FloatArray, out: IndexArray | None, /
) -> IndexArray: ...
def random_in_annulus(
    draws: ArrayLike, inner_radius: ArrayLike, outer_radius: ArrayLike, out: _Out, /
) -> FloatArray: ...
def random_keep_in_ball(draws: FloatArray, /) -> int: ...
def rays_cast(
    heights: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    ranges: FloatArray,
    rise: float,
    progress: Callable[[float], None] | None,
    origins: PointsLike,
    directions: ArrayLike,
    max_distance: ArrayLike,
    /,
) -> tuple[BoolArray, FloatArray, FloatArray, FloatArray, IndexArray]: ...
def rays_pyramid(
    heights: FloatArray, origin: ArrayLike, spacing: ArrayLike, /
) -> tuple[FloatArray, float]: ...
def rays_visible(
    heights: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    ranges: FloatArray,
    rise: float,
    progress: Callable[[float], None] | None,
    start: PointsLike,
    end: PointsLike,
    /,
) -> BoolArray: ...
def ripples_tick(
    earlier: FloatArray, now: FloatArray, upcoming: FloatArray, wave: ArrayLike, /
) -> None: ...
def ripples_splash(
    earlier: FloatArray, now: FloatArray, upcoming: FloatArray, splashes: FloatArray, /
) -> None: ...
def route_road(
    heights: FloatArray,
    origin: ArrayLike,
    spacing: ArrayLike,
    avoid: FloatArray | None,
    avoid_origin: ArrayLike | None,
    avoid_spacing: ArrayLike | None,
    cost: FloatArray | None,
    cost_origin: ArrayLike | None,
    cost_spacing: ArrayLike | None,
    max_grade: float,
    max_cut: float,
    min_radius: float,
    separation: float,
    junctions: FloatArray,
    place: FloatArray,
    report: Callable[[float], None],
    /,
) -> FloatArray | None: ...
def scalar_product(a: ArrayLike, b: ArrayLike, out: _Out, /) -> FloatArray: ...
def scalar_mix(start: ArrayLike, end: ArrayLike, alpha: ArrayLike, out: _Out, /) -> FloatArray: ...
def scalar_delta_angle(start: ArrayLike, end: ArrayLike, out: _Out, /) -> FloatArray: ...
def scalar_lerp_angle(
    start: ArrayLike, end: ArrayLike, alpha: ArrayLike, out: _Out, /
) -> FloatArray: ...
def scalar_ping_pong(
    value: ArrayLike, minimum: ArrayLike, maximum: ArrayLike, out: _Out, /
) -> FloatArray: ...
def scalar_range_falloff(
    distance: ArrayLike,
    inner_radius: ArrayLike,
    outer_radius: ArrayLike,
    exponent: ArrayLike,
    out: _Out,
    /,
) -> FloatArray: ...
def scalar_finterp_to(
    current: ArrayLike, target: ArrayLike, dt: ArrayLike, speed: ArrayLike, out: _Out, /
) -> FloatArray: ...
def scalar_round_to_decimals(value: ArrayLike, decimals: ArrayLike, out: _Out, /) -> FloatArray: ...
def scalar_vinterp_to(
    current: PointsLike, target: PointsLike, dt: ArrayLike, speed: ArrayLike, out: _Out, /
) -> FloatArray: ...
def scatter_poisson(
    bounds: ArrayLike, radius: float, seed: int, /
) -> tuple[FloatArray, IndexArray]: ...
def scatter_draws(ids: IndexArray, width: int, /, *keys: int) -> FloatArray: ...
def scatter_ids(rows: FloatArray, /, *keys: int) -> IndexArray: ...
def scatter_contest(
    leaders: ArrayLike, draws: FloatArray, weight: ArrayLike, entrant: int, out: _Out, /
) -> FloatArray: ...
def scatter_turn(
    rotation: ArrayLike, draws: FloatArray, least_yaw: float, most_yaw: float, tilt: float, /
) -> FloatArray: ...
def scatter_inside(points: PointsLike, polygon: ArrayLike, /) -> BoolArray: ...
def scatter_distance(
    points: PointsLike, others: ArrayLike, reach: float | None, /
) -> FloatArray: ...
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
    eyes: FloatArray, points: PointsLike, /
) -> tuple[FloatArray, FloatArray, BoolArray]: ...
def screen_indicators(
    marked: str,
    eyes: FloatArray,
    points: PointsLike,
    edge_percent: float,
    margin: ArrayLike,
    safe_aspect: float | None,
    clamp_visible: bool,
    /,
) -> tuple[FloatArray, FloatArray, BoolArray]: ...
def screen_declutter(
    positions: ArrayLike,
    order: ArrayLike,
    markers: int,
    spacing: float,
    hysteresis: float,
    hold: int,
    film: int,
    /,
) -> IndexArray: ...
def screen_unproject(eyes: FloatArray, pixels: ArrayLike, /) -> tuple[FloatArray, FloatArray]: ...
def spline_cubics(
    points: ArrayLike, types: ArrayLike, arrive: ArrayLike, leave: ArrayLike, closed: bool, /
) -> FloatArray: ...
def spline_lengths(
    cubics: ArrayLike, steps: int, types: ArrayLike, scale: ArrayLike, /
) -> FloatArray: ...
def spline_controls(
    own: ArrayLike, before: ArrayLike, after: ArrayLike, span: ArrayLike, /
) -> FloatArray: ...
def spline_stations(
    mode: str,
    length: float,
    closed: bool,
    include_endpoints: bool,
    start: float,
    end: float | None,
    count: int | None,
    spacing: float | None,
    /,
) -> tuple[int, float, float, float]: ...
def spline_values(
    cubics: FloatArray, steps: int, distances: FloatArray, where: object, out: _Out, /
) -> FloatArray: ...
def spline_rotations(cubics: FloatArray, /, *table_stations_and_turns: object) -> FloatArray: ...
def spline_tree(cubics: ArrayLike, steps: int, /) -> FloatArray: ...
def spline_closest(
    cubics: ArrayLike,
    steps: int,
    distances: ArrayLike,
    nodes: ArrayLike,
    planar: bool,
    points: PointsLike,
    reach: float | None,
    /,
) -> tuple[FloatArray, FloatArray, FloatArray]: ...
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
def table_text(
    rows: int, parts: Sequence[str | NDArray[Any]], decimals: int | None, exponents: bool, /
) -> bytes: ...
def transforms_facing(
    location: PointsLike,
    target: PointsLike,
    up: ArrayLike,
    away: bool,
    rotation_offset: _Rotation,
    /,
) -> tuple[FloatArray, FloatArray]: ...
def transforms_apply(
    points: PointsLike, location: ArrayLike, rotation: ArrayLike, scale: ArrayLike, out: _Out, /
) -> FloatArray: ...
def transforms_adopt_plain(
    kind: type[_T],
    slots: tuple[str, ...],
    location: FloatArray,
    rotation: FloatArray,
    scale: FloatArray,
    /,
) -> _T | None: ...
def transforms_invert_scales(scale: ArrayLike, /) -> FloatArray: ...
def transforms_compose_rotations(
    first: ArrayLike, first_scale: ArrayLike, second: ArrayLike, second_scale: ArrayLike, /
) -> FloatArray: ...
def transforms_to_matrices(
    location: ArrayLike, rotation: ArrayLike, scale: ArrayLike, out: _Out, /
) -> FloatArray: ...
def transforms_from_matrices(
    x: ArrayLike, y: ArrayLike, z: ArrayLike, location: ArrayLike, /
) -> tuple[FloatArray, FloatArray, FloatArray]: ...
def vector_angle_between(a: ArrayLike, b: ArrayLike, out: _Out, /) -> FloatArray: ...
def vector_signed_angle(
    start: ArrayLike, end: ArrayLike, axis: ArrayLike, out: _Out, /
) -> FloatArray: ...
def vector_in_cone(
    points: PointsLike,
    apex: PointsLike,
    axis: ArrayLike,
    half_angle: ArrayLike,
    max_distance: ArrayLike,
    out: BoolArray | None,
    /,
) -> BoolArray: ...
def vector_direction_and_distance(
    start: PointsLike, end: PointsLike, /
) -> tuple[FloatArray, FloatArray]: ...
def vector_plane_distance(
    points: PointsLike, plane_point: PointsLike, normal: ArrayLike, out: _Out, /
) -> FloatArray: ...
def vector_rotate_2d(
    points: PointsLike, angle: ArrayLike, pivot: PointsLike, out: _Out, /
) -> FloatArray: ...
def wind_at_points(
    gusts: ArrayLike, blend: bool, points: PointsLike, out: _Out, /
) -> FloatArray: ...
def wind_on_tiles(
    gusts: ArrayLike, blend: bool, dimensions: ArrayLike, width: float, depth: float, out: _Out, /
) -> FloatArray: ...

# These have the signatures of others.
heightfield_normals = heightfield_heights
heightfield_slopes = heightfield_heights
points_sphere = points_disc
scalar_smooth_step = scalar_ping_pong
scalar_smoother_step = scalar_ping_pong
transforms_apply_inverse = transforms_apply
