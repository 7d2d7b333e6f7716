"""The lossless format: NumPy arrays in a ZIP archive. docs/files.md specifies it.

Every later release reads what `write` writes today. A change that this reader would misread
takes a new version number.
"""

import itertools
import math
import tokenize
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from .._model.columns import Column, Meshes, read_ids, read_meshes
from .._model.instances import Instances, adopt_instances, is_numbered, meshes_of
from .._model.transforms import Transforms, adopt_transforms
from .._support.checks import require_rows
from .._support.limits import require_room
from .._support.progress import Report
from ._scene import distinct_meshes, require_finite_rows

VERSION = 1

_MARK = "directive_layout"
_WIDTHS = {"location": 3, "rotation": 4, "scale": 3}
_STR_BYTES = 64  # of a Python string, besides its text
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)

Arrays = dict[str, NDArray[Any]]


def write(path: Path, instances: Instances, report: Report) -> None:
    arrays = _as_arrays(instances)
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


def _as_arrays(instances: Instances) -> Arrays:
    arrays: Arrays = {
        _MARK: np.array(VERSION, np.int64),
        "id": instances.id,
        "numbered": np.array(is_numbered(instances)),
    }
    arrays |= {name: _once_if_shared(getattr(instances.transforms, name)) for name in _WIDTHS}
    arrays |= _text_column("mesh", meshes_of(instances))
    arrays |= _text_list("attributes", tuple(instances.attributes))
    for i, column in enumerate(instances.attributes.values()):
        if column.dtype == object:
            arrays |= _text_column(f"attribute_{i}", read_meshes(column, len(column)))
        else:
            arrays[f"attribute_{i}"] = _once_if_shared(column)
    return arrays


def _once_if_shared(rows: NDArray[Any]) -> NDArray[Any]:
    """By bits and not by strides, so that the bytes do not depend on how a layout was made."""
    bits = rows.view(f"u{rows.itemsize}")
    return rows[:1] if not rows.strides[0] or (bits == bits[:1]).all() else rows


def _text_column(name: str, column: Meshes) -> Arrays:
    texts, codes = column.in_use()
    return {name: _once_if_shared(codes)} | _text_list(name, texts)


def _text_list(name: str, texts: tuple[str, ...]) -> Arrays:
    """NumPy's own text types would drop trailing NULs, or need pickle."""
    encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
    return {
        f"{name}_utf8": np.frombuffer(b"".join(encoded), np.uint8),
        f"{name}_ends": np.fromiter(map(len, encoded), np.int64).cumsum(),
    }


def read(path: Path, report: Report) -> Instances:
    try:
        with zipfile.ZipFile(path) as archive:
            return _as_instances(_Members(archive, report))
    except _DAMAGE as error:
        cause = str(error) or "it ends too soon"
        raise ValueError(f"this is not an .npz archive, or a damaged one: {cause}") from None


class _Members:
    """An archive's arrays. Not `numpy.load`, which allocates whatever a header asks for."""

    def __init__(self, archive: zipfile.ZipFile, report: Report) -> None:
        self._archive, self._report = archive, report
        self._entries = {entry.filename: entry for entry in archive.infolist()}
        self._total, self._done = sum(entry.file_size for entry in self._entries.values()), 0
        require_room("the unpacked archive", self._total, item_bytes=1)

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._entries

    def array(self, name: str, types: str, *shapes: tuple[int, ...]) -> NDArray[Any]:
        """Of one of the `types`, and of one of the `shapes` or else of one axis."""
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
            if not shapes and len(shape) != 1:
                raise ValueError(f"{name!r} must have shape (N,), got {shape}")
            if shapes and shape not in shapes:
                expected = " or ".join(map(str, dict.fromkeys(shapes)))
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

    def texts(self, name: str) -> list[str]:
        content = self.array(f"{name}_utf8", "u1").tobytes()
        bounds = np.concatenate([[0], self.array(f"{name}_ends", "i8")])
        if (bounds[:-1] > bounds[1:]).any() or bounds[-1] != len(content):
            raise ValueError(f"'{name}_ends' must rise to {len(content)}, the length of the text")
        require_room(f"the text of {name!r}", _STR_BYTES * len(bounds) + len(content), item_bytes=1)
        spans = itertools.pairwise(bounds.tolist())
        return [content[start:end].decode("utf-8", "surrogatepass") for start, end in spans]

    def text_column(self, name: str, count: int) -> Meshes:
        texts, codes = self.texts(name), self.array(name, "i8", (count,), (1,))
        require_rows(name, (codes >= 0) & (codes < len(texts)), codes, f"0 to {len(texts) - 1}")
        return distinct_meshes(texts, np.broadcast_to(codes, count))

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


def _as_instances(members: _Members) -> Instances:
    if _MARK not in members:
        raise ValueError(f"this archive is not a layout: it has no array {_MARK!r}")
    version = int(members.array(_MARK, "i8", ()))
    if version != VERSION:
        advice = "; upgrade directive to read it" if version > VERSION else ""
        raise ValueError(f"its format is version {version}, and {VERSION} is known here{advice}")
    ids = members.array("id", "i8")
    count = len(ids)
    return adopt_instances(
        _transforms(members, count),
        read_ids(ids, count),
        members.text_column("mesh", count),
        _attributes(members, count),
        bool(members.array("numbered", "b1", ())),
    )


def _transforms(members: _Members, count: int) -> Transforms:
    location, rotation, scale = (
        members.array(name, "f8", (count, width), (1, width)) for name, width in _WIDTHS.items()
    )
    transforms = adopt_transforms(location, rotation, scale, (count,))  # with no bit changed
    require_finite_rows(transforms)
    squares = np.einsum("ij,ij->i", rotation, rotation)
    require_rows("rotation", np.abs(squares - 1) < 1e-6, rotation, "a unit quaternion")
    return transforms


def _attributes(members: _Members, count: int) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for i, name in enumerate(members.texts("attributes")):
        if not name or name in columns:
            raise ValueError(f"attributes must have distinct names, none empty, got {name!r:.80}")
        key = f"attribute_{i}"
        if f"{key}_utf8" in members or f"{key}_ends" in members:
            columns[name] = members.text_column(key, count).column()
        else:
            columns[name] = np.broadcast_to(members.array(key, "b1 i8 f8", (count,), (1,)), count)
    return columns
