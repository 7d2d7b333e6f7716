import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import directive as dv
from directive.scatter import overlaps, populate

from ..reference import footprints_twin as twin
from ..support.helpers import peak_bytes

SIZES = {"oak": 500.0, "log": (600, 80), "fir": 280.0, "fern": 55.0, "hut": (700, 900)}
BOUNDS = (-9000, -7000), (11_000, 8000)
DENSITIES = {
    "oak": 0.3,
    "log": dv.Mask([[0, 0.2], [0.1, 0]], BOUNDS),
    "fir": lambda at: 0.5 + at[:, 0] / 20_000,
    "fern": 0.4,
}


def forest(bounds=BOUNDS, densities=DENSITIES, **options):
    return populate(bounds, densities, SIZES, **{"scale": (0.7, 1.3), "seed": 3} | options)


def within(plants, bounds):
    flat = plants.location[:, :2]
    return plants[((flat >= bounds[0]) & (flat < bounds[1])).all(axis=1)]


def of(plants, *meshes):
    return plants[np.isin(plants.mesh, meshes)]


WHOLE = forest()


def test_no_two_plants_overlap():
    pytest.importorskip("shapely")
    some = within(WHOLE, ((-3000, -3000), (3000, 2000)))
    assert set(some.mesh) == set(DENSITIES)
    assert not len(twin.overlaps(some, SIZES))
    assert not len(overlaps(WHOLE, SIZES))


@pytest.mark.once
@pytest.mark.parametrize("size", [1, (2, 2), (2, 0.01)])
@pytest.mark.parametrize("scale", [1, (0.05, 1)])
@pytest.mark.parametrize("at", [0, -5e11])
def test_a_full_species_does_not_overlap_itself(size, scale, at, isa):
    plants = populate(((at, at), (at + 90, at + 90)), {"a": 1}, {"a": size}, scale=scale)
    assert len(plants) > 700
    assert not len(overlaps(plants, {"a": size}))


@given(st.lists(st.floats(-7000, 8000), min_size=4, max_size=4))
def test_any_window_has_the_plants_of_the_whole_in_their_order(numbers):
    window = np.sort(np.reshape(numbers, (2, 2)), axis=0)
    assert forest(window) == within(WHOLE, window)


def test_tiles_are_the_whole():
    joined = dv.Instances.concatenate(map(forest, dv.scatter.tiles(BOUNDS, 3333.0)))
    assert joined[joined.id.argsort()] == WHOLE[WHOLE.id.argsort()]


def longest_chain(sizes, bounds):
    """A plant of each species, each of which overlaps the next, as far along X as can be found."""
    names = list(sizes)
    patterns = [populate(bounds, {name: 1}, sizes).location[:, :2] for name in names]
    chains = patterns[0][patterns[0][:, 0] < 0][:, None]
    for before, name, pattern in zip(names, names[1:], patterns[1:], strict=False):
        way = pattern - chains[:, -1:]
        overlap = np.hypot(way[..., 0], way[..., 1]) < sizes[before] + sizes[name]
        gain = np.where(overlap, way[..., 0], -np.inf)
        chains = np.concatenate([chains, pattern[gain.argmax(axis=1), None]], axis=1)
        chains = chains[overlap.any(axis=1)]
    return max(chains, key=span)


def span(chain):
    return chain[-1, 0] - chain[0, 0]


@pytest.mark.once
def test_the_margin_covers_a_chain_through_every_species():
    """The last plant is there only if the first is not."""
    sizes = dict(zip("abcdef", (3, 1, 2, 3, 1, 2), strict=True))
    strips = [((-5, y), (20, y + 1000)) for y in range(0, 50_000, 1000)]
    chain = max((longest_chain(sizes, strip) for strip in strips), key=span)
    assert span(chain) > 15  # of the 19 that the radii allow

    def only(place):
        return lambda at: (at == place).all(axis=1)

    densities = dict(zip(sizes, map(only, chain), strict=True))
    around_last = chain[-1], chain[-1] + 1e-6
    assert populate((chain[0] - 30, chain[0] + 30), densities, sizes).mesh.tolist() == list("ace")
    assert len(populate(around_last, densities, sizes)) == 0
    assert populate(around_last, densities | {"a": 0}, sizes).mesh.tolist() == ["f"]


@pytest.mark.parametrize("scale", [1, 2.5, (0.8, 1.2)])
def test_a_lone_species_fills_its_ground(scale):
    plants = populate(((0, 0), (3000, 3000)), {"a": 1}, {"a": 5}, scale=scale)
    assert len(plants) * (10 * np.mean(scale) / 3000) ** 2 > 0.58


def test_a_higher_density_only_adds_plants_in_proportion():
    shares = 0.1, 0.35, 0.8, 1, 7
    ferns = [of(forest(densities=DENSITIES | {"fern": share}), "fern") for share in shares]
    for share, some, more in zip(shares, ferns, ferns[1:], strict=False):
        assert some == more[np.isin(more.id, some.id)]
        assert len(some) / len(ferns[-1]) == pytest.approx(share, abs=0.015)


@pytest.mark.parametrize("later", [{}, {"fir": 1}, {"fern": 1, "hut": 0.5, "fir": 0.1}])
def test_a_later_species_never_changes_an_earlier_one(later):
    earlier = {name: DENSITIES[name] for name in ("oak", "log")}
    assert of(forest(densities=earlier | later), *earlier) == of(WHOLE, *earlier)


def test_a_house_removes_the_plants_under_it_and_changes_no_other():
    huts = dv.Instances(dv.Transforms([(0, 0, 0), (11_200, 0, 0)], (0, 30, 0), 2), mesh="hut")
    pairs = overlaps(dv.Instances.concatenate([huts, WHOLE]), SIZES)
    assert set(pairs[:, 0]) == {0, 1}
    assert forest(avoid=huts) == WHOLE[~np.isin(np.arange(len(WHOLE)), pairs[:, 1] - 2)]


def test_yaws_and_scales_are_spread_over_their_ranges():
    plants = forest(densities={"fir": 0.2, "fern": 1}, scale={"fern": (0.8, 1.2)})
    assert (of(plants, "fir").transforms.scale == 1).all()
    ferns = of(plants, "fern").transforms
    assert (ferns.scale == ferns.scale[:, :1]).all()
    assert not ferns.location[:, 2].any()
    assert not ferns.rotators()[:, ::2].any()
    for values, span in (ferns.scale[:, 0], (0.8, 1.2)), (ferns.rotators()[:, 1], (-180, 180)):
        counts, _ = np.histogram(values, 4, span)
        assert counts.sum() == len(ferns)
        assert_allclose(counts / len(ferns), 0.25, atol=0.06)


def test_seeds_and_names_give_other_plants():
    assert not np.isin(forest(seed=4).id, WHOLE.id).any()
    a, b = (populate(BOUNDS, {name: 1}, {name: 300}) for name in "ab")
    assert dv.scatter.distance(a, b).min() > 0


def test_a_function_gets_few_large_batches_of_points_that_it_may_change():
    shapes = []

    def density(at):
        shapes.append(at.shape)
        is_east = at[:, 0] > 0
        at[:] = 0
        return np.where(is_east, 1, np.nan)

    east, whole = (populate(((-500, -500), (500, 500)), {"a": d}, {"a": 0.5}) for d in (density, 1))
    assert east == whole[whole.location[:, 0] > 0]
    assert {width for _, width in shapes} == {2}
    assert sum(count for count, _ in shapes) == len(whole)
    assert len(whole) / len(shapes) > 100_000


@pytest.mark.once
def test_memory_goes_by_the_result_and_not_by_the_ground():
    def sparse(side):
        return lambda: populate(((0, 0), (side, side)), {"a": 1e-4, "b": 1e-4}, {"a": 1, "b": 0.5})

    assert peak_bytes(sparse(2000)) < 1.5 * peak_bytes(sparse(1000))


@pytest.mark.once
def test_plants_that_are_avoided_are_not_kept_in_memory():
    def shore(side):
        lake, sizes = (
            dv.Instances((side / 2, side / 2, 0), mesh="lake"),
            {"lake": 0.7 * side, "a": 0.5},
        )
        return lambda: populate(((0, 0), (side, side)), {"a": 1}, sizes, avoid=lake)

    dv.set_size_limit(5 * 10**7)
    assert peak_bytes(shore(1800)) < 1.5 * peak_bytes(shore(900))


def test_sizes_may_differ_a_hundredfold_in_either_order():
    sizes, bounds = {"rock": 100, "moss": 1}, ((0, 0), (700, 700))
    for densities in {"rock": 1, "moss": 1}, {"moss": 3e-5, "rock": 1}:
        plants, half = (populate(b, densities, sizes) for b in (bounds, ((0, 0), (350, 700))))
        assert set(plants.mesh) == set(sizes)
        assert not len(overlaps(plants, sizes))
        assert half == plants[plants.location[:, 0] < 350]


def test_nothing_to_grow():
    for plants in forest(densities={}), forest(densities={"oak": 0}), forest(((0, 0), (0, 9e3))):
        assert plants.location.shape == (0, 3)


def test_progress_rises_to_one():
    told = []
    assert forest(progress=told.append) == WHOLE
    assert told == sorted(set(told))
    assert len(told) > 3
    assert told[-1] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"densities": {"elm": 1}}, "footprints must have an entry for 'elm'"),
        ({"densities": {"oak": [1, 2]}}, r"densities\['oak'\] must be a number, .* shape \(2,\)"),
        ({"densities": {"oak": -1}}, r"densities\['oak'\] must be at least 0"),
        ({"densities": {"oak": lambda at: at}}, r"result of densities\['oak'\] must have shape"),
        ({"scale": (0, 1)}, "scale must be from"),
        ({"scale": {"oak": -1}}, r"scale\['oak'\] must be from"),
        ({"scale": {"aok": 2}}, "scale must name known meshes, got 'aok'"),
        ({"bounds": ((0, 0), (1e9, 1e9))}, "plants of 'oak' .*set_size_limit"),
        ({"bounds": ((1e15, 0), (1e15 + 9, 9))}, "bounds must lie within"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        forest(**options)


def test_a_species_must_take_up_room():
    with pytest.raises(ValueError, match=r"footprints\['a'\] must be at least"):
        populate(BOUNDS, {"a": 1}, {"a": (5, 0)})


def test_a_result_that_outgrows_the_limit_is_refused():
    dv.set_size_limit(2 * 10**7)
    with pytest.raises(ValueError, match=r"the plants would .*set_size_limit"):
        populate(((0, 0), (2000, 2000)), {"a": lambda at: 1}, {"a": 0.5})
