"""The command `view`."""

import argparse
import contextlib
import sys
import time
import webbrowser

from .. import review
from .._model.heightfield import Heightfield
from .._model.level import as_level
from .._model.mesh import Mesh
from .._support.extras import require_extra
from .._viewport import view
from ..io._formats import PLAIN_MESHES
from .arguments import chosen
from .console import Progress
from .files import read
from .layouts import heightmap_options, read_input


def run(options: argparse.Namespace) -> None:
    require_extra("viser")  # before a long read
    if options.port is not None and not options.live:
        raise ValueError("--port is for --live; give that too")
    with Progress() as progress:
        things = _things(options, progress)
    with view(*things, live=options.live, **chosen(options, ("by", "samples", "port"))) as shown:
        for note in shown.notes:
            print(note)
        if shown.url:
            with contextlib.suppress(KeyboardInterrupt):
                print(f"Serving {shown.url} until Ctrl-C", flush=True)
                _open(shown.url)
                while True:
                    time.sleep(0.5)  # a signal that another thread takes ends no sleep
        else:
            page = options.output or options.input.with_name(f"{options.input.name}.html")
            print(f"Wrote {shown.write_html(page)}")
            if not options.output:
                _open(page.resolve().as_uri())


def _things(options: argparse.Namespace, progress: Progress) -> list[object]:
    of_map = heightmap_options(options)
    ground = Heightfield.read(options.heightmap, **of_map) if options.heightmap else None
    if options.input.suffix.lower() in PLAIN_MESHES:
        if options.check or options.diff:
            raise ValueError(f"--check and --diff are for instances, and {options.input} is a mesh")
        return [Mesh.read(options.input), ground]
    level = as_level("FILE", read_input(options, progress))
    changes = review.diff(read(options.diff, progress), level) if options.diff else None
    level = level.replace(ground=ground or level.ground)
    return [level, review.check(level) if options.check else None, changes]


def _open(address: str) -> None:
    """Not in a pipeline, where nobody is looking."""
    if sys.stdout.isatty():
        webbrowser.open(address)
