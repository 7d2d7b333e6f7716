"""The `directive` command."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from . import _demo, io
from ._extras import MissingExtraError, require_extra
from ._progress import Progress
from ._settings import info
from ._version import VERSION
from .io._formats import FORMATS, SUFFIXES, writer_for


def _convert(options: argparse.Namespace) -> int:
    source, target = options.input, options.output
    try:
        writer_for(target, options.format)  # refuses before a long read
        with Progress() as progress:
            layout = io.read(source, progress=partial(progress.show, "reading"))
            show = partial(progress.show, "writing")
            io.write(target, layout, format=options.format, progress=show)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (ValueError, MissingExtraError) as error:
        return _fail(str(error))
    except MemoryError:
        return _fail(f"{source}: there is not enough memory to convert it")
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    counts = (
        _counted(len(layout), "instance", "instances"),
        _counted(sum(map(bool, layout._meshes.in_use().names)), "mesh", "meshes"),
        _counted(len(layout.attributes), "attribute", "attributes"),
    )
    summary, encoding = f"Wrote {target}: {', '.join(counts)}", sys.stdout.encoding or "utf-8"
    print(summary.encode(encoding, "backslashreplace").decode(encoding))
    return 0


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"


def _fail(message: str, status: int = 1) -> int:
    print("directive:", *message.splitlines(), file=sys.stderr)
    return status


def _show_info(options: argparse.Namespace) -> int:
    now = info()
    print(f"directive {now.version}")
    print(f"instruction set: {now.isa} (available: {', '.join(now.available_isas)})")
    print(f"threads: {now.threads}")
    return 0


def _run_demo(options: argparse.Namespace) -> int:
    scene = _demo.build()
    print(_demo.report(scene), end="\n\n", flush=True)
    try:
        require_extra("matplotlib")
    except MissingExtraError as error:
        print(f"No picture: {error}")
        return 0

    from ._demo_picture import draw

    picture: Path = options.output
    if not picture.suffix:
        picture = picture / _demo.PICTURE_NAME
    try:
        picture.parent.mkdir(parents=True, exist_ok=True)
        draw(scene).savefig(picture)
    except (OSError, ValueError) as error:
        print(f"directive: cannot save the picture as {picture}: {error}", file=sys.stderr)
        return 1
    print(f"Picture saved as {picture.resolve()}")
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="directive", description="Lay out game levels from Python, with Unreal's numbers."
    )
    parser.add_argument("--version", action="version", version=f"directive {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="{convert,demo,info}")

    convert = commands.add_parser(
        "convert",
        help="convert a layout from one file format to another",
        description=f"Convert a layout. The suffixes choose the formats: {', '.join(SUFFIXES)}.",
    )
    convert.add_argument("input", type=Path, metavar="IN", help="the file to read")
    convert.add_argument("output", type=Path, metavar="OUT", help="the file to write or replace")
    convert.add_argument(
        "--format",
        choices=FORMATS,
        help="of OUT: an Unreal DataTable as .csv, or EXT_mesh_gpu_instancing in a .glb",
    )
    convert.set_defaults(run=_convert)

    demo = commands.add_parser("demo", help="lay out a million points, measure and picture them")
    demo.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path(_demo.PICTURE_NAME),
        metavar="PATH",
        help="the picture's file, or a folder for it (default: %(default)s)",
    )
    demo.set_defaults(run=_run_demo)
    about = commands.add_parser("info", help="print the version, instruction set and threads")
    about.set_defaults(run=_show_info)

    options = parser.parse_args(arguments)
    status: int = options.run(options)
    return status
