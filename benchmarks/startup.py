"""How long a newcomer waits: for the import, and for a picture."""

import io
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial

import numpy as np

import directive as dv
from directive.plot._canvas import off_screen_figure

from .timing import figure, race, table

_SCRIPT = "import numpy, time; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
_STATEMENTS = (
    "import directive",
    "import directive; directive.points, directive.noise, directive.stats",
    "from directive import *",
)


def _seconds_after_numpy(statement: str) -> float:
    """In a new process, with compiled bytecode as an installed package has it."""
    variables = {name: text for name, text in os.environ.items() if "BYTECODE" not in name}
    command = [sys.executable, "-c", _SCRIPT.format(statement)]
    return float(subprocess.check_output(command, env=variables))


def startup() -> None:
    rows = (
        [f"`{statement}`", figure(1e3 * min(_seconds_after_numpy(statement) for _ in range(15)))]
        for statement in _STATEMENTS
    )
    table("Importing, ms on top of NumPy", ["Statement", "Time"], rows)


def _save(draw: Callable[..., object]) -> None:
    page = off_screen_figure(6.4, 4.8)
    draw(ax=page.subplots())
    page.savefig(io.BytesIO())


def plots() -> None:
    cloud = np.random.default_rng(0).normal(size=(1_000_000, 3))
    pictures = {
        "points": partial(dv.plot.points, cloud),
        "points with values": partial(dv.plot.points, cloud, cloud[:, 2]),
        "heightfield": partial(dv.plot.heightfield, dv.Heightfield(cloud[:, 0].reshape(1000, -1))),
    }
    best = race({name: partial(_save, draw) for name, draw in pictures.items()}, 0)
    rows = ([name, figure(seconds)] for name, seconds in best.items())
    table("A million elements to a PNG, seconds", ["Picture", "Time"], rows)
