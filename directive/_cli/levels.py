"""The commands `check`, `diff` and `export`."""

import argparse
import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .. import plot, review
from .._model.instances import Instances
from .._model.level import Level, as_level, contents_of
from ..hosts import unreal
from .arguments import chosen
from .console import Progress
from .files import read, saving_map


def check(options: argparse.Namespace) -> bool:
    """Whether the level is clean."""
    rules = chosen(options, ("tolerance", "ungrounded"))
    with Progress() as progress:
        level, show = read(options.level, progress), partial(progress.show, "checking")
        found = review.check(level, clearance=dict(options.clearance or ()), progress=show, **rules)
    _report(found, options, options.level, partial(plot.findings, level, found))
    return found.ok


def diff(options: argparse.Namespace) -> bool:
    """Whether the levels are the same."""
    with Progress() as progress:
        old, new = (_version(path, progress) for path in (options.old, options.new))
        found = review.diff(old, new, **chosen(options, ("tolerance",)))
    _report(found, options, options.new, partial(plot.changes, new, found))
    return found.same


def export(options: argparse.Namespace) -> None:
    given = chosen(options, ("cell_size", "foliage", "name", "custom_data", "water_material"))
    with Progress() as progress:
        level = as_level("LEVEL", read(options.level, progress))
        assets, show = dict(options.assets or ()), partial(progress.show, "writing")
        unreal.export(level, options.folder, assets=assets, progress=show, **given)
    print(f"Wrote {options.folder}: {contents_of(level)}")
    print(f"The steps in Unreal are in {options.folder / 'README.txt'}")


def _version(path: Path, progress: Progress) -> Level | Instances:
    """git gives /dev/null for a file that was added or deleted, on Windows too."""
    return Level() if path.as_posix() in ("/dev/null", os.devnull) else read(path, progress)


def _report(
    found: review.Findings | review.Changes,
    options: argparse.Namespace,
    file: Path,
    draw: Callable[..., object],
) -> None:
    print(json.dumps(found.to_dict()) if options.json else found, flush=True)
    if options.plot:
        with Progress(), saving_map(options.plot, file.name) as ax:
            draw(ax=ax)
