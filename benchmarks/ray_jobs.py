"""Rays on fractal mountains. Both sides start from the heights, and Embree works in float32."""

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from .job import Job
from .landscape_jobs import SIDE, mountains


def ray_jobs() -> dict[str, Job]:
    ground = mountains()
    samples = ground.points().reshape(-1, 3)
    eye, heads = np.add(samples[len(samples) // 2], (0, 0, 5000)), np.add(samples, (0, 0, 200))
    ways = heads - eye

    corners = np.arange(SIDE * SIDE, dtype="i4").reshape(SIDE, SIDE)[:-1, :-1, None]
    faces = (corners + np.array([0, 1, SIDE + 1, 0, SIDE + 1, SIDE], "i4")).reshape(-1, 3)
    vertices, *rays = (each.astype("f4") for each in (samples, np.tile(eye, (len(ways), 1)), ways))

    def embree() -> object:
        scene = EmbreeScene(robust=True)
        TriangleMesh(scene=scene, vertices=vertices, indices=faces)
        return scene.run(*rays, output=1)

    ours = {  # a replaced heightfield has no pyramid yet
        "viewshed": lambda: ground.replace().visible(eye, heads),
        "a ray to each sample": lambda: ground.replace().raycast(eye, ways),
    }
    return {
        name: Job(call, {"Embree": embree}, (ground, ways), tolerance=None)
        for name, call in ours.items()
    }
