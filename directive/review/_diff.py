"""What differs between two versions of a level."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._model.columns import BLANKS, Column, kind_of
from .._model.heightfield import Heightfield
from .._model.instances import Instances, meshes_of
from .._model.level import Level, as_level
from .._model.mask import Mask, adopt_mask
from .._model.transforms import Transforms
from .._support.checks import number_within
from .._support.public import public
from .._support.types import BoolArray, FloatArray, IndexArray
from .._support.words import counted, plural, quoted
from . import _listing

KINDS = "added", "removed", "moved", "changed"

_LEVER = 100.0  # cm from the pivot, where a turn or a change of scale is measured


@public("directive.review")
@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Changes:
    """What `diff` returns: sorted ids for each kind of change, and what else differs."""

    added: IndexArray
    """Only the new level has them."""
    removed: IndexArray
    """Only the old level has them."""
    moved: IndexArray
    """Their location, rotation or scale differs."""
    changed: IndexArray
    """Their mesh or an attribute differs. They may have moved too."""
    ground: Mask | None
    """The new height less the old, on the new ground's grid, and NaN where only one has a height.

    It is None if no height differs, or if a level has no ground.
    """
    others: tuple[str, ...]
    """A line for each other difference: in the ground, the water, the splines and so on."""
    before: Instances
    """The old rows of all that were removed, moved or changed, in the order of their ids."""
    after: Instances
    """The new rows of all that were added, moved or changed, in the order of their ids."""

    @property
    def same(self) -> bool:
        """Whether nothing differs, in any part of the levels."""
        return not (len(self.before) or len(self.after) or self.others)

    def to_dict(self) -> dict[str, Any]:
        """Return all but the mask as JSON can hold it, with each row's id, mesh and location.

        Examples
        --------
        >>> diff(Instances([(0, 0, 0)]), Instances([(0, 0, 9)])).to_dict()["after"]
        [{'id': 0, 'mesh': '', 'location': [0.0, 0.0, 9.0]}]
        """
        return {
            "same": self.same,
            **{kind: getattr(self, kind).tolist() for kind in KINDS},
            "others": list(self.others),
            "before": _listing.records(self.before),
            "after": _listing.records(self.after),
        }

    def __str__(self) -> str:
        if self.same:
            return "No changes"
        touched = len(self.removed) + len(self.after)
        lines = [f"Changes to {counted(touched, 'instance')}" if touched else "No instance changed"]
        for kind in KINDS:
            rows = self.before if kind == "removed" else self.after
            lines += _listing.paragraph(kind, rows, getattr(self, kind))
        return "\n".join([*lines, *(line[0].upper() + line[1:] for line in self.others)])

    def __repr__(self) -> str:
        found = _listing.brief_counts({kind: getattr(self, kind) for kind in KINDS})
        return f"<Changes: {'; '.join(filter(None, [', '.join(found), *self.others])) or 'none'}>"


@public("directive.review")
def diff(old: Level | Instances, new: Level | Instances, *, tolerance: float = 0.01) -> Changes:
    """Compare two levels, or two layouts. Instances are matched by id, in whatever order they are.

    So give them ids that last, as `scatter` does. Row numbers shift when a row is taken out.

    An attribute that one side lacks counts as False, 0, NaN or empty text there. Attributes,
    splines, layers, meshes and footprints are compared exactly.

    Parameters
    ----------
    tolerance
        The centimetres by which a location or a height may differ unnoticed. A turn and a change
        of scale are measured by how far they move a point a metre from the pivot.

    Examples
    --------
    >>> old = Instances([(0, 0, 0), (500, 0, 0)], id=[7, 8], mesh="oak")
    >>> print(diff(old, Instances([(500, 30, 0)], id=8, mesh="oak")))
    Changes to 2 instances
      1 removed: 1 oak
        oak at (0, 0, 0), id 7
      1 moved: 1 oak
        oak at (500, 30, 0), id 8
    """
    first, second = as_level("old", old), as_level("new", new)
    tolerance = number_within("tolerance", tolerance, 0)
    was, now = first.instances, second.instances
    old_rows, new_rows = _matches(was.id, now.id)
    kept, still = was[old_rows], now[new_rows]
    has_moved = _have_moved(kept.transforms, still.transforms, tolerance)
    has_changed = _have_changed(kept, still)
    is_gone, is_new = np.ones(len(was), bool), np.ones(len(now), bool)
    is_gone[old_rows] = is_new[new_rows] = False
    added, removed = np.sort(now.id[is_new]), np.sort(was.id[is_gone])
    is_gone[old_rows] = is_new[new_rows] = has_moved | has_changed

    rise, of_ground = _surface_change("ground", first.ground, second.ground, tolerance)
    _, of_water = _surface_change("water", first.water, second.water, tolerance)
    return Changes(
        added=added,
        removed=removed,
        moved=np.sort(kept.id[has_moved]),
        changed=np.sort(kept.id[has_changed]),
        ground=rise,
        others=(*of_ground, *of_water, *_named_changes(first, second)),
        before=_listing.by_id(was, is_gone),
        after=_listing.by_id(now, is_new),
    )


def _matches(old: IndexArray, new: IndexArray) -> tuple[Any, Any]:
    """The rows of each that have an id in common, pair by pair, with the old ones in order."""
    if np.array_equal(old, new):
        return slice(None), slice(None)
    partner = np.full(len(old), -1)
    if len(new):
        old_order, new_order = np.argsort(old), np.argsort(new)
        sought, ordered = old[old_order], new[new_order]
        places = ordered.searchsorted(sought).clip(max=len(new) - 1)
        partner[old_order] = np.where(ordered[places] == sought, new_order[places], -1)
    old_rows = np.flatnonzero(partner >= 0)
    return old_rows, partner[old_rows]


def _have_moved(old: Transforms, new: Transforms, tolerance: float) -> BoolArray:
    """q and -q are one rotation, and a small turn is about twice the distance between them."""
    has_moved = np.zeros(len(old), bool)
    for name, slack in ("location", 1), ("rotation", 0.5 / _LEVER), ("scale", 1 / _LEVER):
        was, now = getattr(old, name), getattr(new, name)
        is_doubtful = np.zeros(len(old), bool)
        is_doubtful[np.flatnonzero(was != now) // was.shape[1]] = True  # most rows keep every bit
        was, now = was[is_doubtful], now[is_doubtful]
        is_apart = _apart(was, now, slack * tolerance)
        if name == "rotation":
            is_apart &= _apart(was, -now, slack * tolerance)
        has_moved[is_doubtful] |= is_apart
    return has_moved


def _apart(old: FloatArray, new: FloatArray, tolerance: float) -> Any:
    """Row by row. What is not finite differs from all but the same."""
    with np.errstate(all="ignore"):
        steps = np.where(_differ(old, new), new - old, 0)
        steps *= steps
        return ~(np.sqrt(sum(np.moveaxis(steps, -1, 0))) <= tolerance)


def _differ(old: Column, new: Column) -> Any:
    if (old.dtype == object) != (new.dtype == object):
        return True
    differ = old != new
    if old.dtype.kind == new.dtype.kind == "f":
        differ &= ~(np.isnan(old) & np.isnan(new))
    return differ


def _have_changed(old: Instances, new: Instances) -> BoolArray:
    meshes, new_meshes = meshes_of(old), meshes_of(new)
    names = tuple(dict.fromkeys(meshes.names + new_meshes.names))
    has_changed: BoolArray = meshes.named_from(names).codes != new_meshes.named_from(names).codes
    for name, column in {**old.attributes, **new.attributes}.items():
        blank = BLANKS[kind_of(column.dtype)]
        has_changed |= _differ(old.attributes.get(name, blank), new.attributes.get(name, blank))
    return has_changed


def _surface_change(
    name: str, old: Heightfield | None, new: Heightfield | None, tolerance: float
) -> tuple[Mask | None, list[str]]:
    if old is None or new is None:
        return None, [] if old is new else [f"{name} {'added' if old is None else 'removed'}"]
    lines = []
    if (old.heights.shape, old.bounds) == (new.heights.shape, new.bounds):
        was = old.heights + old.origin[2]
    else:
        was = old.height_at(new.points())
        lines.append(f"{name} has another grid: from {old} to {new}")
    now = new.heights + new.origin[2]
    had, has = np.isfinite(was), np.isfinite(now)
    with np.errstate(all="ignore"):
        rise = np.where(had & has, now - was, np.where(had | has, np.nan, 0))
    differs = ~(np.abs(rise) <= tolerance)
    if not differs.any():
        return None, lines
    return adopt_mask(rise, new.bounds), [*lines, f"{name} {_extent(new, rise, differs)}"]


def _extent(grid: Heightfield, rise: FloatArray, differs: BoolArray) -> str:
    """How many samples changed, where, and by how much."""
    columns, rows = (np.flatnonzero(differs.any(axis=axis))[[0, -1]] for axis in (0, 1))
    corners = np.round(np.column_stack([columns, rows]) * grid.spacing + grid.origin[:2]) + 0.0
    low, high = (f"({x:.12g}, {y:.12g})" for x, y in corners.tolist())
    amounts = rise[differs]
    known = amounts[~np.isnan(amounts)]
    parts = [f"changed at {counted(len(amounts), 'sample')} from {low} to {high}"]
    if len(known):
        parts.append(f"by {known.min():+.4g} to {known.max():+.4g} cm")
    if len(known) < len(amounts):
        parts.append(f"{len(amounts) - len(known):,} of them with a height on one side only")
    return ", ".join(parts)


def _named_changes(old: Level, new: Level) -> Iterator[str]:
    for noun in "spline", "layer", "mesh", "footprint":
        yield from _changes_among(noun, getattr(old, plural(noun)), getattr(new, plural(noun)))
    if [name for name in old.layers if name in new.layers] != [
        name for name in new.layers if name in old.layers
    ]:
        yield "layers are in another order"
    if len(old.instances) and len(new.instances):
        types, new_types = (
            {name: column.dtype for name, column in level.instances.attributes.items()}
            for level in (old, new)
        )
        yield from _changes_among("attribute", types, new_types, "of another type")


def _changes_among(
    noun: str, old: Mapping[str, object], new: Mapping[str, object], changed: str = "changed"
) -> Iterator[str]:
    for verb, names in (
        ("added", [name for name in new if name not in old]),
        ("removed", [name for name in old if name not in new]),
        (changed, [name for name in new if name in old and old[name] != new[name]]),
    ):
        if names:
            yield f"{counted(len(names), noun)} {verb}: {_listing.some(list(map(quoted, names)))}"
