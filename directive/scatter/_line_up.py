"""Buildings and props in rows beside streets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Literal

import numpy as np

from .. import _core
from .._core import ParameterError
from .._model.columns import Meshes
from .._model.footprints import NOTHING, Footprints, Halves, by_mesh, read_halves, room_of
from .._model.instances import Instances, adopt_instances
from .._model.lines import splines_of
from .._model.spline import Spline, cubics_of
from .._model.transforms import adopt_transforms
from .._support.checks import number_within, seed_bits
from .._support.progress import reporting
from .._support.public import public
from .._support.types import FloatArray

_LINE_UP = int.from_bytes(b"line up", "big")


@public("directive.scatter")
def line_up(
    spline: Spline | Iterable[Spline],
    meshes: Mapping[str, float],
    footprints: Footprints,
    *,
    setback: float,
    gap: float = 0.0,
    side: Literal["left", "right", "both"] = "both",
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Instances:
    """Stand buildings or props side by side along a street, with their X axes towards it.

    None overlaps another, or comes nearer to any street than `setback`. Inside a bend they step
    back a little, and where there is no room, as in a hairpin or at a junction, they are left out.
    They stand upright, at the street's height.

    A long street is cut at some of its points into stretches, each with room for about 6 to 12 of
    the widest. Moving a point changes its own stretch, and at times those around it. A stretch may
    end in a wider gap.

    Parameters
    ----------
    spline
        One street, or a list of them.
    meshes
        For each mesh's name, a weight: how often it is chosen. Their order plays no part.
    footprints
        As for `overlaps`, with an entry for each of `meshes`. A box's length is its depth, and its
        width faces the street. A disc gets the room of the square around it.
    setback
        Centimetres from the spline to their fronts.
    gap
        Centimetres between neighbours in a row. On a slope, `Heightfield.pads` needs some.
    side
        Of the street, looking along it.
    progress
        Called now and then with the fraction done, which rises to 1.

    Examples
    --------
    >>> street = Spline([(0, 0, 0), (3000, 0, 0)])
    >>> sizes = {"cottage": (600, 800)}
    >>> houses = line_up(street, {"cottage": 1}, sizes, setback=500.0, gap=200.0, side="right")
    >>> houses.location.round().tolist()
    [[400.0, 800.0, 0.0], [1400.0, 800.0, 0.0], [2400.0, 800.0, 0.0]]
    >>> houses.transforms.rotators()[0].round().tolist()
    [0.0, -90.0, 0.0]
    """
    streets = [one for one in splines_of("spline", spline) if len(one.points)]
    halves, weights = read_halves(footprints), _weights(meshes)
    sizes = [room_of(name, halves) for name in weights]
    distances = number_within("setback", setback, 0, 1e12), number_within("gap", gap, 0, 1e12)
    key = seed_bits(seed), _LINE_UP
    with reporting(progress) as report:
        rows, ids, count = _core.footprints_line_up(
            *_tables(streets), _kinds(weights, sizes), *distances, side, report, *key
        )
        location, ahead, kinds = rows[:count, :3], rows[:count, 3:6], rows[:count, 6]
        _, rotation = _core.transforms_facing((0, 0, 0), ahead, (0, 0, 1), False, None)
        shapes = _core.footprints_place(location, rotation, (1, 1, 1), kinds, sizes)
        stay = np.flatnonzero(_core.footprints_prune(shapes, ids[:count], None, NOTHING, None))
    chosen = Meshes(tuple(weights), kinds[stay].astype(np.int64))
    return adopt_instances(adopt_transforms(location[stay], rotation[stay]), ids[stay], chosen, {})


def _weights(meshes: object) -> dict[str, float]:
    """The positive ones, sorted by name."""
    given = by_mesh("meshes", meshes, "weights")
    weights = {
        str(name): number_within(f"meshes[{name!r:.80}]", given[name], 0, 1e100)
        for name in sorted(given)
    }
    if not any(weights.values()):
        raise ParameterError(f"meshes must have a positive weight, got {meshes!r:.80}")
    return {name: weight for name, weight in weights.items() if weight}


def _tables(streets: list[Spline]) -> tuple[FloatArray, FloatArray]:
    """All segments end to end, and rows of dv_street."""
    each = [cubics_of(street)[:-1] for street in streets]
    cubics = np.concatenate([np.empty((0, 12)), *each])
    if np.abs(cubics).max(initial=0) > 1e15:
        raise ParameterError("spline must lie within 1e15 cm of the origin")
    rows = [(len(own), street.closed) for own, street in zip(each, streets, strict=True)]
    return cubics, np.array(rows, np.float64)


def _kinds(weights: Mapping[str, float], sizes: list[Halves]) -> FloatArray:
    """Rows of dv_building_kind."""
    totals = np.cumsum(list(weights.values()))
    salts = [_core.scatter_ids(np.zeros((1, 0)), *map(ord, name))[0] for name in weights]
    boxes = [(half_x, half_y if half_y > 0 else half_x) for half_x, half_y in sizes]
    return np.column_stack([boxes, totals / totals[-1], salts])
