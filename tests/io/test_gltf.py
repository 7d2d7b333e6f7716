"""glTF files, against trimesh and the specification."""

import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import directive as dv

from ..support.helpers import output_of
from ..support.layouts import LOPSIDED, read, written

SWAP_Y_AND_Z = np.eye(4)[[0, 2, 1, 3]]


def in_unreal(matrices):
    """From glTF's matrices for column vectors."""
    rows = SWAP_Y_AND_Z @ np.swapaxes(matrices, -1, -2) @ SWAP_Y_AND_Z
    rows[..., 3, :3] *= 100
    return rows


def unpacked(path):
    content = path.read_bytes()
    (size,) = struct.unpack_from("<I", content, 12)
    return json.loads(content[20 : 20 + size]), content[28 + size :]


def packed(document, binary=b""):
    text = document if isinstance(document, bytes) else json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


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


def test_data_outside_the_file_and_counts_without_data_are_refused(tmp_path):
    document, binary = unpacked(written(tmp_path, "instanced", LOPSIDED))
    with pytest.raises(ValueError, match="no URI is followed"):
        read(tmp_path, packed(document | {"buffers": [{"uri": "other.bin"}]}, binary), "glb")
    for accessor in document["accessors"]:
        accessor["count"] = 2**31
    with pytest.raises(ValueError, match="set_size_limit"):
        read(tmp_path, packed(document, binary), "glb")


def slots(value):
    """Every (container, key) in a document."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


@pytest.mark.parametrize("form", ["glb", "instanced"])
@given(st.integers(0, 999), st.sampled_from([None, -1, 1e308, 2**70, "a", [], [[]], {}, True]))
def test_any_wrong_value_is_read_or_refused(tmp_path, form, place, value):
    document, binary = unpacked(written(tmp_path, form, LOPSIDED.with_attributes(age=3)))
    every = slots(document)
    container, key = every[place % len(every)]
    container[key] = value
    try:
        back = read(tmp_path, packed(document, binary), form)
    except ValueError:
        return
    assert np.isfinite(back.location).all()
