"""What Jupyter shows for a layout: a few facts, its first and last rows, and a tiny map."""

import math
from collections.abc import Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._support.types import FloatArray, IndexArray

if TYPE_CHECKING:
    from .instances import Instances
    from .spline import Spline
    from .transforms import Transforms

_HEAD, _TAIL = 5, 2
_DOTS, _MOST_NAMES, _MAP_PIXELS = 600, 6, 150


def of_transforms(transforms: "Transforms") -> str:
    count = math.prod(transforms.shape)
    columns = {"": _ends(count).tolist(), **_placement(_flat(transforms, _ends(count)))}
    return _summary(transforms, count, _flat(transforms, sample(count, _DOTS)).location, columns)


def of_instances(instances: "Instances") -> str:
    shown = instances[_ends(len(instances))]
    columns = {"id": shown.id.tolist(), "mesh": shown.mesh, **_placement(shown.transforms)}
    more = {f" {name}": column.tolist() for name, column in shown.attributes.items()}
    names, codes = instances._meshes.in_use()
    counts = sorted(zip(np.bincount(codes).tolist(), names, strict=True), reverse=True)
    meshes = ", ".join(f"{count:,} {name}" for count, name in counts[:_MOST_NAMES] if name)
    dots = instances.location[sample(len(instances), _DOTS)]
    note = meshes + ", …" * (len(names) > _MOST_NAMES)
    return _summary(instances, len(instances), dots, columns | more, note)


def of_spline(spline: "Spline") -> str:
    rows = _ends(len(spline.points))
    types = np.broadcast_to(spline.point_types, len(spline.points))[rows]
    columns = {"": rows.tolist(), "point (cm)": spline.points[rows], "type": types.tolist()}
    is_usable = len(spline.points) and not spline._tables.overflows
    line = spline.sample_points(count=_DOTS) if is_usable else spline.points
    return _summary(spline, len(spline.points), line, columns)


def _ends(count: int) -> Any:
    return np.arange(count) if count <= _HEAD + _TAIL else np.r_[:_HEAD, count - _TAIL : count]


def sample(count: int, most: int) -> IndexArray:
    """Row numbers at random, as an even stride would follow a grid's columns."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))


def _flat(transforms: "Transforms", rows: Any) -> "Transforms":
    """Rows by their numbers in C order, without a copy of the others."""
    shape, parts = transforms.shape or (1,), ("location", "rotation", "scale")
    index = np.unravel_index(rows, shape) if len(rows) else (rows,) * len(shape)
    return transforms.replace(
        **{part: np.atleast_2d(getattr(transforms, part))[index] for part in parts}
    )


def _placement(transforms: "Transforms") -> dict[str, Any]:
    return {
        "location (cm)": transforms.location,
        "pitch, yaw, roll (°)": _core.quat_to_rotator(transforms.rotation, None),
        "scale": transforms.scale,
    }


def _summary(
    value: object, count: int, dots: FloatArray, columns: Mapping[str, Any], note: str = ""
) -> str:
    lines = [_row("th", columns), *(_row("td", row) for row in zip(*columns.values(), strict=True))]
    if count > _HEAD + _TAIL:
        lines.insert(1 + _HEAD, _row("td", "…"))
    return (
        f"<div><b>{escape(repr(value).strip('<>'))}</b><br>{escape(note)}"
        '<div style="display: flex; gap: 1em; align-items: flex-start">'
        f"<table>{''.join(lines)}</table>{_map(dots)}</div></div>"
    )


def _row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(_text(cell))}</{tag}>' for cell in cells)}</tr>"


def _text(cell: object) -> str:
    if isinstance(cell, np.ndarray):
        return ", ".join(f"{round(number, 2) + 0.0:.10g}" for number in cell.tolist())
    return f"{cell:.6g}" if isinstance(cell, float) else f"{cell!s:.60}"


def _map(dots: FloatArray) -> str:
    """From above, with X to the right and Y down."""
    flat = dots[(np.abs(dots[:, :2]) < 1e30).all(axis=1), :2]
    if len(flat) < 2:
        return ""
    span = np.ptp(flat, axis=0)
    pixels = 2 + (flat - flat.min(axis=0)) / (span.max() or 1) * (_MAP_PIXELS - 4)
    path = "".join(f"M{x:.0f} {y:.0f}h0" for x, y in pixels.tolist())
    return (
        f'<svg width="{_MAP_PIXELS}" height="{_MAP_PIXELS}" style="flex: none">'
        f"<title>From above: about {span[0]:.4g} by {span[1]:.4g} cm</title>"
        f'<path d="{path}" stroke="#1f77b4" stroke-width="2.5" stroke-linecap="round"/></svg>'
    )
