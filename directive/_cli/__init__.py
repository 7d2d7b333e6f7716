"""The `directive` command."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .. import io, plot
from .._model.heightfield import Heightfield
from .._model.instances import Instances, meshes_of
from .._support.extras import MissingExtraError
from .._support.files import replacing, require_replaceable
from .._support.settings import info
from ..io._formats import writer_for
from ..plot._canvas import off_screen_figure, plain
from . import demo
from .arguments import HEIGHTMAP_OPTIONS, chosen, parser
from .console import Progress, say, silence_closed_stderr


def _read(options: argparse.Namespace, progress: Progress) -> Instances:
    return io.read(
        options.input,
        progress=partial(progress.show, "reading"),
        encoding=options.encoding,
        columns=options.columns and dict(options.columns),
    )


def _convert(options: argparse.Namespace) -> None:
    writer_for(options.output, options.format, options.decimals)  # refuses before a long read
    require_replaceable(options.output)
    with Progress() as progress:
        layout = _read(options, progress)
        show = partial(progress.show, "writing")
        io.write(
            options.output, layout, format=options.format, progress=show, decimals=options.decimals
        )
    _say_written(options.output, layout)


def _plot(options: argparse.Namespace) -> None:
    # Not with_suffix: level.png may well be the heightmap that goes with level.csv.
    target = options.output or options.input.with_name(f"{options.input.name}.png")
    of_map = chosen(options, HEIGHTMAP_OPTIONS)
    if of_map and not options.heightmap:
        raise ValueError(f"--{min(of_map).replace('_', '-')} is for a --heightmap; give one")
    if options.heightmap and target.exists() and target.samefile(options.heightmap):
        raise ValueError(f"{target} is the heightmap; choose another name for the picture")
    with Progress() as progress:
        layout = _read(options, progress)
        ground = [Heightfield.read(options.heightmap, **of_map)] if options.heightmap else []
        with replacing(target) as draft:
            if target.suffix.lower() == ".html":
                plot.orbit(*ground, layout, by=options.by).write_html(draft)
            else:
                _draw_map(draft, options.input.name, layout, ground, options.by)
    _say_written(target, layout)


def _draw_map(
    path: Path, title: str, layout: Instances, ground: list[Heightfield], by: str | None
) -> None:
    figure = off_screen_figure(9, 7.5)
    ax = plot.instances(layout, by=by, ax=figure.subplots())
    for terrain in ground:
        plot.heightfield(terrain, ax=ax).images[-1].set_alpha(0.5)
    ax.set_title(plain(title))
    figure.savefig(path, format=path.suffix[1:].lower() or "png", bbox_inches="tight")


def _say_written(path: Path, layout: Instances) -> None:
    counts = (
        (len(layout), "instance", "instances"),
        (sum(map(bool, meshes_of(layout).in_use().names)), "mesh", "meshes"),
        (len(layout.attributes), "attribute", "attributes"),
    )
    listed = (f"{count:,} {one if count == 1 else several}" for count, one, several in counts)
    print(f"Wrote {path}: {', '.join(listed)}")


def _show_info(options: argparse.Namespace) -> None:
    now = info()
    print(f"directive {now.version}")
    print(f"instruction set: {now.isa} (available: {', '.join(now.available_isas)})")
    print(f"threads: {now.threads}")


def _demo(options: argparse.Namespace) -> None:
    demo.run(options.folder)


def _fail(message: str, status: int = 1) -> int:
    say(message)
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    silence_closed_stderr()
    options = parser().parse_args(arguments)
    if hasattr(sys.stdout, "reconfigure"):  # a console may lack the letters of a file's name
        sys.stdout.reconfigure(errors="backslashreplace")
    commands = {"demo": _demo, "convert": _convert, "plot": _plot, "info": _show_info}
    try:
        commands[options.command](options)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (ValueError, MissingExtraError) as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("there is not enough memory")
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    return 0
