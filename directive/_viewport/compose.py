"""From the sorted things to a scene: first the land, then bodies, and last what marks those."""

import math

import numpy as np

from .. import _core
from .._model import looks
from .._model.camera import Camera
from .._model.instances import Instances
from .._model.level import by_name
from .._model.lines import straight_spline
from .._model.mask import Mask
from .._model.mesh import Mesh
from .._model.spline import Spline, polyline_of
from .._support.checks import in_space, number_within, require_choice
from .._support.types import FloatArray
from .._support.words import counted
from ..hexgrid._layout import HexLayout
from ..hexgrid._map import HexMap
from ..portals._portal import Portal
from ..review import Changes, Findings
from ..review._check import KINDS
from . import gizmos, land
from .layouts import add_hexes, add_layouts, simplify
from .scene import Scene, Surface
from .things import Things

_FPS = 30.0
_STONE = 0.66, 0.64, 0.6
_DRAPED_POINTS = 512  # along a line, so that it follows the ground


def scene_of(things: Things) -> Scene:
    scene = Scene(fps=_fps(things))
    _add_land(scene, things)
    _settle_shapes(things)
    _add_bodies(scene, things)
    simplify(scene)
    lift = scene.size() / 2000 if things.grounds and things.splines else 0
    gizmos.add_splines(scene, list(things.splines.values()), things.waters, lift)
    for portal in things.of_kind(Portal):
        gizmos.add_portal(scene, portal)
    if things.of_kind(Findings) or things.of_kind(Changes):
        _add_marks(scene, things)
    if cameras := things.of_kind(Camera):
        size = max([scene.size(), *map(_span_of, cameras)])
        for camera in cameras:
            gizmos.add_camera(scene, camera, size / 16)
    return scene


def _fps(things: Things) -> float:
    slowest, fastest = min(things.rates, default=_FPS), max(things.rates, default=_FPS)
    if things.options.fps is None and fastest > 1.001 * slowest:
        raise ValueError(f"baked frames must have one rate, got {slowest:g} and {fastest:g}")
    fps = slowest if things.options.fps is None else things.options.fps
    return number_within("fps", fps, 1e-3, 1e6)


def _add_land(scene: Scene, things: Things) -> None:
    samples = _core.as_count("samples", things.options.samples)
    number_within("samples", samples, 2, 1e6)
    paint = {**by_name("layers", things.options.layers, Mask), **things.masks}
    if (things.masks or (paint and things.is_given("layers"))) and not things.grounds:
        raise ValueError("layers and masks must have ground to lie on; give a Heightfield too")
    changes = [each.ground for each in things.of_kind(Changes) if each.ground is not None]
    grounds = [(ground, {**layers, **paint}) for ground, layers in things.grounds]
    land.add_grounds(scene, grounds, changes, samples)
    land.add_waters(scene, things.waters, samples)


def _settle_shapes(things: Things) -> None:
    """Other libraries' geometry lies on the ground, if it has no heights of its own."""

    def settled(places: FloatArray, is_flat: bool) -> FloatArray:
        places = in_space(places).copy()
        for ground, _ in things.grounds if is_flat else ():
            heights = ground.height_at(places)
            np.copyto(places[:, 2], heights, where=np.isfinite(heights))
        return places

    for shapes in things.shapes:
        for line in shapes.all_lines():
            steps = max(_DRAPED_POINTS // len(line), 1)
            places = polyline_of(straight_spline(line), steps)
            spline = Spline(settled(places, line.shape[1] == 2), point_types="linear")
            things.splines[id(spline)] = "spline", spline
        if spots := [settled(point, point.shape[1] == 2) for point in shapes.points]:
            things.layouts.append(things.named(Instances(np.concatenate(spots))))


def _add_bodies(scene: Scene, things: Things) -> None:
    by, values, heights = things.options.by, things.options.values, things.options.heights
    if things.is_given("by"):
        names = (name for layout in things.layouts for name in layout.rows.attributes)
        require_choice("by", by, ("mesh", *dict.fromkeys(names)))
    add_layouts(scene, things.layouts, by)
    if scene.stand_ins:
        scene.notes.append(f"Stand-in shapes for {counted(len(scene.stand_ins), 'mesh')}")
    for mesh in things.of_kind(Mesh):
        if len(mesh.faces):
            scene.nodes.append(Surface("mesh", mesh, np.array(looks.linear(_STONE))))

    boards, grids = things.of_kind(HexMap), things.of_kind(HexLayout)
    if not boards and (grids or things.is_given("values") or things.is_given("heights")):
        raise ValueError("a HexLayout, values and heights must come with a HexMap, got none")
    if len(grids) not in (0, 1, len(boards)):
        raise ValueError(f"HexLayouts must be one, or one for each HexMap, got {len(grids)}")
    for place, board in enumerate(boards):
        grid = grids[place % len(grids)] if grids else HexLayout(100.0)
        add_hexes(scene, board, grid, values, heights)


def _add_marks(scene: Scene, things: Things) -> None:
    height = scene.size() / 25
    for found in things.of_kind(Findings):
        kinds = {kind: getattr(found, kind) for kind in KINDS}
        gizmos.add_marks(scene, found.instances, kinds, height)
    for found in things.of_kind(Changes):
        gizmos.add_marks(scene, found.before, {"removed": found.removed}, height)
        kinds = {kind: getattr(found, kind) for kind in ("added", "moved", "changed")}
        gizmos.add_marks(scene, found.after, kinds, height)


def _span_of(camera: Camera) -> float:
    places = camera.location.reshape(-1, 3)
    span = math.dist(places.min(axis=0), places.max(axis=0)) if len(places) else 0
    return min(span, 1e30)
