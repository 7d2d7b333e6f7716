"""What one load makes, and how it takes the place of the load before.

The collection keeps a list of it all. A mark on each thing would not do, as Blender copies marks
to the duplicates that a user makes.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

_LEVEL, _MADE = "directive_level", "directive_made"  # custom properties of the collection
_LONGEST_NAME = 63  # bytes


class Work:
    """Makes data-blocks, none of which is in the scene until all are."""

    def __init__(self, bpy: Any) -> None:
        self.bpy = bpy
        self.collection: Any = None
        self.made: list[tuple[Any, str, str]] = []
        """Each with its kind, and the name that it is to have once the earlier one is gone."""
        self.shown: list[Any] = []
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

    def show(self, name: str, data: Any, location: Iterable[float]) -> Any:
        self.shown.append(thing := self.new("objects", name, data))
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
    _remove_earlier(bpy, collection, set(spared))
    for thing in work.shown:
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
    collection[_MADE] = {str(i): block for i, (block, *_) in enumerate(work.made)}


def as_text(text: str) -> str:
    """Blender's text ends at a NUL, and must be UTF-8."""
    return text.replace("\0", "?").encode(errors="replace").decode()


def as_name(name: str, spare: int = 0) -> str:
    """With `spare` bytes left over. A long one keeps its end, which tells assets' paths apart."""
    return as_text(name).encode()[spare - _LONGEST_NAME :].decode(errors="ignore") or "Unnamed"


def _collection(bpy: Any, name: str) -> Any:
    """The earlier one stays, with its settings and whatever else was put in it."""
    top = bpy.context.scene.collection
    key = hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()
    for collection in top.children_recursive:
        if collection.get(_LEVEL) == key and not collection.library:
            return collection
    collection = bpy.data.collections.new(as_name(name))
    collection[_LEVEL] = key
    top.children.link(collection)
    return collection


def _remove_earlier(bpy: Any, collection: Any, spared: set[Any]) -> None:
    """Meshes, materials and shapes stay if something of the user's has come to use them."""
    left = {block for block in collection.get(_MADE, {}).values() if block is not None} - spared
    collection.pop(_MADE, None)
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
