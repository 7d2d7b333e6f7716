"""The .json that gives Unreal's editor the size and depth of the raw files with its stem."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..._support.files import replacing
from ..._support.warn import warn

_RAW_SUFFIXES = ".r16", ".raw", ".r8", ".r32"
_KEYS = "height", "width", "bpp"
_MOST_BYTES = 1 << 16


@dataclass(frozen=True, slots=True)
class Sidecar:
    shape: tuple[int, int]
    bits: int
    fields: dict[str, object]  # all that the file holds, which may be more

    def fits(self, raw: Path) -> bool:
        return self.shape[0] * self.shape[1] * self.bits == 8 * raw.stat().st_size


def path_of(raw: Path) -> Path:
    return raw.with_suffix(".json")


def read(path: Path) -> Sidecar | None:
    """None if there is no such file, or if it is something else."""
    try:
        if not path.is_file() or path.stat().st_size > _MOST_BYTES:
            return None
        fields = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    if not isinstance(fields, dict) or any(type(fields.get(key)) is not int for key in _KEYS):
        return None
    rows, columns, bits = (fields[key] for key in _KEYS)
    return Sidecar((rows, columns), bits, fields) if min(rows, columns, bits) > 0 else None


def is_damaged(path: Path) -> bool:
    """Of one that cannot be read: whether it seems meant to give a size, unlike a DataTable."""
    try:
        with path.open("rb") as file:
            start = file.read(256).replace(b"\0", b"")
    except OSError:
        return False
    return b"width" in start.lower() and b"[" not in start


@contextlib.contextmanager
def replacing_pair(raw: Path, shape: tuple[int, int], *, bits: int) -> Iterator[Path]:
    """`replacing` for a file of samples of so many bits, and its .json if it needs or has one.

    If either cannot be written, both stay as they were.
    """
    path = path_of(raw)
    old = read(path)
    fields = {"width": shape[1], "height": shape[0], "bpp": bits}
    new = Sidecar(shape, bits, (old.fields if old else {}) | fields)
    others = [other for other in _raw_files(path) if not (raw.exists() and other.samefile(raw))]
    is_foreign = path.exists() and not (old and _is_ours(old, raw, others, bits))
    is_needed = raw.suffix.lower() == ".raw" or shape[0] != shape[1]
    is_due = not is_foreign and new != old and (is_needed or old is not None)

    with contextlib.ExitStack() as undo:
        with replacing(raw) as draft:
            yield draft
            if is_due:
                before = path.read_bytes() if old else None
                _store(path, json.dumps(new.fields).encode() + b"\n")
                undo.callback(_store, path, before)
        undo.pop_all()

    if is_foreign:
        warn(
            f"{raw}: Unreal will take {path.name} for its size and fail to import it. That file is "
            "something else, and was left alone; give one of the two another name"
            + (f". Until then, read this one with shape={shape}" if is_needed else "")
        )
    elif is_due:
        for other in others:
            _warn_if_misdescribed(other, raw, old, new)


def _is_ours(old: Sidecar, raw: Path, others: list[Path], bits: int) -> bool:
    """A heightmap's and a weightmap's have the same keys, as a game's video settings may."""
    if old.bits != bits and any(map(old.fits, others)):
        return False
    is_bare = old.fields.keys() == set(_KEYS) and old.bits in (8, 16)
    return is_bare or any(old.fits(each) for each in (raw, *others) if each.is_file())


def _warn_if_misdescribed(other: Path, raw: Path, old: Sidecar | None, new: Sidecar) -> None:
    message = (
        f"{raw}: {path_of(raw).name} now gives its size, but Unreal will also take that for the "
        f"size of {other.name}; give one of the two another name"
    )
    if old and old.fits(other):
        warn(f"{message}. Read that one with shape={old.shape}")
    elif not new.fits(other):
        warn(message)


def warn_of_clash(path: Path) -> None:
    """Call before writing a .json that is no sidecar, in case a raw file has the same stem."""
    if not (raws := _raw_files(path)):
        return
    old = read(path)
    loss = f", and it replaces the file that gave shape={old.shape}" if old else ""
    warn(
        f"{path}: Unreal will take this for the size of {raws[0].name} and fail to import that"
        f"{loss}; give one of the two another name"
    )


def _raw_files(path: Path) -> list[Path]:
    """Those with the same stem. Where case does not matter, one file has both spellings."""
    found: list[Path] = []
    for suffix in _RAW_SUFFIXES:
        spellings = path.with_suffix(suffix), path.with_suffix(suffix.upper())
        found += [raw for raw in spellings if raw.is_file()][:1]
    return found


def _store(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink()
    else:
        with replacing(path) as draft:
            draft.write_bytes(content)
