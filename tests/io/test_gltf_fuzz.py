"""Whatever is done to a glTF file, it gives a layout or a ValueError."""

import contextlib
import copy
import json
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import directive as dv

from ..support.helpers import peak_bytes
from ..support.layouts import LOPSIDED, written
from ..support.scenes import damaged, instancing, packed, unpacked

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WRONG = [None, True, -1, 0, 1, 2, 0.5, 1e308, np.nan, 2**32 - 1, 2**70, 10**400, 5121, 5125]
WRONG += ["", "a", "\0", "\ud800", "data:", "VEC4", "MAT4", [], [[]], [0], [0, 0, 0], {}, {"a": 0}]


def every_feature():
    document = instancing(
        TRANSLATION=np.float32([(1, 2, 3), (4, 5, 6)]),
        ROTATION=np.int8([(0, 0, 0, 127), (90, 0, 0, 90)]),
        _ROW=np.uint8([[0], [1]]),
    )
    indices, values = {"bufferView": 2, "componentType": 5121}, {"bufferView": 0}
    document["accessors"][0]["sparse"] = {"count": 1, "indices": indices, "values": values}
    document["accessors"][1]["normalized"] = True
    document["bufferViews"][0] |= {"byteStride": 12, "byteOffset": 0, "extensions": {}}
    document["meshes"].append({"name": "rock", "primitives": [{"attributes": {"POSITION": 0}}]})
    document["nodes"] += [
        {"children": [0, 2], "matrix": np.eye(4).ravel().tolist()},
        {"mesh": 1, "scale": [1, 0, 1], "extensions": {"KHR_node_visibility": {"visible": True}}},
    ]
    required = ["KHR_mesh_quantization"]
    return document | {"scene": 0, "scenes": [{"nodes": [1]}], "extensionsRequired": required}


@pytest.fixture(params=["glb", "instanced", "gltf"])
def sample(request, tmp_path):
    """A valid file."""
    if request.param != "gltf":
        return written(tmp_path, request.param, LOPSIDED.with_attributes(age=3, note="a"))
    (tmp_path / "scene.gltf").write_text(json.dumps(every_feature()))
    assert len(dv.io.read(tmp_path / "scene.gltf")) == 3
    return tmp_path / "scene.gltf"


def read_or_refuse(path, content):
    path.write_bytes(content)
    with contextlib.suppress(ValueError):
        assert np.isfinite(dv.io.read(path).location).all()


def slots(value):
    """Every (container, key) in a document."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


@pytest.mark.once
@settings(max_examples=200)
@given(st.data())
def test_wrong_and_missing_values(sample, data):
    is_binary = sample.suffix == ".glb"
    document, binary = unpacked(sample) if is_binary else (every_feature(), b"")
    for _ in range(data.draw(st.integers(1, 3))):
        every = slots(document)
        container, key = every[data.draw(st.integers(0, len(every) - 1))]
        if data.draw(st.integers(0, 3)):
            container[key] = copy.deepcopy(data.draw(st.sampled_from(WRONG)))
        else:
            del container[key]
    content = packed(document, binary) if is_binary else json.dumps(document).encode()
    read_or_refuse(sample.with_stem("changed"), content)


def test_damaged_bytes(sample):
    for content in damaged(sample.read_bytes(), 50):
        read_or_refuse(sample, content)


@pytest.mark.parametrize("suffix", [".gltf", ".glb"])
@pytest.mark.parametrize(
    ("start", "filler", "end"),
    [
        (b"", b"\xff", b""),
        (b"{", b"no", b"}"),
        (b"", b"[", b"}"),
        (b'{"a":"', b"x", b""),
        (b"", b" ", b""),
    ],
)
def test_a_huge_file_of_nonsense_is_refused_by_its_ends(tmp_path, suffix, start, filler, end):
    size = 2**28
    with (tmp_path / f"a{suffix}").open("wb") as file:
        if suffix == ".glb":
            file.write(struct.pack("<4sIII4s", b"glTF", 2, size, size - 20, b"JSON"))
        file.write(start + filler * 2**20)
        file.seek(size - 1)
        file.write(end or filler)

    def refuse():
        with pytest.raises(ValueError, match=r"JSON is broken|deeper than"):
            dv.io.read(tmp_path / f"a{suffix}")

    assert peak_bytes(refuse) < size / 8
