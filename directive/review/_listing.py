"""Instances in a report: a line or two for a person, and records for a program."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._model.instances import Instances, meshes_of
from .._support.types import IndexArray
from .._support.words import quoted

MOST_PLACES = 3
_MOST_NAMES = 5


def by_id(instances: Instances, rows: Any) -> Instances:
    """Those rows in the order of their ids, which joining them to others will not change."""
    chosen = instances[rows]
    ordered = chosen[np.argsort(chosen.id)]
    return ordered.replace(id=ordered.id)


def with_ids(ordered: Instances, ids: IndexArray) -> Instances:
    """`ordered` comes from `by_id`, and has them all."""
    return ordered[ordered.id.searchsorted(ids)]


def tally(instances: Instances) -> str:
    """How many there are of each mesh, the commonest first."""
    names, codes = meshes_of(instances).in_use()
    counts = np.bincount(codes)
    order = np.argsort(-counts, kind="stable").tolist()
    return some([f"{counts[code]:,} {name_of(names[code])}" for code in order], _MOST_NAMES)


def some(items: list[str], most: int = _MOST_NAMES) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def name_of(mesh: str) -> str:
    return mesh if mesh.isidentifier() and len(mesh) <= 60 else quoted(mesh)


def place_of(row: Instances) -> str:
    """Of one instance, to the centimetre."""
    place = ", ".join(f"{np.round(at) + 0.0:.12g}" for at in row.location[0].tolist())
    return f"{name_of(row.mesh[0])} at ({place}), id {row.id[0]}"


def paragraph(title: str, ordered: Instances, ids: IndexArray) -> list[str]:
    """How many of which meshes, and where the first ones are. Nothing if there are none."""
    if not len(ids):
        return []
    chosen = with_ids(ordered, ids)
    firsts = (f"    {place_of(row)}" for row in chosen[:MOST_PLACES])
    return [f"  {len(ids):,} {title}: {tally(chosen)}", *firsts]


def records(instances: Instances) -> list[dict[str, Any]]:
    """JSON has no NaN, so a coordinate that is not finite is None."""
    places = instances.location.astype(object)
    places[~np.isfinite(instances.location)] = None
    rows = zip(instances.id.tolist(), instances.mesh.tolist(), places.tolist(), strict=True)
    return [{"id": id, "mesh": mesh, "location": place} for id, mesh, place in rows]


def brief_counts(kinds: Mapping[str, IndexArray]) -> list[str]:
    return [f"{len(ids):,} {kind}" for kind, ids in kinds.items() if len(ids)]
