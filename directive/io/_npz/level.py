"""A level as the arrays of an .npz: those of its instances, and more for each other part."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..._model.footprints import Size
from ..._model.heightfield import Heightfield
from ..._model.instances import Instances
from ..._model.level import Level
from ..._model.mask import Mask
from ..._model.mesh import Mesh
from ..._model.spline import Spline
from ..._model.transforms import Transforms, parts_of
from ..._support.progress import Report
from .._scene import require_finite_rows
from . import layout
from .archive import Arrays, Members, opened, save, text_list

VERSION = 1

_MARK = "directive_level"
_SURFACES = "ground", "water"
_TANGENTS = "arrive_tangents", "leave_tangents"

T = TypeVar("T")


def write(path: Path, what: Level | Instances, report: Report) -> None:
    save(path, _as_arrays(what) if isinstance(what, Level) else layout.as_arrays(what), report)


def _as_arrays(level: Level) -> Arrays:
    require_finite_rows(level.instances.transforms)
    surfaces = {name: each for name in _SURFACES if (each := getattr(level, name)) is not None}
    arrays: Arrays = {_MARK: np.array(VERSION, np.int64), **text_list("surfaces", surfaces)}
    arrays |= layout.as_arrays(level.instances)
    for name, surface in surfaces.items():
        arrays |= _fields(name, surface, "heights", "origin", "spacing")
    for kind in "splines", "layers", "meshes", "footprints":
        arrays |= text_list(kind, getattr(level, kind))
    for i, spline in enumerate(level.splines.values()):
        arrays |= _spline_arrays(f"splines_{i}", spline)
    for i, layer in enumerate(level.layers.values()):
        arrays |= _fields(f"layers_{i}", layer, "values", "bounds")
    for i, mesh in enumerate(level.meshes.values()):
        arrays |= _fields(f"meshes_{i}", mesh, "vertices", "faces")
    for i, size in enumerate(level.footprints.values()):
        arrays[f"footprints_{i}"] = np.array(size)
    return arrays


def _fields(key: str, value: object, *names: str) -> Arrays:
    return {f"{key}_{name}": np.asarray(getattr(value, name)) for name in names}


def _spline_arrays(key: str, spline: Spline) -> Arrays:
    tangents = [name for name in _TANGENTS if getattr(spline, name) is not None]
    has_one_type = isinstance(spline.point_types, str)
    flags = [spline.closed, has_one_type, *(name in tangents for name in _TANGENTS)]
    return {
        **_fields(key, spline, "points", "rotation", "scale", *tangents),
        **text_list(f"{key}_point_types", np.atleast_1d(spline.point_types).tolist()),
        f"{key}_transform": np.concatenate(parts_of(spline.transform)),
        f"{key}_steps": np.array(spline.steps, np.int64),
        f"{key}_flags": np.array(flags),
    }


def read(path: Path, report: Report) -> Level:
    with opened(path, report) as members:
        if not _is_level(members):
            return Level(instances=layout.as_instances(members))
        surfaces = members.texts("surfaces")
        if not set(surfaces) <= set(_SURFACES):
            raise ValueError(f"its surfaces must be among {_SURFACES}, got {surfaces!r:.80}")
        return Level(
            **{name: _part(members, name, _heightfield) for name in surfaces},
            instances=layout.as_instances(members),
            splines=_named(members, "splines", _spline),
            layers=_named(members, "layers", _mask),
            meshes=_named(members, "meshes", _mesh),
            footprints=_named(members, "footprints", _footprint),
        )


def read_instances(path: Path, report: Report) -> Instances:
    """Without the cost of a level's other parts."""
    with opened(path, report) as members:
        _is_level(members)
        return layout.as_instances(members)


def holds_level(path: Path) -> bool:
    """False for anything that cannot be opened."""
    with contextlib.suppress(OSError, ValueError):
        if path.is_file():  # opening a pipe would wait
            with opened(path, lambda _: None) as members:
                return _MARK in members
    return False


def _is_level(members: Members) -> bool:
    """Refuses an unknown version. A level that lost its mark must not pass for a layout."""
    if is_level := _MARK in members or "surfaces_utf8" in members:
        members.require_version(_MARK, VERSION)
    return is_level


def _named(members: Members, kind: str, load: Callable[[Members, str], T]) -> dict[str, T]:
    names = members.texts(kind)
    if len(set(names)) < len(names):
        raise ValueError(f"its {kind} must have distinct names, got {names!r:.80}")
    return {name: _part(members, f"{kind}_{i}", load) for i, name in enumerate(names)}


def _part(members: Members, key: str, load: Callable[[Members, str], T]) -> T:
    try:
        return load(members, key)
    except ValueError as error:
        raise ValueError(str(error) if key in str(error) else f"in {key!r}, {error}") from None


def _heightfield(members: Members, key: str) -> Any:
    return Heightfield(
        members.array(f"{key}_heights", "f8", (None, None)),
        origin=members.array(f"{key}_origin", "f8", (3,)),
        spacing=members.array(f"{key}_spacing", "f8", (2,)),
    )


def _mask(members: Members, key: str) -> Mask:
    values = members.array(f"{key}_values", "f8", (None, None))
    return Mask(values, members.array(f"{key}_bounds", "f8", (2, 2)))


def _mesh(members: Members, key: str) -> Mesh:
    vertices = members.array(f"{key}_vertices", "f8", (None, 3))
    return Mesh(vertices, members.array(f"{key}_faces", "i8", (None, 3)))


def _footprint(members: Members, key: str) -> Size:
    size: Size = members.array(key, "f8", (), (2,)).tolist()
    return size


def _spline(members: Members, key: str) -> Spline:
    def one_or_each(name: str, width: int) -> Any:
        return members.array(f"{key}_{name}", "f8", (width,), (None, width))

    closed, has_one_type, *has_tangents = members.array(f"{key}_flags", "b1", (4,)).tolist()
    types: Any = members.texts(f"{key}_point_types")
    tangents = (name for name, is_there in zip(_TANGENTS, has_tangents, strict=True) if is_there)
    return Spline(
        members.array(f"{key}_points", "f8", (None, 3)),
        closed=closed,
        point_types=types[0] if has_one_type and len(types) == 1 else types,
        rotation=one_or_each("rotation", 4),
        scale=one_or_each("scale", 3),
        transform=Transforms(*np.split(members.array(f"{key}_transform", "f8", (10,)), (3, 7))),
        steps=int(members.array(f"{key}_steps", "i8", ())),
        **{name: one_or_each(name, 3) for name in tangents},
    )
