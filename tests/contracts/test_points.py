"""Every argument that is points takes Transforms and Instances, and no other array does."""

import inspect

import numpy as np
import pytest

import directive as dv

from ..support.examples import NAMES, call, example
from ..support.helpers import bits
from ..support.surface import FUNCTIONS

pytestmark = pytest.mark.usefixtures("in_tmp_path")

NAMES_OF_PLACES = {
    *("point", "points", "location", "locations", "position", "positions", "polygon", "others"),
    *("origin", "center", "target", "pivot", "apex", "cone_origin", "plane_point", "scenery"),
}
NO_PLACES = {
    ("hexgrid.hexagon", "center"),  # a cell
    ("hexgrid.ring", "center"),
    ("nodes.get_hex_ring", "center"),
    ("nodes.get_hexes_in_range", "center"),
    ("ripples.Surface.disturb", "points"),  # in the surface's own plane
    ("scalar.finterp_to", "target"),  # a number
}
ANNOTATIONS = {
    (name, parameter.name): str(parameter.annotation)
    for name in NAMES
    if not name.endswith((".read", ".write"))  # their examples' files are gone
    for parameter in inspect.signature(FUNCTIONS[name]).parameters.values()
    if "VAR" not in parameter.kind.name
}
ARRAYS = [key for key, text in ANNOTATIONS.items() if "ArrayLike" in text or "PointsLike" in text]
POINTS = [
    key for key in ARRAYS if "PointsLike" in ANNOTATIONS[key] or "Instances" in ANNOTATIONS[key]
]


def test_what_is_named_like_a_place_is_annotated_as_points():
    assert {key for key in ARRAYS if key[1] in NAMES_OF_PLACES} - set(POINTS) == NO_PLACES


def places_like(value):
    """Locations to put in the place of an example's argument."""
    if value is None or isinstance(value, dv.Spline):
        return np.array([(900.0, 50, 0), (700, -20, 30), (0, 800, 0)])
    given = np.atleast_1d(np.array(getattr(value, "location", value), float))
    given = given if given.size else np.ones((2, 3))
    return np.pad(given, [(0, 0)] * (given.ndim - 1) + [(0, 3 - given.shape[-1])]) + 0.25


def outcome(name, arguments):
    """What the call returned or changed, of which rotations are left out."""
    result = call(name, arguments | {"ax": None} if "ax" in arguments else arguments)
    if name.startswith("plot.animate"):
        return result.read_bytes()
    if name.startswith("plot."):
        result.figure.canvas.draw()
        return bytes(result.figure.canvas.buffer_rgba())
    if name.startswith("wind.Wind.") and name != "wind.Wind.at":
        return bits(arguments["self"].bake(1, 0.01)[0])
    result = result.instances if isinstance(result, dv.Level) else result
    if isinstance(result, dv.Transforms | dv.Instances):
        return bits(result.location)
    return result if hasattr(result, "_fields") or isinstance(result, list) else bits(result)


@pytest.mark.parametrize(("name", "argument"), POINTS)
def test_transforms_and_instances_are_their_locations(name, argument):
    places = places_like(example(name)[argument])
    axes = 2 if name.startswith("nodes.") and name.endswith("_2d") and "grid" not in name else 3

    def given(points):
        return outcome(name, example(name) | {argument: points})

    assert given(dv.Transforms(places, (10, 20, 30), 2)) == given(places[..., :axes])
    trees = dv.Instances(dv.Transforms(places, (10, 20, 30), 2))
    try:
        expected = given(trees.location[..., :axes])
    except ValueError:  # it takes a single point, for which one row must do
        expected = given(places)
    assert given(trees) == expected


@pytest.mark.once
@pytest.mark.parametrize(("name", "argument"), [key for key in ARRAYS if key not in POINTS])
def test_other_arrays_refuse_them(name, argument):
    for located in dv.Transforms((1, 2, 3)), dv.Instances([(1, 2, 3)] * 3):
        partners = {"open": (0, 0), "lift": 0} if name.endswith(".poses") else {}
        with pytest.raises((TypeError, ValueError), match=r"Transforms|Instances"):
            call(name, example(name) | partners | {argument: located})


def test_numpy_refuses_them():
    for located in dv.Transforms((1, 2, 3)), dv.Instances((1, 2, 3)):
        with pytest.raises(TypeError, match="not an array"):
            np.asarray(located)


def test_several_rows_are_no_single_point():
    with pytest.raises(ValueError, match=r"center must be 3 numbers .* got shape \(3, 3\)"):
        dv.points.circle(4, 1.0, center=dv.Instances(np.eye(3)))


def test_instances_that_are_moved_keep_their_columns():
    posts = dv.points.circle_transforms(4, 90.0, scale=2)
    trees = dv.Instances(posts, id=[7, 5, 3, 1], mesh="oak", attributes={"age": 9})
    door = dv.Portal(dv.Transforms((0, 0, 0)), dv.Transforms((900, 0, 0), (0, 90, 0)), (9, 9))
    for move in door.map_transforms, lambda rows: dv.noise.offset(rows, 70.0, 9.0):
        assert move(trees) == trees.replace(transforms=move(posts)) != trees
    assert dv.Instances(trees).transforms == posts
    assert dv.path.sample(trees, 0.4) == dv.path.sample(posts, 0.4)
    halfway = dv.ease.blend(posts, posts[::-1], 0.5, "linear")
    assert dv.ease.blend(trees, trees[::-1], 0.5, "linear") == halfway
