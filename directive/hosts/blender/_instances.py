"""The instances of one mesh: a vertex each, and geometry nodes that put the shape on them.

An object for each instance would take minutes where this takes milliseconds.
"""

from functools import partial
from typing import Any

import numpy as np

from ..._model import looks
from ..._model.columns import Column, read_meshes
from ..._model.instances import Instances
from ..._model.mesh import Mesh
from ..._model.triangles import rewound
from ...io._scene import PLACEHOLDER_FACES, PLACEHOLDER_POINTS, local_origin
from ._data import FRAME, add_attribute, free_name, new_material, new_points, new_triangles
from ._work import Work, as_text


def add_instances(work: Work, name: str, rows: Instances, shape: Mesh | None, asset: Any) -> None:
    """`asset` is an object of the user's, which comes before the level's `shape`."""
    poses = rows.transforms
    origin = local_origin(poses)
    points = new_points(work, name, poses.location - origin)
    turns = np.roll(FRAME.rotations(poses.rotation), 1, axis=1)  # Blender has w first
    add_attribute(points, "rotation", "QUATERNION", turns)
    add_attribute(points, "scale", "FLOAT_VECTOR", FRAME.scales(poses.scale))
    _add_halves(points, "id", rows.id)
    for title, column in rows.attributes.items():
        _add_column(points, free_name(points, title), column)

    holder = work.show("instances", name, points, FRAME.points(origin))
    holder["mesh"] = as_text(name)
    placed = _new_shape(work, name, shape) if asset is None else asset
    title = f"{name} instances"
    tree = work.from_template("node_groups", title, partial(_new_nodes, work, title))
    tree.nodes["Shape"].inputs["Object"].default_value = placed
    holder.modifiers.new("Instances", "NODES").node_group = tree


def _add_column(points: Any, name: str, column: Column) -> None:
    """Nodes cannot read text. It becomes places in a list, a custom property of the same name."""
    if column.dtype == object:
        texts, column = read_meshes(column, len(column)).in_use()
        points[name] = list(map(as_text, texts))
    if column.dtype.kind == "i" and not -(2**31) <= column.min() <= column.max() < 2**31:
        _add_halves(points, name, column)
    else:
        kind = {"b": "BOOLEAN", "i": "INT", "f": "FLOAT"}[column.dtype.kind]
        add_attribute(points, name, kind, column)


def _add_halves(points: Any, name: str, column: Column) -> None:
    """Blender's integers have 32 bits."""
    add_attribute(points, name, "INT", column.astype(np.int32))
    add_attribute(points, f"{name}_high", "INT", column >> 32)


def _new_shape(work: Work, name: str, shape: Mesh | None) -> Any:
    if shape is None or not len(shape.faces):
        shape = Mesh(PLACEHOLDER_POINTS, rewound(PLACEHOLDER_FACES))
    mesh = new_triangles(work, f"{name} shape", shape.vertices, shape.faces)
    mesh.shade_flat()
    mesh.materials.append(new_material(work, name, looks.color_for(name)))
    work.shapes.append(thing := work.new("objects", f"{name} shape", mesh))
    return thing


def _new_nodes(work: Work, name: str) -> Any:
    tree = work.new("node_groups", name, "GeometryNodeTree")
    for side in "INPUT", "OUTPUT":
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def add(kind: str, column: int, row: int) -> Any:
        node = tree.nodes.new(kind)
        node.location = 220 * column, -220 * row
        return node

    place, source = add("GeometryNodeInstanceOnPoints", 2, 0), add("GeometryNodeObjectInfo", 0, 1)
    source.name = "Shape"
    tree.links.new(add("NodeGroupInput", 0, 0).outputs[0], place.inputs["Points"])
    posed = add("GeometryNodeTransform", 1, 1)  # as the object looks, but for its location
    for part in "Geometry", "Rotation", "Scale":
        tree.links.new(source.outputs[part], posed.inputs[part])
    tree.links.new(posed.outputs[0], place.inputs["Instance"])
    for row, (part, kind) in enumerate((("Rotation", "QUATERNION"), ("Scale", "FLOAT_VECTOR")), 2):
        attribute = add("GeometryNodeInputNamedAttribute", 0, row)
        attribute.data_type, attribute.inputs["Name"].default_value = kind, part.lower()
        tree.links.new(attribute.outputs["Attribute"], place.inputs[part])
    tree.links.new(place.outputs[0], add("NodeGroupOutput", 3, 0).inputs[0])
    return tree
