"""Baked motion, to files that other programs play."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from .._model.camera import Camera
from .._model.columns import Column
from .._model.mesh import Mesh
from .._model.transforms import Transforms
from .._support.files import PathLike, as_path, replacing
from .._support.progress import reporting
from .._support.public import public
from .._support.types import ArrayLike
from ._film import film_of
from ._formats import SCENES, suffix_of


@public("directive.io")
def write_animation(
    path: PathLike,
    poses: Transforms | ArrayLike | None = None,
    *,
    fps: float,
    mesh: str | Sequence[str] | Column | Mesh | None = None,
    meshes: Mapping[str, Mesh] | None = None,
    camera: Camera | None = None,
    progress: Callable[[float], object] | None = None,
) -> None:
    """Write frames of poses and a moving camera. A failure leaves a file at `path` as it was.

    The first frame is at time 0, and readers blend evenly between frames. `read` gives that frame.

    Parameters
    ----------
    path
        A .glb gets one animation, with a node for each thing. A .usda, .usdc or .usd (extra `usd`)
        gets a time-sampled PointInstancer, which suits many things better.
    poses
        `Transforms` of shape (frames, N), or locations of shape (frames, N, 3).
    fps
        Frames a second.
    mesh
        One name for all N things, or one each. Or the `Mesh` that they all have.
    meshes
        The shapes that those names stand for. A name without one gets a stand-in. If there is only
        one, `mesh` may be left out.
    camera
        One, or one for each frame.
    progress
        Called now and then with the fraction done, which rises to 1.

    Examples
    --------
    >>> import directive as dv
    >>> office = dv.ceiling.Ceiling((4, 3), (240, 180), light_spacing=3)
    >>> tiles = dv.ceiling.Simulation(office)
    >>> fan = tiles.wind.add((100, 100, -20))
    >>> film = tiles.bake(30, 1 / 30)
    >>> poses = tiles.poses(film.open, film.lift)
    >>> write_animation("office.glb", poses, fps=30, mesh=office.mesh, meshes=office.meshes)
    >>> dv.io.read("office.glb")
    <Instances: 12 rows of 'light', 'tile'>
    """
    file = as_path(path)
    if suffix_of(file, SCENES) == ".glb":
        from ._gltf.animation import write
    else:
        from ._usd.animation import write
    film = film_of(poses, fps, mesh, meshes, camera)
    with reporting(progress) as report, replacing(file) as draft:
        write(draft, film, report)
