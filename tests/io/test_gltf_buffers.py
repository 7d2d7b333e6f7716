"""Where glTF's data may lie, and the forms that the specification gives it."""

import os
import select
import socket

import numpy as np
import pytest

import directive as dv

from ..support.scenes import embedded, gltf, instancing, read_gltf

PLACES = np.float32([(1, 2, 3), (4, 5, 6)])
LOCATIONS = [[100, 300, 200], [400, 600, 500]]

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")
either_suffix = pytest.mark.parametrize("suffix", [".gltf", ".glb"])


def stored_at(uri):
    document = instancing(TRANSLATION=PLACES)
    document["buffers"][0]["uri"] = uri
    return document


@pytest.fixture
def folder(tmp_path):
    """For the scene, with good data just outside it."""
    PLACES.tofile(tmp_path / "level.bin")
    (tmp_path / "level" / "my data").mkdir(parents=True)
    return tmp_path / "level"


@either_suffix
@pytest.mark.parametrize(
    "uri",
    [
        embedded(PLACES.tobytes()),
        "data:," + "".join(f"%{byte:02x}" for byte in PLACES.tobytes()),
        "my%20data/h%C3%B6he.bin",
        "./my data/höhe.bin",
        "my data\\höhe.bin",
    ],
    ids=range(5),
)
def test_buffers_are_embedded_or_in_the_folder(folder, suffix, uri):
    PLACES.tofile(folder / "my data" / "höhe.bin")
    assert read_gltf(folder, stored_at(uri), suffix).location.tolist() == LOCATIONS


def test_plain_nodes_need_no_buffer(folder):
    document = gltf({"mesh": 0}, buffers=[{"uri": "lost.bin", "byteLength": 9}])
    assert len(read_gltf(folder, document)) == 1


@either_suffix
def test_no_path_leads_outside_the_folder(folder, suffix):
    outside = folder.parent / "level.bin"
    relative = "../level.bin", "%2E%2E%2Flevel.bin", "..\\level.bin", "my data/../../level.bin"
    for uri in *relative, str(outside), outside.as_uri():
        with pytest.raises(ValueError, match="never followed"):
            read_gltf(folder, stored_at(uri), suffix)


def test_no_url_is_followed(folder):
    with socket.create_server(("127.0.0.1", 0)) as server:
        with pytest.raises(ValueError, match="is a URL"):
            read_gltf(folder, stored_at(f"http://127.0.0.1:{server.getsockname()[1]}/level.bin"))
        assert select.select([server], [], [], 0)[0] == []


@posix_only
def test_a_link_is_followed_only_within_the_folder(folder):
    PLACES.tofile(folder / "real.bin")
    for name, target in ("in.bin", "real.bin"), ("out.bin", "../level.bin"), ("up", ".."):
        (folder / name).symlink_to(target)
    assert read_gltf(folder / "up" / "level", stored_at("in.bin")).location.tolist() == LOCATIONS
    for uri in "out.bin", "up/level.bin":
        with pytest.raises(ValueError, match="leads outside"):
            read_gltf(folder, stored_at(uri))


@posix_only
@pytest.mark.parametrize(
    "uri", ["lost.bin", "my data", "pipe", "loop", "", "x" * 999], ids=range(6)
)
def test_a_buffer_is_a_regular_file(folder, uri):
    os.mkfifo(folder / "pipe")
    (folder / "loop").symlink_to("loop")
    with pytest.raises(ValueError, match="is missing, or is not a regular file"):
        read_gltf(folder, stored_at(uri))


def test_a_buffer_is_whole_and_within_the_size_limit(folder):
    (folder / "short.bin").write_bytes(bytes(23))
    (folder / "long.bin").write_bytes(bytes(100_000))
    dv.set_size_limit(99_999)
    for uri, message in [
        ("short.bin", "'short.bin' is cut short, at 23 of 24 bytes"),
        ("long.bin", "long.bin.*set_size_limit"),
        (embedded(bytes(24)) + "!", "embedded buffer is damaged"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_gltf(folder, stored_at(uri))


def test_strides_offsets_and_normalised_integers(folder):
    document = instancing(
        TRANSLATION=np.float32([(9, 1, 2, 3), (9, 4, 5, 6)]),
        _SIGNED=np.int8([[-128], [127]]),
        _UNSIGNED=np.uint16([[13107], [65535]]),
    )
    document["bufferViews"][0]["byteStride"] = 16
    document["accessors"][0] |= {"type": "VEC3", "byteOffset": 4}
    for accessor in document["accessors"][1:]:
        accessor["normalized"] = True
    rocks = read_gltf(folder, document)
    assert rocks.location.tolist() == LOCATIONS
    assert [each.tolist() for each in rocks.attributes.values()] == [[-1, 1], [0.2, 1]]


def test_sparse_values_replace_zeros(folder):
    document = instancing(TRANSLATION=PLACES, _ROWS=np.uint8([[0], [2]]))
    indices, values = {"bufferView": 1, "componentType": 5121}, {"bufferView": 0}
    sparse = {"count": 2, "indices": indices, "values": values}
    document["accessors"] = [{"componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse}]
    del document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["_ROWS"]
    assert read_gltf(folder, document).location.tolist() == [LOCATIONS[0], [0, 0, 0], LOCATIONS[1]]


def test_compressed_instances_are_read_from_their_plain_copy_or_refused(folder):
    document = instancing(TRANSLATION=PLACES)
    document["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": {}}
    assert read_gltf(folder, document).location.tolist() == LOCATIONS
    del document["buffers"][0]["uri"]
    with pytest.raises(ValueError, match=r"TRANSLATION .* compressed by EXT_meshopt_compression"):
        read_gltf(folder, document)


@pytest.mark.parametrize(
    ("name", "width", "cause"),
    [("_POSE", 16, "MAT4"), ("COLOR_0", 3, "must start with _"), ("_WIND_x", 1, "clashes")],
)
def test_an_attribute_that_cannot_be_held_is_skipped(folder, name, width, cause):
    unfit = {name: np.zeros((2, width), np.float32)}
    document = instancing(TRANSLATION=PLACES, _WIND=np.uint8([(1, 2), (3, 4)]), **unfit)
    with pytest.warns(UserWarning, match=f"scene.gltf: skipped the attribute {name}: .*{cause}"):
        rocks = read_gltf(folder, document)
    assert {name: each.tolist() for name, each in rocks.attributes.items()} == {
        "_WIND_x": [1, 3],
        "_WIND_y": [2, 4],
    }
