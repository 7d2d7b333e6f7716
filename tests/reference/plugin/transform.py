"""One transform, and the nodes that make or sample lists of them."""

import dataclasses
import itertools
import math

import numpy as np

from .common import ONE, UP, ZERO, clamp, floats, guarded, mix, require, unit
from .quat import look, product, quaternion, slerp


@dataclasses.dataclass(eq=False)
class Transform:
    """The rotation may be given as a rotator; it reads back as a unit quaternion."""

    location: np.ndarray = ZERO
    rotation: np.ndarray = None
    scale: np.ndarray = None

    def __post_init__(self):
        self.location = floats(self.location)
        self.rotation = quaternion(self.rotation)
        self.scale = floats(ONE if self.scale is None else self.scale)


def blend(a, b, t):
    rotation = slerp(a.rotation, b.rotation, t)
    return Transform(mix(a.location, b.location, t), rotation, mix(a.scale, b.scale, t))


@guarded([])
def locations_to_transforms(locations, rotation=ZERO, scale=ONE):
    return [Transform(location, rotation, scale) for location in locations]


@guarded([])
def locations_to_facing_transforms(
    locations, target, up_direction=UP, rotation_offset=ZERO, scale=ONE, face_away=False
):
    up, offset, sign = unit(up_direction), quaternion(rotation_offset), -1 if face_away else 1
    return [
        Transform(location, product(look(sign * (target - location), up), offset), scale)
        for location in floats(locations)
    ]


@guarded((False, []))
def make_transforms_from_arrays(locations, rotations, scales):
    def one_each(values, default):
        require(len(values) in (0, 1, len(locations)))
        return itertools.cycle(values if len(values) else [default])

    return True, list(map(Transform, locations, one_each(rotations, ZERO), one_each(scales, ONE)))


@guarded(np.zeros(3))
def sample_location_array(locations, alpha, closed_loop=False):
    return _sample([Transform(location) for location in locations], alpha, closed_loop).location


@guarded(Transform())
def sample_transform_array(transforms, alpha, closed_loop=False):
    return _sample(transforms, alpha, closed_loop)


def _sample(stops, alpha, closed_loop):
    require(stops)
    legs = list(itertools.pairwise([*stops, stops[0]] if closed_loop else stops))
    lengths = [math.dist(a.location, b.location) for a, b in legs]
    marks = [0, *itertools.accumulate(lengths)]
    require(marks[-1] < math.inf)
    if marks[-1] == 0:
        return stops[0]
    distance = marks[-1] * (alpha - math.floor(alpha) if closed_loop else clamp(alpha, 0, 1))
    leg = next(i for i in range(len(legs)) if marks[i + 1] >= distance)
    return blend(*legs[leg], (distance - marks[leg]) / lengths[leg] if lengths[leg] else 0)
