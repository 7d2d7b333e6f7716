"""The demo's level: a square kilometre of mountains, with a lake, roads, villages and a forest."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np

from .. import noise, scalar, scatter, terrain
from .._model.footprints import Size
from .._model.heightfield import Heightfield
from .._model.instances import Instances
from .._model.level import Level
from .._model.mask import Mask
from .._model.mesh import Mesh
from .._model.spline import Spline
from .._support.types import FloatArray
from .._viewport.stand_ins import stand_in

VILLAGES = (54_000, 80_000), (15_000, 58_000), (62_000, 28_000)
ROAD_WIDTH = 600.0

_SIDE = 1009  # samples, a metre apart: a size that Unreal's landscapes have
_FOOTPRINTS: dict[str, Size] = {
    "oak": 400.0,
    "fir": 250.0,
    "bush": 110.0,
    "cottage": (700.0, 900.0),
    "barn": (900.0, 1200.0),
}


def build(stage: Callable[[str], AbstractContextManager[None]]) -> Level:
    with stage(f"eroded terrain of {_SIDE * _SIDE:,} samples"):
        raw = Heightfield.fractal((_SIDE, _SIDE), 75_000.0, 6000.0, seed=12, octaves=7)
        ground = terrain.erode(raw, strength=0.6, seed=12).ground

    with stage("lake and rivers"):
        drainage = terrain.drainage(ground)
        water, rivers = drainage.lakes(min_depth=100.0, min_area=2e7), drainage.rivers(4e8)
        shore = Mask(np.isfinite(water.heights), ground.bounds).distance()

    with stage("roads and villages"):
        too_wet = shore.replace(values=shore.values < 2500)
        roads = terrain.route(ground, VILLAGES, max_grade=0.12, max_cut=300.0, avoid=too_wet)
        ground = ground.flatten(roads, ROAD_WIDTH, shoulder=1200.0, cover=True)
        houses = _houses(ground, roads, rivers)
        ground = ground.pads(houses, _FOOTPRINTS, shoulder=200.0)
        fence = scatter.fence(roads[0], 300.0, offset=420.0, ground=ground, mesh="fence", seed=1)
        fence = fence[~scatter.near(fence, roads[1:], 700.0)]

    with stage("forest"):
        plants = _plants(ground, shore, houses)
        plants = plants[~scatter.near(plants, roads, 900.0) & ~scatter.near(plants, rivers, 500.0)]

    with stage("paint layers"):
        layers = _layers(ground, shore, roads)

    splines = {f"road {i}": road for i, road in enumerate(roads)}
    return Level(
        ground=ground,
        water=water,
        instances=Instances.concatenate([houses, fence, ground.drape(plants)]),
        splines=splines | {f"river {i}": river for i, river in enumerate(rivers)},
        layers=layers,
        meshes=_meshes(),
        footprints=_FOOTPRINTS,
    )


def _houses(ground: Heightfield, roads: list[Spline], rivers: list[Spline]) -> Instances:
    houses = scatter.line_up(
        roads, {"cottage": 3, "barn": 1}, _FOOTPRINTS, setback=700.0, gap=600.0
    )
    is_in_village = scatter.near(houses, VILLAGES, 11_000.0) & (ground.slope_at(houses) < 20)
    return ground.drape(houses[is_in_village & ~scatter.near(houses, rivers, 1000.0)])


def _plants(ground: Heightfield, shore: Mask, houses: Instances) -> Instances:
    """Oaks keep to the valleys, and firs to the slopes above them."""

    def grows(low: float, high: float) -> Callable[[FloatArray], FloatArray]:
        def density(at: FloatArray) -> FloatArray:
            woods = scalar.smooth_step(noise.fractal(at, 20_000.0), -0.25, 0.1)
            upland = scalar.smooth_step(ground.height_at(at), -1500, 500)
            is_fit = (ground.slope_at(at) < 35) & (shore.at(at) > 900)
            return np.where(is_fit, woods * (low + (high - low) * upland), 0)

        return density

    densities = {"oak": grows(0.5, 0.0), "fir": grows(0.1, 0.7), "bush": grows(0.08, 0.02)}
    return scatter.populate(ground.bounds, densities, _FOOTPRINTS, scale=(0.8, 1.2), avoid=houses)


def _layers(ground: Heightfield, shore: Mask, roads: list[Spline]) -> dict[str, Mask]:
    everywhere = ground.points()
    return {
        "rock": Mask(scalar.smooth_step(ground.slope_at(everywhere), 30, 40), ground.bounds),
        "sand": Mask(1 - scalar.smooth_step(shore.values, 200, 800), ground.bounds),
        "road": Mask(scatter.near(everywhere, roads, ROAD_WIDTH / 2), ground.bounds).blur(100.0),
    }


def _meshes() -> dict[str, Mesh]:
    shapes = {name: stand_in(name, size, 100.0) for name, size in _FOOTPRINTS.items()}
    return shapes | {"fence": Mesh.cylinder(12.0, 130.0, segments=6)}
