"""Work on one of many things does not go through the others.

Work in Python is counted in lines run, and work in NumPy shows in the bytes that it asks for.
"""

import pickle
import sys

import numpy as np
import pytest

import directive as dv
from directive.ceiling import Ceiling, Override
from directive.wind import Emitter, PocketVolume, Wind

from ..support.helpers import cloud, peak_bytes

MANY = 50_000


def lines_run(job):
    count, before = 0, sys.gettrace()

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        job()
    finally:
        sys.settrace(before)
    return count


def unique_meshes(count):
    return dv.Instances(cloud(count, 3), mesh=[f"m{row}" for row in range(count)])


def tiles(count):
    return [dv.Instances(np.eye(3), mesh=f"m{i}", attributes={f"a{i}": i}) for i in range(count)]


def pockets(count, **options):
    return [PocketVolume((i, 0, 0), (9, 9, 9), **options) for i in range(count)]


JOBS = {
    "join tiles": lambda count: dv.Instances.concatenate(tiles(count)),
    "join rows": lambda count: dv.Instances.concatenate(unique_meshes(count)),
    "show rows": lambda count: list(map(repr, unique_meshes(count))),
    "step volumes": lambda count: Wind(pockets(count)).step(2),
    "step full volumes": lambda count: Wind(pockets(count, limit=0)).step(2),
}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_eight_times_as_many_take_eight_times_the_lines(job):
    job(2)  # which imports what it needs
    assert lines_run(lambda: job(400)) < 9 * lines_run(lambda: job(50))


def test_what_is_worked_out_for_all_rows_is_kept():
    trees, wind = unique_meshes(3), Wind(pockets(2))
    office = Ceiling(
        (3, 2), (9, 9), overrides=[Override((0, 0), transform=dv.Transforms((0, 0, 0)))]
    )
    assert trees.mesh is trees.mesh
    assert wind.volumes is wind.volumes
    assert office.texture_scale is office.texture_scale

    assert trees.replace(mesh="oak").mesh.tolist() == ["oak"] * 3
    wind.set_interval(0, 5)
    assert [volume.interval for volume in wind.volumes] == [5, 1]
    wind.add_volume(wind.volumes[0])
    assert len(wind.volumes) == 3


@pytest.mark.parametrize("rows", [slice(None), slice(None, None, 2), slice(None, None, -1)])
def test_a_row_is_taken_without_the_others(rows):
    trees = unique_meshes(MANY)[rows]
    assert trees[7].mesh.tolist() == [f"m{range(MANY)[rows][7]}"]
    assert peak_bytes(lambda: (trees[7].mesh, trees.transforms[7], trees.transforms[[7]])) < MANY
    assert len(pickle.dumps(trees[7])) < 2000


@pytest.mark.parametrize(
    "change",
    [
        lambda wind, i: wind.add((i, 0, 0), Emitter()),
        lambda wind, i: wind.move(i, (1, 2, 3)),
        lambda wind, i: wind.send([float(i)], (1, 2, 3)),
        lambda wind, i: wind.remove(i),
        lambda wind, i: wind.spawn(0),
    ],
)
def test_an_emitter_is_changed_without_the_others(change):
    wind = Wind(pockets(1))
    wind.add(cloud(MANY, 3))
    change(wind, 0)  # which may make room
    assert peak_bytes(lambda: change(wind, 1)) < MANY / 2
