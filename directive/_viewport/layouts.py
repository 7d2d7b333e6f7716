"""Things of which there are many: instances, frames of poses, and hex cells."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .. import _core
from .._model import triangles
from .._model.columns import read_column
from .._model.footprints import Size
from .._model.instances import Instances, meshes_of
from .._model.mesh import Mesh, adopt_mesh
from .._model.tiling import rows_by_code
from .._model.transforms import Transforms
from .._support.checks import require_finite
from .._support.limits import require_room, within_limit
from .._support.types import ArrayLike, FloatArray
from .._support.words import counted
from ..hexgrid._layout import HexLayout
from ..hexgrid._map import HexMap
from . import colors
from .scene import Copies, Scene, box_of, is_drawable
from .stand_ins import shape_word, stand_in

_MOST_TRIANGLES = 30_000_000  # in one picture
_MOST_NODES = 64  # for meshes without a shape, beyond which they share one
_BYTES_A_POSE = 200
_MOTTLING = 0.3  # by which brightness differs, so that a wood is seen to be made of trees
_SALT = 0x76696577


class Layout(NamedTuple):
    rows: Instances
    meshes: Mapping[str, Mesh]
    footprints: Mapping[str, Size]
    poses: Transforms
    """Of shape (frames, N). Rows that stand still have one frame."""
    is_mottled: bool = True


def layout_of(
    rows: Instances, meshes: Mapping[str, Mesh], footprints: Mapping[str, Size] | None = None
) -> Layout:
    poses = Transforms(rows.location[None], rows.transforms.rotation, rows.transforms.scale)
    return Layout(rows, meshes, footprints or {}, poses)


def add_layouts(scene: Scene, layouts: Sequence[Layout], by: str | None) -> None:
    """They are coloured together, so that the tiles of a level share one scale and one legend."""
    groups: dict[str | None, list[Layout]] = {}
    for layout in layouts:
        if len((shown := _drawable_part(scene, layout)).rows):
            groups.setdefault(by if by in shown.rows.attributes else None, []).append(shown)
    for name, group in groups.items():
        if name is None:
            shades = colors.by_name(scene, np.concatenate([each.rows.mesh for each in group]))
        else:
            columns = [each.rows.attributes[name] for each in group]
            shades = colors.by_value(scene, name, np.concatenate(columns))
        ends = np.cumsum([len(each.rows) for each in group])
        for layout, own in zip(group, np.split(shades, ends[:-1]), strict=True):
            if name is None and layout.is_mottled:
                draws = _core.scatter_draws(np.ascontiguousarray(layout.rows.id), 1, _SALT)
                own *= 1 - _MOTTLING * draws
            _add_copies(scene, layout, own)


def _drawable_part(scene: Scene, layout: Layout) -> Layout:
    rows, poses = layout.rows, layout.poses
    require_room("the view", poses.shape, _BYTES_A_POSE)
    parts = poses.location, poses.rotation, poses.scale
    is_shown = np.logical_and.reduce([is_drawable(part).all(axis=0) for part in parts])
    scene.leave_out(len(rows) - int(is_shown.sum()), "instance")
    return layout._replace(rows=rows[is_shown], poses=poses[:, is_shown])


def _add_copies(scene: Scene, layout: Layout, shades: FloatArray) -> None:
    names, codes = meshes_of(layout.rows).in_use()
    shapes = {name: each for name in names if (each := layout.meshes.get(name)) and len(each.faces)}
    scene.stand_ins.update(lacking := [name for name in names if name not in shapes])
    looks = {name: (name, layout.footprints.get(name)) for name in names}
    if len(lacking) > _MOST_NODES:  # then those that look alike share one
        looks |= {name: (shape_word(name) or "", looks[name][1]) for name in lacking}
    if len({looks[name] for name in lacking}) > _MOST_NODES:
        looks |= {name: (looks[name][0], None) for name in lacking}
        scene.notes.append("Stand-ins are not drawn to their footprints, as there are too many")

    keys = [(*looks[name], name in shapes) for name in names]
    nodes = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    groups = rows_by_code(np.array([nodes[key] for key in keys])[codes], len(nodes))
    room = _room_of(layout.poses.location[0])
    for (name, footprint, has_shape), chosen in zip(nodes, groups, strict=True):
        mesh = shapes[name] if has_shape else stand_in(name, footprint, room)
        copies = layout.poses[:, chosen], shades[chosen], layout.rows[chosen]
        scene.nodes.append(Copies(name or "instances", mesh, *copies))


def _room_of(places: FloatArray) -> float:
    """A metre, or more where spikes of that size would be lost in the view."""
    low, high = box_of(places)
    side = float((high - low).max())
    apart = side / math.sqrt(len(places))
    return min(max(100.0, side / 60), 0.6 * apart) or 100.0


def simplify(scene: Scene) -> None:
    """Draw the heaviest meshes as their boxes, until a browser can draw all instances."""

    def weight(node: object) -> int:
        return len(node.mesh.faces) * node.poses.shape[1] if isinstance(node, Copies) else 0

    total = sum(map(weight, scene.nodes))
    for place, node in sorted(enumerate(scene.nodes), key=lambda each: -weight(each[1])):
        if total > _MOST_TRIANGLES and isinstance(node, Copies) and len(node.mesh.faces) > 32:
            low, high = box_of(node.mesh.vertices)
            corners, faces = triangles.box((1, 1, 1))
            box = adopt_mesh(np.where(corners > 0, high, low), faces)
            scene.nodes[place] = node._replace(mesh=box)
            total += weight(scene.nodes[place]) - weight(node)
            count = counted(node.poses.shape[1], "instance")
            scene.notes.append(f"Drawn as boxes, to save triangles: {count} of {node.name}")


def add_hexes(
    scene: Scene,
    board: HexMap,
    layout: HexLayout,
    values: ArrayLike | None,
    heights: ArrayLike | None,
) -> None:
    """Each cell is a prism, from a common base up to its height."""
    count, radius = len(board), layout.cell_radius
    require_room("the view", count, _BYTES_A_POSE)
    columns = dict(zip("qr", board.cells.T, strict=True))
    for name, given in ("values", values), ("heights", heights):
        if given is not None:
            columns[name[:-1]] = read_column(name, given, count)
    tops = within_limit("heights", columns.get("height", np.zeros(count))).astype(np.float64)
    require_finite("heights", tops[:, None])
    base = tops.min(initial=0) - radius / 4

    turn = 0.0 if layout.orientation == "flat_top" else 30.0
    prism = Mesh.cylinder(0.96 * radius, 1.0, segments=6)
    prism = prism.transformed(Transforms((0, 0, 0), (0, turn, 0)))
    with np.errstate(all="ignore"):
        feet = layout.to_location(board.cells) + _core.quat_rotate(
            layout.rotation, (0, 0, base), None
        )
        scales = np.column_stack([np.ones((count, 2)), tops - base])
    cells = Instances(Transforms(feet, layout.rotation, scales), mesh="cell", attributes=columns)
    by = "value" if values is not None else "height" if heights is not None else None
    add_layouts(scene, [layout_of(cells, {"cell": prism})._replace(is_mottled=False)], by)
    scene.has_floor = True
