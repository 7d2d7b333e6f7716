"""glTF files, against trimesh and the specification."""

import itertools
import json

import numpy as np
import pytest

import directive as dv

from ..support.helpers import output_of
from ..support.layouts import LOPSIDED, read, rotation_error, written
from ..support.scenes import gltf, instancing, packed, read_gltf, unpacked

SWAP_Y_AND_Z = np.eye(4)[[0, 2, 1, 3]]


def in_unreal(matrices):
    """From glTF's matrices for column vectors."""
    rows = SWAP_Y_AND_Z @ np.swapaxes(matrices, -1, -2) @ SWAP_Y_AND_Z
    rows[..., 3, :3] *= 100
    return rows


def scene_of(*nodes):
    return packed({"meshes": [{"name": "rock"}], "nodes": list(nodes)})


def test_trimesh_places_the_nodes_where_unreal_has_them(tmp_path):
    scene = pytest.importorskip("trimesh").load(written(tmp_path, "glb", LOPSIDED))
    names = [f"{mesh}_{id}" for mesh, id in zip(LOPSIDED.mesh, LOPSIDED.id, strict=True)]
    matrices, meshes = zip(*(scene.graph[name] for name in names), strict=True)
    np.testing.assert_allclose(in_unreal(matrices), LOPSIDED.transforms.matrices(), 0, 1e-9)
    assert list(meshes) == LOPSIDED.mesh.tolist()
    assert all(mesh.volume > 0 for mesh in scene.geometry.values())  # faces point outwards


def test_we_read_a_hierarchy_that_trimesh_wrote(tmp_path):
    trimesh = pytest.importorskip("trimesh")
    pose = trimesh.transformations.compose_matrix
    parent, child = pose(2 * np.ones(3), None, (1, 2, 3), (4, 5, 6)), pose(None, None, (3, 1, 2))
    scene = trimesh.Scene()
    scene.graph.update("group", matrix=parent)
    scene.add_geometry(
        trimesh.creation.box(), geom_name="crate", parent_node_name="group", transform=child
    )
    crates = read(tmp_path, scene.export(file_type="glb"), "glb")
    np.testing.assert_allclose(crates.transforms.matrices(), [in_unreal(parent @ child)], 0, 1e-9)
    assert crates.mesh.tolist() == ["crate"]


def test_gpu_instancing_holds_what_the_nodes_hold(tmp_path):
    plain, _ = unpacked(written(tmp_path, "glb", LOPSIDED))
    document, binary = unpacked(written(tmp_path, "instanced", LOPSIDED))
    assert document["extensionsRequired"] == ["EXT_mesh_gpu_instancing"]
    assert len(document["nodes"]) == 2
    for node in document["nodes"]:
        alike = [each for each in plain["nodes"] if each["mesh"] == node["mesh"]]
        for key, index in node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"].items():
            view = document["bufferViews"][document["accessors"][index]["bufferView"]]
            stored = np.frombuffer(binary, "<f4", view["byteLength"] // 4, view["byteOffset"])
            np.testing.assert_allclose(stored, np.ravel([n[key.lower()] for n in alike]), 1e-6)


def test_y_up_metres_become_unreals_frame(tmp_path):
    node = {"mesh": 0, "translation": [1, 2, 3], "rotation": [0, 0.7071, 0, 0.7071]}
    rock = read(tmp_path, scene_of(node), "glb")
    assert rock.location.tolist() == [[100, 300, 200]]
    np.testing.assert_allclose(rock.transforms.rotators(), [(0, -90, 0)], 0, 1e-9)


def test_large_integers_are_text_for_readers_that_would_round_them(tmp_path):
    layout = dv.Instances((0, 0, 0), id=2**63 - 1, attributes={"big": 2**60 + 1, "small": 7})
    (node,) = unpacked(written(tmp_path, "glb", layout))[0]["nodes"]
    assert node["extras"] == {
        "id": str(2**63 - 1),
        "attributes": {"big": str(2**60 + 1), "small": 7},
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (packed(b"[" * 100_000), "deeper than the limit of 64"),
        (packed(b"{nodes"), "JSON is broken"),
        (scene_of({"mesh": 3}), r"no meshes\[3\]"),
        (scene_of({"mesh": 0, "scale": [1, 2]}), r"nodes\[0\].scale must be 3 numbers"),
        (scene_of({"children": [1]}, {"children": [0]}), "cycle"),
        (scene_of(*({"children": [i + 1]} for i in range(2000)), {}), "limit of 1024"),
    ],
    ids=range(6),
)
def test_broken_documents_name_the_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content, "glb")


def test_deep_json_is_refused_on_a_stack_of_128_kb(tmp_path):
    path = tmp_path / "deep.glb"
    path.write_bytes(packed(b"[" * 100_000))
    script = f"""
        import threading, directive as dv
        from concurrent.futures import ThreadPoolExecutor
        dv.io.write({str(tmp_path / "flat.glb")!a}, [(0, 0, 0)])  # imports on the large stack
        threading.stack_size(128 * 1024)
        print(ascii(ThreadPoolExecutor().submit(dv.io.read, {str(path)!a}).exception()))
    """
    assert "deeper than the limit of 64" in output_of(script)


def test_counts_without_data_are_refused(tmp_path):
    document, binary = unpacked(written(tmp_path, "instanced", LOPSIDED))
    for accessor in document["accessors"]:
        accessor["count"] = 2**31
    with pytest.raises(ValueError, match="set_size_limit"):
        read(tmp_path, packed(document, binary), "glb")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("lines", [1, 2**20])
def test_text_is_read_as_editors_save_it(tmp_path, encoding, lines):
    document = gltf(
        {"mesh": 0}, meshes=[{"name": "Föhre 森"}], extras=[-1.5e-7, None] * (lines // 9)
    )
    text = "\r\n" + json.dumps(document, ensure_ascii=False) + "\r\n"
    (tmp_path / "a.gltf").write_bytes(text.encode(encoding))
    assert dv.io.read(tmp_path / "a.gltf").mesh.tolist() == ["Föhre 森"]


@pytest.mark.parametrize(
    ("document", "message"),
    [({}, "has no 'asset'"), ({"asset": {"version": "1.0"}}, "version must be 2, got 1.0")],
)
def test_other_json_is_no_empty_scene(tmp_path, document, message):
    with pytest.raises(ValueError, match=message):
        read_gltf(tmp_path, document)


def test_a_hidden_node_hides_all_below_it(tmp_path):
    hidden, shown = ({"KHR_node_visibility": {"visible": each}} for each in (False, True))
    document = gltf(
        {"mesh": 0, "children": [1], "extensions": hidden},
        {"mesh": 0, "extensions": shown},
        {"mesh": 0, "translation": [1, 0, 0], "extensions": shown},
        extensionsRequired=["KHR_node_visibility"],
    )
    assert read_gltf(tmp_path, document).location.tolist() == [[100, 0, 0]]
    with pytest.warns(UserWarning, match="scene.gltf: every node with a mesh is hidden"):
        assert not read_gltf(tmp_path, document | {"scenes": [{"nodes": [0]}]})


@pytest.mark.parametrize("name", ["CESIUM_RTC", "KHR_interactivity", "ACME_texture_mover"])
def test_an_unknown_extension_is_named_if_it_is_required(tmp_path, name):
    assert len(read_gltf(tmp_path, gltf({"mesh": 0}, extensionsUsed=[name]))) == 1
    with pytest.warns(UserWarning, match=f"scene.glb: it requires {name},"):
        assert len(read_gltf(tmp_path, gltf({"mesh": 0}, extensionsRequired=[name]), ".glb")) == 1


def test_extensions_for_looks_and_vertices_pass_in_silence(tmp_path):
    names = ["KHR_materials_unlit", "KHR_texture_basisu", "EXT_texture_webp", "KHR_lights_punctual"]
    names += ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization"]
    assert len(read_gltf(tmp_path, gltf({"mesh": 0}, extensionsRequired=names))) == 1


def test_transforms_that_unpack_integer_vertices_are_named(tmp_path):
    document = gltf(
        {"mesh": 0, "scale": [1e-4] * 3},
        meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}],
        accessors=[{"componentType": 5126}],
        extensionsRequired=["KHR_mesh_quantization"],
    )
    read_gltf(tmp_path, document)
    with pytest.warns(UserWarning, match="KHR_mesh_quantization.*float positions"):
        read_gltf(tmp_path, document | {"accessors": [{"componentType": 5123}]})


def test_meshes_of_one_name_stay_distinct(tmp_path):
    meshes = [{"name": name} for name in ("rock", "rock", "rock", "rock_2", "mesh_5")] + [{}]
    rocks = read_gltf(tmp_path, gltf(*({"mesh": i} for i in (2, 1, 3, 1, 4, 5)), meshes=meshes))
    assert rocks.mesh.tolist() == ["rock_2_2", "rock", "rock_2", "rock", "mesh_5", "mesh_5_5"]


@pytest.mark.parametrize("scale", list(itertools.product([0, 2], [0, 3], [0, 4])))
@pytest.mark.parametrize("form", ["child", "instance", "parent"])
def test_a_flat_node_keeps_its_rotation(tmp_path, scale, form):
    def placed(scale):
        if form == "instance":
            document = instancing(ROTATION=np.float32([[1, 2, 3, 4]]), SCALE=np.float32([scale]))
            document["nodes"][0]["rotation"] = [4, 1, 0, 2]
        else:
            flat, other = {"rotation": [1, 2, 3, 4], "scale": scale}, {"rotation": [4, 1, 0, 2]}
            parent, child = (other, flat) if form == "child" else (flat, {})
            document = gltf(parent | {"children": [1]}, child | {"mesh": 0})
        return read_gltf(tmp_path, document).transforms

    flat = placed(scale)
    assert rotation_error(flat.rotation, placed((1, 1, 1)).rotation) < 1e-9
    np.testing.assert_allclose(flat.scale, [np.take(scale, [0, 2, 1])], 1e-12)


@pytest.mark.parametrize("scale", list(itertools.product([0, -2], [0, 3], [0, 4])))
@pytest.mark.parametrize("turn", [(10, 20, 30), (90, 0, 0), (0, 90, 0), (0, 0, 90)])
def test_a_flat_matrix_keeps_the_axes_that_it_has(tmp_path, scale, turn):
    matrix = dv.Transforms((1, 2, 3), turn, scale).matrices()
    rock = read_gltf(tmp_path, gltf({"mesh": 0, "matrix": matrix.ravel().tolist()}))
    np.testing.assert_allclose(rock.transforms.matrices(), [in_unreal(matrix.T)], 0, 1e-12)
