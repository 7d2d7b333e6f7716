"""From the arguments of `view` to a scene."""

import math
from collections.abc import Iterable, Iterator, Mapping, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core
from .._model import looks
from .._model.camera import Camera
from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.level import Level, by_name
from .._model.lines import splines_of
from .._model.mask import Mask
from .._model.mesh import Mesh
from .._model.spline import Spline
from .._model.transforms import Transforms
from .._model.value import Value
from .._support import geo
from .._support.checks import number_within, require_choice, require_type, rows
from .._support.limits import within_limit
from .._support.types import ArrayLike
from ..ceiling import Ceiling, Frames, Simulation
from ..hexgrid._layout import HexLayout
from ..hexgrid._map import HexMap
from ..portals._portal import Portal
from ..review import Changes, Findings
from ..review._check import KINDS
from . import gizmos, land
from .layouts import Layout, add_hexes, add_layout, simplify
from .scene import Scene, Surface

_FPS = 30.0
_STONE = 0.66, 0.64, 0.6
_WHOLE = Value, Simulation, Frames, Findings, Changes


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


def scene_of(things: Iterable[object], options: Options) -> Scene:
    stage = _Stage(options)
    for thing in _flattened(things):
        stage.take(thing)
    return stage.scene()


def _flattened(things: Iterable[object], depth: int = 0) -> Iterator[object]:
    """A list of our values is so many things. Any other list is coordinates."""
    for thing in things:
        if isinstance(thing, ValuesView):
            thing = list(thing)
        if isinstance(thing, list | tuple) and thing and isinstance(thing[0], _WHOLE) and not depth:
            yield from _flattened(thing, 1)
        elif thing is not None:
            yield thing


class _Stage:
    """Sorts the things by kind, as some are drawn on others or sized by all the rest."""

    def __init__(self, options: Options) -> None:
        self.options, self.fps = options, _FPS
        self.meshes = by_name("meshes", options.meshes, Mesh)
        self.layers = dict(by_name("layers", options.layers, Mask))
        self.waters = [] if options.water is None else [options.water]
        self.grounds: list[tuple[Heightfield, Mapping[str, Mask]]] = []
        self.layouts: list[Layout] = []
        self.splines: list[tuple[str, Spline]] = []
        self.others: list[object] = []
        self.last: object = None

    def take(self, thing: object) -> None:
        if isinstance(thing, Level):
            self.grounds += [(thing.ground, thing.layers)] if thing.ground else []
            self.waters += [thing.water] if thing.water else []
            self.splines += thing.splines.items()
            meshes = {**thing.meshes, **self.meshes}
            self.layouts.append(Layout(thing.instances, meshes, thing.footprints))
        elif isinstance(thing, Heightfield):
            self.grounds.append((thing, {}))
        elif isinstance(thing, Mask):
            self.layers[f"mask {len(self.layers) + 1}"] = thing
        elif isinstance(thing, Instances):
            self.layouts.append(self._named(thing))
        elif isinstance(thing, Ceiling | Simulation):
            self._take_tiles(thing)
        elif isinstance(thing, Frames):
            self._take_film(thing)
        elif isinstance(thing, Mesh | Camera | Portal | HexLayout | HexMap | Findings | Changes):
            self.others.append(thing)
        elif isinstance(thing, Spline) or geo.shapes_of("each of things", thing):
            self.splines += (("spline", each) for each in splines_of("each of things", thing))
        else:
            self._take_poses(_poses(thing))
        self.last = thing

    def _named(self, instances: Instances) -> Layout:
        """Rows without a mesh get the one of the options."""
        mesh, meshes = self.options.mesh, self.meshes
        if isinstance(mesh, Mesh):
            meshes = {**meshes, "mesh": mesh}
            mesh = "mesh"
        elif mesh is None and len(meshes) == 1:
            (mesh,) = meshes
        if mesh is not None and not any(instances.mesh):
            instances = instances.replace(mesh=mesh)
        return Layout(instances, meshes, {})

    def _take_tiles(self, thing: Ceiling | Simulation) -> None:
        ceiling = thing if isinstance(thing, Ceiling) else thing.ceiling
        poses = ceiling.transforms if isinstance(thing, Ceiling) else thing.poses()
        columns = dict(zip(("column", "row"), ceiling.coordinates.T, strict=True))
        tiles = Instances(poses, mesh=ceiling.mesh, attributes=columns)
        self.layouts.append(Layout(tiles, {**ceiling.meshes, **self.meshes}, {}))

    def _take_film(self, film: Frames) -> None:
        if not isinstance(self.last, Simulation):
            raise TypeError("baked frames must follow their Simulation, as in view(tiles, film)")
        self._take_poses(self.last.poses(film.open, film.lift))
        if len(film.time) > 1 and film.time[-1] > film.time[0]:
            self.fps = (len(film.time) - 1) / (film.time[-1] - film.time[0])

    def _take_poses(self, poses: Transforms) -> None:
        if len(poses.shape) > 2:
            raise ValueError(f"poses must have shape (N,) or (frames, N), got {poses.shape}")
        if len(poses.shape) < 2:
            self.layouts.append(self._named(Instances(poses)))
            return
        first = Instances(np.zeros((poses.shape[1], 3)) if not len(poses) else poses[0])
        can_move = isinstance(self.last, Instances | Ceiling | Simulation)
        if isinstance(self.last, Mesh):
            self.others.pop()
            layout = Layout(first.replace(mesh="mesh"), {"mesh": self.last}, {})
        elif can_move and len(self.layouts[-1].rows) == len(first):
            layout = self.layouts.pop()
        else:
            layout = self._named(first)
        self.layouts.append(layout._replace(poses=poses))

    def scene(self) -> Scene:
        fps = self.fps if self.options.fps is None else self.options.fps
        scene = Scene(fps=number_within("fps", fps, 1e-3, 1e6))
        self._add_land(scene)
        self._add_bodies(scene)
        simplify(scene)
        lift = scene.size() / 2000 if self.grounds else 0
        gizmos.add_splines(scene, self.splines, self.waters, lift)
        for portal in self._all(Portal):
            gizmos.add_portal(scene, portal)
        self._add_marks(scene)
        size = max([scene.size(), *map(_span_of, self._all(Camera))])
        for camera in self._all(Camera):
            gizmos.add_camera(scene, camera, size / 16)
        return scene

    def _all(self, kind: type[Any]) -> list[Any]:
        return [thing for thing in self.others if isinstance(thing, kind)]

    def _add_land(self, scene: Scene) -> None:
        samples = _core.as_count("samples", self.options.samples)
        number_within("samples", samples, 2, 1e6)
        if self.layers and not self.grounds:
            raise ValueError("layers and masks must have ground to lie on; give a Heightfield too")
        changes = [each.ground for each in self._all(Changes) if each.ground is not None]
        for ground, layers in self.grounds:
            land.add_ground(scene, ground, {**layers, **self.layers}, changes, samples)
        for water in self.waters:
            land.add_water(scene, require_type("water", water, Heightfield), samples)

    def _add_bodies(self, scene: Scene) -> None:
        by, values, heights = self.options.by, self.options.values, self.options.heights
        if by is not None:
            names = (name for layout in self.layouts for name in layout.rows.attributes)
            require_choice("by", by, ("mesh", *dict.fromkeys(names)))
        for layout in self.layouts:
            add_layout(scene, layout, by)
        for mesh in self._all(Mesh):
            if len(mesh.faces):
                scene.nodes.append(Surface("mesh", mesh, np.array(looks.linear(_STONE))))

        boards, grids = self._all(HexMap), self._all(HexLayout)
        if not boards and (grids or values is not None or heights is not None):
            raise ValueError("a HexLayout, values and heights must come with a HexMap, got none")
        if len(grids) not in (0, 1, len(boards)):
            raise ValueError(f"HexLayouts must be one, or one for each HexMap, got {len(grids)}")
        for place, board in enumerate(boards):
            grid = grids[place % len(grids)] if grids else HexLayout(100.0)
            add_hexes(scene, board, grid, values, heights)

    def _add_marks(self, scene: Scene) -> None:
        height = scene.size() / 25
        for found in self._all(Findings):
            kinds = {kind: getattr(found, kind) for kind in KINDS}
            gizmos.add_marks(scene, found.instances, kinds, height)
        for found in self._all(Changes):
            gizmos.add_marks(scene, found.before, {"removed": found.removed}, height)
            kinds = {kind: getattr(found, kind) for kind in ("added", "moved", "changed")}
            gizmos.add_marks(scene, found.after, kinds, height)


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
    padding = [(0, 0)] * (places.ndim - 1) + [(0, 3 - places.shape[-1])]
    return Transforms(np.pad(places, padding))


def _span_of(camera: Camera) -> float:
    places = camera.location.reshape(-1, 3)
    span = math.dist(places.min(axis=0), places.max(axis=0)) if len(places) else 0
    return min(span, 1e30)
