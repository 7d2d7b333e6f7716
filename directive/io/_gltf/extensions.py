"""glTF's extensions: those that we honour, and those that cannot change a layout."""

from .._scene import Note, listed
from .document import Object, checked, entry, field

INSTANCING = "EXT_mesh_gpu_instancing"

_VISIBILITY = "KHR_node_visibility"
_QUANTIZATION = "KHR_mesh_quantization"
_FLOAT = 5126
# Words in the names of extensions that bear only on looks, sound, metadata, picking or the way
# that vertices are stored. Compressed instance data is refused where it is read.
_HARMLESS = {
    *("material", "materials", "texture", "image", "technique", "techniques", "lights"),
    *("draco", "meshopt", "primitive", "splatting"),
    *("audio", "xmp", "metadata", "features", "selectability", "hoverability"),
}


def required_by(document: Object) -> list[str]:
    names = document.get("extensionsRequired") or []
    return list(map(str, names if isinstance(names, list) else [names]))


def is_visible(node: Object) -> bool:
    extensions = node.get("extensions")
    if not isinstance(extensions, dict):
        return True
    return field(field(extensions, _VISIBILITY, dict, {}), "visible", bool, True)


def note_unhonoured(document: Object, meshes: list[int], note: Note) -> None:
    """Name the required extensions that may change where these meshes stand."""
    required = required_by(document)
    known = INSTANCING, _VISIBILITY, _QUANTIZATION
    if unknown := [name for name in required if name not in known and not _is_harmless(name)]:
        note(
            f"it requires {listed(unknown)}, which is not supported and may move or hide nodes; "
            "export it without that extension"
        )
    if _QUANTIZATION in required and any(_has_integer_vertices(document, i) for i in meshes):
        note(
            f"with {_QUANTIZATION}, transforms include the scale and offset that unpack a mesh's "
            "integer vertices, and may not fit the original mesh; export it with float positions"
        )


def _is_harmless(name: str) -> bool:
    vendor, *words = name.split("_")
    return vendor in ("KHR", "EXT", "MSFT", "ADOBE", "NV") and not _HARMLESS.isdisjoint(words)


def _has_integer_vertices(document: Object, mesh: int) -> bool:
    for primitive in field(entry(document, "meshes", mesh), "primitives", list, []):
        index = field(checked("a primitive", primitive, dict), "attributes", dict, {}).get(
            "POSITION"
        )
        if index is not None and entry(document, "accessors", index).get("componentType") != _FLOAT:
            return True
    return False
