"""Plain NumPy versions of the kernels, from the formulas and with none of the kernels' tricks."""

import numpy as np

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))

# Unreal Engine's permutation for Perlin noise.
PERMUTATION = np.array(
    """
    63 9 212 205 31 128 72 59 137 203 195 170 181 115 165 40 116 139 175 225 132 99 222 2
    41 15 197 93 169 90 228 43 221 38 206 204 73 17 97 10 96 47 32 138 136 30 219 78
    224 13 193 88 134 211 7 112 176 19 106 83 75 217 85 0 98 140 229 80 118 151 117 251
    103 242 81 238 172 82 110 4 227 77 243 46 12 189 34 188 200 161 68 76 171 194 57 48
    247 233 51 105 5 23 42 50 216 45 239 148 249 84 70 125 108 241 62 66 64 240 173 185
    250 49 6 37 26 21 244 60 223 255 16 145 27 109 58 102 142 253 120 149 160 124 156 79
    186 135 127 14 121 22 65 54 153 91 213 174 24 252 131 192 190 202 208 35 94 231 56 95
    183 163 111 147 25 67 36 92 236 71 166 1 187 100 130 143 237 178 158 104 184 159 177 52
    214 230 119 87 114 201 179 198 3 248 182 39 11 152 196 113 20 232 69 141 207 234 53 86
    180 226 74 150 218 29 133 8 44 123 28 146 89 101 154 220 126 155 122 210 168 254 162 129
    33 18 209 61 191 199 157 245 55 164 167 215 246 144 107 235
    """.split(),  # noqa: SIM905
    int,
)
GRADIENTS = {
    2: [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)],
    3: [
        *[(1, 0, 1), (1, 1, 0), (0, 1, 1), (-1, 1, 0), (-1, 0, 1), (-1, -1, 0), (0, -1, 1)],
        *[(1, -1, 0), (1, 0, -1), (0, 1, -1), (-1, 0, -1), (0, -1, -1), (1, 1, 0), (-1, 1, 0)],
        *[(0, -1, 1), (0, -1, -1)],
    ],
}


def axes(rotator):
    """Rows are where X, Y and Z go: roll about -X, then pitch about -Y, then yaw about +Z."""
    (sp, sy, sr), (cp, cy, cr) = np.sin(np.radians(rotator)), np.cos(np.radians(rotator))
    roll = np.array([[1, 0, 0], [0, cr, -sr], [0, sr, cr]])
    pitch = np.array([[cp, 0, sp], [0, 1, 0], [-sp, 0, cp]])
    yaw = np.array([[cy, sy, 0], [-sy, cy, 0], [0, 0, 1]])
    return roll @ pitch @ yaw


def quaternion(rotators):
    half = np.radians(np.fmod(rotators, 360)).T / 2
    (sp, sy, sr), (cp, cy, cr) = np.sin(half), np.cos(half)
    x, y = cr * sp * sy - sr * cp * cy, -cr * sp * cy - sr * cp * sy
    return np.stack([x, y, cr * cp * sy - sr * sp * cy, cr * cp * cy + sr * sp * sy], axis=-1)


def rotate(q, vectors):
    twice = 2 * np.cross(q[:3], vectors)
    return vectors + q[3] * twice + np.cross(q[:3], twice)


def grid(dimensions, spacing, origin, rotator, centered):
    index = np.indices(dimensions[::-1]).reshape(len(dimensions), -1)[::-1].T
    local = (index - centered * (np.array(dimensions) - 1) / 2) * spacing
    return origin + local @ axes(rotator)[: len(dimensions)]


def _placed(radians, ring, height, radius, center, rotator):
    local = np.broadcast_arrays(ring * np.cos(radians), ring * np.sin(radians), height)
    return center + abs(radius) * np.stack(local, axis=-1) @ axes(rotator)


def arc(count, radius, center, rotator, start, step):
    return _placed(np.radians(start + np.arange(count) * step), 1, 0, radius, center, rotator)


def disc(count, radius, center, rotator, offset):
    i = np.arange(count)
    ring = np.sqrt((i + 0.5) / count) * (count > 1)
    return _placed(np.radians(offset) + i * GOLDEN_ANGLE, ring, 0, radius, center, rotator)


def sphere(count, radius, center, rotator, offset):
    i = np.arange(count)
    z = 1 - (2 * i + 1) / count * (count > 1)
    radians = np.radians(offset) + i * GOLDEN_ANGLE
    return _placed(radians, np.sqrt(1 - z * z), z, radius, center, rotator)


def perlin(positions):
    f32 = np.float32
    position = np.moveaxis(np.asarray(positions, f32), -1, 0)
    cell = np.mod(np.floor(position), f32(256)).astype(int)
    rest = position - np.floor(position)
    fade = rest * rest * rest * (rest * (rest * f32(6) - f32(15)) + f32(10))
    gradients = np.array(GRADIENTS[len(position)], f32)

    def value(corner):
        """With the later axes' steps chosen, blend along the earlier ones: X first."""
        axis = len(position) - 1 - len(corner)
        if axis >= 0:
            low, high = value((0, *corner)), value((1, *corner))
            return low + fade[axis] * (high - low)
        code = 0
        for own, step in zip(cell, corner, strict=True):
            code = PERMUTATION[(code + own + step) % 256]
        gradient = gradients[code % len(gradients)]
        terms = [gradient[..., i] * (rest[i] - f32(step)) for i, step in enumerate(corner)]
        return sum(terms[1:], terms[0])

    return value(()) if len(position) == 2 else np.clip(f32(0.97) * value(()), -1, 1)


def offset(points, scale, amplitude, direction, shift):
    noise = perlin((points + shift) / scale + 0.6180339887498949).astype(float)
    return points + noise[..., None] * amplitude * np.divide(direction, np.linalg.norm(direction))


def view(points, location=(0, 0, 0), rotation=(0, 0, 0), *, viewport=(1920, 1080), **lens):
    """Forward, right and up of each point, the focal length, and the divisor."""
    f, r, u = np.moveaxis((points - np.asarray(location)) @ axes(rotation).T, -1, 0)
    if width := lens.get("ortho_width"):
        return f, r, u, viewport[0] / width, np.ones_like(f)
    aspect = lens.get("aspect", 16 / 9)
    spanned = viewport[0] if aspect is None else aspect * viewport[1]
    return f, r, u, spanned / 2 / np.tan(np.radians(lens.get("fov", 90)) / 2), f


def project(points, **camera):
    f, r, u, focal, divisor = view(points, **camera)
    size = np.array(camera.get("viewport", (1920, 1080)))
    position = (
        size / 2 + focal * np.stack([r, -u], -1) / np.where(f > 0, divisor, np.nan)[..., None]
    )
    return position, f, ((position >= 0) & (position <= size)).all(-1)


def indicators(points, edge, clamp_visible, **camera):
    f, r, u, focal, _ = view(points, **camera)
    position, _, on_screen = project(points, **camera)
    center = np.array(camera.get("viewport", (1920, 1080))) / 2
    sink = 0 if camera.get("ortho_width") else np.maximum(0, -f)
    d = focal * np.stack([r, sink - u], -1)
    d[(d == 0).all(-1)] = (0, 1)
    pinned = center + edge * d / np.abs(d / center).max(-1, keepdims=True)
    angle = np.degrees(np.arctan2(d[..., 1], d[..., 0])) + 90
    stays = on_screen
    if clamp_visible:
        stays = stays & (np.abs(position - center) <= edge * center).all(-1)
    return np.where(stays[..., None], position, pinned), np.where(stays, 0, angle), on_screen


def wind(points, emitters):
    way = points[:, None] - emitters.location
    distance, radius = np.linalg.norm(way, axis=-1), emitters.radius
    reached = distance < radius
    size = (
        emitters.strength
        * np.abs(1 - distance / radius) ** emitters.falloff
        * (1 - np.abs(way[..., 2]) / radius)
    )
    weight = reached * radius / (reached * radius).max(axis=1, keepdims=True, initial=1e-300)
    return (way * (weight * size / distance)[..., None]).sum(axis=1).clip(-1, 1)
