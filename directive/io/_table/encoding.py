"""A file's bytes as text."""

import codecs
from collections.abc import Callable
from functools import partial
from itertools import chain, filterfalse
from pathlib import Path
from typing import TextIO

from ..._model.instances import Instances
from ..._support.limits import require_room
from ..._support.progress import Report
from ..._support.warn import warn

# Given more code pages to choose from, chardet mistakes many short tables in Windows-1252.
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CANDIDATES = ("utf-8", "utf-8-sig", *_WIDE, "cp1252")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_FIX = "give the right encoding=, or save the file as UTF-8"
_BLOCK = 1 << 20


def read_text(
    parse: Callable[[TextIO, Report], Instances], encoding: str | None, path: Path, report: Report
) -> Instances:
    require_room("the file", path.stat().st_size, item_bytes=1)
    encoding, is_guess = (encoding, False) if encoding else _detect(_sample(path))
    try:
        with path.open(encoding=encoding, newline="") as file:
            if file.read(1) != "\N{BYTE ORDER MARK}":
                file.seek(0)
            instances = parse(file, report)
    except UnicodeDecodeError:
        line = _first_bad_line(path, encoding)
        raise ValueError(f"line {line}: the bytes are not {encoding} text; {_FIX}") from None
    if is_guess:
        warn(f"{path} is not Unicode, and was read as Windows-1252; if that is wrong, {_FIX}")
    return instances


def text_of(path: Path) -> str:
    """Of a file in which only plain words and numbers matter."""
    encoding, _ = _detect(_sample(path))
    return path.read_text(encoding, "replace").removeprefix("\N{BYTE ORDER MARK}")


def _sample(path: Path) -> bytes:
    """The start of a file, and if that is plain ASCII, the first stretch that is not."""
    with path.open("rb") as file:
        start = file.read(2 * _BLOCK)
        if b"\0" in start or not start[:_BLOCK].isascii():
            return start
        blocks = chain([start[_BLOCK:]], iter(partial(file.read, _BLOCK), b""))
        return start[:_BLOCK] + next(filterfalse(bytes.isascii, blocks), b"") + file.read(_BLOCK)


def _first_bad_line(path: Path, encoding: str) -> int:
    line = 1
    with path.open(encoding=encoding, errors="replace") as file:
        for block in iter(partial(file.read, _BLOCK), ""):
            before, mark, _ = block.partition("\N{REPLACEMENT CHARACTER}")
            line += before.count("\n")
            if mark:
                break
    return line


def _detect(data: bytes) -> tuple[str, bool]:
    """The encoding, and whether it is a guess: a short file fits any code page."""
    import chardet

    found = chardet.detect(
        data,
        include_encodings=_CANDIDATES,
        # Shown more, chardet would overrule a byte order mark for one damaged character.
        max_bytes=4 if data.startswith(_MARKS) else max(len(data), 1),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    # A few control characters make chardet call a short table binary, unless it is UTF-8.
    unnamed = "cp1252" if found["mime_type"] == "application/octet-stream" else "utf-8"
    encoding = found["encoding"] or unnamed
    return encoding, encoding == "cp1252" and not data.isascii()
