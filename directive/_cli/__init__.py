"""The `directive` command."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .. import io, plot
from .._model.heightfield import Heightfield
from .._model.instances import Instances, meshes_of
from .._support.extras import MissingExtraError
from .._support.files import replacing
from .._support.settings import info
from .._support.version import VERSION
from ..io._formats import FORMATS, WRITABLE, writer_for
from ..plot._canvas import off_screen_figure, plain
from . import demo
from .progress import Progress


def _read(path: Path, progress: Progress) -> Instances:
    """Warnings wait until the line of progress is gone, and then take one line each."""
    with warnings.catch_warnings(record=True) as caught, progress:
        warnings.simplefilter("always", UserWarning)
        layout = io.read(path, progress=partial(progress.show, "reading"))
    for warning in caught:
        print("directive: warning:", warning.message, file=sys.stderr)
    return layout


def _convert(options: argparse.Namespace) -> None:
    writer_for(options.output, options.format, options.decimals)  # refuses before a long read
    progress = Progress()
    layout = _read(options.input, progress)
    with progress:
        show = partial(progress.show, "writing")
        io.write(
            options.output, layout, format=options.format, progress=show, decimals=options.decimals
        )
    _say_written(options.output, layout)


def _plot(options: argparse.Namespace) -> None:
    # Not with_suffix: level.png may well be the heightmap that goes with level.csv.
    target = options.output or options.input.with_name(f"{options.input.name}.png")
    if options.heightmap and target.exists() and target.samefile(options.heightmap):
        raise ValueError(f"{target} is the heightmap; choose another name for the picture")
    layout = _read(options.input, Progress())
    ground = [Heightfield.read(options.heightmap)] if options.heightmap else []
    with replacing(target) as draft:
        if target.suffix.lower() == ".html":
            plot.orbit(*ground, layout, by=options.by).write_html(draft)
        else:
            figure = off_screen_figure(9, 7.5)
            ax = plot.instances(layout, by=options.by, ax=figure.subplots())
            for terrain in ground:
                plot.heightfield(terrain, ax=ax).images[-1].set_alpha(0.5)
            ax.set_title(plain(options.input.name))
            figure.savefig(draft, format=target.suffix[1:].lower() or "png", bbox_inches="tight")
    _say_written(target, layout)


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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="directive", description="Lay out game levels from Python, with Unreal's numbers."
    )
    parser.add_argument("--version", action="version", version=f"directive {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="{demo,convert,plot,info}")

    example = commands.add_parser("demo", help="build a level, and save it with a picture")
    example.add_argument(
        "folder",
        type=Path,
        nargs="?",
        default="directive-demo",
        metavar="FOLDER",
        help="for level.csv, level.r16 and picture.png (default: %(default)s)",
    )
    example.set_defaults(run=lambda options: demo.run(options.folder))

    convert = commands.add_parser(
        "convert",
        help="convert a layout from one file format to another",
        description=f"Convert a layout. The suffixes choose the formats: {', '.join(WRITABLE)}.",
    )
    convert.add_argument("input", type=Path, metavar="IN", help="the file to read")
    convert.add_argument("output", type=Path, metavar="OUT", help="the file to write or replace")
    convert.add_argument(
        "--format",
        choices=FORMATS,
        help="of OUT: an Unreal DataTable as .csv, or EXT_mesh_gpu_instancing in a .glb",
    )
    convert.add_argument(
        "--decimals",
        type=int,
        metavar="N",
        help="round the floats of a .csv or .json to N places (default: keep them exact)",
    )
    convert.set_defaults(run=_convert)

    picture = commands.add_parser("plot", help="picture a layout file")
    picture.add_argument("input", type=Path, metavar="FILE", help="any that convert reads")
    picture.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="a .png, .jpg, .svg or .pdf from above, or an .html in 3D (default: FILE.png)",
    )
    picture.add_argument("--by", metavar="ATTRIBUTE", help="colour by this, and not by mesh")
    picture.add_argument(
        "--heightmap",
        type=Path,
        metavar="MAP",
        help="a .png or square .r16 to draw under it, from the origin at a scale of 100",
    )
    picture.set_defaults(run=_plot)

    about = commands.add_parser("info", help="print the version, instruction set and threads")
    about.set_defaults(run=_show_info)
    return parser


def _fail(message: str, status: int = 1) -> int:
    print("directive:", *message.splitlines(), file=sys.stderr)
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if hasattr(sys.stdout, "reconfigure"):  # a console may lack the letters of a file's name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options.run(options)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (ValueError, MissingExtraError) as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("there is not enough memory")
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    return 0
