import itertools

import numpy as np
import pytest

import directive as dv
from directive.noise import fractal

from ..reference import fractal_twin
from ..support.helpers import assert_refused, bits, cloud

KINDS = "perlin", "simplex", "cellular"
every_field = pytest.mark.parametrize(("kind", "axes"), list(itertools.product(KINDS, (2, 3))))
OPTIONS = [
    {},
    {"octaves": 1, "seed": 2**64 - 1},
    {"octaves": 1, "ridged": True},
    {"octaves": 3, "ridged": True, "lacunarity": 2.7, "gain": 1.3, "seed": -5},
    {"octaves": 2, "warp": -20.0, "seed": 8898},
]


def correlation(a, b):
    return abs(np.corrcoef(a, b)[0, 1])


def line(start, length, count, axes):
    direction = np.array([0.8, 0.6] if axes == 2 else [0.64, 0.6, 0.48])
    return start + np.linspace(0, length, count)[:, None] * direction


@every_field
@pytest.mark.parametrize("options", OPTIONS)
def test_it_matches_the_twin(kind, axes, options):
    points = np.vstack([cloud(256, axes), cloud(128, axes, reach=1e9)])
    expected = fractal_twin.fractal(points, 37.0, kind=kind, **options)
    np.testing.assert_allclose(fractal(points, 37.0, kind=kind, **options), expected, 0, 1e-5)


@pytest.mark.once
@pytest.mark.parametrize("axes", [2, 3])
def test_cellular_noise_finds_the_rare_sites_of_far_cells(axes, isa):
    points = cloud(60_000, axes)
    expected = fractal_twin.fractal(points, 37.0, kind="cellular", octaves=1)
    np.testing.assert_allclose(fractal(points, 37.0, kind="cellular", octaves=1), expected, 0, 1e-5)


@every_field
def test_the_measures_of_a_layer_are_those_of_a_sample(kind, axes):
    values = fractal_twin.layer(cloud(8000, axes), kind, 1)
    most, *moments = fractal_twin.MEASURES[kind, axes]
    assert 0.6 * most < abs(values).max() <= most
    sampled = values.mean(), values.std(), abs(values).mean(), abs(values).std()
    np.testing.assert_allclose(sampled, moments, 0, 0.04 * values.std())


@every_field
@pytest.mark.parametrize("options", [*OPTIONS, {"octaves": 32, "gain": 1.0, "lacunarity": 1.1}])
def test_values_fill_the_range_and_stay_in_it(kind, axes, options):
    values = fractal(cloud(50_000, axes), 37.0, kind=kind, **options)
    assert -1 <= values.min() < -0.85
    assert 0.85 < values.max() <= 1
    assert abs(values.mean()) < 0.1
    assert 0.39 < values.std() < 0.51
    assert (abs(values) == 1).mean() < 1e-3


@every_field
@pytest.mark.parametrize("start", [-0.4, -20, 2.0**18 - 20, 2.0**31, 1e9, -1e12])
def test_it_is_continuous_and_detailed_everywhere(kind, axes, start):
    values = fractal(line(start, 40, 40_000, axes), 1.0, kind=kind, octaves=1)
    assert abs(np.diff(values)).max() < 0.015
    assert np.ptp(values) > 1.2
    assert (np.diff(values) != 0).mean() > 0.98


@every_field
def test_there_is_no_seam_between_blocks_of_cells(kind, axes):
    """A lattice coordinate of 2^18 is where the far arithmetic starts. Halving finds any jump."""
    low = cloud(200, axes, reach=1e6)
    high = -low
    for _ in range(36):
        middle = (low + high) / 2
        a, b, c = fractal(np.stack([low, middle, high]), 1.0, kind=kind, octaves=1)
        left = (abs(a - b) > abs(b - c))[:, None]
        low, high = np.where(left, low, middle), np.where(left, middle, high)
    a, c = fractal(np.stack([low, high]), 1.0, kind=kind, octaves=1)
    assert abs(a - c).max() < 1e-3


@every_field
@pytest.mark.parametrize("scale", [1, 100])
def test_whole_number_positions_vary(kind, axes, scale):
    grid = dv.points.grid((40, 40), scale, centered=False)[:, :axes].astype(int)
    assert fractal(grid, scale, kind=kind, octaves=1).std() > 0.35


@every_field
@pytest.mark.parametrize("period", [256, 289, 2**16, 2**19, 2**32])
def test_it_does_not_repeat(kind, axes, period):
    points = np.vstack([(0.25, 2.5, 4.75), cloud(5000, 3)])[:, :axes]
    here = fractal(points, 1.0, kind=kind, octaves=1)
    for step in *np.eye(axes), 1:
        there = fractal(points + period * step, 1.0, kind=kind, octaves=1)
        assert here[0] != there[0]
        assert correlation(here, there) < 0.06


@every_field
def test_every_bit_of_the_seed_gives_an_unrelated_pattern(kind, axes):
    points = cloud(5000, axes)
    seeds = [0, *(1 << bit for bit in range(64))]
    related = np.corrcoef([fractal(points, 37.0, kind=kind, seed=seed) for seed in seeds])
    assert abs(related - np.eye(65)).max() < 0.07


def test_a_negative_seed_is_its_twos_complement():
    points = cloud(9, 2)
    assert bits(fractal(points, 9, seed=np.int64(-1))) == bits(fractal(points, 9, seed=2**64 - 1))


@every_field
def test_octaves_are_unrelated(kind, axes):
    """With the greatest gain, the last octave is all that shows."""
    points = cloud(5000, axes)
    layers = [fractal(points, 37, kind=kind, octaves=n, lacunarity=1, gain=1000) for n in (1, 2, 3)]
    assert abs(np.corrcoef(layers) - np.eye(3)).max() < 0.06


@pytest.mark.parametrize("kind", ["perlin", "simplex"])
@pytest.mark.parametrize("axes", [2, 3])
def test_the_hash_leaves_no_peak_in_the_spectrum(kind, axes):
    """The powers of a random field are exponential: of 65,536, the greatest is about 11 means."""
    grid = dv.points.grid((256, 256), 1.0)[:, :axes] * 7.3
    power = abs(np.fft.fft2(fractal(grid, 1.0, kind=kind, octaves=1).reshape(256, 256))) ** 2
    assert power.max() < 25 * power.mean()


@every_field
def test_a_value_does_not_depend_on_its_company(kind, axes, isa):
    points = cloud(1000, axes) * np.logspace(-2, 5, 1000)[:, None]
    options = {"kind": kind, "warp": 1e5}
    whole = fractal(points, 37.0, **options)
    assert [fractal(point, 37.0, **options) for point in points] == whole.tolist()
    points[::3, -1] = np.resize([np.nan, 1e308, -np.inf], 334)
    mixed = fractal(points, 37.0, **options)
    assert bits(mixed[1::3]) == bits(whole[1::3])
    assert (np.isnan(mixed) == ~np.isfinite(points).all(axis=1)).all()


@every_field
@pytest.mark.parametrize("scale", [1e-100, 1e308])
@pytest.mark.parametrize(("lacunarity", "gain"), [(1000, 1000), (1e-300, 0), (2, 1e-300)])
def test_extremes_stay_in_range(kind, axes, scale, lacunarity, gain):
    points = cloud(309, axes, reach=1) * np.logspace(0, 308, 309)[:, None]
    options = {"kind": kind, "octaves": 32, "lacunarity": lacunarity, "gain": gain, "warp": 1e100}
    assert (abs(fractal(points, scale, **options)) <= 1).all()


def test_leading_axes_are_kept():
    assert fractal(cloud(4, 5, 2), 9).shape == (4, 5)
    assert fractal(np.empty((0, 3)), 9).shape == (0,)
    assert isinstance(fractal((1, 2), 9), np.float64)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        *(("positions", value, ValueError) for value in (1.5, [1.5], np.zeros((2, 4)))),
        ("positions", "here", TypeError),
        *(("scale", value, ValueError) for value in (0, -1, np.nan, np.inf, 1e-101)),
        *(("seed", value, ValueError) for value in (2**64, -(2**63) - 1)),
        *(("seed", value, TypeError) for value in (1.5, None, True)),
        ("kind", "worley", ValueError),
        ("kind", 1, TypeError),
        *(("octaves", value, ValueError) for value in (0, -1, 33, 476, 2**70)),
        ("octaves", 2.5, TypeError),
        *(("lacunarity", value, ValueError) for value in (0, -2, 1001, np.nan)),
        *(("gain", value, ValueError) for value in (-0.5, 1001, np.nan)),
        ("ridged", "yes", TypeError),
        *(("warp", value, ValueError) for value in (np.inf, np.nan, -1e101)),
        ("out", np.empty(4), ValueError),
        ("out", np.empty(3, np.float32), TypeError),
    ],
)
def test_bad_arguments_are_named(name, value, error):
    points = cloud(3, 2)
    arguments = {"positions": points, "scale": 9.0, name: value}
    assert_refused(error, lambda: fractal(**arguments), f"^{name} must", [points])
