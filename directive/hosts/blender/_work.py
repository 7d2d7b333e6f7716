"""What one load makes, and how it takes the place of the load before.

The scene points to the level's collection, which keeps a list of it all. A mark on each thing would
not do, as Blender copies marks to the duplicates that a user makes.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

_LEVELS, _MADE = "directive_levels", "directive_made"  # custom properties
_LONGEST_NAME = 63  # bytes


class Work:
    """Makes data-blocks, none of which is in the scene until all are."""

    def __init__(self, bpy: Any) -> None:
        self.bpy = bpy
        self.collection: Any = None
        self.made: list[tuple[Any, str, str]] = []
        """Each with its kind, and the name that it is to have once the earlier one is gone."""
        self.shown: dict[str, Any] = {}
        """The objects, by a key that the same part of the level gets in every load."""
        self.shapes: list[Any] = []
        """Objects that are there only to be instanced."""
        self._templates: dict[str, Any] = {}

    def new(self, kind: str, name: str, *arguments: object) -> Any:
        """`kind` is one of the lists in `bpy.data`."""
        block = getattr(self.bpy.data, kind).new(as_name(name), *arguments)
        self.made.append((block, kind, as_name(name)))
        return block

    def from_template(self, kind: str, name: str, make: Callable[[], Any]) -> Any:
        """Copy the first of a kind, as each edit of a node makes Blender look at every tree."""
        if kind not in self._templates:
            self._templates[kind] = make()
            return self._templates[kind]
        block = self._templates[kind].copy()
        self.made.append((block, kind, as_name(name)))
        return block

    def show(self, part: str, name: str, data: Any, location: Iterable[float]) -> Any:
        self.shown[_key(f"{part} {name}")] = thing = self.new("objects", name, data)
        thing.location = tuple(location)
        return thing


@contextmanager
def replacing_work(bpy: Any, name: str, spared: Iterable[Any]) -> Iterator[Work]:
    """Earlier objects that are `spared` become the user's."""
    work = Work(bpy)
    try:
        yield work
    except BaseException:
        bpy.data.batch_remove([block for block, *_ in work.made])
        raise
    work.collection = collection = _collection(bpy, name)
    earlier = {key: block for key, block in collection.get(_MADE, {}).items() if block is not None}
    collection.pop(_MADE, None)
    _hand_over(bpy, collection, earlier, work.shown, kept := set(spared))
    _remove(bpy, collection, set(earlier.values()) - kept)
    linked = set(collection.objects)
    for thing in work.shown.values():
        if thing not in linked:
            collection.objects.link(thing)
    if work.shapes:
        shelf = work.new("collections", f"{name} shapes")
        shelf.hide_viewport = shelf.hide_render = True
        collection.children.link(shelf)
        for shape in work.shapes:
            shelf.objects.link(shape)
    for block, kind, wanted in work.made:
        if block.name != wanted and wanted not in getattr(bpy.data, kind):
            block.name = wanted
    keys = {thing: key for key, thing in work.shown.items()}
    collection[_MADE] = {keys.get(block, str(i)): block for i, (block, *_) in enumerate(work.made)}


def as_text(text: str) -> str:
    """Blender's text ends at a NUL, and must be UTF-8."""
    return text.replace("\0", "?").encode(errors="replace").decode()


def as_name(name: str, spare: int = 0) -> str:
    """With `spare` bytes left over. A long one keeps its end, which tells assets' paths apart."""
    return as_text(name).encode()[spare - _LONGEST_NAME :].decode(errors="ignore") or "Unnamed"


def _key(name: str) -> str:
    return hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _collection(bpy: Any, name: str) -> Any:
    """The earlier one stays, with its settings and whatever else was put in it."""
    scene = bpy.context.scene
    if _LEVELS not in scene:
        scene[_LEVELS] = {}
    collection = scene[_LEVELS].get(_key(name))
    if collection not in scene.collection.children_recursive:
        collection = scene[_LEVELS][_key(name)] = bpy.data.collections.new(as_name(name))
        scene.collection.children.link(collection)
    return collection


def _hand_over(
    bpy: Any, collection: Any, earlier: dict[str, Any], shown: dict[str, Any], spared: set[Any]
) -> None:
    """What the user has tied to an earlier object passes to its heir, and does not move."""
    ours = set(earlier.values()) - spared
    heirs = {earlier[key]: heir for key, heir in shown.items() if earlier.get(key) in ours}
    for child in set(bpy.data.objects) - ours:
        if (parent := child.parent) in ours:
            above = parent.matrix_basis @ child.matrix_parent_inverse
            if (heir := heirs.get(parent)) is None:
                child.parent, child.matrix_basis = None, above @ child.matrix_basis
            else:
                child.parent = heir
                child.matrix_parent_inverse = heir.matrix_basis.inverted() @ above
    for old, users in bpy.data.user_map(subset=list(heirs)).items():
        if any(user != collection and not isinstance(user, bpy.types.Scene) for user in users):
            old.user_remap(heirs[old])


def _remove(bpy: Any, collection: Any, left: set[Any]) -> None:
    """Meshes, materials and shapes stay if something of the user's has come to use them."""
    shelves = {block for block in left if isinstance(block, bpy.types.Collection)}
    shapes = {shape for shelf in shelves for shape in shelf.objects} & left
    for shelf in shelves:
        for thing in set(shelf.objects) - shapes - set(collection.objects):
            collection.objects.link(thing)
        for child in set(shelf.children) - set(collection.children):
            collection.children.link(child)
    doomed = shelves | {block for block in left - shapes if isinstance(block, bpy.types.Object)}
    while doomed:
        left -= doomed
        bpy.data.batch_remove(doomed)
        doomed = {block for block in left if not block.users}
