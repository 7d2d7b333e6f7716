"""Writing Unreal's DataTables, as CSV and as JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, repeat
from pathlib import Path

import numpy as np

from ..._model.columns import Column
from ..._model.instances import Instances
from .._progress import Report
from .cells import KINDS, float_cells, guard_formula, may_pass_for_values
from .headers import attribute_headers
from .row_names import split_row_names
from .writing import csv_cells, in_blocks, quoted, require_csv_cell, spell_texts

_AS_TEXT = "(Rotation=(X=%s,Y=%s,Z=%s,W=%s),Translation=(X=%s,Y=%s,Z=%s),Scale3D=(X=%s,Y=%s,Z=%s))"
_AS_OBJECT = (
    '{"Rotation":{"X":%s,"Y":%s,"Z":%s,"W":%s},'
    '"Translation":{"X":%s,"Y":%s,"Z":%s},"Scale3D":{"X":%s,"Y":%s,"Z":%s}}'
)


def write_csv(path: Path, instances: Instances, report: Report) -> None:
    instances, row_names = _named(instances, _text_cell, "Row_{}")
    unclear = {
        name
        for name, column in instances.attributes.items()
        if not len(column) or (column.dtype == object and may_pass_for_values(column.tolist()))
    }
    # The editor ignores the first header. Its own, ---, would be a formula to a spreadsheet.
    names = map(_text_cell, _attribute_headers(instances, unclear))
    header = ",".join(["Name", "Transform", "Mesh", *names])
    row = f'%s,"{_AS_TEXT}",%s{",%s" * len(instances.attributes)}\n'
    texts = spell_texts(instances, _text_cell)
    is_ascii = header.isascii() and all(map(str.isascii, [*texts, *row_names]))
    names_left = iter(row_names)
    with path.open("w", encoding="ascii" if is_ascii else "utf-16-le", newline="") as file:
        file.write(f"{header}\n" if is_ascii else f"\N{BYTE ORDER MARK}{header}\n")
        for block in in_blocks(instances, report):
            cells = [csv_cells(each, texts, exponents=False) for each in block.attributes.values()]
            file.write("".join(_rows(row, names_left, block, texts, cells)))


def write_json(path: Path, instances: Instances, report: Report) -> None:
    instances, row_names = _named(instances, json.dumps, '"Row_{}"')
    names_left = iter(row_names)
    as_strings = {name for name, column in instances.attributes.items() if _exceeds_json(column)}
    keys = [json.dumps(key).replace("%", "%%") for key in _attribute_headers(instances, as_strings)]
    members = "".join(f",{key}:%s" for key in keys)
    row = f'\n{{"Name":%s,"Transform":{_AS_OBJECT},"Mesh":%s{members}}}'
    texts = spell_texts(instances, json.dumps)
    with path.open("w", encoding="ascii", newline="") as file:
        file.write("[")
        for number, block in enumerate(in_blocks(instances, report)):
            cells = [
                _json_cells(column, texts, name in as_strings)
                for name, column in block.attributes.items()
            ]
            file.write("," * (number > 0) + ",".join(_rows(row, names_left, block, texts, cells)))
        file.write("\n]\n")


def _named(
    instances: Instances, spell: Callable[[str], str], numbered: str
) -> tuple[Instances, list[str]]:
    """The rows, and the cell of each one's name."""
    instances, own = split_row_names(instances)
    pairs = zip(instances.id.tolist(), own or repeat(""), strict=False)
    return instances, [spell(name) if name else numbered.format(number) for number, name in pairs]


def _attribute_headers(instances: Instances, unclear: set[str]) -> list[str]:
    kinds = {name: KINDS[column.dtype.kind] for name, column in instances.attributes.items()}
    return attribute_headers(kinds, unclear, datatable=True)


def _text_cell(text: str) -> str:
    return quoted(require_csv_cell(guard_formula(text)))


def _rows(
    template: str,
    names: Iterator[str],
    block: Instances,
    texts: dict[str, str],
    attributes: Sequence[Iterable[str]],
) -> Iterator[str]:
    parts = block.transforms.rotation, block.transforms.location, block.transforms.scale
    numbers = [float_cells(column, exponents=False) for part in parts for column in part.T]
    columns = islice(names, len(block)), *numbers, csv_cells(block.mesh, texts), *attributes
    return map(template.__mod__, zip(*columns, strict=True))


def _exceeds_json(column: Column) -> bool:
    """JSON's numbers are finite, and most of its readers hold them as doubles."""
    if column.dtype.kind == "i":
        return bool(((column > 2**53) | (column < -(2**53))).any())
    return column.dtype.kind == "f" and not np.isfinite(column).all()


def _json_cells(column: Column, texts: dict[str, str], as_strings: bool) -> Iterable[str]:
    cells = csv_cells(column, texts, exponents=False)
    if as_strings:
        return map(quoted, cells)
    return map(str.lower, cells) if column.dtype == bool else cells
