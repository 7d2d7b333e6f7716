"""Writing tables: plain CSV, and Unreal's DataTables as CSV and as JSON.

Each format lists the parts of its row, and C joins them for a block of rows at a time. `csv.writer`
cannot quote as these files must: a plain cell also for a semicolon or a tab, where some
spreadsheets split it, and a DataTable's text but not its row names.
"""

import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ... import _core, vector
from ..._model.columns import Column, is_unsafe_number
from ..._model.instances import Instances, meshes_of, without_attributes
from ..._support.progress import Report, in_blocks
from ..._support.types import FloatArray
from .cells import (
    MAX_CELL,
    NAME_ATTRIBUTE,
    escape,
    escape_formula,
    has_row_names,
    may_pass_for_values,
    shown,
)
from .headers import attribute_headers

Parts: TypeAlias = list[str | Column]
"""Of a block of rows: text that each row has, and columns with a cell for each."""

_BLOCK_CELLS = 1 << 15
_OWN_CELLS = 11  # about, in a row of any of the formats
_KNOWN_TEXTS = 1 << 14  # the most whose cells are remembered
_SPREADSHEET_INTEGER = 10**15 - 1  # the largest that it keeps, with its 15 digits
_DOUBLE_INTEGER = 2**53
_NEEDS_QUOTES = re.compile('[",;\t\r\n]')
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")

_PLAIN_HEADERS = "id,mesh,x,y,z,pitch,yaw,roll,scale_x,scale_y,scale_z"
_AS_TEXT = "(Rotation=(X=%s,Y=%s,Z=%s,W=%s),Translation=(X=%s,Y=%s,Z=%s),Scale3D=(X=%s,Y=%s,Z=%s))"
_AS_OBJECT = (
    '{"Rotation":{"X":%s,"Y":%s,"Z":%s,"W":%s},'
    '"Translation":{"X":%s,"Y":%s,"Z":%s},"Scale3D":{"X":%s,"Y":%s,"Z":%s}}'
)


def write_plain(path: Path, instances: Instances, report: Report, decimals: int | None) -> None:
    attributes = instances.attributes
    integers = {name: column for name, column in attributes.items() if column.dtype == np.int64}
    large = _with_unsafe_numbers(integers, _SPREADSHEET_INTEGER)
    unclear = large | _rounded_to_integers(attributes, decimals) if len(instances) else attributes
    names = attribute_headers(attributes, unclear, datatable=False)
    header = ",".join([_PLAIN_HEADERS, *map(_plain_cell, names)])
    cells = _Cells(_plain_cell, "False", "True")

    def parts_of(rows: Instances) -> Parts:
        angles = _exact_angles(rows.transforms.rotation)
        numbers = *rows.location.T, *angles.T, *rows.transforms.scale.T
        parts = _filled("id_%s" + ",%s" * 10, rows.id, cells.of_meshes(rows), *numbers)
        for name, column in rows.attributes.items():
            parts += [",'" if name in large else ",", cells.of(column)]
        return [*parts, "\n"]

    blocks = _blocks(instances, parts_of, report, decimals, exponents=True)
    # Without a byte order mark, Excel takes UTF-8 for the local code page.
    _save_csv(path, header, instances, blocks, "utf-8")


def write_datatable(path: Path, instances: Instances, report: Report, decimals: int | None) -> None:
    _require_rotations_survive(instances, decimals)
    is_named = has_row_names(instances)
    attributes = without_attributes(instances, [NAME_ATTRIBUTE] if is_named else []).attributes
    unclear = _rounded_to_integers(attributes, decimals) | {
        name
        for name, column in attributes.items()
        if not len(column) or (column.dtype == object and may_pass_for_values(column))
    }
    names = attribute_headers(attributes, unclear, datatable=True)
    # The editor ignores the first header. Its own, ---, would be a formula to a spreadsheet.
    header = ",".join(["Name", "Transform", "Mesh", *map(_datatable_cell, names)])
    cells = _Cells(_datatable_cell, "False", "True")

    def parts_of(rows: Instances) -> Parts:
        parts = cells.of_row_names(rows, "Row_%s", is_named)
        parts += _filled(f',"{_AS_TEXT}",%s', *_transform_numbers(rows), cells.of_meshes(rows))
        for name in attributes:
            parts += [",", cells.of(rows.attributes[name])]
        return [*parts, "\n"]

    blocks = _blocks(instances, parts_of, report, decimals, exponents=False)
    _save_csv(path, header, instances, blocks, "utf-16-le")


def write_json(path: Path, instances: Instances, report: Report, decimals: int | None) -> None:
    _require_rotations_survive(instances, decimals)
    is_named = has_row_names(instances)
    attributes = without_attributes(instances, [NAME_ATTRIBUTE] if is_named else []).attributes
    unsafe = _with_unsafe_numbers(attributes, _DOUBLE_INTEGER)
    unclear = unsafe | _rounded_to_integers(attributes, decimals)
    keys = [json.dumps(key) for key in attribute_headers(attributes, unclear, datatable=True)]
    cells = _Cells(json.dumps, "false", "true")

    def parts_of(rows: Instances) -> Parts:
        parts = [',\n{"Name":', *cells.of_row_names(rows, '"Row_%s"', is_named)]
        parts += _filled(f',"Transform":{_AS_OBJECT}', *_transform_numbers(rows))
        parts += [',"Mesh":', cells.of_meshes(rows)]
        for name, key in zip(attributes, keys, strict=True):
            column = cells.of(rows.attributes[name])
            parts += [f',{key}:"', column, '"'] if name in unsafe else [f",{key}:", column]
        return [*parts, "}"]

    blocks = _blocks(instances, parts_of, report, decimals, exponents=False)
    with path.open("wb") as file:
        file.write(b"[" + next(blocks, b"").removeprefix(b","))
        file.writelines(blocks)
        file.write(b"\n]\n")


class _Cells:
    """Turns text and booleans into what stands for them in a file. C writes the numbers."""

    def __init__(self, as_cell: Callable[[str], str], false: str, true: str) -> None:
        self._as_cell = lru_cache(_KNOWN_TEXTS)(as_cell)
        self._truths = np.array([false, true], object)

    def of(self, column: Column) -> Column:
        if column.dtype == object:
            return np.array(list(map(self._as_cell, column.tolist())), object)
        return self._truths[column.astype(np.int64)] if column.dtype == bool else column

    def of_meshes(self, rows: Instances) -> Column:
        names, codes = meshes_of(rows)
        used, places = np.unique(codes, return_inverse=True)
        return self.of(np.array([names[code] for code in used.tolist()], object))[places]

    def of_row_names(self, rows: Instances, numbered: str, is_named: bool) -> Parts:
        """A row without a name of its own gets `numbered`, filled with its id."""
        if not is_named:
            return _filled(numbered, rows.id)
        pairs = zip(rows.attributes[NAME_ATTRIBUTE].tolist(), rows.id.tolist(), strict=True)
        names = [self._as_cell(name) if name else numbered % number for name, number in pairs]
        return [np.array(names, object)]


def _filled(template: str, *columns: Column) -> Parts:
    """The template's text, with a column in place of each %s."""
    first, *others = template.split("%s")
    parts: Parts = [first]
    for column, text in zip(columns, others, strict=True):
        parts += [column, text]
    return [part for part in parts if len(part)]


def _transform_numbers(rows: Instances) -> list[Column]:
    return [*rows.transforms.rotation.T, *rows.location.T, *rows.transforms.scale.T]


def _blocks(
    instances: Instances,
    parts_of: Callable[[Instances], Parts],
    report: Report,
    decimals: int | None,
    *,
    exponents: bool,
) -> Iterator[bytes]:
    """The rows as UTF-8. Without `decimals`, a float has the fewest digits that read back as it."""
    step = _BLOCK_CELLS // (_OWN_CELLS + len(instances.attributes))
    for block in in_blocks(len(instances), step, report):
        rows = instances[block]
        yield _core.table_text(len(rows), parts_of(rows), decimals, exponents)


def _save_csv(
    path: Path, header: str, instances: Instances, blocks: Iterable[bytes], unicode: str
) -> None:
    """As ASCII if the text allows, and otherwise as `unicode` with a byte order mark."""
    texts = [column for column in instances.attributes.values() if column.dtype == object]
    every_text = itertools.chain([header], meshes_of(instances).in_use().names, *texts)
    is_ascii = all(map(str.isascii, every_text))
    if not is_ascii and unicode != "utf-8":
        blocks = (block.decode().encode(unicode) for block in blocks)
    start = f"{header}\n".encode() if is_ascii else f"\N{BYTE ORDER MARK}{header}\n".encode(unicode)
    with path.open("wb") as file:
        file.write(start)
        file.writelines(blocks)


def _with_unsafe_numbers(attributes: Mapping[str, Column], largest: int) -> set[str]:
    return {name for name, column in attributes.items() if is_unsafe_number(column, largest).any()}


def _rounded_to_integers(attributes: Mapping[str, Column], decimals: int | None) -> set[str]:
    """The floats, if no point will show that they are."""
    return {name for name, each in attributes.items() if decimals == 0 and each.dtype.kind == "f"}


def _require_rotations_survive(instances: Instances, decimals: int | None) -> None:
    """Fewer than two places leave most quaternions too far from unit length to be read."""
    if decimals is None or decimals >= 2:
        return
    for first in range(0, len(instances), _BLOCK_CELLS):
        rotation = instances.transforms.rotation[first : first + _BLOCK_CELLS]
        is_ruined = (np.abs(rotation.round(decimals) - rotation) > 0.005).any(axis=1)
        if is_ruined.any():
            raise ValueError(
                f"decimals={decimals} would ruin the quaternion of row {first + is_ruined.argmax()}"
                "; give 2 or more, or write a plain .csv, which holds angles"
            )


def _plain_cell(text: str) -> str:
    cell = _require_csv_cell(escape(text))
    return _quoted(cell) if _NEEDS_QUOTES.search(cell) else cell


def _datatable_cell(text: str) -> str:
    return _quoted(_require_csv_cell(escape_formula(text)))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _require_csv_cell(text: str) -> str:
    if len(text) > MAX_CELL:
        cause = f"is over the limit of {MAX_CELL:,} characters a cell"
    elif unwritable := _UNWRITABLE.search(text):
        cause = f"has the character {unwritable[0]!r}, which CSV cannot hold"
    else:
        return text
    raise ValueError(f"the text {shown(text)} {cause}; write .json or .npz")


def _exact_angles(quaternions: FloatArray) -> FloatArray:
    """Pitch, yaw and roll to 12 decimals, even near the poles, where the engine's rule snaps.

    As complex numbers, (w + y, z - x) points at half of yaw + roll, and (w - y, z + x) at half of
    yaw - roll. Each vanishes at the pole where its angle has no meaning, so nothing cancels.
    """
    x, y, z, w = quaternions.T
    low, half_sum = _polar(w + y, z - x)
    high, half_difference = _polar(w - y, z + x)
    half_sum = np.where(low < 1e-15, half_difference, half_sum)
    half_difference = np.where(high < 1e-15, half_sum, half_difference)
    pitch = 2 * _polar(low, high)[1] - 90
    angles = np.stack([pitch, half_sum + half_difference, half_sum - half_difference], axis=1)
    angles = np.rint(angles * 1e12)
    angles[angles <= -180e12] += 360e12
    angles[angles > 180e12] -= 360e12
    return angles / 1e12 + 0.0  # never -0


def _polar(x: FloatArray, y: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Length, and angle in degrees. NumPy's hypot and arctan2 differ from machine to machine."""
    points = np.stack([x, y, np.zeros_like(x)], axis=1)
    return np.sqrt(x * x + y * y), vector.signed_angle((1, 0, 0), points)
