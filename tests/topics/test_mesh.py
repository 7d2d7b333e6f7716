"""The value itself, the stand-ins, and terrain as a mesh."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import Mesh

from ..reference import mesh_twin as twin
from ..support.helpers import cloud

CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


def test_normals_and_area_follow_the_cross_product(isa):
    mesh = Mesh(cloud(90, 3), np.arange(90).reshape(-1, 3))
    a, b, c = mesh.vertices[mesh.faces.T]
    crosses = np.cross(b - a, c - a)
    lengths = np.linalg.norm(crosses, axis=1)
    assert_allclose(mesh.normals, crosses / lengths[:, None], atol=1e-15)
    assert mesh.area == pytest.approx(lengths.sum() / 2, rel=1e-14)


@pytest.mark.parametrize(
    ("mesh", "volume", "high"),
    [
        (Mesh.box((2, 4, 6)), 48, (1, 2, 6)),
        (Mesh.box(2), 8, (1, 1, 2)),
        (Mesh.cone(2, 6, segments=400), 8 * np.pi, (2, 2, 6)),
        (Mesh.cylinder(2, 6, segments=400), 24 * np.pi, (2, 2, 6)),
        (Mesh.sphere(3, segments=200), 36 * np.pi, (3, 3, 6)),
        (Mesh.sphere(3, segments=4), 36, (3, 3, 6)),
    ],
)
def test_stand_ins_are_closed_face_out_and_stand_on_their_pivot(mesh, volume, high):
    assert twin.is_closed(mesh)
    assert twin.volume(mesh) == pytest.approx(volume, rel=1e-3)
    assert_array_equal(mesh.vertices.max(axis=0), high)
    assert_array_equal(mesh.vertices.min(axis=0), np.multiply(high, (-1, -1, 0)))


@pytest.mark.parametrize("scale", [(1, 2, 3), (-1, 2, 3), (-1, -2, 3), (-1, -2, -3)])
def test_normals_point_out_under_any_mirror(scale):
    pose, cone = dv.Transforms((5, 6, 7), (10, 20, 30), scale), Mesh.cone(2, 6)
    placed = cone.transformed(pose)
    assert_array_equal(placed.vertices, pose.apply(cone.vertices))
    assert twin.volume(placed) == pytest.approx(6 * twin.volume(cone))


def test_a_batch_gives_a_copy_for_each_row():
    rocks = dv.Instances(dv.Transforms(cloud(3, 3), scale=[(1, 1, 1), (-2, 1, 1), (0, 1, 1)]))
    joined = Mesh.box(1).transformed(rocks)
    assert len(joined.faces) == 36
    assert twin.volume(joined) == pytest.approx(3, abs=1e-3)
    assert len(Mesh.box(1).transformed(rocks[:0]).faces) == 0


def test_it_is_a_value_and_its_tree_is_built_once_and_not_stored(monkeypatch):
    vertices, faces = np.array(CORNERS, float), np.array([(0, 1, 2)])
    mesh, built, build = Mesh(vertices, faces), [], dv._core.mesh_tree
    vertices[:], faces[:] = 9, 0
    stored = pickle.dumps(mesh)
    monkeypatch.setattr(dv._core, "mesh_tree", lambda *arrays: built.append(1) or build(*arrays))
    assert mesh.closest((0, 0, 5)).distance == mesh.raycast((0, 0, 5), (0, 0, -1)).distance == 5
    assert len(built) == 1
    assert pickle.dumps(mesh) == stored
    assert pickle.loads(stored) == mesh == Mesh(CORNERS, [(0.0, 1.0, 2.0)])
    assert mesh.replace(faces=[(0, 2, 1)]).normals.tolist() == [[0, 0, -1]]
    assert not any(part.flags.writeable for part in (mesh.vertices, mesh.faces, mesh.normals))


@pytest.mark.parametrize("mesh", [Mesh([], []), Mesh(CORNERS, []), Mesh(CORNERS, [(0, 1, 1)])])
def test_a_mesh_without_a_surface_is_never_met(mesh):
    assert mesh.area == 0
    assert not mesh.normals.any()
    assert not mesh.raycast((0, 0, 1), (0, 0, -1)).hit
    assert mesh.visible((0, 0, 1), (0, 0, -1))
    assert (mesh.closest((0, 0, 1)).distance, mesh.closest((0, 0, 1)).face) == (np.inf, -1)
    assert np.isnan(mesh.drape((0, 0), outside="clamp")[2])
    assert len(dv.scatter.on_mesh(mesh, 0.1)) == 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Mesh(CORNERS, [(0, 1, 2), (0, 1, 3)]), r"faces\[1\] .* 3 vertices, got \[0, 1, 3"),
        (lambda: Mesh(CORNERS, [(0, 1, -1)]), r"faces\[0\] must be indices"),
        (lambda: Mesh(CORNERS, [(0, 1, 1.5)]), r"faces\[0\] must be indices"),
        (lambda: Mesh(CORNERS, [(0, 1, 2, 0)]), r"faces must have shape \(N, 3\)"),
        (lambda: Mesh([*CORNERS, (0, np.nan, 0)], []), r"vertices\[3\] must be finite"),
        (lambda: Mesh([(0, 0, -np.inf)], []), r"vertices\[0\] must be finite"),
        (lambda: Mesh.box((1, -1, 1)), "size must be from"),
        (lambda: Mesh.sphere(-1), "radius must be from"),
        (lambda: Mesh.cone(1, 0), "height must be from"),
        (lambda: Mesh.cylinder(1, 1, segments=2), "segments must be at least 3"),
        (
            lambda: Mesh.box(1).transformed(dv.Transforms((np.nan, 0, 0))),
            "transform must be finite",
        ),
        (lambda: dv.Heightfield(np.eye(2)).to_mesh(step=0), "step must be at least 1"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize(("step", "squares"), [(1, 70), (3, 12), (7, 2), (10**9, 1)])
def test_terrain_keeps_its_bounds_and_its_samples(step, squares):
    ground = dv.Heightfield(cloud(8, 11, reach=99), origin=(5, 6, 7), spacing=(30, 20))
    mesh = ground.to_mesh(step=step)
    assert len(mesh.faces) == 2 * squares
    assert (mesh.normals[:, 2] > 0).all()
    assert_array_equal(mesh.vertices[[0, -1], :2], ground.bounds)
    assert_array_equal(ground.drape(mesh.vertices), mesh.vertices)


@pytest.mark.parametrize(("step", "left"), [(1, 60), (2, 14), (4, 3)])
def test_holes_are_left_out(step, left):
    heights = np.zeros((9, 9))
    heights[2, 1] = np.nan
    mesh = dv.Heightfield(heights).to_mesh(step=step)
    assert mesh.area == left * (100 * step) ** 2
    assert np.isnan(mesh.drape((110, 210))[2])
