"""Animations, read by usd-core and by the glTF specification. tests/hosts plays them in Blender."""

import os

import numpy as np
import pytest
from numpy.testing import assert_allclose

import directive as dv
from directive.io import write_animation

from ..support import films
from ..support.films import FLIGHT, FPS, OFFICE, SIGHTS
from ..support.levels import WEDGE

pytestmark = pytest.mark.usefixtures("in_tmp_path")

FLIP = np.diag([1, -1, 1, 1])
SPIN = dv.Transforms(
    np.linspace([(3e6, 0, 0), (3e6, 5, 9)], [(3e6, 700, 90), (3e6, 5, 9)], 9),
    [[(0, yaw, 0), (5, 6, 7)] for yaw in range(-170, 181, 40)][::-1] * np.array([1, 3, 1]),
    np.linspace([(1, -1, 2), (1, 1, 1)], [(3, -1, 2), (1, 1, 1)], 9),
)


def test_gltf_has_a_channel_for_each_part_that_moves():
    write_animation("a.glb", SPIN, fps=24, mesh=WEDGE)
    document, floats = films.opened_glb("a.glb")
    (animation,) = document["animations"]
    tracks = {}
    for channel in animation["channels"]:
        sampler = animation["samplers"][channel["sampler"]]
        assert_allclose(floats(sampler["input"]).ravel(), np.arange(9) / 24, atol=1e-7)
        assert document["accessors"][sampler["input"]]["max"] == [np.float32(8 / 24)]
        assert channel["target"]["node"] == 0
        tracks[channel["target"]["path"]] = floats(sampler["output"])
    got = dv.Transforms(
        tracks["translation"] * 100.0, tracks["rotation"], tracks["scale"]
    ).matrices()
    swap = np.eye(4)[[0, 2, 1, 3]]
    assert_allclose(swap @ got @ swap, SPIN[:, 0].matrices(), rtol=1e-6, atol=1e-6)
    assert (np.sum(tracks["rotation"][1:] * tracks["rotation"][:-1], axis=1) > 0).all()
    assert dv.review.diff(dv.Instances(SPIN[0], mesh="mesh"), dv.io.read("a.glb")).same


def test_what_stands_still_needs_no_animation():
    write_animation("a.glb", SPIN[:1], fps=24, camera=dv.Camera(ortho_width=800, viewport=(4, 3)))
    document, _ = films.opened_glb("a.glb")
    assert "animations" not in document
    lens = document["cameras"][0]["orthographic"]
    assert (lens["xmag"], lens["ymag"]) == pytest.approx((4, 3))


def test_a_zoom_is_an_optional_extension_of_gltf():
    films.write_here("a.glb", "flight")
    document, floats = films.opened_glb("a.glb")
    assert (document["extensionsUsed"], "extensionsRequired" in document) == (
        ["KHR_animation_pointer"],
        False,
    )
    (animation,) = document["animations"]
    want = 2 * np.arctan(np.tan(np.radians(FLIGHT.fov / 2)) * 9 / 16)
    assert_allclose(floats(animation["samplers"][0]["output"]).ravel(), want, rtol=1e-6)


@pytest.fixture
def usd():
    pytest.importorskip("pxr")
    from pxr import Usd, UsdGeom

    return Usd, UsdGeom


@pytest.mark.parametrize("name", ["a.usda", "a.usdc"])
def test_usd_places_every_frame(usd, name):
    Usd, UsdGeom = usd
    write_animation(name, SPIN, fps=24, meshes={"wedge": WEDGE})
    stage = Usd.Stage.Open(name)
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode()) == (0, 8)
    assert stage.GetTimeCodesPerSecond() == 24
    instancer = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Layout/Instances"))
    for frame, poses in enumerate(SPIN):
        local = np.array(instancer.ComputeInstanceTransformsAtTime(frame, frame))
        world = local @ np.array(instancer.ComputeLocalToWorldTransform(frame))
        assert_allclose(FLIP @ world @ FLIP, poses.matrices(), atol=1e-4)
        low, high = np.array(instancer.GetExtentAttr().Get(frame))
        assert high[2] >= WEDGE.transformed(poses).vertices[:, 2].max() - 1e-3 > low[2]
    assert dv.review.diff(dv.Instances(SPIN[0], mesh="wedge"), dv.io.read(name)).same


@pytest.mark.parametrize(
    "lens", [{}, {"aspect": None}, {"ortho_width": np.linspace(900, 2000, 12)}]
)
def test_usds_camera_sees_points_where_ours_does(usd, lens):
    Usd, UsdGeom = usd
    flight = FLIGHT.replace(**lens)
    write_animation("a.usdc", fps=FPS, camera=flight)
    stage = Usd.Stage.Open("a.usdc")
    for frame, ours in enumerate(flight):
        view = UsdGeom.Camera(stage.GetPrimAtPath("/Layout/Camera")).GetCamera(frame).frustum
        matrix = np.array(view.ComputeViewMatrix() * view.ComputeProjectionMatrix())
        clip = np.column_stack([SIGHTS, np.ones(3)]) @ FLIP @ matrix
        pixels = (clip[:, :2] / clip[:, 3:] * (1, -1) + 1) / 2 * flight.viewport
        assert_allclose(pixels, dv.screen.project(ours, SIGHTS).position, atol=1e-3)


def test_the_ceilings_tiles_fill_their_cells():
    office = OFFICE.replace(mesh_size=37.0, overrides=[dv.ceiling.Override((0, 2), type=7)])
    assert office.mesh.reshape(3, 5)[:, :2].tolist() == [
        ["tile"] * 2,
        ["tile", "light"],
        ["type_7", "tile"],
    ]
    poses = dv.ceiling.Simulation(office).poses()[None]
    write_animation("a.glb", poses, fps=FPS, mesh=office.mesh, meshes=office.meshes)
    local = office.transform.apply_inverse(dv.Mesh.read("a.glb").vertices)
    corners = {tuple(each) for each in (local.round(3) + 0.0).tolist()}
    assert corners == {
        (x, y, z) for x in range(0, 301, 60) for y in range(0, 361, 120) for z in (0, 2)
    }


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("a.glb", {}, "must have poses or a camera"),
        ("a.csv", {"poses": SPIN}, r"the suffix must be \.usda, \.usdc, \.usd or \.glb"),
        ("a.glb", {"poses": SPIN[0]}, r"poses must be Transforms of shape \(frames, N\)"),
        ("a.glb", {"poses": SPIN[:0]}, "a frame or more"),
        ("a.glb", {"poses": SPIN, "camera": FLIGHT}, "one for each of 9 frames, got 12"),
        ("a.glb", {"poses": SPIN, "fps": 0}, "fps must be"),
        ("a.glb", {"poses": SPIN, "mesh": ["a", "b", "c"]}, "mesh must be one for all or one for"),
        ("a.glb", {"poses": SPIN, "meshes": OFFICE.meshes}, "mesh must say which"),
        ("a.glb", {"poses": [[(0, 0, 0)], [(0, np.nan, 0)]]}, r"location of poses\[1, 0\] must be"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(path, options, message):
    with pytest.raises(ValueError, match=message):
        write_animation(path, **{"fps": 30} | options)
    assert os.listdir() == []
