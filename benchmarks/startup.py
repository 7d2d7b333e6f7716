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

from .timing import MILLION, figure, race, table

_SCRIPT = "import numpy, time; start = time.perf_counter(); {}; print(time.perf_counter() - start)"


def _seconds_after_numpy(statement: str) -> float:
    """In a new process, with compiled bytecode as an installed package has it."""
    variables = {name: text for name, text in os.environ.items() if "BYTECODE" not in name}
    command = [sys.executable, "-c", _SCRIPT.format(statement)]
    return float(subprocess.check_output(command, env=variables))


def _save(draw: Callable[..., object]) -> None:
    page = off_screen_figure(6.4, 4.8)
    draw(ax=page.subplots())
    page.savefig(io.BytesIO())


def startup() -> None:
    cloud = np.random.default_rng(0).normal(size=(MILLION, 3))
    picture = partial(_save, partial(dv.plot.points, cloud, cloud[:, 2]))
    seconds = {
        f"`{statement}`, after NumPy": min(_seconds_after_numpy(statement) for _ in range(15))
        for statement in ("import directive", "from directive import *")
    } | race({"a million coloured points to a PNG": picture})
    table("Starting", ["Step", "ms"], ([name, figure(1e3 * seconds[name])] for name in seconds))
