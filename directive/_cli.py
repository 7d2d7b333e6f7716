"""The `directive` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import _demo
from ._extras import MissingExtraError, require_extra
from ._settings import info
from ._version import VERSION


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
    commands = parser.add_subparsers(required=True, metavar="{demo,info}")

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
