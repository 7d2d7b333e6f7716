"""The value types compare, copy and pickle; and Rotator and Camera in detail."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv

from ..reference import twins
from ..support.helpers import bits, cloud, vectors

VALUES = [
    dv.Rotator(pitch=10, roll=-5),
    dv.Rotator(yaw=[[0], [90]], pitch=[1, 2, 3]),
    dv.Camera((1, 2, 3), (10, 20, 30), fov=70, viewport=(640, 480), near=1, aspect=None),
    dv.Camera(cloud(4, 3), (0, 0, 1, 1), ortho_width=[1, 2, 3, 4]),
]


@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_values_pickle_copy_and_compare(value):
    for twin in pickle.loads(pickle.dumps(value)), copy.deepcopy(value), value.replace():
        assert twin == value
        assert hash(twin) == hash(value)
    assert sum(value == other for other in VALUES) == 1
    assert value != "text"
    assert value
    assert len(repr(value)) < 80


ODD = {
    "rotator": lambda odd: dv.Rotator(yaw=odd),
    "rotators": lambda odd: dv.Rotator(yaw=[odd, 1]),
    "location": lambda odd: dv.Transforms((odd, 0, 0)),
    "rotation": lambda odd: dv.Transforms(np.eye(3), [(0, odd, 0), (0, 0, 0), (0, 9, 0)]),
    "scale": lambda odd: dv.Transforms(np.eye(3), scale=odd),
    "instances": lambda odd: dv.Instances([(0, odd, 0)], attributes={"wet": odd}),
    "ground": lambda odd: dv.Heightfield([[odd, 0], [0, 0]]),
    "spline": lambda odd: dv.Spline(np.eye(3), leave_tangents=(odd, 0, 0)),
}


@pytest.mark.parametrize("holding", ODD.values(), ids=ODD)
def test_a_value_that_holds_nan_equals_its_copy(holding):
    value = holding(np.nan)
    copies = pickle.loads(pickle.dumps(value)), copy.copy(value), copy.deepcopy(value)
    for twin in *copies, value.replace(), holding(-np.nan):
        assert twin == value
        assert twin in {value}
    assert value != holding(0.0)
    assert holding(0.0) != value


def test_nan_in_another_place_is_another_value():
    assert dv.Transforms((np.nan, 0, 0)) != dv.Transforms((0, np.nan, 0))


@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_values_are_immutable(value):
    for name in value._fields:
        field = getattr(value, name)
        assert not (isinstance(field, np.ndarray) and field.flags.writeable)
        with pytest.raises(AttributeError, match="immutable"):
            setattr(value, name, field)
        with pytest.raises(AttributeError, match="immutable"):
            delattr(value, name)
    with pytest.raises(TypeError, match="colour"):
        value.replace(colour=1)


def test_a_subclass_is_built_again_unless_it_is_stored_by_its_parts():
    class Mine(dv.Transforms):
        pass

    class Ours(dv.Instances):
        pass

    class Lens(dv.Camera):
        def __new__(cls, location, **fields):
            return super().__new__(cls)

    assert pickle.loads(pickle.dumps(Mine((1, 2, 3)))) == dv.Transforms((1, 2, 3))
    assert type(pickle.loads(pickle.dumps(Ours((1, 2, 3))))) is dv.Instances
    assert copy.copy(Lens((1, 2, 3), fov=50)) == Lens((1, 2, 3), fov=50)


def test_values_copy_the_callers_arrays():
    mine = np.ones(3)
    camera, rotator = dv.Camera(mine), dv.Rotator(yaw=mine)
    mine[:] = 7
    assert camera.location.tolist() == rotator.yaw.tolist() == [1, 1, 1]


def test_a_rotator_is_array_like_and_takes_only_keywords():
    rotator = dv.Rotator(roll=3, yaw=2, pitch=1)
    assert np.asarray(rotator).tolist() == [rotator.pitch, rotator.yaw, rotator.roll] == [1, 2, 3]
    assert np.array([rotator, rotator], dtype="f4").tolist() == [[1, 2, 3]] * 2
    np.array(rotator)[0] = 9
    assert rotator.pitch == 1
    with pytest.raises(TypeError):
        dv.Rotator(1, 2, 3)


def test_batches_index_and_iterate():
    rotators = dv.Rotator(yaw=[0, 90, 180], pitch=5)
    assert list(rotators)[1:] == [rotators[1], rotators[-1]]
    assert rotators[1] == dv.Rotator(yaw=90, pitch=5)

    cameras = dv.Camera([(1, 2, 3)], rotators, fov=[60, 70, 80])
    assert len(cameras) == 3
    assert cameras[1] == dv.Camera((1, 2, 3), (5, 90, 0), fov=70)
    assert cameras[np.array([True, False, True])] == cameras[::2] == cameras[[0, 2]]
    assert [camera.fov for camera in cameras] == [60, 70, 80]
    for index in 3, (0, 1), None:
        with pytest.raises(IndexError):
            cameras[index]
    for single in cameras[0], rotators[0]:
        with pytest.raises(TypeError, match="single"):
            len(single)


def test_replace_changes_only_what_it_names():
    camera, points = dv.Camera((1, 2, 3), (10, 20, 30), viewport=(800, 600)), cloud(9, 3)
    fresh = dv.Camera((1, 2, 3), (10, 20, 30), viewport=(800, 600), fov=50)
    assert bits(dv.screen.project(camera.replace(fov=50), points)) == bits(
        dv.screen.project(fresh, points)
    )
    assert camera.fov == 90


@given(vectors, vectors)
def test_a_facing_camera_looks_at_its_target(location, target):
    way = np.subtract(target, location)
    forward, right, _ = twins.rotate(dv.Camera.facing(location, target).rotation, np.eye(3))
    if way @ way < 1e-8:
        assert_array_equal(forward, (1, 0, 0))
    else:
        assert_allclose(forward, way / np.linalg.norm(way), atol=1e-11)
        assert abs(right[2]) < 1e-11 or abs(forward[2]) > 0.9999


def test_facing_recovers_any_rotation_from_its_axes(isa):
    for rotator in cloud(200, 3, reach=180):
        forward, _, up = want = twins.axes(rotator)
        got = dv.Camera.facing((0, 0, 0), 50 * forward, up=up + forward).rotation
        assert_allclose(twins.rotate(got, np.eye(3)), want, atol=1e-14)


def test_facing_straight_down_has_world_x_at_the_top():
    cameras = dv.Camera.facing([(0, 0, 1000), (0, 0, 2000)], (0, 0, 0))
    assert_allclose(dv.screen.project(cameras, (100, 0, 0)).position, [(960, 444), (960, 492)])
