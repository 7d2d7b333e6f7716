"""Perlin noise, and offsets by it."""

from .. import twins
from .common import NO_POINTS, UP, ZERO, floats, guarded, require, unit
from .transform import Transform


def perlin_noise_2d(position):
    return float(twins.perlin(position))


def perlin_noise_3d(position):
    return float(twins.perlin(position))


@guarded(NO_POINTS)
def offset_locations_by_noise(locations, noise_scale, amplitude, direction=UP, noise_offset=ZERO):
    require(noise_scale > 0 and len(locations))
    return twins.offset(floats(locations), noise_scale, amplitude, unit(direction), noise_offset)


@guarded([])
def offset_transforms_by_noise(transforms, noise_scale, amplitude, direction=UP, noise_offset=ZERO):
    locations = [each.location for each in transforms]
    moved = offset_locations_by_noise(locations, noise_scale, amplitude, direction, noise_offset)
    require(len(moved))
    return [
        Transform(location, each.rotation, each.scale)
        for location, each in zip(moved, transforms, strict=True)
    ]
