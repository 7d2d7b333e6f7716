"""Even scatter over a mesh."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .. import _core
from .._core import ParameterError
from .._model.columns import one_mesh
from .._model.instances import Instances, adopt_instances
from .._model.mesh import Mesh, measures_of
from .._model.transforms import adopt_transforms
from .._support.checks import number_within, require_type, seed_bits
from .._support.progress import reporting
from .._support.public import public

_ON_MESH = int.from_bytes(b"on mesh", "big")


@public("directive.scatter")
def on_mesh(
    mesh: Mesh,
    radius: float,
    *,
    align: float = 1.0,
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Instances:
    """Scatter points all over a mesh, overhangs included, about 0.6 for each radius squared.

    They are at least `radius` apart in space, except on faces that point opposite ways, by over 134
    degrees: the two sides of a thin wall do not thin each other. A face's points and ids come from
    the places of its corners, so they survive any edit a few radii away, even one that renumbers
    the faces. Moving the whole mesh gives other points.

    Parameters
    ----------
    align
        From 0 to 1: how far each Z axis turns from straight up towards the face's normal.
    progress
        Called now and then with the fraction done, which rises to 1.

    Returns
    -------
    Instances
        Face by face, with no mesh. `vary` gives them a random yaw about their own Z.

    Examples
    --------
    >>> moss = on_mesh(Mesh.box(1000.0), 50.0)
    >>> hanging = moss[moss.location[:, 2] == 0]
    >>> hanging.transforms[0].replace(location=(0, 0, 0)).apply((0, 0, 1)).tolist()
    [0.0, 0.0, -1.0]
    """
    require_type("mesh", mesh, Mesh)
    radius, share = (
        number_within("radius", radius, 1e-30, 1e30),
        number_within("align", align, 0, 1),
    )
    if np.abs(mesh.vertices).max(initial=0) > 1e12 * radius:
        raise ParameterError(
            "mesh must lie within 1e12 radii of the origin, beyond which coordinates are too "
            f"coarse to keep points apart, got a radius of {radius:g}"
        )
    normals, areas = measures_of(mesh)
    with reporting(progress) as report:
        locations, faces, ids = _core.mesh_scatter(
            mesh.vertices, mesh.faces, normals, areas, radius, report, seed_bits(seed), _ON_MESH
        )
        rotation = _core.mesh_lean(normals.take(faces, axis=0), (0, 0, 0, 1), share)
    transforms = adopt_transforms(locations, rotation)
    return adopt_instances(transforms, ids, one_mesh("", len(ids)), {})
