"""The engine's random stream, and draws from it."""

import itertools
import math

import numpy as np

from .common import PI_32, floats, guarded, mix, require
from .stats import usable


class Stream:
    def __init__(self, seed):
        self.state = int(seed) % 2**32

    @property
    def current_seed(self):
        return self.state - 2**32 * (self.state >= 2**31)

    def frand(self):
        self.state = (196314165 * self.state + 907633515) % 2**32
        return (self.state >> 9) / 2**23


# Stands in for the engine's global generator, whose sequence is not specified.
_GLOBAL = Stream(1)


@guarded(-1)
def get_random_index_from_weights_from_stream(stream, weights):
    weights = usable(weights)
    require(weights.any())
    totals = list(itertools.accumulate(weights))
    mark, last = stream.frand() * totals[-1], int(np.flatnonzero(weights)[-1])
    return next((i for i, total in enumerate(totals) if total > mark), last)


def random_point_in_circle_from_stream(stream, radius):
    return random_point_in_annulus_from_stream(stream, 0, radius)


@guarded(np.zeros(2))
def random_point_in_annulus_from_stream(stream, inner_radius, outer_radius):
    inner, outer = sorted((abs(inner_radius), abs(outer_radius)))
    require(outer > 0)
    angle = stream.frand() * 2 * PI_32
    radius = outer * math.sqrt(mix((inner / outer) ** 2, 1, stream.frand()))
    return radius * floats((math.cos(angle), math.sin(angle)))


@guarded(np.zeros(3))
def random_point_in_sphere_from_stream(stream, radius):
    require(radius != 0)
    while True:
        point = floats([2 * stream.frand() - 1 for _ in range(3)])
        if point @ point <= 1:
            return abs(radius) * point


def get_random_index_from_weights(weights):
    return get_random_index_from_weights_from_stream(_GLOBAL, weights)


def random_point_in_circle(radius):
    return random_point_in_circle_from_stream(_GLOBAL, radius)


def random_point_in_annulus(inner_radius, outer_radius):
    return random_point_in_annulus_from_stream(_GLOBAL, inner_radius, outer_radius)


def random_point_in_sphere(radius):
    return random_point_in_sphere_from_stream(_GLOBAL, radius)
