"""A camera's way along a spline: at an even speed, and clear of the ground.

The way is worked out at many stations. Frames are then placed by the length of the line through
those, as the engine's own distances along a spline are a few per cent uneven.
"""

import math
from typing import Literal

import numpy as np

from .. import _core
from .._core import ParameterError
from .._support.checks import number_within, require_type
from .._support.limits import require_room
from .._support.types import FloatArray
from .heightfield import Heightfield
from .spline import Spline

_FEWEST_STATIONS, _STATIONS_A_POINT, _STATIONS_A_FRAME = 16_384, 256, 16
_MOST_FOR_GROUND = 2**20  # stations, which are otherwise two to a sample
_BYTES_A_STATION = 160


def flight(
    spline: object, frames: object, ground: object, clearance: object, look_ahead: object
) -> tuple[FloatArray, FloatArray]:
    """For each frame a location, and the unit direction of travel, or zeros at a standstill."""
    curve, count = require_type("spline", spline, Spline), _core.as_count("frames", frames)
    land = None if ground is None else require_type("ground", ground, Heightfield)
    height = number_within("clearance", clearance, 0, 1e12)
    reach = curve.length / 10 if look_ahead is None else number_within("look_ahead", look_ahead, 0)
    if not len(curve.points) or not curve.length < 1e30:
        raise ParameterError(f"spline must have points, and a length below 1e30, got {curve}")
    if land is None and height:
        raise ValueError("clearance must come with a ground to keep clear of, got none")

    steps = _count_steps(curve, count, land)
    distances = np.arange(steps + 1) / steps * curve.length
    places, lifts = curve.location_at(distances), np.zeros(steps + 1)
    if land is not None:
        share = min(reach, curve.length) / curve.length if curve.length else 0
        needs = _shortfall(places, land, height)
        lifts = _smooth_cover(needs, int(share * steps / 4), curve.closed)
        places[:, 2] += lifts

    directions, lengths = _measured(places[1:] - places[:-1])
    flown = np.append(0, np.cumsum(lengths))
    wanted = np.arange(count) / max(count - (not curve.closed), 1) * flown[-1]
    step = np.minimum(flown.searchsorted(wanted, side="right"), steps) - 1
    alpha = (wanted - flown[step]) / np.where(lengths[step] > 0, lengths[step], 1)

    def between(stations: FloatArray, alpha: FloatArray) -> FloatArray:
        return _core.scalar_mix(stations[step], stations[step + 1], alpha.clip(0, 1), None)

    locations = curve.location_at(between(distances, alpha))
    if land is not None:  # which may be a little higher between two stations than at either
        locations[:, 2] += np.maximum(between(lifts, alpha), _shortfall(locations, land, height))
    around = np.pad(directions, ((1, 1), (0, 0)), "wrap" if curve.closed else "edge")
    ways = between(around[:-1] + around[1:], alpha[:, None])
    return locations, _measured(ways)[0]


def _measured(ways: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Their directions and lengths, with zeros for a way that has none."""
    directions, lengths = _core.vector_direction_and_distance((0, 0, 0), ways)
    return np.nan_to_num(directions, copy=False), np.nan_to_num(lengths, copy=False)


def _count_steps(curve: Spline, frames: int, land: Heightfield | None) -> int:
    for_ground = min(2 * curve.length / min(land.spacing), _MOST_FOR_GROUND) if land else 0
    for_curve = _STATIONS_A_POINT * len(curve.points)
    steps = max(_FEWEST_STATIONS, for_curve, _STATIONS_A_FRAME * frames, math.ceil(for_ground))
    require_room("the flight", steps, _BYTES_A_STATION)
    return steps


def _shortfall(places: FloatArray, land: Heightfield, clearance: float) -> FloatArray:
    """How far each place is too low. Off the map and over holes, none is."""
    with np.errstate(all="ignore"):
        needs = land.height_at(places) + clearance - places[:, 2]
    return np.where((needs > 0) & (needs < 1e30), needs, 0.0)


def _smooth_cover(needs: FloatArray, radius: int, is_closed: bool) -> FloatArray:
    """A smooth curve that is nowhere below `needs`, and starts to rise 4 radii before they do.

    It is a running maximum, averaged twice over windows that together are no wider than its own.
    """
    mode: Literal["wrap", "edge"] = "wrap" if is_closed else "edge"
    cover = np.pad(needs[:-1] if is_closed else needs, (4 * radius, 4 * radius + is_closed), mode)
    width, wanted = 1, 4 * radius + 1
    while width < wanted:
        shift = min(width, wanted - width)
        cover, width = np.maximum(cover[:-shift], cover[shift:]), width + shift
    for _ in range(2 if radius else 0):
        sums = np.append(0, np.cumsum(cover))
        cover = (sums[2 * radius + 1 :] - sums[: -2 * radius - 1]) / (2 * radius + 1)
    return cover
