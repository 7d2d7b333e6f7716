"""Which function reads or writes a file. Its module is imported on use."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, cast

from .._model.instances import Instances
from .._support.checks import require_choice

Report: TypeAlias = Callable[[float], None]
"""Is told the fraction done."""
Reader: TypeAlias = Callable[[Path, Report], Instances]
Writer: TypeAlias = Callable[[Path, Instances, Report], None]

FORMATS = ("datatable", "gpu_instancing")


class _Suffix(NamedTuple):
    reader: str
    writers: dict[str | None, str]  # by `format`


_USD = _Suffix("_usd.read.read", {None: "_usd.write.write"})
SUFFIXES = {
    ".npz": _Suffix("_npz.read", {None: "_npz.write"}),
    ".csv": _Suffix(
        "_table.csv.read", {None: "_table.csv.write", "datatable": "_table.datatable.write_csv"}
    ),
    ".json": _Suffix(
        "_table.json_read.read",
        {None: "_table.datatable.write_json", "datatable": "_table.datatable.write_json"},
    ),
    ".usda": _USD,
    ".usdc": _USD,
    ".usd": _USD,
    ".glb": _Suffix(
        "_gltf.read.read",
        {None: "_gltf.write.write_nodes", "gpu_instancing": "_gltf.write.write_instanced"},
    ),
}


def reader_for(path: Path) -> Reader:
    return cast(Reader, _load(_suffix_of(path).reader))


def writer_for(path: Path, format: str | None) -> Writer:
    writers = _suffix_of(path).writers
    if format is not None:
        require_choice("format", format, FORMATS)
    if format not in writers:
        fitting = " and ".join(name for name, each in SUFFIXES.items() if format in each.writers)
        raise ValueError(f"{path}: format {format!r} is for {fitting} files, got {path.suffix}")
    return cast(Writer, _load(writers[format]))


def _suffix_of(path: Path) -> _Suffix:
    if path.suffix.lower() not in SUFFIXES:
        *others, last = SUFFIXES
        got = path.suffix or "none"
        raise ValueError(f"{path}: the suffix must be {', '.join(others)} or {last}, got {got}")
    return SUFFIXES[path.suffix.lower()]


def _load(name: str) -> Any:
    module, function = name.rsplit(".", 1)
    return getattr(import_module(f".{module}", __package__), function)
