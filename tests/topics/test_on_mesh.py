import numpy as np
import pytest
from numpy.testing import assert_allclose

import directive as dv
from directive import Mesh
from directive.scatter import on_mesh

from ..reference import footprints_twin

HILLS = dv.Heightfield.fractal((41, 41), 2000.0, 400.0)


def ups(rows):
    return dv.quat.rotate(rows.transforms.rotation, (0, 0, 1))


@pytest.mark.parametrize(
    ("mesh", "radius"),
    [
        (Mesh.sphere(500, segments=300), 45.0),  # faces far smaller than the radius
        (Mesh.box(700), 40.0),  # and far larger
        (Mesh.cone(500, 900, segments=500), 40.0),  # and needles
        (HILLS.to_mesh(), 110.0),
        (Mesh.box(700).transformed(dv.Transforms((-9e9, 4e9, 0), (10, 20, 30), -1)), 40.0),
    ],
)
def test_points_lie_on_the_surface_apart_and_dense(mesh, radius):
    moss = on_mesh(mesh, radius)
    assert len(moss) * radius**2 / mesh.area > 0.56
    found = mesh.closest(moss)
    assert found.distance.max() < 1e-5
    assert_allclose(ups(moss), found.normal, atol=1e-12)
    apart = np.linalg.norm(moss.location[:, None] - moss.location, axis=-1)
    i, j = np.nonzero(np.triu(apart < radius, 1))
    assert ((ups(moss)[i] * ups(moss)[j]).sum(axis=1) < -0.7).all()
    assert dv.Instances(moss, id=moss.id) == moss  # which checks the ids


def test_both_sides_of_a_thin_wall_are_full():
    moss = on_mesh(Mesh.box((1000, 1000, 0.1)), 30.0)
    for side in moss[ups(moss)[:, 2] > 0.9], moss[ups(moss)[:, 2] < -0.9]:
        assert len(side) * 30**2 / 1000**2 > 0.58
        assert not len(footprints_twin.disc_overlaps(side.location, np.full(len(side), 15.0)))


def test_a_face_given_twice_is_covered_once():
    box = Mesh.box(500)
    assert on_mesh(box.replace(faces=np.tile(box.faces, (2, 1))), 40.0) == on_mesh(box, 40.0)


def test_an_edit_that_renumbers_everything_changes_only_what_is_near():
    heights = HILLS.heights.copy()
    heights[3, 3], heights[8, 2] = np.nan, 900
    edited = HILLS.replace(heights=heights).to_mesh()
    edited = edited.replace(faces=edited.faces[::-1, (1, 2, 0)])
    old, new = (on_mesh(mesh, 40.0) for mesh in (HILLS.to_mesh(), edited))
    assert set(old.id) != set(new.id)
    old, new = (rows[rows.location[:, 0] > 400 + 6 * 40] for rows in (old, new))
    old, new = old[old.id.argsort()], new[new.id.argsort()]
    assert old.replace(transforms=old.location) == new.replace(transforms=new.location)
    assert_allclose(ups(old), ups(new), atol=1e-14)


def test_align_is_the_share_of_the_turn_and_moves_nothing():
    ball = Mesh.sphere(300)
    full, half, none = (on_mesh(ball, 40.0, align=share) for share in (1, 0.5, 0))
    angles = [dv.vector.angle_between(ups(rows), (0, 0, 1)) for rows in (full, half)]
    assert_allclose(angles[1], angles[0] / 2, atol=1e-6)
    assert none == full.replace(transforms=dv.Transforms(full.location))


def test_another_seed_gives_other_points():
    assert not np.isin(*(on_mesh(Mesh.box(500), 40.0, seed=seed).id for seed in (0, 1))).any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"radius": -1}, "radius must be from"),
        ({"radius": 1e-3}, "set_size_limit"),
        ({"radius": 1e-12}, "within 1e12 radii"),
        ({"radius": 9, "align": 2}, "align must be from 0 to 1"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        on_mesh(Mesh.box(500), **options)
