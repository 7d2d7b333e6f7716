"""glTF's buffers: in the binary chunk, embedded, or files in the scene's own folder."""

import base64
import os
import re
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote, unquote_to_bytes

from ..._support.limits import require_room
from .document import Object, amount, checked, entry, field
from .extensions import required_by

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)


class UnsupportedError(ValueError):
    """Data is in a form that we do not read, though nothing may be wrong with it."""


class Buffers:
    """Each is loaded when it is first needed. `chunk` is where a .glb has its binary chunk."""

    def __init__(self, document: Object, path: Path, chunk: range) -> None:
        self._document, self._path, self._chunk = document, path, chunk
        self._loaded: dict[int, bytes] = {}
        self._required = set(required_by(document))
        self._bytes_read = 0

    def view(self, view: Object) -> memoryview:
        """The bytes of a buffer view."""
        index = checked("an index of buffers", view.get("buffer"), int)
        buffer = entry(self._document, "buffers", index)
        # A compressed view names the buffer of its plain copy, which most files leave out.
        has_data = "uri" in buffer or (index == 0 and self._chunk)
        for extension in field(view, "extensions", dict, {}):
            if "compression" in extension and (not has_data or extension in self._required):
                raise UnsupportedError(
                    f"its data is compressed by {extension:.60}, which is not supported; "
                    "export it without compression"
                )
        if not has_data:
            raise ValueError(f"buffers[{index}] has no 'uri', and is not a .glb's binary chunk")
        if index not in self._loaded:
            self._loaded[index] = self._load(buffer)
        data = self._loaded[index]
        start, length = amount(view, "byteOffset", 0), amount(view, "byteLength")
        if start + length > len(data):
            raise ValueError(f"its buffer view runs past the {len(data)} bytes of buffers[{index}]")
        return memoryview(data)[start : start + length]

    def _load(self, buffer: Object) -> bytes:
        if "uri" not in buffer:
            return self._read(self._path, self._chunk)
        uri = field(buffer, "uri", str)
        if uri[:5].lower() == "data:":
            return _embedded(uri)
        file = _inside(self._path.parent, uri)
        size, length = file.stat().st_size, amount(buffer, "byteLength")
        require_room(f"the buffer {uri!r:.200}", size, item_bytes=1)
        if size < length:
            raise ValueError(f"the buffer {uri!r:.200} is cut short, at {size} of {length} bytes")
        return self._read(file, range(length))

    def _read(self, path: Path, span: range) -> bytes:
        self._bytes_read += len(span)  # many buffers can name one file
        require_room("the buffers", self._bytes_read, item_bytes=1)
        with path.open("rb") as file:
            file.seek(span.start)
            return file.read(len(span))


def _embedded(uri: str) -> bytes:
    kind, _, text = uri.partition(",")
    try:
        data = unquote_to_bytes(text)
        if kind.lower().endswith(";base64"):
            return base64.b64decode(b"".join(data.split()), validate=True)
        return data
    except ValueError as error:
        raise ValueError(f"its embedded buffer is damaged: {error}") from None


def _inside(folder: Path, uri: str) -> Path:
    name = unquote(uri).replace("\\", "/")  # as some tools on Windows write it
    # By the name alone, since even to look at a path such as //host/share can reach the network.
    if _SCHEME.match(uri) or PureWindowsPath(name).anchor:
        raise ValueError(
            f"the buffer {uri!r:.200} is a URL or an absolute path, which is never followed; "
            "put it in this file's folder and name it from there"
        )
    file = Path(os.path.realpath(folder / name))
    if not file.is_relative_to(os.path.realpath(folder)):
        raise ValueError(
            f"the buffer {uri!r:.200} leads outside this file's folder, which is never followed; "
            "copy it into the folder and name it from there"
        )
    if not os.path.isfile(file):
        raise ValueError(
            f"the buffer {uri!r:.200} is missing, or is not a regular file; "
            "copy it into this file's folder"
        )
    return file
