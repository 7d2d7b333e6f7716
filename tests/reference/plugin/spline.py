"""A spline component in double precision, and the nodes that sample one."""

import bisect
import math

import numpy as np

from .. import twins
from .common import CAP, NO_POINTS, ONE, UP, ZERO, clamp, floats, guarded, mix, require, spread
from .quat import look, product, quaternion, squad, squad_control
from .transform import Transform

GAUSS_NODES, GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(5)


def _hermite(start, leave, arrive, end, t):
    ends = (2 * t**3 - 3 * t**2 + 1) * start + (3 * t**2 - 2 * t**3) * end
    return ends + (t**3 - 2 * t**2 + t) * leave + (t**3 - t**2) * arrive


def _hermite_slope(start, leave, arrive, end, t):
    ends = (6 * t - 6 * t**2) * (end - start)
    return ends + (3 * t**2 - 4 * t + 1) * leave + (3 * t**2 - 2 * t) * arrive


class Spline:
    """Takes what `directive.Spline` takes, and keeps the keywords in `options`.

    Point i has the key i, and a distance becomes a key through a table of `steps` rows a segment.
    """

    def __init__(
        self,
        points,
        *,
        closed=False,
        point_types="curve",
        rotation=None,
        scale=None,
        transform=None,
        arrive_tangents=None,
        leave_tangents=None,
        steps=10,
    ):
        self.options = {
            "closed": closed,
            "point_types": point_types,
            "rotation": rotation,
            "scale": scale,
            "transform": transform,
            "arrive_tangents": arrive_tangents,
            "leave_tangents": leave_tangents,
            "steps": steps,
        }
        self.points, self.closed = floats(points).reshape(-1, 3), closed
        count = len(self.points)
        self.segments = count if closed else max(count - 1, 0)
        self.types = [point_types] * count if isinstance(point_types, str) else list(point_types)
        self.component = Transform() if transform is None else transform
        self.rotations = [quaternion(each) for each in self._one_each(rotation, ZERO)]
        self.scales = self._one_each(scale, ONE)
        self.arrive = self._one_each(arrive_tangents, ZERO)
        self.leave = self._one_each(leave_tangents, ZERO)
        # Twice, because the first point of a loop may copy from the last.
        for i in [*range(count)] * 2:
            self.arrive[i], self.leave[i] = self._tangents(i)

        self.length, self.distances, self.keys = 0.0, [], []
        for i in range(self.segments):
            self.distances += [self.length + self._length(i, j / steps) for j in range(steps)]
            self.keys += [i + j / steps for j in range(steps)]
            self.length += self._length(i, 1)
        self.distances.append(self.length)
        self.keys.append(self.segments)

    def location_at(self, distance, *, space="world"):
        location, _ = self._place_and_tangent(*self._key(distance))
        if space == "local":
            return location
        own = self.component
        return own.location + twins.rotate(own.rotation, own.scale * location)

    def transform_at(self, distance, *, space="world", use_scale=True):
        i, t = self._key(distance)
        _, tangent = self._place_and_tangent(i, t)
        if tangent @ tangent < 1e-8:
            tangent = self.points[self._next(i)] - self.points[i]
        rotation = look(tangent, twins.rotate(self._rotation(i, t), floats(UP)))
        scale = self._scale(i, t) if use_scale else floats(ONE)
        if space == "world":
            rotation = product(self.component.rotation, rotation)
            scale = scale * self.component.scale
        return Transform(self.location_at(distance, space=space), rotation, scale)

    def _one_each(self, value, default):
        value = floats(default if value is None else value)
        return np.broadcast_to(value, (len(self.points), value.shape[-1])).copy()

    def _previous(self, i):
        return (i - 1) % len(self.points) if self.closed else max(i - 1, 0)

    def _next(self, i):
        return (i + 1) % len(self.points) if self.closed else min(i + 1, len(self.points) - 1)

    def _span(self, i):
        """The keys between a point's neighbours."""
        return 2 if self.closed or 0 < i < len(self.points) - 1 else 1

    def _automatic_tangent(self, values, i):
        return (values[self._next(i)] - values[self._previous(i)]) / self._span(i)

    def _tangents(self, i):
        """The arriving and leaving tangents of a point, given those of the one before."""
        kind, before = self.types[i], self._previous(i)
        after_smooth = self.types[before] in ("curve", "custom")
        if kind == "custom":
            return self.arrive[i], self.leave[i]
        if kind == "constant":
            return ZERO, ZERO
        if kind == "linear":
            leave = self.points[self._next(i)] - self.points[i]
            return leave if after_smooth else self.points[i] - self.points[before], leave
        if after_smooth:
            return (self._automatic_tangent(self.points, i),) * 2
        return self.arrive[before], self.leave[before]

    def _place_and_tangent(self, i, t):
        j = self._next(i)
        start, end = self.points[i], self.points[j]
        if t == 1:
            return end, self.arrive[j]
        if self.types[i] == "constant":
            return start, np.zeros(3)
        if self.types[i] == "linear":
            return mix(start, end, t), end - start
        curve = start, self.leave[i], self.arrive[j], end, t
        return _hermite(*curve), _hermite_slope(*curve)

    def _length(self, i, t):
        """Along segment i from its start to t, at the component's scale."""
        scale = self.component.scale
        chord = math.hypot(*(scale * (self.points[self._next(i)] - self.points[i])))
        if self.types[i] == "constant":
            return chord if t == 1 else 0.0
        if self.types[i] == "linear":
            return chord * t
        tangents = [self._place_and_tangent(i, t * (1 + node) / 2)[1] for node in GAUSS_NODES]
        return float(np.linalg.norm(scale * tangents, axis=1) @ GAUSS_WEIGHTS * t / 2)

    def _key(self, distance):
        """The segment and the fraction of it. The fraction is 1 only at the very end."""
        distance = max(distance, 0)
        if distance >= self.length:
            return max(self.segments - 1, 0), 1
        row = bisect.bisect_right(self.distances, distance) - 1
        near, far = self.distances[row : row + 2]
        key = mix(*self.keys[row : row + 2], (distance - near) / (far - near))
        i = min(math.floor(key), self.segments - 1)
        return i, key - i

    def _scale(self, i, t):
        j = self._next(i)
        leave, arrive = (self._automatic_tangent(self.scales, k) for k in (i, j))
        return _hermite(self.scales[i], leave, arrive, self.scales[j], t)

    def _rotation(self, i, t):
        def control(k):
            around = (self.rotations[n] for n in (self._previous(k), k, self._next(k)))
            return squad_control(*around) / self._span(k)

        j = self._next(i)
        return squad(self.rotations[i], control(i), control(j), self.rotations[j], t)


def _range(spline, space, start, end):
    """The clamped ends of the sampled range, and whether it goes right round a loop."""
    require(spline is not None and len(spline.points) and math.isfinite(spline.length))
    start = clamp(start, 0, spline.length)
    end = spline.length if end < 0 else min(end, spline.length)
    require(start <= end and space in ("world", "local"))
    return start, end, spline.closed and start == 0 and end == spline.length


def _by_spacing(start, end, loop, spacing, include_endpoint, mode):
    length = end - start
    require(spacing > 0 and mode in ("fixed", "even") and length / spacing <= CAP)
    if length == 0:
        return [start]
    count = math.ceil(length / spacing)
    step = spacing if mode == "fixed" else length / count
    distances = [start + i * step for i in range(count)]
    if include_endpoint and not loop:
        if end - distances[-1] <= max(1e-4, 1e-9 * length):
            distances.pop()
        distances.append(end)
    require(len(distances) <= CAP)
    return distances


def _by_count(start, end, loop, count, include_endpoints):
    require(0 < count <= CAP)
    if loop:
        return [start + i * (end - start) / count for i in range(count)]
    return spread(start, end, count, include_endpoints)


def _transforms(spline, distances, space, use_scale, rotation_offset, multiplier):
    offset = quaternion(rotation_offset)
    samples = [spline.transform_at(each, space=space, use_scale=use_scale) for each in distances]
    return [
        Transform(each.location, product(each.rotation, offset), each.scale * multiplier)
        for each in samples
    ]


@guarded(NO_POINTS)
def generate_points_along_spline(
    spline,
    spacing,
    include_endpoint=True,
    spacing_mode="fixed",
    coordinate_space="world",
    start_distance=0.0,
    end_distance=-1.0,
):
    span = _range(spline, coordinate_space, start_distance, end_distance)
    distances = _by_spacing(*span, spacing, include_endpoint, spacing_mode)
    return floats([spline.location_at(each, space=coordinate_space) for each in distances])


@guarded(NO_POINTS)
def generate_points_along_spline_by_count(
    spline,
    count,
    include_endpoints=True,
    coordinate_space="world",
    start_distance=0.0,
    end_distance=-1.0,
):
    span = _range(spline, coordinate_space, start_distance, end_distance)
    distances = _by_count(*span, count, include_endpoints)
    return floats([spline.location_at(each, space=coordinate_space) for each in distances])


@guarded([])
def generate_transforms_along_spline(
    spline,
    spacing,
    include_endpoint=True,
    spacing_mode="fixed",
    coordinate_space="world",
    use_spline_scale=True,
    rotation_offset=ZERO,
    scale_multiplier=ONE,
    start_distance=0.0,
    end_distance=-1.0,
):
    span = _range(spline, coordinate_space, start_distance, end_distance)
    distances = _by_spacing(*span, spacing, include_endpoint, spacing_mode)
    return _transforms(
        spline, distances, coordinate_space, use_spline_scale, rotation_offset, scale_multiplier
    )


@guarded([])
def generate_transforms_along_spline_by_count(
    spline,
    count,
    include_endpoints=True,
    coordinate_space="world",
    use_spline_scale=True,
    rotation_offset=ZERO,
    scale_multiplier=ONE,
    start_distance=0.0,
    end_distance=-1.0,
):
    span = _range(spline, coordinate_space, start_distance, end_distance)
    distances = _by_count(*span, count, include_endpoints)
    return _transforms(
        spline, distances, coordinate_space, use_spline_scale, rotation_offset, scale_multiplier
    )
