"""The stages that erosion and drainage share keep the promises of algorithms/flow.h.

No binding shows them one by one, so this compiles flow_stages.c.
"""

import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from ..reference import flow_twin as twin
from ..support.grounds import GROUNDS
from ..support.helpers import ROOT

CSRC = ROOT / "csrc"
SOURCES = [
    Path(__file__).with_name("flow_stages.c"),
    *CSRC.glob("algorithms/flow*.c"),
    CSRC / "runtime/parallel.c",
    CSRC / "runtime/threads.c",
]
FLAGS = ["-std=c11", "-O1", "-ffp-contract=off", "-pthread", f"-I{CSRC}"]
RESULTS = {"filled": "f8", "ways": "u1", "order": "u4", "totals": "f8"}

pytestmark = pytest.mark.skipif(
    not (CSRC.exists() and shutil.which("cc")), reason="needs the C sources and cc"
)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("flow") / "flow_stages"
    subprocess.run(["cc", *FLAGS, *SOURCES, "-o", path, "-lm"], check=True)
    return path


@pytest.fixture(scope="module", params=GROUNDS)
def flow(request, program):
    ground, folder = GROUNDS[request.param], program.parent
    shape = ground.heights.shape
    amounts = np.random.default_rng(0).integers(1, 999, shape).astype(float)
    ground.heights.tofile(folder / "heights")
    amounts.tofile(folder / "amounts")
    subprocess.run([program, *map(str, shape + ground.spacing)], cwd=folder, check=True)
    found = {name: np.fromfile(folder / name, t).reshape(shape) for name, t in RESULTS.items()}
    return SimpleNamespace(bed=ground.heights, spacing=ground.spacing, amounts=amounts, **found)


def along(ways, of_neighbors):
    return np.take_along_axis(of_neighbors, ways[None].astype(int) % 8, axis=0)[0]


def test_filling_leaves_what_cannot_run_off(flow):
    assert_array_equal(flow.filled, twin.filled(flow.bed))


def test_water_takes_the_steepest_way(flow):
    assert_array_equal(flow.ways == twin.HOLE, ~np.isfinite(flow.bed))
    assert_array_equal(flow.ways == twin.OFF, twin.outlets(flow.bed))
    assert flow.ways.max() <= twin.HOLE
    slopes, inland = twin.slopes(flow.filled, flow.spacing), flow.ways < twin.OFF
    assert_array_equal(along(flow.ways, slopes)[inland], slopes.max(axis=0)[inland])


def test_on_a_flat_it_takes_the_lowest_way_that_is_a_step_nearer_to_an_outlet(flow):
    slopes = twin.slopes(flow.filled, flow.spacing)
    flat = (flow.ways < twin.OFF) & (slopes.max(axis=0) == 0)
    steps = np.where(flat, np.inf, 0)
    while np.isinf(steps).any():
        nearest = np.where(slopes == 0, twin.around(steps, np.inf), np.inf).min(axis=0)
        steps = np.minimum(steps, nearest + 1)
    is_nearer = (slopes == 0) & (twin.around(steps, np.inf) == steps - 1)
    beds = np.where(is_nearer, twin.around(flow.bed, np.inf), np.inf)
    assert_array_equal(along(flow.ways, beds)[flat], beds.min(axis=0)[flat])


def test_the_order_has_every_sample_after_its_receiver(flow):
    order = flow.order.ravel()
    assert_array_equal(np.sort(order), np.arange(order.size))
    rank = np.argsort(order)
    assert (rank[twin.receivers(flow.ways)] <= rank).all()


def test_amounts_add_up_downstream(flow):
    assert_array_equal(flow.totals, twin.accumulated(flow.amounts, flow.ways))
