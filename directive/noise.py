"""Seeded fractal noise, and Unreal's Perlin noise in the engine's own float32 arithmetic."""

from __future__ import annotations

from typing import Literal, overload

from . import _core
from ._model.instances import Instances, Placed, transforms_of
from ._model.transforms import Transforms, adopt_transforms, parts_of, refuse_out
from ._support.checks import seed_bits
from ._support.types import ArrayLike, FloatArray, PointsLike

__all__ = ["fractal", "offset", "perlin"]


def fractal(
    positions: PointsLike,
    scale: float,
    *,
    seed: int = 0,
    kind: Literal["perlin", "simplex", "cellular"] = "simplex",
    octaves: int = 4,
    lacunarity: float = 2.0,
    gain: float = 0.5,
    ridged: bool = False,
    warp: float = 0.0,
    out: FloatArray | None = None,
) -> FloatArray:
    """Sample seeded noise with several layers of detail, for terrain, biomes and densities.

    A value depends only on its own position and the options, so tiles of a world agree. Unlike
    `perlin`, this takes world locations as they are, and does not match any engine's noise.

    Parameters
    ----------
    positions
        Shape (..., 2) or (..., 3). The 2D pattern is not a slice of the 3D one.
    scale
        Size of the largest features, in the positions' units; positive.
    seed
        Any 64-bit integer, signed or not.
    kind
        "simplex" and "perlin" are rolling hills. "cellular" grows with the distance to the nearest
        of some scattered sites, which gives pits with sharp rims.
    octaves
        Number of layers, from 1 to 32.
    lacunarity
        How many times finer each layer is than the one before.
    gain
        How many times as strong each layer is as the one before; more is rougher.
    ridged
        Folds each layer about its middle, which becomes a sharp crest.
    warp
        Twists the pattern: each coordinate is first moved by up to this distance, by smooth noise
        of twice the scale. Try half of `scale`.

    Returns
    -------
    ndarray, shape (...)
        From -1 to 1, with a mean near 0; NaN where a position is not finite.

    Examples
    --------
    >>> fractal([(0, 0), (100, 0), (5000, 0)], scale=4000.0, seed=7).round(2).tolist()
    [-0.26, -0.35, 0.6]
    """
    return _core.noise_fractal(
        positions, scale, seed_bits(seed), kind, octaves, lacunarity, gain, ridged, warp, out
    )


def perlin(positions: PointsLike, *, out: FloatArray | None = None) -> FloatArray:
    """Sample the engine's PerlinNoise2D or PerlinNoise3D.

    As in the engine, **whole-number positions all give 0**: divide world locations by a feature
    size first. There is no seed, and the pattern repeats every 256 units.

    Parameters
    ----------
    positions
        Shape (..., 2) or (..., 3), in units of about one feature.

    Returns
    -------
    ndarray, shape (...)
        From -1 to 1; NaN where a position is not finite as a float32.

    Examples
    --------
    >>> perlin([(1.25, -3.7), (3, 4)]).round(4).tolist()
    [0.2764, 0.0]
    """
    return _core.noise_perlin(positions, out)


@overload
def offset(
    points: Placed,
    scale: float,
    amplitude: float,
    *,
    direction: ArrayLike = ...,
    shift: ArrayLike = ...,
) -> Placed: ...
@overload
def offset(
    points: ArrayLike,
    scale: float,
    amplitude: float,
    *,
    direction: ArrayLike = ...,
    shift: ArrayLike = ...,
    out: FloatArray | None = ...,
) -> FloatArray: ...
def offset(
    points: PointsLike,
    scale: float,
    amplitude: float,
    *,
    direction: ArrayLike = (0, 0, 1),
    shift: ArrayLike = (0, 0, 0),
    out: FloatArray | None = None,
) -> FloatArray | Transforms | Instances:
    """Move each point along a direction by the 3D noise at its location.

    Parameters
    ----------
    points
        World locations, shape (..., 3), in centimetres; or `Transforms` or `Instances`, which keep
        all but their locations.
    scale
        Size of the noise's features in centimetres; positive.
    amplitude
        The furthest that a point can move, in centimetres; negative inverts the pattern.
    direction
        Of any length but zero.
    shift
        Is added to each location before sampling, so that layers can differ.
    out
        May be `points` itself.

    Returns
    -------
    ndarray, shape (..., 3), or Transforms, or Instances
        A row that is not finite gives NaN.

    Examples
    --------
    >>> offset((100, 200, 0), scale=500.0, amplitude=50.0).round(2).tolist()
    [100.0, 200.0, -14.56]
    """
    if not isinstance(points, _core.Located):
        return _core.noise_offset(points, scale, amplitude, direction, shift, out)
    refuse_out(out)
    location = _core.noise_offset(points, scale, amplitude, direction, shift, None)
    _, rotation, size = parts_of(transforms_of(points))
    moved = adopt_transforms(location, rotation, size)
    return points.replace(transforms=moved) if isinstance(points, Instances) else moved
