import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import directive as dv
from directive.scatter import overlaps, prune

from ..reference import footprints_twin as twin
from ..support.helpers import cloud, peak_bytes

SIZES = {"moss": 3.0, "bush": 30.0, "oak": 300.0, "log": (400, 4), "hut": (60, 90)}


def jumble(count, seed, reach=1500.0, at=0.0):
    """Leaning, mirrored and stretched, with a mesh that takes no room."""
    rng = np.random.default_rng(seed)
    scale = rng.uniform(0.5, 1.5, (count, 3)) * rng.choice([-1, 1], (count, 3))
    rotation = rng.uniform(-1, 1, (count, 3)) * (60, 180, 180)
    meshes = rng.choice([*SIZES, "ghost"], count, p=(0.4, 0.25, 0.02, 0.13, 0.15, 0.05))
    places = np.round(cloud(count, 3, seed=seed, reach=reach) * 64) / 64 + at
    ids = rng.permutation(10 * count + 1)[:count]
    return dv.Instances(dv.Transforms(places, rotation, scale), mesh=meshes.tolist(), id=ids)


def row_of(*places, mesh="a", **options):
    return dv.Instances(dv.Transforms([(x, y, 0) for x, y in places], **options), mesh=mesh)


@pytest.mark.parametrize("count", [0, 1, 2, 15, 16, 17, 255, 256, 257, 700])
def test_pairs_are_shapelys(count, isa):
    pytest.importorskip("shapely")
    rows = jumble(count, count, reach=60 * count**0.5)
    found = overlaps(rows, SIZES)
    assert found.dtype == np.int64
    assert_array_equal(found, twin.overlaps(rows, SIZES))
    assert count < 99 or len(found) > count / 2


@given(st.integers(0, 999), st.integers(1, 400), st.sampled_from([1, 100, 1e6]))
def test_discs_of_any_spread_of_sizes_match_brute_force(seed, count, spread):
    radii = spread ** np.random.default_rng(seed).uniform(0, 1, count) ** 4 * 20
    rows = dv.Instances(dv.Transforms(cloud(count, 3, seed=seed, reach=900), scale=radii[:, None]))
    assert_array_equal(overlaps(rows, {"": 1}), twin.disc_overlaps(rows.location, radii))


@pytest.mark.parametrize("at", [2.0**30, -(2.0**45)])
def test_far_from_the_origin_nothing_changes(at):
    here, there = jumble(2000, 1), jumble(2000, 1, at=at)
    assert_array_equal(overlaps(there, SIZES), overlaps(here, SIZES))
    assert_array_equal(prune(there, SIZES).id, prune(here, SIZES).id)


def test_outliers_at_every_scale_change_nothing():
    rows = jumble(2000, 2)
    far = row_of(*((2.0**power, -(2.0**power)) for power in range(20, 1024, 17)), mesh="oak")
    both = dv.Instances.concatenate([rows, far])
    assert_array_equal(overlaps(both, SIZES), overlaps(rows, SIZES))


@pytest.mark.parametrize(
    ("a", "b", "apart"),
    [(3, 2, (3, 4)), ((4, 2), (6, 2), (5, 0)), ((4, 2), (2, 2), (3, 2)), ((4, 2), 5, (5, 5))],
)
def test_touching_is_no_overlap(a, b, apart):
    sizes, meshes = {"a": a, "b": b}, ["a", "b"]
    assert not len(overlaps(row_of((0, 0), apart, mesh=meshes), sizes))
    assert len(overlaps(row_of((0, 0), np.multiply(apart, 1 - 1e-15), mesh=meshes), sizes))


@pytest.mark.parametrize("yaw", [30, 45, 90, 123.4, 180])
def test_a_turned_row_of_touching_boxes_has_no_overlap(yaw):
    def row(step):
        places = dv.points.grid((40, 1), step, rotation=(0, yaw, 0))
        return dv.Instances(dv.Transforms(places, (0, yaw, 0)), mesh="a")

    assert not len(overlaps(row(100.0), {"a": (100, 50)}))
    assert len(overlaps(row(100 - 1e-8), {"a": (100, 50)})) == 39


def test_a_box_that_stands_on_end_keeps_its_yaw():
    rows = row_of((0, 0), (0, 90), (90, 0), mesh=["a", "b", "b"], rotation=(90, 90, 0))
    assert overlaps(rows, {"a": (200, 20), "b": 1}).tolist() == [[0, 1]]


def test_what_is_not_finite_or_has_no_area_takes_no_room():
    places = [(0, 0, 0), (np.nan, 0, 0), (0, np.inf, 0), (0, 0, 0), (0, 0, 0), (0, 0, np.nan)]
    scales = np.array([1, 1, 1, 0, np.nan, 1])[:, None]
    rows = dv.Instances(dv.Transforms(places, scale=scales), mesh="a")
    for size in 5, (5, 5):
        assert overlaps(rows, {"a": size}).tolist() == [[0, 5]]
        assert prune(rows, {"a": size}, rank=np.arange(6)).id.tolist() == [1, 2, 3, 4, 5]
    assert not len(overlaps(rows, {"a": 0}))
    assert not len(overlaps(rows, {"a": (5, 0)}))


@given(st.integers(0, 999), st.integers(0, 600), st.sampled_from([1, 2**33, 2**53]))
def test_pruning_takes_rows_by_falling_rank(seed, count, step):
    rows = jumble(count, seed, reach=700)
    rank = (np.random.default_rng(seed).permutation(count) - count // 2) * step
    kept = twin.greedy(count, overlaps(rows, SIZES), np.argsort(-rank).tolist())
    assert prune(rows, SIZES, rank=rank) == rows[np.array(kept, int)]


@pytest.mark.parametrize("step", [0, 1, 2**62])
def test_among_equals_nothing_goes_without_a_reason(step):
    rows = jumble(3000, 3)
    rank = (np.arange(3000) % 3 - 1) * step
    stays = np.isin(rows.id, prune(rows, SIZES, rank=rank).id)
    pairs = overlaps(rows, SIZES)
    assert not stays[pairs].all(axis=1).any()
    winner, loser = np.concatenate([pairs, pairs[:, ::-1]]).T
    beaten = loser[stays[winner] & (rank[winner] >= rank[loser])]
    assert_array_equal(np.unique(beaten), np.flatnonzero(~stays))


def test_the_order_of_rows_plays_no_part_and_the_seed_does():
    rows, order = jumble(3000, 4), np.random.default_rng(0).permutation(3000)
    kept = set(prune(rows, SIZES).id)
    assert set(prune(rows[order], SIZES).id) == kept
    assert set(prune(rows, SIZES, seed=1).id) != kept
    moved = np.sort(order[overlaps(rows[order], SIZES)], axis=1)
    assert_array_equal(np.unique(moved, axis=0), overlaps(rows, SIZES))


def test_a_long_chain_is_settled_to_its_end():
    chain = row_of(*((1.5 * i, 0) for i in range(20_001)))
    assert prune(chain, {"a": 1}, rank=np.arange(20_001)) == chain[::2]


def test_what_is_to_be_avoided_always_wins():
    rows, huts = jumble(2000, 5), row_of((0, 0), (20, 0), (500, 500), mesh="oak")
    pairs = overlaps(dv.Instances.concatenate([huts, rows]), SIZES)
    touched = pairs[(pairs[:, 0] < 3) & (pairs[:, 1] >= 3), 1] - 3
    assert len(touched) > 99
    expected = prune(rows[~np.isin(np.arange(2000), touched)], SIZES)
    assert prune(rows, SIZES, avoid=huts, rank=99) == expected
    assert prune(rows, SIZES, avoid=[huts[:1], huts[1:]]) == expected


@pytest.mark.parametrize("size", [5, (5, 9)])
@pytest.mark.parametrize("jitter", [0, 1])
def test_a_million_in_one_spot(size, jitter):
    crowd = dv.Instances(cloud(10**6, 3, reach=jitter), mesh="a")
    with pytest.raises(ValueError, match=r"pairs .*set_size_limit"):
        overlaps(crowd, {"a": size})
    assert len(prune(crowd, {"a": size})) == 1


def test_too_many_pairs_are_refused_before_they_are_stored():
    star = dv.scatter.vary(dv.Instances(cloud(3000, 3, reach=9), mesh="log"))
    dv.set_size_limit(10**6)

    def refused():
        with pytest.raises(ValueError, match="set_size_limit"):
            overlaps(star, SIZES)

    assert peak_bytes(refused) < 10**6


@pytest.mark.parametrize(
    ("footprints", "error", "message"),
    [
        ({"a": -1}, ValueError, r"footprints\['a'\] must be from 0"),
        ({"a": (1, -1)}, ValueError, r"footprints\['a'\] must be from 0"),
        ({"a": np.nan}, ValueError, r"footprints\['a'\] must be"),
        ({"unused": (1, 2, 3)}, ValueError, r"'unused'\] must be a radius or \(length, width\)"),
        ({"a": "wide"}, TypeError, r"footprints\['a'\]"),
        (5.0, TypeError, "footprints must map"),
    ],
)
def test_bad_footprints_are_named(footprints, error, message):
    for function in overlaps, prune:
        with pytest.raises(error, match=message):
            function(row_of((0, 0)), footprints)


def test_bad_ranks_are_named():
    rows = row_of((0, 0), (1, 0), (2, 0))
    with pytest.raises(ValueError, match="rank must be one for all or one for each of 3"):
        prune(rows, {}, rank=[1, 2])
    with pytest.raises(TypeError, match="rank must hold integers"):
        prune(rows, {}, rank=0.5)
    with pytest.raises(ValueError, match=r"rank\[1\] must be within int64"):
        prune(rows, {}, rank=[0, 1e19, 0])
