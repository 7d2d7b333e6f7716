"""Rays, lines of sight, closest points and draping."""

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import Mesh

from ..reference import mesh_twin as twin
from ..support.helpers import bits, cloud, rotators

BOX = Mesh.box(100)
ASKEW = dv.Transforms((1234.5, -987.6, 55.5), (12.3, 45.6, 78.9), (1, 2.1, 0.7))
POSES = [dv.Transforms((0, 0, 0)), ASKEW, ASKEW.replace(location=(3e9, -1e8, 7e7), scale=-1.3)]


def soup(count, seed=0):
    """Large and small faces that cut through each other."""
    sizes = 10 ** cloud(count, 1, 1, seed=seed + 1, reach=1) * 90
    corners = cloud(count, 1, 3, seed=seed, reach=500) + sizes * cloud(count, 3, 3, reach=1)
    return Mesh(corners.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3))


def lumpy():
    ball = Mesh.sphere(100, segments=48)
    way = ball.vertices - (0, 0, 100)
    return ball.replace(vertices=way * (1 + 0.3 * dv.noise.fractal(way, 60.0))[:, None])


def seams(mesh):
    a, b, c = mesh.vertices[mesh.faces.T]
    return np.concatenate([mesh.vertices, (a + b) / 2, b + (c - b) / 3, c + (a - c) * 1e-9])


@pytest.mark.parametrize("count", [1, 4, 5, 33, 900])
def test_rays_agree_with_brute_force(count, isa):
    mesh, origins = soup(count), cloud(700, 3, seed=7, reach=900)
    directions = mesh.vertices[mesh.faces].mean(axis=1)[np.arange(700) % count] - origins
    directions += cloud(700, 3, seed=8, reach=40)
    directions[::9] *= -1
    hits, (distance, face) = (
        mesh.raycast(origins, directions),
        twin.raycast(mesh, origins, directions),
    )
    assert 9 < hits.hit.sum() < 700
    assert_array_equal(hits.face, face)
    assert_array_equal(hits.hit, face >= 0)
    assert_allclose(hits.distance, distance, atol=1e-8)
    way = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    reached = np.where(hits.hit[:, None], origins + way * distance[:, None], np.nan)
    assert_allclose(hits.location, reached, atol=1e-8)
    assert_array_equal(hits.normal, np.where(hits.hit[:, None], mesh.normals[face], np.nan))
    assert_array_equal(mesh.visible(origins, origins + 600 * way), distance > 600)


@pytest.mark.parametrize("count", [1, 4, 5, 33, 900])
def test_closest_points_agree_with_brute_force(count, isa):
    mesh, points = soup(count), cloud(500, 3, seed=7, reach=900)
    found, each = mesh.closest(points), twin.distances(mesh, points)
    assert_allclose(found.distance, each.min(axis=1), atol=1e-9)
    assert_array_equal(found.face, each.argmin(axis=1))
    assert_allclose(np.linalg.norm(found.location - points, axis=1), found.distance, atol=1e-9)
    assert twin.distances(mesh, found.location)[np.arange(500), found.face].max() < 1e-9
    assert_array_equal(found.normal, mesh.normals[found.face])


@pytest.mark.parametrize("pose", POSES)
def test_the_tree_changes_no_bit_and_ties_go_to_the_lowest_face(pose):
    ball = Mesh.sphere(100, segments=10).transformed(pose)
    mesh, middle = ball.replace(faces=np.tile(ball.faces, (2, 1))), pose.apply((1, 2, 90))
    aims = seams(mesh)
    singles = [mesh.replace(faces=[face]) for face in mesh.faces]
    for search in (
        lambda it: it.raycast(middle, aims - middle),
        lambda it: it.closest(2 * aims - middle),
    ):
        each = np.array([search(single).distance for single in singles])
        assert_array_equal(search(mesh).distance, each.min(axis=0))
        assert_array_equal(search(mesh).face, each.argmin(axis=0))


@pytest.mark.parametrize("pose", POSES)
@pytest.mark.parametrize("shape", [Mesh.sphere(100, segments=128), lumpy(), BOX, Mesh.cone(90, 99)])
def test_no_ray_leaks_from_a_closed_mesh(shape, pose, isa):
    mesh = shape.transformed(pose)
    for inside in pose.apply([(0, 0, 50), (3.3, -7.1, 20.9)]):
        aims = seams(mesh)
        assert mesh.raycast(inside, aims - inside).hit.all()
        assert not mesh.visible(inside, inside + 9 * (aims - inside)).any()
        assert not mesh.visible(inside, inside + 1e6 * (aims - inside)).any()


@given(rotators)
def test_no_ray_leaks_along_the_plane_of_a_face(rotation):
    """A room with a step in its floor, from the height of the step."""
    floor = dv.Heightfield(np.repeat([[0, 0, 0, 50, 50, 50, 50]], 7, axis=0)).to_mesh()
    room = Mesh.box(600).transformed(dv.Transforms((300, 300, 0)))
    walls = room.faces[room.normals[:, 2] > -1] + len(floor.vertices)
    mesh = Mesh(
        np.concatenate([floor.vertices, room.vertices]), np.concatenate([floor.faces, walls])
    )
    pose = ASKEW.replace(rotation=rotation)
    eye, aims = pose.apply((100, 250, 50)), pose.apply(seams(floor))
    assert mesh.transformed(pose).raycast(eye, aims - eye).hit.all()


@pytest.mark.parametrize("pose", POSES)
def test_a_point_on_the_surface_does_not_hide_itself(pose):
    mesh = Mesh.sphere(100).transformed(pose)
    eye, middle = pose.apply([(900, 200, 400), (0, 0, 100)])
    hits = mesh.raycast(eye, seams(mesh) - eye)
    assert hits.hit.all()
    is_steep = np.abs(
        twin.dot(hits.normal, dv.vector.direction_and_distance(eye, middle).direction)
    )
    seen = hits.location[is_steep > 0.3]
    assert mesh.visible(eye, seen).all()
    assert mesh.visible(middle, seen).all()
    assert not mesh.visible(2 * middle - eye, seen).any()
    assert not mesh.visible(seen, 2 * middle - seen).any()  # through the inside


@pytest.mark.parametrize("pose", POSES)
def test_points_on_one_plane_see_each_other_and_rays_slide_along_it(pose):
    plane = dv.Heightfield(np.zeros((12, 12))).to_mesh().transformed(pose)
    places = np.concatenate(
        [plane.closest(pose.apply(cloud(99, 3, reach=1100))).location, plane.vertices]
    )
    assert plane.visible(places[:, None], places).all()
    along = dv.quat.rotate(pose.rotation, dv.points.circle(24, 1.0))
    assert not plane.raycast(places[:, None], along).hit.any()


def test_sight_is_the_same_both_ways():
    mesh = lumpy().transformed(ASKEW)
    places = np.concatenate([seams(mesh)[::97], ASKEW.apply(cloud(99, 3, reach=200))])
    seen = mesh.visible(places[:, None], places)
    assert_array_equal(seen, seen.T)
    assert seen.diagonal().all()
    assert 0.1 < seen.mean() < 0.9


def test_a_ray_from_the_surface_hits_it_only_if_it_heads_in():
    mesh = BOX.transformed(ASKEW)
    found = mesh.closest(ASKEW.apply(cloud(500, 3, reach=40) + (0, 0, 200)))  # noqa: RUF005
    assert not mesh.raycast(found.location, found.normal).hit.any()
    inward = mesh.raycast(found.location, -found.normal)
    assert not inward.distance.any()
    assert_array_equal(inward.location, found.location)


def test_length_and_range():
    for length in 1e-300, 1, 1e300:
        hits = BOX.raycast((0, 0, 130), (0, 0, -length), max_distance=[29.9, 30, np.nan, -1])
        assert_array_equal(hits.distance, [np.inf, 30, np.nan, np.nan])
    assert BOX.raycast((1, 2, 1e12), (0, 0, -1)).location.tolist() == [1, 2, 100]
    with pytest.raises(ValueError, match="max_distance must be 0 or more"):
        BOX.raycast((0, 0, 0), (0, 0, 1), max_distance=-1)


def test_a_bad_row_spoils_itself_alone():
    points = [(0, 0, 130), (np.nan, 0, 130), (0, np.inf, 130), (0, 0, 130)]
    hits = BOX.raycast(points, [(0, 0, -1)] * 3 + [(0, 0, 0)])
    assert_array_equal(hits.distance, [30, np.nan, np.nan, np.nan])
    assert hits.face[1:].tolist() == [-1] * 3
    assert_array_equal(BOX.closest(points).distance, [30, np.nan, np.nan, 30])
    assert BOX.visible(points, (0, 0, 130)).tolist() == [True, False, False, True]


def test_faces_of_no_area_change_nothing_but_the_numbers():
    flat = [(0, 0, 0), (0, 7, 7), (3, 5, 3)]
    mesh, points = BOX.replace(faces=np.concatenate([flat, BOX.faces])), cloud(500, 3, reach=150)
    for search in lambda it: it.raycast(points, -points), lambda it: it.closest(points):
        assert bits(search(mesh))[:-1] == bits(search(BOX))[:-1]
        assert_array_equal(search(mesh).face, search(BOX).face + 3)


@pytest.mark.parametrize("places", [np.zeros(3000), 1.03 ** np.arange(-1500.0, 700)])
def test_heaps_and_far_flung_faces_make_a_usable_tree(places):
    sizes = np.where(places == 0, 1, places / 99)
    poses = dv.Transforms(np.outer(places, (1, 0, 0)), scale=sizes[:, None])
    mesh = Mesh([(0, -1, -1), (0, 1, -1), (0, 0, 1)], [(0, 1, 2)]).transformed(poses)
    assert mesh.closest((-1e-30, 0, 0)).face == 0
    assert mesh.raycast((2e9, 0, 0), (-1, 0, 0)).face == places.argmax()


def test_draping_agrees_with_the_heightfield_of_the_same_slope():
    ramp = dv.Heightfield(np.add.outer(np.arange(9) * 30.0, np.arange(7) * -55.0))
    rows = dv.scatter.vary(dv.Instances(cloud(300, 3, reach=600) + 300, mesh="a"), tilt=20.0)
    for mesh in ramp.to_mesh(), ramp.to_mesh().replace(faces=ramp.to_mesh().faces[:, ::-1]):
        for options in {}, {"align": 0.6, "offset": -5, "keep_tilt": False}, {"outside": "clamp"}:
            got, expected = mesh.drape(rows, **options), ramp.drape(rows, **options)
            assert_allclose(got.location, expected.location, atol=1e-9)
            assert_allclose(got.transforms.rotation, expected.transforms.rotation, atol=1e-12)
            assert got.replace(transforms=rows) == rows


def test_draping_lands_on_the_highest_face_up_to_its_very_edge():
    stack = BOX.transformed(dv.Transforms([(0, 0, 0), (50, 0, 300)]))
    places = stack.drape([(-50, 50, 999), (0, 0, -999), (100, -50, 50), (100.001, 0, 0)])
    assert_array_equal(places[:, 2], [100, 400, 400, np.nan])
    out = np.zeros(3)
    assert stack.drape((500, 0), out=out) is out
    assert_array_equal(out, [500, 0, np.nan])
