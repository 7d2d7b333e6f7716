"""Tiles that other processes make are the whole."""

import numpy as np
import pytest

import directive as dv

distributed = pytest.importorskip("distributed")


def forest(bounds, ground):
    trees = dv.scatter.poisson(bounds, 150.0, seed=1)
    trees = dv.scatter.thin(trees, dv.noise.fractal(trees.location, 3000.0, seed=1) + 0.5)
    trees = dv.scatter.vary(dv.scatter.choose_mesh(trees, {"oak": 2, "fir": 1}), scale=(1, 2))
    return ground.drape(trees.with_attributes(slope=ground.slope_at(trees)), align=0.5)


def mixed_forest(bounds, ground):
    densities = {"oak": 0.4, "log": 0.1, "fern": lambda at: ground.slope_at(at) < 25}
    sizes = {"oak": 400, "log": (500, 60), "fern": 50, "hut": (900, 700)}
    hut = dv.Instances((0, 0, 0), mesh="hut")
    return dv.scatter.populate(bounds, densities, sizes, scale=(0.8, 1.2), avoid=hut)


def test_a_cluster_gives_what_one_call_gives():
    flat = dv.Heightfield(np.zeros((101, 121)), origin=(-5000, -7000, 0))
    ground = flat.replace(heights=900 * dv.noise.fractal(flat.points(), 4000.0))
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        client = cluster.get_client()
        tiles, recipes = dv.scatter.tiles(ground.bounds, 3333.0), (forest, mixed_forest)
        made = client.gather([client.map(recipe, tiles, ground=ground) for recipe in recipes])
        client.close()
    for recipe, pieces in zip(recipes, made, strict=True):
        whole, joined = recipe(ground.bounds, ground), dv.Instances.concatenate(pieces)
        assert len(whole) > 1000
        assert joined[joined.id.argsort()] == whole[whole.id.argsort()]
