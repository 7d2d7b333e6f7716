"""Rays against every cell of a heightfield, with no pyramid, no walk and no tolerance."""

import numpy as np


def first_hits(ground, origins, directions):
    """The distance of each of N rays, none of which may be parallel to an axis or a cell."""
    ways = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    corners = ground.points()
    corners[~np.isfinite(corners)] = np.nan
    a, b = corners[:-1, :-1].reshape(-1, 3), corners[:-1, 1:, 2].ravel()
    c, d = corners[1:, :-1, 2].ravel(), corners[1:, 1:, 2].ravel()
    u0, v0 = ((origins[:, [k]] - a[:, k]) / ground.spacing[k] for k in (0, 1))
    du, dv = (ways[:, [k]] / ground.spacing[k] for k in (0, 1))

    # The ray's height above each cell's surface, as a polynomial about where it passes the cell.
    near = -(u0 * du + v0 * dv) / (du * du + dv * dv)
    u0, v0, z0 = u0 + near * du, v0 + near * dv, origins[:, [2]] + near * ways[:, [2]]
    by_u, by_v, by_uv = b - a[:, 2], c - a[:, 2], a[:, 2] - b - c + d
    square = -by_uv * du * dv
    linear = ways[:, [2]] - by_u * du - by_v * dv - by_uv * (u0 * dv + v0 * du)
    constant = z0 - a[:, 2] - by_u * u0 - by_v * v0 - by_uv * u0 * v0
    with np.errstate(all="ignore"):
        q = -(linear + np.copysign(np.sqrt(linear**2 - 4 * square * constant), linear)) / 2
        roots = np.stack([q / square, constant / q])
        u, v, distances = u0 + roots * du, v0 + roots * dv, near + roots
    is_real = (u >= 0) & (u <= 1) & (v >= 0) & (v <= 1) & (distances >= 0)
    return np.where(is_real, distances, np.inf).min(axis=(0, 2))


def clearances(ground, start, end, steps):
    """The heights above the ground of evenly spaced points on N lines, shape (N, steps)."""
    shares = np.linspace(0, 1, steps)[:, None]
    points = start[:, None] + shares * (end - start)[:, None]
    return points[..., 2] - ground.height_at(points)
