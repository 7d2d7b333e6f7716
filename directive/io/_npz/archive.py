"""NumPy arrays in a ZIP archive, with the same bytes everywhere and without pickle."""

import itertools
import math
import tokenize
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ..._support.limits import require_room
from ..._support.progress import Report

Arrays: TypeAlias = dict[str, NDArray[Any]]
Shape: TypeAlias = tuple[int | None, ...]
"""None is any length."""

_STR_BYTES = 64  # of a Python string, besides its text
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


def save(path: Path, arrays: Arrays, report: Report) -> None:
    total, done = sum(array.nbytes for array in arrays.values()), 0
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            # Not numpy.savez, whose bytes depend on the system and the version of Python.
            entry = zipfile.ZipInfo(f"{name}.npy", (1980, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = 3, 0o644 << 16  # Unix, rw-r--r--
            entry.file_size = array.nbytes  # from which zipfile tells whether it needs ZIP64
            stored = array.astype(array.dtype.newbyteorder("<"), order="C", copy=False)
            with archive.open(entry, "w") as member:
                npy.write_array(member, stored)
            done += array.nbytes
            report(done / total)


def text_list(name: str, texts: Iterable[str]) -> Arrays:
    """NumPy's own text types would drop trailing NULs, or need pickle."""
    encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
    return {
        f"{name}_utf8": np.frombuffer(b"".join(encoded), np.uint8),
        f"{name}_ends": np.fromiter(map(len, encoded), np.int64).cumsum(),
    }


class Members:
    """An archive's arrays. Not `numpy.load`, which allocates whatever a header asks for."""

    def __init__(self, archive: zipfile.ZipFile, report: Report) -> None:
        self._archive, self._report = archive, report
        self._entries = {entry.filename: entry for entry in archive.infolist()}
        self._total, self._done = sum(entry.file_size for entry in self._entries.values()), 0
        require_room("the unpacked archive", self._total, item_bytes=1)

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._entries

    def array(self, name: str, types: str, *shapes: Shape) -> NDArray[Any]:
        """Of one of the `types`, and of one of the `shapes` or else of one axis."""
        shapes = shapes or ((None,),)
        entry = self._entry(name)
        with self._archive.open(entry) as member:
            try:
                if npy.read_magic(member) != (1, 0):
                    raise ValueError
                shape, _, dtype = npy.read_array_header_1_0(member)
            except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError):
                raise ValueError(f"{name!r} is not an array in .npy format 1.0") from None
            if dtype.str[1:] not in types.split():
                expected = " or ".join(np.dtype(code).name for code in types.split())
                raise ValueError(f"{name!r} must hold {expected}, got {dtype.name}")
            if not any(_fits(shape, wanted) for wanted in shapes):
                expected = " or ".join(map(str, dict.fromkeys(shapes))).replace("None", "N")
                raise ValueError(f"{name!r} must have shape {expected}, got {shape}")
            size = entry.file_size - member.tell()
            if size != math.prod(shape) * dtype.itemsize:
                raise ValueError(f"{name!r} has {size} bytes, which do not fit its shape {shape}")
            member.seek(0)
            array = npy.read_array(member)
        self._done += size
        self._report(self._done / self._total)
        if dtype.kind == "b":  # NumPy keeps bytes other than 0 and 1 as they are
            return array.view(np.uint8).astype(bool)
        return array.astype(dtype.newbyteorder("="), order="C", copy=False)

    def require_version(self, mark: str, known: int) -> None:
        if (version := int(self.array(mark, "i8", ()))) != known:
            advice = "; upgrade directive to read it" if version > known else ""
            raise ValueError(f"its format is version {version}, and {known} is known here{advice}")

    def texts(self, name: str) -> list[str]:
        content = self.array(f"{name}_utf8", "u1").tobytes()
        bounds = np.concatenate([[0], self.array(f"{name}_ends", "i8")])
        if (bounds[:-1] > bounds[1:]).any() or bounds[-1] != len(content):
            raise ValueError(f"'{name}_ends' must rise to {len(content)}, the length of the text")
        require_room(f"the text of {name!r}", _STR_BYTES * len(bounds) + len(content), item_bytes=1)
        spans = itertools.pairwise(bounds.tolist())
        return [content[start:end].decode("utf-8", "surrogatepass") for start, end in spans]

    def _entry(self, name: str) -> zipfile.ZipInfo:
        if name not in self:
            raise ValueError(f"the array {name!r} is missing")
        entry = self._entries[f"{name}.npy"]
        # zipfile puts no bound on what the other methods unpack at once.
        is_plain = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if not is_plain or entry.flag_bits & 1:
            raise ValueError(f"{name!r} is encrypted, or compressed other than by deflate")
        if not 0 <= entry.header_offset < self._archive.start_dir:
            raise zipfile.BadZipFile(f"{name!r} lies outside it")
        return entry


@contextmanager
def opened(path: Path, report: Report) -> Iterator[Members]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield Members(archive, report)
    except _DAMAGE as error:
        cause = str(error) or "it ends too soon"
        raise ValueError(f"this is not an .npz archive, or a damaged one: {cause}") from None


def _fits(shape: tuple[int, ...], wanted: Shape) -> bool:
    pairs = zip(shape, wanted, strict=False)
    return len(shape) == len(wanted) and all(side in (got, None) for got, side in pairs)
