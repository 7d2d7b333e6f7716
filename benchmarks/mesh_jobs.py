"""Searches of a lumpy boulder of 200,000 faces. Each side builds its own tree."""

import os

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

import directive as dv

from .job import Job


def boulder(segments: int = 448) -> dv.Mesh:
    ball = dv.Mesh.sphere(1000.0, segments=segments)
    ways = np.subtract(ball.vertices, (0, 0, 1000))
    return ball.replace(vertices=ways * (1 + 0.3 * dv.noise.fractal(ways, 700.0))[:, None])


def random_rays(count: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    return rng.uniform(-1300, 1300, (count, 3)), rng.normal(size=(count, 3))


def mesh_jobs() -> dict[str, Job]:
    os.environ["IGL_NUM_THREADS"] = "1"
    import igl

    mesh, rays = boulder(), random_rays(10**6)
    arrays = mesh.vertices.copy(), mesh.faces.copy()
    vertices, *narrow = (each.astype("f4") for each in (mesh.vertices, *rays))
    faces, points = mesh.faces.astype("i4"), mesh.vertices + 20 * rays[1][: len(mesh.vertices)]

    def embree() -> object:
        scene = EmbreeScene(robust=True)
        TriangleMesh(scene=scene, vertices=vertices, indices=faces)
        return scene.run(*narrow, output=1)

    return {
        "a million rays at a mesh": Job(
            lambda: dv.Mesh(*arrays).raycast(*rays), {"Embree": embree}, rays, tolerance=None
        ),
        "100,000 closest points": Job(
            lambda: dv.Mesh(*arrays).closest(points).distance ** 2,
            {"libigl": lambda: igl.point_mesh_squared_distance(points, *arrays)},
            (points, *arrays),
        ),
        f"scattering {len(dv.scatter.on_mesh(mesh, 20.0)):,} on it": Job(
            lambda: dv.scatter.on_mesh(dv.Mesh(*arrays), 20.0),
            {"libigl": lambda: igl.blue_noise(*arrays, 20.0)},
            arrays,
            tolerance=None,
        ),
    }
