"""What Jupyter shows for a layout: a few facts, its first and last rows, and a tiny map."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import numpy as np

from .. import _core
from .._support.types import FloatArray, IndexArray

DOTS = 600  # on the map
_HEAD, _TAIL = 5, 2
_MOST_NAMES, _MAP_PIXELS = 6, 150


def ends(count: int) -> Any:
    """The numbers of the rows that are shown."""
    return np.arange(count) if count <= _HEAD + _TAIL else np.r_[:_HEAD, count - _TAIL : count]


def sample(count: int, most: int) -> IndexArray:
    """Row numbers at random, as an even stride would follow a grid's columns."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))


def placement(location: FloatArray, rotation: FloatArray, scale: FloatArray) -> dict[str, Any]:
    rotators = _core.quat_to_rotator(rotation, None)
    return {"location (cm)": location, "pitch, yaw, roll (°)": rotators, "scale": scale}


def commonest(names: tuple[str, ...], codes: IndexArray) -> str:
    counts = sorted(zip(np.bincount(codes).tolist(), names, strict=True), reverse=True)
    listed = ", ".join(f"{count:,} {name}" for count, name in counts[:_MOST_NAMES] if name)
    return f"{listed}, …" if len(names) > _MOST_NAMES else listed


def html(
    value: object, count: int, dots: FloatArray, columns: Mapping[str, Any], note: str = ""
) -> str:
    """`columns` hold the `ends` of that many rows."""
    lines = [_row("th", columns), *(_row("td", row) for row in zip(*columns.values(), strict=True))]
    if count > _HEAD + _TAIL:
        lines.insert(1 + _HEAD, _row("td", "…"))
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'  # or Jupyter would typeset between two $
        f"<b>{escape(repr(value).strip('<>'))}</b><br>{escape(note)}"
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
