"""Every ray and every point against every face."""

import numpy as np


def dot(a, b):
    return (a * b).sum(axis=-1)


def raycast(mesh, origins, directions):
    """Distances and faces, by Möller and Trumbore's test."""
    a, b, c = mesh.vertices[mesh.faces.T]
    way = (directions / np.linalg.norm(directions, axis=1, keepdims=True))[:, None]
    across, start = np.cross(way, c - a), origins[:, None] - a
    up = np.cross(start, b - a)
    with np.errstate(all="ignore"):
        u, v, t = (
            x / dot(across, b - a) for x in (dot(across, start), dot(up, way), dot(up, c - a))
        )
        t = np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0), t, np.inf)
    return t.min(axis=1), np.where(np.isfinite(t).any(axis=1), t.argmin(axis=1), -1)


def distances(mesh, points):
    """From each point to each face: to its plane if the point is over it, or else to an edge."""
    corners = mesh.vertices[mesh.faces.T]
    normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    to_edges, is_over = [], True
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        edge, way = end - start, points[:, None] - start
        share = np.clip(dot(way, edge) / dot(edge, edge), 0, 1)
        to_edges.append(np.linalg.norm(way - share[..., None] * edge, axis=-1))
        is_over &= dot(np.cross(edge, way), normal) >= 0
    to_plane = np.abs(dot(way, normal)) / np.linalg.norm(normal, axis=-1)
    return np.where(is_over, to_plane, np.min(to_edges, axis=0))


def volume(mesh):
    """Positive if a closed mesh's normals point out."""
    a, b, c = mesh.vertices[mesh.faces.T]
    return dot(a, np.cross(b, c)).sum() / 6


def is_closed(mesh):
    """Each edge is run along once in each direction."""
    edges = mesh.faces[:, [(0, 1), (1, 2), (2, 0)]].reshape(-1, 2).tolist()
    once = set(map(tuple, edges))
    return len(once) == len(edges) and all((b, a) in once for a, b in once)
