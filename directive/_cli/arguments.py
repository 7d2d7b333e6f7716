"""The command line. A flag has the name of the Python option that it stands for."""

import argparse
import contextlib
import re
from argparse import SUPPRESS
from typing import Any

from .._support.files import as_path
from .._support.version import VERSION
from ..io._formats import FORMATS, READABLE, WRITABLE

TABLE_OPTIONS = ("columns", "encoding")
HEIGHTMAP_OPTIONS = (
    *("z_scale", "shape", "origin", "spacing", "channel"),
    *("height_range", "no_data", "sample_type", "byte_order"),
)

_LEVEL = "a level's .npz, or any layout that convert reads"


def parser() -> argparse.ArgumentParser:
    whole = argparse.ArgumentParser(
        prog="directive", description="Lay out game levels from Python, with Unreal's numbers."
    )
    whole.add_argument("--version", action="version", version=f"directive {VERSION}")
    commands = whole.add_subparsers(
        dest="command", required=True, metavar="{demo,check,diff,export,convert,plot,view,info}"
    )
    _add_demo(commands.add_parser("demo", help="build a level, and save it with a picture"))
    _add_check(commands.add_parser("check", help="find what floats, overlaps or is in the way"))
    _add_diff(commands.add_parser("diff", help="say what changed between two levels"))
    _add_export(commands.add_parser("export", help="write a level as a folder for Unreal"))
    _add_convert(
        commands.add_parser("convert", help="convert a layout or a level to another file format")
    )
    _add_plot(commands.add_parser("plot", help="picture a layout or a level"))
    _add_view(commands.add_parser("view", help="see a level in 3D, in a browser"))
    commands.add_parser("info", help="print the version, instruction set and threads")
    return whole


def chosen(options: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    """Those that were given, so that Python's defaults hold for the rest."""
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def with_flags(message: str) -> str:
    """A message names Python's options. Add how the shell spells them."""
    flags = [
        "--columns NAME=COLUMN,..." if name == "columns" else f"--{name.replace('_', '-')}"
        for name in TABLE_OPTIONS + HEIGHTMAP_OPTIONS
        if f" {name}=" in message
    ]
    return f"{message} (in the shell: {', '.join(flags)})" if flags else message


def _add_demo(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "folder",
        type=as_path,
        nargs="?",
        default="directive-demo",
        metavar="FOLDER",
        help="for the level, its picture and its files for Unreal (default: %(default)s)",
    )


def _add_check(command: argparse.ArgumentParser) -> None:
    command.description = "Check a level. Exits with 0 if clean, 1 for faults and 2 for trouble."
    add = command.add_argument
    add("level", type=as_path, metavar="LEVEL", help=_LEVEL)
    add("--tolerance", type=float, metavar="CM", help="for heights (default: 5)")
    add(
        "--clearance",
        type=_clearance,
        action="append",
        metavar="SPLINE=CM",
        help="how far footprints must keep from a spline; may be repeated",
    )
    add(
        "--ungrounded",
        action="append",
        metavar="MESH",
        help="one that is never floating, buried or flooded; may be repeated",
    )
    _add_report_options(command)


def _add_diff(command: argparse.ArgumentParser) -> None:
    command.description = "Compare levels. Exits with 0 if the same, 1 if not and 2 for trouble."
    add = command.add_argument
    add("old", type=as_path, metavar="OLD", help=f"{_LEVEL}; /dev/null is an empty one")
    add("new", type=as_path, metavar="NEW", help="the same")
    add("--tolerance", type=float, metavar="CM", help="what counts as no move (default: 0.01)")
    _add_report_options(command)


def _add_report_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--json", action="store_true", help="print all of it as JSON, and not a summary")
    add("--plot", type=as_path, metavar="PICTURE", help="draw a map: a .png, .jpg, .svg or .pdf")


def _add_export(command: argparse.ArgumentParser) -> None:
    command.description = "Write a heightmap, and a script for Unreal's editor. See its README.txt."
    add = command.add_argument
    add("level", type=as_path, metavar="LEVEL", help=_LEVEL)
    add("folder", type=as_path, metavar="FOLDER")
    add(
        "--assets",
        type=_asset,
        action="append",
        metavar="MESH=PATH",
        help="as in oak=/Game/Trees/SM_Oak; may be repeated (default: /Game/Meshes/SM_oak)",
    )
    add("--cell-size", type=float, metavar="CM", help="of each actor's square (default: 25600)")
    add("--foliage", action="append", metavar="MESH", help="add it as foliage; may be repeated")
    add("--name", help="by which the script knows its earlier work (default: the folder's)")
    add(
        "--custom-data",
        action="append",
        metavar="ATTRIBUTE",
        help="give it to the instances' materials; may be repeated",
    )
    add("--water-material", metavar="PATH", help="for the water's planes")


def _add_convert(command: argparse.ArgumentParser) -> None:
    command.description = "Convert a layout. The suffixes choose the formats."
    command.add_argument("input", type=as_path, metavar="IN", help=", ".join(READABLE))
    command.add_argument("output", type=as_path, metavar="OUT", help=", ".join(WRITABLE))
    command.add_argument(
        "--format",
        choices=FORMATS,
        help="of OUT: an Unreal DataTable as .csv, or EXT_mesh_gpu_instancing in a .glb",
    )
    command.add_argument(
        "--decimals",
        type=int,
        metavar="N",
        help="round the floats of a .csv or .json to N places (default: keep them exact)",
    )
    _add_table_options(command)


def _add_plot(command: argparse.ArgumentParser) -> None:
    command.add_argument("input", type=as_path, metavar="FILE", help="any that convert reads")
    command.add_argument(
        "-o",
        "--output",
        type=as_path,
        metavar="OUT",
        help="a .png, .jpg, .svg or .pdf from above, or an .html in 3D (default: FILE.png)",
    )
    command.add_argument("--by", metavar="ATTRIBUTE", help="colour by this, and not by mesh")
    _add_table_options(command)
    _add_heightmap_options(command)

    # Abbreviations that scripts may use, and that the flags above would make ambiguous.
    add = command.add_argument
    add("--hei", "--heig", "--heigh", "--height", dest="heightmap", type=as_path, help=SUPPRESS)
    add("--o", dest="output", type=as_path, help=SUPPRESS)
    add("--b", dest="by", help=SUPPRESS)


def _add_view(command: argparse.ArgumentParser) -> None:
    command.description = "Save a page that needs no network. From a terminal, it is also opened."
    add = command.add_argument
    add("input", type=as_path, metavar="FILE", help=f"{_LEVEL}; or an .obj, .ply or .stl")
    add = command.add_mutually_exclusive_group().add_argument
    add("-o", "--output", type=as_path, metavar="OUT", help="only save it (default: FILE.html)")
    add("--live", action="store_true", help="serve it until Ctrl-C, so that clicks show rows")
    add = command.add_argument
    add("--port", type=int, help="of 127.0.0.1, with --live (default: any that is free)")
    add("--by", metavar="ATTRIBUTE", help="colour by this, and not by mesh")
    add("--check", action="store_true", help="mark what the command check finds")
    add("--diff", type=as_path, metavar="OLD", help="mark what has changed since that file")
    add("--samples", type=int, metavar="N", help="thin terrain to N by N samples (default: 512)")
    _add_table_options(command)
    _add_heightmap_options(command)


def _add_heightmap_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group(
        "a heightmap, with the options of Heightfield.read"
    ).add_argument
    add("--heightmap", type=as_path, metavar="MAP", help="an image or raw file to draw under it")
    add("--z-scale", type=float, metavar="Z", help="the landscape's Z scale (default: 100)")
    add("--spacing", type=_numbers, metavar="X[,Y]", help="its X and Y scale (default: 100)")
    add("--origin", type=_numbers, metavar="X,Y,Z", help="its location, as in --origin=-900,0,0")
    add("--shape", type=_shape, metavar="ROWS,COLUMNS", help="of a raw file that is not square")
    add("--sample-type", metavar="TYPE", help="of a raw file, such as uint8 or float32")
    add("--byte-order", choices=("little", "big"), help="of a raw file")
    add("--channel", metavar="NAME", help="the one that holds the heights, such as R")
    add("--height-range", type=_numbers, metavar="LOW,HIGH", help="the cm of black and of white")
    add("--no-data", type=float, metavar="SAMPLE", help="what marks a hole")


def _add_table_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("reading a table").add_argument
    add(
        "--columns",
        type=_columns,
        action="extend",
        metavar="NAME=COLUMN,...",
        help="which is which, by header or by position from 0, as in x=east,y=north,z=2; "
        "z= says that there is none",
    )
    add("--encoding", metavar="NAME", help="such as cp1251 (default: Unicode or Windows-1252)")


def _columns(text: str) -> list[tuple[str, str | int | None]]:
    pairs = []
    for pair in re.split(r",(?=\s*\w+\s*=)", text):  # a header may hold commas too
        name, sign, column = map(str.strip, pair.partition("="))
        if not sign:
            raise argparse.ArgumentTypeError(f"expected the like of x=east,y=1, got {text!r}")
        pairs.append((name, int(column) if column.isdecimal() else column or None))
    return pairs


def _clearance(text: str) -> tuple[str, float]:
    name, sign, width = text.rpartition("=")
    with contextlib.suppress(ValueError):
        if sign:
            return name, float(width)
    raise argparse.ArgumentTypeError(f"expected the like of road=300, got {text!r}")


def _asset(text: str) -> tuple[str, str]:
    mesh, sign, path = text.rpartition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"expected the like of oak=/Game/SM_Oak, got {text!r}")
    return mesh, path


def _numbers(text: str) -> float | list[float]:
    try:
        numbers = [float(word) for word in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers and commas, got {text!r}") from None
    return numbers if len(numbers) > 1 else numbers[0]


def _shape(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)[,x] *(\d+)", text)):
        raise argparse.ArgumentTypeError(f"expected the like of 505,1009, got {text!r}")
    return int(match[1]), int(match[2])
