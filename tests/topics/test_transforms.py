import itertools
import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import Transforms
from directive._model.transforms import parts_of

from ..reference import twins
from ..support.helpers import bits, cloud, rotators, vectors

sizes = st.floats(0.1, 10)
signs = st.tuples(*[st.sampled_from([1, -1])] * 3)
scales = st.builds(np.multiply, st.tuples(sizes, sizes, sizes), signs)
even_scales = st.builds(np.multiply, sizes, signs)


def matrix(location, rotator, scale):
    whole = np.eye(4)
    whole[:3, :3], whole[3, :3] = np.diag(scale) @ twins.axes(rotator), location
    return whole


def varied(*shape):
    return Transforms(
        cloud(*shape, 3), cloud(*shape, 3, seed=1), 2 + cloud(*shape, 3, seed=2, reach=1)
    )


def is_shared(part):
    return not any(part.strides[:-1])


@given(vectors, rotators, scales, vectors)
def test_a_transform_scales_rotates_and_moves(isa, location, rotator, scale, point):
    transform, want = Transforms(location, rotator, scale), matrix(location, rotator, scale)
    assert_allclose(transform.matrices(), want, atol=1e-13)
    assert_allclose(transform.apply(point), point @ want[:3, :3] + location, atol=1e-8)
    assert_allclose(transform.apply_inverse(transform.apply(point)), point, atol=1e-7)
    assert_allclose(Transforms.from_matrices(want).matrices(), want, atol=1e-13)


@given(st.tuples(vectors, rotators, scales), st.tuples(vectors, rotators, even_scales))
def test_composition_without_shear_is_the_product_of_matrices(isa, child, parent):
    both = Transforms(*child).then(Transforms(*parent))
    assert_allclose(both.matrices(), matrix(*child) @ matrix(*parent), atol=1e-8)
    assert_array_equal(both.scale, child[2] * parent[2])
    assert_allclose(np.linalg.norm(both.rotation), 1, rtol=1e-12)


def test_quarter_turns_are_exact(isa):
    for rotator in itertools.product([-90, 0, 90, 180], repeat=3):
        want = (1, 2, 3) @ twins.axes(rotator).round()
        assert_array_equal(Transforms((0, 0, 0), rotator).apply((1, 2, 3)), want)


def test_sharing_a_part_changes_no_bit(isa):
    shared, points = Transforms(np.broadcast_to(7.7, (600, 3)), (10, 20, 30), 1.1), cloud(600, 3)
    spread = Transforms(shared.location.copy(), shared.rotation.copy(), shared.scale.copy())
    assert bits(shared.apply(points)) == bits(spread.apply(points))


def test_composition_drops_shear_as_the_engine_does():
    both = Transforms((1, 1, 1), (0, 90, 0), (2, 1, 1)).then(Transforms((0, 0, 0), scale=(1, 5, 1)))
    assert (both.location.tolist(), both.scale.tolist()) == ([1, 5, 1], [2, 5, 1])
    assert_allclose(both.rotators(), (0, 90, 0), atol=1e-12)


@given(vectors, rotators, sizes)
def test_the_inverse_undoes_a_uniform_scale(isa, location, rotator, size):
    transform = Transforms(location, rotator, size)
    assert_allclose(transform.then(transform.inverse()).matrices(), np.eye(4), atol=1e-8)


def test_the_inverse_of_no_scale_is_none():
    inverse = Transforms((3, 4, 5), scale=(2, 1e-9, 0)).inverse()
    assert (inverse.location.tolist(), inverse.scale.tolist()) == ([-1.5, 0, 0], [0.5, 0, 0])


def test_a_matrix_without_an_axis_has_no_rotation():
    flat = Transforms.from_matrices(matrix((1, 2, 3), (10, 20, 30), (2, 0, 1)))
    assert flat.rotation.tolist() == [0, 0, 0, 1]
    assert_allclose(flat.scale, (2, 0, 1))


@pytest.mark.parametrize("up", [(0, 0, 1), (1, -2, 0.5)])
@pytest.mark.parametrize("size", [1e-2, 1e4, 1e200])
def test_facing_aims_x_and_leans_z(isa, up, size):
    ways = cloud(1003, 3, reach=1)
    transforms = Transforms.facing((0, 0, 0), size * ways, up=up)
    x, y, z = transforms.matrices()[:, :3, :3].swapaxes(0, 1)
    assert_allclose(x, ways / np.linalg.norm(ways, axis=1, keepdims=True), atol=1e-13)
    assert_allclose(y @ up, 0, atol=1e-13)
    assert (z @ up > 0).all()
    assert_allclose(np.linalg.norm(transforms.rotation, axis=1), 1, rtol=1e-15)


@pytest.mark.parametrize("shape", [(), (0,), (1,), (2,), (1, 2), (2, 1), (2, 0), (2, 3)])
@pytest.mark.parametrize("scale", [None, 2, "each"])
def test_facing_stores_its_parts_as_the_constructor_does(shape, scale):
    points, scale = cloud(*shape, 3), cloud(*shape, 3, seed=1) if scale == "each" else scale
    made = Transforms.facing(points, (1, 2, 3), scale=scale)
    built = Transforms(points, made.rotation, scale)
    assert made.shape == shape
    assert bits(parts_of(made)) == bits(parts_of(built))
    assert not any(part.flags.writeable for part in parts_of(made))


def test_only_quaternions_that_are_off_are_normalised():
    q = twins.quaternion((10, 20, 30))
    kept, mended = Transforms((0, 0, 0), [q * (1 + 5e-13), q * (1 + 2e-12)]).rotation
    assert bits(kept) == bits(q * (1 + 5e-13))
    assert_allclose(mended, q, rtol=0, atol=3e-16)


def test_parts_broadcast_and_a_scale_may_be_uniform():
    transforms = Transforms(cloud(5, 1, 3), dv.Rotator(yaw=[0, 90]), [[2], [3]])
    assert (transforms.shape, len(transforms), transforms.rotation.shape) == ((5, 2), 5, (5, 2, 4))
    assert transforms[4, 1].scale.tolist() == [3, 3, 3]
    assert transforms[:, :, None].apply(cloud(7, 3)).shape == (5, 2, 7, 3)


INDICES = [
    2,
    -1,
    np.s_[1:4],
    np.s_[::-2],
    np.s_[..., 1],
    np.s_[None],
    np.s_[1, 2],
    np.s_[:0],
    [3, 0, 3],
    np.array([[1], [-4]]),
    np.arange(5) > 1,
    np.eye(5, 3, dtype=bool),
    np.s_[[0, 4], [1, 1]],
    np.array(3),
]


@pytest.mark.parametrize("index", INDICES, ids=str)
def test_indexing_is_numpys_on_the_leading_axes(index):
    whole = varied(5, 3).replace(scale=cloud(3, 3))
    chosen = np.arange(15).reshape(5, 3)[index]
    for part in "location", "rotation", "scale":
        assert_array_equal(
            getattr(whole[index], part), getattr(whole, part).reshape(15, -1)[chosen], strict=True
        )


@pytest.mark.parametrize(
    "index", [5, (0, 0), np.array([True]), np.array([9]), 1.5, "location"], ids=str
)
def test_a_bad_index_is_an_index_error(index):
    with pytest.raises(IndexError):
        varied(5)[index]


def test_a_single_transform_has_no_items():
    with pytest.raises(TypeError, match="single"):
        len(Transforms((0, 0, 0)))
    assert Transforms((0, 0, 0))
    assert not Transforms([])
    assert [one.shape for one in varied(2)] == [(), ()]


KEEP_SHARING = {
    "slice": lambda t: t[::2],
    "mask": lambda t: t[t.location[:, 0] > 0],
    "indices": lambda t: t[[5, 1, 1]],
    "pickle": lambda t: pickle.loads(pickle.dumps(t)),
    "rebuilt": lambda t: Transforms(t.location, t.rotation, t.scale),
    "replace": lambda t: t.replace(location=t.location[:7] + 1),
    "concatenate": lambda t: Transforms.concatenate([t, Transforms([]), t[3], t[:2]]),
    "then": lambda t: t.then(t[0]),
    "inverse": lambda t: t.inverse(),
    "noise": lambda t: dv.noise.offset(t, 100, 5),
    "blend": lambda t: dv.ease.blend(t, t[::-1], np.linspace(0, 1, len(t)), "back_in"),
    "path": lambda t: dv.path.sample(t, [0.1, 0.5]),
}


@pytest.mark.parametrize("change", KEEP_SHARING.values(), ids=KEEP_SHARING)
def test_a_shared_rotation_and_scale_stay_shared(change):
    changed = change(Transforms(cloud(100, 3), (10, 20, 30), (1, 2, 3)))
    assert len(changed) > 1
    assert is_shared(changed.rotation)
    assert is_shared(changed.scale)


def test_what_is_shared_along_one_axis_stays_so():
    table = Transforms(cloud(100, 1, 3), dv.Rotator(yaw=np.arange(100)))
    for kept in (
        table[1:],
        table[np.arange(100) > 0],
        table[[4, 2]],
        Transforms.concatenate([table, table]),
    ):
        assert len(pickle.dumps(kept)) < 10_000
    joined = Transforms.concatenate([table[:2], table[2:].replace(rotation=None)])
    assert joined[:2] == table[:2]
    assert joined[50, 7] == Transforms(table.location[50, 0])


def test_a_million_grid_transforms_take_the_memory_of_their_points():
    tracemalloc.start()
    grid = dv.nodes.generate_grid_transforms_2d(
        (0, 0, 0), (0, 0, 0), (1000, 1000), (1, 1), True, (0, 90, 0)
    )
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 24e6 <= peak < 24.1e6
    assert len(pickle.dumps(grid)) < 24.1e6


def test_concatenation_spreads_what_differs():
    joined = Transforms.concatenate(
        [Transforms(cloud(2, 3), scale=2), Transforms((7, 8, 9), (0, 180, 0), 2)]
    )
    assert joined.rotation.tolist() == [[0, 0, 0, 1], [0, 0, 0, 1], [0, 0, 1, 0]]
    assert joined[2].location.tolist() == [7, 8, 9]
    assert Transforms.concatenate([]).shape == (0,)


def test_the_callers_arrays_are_copied_and_ours_are_read_only():
    given = [cloud(4, 3), twins.quaternion(cloud(4, 3)), cloud(4, 3)]
    made = [
        Transforms(*given),
        Transforms.facing(given[0], (0, 0, 0), scale=given[2]),
        Transforms.from_arrays(*given),
    ]
    before = pickle.loads(pickle.dumps(made))
    for array in given:
        array[:] = 1
    assert made == before
    for transforms in *made, *before, made[0][[1, 2]], made[0][:1]:
        assert not any(
            part.flags.writeable
            for part in (transforms.location, transforms.rotation, transforms.scale)
        )
    for part in made[0].location, made[0].rotation, made[0].scale:
        with pytest.raises(ValueError, match="WRITEABLE"):
            part.setflags(write=True)
    with pytest.raises(AttributeError, match="immutable"):
        made[0].location = given[0]


def test_replace_equality_and_repr():
    batch = varied(3)
    assert batch.replace(scale=None) == Transforms(batch.location, batch.rotation) != batch
    assert hash(batch[1]) == hash(batch[1:][0])
    assert repr(batch) == "<Transforms of shape (3,)>"


def test_noise_moves_only_the_locations():
    batch = varied(9)
    assert dv.noise.offset(batch, 900, 50) == batch.replace(
        location=dv.noise.offset(batch.location, 900, 50)
    )


@pytest.mark.parametrize("sweep", [200, -200])
def test_transforms_on_an_arc_face_as_they_are_told(isa, sweep):
    def forward(orientation):
        arc = dv.points.arc_transforms(
            1001, 1, rotation=(20, 30, 40), arc_angle=sweep, orientation=orientation
        )
        return arc.matrices()[:, 0, :3]

    points = dv.points.arc(1001, 1, rotation=(20, 30, 40), arc_angle=sweep)
    travel = np.gradient(points, axis=0, edge_order=2) / np.radians(0.2)
    assert_allclose(forward("face_away_from_center"), points, atol=1e-14)
    assert_allclose(forward("face_center"), -points, atol=1e-14)
    assert_allclose(forward("follow_path"), travel, atol=1e-5)
    assert_allclose(forward("face_against_path"), -travel, atol=1e-5)
    assert_allclose(forward("fixed"), np.tile(twins.axes((20, 30, 40))[0], (1001, 1)), atol=1e-14)
