"""Levels as USD and glTF, read by usd-core and trimesh."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import directive as dv

from ..support.films import opened_glb
from ..support.levels import GROUND, HOSTILE, INSTANCES, LEVEL, ROAD, WEDGE, renamed

pytestmark = pytest.mark.usefixtures("in_tmp_path")

FILES = [("a.glb", None), ("a.glb", "gpu_instancing"), ("a.usda", None), ("a.usdc", None)]


@pytest.mark.parametrize(
    "level", [LEVEL, renamed([*HOSTILE, "Ground"]), LEVEL.replace(instances=None)]
)
@pytest.mark.parametrize(("name", "format"), FILES)
def test_reading_gives_the_instances_and_no_warning(level, name, format):
    if "usd" in name:
        pytest.importorskip("pxr")
    dv.io.write(name, level, format=format)
    assert dv.review.diff(level.instances, dv.io.read(name), tolerance=0.02).same


def test_trimesh_finds_the_ground_the_water_and_the_real_meshes():
    trimesh = pytest.importorskip("trimesh")
    dv.io.write("a.glb", LEVEL)
    scene = trimesh.load("a.glb", process=False)

    def placed(node):
        matrix, name = scene.graph[node]
        return scene.geometry[name].copy().apply_transform(matrix)

    def in_unreal(points):
        return np.asarray(points)[:, (0, 2, 1)] * 100

    ground, water = placed("Ground"), placed("Water")
    assert_allclose(in_unreal(ground.vertices), GROUND.points().reshape(-1, 3), atol=0.01)
    assert (ground.face_normals[:, 1] > 0).all()
    assert_allclose(ground.vertex_attributes["_ROCK"].ravel(), LEVEL.layers["rock"].values.ravel())
    assert_allclose(in_unreal(water.vertices)[:, 2], 540, atol=1e-3)
    for row in INSTANCES[INSTANCES.mesh == "wedge"]:
        wedge = placed(f"wedge_{row.id[0]}")
        assert_allclose(in_unreal(wedge.vertices), WEDGE.transformed(row).vertices, atol=1e-3)
        assert wedge.volume > 0


def test_a_spline_is_a_line_strip_from_end_to_end():
    dv.io.write("a.glb", dv.Level(splines={"road": ROAD}))
    document, floats = opened_glb("a.glb")
    (node,), (strip,) = document["nodes"], document["meshes"][0]["primitives"]
    line = (floats(strip["attributes"]["POSITION"]) + node["translation"])[:, (0, 2, 1)] * 100
    found = ROAD.closest(line, planar=False)
    assert (node["name"], strip["mode"]) == ("road", 3)
    assert found.distance.max() < 0.01
    assert_allclose(found.along[[0, -1]], (0, ROAD.length), atol=0.01)


def test_usd_has_the_ground_with_its_layers_the_splines_and_the_real_meshes():
    pytest.importorskip("pxr")
    from pxr import Usd, UsdGeom

    dv.io.write("a.usdc", LEVEL)
    stage = Usd.Stage.Open("a.usdc")

    def points(path):
        shape = UsdGeom.PointBased(stage.GetPrimAtPath(path))
        matrix = np.array(UsdGeom.Xformable(shape).GetLocalTransformation())
        return (np.array(shape.GetPointsAttr().Get()) + matrix[3, :3]) * (1, -1, 1)

    def normals(path):
        mesh = UsdGeom.Mesh(stage.GetPrimAtPath(path))
        faces = np.reshape(mesh.GetFaceVertexIndicesAttr().Get(), (-1, 3))
        return dv.Mesh(np.array(mesh.GetPointsAttr().Get()), faces).normals * (1, -1, 1)

    assert_allclose(points("/Layout/Ground"), GROUND.points().reshape(-1, 3), atol=0.01)
    assert (normals("/Layout/Ground")[:, 2] > 0).all()
    rock = UsdGeom.PrimvarsAPI(stage.GetPrimAtPath("/Layout/Ground")).GetPrimvar("layer_rock")
    assert rock.GetInterpolation() == "vertex"
    assert_allclose(rock.Get(), LEVEL.layers["rock"].values.ravel())
    assert_allclose(points("/Layout/Water")[:, 2], 540)
    assert ROAD.closest(points("/Layout/Splines/road"), planar=False).distance.max() < 0.01
    wedge = "/Layout/Instances/Prototypes/wedge/wedge"
    assert_allclose(points(wedge), WEDGE.vertices)
    assert_allclose(normals(wedge), WEDGE.normals, atol=1e-7)


def test_holes_dry_water_and_empty_parts_leave_a_valid_file():
    heights = np.zeros((4, 4))
    heights[0, 0] = np.nan
    ground = dv.Heightfield(heights)
    level = dv.Level(
        ground=ground,
        water=ground.replace(heights=np.full((4, 4), np.nan)),
        splines={"none": dv.Spline([])},
        layers={"rock": dv.Mask(heights, ground.bounds)},
    )
    dv.io.write("a.glb", level)
    assert dv.Mesh.read("a.glb").area == pytest.approx(8e4)
    dv.io.write("a.glb", dv.Level(instances=[(0, 0, 0)], meshes={"": dv.Mesh([], [])}))
    assert len(dv.Mesh.read("a.glb").faces) == 4  # the stand-in
