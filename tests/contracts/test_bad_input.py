"""The table of bad input in docs/conventions.md, row by row."""

import numpy as np
import pytest

import directive as dv

from ..support.helpers import assert_refused, bits, cloud, parts

NAN, INF, ZERO, ONE = float("nan"), float("inf"), (0, 0, 0), (1, 1, 1)
CAMERA, POINTS = dv.Camera(), np.ones((4, 3))
HUGE = np.broadcast_to(1.0, (10**6, 10**6, 3))
ENDLESS = []
ENDLESS.append(ENDLESS)
points, noise, stats, screen = dv.points, dv.noise, dv.stats, dv.screen

WRONG_TYPE = [
    (lambda: noise.perlin("1,2"), "positions must hold real numbers, got text"),
    (lambda: noise.perlin([["1", "2"]]), "positions must hold real numbers, got text"),
    (lambda: noise.perlin(np.array([1, "2"], object)), "positions must hold real numbers, got '2'"),
    (lambda: noise.perlin([1j, 2]), "positions must hold real numbers.*complex128"),
    (lambda: noise.perlin([1, None]), "positions must hold real numbers, got None"),
    (lambda: stats.mean(None), "values must hold real numbers, got None"),
    (lambda: stats.mean({1, 2}), "values must hold real numbers, got {1, 2}"),
    (lambda: stats.mean(np.zeros(2, "M8[s]")), "values must hold real numbers.*datetime64"),
    (lambda: stats.mean([np.datetime64("2020"), 1.5]), "values must hold real numbers.*datetime64"),
    (
        lambda: stats.mean([2**70, np.timedelta64(1, "s")]),
        "values must hold real numbers.*timedelta",
    ),
    (lambda: stats.mean([2**70, np.array("12")]), "values must hold real numbers.*12"),
    (lambda: stats.mean([2**70, 1j]), "values must hold real numbers, got 1j"),
    (lambda: points.grid(b"ab", 1), "dimensions must be 2 or 3 integers, got b'ab'"),
    (lambda: stats.mean(POINTS, axis=1.0), "axis must be None, an integer or a tuple.*1.0"),
    (lambda: stats.percentile(POINTS, "50"), "percent must hold real numbers"),
    (lambda: points.disc(2.0, 1), "count must be an integer, got 2.0"),
    (lambda: points.disc(True, 1), "count must be an integer, got True"),
    (lambda: points.disc(2, "1"), "radius must be a number, got '1'"),
    (lambda: points.disc(2, None), "radius must be a number, got None"),
    (lambda: points.disc(2, 1j), "radius must hold real numbers"),
    (lambda: points.grid(5, 1), "dimensions must be 2 or 3 integers, got 5"),
    (lambda: points.grid((2.5, 2), 1), r"dimensions must be 2 or 3 integers, got \(2.5, 2\)"),
    (lambda: points.grid((2, 2), 1, centered="no"), "centered must be True or False, got 'no'"),
    (lambda: points.disc(4, 1, out=[]), "out must be a NumPy array, got .*list"),
    (
        lambda: points.disc(4, 1, out=POINTS.astype("f4")),
        "out must have dtype float64, got float32",
    ),
    (lambda: screen.project(POINTS, CAMERA), "camera must be a directive.Camera, got ndarray"),
    (lambda: dv.Camera(fov="wide"), "fov must hold real numbers, got text"),
    (lambda: dv.Rotator(yaw=None), "yaw must hold real numbers, got None"),
    (lambda: dv.set_threads(1.5), "count must be an integer, got 1.5"),
]
WRONG_SHAPE = [
    (lambda: noise.perlin(1.5), r"positions must have shape \(..., 2\) or \(..., 3\), got \(\)"),
    (lambda: noise.offset(POINTS.T, 1, 1), r"points must have shape \(..., 3\), got \(3, 4\)"),
    (lambda: noise.offset([ONE, (1, 2)], 1, 1), "points must be a regular array"),
    (lambda: noise.offset(POINTS, [1, 2], 1), r"scale must be a number, got shape \(2,\)"),
    (lambda: screen.unproject(CAMERA, POINTS), r"pixels must have shape \(..., 2\), got \(4, 3\)"),
    (lambda: points.grid((2,), 1), r"dimensions must be 2 or 3 integers, got \(2,\)"),
    (lambda: points.grid((2, 2), ONE), r"spacing must be one number or 2.*\(1, 1, 1\)"),
    (lambda: points.disc(2, 1, center=(1, 2)), r"center must be 3 numbers.*\(1, 2\)"),
    (lambda: points.disc(2, 1, rotation=45), "rotation must be 3 numbers .* or 4 .*45"),
    (lambda: points.disc(2, 1, rotation=POINTS), r"rotation must be .* got shape \(4, 3\)"),
    (lambda: points.disc(5, 1, out=POINTS), r"out must have shape \(5, 3\), got \(4, 3\)"),
    (lambda: points.disc(4, 1, out=np.broadcast_to(POINTS, (4, 3))), "out must be writable"),
    (lambda: stats.mean(POINTS, axis=2), "axis must exist in 2-dimensional input, got 2"),
    (lambda: stats.mean(POINTS, axis=(1, -1)), "axis must be free of repeats"),
    (lambda: stats.weighted_mean(POINTS, ONE), r"weights must have shape \(4,\).*\(3,\)"),
    (lambda: stats.mean(np.ma.masked_less([1, 2], 2)), "values must have no masked entries"),
    (lambda: noise.perlin([(np.ma.masked_less([1, 2], 2),)]), "positions must have no masked"),
    (lambda: stats.mean([1, np.ma.masked]), "values must have no masked"),
    (lambda: stats.mean(ENDLESS), "values must be a regular array"),
    (lambda: dv.Camera(rotation=np.zeros((2, 2, 3))), r"rotation must be one .* \(2, 2, 3\)"),
    (lambda: dv.Camera((1, 2)), r"location must have shape \(3,\) or \(F, 3\), got \(2,\)"),
    (lambda: dv.Camera(POINTS, fov=[60, 70]), r"location \(4,\), fov \(2,\)"),
    (lambda: dv.Camera(fov=[[60]]), r"fov must be one value or F of them, got shape \(1, 1\)"),
    (lambda: dv.Camera.facing(POINTS, POINTS[:2]), r"target of shape \(2, 3\) does not broadcast"),
    (lambda: dv.Rotator(yaw=[1, 2], roll=ONE), r"yaw \(2,\), roll \(3,\)"),
]
INVALID_PARAMETER = [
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
    (lambda: points.disc(3, 1, rotation=dv.Rotator(yaw=INF)), "rotation must be finite"),
    (lambda: points.disc(3, 1, angle_offset=NAN), "angle_offset must be finite"),
    (lambda: points.circle(3, 1, start_angle=INF), "start_angle must be finite"),
    (lambda: points.arc(3, 1, arc_angle=NAN), "arc_angle must be finite"),
    (lambda: points.along(ZERO, ZERO, 3, 1), "direction must be a vector other than zero"),
    (lambda: points.between((-1e308, 0, 0), (1e308, 0, 0), 3), "start and end .* overflow"),
    (lambda: noise.offset(POINTS, 0, 1), "scale must be positive, got 0"),
    (lambda: noise.offset(POINTS, 1, INF), "amplitude must be finite"),
    (lambda: noise.offset(POINTS, 1, 1, direction=ZERO), "direction must be a vector other"),
    (lambda: noise.offset(POINTS, 1, 1, shift=[0, 0, NAN]), "shift must be finite"),
    (lambda: stats.percentile(POINTS, [50, NAN]), "percent must be free of NaN"),
    (lambda: stats.normalize(POINTS, 0, INF), "maximum must be finite"),
    (lambda: screen.indicators(CAMERA, POINTS, 90), "edge_percent must be a fraction.* got 90"),
    (lambda: screen.indicators(CAMERA, POINTS, -0.1), "edge_percent must be a fraction"),
    (lambda: dv.Camera([ZERO, (0, NAN, 0)]), r"location\[1\] must be finite"),
    (lambda: dv.Camera(rotation=(0, 0, 0, 0)), "rotation must be finite, and .* not zero"),
    (lambda: dv.Camera(fov=[90, 180]), r"fov\[1\] must be between 0 and 180 degrees, got 180"),
    (lambda: dv.Camera(fov=NAN), "fov must be between"),
    (lambda: dv.Camera(viewport=(0, 1080)), r"viewport must be .* got \(0, 1080\)"),
    (lambda: dv.Camera(near=-1), "near must be positive"),
    (lambda: dv.Camera(aspect=0), "aspect must be positive"),
    (lambda: dv.Camera(ortho_width=0), "ortho_width must be between"),
    (lambda: dv.Camera(ortho_width=1e-305), "ortho_width must be between"),
    (lambda: dv.Camera(aspect=1e308), "aspect must be at most"),
    (lambda: dv.Camera.facing((1e308, 0, 0), (-1e308, 0, 0)), "location and target .* overflows"),
    (lambda: dv.Camera.facing(ZERO, ONE, up=ZERO), "up must be a vector other than zero"),
    (lambda: dv.set_threads(0), "count must be 1 to 1024, or None, got 0"),
    (lambda: dv.set_size_limit(-1), "nbytes must be zero or more"),
]
NOTHING_TO_MEASURE = [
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
]
TOO_LARGE = [
    (call, "set_size_limit")
    for call in (
        lambda: points.sphere(2**33 // 24 + 1, 1),
        lambda: points.disc(10**30, 1),
        lambda: points.grid((2**32, 2**32), 1),
        lambda: points.grid((2**63, 2**63, 2**63), 1),
        lambda: noise.offset(HUGE, 1, 1),
        lambda: noise.perlin(np.broadcast_to(np.int8(1), HUGE.shape)),
        lambda: screen.indicators(dv.Camera(fov=np.full(1000, 90)), HUGE[0]),
        lambda: stats.mean(HUGE, axis=2),
        lambda: stats.normalize(HUGE),
        lambda: stats.median(HUGE),
        lambda: stats.percentile(HUGE[:1000], range(33)),
        lambda: dv.Rotator(yaw=HUGE),
        lambda: dv.Rotator(yaw=HUGE[0, :, :1], pitch=HUGE[0, :, 0]),
    )
]
REFUSED = [
    *((TypeError, *case) for case in WRONG_TYPE),
    *(
        (ValueError, *case)
        for case in WRONG_SHAPE + INVALID_PARAMETER + NOTHING_TO_MEASURE + TOO_LARGE
    ),
]


@pytest.mark.parametrize(("error", "call", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_bad_input_is_refused_by_name_and_leaks_no_reference(error, call, message):
    assert_refused(error, call, message, watched=[POINTS, HUGE, ZERO, ONE])


def test_a_refused_call_leaves_out_as_it_was():
    out = POINTS.copy()
    with pytest.raises(ValueError, match="weights"):
        stats.normalize_weights(-POINTS, out=out)
    assert (out == 1).all()


def test_the_size_limit_is_inclusive_and_can_be_changed():
    dv.set_size_limit(2400)
    assert points.disc(100, 1).nbytes == 2400
    with pytest.raises(ValueError, match="2424 bytes, and the limit is 2400"):
        points.disc(101, 1)
    assert points.disc(101, 1, out=np.empty((101, 3))).any()


def test_nothing_in_gives_nothing_out():
    for empty in (
        *(shape(0, 1) for shape in (points.circle, points.arc, points.disc, points.sphere)),
        points.grid((0, 10**30), 1),
        points.along(ZERO, ONE, 0, 1),
        points.between(ZERO, ONE, 0),
        noise.offset([], 1, 1),
        screen.unproject(CAMERA, []).origin,
    ):
        assert (empty.shape, empty.dtype) == ((0, 3), np.float64)
    assert noise.perlin(np.empty((4, 0, 2))).shape == (4, 0)
    assert screen.indicators(CAMERA, []).on_screen.shape == (0,)
    assert stats.median(POINTS[:0], axis=1).shape == (0,)
    assert stats.sum([]) == 0
    assert bits(stats.sum(np.empty((0, 2), "i4"), axis=0)) == bits(np.zeros(2, np.int64))


ROW_CALLS = [
    (noise.perlin, 2),
    (noise.perlin, 3),
    (lambda rows: noise.offset(rows, 37, 25), 3),
    (dv.quat.from_rotator, 3),
    (dv.quat.to_rotator, 4),
    *(
        (lambda rows, f=function, c=camera: f(c, rows), width)
        for function, width in ((screen.project, 3), (screen.indicators, 3), (screen.unproject, 2))
        for camera in (CAMERA, dv.Camera(rotation=(5, 10, 15)), dv.Camera(ortho_width=9000))
    ),
    (lambda rows: screen.indicators(CAMERA, rows, 0, clamp_visible=True), 3),
]


@pytest.mark.parametrize("bad", [NAN, INF, -INF])
@pytest.mark.parametrize(("call", "width"), ROW_CALLS)
def test_a_row_that_is_not_finite_spoils_only_itself(call, width, bad, isa):
    clean = cloud(41, width)
    spoilt, rows = clean.copy(), np.array([0, 9, 18, 27, 40])
    spoilt[rows, np.arange(len(rows)) % width] = bad
    for got, want in zip(parts(call(spoilt)), parts(call(clean)), strict=True):
        want[rows] = False if want.dtype == bool else NAN
        assert bits(got) == bits(want)
