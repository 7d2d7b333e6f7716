"""What a level's artist would otherwise find by flying over it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core
from .._core import ParameterError
from .._model.footprints import place, read_halves
from .._model.heightfield import Heightfield
from .._model.instances import Instances, meshes_of
from .._model.level import Level, as_level
from .._model.spline import Spline
from .._model.transforms import parts_of
from .._model.water import surface_at
from .._support.checks import names_of, number_within
from .._support.limits import require_room
from .._support.progress import reporting
from .._support.public import public
from .._support.types import BoolArray, FloatArray, IndexArray
from .._support.words import counted, quoted
from . import _listing
from ._clearance import are_within

KINDS = "floating", "buried", "off_map", "flooded", "obstructing", "overlapping"
TITLES = {"off_map": "off the map"}  # of the kinds whose names do not read as words

_BYTES_A_PAIR = 256  # as Python's integers, and as text
_EDGE = 1e-6  # cm beyond the ground that still count as on it


@public("directive.review")
@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Findings:
    """What `check` returns: sorted ids for each kind of fault. An instance may have several."""

    floating: IndexArray
    """The pivot is above the ground."""
    buried: IndexArray
    """The pivot is below the ground."""
    off_map: IndexArray
    """The pivot is beyond the ground or over a hole in it, or the transform is not finite."""
    flooded: IndexArray
    """The pivot is under water."""
    obstructing: IndexArray
    """The footprint is too near to a spline."""
    overlapping: IndexArray
    """Shape (K, 2): the pairs whose footprints overlap, each with its lower id first."""
    instances: Instances
    """All that have a fault, in the order of their ids."""
    checked: int
    """The number of instances in the level."""
    notes: tuple[str, ...]
    """What could not be checked, such as the room of meshes without a footprint."""

    @property
    def ok(self) -> bool:
        """Whether nothing was found."""
        return not len(self.instances)

    def to_dict(self) -> dict[str, Any]:
        """Return it all as JSON can hold it. `instances` has each one's id, mesh and location.

        Examples
        --------
        >>> check(Instances([(0, 0, np.nan)], mesh="oak")).to_dict()["instances"]
        [{'id': 0, 'mesh': 'oak', 'location': [0.0, 0.0, None]}]
        """
        return {
            "ok": self.ok,
            "checked": self.checked,
            **{kind: getattr(self, kind).tolist() for kind in KINDS},
            "instances": _listing.records(self.instances),
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        whole = counted(self.checked, "instance")
        faulty = f"Faults in {len(self.instances):,} of {whole}"
        lines = [f"No faults in {whole}" if self.ok else faulty]
        for kind in KINDS[:-1]:
            title = TITLES.get(kind, kind)
            lines += _listing.paragraph(title, self.instances, getattr(self, kind))
        if len(self.overlapping):
            involved = _listing.with_ids(self.instances, np.unique(self.overlapping))
            pairs = counted(len(self.overlapping), "overlapping pair")
            lines.append(f"  {pairs}: {_listing.tally(involved)}")
            for pair in self.overlapping[: _listing.MOST_PLACES]:
                both = map(_listing.place_of, _listing.with_ids(self.instances, pair))
                lines.append(f"    {', and '.join(both)}")
        return "\n".join([*lines, *(f"Not checked: {note}" for note in self.notes)])

    def __repr__(self) -> str:
        found = _listing.brief_counts({kind: getattr(self, kind) for kind in KINDS})
        return f"<Findings: {', '.join(found) or 'none'}>"


@public("directive.review")
def check(
    level: Level | Instances,
    *,
    tolerance: float = 5.0,
    clearance: Mapping[str, float] | None = None,
    ungrounded: str | Iterable[str] = (),
    progress: Callable[[float], object] | None = None,
) -> Findings:
    """Find the instances that float, are buried, off the map or flooded, or are in the way.

    The first four go by the pivot. Overlaps and clearance go by the level's footprints, on the
    map, so a mesh without one is never in the way. Touching is no fault.

    Parameters
    ----------
    tolerance
        The centimetres by which a pivot may be above or below the ground, or under water.
    clearance
        For the names of some of the level's splines, the centimetres that footprints must keep
        from them: for a road, half its width. It is measured to within 0.02 cm.
    ungrounded
        Meshes that are never floating, buried or flooded, such as boats, or moss on a cliff.
    progress
        Called now and then with the fraction done, which rises to 1.

    Examples
    --------
    >>> import directive as dv
    >>> oaks = Instances([(50, 50, 0), (90, 20, 40)], mesh="oak")
    >>> plain = dv.Heightfield([[0, 0], [0, 0]])
    >>> print(check(Level(ground=plain, instances=oaks, footprints={"oak": 20})))
    Faults in 1 of 2 instances
      1 floating: 1 oak
        oak at (90, 20, 40), id 1
    """
    level = as_level("level", level)
    tolerance = number_within("tolerance", tolerance, 0)
    corridors = _corridors(level, clearance)
    instances, exempt = level.instances, set(names_of("ungrounded", ungrounded))
    names, codes = meshes_of(instances)
    is_grounded = np.array([name not in exempt for name in names], bool)[codes]

    with reporting(progress) as report:
        faults = _by_pivot(level, is_grounded, tolerance)
        report(0.2)
        shapes = place("instances", instances, read_halves(level.footprints))
        faults["obstructing"] = np.zeros(len(instances), bool)
        for width, splines in corridors.items():
            faults["obstructing"] |= are_within(shapes, splines, width)
        pairs = _core.footprints_overlaps(shapes, lambda done: report(0.4 + 0.5 * done))
        _require_room(pairs)

        has_fault = np.logical_or.reduce(list(faults.values()))
        has_fault[pairs] = True
        ids = np.sort(instances.id[pairs], axis=1)
        return Findings(
            **{kind: np.sort(instances.id[rows]) for kind, rows in faults.items()},
            overlapping=ids[np.lexsort(ids.T[::-1])],
            instances=_listing.by_id(instances, has_fault),
            checked=len(instances),
            notes=_notes(level),
        )


def _require_room(pairs: IndexArray) -> None:
    """Things that share one place make pairs by the square of their number."""
    what = f"a report of {len(pairs):,} overlapping pairs, as of instances that share one place,"
    require_room(what, len(pairs), _BYTES_A_PAIR)


def _corridors(level: Level, clearance: object) -> dict[float, list[Spline]]:
    """The splines for each clearance, so that one search serves them all."""
    clearance = {} if clearance is None else clearance
    if not isinstance(clearance, Mapping):
        raise TypeError(f"clearance must map splines' names to centimetres, got {clearance!r:.80}")
    corridors: dict[float, list[Spline]] = {}
    for name, given in clearance.items():
        if name not in level.splines:
            known = _listing.some(list(map(quoted, level.splines)), 10) or "none"
            raise ParameterError(
                f"clearance must name the level's splines, got {name!r:.80}; it has {known}"
            )
        width = number_within(f"clearance[{name!r:.80}]", given, 0, 1e12)
        if len(level.splines[name].points):
            corridors.setdefault(width, []).append(level.splines[name])
    return corridors


def _by_pivot(level: Level, is_grounded: BoolArray, tolerance: float) -> dict[str, Any]:
    places = level.instances.location
    is_placed = np.ones(len(places), bool)
    for part in parts_of(level.instances.transforms):
        if not np.isfinite(part).all():
            is_placed &= np.isfinite(part).all(axis=-1)
    unknown = np.full(len(places), np.nan)
    ground = unknown if level.ground is None else _ground_at(level.ground, places)
    water = unknown if level.water is None else surface_at(level.water, places)
    is_on_map = is_placed if level.ground is None else is_placed & np.isfinite(ground)
    with np.errstate(all="ignore"):
        lift, depth = places[:, 2] - ground, water - places[:, 2]
    return {
        "floating": is_grounded & is_on_map & (lift > tolerance),
        "buried": is_grounded & is_on_map & (lift < -tolerance),
        "off_map": ~is_on_map,
        "flooded": is_grounded & is_placed & (depth > tolerance),
    }


def _ground_at(ground: Heightfield, places: FloatArray) -> FloatArray:
    """Rounding can leave a tile's far edge a last digit short of what stands on it."""
    heights = ground.height_at(places)
    missed = np.flatnonzero(np.isnan(heights))
    flat, (low, high) = places[missed, :2], np.array(ground.bounds)
    on_edge = missed[((flat >= low - _EDGE) & (flat <= high + _EDGE)).all(axis=1)]
    heights[on_edge] = ground.height_at(places[on_edge], outside="clamp")
    return heights


def _notes(level: Level) -> tuple[str, ...]:
    notes = []
    if level.ground is None and len(level.instances):
        notes.append("heights, as the level has no ground")
    used = meshes_of(level.instances).in_use().names
    if bare := [_listing.name_of(name) for name in used if name not in level.footprints]:
        notes.append(f"overlaps and clearance of meshes without a footprint: {_listing.some(bare)}")
    return tuple(notes)
