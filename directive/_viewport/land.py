"""Ground and water."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from .._model import looks, triangles
from .._model.heightfield import Heightfield
from .._model.mask import Mask, placement_of
from .._model.mesh import Mesh, adopt_mesh
from .._model.scenery import weights_at
from .._model.water import to_the_shore
from .._support.types import FloatArray
from .colors import along
from .scene import Scene, Surface, box_of, is_drawable

_LAND = (0.42, 0.54, 0.30), looks.GROUND, (0.62, 0.62, 0.40), (0.70, 0.66, 0.55)  # low to high
_RAISED, _LOWERED = (0.95, 0.55, 0.1), (0.45, 0.25, 0.7)
_CUT = 0.58, 0.50, 0.41  # the sides of the map


def add_grounds(
    scene: Scene,
    grounds: Sequence[tuple[Heightfield, Mapping[str, Mask]]],
    changes: Sequence[Mask],
    samples: int,
) -> None:
    """The tiles of a level share one limit, and one scale of colours."""
    share = _share_of([ground for ground, _ in grounds], samples)
    pieces = [
        (mesh, layers)
        for ground, layers in grounds
        if (mesh := _mesh_of(scene, "ground", _refined(scene, ground, layers, share), share))
    ]
    if not pieces:
        return
    low, high = box_of(np.array([box_of(mesh.vertices) for mesh, _ in pieces]))
    width, height = (high - low)[::2]
    span = (
        max(height, width / 20) or 1
    )  # a plain that is nearly level should not seem to have peaks
    for mesh, layers in pieces:
        colors = along(_LAND, (mesh.vertices[:, 2] - low[2]) / span)
        for name, color, weights in _paints(mesh.vertices, layers, changes):
            if weights.any():
                colors += (looks.linear(color) - colors) * weights[:, None]
                scene.legend[name] = color
        scene.nodes.append(Surface("ground", mesh, colors, is_smooth=True))
        if sides := _sides_of(mesh.vertices, low[2] - width / 100):
            scene.nodes.append(Surface("sides", sides, np.array(looks.linear(_CUT))))
    scene.has_floor = True


def add_waters(scene: Scene, waters: Sequence[Heightfield], samples: int) -> None:
    share, color = _share_of(waters, samples), np.array(looks.linear(looks.WATER))
    for water in waters:
        if mesh := _mesh_of(scene, "water", to_the_shore(water), share):
            scene.nodes.append(Surface("water", mesh, color, roughness=0.35, opacity=0.85))


def _paints(
    places: FloatArray, layers: Mapping[str, Mask], changes: Sequence[Mask]
) -> Iterator[tuple[str, looks.Color, FloatArray]]:
    for name, layer in layers.items():
        yield name, looks.color_for(name), weights_at(layer, places)
    for change in changes:
        rise = change.at(places)
        yield "raised ground", _RAISED, np.where(rise > 0, 0.8, 0.0)
        yield "lowered ground", _LOWERED, np.where(rise < 0, 0.8, 0.0)


def _share_of(grids: Sequence[Heightfield], samples: int) -> float:
    """How many samples each way may be drawn for each one that they have."""
    known = sum(int(np.count_nonzero(np.isfinite(grid.heights))) for grid in grids)
    return samples / math.sqrt(known or 1)


def _refined(
    scene: Scene, ground: Heightfield, layers: Mapping[str, Mask], share: float
) -> Heightfield:
    """Colours are kept at the vertices, so paint that is finer than the ground needs more."""
    finest = min(
        (float(np.min(placement_of(layer)[1])) for layer in layers.values()), default=math.inf
    )
    wanted = round(min(min(ground.spacing) / finest, 1e6))
    factor = max(min(wanted, math.floor(share)), 1)
    if factor < wanted:
        scene.notes.append("The layers are drawn more coarsely than they are painted")
    rows, columns = ((count - 1) * factor + 1 for count in ground.heights.shape)
    return ground.resample((rows, columns)) if factor > 1 else ground


def _mesh_of(scene: Scene, name: str, grid: Heightfield, share: float) -> Mesh | None:
    step = math.ceil(1 / share)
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
