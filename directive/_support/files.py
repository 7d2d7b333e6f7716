"""Writing files so that a failure, or a reader that comes too early, finds the old one whole."""

import contextlib
import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

# A failed write knows only its descriptor, so these come without a file's name.
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def as_path(path: object) -> Path:
    """A leading `~` or `~user` is a home folder, unless it names a file or a folder of its own."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be text or a Path, got {type(path).__name__}")
    given = Path(path)
    if not os.fspath(path).startswith("~"):  # Path drops the ./ of ./~, which kept it a name
        return given.absolute() if given.parts[:1] == ("~",) else given
    first, *others = given.parts
    home = os.path.expanduser(first)
    is_home = first == "~" or (others and os.path.isdir(home) and not os.path.lexists(first))
    return Path(home, *others) if is_home else given


def require_replaceable(path: Path) -> os.stat_result | None:
    """The status of the file that is there, if any.

    Renaming would replace a read-only file or a device as readily as any other.
    """
    try:
        old = path.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(old.st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if not stat.S_ISREG(old.st_mode):
        raise OSError(errno.EINVAL, "Not an ordinary file; choose another name", str(path))
    if not old.st_mode & stat.S_IWUSR:
        cause = "The file is read-only; check it out of version control, or make it writable"
        raise PermissionError(errno.EACCES, cause, str(path))
    return old


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty file with the same suffix, which takes `path`'s place if the block succeeds.

    A link is followed. An existing file's permissions are kept, and until the draft has them only
    its owner can open it.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".directive-{os.urandom(6).hex()}{path.suffix}")
    old = require_replaceable(path)
    try:
        draft.touch(old.st_mode & 0o600 if old else 0o666, exist_ok=False)
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        if old := require_replaceable(path):  # again, as a long write leaves time to lock it
            _give_permissions(draft, old)
        draft.replace(target)
    except OSError as error:
        is_unnamed = error.filename is None and error.errno in _DISK_FAULTS
        if is_unnamed or str(error.filename) == str(draft):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


@contextlib.contextmanager
def replacing_all(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """The same for files that belong together. If one cannot be replaced, none is."""
    with contextlib.ExitStack() as backups, contextlib.ExitStack() as stack:
        yield [stack.enter_context(replacing(path)) for path in paths]
        for path in paths:
            backups.enter_context(_restoring(Path(os.path.realpath(path))))


@contextlib.contextmanager
def _restoring(path: Path) -> Iterator[None]:
    """If the block replaces or makes the file and then fails, put back what was there."""
    backup = path.with_name(f".directive-{os.urandom(6).hex()}.old")
    old = require_replaceable(path)
    try:
        if old:
            backup.touch(0o600, exist_ok=False)
            shutil.copy2(path, backup)
        try:
            yield
        except BaseException:
            if not old:
                path.unlink(missing_ok=True)
            elif not os.path.samestat(old, path.stat()):
                _give_permissions(backup, old)
                backup.replace(path)
            raise
    finally:
        backup.unlink(missing_ok=True)


def _give_permissions(draft: Path, old: os.stat_result) -> None:
    mode = old.st_mode & 0o777
    if sys.platform != "win32" and draft.stat().st_gid != old.st_gid:
        try:
            os.chown(draft, -1, old.st_gid)
        except OSError:  # not one of our groups: ours may do only what everyone could
            mode &= 0o707 | (mode & 0o007) << 3
    draft.chmod(mode)
