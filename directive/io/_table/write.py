"""Writing tables: plain CSV, and Unreal's DataTables as CSV and as JSON.

Each row fills a template. `csv.writer` cannot quote as these files must: a plain cell also for a
semicolon or a tab, where some spreadsheets split it, and a DataTable's text but not its row names.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from ... import vector
from ..._model.columns import Column, is_unsafe_number, map_text
from ..._model.instances import Instances
from ..._support.types import FloatArray
from .._progress import Report, in_blocks
from .cells import MAX_CELL, escape, escape_formula, may_pass_for_values, shown, split_row_names
from .headers import attribute_headers

_BLOCK_CELLS = 1 << 15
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


def write_plain(path: Path, instances: Instances, report: Report) -> None:
    attributes, transforms = instances.attributes, instances.transforms
    integers = {name: column for name, column in attributes.items() if column.dtype == np.int64}
    large = _with_unsafe_numbers(integers, _SPREADSHEET_INTEGER)
    names = attribute_headers(attributes, large if len(instances) else attributes, datatable=False)
    header = ",".join([_PLAIN_HEADERS, *map(_plain_cell, names)])
    slots = ["id_%s"] + ["%s"] * 10 + ["'%s" if name in large else "%s" for name in attributes]
    pieces = np.array_split(transforms.rotation, len(instances) // _BLOCK_CELLS + 1)
    angles = np.concatenate([_exact_angles(piece) for piece in pieces])
    mesh, *others = _escaped_columns(instances, _plain_cell)
    columns = [instances.id, mesh, *transforms.location.T, *angles.T, *transforms.scale.T, *others]
    rows = _rows(",".join(slots) + "\n", columns, report, exponents=True)
    # Without a byte order mark, Excel takes UTF-8 for the local code page.
    _save_csv(path, header, columns, rows, "utf-8")


def write_datatable(path: Path, instances: Instances, report: Report) -> None:
    instances, columns = _datatable_columns(instances, _datatable_cell, "Row_{}")
    unclear = {
        name
        for name, column in instances.attributes.items()
        if not len(column) or (column.dtype == object and may_pass_for_values(column.tolist()))
    }
    names = attribute_headers(instances.attributes, unclear, datatable=True)
    # The editor ignores the first header. Its own, ---, would be a formula to a spreadsheet.
    header = ",".join(["Name", "Transform", "Mesh", *map(_datatable_cell, names)])
    rows = _rows(f'%s,"{_AS_TEXT}",%s{",%s" * len(names)}\n', columns, report, exponents=False)
    _save_csv(path, header, columns, rows, "utf-16-le")


def write_json(path: Path, instances: Instances, report: Report) -> None:
    instances, columns = _datatable_columns(instances, json.dumps, '"Row_{}"')
    columns = [np.where(each, "true", "false") if each.dtype == bool else each for each in columns]
    attributes = instances.attributes
    unsafe = _with_unsafe_numbers(attributes, _DOUBLE_INTEGER)
    keys = attribute_headers(attributes, unsafe, datatable=True)
    row = f'\n{{"Name":%s,"Transform":{_AS_OBJECT},"Mesh":%s'
    for name, key in zip(attributes, keys, strict=True):
        row += "," + json.dumps(key).replace("%", "%%") + (':"%s"' if name in unsafe else ":%s")
    with path.open("w", encoding="ascii", newline="") as file:
        file.write("[")
        separator = ""
        for block in _rows(row + "}", columns, report, exponents=False):
            file.write(separator + ",".join(block))
            separator = ","
        file.write("\n]\n")


def _datatable_columns(
    instances: Instances, as_cell: Callable[[str], str], numbered: str
) -> tuple[Instances, list[Column]]:
    """The layout without the attribute that names its rows, and the columns of its table."""
    instances, own = split_row_names(instances)
    pairs = zip(instances.id.tolist(), own, strict=True)
    names = [as_cell(name) if name else numbered.format(number) for number, name in pairs]
    transforms = instances.transforms
    numbers = *transforms.rotation.T, *transforms.location.T, *transforms.scale.T
    others = _escaped_columns(instances, as_cell)
    return instances, [np.array(names, object), *numbers, *others]


def _with_unsafe_numbers(attributes: Mapping[str, Column], largest: int) -> set[str]:
    return {name for name, column in attributes.items() if is_unsafe_number(column, largest).any()}


def _escaped_columns(instances: Instances, as_cell: Callable[[str], str]) -> list[Column]:
    """The meshes and the attributes, with their text as it will stand in the file."""
    columns = instances.mesh, *instances.attributes.values()
    return [map_text(as_cell, each.tolist()) if each.dtype == object else each for each in columns]


def _rows(
    template: str, columns: Sequence[Column], report: Report, *, exponents: bool
) -> Iterator[list[str]]:
    """The text of each row, a block at a time."""
    for block in in_blocks(len(columns[0]), _BLOCK_CELLS // len(columns), report):
        cells = [_cells(column[block], exponents) for column in columns]
        yield [template % row for row in zip(*cells, strict=True)]


def _cells(column: Column, exponents: bool) -> list[object]:
    """What `%s` prints as the cells. A float has the shortest digits that read back the same."""
    cells: list[object] = column.tolist()
    if column.dtype.kind == "f":
        if not exponents:
            size = np.abs(column)
            for row in np.flatnonzero((size >= 1e16) | ((size < 1e-4) & (size > 0))).tolist():
                cells[row] = np.format_float_positional(column[row], trim="0")
        for row in np.flatnonzero(column == -np.inf).tolist():
            cells[row] = "-1e999"  # to a spreadsheet, -inf is a formula
    return cells


def _save_csv(
    path: Path, header: str, columns: list[Column], rows: Iterable[list[str]], unicode: str
) -> None:
    """As ASCII if the text allows, and otherwise as `unicode` with a byte order mark."""
    texts = (column.tolist() for column in columns if column.dtype == object)
    is_ascii = header.isascii() and all(all(map(str.isascii, cells)) for cells in texts)
    with path.open("w", encoding="ascii" if is_ascii else unicode, newline="") as file:
        file.write(f"{header}\n" if is_ascii else f"\N{BYTE ORDER MARK}{header}\n")
        file.writelines(map("".join, rows))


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
