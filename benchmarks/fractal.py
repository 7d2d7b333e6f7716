"""Fractal noise beside pyfastnoisesimd, whose values differ but whose job is the same."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

import numpy as np

import directive as dv
from directive._support.types import FloatArray

from .numpy_peers import pieces
from .timing import Call, figure, race, table

try:
    import pyfastnoisesimd
except ImportError:  # it has no wheels, and does not build everywhere
    pyfastnoisesimd = None

Kind = Literal["perlin", "simplex", "cellular"]
KINDS: tuple[Kind, ...] = "simplex", "perlin", "cellular"
COUNT, SCALE, OCTAVES = 1_000_000, 37.0, 4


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
    """The peer takes aligned float32 columns, and always three."""
    count, axes = points.shape
    coordinates = pyfastnoisesimd.empty_coords(count)
    coordinates[:axes, :count] = points.T
    coordinates[axes:] = coordinates[:, count:] = 0
    return coordinates


def _bare(generators: list[Any], coordinates: Any) -> Any:
    total = generators[0].genFromCoords(coordinates)
    for octave, generator in enumerate(generators[1:], 1):
        total += 0.5**octave * generator.genFromCoords(coordinates)
    return total


def _converted(generators: list[Any], points: FloatArray) -> FloatArray:
    out = np.empty(len(points))
    for piece in pieces(len(points)):
        out[piece] = _bare(generators, _layout(points[piece]))[: piece.stop - piece.start]
    return out


def _rows() -> Iterator[list[str]]:
    for axes in 2, 3:
        points = np.random.default_rng(0).uniform(-1e4, 1e4, (COUNT, axes))
        for kind in KINDS:
            ours = partial(dv.noise.fractal, scale=SCALE, kind=kind, octaves=OCTAVES)
            calls: dict[str, Call] = {"directive": partial(ours, points)}
            if pyfastnoisesimd:
                generators = _generators(kind)
                calls["converted"] = partial(_converted, generators, points)
                calls["bare"] = partial(_bare, generators, _layout(points))
            best = race(calls, 1)
            seconds = best.pop("directive")
            peers = [f"{figure(each * 1e3)} ({figure(each / seconds)}×)" for each in best.values()]
            yield [f"{kind}, {axes}D", figure(seconds * 1e3), *peers]


def fractal() -> None:
    header = ["Kind", "directive"]
    if pyfastnoisesimd:
        peer = f"pyfastnoisesimd ({pyfastnoisesimd.extension.SIMD_LEVEL})"
        header += [peer, "The same, without conversion"]
    table(f"Fractal noise: a million float64 points, {OCTAVES} octaves, ms", header, _rows())
