"""No rows give an empty result, and a bad row spoils no other."""

import numpy as np
import pytest

from directive import (
    Camera,
    RandomStream,
    Spline,
    Transforms,
    hexgrid,
    nodes,
    noise,
    points,
    quat,
    random,
    screen,
    stats,
)

from ...support.helpers import bits, cloud, parts
from .arguments import CAMERA, INF, LINE, NAN, ONE, POINTS, ZERO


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


def test_a_count_of_zero_gives_an_empty_result():
    assert Spline([]).length == 0
    assert LINE.sample_points(count=0).shape == random.in_sphere(1, 0).shape == (0, 3)
    assert hexgrid.rectangle((0, 10**30)).shape == random.in_circle(1, 0).shape == (0, 2)
    assert random.weighted_index(ONE, 0).shape == RandomStream(0).frand(0).shape == (0,)
    for nothing in (
        LINE.sample_transforms(count=0),
        Transforms.facing([], ONE),
        Transforms.from_arrays([], [ONE]),
        points.circle_transforms(0, 1),
        points.circle_transforms(0, 1, orientation="fixed"),
    ):
        assert nothing.shape == (0,)


ROW_CALLS = [
    (noise.perlin, 2),
    (noise.perlin, 3),
    (lambda rows: noise.offset(rows, 37, 25), 3),
    (quat.from_rotator, 3),
    (quat.to_rotator, 4),
    *(
        (lambda rows, f=function, c=camera: f(c, rows), width)
        for function, width in ((screen.project, 3), (screen.indicators, 3), (screen.unproject, 2))
        for camera in (CAMERA, Camera(rotation=(5, 10, 15)), Camera(ortho_width=9000))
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


def test_a_cell_that_is_not_finite_gets_each_nodes_fallback():
    assert len(nodes.get_hex_line((NAN, 0), (1, 1))) == len(nodes.get_hex_ring((NAN, 0), 1)) == 0
    centers = nodes.hex_coordinate_to_location([(INF, 0), (0, 0)], ONE, ZERO, 1)
    assert centers.tolist() == [[0, 0, 0], [1, 1, 1]]
