"""A second Python process, in which USD opens stages.

The library can overflow its stack on deep nesting in any layer, path or expression, and trusts
the counts and offsets of a damaged .usdc. Neither can be caught, or foreseen without a second
parser. A worker takes a third of a second to start, so it is kept for the next file.
"""

import atexit
import contextlib
import errno
import os
import pickle
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import IO, Any, cast

from ..._support.progress import Report
from ..._support.settings import info, set_size_limit

# Ctrl-C reaches every process of a terminal, but it is for the caller to say what it means.
_START = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    f"sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
)
_READY = b"ready"
_OWN_BYTES = 2**31  # that a worker may take on top of the size limit, for libraries and threads
_MOST_EXPANSION = 1024  # bytes of memory for a byte of a layer

_idle: list["_Worker"] = []


class NoWorkerError(Exception):
    """This program cannot start a Python that has USD."""


def read_stage(path: Path, report: Report, as_mesh: bool) -> tuple[Any, list[str]]:
    """As `stage.read_stage`."""
    try:
        used = _idle.pop()
    except IndexError:
        pass
    else:
        if used.is_current():
            with contextlib.suppress(_Ended):  # from what an earlier file did to it
                return used.read_stage(path, report, as_mesh)
        used.stop()
    try:
        return _Worker().read_stage(path, report, as_mesh)
    except _Ended:
        raise ValueError(
            "USD crashed on it: it or a layer that it refers to is damaged, is nested too deeply, "
            "or needs more memory than there is or than set_size_limit allows"
        ) from None


class _Ended(Exception):
    """The worker's process is gone."""


class _Worker:
    def __init__(self) -> None:
        if not Path(sys.executable or "").name.lower().startswith("python"):
            raise NoWorkerError
        self._settings = _settings()
        places = [*map(os.path.abspath, sys.path), str(Path(__file__).parents[3])]
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *places],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each reserves memory
            )
        except OSError:
            raise NoWorkerError from None
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        try:
            if self._replies.read(len(_READY)) != _READY:
                raise NoWorkerError
        except BaseException:
            self.stop()
            raise

    def is_current(self) -> bool:
        return self._process.poll() is None and self._settings == _settings()

    def read_stage(self, path: Path, report: Report, as_mesh: bool) -> tuple[Any, list[str]]:
        try:
            reply = self._exchange((path.absolute(), as_mesh, _folder(), info().size_limit))
            while isinstance(reply, float):
                report(reply)
                reply = self._exchange()
        except BaseException:  # Ctrl-C too
            self.stop()
            raise
        _idle.append(self)
        if isinstance(reply, ValueError):
            raise reply
        found, notes = reply
        return found, notes

    def _exchange(self, request: object = None) -> Any:
        try:
            if request:
                _send(self._requests, request)
            return pickle.load(self._replies)
        except (EOFError, pickle.UnpicklingError):
            raise _Ended from None
        except OSError as error:  # a signal's handler may raise one too, such as TimeoutError
            if error.errno in (errno.EPIPE, errno.EINVAL):  # the second on Windows
                raise _Ended from None
            raise

    def stop(self) -> None:
        with contextlib.suppress(OSError), self._process:  # which closes the pipes and waits
            self._process.kill()


def _settings() -> dict[str, str]:
    """USD reads its environment variables once."""
    return {name: text for name, text in os.environ.items() if name.startswith(("PXR_", "USD"))}


def _folder() -> str:
    """The current one, in which USD also looks for layers."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return os.sep


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


if sys.platform != "win32":
    os.register_at_fork(before=_stop_idle)  # or two processes would share a worker's pipes


def serve() -> None:
    """The worker's side. It ends when its input does, or its memory."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what USD prints is no reply
    import_module(".stage", __package__)
    replies.write(_READY)
    replies.flush()
    while True:
        _send(replies, _answer(replies, *pickle.load(sys.stdin.buffer)))


def _answer(replies: IO[bytes], path: Path, as_mesh: bool, folder: str, size_limit: int) -> object:
    from .stage import read_stage

    def report(fraction: float) -> None:
        _limit_memory(size_limit)
        _send(replies, fraction)

    set_size_limit(size_limit)
    # A false count in a small file should not cost all that a stage of many layers may take.
    _limit_memory(min(size_limit, _MOST_EXPANSION * path.stat().st_size))
    with contextlib.suppress(OSError):
        os.chdir(folder)
    try:
        return read_stage(path, report, as_mesh)
    except ValueError as error:
        return ValueError(str(error))  # without the traceback, which holds the layers open
    finally:
        os.chdir(os.sep)  # Windows cannot delete a folder that a process is in


def _limit_memory(size: int) -> None:
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        ceiling = sys.maxsize if most == resource.RLIM_INFINITY else most
        resource.setrlimit(resource.RLIMIT_DATA, (min(_OWN_BYTES + size, ceiling), most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
