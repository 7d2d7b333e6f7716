"""Footprints by brute force, from the corners of boxes; and as shapely's polygons."""

import itertools

import numpy as np

CORNERS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) / 2


def outlines(instances, footprints):
    """For each row: None, (middle, radius) for a disc, or (four corners, 0) for a box."""
    yaws = np.radians(instances.transforms.rotators()[:, 1])
    found = []
    for place, yaw, scale, mesh in zip(
        instances.location[:, :2], yaws, instances.transforms.scale, instances.mesh, strict=True
    ):
        size = footprints.get(mesh)
        if size is None:
            found.append(None)
        elif np.ndim(size) == 0:
            found.append((place[None], size * np.abs(scale[:2]).max()))
        else:
            turn = np.array([(np.cos(yaw), np.sin(yaw)), (-np.sin(yaw), np.cos(yaw))])
            found.append((place + (CORNERS * size * np.abs(scale[:2])) @ turn, 0))
    return found


def shapes(instances, footprints):
    """Points and polygons, and the radii by which they are grown."""
    import shapely

    each = outlines(instances, footprints)
    cores = [
        one and (shapely.Point(one[0][0]) if one[1] else shapely.Polygon(one[0])) for one in each
    ]
    return np.array(cores, object), np.array([one[1] if one else 0 for one in each])


def overlaps(instances, footprints):
    import shapely

    cores, radii = shapes(instances, footprints)
    i, j = np.triu_indices(len(cores), 1)
    meet = shapely.distance(cores[i], cores[j]) < radii[i] + radii[j]
    meet |= shapely.intersects(cores[i], cores[j])
    return np.column_stack([i, j])[meet]


def disc_overlaps(places, radii):
    """Without shapely."""
    apart = np.linalg.norm(places[:, None, :2] - places[:, :2], axis=-1)
    return np.argwhere(np.triu(apart < radii[:, None] + radii, 1))


def greedy(count, pairs, order):
    """The rows that stay if they are taken in that order."""
    rivals = [set() for _ in range(count)]
    for i, j in itertools.chain(pairs.tolist(), pairs[:, ::-1].tolist()):
        rivals[i].add(j)
    kept = set()
    for row in order:
        if not rivals[row] & kept:
            kept.add(row)
    return sorted(kept)
