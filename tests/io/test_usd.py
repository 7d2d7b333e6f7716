"""USD files, against the matrices that USD itself computes."""

import numpy as np
import pytest

import directive as dv

from ..support.layouts import LOPSIDED, read, written

Usd, UsdGeom = (pytest.importorskip(f"pxr.{name}") for name in ("Usd", "UsdGeom"))

FLIP_Y = np.diag([1.0, -1, 1, 1])
SWAP_Y_AND_Z = np.eye(4)[[0, 2, 1, 3]]
FOREIGN = """#usda 1.0
(
    upAxis = "Y"
    metersPerUnit = 1
)
def Xform "World" {
    %s
    def PointInstancer "Rocks" {
        point3f[] positions = [(1, 2, 3), (-4, 0, 1)]
        quatf[] orientationsf = [(0.7071068, 0, 0.7071068, 0), (1, 0, 0, 0)]
        int[] protoIndices = [0, 0]
        rel prototypes = [</World/Rocks/Granite>]
        %s
        def Xform "Granite" {
            %s
        }
    }
}
"""


def usd_matrices(path):
    stage, now = Usd.Stage.Open(str(path)), Usd.TimeCode.Default()
    (prim,) = (prim for prim in stage.Traverse() if prim.IsA(UsdGeom.PointInstancer))
    instancer = UsdGeom.PointInstancer(prim)
    local = np.array(instancer.ComputeInstanceTransformsAtTime(now, now))
    return local @ np.array(instancer.ComputeLocalToWorldTransform(now))


@pytest.mark.parametrize("form", ["usda", "usdc", "usd"])
@pytest.mark.parametrize("shift", [0, 7e8])
def test_usd_places_the_instances_where_unreal_has_them(tmp_path, form, shift):
    moved = LOPSIDED.transforms.replace(location=LOPSIDED.location + shift)
    path = written(tmp_path, form, LOPSIDED.replace(transforms=moved))
    np.testing.assert_allclose(FLIP_Y @ usd_matrices(path) @ FLIP_Y, moved.matrices(), 0, 1e-5)
    np.testing.assert_allclose(dv.io.read(path).transforms.matrices(), moved.matrices(), 0, 1e-5)


def test_the_stage_states_its_frame_and_serves_older_readers(tmp_path):
    stage = Usd.Stage.Open(str(written(tmp_path, "usda", LOPSIDED)))
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", 0.01)
    instancer = UsdGeom.PointInstancer.Get(stage, "/Layout/Instances")
    half, single = instancer.GetOrientationsAttr().Get(), instancer.GetOrientationsfAttr().Get()
    np.testing.assert_allclose(np.array(half), np.array(single), 0, 1e-3)
    names = [path.name for path in instancer.GetPrototypesRel().GetTargets()]
    assert [names[i] for i in instancer.GetProtoIndicesAttr().Get()] == LOPSIDED.mesh.tolist()


def test_y_up_metres_become_unreals_frame(tmp_path):
    rocks = read(tmp_path, FOREIGN % ("", "", ""), "usda")
    assert rocks.location[0].tolist() == [100, 300, 200]
    np.testing.assert_allclose(rocks.transforms.rotators()[0], (0, -90, 0), 0, 1e-4)
    assert rocks.mesh.tolist() == ["Granite"] * 2


def test_parents_and_prototypes_move_instances(tmp_path):
    order = '\nuniform token[] xformOpOrder = ["xformOp:%s"]'
    parent = "float xformOp:rotateX = 30" + order % "rotateX"
    own = "double3 xformOp:translate = (1, 2, 0)" + order % "translate"
    rocks = read(tmp_path, FOREIGN % (parent, "", own), "usda")
    expected = SWAP_Y_AND_Z @ usd_matrices(tmp_path / "scene.usda") @ SWAP_Y_AND_Z
    expected[:, 3, :3] *= 100
    np.testing.assert_allclose(rocks.transforms.matrices(), expected, 0, 1e-4)


def test_hidden_rows_are_left_out_and_primvars_become_attributes(tmp_path):
    more = """int64[] ids = [7, 9]
        int64[] invisibleIds = [7]
        float2[] primvars:wind = [(1, 2), (3, 4)] (interpolation = "vertex")"""
    rocks = read(tmp_path, FOREIGN % ("", more, ""), "usda")
    assert rocks.id.tolist() == [9]
    assert {name: each.tolist() for name, each in rocks.attributes.items()} == {
        "wind_x": [3],
        "wind_y": [4],
    }


def test_a_file_that_changed_is_read_afresh_while_a_stage_holds_it(tmp_path):
    held = Usd.Stage.Open(str(written(tmp_path, "usda", LOPSIDED)))
    assert len(dv.io.read(written(tmp_path, "usda", LOPSIDED[:1]))) == 1
    assert held.GetDefaultPrim()


def test_text_that_usd_cannot_hold_comes_back(tmp_path):
    layout = dv.Instances((0, 0, 0), mesh="a\0\ud800", attributes={"\0": "\ufdd00041"})
    assert dv.io.read(written(tmp_path, "usdc", layout)) == layout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("#usda 1.0\n", "no PointInstancer"),
        ("#usda 1.0\ndef {", "USD cannot read it"),
        ("#usda 1.0\n" + 'def "a" {' * 300, "deeper than the limit of 256"),
        (FOREIGN % ("", "float3[] scales = [(1, 1, 1)]", ""), "scales must have a float3 for each"),
        (FOREIGN.replace("[0, 0]", "[0, 5]") % ("", "", ""), r"protoIndices\[1\] must be"),
    ],
    ids=range(5),
)
def test_broken_stages_name_the_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content, "usda")
