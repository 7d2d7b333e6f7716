"""glTF's JSON: parsing it, and taking values of the right type from it."""

import json
from typing import Any, BinaryIO, TypeAlias, TypeVar

import numpy as np

from ..._support.limits import require_room
from .._json import may_be_cut
from .._scene import HEAD, Y_UP, require_shallow

T = TypeVar("T")
Object: TypeAlias = dict[str, Any]

FRAME = Y_UP._replace(centimetres=100.0)
MAX_NESTING = 64

_PARSED_BYTES = 8  # of Python objects for a byte of JSON, about
_PADDING = b" \t\r\n\0"  # some tools pad with NULs
_KINDS = {dict: "an object", list: "an array", str: "text", int: "an integer", bool: "a boolean"}


def parse(file: BinaryIO, length: int) -> Object:
    """The document in the next `length` bytes."""
    require_room("the parsed JSON", length, _PARSED_BYTES)
    try:
        if length > HEAD:
            _require_json_at_both_ends(file, length)
        document = _loads(file.read(length), "strict")
    except json.JSONDecodeError as error:
        raise ValueError(f"its JSON is broken: {error}") from None
    except UnicodeDecodeError as error:
        raise ValueError(f"its JSON is broken at byte {error.start}, or is not UTF-8") from None
    return checked("the JSON", document, dict)


def _require_json_at_both_ends(file: BinaryIO, length: int) -> None:
    start, head = file.tell(), file.read(HEAD)
    file.seek(start + length - HEAD)
    tail = file.read(HEAD)
    file.seek(start)
    try:
        _loads(head, "replace")
    except json.JSONDecodeError as error:
        if not may_be_cut(error) or not error.doc.lstrip().startswith("{"):
            raise
    if not tail.isspace() and not tail.rstrip(_PADDING).endswith(b"}"):
        raise ValueError("its JSON is broken: it does not end with }, so it may be cut short")


def _loads(content: bytes, errors: str) -> object:
    text = content.decode(json.detect_encoding(content), errors).rstrip("\0")
    # Before Python 3.14, json.loads overflows a stack of 128 KB sooner than it raises an error.
    plain = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(plain.translate(None, bytes(set(range(256)) - set(b'"[]{}'))), np.uint8)
    is_quoted = np.logical_xor.accumulate(marks == ord('"'))
    require_shallow(marks[~is_quoted].tobytes(), MAX_NESTING)
    return json.loads(text)


def checked(name: str, value: object, kind: type[T]) -> T:
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)  # as the specification allows
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        got = "nothing" if value is None else f"{value!r:.60}"
        raise ValueError(f"{name} must be {_KINDS[kind]}, got {got}")
    return value


def field(holder: Object, key: str, kind: type[T], default: T | None = None) -> T:
    """Required, unless it has a default."""
    return checked(repr(key), holder.get(key, default), kind)


def amount(holder: Object, key: str, default: int | None = None) -> int:
    number = field(holder, key, int, default)
    if not 0 <= number < 2**32:
        raise ValueError(f"{key!r} must be from 0 to 2**32 - 1, got {number!r:.60}")
    return number


def entry(document: Object, key: str, index: object) -> Object:
    """An object of one of the document's lists."""
    entries, place = field(document, key, list, []), checked(f"an index of {key}", index, int)
    if not 0 <= place < len(entries):
        raise ValueError(f"there is no {key}[{place!r:.60}]")
    return checked(f"{key}[{place}]", entries[place], dict)
