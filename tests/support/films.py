"""Animations for the tests of their files, here and in Blender."""

import functools
import json
from pathlib import Path

import numpy as np

import directive as dv

from .helpers import ROOT, python
from .levels import LEVEL

FPS = 30
OFFICE = dv.ceiling.Ceiling(
    (5, 3), (300, 360), transform=dv.Transforms((900, -400, 280), (0, 25, 0)), light_spacing=3
)
SIGHTS = np.array([(0, 0, 0), (300, 120, 40), (-150, -200, 260)])
FLIGHT = dv.Camera.facing(
    dv.points.circle(12, 2000.0, center=(100, 50, 700)),
    (40, -30, 90),
    up=(0.1, 0.2, 1),
    fov=np.linspace(50, 90, 12),
    viewport=(800, 600),
)


@functools.cache
def office_poses():
    tiles = dv.ceiling.Simulation(OFFICE, seed=3)
    tiles.wind.send(tiles.wind.add(OFFICE.centers[0] - (0, 0, 30)), OFFICE.centers[-1])
    film = tiles.bake(20, 1 / FPS)
    return tiles.poses(film.open, film.lift)


def opened_glb(name):
    """The document, and a function from an accessor's index to its floats."""
    content = Path(name).read_bytes()
    length = int.from_bytes(content[12:16], "little")
    document = json.loads(content[20 : 20 + length])

    def floats(index):
        accessor = document["accessors"][index]
        view = document["bufferViews"][accessor["bufferView"]]
        start = 28 + length + view["byteOffset"]
        return np.frombuffer(content[start : start + view["byteLength"]], "<f4").reshape(
            accessor["count"], -1
        )

    return document, floats


def absolute(name):
    return Path(name).absolute()


def write_here(path, what):
    if what == "level":
        dv.io.write(path, LEVEL)
    elif what == "flight":
        dv.io.write_animation(path, fps=FPS, camera=FLIGHT)
    else:
        dv.io.write_animation(path, office_poses(), fps=FPS, mesh=OFFICE.mesh, meshes=OFFICE.meshes)


def write(name, what):
    """In another process, as Blender brings a USD library of its own."""
    script = "import sys, tests.support.films as films; films.write_here(*sys.argv[1:])"
    done = python("-c", script, str(absolute(name)), what, cwd=ROOT)
    assert done.returncode == 0, done.stderr
