"""The scene systems' jobs in careful NumPy."""

import numpy as np

import directive as dv
from directive._support.types import FloatArray

from .numpy_peers import pieces


def wind(
    side: int, pitch: float, emitters: FloatArray, radii: FloatArray, falloff: float
) -> FloatArray:
    """Slices the grid for each emitter, so that it too works only on what they reach."""
    centers, total = (np.arange(side) + 0.5) * pitch, np.zeros((3, side, side))
    largest = np.full((side, side), 1e-300)
    lows = np.searchsorted(centers, emitters[:, :2] - radii[:, None]).tolist()
    highs = np.searchsorted(centers, emitters[:, :2] + radii[:, None]).tolist()
    for (x, y, z), radius, (left, top), (right, bottom) in zip(
        emitters.tolist(), radii.tolist(), lows, highs, strict=True
    ):
        dx, dy = centers[left:right] - x, centers[top:bottom, None] - y
        distance = np.sqrt(dx * dx + (dy * dy + z * z))
        fade = np.maximum(1 - distance / radius, 0)
        push = (fade if falloff == 1 else fade**falloff) * ((radius - abs(z)) / distance)
        block = total[:, top:bottom, left:right]
        block[0] += push * dx
        block[1] += push * dy
        block[2] -= push * z
        reached = largest[top:bottom, left:right]
        np.maximum(reached, radius, out=reached, where=fade > 0)
    total /= largest
    return total.clip(-1, 1, out=total).reshape(3, -1).T


class Portals:
    """Tests all planes in one matrix product, and follows up only the bodies that pass one."""

    def __init__(self, portals: list[dv.Portal]) -> None:
        entries = np.array([portal.entry.matrices()[:, :3] for portal in portals])
        exits = np.array([portal.exit.matrices()[:, :3] for portal in portals])
        self.axes, self.entries, self.exits = entries[:, :3], entries[:, 3], exits[:, 3]
        self.exit_axes = exits[:, :3] * [[-1], [-1], [1]]
        self.normals = self.axes[:, 0].copy()
        self.offsets = (self.normals * self.entries).sum(axis=1, keepdims=True) - 1e-9
        self.halves = np.array([portal.size for portal in portals]) / 2

    def passes(self, start: FloatArray, end: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Pairs of a portal and a body that goes through its plane from the front."""
        found = []
        for piece in pieces(len(start), 2000):
            crossed = self.normals @ start[piece].T >= self.offsets
            crossed &= self.normals @ end[piece].T < self.offsets
            portal, body = np.divmod(np.flatnonzero(crossed), crossed.shape[1])
            found.append((portal, body + piece.start))
        return tuple(map(np.concatenate, zip(*found, strict=True)))

    def advance(
        self, start: FloatArray, velocity: FloatArray, dt: float
    ) -> tuple[FloatArray, FloatArray]:
        end = velocity * dt
        end += start
        final, velocities, bodies = end, velocity.copy(), None
        while len(start):
            portal, body = self.passes(start, end)
            axes, origin = self.axes[portal], self.entries[portal]
            a, b = (np.einsum("nij,nj->ni", axes, ends[body] - origin) for ends in (start, end))
            share = a[:, 0] / (a[:, 0] - b[:, 0])
            spot = a + share[:, None] * (b - a)
            hit = np.flatnonzero((np.abs(spot[:, 1:]) <= self.halves[portal]).all(axis=1))
            hit = hit[share[hit].argsort(kind="stable")]
            body, first = np.unique(body[hit], return_index=True)
            hit, bodies = hit[first], body if bodies is None else bodies[body]

            turn, origin = self.exit_axes[portal[hit]], self.exits[portal[hit]]
            start, end = (origin + np.einsum("ni,nij->nj", local[hit], turn) for local in (spot, b))
            final[bodies] = end
            velocities[bodies] = np.einsum("nij,nj,nik->nk", axes[hit], velocities[bodies], turn)
        return final, velocities


class Ripples:
    """Three flat buffers with a rim, and no temporary larger than the cache."""

    def __init__(self, surface: dv.ripples.Surface) -> None:
        self.wave, self.line = surface._wave, surface._buffers[0].shape[1]
        self.buffers = [buffer.flatten() for buffer in surface._buffers]

    def tick(self) -> FloatArray:
        earlier, now, upcoming = self.buffers
        own, beside, _, before = self.wave  # the cells are square
        line = self.line
        for piece in pieces(len(now) - 2 * line - 2, 16_000):
            a, b = piece.start + line + 1, piece.stop + line + 1
            out = np.add(now[a - 1 : b - 1], now[a + 1 : b + 1], out=upcoming[a:b])
            out += now[a - line : b - line]
            out += now[a + line : b + line]
            out *= beside
            out += own * now[a:b]
            out += before * earlier[a:b]
        grid = upcoming.reshape(-1, line)
        grid[:, :: line - 1] = 0
        self.buffers = [now, upcoming, earlier]
        return grid[1:-1, 1:-1]
