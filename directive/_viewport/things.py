"""From the arguments of `view` to a scene."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from .. import _core
from .._model import looks
from .._model.camera import Camera
from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.level import Level, by_name
from .._model.lines import straight_spline
from .._model.mask import Mask
from .._model.mesh import Mesh
from .._model.spline import Spline, polyline_of
from .._model.transforms import Transforms
from .._model.value import Value
from .._support import geo
from .._support.checks import number_within, require_choice, require_type, rows
from .._support.limits import within_limit
from .._support.types import ArrayLike, FloatArray
from .._support.words import counted
from ..ceiling import Ceiling, Frames, Simulation
from ..hexgrid._layout import HexLayout
from ..hexgrid._map import HexMap
from ..portals._portal import Portal
from ..review import Changes, Findings
from ..review._check import KINDS
from . import gizmos, land
from .layouts import Layout, add_hexes, add_layouts, layout_of, simplify
from .scene import Scene, Surface

_FPS = 30.0
_STONE = 0.66, 0.64, 0.6
_DEEPEST = 8  # of lists within lists
_DRAPED_POINTS = 512  # along a line, so that it follows the ground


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


def scene_of(things: Iterable[object], options: Options, given: Container[str]) -> Scene:
    """The options that were `given` with these things must apply to some. Older ones need not."""
    stage = _Stage(options, given)
    for thing in _flattened(things):
        stage.take(thing)
    return stage.scene()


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


class _Stage:
    """Sorts the things by kind, as some are drawn on others or sized by all the rest."""

    def __init__(self, options: Options, given: Container[str]) -> None:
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

    def take(self, thing: object) -> None:
        if isinstance(thing, Level):
            self.grounds += [(thing.ground, thing.layers)] if thing.ground else []
            self.waters += [thing.water] if thing.water else []
            self.splines |= {id(each): (name, each) for name, each in thing.splines.items()}
            self.layouts.append(self._named(thing.instances, thing))
        elif isinstance(thing, Heightfield):
            self.grounds.append((thing, {}))
        elif isinstance(thing, Mask):
            self.masks[f"mask {len(self.masks) + 1}"] = thing
        elif isinstance(thing, Instances):
            self.layouts.append(self._named(thing))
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

    def _named(self, rows: Instances, level: Level | None = None) -> Layout:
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
        are_frames = isinstance(thing, Transforms) or bool(still) or self.options.fps is not None
        if count is None or not are_frames or not len(poses):
            self.layouts.append(self._named(Instances(poses)))
        elif isinstance(self.last, Mesh):
            self.others.pop()
            rows = Instances(poses[0], mesh="mesh")
            self.layouts.append(Layout(rows, {"mesh": self.last}, {}, poses))
        elif still:
            self.layouts[still[-1]] = self.layouts[still[-1]]._replace(poses=poses)
        else:
            self.layouts.append(self._named(Instances(poses[0]))._replace(poses=poses))

    def scene(self) -> Scene:
        scene = Scene(fps=self._fps())
        self._add_land(scene)
        self._settle_shapes()
        self._add_bodies(scene)
        simplify(scene)
        lift = scene.size() / 2000 if self.grounds else 0
        gizmos.add_splines(scene, list(self.splines.values()), self.waters, lift)
        for portal in self._all(Portal):
            gizmos.add_portal(scene, portal)
        self._add_marks(scene)
        size = max([scene.size(), *map(_span_of, self._all(Camera))])
        for camera in self._all(Camera):
            gizmos.add_camera(scene, camera, size / 16)
        return scene

    def _all(self, kind: type[Any]) -> list[Any]:
        return [thing for thing in self.others if isinstance(thing, kind)]

    def _is_given(self, name: str) -> bool:
        return name in self.given and getattr(self.options, name) is not None

    def _fps(self) -> float:
        slowest, fastest = min(self.rates, default=_FPS), max(self.rates, default=_FPS)
        if self.options.fps is None and fastest > 1.001 * slowest:
            raise ValueError(f"baked frames must have one rate, got {slowest:g} and {fastest:g}")
        fps = slowest if self.options.fps is None else self.options.fps
        return number_within("fps", fps, 1e-3, 1e6)

    def _add_land(self, scene: Scene) -> None:
        samples = _core.as_count("samples", self.options.samples)
        number_within("samples", samples, 2, 1e6)
        paint = {**by_name("layers", self.options.layers, Mask), **self.masks}
        if (self.masks or (paint and self._is_given("layers"))) and not self.grounds:
            raise ValueError("layers and masks must have ground to lie on; give a Heightfield too")
        changes = [each.ground for each in self._all(Changes) if each.ground is not None]
        grounds = [(ground, {**layers, **paint}) for ground, layers in self.grounds]
        land.add_grounds(scene, grounds, changes, samples)
        land.add_waters(scene, self.waters, samples)

    def _settle_shapes(self) -> None:
        """Other libraries' geometry lies on the ground, if it has no heights of its own."""

        def settled(places: FloatArray, is_flat: bool) -> FloatArray:
            places = geo.in_space(places).copy()
            for ground, _ in self.grounds if is_flat else ():
                heights = ground.height_at(places)
                np.copyto(places[:, 2], heights, where=np.isfinite(heights))
            return places

        for shapes in self.shapes:
            for line in shapes.all_lines():
                steps = max(_DRAPED_POINTS // len(line), 1)
                places = polyline_of(straight_spline(line), steps)
                spline = Spline(settled(places, line.shape[1] == 2), point_types="linear")
                self.splines[id(spline)] = "spline", spline
            if spots := [settled(point, point.shape[1] == 2) for point in shapes.points]:
                self.layouts.append(self._named(Instances(np.concatenate(spots))))

    def _add_bodies(self, scene: Scene) -> None:
        by, values, heights = self.options.by, self.options.values, self.options.heights
        if self._is_given("by"):
            names = (name for layout in self.layouts for name in layout.rows.attributes)
            require_choice("by", by, ("mesh", *dict.fromkeys(names)))
        add_layouts(scene, self.layouts, by)
        if scene.stand_ins:
            scene.notes.append(f"Stand-in shapes for {counted(len(scene.stand_ins), 'mesh')}")
        for mesh in self._all(Mesh):
            if len(mesh.faces):
                scene.nodes.append(Surface("mesh", mesh, np.array(looks.linear(_STONE))))

        boards, grids = self._all(HexMap), self._all(HexLayout)
        if not boards and (grids or self._is_given("values") or self._is_given("heights")):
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
