"""What has no body of its own: splines, cameras, portals, and the marks of a review."""

from collections.abc import Mapping, Sequence

import numpy as np

from .. import _core
from .._model import looks
from .._model.camera import Camera, eyes_of
from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.mesh import adopt_mesh
from .._model.spline import Spline, polyline_of
from .._model.water import surface_at
from .._support.limits import require_room
from .._support.types import FloatArray, IndexArray
from ..portals._portal import Portal
from ..review._check import TITLES
from .scene import Copies, Label, Lines, Scene, Surface, is_drawable, segments_of, size_of

_STEPS = 8  # of a line, for each segment of its spline
_CAMERA, _ENTRY, _EXIT = (0.12, 0.12, 0.14), (0.1, 0.5, 1.0), (1.0, 0.55, 0.1)
_RIVER = 0.25, 0.55, 0.85
_AXES = (0.85, 0.15, 0.15), (0.15, 0.65, 0.15), (0.15, 0.3, 0.9)

# The corners of the screen in shares of it, and a point above it that shows which way is up.
_SCREEN = (0, 0), (1, 0), (1, 1), (0, 1), (0.35, 0), (0.5, -0.25), (0.65, 0)
_FAR_EDGES = (0, 1), (1, 2), (2, 3), (3, 0), (4, 5), (5, 6)


def add_splines(
    scene: Scene, splines: Sequence[tuple[str, Spline]], waters: Sequence[Heightfield], lift: float
) -> None:
    """Rivers are one node, and all others another. `lift` keeps them clear of thinned ground."""
    groups: dict[str, list[FloatArray]] = {"rivers": [], "splines": []}
    for name, spline in splines:
        steps = max(_STEPS, 256 // max(len(spline.points), 1))
        line = polyline_of(spline, steps) if len(spline.points) > 1 else np.empty((0, 3))
        if not is_drawable(line).all():
            scene.leave_out(1, "spline")
            continue
        is_river = looks.color_for(name) == looks.WATER
        segments = segments_of(np.add(line, (0, 0, lift)))
        for water in waters if is_river else ():  # a river ends where it meets a lake
            segments = segments[np.isnan(surface_at(water, segments)).any(axis=1)]
        groups["rivers" if is_river else "splines"].append(segments)
    for (name, lines), color in zip(groups.items(), (_RIVER, looks.SPLINE), strict=True):
        if any(map(len, lines)):
            scene.nodes.append(Lines(name, np.concatenate(lines)[None], color, 2.0))


def add_camera(scene: Scene, camera: Camera, depth: float) -> None:
    """Its frustum in each frame, as deep as given, and the line along which it moves."""
    eyes = np.atleast_2d(eyes_of(camera))
    require_room("the view", (len(eyes), 200))
    starts, ways = _core.screen_unproject(eyes, np.multiply(_SCREEN, camera.viewport))
    near = starts
    if camera.ortho_width is None:
        near = np.broadcast_to(eyes[:, None, :3], starts.shape)
    with np.errstate(all="ignore"):
        far = near + ways * depth / (ways * eyes[:, None, 3:6]).sum(axis=2, keepdims=True)
    sides = np.stack([near[:, :4], far[:, :4]], axis=2)
    segments = np.concatenate([far[:, _FAR_EDGES], near[:, _FAR_EDGES[:4]], sides], axis=1)
    if not is_drawable(segments).all():
        scene.leave_out(1, "camera")
    elif len(eyes):
        scene.nodes.append(Lines("camera", segments, _CAMERA))
        if len(eyes) > 1:
            scene.nodes.append(Lines("flight", segments_of(eyes[None, :, :3]), (1, 0.85, 0.2), 1.5))


def add_portal(scene: Scene, portal: Portal) -> None:
    """Each opening is a pane, with an arrow out of its front."""
    width, height = portal.size
    corners = np.array([(0, -1, -1), (0, 1, -1), (0, 1, 1), (0, -1, 1), (0, -1, -1)]) / 2
    corners *= (0, width, height)
    arrow = np.array([(0, 0, 0), (5, 0, 0), (4, 0.6, 0), (4, -0.6, 0), (5, 0, 0)]) * width / 8
    ends = [("mirror", portal.entry, _ENTRY)]
    if not portal.is_mirror:
        ends = [("entry", portal.entry, _ENTRY), ("exit", portal.exit, _EXIT)]
    if not all(is_drawable(pose.location) for _, pose, _ in ends):
        scene.leave_out(1, "portal")
        return
    for name, pose, color in ends:
        rim = pose.apply(corners)
        outline = np.concatenate([segments_of(rim), segments_of(pose.apply(arrow))])
        pane = adopt_mesh(rim[:4], np.array([(0, 1, 2), (0, 2, 3)]))
        scene.nodes.append(Surface(name, pane, np.array(looks.linear(color)), opacity=0.4))
        scene.nodes.append(Lines(f"{name}'s frame", outline[None], color, 3.0))
        scene.legend[name] = color


def add_marks(
    scene: Scene, rows: Instances, kinds: Mapping[str, IndexArray], height: float
) -> None:
    """Paint the instances with those ids, and put a beam on each that shows from any distance."""
    for kind, ids in kinds.items():
        if not len(marked := rows[np.isin(rows.id, ids)]):
            continue
        color = looks.MARKS[kind]
        scene.legend[f"{TITLES.get(kind, kind)} ({len(marked):,})"] = color
        feet = marked.location[is_drawable(marked.location)]
        scene.leave_out(len(marked) - len(feet), "mark")
        if len(feet):
            beams = np.stack([feet, np.add(feet, (0, 0, height))], axis=1)
            scene.nodes.append(Lines(kind, beams[None], color, 4.0 if len(feet) < 300 else 1.5))
        for node in scene.nodes:
            if isinstance(node, Copies):
                node.colors[_are_among(node.rows, marked)] = looks.linear(color)


def _are_among(rows: Instances, marked: Instances) -> IndexArray:
    """By id and by place, as another layout in the view may have the same ids."""
    _, mine, theirs = np.intersect1d(rows.id, marked.id, assume_unique=True, return_indices=True)
    found: IndexArray = mine[(rows.location[mine] == marked.location[theirs]).all(axis=1)]
    return found


def add_axes(scene: Scene) -> None:
    """At the corner of the scene that the opening view has on its left."""
    low, high = box = scene.box()
    length = size_of(box) / 18
    corner = np.array([low[0] - 1.8 * length, high[1] - 2 * length, low[2]])
    for name, way, color in zip("XYZ", np.eye(3) * length, _AXES, strict=True):
        scene.nodes.append(Lines(f"{name} axis", np.array([[[corner, corner + way]]]), color))
        scene.nodes.append(Label(name, corner + 1.2 * way))
