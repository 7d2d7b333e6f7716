"""Arrays as Blender's meshes and attributes, and colours as its materials."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._model import looks
from ..._model.triangles import rewound
from ..._support.types import FloatArray, IndexArray
from ...io._scene import Z_UP
from ._work import Work, as_name

FRAME = Z_UP._replace(centimetres=100.0)

# The attributes that Blender gives a meaning of its own, and those of our instances.
_RESERVED = {
    *("position", "normal", "custom_normal", "material_index", "instance_transform"),
    *("sharp_face", "sharp_edge", "uv_seam", "crease_vert", "crease_edge"),
    *("bevel_weight_vert", "bevel_weight_edge", "freestyle_edge", "freestyle_face"),
    *("id", "rotation", "scale"),
}
# For each type of attribute, NumPy's type and the field that takes it.
_TYPES = {
    "BOOLEAN": (np.bool_, "value"),
    "INT": (np.int32, "value"),
    "FLOAT": (np.float32, "value"),
    "FLOAT_VECTOR": (np.float32, "vector"),
    "QUATERNION": (np.float32, "value"),
}


def new_points(work: Work, name: str, places: FloatArray) -> Any:
    """A mesh of vertices alone, from Unreal's frame."""
    mesh = work.new("meshes", name)
    mesh.vertices.add(len(places))
    mesh.attributes["position"].data.foreach_set("vector", _flat(FRAME.points(places), np.float32))
    return mesh


def new_triangles(work: Work, name: str, vertices: FloatArray, faces: IndexArray) -> Any:
    mesh = new_points(work, name, vertices)
    mesh.loops.add(faces.size)
    mesh.polygons.add(len(faces))
    mesh.loops.foreach_set("vertex_index", rewound(faces.astype(np.int32)).ravel())
    mesh.polygons.foreach_set("loop_start", np.arange(0, faces.size, 3, dtype=np.int32))
    mesh.update(calc_edges=True)
    return mesh


def add_attribute(mesh: Any, name: str, kind: str, values: NDArray[Any]) -> None:
    dtype, field = _TYPES[kind]
    mesh.attributes.new(name, kind, "POINT").data.foreach_set(field, _flat(values, dtype))


def free_name(mesh: Any, name: str) -> str:
    """The user's name for an attribute, or the nearest that Blender allows."""
    stem = found = as_name(f"_{name}" if name in _RESERVED or name[:1] == "." else name, spare=10)
    number = 1
    while found in mesh.attributes or f"{found}_high" in mesh.attributes:
        number += 1
        found = f"{stem}_{number}"
    return found


def new_material(work: Work, name: str, color: looks.Color, roughness: float = 0.9) -> Any:
    material = work.new("materials", name)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    material.diffuse_color = base_color_of(material).default_value = rgba(color)
    base_color_of(material).node.inputs["Roughness"].default_value = roughness
    return material


def base_color_of(material: Any) -> Any:
    """A node's name may be translated, but its type is not."""
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    return shader.inputs["Base Color"]


def rgba(color: looks.Color) -> tuple[float, ...]:
    return *looks.linear(color), 1.0


def _flat(values: NDArray[Any], dtype: type) -> NDArray[Any]:
    """Blender copies at once only from an array of its own type."""
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(values, dtype).ravel()
