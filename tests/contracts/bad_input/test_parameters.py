"""An invalid parameter is a ValueError that names it."""

from datetime import timezone

import pytest

from directive import (
    Camera,
    HexLayout,
    Portal,
    RandomStream,
    Rotator,
    Spline,
    Transforms,
    ease,
    hexgrid,
    noise,
    path,
    points,
    portals,
    random,
    screen,
    set_size_limit,
    set_threads,
    stats,
    text,
)
from directive.ceiling import Ceiling, Override
from directive.cursor import Tracker
from directive.ripples import Surface
from directive.wind import Emitter, GustVolume, PocketVolume

from ...support.helpers import assert_refused
from .arguments import (
    CAMERA,
    DOOR,
    FOUR,
    HERE,
    INF,
    KEYS,
    LAYOUT,
    LINE,
    NAN,
    NOW,
    ONE,
    POINTS,
    WATCHED,
    ZERO,
)

CASES = [
    (lambda: Camera([ZERO, (0, NAN, 0)]), r"location\[1\] must be finite"),
    (lambda: Camera(rotation=(0, 0, 0, 0)), "rotation must be finite, and .* not zero"),
    (lambda: Camera(fov=[90, 180]), r"fov\[1\] must be between 0 and 180 degrees, got 180"),
    (lambda: Camera(fov=NAN), "fov must be between"),
    (lambda: Camera(viewport=(0, 1080)), r"viewport must be .* got \(0, 1080\)"),
    (lambda: Camera(near=-1), "near must be positive"),
    (lambda: Camera(aspect=0), "aspect must be positive"),
    (lambda: Camera(ortho_width=0), "ortho_width must be between"),
    (lambda: Camera(ortho_width=1e-305), "ortho_width must be between"),
    (lambda: Camera(aspect=1e308), "aspect must be at most"),
    (lambda: Camera.facing((1e308, 0, 0), (-1e308, 0, 0)), "location and target .* overflows"),
    (lambda: Camera.facing(ZERO, ONE, up=ZERO), "up must be a vector other than zero"),
    (lambda: Camera.from_keys(KEYS, [1, 0], 0), r"key_times\[1\] must be no earlier than the last"),
    (lambda: Camera.from_keys(KEYS, [0, 1], [0, NAN]), r"times\[1\] must be finite"),
    (lambda: Ceiling((0, 2), (1, 1)), "dimensions must be from 1"),
    (lambda: Ceiling((2, 2), (1, 1), light_spacing=0), "light_spacing must be from 1"),
    (
        lambda: Ceiling((2, 2), (1, 1), transform=HERE.replace(scale=0)),
        "transform must have a scale",
    ),
    (
        lambda: Ceiling((2, 3), (1, 1), overrides=[Override((2, 0))]),
        r"override's coordinates must be within the grid of 2 by 3, got \[2, 0\]",
    ),
    (lambda: Ceiling((2, 3), (1, 1)).index([(0, 0), (0, -1)]), r"coordinates\[1\] must be within"),
    (lambda: Tracker(hysteresis=50), "hysteresis must be from 0 to 45, got 50"),
    (lambda: Tracker(dead_zone=-1), "dead_zone must be at least 0, got -1"),
    (lambda: ease.curve(0, "BackIn"), "kind must be 'back_in', .* got 'BackIn'"),
    (lambda: hexgrid.rectangle((2, -1)), "dimensions must be zero or more"),
    (lambda: hexgrid.rectangle((2**31, 1)), "dimensions must be within int32"),
    (
        lambda: hexgrid.to_offset((0, 0), orientation="flat"),
        "'pointy_top' or 'flat_top', got 'flat'",
    ),
    (lambda: hexgrid.ring(-1), "radius must be zero or more"),
    (lambda: hexgrid.ring(2, center=(2**31 - 2, 0)), "center must be at least the radius away"),
    (lambda: hexgrid.neighbors((2**31 - 1, 0)), "neighbours fit int32, got cells = "),
    (lambda: HexLayout(0), "cell_radius must be positive, got 0"),
    (lambda: HexLayout(1, gap=-2), "cell_radius and gap must leave a positive"),
    (lambda: HexLayout(1, origin=(INF, 0, 0)), "origin must be finite"),
    (lambda: LAYOUT.centered_on([(0, 0), (NAN, 0)]), r"cells\[1\] must be within int32"),
    (lambda: LAYOUT.centered_on((1e308, 1.7e308)), "cells must be within int32"),
    (lambda: noise.offset(POINTS, 0, 1), "scale must be positive, got 0"),
    (lambda: noise.offset(POINTS, 1, INF), "amplitude must be finite"),
    (lambda: noise.offset(POINTS, 1, 1, direction=ZERO), "direction must be a vector other"),
    (lambda: noise.offset(POINTS, 1, 1, shift=[0, 0, NAN]), "shift must be finite"),
    (lambda: path.sample([], 0), "a path must have at least one point"),
    (lambda: path.sample([ZERO, (0, 0, NAN)], 0), r"points\[1\] must be finite"),
    (lambda: path.sample([(-1e308, 0, 0), (1e308, 0, 0)], 0), "length overflows"),
    (lambda: path.sample(FOUR.replace(scale=INF), 0), "scale must be finite"),
    (lambda: points.grid((2, -1), 1), r"dimensions must be zero or more, got \(2, -1\)"),
    (lambda: points.grid((2, 2), (1, INF)), "spacing must be finite"),
    (
        lambda: points.grid((2, 2), 1, origin=(0, NAN, 0)),
        r"origin must be finite, got \(0, nan, 0\)",
    ),
    (lambda: points.grid((5, 5), 1e308), "origin and spacing .* overflow"),
    (lambda: points.sphere(-1, 1), "count must be zero or more, got -1"),
    (lambda: points.sphere(-(10**30), 1), "count must be zero or more"),
    (lambda: points.sphere(0, NAN), "radius must be finite"),
    (lambda: points.sphere(3, 10**400), "radius must be .*too large"),
    (lambda: points.sphere(3, 1e308, center=(0, 0, 1e308)), "center and radius .* overflow"),
    (lambda: points.disc(3, 1, rotation=(0, 0, 0, 0)), "rotation must be a quaternion other than"),
    (lambda: points.disc(3, 1, rotation=Rotator(yaw=INF)), "rotation must be finite"),
    (lambda: points.disc(3, 1, angle_offset=NAN), "angle_offset must be finite"),
    (lambda: points.circle(3, 1, start_angle=INF), "start_angle must be finite"),
    (lambda: points.arc(3, 1, arc_angle=NAN), "arc_angle must be finite"),
    (lambda: points.along(ZERO, ZERO, 3, 1), "direction must be a vector other than zero"),
    (lambda: points.between((-1e308, 0, 0), (1e308, 0, 0), 3), "start and end .* overflow"),
    (lambda: points.circle_transforms(3, 1, scale=INF), "scale must be finite"),
    (lambda: points.arc_transforms(3, 1, orientation="up"), "orientation must be 'fixed', "),
    (lambda: Portal(HERE, HERE, (0, 100)), "size must be from 1e-06"),
    (lambda: Portal(HERE, HERE.replace(scale=2), (1, 1)), "exit must have a scale of 1"),
    (lambda: Portal(Transforms((NAN, 0, 0)), HERE, (1, 1)), "entry must be finite"),
    (lambda: DOOR.capture(CAMERA, ladder=[64, 32]), "ladder must be rising"),
    (lambda: portals.advance(DOOR, ONE, ONE, -1), "dt must be at least 0, got -1"),
    (lambda: portals.advance(DOOR, ONE, ONE, NAN), "dt must be finite"),
    (lambda: portals.advance(DOOR, ONE, ONE, 1, mirrored=2), "mirrored must be True or False"),
    (lambda: portals.visible_actors(["left"]), "sides must be 'both', 'real' or 'mirrored'"),
    (lambda: portals.visible_actors(["both"], viewer=1), "viewer must be the index of one of 1"),
    (lambda: RandomStream(2**32), "seed must fit 32 bits"),
    (lambda: random.in_sphere(NAN), "radius must be finite, got nan"),
    (lambda: random.in_circle(1, -1), "count must be zero or more"),
    (lambda: random.weighted_index([0, -1, NAN, INF]), "weights must have a positive"),
    (lambda: Surface((100, 0)), "size must be from"),
    (lambda: Surface((100, 100), (3, 9)), "dimensions must be at least 4"),
    (lambda: Surface((100, 100), damping=-1), "damping must be from 0"),
    (lambda: screen.indicators(CAMERA, POINTS, 90), "edge_percent must be a fraction.* got 90"),
    (lambda: screen.indicators(CAMERA, POINTS, -0.1), "edge_percent must be a fraction"),
    (lambda: screen.indicators(CAMERA, ONE, margin=-1), "margin must be zero or more"),
    (
        lambda: screen.indicators(CAMERA, ONE, margin=486),
        "margin and safe_aspect must leave a rectangle",
    ),
    (lambda: screen.indicators(CAMERA, ONE, safe_aspect=0), "safe_aspect must be positive"),
    (lambda: screen.declutter(POINTS[:, :2], 0), "spacing must be 1e-9 to 1e9 pixels, got 0"),
    (lambda: set_threads(0), "count must be 1 to 1024, or None, got 0"),
    (lambda: set_size_limit(-1), "nbytes must be zero or more"),
    (lambda: Spline([ZERO, (INF, 0, 0)]), r"points\[1\] must be finite"),
    (lambda: Spline(POINTS, rotation=(0, 0, 0, 0)), "rotation must be finite, and .* not zero"),
    (lambda: Spline(POINTS, point_types="bezier"), "point_types must be .* got 'bezier'"),
    (lambda: Spline(POINTS, point_types="custom"), "need arrive_tangents or leave_tangents"),
    (
        lambda: Spline(POINTS, point_types="custom", leave_tangents=(NAN, 0, 0)),
        r"leave_tangents\[0\] must be finite",
    ),
    (lambda: Spline(POINTS, transform=Transforms((NAN, 0, 0))), "transform must be finite"),
    (lambda: Spline(POINTS, steps=0), "steps must be at least 1"),
    (lambda: Spline([]).location_at(0), "at least one point to be sampled"),
    (lambda: Spline([], closed=True).sample_transforms(spacing=1), "at least one point"),
    (lambda: Spline([]).closest(ZERO), "at least one point"),
    (lambda: Spline([(-1e308, 0, 0), (1e308, 0, 0)]).sample_points(count=2), "overflows"),
    (lambda: LINE.sample_points(spacing=0), "spacing must be positive"),
    (
        lambda: LINE.sample_points(spacing=1, mode="odd"),
        "mode must be 'fixed' or 'even', got 'odd'",
    ),
    (lambda: LINE.sample_points(count=2, start=1, end=0.5), "end must not be before start"),
    (lambda: LINE.transform_at(0, space="outer"), "space must be 'world' or 'local', got 'outer'"),
    (lambda: stats.percentile(POINTS, [50, NAN]), "percent must be free of NaN"),
    (lambda: stats.normalize(POINTS, 0, INF), "maximum must be finite"),
    *(
        (lambda f=f: f([]), "values must have at least one entry")
        for f in (stats.mean, stats.median, stats.std, stats.rms, stats.normalize)
    ),
    (lambda: stats.percentile(POINTS[:0], 50, axis=0), "values must have at least one entry"),
    (lambda: stats.circular_mean([]), "degrees must have at least one entry"),
    (lambda: stats.weighted_mean([], []), "values must have at least one entry"),
    (lambda: stats.weighted_mean(POINTS, [0, -1, NAN, INF]), "weights must have a positive"),
    (lambda: stats.normalize_weights([0, -1, NAN, INF]), "weights must have a positive"),
    (lambda: stats.normalize_weights([]), "weights must have at least one entry"),
    (
        lambda: text.relative_time(NOW, now=NOW.replace(tzinfo=timezone.utc)),
        "both have a time zone",
    ),
    (lambda: Transforms.facing(POINTS, (0, NAN, 0)), "target must be finite"),
    (lambda: Transforms.facing(POINTS, ONE, up=ZERO), "up must be a vector other than zero"),
    (lambda: Emitter(0), "radius must be from 1e-06 .* got 0"),
    (lambda: Emitter(falloff=NAN), "falloff must be finite"),
    (lambda: PocketVolume(ZERO, ONE, interval=0), "interval must be at least"),
    (lambda: GustVolume(ZERO, ONE, ZERO), "direction must be a vector other than zero"),
    (lambda: GustVolume(ZERO, ONE, ONE, emitter=Emitter(speed=0)), "must have a positive speed"),
]


@pytest.mark.parametrize(("call", "message"), CASES, ids=[message for _, message in CASES])
def test_an_invalid_parameter_is_refused_by_name_and_leaks_no_reference(call, message):
    assert_refused(ValueError, call, message, WATCHED)


def test_a_refused_call_leaves_out_as_it_was():
    out = POINTS.copy()
    with pytest.raises(ValueError, match="weights"):
        stats.normalize_weights(-POINTS, out=out)
    assert (out == 1).all()
