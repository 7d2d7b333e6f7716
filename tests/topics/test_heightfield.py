import inspect
import pickle

import numpy as np
import pytest

import directive as dv

from ..support.helpers import bits, cloud, peak_bytes

HILLS = dv.Heightfield(cloud(7, 9, reach=300), origin=(-400, 250, 33), spacing=(100, 50))
INSIDE = cloud(500, 2, reach=0.4999) * (800, 300) + (0, 400)
RAMP = dv.Heightfield([[0, 1000], [0, 1000]], spacing=1000)


def test_heights_are_scipys_linear_interpolation(isa):
    ndimage = pytest.importorskip("scipy.ndimage")
    columns, rows = ((INSIDE - (-400, 250)) / (100, 50)).T
    expected = 33 + ndimage.map_coordinates(HILLS.heights, [rows, columns], order=1)
    np.testing.assert_allclose(HILLS.height_at(INSIDE), expected, 0, 1e-9)


def test_samples_lie_on_the_surface_and_span_the_bounds():
    points = HILLS.points()
    assert points[2, 5].tolist() == [100, 350, 33 + HILLS.heights[2, 5]]
    np.testing.assert_allclose(HILLS.height_at(points), points[..., 2], 0, 1e-12)
    assert HILLS.bounds == ((-400, 250), (400, 550))


@pytest.mark.parametrize("spacing", [0.1, 1 / 3, 77.7])
def test_the_border_is_inside_whatever_the_rounding(spacing):
    ground = dv.Heightfield(np.ones((1009, 4)), origin=(0.7, -1e6 / 3, 0), spacing=spacing)
    assert (ground.height_at(ground.points()) == 1).all()


def test_normals_and_slopes_follow_the_heights(isa):
    dx, dy = (
        (HILLS.height_at(INSIDE + step) - HILLS.height_at(INSIDE - step)) / 2e-5
        for step in np.eye(2) * 1e-5
    )
    normals = np.stack([-dx, -dy, np.ones(500)], 1) / np.sqrt(dx**2 + dy**2 + 1)[:, None]
    np.testing.assert_allclose(HILLS.normal_at(INSIDE), normals, 0, 1e-6)
    np.testing.assert_allclose(
        HILLS.slope_at(INSIDE), np.degrees(np.arccos(normals[:, 2])), 0, 1e-4
    )


@pytest.mark.parametrize("lookup", [HILLS.height_at, HILLS.normal_at, HILLS.slope_at])
def test_outside_is_nan_unless_clamped(lookup, isa):
    beyond = [(-400.001, 300), (0, 550.001), (1e300, -1e300)]
    assert np.isnan(lookup(beyond)).all()
    on_the_border = lookup([(-400, 300), (0, 550), (400, 250)])
    assert bits(lookup(beyond, outside="clamp")) == bits(on_the_border)


def test_a_sample_that_is_not_finite_is_a_hole():
    ground = dv.Heightfield([[np.nan, 1, 1], [1, 1, 1]])
    assert np.isnan(ground.height_at([(50, 50), (150, 50)])).tolist() == [True, False]


def test_drape_keeps_the_type_and_all_but_z():
    flat = dv.Transforms([(250, 0, 7), (500, 9, 7)], (0, 30, 0), 2)
    trees = dv.Instances(flat, id=[9, 4], mesh="oak", attributes={"age": [1, 2]})
    draped = flat.replace(location=[(250, 0, 240), (500, 9, 490)])
    assert RAMP.drape(flat.location[:, :2], offset=-10).tolist() == draped.location.tolist()
    assert RAMP.drape(flat, offset=-10) == draped
    assert RAMP.drape(trees, offset=-10) == trees.replace(transforms=draped)


@pytest.mark.parametrize("align", [0.0, 0.25, 1.0])
def test_alignment_leans_by_a_share_of_the_slope(align):
    standing = dv.Transforms(HILLS.drape(INSIDE), cloud(500, 3, reach=180) * (0, 1, 0))
    up = dv.quat.rotate(HILLS.drape(standing, align=align).rotation, (0, 0, 1))
    slopes = HILLS.slope_at(INSIDE)
    np.testing.assert_allclose(dv.vector.angle_between(up, (0, 0, 1)), align * slopes, 0, 1e-5)
    to_normal = dv.vector.angle_between(up, HILLS.normal_at(INSIDE))
    np.testing.assert_allclose(to_normal, (1 - align) * slopes, 0, 1e-5)


@pytest.mark.parametrize("align", [0, 0.4, 1])
def test_without_the_old_tilt_draping_twice_is_draping_once(align):
    rocks = dv.Transforms(HILLS.points()[1:-1, 1:-1].reshape(-1, 3), (0, 33.3, 0))
    once = HILLS.drape(dv.scatter.vary(dv.Instances(rocks), tilt=40), align=align, keep_tilt=False)
    assert HILLS.drape(once, align=align, keep_tilt=False) == once
    leaning = HILLS.drape(rocks, align=0.7)
    again = HILLS.drape(leaning, align=align, keep_tilt=False)
    np.testing.assert_allclose(again.rotation, HILLS.drape(rocks, align=align).rotation, atol=1e-13)


@pytest.mark.parametrize("seed", range(20))
def test_crop_keeps_the_fewest_samples_that_cover_the_bounds(seed):
    low, high = np.sort(np.random.default_rng(seed).uniform(*HILLS.bounds, (2, 2)), axis=0)
    part = HILLS.crop((low, high))
    spare = np.array([low - part.bounds[0], part.bounds[1] - high])
    assert ((spare >= 0) & (spare < HILLS.spacing)).all()
    assert part.spacing == HILLS.spacing
    inner = part.points()
    np.testing.assert_allclose(HILLS.height_at(inner, outside="clamp"), inner[..., 2], atol=1e-9)


def test_crop_ends_with_the_terrain():
    assert HILLS.crop(HILLS.bounds) == HILLS.crop(((-1e9, -1e9), (1e9, 1e9))) == HILLS
    assert HILLS.crop([HILLS.bounds[1]] * 2).heights.shape == (2, 2)
    with pytest.raises(ValueError, match="bounds must meet"):
        HILLS.crop(((1e8, 0), (1e9, 1)))


@pytest.mark.parametrize("shape", [(2, 2), (5, 301), (127, 64)])
def test_resampled_heights_lie_on_the_surface_within_the_same_bounds(shape, isa):
    other = HILLS.resample(shape)
    assert other.heights.shape == shape
    np.testing.assert_allclose(other.bounds, HILLS.bounds, rtol=1e-15)
    samples = other.points()
    np.testing.assert_allclose(
        HILLS.height_at(samples, outside="clamp"), samples[..., 2], atol=1e-9
    )


def test_resampling_keeps_the_samples_that_coincide_even_beside_a_hole():
    holed = dv.Heightfield([[1, 2, 3], [4, np.nan, 6], [7, 8, 0.1]], spacing=0.3)
    assert holed.resample((3, 3)) == holed
    np.testing.assert_array_equal(holed.resample((7, 11)).heights[::3, ::5], holed.heights)
    with pytest.raises(ValueError, match="shape must be at least"):
        holed.resample((1, 5))


def test_flatten_makes_a_bed_with_shoulders_and_leaves_the_rest():
    ground = dv.Heightfield(cloud(600, 500, reach=300), origin=(0, 0, 40), spacing=10)
    road = dv.Spline([(0, 0, 100), (6000, 8000, 600)], point_types="linear")
    before, after = ground.points(), ground.flatten(road, 400, shoulder=300).points()[..., 2]
    across, along = abs(before[..., :2] @ (0.8, -0.6)), before[..., :2] @ (0.6, 0.8)
    t = ((across - 200) / 300).clip(0, 1)
    bed = 100 + along / 20
    np.testing.assert_allclose(after, bed + (before[..., 2] - bed) * t * t * (3 - 2 * t), 0, 1e-6)
    assert np.array_equal(after[across > 500.001], before[across > 500.001, 2])


@pytest.mark.parametrize("shape", [(2, 2), (700, 2), (3, 1031), (33, 17), (2, 512)])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kind": "perlin", "seed": -3, "ridged": True, "warp": 90.5},
        {"kind": "cellular", "seed": 2**63 + 5, "octaves": 7, "lacunarity": 2.3, "gain": 0.6},
    ],
)
@pytest.mark.parametrize(
    "place", [{}, {"origin": (-1e12 / 3, 0.1, 7), "spacing": (77.7, 1 / 3)}, {"spacing": 1e12}]
)
def test_fractal_has_the_bits_of_noise_at_the_points(shape, options, place, isa):
    flat = dv.Heightfield(np.zeros(shape), **place)
    heights = -77.7 * dv.noise.fractal(flat.points()[..., :2], 370.0, **options)
    ground = dv.Heightfield.fractal(shape, 370.0, -77.7, **place, **options)
    assert ground == flat.replace(heights=heights)
    assert bits(ground.heights) == bits(heights)
    assert not ground.heights.flags.writeable


def test_fractal_has_every_option_of_the_noise_with_its_default():
    ours = inspect.signature(dv.Heightfield.fractal).parameters
    for name, option in inspect.signature(dv.noise.fractal).parameters.items():
        assert name in ("positions", "out") or ours[name] == option


def test_fractal_needs_no_more_than_its_heights():
    assert peak_bytes(lambda: dv.Heightfield.fractal((1000, 1000), 1e4, 1.0)) < 8.1e6


def test_it_is_a_value():
    heights = np.zeros((2, 2))
    ground = dv.Heightfield(heights)
    heights += 1
    assert not ground.heights.any()
    assert pickle.loads(pickle.dumps(HILLS)) == HILLS != HILLS.replace(spacing=7)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dv.Heightfield([1, 2]), "heights must"),
        (lambda: dv.Heightfield([[1, 2]]), "heights must"),
        (lambda: dv.Heightfield.fractal((9, 1), 1, 1), "shape must be at least"),
        (lambda: dv.Heightfield.fractal(9, 1, 1), "shape must be 2 integers"),
        (lambda: dv.Heightfield.fractal((9, 9), 0, 1), "scale must"),
        (lambda: dv.Heightfield.fractal((9, 9), 1, np.inf), "amplitude must"),
        (lambda: dv.Heightfield.fractal((9, 9), 1, 1, spacing=0), "spacing must"),
        (lambda: dv.Heightfield.fractal((9, 9), 1, 1, octaves=33), "octaves must"),
        (lambda: RAMP.flatten(dv.Spline([]), 1), "at least one point"),
        (lambda: RAMP.replace(spacing=0), "spacing must"),
        (lambda: RAMP.replace(origin=(np.nan, 0, 0)), "origin must"),
        (lambda: RAMP.height_at((1, 2, 3, 4)), "points must"),
        (lambda: RAMP.height_at((1, 2), outside="wrap"), "outside must"),
        (lambda: RAMP.drape((1, 2), align=2), "align must"),
        (lambda: RAMP.flatten(dv.Spline([(0, 0, 0)]), -1), "width must"),
        (lambda: RAMP.write("a.tif"), r"must end in \.png"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
