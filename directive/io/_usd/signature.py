"""What shows, without the library, that a file is not USD or is damaged.

The library can take minutes and gigabytes to find out, and checks no checksum.
"""

import re
import struct
import zipfile
from pathlib import Path
from typing import IO, Any

from ..._support.limits import require_room
from .._scene import HEAD, require_shallow

MAX_NESTING = 256

_LAYERS = (".usda", ".usdc", ".usd")
_CRATE = struct.Struct("<16xQ")  # magic and version, and the place of the table of sections
_COUNT = struct.Struct("<Q")
_SECTION = struct.Struct("<16sQQ")  # name, place, size
_SECTIONS = (b"TOKENS", b"STRINGS", b"FIELDS", b"FIELDSETS", b"PATHS", b"SPECS")
_MOST_ITEMS_A_BYTE = 4 * 255  # two bits an integer, and then LZ4

_FIRST_WORD = re.compile(rb"\s*(?:[(;]|def|over|class|reorder|/?\Z)")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")
_LAST_MARK = re.compile(rb"[])}#/]|\A\s*\Z")
# Comments, strings and asset paths. One that is never closed matches too, to keep this linear.
_NOT_CODE = re.compile(
    rb"""\#[^\r\n]* | //[^\r\n]* | /\*.*?(?:\*/|\Z)
    | \"\"\"(?:\\.|[^\\])*?(?:\"\"\"|\\?\Z) | '''(?:\\.|[^\\])*?(?:'''|\\?\Z)
    | "[^"\\\n]*(?:\\.[^"\\\n]*)*"? | '[^'\\\n]*(?:\\.[^'\\\n]*)*'?
    | @@@(?:\\@@@|.)*?(?:@@@|\Z) | @[^@\n]*@?""",
    re.DOTALL | re.VERBOSE,
)


def require_usd(path: Path) -> None:
    with path.open("rb") as file:
        size = path.stat().st_size
        require_room("the file", size, item_bytes=1)
        if path.suffix.lower() == ".usdz":
            _require_package(file, size)
        else:
            _require_layer(file, size)


def require_shallow_text(path: Path) -> None:
    """In all of a text file, where `require_usd` looks only at its start."""
    with path.open("rb") as file:
        if file.peek().startswith(b"#usda"):
            require_shallow(_NOT_CODE.sub(b"", file.read()), MAX_NESTING)


def _require_package(file: IO[bytes], size: int) -> None:
    try:
        with zipfile.ZipFile(file) as package:
            members = package.infolist()
            layers = [each for each in members if each.filename.lower().endswith(_LAYERS)]
            if not layers or layers[0] is not members[0]:
                raise ValueError("the first file in a .usdz must be a .usda, .usdc or .usd")
            if any(layer.compress_type != zipfile.ZIP_STORED for layer in layers):
                raise ValueError("a .usdz must not be compressed; unzip it and read its first file")
            if sum(layer.file_size for layer in layers) > size:
                raise zipfile.BadZipFile("its files are larger than itself")
            with package.open(layers[0]) as root:
                _require_layer(root, layers[0].file_size)
            for layer in layers:
                with package.open(layer) as content:
                    while content.read(HEAD):  # to its end, where the checksum is compared
                        pass
    except (zipfile.BadZipFile, EOFError, OSError, OverflowError, RuntimeError) as error:
        raise ValueError(f"this is not a .usdz file, or it is damaged: {error}") from None


def _require_layer(file: IO[bytes], size: int) -> None:
    head = file.read(HEAD)
    if head.startswith(b"PXR-USDC"):
        _require_crate(file, size)
    elif head.startswith(b"#usda"):
        code = _NOT_CODE.sub(b"", head)
        require_shallow(code, MAX_NESTING)  # USD's parser recurses without a bound
        if size > HEAD:
            file.seek(size - HEAD)
            starts_well = _FIRST_WORD.match(code) and not _CONTROL.search(code)
            if not starts_well or not _LAST_MARK.search(file.read()):
                raise ValueError("it is damaged: what follows #usda is not USD, or is cut short")
    else:
        raise ValueError("this is not a USD file: it starts with neither #usda nor PXR-USDC")


def _require_crate(file: IO[bytes], size: int) -> None:
    """Each section starts with a count, for which USD allocates before it reads on."""

    def unpack(form: struct.Struct, place: int) -> tuple[Any, ...]:
        if place + form.size > size:
            raise ValueError("it is damaged or cut short: a section lies past its end")
        file.seek(place)
        return form.unpack(file.read(form.size))

    (table,) = unpack(_CRATE, 0)
    (sections,) = unpack(_COUNT, table)
    if not 0 < sections <= 64:
        raise ValueError(f"it is damaged: it claims {sections} sections")
    for i in range(sections):
        name, place, length = unpack(_SECTION, table + _COUNT.size + i * _SECTION.size)
        if name.rstrip(b"\0") in _SECTIONS:
            (count,) = unpack(_COUNT, place)
            if count > _MOST_ITEMS_A_BYTE * min(length, size):
                raise ValueError(f"it is damaged: a section of {length} bytes claims {count} items")
