"""The commands `convert` and `plot`."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

from .. import io, plot
from .._model.heightfield import Heightfield
from .._model.instances import Instances, meshes_of
from .._model.level import Level, as_level, contents_of
from .._support.files import replacing, require_replaceable
from .._support.words import counted
from ..io._formats import TABLES, writer_for
from .arguments import HEIGHTMAP_OPTIONS, TABLE_OPTIONS, chosen
from .console import Progress
from .files import read, saving_map


def convert(options: argparse.Namespace) -> None:
    writer_for(options.output, options.format, options.decimals)  # refuses before a long read
    require_replaceable(options.output)
    with Progress() as progress:
        content = read_input(options, progress)
        if options.output.suffix.lower() in TABLES:
            content = as_level("IN", content).instances
        show = partial(progress.show, "writing")
        io.write(
            options.output, content, format=options.format, progress=show, decimals=options.decimals
        )
    _say_written(options.output, content)


def picture(options: argparse.Namespace) -> None:
    # Not with_suffix: level.png may well be the heightmap that goes with level.csv.
    target = options.output or options.input.with_name(f"{options.input.name}.png")
    of_map = heightmap_options(options)
    if options.heightmap and target.exists() and target.samefile(options.heightmap):
        raise ValueError(f"{target} is the heightmap; choose another name for the picture")
    with Progress() as progress:
        content = read_input(options, progress)
        level = as_level("FILE", content)
        if options.heightmap:
            level = level.replace(ground=Heightfield.read(options.heightmap, **of_map))
        if target.suffix.lower() == ".html":
            with replacing(target) as draft:
                plot.orbit(level, by=options.by).write_html(draft)
        else:
            with saving_map(target, options.input.name) as ax:
                if isinstance(content, Level):
                    plot.level(level, by=options.by, ax=ax)
                else:
                    plot.instances(content, by=options.by, ax=ax)
                    if level.ground is not None:
                        plot.heightfield(level.ground, ax=ax).images[-1].set_alpha(0.5)
    _say_written(target, content)


def heightmap_options(options: argparse.Namespace) -> dict[str, Any]:
    of_map = chosen(options, HEIGHTMAP_OPTIONS)
    if of_map and not options.heightmap:
        raise ValueError(f"--{min(of_map).replace('_', '-')} is for a --heightmap; give one")
    return of_map


def read_input(options: argparse.Namespace, progress: Progress) -> Level | Instances:
    of_table = chosen(options, TABLE_OPTIONS)
    if "columns" in of_table:
        of_table["columns"] = dict(of_table["columns"])
    return read(options.input, progress, **of_table)


def _say_written(path: Path, content: Level | Instances) -> None:
    if isinstance(content, Level):
        print(f"Wrote {path}: {contents_of(content)}")
        return
    meshes = sum(map(bool, meshes_of(content).in_use().names))
    counts = (len(content), meshes, len(content.attributes)), ("instance", "mesh", "attribute")
    print(f"Wrote {path}: {', '.join(map(counted, *counts))}")
