"""Masks, against SciPy, brute force and sums written out."""

import pickle

import numpy as np
import pytest

import directive as dv

from ..support.helpers import cloud

BOX = (0, 0), (100, 100)
SHAPES = [(2, 2), (2, 70), (33, 3), (17, 16), (90, 131)]


def spaced(values, spacing=(1, 1)):
    rows, columns = np.shape(values)
    return dv.Mask(values, ((0, 0), np.multiply((columns - 1, rows - 1), spacing)))


def noise(shape, seed=0):
    return np.random.default_rng(seed).random(shape)


@pytest.fixture
def ndimage():
    return pytest.importorskip("scipy.ndimage")


def test_a_mask_is_a_value():
    given = np.array([[0, np.nan], [np.inf, 1]])
    mask = dv.Mask(given, ((100, 0, 7), (0, 100, 9)))
    given[0, 0] = 5
    assert (mask.values[0, 0], mask.bounds) == (0, BOX)
    assert pickle.loads(pickle.dumps(mask)) == mask == mask.replace()
    assert mask != mask.replace(bounds=((0, 0), (100, 101)))
    assert mask != mask.replace(values=given)
    assert repr(mask) == "<Mask of 2 rows by 2 columns, (0, 0) to (100, 100)>"
    for each in mask, mask.blur(50.0), mask.distance():
        assert not each.values.flags.writeable


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dv.Mask(np.eye(2), ((0, 0), (0, 5))), "bounds must have an area"),
        (lambda: dv.Mask(np.eye(2), ((0, 5), (9, 5))), "bounds must have an area"),
        (lambda: dv.Mask(np.eye(2), ((0, 0), (np.nan, 5))), "bounds"),
        (lambda: dv.Mask(np.eye(2), ((-1e308, 0), (1e308, 5))), "bounds"),
        (lambda: dv.Mask([[1, 2]], BOX), "values must have shape"),
        (lambda: spaced(np.eye(2)).blur(-1.0), "sigma"),
        (lambda: spaced(np.eye(2)).blur(np.nan), "sigma"),
        (lambda: spaced(np.eye(2)).blur(np.inf), "sigma"),
        (lambda: spaced(np.eye(2)).at((0, 0), outside="wrap"), "outside"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_lookups_are_bilinear(ndimage):
    mask, points = dv.Mask(noise((7, 12)), ((-9e3, -5e3), (2e3, 7e3))), cloud(999, 2)
    columns, rows = ((points - mask.bounds[0]) / (1000, 2000)).T
    clamped = ndimage.map_coordinates(mask.values, [rows, columns], order=1, mode="nearest")
    within = (rows >= 0) & (rows <= 6) & (columns >= 0) & (columns <= 11)
    np.testing.assert_allclose(mask.at(points, outside="clamp"), clamped, 0, 1e-14)
    np.testing.assert_allclose(mask.at(points), clamped * within, 0, 1e-14)
    np.testing.assert_allclose(mask.at(points, outside=7), np.where(within, clamped, 7), 0, 1e-14)


def test_the_corners_are_inside_however_the_spacing_rounds():
    for side in range(2, 60):
        mask = dv.Mask(noise((side, side)), ((0.1, -0.7), (1000.3, 77.7)))
        assert mask.at(mask.bounds).tolist() == [mask.values[0, 0], mask.values[-1, -1]]


def test_samples_that_are_not_finite_count_only_where_they_have_weight():
    mask = spaced([[1, np.inf, 3, np.nan, 5]] * 2)
    found = mask.at([(x, 0.3) for x in (0, 0.5, 1, 1.5, 2, 2.5, 4, np.nan)])
    np.testing.assert_array_equal(found, [1, np.inf, np.inf, np.inf, 3, np.nan, 5, np.nan])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sigma", [1e-300, 0.1, 0.7, 4, 8])
def test_a_narrow_blur_is_scipys(ndimage, shape, sigma):
    values = noise(shape)
    wanted = ndimage.gaussian_filter(values, (sigma / 2.5, sigma))
    np.testing.assert_allclose(spaced(values, (1, 2.5)).blur(sigma).values, wanted, 0, 1e-14)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sigma", [8.01, 13.3, 50, 400])
def test_a_wide_blur_is_a_gaussian_that_is_not_cut_off(ndimage, shape, sigma):
    for values in noise(shape), np.eye(*shape), np.tri(*shape):
        wanted = ndimage.gaussian_filter(values, (2 * sigma, sigma), truncate=7)
        np.testing.assert_allclose(spaced(values, (1, 0.5)).blur(sigma).values, wanted, 0, 2e-8)


def test_the_widest_blur_is_the_mean_and_the_narrowest_nothing():
    mask = spaced(noise((40, 50)), (1e-9, 1e-9))
    np.testing.assert_allclose(mask.blur(1e308).values, mask.values.mean(), 0, 1e-8)
    assert mask.blur(0) == mask


@pytest.mark.parametrize("sigma", [3.3, 11.1])
def test_plateaus_stay_exactly_level(sigma):
    values = np.tile(np.arange(400) >= 200, (20, 1))
    blurred = spaced(values).blur(sigma).values
    assert (blurred[:, :100] == 0).all()
    assert (blurred[:, 300:] == 1).all()
    assert (blurred.min(), blurred.max()) == (0, 1)


def test_a_blur_leaves_out_what_is_not_finite(ndimage):
    values = noise((30, 40))
    values[5:9, 7:20], values[20, 30] = np.nan, np.inf
    known = np.isfinite(values)
    sums, weights = (
        ndimage.gaussian_filter(x, 2) for x in (np.where(known, values, 0), 1.0 * known)
    )
    wanted = np.where(known, sums / weights, values)
    np.testing.assert_allclose(spaced(values).blur(2).values, wanted, 0, 1e-14)


@pytest.mark.parametrize("shape", [*SHAPES, (5, 1100)])
@pytest.mark.parametrize("share", [0, 0.002, 0.05, 0.6])
def test_distances_are_scipys(ndimage, shape, share):
    is_set = noise(shape) < share
    is_set[-1, shape[1] // 3] = True
    wanted = ndimage.distance_transform_edt(~is_set)
    np.testing.assert_array_equal(spaced(is_set, (100, 100)).distance().values, 100 * wanted)


@pytest.mark.parametrize("spacing", [(3.3, 7.1), (100, 0.01), (0.7, 900)])
def test_distances_with_unequal_spacing_are_those_of_brute_force(spacing):
    is_set = noise((37, 45), 3) < 0.02
    places = np.stack(np.meshgrid(range(45), range(37)), axis=-1) * spacing
    wanted = np.linalg.norm(places[:, :, None] - places[is_set], axis=-1).min(axis=-1)
    np.testing.assert_allclose(spaced(is_set, spacing).distance().values, wanted, 1e-13)


def test_a_half_or_more_is_set():
    row = [np.nan, 0.4999, 0.5, -np.inf, 0, 0, np.inf]
    assert spaced([row] * 2).distance().values[0].tolist() == [2, 1, 0, 1, 2, 1, 0]


def test_a_mask_of_zeros_is_infinitely_far_away():
    far = dv.Mask(np.zeros((5, 9)), BOX).distance()
    assert (far.values == np.inf).all()
    assert (far.at(cloud(99, 2, reach=100), outside="clamp") == np.inf).all()
    assert far.blur(30.0) == far


def test_a_mask_is_a_density_that_ends_at_its_bounds():
    trees = dv.scatter.poisson(((-50, 0), (100, 100)), 1.0)
    kept = dv.scatter.thin(trees, dv.Mask([[0, 1], [0, 1]], BOX), seed=3)
    assert kept == dv.scatter.thin(trees, trees.location[:, 0] / 100, seed=3)
    assert 0 < len(kept) < len(trees)
