"""Mesh.read. The files are written by trimesh and usd-core, or spelled out here."""

import base64
import json
import random
import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import directive as dv
from directive import Mesh

from ..reference import mesh_twin as twin
from ..support.helpers import hide

pytestmark = pytest.mark.usefixtures("in_tmp_path")

# An L whose fan from the first corner would cover the notch.
ELL = [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)]
OBJ = "# tôle\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\nv 0 0 3\nf 1 4 2\n"
PLY = (
    "ply\nformat ascii 1.0\ncomment tôle\nelement vertex 4\nproperty float x\nproperty float y\n"
    "property float z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n"
    "0 0 0\n1 0 0\n0 2 0\n0 0 3\n3 0 1 2\n3 0 3 1\n"
)
STL = "solid tôle\n{}endsolid tôle\n".format(
    "".join(
        f"facet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex {b}\nvertex {c}\nendloop\nendfacet\n"
        for b, c in (("1 0 0", "0 2 0"), ("0 0 3", "1 0 0"))
    )
)
TEXTS = {"a.obj": OBJ, "a.ply": PLY, "a.stl": STL}
EXPECTED = [[(0, 0, 0), (0, -2, 0), (1, 0, 0)], [(0, 0, 0), (1, 0, 0), (0, 0, 3)]]


@pytest.fixture
def trimesh():
    return pytest.importorskip("trimesh")


def read(name, content, **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Mesh.read(name, **options)


def span(mesh):
    return [mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)]


@pytest.mark.parametrize("name", ["a.obj", "a.ply", "a.STL"])
def test_a_plain_file_is_mirrored_and_still_faces_out(name, trimesh):
    trimesh.creation.box(bounds=[(0, 0, 0), (1, 2, 3)]).export(name)
    assert_array_equal(span(Mesh.read(name)), [(0, -2, 0), (1, 0, 3)])
    assert twin.volume(Mesh.read(name)) == 6
    in_metres = Mesh.read(name, up="y", unit=100)
    assert_array_equal(span(in_metres), [(0, 0, 0), (100, 300, 200)])
    assert twin.volume(in_metres) == 6e6


SAVED = {
    "clean": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "marked": lambda text: text.encode("utf-8-sig"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "indented": lambda text: text.replace("\n", " \n  ").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_text_as_people_save_it(name, saved, trimesh):
    mesh = read(name, saved(TEXTS[name]))
    assert_array_equal(mesh.vertices[mesh.faces], EXPECTED)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("f 1 2 3", "f -3 -2 -1"),
        ("f 1 2 3", "mtllib gone.mtl\nvt 0 0\nvn 0 0 1\nusemtl b\nf 1/1/1 2/1/1 3/1/1\nusemtl a"),
        ("f 1 2 3", "o first\nf 1//1 2//1 \\\n3//1 # front\nl 1 2\no second"),
        ("v 1 0 0", "v 1.0e+0 0 0 0.5 0.5 0.5"),
        ("# tôle", "# from C:\\art\\"),
    ],
)
def test_the_forms_of_obj(old, new, trimesh):
    assert read("a.obj", OBJ.replace(old, new)) == read("b.obj", OBJ)


def usd_mesh(name, points, counts, indices, more=""):
    return (
        f'def Mesh "{name}" {{\npoint3f[] points = {points}\nint[] faceVertexCounts = {counts}\n'
        f"int[] faceVertexIndices = {indices}\n{more}\n}}\n"
    )


def stage(*prims, up="Z", metres=0.01):
    pytest.importorskip("pxr")
    return f'#usda 1.0\n(\nupAxis = "{up}"\nmetersPerUnit = {metres}\n)\n' + "".join(prims)


@pytest.mark.parametrize("name", ["a.obj", "a.ply", "a.usda"])
@pytest.mark.parametrize("with_triangle", [False, True])
def test_a_concave_polygon_keeps_its_notch(name, with_triangle, trimesh):
    polygons = [[0, 1, 2, 3, 4, 5]] + [[4, 1, 3]] * with_triangle
    rows = ["{} {} {}\n".format(*point) for point in ELL]
    if name == "a.obj":
        faces = [f"f {' '.join(str(i + 1) for i in each)}\n" for each in polygons]
        text = "".join([*(f"v {row}" for row in rows), *faces])
    elif name == "a.ply":
        header = (
            PLY[: PLY.index("0 0 0")].replace("x 4", "x 6").replace("e 2", f"e {len(polygons)}")
        )
        faces = [f"{len(each)} {' '.join(map(str, each))}\n" for each in polygons]
        text = "".join([header, *rows, *faces])
    else:
        corners = [corner for each in polygons for corner in each]
        text = stage(usd_mesh("L", ELL, list(map(len, polygons)), corners))
    mesh = read(name, text)
    assert mesh.area == 3 + with_triangle
    assert (mesh.normals[:, 2] >= 0).all()
    assert np.isnan(mesh.drape((1.2, -1.2))[2])


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("sizes", [(3, 3), (6, 6), (4, 3, 5), (4, 5, 3), (6, 3)])
@pytest.mark.parametrize("tail", [b"", b"\n"])
def test_a_binary_ply_may_mix_polygons(order, sizes, tail, trimesh):
    header = PLY[: PLY.index("0 0 0")].replace("x 4", "x 6").replace("e 2", f"e {len(sizes)}")
    form = "binary_little_endian" if order == "<" else "binary_big_endian"
    places = (np.array(ELL) / 7).astype(f"{order}f4")
    polygons = [[size, *range(6 - size, 6)] for size in sizes]
    faces = b"".join(struct.pack(f"{order}B{each[0]}i", *each) for each in polygons)
    binary = header.replace("ascii", form).encode("cp1252") + places.tobytes() + faces
    text = header + "\n".join(" ".join(map(str, row)) for row in places.tolist() + polygons)
    assert read("a.ply", binary + tail) == read("b.ply", text)
    with pytest.raises(ValueError, match="cut short"):
        read("a.ply", binary[:-5])


def test_a_binary_stl_may_be_padded_and_start_like_a_text(trimesh):
    plain = trimesh.creation.box().export(file_type="stl")
    assert read("a.stl", b"solid" + plain[5:] + b"\r\n") == read("b.stl", plain)


@pytest.mark.parametrize("seed", range(12))
def test_any_star_is_split_exactly(seed, trimesh):
    rng = np.random.default_rng(seed)
    ring = dv.points.circle(rng.integers(5, 60), 1.0)
    ring *= rng.uniform(1, 9, (len(ring), 1))
    area = np.cross(ring, np.roll(ring, -1, axis=0))[:, 2].sum() / 2
    turned = dv.Transforms((0, 0, 0), rng.uniform(-180, 180, 3)).apply(ring)
    text = "".join("v {} {} {}\n".format(*point) for point in turned)
    mesh = read("a.obj", text + "f " + " ".join(map(str, range(1, len(ring) + 1))))
    assert mesh.area == pytest.approx(area)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.obj", OBJ + "f 1 2 5", "a face has the vertex 4, counted from 0, and there are 4"),
        ("a.obj", OBJ + "f 0 1 2", "a face has the vertex -1"),
        ("a.obj", OBJ + f"f 1 2 {10**30}", "other than an index"),
        ("a.obj", OBJ + "f 1 2 x", "'x'"),
        ("a.obj", OBJ + "v 1 nan 2", r"vertices\[4\] must be finite"),
        ("a.obj", OBJ + "v 1 2 -1.#IND", "damaged"),
        ("a.ply", PLY.replace("3 0 3 1", "4 0 3 1"), "cut short, at 1 of 2 faces"),
        ("a.stl", STL + STL[:-30], "cut short"),
        ("a.obj", OBJ + "v 1 2", "3 coordinates"),
        ("a.obj", OBJ + "v 1,5 2,5 3,5", "damaged"),
        ("a.obj", "v 0 0 0", "no faces"),
        ("a.obj", "", "no faces"),
        ("a.ply", PLY[:-8], "cut short, at 1 of 2 faces"),
        ("a.ply", PLY[:-3], "cut short"),
        ("a.ply", PLY[:40], "damaged or cut short"),
        ("a.stl", STL[:-30], "cut short"),
        ("a.stl", bytes(80) + struct.pack("<I", 2) + bytes(70), "cut short"),
        ("a.fbx", "", "the suffix must be .obj, "),
    ],
)
def test_a_bad_file_is_named_with_the_cause(name, content, message, trimesh):
    with pytest.raises(ValueError, match=f"^{name}: .*{message}"):
        read(name, content)


@pytest.mark.parametrize("name", ["a.obj", "a.ply", "a.stl", "a.glb"])
@pytest.mark.filterwarnings("ignore")
def test_damage_gives_a_mesh_or_a_value_error(name, trimesh):
    trimesh.creation.box().export(name)
    whole, rng, outcomes = Path(name).read_bytes(), random.Random(0), set()
    for _ in range(200):
        at = rng.randrange(len(whole))
        rest = rng.choice([whole[at + 1 :], whole[at + 1 :], b""])
        try:
            outcomes.add(type(read(name, whole[:at] + bytes([rng.choice(b"09- \n\xff")]) + rest)))
        except ValueError:
            outcomes.add(ValueError)
    assert outcomes == {Mesh, ValueError}


def test_options_and_the_extra(monkeypatch):
    with pytest.raises(ValueError, match=r"up and unit are for .obj, .ply and .stl; .glb has"):
        Mesh.read("a.glb", unit=100)
    with pytest.raises(ValueError, match="up must be 'y' or 'z'"):
        Mesh.read("a.obj", up="x")
    with pytest.raises(FileNotFoundError):
        Mesh.read("a.obj")
    hide(monkeypatch, "trimesh")
    with pytest.raises(ImportError, match="extra `mesh`"):
        read("a.obj", OBJ)


def test_a_gltf_scene_is_where_trimesh_has_it_with_shear_and_mirrors(trimesh):
    scene, box = trimesh.Scene(), trimesh.creation.box((1, 2, 3))
    turn = trimesh.transformations.rotation_matrix(0.7, (1, 2, 3), (4, 5, 6))
    scene.add_geometry(box, node_name="parent", transform=np.diag([1.0, -2, 3, 1]))
    scene.add_geometry(box.copy(), node_name="child", parent_node_name="parent", transform=turn)
    scene.export("a.glb")
    mesh, theirs = Mesh.read("a.glb"), trimesh.load("a.glb").to_geometry()
    assert mesh.closest(theirs.vertices[:, (0, 2, 1)] * 100).distance.max() < 1e-9
    assert twin.volume(mesh) == pytest.approx(2 * 36e6)


@pytest.mark.parametrize("format", [None, "gpu_instancing"])
def test_our_own_scenes_have_a_copy_for_each_instance(format):
    rows = dv.Transforms([(0, 0, 0), (500, 900, 20)], (10, 20, 30), [(1, 2, 3), (-1, 1, 1)])
    dv.io.write("one.glb", [(0, 0, 0)])
    dv.io.write("all.glb", rows, format=format)
    mesh, expected = Mesh.read("all.glb"), Mesh.read("one.glb").transformed(rows)
    assert_allclose(mesh.vertices[mesh.faces], expected.vertices[expected.faces], atol=1e-3)
    assert twin.volume(mesh) > 0


def gltf(points, **primitive):
    data = np.array(points, "<f4").tobytes()
    accessor = {"componentType": 5126, "count": len(points), "type": "VEC3"}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}} | primitive]}],
            "accessors": [accessor | {"bufferView": 0}, accessor],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [
                {"byteLength": len(data), "uri": f"data:;base64,{base64.b64encode(data).decode()}"}
            ],
        }
    )


def test_strips_fans_lines_and_compression():
    a, b, c, d = (0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)
    for mesh in (
        read("a.gltf", gltf([a, b, d, c], mode=5)),
        read("a.gltf", gltf([a, b, c, d], mode=6)),
    ):
        assert (mesh.area, mesh.normals.tolist()) == (1e4, [[0, 0, 1]] * 2)
    with pytest.raises(ValueError, match="no faces"):
        read("a.gltf", gltf([a, b], mode=1))
    draco = {"attributes": {"POSITION": 1}, "extensions": {"KHR_draco_mesh_compression": {}}}
    with pytest.raises(ValueError, match="compressed by KHR_draco_mesh_compression"):
        read("a.gltf", gltf([a, b, c], **draco))


@pytest.mark.parametrize("more", ['"skin": 0', '"weights": [1]'])
def test_a_deformed_mesh_gets_a_warning(more):
    with pytest.warns(UserWarning, match="a.gltf: skins and morph targets are not applied"):
        read("a.gltf", gltf(np.eye(3)).replace('"mesh": 0', f'"mesh": 0, {more}'))


def triangle(name="T", more=""):
    return usd_mesh(name, [(0, 0, 0), (1, 0, 0), (0, 2, 0)], [3], [0, 1, 2], more)


def test_a_stage_has_its_own_axes_units_and_winding():
    mirror = 'float3 xformOp:scale = (-3, 1, 1)\nuniform token[] xformOpOrder = ["xformOp:scale"]'
    prims = triangle(), triangle("L", 'uniform token orientation = "leftHanded"')
    mesh = read(
        "a.usda", stage(*prims, f'def Xform "M" {{\n{mirror}\n{triangle()}}}', up="Y", metres=1)
    )
    assert_array_equal(span(mesh), [(-300, 0, 0), (100, 0, 200)])
    assert mesh.normals.tolist() == [[0, 1, 0], [0, -1, 0], [0, 1, 0]]


def test_only_the_shown_faces_of_a_stage_are_read():
    hidden = ['token visibility = "invisible"', "int[] holeIndices = [0]"]
    hidden += [f'uniform token purpose = "{purpose}"' for purpose in ("guide", "proxy")]
    others = [triangle(f"H{i}", more) for i, more in enumerate(hidden)]
    with pytest.warns(UserWarning, match="a.usda: left out /Ball, since only Mesh prims"):
        assert read("a.usda", stage(triangle(), *others, 'def Sphere "Ball" {}')).area == 1
    assert read("a.usda", stage(others[-1])).area == 1
    with pytest.raises(ValueError, match="no faces besides /Ball"):
        read("a.usda", stage('def Sphere "Ball" {}'))
    with pytest.raises(ValueError, match="/T: its faces have 4 corners, but 3 indices"):
        read("a.usda", stage(triangle().replace("[3]", "[4]")))
