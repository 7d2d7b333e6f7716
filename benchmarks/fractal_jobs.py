"""Fractal noise beside pyfastnoisesimd, whose values differ but whose job is the same."""

from functools import partial
from typing import Any, Literal

import numpy as np

import directive as dv
from directive._support.types import FloatArray

from .job import Job
from .timing import MILLION, Call

try:
    import pyfastnoisesimd
except ImportError:  # it has no wheels, and does not build everywhere
    pyfastnoisesimd = None

Kind = Literal["perlin", "simplex", "cellular"]
KINDS: tuple[Kind, ...] = "simplex", "perlin", "cellular"
SCALE, OCTAVES = 37.0, 4


def _generators(kind: Kind) -> list[Any]:
    """The peer has no fractal cellular noise, so that takes a generator for each octave."""
    types = pyfastnoisesimd.NoiseType
    made = []
    for octave in range(OCTAVES if kind == "cellular" else 1):
        generator = pyfastnoisesimd.Noise(seed=octave, numWorkers=1)
        generator.frequency = 2**octave / SCALE
        if kind == "cellular":
            generator.noiseType = types.Cellular
            generator.cell.returnType = pyfastnoisesimd.CellularReturnType.Distance
        else:
            generator.noiseType = types.PerlinFractal if kind == "perlin" else types.SimplexFractal
            generator.fractal.octaves = OCTAVES
        made.append(generator)
    return made


def _layout(points: FloatArray) -> Any:
    """The peer takes aligned float32 columns, and always three. It gets them ready-made."""
    count, axes = points.shape
    coordinates = pyfastnoisesimd.empty_coords(count)
    coordinates[:axes, :count] = points.T
    coordinates[axes:] = coordinates[:, count:] = 0
    return coordinates


def _sum_of(generators: list[Any], coordinates: Any) -> Any:
    total = generators[0].genFromCoords(coordinates)
    for octave, generator in enumerate(generators[1:], 1):
        total += 0.5**octave * generator.genFromCoords(coordinates)
    return total


def _job(kind: Kind, axes: int) -> Job:
    points = np.random.default_rng(0).uniform(-1e4, 1e4, (MILLION, axes))
    ours = partial(dv.noise.fractal, points, SCALE, kind=kind, octaves=OCTAVES)
    peers: dict[str, Call] = {}
    if pyfastnoisesimd:
        peers["pyfastnoisesimd"] = partial(_sum_of, _generators(kind), _layout(points))
    return Job(ours, peers, (points,), tolerance=None)


def fractal_jobs() -> dict[str, Job]:
    return {f"{kind}, {axes}D": _job(kind, axes) for axes in (2, 3) for kind in KINDS}
