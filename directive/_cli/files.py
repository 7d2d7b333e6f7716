"""What the commands read, and the maps that they save."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import io
from .._model.instances import Instances
from .._model.level import Level
from .._support.files import replacing
from ..plot._canvas import off_screen_figure, plain
from .console import Progress

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def read(path: Path, progress: Progress, **of_table: Any) -> Level | Instances:
    """A level, if the file holds more than instances."""
    show = partial(progress.show, "reading")
    if path.suffix.lower() != ".npz" or of_table:
        return io.read(path, progress=show, **of_table)
    level = Level.read(path, progress=show)
    others = level.splines, level.meshes, level.footprints, level.ground, level.water
    return level if any(others) else level.instances


@contextmanager
def saving_map(path: Path, title: str) -> Iterator[Axes]:
    """Yield axes to draw on."""
    figure = off_screen_figure(9, 7.5)
    with replacing(path) as draft:
        yield (ax := figure.subplots())
        ax.set_title(plain(title))
        figure.savefig(draft, format=path.suffix[1:].lower() or "png", bbox_inches="tight")
