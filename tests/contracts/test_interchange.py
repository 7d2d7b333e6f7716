"""Other libraries' values go in as they are: SciPy's, Shapely's and pandas'."""

import types
from inspect import signature

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv

from ..support import stored
from ..support.examples import NAMES, call, calls, example
from ..support.helpers import bits, cloud, hide
from ..support.surface import FUNCTIONS

POINTS = cloud(3000, 2, reach=1200)


def taking(*words):
    pairs = [(name, key) for name in NAMES for key in signature(FUNCTIONS[name]).parameters]
    return [(name, key) for name, key in pairs if any(word in key for word in words)]


QUATERNIONS = [("quat.multiply", "a"), ("quat.multiply", "b"), ("quat.slerp", "start")]


@pytest.mark.parametrize(("name", "key"), taking("rotation", "quaternions") + QUATERNIONS)
def test_a_scipy_rotation_goes_wherever_a_rotation_does(name, key, in_tmp_path):
    rotations = pytest.importorskip("scipy.spatial.transform").Rotation
    turn = rotations.from_rotvec([(0.3, -0.2, 1.1)] if key == "rotations" else (0.3, -0.2, 1.1))
    results = (call(name, example(name) | {key: each}) for each in (turn, turn.as_quat()))
    assert ascii(stored.contents(next(results))) == ascii(stored.contents(next(results)))


def test_a_scipy_rotation_turns_vectors_as_it_does_itself():
    turns = pytest.importorskip("scipy.spatial.transform").Rotation.from_rotvec(
        cloud(9, 3, reach=2)
    )
    assert_allclose(dv.Transforms(np.zeros(3), turns).apply((1, 2, 3)), turns.apply((1, 2, 3)))
    assert dv.Camera(cloud(9, 3)).replace(rotation=turns) == dv.Camera(cloud(9, 3), turns.as_quat())


@pytest.mark.parametrize("name", [name for name, _ in taking("bounds") if name != "Mask.read"])
def test_bounds_may_be_four_numbers(name):
    flat = tuple(np.asarray(calls()[name]["bounds"])[:, :2].ravel().tolist())
    assert call(name, example(name) | {"bounds": flat}) == call(name, example(name))


@pytest.fixture
def shapely():
    return pytest.importorskip("shapely")


def lake_with_islands(shapely):
    lake = shapely.Point(0, 0).buffer(900) - shapely.box(-500, -500, 0, 0)
    return (lake - shapely.Point(400, 300).buffer(150)) | shapely.box(-300, -300, -200, -200)


def test_inside_agrees_with_shapely_about_holes_and_islands(shapely):
    lake, pond = lake_with_islands(shapely), shapely.box(800, 800, 1100, 1000)
    want = shapely.contains_xy(lake | pond, *POINTS.T)
    features = [
        {"type": "Feature", "geometry": each} for each in (lake, pond.__geo_interface__, None)
    ]
    frame = types.SimpleNamespace(
        __geo_interface__={"type": "FeatureCollection", "features": features}
    )
    for form in lake | pond, [lake, pond], np.array([lake, pond]), frame, [lake, pond.exterior]:
        assert_array_equal(dv.scatter.inside(POINTS, form), want)
    for form in (lake | pond).geoms, {1: lake, 2: pond}.values(), [None, lake, pond]:
        assert_array_equal(dv.scatter.inside(POINTS, form), want)
    assert not dv.scatter.inside(POINTS, shapely.Polygon()).any()


def test_distances_agree_with_shapely(shapely):
    road = shapely.LineString([(-1000, 0, 5), (0, 200, 9), (0, 200, 9), (300, -900, 0)])
    wells, lake = shapely.MultiPoint([(1100, 0), (5, 1100)]), lake_with_islands(shapely)
    for shape in road, wells, lake, lake.boundary, shapely.GeometryCollection([road, wells, lake]):
        want = shapely.distance(shapely.points(POINTS), shape)
        assert_allclose(dv.scatter.distance(POINTS, shape), want, atol=1e-6)
        assert_array_equal(dv.scatter.near(POINTS, shape, 70), want <= 70)
    assert dv.scatter.distance((0, 0), shapely.LineString()) == np.inf
    assert np.isnan(dv.scatter.distance((np.nan, 0), lake))


def test_lines_become_splines(shapely):
    corners = [(0, 0, 0), (900, 0, 0), (900, 700, 0)]
    line, field = shapely.LineString(np.array(corners)[:, :2]), shapely.Polygon(corners)
    straight = dv.Spline(corners, point_types="linear")
    assert dv.Spline(line) == dv.Spline(corners)
    assert dv.Spline(field, closed=True) == dv.Spline(corners, closed=True)
    assert dv.scatter.fence(field, 100) == dv.scatter.fence(straight.replace(closed=True), 100)
    street = {"hut": 1}, {"hut": 40}
    huts = dv.scatter.line_up(line, *street, setback=50)
    assert huts == dv.scatter.line_up(straight, *street, setback=50)

    ground = dv.Heightfield(cloud(12, 12, reach=99))
    assert ground.flatten(shapely.LineString(corners), 200) == ground.flatten(straight, 200)
    with pytest.raises(ValueError, match="spline must have heights"):
        ground.flatten(line, 200)


@pytest.mark.parametrize(
    ("kind", "coordinates", "message"),
    [
        ("LineString", [(0, 0), (9, 9)], "polygon must have an inside"),
        ("Point", (0, 0), "polygon must have an inside"),
        ("Polygon", [[(0, 0), (9, 9)]], "3 corners or more"),
        ("Polygon", [[(0, 0), (9, np.nan), (0, 9)]], r"polygon\[1\] must be finite"),
        ("Polygon", [(0, 0), (9, 0), (0, 9)], "polygon must have shape"),
        ("Polygon", None, "lists of coordinates"),
        ("Circle", (0, 0), "got the type 'Circle'"),
    ],
)
def test_a_bad_geometry_names_its_fault(kind, coordinates, message):
    with pytest.raises((TypeError, ValueError), match=message):
        dv.scatter.inside((1, 1), {"type": kind, "coordinates": coordinates})


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


def test_a_dataframe_keeps_every_bit(pandas):
    odd = {"x": 1, "Yaw": 2.5, "id": "a\ud800", "a__int": True, " pad": 2**63 - 1, "location": -0.0}
    poses = dv.Transforms(cloud(999, 3), cloud(999, 3, seed=1), cloud(999, 3, seed=2))
    awkward = stored.LAYOUT.with_attributes(**odd)
    for layout in awkward, awkward[:0], dv.Instances(poses), dv.Instances((0, np.inf, -0.0)):
        back = dv.Instances.from_pandas(layout.to_pandas())
        assert back == layout
        assert bits(back) == bits(layout)
        assert list(back.attributes) == list(layout.attributes)


def test_a_named_index_counts_as_columns(pandas):
    table = stored.LAYOUT.to_pandas().rename(columns={"id": "ID"})
    for index in table.set_index(["mesh", "ID"]), table.set_index("ID", drop=False):
        assert dv.Instances.from_pandas(index) == stored.LAYOUT


def test_what_a_dataframe_may_not_mean_gets_a_warning(pandas):
    with pytest.warns(UserWarning, match="lacks numbers in z"):
        lost = dv.Instances.from_pandas(pandas.DataFrame({"x": [1], "y": 2, "z": np.nan}))
    assert lost == dv.Instances((1, 2, np.nan))
    with pytest.warns(UserWarning, match="for a rotation, give pitch, yaw, roll"):
        dv.Instances.from_pandas(pandas.DataFrame({"x": [1], "y": 2, "rotation": 90}))


def test_a_dataframe_is_the_users_to_edit(pandas):
    table = stored.LAYOUT.to_pandas(angles=True)
    table.loc[table.mesh == "Föhre", ["yaw", "age"]] = 45, 3
    back = dv.Instances.from_pandas(table.set_index("id").iloc[::-1])
    assert back.id.tolist() == stored.LAYOUT.id[::-1].tolist()
    assert_allclose(back.transforms.rotators()[:, 1], (45, 170, 45))
    assert back.attributes["age"].tolist() == [3, -7, 3]


def test_pandas_own_types_and_its_reading_of_our_csv(pandas, in_tmp_path):
    table = pandas.DataFrame({"Pos X": [1, 2], "Y": [3, 4], "scale": [2, 3.5]}).convert_dtypes()
    table["mesh"], table["note"] = pandas.Categorical(["oak", None]), pandas.array(["a", None])
    table["count"], table["lit"] = pandas.array([7, None]), pandas.array([True, False])
    assert dv.Instances.from_pandas(table) == dv.Instances(
        dv.Transforms([(1, 3, 0), (2, 4, 0)], scale=[[2] * 3, [3.5] * 3]),
        mesh=["oak", ""],
        attributes={"note": ["a", ""], "count": [7, np.nan], "lit": [True, False]},
    )
    layout = dv.Instances(np.eye(3), id=[5, 2**62, 0], attributes={"age": 3})
    dv.io.write("layout.csv", layout)
    assert dv.Instances.from_pandas(pandas.read_csv("layout.csv")) == layout


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"y": None}, "must have the columns x and y"),
        ({"X": [1, 2]}, "one column for 'x'"),
        ({"z (m)": [1, 2]}, "must be in centimetres"),
        ({"qx": [0, 0]}, "all of qx, qy, qz and qw"),
        ({"z": ["a", "b"]}, "z must hold real numbers"),
        ({"id": [4, 4]}, "ids must be unique"),
        ({"id": ["a", "b"]}, "id must hold integers, got 'a' in row 0"),
        ({3: [1, 2]}, "named by text"),
        ({"when": np.array([1, 2], "M8[s]")}, r"attributes\['when'\] must hold real numbers"),
    ],
)
def test_a_bad_dataframe_names_its_fault(pandas, columns, message):
    given = {"x": [0, 1], "y": [0, 1]} | columns
    table = pandas.DataFrame({name: each for name, each in given.items() if each is not None})
    with pytest.raises((TypeError, ValueError), match=message):
        dv.Instances.from_pandas(table)


def test_without_pandas_the_error_names_the_extra(monkeypatch):
    hide(monkeypatch, "pandas")
    with pytest.raises(ImportError, match=r"pip install .*\[pandas\]"):
        stored.LAYOUT.to_pandas()


def test_trimesh_takes_our_matrices_transposed():
    box = pytest.importorskip("trimesh").creation.box((1, 2, 3))
    want = stored.POSES[0].apply(box.vertices)
    assert_allclose(box.apply_transform(stored.POSES[0].matrices().T).vertices, want)
