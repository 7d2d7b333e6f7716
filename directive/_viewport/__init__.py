"""The 3D viewport. `things` sorts the arguments, `compose` makes a scene, and `draw` shows it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from .. import _core
from .._model.camera import Camera, eyes_of
from .._model.columns import Column
from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.mask import Mask
from .._model.mesh import Mesh
from .._support.checks import number_within
from .._support.extras import require_extra
from .._support.files import PathLike, as_path, replacing
from .._support.public import public
from .._support.types import ArrayLike
from . import page
from .compose import scene_of
from .gizmos import add_axes
from .live import Session
from .scene import Scene
from .things import Options, Things

_SAMPLES, _HEIGHT = 512, 520


@public("directive")
class View:
    """What `view` returns. It shows itself in Jupyter. As a context manager, it closes itself.

    Examples
    --------
    >>> View()
    <View: empty>
    """

    def __init__(self) -> None:
        require_extra("viser")
        self._options = Options(None, None, None, None, None, None, None, None, _SAMPLES)
        self._scene, self._height = Scene(), _HEIGHT
        self._camera: Camera | None = None
        self._session: Session | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        """Whatever is thinned, simplified or left out. The picture says so too."""
        return tuple(dict.fromkeys(self._scene.notes if self.url else page.notes_of(self._scene)))

    @property
    def url(self) -> str | None:
        """Where a browser on this machine finds a live view. None for a snapshot."""
        return self._session.url if self._session else None

    @property
    def selected(self) -> Instances | None:
        """The instance that was last clicked in a live view, as it was then: a batch of one."""
        return self._session.selected if self._session else None

    def update(self, *things: object, **options: Any) -> None:
        """Show these things in place of the last. A live view changes at once.

        It keeps your angle, unless the new scene is of quite another size or in another place.

        `options` are those of `view`, from `water` to `samples`. They hold until they are changed.

        Examples
        --------
        >>> import directive as dv
        >>> shown = view(dv.HexMap(dv.hexgrid.hexagon(3)))
        >>> shown.update(dv.HexMap(dv.hexgrid.hexagon(1)), heights=[0, 0, 0, 300, 0, 0, 0])
        >>> shown
        <View: 7 instances>
        """
        if unknown := options.keys() - {each.name for each in fields(Options)}:
            raise TypeError(f"a view has no option {min(unknown)!r} to update")
        chosen = replace(self._options, **options)
        scene = scene_of(Things(things, chosen, options))
        if scene.nodes and self._camera is None:
            add_axes(scene)
        self._options, self._scene = chosen, scene
        if self._session and self.url:
            self._session.show(scene, self._camera)

    def write_html(self, path: PathLike) -> Path:
        """Save a snapshot as one page that needs no network, and return its path.

        Examples
        --------
        >>> view(Mesh.box(100.0)).write_html("box.html").name
        'box.html'
        """
        file = as_path(path)
        if file.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"a page's name must end in .html, got {str(file)!r}")
        with replacing(file) as draft:
            draft.write_text(page.snapshot(self._scene, self._camera), "utf-8")
        return file

    def close(self) -> None:
        """Stop a live view's server. What is left is a snapshot.

        Examples
        --------
        >>> view().close()
        """
        if self._session and self.url:
            self._session.close()

    def __enter__(self) -> View:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _repr_html_(self) -> str:
        if self.url:
            return page.frame(self._height, src=self.url)
        return page.frame(self._height, srcdoc=page.snapshot(self._scene, self._camera))

    def __repr__(self) -> str:
        return f"<View: {self._scene.summary()}{f', live at {self.url}' if self.url else ''}>"


@public("directive")
def view(
    *things: object,
    water: Heightfield | None = None,
    layers: Mapping[str, Mask] | None = None,
    mesh: str | Sequence[str] | Column | Mesh | None = None,
    meshes: Mapping[str, Mesh] | None = None,
    by: str | None = None,
    values: ArrayLike | None = None,
    heights: ArrayLike | None = None,
    fps: float | None = None,
    samples: int = _SAMPLES,
    camera: Camera | None = None,
    height: int = _HEIGHT,
    live: bool = False,
    port: int = 0,
    on_click: Callable[[Instances], object] | None = None,
) -> View:
    """Show things in 3D, in Jupyter or as one HTML page. It needs the extra `view`.

    Parameters
    ----------
    things
        Levels, heightfields, masks, meshes, instances, transforms, points, splines, cameras,
        portals, ceilings and their simulations, hex maps and their layouts, what `review.check` and
        `review.diff` return, or lists of those. A `Camera` of several frames plays on a timeline.
        So do a simulation's baked frames, and poses of shape (frames, N). Those move the mesh just
        before them, or else the last instances or tiles before them that number N.
    water, layers
        For the heightfields among the things, as a `Level` has them.
    mesh, meshes
        For rows without a mesh: a name, one name each, or a `Mesh`. And the shapes that names stand
        for. A name without one gets a stand-in.
    by
        An attribute by which to colour instances. By default they are coloured by mesh.
    values, heights
        For each cell of a hex map: a number or a name to colour it by, and its top in centimetres.
    fps
        Frames a second. By default those of baked frames, or else 30.
    samples
        Terrain with more samples than this squared is thinned.
    camera
        Opens the view from this one. Without it, the whole scene is framed.
    height
        Of the picture in a notebook, in pixels.
    live
        Keeps a server running on 127.0.0.1 until the view is closed, for `View.update` and clicks.
    port
        Of that server, or the next that is free. 0 for any.
    on_click
        Is called on another thread with each instance that is clicked, as a batch of one.

    Examples
    --------
    >>> import directive as dv
    >>> ground = Heightfield.fractal((64, 64), 4000.0, 300.0)
    >>> firs = ground.drape(dv.scatter.poisson(ground.bounds, 700.0))
    >>> view(ground, firs, mesh=Mesh.cone(250.0, 1200.0))
    <View: ground, ... instances>
    """
    shown = View()
    shown._height = int(number_within("height", height, 50, 10_000))
    shown._camera = _opening(camera)
    is_live, number = _core.as_flag("live", live), _core.as_count("port", port)
    number_within("port", number, 0, 64_000)  # viser tries the next thousand too
    if on_click is not None and not callable(on_click):
        raise TypeError(f"on_click must be callable or None, got {type(on_click).__name__}")
    if not is_live and (number or on_click is not None):
        raise ValueError("port and on_click must come with live=True, as a snapshot has no server")
    options = Options(water, layers, mesh, meshes, by, values, heights, fps, samples)
    shown.update(*things, **{each.name: getattr(options, each.name) for each in fields(options)})
    if is_live:
        shown._session = Session(number, on_click)
        try:
            shown._session.show(shown._scene, shown._camera)
        except BaseException:
            shown.close()
            raise
    return shown


def _opening(camera: Camera | None) -> Camera | None:
    if camera is not None and (eyes_of(camera).ndim > 1 or camera.ortho_width is not None):
        raise ValueError(f"camera must be a single one, with a perspective, got {camera}")
    return camera
