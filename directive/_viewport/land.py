"""Ground and water."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from .._model import looks, triangles
from .._model.heightfield import Heightfield
from .._model.mask import Mask
from .._model.mesh import Mesh, adopt_mesh
from .._model.scenery import weights_at
from .._model.water import to_the_shore
from .._support.types import FloatArray
from .colors import along
from .scene import Scene, Surface, is_drawable

_LAND = (0.42, 0.54, 0.30), looks.GROUND, (0.62, 0.62, 0.40), (0.70, 0.66, 0.55)  # low to high
_RAISED, _LOWERED = (0.95, 0.55, 0.1), (0.45, 0.25, 0.7)
_CUT = 0.58, 0.50, 0.41  # the sides of the map


def add_ground(
    scene: Scene,
    ground: Heightfield,
    layers: Mapping[str, Mask],
    changes: Sequence[Mask],
    samples: int,
) -> None:
    """Coloured by height, then by the layers, and then by where it was raised or lowered."""
    if not (mesh := _mesh_of(scene, "ground", ground, samples)):
        return
    places, z = mesh.vertices, mesh.vertices[:, 2]
    # A plain that is nearly level should not look as if it had peaks.
    span = max(np.ptp(z), np.ptp(places[:, 0]) / 20)
    colors = along(_LAND, (z - z.min()) / (span or 1))

    def paint(name: str, color: looks.Color, weights: FloatArray) -> None:
        if weights.any():
            colors[:] += (looks.linear(color) - colors) * weights[:, None]
            scene.legend[name] = color

    for name, layer in layers.items():
        paint(name, looks.color_for(name), weights_at(layer, places))
    for change in changes:
        rise = np.nan_to_num(change.at(places))
        paint("raised ground", _RAISED, np.where(rise > 0, 0.8, 0.0))
        paint("lowered ground", _LOWERED, np.where(rise < 0, 0.8, 0.0))
    scene.nodes.append(Surface("ground", mesh, colors, is_smooth=True))
    if sides := _sides_of(places, z.min() - np.ptp(places[:, 0]) / 100):
        scene.nodes.append(Surface("sides", sides, np.array(looks.linear(_CUT))))
    scene.has_floor = True


def add_water(scene: Scene, water: Heightfield, samples: int) -> None:
    if mesh := _mesh_of(scene, "water", to_the_shore(water), samples):
        color = np.array(looks.linear(looks.WATER))
        scene.nodes.append(Surface("water", mesh, color, roughness=0.35, opacity=0.85))


def _mesh_of(scene: Scene, name: str, grid: Heightfield, samples: int) -> Mesh | None:
    """Of about `samples` squared, however those are shared between the sides."""
    known = np.count_nonzero(np.isfinite(grid.heights))
    step = max(math.ceil(math.sqrt(known) / samples), 1)
    vertices, faces = triangles.of_grid(grid.heights, grid.origin, grid.spacing, step)
    if step > 1:
        scene.notes.append(f"The {name} is drawn from 1 in {step} of its samples each way")
    if not is_drawable(vertices).all():
        scene.leave_out(1, f"{name} surface")
        return None
    return adopt_mesh(vertices, faces) if len(faces) else None


def _sides_of(places: FloatArray, bottom: float) -> Mesh | None:
    """Walls under the four edges, so that a map reads as a solid block. One with holes has none."""
    columns = np.count_nonzero(places[:, 1] == places[0, 1])
    if len(places) % columns or len(places) < 2 * columns:
        return None
    grid = places.reshape(-1, columns, 3)
    if (grid[..., 0] != grid[0, :, 0]).any() or (grid[..., 1] != grid[:, :1, 1]).any():
        return None
    rim = np.concatenate([grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]])
    count, foot = len(rim), rim * (1, 1, 0) + (0, 0, bottom)
    quads = np.add.outer(np.arange(count - 1), (0, count, 1, 1, count, count + 1))
    return adopt_mesh(np.concatenate([rim, foot]), quads.reshape(-1, 3))
