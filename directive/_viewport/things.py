"""The arguments of `view`, sorted by kind."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from .._model.camera import Camera
from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.level import Level, by_name
from .._model.mask import Mask
from .._model.mesh import Mesh
from .._model.spline import Spline
from .._model.transforms import Transforms
from .._model.value import Value
from .._support import geo
from .._support.checks import in_space, require_type, rows
from .._support.limits import within_limit
from .._support.types import ArrayLike
from ..ceiling import Ceiling, Frames, Simulation
from ..hexgrid._layout import HexLayout
from ..hexgrid._map import HexMap
from ..portals._portal import Portal
from ..review import Changes, Findings
from .layouts import Layout, layout_of

_DEEPEST = 8  # of lists within lists


@dataclass(frozen=True, slots=True)
class Options:
    """Those of `view` that decide what the scene holds."""

    water: Heightfield | None
    layers: Mapping[str, Mask] | None
    mesh: Any
    meshes: Mapping[str, Mesh] | None
    by: str | None
    values: ArrayLike | None
    heights: ArrayLike | None
    fps: float | None
    samples: int


def _flattened(things: Iterable[object], depth: int = 0) -> Iterator[object]:
    for thing in things:
        if isinstance(thing, ValuesView | Iterator):
            thing = list(thing)
        if isinstance(thing, list | tuple) and depth < _DEEPEST and not _are_coordinates(thing):
            yield from _flattened(thing, depth + 1)
        elif thing is not None:
            yield thing


def _are_coordinates(items: Sequence[object]) -> bool:
    """One point, or a list of points. Any other list is of so many things."""

    def is_point(item: Any) -> bool:
        is_row = isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.ndim == 1)
        return is_row and len(item) > 0 and isinstance(item[0], Real)

    return is_point(items) or (len(items) > 0 and all(map(is_point, items)))


class Things:
    """They are sorted first, as some are drawn on others or sized by all the rest.

    The options that were `given` with them must apply to some. Those of earlier updates need not.
    """

    def __init__(self, things: Iterable[object], options: Options, given: Container[str]) -> None:
        self.options, self.given = options, given
        self.meshes = by_name("meshes", options.meshes, Mesh)
        self.masks: dict[str, Mask] = {}
        self.waters = (
            [] if options.water is None else [require_type("water", options.water, Heightfield)]
        )
        self.grounds: list[tuple[Heightfield, Mapping[str, Mask]]] = []
        self.layouts: list[Layout] = []
        self.splines: dict[int, tuple[str, Spline]] = {}  # by identity, as tiles share theirs
        self.shapes: list[geo.Shapes] = []
        self.others: list[object] = []
        self.rates: list[float] = []
        self.last: object = None
        for thing in _flattened(things):
            self._take(thing)

    def _take(self, thing: object) -> None:
        if isinstance(thing, Level):
            self.grounds += [(thing.ground, thing.layers)] if thing.ground else []
            self.waters += [thing.water] if thing.water else []
            self.splines |= {id(each): (name, each) for name, each in thing.splines.items()}
            self.layouts.append(self.named(thing.instances, thing))
        elif isinstance(thing, Heightfield):
            self.grounds.append((thing, {}))
        elif isinstance(thing, Mask):
            self.masks[f"mask {len(self.masks) + 1}"] = thing
        elif isinstance(thing, Instances):
            self.layouts.append(self.named(thing))
        elif isinstance(thing, Ceiling | Simulation):
            self._take_tiles(thing)
        elif isinstance(thing, Frames):
            self._take_film(thing)
        elif isinstance(thing, Mesh | Camera | Portal | HexLayout | HexMap | Findings | Changes):
            self.others.append(thing)
        elif isinstance(thing, Spline):
            self.splines[id(thing)] = "spline", thing
        elif shapes := geo.shapes_of("each of things", thing):
            self.shapes.append(shapes)
        else:
            self._take_poses(thing)
        self.last = thing

    def named(self, rows: Instances, level: Level | None = None) -> Layout:
        """Rows without a mesh get the one of the options."""
        mesh, meshes = self.options.mesh, {**(level.meshes if level else {}), **self.meshes}
        if isinstance(mesh, Mesh):
            meshes["mesh"] = mesh
            mesh = "mesh"
        elif mesh is None and len(self.meshes) == 1 and level is None:
            (mesh,) = self.meshes
        if mesh is not None and (is_bare := rows.mesh == "").any():
            rows = rows.replace(mesh=np.where(is_bare, rows.replace(mesh=mesh).mesh, rows.mesh))
        return layout_of(rows, meshes, level.footprints if level else None)

    def _take_tiles(self, thing: Ceiling | Simulation) -> None:
        ceiling = thing if isinstance(thing, Ceiling) else thing.ceiling
        poses = ceiling.transforms if isinstance(thing, Ceiling) else thing.poses()
        columns = dict(zip(("column", "row"), ceiling.coordinates.T, strict=True))
        tiles = Instances(poses, mesh=ceiling.mesh, attributes=columns)
        self.layouts.append(layout_of(tiles, {**ceiling.meshes, **self.meshes}))

    def _take_film(self, film: Frames) -> None:
        if not isinstance(self.last, Simulation):
            raise TypeError("baked frames must follow their Simulation, as in view(tiles, film)")
        self._take_poses(self.last.poses(film.open, film.lift))
        if len(film.time) > 1 and film.time[-1] > film.time[0]:
            self.rates.append((len(film.time) - 1) / (film.time[-1] - film.time[0]))

    def _take_poses(self, thing: object) -> None:
        """Frames move the mesh just before them, or else the last rows that are as many."""
        poses = _poses(thing)
        count = poses.shape[-1] if len(poses.shape) == 2 else None
        still = [i for i, each in enumerate(self.layouts) if each.poses.shape == (1, count)]
        # An array with two leading axes is as likely to be a grid, such as ground.points().
        can_move = bool(still) or isinstance(self.last, Mesh)
        are_frames = isinstance(thing, Transforms) or can_move or self.options.fps is not None
        if count is None or not are_frames or not len(poses):
            self.layouts.append(self.named(Instances(poses)))
        elif isinstance(self.last, Mesh):
            self.others.pop()
            rows = Instances(poses[0], mesh="mesh")
            self.layouts.append(Layout(rows, {"mesh": self.last}, {}, poses))
        elif still:
            self.layouts[still[-1]] = self.layouts[still[-1]]._replace(poses=poses)
        else:
            self.layouts.append(self.named(Instances(poses[0]))._replace(poses=poses))

    def of_kind(self, kind: type[Any]) -> list[Any]:
        return [thing for thing in self.others if isinstance(thing, kind)]

    def is_given(self, name: str) -> bool:
        return name in self.given and getattr(self.options, name) is not None


def _poses(thing: Any) -> Transforms:
    if isinstance(thing, Transforms):
        return thing
    if (
        isinstance(thing, Value)
        or not hasattr(thing, "__len__")
        or isinstance(thing, str | Mapping)
    ):
        raise TypeError(f"each of things must be something to see, got {type(thing).__name__}")
    places = within_limit("each of things", rows("each of things", thing, 2, 3))
    return Transforms(in_space(places))
