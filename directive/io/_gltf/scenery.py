"""A level's ground, water and splines as glTF nodes."""

import numpy as np

from ..._model import looks
from ..._model.level import Level
from ..._model.scenery import Surface, lines_of, surfaces_of
from ..._support.types import FloatArray
from .._scene import identifiers, origin_for
from .builder import VERTICES, Builder
from .document import FRAME, Object
from .extras import SCENERY

_LINE_STRIP = 3
_WHITE = 1.0, 1.0, 1.0


def add_scenery(file: Builder, level: Level) -> list[Object]:
    """Add their meshes, and return their nodes."""
    nodes = []
    for surface in surfaces_of(level):
        origin = origin_for(surface.name, surface.mesh.vertices)
        nodes.append(_node(file, surface.name, _surface(file, surface, origin), origin))
    for name, line in lines_of(level).items():
        origin = origin_for(f"splines[{name!r:.80}]", line)
        nodes.append(_node(file, name, file.points(line - origin) | {"mode": _LINE_STRIP}, origin))
    return nodes


def _surface(file: Builder, surface: Surface, origin: FloatArray) -> Object:
    """Each layer is an attribute of the vertices, and all together give their colour."""
    name, mesh, color, roughness, weights = surface
    primitive = file.triangles(mesh.vertices - origin, mesh.faces)
    primitive["material"] = file.add_material(name, _WHITE if weights else color, roughness)
    if weights:
        colors = np.full((len(mesh.vertices), 4), 65535, np.uint16)
        colors[:, :3] = looks.painted(len(colors), weights) * 65535 + 0.5
        primitive["attributes"]["COLOR_0"] = file.add_accessor(colors, "<u2", target=VERTICES)
    for word, weight in zip(identifiers(weights, "layer"), weights.values(), strict=True):
        primitive["attributes"][f"_{word.upper()}"] = file.add_accessor(weight, target=VERTICES)
    return primitive


def _node(file: Builder, name: str, primitive: Object, origin: FloatArray) -> Object:
    return {
        "name": name,
        "mesh": file.add("meshes", {"name": name, "primitives": [primitive]}),
        "translation": FRAME.points(origin).tolist(),
        "extras": {SCENERY: True},
    }
