"""Instances as pandas' DataFrames, with the headers that a CSV has."""

from typing import Any

import numpy as np

from ..._model.columns import Column
from ..._model.instances import Instances
from ..._model.transforms import Transforms
from ..._support.extras import require_extra
from ..._support.limits import require_room, within_limit
from ..._support.warn import warn
from .cells import CellError, read_ids
from .headers import (
    ANGLES,
    LOCATION,
    PARTS,
    QUATERNION,
    SCALE,
    Heading,
    attribute_headers,
    read_heading,
)
from .table import DEFAULTS, assemble


def write(instances: Instances, angles: bool) -> Any:
    pandas, poses, attributes = require_extra("pandas"), instances.transforms, instances.attributes
    require_room("the table", (len(instances), 12 + len(attributes)))
    names, turns = (ANGLES, poses.rotators()) if angles else (QUATERNION, poses.rotation)
    numbers = *poses.location.T, *turns.T, *poses.scale.T
    columns = {"id": instances.id, "mesh": instances.mesh}
    columns |= zip(LOCATION + names + SCALE, numbers, strict=True)
    headers = attribute_headers(attributes, (), datatable=False)
    columns |= zip(headers, attributes.values(), strict=True)
    # Text stays Python's own, as Arrow's strings cannot hold all of it.
    series = [pandas.Series(each, dtype=each.dtype, copy=True) for each in columns.values()]
    table = pandas.concat(series, axis=1)
    table.columns = pandas.Index(columns, object)
    return table


def read(table: Any) -> Instances:
    if not isinstance(table, require_extra("pandas").DataFrame):
        raise TypeError(f"table must be a pandas.DataFrame, got {type(table).__name__}")
    require_room("the instances", (len(table), 12 + table.shape[1]))
    own: dict[str, Column] = {}
    attributes: dict[str, Column] = {}
    levels = [(name, level) for level, name in enumerate(table.index.names) if name is not None]
    named = [(name, table.index.get_level_values(level).to_series()) for name, level in levels]
    for header, series in [*(each for each in named if each[0] not in table), *table.items()]:
        heading = _heading(header)
        kept, name = (own, heading.role) if heading.role else (attributes, heading.name)
        if name in kept:
            raise ValueError(f"table must have one column for {name!r:.80}, got several")
        kept[name] = _values(series.astype(object).fillna("") if heading.role == "mesh" else series)
    try:
        poses = _poses(own, len(table))
    except CellError as error:
        raise ValueError(f"row {error.row} of the table: {error}") from None
    return Instances(poses, id=_ids(own.get("id")), mesh=own.get("mesh"), attributes=attributes)


def _heading(header: object) -> Heading:
    """Structs, which fill a file's Transform or Location, are attributes here."""
    if not isinstance(header, str):
        raise TypeError(f"table must have columns named by text, got the name {header!r:.80}")
    try:
        heading = read_heading(header)
    except CellError:
        raise ValueError(f"{header!r:.80} must be in centimetres or degrees; convert it") from None
    if heading.role in (None, "id", "mesh", "scale", *DEFAULTS):
        return heading
    parts = ", ".join(PARTS[str(heading.role)][:3])
    warn(f"the column {header!r:.80} is kept as an attribute; for a {heading.role}, give {parts}")
    return Heading(header)


def _values(series: Any) -> Column:
    """A missing value is no text among text, and otherwise NaN."""
    if isinstance(series.dtype, np.dtype) and series.dtype != object:
        return np.asarray(series)
    # As objects, since pandas itself would round integers that stand beside a missing one.
    values, is_missing = np.array(series.astype(object), object), np.asarray(series.isna())
    has_text = any(isinstance(value, str) for value in values[~is_missing][:1])
    values[is_missing] = "" if has_text else np.nan
    return values


def _poses(own: dict[str, Column], count: int) -> Transforms:
    if "scale" in own:
        if own.keys() & SCALE:
            raise ValueError("table must have either scale or scale_x and the like, got both")
        own |= dict.fromkeys(SCALE, own["scale"])
    if not own.keys() >= {"x", "y"}:
        raise ValueError("table must have the columns x and y; rename those that hold them")
    if own.keys() & QUATERNION and not own.keys() >= set(QUATERNION):
        raise ValueError(
            "table must have all of qx, qy, qz and qw; call angles pitch, yaw and roll"
        )
    parts = {name: within_limit(name, own[name]).astype(float) for name in DEFAULTS if name in own}
    if gaps := [name for name, numbers in parts.items() if np.isnan(numbers).any()]:
        warn(f"the table lacks numbers in {', '.join(gaps)}, so those rows are not finite")
    return Transforms(*assemble(parts, count))


def _ids(cells: Column | None) -> Column | None:
    """Our CSV files spell them as text, such as id_7."""
    if cells is None or not len(cells) or not isinstance(cells[0], str):
        return cells
    try:
        return read_ids(list(map(str, cells)))
    except CellError as error:
        bad = f"{cells[error.row]!r:.80} in row {error.row}"
        raise ValueError(f"id must hold integers, got {bad}; rename that column") from None
