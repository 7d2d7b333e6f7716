"""What the editor's script is to place: a plan for JSON, and a table with a row for each instance.

import_level.py reads both. Users' text reaches it only as values in the plan.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from ... import _core
from ..._core import ParameterError
from ..._model.columns import Meshes
from ..._model.footprints import by_mesh
from ..._model.instances import Instances, meshes_of
from ..._model.level import Level
from ..._model.spline import Spline, tangents_of
from ..._model.tiling import by_cell
from ..._model.transforms import Transforms, parts_of
from ..._support.checks import names_of, require_choice, require_rows
from ..._support.limits import require_room
from ..._support.types import FloatArray, IndexArray
from ..._support.warn import warn
from ...io._scene import identifiers, require_finite_rows
from . import _water
from ._landscape import WORLD

Plan: TypeAlias = dict[str, Any]

_MOST_ACTORS = 100_000
_COPIED_REFERENCE = re.compile(r"[\w/.]+'(/.*)'")  # what the Content Browser's Copy Reference gives


class _Table:
    """Rows of location, quaternion, scale and custom data, in runs that the plan refers to."""

    def __init__(self, count: int, floats: int) -> None:
        require_room("the table of instances", (count, 10 + floats))
        self.rows, self._used = np.zeros((count, 10 + floats)), 0

    def add(self, rows: FloatArray) -> dict[str, int]:
        first, self._used = self._used, self._used + len(rows)
        self.rows[first : self._used, : rows.shape[1]] = rows
        return {"first": first, "count": len(rows)}


def plan_of(
    level: Level,
    key: str,
    assets: object,
    cell_size: float,
    foliage: object,
    custom_data: object,
    water_material: object,
) -> tuple[Plan, FloatArray]:
    instances, meshes = level.instances, meshes_of(level.instances).in_use()
    given = {} if assets is None else by_mesh("assets", assets, "asset paths")
    paths = _paths(meshes.names, given)
    as_foliage = _foliage(foliage, {*meshes.names, *given, *level.meshes, *level.footprints})
    attributes = names_of("custom_data", custom_data)
    rows = _rows("instances", instances.transforms, *_floats(instances, attributes))
    planes = None if level.water is None else _rows("water", _water.planes_of(level.water))
    table = _Table(len(rows) + (0 if planes is None else len(planes)), len(attributes))

    is_foliage = np.array([mesh in as_foliage for mesh in meshes.names], bool)[meshes.codes]
    plan: Plan = {
        "key": key,
        "assets": paths,
        "custom_data": attributes,
        "cells": list(_cells(table, rows, meshes, np.flatnonzero(~is_foliage), cell_size)),
        "foliage": [
            {"mesh": mesh, **table.add(rows[meshes.codes == code])}
            for code, mesh in enumerate(meshes.names)
            if mesh in as_foliage
        ],
        "water": None,
        "splines": list(_splines(level.splines)),
    }
    material = None if water_material is None else _path("water_material", water_material)
    if planes is not None and len(planes):
        plan["water"] = {"asset": _water.PLANE, "material": material, **table.add(planes)}
    return plan, table.rows


def unique_word(name: str, fallback: str) -> str:
    """An identifier that depends on the name alone, and that no other name gets."""
    digest = hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:8]
    return f"{identifiers([name], fallback)[0]}_{digest}"


def _paths(names: tuple[str, ...], given: Mapping[str, object]) -> dict[str, str]:
    paths = {name: _path(f"assets[{name!r:.80}]", path) for name, path in given.items()}
    paths = {name: _bare(name) for name in names if _bare(name).startswith("/")} | paths
    bare, unused = set(names) - paths.keys(), given.keys() - set(names)
    if bare and unused:
        warn(
            f"assets has no entry for {min(bare)!r:.80}, which gets a default path, but has "
            f"one for {min(unused)!r:.80}, which no instance has; is one of them misspelt?"
        )
    return {name: paths.get(name) or _default_path(name) for name in names}


def _default_path(name: str) -> str:
    word = name if re.fullmatch(r"\w{1,100}", name) else unique_word(name, "mesh")
    return f"/Game/Meshes/SM_{word.removeprefix('SM_')}"


def _bare(path: str) -> str:
    match = _COPIED_REFERENCE.fullmatch(path.strip())
    return match[1] if match else path.strip()


def _path(name: str, given: object) -> str:
    if not isinstance(given, str):
        raise TypeError(f"{name} must be an asset's path as text, got {given!r:.80}")
    if not (path := _bare(given)).startswith("/") or path.endswith(".uasset"):
        raise ParameterError(
            f"{name} must be an asset's path, such as '/Game/Trees/SM_Oak', got {given!r:.80}"
        )
    return path


def _foliage(given: object, known: set[str]) -> set[str]:
    names = set(names_of("foliage", given))
    if unknown := names - known:
        raise ParameterError(f"foliage must name the level's meshes, got {min(unknown)!r:.80}")
    return names


def _floats(instances: Instances, names: list[str]) -> Iterator[FloatArray]:
    numeric = tuple(name for name, each in instances.attributes.items() if each.dtype != object)
    for name in names:
        if not numeric:
            raise ParameterError(f"custom_data must name attributes of numbers, got {name!r:.80}")
        require_choice("custom_data", name, numeric)
        yield instances.attributes[name].astype(np.float64)


def _rows(name: str, poses: Transforms, *columns: FloatArray) -> FloatArray:
    require_finite_rows(poses)
    is_inside = (np.abs(poses.location) <= WORLD).all(axis=1)
    require_rows(name, is_inside, poses.location, f"within Unreal's world of ±{WORLD:.2g} cm")
    return np.column_stack([poses.location, poses.rotation, poses.scale, *columns])


def _cells(
    table: _Table, rows: FloatArray, meshes: Meshes, chosen: IndexArray, size: float
) -> Iterator[Plan]:
    """A component culls one side of its faces, so mirrored instances get their own."""
    cells, groups = by_cell(rows[chosen, :2], (size, size))
    if len(cells) > _MOST_ACTORS:
        raise ParameterError(
            f"cell_size must give at most {_MOST_ACTORS:,} actors, got {len(cells):,}"
        )
    words = identifiers(meshes.names, "mesh")
    kinds = 2 * meshes.codes + np.logical_xor.reduce(rows[:, 7:10] < 0, axis=1)
    for (column, row), group in zip(cells.astype(np.int64).tolist(), groups, strict=True):
        members = chosen[group][np.argsort(kinds[chosen[group]], kind="stable")]
        found, firsts = np.unique(kinds[members], return_index=True)
        components = [
            {
                "name": f"{'Mirrored' if kind % 2 else 'Instances'}_{words[kind // 2]}",
                "mesh": meshes.names[kind // 2],
                "mirrored": bool(kind % 2),
                **table.add(rows[run]),
            }
            for kind, run in zip(found.tolist(), np.split(members, firsts[1:]), strict=True)
        ]
        middle = [(column + 0.5) * size, (row + 0.5) * size, round(rows[members, 2].min())]
        yield {"label": f"Cell_{column}_{row}", "location": middle, "components": components}


def _splines(splines: Mapping[str, Spline]) -> Iterator[Plan]:
    """As they were made, since the engine's own component gives them the same shape."""
    for word, spline in zip(identifiers(splines, "spline"), splines.values(), strict=True):
        if not (count := len(spline.points)):
            continue
        types = np.broadcast_to(spline.point_types, count)
        arrive, leave = tangents_of(spline)
        columns = {
            "positions": spline.points,
            "arrive_tangents": arrive,
            "leave_tangents": leave,
            "rotators": _core.quat_to_rotator(spline.rotation, None),
            "scales": spline.scale,
        }
        yield {
            "label": f"Spline_{word}",
            "transform": np.concatenate(parts_of(spline.transform)).tolist(),
            "closed": spline.closed,
            "steps": spline.steps,
            "types": types.tolist(),
            **{name: np.broadcast_to(each, (count, 3)).tolist() for name, each in columns.items()},
        }
