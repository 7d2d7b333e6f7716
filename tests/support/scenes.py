"""What the tests of glTF and USD share."""

import base64
import json
import struct

import numpy as np

import directive as dv

INSTANCING = "EXT_mesh_gpu_instancing"
COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "float32": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
USDA = '#usda 1.0\n(\nupAxis = "Z"\nmetersPerUnit = 0.01\n)\n'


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


def gltf(*nodes, **more):
    return {"asset": {"version": "2.0"}, "meshes": [{"name": "rock"}], "nodes": list(nodes), **more}


def embedded(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def instancing(**arrays):
    """A document with one instancing node, and an embedded buffer for each of its attributes."""
    attributes = {name: i for i, name in enumerate(arrays)}
    node = {"mesh": 0, "extensions": {INSTANCING: {"attributes": attributes}}}
    document = gltf(node, buffers=[], bufferViews=[], accessors=[])
    for i, rows in enumerate(arrays.values()):
        kind = {"componentType": COMPONENTS[rows.dtype.name], "type": SHAPES[rows.shape[1]]}
        document["buffers"].append({"byteLength": rows.nbytes, "uri": embedded(rows.tobytes())})
        document["bufferViews"].append({"buffer": i, "byteLength": rows.nbytes})
        document["accessors"].append({"bufferView": i, "count": len(rows), **kind})
    return document


def read_gltf(folder, document, suffix=".gltf"):
    path = folder / f"scene{suffix}"
    path.write_bytes(packed(document) if suffix == ".glb" else json.dumps(document).encode())
    return dv.io.read(path)


def usda(path, body):
    """A stage that is Z up, in centimetres."""
    path.write_text(USDA + body, "utf-8")
    return path


def instancer(name, positions, prototypes, body="", indices=None):
    """As text. The prototypes are paths, and may be relative to the instancer."""
    return f"""def PointInstancer "{name}" {{
        point3f[] positions = {positions}
        int[] protoIndices = {indices or [i % len(prototypes) for i in range(len(positions))]}
        rel prototypes = [{", ".join(f"<{path}>" for path in prototypes)}]
        {body}
    }}
    """


def damaged(content, count):
    """Copies that are cut short, have a run of zeros, or have a few other bytes."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        place, copy = rng.integers(len(content)), np.frombuffer(content, np.uint8).copy()
        copy[rng.integers(len(content), size=2)] = rng.integers(256, size=2)
        yield content[:place]
        yield (content[:place] + bytes(16) + content[place + 16 :])[: len(content)]
        yield copy.tobytes()
