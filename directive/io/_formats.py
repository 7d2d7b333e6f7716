"""Which function reads or writes a file. Its module is imported on use."""

import operator
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .. import _core
from .._model.instances import Instances
from .._model.level import Level, as_level
from .._support.checks import number_within, require_choice
from .._support.progress import Report

SCENES = (".usda", ".usdc", ".usd", ".glb")
WRITABLE = (".npz", ".csv", ".json", *SCENES)
READABLE = (*WRITABLE, ".gltf", ".usdz", ".tsv", ".txt", ".xyz")
TABLES = (".csv", ".json")
READABLE_TABLES = (*TABLES, ".tsv", ".txt", ".xyz")
PLAIN_MESHES = (".obj", ".ply", ".stl")
FORMATS = {"datatable": TABLES, "gpu_instancing": (".glb",)}
MOST_DECIMALS = 30


def reader_for(
    path: Path, encoding: str | None, columns: object
) -> Callable[[Path, Report], Instances]:
    suffix = suffix_of(path, READABLE)
    if encoding is not None:
        try:
            "".encode(encoding)
        except (LookupError, ValueError):
            raise ValueError(f"encoding must name a text encoding, got {encoding!r:.80}") from None
    if suffix in READABLE_TABLES:
        from ._table import csv_read, json_read, mapping
        from ._table.encoding import read_text

        parse = json_read.read if suffix == ".json" else csv_read.read
        given = {} if columns is None else mapping.checked(columns)
        return partial(read_text, partial(parse, given=given), encoding)
    for name, value in ("encoding", encoding), ("columns", columns):
        if value is not None:
            raise ValueError(f"{path}: {name} is for tables, such as .csv, got {path.suffix}")
    if suffix == ".npz":
        from ._npz.level import read_instances as read
    elif suffix in (".glb", ".gltf"):
        from ._gltf.read import read
    else:
        from ._usd.read import read
    return read


def writer_for(
    path: Path, format: str | None, decimals: int | None
) -> Callable[[Path, Level | Instances, Report], None]:
    suffix = suffix_of(path, WRITABLE)
    if format is not None:
        require_choice("format", format, tuple(FORMATS))
        if suffix not in FORMATS[format]:
            fitting = " and ".join(FORMATS[format])
            raise ValueError(f"{path}: format {format!r} is for {fitting} files, got {path.suffix}")
    if decimals is not None:
        _core.as_count("decimals", decimals)
        decimals = operator.index(decimals)
        number_within("decimals", decimals, 0, MOST_DECIMALS)
        if suffix not in TABLES:
            raise ValueError(f"{path}: decimals is for .csv and .json files, got {path.suffix}")
    if suffix in TABLES:
        from ._table.write import write_datatable, write_json, write_plain

        write_csv = write_datatable if format == "datatable" else write_plain
        table = partial(write_csv if suffix == ".csv" else write_json, decimals=decimals)
        return lambda path, what, report: table(path, as_level("", what).instances, report)
    if suffix == ".npz":
        from ._npz.level import write as write_archive

        return write_archive
    if format == "gpu_instancing":
        from ._gltf.write import write_instanced as write
    elif suffix == ".glb":
        from ._gltf.write import write_nodes as write
    else:
        from ._usd.write import write
    return lambda path, what, report: write(path, as_level("", what), report)


def suffix_of(path: Path, suffixes: tuple[str, ...]) -> str:
    if path.suffix.lower() not in suffixes:
        *others, last = suffixes
        expected = f"{', '.join(others)} or {last}" if others else last
        raise ValueError(f"{path}: the suffix must be {expected}, got {path.suffix or 'none'}")
    return path.suffix.lower()
