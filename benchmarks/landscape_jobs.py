"""Erosion, drainage and roads, on 8 km of fractal mountains of which about a fifth is lake."""

from functools import partial

import fastscapelib as fs
import numpy as np
from skimage.graph import MCP_Geometric
from skimage.morphology import reconstruction

import directive as dv

from .job import Job

SIDE, EXTENT = 1009, 806_400.0


def mountains(side: int = SIDE) -> dv.Heightfield:
    return dv.Heightfield.fractal((side, side), 5e5, 6e4, spacing=EXTENT / (side - 1), octaves=8)


def water_jobs() -> dict[str, Job]:
    ground = mountains()
    metres = ground.heights / 100
    flood = np.pad(np.full((SIDE - 2, SIDE - 2), metres.max()), 1, constant_values=-np.inf)
    flood = np.maximum(flood, metres)
    grid = fs.RasterGrid([SIDE] * 2, [ground.spacing[0] / 100] * 2, fs.NodeStatus.FIXED_VALUE)
    graph = fs.FlowGraph(grid, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])
    eroder = fs.SPLEroder(graph, 2e-5, 0.5, 1.0, 1e-5)

    def drain() -> object:
        graph.update_routes(metres)
        return graph.accumulate(1.0), grid  # which the graph does not keep alive

    def erode() -> object:
        heights = metres.copy()
        for _ in range(5):
            graph.update_routes(heights)
            heights -= eroder.erode(heights, graph.accumulate(1.0), 2e3)
        return heights

    fill = partial(reconstruction, flood, metres, "erosion")
    return {
        "erosion": Job(
            lambda: dv.terrain.erode(ground).ground,
            {"fastscapelib, five steps": erode},
            (ground,),
            tolerance=None,
        ),
        "drainage": Job(
            lambda: dv.terrain.drainage(ground).filled,
            {"fastscapelib": drain, "scikit-image, filling alone": fill},
            (ground,),
            tolerance=None,
        ),
    }


def road_jobs() -> dict[str, Job]:
    """The peer has eight moves, and no limit on the grade or the bends."""
    hills = mountains().replace(heights=mountains().heights / 4)
    ends = np.array([(20, 20), (SIDE - 21, SIDE - 21)])

    def job(ground: dv.Heightfield, max_cut: float) -> Job:
        cost = 1 + (ground.slope_at(ground.points()) / 6) ** 2
        return Job(
            lambda: dv.terrain.route(ground, ends * ground.spacing, max_cut=max_cut),
            {"scikit-image": lambda: MCP_Geometric(cost).find_costs(ends[:1], ends[1:])},
            (ground,),
            tolerance=None,
        )

    return {
        "a road across hills": job(hills, 800.0),
        "a road across eroded mountains": job(dv.terrain.erode(mountains()).ground, 200.0),
    }
