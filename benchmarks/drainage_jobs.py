"""Drainage of fractal mountains, of which about a fifth is lake."""

import fastscapelib as fs
from skimage.morphology import reconstruction

import directive as dv

from .job import Job

SIDE, SPACING = 1009, 800.0


def drainage_jobs() -> dict[str, Job]:
    ground = dv.Heightfield.fractal((SIDE, SIDE), 5e5, 6e4, spacing=SPACING, octaves=8)
    heights, flood = ground.heights.copy(), ground.heights.copy()
    flood[1:-1, 1:-1] = heights.max()
    grid = fs.RasterGrid([SIDE, SIDE], [SPACING, SPACING], fs.NodeStatus.FIXED_VALUE)
    graph = fs.FlowGraph(grid, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])

    def fastscape() -> object:
        graph.update_routes(heights)
        return graph.accumulate(1.0), grid  # which the graph does not keep alive

    return {
        "drainage of 1009² samples": Job(
            lambda: dv.terrain.drainage(ground).filled,
            {
                "fastscapelib": fastscape,
                "scikit-image, filling alone": lambda: reconstruction(flood, heights, "erosion"),
            },
            (ground,),
            tolerance=None,
        ),
    }
