"""The ground with its layers, the water and the splines."""

from typing import Any

import numpy as np

from ..._model import looks
from ..._model.scenery import Surface
from ..._model.spline import Spline, cubics_of
from ...io._scene import origin_for
from ._data import (
    FRAME,
    add_attribute,
    base_color_of,
    free_name,
    new_material,
    new_triangles,
    rgba,
)
from ._work import Work, as_name


def add_surface(work: Work, surface: Surface) -> None:
    name, shape, color, roughness, weights = surface
    origin = origin_for(name, shape.vertices)
    mesh = new_triangles(work, name, shape.vertices - origin, shape.faces)
    material = new_material(work, name, color, roughness)
    mesh.materials.append(material)
    for row, (layer, weight) in enumerate(weights.items()):
        add_attribute(mesh, attribute := free_name(mesh, layer), "FLOAT", weight)
        _paint(material, layer, attribute, row)
    work.show("surface", name, mesh, FRAME.points(origin))


def _paint(material: Any, layer: str, attribute: str, row: int) -> None:
    """Mix a layer's colour over what the material shows so far."""
    tree, base = material.node_tree, base_color_of(material)
    weight, mix = tree.nodes.new("ShaderNodeAttribute"), tree.nodes.new("ShaderNodeMix")
    weight.attribute_name, mix.label, mix.data_type = attribute, as_name(layer), "RGBA"
    weight.location, mix.location = (-600, 300 - 250 * row), (-400, 300 - 250 * row)
    below, above = (socket for socket in mix.inputs if socket.type == "RGBA")
    below.default_value, above.default_value = base.default_value, rgba(looks.color_for(layer))
    if base.links:
        tree.links.new(base.links[0].from_socket, below)
    tree.links.new(next(each for each in weight.outputs if each.type == "VALUE"), mix.inputs[0])
    tree.links.new(next(each for each in mix.outputs if each.type == "RGBA"), base)


def add_spline(work: Work, name: str, spline: Spline) -> None:
    """A cubic's Bézier handles lie a third of its velocity from its ends, so the curve is exact."""
    if not (count := len(spline.points)):
        return
    a, b, c, d = cubics_of(spline).reshape(-1, 4, 3).swapaxes(0, 1)
    leaving, arriving = c[:-1], (3 * a + 2 * b + c)[:-1]
    if spline.closed and len(leaving) == count:
        arriving = np.roll(arriving, 1, axis=0)
    elif count == 1:
        leaving = arriving = np.zeros((1, 3))
    else:
        leaving, arriving = np.vstack([leaving, arriving[-1]]), np.vstack([leaving[0], arriving])
    origin = origin_for(f"splines[{name!r:.80}]", d)
    knots = d[:count] - origin

    curve = work.new("curves", name, "CURVE")
    curve.dimensions = "3D"
    path = curve.splines.new("BEZIER")
    path.use_cyclic_u = spline.closed
    path.bezier_points.add(count - 1)
    for field, places in (
        ("co", knots),
        ("handle_left", knots - arriving / 3),
        ("handle_right", knots + leaving / 3),
    ):
        path.bezier_points.foreach_set(field, FRAME.points(places).astype(np.float32).ravel())
    work.show("spline", name, curve, FRAME.points(origin))
